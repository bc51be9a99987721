"""Rough sizes of text, for deciding what fits. A width of 1 is an average letter's."""

from __future__ import annotations

import math
import unicodedata
from collections.abc import Iterable, Sequence

from rulewright.sheets import document as doc
from rulewright.sheets.document import Block

TABLE_WIDTH = 64  # a column of a page, or a phone
PAGE_WIDTH = 134  # across both columns
CARD_WIDTH = 40
LONGEST_WORD = 24  # a longer one may be broken
_GUTTER = 2
_PICTURE_LINES = 9
_SPACING = {"": 0.35, "subtitle": 0.2, "fact": 0.15, "title": 0.9}
_WRITTEN_NAME = 24  # the room for a name in handwriting


def length(text: str) -> float:
    narrow = sum(map(text.count, " .,:;'!|()fijlrtI"))
    broad = sum(c.isupper() or c in "mw%<>+−—×" for c in text)
    double = 0 if text.isascii() else sum(unicodedata.east_asian_width(c) in "WF" for c in text)
    return 1.12 * len(text) - 0.45 * narrow + 0.45 * broad + 1.2 * double


def width(texts: Iterable[str]) -> float:
    """The least that a column of these texts needs, if they wrap between words."""
    words = (word[:LONGEST_WORD] for text in texts for word in text.split(" "))
    return _GUTTER + max(map(length, words), default=0)


def least_width(grid: doc.Grid) -> float:
    """What a table needs, for no word to run into the next column."""
    columns = zip(*([doc.plain(cell) for cell in row.cells] for row in grid.rows), strict=True)
    cells = list(columns) or [()] * len(grid.header)
    return sum(width([title, *texts]) for title, texts in zip(grid.header, cells, strict=True))


def shares(grid: doc.Grid, room: float = TABLE_WIDTH) -> list[float]:
    """How to divide a table's width among its columns."""
    if grid.shares:
        return grid.shares
    least, wanted = [], []
    for at, title in enumerate(grid.header):
        texts = [doc.plain(row.cells[at]) for row in grid.rows]
        least.append(width([title, *texts]) + (at == 0))
        least[-1] = max(least[-1], _WRITTEN_NAME) if grid.ruled and at == 0 else least[-1]
        texts += [title] if len(grid.header) <= 4 else []
        wanted.append(max(least[-1], _GUTTER + 1.1 * max(map(length, texts), default=0)))
    if (spare := room - sum(wanted)) >= 0:
        # Beside names, the other columns keep their places from one table to the next.
        named = grid.ruled or any(row.note or row.anchor for row in grid.rows)
        extra = min(spare / len(wanted), (6 if grid.ruled else 3) if named else spare)
        return [wanted[0] + spare - extra * (len(wanted) - 1), *(w + extra for w in wanted[1:])]
    # Short columns get what they want first, so that only running text wraps.
    spare = max(0, room - sum(least))
    given = list(least)
    order = sorted(range(len(least)), key=lambda at: wanted[at] - least[at])
    for rank, at in enumerate(order):
        fair = spare * math.sqrt(wanted[at]) / sum(math.sqrt(wanted[o]) for o in order[rank:])
        extra = min(wanted[at] - least[at], fair)
        given[at] += extra
        spare -= extra
    return given


def height(blocks: Sequence[Block], room: float) -> float:
    """In lines, when a line has the given width."""
    return sum(_height(block, room) for block in blocks)


def _height(block: Block, room: float) -> float:
    def lines(text: str, across: float = room) -> int:
        return math.ceil(length(text) / across / 0.93)

    match block:
        case doc.Paragraph(content=content, role=role):
            breaks = sum(getattr(part, "style", "") == "break" for part in content)
            return lines(doc.plain(content)) + 0.6 * breaks + _SPACING[role]
        case doc.Picture():
            return _PICTURE_LINES
        case doc.Heading(text=text):
            return 1.2 * lines(text, room / 1.3) + 0.8
        case doc.Items(items=items):
            return sum(height(item, room - 4) for item in items)
        case doc.Box(blocks=inside):
            return (
                height(inside, room) if block.style == "steps" else 2.5 + height(inside, room - 4)
            )
        case doc.Blanks(count=count):
            return 1.5 * count
        case doc.Figures():
            return 3.3
        case doc.Grid():
            columns = shares(block, room)
            widths = [max(1, each * room / sum(columns) - _GUTTER / 2) for each in columns]
            cells = (zip(map(doc.plain, row.cells), widths, strict=True) for row in block.rows)
            rows = sum(max(lines(*cell) for cell in row) + 0.3 for row in cells)
            rows = max(rows, 1.7 * len(block.rows)) if block.ruled else rows
            notes = [block.legend, *(row.note for row in block.rows)]
            return 2 + rows + sum(lines(doc.plain(note)) for note in notes)
        case doc.Verbatim(text=text):
            return sum(lines(line, room / 1.3) or 1 for line in text.split("\n")) + 0.35
    return 1
