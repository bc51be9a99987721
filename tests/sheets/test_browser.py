"""The HTML, in Chromium."""

import io

import pytest
from pypdf import PdfReader

from browsers import chromium, needs_chromium
from support import GAMES

AWKWARD = f"""
    kind Tale {{ age: int = 1 }}
    ## {"The wind and the waves go on. " * 90} <script>document.title = "ran"</script>
    tale "{"Abracadabra" * 20}" {{}}
"""

STRUCTURED = """
    kind Spell { level: int = 1 }
    ## #### A deep heading
    ##
    ## | | Proficiency | Features | Cantrips | Known | 1st | 2nd | 3rd | 4th | 5th | 6th | 7th |
    ## |---|---|---|---|---|---|---|---|---|---|---|---|
    ## | Thaumaturgist | +2 | Spellcasting, Inspiration | 2 | 4 | 2 | 0 | 0 | 0 | 0 | 0 | 0 |
    spell Prestidigitation {}
"""
# Each word whose letters lie on more than one line.
BROKEN_WORDS = """() => {
  const texts = document.createTreeWalker(document.body, NodeFilter.SHOW_TEXT), broken = [];
  const range = document.createRange();
  for (let text; (text = texts.nextNode()); ) {
    for (const word of text.data.matchAll(/\\p{L}{2,}/gu)) {
      range.setStart(text, word.index);
      range.setEnd(text, word.index + word[0].length);
      const tops = [...range.getClientRects()].map(box => box.top);
      if (Math.max(...tops) - Math.min(...tops) > 4) broken.push(word[0]);
    }
  }
  return broken;
}"""

pytestmark = needs_chromium


@pytest.fixture(scope="module")
def browser():
    with chromium() as launched:
        yield launched


@pytest.fixture
def show(browser, tmp_path):
    """Opens some HTML, and checks that it asks for nothing else."""
    page, requests = browser.new_page(offline=True), []
    page.on("request", lambda request: requests.append(request.url))
    path = tmp_path / "sheet.html"

    def open_(html, width=1280):
        path.write_text(html.source, encoding="utf-8")
        page.set_viewport_size({"width": width, "height": 800})
        page.goto(path.as_uri())
        return page

    yield open_
    page.close()
    assert set(requests) == {path.as_uri()}


def overflowing(page, selector):
    test = "each.scrollWidth > each.clientWidth + 1 || each.scrollHeight > each.clientHeight + 1"
    return page.eval_on_selector_all(selector, f"all => all.filter(each => {test}).length")


@pytest.mark.parametrize("source", [*GAMES, pytest.param(AWKWARD, id="awkward")])
def test_a_book_fits_a_phone_and_a_desktop(sheet, show, source):
    page = show(sheet(source).html())
    for width in (1280, 360):
        page.set_viewport_size({"width": width, "height": 800})
        assert page.evaluate("document.documentElement.scrollWidth") <= width
    assert page.title() != "ran"


def test_a_cross_link_brings_its_target_into_view(sheet, show):
    page = show(sheet("islands").html(), 360)
    page.locator("tbody", has_text="Mighty Blow").get_by_role(
        "link", name="Damage Increase"
    ).click()
    target = page.locator(":target")
    assert "+2 a level" in target.inner_text()
    assert 0 <= target.bounding_box()["y"] < 800


@pytest.mark.parametrize("source", [*GAMES, pytest.param(AWKWARD, id="awkward")])
def test_no_card_overflows(sheet, show, source):
    page = show(sheet(source, "cards").html())
    assert page.locator(".card").first.bounding_box()["width"] == 2.5 * 96
    assert overflowing(page, ".card") == 0


@pytest.mark.parametrize("paper", ["a4", "letter"])
def test_it_prints_on_as_many_pages_as_it_should(sheet, show, paper):
    def pages(made):
        printed = show(made.html(paper)).pdf(prefer_css_page_size=True)
        return len(PdfReader(io.BytesIO(printed)).pages)

    assert pages(sheet("islands", "cards", kinds=("Technique",))) == 72 / 9
    assert pages(sheet("islands", "character", entries=("Ilse",))) == 1
    assert pages(sheet("islands", "screen")) <= 2


@pytest.mark.parametrize(
    ("source", "layout"),
    [
        *((None, layout) for layout in ("book", "screen", "cards", "character", "encounter")),
        pytest.param(STRUCTURED, "book", id="structured-book"),
        pytest.param(STRUCTURED, "cards", id="structured-cards"),
        ("flumina", "book"),
    ],
)
def test_axe_finds_nothing(sheet, show, skirmish, source, layout):
    from axe_playwright_python.sync_playwright import Axe

    page = show(sheet(source or skirmish, layout).html(), 390)
    found = Axe().run(page).response["violations"]
    assert {each["id"]: each["nodes"][0]["html"] for each in found} == {}


@pytest.mark.parametrize("source", [*GAMES, pytest.param(STRUCTURED, id="structured")])
def test_no_word_is_broken_on_a_phone(sheet, show, source):
    page = show(sheet(source).html(), 390)
    assert page.evaluate(BROKEN_WORDS) == []
    assert page.evaluate("document.documentElement.scrollWidth") <= 390


def test_a_broken_word_would_be_seen(sheet, show):
    page = show(sheet(f"## {'Abracadabra' * 9}\n\nconst end = 1").html(), 390)
    assert page.evaluate(BROKEN_WORDS) == ["Abracadabra" * 9]
