"""Forms are derived from kinds, and change no more of the text than they must."""

import random

import pytest

from support import GAMES
from workbench_support import MAIN, Refused, after, ask, body, project

AXE = {"kind": "Weapon", "key": "Axe"}
ADD = ["with", "+"]


def edited(of, entry, slot, value):
    return after(of, ask("edit", project=of, entry=entry, slot=slot, value=value))


def named(items, name):
    return next(each for each in items if name in (each.get("name"), each.get("label")))


@pytest.mark.parametrize(
    ("before", "slot", "value", "expected"),
    [
        ("weapon Axe", ["field", "accuracy"], "2", "weapon Axe {\n  accuracy: 2\n}"),
        ("weapon Axe { with Gilded }", ADD, "Gilded", "weapon Axe { with Gilded }"),
        ("weapon Axe {}", ADD, "Gilded", "weapon Axe {\n  with Gilded\n}"),
        ("weapon Axe { damage: d6 }", ADD, "Gilded", "weapon Axe { damage: d6, with Gilded }"),
        (
            "weapon Axe { with Gilded }",
            ["field", "damage"],
            "d8",
            "weapon Axe { damage: d8, with Gilded }",
        ),
        (
            "weapon Axe {\n    damage:   d6  # keen\n  # dear\n  with Gilded\n}",
            ["field", "accuracy"],
            "-1",
            "weapon Axe {\n    damage:   d6  # keen\n    accuracy: -1\n  # dear\n  with Gilded\n}",
        ),
        (
            "weapon Axe {\n  damage:   d6  # keen\n}",
            ["field", "damage"],
            "2d4",
            "weapon Axe {\n  damage:   2d4  # keen\n}",
        ),
        (
            "weapon Axe {\n  damage: d6  # keen\n  accuracy: 1\n}",
            ["field", "damage"],
            None,
            "weapon Axe {\n  # keen\n  accuracy: 1\n}",
        ),
        (
            "weapon Axe {\n  damage: d6\n  accuracy: 1\n}",
            ["field", "accuracy"],
            None,
            "weapon Axe {\n  damage: d6\n}",
        ),
        (
            "weapon Axe { damage: d6, with Gilded }",
            ["with", "Gilded", 0],
            None,
            "weapon Axe { damage: d6 }",
        ),
        ("weapon Axe { with Gilded }", ["with", "Gilded", 0], None, "weapon Axe { }"),
        (
            "weapon Axe {\n  with Gilded,  # shiny\n    Well Balanced 2\n}",
            ["with", "Well Balanced", 0],
            None,
            "weapon Axe {\n  with Gilded  # shiny\n}",
        ),
        (
            "weapon Axe {\n  with Gilded,\n    Well Balanced 2\n}",
            ["with", "Gilded", 0],
            None,
            "weapon Axe {\n  with Well Balanced 2\n}",
        ),
        (
            "weapon Axe {\n  with Gilded,  # shiny\n    Well Balanced 2\n}",
            ["with", "Gilded", 0],
            None,
            "weapon Axe {\n  # shiny\n  with Well Balanced 2\n}",
        ),
        (
            "weapon Axe { with well_balanced, Gilded }",
            ["with", "Well Balanced", 0, "level"],
            "3",
            "weapon Axe { with Well Balanced 3, Gilded }",
        ),
        (
            "# mine\n## Old.\nprivate weapon Axe {}",
            ["about"],
            "New.\n\nAnd more.",
            "# mine\n## New.\n##\n## And more.\nprivate weapon Axe {}",
        ),
    ],
)
def test_an_edit_keeps_comments_and_layout(before, slot, value, expected):
    changed = edited(project(f"{before}\n"), AXE, slot, value)
    assert body(changed) == f"{expected}\n"
    assert ask("check", project=changed, path=MAIN)["problems"] == []


def test_the_price_is_added_up_as_the_book_does():
    of = project(
        "technique Heel { style: Physical, use: Attack, with +2d Damage, Knockback 1, Slow 2 }",
        "islands",
    )
    form = ask("form", project=of, entry={"kind": "Technique", "key": "Heel"})
    assert (form["price"]["label"], form["price"]["value"]) == ("Difficulty", str(4 + 2 - 2))
    assert dict(form["price"]["sum"]) == {
        "To start with": "0",
        "Damage Increase 2": "+4",
        "Knockback 1": "+2",
        "Slow 2": "−2",
    }
    assert "Heel" in form["card"]
    taken = named(form["modifiers"], "Damage Increase")["taken"]
    assert [control["value"] for control in taken[0]["controls"]] == ["2"]


def test_a_modifier_that_an_entry_cannot_take_says_why():
    form = ask("form", project=project("weapon Axe { price: 7 }"), entry=AXE)
    offers = {each["name"]: (each["code"], each["barred"]) for each in form["modifiers"]}
    assert offers == {
        "Heavy": (None, "A heavy weapon needs both hands."),
        "Well Balanced": ("Well Balanced 1", None),
        "Gilded": (None, "Axe costs 14; the limit is 12."),
    }


def test_an_entry_that_breaks_a_condition_keeps_its_form_and_its_sum():
    form = ask("form", project=project("weapon Axe { with Heavy }"), entry=AXE)
    assert [each["message"] for each in form["problems"]] == ["A heavy weapon needs both hands."]
    assert form["price"]["value"] == "2"
    assert named(form["modifiers"], "Well Balanced")["code"]


def test_a_character_shows_what_is_left_to_spend():
    of = project("character Ana { with Trained(Athletics, 4), Toughness }", "islands")
    form = ask("form", project=of, entry={"kind": "Character", "key": "Ana"})
    left = {each["label"].lower(): each["left"] for each in form["budgets"]}
    assert left["advantages"] == str(5 - 1)
    assert next(left[label] for label in left if "skill" in label) == str(10 - 4)
    assert "Athletics" not in named(form["modifiers"], "Trained")["code"]


def test_an_encounter_takes_fighters_and_characters():
    entry = {"kind": "Encounter", "key": "Quay"}
    of = project(
        "fighter Thug {}\nencounter Quay {\n  party: [\n    Bram,  # me\n  ]\n}", "islands"
    )
    party = named(ask("form", project=of, entry=entry)["controls"], "Party")
    assert [item["value"] for item in party["items"]] == ["Bram"]
    for side, name in (("party", "Sefa"), ("foes", "Thug"), ("foes", "Thug")):
        of = edited(of, entry, ["field", side, "+"], named(party["options"], name)["code"])
    assert "party: [\n    Bram,  # me\n    Sefa,\n  ]\n  foes: [Thug, Thug]\n}" in body(of)


def test_a_value_inside_an_entry_is_edited_in_place():
    entry = {"kind": "Fighter", "key": "Ana"}
    of = project('fighter Ana { weapon: Weapon("Two-handed", d8, with Heavy) }')
    of = edited(of, entry, ["field", "weapon", "accuracy"], "1")
    of = edited(of, entry, ["field", "weapon", "name"], 'The "Ox"')
    assert '("Two-handed", d8, accuracy: 1, name: "The \\"Ox\\"", with Heavy)' in body(of)
    of = edited(of, entry, ["field", "weapon", "grip"], None)
    assert "Weapon(damage: d8, accuracy: 1," in body(of)


def test_whatever_names_an_entry_follows_its_new_name():
    of = project(
        "weapon Axe {}\nfighter Ana { weapon: Axe }\nconst p = Weapon.Axe.price + Axe.price\n"
    )
    answer = ask("edit", project=of, entry=AXE, slot=["name"], value="War Axe")
    assert answer["entry"] == {"kind": "Weapon", "key": "War Axe"}
    assert body(after(of, answer)).count("War") == 4
    assert ask("check", project=after(of, answer), path=MAIN)["problems"] == []


@pytest.mark.parametrize(
    ("slot", "value", "why"),
    [
        (["name"], "bar stool", "There is already a weapon called bar stool"),
        (["name"], None, "needs a name"),
        (["field", "damage"], "d6 }", "can't be read as a value for Damage"),
        (["field", "damage"], "d6 # and so on", "would leave a mistake"),
    ],
)
def test_an_edit_that_would_spoil_the_text_is_refused(slot, value, why):
    with pytest.raises(Refused, match=why):
        edited(project("weapon Axe { damage: d4 }"), AXE, slot, value)


def test_a_copy_and_a_deletion():
    of = project("# first\n\n## Mine.\nweapon Axe {}\n\n# last\n")
    added = ask("add", project=of, kind="Weapon", like="Bar Stool")
    assert added["entry"]["key"] == "My Bar Stool"
    form = ask("form", project=after(of, added), entry=added["entry"])
    assert (form["price"]["value"], form["problems"]) == ("2", [])
    assert body(after(of, ask("remove", project=of, entry=AXE))) == "# first\n\n# last\n"


def test_an_entry_of_a_spreadsheet_is_shown_and_not_edited():
    of = project('include "arms.csv" as Weapon', **{"arms.csv": "name,price\nAxe,3\n"})
    form = ask("form", project=of, entry=AXE)
    assert (form["editable"], form["price"]["value"]) == (False, "3")
    with pytest.raises(Refused, match="comes from arms.csv"):
        edited(of, AXE, ["field", "accuracy"], "1")


def clicks(control):
    """What a user could do with a control: a slot, and what is sent."""
    slot = control["slot"]
    if control["type"] == "choice":
        yield from ((slot, each["code"]) for each in control["options"])
    elif control["type"] == "prose":
        yield slot, "Some words."
    elif control["type"] == "number":
        yield slot, str(control["least"] or 1)
    elif control["type"] == "list":
        yield from (([*slot, "+"], each["code"]) for each in control["options"][-3:])
        yield from ((item["slot"], None) for item in control["items"])
    for inner in (*control.get("items", ()), *control.get("fields", ())):
        yield from clicks(inner)


@pytest.mark.parametrize("base", [*GAMES, "blades"])
def test_clicking_about_any_form_leaves_text_that_parses_and_keeps_its_comments(base):
    rng, blank = random.Random(base), project("# mine\n", base)
    kinds = ask("check", project=blank, path=MAIN)["outline"]["kinds"]
    assert any(kind["usual"] for kind in kinds)
    for kind in (each for each in kinds if each["usual"]):
        added = ask("add", project=blank, kind=kind["name"], like=None)
        of, entry, texts = after(blank, added), added["entry"], set()
        for _ in range(4):
            form = ask("form", project=of, entry=entry)
            offers = [(ADD, each["code"]) for each in form["modifiers"] if each["code"]]
            choices = [list(clicks(control)) for control in form["controls"]]
            of = edited(of, entry, *rng.choice(rng.choice(list(filter(None, [offers, *choices])))))
            texts.add(body(of))
        assert texts - {body(after(blank, added))} and body(of).startswith("# mine\n")
        assert ask("format", project=of, path=MAIN)["text"] == of["files"][MAIN]


def test_a_change_to_one_of_a_group_keeps_the_others():
    text = (
        "enum Enemy { Orc, Troll }\n"
        "modifier Bane(enemy: Enemy, level: 1..3 = 1) on Weapon { accuracy += level }\n"
        "weapon Axe { with Bane (Orc, Troll) }"
    )
    changed = edited(project(text), AXE, ["with", "Bane", 1, "level"], "3")
    assert "with Bane(Orc, 1), Bane(Troll, 3) }" in body(changed)
    assert "with Bane(Troll, 1) }" in body(edited(project(text), AXE, ["with", "Bane", 0], None))


def test_something_that_a_player_invents_can_be_named():
    of, entry = project("character Ana {}", "edge"), {"kind": "Character", "key": "Ana"}
    aspects = named(ask("form", project=of, entry=entry)["controls"], "Aspects")
    of = edited(of, entry, [*aspects["slot"], "+"], aspects["options"][-1]["code"])
    (item,) = named(ask("form", project=of, entry=entry)["controls"], "Aspects")["items"]
    of = edited(of, entry, named(item["fields"], "Name")["slot"], "Fisher")
    assert "Fisher" in ask("form", project=of, entry=entry)["card"]


def test_a_form_tells_what_modifiers_make_of_a_field_and_who_uses_the_entry():
    of = project("weapon Axe { accuracy: 1, with Well Balanced 2 }\nfighter Ana { weapon: Axe }")
    form = ask("form", project=of, entry=AXE)
    assert named(form["controls"], "Accuracy")["help"] == "With its modifiers: 3."
    assert form["mentions"] == 1


@pytest.mark.parametrize("title", ['"Old" ', ""])
def test_the_book_is_renamed(title):
    of = {"main": MAIN, "files": {MAIN: f"ruleset brew {title}extends edge  # mine\n"}}
    renamed = ask("retitle", project=of, title="New")["files"][MAIN]
    assert renamed == 'ruleset brew "New" extends edge  # mine\n'
