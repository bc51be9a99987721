"""Makes sheets, and reads each form back with a parser of its own."""

import io
from functools import cache, cached_property
from html.parser import HTMLParser

import pytest
from markdown_it import MarkdownIt
from pypdf import PdfReader

from rulewright import sheets
from rulewright.disk import compile_on_disk
from support import ROOT, compiled


class Page(HTMLParser):
    """The text, tags and tables of some HTML."""

    def __init__(self, source):
        super().__init__()
        self.source = source
        self.tags, self.rows, self._texts, self._open = [], [], [], []
        self.feed(source)
        self.text = " ".join("".join(self._texts).split())
        self.rows = [[" ".join(cell.split()) for cell in row] for row in self.rows]

    def handle_starttag(self, tag, attributes):
        self.tags.append((tag, dict(attributes)))
        self._open.append(tag)
        if tag == "tr":
            self.rows.append([])
        elif tag in ("td", "th"):
            self.rows[-1].append("")
        if tag not in ("a", "em", "strong", "span", "code"):
            self._texts.append(" ")

    def handle_endtag(self, tag):
        while self._open and self._open.pop() != tag:
            pass

    def handle_data(self, data):
        if "style" not in self._open:
            self._texts.append(data)
        if "td" in self._open or "th" in self._open:
            self.rows[-1][-1] += data

    def attributes(self, name):
        return [attributes[name] for _, attributes in self.tags if name in attributes]

    def row(self, first):
        (found,) = [row[1:] for row in self.rows if row[0] == first]
        return found


class Sheet:
    def __init__(self, document):
        self.document = document

    @cached_property
    def markdown(self):
        """As GitHub would render it, which lets raw HTML through."""
        parser = MarkdownIt("commonmark").enable(["table", "strikethrough"])
        parser.validateLink = lambda _: True
        return Page(parser.render(sheets.rendered(self.document, "md").decode()))

    def html(self, paper="a4"):
        return Page(sheets.rendered(self.document, "html", paper).decode())

    def pdf(self, paper="a4"):
        return PdfReader(io.BytesIO(sheets.rendered(self.document, "pdf", paper)))

    def printed(self, form):
        """All of its text, without spaces, since a PDF has none to speak of."""
        if form == "pdf":
            text = "".join(page.extract_text() for page in self.pdf().pages)
        else:
            text = (self.markdown if form == "md" else self.html()).text
        return "".join(text.replace("\u200b", "").split())


_compiled_once = cache(compile_on_disk)


@pytest.fixture(scope="session")
def sheet():
    """Of a SRC, or of some rules, which have more than one line."""

    @cache
    def make(source, layout="book", full=False, kinds=(), entries=(), private=False):
        ruleset = compiled(source) if "\n" in source else _compiled_once(source)
        return Sheet(sheets.compose(ruleset, layout, full, kinds, entries, private))

    return make


@pytest.fixture(scope="session")
def skirmish():
    """The path of a small game that uses each feature of `layout`."""
    return str(ROOT / "tests" / "sheets" / "skirmish.rules")


@pytest.fixture(scope="session")
def ruleset_of():
    return lambda source: _compiled_once(source).ruleset
