"""Paragraphs and tables in a fixed-width font, where a character takes two places, one or none."""

from __future__ import annotations

import csv
import io
import json
import os
import re
import shlex
import textwrap
from collections.abc import Container, Iterable, Sequence
from itertools import zip_longest

WIDTH = 100
_WIDEST_COLUMN = 32

_UNPRINTABLE = re.compile("[\0-\x08\x0b-\x1f\x7f-\x9f\u202a-\u202e\u2066-\u2069\ud800-\udfff]")
_FORMULA = re.compile(r"\A(?=\s*[-+=@])(?![-+]?[0-9]+(?:[./][0-9]+)?(?:e[-+][0-9]+)?\Z)")


def display_width(text: str) -> int:
    if text.isascii():
        return len(text)
    import wcwidth  # its tables take as long to load as a small ruleset does to check

    return wcwidth.width(text)


def wrapped(text: str, indent: str = "", hang: str | None = None) -> list[str]:
    return _wrap(text, WIDTH, indent, indent if hang is None else hang, at_hyphens=False)


def paragraphs(markdown: str, indent: str = "") -> list[str]:
    """Prose wrapped anew. A list or a table keeps its lines."""
    lines: list[str] = []
    for block in filter(None, markdown.strip().split("\n\n")):
        rows = block.split("\n")
        laid_out = any(row.lstrip().startswith(("- ", "* ", "|", "1. ")) for row in rows)
        lines += ["", *([indent + row for row in rows] if laid_out else wrapped(block, indent))]
    return lines[1:]


def columns(
    rows: Sequence[Sequence[str]], indent: str = "", right: Container[int] = (), wrap: bool = False
) -> list[str]:
    """A table, with the columns in `right` set to the right. A cell may have several lines."""
    cells = [[cell.split("\n") for cell in row] for row in rows]
    widths = [
        max(display_width(line) for cell in column for line in cell)
        for column in zip(*cells, strict=True)
    ]
    if wrap:
        widths = [min(_WIDEST_COLUMN, width) for width in widths[:-1]]
        widths.append(max(_WIDEST_COLUMN, WIDTH - len(indent) - sum(widths) - 2 * len(widths)))
        cells = [list(map(_fitted, row, widths)) for row in cells]

    def padded(at: int, text: str) -> str:
        gap = " " * (widths[at] - display_width(text))
        return gap + text if at in right else text + gap

    return [
        (indent + "  ".join(padded(*each) for each in enumerate(line))).rstrip()
        for row in cells
        for line in zip_longest(*row, fillvalue="")
    ]


def table(rows: Sequence[Sequence[str]]) -> list[str]:
    """Columns that are indented, and wrapped to fit the page."""
    return columns(rows, "  ", wrap=True)


def titled(title: str, lines: Sequence[str]) -> list[str]:
    """A part of an answer, or nothing if it would be empty."""
    return ["", title, *lines] if lines else []


def names(title: str, found: Iterable[str]) -> list[str]:
    return titled(title, wrapped(", ".join(dict.fromkeys(found)), "  "))


def _fitted(cell: list[str], width: int) -> list[str]:
    return [line for part in cell for line in _wrap(part, max(width, 1), "", "  ", at_hyphens=True)]


def _wrap(text: str, width: int, first: str, later: str, at_hyphens: bool) -> list[str]:
    wrap = textwrap.wrap
    if display_width(text) != len(text):
        from wcwidth import wrap
    return wrap(
        text,
        width,
        initial_indent=first,
        subsequent_indent=later,
        break_long_words=False,
        break_on_hyphens=at_hyphens,
    )


def printable(text: str) -> str:
    """Users' text without what would drive a terminal, or turn the text around it back to front."""
    return text if text.isprintable() else _UNPRINTABLE.sub("\ufffd", text)


def json_text(document: object) -> str:
    """Letters of any alphabet stay readable, and what is not printable is escaped."""
    text = json.dumps(document, indent=2, ensure_ascii=False)
    return _UNPRINTABLE.sub(lambda found: f"\\u{ord(found[0]):04x}", text)


def csv_text(rows: Iterable[Iterable[object]], line_end: str = "\n") -> str:
    """A cell that a spreadsheet would run as a formula is marked as a text."""
    text = io.StringIO()
    cells = ([_FORMULA.sub("'", printable(str(cell))) for cell in row] for row in rows)
    csv.writer(text, lineterminator=line_end).writerows(cells)
    return text.getvalue()


def shell_word(word: str) -> str:
    """One word of a command to type. Double quotes mean the same in every system's shell."""
    if re.fullmatch(rf"[-\w.,/:={re.escape(os.sep)}]+", word):
        return word
    is_unix = os.sep == "/"
    return shlex.quote(word) if is_unix and re.search(r'["$`\\!]', word) else f'"{word}"'
