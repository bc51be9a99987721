"""Runs through an expression, and gives what is left of it to work out in play."""

from __future__ import annotations

from collections.abc import Callable, Sequence
from dataclasses import replace
from functools import partial
from typing import assert_never

from rulewright import model
from rulewright.emit.fragments import AND, PRODUCT
from rulewright.emit.names import Names
from rulewright.emit.speed.bounds import is_within, may_overflow
from rulewright.emit.speed.defaults import proviso
from rulewright.emit.speed.inlining import inlined
from rulewright.emit.speed.loops import all_places_of, is_no_longer, tail_of
from rulewright.emit.twins.dissolved import Dissolved, Loose, Parts, is_dissolvable
from rulewright.emit.twins.folding import both, folded, is_there, truth
from rulewright.emit.twins.residue import (
    SAME,
    SORTED,
    Add,
    Raw,
    Set,
    is_concatenation,
    is_harmless,
    operands,
    replaced,
)
from rulewright.emit.twins.unfolding.changing import Changer, looked_through
from rulewright.emit.twins.unfolding.draft import Draft
from rulewright.emit.twins.unfolding.facts import Doubts, together
from rulewright.emit.twins.unfolding.looping import Looper
from rulewright.model import BOOL, INT, Expr, Function
from rulewright.model.building import local, with_parts

SetApart = Callable[[Expr, bool], Expr]
_LOOK_THROUGH = (Function.LEN, Function.ANY, Function.ALL, Function.SUM, Function.SORTED)


class Evaluator:
    """What it gives has not run yet, so the caller writes it before any later line that acts."""

    def __init__(
        self,
        draft: Draft,
        names: Names,
        in_place: Callable[[model.Call], Expr | None],
        set_apart: SetApart,
    ) -> None:
        self._set_apart = set_apart
        self.depth = 0
        self.changer = Changer(draft, names)
        self.looper = Looper(draft)
        self._draft = draft
        self._in_place = in_place

    def value(self, expr: Expr) -> Expr:
        self.depth += 1
        found = self._value(expr)
        self.depth -= 1
        return found

    def whole(self, expr: Expr) -> Expr:
        return self._draft.whole(self.value(expr))

    def _value(self, expr: Expr) -> Expr:
        while (shorter := inlined(expr)) is not expr:
            expr = shorter
        expr = model.sealed(self._set_apart(expr, False))
        match expr:
            case model.Local():
                return self._draft.path.values[expr.variable]
            case model.Literal() | model.Label() | model.EntryRef() | model.ConstRef():
                return folded(expr)
            case model.Text() | model.Dice() | model.Lookup() | model.Range() | model.Unary():
                return self._applied(expr)
            case model.Modified() | model.Roll():
                return self._applied(expr)
            case model.ListOf():
                return self._applied(expr, self._draft.stored)
            case model.Get():
                return self.changer.field(expr, self.value(expr.owner))
            case model.Index():
                return self.changer.item(expr, *self.in_turn([expr.items, expr.index]))
            case model.Comprehension():
                return self._gathered(expr)
            case model.Binary():
                return self._binary(expr)
            case model.Conditional():
                return self._either(expr, self.whole(expr.test), expr.then, expr.otherwise)
            case model.Convert():
                return self._convert(expr)
            case model.Builtin():
                return self._builtin(expr)
            case model.Call():
                return self._in_place(expr) or self._applied(expr)
            case model.Build():
                return self._build(expr) if is_dissolvable(expr) else self._applied(expr)
            case model.Choose():
                return self._choose(expr)
            case model.Odds() | model.Invalid():
                return self.closed(expr)
            case _:
                assert_never(expr)

    def in_turn(self, exprs: Sequence[Expr]) -> list[Expr]:
        draft, values = self._draft, list[Expr]()
        for expr in exprs:
            lines = draft.path.lines
            start, value = len(lines), self.value(expr)
            if later := lines[start:]:  # which the earlier values must come before
                del lines[start:]
                values = [*map(draft.steady, values)]
                lines += later
            values.append(value)
        return values

    def _applied(self, expr: Expr, form: Callable[[Expr], Expr] | None = None) -> Expr:
        """One that works out all its parts, in order, and then does its own work."""
        values = map(form or self._draft.whole, self.in_turn(operands(expr)))
        return folded(with_parts(expr, lambda _: next(values)))

    def closed(self, expr: Expr) -> Expr:
        """As it stands, for whatever works it out only sometimes."""
        draft = self._draft

        def known(part: Expr) -> Expr | None:
            if not isinstance(part, model.Local) or part.variable not in draft.path.values:
                return None
            value = draft.whole(draft.path.values[part.variable])
            held = (
                value if isinstance(value, model.Local) else draft.named(value, part.variable.name)
            )
            return replace(held, type=part.type)

        return replaced(expr, known)

    def when(self, test: Expr, then: Callable[[], None]) -> None:
        """Each part of an `and` has a test of its own, so that no variable need hold the result."""
        if isinstance(test, model.Binary) and test.operator == "and":
            self.depth += 1
            self.when(test.left, lambda: self.when(test.right, then))
            self.depth -= 1
        else:
            self._draft.fork(self.whole(test), then)

    def _either(self, like: Expr, test: Expr, then: Expr, otherwise: Expr) -> Expr:
        value = self._draft.fork(
            test, lambda: self.value(then), lambda: self.value(otherwise), like
        )
        return value or like

    def _binary(self, expr: model.Binary) -> Expr:
        draft = self._draft
        match expr.operator, expr.right:
            case "and", right:
                return self._either(expr, self.whole(expr.left), right, truth(expr, False))
            case "or", right:
                return self._either(expr, self.whole(expr.left), truth(expr, True), right)
            case "otherwise", right:
                left = draft.bound(self.value(expr.left))
                found = draft.fork(
                    is_there(left), lambda: _sure(left), lambda: self.value(right), expr
                )
                return found or expr
            case "in", model.Range(low=low, high=high):
                if not all(end is None or is_harmless(end) for end in (low, high)):
                    return self.closed(expr)
            case "==" | "!=", model.Literal(value=None):
                left = self.value(expr.left)
                test = folded(replace(expr, left=left))
                return (
                    test
                    if isinstance(test, model.Literal)
                    else replace(expr, left=draft.whole(left))
                )
        if expr.type is INT and may_overflow(expr, strict=False):
            factors = [*map(draft.bound, self.in_turn([expr.left, expr.right]))]
            product = draft.named(Raw(expr.span, INT, "{0} * {1}", factors, True, PRODUCT), "")
            self.changer.limit(product)
            return product
        result = self._applied(expr)
        return draft.named(result, "") if is_concatenation(result) else result

    def _convert(self, expr: model.Convert) -> Expr:
        if isinstance(expr.type, model.IntRange) and model.is_int(expr.value.type):
            if is_within(expr.value, expr.type):
                return self.value(expr.value)
            number = self._draft.bound(self.value(expr.value))
            is_inside = isinstance(number, model.Literal) and int(number.value or 0) in expr.type
            return number if is_inside else replace(expr, value=number)
        if not isinstance(expr.value.type, model.OptionalType):
            return self._applied(expr)
        value = self.value(expr.value)
        if value.type is not model.NONE and not isinstance(value.type, model.OptionalType):
            return value
        is_named = isinstance(expr.value, model.Local) and isinstance(value, model.Local)
        if is_named or self._draft.facts.verdict(is_there(value)):
            return _sure(value)
        return Raw(expr.span, expr.type, "_some({0})", [value])

    def _builtin(self, expr: model.Builtin) -> Expr:
        draft = self._draft
        match expr.function, expr.arguments:
            case Function.MIN | Function.MAX, [_, _] if all(
                model.is_int(each.type) for each in expr.arguments
            ):
                first, second = map(draft.bound, self.in_turn(expr.arguments))
                sign = "<" if expr.function is Function.MIN else ">"
                test = folded(model.Binary(expr.span, BOOL, sign, first, second))
                return draft.fork(test, lambda: first, lambda: second, expr) or expr
            case Function.CLAMP, [
                value,
                model.Literal(value=int(a)) as low,
                model.Literal(value=int(b)) as high,
            ] if a <= b and expr.type is INT:
                held = replace(expr, function=Function.MIN, arguments=[value, high])
                return self.value(replace(expr, function=Function.MAX, arguments=[low, held]))
            case Function.SORTED, [_, _]:
                given = [*map(looked_through, self.in_turn(expr.arguments))]
                if draft.facts.length(given[0]) == draft.facts.length(given[1]):
                    return Raw(expr.span, expr.type, SORTED, given, True)
                return replace(expr, arguments=given)
        return self._applied(expr, looked_through if expr.function in _LOOK_THROUGH else None)

    def _build(self, expr: model.Build) -> Expr:
        draft, kind = self._draft, expr.kind
        given = {field: expr.values.get(field) or field.value or expr for field in kind.stored}
        values = zip(given, self.in_turn([*given.values()]), strict=True)
        fields = {field: draft.bound(value, field.name) for field, value in values}
        for value in fields.values():
            self.changer.verified(value)
        return Parts(expr.span, kind, len(draft.loops), kind, None, fields)

    def _gathered(self, expr: model.Comprehension) -> Expr:
        draft, age = self._draft, self._draft.age
        if tail := tail_of(expr):
            return self.changer.rest(self.whole(tail[0]), tail[1])
        found = draft.variable(expr, "", expr.type)
        draft.add(Set([found], [Raw(expr.span, expr.type, "[]", [], True)]))
        doubts: list[Doubts] = []
        places, lengths = list[frozenset[int]](), list[int]()

        def run(clauses: Sequence[model.Clause]) -> None:
            if not clauses:
                item = draft.stored(self.value(expr.item))
                doubts.append(draft.lasting(draft.facts.doubts(item), age))
                places.append(draft.facts.places(item))
                draft.add(Add(found, item))
            elif (clause := clauses[0]).variable is None:
                self.when(clause.value, lambda: run(clauses[1:]))
            else:
                items = self.looper.source(self.value(clause.value))
                lengths.append(draft.facts.length(all_places_of(items) or items))
                self.looper.each(clause.variable, items, lambda: run(clauses[1:]), gathers=True)

        run(expr.clauses)
        result: Expr = Loose(expr.span, expr.type, len(draft.loops), local(found))
        if not is_no_longer(expr):
            result = draft.named(Raw(expr.span, expr.type, "_gathered({0})", [local(found)]), "")
        length = lengths[0] if len(expr.clauses) == 1 else None
        draft.facts.describe(result, together(doubts), places[0] if places else frozenset(), length)
        return result

    def _choose(self, expr: model.Choose) -> Expr:
        """Where nobody is asked, a default that is plainly an option is taken without a call."""
        draft = self._draft
        test: Expr = Raw(expr.span, BOOL, "table._unasked", [], True)
        given = [*filter(None, [expr.by]), expr.options, expr.default]
        if highest := proviso(expr):
            if highest is not True:
                least = replace(expr.default, type=INT)
                test = both(test, self.value(model.Binary(expr.span, BOOL, ">=", highest, least)))
            taken, asked = partial(self.value, expr.default), partial(self.in_turn, given)
            return draft.fork(test, taken, lambda: self._asked(expr, asked()), expr) or expr
        *by, options, default = values = self.in_turn(given)
        if isinstance(options, model.Range):
            return self._asked(expr, values)
        by = [*map(draft.steady, by)]
        options, default = draft.bound(options), draft.whole(draft.bound(default))
        first = "{0} and {0}[0] is {1}"
        parts = [looked_through(options), default]
        if not all(isinstance(part, model.Local) for part in parts):
            return self._asked(expr, [*by, options, default])
        test = both(test, Raw(expr.span, BOOL, first, parts, True, AND))
        ask = partial(self._asked, expr, [*by, options, default])
        return draft.fork(test, lambda: default, ask, expr) or expr

    def _asked(self, expr: model.Choose, given: Sequence[Expr]) -> Expr:
        *by, options, default = map(self._draft.whole, given)
        blank = truth(expr, False)
        advice = expr.advice and replace(
            expr.advice, labels=expr.advice.labels and self._set_apart(expr.advice.labels, True)
        )
        rest = self.closed(replace(expr, by=None, options=blank, default=blank, advice=advice))
        assert isinstance(rest, model.Choose)
        return replace(rest, by=by[0] if by else None, options=options, default=default)


def _sure(value: Expr) -> Expr:
    """An optional that has been found to be there."""
    is_optional = isinstance(value.type, model.OptionalType) and not isinstance(value, Dissolved)
    if not is_optional:
        return value
    if isinstance(value, model.Local):
        return replace(value, type=model.required(value.type))
    return Raw(value.span, model.required(value.type), SAME, [value], True)
