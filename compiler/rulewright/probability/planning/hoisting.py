"""Lifts what is random out of an expression, into statements that run in the same order."""

from __future__ import annotations

from collections.abc import Iterator, Sequence
from copy import copy
from dataclasses import replace
from fractions import Fraction
from typing import Any, TypeVar

from rulewright import model
from rulewright.model import BOOL, INT, Break, Expr, Function, Statement
from rulewright.probability.ir.routines import Draw, Randomness, Repeat, operands

_Code = TypeVar("_Code", bound=model.Code)
_Settled = model.Local | model.Literal | model.Label
# How to take in one more item, and what to start from, so that the list itself is never a state.
_FOLDS = {
    Function.SUM: ("+", 0),
    Function.LEN: ("+", 0),
    Function.ANY: ("or", False),
    Function.ALL: ("and", True),
}


def temporary(like: Expr, type_: model.Type | None = None, mutable: bool = False) -> model.Local:
    variable = model.Variable(like.span, "part", type_ or like.type, mutable)
    return model.Local(like.span, variable.type, variable)


def negation(test: Expr) -> Expr:
    return model.Unary(test.span, BOOL, "not", test)


def when(test: Expr, body: list[Statement], otherwise: Sequence[Statement] = ()) -> model.If:
    return model.If(test.span, [(test, body)], list(otherwise))


def for_each(variable: model.Variable, items: Expr, body: list[Statement]) -> list[Statement]:
    span, one = items.span, model.Literal(items.span, INT, 1)
    place, last = temporary(items, INT, mutable=True), temporary(items, INT)
    if isinstance(items, model.Range) and items.low and items.high and model.is_int(variable.type):
        item: Expr = place
        starts = {place: items.low, last: items.high}
    else:
        listed = temporary(items)
        item = model.Index(span, variable.type, listed, place)
        final = model.Binary(span, INT, "-", model.Builtin(span, INT, Function.LEN, [listed]), one)
        starts = {listed: items, place: model.Literal(span, INT, 0), last: final}
    head = [
        when(model.Binary(span, BOOL, ">", place, last), [Break(span)]),
        model.Let(span, variable, item),
        model.Assign(span, place, model.Binary(span, INT, "+", place, one)),
    ]
    lets = (model.Let(span, local.variable, value) for local, value in starts.items())
    return [*lets, Repeat(span, [*head, *body], bounded=True)]


class Hoister:
    """Each method adds statements to `out`, and returns what is left, which is not random."""

    def __init__(self, is_random: Randomness) -> None:
        self._is_random = is_random

    def value(self, expr: Expr, out: list[Statement]) -> Expr:
        if not self._is_random(expr):
            return expr
        match expr:
            case model.Conditional():
                test = self.value(expr.test, out)
                return self._either(expr, test, expr.then, expr.otherwise, out)
            case model.Binary(operator="and" | "or" | "otherwise") if self._is_random(expr.right):
                return self._short_circuit(expr, out)
            case model.Comprehension():
                return self._comprehension(expr, None, out)
            case model.Builtin(arguments=[model.Comprehension() as items]) if (
                expr.function in _FOLDS
            ):
                return self._comprehension(items, expr, out)
        if (source := self._source(expr, out)) is None:
            return self._rebuilt(expr, out)
        drawn = temporary(expr)
        out.append(Draw(expr.span, [drawn.variable], source))
        return drawn

    def define(self, variable: model.Variable, expr: Expr, out: list[Statement]) -> None:
        value, last = self.value(expr, out), out[-1] if out else None
        if value is not expr and isinstance(last, Draw) and isinstance(value, model.Local):
            last.variables = [variable]
        else:
            out.append(model.Let(expr.span, variable, value))

    def values(self, exprs: Sequence[Expr], out: list[Statement]) -> list[Expr]:
        """Whatever comes before something random is worked out first, since it could fail."""
        last = max((at for at, expr in enumerate(exprs) if self._is_random(expr)), default=0)
        return [
            self.held(expr, out) if at < last else self.value(expr, out)
            for at, expr in enumerate(exprs)
        ]

    def held(self, expr: Expr, out: list[Statement]) -> Expr:
        if isinstance(value := self.value(expr, out), _Settled):
            return value
        local = temporary(value)
        out.append(model.Let(expr.span, local.variable, value))
        return local

    def _source(self, expr: Expr, out: list[Statement]) -> Expr | None:
        """The expression as a draw, if it is one."""
        match expr:
            case model.Builtin(function=Function.REROLL, arguments=[model.Roll() as roll, on]) if (
                not self._is_random(on)
            ):
                return replace(expr, arguments=[self._rebuilt(roll, out), on])
            case _ if model.is_random(expr):
                return self._rebuilt(expr, out)
            case model.Call(target=model.Rule() as rule) if self._is_random(rule):
                return self._rebuilt(expr, out)
            case model.Builtin(
                function=Function.KEEP_HIGHEST | Function.KEEP_LOWEST, arguments=[pool, count]
            ):
                thrown = isinstance(pool, model.Roll) or (
                    isinstance(pool, model.Builtin) and pool.function is Function.REROLL
                )
                if thrown and isinstance(count, _Settled) and (source := self._source(pool, out)):
                    return replace(expr, arguments=[source, count])
            case model.Convert(value=pool) if pool.type is model.POOL:
                is_whole = (
                    isinstance(pool, model.Call)
                    or getattr(pool, "function", None) is Function.EXPLODE_POOL
                )
                if not is_whole and (source := self._source(pool, out)):
                    return model.Convert(expr.span, expr.type, source)
        return None

    def _rebuilt(self, expr: Expr, out: list[Statement]) -> Expr:
        return _with_operands(expr, iter(self.values(list(operands(expr)), out)))

    def _either(
        self, whole: Expr, test: Expr, then: Expr, otherwise: Expr, out: list[Statement]
    ) -> Expr:
        result = temporary(whole)
        blocks: list[list[Statement]] = [[], []]
        for block, branch in zip(blocks, (then, otherwise), strict=True):
            block.append(model.Let(whole.span, result.variable, self.value(branch, block)))
        out.append(when(test, *blocks))
        return result

    def _short_circuit(self, expr: model.Binary, out: list[Statement]) -> Expr:
        left = self.held(expr.left, out)
        test = negation(left) if expr.operator == "or" else left
        if expr.operator == "otherwise":
            none = model.Literal(expr.span, model.NONE, None)
            test = model.Binary(expr.span, BOOL, "==", left, none)
        return self._either(expr, test, expr.right, left, out)

    def _comprehension(
        self, expr: model.Comprehension, fold: model.Builtin | None, out: list[Statement]
    ) -> Expr:
        expr = _unnested(expr)
        span, (first, *others) = expr.span, expr.clauses
        if not any(map(self._is_random, (*others, expr.item))):
            first = model.Clause(first.span, first.variable, self.value(first.value, out))
            listed = model.Comprehension(span, expr.type, [first, *others], expr.item)
            return model.Builtin(span, fold.type, fold.function, [listed]) if fold else listed
        total = temporary(fold or expr, mutable=True)
        body: list[Statement] = []
        item = self.held(expr.item, body)
        start: Expr = model.ListOf(span, expr.type, [])
        operator = "+"
        if fold is None:
            item = model.ListOf(span, expr.type, [item])
        else:
            operator, zero = _FOLDS[fold.function]
            start = model.Literal(
                span, fold.type, Fraction() if fold.type is model.NUMBER else zero
            )
            item = model.Literal(span, INT, 1) if fold.function is Function.LEN else item
        body.append(
            model.Assign(span, total, model.Binary(span, total.type, operator, total, item))
        )
        for clause in reversed(expr.clauses):
            inner, body = body, []
            value = self.value(clause.value, body)
            body += (
                for_each(clause.variable, value, inner) if clause.variable else [when(value, inner)]
            )
        out += [model.Let(span, total.variable, start), *body]
        return total


def _unnested(expr: model.Comprehension) -> model.Comprehension:
    """A list is converted item by item, and that can as well be done as each item is made."""
    match expr.clauses, expr.item:
        case [model.Clause(value=model.Comprehension() as inner) as each], model.Convert() as item:
            converted = getattr(item.value, "variable", None)
            if converted is each.variable and not isinstance(item.type, model.IntRange):
                return replace(inner, type=expr.type, item=replace(item, value=inner.item))
    return expr


def _with_operands(code: _Code, given: Iterator[Expr]) -> _Code:
    def swapped(part: Any) -> Any:
        if isinstance(part, model.Code):
            return next(given) if isinstance(part, Expr) else _with_operands(part, given)
        if type(part) is dict:
            return {key: swapped(each) for key, each in part.items()}
        return [swapped(each) for each in part] if type(part) is list else part

    changed = copy(code)
    vars(changed).update((k, swapped(v)) for k, v in vars(code).items() if k != "prompt")
    return changed
