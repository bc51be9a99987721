"""The dice forms outside rules: as text, in data, in exports, and where they fail."""

import json
from fractions import Fraction

import pytest

from rulewright.runtime import Dice, RuleError, Table
from support import cli, codes, compiled, diagnostics, module

FAILING = """ruleset failing "Failing"
kind Purse {
  coins: int = 0
  derived share = 12 / coins
}
rule split(n: int) -> number {
  for face in 1..2 {
    if n == 0 { return 0 } else if [1, 2][roll d3 - 1] == 2 { return 1 }
  }
  return Purse().share
}
"""


@pytest.mark.parametrize(
    "text",
    [
        "explode(2d6)",
        "explode(d10, on: 9..10) - 1",
        "again(5d10, depth: 3, on: [1, 10])",
        "digits(d4 + d6) - digits(2d6)",
        "3die[0, 0, 1]",
    ],
)
def test_dice_are_written_and_read_as_the_rules_spell_them(text):
    ruleset = compiled(f"const thrown = {text}")
    dice = ruleset.program.module.thrown
    assert (str(dice), Dice.parse(text)) == (text, dice)


def test_a_data_cell_takes_the_new_dice(tmp_path):
    (tmp_path / "arms.csv").write_text('name,harm\nA,d%\nB,"again(3d10, on: 9..10)"\nC,d6!\n')
    source = tmp_path / "arms.rules"
    source.write_text('ruleset arms "Arms"\nkind Arm { harm: dice }\ninclude "arms.csv" as Arm\n')
    err = cli("check", source).err
    assert err.count("error[") == 1 and "Write `explode(d6)`." in err


def test_a_name_of_the_users_wins_over_a_new_word():
    game = module("""
        rule d(n: int) -> int { return n + 1 }
        rule pick(n: int) -> int { return d(n) }
        rule join(break: int) -> int { return pick(break) }
    """)
    assert game.join(1) == 2


def test_a_pick_may_have_more_weight_than_a_die_has_sides():
    game = module('rule f() -> text { return pick(["a", "b"], weights: [9999, 1]) }')
    table = game.Table(dice=[10_000], trace=True)
    assert game.f(table=table) == "b"
    assert [line.text for line in table.trace] == ["d10000: 10000, which picks b"]


def test_a_homebrew_overrides_and_extends_a_rolled_table(tmp_path):
    (tmp_path / "base.rules").write_text(
        'ruleset base "Base"\ntable a(roll d4) -> int { else => 0 }\n'
        "table b(roll d4) -> int { else => 0 }\nrule both() -> int { return a() + b() }\n"
    )
    (tmp_path / "brew.rules").write_text(
        'ruleset brew "Brew" extends base\noverride table a { 1..3 => 0; 4 => 10 }\n'
        "extend table b { 1..2 => 1 }\n"
    )
    found = json.loads(cli("odds", tmp_path / "brew.rules", "both()", "--json").out)
    assert float(Fraction(str(found["mean"]))) == 10 / 4 + 1 / 2


def test_a_loop_that_can_break_needs_a_return_after_it():
    assert codes("rule f() -> int { while true { break } }") == ["missing-return"]
    assert codes("rule f() -> int { while true { for x in 1..2 { break } } }") == []


def test_the_export_has_a_tables_dice_and_columns(tmp_path):
    source = tmp_path / "grid.rules"
    source.write_text(
        'ruleset grid "Grid"\nenum Sky { Dry, Wet }\n'
        "table t(roll d2, sky: Sky) -> int { 1 => [1, 2]; 2 => [3, roll d4] }\n"
    )
    cli("build", source, "--to", "json", "-o", tmp_path / "out")
    (table,) = json.loads((tmp_path / "out" / "grid.json").read_text())["tables"]
    assert (table["roll"], table["columns"]) == ("d2", ["Dry", "Wet"])
    assert [row.get("value") for row in table["rows"]] == [[1, 2], None]


@pytest.mark.parametrize(
    ("faces", "line", "code"), [([3], 8, "[1, 2][roll d3 - 1] == 2"), ([1, 1], 4, "12 / coins")]
)
def test_an_error_knows_its_line(faces, line, code):
    program = compiled(FAILING).program
    with pytest.raises(RuleError) as raised:
        program.module.split(1, table=Table(dice=faces))
    place = program.place_of(raised.value)
    assert (place.position[0], place.text) == (line, code)


def test_roll_odds_and_examples_point_at_the_line(tmp_path):
    source = tmp_path / "failing.rules"
    source.write_text(FAILING)
    assert "failing.rules:8:36: error" in cli("roll", source, "split(1)", "--dice", "3").err
    out = cli("odds", source, "split(1)").out
    assert "failing.rules:8: " in out and "failing.rules:4: 12 / coins" in out
    (fault,) = diagnostics(FAILING + 'example "Three" { dice 3; split(1) }')
    assert [note.span.position[0] for note in fault.notes] == [8]


def test_a_roll_says_what_was_picked_and_rolled_on(tmp_path):
    source = tmp_path / "deal.rules"
    source.write_text(
        'ruleset deal "Deal"\nkind Card { rank: int }\n'
        "table wild_card(roll d2) -> [Card] {\n"
        "  else => draw([Card(drop_lowest(roll 3d6)), Card(1)], 1)\n}\n"
    )
    assert cli("roll", source, "wild_card()", "--dice", "2,4,1,6,1").out.splitlines() == [
        "Roll on wild card.",
        "  d2: 2",
        "  3d6: 4, 1, 6 = 11",
        "  d2: 1, which picks Card (rank 10)",
        "Result: Card (rank 10)",
    ]
