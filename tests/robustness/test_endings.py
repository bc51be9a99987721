"""Whatever goes wrong around a command, it ends shortly and clearly."""

import os
import signal
import subprocess
import sys

import pytest

from support import BRAWL, cli

posix_only = pytest.mark.skipif(os.name != "posix", reason="needs signals and terminals")
COMMAND = [sys.executable, "-m", "rulewright"]


@pytest.fixture(autouse=True)
def in_an_empty_folder(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)


def ending(*words):
    status, out, err = cli(*words)
    assert (status, out) == (1, "")
    assert err.count("error[") == 1
    assert len(err.splitlines()) <= 5
    return err


@pytest.mark.parametrize("command", ["check", "build", "show"])
class TestASourceThatIsNone:
    def test_a_missing_file_gets_its_neighbours_name(self, command, tmp_path):
        (tmp_path / "my_game.rules").write_text('ruleset my_game "Mine"')
        assert "Did you mean `my_game.rules`?" in ending(command, "my_gaem.rules")

    def test_a_folder_with_no_rules(self, command, tmp_path):
        (tmp_path / "notes").mkdir()
        assert "notes: error[unreadable]: This folder has no .rules files." in ending(
            command, "notes"
        )

    def test_a_binary_file(self, command, tmp_path):
        (tmp_path / "game.rules").write_bytes(b"PK\x03\x04" + bytes(range(256)) * 8)
        assert "error[not-text]" in ending(command, "game.rules")

    def test_an_empty_file(self, command, tmp_path):
        (tmp_path / "game.rules").touch()
        assert "no header" in ending(command, "game.rules")

    def test_a_cycle_of_bases(self, command, tmp_path):
        for id_, base in ["ab", "bc", "ca"]:
            (tmp_path / f"{id_}.rules").write_text(f'ruleset {id_} "T" extends {base}')
        assert "a extends b extends c extends a" in ending(command, "a.rules")


@pytest.mark.parametrize("name", ["", "a\0b", "x" * 5000])
def test_a_name_that_no_file_can_have(name):
    assert "error[unreadable]" in ending("check", name)


@posix_only
def test_a_link_that_leads_nowhere(tmp_path):
    (tmp_path / "game").mkdir()
    (tmp_path / "game" / "1.rules").symlink_to("1.rules")
    assert "error[unreadable]" in ending("check", "game")


def test_an_output_folder_that_cannot_be_made(tmp_path):
    (tmp_path / "taken").write_text("notes")
    assert "error[unwritable]" in ending("build", BRAWL, "-o", "taken/out")
    assert (tmp_path / "taken").read_text() == "notes"


@posix_only
def test_a_closed_pipe_ends_in_silence():
    reading, writing = os.pipe()
    os.close(reading)
    done = subprocess.run([*COMMAND, "check", BRAWL], stdout=writing, stderr=subprocess.PIPE)
    os.close(writing)
    assert (done.returncode, done.stderr) == (141, b"")


@posix_only
def test_ctrl_c():
    process = subprocess.Popen(
        [*COMMAND, "check", "/dev/stdin"],
        stdin=subprocess.PIPE,
        stderr=subprocess.PIPE,
        preexec_fn=lambda: signal.signal(signal.SIGINT, signal.SIG_DFL),
    )
    # This is more than a pipe holds, so the signal is sure to find the compiler at work.
    process.stdin.write(b"# more to come\n" * 200_000)
    process.send_signal(signal.SIGINT)
    _, err = process.communicate(timeout=60)
    assert (process.returncode, err) == (130, b"Interrupted.\n")


@posix_only
@pytest.mark.parametrize(("no_color", "coloured"), [(None, True), ("", True), ("1", False)])
def test_colour_on_a_terminal(no_color, coloured, monkeypatch):
    monkeypatch.delenv("NO_COLOR", raising=False)
    if no_color is not None:
        monkeypatch.setenv("NO_COLOR", no_color)
    screen, terminal = os.openpty()
    subprocess.run([*COMMAND, "check", "nothing"], stderr=terminal)
    shown = os.read(screen, 4096)
    os.close(screen)
    os.close(terminal)
    assert b"no such file" in shown
    assert (b"\x1b[" in shown) == coloured


def test_no_colour_off_a_terminal_even_from_the_source(tmp_path):
    (tmp_path / "game.rules").write_text('ruleset game "G"\nconst n: int = "\x1b[31m"')
    assert "\x1b" not in ending("check", "game.rules")
