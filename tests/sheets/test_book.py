import re

import pytest

from rulewright import CompileError, model
from support import BRAWL, GAMES


@pytest.mark.parametrize("form", ["md", "html", "pdf"])
@pytest.mark.parametrize("game", GAMES)
def test_every_entry_and_modifier_is_there(sheet, ruleset_of, game, form):
    # The index names everything again, so it is left out.
    body = sheet(game).printed(form).casefold().rpartition("indexa")[0]
    # Flumina prints each trait's effect under the marvel or Wave that has it.
    sorts = model.Entry if game == "flumina" else model.Entry | model.Modifier
    names = [
        d.name for d in ruleset_of(game).declarations if isinstance(d, sorts) and not d.private
    ]
    assert len(names) > 10
    assert [name for name in names if "".join(name.casefold().split()) not in body] == []


@pytest.mark.parametrize("layout", ["book", "screen", "cards"])
@pytest.mark.parametrize("game", GAMES)
def test_no_code_reaches_a_player(sheet, game, layout):
    text = sheet(game, layout).markdown.text
    assert (
        re.findall(r"\w+_\w+|[{}]|==|!=|[<>]=|\w\.\.\w|\bNone\b(?! [a-z])|\bself\b(?!-)", text)
        == []
    )
    cells = {cell for row in sheet(game, layout).markdown.rows for cell in row}
    assert cells & {"none", "None", "nothing", "true", "false", "True", "False"} == set()


@pytest.mark.parametrize("game", GAMES)
def test_every_link_leads_somewhere(sheet, game):
    page = sheet(game).html()
    ids = page.attributes("id")
    assert len(ids) == len(set(ids))
    assert {href[1:] for href in page.attributes("href") if href[0] == "#"} <= set(ids)

    page = sheet(game).markdown
    slugs = []
    for heading in re.findall(r"<h\d>(.*)</h\d>", page.source):
        slug = re.sub(r"&\w+;|[^\w -]", "", heading.lower()).replace(" ", "-")
        repeats = sum(re.fullmatch(rf"{slug}(-\d+)?", other) is not None for other in slugs)
        slugs.append(f"{slug}-{repeats}" if repeats else slug)
    links = {href[1:] for href in page.attributes("href") if href[0] == "#"}
    assert len(links) > 10
    assert links <= set(slugs)


def test_a_book_has_its_parts_in_order(sheet):
    headings = re.findall(r"<h[12]>(.*)</h[12]>", sheet(BRAWL).markdown.source)
    chapters = ["Fighters", "Weapons", "Fighting", "Brawls"]
    assert headings == ["Tavern Brawl", "Contents", *chapters, "Index", "Rulings", "Errata"]


def test_scales_tables_and_entries(sheet):
    page = sheet(BRAWL).markdown
    assert page.row("Clumsy") == ["−1"]
    assert [page.row(key) for key in ("0 or less", "1–4", "5 or more")] == [
        ["Unhurt"],
        ["Bruised"],
        ["Bloodied"],
    ]
    assert page.row("Weapon") == ["Grip", "Damage", "Accuracy", "Price", "Resale", "Notes"]
    assert page.row("Landlord's Sabre")[:5] == ["One-handed", "d6 + 1", "3", "14", "7"]


def test_steps_examples_rulings_and_errata(sheet):
    page = sheet(BRAWL).markdown
    assert (
        "<ol>\n<li>Roll 2d6, and add your skill and your weapon's accuracy. You need 7."
        in page.source
    )
    assert "2d6 [4] [5] = 9" in page.text
    assert page.row("1. Most luck") == [
        "The book sets no limit on luck. Here a fighter holds at most 3."
    ]
    assert page.row("1. Landlord's Sabre") == [
        "The book sells it, though its price breaks the limit."
    ]
    assert "What came of one strike" not in page.text


def test_a_rulings_reasons_wait_for_the_end(sheet):
    text = sheet("""
        ## You may carry {load} things.
        ##
        ## The book is silent.
        ruling const load = 6
    """).markdown.text
    body, _, ending = text.partition("Where the source is silent")
    assert "You may carry 6 things. (Ruling 1)" in body
    assert "The book is silent" not in body
    assert "You may carry 6 things. The book is silent." in ending


def test_names_and_holes_read_as_words(sheet):
    text = sheet("""
        kind Hero {
          ## When your HP run out, you fall.
          max_hp: int = 10
          private secret_luck: int = 7
        }
        private rule dodge(hero: Hero) -> int {
          ## Duck.
          return hero.secret_luck
        }
        ## **Taking a hit.** It hurts.
        rule hurt(hero: Hero, raw_damage: int) -> int {
          ## Take your Armor ({hero.secret_luck}) off {raw_damage * 2}.
          let ducked = dodge(hero)
          ## Count {[raw_damage, 1][ducked]} blows.
          return raw_damage
        }
    """).markdown.text
    assert "Max HP" in text
    assert (
        "Taking a hit It hurts. Take your Armor off raw damage × 2. Duck. Count the result" in text
    )
    assert "secret" not in text


@pytest.mark.parametrize(
    ("condition", "words"),
    [
        ("size <= 4", "Size must be at most 4."),
        ("size in 1..3 and size != 2", "Size must be 1–3 and size must not be 2."),
        ('hidden > 0 else "Nothing is weightless."', "Nothing is weightless."),
        ('hidden < 9 else "No load may pass 8, and {name} is {hidden}."', "No load may pass 8."),
    ],
)
def test_a_condition_is_a_sentence(sheet, condition, words):
    kind = f"kind Box {{\nsize: int = 1\nprivate hidden: int = 1\nrequire {condition}\n}}"
    assert words in sheet(kind).markdown.text


SPELLS = """
    enum Hour { Day, Night }
    kind Spell {
      hour: Hour = Day
      mana: int = 1
      reach: int = 5
      note: text? = none
    }
    spell Glow { note: "bright" }
    spell Gloom {
      hour: Night
      mana: 3
    }
"""


def test_default_columns_are_those_that_tell_entries_apart(sheet):
    assert sheet(SPELLS).markdown.rows == [
        ["Spell", "Hour", "Mana", "Note"],
        ["Glow", "Day", "1", "bright"],
        ["Gloom", "Night", "3", "—"],
    ]


def test_a_layout_groups_entries_and_picks_columns(sheet):
    rows = sheet(SPELLS + "layout Spell {\ngroup: hour\ncolumns: reach, mana\n}").markdown.rows
    assert rows == [
        ["Day", "Reach", "Mana"],
        ["Glow", "5", "1"],
        ["Night", "Reach", "Mana"],
        ["Gloom", "5", "3"],
    ]


def test_odds_tables(sheet):
    rows = sheet("""
        odds "Test" for bonus in [0, 5] { roll 2d6 + bonus >= 7 }
        odds "Cross" for need in [4, 7], edge in 0..1 { roll d6 + edge >= need }
        odds "Spread" { roll d4 }
        odds "Wide" { roll d100 }
        odds "Rare" { roll 3d10 == 30 }
    """).markdown.rows
    assert rows[:3] == [["Bonus", "Chance"], ["0", "58%"], ["5", "100%"]]
    assert rows[3:6] == [["Need", "Edge 0", "Edge 1"], ["4", "50%", "67%"], ["7", "—", "17%"]]
    assert rows[6:9] == [
        ["Result", "Chance", "At least"],
        ["1", "25%", "100%"],
        ["2", "25%", "75%"],
    ]
    assert ["97–100", "4%", "4%"] in rows
    assert rows[-1] == ["Yes", "<1%"]


def test_an_odds_table_names_the_choices_that_took_their_defaults(sheet):
    made = sheet("""
        rule gamble() -> int { return roll d4 + (choose extra_stake from [0, 1] default 0) }
        odds "Gamble" { gamble() }
    """)
    assert "This choice took its default: Extra stake." in made.markdown.text


@pytest.mark.parametrize(
    ("table", "message"),
    [
        ("for a in 1..30, b in 1..30 { roll d6 > a + b }", "the limit is 400 cells"),
        ("for n in [0] { roll d6 / n > 1 }", "zero"),
    ],
)
def test_an_odds_table_that_cannot_be_printed_says_where(sheet, table, message):
    with pytest.raises(CompileError, match=rf"(?s)sample.rules:3:.*{message}"):
        sheet(f'\nodds "Bad" {table}\n')


def test_in_a_long_wide_table_a_rare_figure_goes_under_its_entry(sheet):
    fields = "".join(f"{name}: int = 0\n" for name in "abcdefg")
    entries = "".join(f"tool T{n} {{ a: {n + 1} }}\n" for n in range(13))
    layout = "layout Tool { columns: a, b, c, d, e, f, g }"
    page = sheet(f"kind Tool {{\n{fields}}}\n{layout}\n{entries}tool Odd {{ g: 4 }}").markdown
    assert page.row("Tool") == ["A", "Notes"]
    assert page.row("T2") == ["3", ""]
    assert page.row("Odd") == ["0", "G: 4."]


def test_a_private_section_keeps_its_chapter_out(sheet):
    page = sheet('private section "Plumbing"\nconst pipes = 7\nsection "Play"\nconst turns = 3')
    assert page.markdown.text == "Sample Play Turns: 3."


def test_a_group_has_no_column_that_is_empty_in_all_its_rows(sheet):
    rows = sheet(SPELLS + "layout Spell {\ngroup: hour\ncolumns: mana, note\n}").markdown.rows
    assert rows[::2] == [["Day", "Mana", "Note"], ["Night", "Mana"]]


def test_entries_can_tell_their_modifiers_effects(sheet):
    page = sheet("""
        kind Marvel {}
        layout Marvel { book: effects }
        ## The target is thrown back.
        trait Pushing on Marvel {}
        ## The target falls.
        trait Felling on Marvel {}
        marvel Gust { with Pushing }
    """).markdown
    assert page.row("Gust") == ["The target is thrown back."]
    assert page.row("Felling") == ["The target falls."] and "Pushing" not in page.text
