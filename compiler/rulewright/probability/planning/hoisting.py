"""Lifts what is random out of an expression, into statements that run in the same order."""

from __future__ import annotations

from collections.abc import Sequence
from dataclasses import replace
from fractions import Fraction

from rulewright import model
from rulewright.model import BOOL, INT, Break, Expr, Function, Statement
from rulewright.model.building import negation, temporary, when, with_parts
from rulewright.probability.ir.routines import Draw, Look, Op, Repeat, operands
from rulewright.probability.planning.pool_questions import KEEPS, question_of
from rulewright.probability.planning.pool_uses import PoolUses

_Settled = model.Local | model.Literal | model.Label
# How to take in one more item, and what to start from, so that the list itself is never a state.
_FOLDS = {
    Function.SUM: ("+", 0),
    Function.LEN: ("+", 0),
    Function.ANY: ("or", False),
    Function.ALL: ("and", True),
}


def _for_each(variable: model.Variable, items: Expr, body: list[Statement]) -> list[Statement]:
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
    end = starts.pop(last) if isinstance(starts[last], model.Literal) else last
    guard: list[Statement] = [when(model.Binary(span, BOOL, ">", place, end), [Break(span)])]
    head = [
        model.Let(span, variable, item),
        model.Assign(span, place, model.Binary(span, INT, "+", place, one)),
    ]
    lets = (model.Let(span, local.variable, value) for local, value in starts.items())
    return [*lets, Repeat(span, guard, [*head, *body], bounded=True)]


class Hoister:
    """Each method adds statements to `out`, and returns what is left, which is not random."""

    def __init__(self, uses: PoolUses) -> None:
        self._uses = uses
        self._is_random = uses.is_random

    def value(self, expr: Expr, out: list[Statement]) -> Expr:
        return self._lifted(expr, out) if self._is_random(expr) else expr

    def each(self, variable: model.Variable, items: Expr, body: list[Statement]) -> list[Statement]:
        out: list[Statement] = []
        loop = _for_each(variable, self.value(items, out), body)
        return out + loop

    def _lifted(self, expr: Expr, out: list[Statement]) -> Expr:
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
            case model.Builtin(function=Function.MIN | Function.MAX, arguments=[_, _, _, *_]):
                extreme = expr.arguments[0]
                for other in expr.arguments[1:]:  # two at a time, so that states merge on the way
                    pair = [self.held(extreme, out), self.value(other, out)]
                    extreme = replace(expr, arguments=pair)
                return extreme
        drawn, asked = temporary(expr), question_of(expr)
        if (
            asked
            and self._uses.is_throw(asked[0])
            and not any(map(self._is_random, asked[1].arguments))
        ):
            out.append(Draw(expr.span, [drawn.variable], self._throw(asked[0], out), [asked[1]]))
        elif self._uses.is_throw(expr):
            out.append(Draw(expr.span, [drawn.variable], self._throw(expr, out)))
        elif model.is_random(expr) or self._calls_random(expr):
            out.append(Draw(expr.span, [drawn.variable], self._rebuilt(expr, out)))
        else:
            return self._rebuilt(expr, out)
        return drawn

    def define(self, variable: model.Variable, expr: Expr, out: list[Statement]) -> None:
        if asked := self._asked_of(variable):
            questions = [found[1] for each in asked.values() if (found := question_of(each))]
            out.append(Draw(expr.span, list(asked), self._throw(expr, out), questions))
            return
        value, last = self.value(expr, out), out[-1] if out else None
        is_drawn = isinstance(last, Draw) and last.variables[0] is getattr(value, "variable", None)
        if value is not expr and isinstance(last, Draw) and is_drawn:
            last.variables[0] = variable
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

    def _asked_of(self, pool: model.Variable) -> dict[model.Variable, Expr]:
        return {self._uses.answered[each]: each for each in self._uses.asked.get(pool, ())}

    def _calls_random(self, expr: Expr) -> bool:
        rule = expr.target if isinstance(expr, model.Call) else None
        return isinstance(rule, model.Rule) and self._uses.calls_random(rule)

    def _throw(self, pool: Expr, out: list[Statement]) -> Expr:
        match pool:
            case model.Builtin(function=function, arguments=[inner, *count]) if function in KEEPS:
                return replace(pool, arguments=[self._throw(inner, out), *count])
            case model.Builtin(function=Function.REROLL, arguments=[model.Roll() as roll, on]) if (
                not self._is_random(on)
            ):
                return replace(pool, arguments=[self._rebuilt(roll, out), on])
            case model.Builtin(function=Function.REROLL, arguments=[inner, on]) if not (
                isinstance(inner, model.Roll) or self._is_random(on)
            ):
                blanked, given = temporary(inner), [self.value(inner, out), on]
                out.append(Draw(pool.span, [blanked.variable], Look(Op.BLANK, given, pool.type)))
                return replace(pool, arguments=[blanked, on])
        return self._rebuilt(pool, out)

    def _rebuilt(self, expr: Expr, out: list[Statement]) -> Expr:
        given = list(operands(expr))
        if not any(map(self._is_random, given)):
            return expr
        values = iter(self.values(given, out))
        return with_parts(expr, lambda part: next(values))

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
        self,
        expr: model.Comprehension,
        fold: model.Builtin | None,
        out: list[Statement],
        loops: bool = False,
    ) -> Expr:
        expr = expr if self._uses.has_heaps else _unnested(expr)
        span, (first, *others) = expr.span, expr.clauses
        if not loops and not any(map(self._is_random, (*(c.value for c in others), expr.item))):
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
            if clause.variable:
                body = self.each(clause.variable, clause.value, inner)
            else:
                body.append(when(self.value(clause.value, body), inner))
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
