"""Source text, and spans of it."""

from __future__ import annotations

import re
from bisect import bisect_right
from functools import cached_property
from typing import NamedTuple


class Source:
    """One decoded file, or an expression typed on the command line. Lines end in `\\n`."""

    def __init__(self, path: str, text: str, encoding: str = "utf_8") -> None:
        self.path = path
        self.encoding = encoding
        self.text = text

    @cached_property
    def line_starts(self) -> list[int]:
        return [0, *(match.end() for match in re.finditer("\n", self.text))]

    def position(self, offset: int) -> tuple[int, int]:
        """The line and column of an offset, both from 1, in characters."""
        line = bisect_right(self.line_starts, offset)
        return line, offset - self.line_starts[line - 1] + 1

    def shown_position(self, offset: int) -> tuple[int, int]:
        """Where its author sees that offset."""
        return self.position(offset)

    def place(self, offset: int) -> str:
        return "{}:{}:{}".format(self.path, *self.position(offset)) if self.text else self.path

    def line(self, number: int) -> str:
        start = self.line_starts[number - 1]
        end = self.text.find("\n", start)
        return self.text[start : end if end >= 0 else None]


class Worksheet(Source):
    """One sheet of a workbook, as CSV. `cells` has the row and column that start at each offset."""

    def __init__(self, path: str, text: str, title: str, cells: dict[int, tuple[int, int]]) -> None:
        super().__init__(path, text)
        self.title = title
        self._starts, self._cells = list(cells) or [0], list(cells.values()) or [(1, 1)]

    def shown_position(self, offset: int) -> tuple[int, int]:
        return self._cells[bisect_right(self._starts, offset) - 1]

    def cell(self, offset: int) -> str:
        """Like `B3`."""
        from openpyxl.utils import get_column_letter

        row, column = self.shown_position(offset)
        return f"{get_column_letter(column)}{row}"

    def place(self, offset: int) -> str:
        return f"{self.path}, sheet {self.title}, cell {self.cell(offset)}"

    def span_of(self, row: int, column: int) -> Span:
        start = self._starts[self._cells.index((row, column))]
        return Span(self, start, start)


class Span(NamedTuple):
    source: Source
    start: int
    end: int

    @property
    def text(self) -> str:
        return self.source.text[self.start : self.end]

    @property
    def position(self) -> tuple[int, int]:
        return self.source.position(self.start)

    def to(self, last: Span) -> Span:
        return Span(self.source, self.start, last.end)

    def __reduce__(self) -> tuple[object, ...]:
        # A cached tree has many thousands, and this way loading one runs no Python.
        return tuple.__new__, (Span, tuple(self))

    @classmethod
    def of_file(cls, path: str) -> Span:
        """The place of a fault in a file as a whole."""
        return cls(Source(path, ""), 0, 0)


NOWHERE = Span.of_file("")
