"""One sheet of a workbook, as the CSV that it would be saved as, which knows its cells' names."""

from __future__ import annotations

import io
import warnings
import zipfile
from collections.abc import Iterator, Sequence
from typing import Any

from rulewright.diagnostics import (
    Code,
    CompileError,
    Span,
    Worksheet,
    did_you_mean,
    quoted,
    refusal,
)
from rulewright.runtime.labels import _label_key
from rulewright.syntax import tree
from rulewright.syntax.data import fault
from rulewright.syntax.decoding import MOST_BYTES

_MOST_UNPACKED = 5 * MOST_BYTES
_Cells = dict[tuple[int, int], Any]  # by row and column, both from 1


def read_worksheet(
    path: str, data: bytes, include: tree.Include, name_keys: Sequence[str]
) -> Worksheet:
    """Raises `CompileError`."""
    values = _sheets(path, data, results=True)
    title = _chosen(values, include, name_keys)
    formulas = _sheets(path, data, results=False)[title]
    texts = {place: _text(cell.value) for place, cell in values[title].items()}
    # A formula whose result is an empty text has that type; one that was never run has none.
    unknown = [
        p
        for p in formulas
        if not texts.get(p) and getattr(values[title].get(p), "data_type", "n") == "n"
    ]
    texts |= {place: str(formulas[place].value) for place in unknown}
    sheet = _as_csv(path, title, texts)
    if unknown:
        hint = "Open the workbook in a spreadsheet program, and save it again."
        raise fault(sheet.span_of(*unknown[0]), "This formula's result is not in the file.", hint)
    for place, cell in values[title].items():
        if cell.data_type == "e":
            raise fault(sheet.span_of(*place), f"This cell has the error {cell.value}.")
    return sheet


def _sheets(path: str, data: bytes, results: bool) -> dict[str, _Cells]:
    """The cells of each sheet that have a value or a formula."""
    from openpyxl import load_workbook

    try:
        if (
            sum(part.file_size for part in zipfile.ZipFile(io.BytesIO(data)).infolist())
            > _MOST_UNPACKED
        ):
            message = (
                f"This workbook is too large; the limit is {_MOST_UNPACKED // 10**6} MB, unpacked."
            )
            raise refusal(Code.LIMIT, Span.of_file(path), message)
        with warnings.catch_warnings(action="ignore"):  # of features that hold no values
            book = load_workbook(io.BytesIO(data), read_only=True, data_only=results)
            return {sheet.title: dict(_filled(sheet)) for sheet in book.worksheets}
    except CompileError:
        raise
    except Exception:  # a damaged file can fail anywhere in zipfile, the XML parser or openpyxl
        hint = "Save it again as an Excel workbook (.xlsx) without a password, or as CSV."
        raise fault(Span.of_file(path), "I can't read this as a workbook.", hint) from None


def _filled(sheet: Any) -> Iterator[tuple[tuple[int, int], Any]]:
    sheet.reset_dimensions()  # some programs state them wrongly
    for row in sheet.iter_rows():
        for cell in row:
            if cell.value is not None or cell.data_type != "n":
                yield (cell.row, cell.column), cell


def _chosen(sheets: dict[str, _Cells], include: tree.Include, name_keys: Sequence[str]) -> str:
    """The one that is asked for, or is called after the kind, or is alone in having entries."""
    titles = {_label_key(title): title for title in sheets}
    if asked := include.sheet:
        if title := titles.get(_label_key(asked.text)):
            return title
        message, hint = (
            f"This workbook has no sheet `{asked.text}`.",
            did_you_mean(asked.text, sheets),
        )
        raise refusal(Code.DATA, asked.span, message, hint)
    kind = _label_key(include.kind.text)
    if title := titles.get(kind) or titles.get(f"{kind}s"):
        return title
    words = {
        title: {_label_key(str(cell.value)) for cell in cells.values()}
        for title, cells in sheets.items()
    }
    having = ([title for title in sheets if key in words[title]] for key in name_keys)
    tables: list[str] = next(filter(None, having), [])
    if len(tables) > 1:
        fix = f'{include.name.span.text} sheet "{tables[0]}"'
        message = f"The entries could be on the sheet {quoted(tables)}."
        error = refusal(
            Code.AMBIGUOUS, include.name.span, message, f"Say which: `include {fix} as …`."
        )
        raise CompileError(each._replace(fix=fix) for each in error.diagnostics)
    return next(iter([*tables, *(title for title in sheets if sheets[title]), *sheets]))


def _text(value: object) -> str:
    if isinstance(value, bool):
        return str(value).upper()
    if isinstance(value, float):
        return f"{value:.15g}"  # the digits that a spreadsheet shows
    text = "" if value is None else str(value)
    return text.replace("\r\n", "\n").replace("\r", "\n").strip()


def _as_csv(path: str, title: str, texts: dict[tuple[int, int], str]) -> Worksheet:
    """Rows and columns with nothing in them are left out."""
    filled = {place: text for place, text in texts.items() if text}
    rows, columns = (sorted({place[axis] for place in filled}) for axis in (0, 1))
    if len(rows) * len(columns) > MOST_BYTES:
        message = f"This sheet has too many cells; the limit is {MOST_BYTES:,}."
        raise refusal(Code.LIMIT, Span.of_file(path), message)
    pieces, starts, offset = [], {}, 0
    for row in rows:
        for column in columns:
            text = filled.get((row, column), "")
            if any(mark in text for mark in ',"“\n'):
                text = '"' + text.replace('"', '""') + '"'
            starts[offset] = row, column
            pieces.append(text + ("\n" if column == columns[-1] else ","))
            offset += len(pieces[-1])
    return Worksheet(path, "".join(pieces), title, starts)
