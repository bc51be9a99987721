"""Tries diagrams on a rule whose plan has come to much work, and stands in for it if they win."""

from __future__ import annotations

from collections.abc import Callable, Sequence
from typing import Any

from rulewright import model
from rulewright.load import Program
from rulewright.probability.diagrams.code_cache import Compiled
from rulewright.probability.diagrams.compounds import Compounds, Fields, Unsettled, Value
from rulewright.probability.diagrams.diagram import Flat, leaves_of
from rulewright.probability.diagrams.executing import Executor
from rulewright.probability.diagrams.space import Finer, Space, Unsuited
from rulewright.probability.ir.demand import ALL, Demand, part
from rulewright.probability.ir.open_numbers import is_open
from rulewright.probability.ir.plans import Plan, Planning
from rulewright.probability.ir.routines import HEAP, is_collection
from rulewright.probability.ir.spread import Budget, Spread, TooMuchWork, Values
from rulewright.runtime import Table

DAUNTING = 3_000  # units of work that a plan foresees at one pause
_ALLOWANCE = 2.5  # times that, since more pauses are apt to follow
_MOST_WORK = 1_000_000
_GROWTH = 3  # of what is foreseen, before the next try


class Overtaken(Exception):
    def __init__(self, plan: Plan, spread: Spread) -> None:
        self.plan, self.spread = plan, spread


class Rival:
    """For one attempt at a question."""

    def __init__(
        self,
        program: Program,
        planner: Planning,
        run: Callable[[Plan, Values], Spread],
        table: Table,
        budget: Budget,
    ) -> None:
        self.is_random = planner.is_random
        self._planner, self._budget, self._run = planner, budget, run
        self._compiled = Compiled(program, table, budget)
        self._bars: dict[Plan, float] = {}  # what each has to foresee before it is tried again
        self._needs: set[tuple[Any, object]] = set()
        self._outcomes: dict[tuple[model.Rule, Values], list[tuple[object, int]]] = {}

    def race(self, running: Sequence[tuple[Plan, Values]], foreseen: float) -> None:
        """Each of these plans has called the next. Raises `Overtaken` for one that it answers."""
        for plan, arguments in running:
            if foreseen > self._bars.get(plan, 0) and (
                spread := self._try(plan, arguments, foreseen)
            ):
                raise Overtaken(plan, spread)

    def body(self, origin: model.Rule | model.Expr) -> list[model.Statement]:
        return self._planner.body(origin, for_heaps=False)

    def outcomes(self, rule: model.Rule, arguments: Values) -> list[tuple[object, int]]:
        is_plain = all(type(each) in (int, bool, str) for each in arguments)
        if not is_plain or (rule, arguments) not in self._outcomes:
            spread = self._run(self._planner.plan(rule, ALL), arguments)
            if spread.losses or any(is_open(values) for values, _ in spread.outcomes):
                raise Unsuited
            self._outcomes[rule, arguments] = [(each, n) for (each,), n in spread.outcomes]
        return self._outcomes[rule, arguments]

    def _try(self, plan: Plan, arguments: Values, foreseen: float) -> Spread | None:
        """Its work is not charged unless it wins, so that no plan is the worse off for it."""
        self._bars[plan] = float("inf")
        if not _suits(plan) or is_open(arguments):
            return None
        allowance = min(_ALLOWANCE * foreseen, _MOST_WORK)
        try:
            with self._budget.on_trial(allowance):
                spread = self._spread(plan, arguments)
        except Unsuited:
            return None
        except TooMuchWork:
            if allowance < _MOST_WORK:
                self._bars[plan] = _GROWTH * foreseen
            return None
        self._bars[plan] = 0
        return spread

    def _spread(self, plan: Plan, arguments: Values) -> Spread:
        origin = plan.routine.origin
        assert not isinstance(origin, model.Handler)
        while True:
            of = Compounds(Space(self._budget, self._needs), self._compiled)
            given = dict(zip(plan.routine.parameters, arguments, strict=True))
            try:
                result = _demanded(of, Executor(of, self).result(origin, given), plan.results[0])
            except Finer as finer:
                assert not self._needs.issuperset(finer.args)
                self._needs.update(finer.args)
                continue
            outcomes = [((value,), weight) for value, weight in of.space.weights(result)]
            return Spread(outcomes, [], sum([weight for _, weight in outcomes]))


def _suits(plan: Plan) -> bool:
    """Whether it is a whole rule or question, whose result has few values."""
    routine = plan.routine
    if isinstance(routine.origin, model.Handler) or not getattr(routine.origin, "body", True):
        return False
    if any(each.type is HEAP for each in (*routine.parameters, *routine.results)):
        return False
    type_, demand = routine.results[0].type, plan.results[0]
    if isinstance(type_, model.Kind):
        return not any(is_collection(each.type) and part(demand, each) for each in type_.stored)
    return not is_collection(type_) and type_ is not model.NOTHING


def _sample(value: Value) -> Value:
    return value.sample if isinstance(value, Unsettled) else leaves_of(value)[0]


def _demanded(of: Compounds, result: Value, demand: Demand) -> Flat:
    """Any value will do for a field that is not demanded."""
    if isinstance(result, Fields) and not result.dealt:
        values = {
            field: value if part(demand, field) else _sample(value)
            for field, value in result.values.items()
        }
        result = Fields(result.kind, values)
    return of.flat(result)
