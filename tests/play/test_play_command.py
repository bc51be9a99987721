"""`rulewright play`."""

import io
import json
import os
import shutil
import signal
import subprocess
import sys

import pytest

from support import BRAWL, EXAMPLES, cli, cli_process

FIGHT = ("Closing Time", "--seed", 5)


@pytest.fixture
def play(monkeypatch):
    def run(*words, typed=""):
        monkeypatch.setattr(sys, "stdin", io.StringIO(typed))
        return cli("play", *words)

    return run


def whole(src=BRAWL):
    return json.loads(cli("play", src, *FIGHT, "--auto", "all", "--json").out)


def test_pressing_enter_tells_the_same_story_as_auto(play):
    status, out, _ = play(BRAWL, *FIGHT, typed="nonsense\n" + "\n" * 99)
    log = whole()["log"]
    assert (status, log[0]) == (0, "Round 1")
    assert [line for line in out.splitlines() if line in log] == log
    assert "`nonsense` is no answer here" in out
    assert "Round 1\n  Name      Side   Health  Luck  Conditions\n  Landlord  party  10 " in out


def test_save_keeps_the_fight_from_then_on_and_replaces_no_other_file(play, tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    (tmp_path / "notes").write_text("mine")
    out = play(BRAWL, "closing", "--seed", 5, typed="save notes\nsave\n\nwhy\nquit\n").out
    assert "That name is taken." in out and "Saved in fight-1.json" in out
    assert (tmp_path / "notes").read_text() == "mine"
    assert "Back to:" in play("--resume", "fight-1.json", typed="undo\nquit\n").out


def test_a_long_reply_is_broken_between_words(play):
    out = play(BRAWL, *FIGHT, typed="nonsense " * 20 + "\nquit\n").out
    assert "nonsense\n  nonsense" in out


def test_a_save_outlives_its_sources(play, tmp_path, monkeypatch):
    folder = tmp_path / "campaign"
    folder.mkdir()
    monkeypatch.chdir(folder)
    shutil.copy(BRAWL, folder)
    (folder / "arms.csv").write_bytes("name,damage\nÉpée,d8\n".encode("utf-16"))
    (folder / "mine.rules").write_text(
        'ruleset mine "Mine" extends brawl\ninclude "arms.csv" as Weapon\n'
    )
    expected, save = whole("mine.rules"), tmp_path / "fight.json"
    assert play("mine.rules", *FIGHT, "--save", save, typed="\n2\nundo\n\nquit\n").status == 0
    monkeypatch.chdir(tmp_path)
    shutil.rmtree(folder)
    assert json.loads(play("--resume", save, "--auto", "all", "--json").out) == expected
    assert expected["log"][-1] in play("--resume", save, typed="\n" * 99).out
    assert json.loads(save.read_text())["log"] == expected["log"]


def test_a_save_holds_its_bundled_game(play, tmp_path):
    save = tmp_path / "fight.json"
    play(EXAMPLES / "ferry.rules", "The Ferry", "--seed", 1, "--save", save)
    save.write_text(save.read_text().replace("Initiative: ", "Order: "))
    assert "Order: " in play("--resume", save, "--auto", "all", "--json").out


def test_quit_offers_to_save(play, tmp_path):
    taken, save = tmp_path / "taken", tmp_path / "fight.json"
    taken.write_text("mine")
    out = play(BRAWL, *FIGHT, typed=f"\nquit\n{taken}\n{save}\n").out
    assert "That name is taken." in out
    assert taken.read_text() == "mine"
    assert len(json.loads(save.read_text())["moves"]) == 1


@pytest.mark.parametrize(("reply", "files"), [("no", []), ("", []), ("y", ["fight-1.json"])])
def test_yes_and_no_are_not_taken_for_file_names(play, tmp_path, monkeypatch, reply, files):
    monkeypatch.chdir(tmp_path)
    assert play(BRAWL, *FIGHT, typed=f"quit\n{reply}\n").status == 0
    assert os.listdir() == files


def test_it_never_saves_over_another_file(play, tmp_path):
    path = shutil.copy(BRAWL, tmp_path)
    status, _, err = play(path, *FIGHT, "--save", path)
    assert (status, "Nothing was written" in err) == (1, True)
    assert (tmp_path / "brawl.rules").read_bytes() == (EXAMPLES / "brawl.rules").read_bytes()


@pytest.mark.skipif(os.name == "nt", reason="it sends a signal")
def test_ctrl_c_loses_nothing(tmp_path):
    save = tmp_path / "fight.json"
    command = [sys.executable, "-m", "rulewright", "play", BRAWL, *map(str, FIGHT), "--save", save]
    pipes = {"stdin": subprocess.PIPE, "stdout": subprocess.PIPE, "text": True}
    with subprocess.Popen(command, **pipes) as process:
        process.stdin.write("\n\nstatus\n")
        process.stdin.flush()
        while not process.stdout.readline().endswith("status\n"):
            assert process.poll() is None
        process.send_signal(signal.SIGINT)
        assert "Saved." in process.stdout.read()
    assert process.returncode == 130
    assert len(json.loads(save.read_text())["moves"]) == 2
    assert (
        json.loads(cli_process("play", "--resume", save, "--auto", "all", "--json").out) == whole()
    )


@pytest.mark.parametrize(
    ("damage", "cause"),
    [
        (lambda text: text[:200], "not JSON"),
        (lambda text: "[]", "not a saved fight"),
        (lambda text: text.replace('"format": 1', '"format": 2'), "by a later release"),
        (lambda text: text.replace('"moves": [', '"moves": [["answer", 1], '), "at moves[0]"),
        (lambda text: text.replace('"moves": [', '"moves": [["answer", "x", 0, "y"], '), "fits"),
    ],
)
def test_a_damaged_save_is_refused_with_its_cause(play, tmp_path, damage, cause):
    save = tmp_path / "fight.json"
    play(BRAWL, *FIGHT, "--save", save, typed="\n")
    save.write_text(damage(save.read_text()))
    status, _, err = play("--resume", save)
    assert status == 1
    assert cause in err


@pytest.mark.parametrize(
    ("words", "cause"),
    [
        ((BRAWL,), '"Closing Time" or "A Fair Fight"'),
        ((BRAWL, "Closng Time"), "Did you mean `Closing Time`?"),
        ((BRAWL, *FIGHT, "--auto", "cats"), "party, foes or all"),
        ((BRAWL, *FIGHT, "--json"), "--auto all"),
        ((EXAMPLES.parent / "tests/language/good/lists.rules", "X"), "`play on`"),
    ],
)
def test_a_wrong_call_says_what_would_do(play, words, cause):
    status, _, err = play(*words)
    assert status == 2
    assert cause in err
