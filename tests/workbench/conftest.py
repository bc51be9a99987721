"""The workbench in Chromium: on the local server, and as an exported file."""

import re
import subprocess
import sys
from contextlib import contextmanager

import pytest

from browsers import chromium
from support import cli

PATIENCE = 60_000  # milliseconds, for a machine that is busy with other tests
BUSY = "[aria-busy=true], [data-checked=false], .waiting, .running"


class Bench:
    """One tab, in a user's terms."""

    def __init__(self, page, folder=None):
        self.page, self.folder = page, folder

    def settle(self):
        # One piece of work begins as another ends, so it must stay idle for a moment.
        while True:
            self.page.locator(BUSY).first.wait_for(state="detached")
            self.page.wait_for_timeout(100)
            if not self.page.locator(BUSY).count():
                return self

    def button(self, name):
        return self.page.get_by_role("button", name=re.compile(f"^{re.escape(name)}")).first

    def click(self, name):
        self.button(name).click()
        return self.settle()

    def go(self, view):
        self.page.get_by_role("navigation", name="Views").get_by_role("link", name=view).click()
        return self.settle()

    def field(self, label):
        return self.page.get_by_label(label, exact=True).first

    def open(self, **files):
        """By name, with `_` for the dot."""
        chosen = [
            {"name": ".".join(name.rsplit("_", 1)), "mimeType": "", "buffer": text.encode()}
            for name, text in files.items()
        ]
        self.go("Start").page.locator("input[type=file]").set_input_files(chosen)
        self.editor.wait_for()
        return self.settle()

    @property
    def editor(self):
        return self.page.locator(".cm-content")

    def type_at_end(self, text):
        self.editor.press("Control+End")
        self.page.keyboard.insert_text(text)

    @property
    def sheet(self):
        return self.page.frame_locator("iframe[title='The sheet']").locator("body")

    def download(self, name):
        with self.page.expect_download() as started:
            self.button(name).click()
        return started.value

    def another_tab(self, address=None):
        page = self.page.context.new_page()
        page.goto(address or self.page.url)
        return Bench(page, self.folder).ready()

    def ready(self):
        self.page.locator("main").wait_for()
        return self.settle()

    def reload(self):
        self.page.reload()
        return self.ready()


@pytest.fixture(scope="module")
def browser():
    from playwright.sync_api import expect

    expect.set_options(timeout=PATIENCE)
    with chromium() as launched:
        yield launched


@pytest.fixture(scope="session")
def exported(tmp_path_factory):
    path = tmp_path_factory.mktemp("export") / "workbench.html"
    run = cli("workbench", "--export", path)
    assert run.status == 0, run.err
    return path


@contextmanager
def serving(folder, *words):
    command = [sys.executable, "-m", "rulewright", "workbench", *words, "--port", "0"]
    with subprocess.Popen(command, cwd=folder, stdout=subprocess.PIPE, text=True) as process:
        try:
            yield process.stdout.readline().split()[-1]
        finally:
            process.terminate()


@pytest.fixture
def served(tmp_path):
    with serving(tmp_path) as address:
        yield address


@pytest.fixture
def visit(browser):
    """Opens an address in a new profile. Nothing may go wrong, or be asked of another host."""
    contexts, faults = [], []

    def visit(address, folder=None, script="", **options):
        context = browser.new_context(**{"viewport": {"width": 1300, "height": 850}} | options)
        contexts.append(context)
        context.set_default_timeout(PATIENCE)
        context.add_init_script(script)
        own = ("data:", "blob:", "about:", re.match(r"file:|http://[^/]+/", address)[0])
        context.on("request", lambda r: r.url.startswith(own) or faults.append(r.url))
        context.on("weberror", lambda error: faults.append(error.error))
        page = context.new_page()
        page.goto(address)
        return Bench(page, folder).ready()

    yield visit
    for context in contexts:
        context.close()
    assert faults == []


@pytest.fixture(params=["server", "file"])
def address(request):
    is_served = request.param == "server"
    return (
        request.getfixturevalue("served")
        if is_served
        else request.getfixturevalue("exported").as_uri()
    )


@pytest.fixture
def bench(visit, address, tmp_path):
    return visit(address, tmp_path if address.startswith("http") else None)
