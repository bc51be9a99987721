"""Works out an operation whose result its parts already show."""

from __future__ import annotations

import operator
from collections.abc import Callable
from typing import Any

from rulewright import model
from rulewright.emit.twins.dissolved import Dissolved
from rulewright.emit.twins.residue import is_harmless
from rulewright.model import BOOL, INT, Expr, Function

_OPERATORS: dict[str, Callable[[Any, Any], Any]] = {
    "+": operator.add,
    "-": operator.sub,
    "==": operator.eq,
    "!=": operator.ne,
    "<": operator.lt,
    "<=": operator.le,
    ">": operator.gt,
    ">=": operator.ge,
}


def truth(like: Expr, holds: bool) -> Expr:
    return model.Literal(like.span, BOOL, holds)


def negation(test: Expr) -> Expr:
    return folded(model.Unary(test.span, BOOL, "not", test))


def both(first: Expr, second: Expr) -> Expr:
    return folded(model.Conditional(first.span, BOOL, first, second, truth(first, False)))


def either(first: Expr, second: Expr) -> Expr:
    return folded(model.Conditional(first.span, BOOL, first, truth(first, True), second))


def is_there(value: Expr) -> Expr:
    none = model.Literal(value.span, model.NONE, None)
    return folded(model.Binary(value.span, BOOL, "!=", value, none))


def folded(expr: Expr) -> Expr:
    match expr:
        case model.ConstRef(const=model.Const(value=model.Literal(value=int()) as value)):
            return value if value.type in (INT, BOOL) else expr
        case model.Unary(operator="not", operand=model.Literal(value=holds)):
            return truth(expr, not holds)
        case model.Unary(operator="not", operand=model.Unary(operator="not", operand=inner)):
            return inner
        case model.Binary():
            return _binary(expr)
        case model.Conditional(type=model.BOOL):
            return _logical(expr)
        case model.Builtin(function=Function.LEN, arguments=[model.ListOf() as listed]):
            if is_harmless(listed):
                return model.Literal(expr.span, INT, len(listed.items))
    return expr


def _binary(expr: model.Binary) -> Expr:
    left, right, sign = expr.left, expr.right, expr.operator
    if sign in ("==", "!=") and model.NONE in (left.type, right.type):
        other = right if left.type is model.NONE else left
        is_sure = not isinstance(other.type, model.OptionalType)
        if is_sure and (isinstance(other, Dissolved) or is_harmless(other)):
            return truth(expr, (other.type is model.NONE) == (sign == "=="))
    match left, right:
        case model.Literal(value=int(a)), model.Literal(value=int(b)) if sign in _OPERATORS:
            if expr.type in (INT, BOOL):
                return model.Literal(expr.span, expr.type, _OPERATORS[sign](a, b))
        case model.Label(value=first), model.Label(value=second) if sign in ("==", "!="):
            return truth(expr, _OPERATORS[sign](first, second))
        case _, model.ListOf(items=[]) if sign == "in" and is_harmless(left):
            return truth(expr, False)
        case model.ListOf(items=[]), _ if sign == "+":
            return right
        case _, model.ListOf(items=[]) if sign == "+":
            return left
        case _, model.Literal(value=0) if sign in ("+", "-"):
            if expr.type is INT and model.is_int(left.type):
                return left
    return expr


def _logical(expr: model.Conditional) -> Expr:
    test = expr.test
    match test, expr.then, expr.otherwise:
        case model.Literal(value=holds), _, _:
            return expr.then if holds else expr.otherwise
        case _, model.Literal(value=first), model.Literal(value=second):
            if first != second:
                return test if first else negation(test)
            return expr.then if is_harmless(test) else expr
        case _, rest, model.Literal(value=False):
            return model.Binary(expr.span, BOOL, "and", test, rest)
        case _, model.Literal(value=True), rest:
            return model.Binary(expr.span, BOOL, "or", test, rest)
    return expr
