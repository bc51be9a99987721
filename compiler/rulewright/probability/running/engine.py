"""Runs plans on every state at once, merging the states that have become alike."""

from __future__ import annotations

from collections import defaultdict
from collections.abc import Iterable, Iterator
from math import gcd, inf, lcm
from operator import itemgetter
from typing import Any

from rulewright import model
from rulewright.probability.diagrams.rival import DAUNTING, Overtaken, Rival
from rulewright.probability.dice.replaying import called
from rulewright.probability.dice.throws import thrown
from rulewright.probability.ir.demand import ALL
from rulewright.probability.ir.open_numbers import Cap, coarsened
from rulewright.probability.ir.plans import Dispatch, Looking, Pick, Plan, Source, Throw
from rulewright.probability.ir.spread import (
    Budget,
    Forecast,
    Spread,
    Values,
    Weight,
    certain,
    require_printable,
)
from rulewright.probability.running.chains import Chain
from rulewright.probability.running.engine_table import EngineTable
from rulewright.probability.running.looking import looked
from rulewright.probability.running.segments import Segments, Workshop
from rulewright.probability.running.stepper import COST_OF_A_CALL, Draws, Places, States, Stepper
from rulewright.probability.running.steps import RETURNED, Stop
from rulewright.runtime import RuleError, _Record

_NOTHING = certain()
_COST_OF_A_HEAP = 5
_SHARE_OF_A_PASS = 0.1  # a loop whose one pass takes more of the budget will not be finished
_FEW_STATES = 100
_SOME_DRAWS = 6
_LONG_PASS = 10_000
_SHARE_FOR_FORESIGHT = 0.25
_SHARE_THAT_LASTS = 0.5  # of the cost of a pass, since the states may grow fewer again


class Engine:
    """For one attempt at a question. Weights are floats unless it is `exact`.

    It may raise `TooMuchWork`, `NeedsWholePools`, or if it has a cap `Undecided`.
    """

    def __init__(
        self, workshop: Workshop, table: EngineTable, budget: Budget, exact: bool, cap: Cap | None
    ) -> None:
        self._workshop = workshop
        self._table = table
        self._budget = budget
        self._exact = exact
        self._cap = cap
        self._stepper = Stepper(table, budget, exact, cap)
        self._spreads: defaultdict[Source, dict[Values, Spread]] = defaultdict(dict)
        self._running: list[tuple[Plan, Values]] = []  # the outermost first
        self._rival: Rival | None = None
        budget.patience, budget.rival = DAUNTING if exact else inf, self._daunted

    def run(self, plan: Plan, arguments: Values) -> Spread:
        self._running.append((plan, arguments))
        try:
            return self._run(plan, arguments)
        except Overtaken as overtaken:
            if overtaken.plan is not plan:
                raise
            return overtaken.spread
        finally:
            self._running.pop()

    def _daunted(self, foreseen: float) -> None:
        if not self._running:  # the budget has gone on to other work
            return
        program, planner = self._workshop.program, self._running[0][0].planner
        self._rival = self._rival or Rival(program, planner, self.run, self._table, self._budget)
        self._rival.race([*self._running], foreseen)

    def _run(self, plan: Plan, arguments: Values) -> Spread:
        segments = self._workshop.segments(plan)
        self._budget.spend(COST_OF_A_CALL)
        step = self._stepper.step(segments, segments.stops[0])
        places = self._stepper.advance(segments, step, [(certain(*arguments), [(1, (0,))])])[0]
        if RETURNED in places:
            return self._gathered(places[RETURNED], 1)
        if segments.unbounded:
            chain = Chain(segments, places, self._stepper, self._drawn)
            are_answers = len(self._running) == 1 and plan.results == (ALL,)
            spread = self._gathered(*chain.ends(are_answers))
        else:
            spread = self._gathered(*self._sweep(segments, places))
        is_an_int = [each.type for each in plan.routine.results] == [model.INT]
        return _coarse(spread) if is_an_int and self._cap and self._cap.reached else spread

    def _sweep(self, segments: Segments, places: Places) -> tuple[States, int]:
        """Always moves on from the earliest pause, so that all who can meet at a later one do."""
        waiting: dict[int, list[tuple[States, int]]] = {}
        denominator, costs = 1, dict[Stop, float]()
        while True:
            for number, batch in places.items():
                waiting.setdefault(number, []).append((batch, denominator))
            number = min(waiting)
            states, denominator = _merged(waiting.pop(number))
            if number == RETURNED:
                return states, denominator
            self._budget.hold(len(states), denominator.bit_length())
            stop, left = segments.stops[number], self._budget.left
            places, scale = self._leave(segments, stop, states)
            require_printable(denominator := denominator * scale)
            if stop.rest.loop and self._exact and (cost := left - self._budget.left) > _LONG_PASS:
                if cost > costs.get(stop, inf):
                    self._foresee_passes(segments, stop, places, cost)
                costs[stop] = cost

    def _foresee_passes(self, segments: Segments, stop: Stop, places: Places, cost: float) -> None:
        """Follows one state to see how often a pause that has grown so costly is yet to come."""
        ahead, least = 0.0, self._budget.left - cost * _SHARE_FOR_FORESIGHT
        while (number := min(places)) != RETURNED and self._budget.left > least:
            if number == stop.number:
                self._budget.require(ahead := ahead + cost * _SHARE_THAT_LASTS)
            states = dict([next(iter(places[number].items()))])
            places, _ = self._leave(segments, segments.stops[number], states)

    def _leave(self, segments: Segments, stop: Stop, states: States) -> tuple[Places, int]:
        """Take states from one pause through its draw, and on to the pauses that follow."""
        groups: dict[object, list[Any]] = {}  # those that have the same operands
        keys = [] if stop.operands else [next(iter(states))]  # one of each group
        if stop.operands:
            operands_of = itemgetter(
                *range(stop.first_operand, stop.first_operand + len(stop.operands))
            )
            for key, state in states.items():
                if (group := groups.get(operands := operands_of(key))) is None:
                    groups[operands] = [state]
                    keys.append(key)
                else:
                    group.append(state)
        else:
            groups[()] = [*states.values()]
        draws: Draws = []
        runs, forecast = 0, Forecast(self._budget) if len(states) > _FEW_STATES else None
        left = self._budget.left
        for key, alike in zip(keys, groups.values(), strict=True):
            if len(draws) == _SOME_DRAWS:
                self._budget.dread((left - self._budget.left + runs) * len(groups) / _SOME_DRAWS)
            draws.append((spread := self._drawn(stop, key, alike[0][1]), alike))
            runs += len(spread.outcomes) * len(alike)
            if forecast:
                forecast.one_done(len(groups) - len(draws))
        if self._exact:
            self._budget.foresee(runs)
        return self._stepper.advance(segments, self._stepper.step(segments, stop), draws)

    def _drawn(self, stop: Stop, key: Values, state: Values) -> Spread:
        if stop.source is None:
            return _NOTHING
        key = key[stop.first_operand :]
        if (spread := self._spreads[stop.source].get(key)) is None:
            try:
                operands = stop.all_operands(state[stop.first_operand :])
            except RuleError as error:
                return Spread([], [(str(error), 1)], 1)
            if not stop.recurs:
                return self._spread(stop.source, key, operands)
            with self._budget.within(_SHARE_OF_A_PASS):
                spread = self._spread(stop.source, key, operands)
        return spread

    def _called(self, plan: Plan, arguments: Values) -> Spread:
        """It is run once for all arguments that it can't tell apart."""
        types, state = [each.type for each in plan.routine.parameters], (0, *arguments)
        key_of = self._workshop.keys.of_state(zip(types, plan.summary.demands, strict=True))
        key = (key_of(state) if key_of else state)[1:]
        return self._spreads[plan].get(key) or self._spread(plan, key, arguments)

    def _told_apart(self, spread: Spread, source: Throw | Pick) -> Spread:
        """With one outcome for all that are alike in what is wanted of them."""
        key_of = self._workshop.keys.of_state(source.wanted) if source.wanted else None
        if not key_of or (self._cap and self._cap.reached):
            return spread
        alike: dict[Values, list[Any]] = {}
        for values, ways in spread.outcomes:
            alike.setdefault(key_of((0, *values)), [values, 0])[1] += ways
        return spread._replace(outcomes=[(values, ways) for values, ways in alike.values()])

    def _spread(self, source: Source, key: Values, operands: Values) -> Spread:
        if isinstance(source, Plan):
            spread = self.run(source, operands)
        elif isinstance(source, Dispatch):
            spread = self._dispatched(source, operands)
        else:
            if isinstance(source, Throw):
                spread = thrown(source, operands, self._budget, self._cap, self._exact)
                spread = self._told_apart(spread, source)
            elif isinstance(source, Looking):
                keys = self._workshop.keys
                spread = looked(source, operands, keys, self._budget, self._called, self._cap)
                self._budget.spend((_COST_OF_A_HEAP if source.wanted else 1) * len(spread.outcomes))
                self._budget.keep(2 * len(spread.outcomes) * source.wanted)
            else:
                spread = self._told_apart(called(source.function, operands, self._budget), source)
            spread = spread if self._exact else _in_floats(spread)
        self._budget.keep(1 + len(spread.outcomes) / 2, spread.denominator.bit_length())
        self._spreads[source][key] = spread
        return spread

    def _dispatched(self, dispatch: Dispatch, operands: Values) -> Spread:
        trigger = dispatch.trigger
        given = list(operands[len(trigger.owners) :])
        places = [at for at, each in enumerate(trigger.event.parameters) if each.mutable]
        spread, handled = certain(*(given[at] for at in places)), False
        for plan, own in self._handlers(dispatch, operands[: len(trigger.owners)]):
            handled = True
            draws: Draws = [(Spread([], [(why, 1)], 1), [(n, ())]) for why, n in spread.losses]
            for changed, weight in spread.outcomes:
                for at, value in zip(places, changed, strict=True):
                    given[at] = value
                draws.append((self._called(plan, (*own, *given)), [(weight, ())]))
            ends, scale = self._stepper.advance(self._workshop.segments(plan), _returning, draws)
            spread = self._gathered(ends[RETURNED], spread.denominator * scale)
        return spread._replace(
            outcomes=[((*each, handled), ways) for each, ways in spread.outcomes]
        )

    def _handlers(self, dispatch: Dispatch, owners: Values) -> Iterator[tuple[Plan, Values]]:
        """In the order that they run, each with its modifier's arguments and its owner."""
        names = self._workshop.program.names
        for owner in _records(owners):
            for modifier in owner._in_force:
                for handler, plan in dispatch.plans.items():
                    if type(modifier) is self._workshop.program.python(handler.modifier):
                        parameters: list[model.Variable] = handler.modifier.parameters
                        yield plan, (*(getattr(modifier, names.of(p)) for p in parameters), owner)

    def _gathered(self, ends: States, denominator: int) -> Spread:
        common = gcd(*[state[0] for state in ends.values()]) if self._exact else 1
        outcomes, losses = [], []
        for weight, state in ends.values():
            if common > 1:
                weight //= common
            if state[0] == RETURNED:
                outcomes.append((state[1:], weight))
            else:
                losses.append((state[1], weight))
        return Spread(outcomes, losses, denominator // common)


def _coarse(spread: Spread) -> Spread:
    """With one outcome for all that is past the cap."""
    results, weights = [each[0] for each in spread.outcomes], dict[Values, Weight]()
    for result, (_, weight) in zip(coarsened(results), spread.outcomes, strict=True):
        weights[result] = weights.get(result, 0) + weight
    return spread._replace(outcomes=[*weights.items()])


def _returning(table: object, state: Values, drawn: Values) -> Values:
    return RETURNED, *drawn


def _merged(batches: list[tuple[States, int]]) -> tuple[States, int]:
    if len(batches) == 1:
        return batches[0]
    common, merged = lcm(*[denominator for _, denominator in batches]), States()
    for states, denominator in batches:
        scale = common // denominator
        for key, (weight, values) in states.items():
            if (known := merged.get(key)) is None:
                merged[key] = [weight * scale, values]
            else:
                known[0] += weight * scale
    return merged, common


def _in_floats(spread: Spread) -> Spread:
    outcomes = [(values, ways / spread.denominator) for values, ways in spread.outcomes]
    return Spread(outcomes, [(why, ways / spread.denominator) for why, ways in spread.losses], 1)


def _records(owners: Iterable[Any]) -> Iterator[_Record]:
    for owner in owners:
        if isinstance(owner, tuple):
            yield from _records(owner)
        elif owner is not None:
            yield owner
