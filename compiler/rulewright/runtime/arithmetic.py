"""Numbers, lists and texts, within the language's limits."""

from __future__ import annotations

from collections.abc import Callable, Iterable, Sequence
from fractions import Fraction
from functools import lru_cache
from functools import partial as _partial
from typing import Any, TypeVar

from rulewright.runtime.limits import _LARGEST, _MOST_ITEMS, RuleError, _past_limit
from rulewright.runtime.work import (
    _FEW,
    _PART_WORK,
    _T,
    _scanned,
    _Sized,
    _spend,
)

_Number = TypeVar("_Number", int, Fraction)


def _limited(value: _Number) -> _Number:
    if type(value) is int and -_LARGEST <= value <= _LARGEST:
        return value
    if abs(value.numerator) > _LARGEST or value.denominator > _LARGEST:
        raise _past_limit("A number has grown too large", "2^63")
    return value


def _short(items: _Sized) -> _Sized:
    """A list or a text that has just been copied, which is far quicker than reading it."""
    if len(items) > _FEW:
        is_text = isinstance(items, str)
        if len(items) > _MOST_ITEMS:
            what = "A text has {:,} characters" if is_text else "A list has {:,} items"
            raise _past_limit(what.format(len(items)), _MOST_ITEMS)
        _spend(len(items) // (256 if is_text else 12))
    return items


def _divide(dividend: int | Fraction, divisor: int | Fraction) -> Fraction:
    if divisor == 0:
        raise RuleError(f"{dividend} can't be divided by zero.")
    if type(dividend) is int and type(divisor) is int:
        return _ratio(dividend, divisor)
    return _limited(Fraction(dividend, divisor))


@lru_cache(maxsize=4096)
def _ratio(top: int, bottom: int) -> Fraction:
    """A game meets the same few fractions again and again, and each is slow to make."""
    return _limited(Fraction(top, bottom))


def _plus(first: int | Fraction, second: int | Fraction) -> Fraction:
    (a, b), (c, d) = first.as_integer_ratio(), second.as_integer_ratio()
    return _ratio(a * d + c * b, b * d)


def _minus(first: int | Fraction, second: int | Fraction) -> Fraction:
    (a, b), (c, d) = first.as_integer_ratio(), second.as_integer_ratio()
    return _ratio(a * d - c * b, b * d)


def _times(first: int | Fraction, second: int | Fraction) -> Fraction:
    (a, b), (c, d) = first.as_integer_ratio(), second.as_integer_ratio()
    return _ratio(a * c, b * d)


def _quotient(dividend: int, divisor: int) -> int:
    return dividend // divisor if divisor != 0 else _floor(_divide(dividend, divisor))


def _remainder(dividend: int, divisor: int) -> int:
    if divisor == 0:
        raise RuleError(f"{dividend} can't be divided by zero.")
    return dividend % divisor


def _floor(value: Fraction) -> int:
    return value.numerator // value.denominator


def _ceil(value: Fraction) -> int:
    return -_floor(-value)


def _round(value: Fraction) -> int:
    return _floor(value + Fraction(1, 2))


def _lower(first: int, second: int) -> int:
    """Twice as quick as `min`."""
    return second if second < first else first


def _higher(first: int, second: int) -> int:
    return second if second > first else first


def _clamp(value: _Number, low: _Number, high: _Number) -> _Number:
    if low > high:
        raise RuleError(f"Nothing lies between {low} and {high}.")
    return low if value <= low else high if value > high else value


def _within(value: int, low: int | None, high: int | None, what: str) -> int:
    if (low is not None and value < low) or (high is not None and value > high):
        raise RuleError(f"{what} must be {_bounds(low, high)}, not {value}.")
    return value


def _in_range(value: int | Fraction, low: int | None, high: int | None) -> bool:
    return (low is None or low <= value) and (high is None or value <= high)


def _bounds(low: int | None, high: int | None) -> str:
    if low is None:
        return f"at most {high}"
    return f"at least {low}" if high is None else f"from {low} to {high}"


def _through(low: int, high: int) -> range:
    return range(low, high + 1)


def _listed(low: int, high: int) -> tuple[int, ...]:
    if high - low >= _MOST_ITEMS:
        raise _past_limit(f"A list has {high - low + 1:,} items", _MOST_ITEMS)
    if high - low > _FEW:
        _spend(5 * (high - low))  # each number is an object of its own
    return tuple(range(low, high + 1))


def _gathered(items: list[_T]) -> tuple[_T, ...]:
    return tuple(items) if len(items) <= _FEW else _short(tuple(items))


def _filled(items: Sequence[_T]) -> Sequence[_T]:
    if not items:
        raise RuleError("An empty list has no least or greatest item.")
    return _scanned(items) if len(items) > _FEW else items


def _item(items: Sequence[_T], index: int) -> _T:
    try:
        if index >= 0:
            return items[index]
    except IndexError:
        pass
    if not items:
        raise RuleError(f"An empty list has no item {index}.") from None
    end = "the last of `xs` is `xs[len(xs) - 1]`" if index < 0 else "the first is item 0"
    raise RuleError(f"A list of {len(items)} has no item {index}; {end}.") from None


def _with_item(items: tuple[_T, ...], index: int, item: _T) -> tuple[_T, ...]:
    if (items[index] if 0 <= index < len(items) else _item(items, index)) is item:
        return items
    copy = [*items]
    copy[index] = item
    return tuple(copy) if len(copy) <= _FEW else _short(tuple(copy))


def _sorted(items: Sequence[_T]) -> tuple[_T, ...]:
    _spend(6 * len(items))
    return tuple(sorted(items))  # type: ignore[type-var]


def _sum_of_fractions(numbers: Iterable[Fraction]) -> Fraction:
    total = Fraction(0)
    for number in numbers:
        total += number
        _spend(_PART_WORK + total.denominator.bit_length() // 8)
    return _limited(total)


def _sorted_by(items: Sequence[_T], keys: Sequence[Any]) -> tuple[_T, ...]:
    if len(items) != len(keys):
        raise RuleError(f"A list of {len(items)} can't be sorted by {len(keys)} keys.")
    if len(keys) < 2:
        return tuple(items)
    if len(keys) == 2:
        return (items[1], items[0]) if keys[1] < keys[0] else tuple(items)
    if len(keys) > _FEW:
        _spend(8 * len(keys))
    # Each item is given to `next` as its default, and gets the next key back.
    return tuple(sorted(items, key=_partial(next, iter(keys))))


def _some(value: _T | None) -> _T:
    """A value that the rule has just found not to be none."""
    if value is None:
        raise RuleError("A modifier has made none of a value that the rule had found to be there.")
    return value


def _otherwise(value: _T | None, fallback: Callable[[], _T]) -> _T:
    return fallback() if value is None else value


def _on_scale(scale: Callable[[int], _T], numbers: Iterable[int]) -> tuple[_T, ...]:
    values = tuple(map(scale, numbers))
    _spend(_PART_WORK * len(values))
    return values


def _if_any(value: _T | None) -> tuple[_T, ...]:
    return () if value is None else (value,)
