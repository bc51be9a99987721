"""Ints that depend on rolls. The emitted code runs on them as on any others.

Arithmetic only makes terms. A comparison gives a plain yes or no, since it takes one way now and
leaves the other for a later path. Whatever needs the int itself raises `Unsettled`.
"""

from __future__ import annotations

from collections.abc import Callable
from fractions import Fraction
from math import ceil, floor, inf
from numbers import Rational
from operator import add, eq, floordiv, ge, mod, mul, sub
from typing import Any, NoReturn, Protocol

from rulewright.probability.ir.spread import Values
from rulewright.probability.playing.terms import Tables, Term, higher, lower
from rulewright.runtime.limits import _LARGEST


class Unsettled(Exception):
    """The path has to be played again with each value of this term."""


class Path(Protocol):
    facts: dict[object, Any]  # the values of some terms
    tables: Tables

    def decide(self, term: Term) -> Any: ...


def number_of(path: Path, term: Term, offset: int = 0) -> Any:
    if term.low == term.high:
        return term.low + offset
    known = path.facts.get(term)
    return Unknown(path, term, offset) if known is None else known + offset


class Unknown:
    """A term and so much more, so that one table serves whatever bonus is added."""

    __slots__ = ("offset", "path", "term")

    def __init__(self, path: Path, term: Term, offset: int) -> None:
        self.path, self.term, self.offset = path, term, offset

    def __add__(self, other: Any) -> Any:
        if type(other) is Unknown:
            term = _derived(add, self.term, other.term)
            return number_of(self.path, term, self.offset + other.offset)
        if isinstance(other, int):
            return Unknown(self.path, self.term, self.offset + int(other))
        return self.settle()

    def __sub__(self, other: Any) -> Any:
        if type(other) is Unknown:
            offset = self.offset - other.offset
            if self.term is other.term:
                return offset
            return number_of(self.path, _derived(sub, self.term, other.term), offset)
        if isinstance(other, int):
            return Unknown(self.path, self.term, self.offset - int(other))
        return self.settle()

    def __rsub__(self, other: Any) -> Any:
        return self * -1 + other

    def __neg__(self) -> Any:
        return self * -1

    def __mul__(self, other: Any) -> Any:
        if type(other) is Unknown:
            return number_of(self.path, _derived(mul, self.whole(), other.whole()))
        if not isinstance(other, int):
            self.settle()
        if (times := int(other)) == 1:
            return self
        return number_of(self.path, _derived(mul, self.term, times), self.offset * times)

    __radd__, __rmul__ = __add__, __mul__

    def __floordiv__(self, by: Any) -> Any:
        return self._divided(floordiv, by)

    def __mod__(self, by: Any) -> Any:
        return self._divided(mod, by)

    def _divided(self, operation: Callable[[Any, Any], Any], by: Any) -> Any:
        if (by := by.__index__()) <= 0:
            self.settle()
        return number_of(self.path, _derived(operation, self.whole(), by))

    def __abs__(self) -> Any:
        if self.term.low + self.offset >= 0:
            return self
        return number_of(self.path, _derived(abs, self.whole(), None))

    def extreme(self, choose: Callable[[Any, Any], Any], other: Any) -> Any:
        """The `lower` or the `higher` of the two."""
        term, offset = self.term, self.offset
        if type(other) is Unknown:
            right: Any = other.whole(-offset)
            low, high = right.low, right.high
        elif type(other) is int:
            low = high = right = other - offset
        else:
            self.settle()
        if high <= term.low or right is term:
            return self if choose is higher else other
        if low >= term.high:
            return other if choose is higher else self
        return number_of(self.path, _derived(choose, term, right), offset)

    def whole(self, more: int = 0) -> Term:
        more += self.offset
        return _derived(add, self.term, more) if more else self.term

    def __ge__(self, other: Any) -> bool:
        if type(other) is not int:
            if type(other) is not Unknown:
                other = ceil(other)
            elif self.term.mask > other.term.mask:  # so that both ways round share a term
                return not other > self
            else:
                return bool(self - other >= 0)
        term, least = self.term, other - self.offset
        if least <= term.low:
            return True
        if least > term.high:
            return False
        if (test := term.derived.get(least)) is None:
            if abs(other) >= _LARGEST and inf in (term.high, -term.low):
                return bool(other < 0)  # as with an open number, it is only the language's limit
            test = _at_least(term, least)
        known: bool = self.path.facts.get(test)  # type: ignore[assignment]
        return self.path.decide(test) if known is None else known

    def __gt__(self, other: Any) -> bool:
        return self >= (floor(other) if type(other) is Fraction else other) + 1

    def __le__(self, other: Any) -> bool:
        return not self > other

    def __lt__(self, other: Any) -> bool:
        return not self >= other

    def __eq__(self, other: Any) -> bool:
        if type(other) is Unknown:
            return bool((other - self if self.term.mask > other.term.mask else self - other) == 0)
        if not isinstance(other, int | Fraction) or other.denominator > 1:
            return False
        term, value = self.term, int(other) - self.offset
        if value >= term.high:
            return value == term.high and self >= other
        if value <= term.low:
            return value == term.low and self <= other
        known: bool = self.path.facts.get(test := _derived(eq, term, value))  # type: ignore[assignment]
        return self.path.decide(test) if known is None else known

    def __bool__(self) -> bool:
        return self != 0

    def __index__(self) -> int:
        known = self.path.facts.get(self.term)
        value: int = self.path.decide(self.term) if known is None else known
        return value + self.offset

    def settle(self, *given: object) -> NoReturn:
        raise Unsettled(self.term)

    # With no hash it can get into none of the runtime's caches, and into no answer.
    __hash__ = __repr__ = __str__ = __format__ = __rfloordiv__ = __rmod__ = settle
    numerator = denominator = as_integer_ratio = property(settle)


Rational.register(Unknown)  # so that `Fraction` asks for its numerator


def together(numbers: list[Unknown]) -> Term:
    """Its values are tuples of theirs."""
    term = _derived(_alone, numbers[0].whole(), None)
    for each in numbers[1:]:
        term = _derived(_followed_by, term, each.whole())
    return term


def _alone(value: object) -> Values:
    return (value,)


def _followed_by(values: Values, value: object) -> Values:
    return *values, value


def _derived(operation: Callable[..., Any], left: Term, right: Any) -> Term:
    term: Term | None = left.derived.get((operation, right))
    if term is None:
        mask, low, high = left.mask, right, right
        if type(right) is Term:
            mask, low, high = mask | right.mask, right.low, right.high
        bounds = _bounds(operation, left.low, left.high, low, high)
        term = left.derived[operation, right] = Term(operation, left, right, mask, *bounds)
    return term


def _bounds(operation: Any, low: Any, high: Any, least: Any, most: Any) -> tuple[Any, Any]:
    """From those of its two sides."""
    if operation is sub:
        return low - most, high - least
    if operation is add or operation is lower or operation is higher:
        return operation(low, least), operation(high, most)
    if operation is mul:
        ends = [a * b if a and b else 0 for a in (low, high) for b in (least, most)]
        return min(ends), max(ends)
    if operation is floordiv:
        return low if low == -inf else low // least, high if high == inf else high // least
    if operation is abs:
        return max(0, low, -high), max(high, -low)
    return (0, least - 1) if operation is mod else (0, 1)


def _at_least(term: Term, least: int) -> Any:
    """The test, or its answer. That of a `min` or a `max` is one of each side, with few values."""
    if not term.low < least <= term.high:
        return least <= term.low
    if (test := term.derived.get(least)) is None:
        operation, right = term.operation, term.right
        if operation is lower or operation is higher:
            tests = [_at_least(term.left, least), type(right) is Term and _at_least(right, least)]
            first, *others = [each for each in tests if type(each) is Term]
            test = _derived(operation, first, others[0]) if others else first
        elif operation is add and type(right) is int:
            test = _at_least(term.left, least - right)
        elif operation is mul and type(right) is int and right > 0:
            test = _at_least(term.left, -(-least // right))
        elif operation is floordiv:
            test = _at_least(term.left, least * right)
        else:
            test = Term(ge, term, least, term.mask, 0, 1)
        term.derived[least] = test
    return test
