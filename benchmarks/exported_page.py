"""The exported workbench in Chromium, against the native compiler."""

import shutil
import statistics
import subprocess
import sys
import tempfile
from pathlib import Path

from editor import RULEWRIGHT, homebrew
from playwright.sync_api import Browser, Page, sync_playwright
from timing import seconds

from rulewright.disk import user_cache
from rulewright.workbench.protocol import Workbench

STARTS, EDITS = 5, 15
# Notes when the page first shows a check of what is open, and times each later one from its edit.
STOPWATCH = """
window.times = [];
let edited = 0, waiting = true;
addEventListener("beforeinput", () => { edited = performance.now() }, true);
new MutationObserver(() => {
  const checked = document.querySelector("[data-checked=true]");
  if (checked && waiting) times.push((performance.now() - edited) / 1000);
  waiting = !checked;
}).observe(document, { subtree: true, childList: true, attributeFilter: ["data-checked"] });
"""


def next_time(page: Page) -> float:
    wait = "() => new Promise(done => { const look = () => times.length ? done(times.pop()) : "
    return float(page.evaluate(wait + "setTimeout(look, 100); look() })"))


def opened(browser: Browser, exported: Path) -> tuple[Page, float]:
    # Too narrow for the book beside the text, which would take the other core.
    page = browser.new_page(viewport={"width": 900, "height": 800})
    page.add_init_script(STOPWATCH)
    page.goto(f"{exported.as_uri()}#write")
    return page, next_time(page)


def main() -> None:
    if not (chromium := shutil.which("chromium") or shutil.which("google-chrome")):
        sys.exit("The workbench's benchmark needs Chromium.")
    with tempfile.TemporaryDirectory() as folder, sync_playwright() as playwright:
        source, exported = Path(folder, "schools.rules"), Path(folder, "schools.html")
        source.write_text(text := homebrew(), encoding="utf-8")
        subprocess.run([*RULEWRIGHT, "workbench", source, "--export", exported], check=True)
        browser = playwright.chromium.launch(executable_path=chromium)

        def check() -> None:
            subprocess.run([*RULEWRIGHT, "check", source], check=True, capture_output=True)

        checks, starts = [], []
        for _ in range(STARTS):
            checks.append(seconds(check))
            page, taken = opened(browser, exported)
            starts.append(taken)
            page.close()
        report("Ready, against a native `check`", starts, checks)

        page, _ = opened(browser, exported)
        page.locator(".cm-content").press("Control+End")
        workbench, native, paged = Workbench(user_cache()), [], []
        for number in range(EDITS):
            text += (line := f"const more{number} = {number}\n")
            project = {"main": source.name, "files": {source.name: text}}
            message = {"op": "check", "project": project, "path": source.name}
            page.wait_for_timeout(3000)  # until the review of the last edit is over
            native.append(seconds(lambda: workbench.handle(message)["result"]))  # noqa: B023
            page.keyboard.insert_text(line)
            paged.append(next_time(page))
        report("Diagnostics after an edit, against the native re-check", paged, native)


def report(what: str, ours: list[float], theirs: list[float]) -> None:
    one, other = statistics.median(ours), statistics.median(theirs)
    print(f"{what}: {one * 1000:.0f} ms and {other * 1000:.0f} ms, {one / other:.2f}x its time")


if __name__ == "__main__":
    main()
