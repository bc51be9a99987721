"""Runs steps on states, and charges the budget for what they do."""

from __future__ import annotations

from itertools import product
from math import lcm
from typing import Any

from rulewright.probability.ir.open_numbers import Cap, Fork
from rulewright.probability.ir.spread import (
    STEPS_TO_A_UNIT,
    Budget,
    Loss,
    Spread,
    TooMuchWork,
    Values,
    Weight,
)
from rulewright.probability.running.engine_table import EngineTable, Rolls
from rulewright.probability.running.segments import Segments
from rulewright.probability.running.state_keys import StateKey
from rulewright.probability.running.steps import RETURNED, Step, Stop
from rulewright.runtime import RuleError, work

# Under each key, its weight and the values of one of the states that have it.
States = dict[Values, list[Any]]

Places = dict[int, States]  # by the number of a stop; all that has ended is at RETURNED
Draws = list[tuple[Spread, list[Any]]]  # each with the weights and values of some states

LOST = RETURNED + 1  # starts the key of a loss
COST_OF_A_CALL = 15
MANY_RUNS = 200
MANY_STEPS = 1_000
_FEW_STEPS = 20
_NEGLIGIBLE = 1e-16
_BITS_TO_A_UNIT = 1_500
_WORK_TO_A_UNIT = 20  # of the runtime's count


class Stepper:
    def __init__(self, table: EngineTable, budget: Budget, exact: bool, cap: Cap | None) -> None:
        self.table, self.budget, self.exact, self.cap = table, budget, exact, cap
        self._work = work._work_done()
        self._credit: dict[Stop, int] = {}  # for calling its rule as it is compiled

    def step(self, segments: Segments, start: Stop) -> Step:
        """It goes straight on through each short call that turns out to make no roll."""
        step, calls, stops = segments.step(start), segments.may_not_roll, segments.stops
        if not calls or (self.cap and self.cap.reached):  # a plan asks less of an open number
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

    def advance(self, segments: Segments, step: Step, draws: Draws) -> tuple[Places, int]:
        """Runs the step on each state with each outcome of its draw."""
        table, exact, billed, runs = self.table, self.exact, work._billed, 0
        places: Places = {}
        ended: States = {}
        targets: dict[int, tuple[StateKey | None, States]] = {LOST: (None, ended)}
        number, (key_of, reached) = LOST, targets[LOST]  # of the latest state
        scale = lcm(*[spread[2] for spread, _ in draws]) if draws[1:] else draws[0][0][2]
        for (outcomes, losses, denominator), states in draws:
            if not exact:
                states = _worth_following(states, ended)
            if (factor := scale // denominator) > 1:
                outcomes = [(drawn, ways * factor) for drawn, ways in outcomes]
            for reason, ways in losses if states else ():
                lose(ended, reason, sum([weight for weight, _ in states]) * ways * factor)
            size = 1 + MANY_RUNS // (len(outcomes) + 1)
            for start in range(0, len(states), size):
                some = states[start : start + size]
                for (weight, values), (drawn, ways) in product(some, outcomes):
                    try:
                        state = step(table, values, drawn)
                    except (RuleError, Fork) as error:
                        state = self.instead(error, step, values, drawn)
                    if state[0] != number:
                        if (target := targets.get(number := state[0])) is None:
                            reached = places[number] = ended if number == RETURNED else {}
                            target = targets[number] = segments.key_of(number), reached
                        key_of, reached = target
                    try:
                        key = key_of(state) if key_of else state
                    except Fork:
                        key = self.both_ways(key_of, state)
                    if (known := reached.get(key)) is None:
                        reached[key] = [weight * ways, state]
                    else:
                        known[0] += weight * ways
                    if table._steps > MANY_STEPS or work._billed != billed:
                        billed = self.charge(0)
                if (runs := runs + len(some) * (len(outcomes) + 1)) > MANY_RUNS:
                    bits = some[0][0].bit_length() + scale.bit_length() if exact else 0
                    billed, runs = self.charge(runs * (1 + bits / _BITS_TO_A_UNIT)), 0
                    self.budget.hold(sum(map(len, places.values())), bits)
        self.charge(runs)
        if ended:
            places[RETURNED] = ended
        return places, scale

    def charge(self, states: float) -> int:
        """Spends what the steps have done. It is called often, but not after each small one."""
        table, done = self.table, work._work_done()
        passes, table._steps, before, self._work = table._steps, 0, self._work, done
        self.budget.spend(states + passes / STEPS_TO_A_UNIT + (done - before) / _WORK_TO_A_UNIT)
        return work._billed

    def instead(self, error: Exception, step: Step, values: Values, drawn: Values) -> Values:
        """The state after a step that has raised this."""
        if isinstance(error, work._Overworked):
            raise TooMuchWork from None
        if isinstance(error, RuleError):
            return LOST, str(error)
        return self.both_ways(step, self.table, values, drawn)

    def both_ways(self, function: Any, *given: object) -> Values:
        assert self.cap
        self.budget.spend(COST_OF_A_CALL)
        state: Values = self.cap.both_ways(lambda: (function(*given), ()))[0]
        return state


def _worth_following(states: list[Any], ended: States) -> list[Any]:
    """The others are cut off."""
    for weight, _ in states:
        if weight < _NEGLIGIBLE:
            lose(ended, Loss.CUT_OFF, weight)
    return [state for state in states if state[0] >= _NEGLIGIBLE]


def lose(states: States, reason: str | Loss, weight: Weight) -> None:
    states.setdefault((LOST, reason), [0, (LOST, reason)])[0] += weight
