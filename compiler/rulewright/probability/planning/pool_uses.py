"""Looks at how a body uses each of its pools, and so chooses how the engine will hold it.

- One that is only asked for numbers that can be named when it is thrown is never made at all. The
  throw gives those answers.
- One that is gone through face by face, read in sorted order, or looked at and then thrown again,
  is a heap. So is a hand of cards, and a list of rolls.
- Any other is an ordinary pool, which stands for all that give the same answers.
"""

from __future__ import annotations

from collections.abc import Callable, Sequence
from enum import Enum, auto
from typing import Any, NamedTuple

from rulewright import model
from rulewright.model import Code, Expr, Function, Variable
from rulewright.model.building import local, with_children
from rulewright.probability.ir.demand import Fold
from rulewright.probability.ir.routines import HEAP, Randomness, is_collection
from rulewright.probability.planning import readers
from rulewright.probability.planning.outline import Outline
from rulewright.probability.planning.pool_questions import KEEPS, cannot_fail, question_of
from rulewright.probability.planning.ranked_sums import summed_at
from rulewright.probability.rewriting.sureness import is_sure


class Heaps(Enum):
    """What may be a heap. Each is the fallback of the one before."""

    ANY = auto()
    UNNAMED = auto()  # only what is looked at where it is made
    NONE = auto()


class Wish(NamedTuple):
    """How a rule would like to be called."""

    heaps: list[Variable]  # the parameters that it would take as heaps
    gives: bool  # given those, it can give a heap


# Of a rule, if its result is or is not wanted as a heap.
Wishes = Callable[[model.Rule, bool], Wish]

_MANY_ROLLS = 3


class PoolUses:
    def __init__(
        self,
        outline: Outline,
        is_random: Randomness,
        wishes: Wishes,
        allowed: Heaps,
        settled: Sequence[Variable] = (),
        gives: bool = False,
    ) -> None:
        """The `settled` parameters are heaps, and so is the result if it `gives` one."""
        self._outline, self._is_random, self._wishes = outline, is_random, wishes
        self._allows, self._gives = allowed is not Heaps.NONE, gives
        self.heaps: dict[Variable, Variable] = {}  # a stand-in for each variable that holds one
        self.by_face: set[Code] = set()  # comprehensions that need each face only once
        self.answered: dict[Expr, Variable] = {}  # what is asked as soon as its pool is thrown
        self.asked: dict[Variable, list[Expr]] = {}  # the same, by the pool
        self.folded: dict[Variable, list[Expr]] = {}  # what is then asked of a heap all at once
        self.summed: set[model.Local] = set()  # uses in one sum, which is all that reads a heap
        self._readers: dict[model.Local, readers.Reader] = {}
        self._marked: set[Code] = set()
        if outline.values:
            self._choose_heaps(list(outline.values) if allowed is Heaps.ANY else [], settled)
        for variable in outline.values:
            if variable not in outline.assigned:
                (self._ask_heap if variable in self.heaps else self._ask_throw)(variable)
        for variable in self.heaps:
            self._find_sum(variable)
            for use in outline.uses[variable]:
                if not self.answered.keys() & (outer := [use, *outline.around(use)]):
                    self._marked.update(outer)
                elif use not in self.answered:
                    self._marked.add(use)
        self.has_heaps = self._allows and bool(
            self.heaps or gives or any(map(self._suggests_heap, outline.collections))
        )

    def wish(self) -> Wish:
        outline = self._outline
        gives = (
            self._gives and bool(outline.returns) and all(map(self.may_be_heap, outline.returns))
        )
        heaps = [each for each in self.heaps if each not in outline.declared]
        return Wish(heaps, gives)

    def with_answers(self, body: list[model.Statement]) -> list[model.Statement]:
        """The body, with each answer in the place of its question."""
        touched = {outer for each in self.answered for outer in self._outline.around(each)}

        def changed(code: Any) -> Any:
            if code in self.answered:
                return local(self.answered[code])
            if code not in touched:
                return code
            copy = with_children(code, changed)
            for notes in self._marked, self.by_face:
                notes.update([copy] if code in notes else [])
            return copy

        return list(map(changed, body)) if touched else body

    def is_random(self, code: Code) -> bool:
        """To look at a heap is to throw a part of it."""
        return code in self._marked or self._is_random(code)

    def calls_random(self, rule: model.Rule) -> bool:
        return self._is_random(rule)

    def mark(self, *looks: Code) -> None:
        """For code that is made up later."""
        self._marked.update(looks)

    def may_be_heap(self, expr: Expr) -> bool:
        match expr:
            case model.Local():
                return expr.variable in self.heaps
            case _ if not self._allows:
                return False
            case model.Roll() | model.Builtin(function=Function.DRAW):
                return True
            case model.Builtin(function=Function.SORTED, arguments=[items, by]):
                return self.may_be_heap(items) and self._are_keys(by, items)
            case model.Builtin(function=Function.FACES | Function.REROLL | Function.SORTED):
                return self.may_be_heap(expr.arguments[0])
            case model.Builtin(function=Function.JOIN):
                return all(map(self.may_be_heap, expr.arguments))
            case model.Binary(operator="+", type=model.ListType()):
                sides = [e for e in (expr.left, expr.right) if not isinstance(e, model.ListOf)]
                return bool(sides) and all(map(self.may_be_heap, sides))
            case model.ListOf(items=[_]):
                return False
            case model.Comprehension() | model.ListOf():
                return self.rolls_each(expr) or self._maps(expr)
            case model.Call(target=model.Rule() as rule) if is_collection(expr.type):
                wish = self._wishes(rule, True)
                given = (expr.arguments[rule.parameters.index(each)] for each in wish.heaps)
                return wish.gives and all(map(self.may_be_heap, given))
        return False

    def is_heap(self, expr: Expr) -> bool:
        """Whether it is one whatever it is used for."""
        match expr:
            case model.Roll() | model.Binary() | model.Call():
                return False
            case model.Builtin(function=Function.REROLL, arguments=[_, _, _]):
                pass  # an ordinary pool would have to be listed in order
            case model.Builtin(function=Function.FACES | Function.REROLL):
                return self.is_heap(expr.arguments[0])
            case model.Builtin(function=Function.SORTED, arguments=[_]):
                return False
            case model.Builtin(function=Function.JOIN):
                rolls = [isinstance(each, model.Roll) for each in expr.arguments]
                if not (all(rolls) or any(map(self.is_heap, expr.arguments))):
                    return False
            case model.ListOf() if len(expr.items) < _MANY_ROLLS:
                return False
        return self.may_be_heap(expr)

    def rolls_each(self, expr: model.Comprehension | model.ListOf) -> bool:
        """Whether each of its items comes of rolls of its own."""
        if isinstance(expr, model.ListOf):
            parts: list[Code] = [*expr.items]
        elif any(test.variable for test in expr.clauses[1:]):
            return False
        elif isinstance(items := expr.clauses[0].value, model.ListOf) and model.free_variables(
            items
        ):
            return False  # each state may have a list of its own, and would need its own stock
        else:
            parts = [*expr.clauses[1:], expr.item]
        if not self._allows or not any(map(self._is_random, parts)):
            return False
        for each in model.free_variables(*parts):
            if each in self.heaps or (each.type is model.POOL and each in self._outline.values):
                return False
        return not model.has_conditions(expr.type) and not model.find(model.Modified, *parts)

    def is_indexed(self, index: model.Index) -> bool:
        """Whether it reads one item of a heap."""
        items = index.items
        return self.is_heap(items) or (self.may_be_heap(items) and not self._is_thrown_ready(index))

    def heap_arguments(self, call: model.Call, gives: bool = False) -> list[int]:
        """The places of those that the rule is given as heaps."""
        places = [at for at, each in enumerate(call.arguments) if self.may_be_heap(each)]
        if not places or not isinstance(call.target, model.Rule):
            return []
        wished = self._wishes(call.target, gives).heaps
        return [at for at in places if call.target.parameters[at] in wished]

    def is_spent(self, use: model.Local) -> bool:
        """Whether the variable is surely never read again."""
        outline = self._outline
        values = outline.values[use.variable]
        if len(outline.uses[use.variable]) > 1 or use.variable not in outline.declared:
            return False
        return len(values) == 1 and outline.loops_around(use) == outline.loops_around(values[0])

    def is_throw(self, pool: Expr) -> bool:
        """Whether it is a roll, perhaps thrown again and kept, that one draw can make."""
        match pool:
            case model.Builtin(function=function, arguments=[inner, *count]) if function in KEEPS:
                plain = not (isinstance(inner, model.Builtin) and inner.function in KEEPS)
                sure = all(cannot_fail(each) and not self._reads_heap(each) for each in count)
                return plain and sure and self.is_throw(inner)
        return pool.type is model.POOL and model.is_random(pool) and not self.is_heap(pool)

    def _suggests_heap(self, expr: Expr) -> bool:
        if isinstance(expr, model.Roll):
            return isinstance(self._outline.parents[expr], model.Call)
        return self._is_random(expr)

    def _choose_heaps(self, candidates: list[Variable], settled: Sequence[Variable]) -> None:
        """It starts from all that could be, and takes out those that turn out not to suit."""
        outline = self._outline
        candidates = [each for each in candidates if each not in settled and self._is_steady(each)]
        self.heaps = {v: Variable(v.span, v.name, HEAP) for v in (*settled, *candidates)}
        for variable in self.heaps.keys() - outline.assigned:
            for use in outline.uses[variable]:
                if reader := readers.reader_at(outline, use, self._is_random):
                    self._readers[use] = reader
        while unfit := next((each for each in candidates if not self._suits(each)), None):
            candidates.remove(unfit)
            del self.heaps[unfit]
        self.by_face = {loop for each in self.heaps for loop in self._read_within(each)}
        self.by_face = set(filter(self._ignores_repeats, self.by_face))

    def _is_steady(self, variable: Variable) -> bool:
        """Heaps of different stocks never merge, so a `while` loop must not keep making stocks."""
        outline = self._outline
        if variable in outline.altered:
            return False
        if variable not in outline.declared:
            return variable not in outline.assigned
        return all(
            isinstance(each, model.Roll)
            or (isinstance(each, model.Builtin) and each.function is Function.REROLL)
            or not any(isinstance(outer, model.While) for outer in outline.around(each))
            for each in outline.values[variable][1:]
        )

    def _suits(self, variable: Variable) -> bool:
        values, uses = self._outline.values[variable], self._outline.uses[variable]
        if not all(map(self.may_be_heap, values)):
            return False
        if not all(map(self._ignores_repeats, self._read_within(variable))):
            return False
        folds = [use for use in uses if use in self._readers and self._readers[use].fold]
        is_list = variable.type is not model.POOL and not any(map(_is_faces, values))
        if is_list and len(folds) == len(uses) > 1:
            return True
        return any(self._needs_heap(use, {variable}) for use in uses)

    def _read_within(self, variable: Variable) -> list[Code]:
        """The loops that go through its items, and meanwhile look at it again."""
        outline = self._outline
        uses = [use for use in outline.uses[variable] if not self._is_glanced(use)]
        return [
            loop
            for use in uses
            if (loop := self._going_through(use))
            and any(loop in outline.around(each) for each in uses if each is not use)
        ]

    def _is_glanced(self, use: model.Local) -> bool:
        return use in self._readers and self._readers[use].is_glance

    def _going_through(self, use: Expr) -> Code | None:
        """The loop or comprehension, if any, that goes through its items."""
        parents = self._outline.parents
        parent = parents[use]
        if parent and _is_faces(parent):
            parent = parents[parent]
        if isinstance(parent, model.Clause) and parent.variable:
            return parents[parent]
        return parent if isinstance(parent, model.For) else None

    def _ignores_repeats(self, loop: Code) -> bool:
        """Whether it is a comprehension over a pool's faces, of which one of each would do."""
        match loop:
            case model.Comprehension(clauses=[model.Clause(value=model.Builtin()), *_]):
                folds = readers.fold_of(self._outline, loop) in (Fold.MOST, Fold.LEAST)
                return folds and all(map(is_sure, (*loop.clauses[1:], loop.item)))
        return False

    def _needs_heap(self, expr: Expr, seen: set[Variable]) -> bool:
        """Whether an ordinary pool would have to list every set of faces for this use."""
        match parent := self._outline.parents[expr]:
            case model.For() | model.Clause(variable=Variable()):
                return True
            case model.Builtin(function=Function.COUNT, arguments=[pool, faces]) if pool is expr:
                return not self._is_asked_at_once(pool, faces)
            case model.Builtin(function=function, arguments=[pool, count]) if function in KEEPS:
                return pool is expr and not self._is_asked_at_once(pool, count)
            case model.Builtin(function=Function.REROLL | Function.EXPLODE_POOL):
                return parent.arguments[0] is expr
            case model.Binary(operator="in"):
                return parent.right is expr
            case model.Index():
                return parent.items is expr and not self._is_thrown_ready(parent)
            case (
                model.Builtin(function=Function.FACES | Function.SORTED | Function.JOIN)
                | model.Binary(operator="+")
            ):
                return self.may_be_heap(parent) and self._needs_heap(parent, seen)
            case model.Return():
                return self._gives
            case model.Call():
                gives = self.may_be_heap(parent) and self._needs_heap(parent, seen)
                return parent.arguments.index(expr) in self.heap_arguments(parent, gives)
            case model.Let(variable=other) | model.Assign(target=model.Local(variable=other)):
                uses = self._outline.uses[other] if other in self.heaps.keys() - seen else []
                return any(self._needs_heap(use, {*seen, other}) for use in uses)
        return False

    def _is_thrown_ready(self, index: model.Index) -> bool:
        """A throw can itself give the faces at fixed places in their sorted order."""
        items = index.items
        while isinstance(items, model.Local) and self._outline.values[items.variable]:
            items = self._outline.values[items.variable][0]
        match index.index, items:
            case model.Literal(), model.Builtin(function=Function.SORTED, arguments=[faces]) if (
                _is_faces(faces)
            ):
                return not self.is_heap(faces)
        return False

    def _is_asked_at_once(self, pool: Expr, argument: Expr) -> bool:
        """Whether the throw of an ordinary pool can be told which faces or how many are meant."""
        if not isinstance(pool, model.Local):
            return not model.free_variables(argument) and cannot_fail(argument)
        values = self._outline.values[pool.variable]
        is_thrown = not model.free_variables(argument) or (
            bool(values) and self.is_throw(values[0])
        )
        return is_thrown and readers.is_early(self._outline, argument, pool)

    def _maps(self, expr: model.Comprehension | model.ListOf) -> bool:
        """Whether it makes one item or none of each item of a heap, whatever the others are."""
        if isinstance(expr, model.ListOf) or not self.may_be_heap(expr.clauses[0].value):
            return False
        is_map = readers.is_a_map(expr, self._is_random)
        return is_map and not self._reads_heap(*expr.clauses[1:], expr.item)

    def _are_keys(self, by: Expr, items: Expr) -> bool:
        """Whether it is a list of one key for each of those items."""
        match by:
            case model.Comprehension(clauses=[model.Clause(value=source)]):
                names = named(source), named(items)
                return bool(names[0] and names[1] and names[0].variable is names[1].variable) and (
                    self._maps(by)
                )
        return False

    def _reads_heap(self, *parts: Code) -> bool:
        return bool(self.heaps) and any(
            use.variable in self.heaps and not self._is_glanced(use)
            for use in model.find(model.Local, *parts)
        )

    def _ask_throw(self, variable: Variable) -> None:
        values, uses = self._outline.values[variable], self._outline.uses[variable]
        if variable.type is model.POOL and values and self.is_throw(values[0]):
            questions = [readers.question_at(self._outline, use) for use in uses]
            if all(questions):
                self.asked[variable] = self._answer(variable, list(filter(None, questions)))

    def _ask_heap(self, variable: Variable) -> None:
        """A loop can forget what it has counted only if nothing is asked after it."""
        uses = self._outline.uses[variable]
        found = [self._readers[use] for use in uses if use in self._readers]
        folds = [each.expr for each in found if each.fold]
        is_last = variable in self._outline.declared and len(found) == len(uses)
        if is_last and len(folds) > 1 and all(each.fold or each.is_glance for each in found):
            self.folded[variable] = self._answer(variable, folds)
            found = [each for each in found if not each.fold]
        self.asked[variable] = self._answer(variable, [e.expr for e in found if e.is_glance])

    def _find_sum(self, variable: Variable) -> None:
        outline, values = self._outline, self._outline.values[variable]
        match values:
            case [model.Builtin(function=Function.SORTED)]:
                pass
            case _:
                return
        uses = outline.uses[variable]
        uses = [use for use in uses if self.answered.keys().isdisjoint([use, *outline.around(use)])]
        for outer in outline.around(uses[0]) if uses else ():
            is_whole = (found := summed_at(outer)) and found[0] == uses
            if is_whole and outline.loops_around(outer) == outline.loops_around(values[0]):
                self.summed.update(uses)

    def _answer(self, variable: Variable, exprs: list[Expr]) -> list[Expr]:
        alike: dict[object, Variable] = {}
        for expr in exprs:
            found, answer = question_of(expr), Variable(expr.span, variable.name, expr.type)
            self.answered[expr] = alike.setdefault(found[1] if found else expr, answer)
        return exprs


def named(expr: Expr) -> model.Local | None:
    """The variable that it is, or is the faces of."""
    if isinstance(expr, model.Builtin) and expr.function is Function.FACES:
        expr = expr.arguments[0]
    return expr if isinstance(expr, model.Local) else None


def _is_faces(code: Code) -> bool:
    return isinstance(code, model.Builtin) and code.function is Function.FACES
