"""What is suggested where `|` stands, in a homebrew of Tavern Brawl that seldom parses."""

import pytest

from rulewright.editor.workspace import Workspace
from support import EXAMPLES

PATH = str(EXAMPLES / "sample.rules")
HEADER = 'ruleset sample "Sample" extends brawl\n\n'
MODIFIERS = ["Heavy", "Well Balanced", "Gilded"]
FIGHTER_FIELDS = ["skill", "health", "luck", "weapon", "standing", "name", "about", "modifiers"]


def completion(text, header=HEADER):
    workspace = Workspace()
    workspace.edit(PATH, header + text.replace("|", ""))
    return workspace.complete(PATH, len(header) + text.index("|"))


def texts(text, header=HEADER):
    return [each.text for each in completion(text, header).suggestions]


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        ("weapon Mug { with | }", MODIFIERS),
        ("weapon Mug {\n  with |", MODIFIERS),
        ("weapon Mug {\n  with Heavy, |\n}", MODIFIERS),
        ("weapon Mug {\n  with Well Ba|\n\nweapon Jug {}", MODIFIERS),
        ("weapon Mug {\n  price: * 2\n  with |\n}", MODIFIERS),
        ("const a = (\n\nweapon Mug {\n  with |\n}", MODIFIERS),
        ("const a = Weapon(price: 1, with |", MODIFIERS),
        ("rule f(a: Fighter) {\n  if a.weapon has |\n}", MODIFIERS),
        ("trait Tipsy on Fighter {}\nfighter Al { with | }", ["Tipsy"]),
        ("weapon Mug {\n  grip: |\n}", ["One-handed", "Two-handed"]),
        ("fighter Al { weapon: Ba| }", ["Fists", "Bar Stool", "Landlord's Sabre"]),
        ('const a = Weapon["Ba|', ["Fists", '"Bar Stool"', '"Landlord\'s Sabre"']),
        ("const a = Grip.|", ["One_handed", "Two_handed"]),
        ("trait Spiked on Weapon {\n  on |\n}", ["hit", "round_ended"]),
        ("trait Spiked on Weapon { on h| { damage += 1 } }", ["hit", "round_ended"]),
        ("rule f() {\n  trigger |\n}", ["hit", "round_ended"]),
        ("trait Spiked on |", ["Fighter", "Weapon", "Blow", "Encounter"]),
        ('measure "Reach" on |', ["Fighter", "Weapon", "Blow", "Encounter"]),
        ("trait Spiked on Weapon {\n  on hit { defender.|", FIGHTER_FIELDS),
        ("rule f(a: Fighter) {\n  if max(1, a.|\n}", FIGHTER_FIELDS),
        ("rule f(a: [Fighter]) -> [int] { return [b.| for b in a] }", FIGHTER_FIELDS),
        ("rule f(a: Blow) -> int {\n  return if a.attacker.|\n}", FIGHTER_FIELDS),
        ("## Has {Fighter().|} of it.\nconst a = 1", FIGHTER_FIELDS),
        ("## Has {Fighter().|\nconst a = 1", FIGHTER_FIELDS),
        ('kind Inn {\n  a: Fighter\n  require true else "Not {a.|\n}', FIGHTER_FIELDS),
        ("override const |", ["most_luck", "target"]),
        ("extend kind |", ["Fighter", "Weapon", "Blow", "Encounter"]),
        (
            "weapon Mug {\n  price: 1\n  |\n  grip: Two-handed\n}",
            ["damage: ", "accuracy: ", "with", "erratum"],
        ),
        ("# weapon Mug { with |", []),
        ("## A mug with |\nconst a = 1", []),
        ('const a = "some |"', []),
        ("const |", []),
        ("const a = 1.|", []),
        ("const a = again(d6, on: 6, |)", ["depth: "]),
    ],
)
def test_exactly_these(text, expected):
    assert texts(text) == expected


@pytest.mark.parametrize(
    ("text", "some", "none_of"),
    [
        ("|", {"weapon", "fighter", "rule", "override"}, {"Heavy", "let"}),
        ("const a = 1\nwea|\nconst b = 2", {"weapon", "rule"}, {"a"}),
        ("kind Inn {\n  host: |\n}", {"int", "Fighter", "Rank"}, {"target", "strike"}),
        ("kind Inn {\n  |\n}", {"derived", "require"}, {"let"}),
        ("trait Spiked on Weapon {\n  |\n}", {"price", "on", "require"}, {"let", "health"}),
        ("trait Spiked on Weapon { on hit { | } }", {"attacker", "price", "let"}, {"on"}),
        (
            "rule f(a: int) {\n  if true { let inner = 1 }\n  let b = 2; let c = |\n  let e = 3\n}",
            {"a", "b", "target", "strike", "roll", "floor"},
            {"inner", "c", "e", "let"},
        ),
        ("const a = explode(d6, |)", {"depth: ", "on: "}, {"dice: "}),
        ("const a = |", {"target", "min"}, {"roll"}),
        ("const a = Fighter(luck: 1, |", {"health: ", "with"}, {"luck: "}),
        ('example "x" {\n  |\n}', {"expect", "dice", "strike"}, {"return"}),
    ],
)
def test_among_others(text, some, none_of):
    found = set(texts(text))
    assert (some - found, none_of & found) == (set(), set())


def test_the_wanted_type_comes_first():
    found = texts("rule f(a: int, held: Grip) {\n  require Fists.grip == |\n}")
    assert found[:3] == ['"One-handed"', '"Two-handed"', "held"]


def test_bases_are_suggested_in_a_header():
    assert "islands" in texts('ruleset a "A" extends |', header="")


@pytest.mark.parametrize(
    ("text", "replaced"),
    [
        ("weapon Mug { with Heavy, Well Ba| }", "Well Ba"),
        ("weapon Mug { with We|ll Balanced 2 }", "Well Balanced"),
        ("weapon Mug { grip: Two-h| }", "Two-h"),
        ('const a = Weapon["Bar S|"]', '"Bar S"'),
        ('const a = Weapon["Bar S|\n', '"Bar S'),
        ("const a = Fists.pr|ice + 1", "price"),
    ],
)
def test_a_label_is_replaced_whole(text, replaced):
    found = completion(text)
    assert found.replaced.text == replaced
    assert found.suggestions
