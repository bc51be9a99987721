"""Runs plans on every state at once, merging the states that have become alike."""

from __future__ import annotations

from collections import defaultdict
from collections.abc import Iterable, Iterator
from itertools import product
from math import gcd, inf, lcm
from operator import itemgetter
from typing import Any

from rulewright import model
from rulewright.probability.diagrams.rival import DAUNTING, Overtaken, Rival
from rulewright.probability.dice.replaying import called
from rulewright.probability.dice.throws import thrown
from rulewright.probability.ir.open_numbers import Cap, Fork, coarsened
from rulewright.probability.ir.plans import Dispatch, Looking, Plan, Source, Throw
from rulewright.probability.ir.spread import (
    Budget,
    Forecast,
    Loss,
    Spread,
    TooMuchWork,
    Values,
    Weight,
    certain,
    require_printable,
)
from rulewright.probability.running import markov_chains
from rulewright.probability.running.engine_table import EngineTable, Rolls
from rulewright.probability.running.looking import looked
from rulewright.probability.running.loop_states import LoopStates
from rulewright.probability.running.segments import Segments, Workshop
from rulewright.probability.running.state_keys import StateKey
from rulewright.probability.running.steps import RETURNED, Step, Stop
from rulewright.runtime import RuleError, _Record, work

# Under each key, its weight and the values of one of the states that have it.
_States = dict[Values, list[Any]]

_Places = dict[int, _States]  # by the number of a stop; all that has ended is at RETURNED
_Draws = list[tuple[Spread, list[Any]]]  # each with the weights and values of some states

_LOST = RETURNED + 1  # starts the key of a loss
_NOTHING = certain()
_NEGLIGIBLE = 1e-16
_STEPS_TO_A_UNIT = 4
_BITS_TO_A_UNIT = 1_500
_MANY_STEPS = 1_000
_WORK_TO_A_UNIT = 20  # of the runtime's count
_COST_OF_A_HEAP = 5
_COST_OF_A_CALL = 15
_COST_OF_A_CHAIN_STATE = 8
_MANY_RUNS = 200
_SHARE_OF_A_PASS = 0.1  # a loop whose one pass takes more of the budget will not be finished
_FEW_STATES = 100
_SOME_DRAWS = 6
_FEW_STEPS = 20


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
        self._work = work._work_done()
        self._spreads: defaultdict[Source, dict[Values, Spread]] = defaultdict(dict)
        self._credit: dict[Stop, int] = {}  # for calling its rule as it is compiled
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
        self._budget.spend(_COST_OF_A_CALL)
        step = self._step(segments, segments.stops[0])
        places = self._advance(segments, step, [(certain(*arguments), [(1, (0,))])])[0]
        if RETURNED in places:
            return self._gathered(places[RETURNED], 1)
        follow = self._chain if segments.unbounded else self._sweep
        spread = self._gathered(*follow(segments, places))
        is_an_int = [each.type for each in plan.routine.results] == [model.INT]
        return _coarse(spread) if is_an_int and self._cap and self._cap.reached else spread

    def _sweep(self, segments: Segments, places: _Places) -> tuple[_States, int]:
        """Always moves on from the earliest pause, so that all who can meet at a later one do."""
        waiting: dict[int, list[tuple[_States, int]]] = {}
        denominator = 1
        while True:
            for number, batch in places.items():
                waiting.setdefault(number, []).append((batch, denominator))
            number = min(waiting)
            states, denominator = _merged(waiting.pop(number))
            if number == RETURNED:
                return states, denominator
            self._budget.hold(len(states), denominator.bit_length())
            places, scale = self._leave(segments, segments.stops[number], states)
            require_printable(denominator := denominator * scale)

    def _chain(self, segments: Segments, places: _Places) -> tuple[_States, int]:
        """A loop can come back to a state, so each is followed once, as part of a Markov chain."""
        ((key, (_, values)),) = [pair for first in places.values() for pair in first.items()]
        states, budget, stops = LoopStates(key, values, self._cap), self._budget, segments.stops
        found, numbers, budget.met_rare_states = states.found, states.numbers, True
        rows: dict[int, markov_chains.Row] = {}
        table, runs = self._table, 0

        def row_of(number: int) -> markov_chains.Row | None:
            """As `_advance` for one state, which would take as long to set up as to run."""
            nonlocal runs
            key, values = found[number]
            if key[0] >= RETURNED or number in rows:
                return rows.get(number)
            outcomes, losses, _ = self._drawn(stop := stops[key[0]], key, values)
            step, billed, at = self._step(segments, stop), work._billed, -1
            row: markov_chains.Row = {}
            for why, ways in losses:
                end = numbers.get(lost := (_LOST, why)) or states.add(lost, lost, number, None)
                row[end] = row.get(end, 0) + ways
            for drawn, ways in outcomes:
                try:
                    state = step(table, values, drawn)
                except (RuleError, Fork) as error:
                    state = self._instead(error, step, values, drawn)
                if state[0] != at:
                    at = state[0]
                    key_of = None if at == _LOST else segments.key_of(at)
                try:
                    key = key_of(state) if key_of else state
                except Fork:
                    key = self._both_ways(key_of, state)
                if (place := numbers.get(key)) is None:
                    place = states.add(key, state, number, stops[at] if at < RETURNED else None)
                row[place] = row.get(place, 0) + ways
                if table._steps > _MANY_STEPS or work._billed != billed:
                    billed = self._charge(0)
            rows[number] = row
            if (runs := runs + _COST_OF_A_CHAIN_STATE + len(outcomes) + 1) > _MANY_RUNS:
                self._charge(runs)
                runs = 0
                budget.hold(3 * len(found))
            return row

        if self._exact:
            every_row: list[markov_chains.Row | None] = []
            forecast, done = Forecast(budget), 0
            for number, (key, _) in enumerate(found):
                if key[0] < RETURNED:
                    every_row.append(row_of(number))
                    forecast.one_done(states.unfinished - (done := done + 1))
                else:
                    every_row.append(None)
            ends, denominator = markov_chains.solved(every_row, [k[0] for k, _ in found], budget)
        else:
            ends, denominator = markov_chains.approached(row_of, budget), 1
        gathered: _States = {}
        for number, weight in ends.items():
            if number != markov_chains.NOWHERE and found[number][0][0] >= RETURNED:
                key, values = found[number]
                gathered.setdefault(key, [0, values])[0] += weight
            else:
                _lose(gathered, Loss.ENDLESS if self._exact else Loss.CUT_OFF, weight)
        return gathered, denominator

    def _leave(self, segments: Segments, stop: Stop, states: _States) -> tuple[_Places, int]:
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
        draws: _Draws = []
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
        return self._advance(segments, self._step(segments, stop), draws)

    def _step(self, segments: Segments, start: Stop) -> Step:
        """It goes straight on through each short call that turns out to make no roll."""
        step, calls, stops = segments.step(start), segments.may_not_roll, segments.stops
        if not calls or (self._cap and self._cap.reached):  # a plan asks less of an open number
            return step
        credit = self._credit

        def going_on(table: EngineTable, state: Values, drawn: Values) -> Values:
            state = step(table, state, drawn)
            while state[0] in calls and (hope := credit.get(stop := stops[state[0]], 2)) > 0:
                steps = table._steps
                try:
                    result = calls[state[0]](table, *state[stop.first_operand :])
                except Rolls:
                    credit[stop] = hope - 1
                    break
                state = (stop.step or segments.step(stop))(table, state, (result,))
                credit[stop] = hope + 1 if table._steps - steps < _FEW_STEPS else 0
            return state

        return going_on

    def _advance(self, segments: Segments, step: Step, draws: _Draws) -> tuple[_Places, int]:
        """Runs the step on each state with each outcome of its draw."""
        table, exact, billed, runs = self._table, self._exact, work._billed, 0
        places: _Places = {}
        ended: _States = {}
        targets: dict[int, tuple[StateKey | None, _States]] = {_LOST: (None, ended)}
        number, (key_of, reached) = _LOST, targets[_LOST]  # of the latest state
        scale = lcm(*[spread[2] for spread, _ in draws]) if draws[1:] else draws[0][0][2]
        for (outcomes, losses, denominator), states in draws:
            if not exact:
                states = _worth_following(states, ended)
            if (factor := scale // denominator) > 1:
                outcomes = [(drawn, ways * factor) for drawn, ways in outcomes]
            for reason, ways in losses if states else ():
                _lose(ended, reason, sum([weight for weight, _ in states]) * ways * factor)
            size = 1 + _MANY_RUNS // (len(outcomes) + 1)
            for start in range(0, len(states), size):
                some = states[start : start + size]
                for (weight, values), (drawn, ways) in product(some, outcomes):
                    try:
                        state = step(table, values, drawn)
                    except (RuleError, Fork) as error:
                        state = self._instead(error, step, values, drawn)
                    if state[0] != number:
                        if (target := targets.get(number := state[0])) is None:
                            reached = places[number] = ended if number == RETURNED else {}
                            target = targets[number] = segments.key_of(number), reached
                        key_of, reached = target
                    try:
                        key = key_of(state) if key_of else state
                    except Fork:
                        key = self._both_ways(key_of, state)
                    if (known := reached.get(key)) is None:
                        reached[key] = [weight * ways, state]
                    else:
                        known[0] += weight * ways
                    if table._steps > _MANY_STEPS or work._billed != billed:
                        billed = self._charge(0)
                if (runs := runs + len(some) * (len(outcomes) + 1)) > _MANY_RUNS:
                    bits = some[0][0].bit_length() + scale.bit_length() if exact else 0
                    billed, runs = self._charge(runs * (1 + bits / _BITS_TO_A_UNIT)), 0
                    self._budget.hold(sum(map(len, places.values())), bits)
        self._charge(runs)
        if ended:
            places[RETURNED] = ended
        return places, scale

    def _charge(self, states: float) -> int:
        """Spends what the steps have done. It is called often, but not after each small one."""
        table, done = self._table, work._work_done()
        passes, table._steps, before, self._work = table._steps, 0, self._work, done
        self._budget.spend(states + passes / _STEPS_TO_A_UNIT + (done - before) / _WORK_TO_A_UNIT)
        return work._billed

    def _instead(self, error: Exception, step: Step, values: Values, drawn: Values) -> Values:
        """The state after a step that has raised this."""
        if isinstance(error, work._Overworked):
            raise TooMuchWork from None
        if isinstance(error, RuleError):
            return _LOST, str(error)
        return self._both_ways(step, self._table, values, drawn)

    def _both_ways(self, function: Any, *given: object) -> Values:
        assert self._cap
        self._budget.spend(_COST_OF_A_CALL)
        state: Values = self._cap.both_ways(lambda: (function(*given), ()))[0]
        return state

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

    def _spread(self, source: Source, key: Values, operands: Values) -> Spread:
        if isinstance(source, Plan):
            spread = self.run(source, operands)
        elif isinstance(source, Dispatch):
            spread = self._dispatched(source, operands)
        else:
            if isinstance(source, Throw):
                spread = thrown(source, operands, self._budget, self._cap, self._exact)
            elif isinstance(source, Looking):
                keys = self._workshop.keys
                spread = looked(source, operands, keys, self._budget, self.run, self._cap)
                self._budget.spend((_COST_OF_A_HEAP if source.wanted else 1) * len(spread.outcomes))
                self._budget.keep(2 * len(spread.outcomes) * source.wanted)
            else:
                spread = called(source.function, operands, self._budget)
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
            handled, types = True, [each.type for each in plan.routine.parameters]
            key_of = self._workshop.keys.of_state(zip(types, plan.summary.demands, strict=True))
            draws: _Draws = [(Spread([], [(why, 1)], 1), [(n, ())]) for why, n in spread.losses]
            for changed, weight in spread.outcomes:
                for at, value in zip(places, changed, strict=True):
                    given[at] = value
                state = (0, *own, *given)
                known = self._spreads[plan].get(key := (key_of(state) if key_of else state)[1:])
                draws.append((known or self._spread(plan, key, state[1:]), [(weight, ())]))
            ends, scale = self._advance(self._workshop.segments(plan), _returning, draws)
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

    def _gathered(self, ends: _States, denominator: int) -> Spread:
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


def _worth_following(states: list[Any], ended: _States) -> list[Any]:
    """The others are cut off."""
    for weight, _ in states:
        if weight < _NEGLIGIBLE:
            _lose(ended, Loss.CUT_OFF, weight)
    return [state for state in states if state[0] >= _NEGLIGIBLE]


def _lose(states: _States, reason: str | Loss, weight: Weight) -> None:
    states.setdefault((_LOST, reason), [0, (_LOST, reason)])[0] += weight


def _coarse(spread: Spread) -> Spread:
    """With one outcome for all that is past the cap."""
    results, weights = [each[0] for each in spread.outcomes], dict[Values, Weight]()
    for result, (_, weight) in zip(coarsened(results), spread.outcomes, strict=True):
        weights[result] = weights.get(result, 0) + weight
    return spread._replace(outcomes=[*weights.items()])


def _returning(table: object, state: Values, drawn: Values) -> Values:
    return RETURNED, *drawn


def _merged(batches: list[tuple[_States, int]]) -> tuple[_States, int]:
    if len(batches) == 1:
        return batches[0]
    common, merged = lcm(*[denominator for _, denominator in batches]), _States()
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
