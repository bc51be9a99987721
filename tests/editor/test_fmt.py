"""`rulewright fmt` and the files that it touches."""

import errno
import os
import stat

import pytest

from support import ROOT, cli

MESSY = 'ruleset a  "Å"\n\nconst b=1\n'
NEAT = 'ruleset a "Å"\n\nconst b = 1\n'


@pytest.fixture
def messy(tmp_path):
    path = tmp_path / "a.rules"
    path.write_bytes(MESSY.encode())
    return path


def test_the_projects_files_are_in_style():
    folders = [ROOT / name for name in ("benchmarks", "compiler", "docs", "examples", "rulesets")]
    paths = [path for folder in folders for path in folder.rglob("*.rules")]
    paths += [path for path in ROOT.glob("tests/**/*.rules") if "bad" not in path.parts]
    # It tries a word processor's signs and quotes, which the standard style replaces.
    paths.remove(ROOT / "tests/language/good/arithmetic.rules")
    status, out, err = cli("fmt", "--check", *paths)
    assert status == 0, out + err


def test_it_formats_a_file_once(messy):
    assert cli("fmt", messy) == (0, f"Formatted {messy}\n1 file formatted.\n", "")
    assert messy.read_bytes() == NEAT.encode()
    written = messy.stat().st_ino
    assert cli("fmt", messy) == (0, "1 file already in style.\n", "")
    assert messy.stat().st_ino == written


def test_check_only_reports(messy):
    assert cli("fmt", "--check", messy) == (1, f"Would format {messy}\n1 file would change.\n", "")
    assert messy.read_bytes() == MESSY.encode()


def test_a_file_with_errors_is_left_alone_and_the_others_are_not(messy):
    broken = messy.with_name("0.rules")
    broken.write_text("const  a = 1\nconst b = (2\n")
    status, out, err = cli("fmt", messy.parent)
    assert status == 1
    assert f"{broken}:2:11: error" in err
    assert out.endswith("1 file formatted; 1 file left alone.\n")
    assert broken.read_text() == "const  a = 1\nconst b = (2\n"
    assert messy.read_bytes() == NEAT.encode()


def test_a_folder_stands_for_the_rules_below_it(tmp_path):
    names = ["deep/er/a.rules", ".hidden/a.rules", "a.txt"]
    for name in names:
        (tmp_path / name).parent.mkdir(parents=True, exist_ok=True)
        (tmp_path / name).write_bytes(MESSY.encode())
    assert cli("fmt", tmp_path).status == 0
    assert [(tmp_path / name).read_text("utf-8") for name in names] == [NEAT, MESSY, MESSY]


def test_a_bundled_id_is_a_source():
    assert " files " in cli("fmt", "--check", "edge").out


@pytest.mark.parametrize(
    ("name", "cause"),
    [("none.rules", "no such file"), ("a.yaml", "Only .rules"), ("empty", "no .rules files")],
)
def test_what_is_not_a_rules_file_is_refused(tmp_path, name, cause):
    (tmp_path / "a.yaml").write_text("")
    (tmp_path / "empty").mkdir()
    status, _, err = cli("fmt", tmp_path / name)
    assert status == 1
    assert cause in err


@pytest.mark.parametrize("encoding", ["utf-8-sig", "utf-16"])
def test_other_unicode_encodings_become_utf_8(messy, encoding):
    messy.write_bytes(MESSY.encode(encoding))
    assert cli("fmt", messy).status == 0
    assert messy.read_bytes() == NEAT.encode()


def test_windows_line_ends_stay(messy):
    messy.write_bytes(MESSY.replace("\n", "\r\n").encode())
    assert cli("fmt", messy).status == 0
    assert messy.read_bytes() == NEAT.replace("\n", "\r\n").encode()


def test_a_link_and_permissions_survive(messy):
    messy.chmod(0o640)
    link = messy.with_name("link.rules")
    link.symlink_to(messy)
    assert cli("fmt", link).status == 0
    assert link.is_symlink()
    assert (messy.read_bytes(), stat.S_IMODE(messy.stat().st_mode)) == (NEAT.encode(), 0o640)


def test_a_failed_write_loses_nothing(messy, monkeypatch):
    def full(*_):
        raise OSError(errno.ENOSPC, "No space left on device")

    monkeypatch.setattr(os, "fsync", full)
    status, _, err = cli("fmt", messy)
    assert status == 1
    assert "no space left on device" in err
    assert list(messy.parent.iterdir()) == [messy]
    assert messy.read_bytes() == MESSY.encode()
