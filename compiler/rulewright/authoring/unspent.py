"""What an entry has left to spend, by its kind's budgets."""

from __future__ import annotations

from collections.abc import Iterator
from fractions import Fraction
from typing import TypedDict

from rulewright import model
from rulewright.diagnostics import CompileError
from rulewright.load import Program
from rulewright.runtime import RuleError, _Record, _Unfinished


class Unspent(TypedDict):
    """Ready for JSON: a figure that is not whole is a text, like "3/2"."""

    label: str
    spent: int | str
    allowed: int | str
    left: int | str  # below 0 if it is overspent


def unspent(program: Program, entry: model.Entry) -> list[Unspent]:
    """It answers for an entry that breaks conditions too, and leaves out what it can't work out."""
    found: list[Unspent] = []
    for budget in () if entry.broken else entry.kind.budgets:
        try:
            record, _ = program.python(entry.kind).entries._audit(entry.key)
            found += _worked_out(program, entry.kind, record, budget)
        except (RuleError, _Unfinished, CompileError):
            continue
    return found


def _worked_out(
    program: Program, kind: model.Kind, record: _Record, budget: model.Budget
) -> Iterator[Unspent]:
    cases: list[dict[model.Variable, object]] = [{kind.self: record}]
    if (each := budget.each) and each.variable:
        items = program.evaluate(each.value, cases[0])
        cases = [cases[0] | {each.variable: item} for item in items]
    for known in cases:
        spent, allowed = (program.evaluate(part, known) for part in (budget.spent, budget.allowed))
        yield Unspent(
            label=program.prose(budget.label, known),
            spent=_plain(spent),
            allowed=_plain(allowed),
            left=_plain(allowed - spent),
        )


def _plain(figure: Fraction | int) -> int | str:
    return int(figure) if figure.denominator == 1 else str(figure)
