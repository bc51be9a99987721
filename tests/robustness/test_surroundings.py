"""Other people's files, users' text, full disks and Windows."""

import csv
import io
import os
import re
import subprocess
import sys
from pathlib import Path

import pytest

from rulewright.describe.plain_text import shell_word
from support import BRAWL, cli, cli_process, codes

on_unix = pytest.mark.skipif(os.name != "posix", reason="needs pipes, links and limits")
PRIVATE = "diary: hunter2 = {\nhunter2, hunter2\n"
KIND = "kind K { n: int = 0 }"


@pytest.fixture
def home(tmp_path, monkeypatch):
    """The ruleset's folder, which is the current one."""
    (tmp_path / "brew").mkdir()
    monkeypatch.chdir(tmp_path / "brew")
    return tmp_path / "brew"


def checked(text, name="a.rules"):
    Path(name).write_text(text, encoding="utf-8")
    return cli("check", name)


@on_unix
@pytest.mark.parametrize("text", ['extends "pipe.rules"', f'\n{KIND}\ninclude "pipe.csv" as K'])
def test_a_pipe_is_not_read(home, text):
    os.mkfifo("pipe.rules")
    os.mkfifo("pipe.csv")
    status, _, err = checked(f"ruleset a {text}")
    assert status == 1 and "not a regular file" in err
    assert "not a regular file" in cli("check", ".").err
    assert "unknown-base" in checked("ruleset a extends nowhere").err  # it looks at its siblings


@on_unix
def test_a_ruleset_may_be_piped_in_by_the_user():
    assert cli_process("check", "/dev/stdin", input="ruleset a\n").status == 0


@pytest.mark.parametrize("name", ["diary", "diary.txt", "diary.yaml", "diary.json", "../diary.csv"])
def test_what_is_no_ruleset_is_not_quoted(home, name):
    Path(name).write_text(PRIVATE)
    status, _, err = checked(f'ruleset a extends "{name}"')
    assert status == 1 and "a.rules:1:19: error[header]" in err and "hunter2" not in err


@pytest.mark.parametrize("name", ["diary", "diary.txt", "../d.txt", "../d.yaml", "../d.json"])
def test_what_is_no_data_is_not_quoted(home, name):
    Path(name).write_text(PRIVATE)
    status, _, err = checked(f'ruleset a\n{KIND}\ninclude "{name}" as K')
    assert status == 1 and "a.rules:3:9: error[data]" in err and "hunter2" not in err


@on_unix
def test_a_link_is_judged_by_what_it_leads_to(home):
    Path("../diary").write_text(PRIVATE)
    for link in ("base.rules", "k.csv"):
        os.symlink("../diary", link)
    included = checked(f'ruleset a\n{KIND}\ninclude "k.csv" as K').err
    assert "warning[outside]" in included
    assert "hunter2" not in included + checked('ruleset a extends "base.rules"').err
    assert "hunter2" not in cli("check", "base.rules").err + cli("check", ".").err


def test_a_base_with_a_slip_and_data_with_a_slip_are_quoted(home):
    Path("base.rules").write_text("Rulset base\n")
    assert "Rulset base" in checked('ruleset a extends "base.rules"').err
    Path("../k.csv").write_text("name,n\nA,many\n")
    assert "A,many" in checked(f'ruleset a\n{KIND}\ninclude "../k.csv" as K').err


def test_an_include_that_leaves_the_folder_gets_a_warning(home):
    (home / "data").mkdir()
    for name, warns in [("data/k.csv", False), ("../brew/k.csv", False), ("../brew2.csv", True)]:
        Path(name).write_text("name\nA\n")
        status, out, err = checked(f'ruleset a\n{KIND}\ninclude "{name}" as K')
        assert (status, "1 entry" in out, "warning[outside]" in err) == (0, True, warns)


UNRULY = "\x1b[31m\x07\x9b\u202e\u2066"
NAMES = ["=1+1", "+x", "-d6", "@SUM(A1)", f"Red{UNRULY}", "剣"]
ODD = f"""ruleset odd "Odd{UNRULY}"
## Prose{UNRULY} &#x202e; `{UNRULY}`
kind K {{ n: int = -1 }}
measure "M{UNRULY}" on K {{ n }}
""" + "".join(f'k "{name}"\n' for name in NAMES)


def test_csv_holds_texts_and_is_utf_8(home):
    checked(ODD)
    words = ["odds", "a.rules", "x.name", "--vary", "x=K", "--csv"]
    out = cli_process(*words, env={"PYTHONIOENCODING": "cp1252"}).out
    texts = ["'=1+1", "'+x", "'-d6", "'@SUM(A1)", "Red\ufffd[31m" + "\ufffd" * 4, "剣"]
    assert [row[:2] for row in csv.reader(io.StringIO(out))][1:] == [[t, t] for t in texts]
    assert cli("odds", "a.rules", "-3", "--csv").out.splitlines()[1].startswith("-3,")


@pytest.mark.parametrize(
    "words",
    [
        ["show"],
        ["show", "K"],
        ["show", "K", "--json"],
        ["show", "Red"],
        ["schema"],
        ["balance"],
        ["roll", "[x.name for x in K]"],
        ["odds", "x.name", "--vary", "x=K"],
        ["build", "--to", "py,md,html,json"],
    ],
    ids=" ".join,
)
def test_no_control_or_change_of_direction_gets_out(home, words):
    assert checked(ODD).status == 0
    _, out, err = cli(words[0], "a.rules", *words[1:])
    written = out + err + "".join(path.read_text("utf-8") for path in home.glob("build/*"))
    assert "[31m" in written
    assert not re.findall("[\x1b\x07\x9b\u202e\u2066]", written)


def with_no_room(*words, **options):
    import resource

    def fill_the_disk():
        resource.setrlimit(resource.RLIMIT_FSIZE, (0, 0))

    command = [sys.executable, "-B", "-m", "rulewright", *words]
    options |= {"stderr": subprocess.PIPE, "text": True, "preexec_fn": fill_the_disk}
    return subprocess.run(command, env=os.environ | {"XDG_CACHE_HOME": os.devnull}, **options)


@on_unix
def test_output_to_a_full_disk(home):
    with open("out.csv", "w") as file:
        done = with_no_room("odds", BRAWL, "3d6", "--csv", stdout=file)
    assert (done.returncode, done.stderr.count("\n")) == (1, 1)
    assert "error[unwritable]" in done.stderr


@on_unix
def test_new_leaves_nothing_on_a_full_disk(home):
    assert "error[unwritable]" in with_no_room("new", "mine", "--extends", BRAWL).stderr
    assert list(home.iterdir()) == []


@on_unix
def test_the_drafts_of_a_killed_build_are_removed(home):
    with subprocess.Popen([sys.executable, "-c", ""]) as gone:
        pass
    cli("build", BRAWL, "-o", ".")
    kept = [f".brawl.md.{os.getppid()}.tmp", f".notes.md.{gone.pid}.tmp"]
    for name in (*kept, f".brawl.py.{gone.pid}.tmp", f".brawl-cards.pdf.{gone.pid}.tmp"):
        Path(name).touch()
    cli("build", BRAWL, "-o", ".")
    assert sorted(path.name for path in home.glob(".*")) == kept


def test_one_flipped_bit_in_the_cache(home):
    env = {"XDG_CACHE_HOME": str(home / "cache")}
    first = cli_process("check", BRAWL, env=env)
    (parser,) = [path for path in (home / "cache").rglob("*") if path.is_file()]
    data = bytearray(parser.read_bytes())
    data[len(data) // 2] ^= 1
    parser.write_bytes(data)
    assert cli_process("check", BRAWL, env=env) == first == (0, first.out, "")
    assert parser.read_bytes() != data


def test_files_with_the_line_ends_of_windows_are_not_stale(home):
    cli("build", BRAWL, "-o", ".", "--to", "py,md,html,json")
    for path in home.iterdir():
        path.write_bytes(path.read_bytes().replace(b"\n", b"\r\n"))
    Path("brawl.rules").write_bytes(Path(BRAWL).read_bytes().replace(b"\n", b"\r\n"))
    assert cli("build", "brawl.rules", "-o", ".", "--to", "py,md,html,json", "--check").status == 0


def test_a_suggested_command_suits_any_shell(home):
    assert 'rulewright check "my brew.rules"' in cli("new", "my brew", "--extends", BRAWL).out
    assert '"my brew.rules"' in Path("my brew.rules").read_text(encoding="utf-8")
    assert [shell_word(word) for word in ("a/b.rules", "Ada's")] == ["a/b.rules", '"Ada\'s"']


def test_an_id_that_windows_keeps_for_a_device(home, monkeypatch):
    assert "warning[windows-name]" in checked("ruleset Con").err
    assert cli("new", "aux", "--extends", BRAWL).status == 2
    monkeypatch.setattr(sys, "platform", "win32")
    assert "error[unwritable]" in cli("build", "a.rules", "--to", "json").err
    assert not Path("build").exists()


def test_which_ids_are_legal_does_not_depend_on_python(monkeypatch):
    monkeypatch.setattr(sys, "stdlib_module_names", frozenset({"crypt"}))
    assert [codes(f'ruleset {id_} "T"') for id_ in ("crypt", "random")] == [[], ["header"]]


def test_nor_does_one_get_into_a_pdf(home):
    pypdf, _ = pytest.importorskip("pypdf"), pytest.importorskip("typst")
    checked('ruleset a "A"\n## Gift \u202eof evil\x1b\u2066 intent.\nkind K {}\n')
    assert cli("build", "a.rules", "--to", "pdf").status == 0
    assert "Gift of evil intent." in pypdf.PdfReader("build/a.pdf").pages[0].extract_text()
