"""Islands' sheets tell a player what the rules will roll."""

import re

import pytest

from support import module

HOMEBREW = """
ruleset keen "Keen" extends islands
trait Keen on Fighter {
  on aiming { bonus += 1 }
  on guarding { bonus += 2 }
  on hitting { damage += 3 }
}
modifier Honed on Character { on enlisting { fighter gains Keen } }
character Kit {
  brawn: 4
  techniques: [Mighty_Blow, Duck]
  with Proficiency(Physical), Defense Mastery(Physical), Honed
}
"""


@pytest.fixture(scope="module")
def game():
    return module(HOMEBREW)


def read(cell):
    """How many d10, and the bonus."""
    count, bonus = re.fullmatch(r"(\d*)d10([-+−]\d+)?", cell).groups()
    return int(count or 1), int((bonus or "0").replace("−", "-"))


@pytest.mark.parametrize("name", ["Bram", "Sefa", "Ouro", "Ilse", "Kit"])
def test_a_character_sheet_has_what_the_rules_roll(sheet, game, name):
    page = sheet(HOMEBREW, "character", entries=(name,)).markdown
    fighter = game.enlist(name)
    foe = game.Fighter(toughness=9, modifiers=[game.Grappled(name)])

    def hits(attacker, technique, defender, guard, dice):
        table = game.Table(dice=dice + [1, 2] * 9)
        return game.attack(attacker, technique, defender, guard, table=table).hit

    for move in fighter.techniques:
        cells = page.row(move.name)
        count, bonus = read(cells[0])
        assert count == 2
        # The fighter throws 7 against a foe whose total is that of the sheet, or one off.
        if move.use == "Attack":
            for gap, expected in ((0, True), (1, False)):
                dice = [3, 4, *faces(7 + bonus + gap)]
                assert hits(fighter, move, foe, "Thrust Dodge", dice) == expected
        elif move.use == "Defense":
            for gap, expected in ((0, True), (-1, False)):
                dice = [*faces(7 + bonus + gap), 3, 4]
                assert hits(game.Fighter(), "Strike", fighter, move, dice) == expected
        else:
            for gap, expected in ((0, True), (-1, False)):
                table = game.Table(dice=[*faces(int(cells[1]) - bonus + gap), 1, 1])
                assert game.perform(fighter, move, table=table).success == expected
        if move.use == "Attack" and move.harms:
            count, bonus = read(cells[1])
            table = game.Table(dice=[9, 8] + [5] * 9)
            assert game.attack(fighter, move, foe, None, table=table).damage == 5 * count + bonus

    quickness = game.roll_initiative(fighter, table=game.Table(dice=[1])).initiative - 1
    assert "Initiative" in page.text
    assert (1, quickness) in [read(row[-1]) for row in page.rows if row[-1].startswith("d10")]


def faces(total):
    return total // 2, total - total // 2


def test_the_figures_follow_the_book(sheet):
    # Wits 6 and one Attack Mastery, less Difficulty 4; one extra die; Range.
    page = sheet("islands", "character", entries=("Ilse",)).markdown
    assert page.row("Green Fire")[:3] == ["2d10+4", "2d10+6", "1 zone"]
    assert page.row("Teleport Dodge")[0] == "2d10+7"


def test_a_card_fills_in_its_levels_and_explains_its_condition(sheet):
    cards = sheet("islands", "cards", entries=("Crushing Grip", "Ice Tomb")).markdown.text
    assert "4d10 + stat" in cards
    assert "ignores 8 points of Armor" in cards
    assert "take 4 off your defense rolls" in cards


@pytest.mark.parametrize("layout", ["book", "cards", "screen"])
def test_no_page_prints_the_program(sheet, layout):
    text = sheet("islands", layout).markdown.text
    words = r"Only known|Printed|Score\b|Purpose|Pick\.|Afflicted|Close a round|[{}]"
    assert re.findall(words, text) == []
    assert layout != "cards" or "each level" not in text.lower()


def test_a_round_is_told_in_the_order_that_it_is_played(sheet):
    text = sheet("islands", "screen").markdown.text
    steps = ["Declare the defense", "rolls Initiative", "technique's target", "roll a clash"]
    places = [text.index(step) for step in [*steps, "trying to shake off", "the round ends"]]
    assert places == sorted(places)
