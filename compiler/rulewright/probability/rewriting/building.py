"""Makes up pieces of code."""

from __future__ import annotations

from collections.abc import Callable, Mapping, Sequence
from typing import Any, TypeVar

from rulewright import model
from rulewright.model import BOOL, Expr, Function, Statement, Variable

_AS_THEY_ARE = "span", "type", "prompt"
_Code = TypeVar("_Code", bound=model.Code)


def local(variable: Variable) -> model.Local:
    return model.Local(variable.span, variable.type, variable)


def temporary(like: Expr, type_: model.Type | None = None, mutable: bool = False) -> model.Local:
    return local(Variable(like.span, "part", type_ or like.type, mutable))


def negation(test: Expr) -> Expr:
    return model.Unary(test.span, BOOL, "not", test)


def when(test: Expr, body: list[Statement], otherwise: Sequence[Statement] = ()) -> model.If:
    return model.If(test.span, [(test, body)], list(otherwise))


def plus(left: Expr, right: Expr) -> Expr:
    return model.Binary(right.span, left.type, "+", left, right)


def list_of(item: Expr) -> Expr:
    return model.ListOf(item.span, model.ListType(item.type), [item])


def fold(function: Function, type_: model.Type, items: Expr) -> Expr:
    return model.Builtin(items.span, type_, function, [items])


def for_each(
    variable: Variable, items: Expr, item: Expr, tests: Sequence[Expr] = ()
) -> model.Comprehension:
    clauses = [model.Clause(items.span, variable, items)]
    clauses += (model.Clause(test.span, None, test) for test in tests)
    return model.Comprehension(item.span, model.ListType(item.type), clauses, item)


def outlined(body: Sequence[Statement], result: Expr, first: Sequence[Variable] = ()) -> model.Call:
    """A call of a rule that does this. It takes the `first`, and then all else that it reads."""
    body = [*body, model.Return(result.span, result)]
    parameters = list(dict.fromkeys([*first, *model.free_variables(*body)]))
    rule = model.Rule(result.span, "part", parameters, result=result.type, body=body, pure=False)
    return model.Call(result.span, result.type, rule, list(map(local, parameters)))


def with_children(code: _Code, change: Callable[[Any], model.Code]) -> _Code:
    """A copy in which all the code that is directly inside has been changed."""

    def swapped(part: Any) -> Any:
        if isinstance(part, model.Code):
            return change(part)
        if type(part) is dict:
            return {key: swapped(each) for key, each in part.items()}
        return type(part)(map(swapped, part)) if type(part) in (list, tuple) else part

    changed = object.__new__(type(code))
    for name, part in vars(code).items():
        setattr(changed, name, part if name in _AS_THEY_ARE else swapped(part))
    return changed


def with_parts(code: _Code, change: Callable[[Expr], Expr]) -> _Code:
    """The same for the outermost expressions inside."""
    return with_children(
        code, lambda part: change(part) if isinstance(part, Expr) else with_parts(part, change)
    )


def substituted(expr: Expr, values: Mapping[Variable, Expr]) -> Expr:
    """A copy that shares no node with it, since planning knows a use by its node."""
    if isinstance(expr, model.Local) and expr.variable in values:
        return copied(values[expr.variable])
    return with_parts(expr, lambda part: substituted(part, values))


def copied(expr: Expr) -> Expr:
    return substituted(expr, {})
