"""Other people's data, unedited: mapped keys, repeated mistakes, dice and workbooks."""

import datetime
import io
import json
import subprocess
import sys

import pytest
from openpyxl import Workbook, load_workbook

from rulewright.diagnostics.render import render
from support import GAMES, cli

SPELL = """
    enum School { Fire, Frost }
    kind Step { harm: dice = 0 }
    kind Spell { level: int, school: School = Fire, casters: [text] = [], steps: [Step] = [] }
"""
SPELLS = [
    {
        "title": f"Spell {n}",
        "desc": ["First.", "| a | b |", "|---|---|", "Last."],
        "levels": [{"value": n}, {"value": 99}],
        "school": {"name": "Frost", "url": "/frost"},
        "classes": [{"name": "Witch", "url": "/w"}, {"name": "Seer", "url": "/s"}],
        "steps": [{"name": "Bite", "text": "Ouch.", "roll": "2d6+1", "usage": {"times": 3}}],
        "description": "Not this one.",
        "url": "/x",
    }
    for n in range(12)
]
BLOCK = """{
  name: title, about: desc, level: levels[0].value, school: school.name, casters: classes.name
  steps: steps { about: text, harm: "roll" }
}"""


def spells(brew, block, records=SPELLS):
    return brew(f'{SPELL}    include "s.json" as Spell {block}', {"s.json": json.dumps(records)})


def test_a_block_says_where_fields_come_from(brew):
    spell = spells(brew, BLOCK)["Spell 7"]
    assert (spell.level, spell.school, spell.casters) == (7, "Frost", ("Witch", "Seer"))
    assert spell.about == "First.\n\n| a | b |\n|---|---|\n\nLast."
    assert [(s.name, s.about, str(s.harm)) for s in spell.steps] == [("Bite", "Ouch.", "2d6 + 1")]


def test_a_key_that_some_entries_lack_is_blank_and_one_that_all_lack_is_a_slip(brew):
    records = [{"name": "A", "level": 1}, {"name": "B", "level": 2, "art": {"name": "Frost"}}]
    mine = spells(brew, "{ school: art.name }", records)
    assert (mine["A"].school, mine["B"].school) == ("Fire", "Frost")
    slip = spells(brew, "{ school: art.nmae }", records)
    assert slip.messages == ["No entry has a key `nmae` here."]
    assert slip.fixed()["B"].school == "Frost"
    assert spells(brew, "{ skool: art }", records).messages == ["Spell has no field `skool`."]


def test_following_the_hints_takes_in_a_file_that_was_not_made_for_us(brew):
    records = [
        {"name": f"S{n}", "level": n, "desc": ["A.", "B."], "url": "/", "school": {"name": "Frost"}}
        for n in range(150)
    ]
    mine = spells(brew, "", records)
    assert mine.messages == [
        "Spell has no field `desc` or `url`. The same goes for 150 entries.",
        "`school` is a School, but this has keys of its own. It is in 150 places.",
    ]
    spell = mine.fixed().fixed()["S149"]
    assert (spell.about, spell.school) == ("A.\n\nB.", "Frost")


def test_a_repeated_mistake_is_one_message_whose_fix_mends_all(brew):
    def sheet(*rows):
        text = "name,level,school\n" + "".join(f"S{n},{row}\n" for n, row in enumerate(rows))
        return brew(f'{SPELL}    include "s.csv" as Spell', {"s.csv": text})

    mine = sheet(*["1,Frots"] * 4)
    assert mine.messages == ["There is no School called `Frots`. It is in 4 places."]
    assert mine.fixed()["S3"].school == "Frost"
    (many,) = sheet(*(f"{n} feet," for n in range(30))).messages
    assert many.endswith("not `0 feet`. There are 30 places like this.")
    assert len(sheet("one,", "two,", "three,").messages) == 3


@pytest.mark.parametrize(
    "dice", ["1d6 + -1", "2d6 - (d4 + 1)", "(1 + 1)d8", "explode(d6, depth: 2) + 1", "d%", "-2"]
)
def test_dice_in_data_are_read_as_in_rules(brew, dice):
    text = f'kind Step {{ harm: dice }}\nstep A {{ harm: {dice} }}\ninclude "s.csv" as Step'
    mine = brew(text, {"s.csv": f"name;harm\nB;{dice}"})
    assert mine["B"].harm == mine["A"].harm


@pytest.mark.parametrize("dice", ["d6 + bonus", "roll d6", "bonus()", "2 1d6", "d6 +"])
def test_data_holds_no_names_or_rolls(brew, dice):
    text = 'const bonus = 1\nkind Step { harm: dice }\ninclude "s.json" as Step'
    (message,) = brew(text, {"s.json": json.dumps([{"name": "B", "harm": dice}])}).messages
    assert message.startswith("I expected dice here")


def workbook(**sheets):
    book, file = Workbook(), io.BytesIO()
    book.remove(book.active)
    for title, rows in sheets.items():
        sheet = book.create_sheet(title)
        for row in rows:
            sheet.append(row)
    book.save(file)
    return {"b.xlsx": file.getvalue()}


HEAD = ["Name", "Style", "Type", "Modifiers", "Difficulty", "Description"]
FIST = ["Cinder Fist", "Physical", "Attack", "+2d Damage, Slow 1", 3.0, 'A "hot"\npunch, once.']


def test_a_workbook_works_as_it_is(islands):
    files = workbook(
        Notes=[["Mind the gap."]], Moves=[["My school"], [], [None, *HEAD], [None, *FIST]]
    )
    fist = islands('include "b.xlsx" as Technique', files)["Cinder Fist"]
    assert (fist.difficulty, fist.about) == (3, FIST[-1])


@pytest.mark.parametrize(
    ("cell", "words"),
    [
        (4, "works out at 3, not 4"),
        (datetime.date(2026, 1, 3), "turned it into a date"),
        ("=1+2", "This formula's result is not in the file."),
        ("#REF!", "This cell has the error #REF!."),
    ],
)
def test_an_error_in_a_workbook_names_its_sheet_and_cell(islands, cell, words):
    first = ["Other", *FIST[1:]]
    rows = [[], [None, *HEAD], [None, *first], [], [None, *FIST[:4], cell]]
    (found,) = islands('include "b.xlsx" as Technique', workbook(Moves=rows)).diagnostics
    assert render(found).startswith("b.xlsx, sheet Moves, cell F5: error") and words in render(
        found
    )
    assert found.to_json().items() >= {"line": 5, "column": 6, "cell": "F5"}.items()
    assert found.quick_fix is None


def test_which_sheet_is_read(islands):
    other = [HEAD, ["Other", *FIST[1:]]]
    by_kind = islands('include "b.xlsx" as Technique', workbook(A=other, Techniques=[HEAD, FIST]))
    assert by_kind["Cinder Fist"].difficulty == 3
    either = islands('include "b.xlsx" as Technique', workbook(A=other, B=[HEAD, FIST]))
    assert either.messages == ["The entries could be on the sheet `A` or `B`."]
    assert either.fixed()["Other"].difficulty == 3
    missing = islands('include "b.xlsx" sheet "C" as Technique', workbook(A=other))
    assert missing.messages == ["This workbook has no sheet `C`."]


@pytest.mark.parametrize("data", [b"", b"name,style", workbook(A=[HEAD])["b.xlsx"][:900]])
def test_a_damaged_workbook_gets_a_message(islands, data):
    found = islands('include "b.xlsx" as Technique', {"b.xlsx": data})
    assert found.messages == ["I can't read this as a workbook."]


def test_openpyxl_is_imported_only_for_a_workbook():
    code = "import sys, rulewright.cli.new, rulewright.cli.check; print('openpyxl' in sys.modules)"
    assert subprocess.check_output([sys.executable, "-c", code], text=True) == "False\n"


@pytest.mark.parametrize(
    ("game", "name", "kind"),
    [
        *((game, "mine.xlsx", ()) for game in GAMES),
        ("edge", "mine.csv", ("--kind", "character")),
        ("islands", "mine.csv", ("--kind", "Character")),
        ("islands", "mine.csv", ("--kind", "Encounter")),
    ],
)
def test_a_starter_spreadsheet_passes(tmp_path, game, name, kind):
    assert cli("new", tmp_path / name, "--extends", game, *kind).status == 0
    assert "no errors; 1 entry checked" in cli("check", tmp_path / "mine.rules").out
    assert "already there" in cli("new", tmp_path / name, "--extends", game).err


def test_a_starter_workbook_offers_the_choices(tmp_path):
    (tmp_path / "school.rules").write_text("ruleset school extends islands\nstyle Storm {}")
    run = cli("new", tmp_path / "moves.xlsx", "--extends", tmp_path / "school.rules")
    assert (
        'include "moves.xlsx" as Technique' in run.out and not (tmp_path / "moves.rules").exists()
    )
    sheet, guide = load_workbook(tmp_path / "moves.xlsx").worksheets
    assert [cell.value for cell in sheet[1]] == ["Name", "Style", "Use", "Modifiers", "Description"]
    styles, uses = (each.formula1 for each in sheet.data_validations.dataValidation)
    assert styles.endswith(',Storm"') and uses == '"Attack,Defense,Misc"'
    assert sheet["D9"].number_format == "@"
    assert ("Range or Ranged", "cost +2") in [row[:2] for row in guide.values]


def test_dice_in_data_may_have_capitals_and_gaps(brew):
    cell = "+ Die[1,2] – 2 D 10 + explode( d 4 , Depth : 3 )"
    mine = brew(
        'kind Step { harm: dice }\ninclude "s.csv" as Step', {"s.csv": f"name;harm\nB;{cell}"}
    )
    assert str(mine["B"].harm) == "die[1, 2] - 2d10 + explode(d4, depth: 3)"


@pytest.mark.parametrize("heading", ["Technique", "Technique name"])
def test_the_names_may_be_headed_by_their_kind(islands, heading):
    rows = [["Technique"], [heading, "Style", "Type", "Modifiers"]]
    rows.append(["Mend", "Magic", "Misc", "Healing 2d10"])
    book = Workbook()
    book.active.append(["Read me first"])
    moves = book.create_sheet("Moves")
    for row in rows:
        moves.append(row)
    book.save(saved := io.BytesIO())
    files = {"a.csv": "\n".join(map(",".join, rows)), "a.xlsx": saved.getvalue()}
    files["a.json"] = json.dumps([dict(zip(*rows[1:], strict=True))])
    for name, content in files.items():
        mend = islands(f'include "{name}" as Technique', {name: content})["Mend"]
        assert list(map(str, mend.modifiers)) == ["Healing 2"]


def test_a_name_column_comes_before_one_called_after_the_kind(brew):
    text = 'kind Hat { hat: text }\ninclude "a.csv" as Hat'
    assert brew(text, {"a.csv": "Hat,Name\ntall,Topper"})["Topper"].hat == "tall"
