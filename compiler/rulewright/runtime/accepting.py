"""Checks what a Python program or a saved file gives against the type that a rule wants."""

from __future__ import annotations

from collections.abc import Mapping
from fractions import Fraction
from typing import Any, NamedTuple

from rulewright.runtime.arithmetic import _limited, _short, _within
from rulewright.runtime.dice import Dice, _flat
from rulewright.runtime.labels import _Enum, _Scale
from rulewright.runtime.limits import _LARGEST, RuleError
from rulewright.runtime.pools import Pool
from rulewright.runtime.work import (
    _FEW,
    _spend,
    _weighed,
)

# An argument that was left out, or a field that was not written.
_UNSET: Any = ...


class _Between(NamedTuple):
    low: int | None
    high: int | None


class _Many(NamedTuple):
    item: Any


class _Maybe(NamedTuple):
    item: Any


_WANTED = {
    int: "a whole number",
    Fraction: 'an int, a Fraction or a text like "1/2"',
    bool: "True or False",
    str: "a text",
    Dice: 'dice, like "2d6"',
}


def _accept(value: Any, shape: Any, what: str) -> Any:
    """`value` as the class, `_Between`, `_Many` or `_Maybe` that is wanted."""
    if type(value) is shape:
        if shape is int:
            return value if -_LARGEST <= value <= _LARGEST else _limited(value)
        return _weighed(_short(value), 2) if shape is str and len(value) > _FEW else value
    if isinstance(shape, _Many):
        if isinstance(value, (list, tuple, range)):
            _spend(8 + 8 * len(_short(value)))
            if hasattr(shape.item, "_kind") and {*map(type, value)} == {shape.item}:
                return tuple(value)
            return tuple([_accept(item, shape.item, what) for item in value])
        raise RuleError(f"{what} must be a list, not {value!r}.")
    is_int = isinstance(value, int) and not isinstance(value, bool)
    if isinstance(shape, _Maybe):
        return None if value is None else _accept(value, shape.item, what)
    if isinstance(shape, _Between):
        return _within(_accept(value, int, what), shape.low, shape.high, what)
    if is_int and (shape in (int, Fraction) or issubclass(shape, _Scale)):
        return shape(_limited(int(value)))
    if is_int and shape is Dice:
        return _flat(_limited(int(value)))
    if isinstance(value, str) and (read := _read(value, shape)) is not None:
        return read
    if isinstance(value, Mapping) and shape is Pool:
        return _read_pool(value, what)
    if isinstance(value, Mapping) and hasattr(shape, "_from_fields"):
        return shape._from_fields(value)
    wanted = _WANTED.get(shape, f"a {shape.__name__} of this module")
    found = f"a {type(value).__name__}" if hasattr(value, "_kind") else repr(value)
    raise RuleError(f"{what} must be {wanted}, not {found}.")


def _read(text: str, shape: Any) -> Any:
    if shape is str or issubclass(shape, _Enum | _Scale):
        return shape(text)
    if shape is Dice:
        return Dice.parse(text)
    if shape is Fraction and "e" not in text.lower():
        try:
            return _limited(Fraction(text))
        except (ValueError, ZeroDivisionError):
            return None
    return shape.entries[text] if hasattr(shape, "entries") else None


def _read_pool(saved: Mapping[str, Any], what: str) -> Pool:
    faces = _accept(saved.get("faces"), _Many(int), what)
    dice = _accept(saved.get("dice"), Dice, what)
    pool = Pool(faces, sum(faces) + dice._bonus, dice)
    if len(faces) != len(pool._each_die()):
        raise RuleError(f"{what} has {len(faces)} faces for {dice}.")
    return pool
