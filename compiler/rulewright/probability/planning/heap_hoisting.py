"""Lifts each look at a heap out of its expression, as `hoisting` does each roll."""

from __future__ import annotations

from dataclasses import replace

from rulewright import model
from rulewright.model import BOOL, INT, Break, Expr, Function, Statement
from rulewright.probability.ir.routines import HEAP, Draw, HeapCall, Look, Op, Repeat, Rework
from rulewright.probability.planning.hoisting import Hoister, temporary, when


class HeapHoister(Hoister):
    def each(self, variable: model.Variable, items: Expr, body: list[Statement]) -> list[Statement]:
        if not self._uses.may_be_heap(items):
            return super().each(variable, items, body)
        out: list[Statement] = []
        rest, there, ended = self._owned(items, out), temporary(items, BOOL), temporary(items, BOOL)
        drawn = [variable, there.variable, ended.variable, rest.variable]
        peel = Draw(items.span, drawn, Look(Op.PEEL, [rest]))
        passes = [peel, when(ended, [Break(items.span)]), when(there, body)]
        return [*out, Repeat(items.span, [], passes, bounded=True)]

    def define(self, variable: model.Variable, expr: Expr, out: list[Statement]) -> None:
        if variable in self._uses.heaps:
            out.append(model.Let(expr.span, self._uses.heaps[variable], self._owned(expr, out)))
            self.ask_early(variable, out)
        else:
            super().define(variable, expr, out)

    def ask_early(self, variable: model.Variable, out: list[Statement]) -> None:
        for answer, reader in self._asked_of(variable).items():
            out.append(model.Let(reader.span, answer, self._lifted(reader, out)))

    def _lifted(self, expr: Expr, out: list[Statement]) -> Expr:
        uses = self._uses
        match expr:
            case model.Comprehension() if expr in uses.by_face and (each := self._by_face(expr)):
                return self._comprehension(each, None, out, loops=True)
            case _ if uses.is_heap(expr):
                if isinstance(expr, model.Comprehension) and not uses.repeats(expr):
                    heap = self._heap(expr.clauses[0].value, out)
                    return self._look(Op.LIST, expr, expr.type, [heap, _marks(expr, heap)], out)
                op = Op.POOL if expr.type is model.POOL else Op.LIST
                return self._look(op, expr, expr.type, [self._heap(expr, out)], out)
            case model.Builtin(function=Function.COUNT, arguments=[pool, *faces]) if uses.is_heap(
                pool
            ):
                heap, any_face = (
                    self._heap(pool, out),
                    model.Range(expr.span, model.INTS, None, None),
                )
                faces = self.values(faces, out) or [any_face]
                return self._look(Op.COUNT, expr, INT, [heap, *faces], out)
            case model.Builtin(arguments=[model.Comprehension() as items]) if (
                not expr.function.random and (uses.is_heap(items) or items in uses.by_face)
            ):
                return self._rebuilt(expr, out)
            case model.Index(items=model.Builtin(function=Function.SORTED, arguments=[items])) if (
                uses.is_heap(items)
            ):
                heap, index = self._heap(items, out), self.held(expr.index, out)
                listed = self._look(Op.RANK, items, items.type, [heap, index], out)
                return replace(expr, items=listed, index=index)
            case model.Binary(operator="in") if uses.may_be_heap(expr.right):
                return self._among(expr, out)
            case model.Call(target=model.Rule() as rule) if places := uses.heap_arguments(expr):
                return self._call(expr, rule, places, out)
        return super()._lifted(expr, out)

    def _heap(self, expr: Expr, out: list[Statement]) -> model.Local:
        """The variable that holds it, which each look then brings up to date."""
        span = expr.span
        match expr:
            case model.Local():
                return model.Local(span, HEAP, self._uses.heaps[expr.variable])
            case model.Roll():
                heap = temporary(expr, HEAP)
                out.append(Rework(span, heap.variable, self.value(expr.dice, out)))
                return heap
            case model.Builtin(function=Function.FACES):
                return self._heap(expr.arguments[0], out)
            case model.Builtin(function=Function.REROLL, arguments=[pool, *others]):
                heap = self._heap(pool, out)
                return self._look(Op.REROLL, expr, HEAP, [heap, *self.values(others, out)], out)
            case model.Builtin(function=Function.DRAW):
                return self._start(Look(Op.DEAL, self.values(expr.arguments, out)), expr, out)
            case model.Binary():
                sides: list[Expr] = [self._owned(expr.left, out), self._owned(expr.right, out)]
                return self._start(Look(Op.JOIN, sides), expr, out)
            case model.Comprehension() if self._uses.repeats(expr):
                return self._repeats(expr, out)
        assert isinstance(expr, model.Comprehension)
        heap = self._heap(expr.clauses[0].value, out)
        return self._look(Op.MAP, expr, HEAP, [heap, _marks(expr, heap)], out)

    def _owned(self, expr: Expr, out: list[Statement]) -> model.Local:
        """A heap that no other variable holds."""
        heap, named = self._heap(expr, out), _named(expr)
        if named and not self._uses.is_spent(named):
            return self._look(Op.MAP, expr, HEAP, [heap], out)
        return heap

    def _look(
        self, op: Op, like: Expr, type_: model.Type, given: list[Expr], out: list[Statement]
    ) -> model.Local:
        result, heap = temporary(like, type_), given[0]
        assert isinstance(heap, model.Local)
        out.append(Draw(like.span, [result.variable, heap.variable], Look(op, given)))
        return result

    def _start(self, look: Look, like: Expr, out: list[Statement]) -> model.Local:
        heap = temporary(like, HEAP)
        out.append(Draw(like.span, [heap.variable], look))
        return heap

    def _repeats(self, expr: model.Comprehension, out: list[Statement]) -> model.Local:
        span, item, times = expr.span, expr.item, self.value(expr.clauses[0].value, out)
        free = model.free_variables(item)
        rule = model.Rule(
            span, "item", free, result=item.type, body=[model.Return(span, item)], pure=False
        )
        call = model.Call(span, item.type, rule, [model.Local(span, v.type, v) for v in free])
        return self._start(Look(Op.REPEAT, [times, call]), expr, out)

    def _among(self, test: model.Binary, out: list[Statement]) -> Expr:
        span, sought = test.span, self.held(test.left, out)
        heap, item = self._heap(test.right, out), temporary(test.left)
        clauses = [
            model.Clause(span, item.variable, heap),
            model.Clause(span, None, model.Binary(span, BOOL, "==", item, sought)),
        ]
        hits = model.Comprehension(
            span, model.ListType(BOOL), clauses, model.Literal(span, BOOL, True)
        )
        found = self._look(Op.LIST, hits, hits.type, [heap, _marks(hits, heap)], out)
        return model.Builtin(span, BOOL, Function.ANY, [found])

    def _by_face(self, expr: model.Comprehension) -> model.Comprehension | None:
        """The same over each face that the dice could show, if some die does."""
        span, (first, *others) = expr.span, expr.clauses
        if not (pool := _named(first.value)) or pool.variable not in self._uses.heaps:
            return None
        assert first.variable
        face = model.ListOf(span, model.INTS, [model.Local(span, INT, first.variable)])
        count = model.Builtin(span, INT, Function.COUNT, [pool, face])
        shows = model.Binary(span, BOOL, ">", count, model.Literal(span, INT, 0))
        self._uses.mark(count, shows)
        every = replace(first, value=_faces(self._heap(pool, [])))
        return replace(expr, clauses=[every, model.Clause(span, None, shows), *others])

    def _call(
        self, call: model.Call, rule: model.Rule, places: list[int], out: list[Statement]
    ) -> Expr:
        """The rule gives its heaps back, as it has left them."""
        arguments: list[Expr] = []
        heaps: list[model.Variable] = []
        for at, argument in enumerate(call.arguments):
            if at in places:
                heap = self._heap(argument, out)
                heap = (
                    self._look(Op.MAP, argument, HEAP, [heap], out)
                    if heap.variable in heaps
                    else heap
                )
                heaps.append(heap.variable)
            arguments.append(heap if at in places else self.held(argument, out))
        result, target = (
            temporary(call),
            HeapCall(rule, tuple(rule.parameters[at] for at in places)),
        )
        out.append(Draw(call.span, [result.variable, *heaps], Look(Op.CALL, arguments, target)))
        return result


def _named(expr: Expr) -> model.Local | None:
    if isinstance(expr, model.Builtin) and expr.function is Function.FACES:
        expr = expr.arguments[0]
    return expr if isinstance(expr, model.Local) else None


def _faces(heap: Expr) -> Expr:
    """All that an item of the heap could be."""
    return model.Builtin(heap.span, model.INTS, Function.FACES, [heap])


def _marks(expr: model.Comprehension, heap: Expr) -> Expr:
    """What the comprehension makes of each face that there could be: a list of one item or none."""
    span, (first, *tests) = expr.span, expr.clauses
    mark: Expr = model.ListOf(span, expr.type, [expr.item])
    for test in reversed(tests):
        mark = model.Conditional(
            span, expr.type, test.value, mark, model.ListOf(span, expr.type, [])
        )
    return model.Comprehension(
        span, model.ListType(expr.type), [replace(first, value=_faces(heap))], mark
    )
