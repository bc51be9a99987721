"""Runs plans on every state at once, merging the states that have become alike."""

from __future__ import annotations

from collections.abc import Callable, Iterable, Iterator, Mapping
from math import gcd, lcm
from typing import Any, NoReturn

from rulewright import model
from rulewright.probability.dice import looks
from rulewright.probability.dice.heaps import Heap
from rulewright.probability.dice.replaying import called
from rulewright.probability.dice.throws import thrown
from rulewright.probability.ir.open_numbers import Cap, Fork
from rulewright.probability.ir.plans import Dispatch, Looking, Plan, Source, Throw
from rulewright.probability.ir.spread import (
    Budget,
    Forecast,
    Loss,
    NeedsWholePools,
    Spread,
    TooMuchWork,
    Values,
    Weight,
    certain,
    require_printable,
)
from rulewright.probability.running import markov_chains
from rulewright.probability.running.looking import looked
from rulewright.probability.running.loop_states import LoopStates
from rulewright.probability.running.segments import Segments, Workshop
from rulewright.probability.running.steps import RETURNED, Step, Stop
from rulewright.probability.steady_table import SteadyTable
from rulewright.runtime import Dice, RuleError, _Record, work

# Under each key, its weight and the values of one of the states that have it.
_States = dict[Values, list[Any]]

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
_FEW_STATES = 100


class EngineTable(SteadyTable):
    """What the steps are given as their table."""

    __slots__ = ("_budget", "_heaps")

    def __init__(self, answers: Mapping[str, object], budget: Budget) -> None:
        super().__init__(answers)
        self._direct, self._budget = False, budget
        self._heaps: dict[Dice, Heap] = {}

    def heap(self, dice: Dice) -> Heap:
        if (heap := self._heaps.get(dice)) is None:
            heap = self._heaps[dice] = looks.of_dice(dice, self._budget)
        return heap

    def refuse_heaps(self) -> NoReturn:
        raise NeedsWholePools

    def _index(self, sides: int) -> NoReturn:
        raise AssertionError("Planning has left a roll inside a step.")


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
        self._spreads: dict[tuple[object, object], Spread] = {}

    def run(self, plan: Plan, arguments: Values) -> Spread:
        segments = self._workshop.segments(plan)
        self._budget.spend(_COST_OF_A_CALL)
        step = segments.step(segments.stops[0], 1)
        ((key, (_, values)),) = self._advance([(1, (0, ()), certain(*arguments))], step)[0].items()
        if key[0] == RETURNED:
            return certain(*values)
        follow = self._chain if segments.unbounded else self._sweep
        return self._gathered(*follow(segments, key, values))

    def _sweep(self, segments: Segments, key: Values, values: Values) -> tuple[_States, int]:
        """Always moves on from the earliest pause, so that all who can meet at a later one do."""
        waiting: dict[int, list[tuple[_States, int]]] = {}
        states, denominator = {key: [1, values]}, 1
        while True:
            places: dict[int, _States] = {}
            for key, state in states.items():
                number = key[0] if key[0] < RETURNED else RETURNED
                if number in places:
                    places[number][key] = state
                else:
                    places[number] = {key: state}
            for number, batch in places.items():
                waiting.setdefault(number, []).append((batch, denominator))
            number = min(waiting)
            states, denominator = _merged(waiting.pop(number))
            if number == RETURNED:
                return states, denominator
            self._budget.hold(len(states), denominator.bit_length())
            states, scale = self._leave(segments, segments.stops[number], states)
            require_printable(denominator := denominator * scale)

    def _chain(self, segments: Segments, key: Values, values: Values) -> tuple[_States, int]:
        """A loop can come back to a state, so each is followed once, as part of a Markov chain."""
        states, budget, stops = LoopStates(key, values, self._cap), self._budget, segments.stops
        found, numbers = states.found, states.numbers
        rows: dict[int, markov_chains.Row | None] = {}

        def row_of(number: int) -> markov_chains.Row | None:
            key, values = found[number]
            if key[0] < RETURNED and number not in rows:
                stop = stops[key[0]]
                spread = self._drawn(stop, key[-1], values[-1])
                step = segments.step(stop, len(spread.outcomes))
                reached = self._advance([(1, values, spread)], step)[0]
                row = rows[number] = {}
                for target, (weight, state) in reached.items():
                    if (place := numbers.get(target)) is None:
                        growing = stops[target[0]].growing if target[0] < RETURNED else []
                        place = states.add(target, state, number, growing)
                    row[place] = row.get(place, 0) + weight
                budget.spend(_COST_OF_A_CHAIN_STATE)
                budget.hold(3 * len(found))
            return rows.get(number)

        if self._exact:
            every_row, forecast, done = [], Forecast(budget), 0
            for number, (key, _) in enumerate(found):
                every_row.append(row_of(number))
                if key[0] < RETURNED:
                    forecast.one_done(states.unfinished - (done := done + 1))
            ends, denominator = markov_chains.solved(every_row, [k[0] for k, _ in found], budget)
        else:
            ends, denominator = markov_chains.approached(row_of, budget), 1
        gathered = _States()
        for number, weight in ends.items():
            if number != markov_chains.NOWHERE and found[number][0][0] >= RETURNED:
                key, values = found[number]
                gathered.setdefault(key, [0, values])[0] += weight
            else:
                _lose(gathered, Loss.ENDLESS if self._exact else Loss.CUT_OFF, weight)
        return gathered, denominator

    def _leave(self, segments: Segments, stop: Stop, states: _States) -> tuple[_States, int]:
        """Take states from one pause through its draw, and on to the pauses that follow."""
        source, spreads, budget = stop.source, self._spreads, self._budget
        draws, runs, forecast = [], 0, Forecast(budget) if len(states) > _FEW_STATES else None
        for key, (weight, values) in states.items():
            spread = spreads.get((source, key[-1])) or self._drawn(stop, key[-1], values[-1])
            draws.append((weight, values, spread))
            runs += len(spread.outcomes)
            if forecast:
                forecast.one_done(len(states) - len(draws))
        if self._exact:
            budget.foresee(runs)
        return self._advance(draws, segments.step(stop, runs))

    def _advance(
        self, draws: list[tuple[Weight, Values, Spread]], step: Step
    ) -> tuple[_States, int]:
        table, reached, billed, runs = self._table, _States(), work._billed, 0
        scale = (
            lcm(*{each[2].denominator for each in draws}) if draws[1:] else draws[0][2].denominator
        )
        for weight, values, (outcomes, losses, denominator) in draws:
            if not self._exact and weight < _NEGLIGIBLE:
                _lose(reached, Loss.CUT_OFF, weight)
                continue
            weight *= scale // denominator
            for reason, ways in losses:
                _lose(reached, reason, weight * ways)
            for drawn, ways in outcomes:
                try:
                    key, state = step(table, values, drawn)
                except work._Overworked:
                    raise TooMuchWork from None
                except RuleError as error:
                    key, state = (_LOST, str(error)), ()
                except Fork:
                    key, state = self._both_ways(step, values, drawn)
                if (known := reached.get(key)) is None:
                    reached[key] = [weight * ways, state]
                else:
                    known[0] += weight * ways
                if table._steps > _MANY_STEPS or work._billed != billed:
                    billed = self._charge(0)
            if (runs := runs + len(outcomes) + 1) > _MANY_RUNS:
                bits = weight.bit_length() + denominator.bit_length() if self._exact else 0
                billed, runs = self._charge(runs * (1 + bits / _BITS_TO_A_UNIT)), 0
                self._budget.hold(len(reached), bits)
        self._charge(runs)
        return reached, scale

    def _charge(self, states: float) -> int:
        """Spends what the steps have done. It is called often, but not after each small one."""
        table, done = self._table, work._work_done()
        passes, table._steps, before, self._work = table._steps, 0, self._work, done
        self._budget.spend(states + passes / _STEPS_TO_A_UNIT + (done - before) / _WORK_TO_A_UNIT)
        return work._billed

    def _both_ways(self, step: Step, values: Values, drawn: Values) -> Any:
        assert self._cap
        self._budget.spend(_COST_OF_A_CALL)
        return self._cap.both_ways(lambda: step(self._table, values, drawn))

    def _drawn(self, stop: Stop, key: object, operands: Values) -> Spread:
        if stop.source is None:
            return _NOTHING
        if (spread := self._spreads.get((stop.source, key))) is None:
            spread = self._spread(stop.source, key, stop.all_operands(operands))
        return spread

    def _spread(self, source: Source, key: object, operands: Values) -> Spread:
        if isinstance(source, Plan):
            spread = self.run(source, operands)
        elif isinstance(source, Dispatch):
            spread = self._dispatched(source, operands)
        else:
            if isinstance(source, Throw):
                spread = thrown(source, operands, self._budget, self._cap, self._exact)
            elif isinstance(source, Looking):
                spread = looked(source, operands, self._workshop.keys, self._budget, self.run)
                self._budget.spend(_COST_OF_A_HEAP * len(spread.outcomes))
                self._budget.keep(2 * len(spread.outcomes) * source.wanted)
            else:
                spread = called(source.function, operands, self._budget)
            spread = spread if self._exact else _in_floats(spread)
        self._budget.keep(1 + len(spread.outcomes) / 2, spread.denominator.bit_length())
        self._spreads[source, key] = spread
        return spread

    def _dispatched(self, dispatch: Dispatch, operands: Values) -> Spread:
        trigger = dispatch.trigger
        given = list(operands[len(trigger.owners) :])
        places = [at for at, each in enumerate(trigger.event.parameters) if each.mutable]
        spread, handled = certain(*(given[at] for at in places)), False
        for plan, own in self._handlers(dispatch, operands[: len(trigger.owners)]):
            routine, handled = plan.routine, True
            key_in = self._workshop.keys.of_all(
                (v.type for v in routine.parameters), plan.summary.demands
            )
            key_out = self._workshop.keys.of_all((v.type for v in routine.results), plan.results)
            draws = [(weight, (), Spread([], [(reason, 1)], 1)) for reason, weight in spread.losses]
            for changed, weight in spread.outcomes:
                for at, value in zip(places, changed, strict=True):
                    given[at] = value
                arguments = (*own, *given)
                known = self._spreads.get((plan, key := key_in(arguments)))
                draws.append((weight, (), known or self._spread(plan, key, arguments)))
            states, scale = self._advance(draws, _returning(key_out))
            spread = self._gathered(states, spread.denominator * scale)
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
        if self._exact and (common := gcd(*[state[0] for state in ends.values()])) > 1:
            denominator //= common
            for state in ends.values():
                state[0] //= common
        outcomes = [
            (values, weight) for key, (weight, values) in ends.items() if key[0] == RETURNED
        ]
        losses = [(key[1], state[0]) for key, state in ends.items() if key[0] == _LOST]
        return Spread(outcomes, losses, denominator)


def _lose(states: _States, reason: str | Loss, weight: Weight) -> None:
    states.setdefault((_LOST, reason), [0, ()])[0] += weight


def _returning(key_of: Callable[[Values], object]) -> Step:
    return lambda table, state, drawn: ((RETURNED, key_of(drawn)), drawn)


def _merged(batches: list[tuple[_States, int]]) -> tuple[_States, int]:
    if len(batches) == 1:
        return batches[0]
    common, merged = lcm(*[denominator for _, denominator in batches]), _States()
    for states, denominator in batches:
        scale = common // denominator
        for key, (weight, values) in states.items():
            merged.setdefault(key, [0, values])[0] += weight * scale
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
