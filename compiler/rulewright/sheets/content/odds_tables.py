"""An `odds` declaration as tables of chances."""

from __future__ import annotations

import math
from collections.abc import Sequence
from fractions import Fraction
from typing import Any, NamedTuple

from rulewright import model
from rulewright.describe.english import NOTHING, span_of
from rulewright.diagnostics import Code, CompileError, Diagnostic
from rulewright.load import Program
from rulewright.probability import Distribution, distribution
from rulewright.probability.report.charts import defaults_taken
from rulewright.probability.result import in_order
from rulewright.runtime import RuleError
from rulewright.sheets import document as doc
from rulewright.sheets.content.ruleset_reader import Reader
from rulewright.sheets.content.topics import topic
from rulewright.sheets.document import Block
from rulewright.sheets.sizes import TABLE_WIDTH, width

_MOST_CELLS = 400
_FEW_OUTCOMES = 6  # that go across the top
_MOST_OUTCOMES = 25  # of a number; with more, the table gives its mean


class _Cell(NamedTuple):
    place: tuple[Any, ...]  # a value for each axis
    odds: Distribution


def odds_blocks(reader: Reader, table: model.OddsTable) -> list[Block]:
    try:
        cells = _cells(reader, table)
    except RuleError as error:
        fault = Diagnostic(Code.RULE_FAILED, table.span, f"{table.name}: {error}")
        raise CompileError([fault]) from None
    axes = [reader.speller.title(axis.variable.name) for axis in table.axes if axis.variable]
    if not cells:
        return []
    blocks: list[Block] = [] if cells[0].odds.fields else list(_grids(reader, axes, cells))
    for name in cells[0].odds.fields:
        blocks.append(doc.Paragraph([doc.Styled("lead", [f"{reader.speller.title(name)}."])]))
        blocks += _grids(reader, axes, [_Cell(c.place, c.odds.fields[name]) for c in cells])
    caveats = []
    if trials := min((cell.odds.trials for cell in cells if cell.odds.trials), default=0):
        caveats.append(f"Estimated from {trials:,} trials.")
    if any(cell.odds.failures or cell.odds.endless for cell in cells):
        caveats.append("The rest of the time, the rules give no result.")
    if taken := defaults_taken((cell.odds for cell in cells), reader.speller.title):
        caveats.append(taken)
    blocks += [doc.Paragraph([doc.quiet(" ".join(caveats))])] if caveats else []
    return topic(reader, table, blocks)


def places_of(program: Program, table: model.OddsTable) -> list[dict[model.Variable, object]]:
    """A value for each axis, for each cell."""
    places: list[dict[model.Variable, object]] = [{}]
    for axis in table.axes:
        assert axis.variable
        places = [
            {**place, axis.variable: value}
            for place in places
            for value in program.evaluate(axis.value, place)
        ]
        if len(places) > _MOST_CELLS:
            raise RuleError(f"This table is too large to print; the limit is {_MOST_CELLS} cells.")
    return places


def _cells(reader: Reader, table: model.OddsTable) -> list[_Cell]:
    cells = [
        _Cell(tuple(place.values()), distribution(reader.program, table.value, place))
        for place in places_of(reader.program, table)
    ]
    for cell in cells:
        if cell.odds.failures and not cell.odds.outcomes:
            raise RuleError(next(iter(cell.odds.failures)))
    return cells


def _grids(reader: Reader, axes: Sequence[str], cells: Sequence[_Cell]) -> list[doc.Grid]:
    outcomes = _outcomes(cells)
    if all(isinstance(outcome, bool) for outcome in outcomes):
        chances = [_percent(cell.odds.outcomes.get(True, 0)) for cell in cells]
        return _by_place(reader, axes, cells, "Chance", chances)
    are_numbers = all(type(outcome) in (int, Fraction) for outcome in outcomes)
    if are_numbers and axes and (len(axes) > 1 or len(outcomes) > _MOST_OUTCOMES):
        grids = _by_place(reader, axes, cells, "Mean", [_mean(cell.odds) for cell in cells])
        grids[-1].legend += ["Each figure is a mean."] if len(axes) > 1 else []
        return grids
    if not axes:
        return _spread(reader, cells[0].odds, are_numbers)
    figures = [
        (_words(reader, place), _words(reader, outcome), _percent(odds.outcomes.get(outcome, 0)))
        for place, odds in cells
        for outcome in outcomes
    ]
    if len(outcomes) > max(len(cells), _FEW_OUTCOMES):
        return _crossed("Result", ", ".join(axes), [(b, a, figure) for a, b, figure in figures])
    return _tables(", ".join(axes), _rows(figures))


def _spread(reader: Reader, odds: Distribution, are_numbers: bool) -> list[doc.Grid]:
    """A row for each outcome, or for each band of them if there are many numbers."""
    outcomes, tails = list(odds.outcomes), odds.at_least
    size = math.ceil(len(outcomes) / _MOST_OUTCOMES) if are_numbers else 1
    rows = {}
    for band in (outcomes[at : at + size] for at in range(0, len(outcomes), size)):
        row = {"Chance": _percent(sum(odds.outcomes[outcome] for outcome in band))}
        if are_numbers:
            rows[span_of(band[0], band[-1])] = row | {"At least": _percent(tails[band[0]])}
        else:
            rows[_words(reader, band[0])] = row
    return _tables("Result", rows)


def _by_place(
    reader: Reader, axes: Sequence[str], cells: Sequence[_Cell], title: str, figures: Sequence[str]
) -> list[doc.Grid]:
    """One figure for each cell."""
    names = [[_words(reader, value) for value in cell.place] or ["Yes"] for cell in cells]
    triples = [(n[0], n[1] if n[1:] else title, f) for n, f in zip(names, figures, strict=True)]
    if len(axes) > 1:
        return _crossed(axes[0], axes[1], triples)
    return _tables(axes[0] if axes else "Result", _rows(triples))


def _crossed(down: str, across: str, figures: Sequence[tuple[str, str, str]]) -> list[doc.Grid]:
    """Numbers across the top take their name, if there is room; otherwise the corner has it."""
    if not any(column[:1].isalpha() for _, column, _ in figures):
        named = _tables(down, _rows([(a, f"{across} {b}", figure) for a, b, figure in figures]))
        if len(named) == 1:
            return named
    return _tables(f"{down}\u00a0↓ {across}\u00a0→", _rows(figures))


def _rows(figures: Sequence[tuple[str, str, str]]) -> dict[str, dict[str, str]]:
    rows: dict[str, dict[str, str]] = {}
    for row, column, figure in figures:
        rows.setdefault(row, {})[column] = figure
    return rows


def _words(reader: Reader, value: object) -> str:
    return doc.plain(reader.value(value)) or NOTHING


def _outcomes(cells: Sequence[_Cell]) -> list[Any]:
    return list(in_order((value, 0) for cell in cells for value in cell.odds.outcomes))


def _tables(corner: str, rows: dict[str, dict[str, str]]) -> list[doc.Grid]:
    """One table, or several if its columns would not fit side by side."""
    columns = list(dict.fromkeys(column for row in rows.values() for column in row))
    room = TABLE_WIDTH - width([corner, *rows])
    needed = sum(width([column, "99%"]) for column in columns)
    size = math.ceil(len(columns) / math.ceil(needed / max(room, 1)))
    return [
        doc.Grid(
            [corner, *(some := columns[start : start + size])],
            [
                _row(name, [row.get(column, NOTHING) for column in some])
                for name, row in rows.items()
            ],
            [False, *(True for _ in some)],
        )
        for start in range(0, len(columns), size)
    ]


def _row(name: str, figures: Sequence[str]) -> doc.Row:
    cells: list[doc.Line] = [[figure] for figure in figures]
    return doc.Row([[doc.strong(name)], *cells])


def _mean(odds: Distribution) -> str:
    return f"{float(odds.mean or 0):.1f}".replace("-", "−")


def _percent(chance: Any) -> str:
    """To the nearest point, but never 0% or 100% of something that is not certain."""
    if chance == 0:
        return NOTHING
    points = int(chance * 200 + 1) // 2
    return (
        "<1%" if points == 0 else ">99%" if points == 100 and chance < 1 - 1e-12 else f"{points}%"
    )
