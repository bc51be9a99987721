"""A user's text stays text in every form."""

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from rulewright import sheets
from rulewright.sheets import document as doc

AWKWARD = [
    "a | b",
    "*stars* and _bars_",
    "<script>alert(1)</script>",
    '#read("x")',
    "$5 or $6",
    "one // two /* three",
    "[click](javascript:alert(1))",
    "&amp; &lt;",
    "C:\\Users\\new",
    "`tick` ~~gone~~",
    "1. first",
    "{{ 7 * 7 }}",
]


def quoted(text):
    return '"' + text.replace("\\", "\\\\").replace('"', '\\"').replace("{", "\\{") + '"'


RULES = "\n".join(
    [
        f"ruleset sample {quoted(AWKWARD[2])} {{ author: {quoted(AWKWARD[3])} }}",
        "kind Thing { motto: text }",
        *(
            f"thing t{n} {quoted(f'{text} N')} {{ motto: {quoted(f'{text} M')} }}"
            for n, text in enumerate(AWKWARD)
        ),
        *(
            f"section {quoted(f'{text} S')}\n## {{c{n}}} H\nconst c{n} = {quoted(text)}"
            for n, text in enumerate(AWKWARD)
        ),
    ]
)


@pytest.mark.parametrize("form", ["md", "html", "pdf"])
@pytest.mark.parametrize(("layout", "places"), [("book", "NMSH"), ("cards", "NM")])
def test_names_values_titles_and_holes_come_back_as_written(sheet, form, layout, places):
    printed = sheet(RULES, layout).printed(form)
    wanted = ["".join(f"{text}{place}".split()) for text in AWKWARD for place in places]
    assert [text for text in wanted if text not in printed] == []


PROSE = """
    ## Some *emphasis*, some **strength**, some `code | pipe` and a
    ## [site](https://example.org/a?b=1&c=2).
    ## <script>alert(1)</script> <img src="//example.org/x.png">
    ## ![a map](https://example.org/m.png)
    ## [one](javascript:alert(1)) [two](JaVaScRiPt:x) [three](data:text/html,x)
    ## [four](file:///x) [five](//example.org)
    ##
    ## - first
    ## - second
    ##   1. inner

    const end = 1
"""


@pytest.mark.parametrize("form", ["md", "html"])
def test_prose_keeps_its_markdown_but_no_html_image_or_unsafe_link(sheet, form):
    page = sheet(PROSE).markdown if form == "md" else sheet(PROSE).html()
    tags = {tag for tag, _ in page.tags}
    assert {"em", "strong", "code", "ul", "ol"} <= tags
    assert not tags & {"script", "img"}
    addresses = [attributes["href"] for tag, attributes in page.tags if tag == "a"]
    assert addresses == ["https://example.org/a?b=1&c=2"]
    assert "<script>alert(1)</script>" in page.text
    assert "a map" in page.text and "code | pipe" in page.text


def test_a_pdf_keeps_only_the_safe_link(sheet):
    (page,) = sheet(PROSE).pdf().pages
    assert [note["/A"]["/URI"] for note in page["/Annots"]] == ["https://example.org/a?b=1&c=2"]


def test_markdown_escapes_what_only_obsidian_and_github_act_on():
    line = "$x$ #tag ==lit== %%hidden%% [[page]] :smile: ^block"
    text = sheets.rendered(doc.Document("book", "T", "", [doc.Paragraph([line])]), "md").decode()
    assert text.splitlines()[-1] == (
        r"\$x\$ \#tag \=\=lit\=\= \%\%hidden\%\% \[\[page\]\] \:smile: \^block"
    )


_TEXT = st.text("ab1 .)*_`|\\[]()<>!&#;~-+=:\n", min_size=1, max_size=6)
_PART = st.recursive(
    _TEXT,
    lambda inner: (
        st.builds(
            doc.Styled, st.sampled_from(["emph", "strong", "quiet"]), st.lists(inner, max_size=3)
        )
        | st.builds(doc.Link, st.just("top"), st.lists(_TEXT, min_size=1, max_size=1))
    ),
    max_leaves=4,
)


@settings(max_examples=400, derandomize=True, deadline=None)
@given(st.lists(_PART, min_size=1, max_size=4))
def test_any_line_survives_markdown(sheet, line):
    blocks = [
        doc.Heading(1, "Top", "top"),
        doc.Paragraph(line),
        doc.Grid(["H"], [doc.Row([line])], [False]),
    ]
    printed = type(sheet(PROSE))(doc.Document("book", "T", "", blocks)).printed("md")
    words = "".join(doc.plain(line).split())
    assert printed == f"TTop{words}H{words}"
