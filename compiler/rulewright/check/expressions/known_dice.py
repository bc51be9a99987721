"""What some dice can show and total, as far as that is known without running anything."""

from __future__ import annotations

from collections.abc import Callable, Container, Sequence
from functools import cache
from typing import Any

from rulewright import model
from rulewright.check.scoping.scope import World
from rulewright.model import Expr, Function
from rulewright.runtime import Dice, RuleError
from rulewright.runtime.dice import _copies, _dice, _Die, _digits, _explode, _flat, _sized
from rulewright.runtime.limits import _LARGEST

_MOST_SUMS = 1_000_000  # to try, beyond which every number between the ends is taken to be possible
_UNKNOWN = (RuleError, ValueError, RecursionError)
_EXPLODING = (Function.EXPLODE, Function.EXPLODE_POOL, Function.AGAIN)
_SAME_DICE = (
    Function.KEEP_HIGHEST,
    Function.KEEP_LOWEST,
    Function.DROP_HIGHEST,
    Function.DROP_LOWEST,
    Function.REROLL,
    Function.COPIES,
)


def totals_of(expr: Expr) -> list[tuple[int, int]] | None:
    """The runs of totals that can be thrown, in rising order, each by its ends."""
    try:
        dice = _value(expr)
    except _UNKNOWN:
        return None
    assert isinstance(dice, Dice)
    each = [faces for count, die in dice._groups for faces in [_shown(die)] * count]
    totals, tried = {dice._bonus}, 0
    for faces in each:
        if (tried := tried + len(totals) * len(faces)) > _MOST_SUMS:
            return [(dice._bonus + sum(map(min, each)), dice._bonus + sum(map(max, each)))]
        totals = {total + face for total in totals for face in faces}
    starts = sorted(total for total in totals if total - 1 not in totals)
    return list(
        zip(starts, sorted(total for total in totals if total + 1 not in totals), strict=True)
    )


def dice_in(world: World, expr: Expr, at_first: bool = False) -> list[_Die] | None:
    """Each sort of die in some dice or a pool. With `at_first`, a `var` is as it began."""

    @cache  # a value may be named many times over
    def sorts(expr: Expr) -> list[_Die]:
        match expr:
            case model.Convert() if expr.type is model.DICE:
                return []
            case model.Dice(faces=faces):
                return [_Die(faces)]
            case model.Roll(dice=inner):
                return sorts(inner)
            case model.ConstRef(const=const) if hasattr(const, "value"):
                return sorts(const.value)
            case model.Local(variable=variable) if variable in world.values:
                if at_first or not variable.mutable:
                    return sorts(world.values[variable])
            case model.Binary(operator="+", left=left, right=right):
                return _union(sorts(left), sorts(right))
            case model.Builtin(function=Function.JOIN, arguments=[first, second]):
                return _union(sorts(first), sorts(second))
            case model.Builtin(function=function, arguments=[first, *_]) if function in _SAME_DICE:
                return sorts(first)
            case model.Builtin(function=function, arguments=[first, depth, *on]) if (
                function in _EXPLODING
            ):
                named, apart = _value(on[0]) if on else None, function is Function.AGAIN
                return [die.exploding(_value(depth), named, apart) for die in sorts(first)]
        return [die for _, die in _value(expr)._groups]

    if expr.type not in (model.DICE, model.POOL):
        return None
    try:
        return sorts(expr)
    except _UNKNOWN:
        return None


def faces_in(expr: Expr) -> Container[int] | None:
    """A list or a range of faces, if it is written out."""
    try:
        faces: Container[int] = _value(expr)
    except _UNKNOWN:
        return None
    return faces if expr.type == model.INTS else None


def _union(first: list[_Die], second: list[_Die]) -> list[_Die]:
    return list(dict.fromkeys(first + second))


def _shown(die: _Die) -> Sequence[int]:
    triggers, shown = set(die.triggers), set(die.faces)
    for _ in range(die.depth):
        if len(shown) * len(triggers) > _MOST_SUMS // die.depth:
            low, high = min(die.faces), max(die.faces)
            ends = [end * times * die.sign for end in (low, high) for times in (1, die.depth + 1)]
            return range(min(ends), max(ends) + 1)
        shown = set(die.faces) - triggers | {face + more for face in triggers for more in shown}
    return [face * die.sign for face in shown]


def _value(whole: Expr) -> Any:
    """Raises `ValueError` for whatever is not written out."""

    @cache
    def value(expr: Expr) -> Any:
        match expr:
            case model.Literal(value=int(number)):
                return number
            case model.ConstRef(const=const) if hasattr(const, "value"):
                return value(const.value)
            case model.Convert(value=inner) if expr.type is model.DICE:
                return _flat(value(inner))
            case model.Dice(count=count, faces=faces):
                return _dice(value(count), len(faces) if isinstance(faces, range) else tuple(faces))
            case model.ListOf(items=items):
                return tuple(map(value, items))
            case model.Range(low=low, high=high):
                return range(
                    value(low) if low else -_LARGEST, value(high) + 1 if high else _LARGEST
                )
            case model.Unary(operator="-", operand=operand):
                return -value(operand)
            case model.Binary(operator="+" | "-" as sign, left=left, right=right) if (
                expr.type != model.INTS
            ):
                return value(left) + (value(right) if sign == "+" else -value(right))
            case model.Builtin(function=function, arguments=arguments) if function in _MAKERS:
                return _MAKERS[function](*map(value, arguments))
        raise ValueError

    return value(whole)


_MAKERS: dict[Function, Callable[..., Dice]] = {
    Function.D: _sized,
    Function.COPIES: _copies,
    Function.DIGITS: _digits,
    Function.EXPLODE: _explode,
    Function.AGAIN: _explode,  # whose totals are the same
}
