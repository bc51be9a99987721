"""The local server answers only its own page, and touches only its own folder."""

import http.client
import json
import multiprocessing
import threading
import time

import pytest

from rulewright.workbench.hosting.folder import Folder
from rulewright.workbench.hosting.local_server import WorkbenchServer
from rulewright.workbench.hosting.page import Page
from rulewright.workbench.projects import Refusal
from support import cli
from workbench_support import project


@pytest.fixture
def folder(tmp_path):
    (tmp_path / "secret.rules").write_text("ruleset secret")
    (root := tmp_path / "root").mkdir()
    (root / "a.rules").write_bytes(b'ruleset a "A"\r\n')
    return Folder(root)


@pytest.fixture(scope="module")
def server(tmp_path_factory):
    root = tmp_path_factory.mktemp("served")
    for name in ("page.js", "page.css", "notices.txt"):
        (root / name).write_text("")
    with WorkbenchServer(Page(root), Folder(root), {}, 0) as running:
        threading.Thread(target=running.serve_forever, daemon=True).start()
        yield running
        running.shutdown()


def call(server, method, path, body=None, **headers):
    connection = http.client.HTTPConnection(*server.server_address)
    headers = {"Authorization": f"Bearer {server.token}"} | headers
    connection.request(method, path, body, {key: value for key, value in headers.items() if value})
    return connection.getresponse()


def test_it_listens_on_loopback_and_wants_its_token(server):
    assert server.server_address[0] == "127.0.0.1"
    assert call(server, "GET", f"/?token={server.token}").status == 200
    assert call(server, "GET", "/").status == 403
    assert call(server, "GET", f"/page.js?token={server.token}").status == 404


@pytest.mark.parametrize("path", ["/folder/list", "/handle/typing", "/engine"])
@pytest.mark.parametrize(
    "headers",
    [
        {"Authorization": ""},
        {"Authorization": "Bearer é"},
        {"Host": "other.example"},
        {"Origin": "http://other.example"},
        {"Origin": "null"},
    ],
)
def test_another_page_is_turned_away(server, path, headers):
    assert call(server, "POST", path, "{}", **headers).status == 403


@pytest.mark.parametrize("body", ["", "[1]", '{"other": 1}', b"\xff"])
def test_a_message_that_makes_no_sense_is_explained(server, body):
    assert call(server, "POST", "/folder/list", body).status == 400


def test_work_ends_when_nobody_waits_for_it(server):
    forever = "len([1 for x in 1..300 if roll 100d100 > 0])"
    message = {
        "op": "odds",
        "project": project(""),
        "expressions": [f"{forever} + {n}" for n in range(999)],
    }
    before = set(multiprocessing.active_children())
    answer = call(server, "POST", "/handle/long", json.dumps(message))
    assert "progress" in next(line for line in answer if line.strip()).decode()
    (worker,) = set(multiprocessing.active_children()) - before
    answer.close()
    for _ in range(600):
        if worker not in multiprocessing.active_children():
            return
        time.sleep(0.1)
    pytest.fail("The worker went on.")


@pytest.mark.parametrize(
    "path", ["../secret.rules", "out.rules", ".git/x.txt", "run.py", "a\0.rules"]
)
def test_no_other_file_is_reached(folder, path):
    secret = folder.root.parent / "secret.rules"
    (folder.root / "out.rules").symlink_to(secret)
    for each in (path, str(secret)):
        assert folder.read(each) is None
        with pytest.raises(Refusal):
            folder.write(each, "x", "ruleset secret")
    assert secret.read_text() == "ruleset secret"


def test_a_file_is_written_only_over_what_the_page_saw(folder):
    seen = folder.read("a.rules")["files"]["a.rules"]
    assert folder.write("a.rules", f"{seen}# mine\n", seen) == {"written": True}
    assert (folder.root / "a.rules").read_bytes() == b'ruleset a "A"\r\n# mine\r\n'
    for stale in (seen, None):
        assert folder.write("a.rules", "", stale) == {"written": False, "found": f"{seen}# mine\n"}


def test_a_new_project_takes_a_free_name(folder):
    assert folder.create({"main": "a.rules", "files": {"a.rules": "ruleset b"}}) == "a_2.rules"
    several = {"main": "a.rules", "files": {"a.rules": "ruleset c", "x.csv": "name"}}
    assert [folder.create(several), folder.create(several)] == ["a/a.rules", "a_2/a.rules"]
    titles = {each["id"]: each["title"] for each in folder.rulesets()}
    assert titles == {"a.rules": "A", "a_2.rules": "b", "a/a.rules": "c", "a_2/a.rules": "c"}


def test_a_project_has_what_its_ruleset_names_and_no_more(folder):
    files = {
        "b.rules": 'ruleset b extends a, game\ninclude "data/my arms.csv" as W\n## ![](map.png)',
        "data/my arms.csv": "name",
        "map.png": "",
        "game/1.rules": "ruleset game",
        "game/2.rules": "",
        "diary.txt": "",
        "other.rules": "ruleset other",
    }
    for path, text in files.items():
        folder.write(path, text)
    assert set(folder.read("b.rules")["files"]) == {"a.rules", *list(files)[:5]}


def test_without_node_it_says_what_to_install(monkeypatch, tmp_path):
    monkeypatch.setenv("PATH", str(tmp_path))
    monkeypatch.setattr("rulewright.workbench.hosting.page.cache_folder", lambda: tmp_path / "c")
    monkeypatch.setattr("rulewright.workbench.hosting.page.stamp", lambda paths: "unbuilt")
    status, _, err = cli("workbench")
    assert status == 1 and "Install Node.js" in err
    assert list((tmp_path / "c").iterdir()) == []
