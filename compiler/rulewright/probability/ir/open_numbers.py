"""Numbers that are known only to lie past some cap, so that an open-ended roll has few outcomes.

The emitted code runs on them as on ints. Where it compares one and the answer could go either
way, it is run both ways. Whatever it can't do raises `Undecided`, so an answer that comes out
holds for every number that they stand for.
"""

from __future__ import annotations

from collections.abc import Callable, Sequence
from fractions import Fraction
from math import inf
from typing import Any, NoReturn

from rulewright.probability.ir.spread import Values
from rulewright.runtime import RuleError, _Record

_Bound = Any  # an int, or an infinity
_FAR = 2**63  # only the language's limit on numbers is compared with anything so large
_MOST_RUNS = 64
_LEAST_RISE = 8


class Undecided(Exception):
    """The answer depends on what lies past the cap."""


class Fork(Undecided):
    """A comparison could go either way."""


class Cap:
    """For one attempt at a question."""

    def __init__(self, limit: int) -> None:
        self.limit = limit
        self.reached = False
        self.shortfall = 0  # a cap higher by this much would have settled the comparisons so far
        self.unending = False  # a loop is known to have no end of states
        self._numbers: dict[tuple[_Bound, _Bound], OpenNumber] = {}
        self.ways: list[bool] | None = None  # that the comparisons go, in a run of `both_ways`
        self._taken = 0

    def raised(self) -> Cap:
        """For the next attempt, after a shortfall."""
        return Cap(self.limit + max(self.shortfall, self.limit // 2, _LEAST_RISE))

    def between(self, low: _Bound, high: _Bound = inf) -> Any:
        """There is one object for each pair of bounds, so that states with it can merge."""
        if low == high:
            return low
        if (number := self._numbers.get((low, high))) is None:
            number = self._numbers[low, high] = OpenNumber(self, low, high)
            self.reached = True
        return number

    def either(self) -> bool:
        if self.ways is None:
            raise Fork
        if self._taken == len(self.ways):
            self.ways.append(True)
        self._taken += 1
        if self._taken > _MOST_RUNS:
            raise Undecided
        return self.ways[self._taken - 1]

    def both_ways(self, step: Callable[[], Any]) -> Any:
        """What covers the step's result however its comparisons go, if they differ only in ints."""
        results, ways = list[Any](), list[bool]()
        self.ways = ways
        try:
            while len(results) < _MOST_RUNS:
                self._taken = 0
                results.append(step())
                while ways and not ways[-1]:
                    ways.pop()
                if not ways:
                    if len({key[0] for key, _ in results}) > 1:
                        break
                    return self._covering(results)
                ways[-1] = False
        except RuleError:
            pass
        finally:
            self.ways = None
        raise Undecided

    def _covering(self, values: list[Any]) -> Any:
        first = values[0]
        if len(set(map(id, values))) == 1:
            return first
        if {int, OpenNumber}.issuperset(map(type, values)):
            lows, highs = zip(*map(_bounds, values), strict=True)
            return self.between(min(lows), max(highs))
        if all(type(each) is tuple and len(each) == len(first) for each in values):
            return tuple(self._covering(list(parts)) for parts in zip(*values, strict=True))
        if not all(map(_is_plain, values)) or any(
            type(each) is not type(first) or each != first for each in values
        ):
            raise Undecided
        return first


class OpenNumber:
    __slots__ = ("_cap", "high", "low")
    denominator = 1

    def __init__(self, cap: Cap, low: _Bound, high: _Bound) -> None:
        self._cap, self.low, self.high = cap, low, high

    @property
    def numerator(self) -> OpenNumber:
        return self

    def __add__(self, other: Any) -> Any:
        low, high = (other, other) if type(other) is int else _bounds(other)
        return self._cap.between(self.low + low, self.high + high)

    def __neg__(self) -> Any:
        return self._cap.between(-self.high, -self.low)

    def __sub__(self, other: Any) -> Any:
        if type(other) is int:
            return self._cap.between(self.low - other, self.high - other)
        return self + -other

    def __rsub__(self, other: Any) -> Any:
        return -self + other

    def __mul__(self, other: Any) -> Any:
        ends = [a * b if a and b else 0 for a in (self.low, self.high) for b in _bounds(other)]
        return self._cap.between(min(ends), max(ends))

    __radd__, __rmul__ = __add__, __mul__

    def __floordiv__(self, by: Any) -> Any:
        if type(by) is not int or by <= 0:
            raise Undecided
        low, high = self.low, self.high
        return self._cap.between(
            low if low == -inf else low // by, high if high == inf else high // by
        )

    def __abs__(self) -> Any:
        return self._cap.between(max(0, self.low, -self.high), max(self.high, -self.low))

    def __lt__(self, other: Any) -> bool:
        low, high = (other, other) if type(other) is int else _compared(other)
        if self.high < low or low >= _FAR:
            return True
        return self.low < high and high > -_FAR and self._either(other)

    def __gt__(self, other: Any) -> bool:
        low, high = (other, other) if type(other) is int else _compared(other)
        if self.low > high or high <= -_FAR:
            return True
        return self.high > low and low < _FAR and self._either(other)

    def __le__(self, other: Any) -> bool:
        return not self > other

    def __ge__(self, other: Any) -> bool:
        return not self < other

    def __eq__(self, other: object) -> bool:
        if not isinstance(other, int | Fraction | OpenNumber):
            return False
        low, high = _compared(other)
        return self.low <= high and low <= self.high and self._either(other)

    def __hash__(self) -> int:
        if (
            self._cap.ways is not None
        ):  # a function that remembers would give one way's result for both
            raise Undecided
        return id(self)

    def _either(self, other: Any) -> bool:
        if not isinstance(other, OpenNumber) and (self.high == inf) != (self.low == -inf):
            gap = other - self.low if self.high == inf else self.high - other
            self._cap.shortfall = max(self._cap.shortfall, int(gap) + 1)
        return self._cap.either()

    def _refuse(self, *given: object) -> NoReturn:
        raise Undecided

    __bool__ = __index__ = __str__ = __repr__ = __format__ = __mod__ = __rmod__ = _refuse


def is_open(value: object) -> bool:
    """Whether there is an open number anywhere in it."""
    if isinstance(value, _Record):
        value = (*value._key(), *(tuple(vars(each).values()) for each in value._in_force))
    return any(map(is_open, value)) if isinstance(value, tuple) else type(value) is OpenNumber


def _is_plain(value: object) -> bool:
    """Whether all that is equal to it is just like it. A field may follow others until written."""
    if not isinstance(value, _Record):
        return True
    is_bare = not value._in_force and not any(field.written for field in value._fields())
    return is_bare and not any(isinstance(e, _Record | tuple | OpenNumber) for e in value._key())


def coarsened(marks: Sequence[Values]) -> Sequence[Values]:
    """Each has one item or none. The widest open number stands for all that it covers."""
    rising = [n for mark in marks for n in mark if type(n) is OpenNumber and n.high == inf]
    if not rising:
        return marks
    widest = min(rising, key=lambda each: each.low)
    low = widest.low
    return [
        (widest,)
        if mark and mark[0] is not None and getattr(mark[0], "low", mark[0]) >= low
        else mark
        for mark in marks
    ]


def _bounds(number: Any) -> tuple[_Bound, _Bound]:
    if isinstance(number, OpenNumber):
        return number.low, number.high
    if not isinstance(number, int):
        raise Undecided
    return int(number), int(number)


def _compared(number: Any) -> tuple[_Bound, _Bound]:
    return (number, number) if type(number) in (int, Fraction) else _bounds(number)
