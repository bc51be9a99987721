"""Other ways to write a modifier, a value, a field or an entry; and stated figures."""

import json

import pytest
from jsonschema import Draft202012Validator

from rulewright.authoring.file_schema import file_schema
from rulewright.authoring.show import answer_text
from rulewright.diagnostics import Source
from rulewright.editor.formatter import format_source
from rulewright.editor.hover import description
from rulewright.editor.workspace import Workspace
from rulewright.pipeline import compile_source

# A sample for each way in which the book's lists differ from the modifiers' names.
AS_PRINTED = {
    "Crushing Blow": "+3d Damage, Slow 2",
    "Grapple": "Effortless, Grapple",
    "Lightning Swing": "Weapon, Multihit, Move 1",
    "Redirecting Stance": "Defensive, Base Damage",
    "Green Fire": "Ranged, +1d Damage, 3 targets, Slow 3",
    "Winged Terror": "Long-Range, Guided, Slow 2",
    "Aura Shield": "Armor 1",
    "Aura Glow": "Armor, Damaging",
    "Evade": "Effortless, Retreat",
    "Lightning Sprint": "Move 3",
    "Regeneration": "Heal 2d10, Self Only",
    "The Caress to Close Wounds": "Healing Others 2d10, Defenseless",
    "Healing Word": "Heal 1d10 at Range",
    "Wizard's Eye": "Scry Range 2",
}
LANCES = """
    kind Lance {
      weight: int = 1 written "Mass", "Heft"
      price: int = 0
      derived cost = 2 * price written "Total"
    }
    modifier Tipped(level: 1..3 = 1) on Lance {
      written "Tip {level}", "reach {level} feet"
      require weight <= 3
      price += level
    }
    modifier Shod(level: 1..9 = 1) on Lance {
      written "Tip {level}"
      require weight * weight >= 9
      price += 10 * level
    }
"""


@pytest.fixture(scope="module")
def game():
    return compile_source("islands")


@pytest.mark.parametrize("form", ["rules", "csv", "json"])
def test_the_books_lists_give_our_techniques(islands, game, form):
    ours = game.program.module.Technique.entries
    rows = [(f"My {n}", ours[n].style.name, str(ours[n].use), x) for n, x in AS_PRINTED.items()]
    records = [dict(zip(("Name", "Style", "Type", "Modifiers"), row, strict=True)) for row in rows]
    files = {
        "t.csv": "Name;Style;Type;Modifiers\n" + "\n".join(map(";".join, rows)),
        "t.json": json.dumps(records),
    }
    entry = 'technique "{}" {{\n style: {}\n use: {}\n with {}\n}}\n'
    text = "".join(entry.format(*row) for row in rows)
    mine = islands(text if form == "rules" else f'include "t.{form}" as Technique', files)
    for name in AS_PRINTED:
        assert list(map(str, mine[f"My {name}"].modifiers)) == list(map(str, ours[name].modifiers))
    if form == "json":
        Draft202012Validator(file_schema(game.program, "Technique")).validate(records)


def test_a_shared_form_means_the_modifier_whose_conditions_are_met(brew):
    lances = brew(
        LANCES
        + """
    lance Light { weight: 2, with Tip 2 }
    lance Heavy { weight: 4, with Tip 2 }
    lance Long { weight: 3, with Tip 5 }
    const dear = Heavy.price
    """
    )
    assert [lances[name].price for name in ("Light", "Heavy", "Long")] == [2, 20, 50]
    assert lances.program.module.dear == 20


@pytest.mark.parametrize(
    ("line", "message"),
    [
        ("lance A { weight: 3, with Tip 2 }", "`Tip 2` could mean `Tipped` or `Shod`; A may have"),
        ("const a = Lance(with Tip 2)", "`Tip 2` could mean `Tipped` or `Shod`."),
        ("lance A { with Reach 4 feet }", "The level of Tipped must be from 1 to 3, not 4."),
        ("lance A { with Reach -1 feet }", "The level of Tipped must be from 1 to 3, not -1."),
        ("lance A { with Reach 1 feet, Tipped }", "Tipped is here twice."),
        ("lance A { mass: 1, weight: 2 }", "`weight` is given twice."),
        ("lance A { total: 3, with Tipped 2 }", "The cost of A works out at 4, not 3. Its modifi"),
        ('trait B on Lance { written "B {size}" }', "Braces in a form name one parameter of B"),
        ('modifier B(n: int) on Lance { written "Bee" }', "This form has no place for `{n}`."),
        ('trait B on Lance { written "Bee" with Gilt }', "Lance has no modifier `Gilt`."),
        ('trait B on Lance { written " " }', "A form can't be empty."),
        ('extend kind Lance { size: int = 0 written "Mass" }', "`Mass` is already a heading"),
        (
            'kind Box { inner: Box? = none\n written "{inner}" }',
            "A form of Box can't hold another.",
        ),
        ('rule f() { require true hint "Do." }', "A hint is for an entry's author"),
        ('kind Box { n: int = 0\n budget "n": n }', "A budget compares what is spent"),
    ],
)
def test_one_slip_gets_one_message(brew, line, message):
    (found,) = brew(f"{LANCES}    {line}").messages
    assert found.startswith(message)


def test_a_homebrews_own_name_or_form_comes_first(islands):
    mine = islands("""
        modifier Ranged on Technique { cost += 7 }
        modifier Dash(level: 1.. = 1) on Technique {
          written "Move {level}"
          cost += 5 * level
        }
        extend kind Technique {
          type: text = ""
          description: text = ""
        }
        technique A {
          style: Aura, use: Attack, type: "Wind", description: "Own", with Ranged, Move 2
        }
    """)["A"]
    assert (mine.difficulty, mine.type, mine.description, mine.about) == (17, "Wind", "Own", "")


def test_an_override_keeps_the_forms(islands):
    mine = islands("""
        ## It is dear.
        override modifier Range { cost += 9 }
        technique A { style: Aura, type: Attack, with Ranged }
    """)
    assert mine["A"].difficulty == 9


def test_the_new_words_are_still_names(brew):
    mine = brew("""
        const hint = 3
        kind Budget { written: 0..hint = hint, budget: int = written, sheet: int = 1 }
        trait Inked on Budget { written -= 1 }
        budget "Lean" { written: 2, sheet: hint, with Inked }
    """)
    assert (mine["Lean"].budget, mine["Lean"].sheet) == (1, 3)


def test_an_entry_has_other_names_and_bare_words_in_its_lists(brew):
    mine = brew("""
        kind Topic { near: [Topic] = [] }
        topic "Crush & Smash" { written "Crush & Strike", "Old Way", "Trip" }
        topic Trip {}
        topic Last { near: ["crush & strike", Old Way, Trip] }
    """)
    assert [each.name for each in mine["Last"].near] == ["Crush & Smash", "Crush & Smash", "Trip"]


def test_completion_hover_and_show_know_the_forms(game, tmp_path):
    path, workspace = str(tmp_path / "brew.rules"), Workspace()
    head = "ruleset brew extends islands\ntechnique A {\n  style: Aura\n  use: Misc\n  with "
    for typed, wanted in (("Ra", "Ranged"), ("+2d Da", "+2d Damage"), ("He", "Heal 1d10")):
        workspace.edit(path, f"{head}{typed}\n}}")
        found = workspace.complete(path, len(head + typed))
        assert wanted in [each.text for each in found.suggestions]
        assert found.replaced.text == typed
    workspace.edit(path, f"{head}Move 2\n}}")
    document = workspace.document(path)
    text = description(document.reference_at(len(head) + 1)[1], document.analysis.program)
    assert text.startswith("modifier Movement") and "Also written\n  Move {level}" in text
    assert answer_text(game, "+2d damage").startswith("modifier Damage Increase")
    assert answer_text(game, "Ranged").startswith("modifier Range on")


def test_the_formatter_keeps_the_forms():
    tidy = (
        'ruleset brew\n\ninclude "a.xlsx" sheet "One" as Lance {\n  about: desc\n'
        '  weight: sizes[0].kg\n}\n\nlance A {\n  written "B"\n  near: [Old Way, Trip]\n'
        "  with +2d Damage, Heal 2d10 at Range, 3 targets, Move 2\n}\n\n"
        'kind Lance {\n  written "{name}"\n  weight: int = 1 written "Mass"\n'
        '  require weight > 0\n    hint "Add some."\n  budget "weight": weight <= 3\n}\n'
    )
    messy = tidy.replace("\n  ", "\n").replace(", ", " ,").replace("2d Damage", "2d   Damage")
    assert format_source(Source("", messy)) == tidy
