"""Writes a small rule or derived value where it is used, since a call would cost more than it."""

from __future__ import annotations

from collections.abc import Mapping

from rulewright import model
from rulewright.emit.charges import is_bulky
from rulewright.model import Expr, Function
from rulewright.model.building import with_parts

_MOST_PARTS = 12
_MOST_CALLS = 2  # that a rule may lead to, so that no long chain of rules becomes one line
_SIMPLE = (model.Local, model.Literal, model.Label, model.ConstRef)
_SAFE_FUNCTIONS = (Function.ABS, Function.LEN, Function.MIN, Function.MAX)


def inlined(expr: Expr) -> Expr:
    """The body of what it calls, if that is small and can't fail; or else itself."""
    body: Expr
    if isinstance(expr, model.Get) and expr.field.derived and expr.field.value:
        body, given = expr.field.value, {expr.field.kind.self: expr.owner}
    elif isinstance(expr, model.Call) and len(expr.target.body) == 1 and not expr.target.broken:
        (only,) = expr.target.body
        if not isinstance(only, model.Return) or not only.value:
            return expr
        body, given = only.value, dict(zip(expr.target.parameters, expr.arguments, strict=True))
    else:
        return expr
    if isinstance(model.innermost(body.type), model.Kind) or not _is_alike(body.type, expr.type):
        return expr
    parts = list(model.walk(body))
    calls = [part for part in parts if isinstance(part, model.Call)]
    if len(parts) > _MOST_PARTS or not all(_is_safe(p) for p in parts if p not in calls):
        return expr
    if calls and not _passes_on(expr):
        return expr
    if not all(_is_alike(value.type, name.type) for name, value in given.items()):
        return expr
    # Arguments may be more than names, if each is still worked out just once, and in its turn.
    reads = [part.variable for part in parts if isinstance(part, model.Local)]
    others = [name for name, value in given.items() if not is_at_hand(value)]
    is_in_turn = [name for name in reads if name in others] == others
    if others and (calls or not is_in_turn or any(map(_may_skip, parts))):
        return expr
    return _substituted(body, given)


def _passes_on(expr: Expr) -> bool:
    """Whether the calls in what it calls may be made from here. Any failure is still theirs."""
    if not isinstance(expr, model.Call):
        return False
    rule = expr.target
    return rule.pure and not rule.quiet and rule.most_calls <= _MOST_CALLS


def is_at_hand(expr: Expr) -> bool:
    """Whether it is only read, so that it can't fail and may be read at any time."""
    while isinstance(expr, model.Get) and not expr.field.derived:
        expr = expr.owner
    return isinstance(expr, _SIMPLE)


def is_named(expr: Expr) -> bool:
    """The same, where its Python has nothing but names and dots."""
    return is_at_hand(expr) and not isinstance(expr, model.Literal)


def _is_alike(first: model.Type, second: model.Type) -> bool:
    return first == second or (model.is_int(first) and model.is_int(second))


def _is_safe(part: model.Code) -> bool:
    """An error should point at the rule that makes it, and only its own function can."""
    match part:
        case model.Get():
            return not part.field.derived
        case model.Binary():
            return part.operator not in ("/", "*") and part.type in (model.INT, model.BOOL)
        case model.Convert():
            return part.type is model.INT or isinstance(part.value.type, model.OptionalType)
        case model.ListOf():
            return not any(is_bulky(item.type) for item in part.items)
        case model.Builtin():
            is_of_list = part.function is not Function.LEN and isinstance(
                part.arguments[0].type, model.ListType
            )
            return part.function in _SAFE_FUNCTIONS and not is_of_list
    return isinstance(part, (*_SIMPLE, model.Unary, model.Conditional, model.Range))


def _may_skip(part: model.Code) -> bool:
    is_lazy = isinstance(part, model.Binary) and part.operator in ("and", "or", "otherwise", "in")
    return is_lazy or isinstance(part, model.Conditional)


def _substituted(expr: Expr, given: Mapping[model.Variable, Expr]) -> Expr:
    """It holds the arguments themselves, and not copies as `building.substituted` would."""
    if isinstance(expr, model.Local):
        return given[expr.variable]
    return with_parts(expr, lambda part: _substituted(part, given))
