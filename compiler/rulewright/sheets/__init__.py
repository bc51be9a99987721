"""References to print: a layout makes one document, and each form is written from that."""

from __future__ import annotations

from collections.abc import Sequence
from typing import Protocol

from rulewright.load import Program
from rulewright.sheets.content.ruleset_reader import Reader
from rulewright.sheets.document import Document
from rulewright.sheets.layouts.book import book
from rulewright.sheets.layouts.cards import cards
from rulewright.sheets.layouts.character import character_sheets
from rulewright.sheets.layouts.screen import screen
from rulewright.sheets.render.html import html
from rulewright.sheets.render.markdown import markdown
from rulewright.sheets.render.pdf import pdf

__all__ = ["Document", "compose", "html_sheet", "rendered"]


class Compiled(Protocol):
    program: Program

    def bases(self) -> list[Program]: ...


def compose(
    compiled: Compiled,
    layout: str = "book",
    full: bool = False,
    kinds: Sequence[str] = (),
    entries: Sequence[str] = (),
) -> Document:
    """`kinds` and `entries` are for cards and character sheets. Raises `CompileError`."""
    reader = Reader(compiled.program)
    if layout == "cards":
        return cards(reader, full, kinds, entries)
    if layout == "character":
        return character_sheets(reader, kinds, entries)
    bases = [] if full else [Reader(base) for base in compiled.bases()]
    return (screen if layout == "screen" else book)(reader, bases, full)


def rendered(document: Document, form: str, paper: str = "a4") -> bytes:
    """`form` is md, html or pdf. Raises `CompileError`."""
    if form == "pdf":
        return pdf(document, paper)
    return (html(document, paper) if form == "html" else markdown(document)).encode()


def html_sheet(compiled: Compiled) -> str:
    """The book, as one HTML file. Raises `CompileError`."""
    return html(compose(compiled))
