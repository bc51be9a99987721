"""Looks at how a body uses each of its pools, and so chooses how the engine will hold it.

- One that is only asked for numbers that can be named when it is thrown is never made at all. The
  throw gives those answers.
- One that is gone through face by face, or looked at and then thrown again, is a heap. So is a
  hand of cards, and a list of like rolls.
- Any other is an ordinary pool, which stands for all that give the same answers.
"""

from __future__ import annotations

from collections.abc import Callable, Container, Sequence

from rulewright import model
from rulewright.model import Code, Expr, Function, Variable
from rulewright.probability.ir.demand import Question
from rulewright.probability.ir.routines import HEAP, Randomness
from rulewright.probability.planning.pool_questions import KEEPS, cannot_fail, is_sure, question_of

Wishes = Callable[[model.Rule], Container[Variable]]

_PASSED_OVER = model.Literal, model.Label, model.Step, model.Say, model.Show
_DECLARING = model.Let, model.For, model.Clause
_NEVER_HEAPS = model.Range, model.ListOf, model.Get, model.Call
_LOOPS = model.For, model.While, model.Comprehension
_IGNORE_REPEATS = Function.MIN, Function.MAX, Function.ANY, Function.ALL


class PoolUses:
    """`wishes` gives the parameters that a rule would take as heaps. Without it there are none."""

    def __init__(
        self,
        body: Sequence[model.Statement],
        given: Sequence[Variable],
        is_random: Randomness,
        wishes: Wishes | None,
        settled: bool = True,
    ) -> None:
        """The `given` parameters are heaps; or, unless that is `settled`, they are if it suits."""
        self._settled = given if settled else ()
        self._is_random, self._wishes = is_random, wishes
        self._parents: dict[Code, Code | None] = {}  # in the order of the text
        self._uses: dict[Variable, list[model.Local]] = {}
        self._values: dict[Variable, list[Expr]] = {each: [] for each in given}
        self._declared: dict[Variable, int] = {}  # how far into the text
        self._assigned: set[Variable | None] = set()
        self._altered: set[Variable | None] = set()  # in part, or by a handler
        self.has_heaps = False
        for statement in body:
            self._visit(statement, None)
        self.heaps: dict[Variable, Variable] = {}  # a stand-in for each variable that holds one
        self.by_face: set[Code] = set()  # comprehensions that need each face only once
        self.answered: dict[Expr, Variable] = {}  # what is asked as soon as its pool is thrown
        self.asked: dict[Variable, list[Expr]] = {}  # the same, by the pool
        self._marked: set[Code] = set()
        if wishes and self._values:
            self._choose_heaps()
        for variable in self._values:
            self._ask_early(variable)
        for variable in self.heaps:
            for use in self._uses.get(variable, ()):
                if not self.answered.keys() & (outer := self._around(use)):
                    self._marked.update(outer)
                self._marked.add(use)
        self.has_heaps = bool(wishes) and (self.has_heaps or bool(self.heaps))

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
            case model.Roll() | model.Builtin(function=Function.DRAW):
                return bool(self._wishes)
            case model.Builtin(function=Function.FACES | Function.REROLL):
                return self.may_be_heap(expr.arguments[0])
            case model.Binary(operator="+", type=model.ListType()):
                return self.may_be_heap(expr.left) and self.may_be_heap(expr.right)
            case model.Comprehension():
                return self.repeats(expr) or self._maps(expr)
        return False

    def is_heap(self, expr: Expr) -> bool:
        """Whether it is one whatever it is used for."""
        match expr:
            case model.Roll() | model.Binary():
                return False
            case model.Builtin(function=Function.FACES | Function.REROLL):
                return self.is_heap(expr.arguments[0])
        return self.may_be_heap(expr)

    def repeats(self, expr: model.Comprehension) -> bool:
        """Whether each of its items is the same roll made afresh."""
        if not self._wishes or len(expr.clauses) > 1 or not self._is_random(expr.item):
            return False
        free = model.free_variables(expr.item)
        if expr.clauses[0].variable in free or any(each in self._values for each in free):
            return False
        return not model.has_conditions(expr.type) and not model.find(model.Modified, expr.item)

    def heap_arguments(self, call: model.Call) -> list[int]:
        """The places of those that the rule is given as heaps."""
        places = [at for at, each in enumerate(call.arguments) if self.may_be_heap(each)]
        if not places or not self._wishes or not isinstance(call.target, model.Rule):
            return []
        wishes = self._wishes(call.target)
        return [at for at in places if call.target.parameters[at] in wishes]

    def is_spent(self, use: model.Local) -> bool:
        """Whether the variable is surely never read again."""
        values = self._values[use.variable]
        if (
            len(self._uses[use.variable]) > 1
            or len(values) != 1
            or use.variable not in self._declared
        ):
            return False
        return self._loops_around(use) == self._loops_around(values[0])

    def _visit(self, code: Code, parent: Code | None) -> None:
        self._parents[code] = parent
        if isinstance(code, model.Local):
            self._uses.setdefault(code.variable, []).append(code)
            return
        if isinstance(code, _PASSED_OVER):
            return
        inside = self._is_random.children(code)
        if isinstance(code, Expr):
            if isinstance(code, model.Choose):
                inside = [each for each in inside if each is not code.prompt]
            elif is_collection(code.type) and not isinstance(code, _NEVER_HEAPS):
                self.has_heaps |= not isinstance(code, model.Roll) or isinstance(parent, model.Call)
        elif isinstance(code, _DECLARING) and code.variable:
            self._declared[code.variable] = len(self._parents)
            if isinstance(code, model.Let) and is_collection(code.variable.type):
                self._values[code.variable] = [code.value]
        elif isinstance(code, model.Assign):
            self._assigned.add(variable := model.root_of(code.target))
            if not isinstance(code.target, model.Local):
                self._altered.add(variable)
            elif variable in self._values:
                self._values[variable].append(code.value)
                inside = [code.value]
        elif isinstance(code, model.Trigger):
            pairs = zip(code.event.parameters, code.arguments, strict=True)
            changed = {model.root_of(each) for parameter, each in pairs if parameter.mutable}
            self._assigned |= changed
            self._altered |= changed
        for child in inside:
            self._visit(child, code)

    def _choose_heaps(self) -> None:
        """It starts from all that could be, and takes out those that turn out not to suit."""
        self.heaps = {
            each: Variable(each.span, each.name, HEAP)
            for each in self._values
            if each not in self._altered and (each in self._declared or each not in self._assigned)
        }
        while unfit := [
            each for each in self.heaps if not self._suits(each) and each not in self._settled
        ]:
            self.heaps = {each: heap for each, heap in self.heaps.items() if each not in unfit}

    def _suits(self, variable: Variable) -> bool:
        uses = self._uses.get(variable, ())
        if not all(map(self.may_be_heap, self._values[variable])):
            return False
        for use in uses:
            through = self._going_through(use)
            if through and any(through in self._around(each) for each in uses if each is not use):
                if not self._ignores_repeats(through):
                    return False
                self.by_face.add(through)
        return any(self._needs_heap(use, {variable}) for use in uses)

    def _going_through(self, use: Expr) -> Code | None:
        """The loop or comprehension, if any, that goes through its items."""
        parent = self._parents[use]
        if isinstance(parent, model.Builtin) and parent.function is Function.FACES:
            parent = self._parents[parent]
        if isinstance(parent, model.Clause) and parent.variable:
            return self._parents[parent]
        return parent if isinstance(parent, model.For) else None

    def _ignores_repeats(self, loop: Code) -> bool:
        """Whether it is a comprehension over a pool's faces, of which one of each would do."""
        match loop:
            case model.Comprehension(clauses=[model.Clause(value=model.Builtin()), *_]):
                parent = self._parents[loop]
                while isinstance(parent, model.Binary) and parent.operator == "+":
                    parent = self._parents[parent]
                folds = isinstance(parent, model.Builtin) and parent.function in _IGNORE_REPEATS
                parts = (*loop.clauses[1:], loop.item)
                return folds and all(map(is_sure, parts))
        return False

    def _needs_heap(self, expr: Expr, seen: set[Variable]) -> bool:
        """Whether an ordinary pool would have to list every set of faces for this use."""
        match parent := self._parents[expr]:
            case model.For() | model.Clause(variable=Variable()):
                return True
            case model.Builtin(function=Function.COUNT, arguments=[pool, faces]) if pool is expr:
                return not isinstance(pool, model.Local) or not self._is_early(faces, pool.variable)
            case model.Builtin(function=Function.REROLL):
                return parent.arguments[0] is expr
            case model.Binary(operator="in"):
                return parent.right is expr
            case model.Builtin(function=Function.FACES) | model.Binary(operator="+"):
                return self._needs_heap(parent, seen)
            case model.Builtin(function=Function.SORTED, arguments=[_]):
                outer = self._parents[parent]
                return isinstance(outer, model.Index) and not isinstance(expr, model.Builtin)
            case model.Call():
                return parent.arguments.index(expr) in self.heap_arguments(parent)
            case model.Let(variable=other) | model.Assign(target=model.Local(variable=other)):
                uses = (
                    self._uses.get(other, ()) if other in self.heaps and other not in seen else ()
                )
                return any(self._needs_heap(use, {*seen, other}) for use in uses)
        return False

    def _maps(self, expr: model.Comprehension) -> bool:
        """Whether it makes one item or none of each item of a heap, whatever the others are."""
        first, *tests = expr.clauses
        if any(test.variable for test in tests) or not self.may_be_heap(first.value):
            return False
        parts: list[Code] = [*tests, expr.item]
        if any(map(self._is_random, parts)) or model.find(model.Choose, *parts):
            return False
        return not self._reads_heap(*parts)

    def _reads_heap(self, *parts: Code) -> bool:
        return bool(self.heaps) and any(each in self.heaps for each in model.free_variables(*parts))

    def _ask_early(self, variable: Variable) -> None:
        if variable.type is not model.POOL or variable in self._assigned:
            return
        readers = [self._reader(use) for use in self._uses.get(variable, ())]
        if variable in self.heaps:
            # A loop can forget what it has counted only if nothing is asked after it.
            if not any(self._loops_around(use) for use in self._uses.get(variable, ())):
                return
            readers = [each for each in readers if each and _is_glance(each)]
        elif not (
            self._values[variable] and self.is_throw(self._values[variable][0]) and all(readers)
        ):
            return
        self.asked[variable] = list(filter(None, readers))
        alike: dict[Question, Variable] = {}
        for reader in self.asked[variable]:
            found = question_of(reader)
            assert found
            answer = Variable(reader.span, variable.name, reader.type)
            self.answered[reader] = alike.setdefault(found[1], answer)

    def is_throw(self, pool: Expr) -> bool:
        """Whether it is a roll, perhaps thrown again and kept, that one draw can make."""
        match pool:
            case model.Builtin(function=function, arguments=[inner, *count]) if function in KEEPS:
                plain = not (isinstance(inner, model.Builtin) and inner.function in KEEPS)
                sure = all(cannot_fail(each) and not self._reads_heap(each) for each in count)
                return plain and sure and self.is_throw(inner)
        return pool.type is model.POOL and model.is_random(pool) and not self.is_heap(pool)

    def _reader(self, use: model.Local) -> Expr | None:
        """What this use is the pool of, if that is a question that can be asked at the throw."""
        outer = self._parents[use]
        while isinstance(outer, model.Builtin) and outer.function in KEEPS:
            outer = self._parents[outer]
        if not isinstance(outer, Expr) or not (found := question_of(outer)) or found[0] is not use:
            return None
        return (
            outer
            if all(self._is_early(each, use.variable) for each in found[1].arguments)
            else None
        )

    def _is_early(self, argument: Expr, pool: Variable) -> bool:
        thrown = self._declared.get(pool, 0)
        variables = model.free_variables(argument)
        if pool not in self._declared or pool in self._assigned:
            return not variables and cannot_fail(argument)
        return cannot_fail(argument) and all(
            self._declared.get(each, 0) < thrown
            and each not in self._assigned
            and each not in self._values
            for each in variables
        )

    def _around(self, code: Code | None) -> list[Code]:
        found = []
        while code and (code := self._parents[code]):
            found.append(code)
        return found

    def _loops_around(self, code: Code) -> list[Code]:
        """But for one whose first list it is, which is worked out only once."""
        chain = [code, *self._around(code)]
        return [
            outer
            for inner, outer in zip(chain, chain[1:], strict=False)
            if isinstance(outer, _LOOPS)
            and (isinstance(outer, model.While) or inner is not model.children(outer)[0])
        ]


def is_collection(type_: model.Type) -> bool:
    return type_ is model.POOL or isinstance(type_, model.ListType)


def _is_glance(reader: Expr) -> bool:
    """Whether it splits a heap in only a few ways."""
    quick = Function.COUNT, Function.HIGHEST, Function.LOWEST
    is_quick = isinstance(reader, model.Builtin) and reader.function in quick
    return is_quick and isinstance(model.children(reader)[0], model.Local)
