"""References to print: a layout makes one document, and each form is written from that."""

from __future__ import annotations

from collections.abc import Sequence
from typing import Protocol

from rulewright import model
from rulewright.describe.plain_text import printable
from rulewright.files import Files
from rulewright.load import Program
from rulewright.sheets.content.kind_layouts import word_of
from rulewright.sheets.content.pictures import Pictures
from rulewright.sheets.content.ruleset_reader import Reader
from rulewright.sheets.document import Document
from rulewright.sheets.layouts.book import book
from rulewright.sheets.layouts.cards import cards, deck
from rulewright.sheets.layouts.character import character_sheets
from rulewright.sheets.layouts.encounter import encounter_pages, encounters
from rulewright.sheets.layouts.screen import screen
from rulewright.sheets.render.html import html
from rulewright.sheets.render.markdown import markdown
from rulewright.sheets.render.pdf import pdf

__all__ = ["Document", "compose", "entry_html", "file_name", "html_sheet", "rendered"]


class Compiled(Protocol):
    program: Program
    files: Files

    def bases(self) -> list[Program]: ...


def compose(
    compiled: Compiled,
    layout: str = "book",
    full: bool = False,
    kinds: Sequence[str] = (),
    entries: Sequence[str] = (),
    private: bool = False,
) -> Document:
    """`kinds` and `entries` pick cards, characters and encounters, and `private` makes it the game
    master's copy. Raises `CompileError`."""
    pictures = Pictures(compiled.files)
    reader = Reader(compiled.program, pictures, private)
    if layout == "cards":
        document = cards(reader, full, kinds, entries)
    elif layout == "character":
        document = character_sheets(reader, kinds, entries)
    elif layout == "encounter":
        document = encounters(reader, full, kinds, entries)
    elif layout == "book" and full:
        document = book(reader, [], full)
    else:
        bases = [Reader(base, Pictures(compiled.files), private) for base in compiled.bases()]
        document = (screen if layout == "screen" else book)(reader, bases, full)
    document.language = word_of(reader.book.values, "language") or document.language
    document.warnings = list(pictures.warnings.values())
    return document


def rendered(document: Document, form: str, paper: str = "a4") -> bytes:
    """`form` is md, html or pdf. Raises `CompileError`."""
    if form == "pdf":
        return pdf(document, paper)
    return (html(document, paper) if form == "html" else printable(markdown(document))).encode()


def file_name(ruleset: model.Ruleset, layout: str, form: str) -> str:
    return f"{ruleset.id}.{form}" if layout == "book" else f"{ruleset.id}-{layout}.{form}"


def html_sheet(compiled: Compiled) -> str:
    """The book, as one HTML file. Raises `CompileError`."""
    return html(compose(compiled))


def entry_html(compiled: Compiled, entry: model.Entry | model.Modifier) -> str:
    """One thing by itself, private or not: an encounter's page, or else its card. A creature's is
    followed by those of its moves. Raises `CompileError`."""
    reader = Reader(compiled.program, Pictures(compiled.files), secrets=True)
    if isinstance(entry, model.Entry) and reader.sides(entry.kind):
        return html(encounter_pages(reader, [entry]))
    return html(deck(reader, [entry], []))
