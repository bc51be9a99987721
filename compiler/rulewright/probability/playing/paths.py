"""Plays a function once for each way that its tests can go, if those are few.

A roll gives an unknown number. A path is what its tests have shown of those so far, and each is
played from the start.
"""

from __future__ import annotations

from collections.abc import Callable, Container, Iterable, Mapping, Sequence
from dataclasses import dataclass, field
from math import lcm
from typing import Any, NamedTuple, NoReturn, cast

from rulewright.diagnostics import Span
from rulewright.probability.ir.open_numbers import OpenNumber, Undecided
from rulewright.probability.ir.spread import (
    Spread,
    TooMuchWork,
    Values,
    require_printable,
)
from rulewright.probability.playing.rolls import MOST_FACES, TOTAL, Rerolls, Roll, most_dice
from rulewright.probability.playing.terms import EITHER, Joint, Known, Tables, Term, higher
from rulewright.probability.playing.unknown_pools import UnknownDice, UnknownPool, pool_of
from rulewright.probability.playing.unknowns import Unknown, Unsettled, number_of, together
from rulewright.probability.steady_table import SteadyTable
from rulewright.runtime import Dice, Pool, RuleError, work
from rulewright.runtime.dice import _dice
from rulewright.runtime.limits import _MOST_DICE, _MOST_STEPS

_MOST_ROLLS = 1 << 100 * MOST_FACES  # as a bit
_MOST_UNKNOWN_DICE = 60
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
    allowed: int  # for the paths, in a budget's units; the tables have a budget of their own
    spent: int = 0
    loops: dict[object, Any] = field(default_factory=dict)  # that outlast the raising of a cap


class _Group(NamedTuple):
    """Facts that bear on one another."""

    mask: int
    known: Known
    weight: int
    whole: int
    paths: int  # that they have made of one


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
            self.rerolled: set[tuple[Roll, Rerolls]] = set()
            self.listed: set[Roll] = set()
            self.counted: set[tuple[Roll, int]] | None = None
            try:
                self._tally(play(self, *arguments), results)
            except Unsettled as unsettled:
                self.decide(self._to_settle(*unsettled.args))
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

    def _to_settle(self, term: Term) -> Term:
        """Playing it again has to keep each roll in its place, and all that is known of it."""
        roll, asked = term.left, term.right
        if type(roll) is not Roll or asked.what is not None:
            return term
        if (roll, asked.rerolls) in self.rerolled:  # a real reroll would shift the later rolls
            raise TooMuchWork
        if not roll.count:
            return term
        if any(group.mask & roll.mask for group in self._groups):
            raise TooMuchWork
        count: Term = self.facts.pop(-roll.first_bit)[1]
        return count

    def _tally(self, result: Any, results: dict[int, dict[object, int]]) -> None:
        """An unknown result needs no path for each of its values, nor do a record's fields."""
        others, share = self._groups, int(self._counts)
        if type(result) is Unknown:
            others, _, ((values,), odds, denominator) = self._odds(result.term)
            if offset := result.offset:
                values = [value + offset for value in values]
        elif type(result) is tuple and Unknown in map(type, result):
            term = together([each for each in result if type(each) is Unknown])
            others, _, ((values,), odds, denominator) = self._odds(term)
            if len(values[0]) < len(result):
                values = [_filled(result, each) for each in values]
        else:
            values, odds, denominator = [result], [1], 1
        if self._doubt is not None:
            self._doubt.update(values)
            if len(self._doubt) > 1:
                raise Undecided
        for group in others:
            share, denominator = share * group.weight, denominator * group.whole
        weights = results.setdefault(denominator, {})
        for value, weight in zip(values, odds, strict=True):
            weights[value] = weights.get(value, 0) + weight * share

    def _odds(self, term: Term) -> tuple[tuple[_Group, ...], tuple[int, Known, int], Joint]:
        """The groups that don't bear on it; the mask, facts and paths of the rest; and its odds."""
        others: tuple[_Group, ...] = ()
        known: Known = ()
        mask, weight, whole, paths = term.mask, 1, 1, 1
        for group in self._groups:
            if group.mask & term.mask:
                mask, known, paths = mask | group.mask, known + group.known, paths * group.paths
                weight, whole = weight * group.weight, whole * group.whole
            else:
                others += (group,)
        odds = self.tables.joint((term,), known)
        if self.tables.cap.reached and sum(odds.weights) * whole != weight * odds.whole:
            raise Undecided  # two tables have capped different throws
        return others, (mask, known, paths), odds

    def decide(self, term: Term) -> Any:
        """One of its values. The others wait for paths of their own."""
        others, (mask, known, paths), ((values,), weights, whole) = self._odds(term)
        self.sitting.spent += _COST_OF_A_TEST
        if self.tables.cap.reached and OpenNumber in map(type, values):
            raise Undecided
        if len(values) == 1 and values[0] is not EITHER:
            self.facts[term] = values[0]
            return values[0]
        # Facts about the same rolls often rule one another out, so they only add to the paths.
        paths, waiting = paths + len(values) - 1, self._waiting
        for value, weight in zip(values, weights, strict=True):
            groups = *others, _Group(mask, (*known, (term, value)), weight, whole, paths)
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
                size = most_dice(roll.dice, ())
                self._foresee((cost + _COST_OF_A_FACT * size) * len(values) ** (size - 1))
        return self.facts[term]

    def _foresee(self, cost: int) -> None:
        """Gives up if there are too many paths, should all be like this one."""
        for group in self._groups:
            cost *= group.paths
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

    def take_bits(self) -> int:
        """The first of those that tell a roll and its dice from all the others of a path."""
        first = self.next_bit
        self._steps += _COST_OF_A_ROLL
        self.next_bit <<= MOST_FACES
        if first > _MOST_ROLLS:
            raise TooMuchWork
        return first

    def _rolled(self, dice: Dice | UnknownDice) -> Roll:
        """A roll of an unknown number of dice stays one, though the path may learn that number."""
        bit, count, origins = self.take_bits(), None, self.tables.origins
        if -bit in self.facts:
            roll: Roll = self.facts[-bit][0]
            return roll
        if isinstance(given := dice, UnknownDice):
            most = given.count.term.high + given.count.offset
            if not 0 < most <= _MOST_UNKNOWN_DICE or given.count < 0:
                given.settle()
            if type(number := given.count.extreme(higher, 0)) is not Unknown:
                given.settle()
            dice, count = _dice(most, given.shape, given.bonus), number.whole()
        assert isinstance(dice, Dice)
        if (known := origins.get(key := (bit, dice, count))) is None:
            known = origins[key] = Roll(dice, bit, self.sitting.span, count)
        roll = cast(Roll, known)
        if isinstance(given, UnknownDice):
            self.facts[-bit] = roll, given.count.term
        return roll

    def _index(self, sides: int) -> int:
        return int(self._total(1, sides)) - 1

    def _total(self, count: Any, sides: int) -> Any:
        return self._sum(
            UnknownDice(count, sides, 0) if type(count) is Unknown else _dice(count, sides)
        )

    def _sum(self, dice: Dice | UnknownDice) -> Any:
        return number_of(self, self._rolled(dice).leaf(TOTAL))

    def _pair(self, sides: int) -> tuple[Any, ...]:
        return self._total(1, sides), self._total(1, sides)

    def _roll(self, dice: Dice) -> Pool:
        return pool_of(self, self._rolled(dice))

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
