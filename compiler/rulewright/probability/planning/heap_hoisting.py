"""Lifts each look at a heap out of its expression, as `hoisting` does each roll."""

from __future__ import annotations

from dataclasses import replace

from rulewright import model
from rulewright.model import BOOL, INT, Break, Expr, Function, Statement
from rulewright.model import building as build
from rulewright.model.building import temporary, when
from rulewright.probability.ir.routines import (
    HEAP,
    Draw,
    HeapCall,
    Look,
    Op,
    Repeat,
    Rework,
    operands,
)
from rulewright.probability.ir.spread import NeedsWholePools
from rulewright.probability.planning.hoisting import Hoister
from rulewright.probability.planning.pool_uses import named
from rulewright.probability.planning.ranked_sums import summed_at
from rulewright.probability.planning.repeated_looks import looking_once


class HeapHoister(Hoister):
    def each(self, variable: model.Variable, items: Expr, body: list[Statement]) -> list[Statement]:
        if not self._uses.may_be_heap(items):
            return super().each(variable, items, looking_once(body))
        out: list[Statement] = []
        rest, there, ended = self.owned(items, out), temporary(items, BOOL), temporary(items, BOOL)
        drawn = [variable, there.variable, ended.variable, rest.variable]
        peel = Draw(items.span, drawn, Look(Op.PEEL, [rest], items.type))
        passes = [peel, when(ended, [Break(items.span)]), when(there, body)]
        return [*out, Repeat(items.span, [], passes, bounded=True)]

    def define(self, variable: model.Variable, expr: Expr, out: list[Statement]) -> None:
        if variable in self._uses.heaps:
            out.append(model.Let(expr.span, self._uses.heaps[variable], self.owned(expr, out)))
            self.ask_early(variable, out)
        else:
            super().define(variable, expr, out)

    def ask_early(self, variable: model.Variable, out: list[Statement]) -> None:
        for answer, reader in self._asked_of(variable).items():
            out.append(model.Let(reader.span, answer, self._lifted(reader, out)))
        if lists := self._uses.folded.get(variable):
            heap = build.local(self._uses.heaps[variable])
            look = Look(Op.FOLD, [heap, *(_marks(each, heap) for each in lists)], variable.type)
            answers = [self._uses.answered[each] for each in lists]
            out.append(Draw(variable.span, [*answers, heap.variable], look))

    def owned(self, expr: Expr, out: list[Statement]) -> model.Local:
        """A heap that no other variable holds."""
        heap, name = self._heap(expr, out), named(expr)
        if name and not self._uses.is_spent(name):
            return self._look(Op.MAP, expr, HEAP, [heap], out)
        return heap

    def _lifted(self, expr: Expr, out: list[Statement]) -> Expr:
        uses = self._uses
        match expr:
            case model.Comprehension() if expr in uses.by_face and (each := self._by_face(expr)):
                return self._comprehension(each, None, out, loops=True)
            case _ if uses.summed and (found := summed_at(expr)) and found[0][0] in uses.summed:
                given = [self._heap(found[0][0], out), self.value(found[1], out)]
                return self._look(Op.TOTAL, found[0][0], INT, given, out)
            case _ if uses.is_heap(expr):
                if isinstance(expr, model.Comprehension) and not uses.rolls_each(expr):
                    heap = self._heap(expr.clauses[0].value, out)
                    return self._look(Op.LIST, expr, expr.type, [heap, _marks(expr, heap)], out)
                op = Op.POOL if expr.type is model.POOL else Op.LIST
                return self._look(op, expr, expr.type, [self._heap(expr, out)], out)
            case model.Builtin(function=Function.COUNT, arguments=[pool, *faces]) if uses.is_heap(
                pool
            ) or (isinstance(pool, model.Call) and faces and uses.may_be_heap(pool)):
                heap = self._heap(pool, out)
                faces = self.values(faces, out) or [model.Range(expr.span, model.INTS, None, None)]
                return self._look(Op.COUNT, expr, INT, [heap, *faces], out)
            case model.Builtin(arguments=[model.Comprehension() as items]) if (
                not expr.function.random and (uses.is_heap(items) or items in uses.by_face)
            ):
                return self._rebuilt(expr, out)
            case model.Index(items=items) if uses.is_indexed(expr):
                heap, index = self._heap(items, out), self.value(expr.index, out)
                listed = self._look(Op.INDEX, items, items.type, [heap, index], out)
                return replace(expr, items=listed, index=index)
            case model.Binary(operator="in") if uses.may_be_heap(expr.right):
                return self._among(expr, out)
            case model.Call() if uses.heap_arguments(expr):
                return self._call(expr, False, out)
        return super()._lifted(expr, out)

    def _throw(self, pool: Expr, out: list[Statement]) -> Expr:
        match pool:
            case model.Builtin(function=Function.EXPLODE_POOL, arguments=[inner, *others]) if (
                self._uses.may_be_heap(inner)
            ):
                return replace(pool, arguments=[self.owned(inner, out), *self.values(others, out)])
        return super()._throw(pool, out)

    def _heap(self, expr: Expr, out: list[Statement]) -> model.Local:
        """The variable that holds it, which each look then brings up to date."""
        uses = self._uses
        match expr:
            case model.ListOf() if not uses.is_random(expr):
                return self._start(Op.EACH, expr, [expr], out)
            case model.ListOf() if uses.rolls_each(expr):
                return self._each_of_list(expr, out)
            case _ if not uses.may_be_heap(expr):
                raise NeedsWholePools
            case model.Local():
                return build.local(uses.heaps[expr.variable])
            case model.Roll():
                heap = temporary(expr, HEAP)
                out.append(Rework(expr.span, heap.variable, self.value(expr.dice, out)))
                return heap
            case model.Builtin(function=Function.FACES):
                return self._heap(expr.arguments[0], out)
            case model.Builtin(function=Function.REROLL, arguments=[pool, *others]):
                heap = self._heap(pool, out)
                return self._look(Op.REROLL, expr, HEAP, [heap, *self.values(others, out)], out)
            case model.Builtin(function=Function.SORTED, arguments=[items, *by]):
                heap = self._heap(items, out)
                return self._look(Op.SORT, expr, HEAP, [heap, *(_marks(e, heap) for e in by)], out)
            case model.Builtin(function=Function.DRAW):
                return self._start(Op.DEAL, expr, self.values(expr.arguments, out), out)
            case model.Binary() | model.Builtin(function=Function.JOIN):
                sides: list[Expr] = [self.owned(each, out) for each in operands(expr)]
                return self._start(Op.JOIN, expr, sides, out)
            case model.Call():
                return self._call(expr, True, out)
            case model.Comprehension() if uses.rolls_each(expr):
                return self._each(expr, out)
        assert isinstance(expr, model.Comprehension)
        heap = self._heap(expr.clauses[0].value, out)
        return self._look(Op.MAP, expr, HEAP, [heap, _marks(expr, heap)], out)

    def _look(
        self, op: Op, like: Expr, type_: model.Type, given: list[Expr], out: list[Statement]
    ) -> model.Local:
        result, heap = temporary(like, type_), given[0]
        assert isinstance(heap, model.Local)
        out.append(Draw(like.span, [result.variable, heap.variable], Look(op, given, like.type)))
        return result

    def _start(self, op: Op, like: Expr, given: list[Expr], out: list[Statement]) -> model.Local:
        heap = temporary(like, HEAP)
        out.append(Draw(like.span, [heap.variable], Look(op, given, like.type)))
        return heap

    def _each(self, expr: model.Comprehension, out: list[Statement]) -> model.Local:
        first = expr.clauses[0]
        assert first.variable
        call = build.outlined([], _mark(expr), [first.variable])
        if self._uses.may_be_heap(first.value):
            return self._look(Op.EACH, expr, HEAP, [self._heap(first.value, out), call], out)
        return self._start(Op.EACH, expr, [self.value(first.value, out), call], out)

    def _each_of_list(self, expr: model.ListOf, out: list[Statement]) -> model.Local:
        """Its items are what one rule gives for each of their places."""
        span, place = expr.span, temporary(expr, INT).variable
        numbers = [model.Literal(span, INT, at) for at in range(len(expr.items))]
        *marks, last = (replace(expr, items=[item]) for item in expr.items)
        returns = [
            when(model.Binary(span, BOOL, "==", build.local(place), at), [model.Return(span, mark)])
            for at, mark in zip(numbers, marks, strict=False)
        ]
        places = model.Range(span, model.INTS, numbers[0], numbers[-1])
        return self._start(Op.EACH, expr, [places, build.outlined(returns, last, [place])], out)

    def _among(self, test: model.Binary, out: list[Statement]) -> Expr:
        span, sought = test.span, self.held(test.left, out)
        heap, item = self._heap(test.right, out), temporary(test.left)
        is_it = model.Binary(span, BOOL, "==", item, sought)
        hits = build.for_each(item.variable, heap, model.Literal(span, BOOL, True), [is_it])
        found = self._look(Op.LIST, hits, hits.type, [heap, _marks(hits, heap)], out)
        return build.fold(Function.ANY, BOOL, found)

    def _by_face(self, expr: model.Comprehension) -> model.Comprehension | None:
        """The same over each face that the dice could show, if some die does."""
        span, (first, *others) = expr.span, expr.clauses
        if not (pool := named(first.value)) or pool.variable not in self._uses.heaps:
            return None
        assert first.variable
        face = build.list_of(build.local(first.variable))
        count = model.Builtin(span, INT, Function.COUNT, [pool, face])
        shows = model.Binary(span, BOOL, ">", count, model.Literal(span, INT, 0))
        self._uses.mark(count, shows)
        every = replace(first, value=_faces(self._heap(pool, [])))
        return replace(expr, clauses=[every, model.Clause(span, None, shows), *others])

    def _call(self, call: model.Call, gives: bool, out: list[Statement]) -> model.Local:
        """The rule gives its heaps back, as it has left them."""
        rule, places = call.target, self._uses.heap_arguments(call, gives)
        assert isinstance(rule, model.Rule)
        arguments: list[Expr] = []
        heaps: list[model.Variable] = []
        for at, argument in enumerate(call.arguments):
            if at in places:
                heap = self._heap(argument, out)
                if heap.variable in heaps:
                    heap = self._look(Op.MAP, argument, HEAP, [heap], out)
                heaps.append(heap.variable)
            arguments.append(heap if at in places else self.held(argument, out))
        result = temporary(call, HEAP if gives else None)
        target = HeapCall(rule, tuple(rule.parameters[at] for at in places), gives)
        look = Look(Op.CALL, arguments, call.type, target)
        out.append(Draw(call.span, [result.variable, *heaps], look))
        return result


def _faces(heap: Expr) -> Expr:
    """All that an item of the heap could be."""
    return model.Builtin(heap.span, model.INTS, Function.FACES, [heap])


def _mark(expr: model.Comprehension) -> Expr:
    """What it makes of one item: a list of one item, or of none."""
    mark: Expr = model.ListOf(expr.span, expr.type, [expr.item])
    for test in reversed(expr.clauses[1:]):
        nothing = model.ListOf(expr.span, expr.type, [])
        mark = model.Conditional(expr.span, expr.type, test.value, mark, nothing)
    return mark


def _marks(items: Expr, heap: Expr) -> Expr:
    """The mark of each face that there could be. `items` is the heap's own, or a map of them."""
    if isinstance(items, model.Comprehension):
        assert items.clauses[0].variable
        return build.for_each(items.clauses[0].variable, _faces(heap), _mark(items))
    assert isinstance(items.type, model.ListType)
    item = temporary(items, items.type.item)
    return build.for_each(item.variable, _faces(heap), build.list_of(item))
