"""Finds the lines at which a question fails, by playing it until each failure is seen."""

from __future__ import annotations

from collections.abc import Collection, Mapping
from random import Random

from rulewright import model
from rulewright.diagnostics import Span
from rulewright.load import Program
from rulewright.probability.steady_table import SteadyTable
from rulewright.runtime import RuleError

_MOST_STEPS = 300_000  # of all the trials together


def places_of(
    messages: Collection[str],
    program: Program,
    expr: model.Expr,
    bindings: Mapping[model.Variable, object],
    choices: Mapping[str, object],
) -> dict[str, Span]:
    """A failure that is too rare to be met has none."""
    play, table = program.function(expr, list(bindings)), SteadyTable(choices, Random(0))
    found: dict[str, Span | None] = {}
    steps = 0
    while len(found) < len(messages) and steps < _MOST_STEPS:
        table._steps = 0
        try:
            play(table, *bindings.values())
        except RuleError as error:
            if str(error) in messages and str(error) not in found:
                found[str(error)] = program.place_of(error)
        steps += table._steps + 10
    return {message: place for message, place in found.items() if place}
