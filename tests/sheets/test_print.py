"""Pages: their size, their number and what is on them."""

import re

import pytest

from rulewright import CompileError
from support import BRAWL, GAMES

POINTS = {"a4": (595, 842), "letter": (612, 792)}
MANY = "kind Herb { doses: int }\n" + "".join(
    f'herb "Herb {n}x" {{ doses: {n} }}\n' for n in range(500)
)
SENTENCES = [f"Sentence {n} tells of the wind and the waves." for n in range(60)]
LONG_NAME = "Abracadabra" * 20
WORDY = f'kind Tale {{ age: int = 1 }}\n## {" ".join(SENTENCES)}\ntale "{LONG_NAME}" {{}}\n'


def size_of(page):
    return round(page.mediabox.width), round(page.mediabox.height)


def placed_text(page):
    """Each run of text, with where it starts."""
    found = []

    def visit(text, outer, inner, font, size):
        if text.strip():
            x = outer[4] + outer[0] * inner[4]
            found.append((text.strip(), x, outer[5] + outer[3] * inner[5]))

    page.extract_text(visitor_text=visit)
    return found


@pytest.mark.parametrize("paper", POINTS)
def test_a_book_has_its_paper_bookmarks_and_page_numbers(sheet, paper):
    book = sheet(BRAWL).pdf(paper)
    assert {size_of(page) for page in book.pages} == {POINTS[paper]}
    marks = [mark.title for mark in book.outline if not isinstance(mark, list)]
    assert marks == ["Fighters", "Weapons", "Fighting", "Brawls", "Index", "Rulings", "Errata"]
    for number, page in enumerate(book.pages, 1):
        assert page.extract_text().rstrip().endswith(str(number))


def test_the_contents_gives_the_page_of_each_bookmark(sheet):
    book = sheet("edge").pdf()
    contents = re.sub(r"[\s.]", "", book.pages[0].extract_text())
    marks = [mark for mark in book.outline if not isinstance(mark, list)]
    assert len(marks) > 10
    for mark in marks:
        assert (
            f"{mark.title.replace(' ', '')}{book.get_destination_page_number(mark) + 1}" in contents
        )


def test_five_hundred_entries_run_on_under_a_repeated_header(sheet):
    texts = [page.extract_text() for page in sheet(MANY).pdf().pages]
    rows = [int(n) for n in re.findall(r"Herb (\d+)x \1\n", "\n".join(texts) + "\n")]
    assert [n for n in range(500) if n not in rows] == []
    assert all("Doses" in text for text in texts[:4])


def test_five_hundred_cards_come_nine_to_a_page(sheet):
    pages = sheet(MANY, "cards").pdf("letter").pages
    assert len(pages) == 56
    assert re.findall(r"Herb \d+x", pages[1].extract_text()) == [f"Herb {n}x" for n in range(9, 18)]


@pytest.mark.parametrize("paper", POINTS)
def test_cards_are_poker_sized(sheet, paper):
    page = sheet(MANY, "cards", entries=tuple(f"Herb {n}x" for n in range(4))).pdf(paper).pages[0]
    places = {text: (x, y) for text, x, y in placed_text(page)}
    assert places["Herb 1x"][0] - places["Herb 0x"][0] == pytest.approx(2.5 * 72, abs=0.1)
    assert abs(places["Herb 3x"][1] - places["Herb 0x"][1]) == pytest.approx(3.5 * 72, abs=0.1)


@pytest.mark.parametrize("form", ["md", "html", "pdf"])
@pytest.mark.parametrize("layout", ["book", "cards"])
def test_nothing_of_a_long_name_or_a_long_text_is_lost(sheet, layout, form):
    printed = sheet(WORDY, layout).printed(form)
    assert LONG_NAME in printed
    assert [each for each in SENTENCES if each.replace(" ", "") not in printed] == []


def test_a_card_with_too_much_text_goes_on_to_another(sheet):
    assert re.search(r"1 of (\d) .* \1 of \1", sheet(WORDY, "cards").html().text)


def test_cards_for_a_kind_an_entry_or_a_modifier(sheet):
    def titles(**chosen):
        return re.findall(r"<h2>(.*)</h2>", sheet(BRAWL, "cards", **chosen).markdown.source)

    assert titles(kinds=("weapon",)) == ["Fists", "Bar Stool", "Landlord's Sabre"]
    assert titles(entries=("bar_stool", "Gilded")) == ["Bar Stool", "Gilded"]
    assert "Heavy. Hard to aim, but it hurts." in sheet(BRAWL, "cards").markdown.text


@pytest.mark.parametrize(("game", "paper"), list(zip(GAMES, [*POINTS] * 2, strict=True)))
def test_a_screen_is_one_or_two_pages(sheet, game, paper):
    pages = sheet(game, "screen").pdf(paper).pages
    assert len(pages) <= 2
    assert size_of(pages[0]) == POINTS[paper][::-1]


def test_a_screen_has_the_tables_and_steps_but_no_examples(sheet):
    page = sheet(BRAWL, "screen").markdown
    assert page.row("1–4") == ["Bruised"]
    assert "You need 7." in page.text
    assert "Example" not in page.text


SCHOOL = """ruleset school extends islands
## You lose 2 HP at the end of each round until you shake it off.
trait Burning on Fighter { on round_ended { fighter.hp -= 2 } }
## The target burns.
modifier Igniting on Technique { on overcame { defender = defender with Burning } }
technique "Cinder Fist" { style: Aura, use: Attack }
"""


def test_a_small_screen_keeps_its_cells_apart_and_has_room_for_notes(sheet):
    (page,) = sheet(SCHOOL, "screen").pdf().pages
    text = page.extract_text()
    assert "Burning You lose" in text
    assert all(words in text for words in ("The target burns.", "Cinder Fist", "Notes"))


def test_a_screen_of_a_huge_ruleset_is_still_two_pages(sheet):
    rule = "rule r{0}() -> int {{\n## Roll {0}.\nlet x = roll d6\n## Read it.\nreturn x\n}}\n"
    assert len(sheet("".join(map(rule.format, range(150))), "screen").pdf().pages) == 2


@pytest.mark.parametrize("paper", POINTS)
def test_a_character_is_one_page_filled_or_blank(sheet, paper):
    both = sheet("islands", "character", kinds=("Character",), entries=("Bram",))
    filled, blank = (page.extract_text() for page in both.pdf(paper).pages)
    # Bram has 10 + 5 + 2 + 1 Base HP, and as much again for each of two levels of Toughness.
    assert all(words in filled for words in ("Bram", "Max HP", "54", "Crushing Grip"))
    assert "Max HP" in blank and "54" not in blank and "Bram" not in blank


def test_a_crowded_character_is_still_one_page(sheet):
    fields = "".join(f"list_{n}: [int] = 1..60\nscore_{n}: int = {n}\n" for n in range(30))
    book = sheet(f"kind Hero {{\n{fields}}}\nhero Ada {{}}", "character", entries=("Ada",)).pdf()
    (page,) = book.pages
    assert "List 29" in page.extract_text()
    assert all(0 < y < POINTS["a4"][1] for _, _, y in placed_text(page))


def test_the_signs_print_without_any_font_of_the_system(sheet):
    (page,) = sheet("## ¶ † ▲ ∞ ✰ ¤ × − → ↓\n\nconst end = 1").pdf().pages
    assert "¶†▲∞✰¤×−→↓" in "".join(page.extract_text().split())
    fonts = [font["/BaseFont"] for font in page["/Resources"]["/Font"].values()]
    assert all(re.search("Libertinus|NewCM|DejaVuSansMono", font) for font in fonts)


def test_a_character_that_no_font_has_is_named(sheet):
    with pytest.raises(CompileError, match=r"No font on this computer can print .*U\+10FFF0"):
        sheet("## Café \U0010fff0\n\nconst end = 1").pdf()


def test_a_system_font_stands_in_for_another_script(sheet):
    typst = pytest.importorskip("typst")
    if not any("Devanagari" in family for family in typst.Fonts().families()):
        pytest.skip("this computer has no Devanagari font")
    assert "घर" in sheet("## घर\n\nconst end = 1").printed("pdf")


def test_a_card_has_a_default_that_matters_and_not_the_zeros(sheet):
    # A bullwhip deals the default d4, and has none of a gun's figures.
    text = sheet("violence", "cards", entries=("Bullwhip",)).html().text
    assert "Damage d4" in text and "Reach 3" in text
    assert "Capacity" not in text
