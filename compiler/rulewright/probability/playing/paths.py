"""Plays a function once for each way that its rolls can fall, if those are few.

A path is the values of the rolls so far. Before the dice of a new roll are worked out, a *scout*
plays on past it with made-up values, to learn what is asked of it and how many paths lie ahead.
"""

from __future__ import annotations

from collections.abc import Callable, Container, Iterator, Mapping
from math import lcm
from typing import Any, NoReturn

from rulewright.diagnostics import Span
from rulewright.probability.ir.open_numbers import Cap, Fork, Undecided
from rulewright.probability.ir.spread import Budget, Spread, TooMuchWork, Values
from rulewright.probability.playing.rolls import TOTAL, Asked, FacelessPool, Roll
from rulewright.probability.steady_table import SteadyTable
from rulewright.runtime import Dice, Pool, RuleError, work
from rulewright.runtime.dice import _dice
from rulewright.runtime.limits import _MOST_DICE, _MOST_STEPS

_DEEPEST = 12
_WORK_OF_THE_DICE = 3_000
_WORK_TO_A_STEP = 20  # of the runtime's count
_COST_OF_A_BRANCH = 15
_COST_OF_A_SCOUT = 100
_SLACK = 2  # what was foreseen to be affordable may take so many times as much

_Outcomes = tuple[list[tuple[Values, int]], int]  # each value with its weight, and the sum of those


class _Unthrown(Exception):
    """The path has come to its end at a roll: of these dice, and for a pool or only a total."""


class _Unforeseen(Exception):
    """The pool at this depth has been asked for more than it was thrown for."""


class Paths(SteadyTable):
    """Costs are in steps, each about a call of a small rule."""

    __slots__ = (
        "_ahead", "_allowed", "_arguments", "_budget", "_cap", "_outcomes", "_path", "_play",
        "_results", "_rolls", "_scouted", "_span", "_spreads", "_ways",
    )  # fmt: skip

    def __init__(
        self,
        play: Callable[..., object],
        arguments: Values,
        answers: Mapping[str, object],
        span: Span,
        allowed: int,
    ) -> None:
        super().__init__(answers)
        self._direct, self._steps = False, _MOST_STEPS - _SLACK * allowed
        self._play, self._arguments, self._span, self._allowed = play, arguments, span, allowed
        self._budget = Budget(_WORK_OF_THE_DICE)
        self._rolls: dict[tuple[int, Dice, bool], Roll] = {}
        self._scouted: list[Roll] | None = None  # the rolls that the scout has met past the path

    @property
    def allowed(self) -> int:
        """What is left of the allowance."""
        return (_MOST_STEPS - self._steps) // _SLACK

    def spread(self, cap: Cap) -> Spread:
        """Raises `TooMuchWork` unless the paths are few and none fails, or else `Undecided`."""
        self._cap = cap
        self._spreads: dict[object, Spread] = {}
        while True:
            self._path: Values = ()
            self._ways = 1.0  # the paths that there would be, if all were like this one
            self._outcomes: dict[Roll, _Outcomes] = {}
            self._results: dict[int, dict[object, int]] = {}  # weights, by their denominator
            self.defaulted.clear()
            try:
                if not self._rolls:
                    self._scout()
                self._follow(None, 1, 1)
                break
            except _Unforeseen:
                self._scout()
            except TypeError:
                if not cap.reached:
                    raise
                raise Undecided from None  # such as `Fraction`, which takes only real numbers
            except RuleError:  # a plan knows which failures can affect the answer
                raise TooMuchWork from None
        whole = lcm(*self._results)
        outcomes = [
            ((result,), weight * (whole // denominator))
            for denominator, weights in self._results.items()
            for result, weight in weights.items()
        ]
        return Spread(outcomes, [], whole)

    def _follow(self, roll: Roll | None, weight: int, denominator: int) -> None:
        """Plays on from the path with each value of its next roll, or else from the start."""
        outcomes, whole = self._thrown_for(roll) if roll else ([((), 1)], 1)
        before, ways, billed = self._path, self._ways, work._billed
        self._ways *= len(outcomes)
        self._steps += _COST_OF_A_BRANCH + len(outcomes) * (2 + len(before))
        if self._steps > _MOST_STEPS or self._ways > self._allowed:
            raise TooMuchWork
        denominator *= whole
        play, arguments = self._play, self._arguments
        results = self._results.setdefault(denominator, {})
        for value, share in outcomes:
            self._path = path = before + value
            self._ahead: Iterator[Any] = iter(path)
            try:
                try:
                    result = play(self, *arguments)
                except Fork:
                    result = self._both_ways()
                results[result] = results.get(result, 0) + weight * share
                if work._billed - billed > 2 * work._BILL_SIZE:
                    raise TooMuchWork
                continue
            except _Unthrown as unthrown:
                key: Any = len(path), *unthrown.args
            if key not in self._rolls:
                self._scout()
            self._follow(self._rolls[key], weight * share, denominator)
        self._ways = ways

    def _both_ways(self) -> object:
        def run() -> tuple[Values, object]:
            self._ahead = iter(self._path)
            self._steps += _COST_OF_A_BRANCH
            return (0,), self._play(self, *self._arguments)

        try:
            return self._cap.both_ways(run)[1]
        except (_Unthrown, _Unforeseen):
            raise Undecided from None

    def _thrown_for(self, roll: Roll) -> _Outcomes:
        if (found := self._outcomes.get(roll)) is None:
            if not (roll.asked or roll.is_whole):
                return [((FacelessPool(roll, ()),), 1)], 1
            key = roll.dice, *roll.asked
            if (spread := self._spreads.get(key)) is None:
                spread = roll.spread(self._span, self._budget, self._cap)
            if spread.losses:
                raise TooMuchWork
            self._spreads[key] = spread
            values = spread.outcomes[::-1]  # what is past the cap comes first, and fails soonest
            if roll.is_pool and not roll.is_whole:
                values = [((FacelessPool(roll, answers),), ways) for answers, ways in values]
            found = self._outcomes[roll] = values, spread.denominator
        return found

    def _scout(self) -> None:
        defaulted, self.defaulted = self.defaulted, set()
        while True:
            self._scouted, self._ahead = [], iter(self._path)
            steps, done = self._steps, work._work_done()
            try:
                hash(self._play(self, *self._arguments))
            except _Unforeseen as unforeseen:
                if unforeseen.args[0] >= len(self._path):
                    continue  # with a real pool
            except (RuleError, Undecided):
                pass  # the paths will meet these again
            break
        cost = 2 * (self._steps - steps) + (work._work_done() - done) // _WORK_TO_A_STEP
        self._foresee(cost)
        self._steps += _COST_OF_A_SCOUT
        self._scouted, self.defaulted = None, defaulted

    def _foresee(self, cost: int = 0) -> None:
        """Gives up if the paths would be too many, by that of the scout."""
        assert self._scouted is not None
        ways, depth = self._ways, len(self._path) + len(self._scouted)
        for roll in self._scouted:
            ways, cost = ways * roll.ways, cost + len(roll.asked) ** 2
        if depth > _DEEPEST or ways * (1 + depth + cost) > self._allowed or self.allowed < 0:
            raise TooMuchWork

    def _met(self, dice: Dice, is_pool: bool) -> Roll:
        """A roll past the end of the path, which only a scout goes on from."""
        if self._scouted is None:
            raise _Unthrown(dice, is_pool)
        key = len(self._path) + len(self._scouted), dice, is_pool
        if (roll := self._rolls.get(key)) is None:
            roll = self._rolls[key] = Roll(*key, self._learn)
        self._scouted.append(roll)
        self._foresee()
        return roll

    def _learn(self, roll: Roll, asked: Asked | None) -> Any:
        if self._scouted is None:
            raise _Unforeseen(roll.depth)
        if asked not in roll.asked:
            before = roll.ways
            roll.add(asked, self._cap.limit)
            self._outcomes.pop(roll, None)
            if roll.depth < len(self._path):
                self._ways *= roll.ways / before
        self._foresee()
        if asked is None or roll.is_whole:
            raise _Unforeseen(roll.depth)
        return roll.made_up(asked)

    def _overrun(self) -> NoReturn:
        raise TooMuchWork

    def _index(self, sides: int) -> int:
        return int(self._total(1, sides)) - 1

    def _total(self, count: int, sides: int) -> Any:
        for total in self._ahead:
            return total
        return self._learn(self._met(_dice(count, sides), False), TOTAL)

    def _sum(self, dice: Dice) -> Any:
        for total in self._ahead:
            return total
        return self._learn(self._met(dice, False), TOTAL)

    def _roll(self, dice: Dice) -> Any:
        for pool in self._ahead:
            return pool
        roll = self._met(dice, True)
        return roll.sample() if roll.is_whole else FacelessPool(roll, ())

    def _reroll(self, pool: Pool, on: Container[int], most: int = _MOST_DICE) -> Pool:
        if isinstance(pool, FacelessPool) and most is _MOST_DICE:
            return pool.rerolled(on, self._ahead)
        return super()._reroll(pool, on, most)
