"""Plays a function once for each way that its tests can go, if those are few.

A roll gives an unknown number. A path is what its tests have shown of those so far, and each is
played from the start.
"""

from __future__ import annotations

from collections.abc import Callable, Container, Iterable, Mapping, Sequence
from dataclasses import dataclass
from math import lcm, prod
from typing import Any, NoReturn

from rulewright import model
from rulewright.diagnostics import Span
from rulewright.probability.ir.open_numbers import OpenNumber, Undecided
from rulewright.probability.ir.spread import (
    Spread,
    TooMuchWork,
    Values,
    require_printable,
)
from rulewright.probability.playing.rolls import MOST_FACES, TOTAL, Roll, UnknownPool, pool_of
from rulewright.probability.playing.terms import EITHER, Tables, Term
from rulewright.probability.playing.unknowns import Unknown, Unsettled, number_of, together
from rulewright.probability.steady_table import SteadyTable
from rulewright.runtime import Dice, Pool, RuleError, work
from rulewright.runtime.dice import _dice
from rulewright.runtime.limits import _MOST_DICE, _MOST_STEPS

_MOST_ROLLS = 1 << 100  # as a bit
_WORK_TO_A_UNIT = 40  # of the runtime's count
_SLACK = 2  # what was foreseen to be affordable may take so many times as much
_COST_OF_A_PATH = 6
_COST_OF_A_ROLL = 1  # in steps
_COST_OF_A_TEST = 3
_COST_OF_A_FACT = 2  # to a path that meets it again


@dataclass
class Sitting:
    """What all the paths of one asking share, with those of the rules that they call."""

    tables: Tables
    answers: Mapping[str, object]
    span: Span
    # The odds of a rule that can't be played, and the choices that took their defaults in it.
    planned: Callable[[model.Rule, Values, Tables], tuple[Spread, set[str]]]
    allowed: int  # for the paths, in a budget's units; the tables have a budget of their own
    spent: int = 0


# Facts that bear on one another: their rolls, their terms and the values of those; the weight of
# that out of a whole; and how many paths they have made of one.
_Group = tuple[int, tuple[Term, ...], Values, int, int, int]
# A path's facts, and their groups. Then, past a test that could go either way, the one result that
# both ways must have, and whether this is the way that counts.
_Start = tuple[dict[object, Any], tuple[_Group, ...], set[object] | None, bool]


class Paths(SteadyTable):
    __slots__ = (
        "_counts", "_doubt", "_groups", "_waiting", "calls_made", "counted", "facts", "listed",
        "next_bit", "rerolled", "sitting", "tables",
    )  # fmt: skip

    def __init__(self, sitting: Sitting) -> None:
        super().__init__(sitting.answers)
        self._direct, self.sitting, self.tables = False, sitting, sitting.tables
        self._waiting: list[_Start] = [({}, (), None, True)]

    def spread(self, play: Callable[..., object], arguments: Values) -> Spread:
        """Raises `TooMuchWork` unless the paths are few and none fails, or else `Undecided`."""
        results: dict[int, dict[object, int]] = {}  # weights, by their denominator
        sitting, waiting = self.sitting, self._waiting
        while waiting:
            self.facts, self._groups, self._doubt, self._counts = waiting.pop()
            self.next_bit, self.calls_made, done = 1, 0, work._work_done()
            self._steps = steps = _MOST_STEPS - sitting.allowed
            self.rerolled: set[Roll] = set()
            self.listed: set[Roll] = set()
            self.counted: set[tuple[Roll, int]] | None = None
            try:
                self._tally(play(self, *arguments), results)
            except Unsettled as unsettled:
                self.decide(*unsettled.args)
                waiting.append((self.facts, self._groups, self._doubt, self._counts))
            except RuleError:  # a plan knows which failures can affect the answer
                raise TooMuchWork from None
            steps = self._steps - steps + (work._work_done() - done) // _WORK_TO_A_UNIT
            sitting.spent += (
                cost := _COST_OF_A_PATH + _COST_OF_A_FACT * len(self.facts) + 2 * steps
            )
            self._foresee(cost)
        require_printable(whole := lcm(*results))
        outcomes = [
            ((result,), weight * (whole // denominator))
            for denominator, weights in results.items()
            for result, weight in weights.items()
        ]
        return Spread(outcomes, [], whole)

    def _tally(self, result: Any, results: dict[int, dict[object, int]]) -> None:
        """An unknown result needs no path for each of its values, nor do a record's fields."""
        if type(result) is Unknown:
            others, (*_, denominator, _), odds = self._odds(result.term)
            if offset := result.offset:
                odds = {value + offset: weight for value, weight in odds.items()}
        elif type(result) is tuple and Unknown in map(type, result):
            term = together([each for each in result if type(each) is Unknown])
            others, (*_, denominator, _), odds = self._odds(term)
            odds = {_filled(result, values): weight for values, weight in odds.items()}
        else:
            others, denominator, odds = self._groups, 1, {result: 1}
        if self._doubt is not None:
            self._doubt.update(odds)
            if len(self._doubt) > 1:
                raise Undecided
        share = int(self._counts)
        for group in others:
            share, denominator = share * group[3], denominator * group[4]
        weights = results.setdefault(denominator, {})
        for value, weight in odds.items():
            weights[value] = weights.get(value, 0) + weight * share

    def _odds(self, term: Term) -> tuple[tuple[_Group, ...], _Group, dict[Any, int]]:
        """The groups that don't bear on it, the rest as one, and the weights of its values."""
        others: tuple[_Group, ...] = ()
        mask, paths = term.mask, 1
        terms: tuple[Term, ...] = ()
        values: Values = ()
        for group in self._groups:
            if group[0] & term.mask:
                mask, paths = mask | group[0], paths * group[5]
                terms, values = terms + group[1], values + group[2]
            else:
                others += (group,)
        rows, whole = self.tables.given(terms := (*terms, term))
        odds = rows.get(values, {})
        if self.tables.cap.reached:  # two tables may have capped different throws
            known = [group for group in self._groups if group[0] & mask]
            weight = sum(odds.values()) * prod([group[4] for group in known])
            if weight != whole * prod([group[3] for group in known]):
                raise Undecided
        return others, (mask, terms, values, 0, whole, paths), odds

    def decide(self, term: Term) -> Any:
        """One of its values. The others wait for paths of their own."""
        others, (mask, terms, values, _, whole, paths), odds = self._odds(term)
        self.sitting.spent += _COST_OF_A_TEST
        if self.tables.cap.reached and OpenNumber in map(type, odds):
            raise Undecided
        if len(odds) == 1 and EITHER not in odds:
            (self.facts[term],) = odds
            return self.facts[term]
        # Facts about the same rolls often rule one another out, so they only add to the paths.
        paths, waiting = paths + len(odds) - 1, self._waiting
        for value, weight in odds.items():
            groups = *others, (mask, terms, (*values, value), weight, whole, paths)
            if value is EITHER:
                doubt = set() if self._doubt is None else self._doubt
                waiting.append(({**self.facts, term: False}, groups, doubt, False))
                waiting.append(({**self.facts, term: True}, groups, doubt, self._counts))
            else:
                waiting.append(({**self.facts, term: value}, groups, self._doubt, self._counts))
        self.facts, self._groups, self._doubt, self._counts = waiting.pop()
        self._foresee(cost := _COST_OF_A_PATH + _COST_OF_A_FACT * len(self.facts))
        for roll in self.listed:  # what is asked of its first die is apt to be asked of each
            if term.mask & roll.mask == roll.first_bit:
                cost += _COST_OF_A_FACT * roll.width
                self._foresee(cost * len(odds) ** (roll.width - 1))
        return self.facts[term]

    def _foresee(self, cost: int) -> None:
        """Gives up if there are too many paths, should all be like this one."""
        for group in self._groups:
            cost *= group[5]
        if max(cost, self.sitting.spent // _SLACK) > self.sitting.allowed:
            raise TooMuchWork

    def _overrun(self) -> NoReturn:
        raise TooMuchWork

    def _passes(self, items: Sequence[Any]) -> Iterable[Any]:
        self.counted = self.counted or set()
        return super()._passes(items)

    def _tick(self) -> None:
        self.counted = self.counted or set()
        super()._tick()

    def take_bits(self, width: int) -> int:
        """The first of so many, which tell a roll from all the others of a path."""
        first = self.next_bit
        self._steps += _COST_OF_A_ROLL
        self.next_bit <<= width
        if first > _MOST_ROLLS:
            raise TooMuchWork
        return first

    def _rolled(self, dice: Dice, width: int) -> Roll:
        key = self.take_bits(width), width, dice
        roll: Roll | None = self.tables.origins.get(key)
        if roll is None:
            roll = self.tables.origins[key] = Roll(dice, key[0], width, self.sitting.span)
        return roll

    def _index(self, sides: int) -> int:
        return int(self._total(1, sides)) - 1

    def _total(self, count: int, sides: int) -> Any:
        return self._sum(_dice(count.__index__(), sides))

    def _sum(self, dice: Dice) -> Any:
        return number_of(self, self._rolled(dice, 1).leaf(TOTAL))

    def _pair(self, sides: int) -> tuple[Any, ...]:
        return self._total(1, sides), self._total(1, sides)

    def _roll(self, dice: Dice) -> Pool:
        size = sum([count for count, _ in dice._groups])
        return pool_of(self, self._rolled(dice, min(size, MOST_FACES) or 1))

    def _reroll(self, pool: Pool, on: Container[int], most: int = _MOST_DICE) -> Pool:
        hash((on, most))
        if isinstance(pool, UnknownPool):
            return pool.rerolled(on) if most is _MOST_DICE else pool.settle()
        return super()._reroll(pool, on, most)

    def _explode(self, pool: Pool, depth: int, on: Container[int] | None = None) -> NoReturn:
        raise TooMuchWork

    def _draw(self, items: Sequence[Any], count: int) -> tuple[Any, ...]:
        if len(items) ** min(count.__index__(), 10) * _COST_OF_A_PATH > self.sitting.allowed:
            raise TooMuchWork
        return super()._draw(items, count)

    def _choose(self, name: str, by: object, options: Any, default: Any, *more: Any) -> Any:
        if type(default) is Unknown or name in self._given:
            hash((options, default))
        return super()._choose(name, by, options, default, *more)


def _filled(fields: Values, values: Values) -> Values:
    given = iter(values)
    return tuple([next(given) if type(each) is Unknown else each for each in fields])
