"""Values that can be read straight off the model, and so need no code to be compiled."""

from __future__ import annotations

from contextlib import suppress
from typing import Any

from rulewright import model
from rulewright.load import Program
from rulewright.runtime import RuleError
from rulewright.runtime.dice import _dice, _flat
from rulewright.runtime.limits import _LARGEST

VARIES: Any = object()

_FEW_ITEMS = 100


def as_plain_call(
    program: Program, expr: model.Expr
) -> tuple[model.Rule, dict[model.Variable, object]] | None:
    """The rule and its arguments, if they are constants, so that the call needs no plan."""
    if isinstance(expr, model.Call) and isinstance(rule := expr.target, model.Rule):
        arguments = [constant(program, each) for each in expr.arguments]
        if not (rule.pure or rule.broken or any(each is VARIES for each in arguments)):
            return rule, dict(zip(rule.parameters, arguments, strict=True))
    return None


def constant(program: Program, expr: model.Expr) -> Any:
    """Of a literal, a label, an entry, dice, or a record or short list of them; or `VARIES`."""
    if isinstance(expr, model.Literal):
        return VARIES if isinstance(expr.type, model.Enum) else expr.value
    if expr.type is model.DICE:
        with suppress(RuleError):  # which is left for emitted code to raise
            return _as_dice(expr)
    elif isinstance(expr, model.Label):
        assert isinstance(expr.type, model.Enum)
        return getattr(program.python(expr.type), program.names.of(expr.value))
    elif isinstance(expr, model.EntryRef):
        with suppress(RuleError):
            return program.entry(expr.entry)
    elif isinstance(expr, model.Build) and not expr.uses:
        given = {program.names.of(f): constant(program, value) for f, value in expr.values.items()}
        with suppress(RuleError):
            if not any(each is VARIES for each in given.values()):
                return program.python(expr.kind)(**given)
    elif isinstance(expr, model.Convert) and isinstance(expr.type, model.IntRange):
        value = constant(program, expr.value)
        return value if type(value) is int and value in expr.type else VARIES
    elif isinstance(expr, model.ListOf) and len(expr.items) <= _FEW_ITEMS:
        items = tuple([constant(program, each) for each in expr.items])
        return VARIES if any(each is VARIES for each in items) else items
    elif isinstance(expr, model.Range) and (faces := as_faces(program, expr)) is not VARIES:
        return tuple(faces) if faces.stop - faces.start <= _FEW_ITEMS else VARIES
    return VARIES


def as_faces(program: Program, expr: model.Expr) -> Any:
    """Like `constant`, for what is only looked through, so that a range need not be a list."""
    match expr:
        case model.Range(low=model.Literal(value=int(low)), high=model.Literal(value=int(high))):
            return range(low, high + 1) if expr.type == model.INTS else VARIES
        case model.Range(low=model.Literal(value=int(low)), high=None):
            return range(low, _LARGEST + 1) if expr.type == model.INTS else VARIES
        case model.Range():
            return VARIES
    return constant(program, expr)


def _as_dice(expr: model.Expr) -> Any:
    match expr:
        case model.Dice(count=model.Literal(value=int(count))):
            return _dice(count, expr.shape)
        case model.Convert(value=model.Literal(value=int(bonus))):
            return _flat(bonus)
        case model.Binary(operator="+" | "-"):
            left, right = _as_dice(expr.left), _as_dice(expr.right)
            if left is not VARIES and right is not VARIES:
                return left + right if expr.operator == "+" else left - right
    return VARIES
