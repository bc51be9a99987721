"""Chooses a method for a question, and answers it."""

from __future__ import annotations

from collections.abc import Mapping
from fractions import Fraction
from functools import lru_cache
from typing import NamedTuple

from rulewright import model
from rulewright.load import Program
from rulewright.probability.ir.demand import ALL
from rulewright.probability.ir.spread import Budget, Loss, Spread, TooMuchWork
from rulewright.probability.planning.planner import Planner
from rulewright.probability.planning.reach import Reach
from rulewright.probability.result import (
    METHODS,
    Distribution,
    Method,
    Probability,
    by_field,
    in_order,
    likeliest_first,
)
from rulewright.probability.running.engine import Engine
from rulewright.probability.running.segments import Workshop
from rulewright.probability.simulation import Progress, simulate
from rulewright.probability.steady_table import SteadyTable
from rulewright.runtime import RuleError

WORK = 400_000  # for each of the exact and the numeric method: a few seconds
_MORE_IF_FORCED = 10
_MOST_UNRESOLVED = 1e-4  # past this, a simulation is likely to say more


def distribution(
    program: Program,
    expr: model.Expr,
    bindings: Mapping[model.Variable, object] | None = None,
    *,
    choices: Mapping[str, object] | None = None,
    method: Method | None = None,
    seed: int = 0,
    trials: int | None = None,
    progress: Progress | None = None,
) -> Distribution:
    """The same question always has the same answer. Raises `RuleError` if `method` can't give one.

    Dice are rolled, a pool gives its total, and a record gives its simple fields.
    """
    if method not in (None, *METHODS):
        raise ValueError(f"The method is one of {', '.join(METHODS)}, not {method!r}.")
    if trials is not None and trials < 1:
        raise ValueError("A simulation needs at least one trial.")
    study, bindings, choices = study_of(program), bindings or {}, choices or {}
    value, names = study.question(expr)
    found = None
    if method is None:
        found = study.attempt(value, bindings, choices, "exact", WORK)
        found = found or study.attempt(value, bindings, choices, "numeric", WORK)
    elif method != "simulated":
        found = study.attempt(value, bindings, choices, method, WORK * _MORE_IF_FORCED)
        if found is None or not (found.outcomes or found.failures or found.endless):
            raise RuleError(f"These odds are too much work for the {method} method.")
    if found is None or (method is None and found.unresolved > _MOST_UNRESOLVED):
        played = simulate(program, value, bindings, choices, seed, trials, progress)
        found = min(filter(None, (played, found)), key=_doubt)
    return by_field(found, names) if names else found


def _doubt(odds: Distribution) -> Probability:
    low, high = odds.interval(float(1 - odds.unresolved) / 2)
    return high - low


class _Question(NamedTuple):
    value: model.Expr
    fields: list[str]  # if the value is a list of a record's fields


class Study:
    """The plans that have been made of a program. No odds are kept between questions."""

    def __init__(self, program: Program) -> None:
        self._program = program
        self._reach = Reach(program)
        self._plain = Planner(frozenset(), None)
        self._planners = {frozenset[model.Modifier](): self._plain}
        self._idle: list[Workshop] = []  # one question may ask another, or come from a thread
        self._questions: dict[model.Expr, _Question] = {}

    def question(self, expr: model.Expr) -> _Question:
        if expr not in self._questions:
            self._questions[expr] = _question(expr)
        return self._questions[expr]

    def attempt(
        self,
        expr: model.Expr,
        bindings: Mapping[model.Variable, object],
        choices: Mapping[str, object],
        method: Method,
        work: int,
    ) -> Distribution | None:
        modifiers = self._reach.modifiers(expr, bindings.values())
        if modifiers not in self._planners:
            self._planners[modifiers] = Planner(modifiers, self._plain)
        workshop = self._idle.pop() if self._idle else Workshop(self._program)
        engine = Engine(workshop, SteadyTable(choices), Budget(work), method == "exact")
        try:
            plan = self._planners[modifiers].plan(expr, ALL)
            spread = engine.run(plan, tuple(bindings[each] for each in plan.routine.parameters))
        except (TooMuchWork, RecursionError):
            return None
        finally:
            workshop.keys.forget()
            self._idle.append(workshop)
        return _from_spread(spread, method)


@lru_cache(maxsize=4)
def study_of(program: Program) -> Study:
    return Study(program)


def _question(expr: model.Expr) -> _Question:
    span = expr.span
    if expr.type is model.DICE:
        expr = model.Roll(span, model.POOL, expr)
    if not isinstance(kind := expr.type, model.Kind):
        return _Question(_as_total(expr), [])
    fields = [
        f for f in kind.fields.values() if not (f.private or f.built_in) and _is_simple(f.type)
    ]
    if kind.entries or not fields:
        fields.insert(0, kind.fields["name"])
    # [[record.a, record.b] for record in [expr]][0]
    record, row = model.Variable(span, "record", kind), model.ListType(model.UNKNOWN)
    reads = [_as_total(model.Get(span, f.type, model.Local(span, kind, record), f)) for f in fields]
    clause = model.Clause(span, record, model.ListOf(span, model.ListType(kind), [expr]))
    rows = model.Comprehension(span, model.ListType(row), [clause], model.ListOf(span, row, reads))
    first = model.Index(span, row, rows, model.Literal(span, model.INT, 0))
    return _Question(first, [field.name for field in fields])


def _as_total(expr: model.Expr) -> model.Expr:
    return model.Convert(expr.span, model.INT, expr) if expr.type is model.POOL else expr


def _is_simple(type_: model.Type) -> bool:
    inner = model.required(type_)
    plain = inner in (model.NUMBER, model.BOOL, model.TEXT) or model.is_int(inner)
    return plain or isinstance(inner, model.Enum) or type_ is model.POOL


def _from_spread(spread: Spread, method: Method) -> Distribution:
    def share(weight: int) -> Fraction | float:
        return Fraction(weight, spread.denominator) if method == "exact" else float(weight)

    outcomes = in_order((values[0], weight) for values, weight in spread.outcomes)
    losses = dict(spread.losses)
    return Distribution(
        method,
        {value: share(weight) for value, weight in outcomes.items()},
        likeliest_first({why: share(n) for why, n in losses.items() if isinstance(why, str)}),
        endless=share(losses.get(Loss.ENDLESS, 0)),
        unresolved=share(losses.get(Loss.CUT_OFF, 0)),
    )
