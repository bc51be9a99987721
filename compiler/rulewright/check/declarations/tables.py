"""Checks a table: its rows, and that they have no gap or overlap."""

from __future__ import annotations

import math
import re
from collections.abc import Sequence

from rulewright import model
from rulewright.check.declarations.table_bodies import body_of
from rulewright.check.expressions.dice_traps import warn_of_rolled_number, warn_of_unrolled_dice
from rulewright.check.expressions.known_dice import totals_of
from rulewright.check.scoping import labels
from rulewright.check.scoping.conversion import counts_as_int, dashed_range, describe, is_scale
from rulewright.check.scoping.scope import Scope
from rulewright.check.scoping.written_types import whole_number
from rulewright.diagnostics import Code, Note, Span, listing
from rulewright.runtime.dice import _dice, _digits
from rulewright.syntax import tree
from rulewright.syntax.errors import notation
from rulewright.syntax.spacing import nodes

_MOST_COLUMNS = 1000
_Run = tuple[float, float]  # of numbers, by its ends
_Stretch = tuple[float, float, Span]


def check_table(outer: Scope, table: model.Table, node: tree.Table) -> None:
    world, before = outer.world, outer.world.faults
    if table.result is model.UNKNOWN or not _find_keys(outer, table, node):  # it has been reported
        return
    type_ = table.keys[0].type
    by_number = _is_by_number(type_)
    for unit, written in [(outer.unit, node), *world.items[table].extensions]:
        assert isinstance(written, tree.Table)
        scope = Scope(world, unit, table, None, table.parameters)
        scope.may_roll = True
        for row in written.rows:
            keys = [_key(Scope(world, unit, table), key, type_, by_number) for key in row.keys]
            table.rows.append(model.Row(row.span, keys, _result(scope, table, row.value), unit.id))
    table.rows.sort(key=lambda row: not row.keys)
    rest = [row for row in table.rows if not row.keys]
    for extra in rest[1:]:
        _overlap(outer, extra.span, rest[0].span)
    if world.faults == before:
        _check_cover(outer, table, has_else=bool(rest))
    if world.faults == before:
        table.body = body_of(table)


def _is_by_number(type_: model.Type) -> bool:
    return counts_as_int(type_) and type_ is not model.POOL


def _find_keys(outer: Scope, table: model.Table, node: tree.Table) -> bool:
    """A parameter that the dice read, such as a bonus, is no key."""
    world, before = outer.world, outer.world.faults
    table.keys = list(table.parameters)
    if node.dice:
        scope = Scope(world, outer.unit, table, None, table.parameters)
        table.dice = _dice_of(scope, node.dice)
        warn_of_rolled_number(scope, table.dice)
        world.impure.add(table)
        read = model.free_variables(table.dice)
        rolled = model.Variable(node.dice.span, "rolled", model.INT)
        table.keys = [rolled, *(key for key in table.keys if key not in read)]
    for extra in table.keys[2:3]:
        hint = "For more, write a rule that chooses among tables."
        world.error(Code.ARGUMENTS, extra.span, "A table has at most two keys.", hint)
    type_ = table.keys[0].type
    if type_ is model.UNKNOWN:
        world.invalid(table.span)
    elif not (
        _is_by_number(type_)
        or isinstance(type_, labels.LabelType)
        or type_ in (model.TEXT, model.BOOL)
    ):
        world.error(Code.TYPE, table.keys[0].span, f"A table can't look up {describe(type_)}.")
    if len(table.keys) == 2:
        table.columns = _columns(outer, table.keys[1])
    return world.faults == before


def _dice_of(scope: Scope, node: tree.Expr) -> model.Expr:
    if any(isinstance(part, tree.Unary) and part.operator == "roll" for part in nodes(node)):
        hint = notation.for_a_table(node.span.text)
        return scope.world.error(Code.TYPE, node.span, "These dice are rolled already.", hint)
    return scope.check(node, model.DICE, "What is rolled")


def _columns(scope: Scope, key: model.Variable) -> list[model.Expr]:
    span, type_ = key.span, key.type
    columns: list[model.Expr] = []
    match type_:
        case model.Enum(values=values):
            columns = [
                model.Label(span, type_, each) for each in values if not scope.came_later(each)
            ]
        case model.Kind(entries=entries):
            columns = [
                model.EntryRef(span, type_, each)
                for each in entries
                if scope.sees(each) and not scope.came_later(each)
            ]
        case model.IntRange(low=int(low), high=int(high)) if high - low < _MOST_COLUMNS:
            columns = [model.Literal(span, model.INT, each) for each in range(low, high + 1)]
        case model.BOOL:
            columns = [model.Literal(span, type_, each) for each in (False, True)]
    if type_ is model.UNKNOWN:
        scope.world.invalid(span)
    elif not columns:
        message = "A table has a column for each value of its second key, so it needs just a few."
        hint = "Use an enum, a scale, a kind with entries, `bool`, or a range like `1..6`."
        scope.world.error(Code.TYPE, span, message, hint)
    return columns


def _result(scope: Scope, table: model.Table, node: tree.Expr) -> model.Expr:
    if not table.columns:
        return _cell(scope, table, node, "The result")
    if isinstance(node, tree.ListOf) and len(node.items) == len(table.columns):
        cells = [_cell(scope, table, cell, "A cell") for cell in node.items]
        return model.ListOf(node.span, model.ListType(table.result), cells)
    found = f", but this one has {len(node.items)}" if isinstance(node, tree.ListOf) else ""
    message = f"A row needs {len(table.columns)} cells, one for each `{table.keys[1].name}`{found}."
    order = listing(map(model.key_name, table.columns), "and")
    hint = f"Put them in square brackets, in this order: {order}."
    return scope.world.error(Code.TABLE_GAP, node.span, message, hint)


def _cell(scope: Scope, table: model.Table, node: tree.Expr, what: str) -> model.Expr:
    cell = scope.check(node, table.result, what)
    warn_of_unrolled_dice(scope, cell)
    return cell


def _check_cover(scope: Scope, table: model.Table, has_else: bool) -> None:
    type_, keys = table.keys[0].type, [key for row in table.rows for key in row.keys]
    hint = "Add a row, or `else => …` for all the rest."
    if not _is_by_number(type_):
        gaps = _label_gaps(scope, keys, type_)
    else:
        thrown = totals_of(table.dice) if table.dice else None
        missing = _number_gaps(scope, keys, type_)
        if thrown:
            _warn_of_unthrown(scope, table, keys, thrown)
            missing = _among(missing, thrown)
        if missing and not _among(missing, _digit_runs(table, thrown)):
            if table.dice:
                digits = table.dice.span.text
                hint = f"To read dice as digits, roll `digits({len(digits) - 1}d{digits[-1]})`."
            else:
                missing, table.complete = [], has_else
        elif any(_stretch(key)[:2] == (0, 0) for key in keys):
            for top in (top for top in (10, 100) if (top, top) in missing):
                hint = f"A d{top} shows 1 to {top}, so write `{top}` for `{str(top)[1:]}`."
        gaps = [_gap(low, high, type_) for low, high in missing]
    if gaps and not has_else:
        message = f"`{table.name}` has no row for {listing(gaps)}."
        scope.world.error(Code.TABLE_GAP, table.span, message, hint)


def _among(gaps: Sequence[_Run], wanted: Sequence[_Run]) -> list[_Run]:
    both = ((max(gap[0], run[0]), min(gap[1], run[1])) for gap in gaps for run in wanted)
    return [(low, high) for low, high in both if low <= high]


def _digit_runs(table: model.Table, thrown: Sequence[_Run] | None) -> Sequence[_Run]:
    """What a d66 or its like can show, if the key is `11..66` or the die is written `d66`."""
    type_, written = table.keys[0].type, ""
    if isinstance(type_, model.IntRange) and str(type_.low) == "1" * len(str(type_.high)):
        written = f"d{type_.high}"
    elif thrown and table.dice:
        written = table.dice.span.text
    if not re.fullmatch(r"d([2-9])\1{1,2}", written):
        return [(-math.inf, math.inf)]
    faces = _digits(_dice(len(written) - 1, int(written[-1])))._groups[0][1].faces
    return [(face, face) for face in faces]


def _warn_of_unthrown(
    scope: Scope, table: model.Table, keys: list[model.Expr], thrown: Sequence[_Run]
) -> None:
    assert table.dice
    for key in keys:
        low, high, span = _stretch(key)
        if low <= high and not _among([(low, high)], thrown):
            message = f"This row is never used, since `{table.dice.span.text}` can't throw it."
            scope.world.report.add(Code.UNREACHABLE, span, message)


def _key(scope: Scope, node: tree.Expr, type_: model.Type, by_number: bool) -> model.Expr:
    if by_number and isinstance(node, tree.Range):
        if re.fullmatch(r"0*[1-9][0-9]* ?\.\. ?0+", node.span.text) and (
            fix := dashed_range(node.span.text)
        ):
            hint = f"A die's highest face is written in full: `{fix}`."
            scope.world.error(Code.OUT_OF_RANGE, node.span, "This range is empty.", hint, fix=fix)
        ends = [end and _number(scope, end, type_) for end in (node.low, node.high)]
        return model.Range(node.span, model.ListType(model.INT), *ends)
    if by_number:
        return _number(scope, node, type_)
    key = scope.check(node, type_, "A key")
    if isinstance(key, model.Literal | model.Label | model.EntryRef | model.Invalid):
        return key
    return scope.world.error(Code.TYPE, node.span, "A key has to be written out.")


def _number(scope: Scope, node: tree.Expr, type_: model.Type) -> model.Expr:
    if is_scale(type_) and labels.needs_hint(scope, node):
        label = scope.check(node, type_)
        if isinstance(label, model.Invalid):
            return label
        value = label.value.number if isinstance(label, model.Label) else whole_number(scope, node)
    else:
        value = whole_number(scope, node)
    return model.Literal(node.span, type_ if is_scale(type_) else model.INT, value)


def _overlap(scope: Scope, span: Span, other: Span) -> None:
    if other.source is span.source and other.start > span.start:
        span, other = other, span
    note = Note(other, "The other is here.")
    hint = None if other.source is span.source else "To change a base's rows, `override` the table."
    scope.world.error(Code.TABLE_OVERLAP, span, "This row overlaps another.", hint, [note])


def _stretch(key: model.Expr) -> _Stretch:
    low, high = (key.low, key.high) if isinstance(key, model.Range) else (key, key)
    return getattr(low, "value", -math.inf), getattr(high, "value", math.inf), key.span


def _number_gaps(scope: Scope, keys: list[model.Expr], type_: model.Type) -> list[_Run]:
    first, last = -math.inf, math.inf
    if isinstance(type_, model.IntRange):
        first = first if type_.low is None else type_.low
        last = last if type_.high is None else type_.high
    elif isinstance(type_, model.Enum) and type_.values:
        first, last = type_.values[0].number, type_.values[-1].number
    gaps: list[_Run] = []
    reached: _Stretch | None = None
    for stretch in sorted(map(_stretch, keys), key=lambda stretch: stretch[:2]):
        low, high, span = stretch
        if low > high:
            scope.world.error(Code.OUT_OF_RANGE, span, "This range is empty.")
            continue
        if isinstance(type_, model.IntRange) and (high < first or low > last):
            message = f"This row is never used, since the key is in `{type_}`."
            scope.world.report.add(Code.UNREACHABLE, span, message)
        if reached and low <= reached[1]:
            _overlap(scope, span, reached[2])
        elif low > -math.inf:
            gaps.append((max(first, reached[1] + 1) if reached else first, min(last, low - 1)))
        reached = stretch if not reached or high > reached[1] else reached
    if not reached or reached[1] < last:
        gaps.append((max(first, reached[1] + 1) if reached else first, last))
    return [(low, high) for low, high in gaps if low <= high]


def _gap(low: float, high: float, type_: model.Type) -> str:
    names = {value.number: value.name for value in getattr(type_, "values", ())}
    ends = ["" if math.isinf(end) else names.get(end, str(end)) for end in (low, high)]
    return f"`{ends[0]}`" if low == high else f"`{ends[0]}..{ends[1]}`"


def _label_gaps(scope: Scope, keys: list[model.Expr], type_: model.Type) -> list[str]:
    seen: dict[object, model.Expr] = {}
    for key in keys:
        meaning = key.entry if isinstance(key, model.EntryRef) else getattr(key, "value", key)
        first = seen.setdefault(meaning, key)
        if first is not key:
            _overlap(scope, key.span, first.span)
    if isinstance(type_, labels.LabelType):
        missing = (each for each in labels.members(type_) if each not in seen)
        return [f"`{each.name}`" for each in missing if not scope.came_later(each)]
    if type_ is model.BOOL:
        return [f"`{str(each).lower()}`" for each in (True, False) if each not in seen]
    return ["other texts"]
