"""Each source in bad/ is checked, and must print exactly the `.txt` of the same name.

A source is a file or a folder; a file without a `.txt` is one that another takes in. To add a case,
write the source and an empty `.txt`, run with `UPDATE_SNAPSHOTS=1`, and read what was written.
"""

import os
import re
from pathlib import Path

import pytest

from rulewright.diagnostics import Code
from rulewright.diagnostics.codes import WARNINGS
from rulewright.syntax.errors.slips import SLIPS
from support import ROOT, cli

BAD = Path(__file__).parent / "bad"
SNAPSHOTS = sorted(BAD.glob("*.txt"))
# A bundled game's lines move whenever it is edited.
IN_A_GAME = re.compile(r"^(rulesets/\w+)/\S+ (.*\n) *\d+ \|", re.M)


def source_of(snapshot):
    alike = [path for path in BAD.iterdir() if path.stem == snapshot.stem and path != snapshot]
    return min(alike, key=lambda path: path.suffix != ".rules").name


@pytest.mark.parametrize("snapshot", SNAPSHOTS, ids=lambda path: path.stem)
def test_a_bad_source_gets_its_message(snapshot, monkeypatch):
    monkeypatch.chdir(BAD)
    status, _, err = cli("check", source_of(snapshot))
    printed = err.replace(f"{ROOT}{os.sep}", "").replace(f"..{os.sep}bases{os.sep}", "../bases/")
    printed = IN_A_GAME.sub(r"\1: \2      |", printed).rstrip() + "\n"
    if os.environ.get("UPDATE_SNAPSHOTS"):
        snapshot.write_text(printed, encoding="utf-8")
    assert printed == snapshot.read_text(encoding="utf-8")
    assert status == (1 if "error[" in printed else 0)
    assert re.search(r"(error|warning)\[", printed)


def test_every_bad_ruleset_has_a_snapshot():
    assert [
        path.name for path in BAD.glob("*.rules") if not path.with_suffix(".txt").exists()
    ] == []


def test_every_code_has_a_snapshot():
    of_builds = (ROOT / "tests" / "cli" / "build_errors").glob("*.txt")
    texts = "".join(path.read_text(encoding="utf-8") for path in [*SNAPSHOTS, *of_builds])
    assert set(re.findall(r"(?:error|warning)\[([a-z-]+)\]", texts)) == set(Code)


def test_every_slip_has_a_snapshot():
    texts = "".join(path.read_text(encoding="utf-8") for path in SNAPSHOTS)
    for slip in {slip for slips in SLIPS.values() for slip in slips}:
        parts = re.split(r"\$\w+", slip.message)
        assert re.search(".+".join(map(re.escape, parts)), texts), slip.pattern


def test_the_manual_lists_every_code_under_its_severity():
    page = (ROOT / "docs" / "diagnostics.md").read_text(encoding="utf-8")
    errors, warnings = (
        re.findall(r"^\| `([a-z-]+)` \|", part, re.M) for part in page.split("## Warnings")
    )
    assert sorted(errors) == sorted(set(Code) - WARNINGS)
    assert sorted(warnings) == sorted(WARNINGS)
