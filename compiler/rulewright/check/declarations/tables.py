"""Checks a table: its rows, and that they have no gap or overlap."""

from __future__ import annotations

import math

from rulewright import model
from rulewright.check.scoping import labels
from rulewright.check.scoping.conversion import counts_as_int, describe, is_scale
from rulewright.check.scoping.scope import Scope
from rulewright.check.scoping.written_types import whole_number
from rulewright.diagnostics import Code, Note, Span, listing
from rulewright.syntax import tree

_Stretch = tuple[float, float, Span]


def check_table(outer: Scope, table: model.Table, node: tree.Table) -> None:
    world = outer.world
    if len(table.parameters) != 1 or node.result is None:  # it has been reported
        return
    type_ = table.parameters[0].type
    by_number = counts_as_int(type_) and type_ is not model.POOL
    if not (by_number or isinstance(type_, labels.LabelType) or type_ in (model.TEXT, model.BOOL)):
        if type_ is not model.UNKNOWN:
            message = f"A table can't look up {describe(type_)}."
            world.error(Code.TYPE, table.parameters[0].span, message)
        return
    before = world.faults
    for unit, written in [(outer.unit, node), *world.items[table].extensions]:
        assert isinstance(written, tree.Table)
        scope = Scope(world, unit, table, None, table.parameters)
        for row in written.rows:
            keys = [_key(Scope(world, unit, table), key, type_, by_number) for key in row.keys]
            value = scope.check(row.value, table.result, "The result")
            table.rows.append(model.Row(row.span, keys, value, unit.id))
    table.rows.sort(key=lambda row: not row.keys)
    rest = [row for row in table.rows if not row.keys]
    for extra in rest[1:]:
        _overlap(outer, extra.span, rest[0].span)
    if world.faults == before:
        keys = [key for row in table.rows for key in row.keys]
        gaps = _number_gaps(outer, keys, type_) if by_number else _label_gaps(outer, keys, type_)
        if gaps and not rest:
            hint = "Add a row, or `else => …` for all the rest."
            message = f"`{table.name}` has no row for {listing(gaps)}."
            world.error(Code.TABLE_GAP, table.span, message, hint)


def _key(scope: Scope, node: tree.Expr, type_: model.Type, by_number: bool) -> model.Expr:
    if by_number and isinstance(node, tree.Range):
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


def _number_gaps(scope: Scope, keys: list[model.Expr], type_: model.Type) -> list[str]:
    first, last = -math.inf, math.inf
    if isinstance(type_, model.IntRange):
        first = first if type_.low is None else type_.low
        last = last if type_.high is None else type_.high
    elif isinstance(type_, model.Enum) and type_.values:
        first, last = type_.values[0].number, type_.values[-1].number
    gaps: list[tuple[float, float]] = []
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
    return [_gap(low, high, type_) for low, high in gaps if low <= high]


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
