"""What each face is worth to an expression that only compares it with written numbers."""

from __future__ import annotations

import operator
from collections.abc import Callable, Sequence
from dataclasses import replace
from math import inf
from typing import Any

from rulewright import model
from rulewright.model import Expr, Statement, Variable
from rulewright.model.building import faces_that_pass, list_of
from rulewright.probability.rewriting.sureness import is_sure

Worths = dict[Any, int]  # of each face from this one up to the next, starting from no end

_OPERATORS: dict[str, Callable[..., int]] = {
    "+": operator.add, "-": operator.sub, "and": operator.and_, "or": operator.or_,
}  # fmt: skip


def worths(expr: Expr, face: Variable) -> Worths | None:
    """Yes is worth 1."""
    match expr:
        case model.Literal(value=int(number)):
            return {-inf: int(number)}
        case model.Unary():
            turn = operator.not_ if expr.operator == "not" else operator.neg
            return combined(turn, worths(expr.operand, face))
        case model.Conditional():
            parts = (worths(each, face) for each in (expr.test, expr.then, expr.otherwise))
            return combined(_either, *parts)
        case model.Call(arguments=[model.Local(variable=own)]) if own is face and is_sure(expr):
            if isinstance(expr.target, model.Table):
                return _looked_up(expr.target.rows, face)
            return _returned(expr.target.body, expr.target.parameters[0])
        case model.Binary(operator=sign) if sign in _OPERATORS:
            return combined(_OPERATORS[sign], worths(expr.left, face), worths(expr.right, face))
        case model.Binary(operator="!="):
            return combined(operator.not_, worths(replace(expr, operator="=="), face))
        case model.Binary(operator="in", left=model.Local(variable=own)) if own is face:
            return _among(expr.right, face)
    return _among(faces_that_pass(expr, face), face)


def combined(function: Callable[..., int], *parts: Worths | None) -> Worths | None:
    known, found = [each for each in parts if each], Worths()
    if len(known) < len(parts):
        return None
    for start in sorted({-inf}.union(*known)):
        worth = int(function(*[each[max(at for at in each if at <= start)] for each in known]))
        if not found or worth != found[max(found)]:
            found[start] = worth
    return found


def _either(test: int, then: int, otherwise: int) -> int:
    return then if test else otherwise


def _looked_up(rows: Sequence[model.Row], face: Variable) -> Worths | None:
    found: Worths | None = {-inf: 0}
    for row in reversed(rows):
        keys = [_among(e if isinstance(e, model.Range) else list_of(e), face) for e in row.keys]
        fits = combined(lambda *each: any(each) or not each, *keys)
        found = combined(_either, fits, worths(row.value, face), found)
    return found


def _returned(body: Sequence[Statement], face: Variable) -> Worths | None:
    match body:
        case [model.Return(value=Expr() as value), *_]:
            return worths(value, face)
        case [model.If() as choice, *rest]:
            found = _returned([*choice.otherwise, *rest], face)
            for test, block in reversed(choice.branches):
                found = combined(_either, worths(test, face), _returned(block, face), found)
            return found
        case [model.Step(), *rest]:
            return _returned(rest, face)
    return None


def _among(faces: Expr | None, face: Variable) -> Worths | None:
    def between(low: Expr | None, high: Expr | None) -> Worths | None:
        ends = [worths(e, face) if e else {-inf: n} for e, n in ((low, -inf), (high, inf))]
        if not all(each and len(each) == 1 for each in ends):
            return None
        first, last = (each[-inf] for each in ends if each)
        steps = {-inf: 0, first: 1} | ({last + 1: 0} if last < inf else {})
        return steps if first <= last else {-inf: 0}

    match faces:
        case model.Range():
            return between(faces.low, faces.high)
        case model.ListOf():
            return combined(lambda *each: any(each), *[between(e, e) for e in faces.items])
    return None
