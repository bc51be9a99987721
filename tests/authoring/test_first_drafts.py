"""What a game master types at first is either understood, or gets a hint that leads on."""

import pytest

from rulewright import sheets
from rulewright.diagnostics import Source
from rulewright.editor.formatter import format_source
from rulewright.files import MemoryFiles
from rulewright.pipeline import compile_source
from support import cli

FOES = 'fighter Thug {}\nfighter "Sea Wolf" {}\nfighter "Guard x2" {}\n'
BUILD = "brawn: 5\n techniques: [Strike, Duck]\n with Physical Proficiency\n"
BURNING = "trait Burning on Fighter {}\n"


def names(values):
    return [each.name for each in values]


@pytest.mark.parametrize(
    ("written", "foes"),
    [
        ("Thug × 3", ["Thug"] * 3),
        ("Thug x 2, Sea Wolf x2", ["Thug"] * 2 + ["Sea Wolf"] * 2),
        ("3 Thugs, Bram", ["Thug"] * 3 + ["Bram"]),
        ("2 Sea Wolves", ["Sea Wolf"] * 2),
        ("2 × Sea Wolf, 2x Thug", ["Sea Wolf"] * 2 + ["Thug"] * 2),
        ('"Sea Wolf" * 2', ["Sea Wolf"] * 2),
        ("Bram × 2", ["Bram"] * 2),
        ("Guard x2", ["Guard x2"]),
    ],
)
def test_a_list_takes_counts(islands, written, foes):
    text = f"{FOES}encounter Kiln {{\n party: [Sefa]\n foes: [{written}]\n}}\n"
    assert names(islands(text)["Kiln"].foes) == foes
    assert names(islands(format_source(Source("", text)))["Kiln"].foes) == foes


def test_a_cell_takes_counts(islands):
    sheet = 'Name,Party,Foes\nKiln,Sefa,"Thug × 2, 1 Sea Wolf"'
    mine = islands(f'{FOES}include "e.csv" as Encounter', {"e.csv": sheet})
    assert names(mine["Kiln"].foes) == ["Thug", "Thug", "Sea Wolf"]


@pytest.mark.parametrize(
    ("written", "message"),
    [
        ("Thug × 0", "A list can repeat something 1 to 100 times."),
        ("Thug × 99999999999", "A list can repeat something 1 to 100 times."),
        ("Thog × 2", "There is no Fighter called `Thog`."),
        ("2 Thogs", "There is no Fighter called `Thogs`."),
    ],
)
def test_a_count_that_will_not_do(islands, written, message):
    mine = islands(f"{FOES}encounter Kiln {{ party: [Sefa], foes: [{written}] }}")
    assert mine.messages == [message]


def test_a_slip_in_a_counted_name_keeps_its_count(islands):
    mine = islands(f"{FOES}encounter Kiln {{ party: [Sefa], foes: [Thog x 3] }}")
    assert names(mine.fixed()["Kiln"].foes) == ["Thug"] * 3


def test_lists_of_numbers_and_dice_are_still_expressions(brew):
    mine = brew("""
        const n = 2
        kind Box { sizes: [int], throws: [dice] }
        box A { sizes: [n * 3, 3 * n, max(n, 1) + 1], throws: [2d(n), (n)d6, 2 die[1, 2]] }
    """)
    assert (list(mine["A"].sizes), len(mine["A"].throws)) == ([6, 6, 3], 3)


@pytest.mark.parametrize("in_data", [False, True])
def test_advantages_are_read_as_a_stat_block_prints_them(islands, in_data):
    line = "Proficiency (Aura, Physical), Attack Mastery (Aura 2, Physical 1)"
    sheet = f'Name,Brawn,Techniques,Modifiers\nMara,5,"Strike, Duck","{line}"'
    entry = f"character Mara {{ with {line}, brawn: 5, techniques: [Strike, Duck] }}"
    mara = islands('include "c.csv" as Character' if in_data else entry, {"c.csv": sheet})["Mara"]
    assert (mara.advantages, names(mara.styles)) == (5, ["Physical", "Aura"])


def test_forms_that_look_like_a_sum_or_a_call(brew):
    nia = brew("""
        ruleset brew extends edge
        character Nia {
          aspects: ["Diver 3"]
          skills: [Fishing (Average), Swimming(Average)]
          affinities: [Water +2, Fire -1]
        }
    """)["Nia"]
    assert [each.level for each in nia.affinities] == [2, -1]
    assert names(each.skill for each in nia.skills) == ["Fishing", "Swimming"]


@pytest.mark.parametrize(
    ("line", "written"),
    [
        ("with Sailing 2", 'skill "Sailing" {}'),
        ("with Animal Handling 2", 'skill "Animal Handling" {}'),
        ("with Athletcs 2", "with Athletics 2"),
        ("advantages: Proficiency (Aura), Armor 1", "with Proficiency (Aura), Armor 1"),
        ("advantages: [Attack Mastery (Physical 2), Armor]", "with Attack Mastery (Physical 2)"),
        ("skills: Athletics 3, Craft (Kites) 2", "with Trained(Athletics, 3), Craft (Kites) 2"),
        ("skills: [Athletics 3, Craft (Kites) 2]", "with Trained(Athletics, 3), Craft (Kites) 2"),
    ],
)
def test_one_step_mends_a_character(islands, line, written):
    mine = islands(f"character Mara {{\n {BUILD} {line}\n}}")
    assert len(mine.messages) == 1
    mended = mine.fixed()
    assert (mended.messages, written in mended.files["brew.rules"]) == ([], True)


def test_a_list_without_brackets_is_given_them(islands):
    mine = islands("fighter Thug {\n techniques: Heavy Strike, Duck, brawn: 2\n}").fixed()
    assert (names(mine["Thug"].techniques), mine["Thug"].brawn) == (["Heavy Strike", "Duck"], 2)


@pytest.mark.parametrize(
    ("text", "words"),
    [
        ("condition Burning {\n lasts 3 rounds\n}", "`trait Burning(rounds: 1.. = 2) on KIND"),
        ("status Burning { rounds: 3 }", "`trait Burning(rounds: 1.. = 2) on KIND"),
        ("trait Burning on Fighter {\n lasts 3 rounds\n}", "`countdown rounds on EVENT`"),
        ("trait Burning on Fighter { on round_ended { hp -= 1 } }", "names: `fighter.hp`."),
        ("modifier Hot on Technique { require Attack }", "Write `use == Attack`."),
        ("modifier Hot { cost += 1 }", "`{`: Character or Technique."),
        (BURNING + "modifier Hot on Technique { on hit { target gains Burning } }", "`dealt`"),
        ("fighter Thug {\n Brawn 2, Wits 1\n}", "A field has a colon: `Brawn: 2`."),
        ("fighter Thug { with Brawn 2 }", "Write `brawn: 2`"),
        ('include "t.csv"', '`include "t.csv" as KIND`'),
        ('include "t.csv" as Technique', "{ about: Notes }"),
    ],
)
def test_the_hint_leads_on(islands, text, words):
    (found,) = islands(text, {"t.csv": "Name,Style,Type,Notes\nA,Aura,Attack,Hot."}).diagnostics
    assert words in found.hint


GATED = """
    kind Move { resisted: bool = false, loud: bool = true }
    event overcame(var harm: int)
    modifier Sticky on Move { resisted = true }
    rule hit(move: Move) -> int {
      var harm = 1
      %s
      return harm
    }
    modifier Hot on Move {
      %s
      on overcame { harm += 1 }
    }
"""
TRIGGER = "trigger overcame(harm) for move"


@pytest.mark.parametrize(
    ("rule", "line", "warns"),
    [
        (f"if move.resisted {{ {TRIGGER} }}", "", True),
        (f"if not move.resisted {{ return 0 }}; {TRIGGER}", "", True),
        (f"if harm > 0 and move.resisted {{ {TRIGGER} }}", "", True),
        (f"if move.resisted {{ {TRIGGER} }}", "require resisted", False),
        (f"if move.resisted {{ {TRIGGER} }}", "require self has Sticky", False),
        (f"if move.resisted {{ {TRIGGER} }}", "with Sticky", False),
        (f"if move.resisted {{ {TRIGGER} }} else {{ {TRIGGER} }}", "", False),
        (f"if move.loud {{ {TRIGGER} }}", "", False),
    ],
)
def test_a_handler_that_waits_on_a_field_gets_a_warning(brew, rule, line, warns):
    mine = brew(GATED % (rule, line))
    assert [each.code for each in mine.diagnostics] == ["never-triggered"] * warns
    assert not warns or mine.fixed().messages == []


def test_an_effect_that_can_be_resisted_needs_its_check(islands):
    mine = islands(BURNING + "modifier Hot on Technique { on overcame { defender gains Burning } }")
    assert "`checked = true`" in mine.diagnostics[0].hint
    assert mine.fixed().messages == []


@pytest.mark.parametrize(
    ("prose", "warns"),
    [
        ("## It costs {n +\n## 1} in all.", True),
        ("## It costs {n} or {n\n##  +\n  ## 1}.", True),
        ("## A plain \\{ and\n## its \\}.", False),
        ("## In code, `{` opens and\n## `}` closes.", False),
        ("## ```\n## a {\n## }\n## ```", False),
    ],
)
def test_braces_split_over_lines_of_prose_get_a_warning(brew, prose, warns):
    mine = brew(f"ruleset brew\n{prose}\nconst n = 2\n")
    assert [each.code for each in mine.diagnostics] == ["split-braces"] * warns
    if warns:
        assert (mine.fixed().messages, "{n + 1}" in mine.fixed().files["brew.rules"]) == ([], True)


def test_a_trade_has_a_plain_row_on_the_character_sheet():
    text = f"ruleset b extends islands\ncharacter Mara {{\n {BUILD} with Craft (Kites) 2\n}}"
    compiled = compile_source("b.rules", MemoryFiles({"b.rules": text}))
    page = sheets.rendered(sheets.compose(compiled, "character", entries=["Mara"]), "md").decode()
    assert "| **Craft (Kites)** | Learning | 2 |" in page


def test_a_blank_character_sheet_says_how_to_fill_one_in(tmp_path):
    out = cli("build", "edge", "--layout", "character", "--to", "Markdown", "-o", tmp_path).out
    assert "`--entry NAME`" in out
    assert (tmp_path / "edge-character.md").exists()
