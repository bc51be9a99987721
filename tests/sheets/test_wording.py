"""Words that sheets, `show` and messages share."""

import pytest

from rulewright.describe.english import with_article
from rulewright.describe.plain_text import columns
from support import cli


@pytest.mark.parametrize(
    "words",
    [
        "a unit",
        "a use",
        "a one-off",
        "an urn",
        "an Upgrade",
        "an uninjured arm",
        "an hour",
        "an Aura",
    ],
)
def test_an_article_goes_by_sound(words):
    assert with_article(words.partition(" ")[2]) == words


def test_a_price_for_each_unit(sheet):
    rules = """
    kind Cart { price: int = 0 }
    modifier Laden(units: 1.. = 1) on Cart { price += 2 * units }
    """
    assert sheet(rules).markdown.row("Laden") == ["+2 a unit"]


def test_show_keeps_its_columns_beside_wide_letters(tmp_path):
    path = tmp_path / "dojo.rules"
    rules = 'ruleset dojo "Dojo"\nenum Way {\n## Sword.\n"剣の道"\n## Bow.\nArchery\n}\n'
    path.write_text(rules, encoding="utf-8")
    lines = cli("show", path, "Way").out.splitlines()
    assert lines[2:4] == ["  剣の道   Sword.", "  Archery  Bow."]


def test_a_cell_of_wide_letters_wraps_at_the_same_place():
    rows = [["道道道道道 " * 4, "x"]]
    assert columns(rows, wrap=True) == ["道道道道道 道道道道道 道道道道道  x", "  道道道道道"]


BEASTS = """
    kind Beast { reach: number, weight: number }
    beast Rat { reach: 0.5, weight: 0.125 }
    beast Wolf { reach: 1.5, weight: 0.25 }
    beast Bear { reach: 2, weight: 1.5 }
"""


def test_a_field_with_eighths_is_in_fractions_throughout(sheet):
    page = sheet(BEASTS).markdown
    rows = [page.row(name) for name in ("Rat", "Wolf", "Bear")]
    assert rows == [["0.5", "1/8"], ["1.5", "1/4"], ["2", "1 1/2"]]


@pytest.mark.parametrize(
    ("cell", "words"),
    [
        ("{keep_highest(roll 4d6, 3)}", "The highest 3 of 4d6"),
        ("{count(roll 4d6, 5..)}", "The number of dice in 4d6 that show 5 or more"),
        ("{reroll(roll 2d6, on: [1, 3])}", "2d6, rerolling any showing 1 or 3"),
        ("{roll explode((n)d6, on: 5..6)}", "(n)d6 (exploding on 5–6)"),
        ("{explode(keep_lowest(roll 3d6, 2))}", "The lowest 2 of 3d6, then exploding"),
        ("{roll (n)die[0, 0, 1]}", "(n)d(0, 0, 1)"),
        ("{pick([1, 5], weights: [3, 1])}", "1 (3 in 4) or 5 (1 in 4)"),
        ("{draw(deck, 2)}", "2 drawn from the deck"),
        ("{roll 2d4} of {pick(Suit)}", "2d4 of [a random Suit]"),
    ],
)
def test_a_row_that_rolls_is_in_words(sheet, cell, words):
    rules = f"""
    enum Suit {{ Cups, Wands }}
    const deck = 1..52
    table find(place: 1..1, n: 1..1) -> text {{ 1 => ["{cell}"] }}
    """
    assert sheet(rules).markdown.row("1") == [words]


def test_an_example_sets_only_faces_as_dice(sheet):
    rules = """
    rule deal() -> text { return pick(["Cups: 2", "Wands"]) }
    example "A deal" { dice 1; expect deal() != "" }
    """
    assert "d2[1](Cups:2)" in sheet(rules).printed("md")
