"""A spreadsheet's text, with the place of each cell, which the `csv` module does not keep."""

from __future__ import annotations

import re
from collections.abc import Iterator, Sequence
from functools import cache
from itertools import islice

from rulewright.diagnostics import Code, CompileError, Diagnostic, Note, Source, Span, Worksheet
from rulewright.runtime.labels import _label_key
from rulewright.syntax import tree
from rulewright.syntax.data import fault

Row = list[tree.Cell]

_SEPARATORS = {",": "comma", ";": "semicolon", "\t": "tab", "|": "bar"}
_MOST_TITLE_ROWS = 50
_TOTALS = ("total", "totals", "sum", "grandtotal", "subtotal")
_GUARDED = re.compile(r"""="([^"]*)"|'([-+=@].*)""", re.S)  # from being taken for a formula


def read_csv(source: Source, name_keys: Sequence[str], warnings: list[Diagnostic]) -> tree.Expr:
    """A list with a record for each row. Its keys are the cells of the header."""
    separator, place = _find_header(source, name_keys)
    rows = list(_rows(source, separator))
    header, keys = rows[place], _keys(rows[place])
    # A long sheet may repeat its header on each page.
    body = [r for r in rows[place + 1 :] if _filled(r) and _keys(r) != keys and not _is_comment(r)]
    above = list(_rows_above(header, rows[:place]))
    faults = [
        *(each for each in above if each.severity == "error"),
        *_repeated_columns(header),
        *_cells_without_heading(header, body, separator),
        *_totals(header, body),
    ]
    if faults:
        raise CompileError(faults)
    warnings += above
    return tree.ListOf(Span(source, 0, len(source.text)), [_record(header, row) for row in body])


def _record(header: Row, row: Row) -> tree.Record:
    cells = zip(header, row, strict=False)
    return tree.Record(_span(row), [tree.Argument(c.span, k, c) for k, c in cells if k.text], [])


def _find_header(source: Source, name_keys: Sequence[str]) -> tuple[str, int]:
    """The separator, and which row is the header: the first with `name` among other cells."""
    found, failure = [], None
    for separator in "," if isinstance(source, Worksheet) else _SEPARATORS:
        try:
            for place, row in enumerate(islice(_rows(source, separator), _MOST_TITLE_ROWS)):
                if doubts := [at for at, key in enumerate(name_keys) if key in _keys(row)]:
                    rank = (_filled(row) == 1, doubts[0], row[0].span.start, -_filled(row))
                    found.append((rank, separator, place))
        except CompileError as error:
            failure = failure or error
    if found:
        return min(found, key=lambda each: each[0])[1:]
    start = len(source.text) - len(source.text.lstrip())
    first_line = Span(source, start, start + len(source.text[start:].partition("\n")[0]))
    hint = "The header names each column: `name`, the kind's fields, `about` and `with`."
    hint += "\nIf the names have another heading, end the `include` with `{ name: Heading }`."
    raise failure or fault(
        first_line, f"I can't find a header row with a `{name_keys[0]}` column.", hint
    )


@cache
def _cell_pattern(separator: str) -> re.Pattern[str]:
    mark = re.escape(separator)
    gap = rf"[^\S\n{mark}]*+"
    return re.compile(
        rf'{gap}(?:"(?P<quoted>(?:[^"]++|"")*+)"'
        rf"|“(?P<curly>[^“”\n{mark}]*+{mark}[^“”\n]*+)”"
        rf'|(?P<plain>(?:"[^"\n{mark}]*+"|(?!"))[^\n{mark}]*+)){gap}(?P<end>{mark}|\n|\Z)'
    )


def _rows(source: Source, separator: str) -> Iterator[Row]:
    text, pattern = source.text, _cell_pattern(separator)
    at, row = 0, list[tree.Cell]()
    while at < len(text) or row:
        match = pattern.match(text, at)
        if match is None:
            quote = text.index('"', at)
            message = "This quote is not closed at the end of its cell."
            hint = 'Inside a quoted cell, a quote is written twice: "".'
            raise fault(Span(source, quote, quote + 1), message, hint)
        form = next(name for name in ("quoted", "curly", "plain") if match[name] is not None)
        words = match[form].strip()
        start = match.start(form) + len(match[form]) - len(match[form].lstrip())
        span = Span(source, start, start + len(words))
        words = words.replace('""', '"') if form == "quoted" else words
        if guarded := _GUARDED.fullmatch(words):
            words = guarded[1] or guarded[2] or ""
        row.append(tree.Cell(span, words, decimal_comma=separator == ";"))
        at = match.end()
        if match["end"] != separator:
            yield row
            row = []


def _rows_above(header: Row, rows: list[Row]) -> Iterator[Diagnostic]:
    hint = "Move the header to the top. Only a title of one cell may stand above it."
    for row in rows:
        if 2 < _filled(header) <= _filled(row):
            yield Diagnostic(Code.DATA, _span(row), "This row is above the header.", hint)
        elif _filled(row) > 1:
            first = next(cell.text for cell in row if cell.text)
            message = f"The row `{first}` is above the header, so it is left out."
            yield Diagnostic(Code.DATA_LEFT_OUT, _span(row), message, hint)


def _cells_without_heading(header: Row, body: list[Row], separator: str) -> Iterator[Diagnostic]:
    headed = {at for at, cell in enumerate(header) if cell.text}
    hint = f"Give it a heading. A cell with a {_SEPARATORS[separator]} in it needs quotes."
    for row in body:
        if loose := [cell for at, cell in enumerate(row) if cell.text and at not in headed]:
            yield Diagnostic(Code.DATA, loose[0].span, "This cell's column has no heading.", hint)


def _totals(header: Row, body: list[Row]) -> Iterator[Diagnostic]:
    """Where every field has a default, such a row would pass for an entry."""
    label, *rest = [cell for cell in body[-1] if cell.text] if len(body) > 1 else header
    figures_only = not any(letter.isalpha() for cell in rest for letter in cell.text)
    if _label_key(label.text).rstrip(":") in _TOTALS and figures_only:
        hint = "Delete it. If it is an entry, move it up a row."
        yield Diagnostic(Code.DATA, label.span, "This last row looks like a total.", hint)


def _repeated_columns(header: Row) -> Iterator[Diagnostic]:
    seen: dict[str, tree.Cell] = {}
    for cell in header:
        if cell.text and (first := seen.setdefault(_label_key(cell.text), cell)) is not cell:
            note = Note(first.span, "The first is here.")
            message = f"Two columns are called `{cell.text}`."
            yield Diagnostic(Code.DUPLICATE, cell.span, message, notes=(note,))


def _keys(row: Row) -> list[str]:
    return [_label_key(cell.text) for cell in row if cell.text]


def _filled(row: Row) -> int:
    return sum(bool(cell.text) for cell in row)


def _is_comment(row: Row) -> bool:
    return row[0].text.startswith("# ") and _filled(row) == 1


def _span(row: Row) -> Span:
    return row[0].span.to(row[-1].span)
