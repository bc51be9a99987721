"""A `while` loop can come back to a state, so each is followed once, as part of a Markov chain."""

from __future__ import annotations

from bisect import bisect_right
from collections.abc import Callable, Iterator
from itertools import accumulate, takewhile
from random import Random

from rulewright.probability.ir.open_numbers import Fork, Undecided, is_open
from rulewright.probability.ir.spread import Budget, Forecast, Loss, Spread, Values
from rulewright.probability.running import markov_chains
from rulewright.probability.running.loop_states import LoopStates
from rulewright.probability.running.markov_chains import Row
from rulewright.probability.running.segments import Segments
from rulewright.probability.running.stepper import (
    LOST,
    MANY_RUNS,
    MANY_STEPS,
    Places,
    States,
    Stepper,
    lose,
)
from rulewright.probability.running.steps import RETURNED, Stop
from rulewright.runtime import RuleError, work

_COST_OF_A_STATE = 8
_MUCH_WORK = 50_000  # after which it pays to take as much again, to learn how large the chain is
_PLAYS = 30
_LONGEST_PLAY = 2_000
_STEPS_TO_A_PASS = 6
_ENOUGH_STATES = 200  # to tell what one costs


class Chain:
    def __init__(
        self,
        segments: Segments,
        places: Places,
        stepper: Stepper,
        drawn: Callable[[Stop, Values, Values], Spread],
    ) -> None:
        ((key, (_, values)),) = [pair for first in places.values() for pair in first.items()]
        self._segments, self._stepper, self._drawn = segments, stepper, drawn
        self._states = LoopStates(key, values, stepper.cap)
        self._rows: dict[int, Row] = {}
        self._runs = 0  # that are not yet charged

    def ends(self, are_answers: bool) -> tuple[States, int]:
        """With the denominator of their weights."""
        found, budget, exact = self._states.found, self._stepper.budget, self._stepper.exact
        budget.met_rare_states = True
        if exact:
            self._explore(are_answers)
            rows = [*map(self._rows.get, range(len(found)))]
            ends, denominator = markov_chains.solved(rows, [key[0] for key, _ in found], budget)
        else:
            ends, denominator = markov_chains.approached(self._row, budget), 1
        gathered: States = {}
        for number, weight in ends.items():
            if number != markov_chains.NOWHERE and found[number][0][0] >= RETURNED:
                key, values = found[number]
                gathered.setdefault(key, [0, values])[0] += weight
            else:
                lose(gathered, Loss.ENDLESS if exact else Loss.CUT_OFF, weight)
        return gathered, denominator

    def _explore(self, are_answers: bool) -> None:
        """Finds every row, the nearest first, unless it foresees that this is in vain."""
        budget, queue, queued, done = self._stepper.budget, [0], {0}, 0
        forecast, census, left = Forecast(budget), None, budget.left
        for number in queue:
            if (row := self._row(number)) is None:
                continue
            queue += [each for each in row if each not in queued]
            queued.update(row)
            forecast.one_done(self._states.unfinished - (done := done + 1))
            if census:
                census.one_done(number, done)
            elif left - budget.left > _MUCH_WORK:
                dice = Random(0)
                if are_answers:
                    self._require_bounded(dice)
                census, forecast = (
                    _Census(self._plays(dice), number, done, budget),
                    Forecast(budget),
                )

    def _plays(self, dice: Random) -> set[int]:
        """The states that a few plays of the loop go through."""
        budget, met = self._stepper.budget, set[int]()
        least = budget.left - _MUCH_WORK
        for _ in range(_PLAYS):
            met.update(takewhile(lambda _: budget.left > least, self._play(dice)))
        return met

    def _play(self, dice: Random, likeliest: int = 0) -> Iterator[int]:
        """So many of its first steps are the likeliest ones."""
        number = 0
        for step in range(_LONGEST_PLAY):
            if (row := self._row(number)) is None:
                return
            yield number
            if step < likeliest:
                number = max(row, key=row.__getitem__)
            else:
                bounds = [*accumulate(row.values())]
                number = [*row][bisect_right(bounds, dice.randrange(bounds[-1]))]

    def _require_bounded(self, dice: Random) -> None:
        """An answer may be a total that grows for ever. The likeliest step is apt to be a miss."""
        if (cap := self._stepper.cap) and any(stop.growing for stop in self._segments.stops):
            rows = [self._rows[each] for each in self._play(dice, _STEPS_TO_A_PASS * cap.limit)]
            keys = [self._states.found[each][0] for each in rows[-1]]
            is_past = any(key[0] == RETURNED and is_open(key) for key in keys)
            if is_past and cap.unending and not cap.shortfall:
                raise Undecided

    def _row(self, number: int) -> Row | None:
        """As `Stepper.advance` for one state, which would take as long to set up as to run."""
        states, segments, stepper = self._states, self._segments, self._stepper
        key, values = states.found[number]
        if key[0] >= RETURNED or number in self._rows:
            return self._rows.get(number)
        stops, numbers, table = segments.stops, states.numbers, stepper.table
        outcomes, losses, _ = self._drawn(stop := stops[key[0]], key, values)
        step, billed, at = stepper.step(segments, stop), work._billed, -1
        row: Row = {}
        for why, ways in losses:
            end = numbers.get(lost := (LOST, why)) or states.add(lost, lost, number, None)
            row[end] = row.get(end, 0) + ways
        for drawn, ways in outcomes:
            try:
                state = step(table, values, drawn)
            except (RuleError, Fork) as error:
                state = stepper.instead(error, step, values, drawn)
            if state[0] != at:
                at = state[0]
                key_of = None if at == LOST else segments.key_of(at)
            try:
                key = key_of(state) if key_of else state
            except Fork:
                key = stepper.both_ways(key_of, state)
            if (place := numbers.get(key)) is None:
                place = states.add(key, state, number, stops[at] if at < RETURNED else None)
            row[place] = row.get(place, 0) + ways
            if table._steps > MANY_STEPS or work._billed != billed:
                billed = stepper.charge(0)
        self._rows[number] = row
        self._runs += _COST_OF_A_STATE + len(outcomes) + 1
        if self._runs > MANY_RUNS:
            stepper.charge(self._runs)
            self._runs = 0
            stepper.budget.hold(3 * len(states.found))
        return row


class _Census:
    """Mark and recapture: no more of a chain is done than the share of some plays' states that is.

    Plays spread out as they go, so this errs towards too few.
    """

    def __init__(self, marked: set[int], latest: int, done: int, budget: Budget) -> None:
        """Until the plays, states were numbered in the order that they are done."""
        self._marked, self._caught = marked, 1 + sum([each <= latest for each in marked])
        self._budget, self._left, self._done = budget, budget.left, done

    def one_done(self, number: int, done: int) -> None:
        self._caught += number in self._marked
        if (since := done - self._done) > _ENOUGH_STATES:
            waiting = done * (len(self._marked) / self._caught - 1)
            self._budget.require(waiting * (self._left - self._budget.left) / since)
