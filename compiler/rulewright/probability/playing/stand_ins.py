"""Helpers of the emitted code that would test an unknown number, where a term will do."""

from __future__ import annotations

from collections.abc import Callable, Sequence
from functools import partial, reduce
from typing import Any

from rulewright.probability.ir.spread import TooMuchWork
from rulewright.probability.playing.terms import higher, lower
from rulewright.probability.playing.unknown_pools import JoinedPools, UnknownDice, UnknownPool
from rulewright.probability.playing.unknowns import Unknown
from rulewright.runtime import Pool, arithmetic, dice, pools
from rulewright.runtime.limits import _LARGEST, _MOST_DICE

_MOST_SORTED = 5
_MOST_ORDERED = 3


def _of_two(choose: Callable[[Any, Any], Any], first: Any, second: Any) -> Any:
    if type(first) is Unknown:
        return first.extreme(choose, second)
    return second.extreme(choose, first) if type(second) is Unknown else choose(first, second)


_lower, _higher = partial(_of_two, lower), partial(_of_two, higher)


def _of_all(of_two: Callable[[Any, Any], Any], *values: Any) -> Any:
    return reduce(of_two, values if values[1:] else values[0])


def _clamp(value: Any, low: Any, high: Any) -> Any:
    return arithmetic._clamp(value, low, high) if low > high else _higher(low, _lower(value, high))


def _limited(value: Any) -> Any:
    is_within = type(value) is Unknown and -_LARGEST <= value <= _LARGEST
    return value if is_within else arithmetic._limited(value)


def _sorted(items: Sequence[Any]) -> tuple[Any, ...]:
    """Each item is put among those before it by `min` and `max` alone."""
    if Unknown not in map(type, items):
        return arithmetic._sorted(items)
    if len(items) > _MOST_SORTED:
        raise TooMuchWork
    rising = [items[0]]
    for item in items[1:]:
        least = [_lower(each, item) for each in rising]
        rising = [least[0], *map(_higher, rising, [*least[1:], item])]
    return tuple(rising)


def _sorted_by(items: Sequence[Any], keys: Sequence[Any]) -> tuple[Any, ...]:
    """It takes a path for each order."""
    if sum([type(each) is Unknown for each in keys]) > _MOST_ORDERED:
        raise TooMuchWork
    return arithmetic._sorted_by(items, keys)


def _dice(count: Any, shape: Any, bonus: Any = 0) -> Any:
    is_unknown = type(count) is Unknown
    return UnknownDice(count, shape, bonus) if is_unknown else dice._dice(count, shape, bonus)


def _join(first: Pool, second: Pool) -> Pool:
    if type(first) is UnknownPool and type(second) is UnknownPool:  # noqa: SIM102
        if first.most_dice + second.most_dice <= _MOST_DICE:
            return JoinedPools(first, second)
    return pools._join(first, second)


STAND_INS: dict[object, Callable[..., Any]] = {
    min: partial(_of_all, _lower),
    max: partial(_of_all, _higher),
    arithmetic._lower: _lower,
    arithmetic._higher: _higher,
    arithmetic._clamp: _clamp,
    arithmetic._limited: _limited,
    arithmetic._sorted: _sorted,
    arithmetic._sorted_by: _sorted_by,
    dice._dice: _dice,
    pools._join: _join,
}
