"""Sees that a comprehension over a pool's faces only counts some, which a throw can do itself.

So it need not list the faces, of which dice that explode or add dice have no end.
"""

from __future__ import annotations

from typing import Any

from rulewright import model
from rulewright.model import INT, Expr, Function, Statement, Variable
from rulewright.model import building as build
from rulewright.probability.rewriting.sureness import is_sure

_Pools = dict[Variable, model.Local]  # by the name of their faces

_READERS = model.Builtin, model.Call


def with_counts(body: list[Statement]) -> list[Statement]:
    """A name for the faces gives way to one for the pool, if they are only counted."""
    for at, statement in enumerate(body):
        match statement:
            case model.Let(value=model.Builtin(function=Function.FACES, arguments=[thrown])):
                name, pool = statement.variable, build.temporary(thrown)
                rest = [_counted(each, {name: pool}) for each in body[at + 1 :]]
                if not name.mutable and name not in model.free_variables(*rest):
                    naming = model.Let(statement.span, pool.variable, thrown)
                    return with_counts([*body[:at], naming, *rest])
    return [_counted(each, {}) for each in body]


def _counted(code: Any, pools: _Pools) -> Any:
    if not any(_as_count(each, pools) for each in model.walk(code) if type(each) in _READERS):
        return code
    return _as_count(code, pools) or build.with_children(code, lambda part: _counted(part, pools))


def _as_count(code: model.Code, pools: _Pools) -> Expr | None:
    match code:
        case model.Builtin(function=Function.LEN, arguments=[model.Comprehension() as listed]):
            match listed.clauses, listed.item:
                case [source, model.Clause(variable=None) as test], model.Local() | model.Literal():
                    return _counting(source, test.value, pools)
        case model.Builtin(function=Function.SUM, arguments=[model.Comprehension() as listed]):
            match listed.clauses, listed.item:
                case [source], model.Conditional(
                    test=holds, then=model.Literal(value=1), otherwise=model.Literal(value=0)
                ) if code.type is INT:
                    return _counting(source, holds, pools)
        case model.Call(target=model.Rule(pure=True, broken=False) as rule) if code.type is INT:
            is_named = all(isinstance(e, model.Local | model.Literal) for e in code.arguments)
            if is_named and (count := _only_count(rule)):
                given = dict(zip(rule.parameters, code.arguments, strict=True))
                return build.substituted(count, given)
    return None


def _only_count(rule: model.Rule) -> Expr | None:
    """If that is all that the rule does."""
    match [each for each in rule.body if not isinstance(each, model.Step)]:
        case [model.Return(value=model.Builtin() as value)] if is_sure(value):
            return value if value.function is Function.COUNT else _as_count(value, {})
    return None


def _counting(source: model.Clause, test: Expr, pools: _Pools) -> Expr | None:
    match source.value:
        case model.Builtin(function=Function.FACES, arguments=[pool]):
            pass
        case model.Local(variable=name) if name in pools:
            pool = build.copied(pools[name])
        case _:
            return None
    if (
        source.variable
        and is_sure(test)
        and (faces := build.faces_that_pass(test, source.variable))
    ):
        return model.Builtin(test.span, INT, Function.COUNT, [pool, faces])
    return None
