"""Runs plans on every state at once, merging the states that have become alike."""

from __future__ import annotations

from collections.abc import Callable, Iterable, Iterator
from math import gcd, lcm
from typing import Any

from rulewright import model
from rulewright.model import Function
from rulewright.probability.dice.replaying import called
from rulewright.probability.dice.throws import thrown
from rulewright.probability.ir.plans import Dispatch, Plan, Throw
from rulewright.probability.ir.spread import (
    Budget,
    Loss,
    Spread,
    Values,
    Weight,
    certain,
    require_printable,
)
from rulewright.probability.running import markov_chains
from rulewright.probability.running.segments import RETURNED, Segments, Step, Workshop
from rulewright.runtime import RuleError, Table, _Record

# Under each key, its weight and the values of one of the states that have it.
_States = dict[Values, list[Any]]

_LOST = RETURNED + 1  # starts the key of a loss
_NOTHING = certain()
_NEGLIGIBLE = 1e-16
_STEPS_TO_A_UNIT = 4
_COST_OF_A_CHAIN_STATE = 4


class Engine:
    """For one question. Weights are floats unless it is `exact`. It may raise `TooMuchWork`."""

    def __init__(self, workshop: Workshop, table: Table, budget: Budget, exact: bool) -> None:
        self._workshop = workshop
        self._table = table
        self._budget = budget
        self._exact = exact
        self._spreads: dict[tuple[object, object], Spread] = {}

    def run(self, plan: Plan, arguments: Values) -> Spread:
        segments = self._workshop.segments(plan)
        start = self._advance([(1, ((),), certain(*arguments))], segments.step(0))[0]
        ((key, (_, values)),) = start.items()
        follow = self._chain if segments.unbounded else self._sweep
        return self._gathered(*follow(segments, key, values))

    def _sweep(self, segments: Segments, key: Values, values: Values) -> tuple[_States, int]:
        """Always moves on from the earliest pause, so that all who can meet at a later one do."""
        waiting: dict[int, list[tuple[_States, int]]] = {}
        states, denominator = {key: [1, values]}, 1
        while True:
            places: dict[int, _States] = {}
            for key, state in states.items():
                places.setdefault(min(key[0], RETURNED), {})[key] = state
            for number, batch in places.items():
                waiting.setdefault(number, []).append((batch, denominator))
            number = min(waiting)
            states, denominator = _merged(waiting.pop(number))
            if number == RETURNED:
                return states, denominator
            states, scale = self._leave(segments, number, states)
            require_printable(denominator := denominator * scale)

    def _chain(self, segments: Segments, key: Values, values: Values) -> tuple[_States, int]:
        """A loop can come back to a state, so each is followed once, as part of a Markov chain."""
        states, numbers = [(key, values)], {key: 0}
        rows: dict[int, markov_chains.Row | None] = {}

        def row_of(number: int) -> markov_chains.Row | None:
            key, values = states[number]
            if number not in rows and key[0] < RETURNED:
                self._budget.spend(_COST_OF_A_CHAIN_STATE)
                row = {}
                for target, state in self._leave(segments, key[0], {key: [1, values]})[0].items():
                    if target not in numbers:
                        numbers[target] = len(states)
                        states.append((target, state[1]))
                    row[numbers[target]] = state[0]
                rows[number] = row
            return rows.get(number)

        if self._exact:
            every_row = [row_of(number) for number, _ in enumerate(states)]
            ends, denominator = markov_chains.solved(
                every_row, [k[0] for k, _ in states], self._budget
            )
        else:
            ends, denominator = markov_chains.approached(row_of, self._budget), 1
        found = _States()
        for number, weight in ends.items():
            if number != markov_chains.NOWHERE and states[number][0][0] >= RETURNED:
                key, values = states[number]
                found.setdefault(key, [0, values])[0] += weight
            else:
                _lose(found, Loss.ENDLESS if self._exact else Loss.CUT_OFF, weight)
        return found, denominator

    def _leave(self, segments: Segments, number: int, states: _States) -> tuple[_States, int]:
        """Take states from one pause through its draw, and on to the pauses that follow."""
        source = segments.pauses[number].source
        draws = [
            (weight, values, self._drawn(source, key[-1], values[-1]) if source else _NOTHING)
            for key, (weight, values) in states.items()
        ]
        return self._advance(draws, segments.step(number))

    def _advance(
        self, draws: list[tuple[Weight, Values, Spread]], step: Step
    ) -> tuple[_States, int]:
        table, reached = self._table, _States()
        scale = lcm(*{spread.denominator for _, _, spread in draws})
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
                except RuleError as error:
                    key, state = (_LOST, str(error)), ()
                if (known := reached.get(key)) is None:
                    reached[key] = [weight * ways, state]
                else:
                    known[0] += weight * ways
                if table._steps:
                    passes, table._steps = table._steps, 0
                    self._budget.spend(passes / _STEPS_TO_A_UNIT)
            self._budget.spend(len(outcomes) + 1)
        return reached, scale

    def _drawn(
        self, source: Throw | Plan | Dispatch | Function, key: object, operands: Values
    ) -> Spread:
        if (spread := self._spreads.get((source, key))) is None:
            if isinstance(source, Plan):
                spread = self.run(source, operands)
            elif isinstance(source, Dispatch):
                spread = self._dispatched(source, operands)
            else:
                spread = (
                    called(source, operands, self._budget)
                    if isinstance(source, Function)
                    else thrown(source, operands, self._budget)
                )
                spread = spread if self._exact else _in_floats(spread)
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
                draws.append((weight, (), self._drawn(plan, key_in(arguments), arguments)))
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
    return Spread(outcomes, spread.losses, 1)


def _records(owners: Iterable[Any]) -> Iterator[_Record]:
    for owner in owners:
        if isinstance(owner, tuple):
            yield from _records(owner)
        elif owner is not None:
            yield owner
