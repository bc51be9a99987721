"""How a figure of an entry adds up, and whether it is what the entry states."""

from __future__ import annotations

from collections.abc import Iterator
from typing import NamedTuple

from rulewright import model
from rulewright.describe.expressions import as_typed, written
from rulewright.describe.terms import SIGNS
from rulewright.diagnostics import Code, Diagnostic, listing
from rulewright.load.program import Program
from rulewright.runtime import RuleError, _Record
from rulewright.runtime.modifiers import _Tally

_MOST_FACTS = 4
_ORDER = {"=": 0, "+=": 1, "-=": 1, "*=": 2}


class Line(NamedTuple):
    modifier: str
    operator: str
    amount: object

    @property
    def signed(self) -> str:
        operator, text = self.operator, as_typed(self.amount)
        if operator in ("+=", "-=") and text.startswith("-") and " " not in text:
            operator, text = "-=" if operator == "+=" else "+=", text[1:]
        return SIGNS[operator] + text


class Figure(NamedTuple):
    """One field. With no lines, it ends as it starts."""

    field: model.Field
    start: object
    lines: list[Line]  # in the order that they apply
    value: object


def figures(program: Program, entry: model.Entry, record: _Record | None = None) -> list[Figure]:
    """Of its public fields. Without its `record`, raises `RuleError` if that can't be built."""
    record, found = record or program.entry(entry), []
    for field in entry.kind.fields.values():
        if not (field.private or field.built_in):
            try:
                found.append(_figure(program, entry, record, field))
            except RuleError:  # a derived value need not make sense for every entry
                continue
    return found


def _figure(program: Program, entry: model.Entry, record: _Record, field: model.Field) -> Figure:
    start = value = program.read(record, field)
    tally = _Tally(record, program.names.of(field))
    lines = [Line(str(by), operator, amount) for by, operator, amount in tally.lines]
    if lines and (given := entry.value.values.get(field, field.value)):
        start = program.evaluate(given, {entry.kind.self: record})
    lines.sort(key=lambda line: _ORDER[line.operator])
    return Figure(field, start, lines, value)


def misstatements(program: Program, entry: model.Entry, record: _Record) -> Iterator[Diagnostic]:
    for field, expr in entry.stated.items():
        try:
            stated, value = program.evaluate(expr), program.read(record, field)
        except RuleError as error:
            yield Diagnostic(Code.RULE_FAILED, expr.span, str(error))
            continue
        if stated == value:
            continue
        right = as_typed(value)
        message = f"The {field.name} of {entry.name} works out at {right}, not {as_typed(stated)}."
        inputs = [_figure(program, entry, record, each) for each in _inputs(field)]
        sums = [_sum(figure) for figure in inputs if figure.lines and not figure.field.private]
        few = inputs if len(inputs) <= _MOST_FACTS else []
        facts = listing((f"{each.field.name} is {as_typed(each.value)}" for each in few), "and")
        assert field.value
        hint = f"It is {written(field.value)}" + f", where {facts}" * bool(facts)
        is_plain = (
            not isinstance(model.innermost(field.type), model.Kind) and field.type is not model.TEXT
        )
        hint += f". Write `{right}`, or leave it out." if is_plain else ". You may leave it out."
        fix = right if is_plain else None
        yield Diagnostic(Code.STATED, expr.span, " ".join([message, *sums]), hint, fix=fix)


def _inputs(derived: model.Field) -> list[model.Field]:
    """The stored fields that it reads, through other derived ones too."""
    read = [derived]
    for field in read:
        parts = model.walk(field.value) if field.derived and field.value else ()
        for part in parts:
            if isinstance(part, model.Get) and part.field.kind is derived.kind:
                read += [part.field] * (part.field not in read)
    return [field for field in read if not (field.derived or field.built_in)]


def _sum(figure: Figure) -> str:
    terms = [f"{line.modifier} ({line.signed})" for line in figure.lines]
    terms[:0] = [f"{as_typed(figure.start)} to start with"] * bool(figure.start)
    total = f"{as_typed(figure.value)} for its {figure.field.name}"
    return f"Its modifiers add up to {total}: {', '.join(terms)}."
