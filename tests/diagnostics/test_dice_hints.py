"""Dice as other tools write them lead to our form, and dice that mislead get a warning."""

import json
from fractions import Fraction as F
from itertools import product

import pytest

from rulewright.files import MemoryFiles
from rulewright.pipeline import analyse
from support import BRAWL, cli, diagnostics

D6, D10, D20 = range(1, 7), range(1, 11), range(1, 21)


def mean(of, *dice):
    throws = list(product(*dice))
    return F(sum(of(sorted(faces)) for faces in throws), len(throws))


BEST_THREE = mean(lambda faces: sum(faces[1:]), D6, D6, D6, D6)
ACE = F(7, 2) * F(6, 5)


def mended(path, files):
    """The files with the first mistake's fix, which must leave no other."""
    fix = analyse("a.rules", MemoryFiles(files)).diagnostics[0].quick_fix
    files = files | {path: fix.applied_to(fix.edits[0].span.source)}
    assert analyse("a.rules", MemoryFiles(files)).diagnostics == []
    return files


@pytest.mark.parametrize(
    ("theirs", "expected"),
    [
        *[
            (f"roll {each}", BEST_THREE)
            for each in [
                "4d6kh3",
                "4D6KH3",
                "4d6 k3",
                "4d6b3",
                "4d6d1",
                "4d6pl1",
                "4d6-L",
                "4d6 drop lowest",
            ]
        ],
        ("roll 4d6 keep highest 3", BEST_THREE),
        ("[highest 3 of 4d6]", BEST_THREE),
        ("roll (two + 2)d6kh3", BEST_THREE),
        ("roll 2d20kl1 + 5", mean(min, D20, D20) + 5),
        ("roll d20kh1", F(21, 2)),
        ("{d6, d10}kh1", mean(max, D6, D10)),
        ("roll d6!", ACE),
        ("roll (two)d(6)!!", 2 * ACE),
        ("roll d10!>=9", F(11, 2) * F(10, 8)),
        ("roll d6xo", F(7, 2) * F(7, 6)),
        ("roll 5d10cs>7", 5 * F(3, 10)),
        ("roll 10d6s5", 10 * F(2, 6)),
        ("roll d6ro1", F(2 + 3 + 4 + 5 + 6 + F(7, 2), 6)),
        ("roll d6r1r2", F(3 + 4 + 5 + 6 + 7, 6)),
        ("roll 2d6mi2", 2 * F(22, 6)),
        ("roll d4d6", F(5, 2) * F(7, 2)),
        ("roll 2d6x10", 70),
        ("roll 2d6 x 3", 21),
        ("roll 2W6", 7),
        ("roll 2 d 6", 7),
        ("roll 2d two", 3),
        ("roll dtwo", F(3, 2)),
        ("roll 4dFudge", 0),
        ("roll 3d(0, 0, 1)", 1),
        ("roll d6 % 2", F(1, 2)),
        ("(roll 2d6).highest", mean(max, D6, D6)),
        ("count(roll 5d10, 8-10)", 5 * F(3, 10)),
        ("roll explode(d10, on: 9+)", F(11, 2) * F(10, 8)),
        ("roll again(d10, 9)", F(11, 2) * F(10, 8)),
        ("if roll explode(d6) == 6 then 1 else 0", F(1, 6)),
    ],
)
def test_the_fix_rolls_what_was_meant(theirs, expected, tmp_path):
    text = f'ruleset a "A"\nrule f(two: int = 2) -> int {{ return {theirs} }}\n'
    (tmp_path / "a.rules").write_text(mended("a.rules", {"a.rules": text})["a.rules"])
    found = json.loads(cli("odds", tmp_path / "a.rules", "f()", "--json").out)
    assert float(F(str(found["mean"]))) == pytest.approx(float(expected))


@pytest.mark.parametrize(
    ("cell", "hint"),
    [
        ("3d6!!+2", "Write `explode(3d6)+2`."),
        ("2W6 + 1", "Write `2d6 + 1`."),
        ("3d(0, 0, 1)", "Write `3die[0, 0, 1]`."),
        ("2 * d6", "write `copies(d6, 2)`"),
        ("2-7", "write `d6 + 1`."),
        ("roll 2d6", "Leave out `roll`"),
        ("10k5", "here: `10d10`. A rule does the rest, as in `keep_highest(roll 10d10, 5)`."),
        ("5d10>=8", "here: `5d10`. A rule does the rest, as in `count(roll 5d10, 8..)`."),
        ("drop_lowest(roll 4d6)", "here: `4d6`."),
        ("explode(d10", "a cell with a comma goes in quotes"),
    ],
)
def test_a_data_cell_is_told_what_it_can_hold(cell, hint):
    files = {
        "a.rules": 'ruleset a "A"\nkind Arm { harm: dice }\ninclude "arms.json" as Arm\n',
        "arms.json": json.dumps([{"name": "Axe", "harm": cell}]),
    }
    (fault,) = analyse("a.rules", MemoryFiles(files)).diagnostics
    assert hint in fault.hint


def test_sound_dice_get_no_warning():
    assert not diagnostics("""
        scale Size from 4 { D4, D5, D6 }
        const wild = explode(d6)
        table t(roll d2) -> dice { 1 => 2d4; 2 => wild }
        table u(roll d2) -> text { 1 => "{roll 2d4} rats"; 2 => "A club: {wild}" }
        rule f(size: Size, n: int, given: dice) -> int {
          var grown: pool = roll 2d6
          grown = join(grown, roll d10)
          let mixed = join(roll d6, roll d(n))
          var total = count(grown, 10) + count(mixed, 10) + count(roll given, 0)
          total += count(roll (d6 + d10), 10) + count(roll 4dF, -1) + count(roll 3d6, 5..10)
          total += count(roll wild, 8) + count(roll wild, 4..) + count(roll wild, 1)
          total += count(roll again(5d10), 8..10) + count(roll (d6 - d6), -6)
          total += count(roll digits(2d6), 66) + count(roll 3d6, 6 - 1) + reroll(roll d6, on: 1..6)
          total += roll explode(d10, 2) + roll explode(d10, depth: 10) + roll d(size) + roll d(66)
          if roll explode(2d6) == 6 or roll wild == 1 or roll again(d6) == 7 { total += 1 }
          return total
        }
        example "No seven" { dice 3; expect count(roll d6, 7) == 0 }
    """)


@pytest.mark.parametrize("command", ["roll", "odds"])
def test_a_trap_on_the_command_line_gets_its_warning(command):
    status, _, err = cli(command, BRAWL, "count(roll explode(3d10), 10)")
    assert status == 0 and "warning[dice-trap]" in err and "`again(3d10, on: 10)`" in err


def test_a_value_that_is_named_many_times_over_is_looked_into_once():
    faces = "".join(f"const f{n + 1} = f{n} + f{n}\n" for n in range(60))
    dice = "".join(f"let x{n + 1} = x{n} + x{n}\n" for n in range(60))
    rule = f"rule g() -> int {{\nlet x0 = d6\n{dice}return count(roll x60, f60)\n}}"
    (found,) = diagnostics(f"const f0 = 0\n{faces}{rule}")
    assert found.message == "These dice never show `f60`."
