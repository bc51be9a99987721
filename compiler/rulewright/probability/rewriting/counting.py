"""Sees that a comprehension over a pool's faces only counts some, which a throw can do itself.

So it need not list the faces, of which dice that explode or add dice have no end.
"""

from __future__ import annotations

from collections.abc import Callable
from dataclasses import replace
from functools import partial, reduce
from math import inf
from operator import mul
from typing import Any, NamedTuple

from rulewright import model
from rulewright.model import BOOL, INT, INTS, Expr, Function, Statement, Variable
from rulewright.model import building as build
from rulewright.probability.rewriting.face_worths import Worths, combined, worths
from rulewright.probability.rewriting.sureness import is_sure

_READERS = model.Builtin, model.Call, model.Binary


def with_counts(body: list[Statement]) -> list[Statement]:
    """A name for the faces gives way to one for the pool, if they are only counted."""
    readers = [each for each in model.walk(*body) if type(each) in _READERS]
    functions = {each.function for each in readers if type(each) is model.Builtin}
    is_keen = Function.AGAIN in functions
    if Function.FACES not in functions and not any(map(_Counting({}, is_keen).as_count, readers)):
        return body
    for at, statement in enumerate(body):
        match statement:
            case model.Let(value=model.Builtin(function=Function.FACES, arguments=[thrown])):
                name, pool = statement.variable, build.temporary(thrown)
                rest = [*map(_Counting({name: pool}, is_keen).within, body[at + 1 :])]
                if not name.mutable and name not in model.free_variables(*rest):
                    naming = model.Let(statement.span, pool.variable, thrown)
                    return with_counts([*body[:at], naming, *rest])
    return [*map(_Counting({}, is_keen).within, body)]


def adds_dice(*code: model.Code) -> bool:
    return any(each.function is Function.AGAIN for each in model.find(model.Builtin, *code))


def as_a_length(code: model.Code) -> model.Binary | None:
    """`any`, `all` or `in`, as a test of how many items pass."""
    match code:
        case model.Builtin(
            function=Function.ANY | Function.ALL, arguments=[model.Comprehension() as listed]
        ) if is_sure(listed.item):
            is_any, clauses = code.function is Function.ANY, [*listed.clauses]
            test = listed.item if is_any else build.negation(listed.item)
            if not (isinstance(test, model.Literal) and test.value):
                clauses.append(model.Clause(test.span, None, test))
            passing = model.Comprehension(code.span, INTS, clauses, _number(code, 1))
        case model.Binary(operator="in", left=model.Literal(value=int())) if (
            code.right.type == INTS
        ):
            is_any, item = True, build.temporary(code.left, INT)
            test = model.Binary(code.span, BOOL, "==", item, code.left)
            passing = build.for_each(item.variable, code.right, _number(code, 1), [test])
        case _:
            return None
    length = build.fold(Function.LEN, INT, passing)
    return model.Binary(code.span, BOOL, ">" if is_any else "==", length, _number(code, 0))


class _Counting(NamedTuple):
    pools: dict[Variable, model.Local]  # by the name of their faces
    is_keen: bool  # to take several counts for one sum, which pays only where it can't be listed

    def within(self, code: Any) -> Any:
        if not any(self.as_count(each) for each in model.walk(code) if type(each) in _READERS):
            return code
        return self.as_count(code) or build.with_children(code, self.within)

    def as_count(self, code: model.Code) -> Expr | None:
        match code:
            case model.Builtin(function=Function.SUM, arguments=[faces]) if self.is_keen and (
                pool := self._pool(faces)
            ):
                return _named(pool, _without_its_bonus)
            case model.Builtin(
                function=Function.LEN | Function.SUM,
                arguments=[model.Comprehension() as listed],
                type=model.INT,
            ):
                return self._of(listed, code.function is Function.LEN)
            case model.Builtin(function=Function.LEN, arguments=[faces]) if self.is_keen:
                return (pool := self._pool(faces)) and _count(pool)
            case model.Builtin(function=Function.MAX | Function.MIN, arguments=[items]):
                if self.is_keen and (fewer := self._only_the_end(items, code.function)):
                    return replace(code, arguments=[fewer])
            case model.Call(target=model.Rule(pure=True, broken=False) as rule, type=model.INT):
                is_named = all(isinstance(e, model.Local | model.Literal) for e in code.arguments)
                if is_named and (total := self._only_count(rule)):
                    given = dict(zip(rule.parameters, code.arguments, strict=True))
                    return build.substituted(total, given)
            case _ if self.is_keen and (test := as_a_length(code)):
                return (length := self.as_count(test.left)) and replace(test, left=length)
        return None

    def _only_the_end(self, items: Expr, extreme: Function) -> Expr | None:
        """The same list, with only the greatest or least of a pool's faces."""
        if isinstance(items, model.Binary) and items.operator == "+":
            left, right = (self._only_the_end(each, extreme) for each in (items.left, items.right))
            return build.plus(left or items.left, right or items.right) if left or right else None
        end = Function.HIGHEST if extreme is Function.MAX else Function.LOWEST
        return (pool := self._pool(items)) and _named(pool, partial(_one_face, end))

    def _only_count(self, rule: model.Rule) -> Expr | None:
        """If that is all that the rule does."""
        match [each for each in rule.body if not isinstance(each, model.Step)]:
            case [model.Return(value=model.Builtin() as value)] if is_sure(value):
                return value if value.function is Function.COUNT else self.as_count(value)
        return None

    def _pool(self, faces: Expr) -> Expr | None:
        match faces:
            case model.Builtin(function=Function.FACES, arguments=[pool]):
                return pool
            case model.Local(variable=name) if name in self.pools:
                return build.copied(self.pools[name])
            case model.Comprehension(clauses=[source], item=model.Local(variable=name)):
                return self._pool(source.value) if name is source.variable else None
        return None

    def _of(self, listed: model.Comprehension, is_length: bool) -> Expr | None:
        (source, *filters), item = listed.clauses, listed.item
        face, pool, tests = source.variable, self._pool(source.value), [e.value for e in filters]
        if not (face and pool) or any(each.variable or not is_sure(each) for each in filters):
            return None
        match item:
            case model.Local() | model.Literal() if is_length:
                item = _number(item, 1)
            case model.Conditional(otherwise=model.Literal(value=0)) if not is_length:
                tests.append(item.test)
                item = item.then
            case _ if is_length:
                return None
        match item, tests:
            case model.Literal(value=1), [test] if is_sure(test):
                if faces := build.faces_that_pass(test, face):
                    return _count(pool, faces)
        if not self.is_keen:
            return None
        shares = [worths(each, face) for each in (item, *tests)]
        found = combined(lambda *each: reduce(mul, each), *shares)
        return _named(pool, partial(_weighed, found)) if found and len(found) > 1 else None


def _named(pool: Expr, read: Callable[[Expr], Expr]) -> Expr | None:
    """What is read off it, which may mention it twice though it is thrown once."""
    if isinstance(pool, model.Local):
        return read(pool)
    name = build.temporary(pool)
    naming = model.Let(pool.span, name.variable, pool)
    return build.outlined([naming], read(name)) if adds_dice(pool) else None


def _one_face(end: Function, pool: Expr) -> Expr:
    """In a list, which is empty if the pool is."""
    span, face = pool.span, model.Builtin(pool.span, INT, end, [build.copied(pool)])
    has_any = model.Binary(span, BOOL, ">", _count(pool), _number(pool, 0))
    return model.Conditional(span, INTS, has_any, build.list_of(face), model.ListOf(span, INTS, []))


def _without_its_bonus(pool: Expr) -> Expr:
    span, no_dice = pool.span, [build.copied(pool), _number(pool, 0)]
    bonus = model.Builtin(span, model.POOL, Function.KEEP_HIGHEST, no_dice)
    return model.Binary(span, INT, "-", *(model.Convert(span, INT, each) for each in (pool, bonus)))


def _weighed(found: Worths, pool: Expr) -> Expr:
    """A count for each run of faces that are worth something."""
    terms: list[Expr] = []
    for (start, worth), stop in zip(found.items(), [*found, inf][1:], strict=True):
        if worth:
            ends = [_number(pool, int(n)) if abs(n) < inf else None for n in (start, stop - 1)]
            count = _count(build.copied(pool), model.Range(pool.span, INTS, *ends))
            terms.append(model.Binary(pool.span, INT, "*", _number(pool, worth), count))
    return reduce(build.plus, terms)


def _count(pool: Expr, *faces: Expr) -> Expr:
    return model.Builtin(pool.span, INT, Function.COUNT, [pool, *faces])


def _number(like: Expr, number: int) -> Expr:
    return model.Literal(like.span, INT, number)
