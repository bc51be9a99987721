"""Tells whether a loop ends alike whatever the order of its items."""

from __future__ import annotations

from typing import Any

from rulewright import model
from rulewright.model import Code, Expr, Variable
from rulewright.probability.ir.variables import written
from rulewright.probability.rewriting.gathering import Gathering, Way, gathering_of


def changed_by(loop: model.For) -> list[Variable]:
    """The variables from outside it."""
    changed = written(*loop.body)
    return [each for each in model.free_variables(*loop.body) if each in changed]


def added_to(loop: model.For) -> set[Variable]:
    """The lists that it makes longer."""
    found = filter(None, map(gathering_of, model.walk(*loop.body)))
    return {each.variable for each in found if each.way is Way.JOIN} & {*changed_by(loop)}


def keys_to_tell_apart(loop: model.For) -> list[Expr] | None:
    """Its passes commute, if different items differ in each of these. None if they may not.

    That is so if each variable that it changes is only gathered into, or is a list of which a pass
    touches only the part that goes with its own item, as in `face in seen` or `counts[face - 1]`.
    """
    changed = set(changed_by(loop))
    returns = model.find(model.Return, *loop.body)
    values = {_shape(each.value, None) for each in returns}
    if model.breaks(loop.body) or None in values or len(values) > 1:
        return None
    uses: dict[Variable, list[Gathering | Expr]] = {each: [] for each in changed}
    pending: list[Code] = [*loop.body]
    for code in pending:
        match code:
            case _ if (found := gathering_of(code)) and found.variable in changed:
                uses[found.variable].append(found)
                pending.append(found.value)
            case (
                model.Binary(operator="in", left=key, right=model.Local(variable=name))
                | model.Index(items=model.Local(variable=name), index=key)
            ) if name in changed:
                uses[name].append(code)
                pending.append(key)
            case model.Local(variable=name) if name in changed:
                return None
            case _:
                pending += model.children(code)
    keys: list[Expr] = []
    for each in uses.values():
        if all(isinstance(use, Gathering) and _agree(use, each[0]) for use in each):
            continue
        own = [*map(_key, each)]
        shapes = {_shape(key, loop.variable) for key in own}
        if None in shapes or len(shapes) > 1 or len({type(u) is model.Index for u in each}) > 1:
            return None
        keys += filter(None, own[:1])
    return keys


def _agree(first: Gathering, second: Any) -> bool:
    """Lists that are added to come out alike but for their order, which is then left out."""
    if not isinstance(second, Gathering):
        return False
    return first.way is second.way is Way.JOIN or first.commutes_with(second)


def _key(use: Gathering | Expr) -> Expr | None:
    match use:
        case Gathering(way=Way.JOIN, value=model.ListOf(items=[item])):
            return item
        case model.Binary():
            return use.left
        case model.Index():
            return use.index
    return None


def _shape(expr: Expr | None, item: Variable | None) -> Any:
    """Equal for two that are written alike, if they read nothing but the item and can't fail."""
    match expr:
        case model.Local() if expr.variable is item:
            return item
        case model.Literal() | model.Label():
            return (expr.value,)
        case model.Get() if not expr.field.derived:
            parts = [expr.field, _shape(expr.owner, item)]
        case model.Unary():
            parts = [expr.operator, _shape(expr.operand, item)]
        case model.Binary(operator="+" | "-"):
            parts = [expr.operator, _shape(expr.left, item), _shape(expr.right, item)]
        case _:
            return None
    return None if None in parts else tuple(parts)
