"""Prose, values, tables and pictures reach the page whole."""

import base64
import re
from pathlib import Path

import cmarkgfm
import pytest

from rulewright import CompileError, sheets
from rulewright.files import MemoryFiles
from rulewright.pipeline import compile_source
from support import ROOT, cli

FORMS = ["md", "html", "pdf"]
LEAP = """
    kind Spell { level: int = 1 }
    ## Roll d20.\\
    ## Then look.
    ##
    ## | Distance | Lost | Safe |
    ## |---|---|---|
    ## | Near | 1-2 | 3-20 |
    ##
    ## - Land.
    ## - Rest.
    spell Leap { level: 2 }
    spell Glow {}
    spell Dim {}
"""
CLASS_TABLE = """
    ## | Level | Proficiency | Features | Cantrips | Known | 1st | 2nd | 3rd | 4th | 5th | 6th |
    ## |---|---|---|---|---|---|---|---|---|---|---|
    ## | 1st | +2 | Spellcasting, Inspiration | 2 | 4 | 2 | 0 | 0 | 0 | 0 | 0 |
"""
PNG = base64.b64decode(
    "iVBORw0KGgoAAAANSUhEUgAAAAEAAAABCAYAAAAfFcSJAAAADUlEQVR42mP8z8DwHwAFBQIAX8jx0gAAAABJRU5ErkJggg=="
)


@pytest.mark.parametrize("layout", ["book", "cards"])
def test_an_entry_keeps_its_paragraphs_list_table_and_line_break(sheet, layout):
    made = sheet(LEAP, layout)
    for page in (made.markdown, made.html()):
        assert page.row("Distance") == ["Lost", "Safe"] and page.row("Near") == ["1-2", "3-20"]
        assert re.search(r"Roll d20.<br", page.source) and re.search(
            r"<li>\s*(<p>)?Land", page.source
        )
    assert "Roll d20.\nThen look." in made.pdf().pages[0].extract_text()


def test_a_modifier_keeps_its_table(sheet):
    page = sheet(LEAP.replace("spell Leap { level: 2 }", "trait Wild on Spell {}")).markdown
    assert page.row("Near") == ["1-2", "3-20"]


def test_a_long_card_keeps_its_emphasis_and_rows_across_cards(sheet):
    rows = "".join(f"## | {n} | **Fate {n}** |\n" for n in range(60))
    page = sheet(
        f"kind Omen {{}}\n## | Roll | Fate |\n## |---|---|\n{rows}omen Comet {{}}", "cards"
    ).html()
    assert page.rows.count(["Roll", "Fate"]) > 1
    assert re.findall(r"<strong>Fate (\d+)</strong>", page.source) == [str(n) for n in range(60)]


def test_a_card_shrinks_before_it_spills_a_few_lines(sheet):
    def cards(sentences):
        rules = f"kind Tale {{}}\n## {'The wind goes on. ' * sentences}\ntale Long {{}}"
        return sheet(rules, "cards").document.blocks

    assert [card.scale for card in cards(5)] == [1]
    assert [card.scale < 0.7 for card in cards(80)] == [True]
    for sentences in range(80, 200, 10):
        sizes = [len(str(card.blocks)) for card in cards(sentences)]
        assert min(sizes) > max(sizes) / 2


@pytest.mark.parametrize(
    ("layout", "rules"), [("book", "\nconst end = 1"), ("cards", "omen Bard {}")]
)
def test_no_word_of_a_wide_table_is_printed_over_another(sheet, layout, rules):
    (page,) = sheet(f"kind Omen {{}}\n{CLASS_TABLE}{rules}", layout).pdf().pages
    starts = {}

    def visit(text, outer, inner, font, size):
        starts.setdefault(
            text.strip(), (outer[4] + outer[0] * inner[4], size * abs(inner[0] * outer[0]))
        )

    page.extract_text(visitor_text=visit)
    words = ["Level", "Proficiency", "Features", "Cantrips", "Known"]
    for word, following in zip(words, words[1:], strict=False):
        x, size = starts[word]
        # No letter of a bold serif is narrower on average than half its size.
        assert starts[following][0] - x > 0.5 * size * len(word)
    if layout == "book":
        assert starts["6th"][0] > 0.8 * float(page.mediabox.width)


@pytest.mark.parametrize("layout", ["book", "cards"])
@pytest.mark.parametrize("written", [", type: Fire", ""])
def test_a_default_is_stated(sheet, layout, written):
    rules = f"""
    private enum Element {{ Fire, Cold }}
    kind Spell {{ damage: dice, type: Element = Fire }}
    spell Blast {{ damage: 8d6{written} }}
    """
    assert "Fire" in sheet(rules, layout).markdown.text


def test_a_table_of_records_has_a_column_for_each_field(sheet):
    rules = """
    kind Face { success: int = 0, advantage: int = 0 }
    table symbols(face: 1..3) -> Face { 1 => Face(); 2 => Face(1, 2); 3 => Face(roll d4) }
    """
    assert sheet(rules).markdown.rows == [
        ["Face", "Success", "Advantage"],
        ["1", "0", "0"],
        ["2", "1", "2"],
        ["3", "d4", "0"],
    ]


def test_two_keys_make_a_grid_and_a_row_that_rolls_gives_its_dice(sheet):
    rules = """
    enum Ratio { Low, High }
    table clash(face: 1..6, ratio: Ratio) -> int { 1..3 => [0, 1]; 4..6 => [2, roll d4] }
    table gem(roll digits(2d6)) -> text { 11..66 => "opal" }
    table loot(roll d100) -> text { 1..80 => "{roll 2d4} goblins"; 81..100 => gem() }
    """
    page = sheet(rules).markdown
    assert page.rows[:3] == [
        ["Face ↓ Ratio →", "Low", "High"],
        ["1–3", "0", "1"],
        ["4–6", "2", "d4"],
    ]
    assert page.row("d66") == ["Gem"] and page.row("d100") == ["Loot"]
    assert page.row("1–80") == ["2d4 goblins"] and page.row("81–100") == ["Roll on Gem"]


@pytest.mark.parametrize(
    ("fields", "value", "words"),
    [
        ("base: int, dex_bonus: bool", "base: 18, dex_bonus: false", "base 18, dex bonus no"),
        ('quantity: number = 0, unit: text = ""', 'quantity: 5, unit: "gp"', "5 gp"),
        ("hit: int = 0, hp: int = 0", "hp: 2", "HP 2"),
        ("hit: int = 0, ac: int = 0", "", "hit 0, AC 0"),
        ("bonus: int? = none", 'name: "Bite", bonus: 9', "Bite (bonus 9)"),
        ("desc: text", 'name: "Bite", desc: "It bites."', "Bite: It bites."),
        (
            'stat: text, save: text = "", value: int = 0',
            'stat: "Dex", save: "half"',
            "Dex (save half)",
        ),
        ("roll_: dice", "explode(d10, on: 9..10)", "roll d10 (exploding on 9–10)"),
    ],
)
def test_a_nested_value_keeps_its_labels(sheet, fields, value, words):
    rules = f"kind Part {{ {fields} }}\nkind Thing {{ part: Part }}\n"
    rules += f"thing Plate {{ part: Part({value}) }}"
    text = sheet(rules, "cards").markdown.text
    assert text.endswith(words)


def test_a_line_inside_a_line_reads_as_its_own_kind_says(sheet):
    rules = """
    kind Usage { times: int }
    layout Usage { line: "{times}/day" }
    kind Power { usage: Usage? = none }
    layout Power { line: name + (if usage == none then "" else " ({usage})") }
    const powers = [Power(name: "Roar", usage: Usage(3)), Power(name: "Bite")]
    """
    assert "Powers: Roar (3/day), Bite." in sheet(rules).markdown.text


def test_a_line_that_names_its_own_value_ends(sheet):
    rules = 'kind Coin {}\nlayout Coin { line: "one {self}" }\nconst purse = Coin(name: "groat")'
    assert "Purse: one groat." in sheet(rules).markdown.text


@pytest.mark.parametrize(
    ("type_", "values", "titles"),
    [
        ("int", ["10", "1", "2"], ["Rank: 1", "Rank: 2", "Rank: 10"]),
        ("Hour", ["Dusk", "Dawn", "Noon"], ["Dawn", "Noon", "Dusk"]),
        ("text", ['"tier 10"', '"Tier 9"', '"base"'], ["base", "Tier 9", "tier 10"]),
    ],
)
def test_groups_come_in_order(sheet, type_, values, titles):
    entries = "".join(f"spell S{n} {{ rank: {value} }}\n" for n, value in enumerate(values))
    kinds = f"enum Hour {{ Dawn, Noon, Dusk }}\nkind Spell {{ rank: {type_} }}\n"
    rows = sheet(f"{kinds}layout Spell {{ group: rank }}\n{entries}").markdown.rows
    assert [row[0] for row in rows[::2]] == titles


def test_addresses_and_links_work_on_github(sheet):
    addresses = ["https://example.com/rules_v2#combat", "https://example.com/~docs?a=1&b=2"]
    titles = ["Level", "Level", "Level 1", "Spells ½ cost", "Area in m²", "Armes : épées"]
    sections = "".join(f'section "{title}"\nconst c{n} = 1\n' for n, title in enumerate(titles))
    prose = (
        f"## See {addresses[0]}, ({addresses[1]}) www.example.com/a_b or me_too@example.com.\n\n"
    )
    lists = "## - one\n##\n## * two\n\n"
    text = sheets.rendered(sheet(prose + lists + sections).document, "md").decode()
    html = cmarkgfm.github_flavored_markdown_to_html(text).replace("&amp;", "&")
    # The anchors are github-slugger's.
    anchors = ["the-rules", "level", "level-1", "level-1-1", "spells--cost", "area-in-m"]
    assert re.findall(r'href="(.*?)"', html) == [
        *(f"#{anchor}" for anchor in [*anchors, "armes--%C3%A9p%C3%A9es"]),
        *addresses,
        "http://www.example.com/a_b",
        "mailto:me_too@example.com",
    ]
    assert html.count("<ul>") == 3


def test_a_url_is_copied_whole_from_a_pdf(sheet):
    short, long = "https://example.org/rules/combat_v2", f"https://example.org/{'a1b2c3' * 20}"
    (page,) = (
        sheet(f"## Look it up, if you will, at {short} or {long}\n\nconst end = 1").pdf().pages
    )
    text = page.extract_text()
    assert short in text and long in text.replace("\n", "")
    assert {note["/A"]["/URI"] for note in page["/Annots"]} == {short, long}


def test_a_keycap_prints_or_is_named(sheet):
    try:
        assert "1\ufe0f\u20e3" in sheet("## Step 1\ufe0f\u20e3 first.\nconst a = 1").printed("pdf")
    except CompileError as error:
        assert "U+20E3" in str(error)


def test_a_huge_book_keeps_every_row_without_tables(sheet, monkeypatch):
    monkeypatch.setattr("rulewright.sheets.render.pdf._MOST_TABLE_ROWS", 60)
    herbs = "".join(f'herb "Herb {n}x" {{ doses: {n + 100} }}\n' for n in range(70))
    printed = sheet(f"kind Herb {{ doses: int }}\n{herbs}").printed("pdf")
    assert [n for n in range(70) if f"Herb{n}x" not in printed or str(n + 100) not in printed] == []
    assert printed.count("Doses") == 4


@pytest.fixture
def pictured():
    rules = """ruleset atlas "Atlas"
    layout book { cover: "art/front.svg", language: "fr" }
    ## Here is ![the bay](art/the%20bay.png) and ![a secret](../other/key.png).

    const end = 1
    """
    svg = '<svg xmlns="http://www.w3.org/2000/svg" width="4" height="3"></svg>'
    files = {"game/atlas.rules": rules, "game/art/the bay.png": PNG, "game/art/front.svg": svg}
    return sheets.compose(
        compile_source("game/atlas.rules", MemoryFiles(files | {"other/key.png": PNG}))
    )


@pytest.mark.parametrize("form", ["md", "html"])
def test_a_cover_and_a_picture_are_embedded(pictured, form):
    text = sheets.rendered(pictured, form).decode()
    assert text.count(f"data:image/png;base64,{base64.b64encode(PNG).decode()}") == 1
    assert "data:image/svg+xml;base64," in text and "the bay" in text and "a secret" in text
    assert form == "md" or '<html lang="fr">' in text


def test_a_pdf_has_its_cover_first(sheet, pictured):
    cover, body = type(sheet("const end = 1\n"))(pictured).pdf().pages
    assert cover.extract_text().strip().casefold() == "atlas"
    assert list(body["/Resources"]["/XObject"])


def test_a_picture_that_cannot_be_had_gets_a_warning(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    Path("outside.png").write_bytes(PNG)
    Path("game").mkdir()
    Path("game/notes.png").write_text("No picture.")
    pictures = ["map.png", "notes.png", "../outside.png", "https://example.org/map.png"]
    prose = "".join(f"## ![A map]({each})\n\n" for each in pictures)
    Path("game/atlas.rules").write_text(f'ruleset atlas "Atlas"\n\n{prose}const end = 1\n')
    status, _, err = cli("build", "game/atlas.rules", "--to", "html")
    snapshot = ROOT / "tests" / "cli" / "build_errors" / "no_picture.txt"
    assert (status, err.strip()) == (0, snapshot.read_text(encoding="utf-8").strip())
    assert "<img" not in Path("build/atlas.html").read_text(encoding="utf-8")
