"""Tells which code can neither fail nor roll, so that it may be run early, twice or not at all."""

from __future__ import annotations

from functools import lru_cache

from rulewright import model
from rulewright.model import Function

_ALWAYS = (
    model.Literal
    | model.Local
    | model.ConstRef
    | model.Label
    | model.ListOf
    | model.Range
    | model.Unary
    | model.Clause
    | model.Comprehension
    | model.Conditional
    | model.Let
    | model.If
    | model.For
    | model.Return
    | model.Break
)


def is_sure(code: model.Code) -> bool:
    match code:
        case model.Step() | model.Say():
            return True
        case model.Builtin(function=Function.MIN | Function.MAX, arguments=[items]):
            sure = _has_an_item(items)
        case model.Builtin(function=Function.REMAINDER, arguments=[_, by]):
            sure = is_nonzero(by)
        case model.Builtin(function=Function.MIN | Function.MAX):
            sure = True
        case model.Builtin(function=Function.SORTED):
            sure = len(code.arguments) == 1
        case model.Builtin():
            sure = not code.function.fails_on and not code.function.random
        case model.Binary():
            sure = code.operator != "/" or is_nonzero(code.right)
            sure = sure and code.type is not model.DICE
        case model.Convert():
            is_checked = isinstance(code.value.type, model.OptionalType)
            sure = not (is_checked or isinstance(code.type, model.IntRange))
        case model.Call():
            sure = _is_sure_to_call(code.target)
        case model.Get():
            sure = not code.field.derived
        case model.Assign():
            sure = isinstance(code.target, model.Local)
        case _:
            sure = isinstance(code, _ALWAYS)
    return sure and all(map(is_sure, model.children(code)))


def is_nonzero(expr: model.Expr) -> bool:
    expr = model.bare(expr)
    return isinstance(expr, model.Literal) and bool(expr.value)


def _has_an_item(items: model.Expr) -> bool:
    if isinstance(items, model.Binary):
        return items.operator == "+" and (_has_an_item(items.left) or _has_an_item(items.right))
    match items:
        case model.Comprehension(clauses=[model.Clause(value=source)]):
            return _has_an_item(source)
        case model.Range(low=model.Literal(value=int(low)), high=model.Literal(value=int(high))):
            return low <= high
    return isinstance(items, model.ListOf) and bool(items.items)


@lru_cache(maxsize=256)
def _is_sure_to_call(target: model.Rule | model.Table) -> bool:
    if target.broken or not target.pure:
        return False
    if isinstance(target, model.Rule):
        return not model.has_conditions(target.result) and all(map(is_sure, target.body))
    is_total = target.complete and model.is_int(target.parameters[0].type)
    return is_total and all(is_sure(row.value) for row in target.rows)
