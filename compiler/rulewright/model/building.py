"""Makes up pieces of code, for the stages that rewrite it."""

from __future__ import annotations

from collections.abc import Callable, Mapping, Sequence
from dataclasses import replace
from typing import Any, TypeVar

from rulewright import model
from rulewright.model import BOOL, INT, INTS, Expr, Function, Statement, Variable

_NO_CODE = "span", "type"
_NOT_RUN = *_NO_CODE, "prompt", "advice"  # unless someone is asked
_MIRRORED = {"<": ">", "<=": ">=", "==": "==", ">=": "<=", ">": "<"}
_Rewrite = Callable[[list[Statement]], list[Statement]]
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


def faces_that_pass(test: Expr, face: Variable) -> Expr | None:
    """As `count` takes them, if the test compares a face with an int that is the same for all."""
    if not isinstance(test, model.Binary) or test.operator not in _MIRRORED:
        return None
    side, sign, bound, span = test.left, test.operator, test.right, test.span
    if face in model.free_variables(bound):
        side, sign, bound = bound, _MIRRORED[sign], side
    if not (model.is_int(side.type) and model.is_int(bound.type)):
        return None
    while isinstance(side, model.Binary) and side.operator in ("+", "-") and side.right.type is INT:
        bound = model.Binary(span, INT, "-" if side.operator == "+" else "+", bound, side.right)
        side = side.left
    if getattr(side, "variable", None) is not face or face in model.free_variables(bound):
        return None
    if sign == "==":
        return model.ListOf(span, INTS, [bound])
    if sign in ("<", ">"):
        one = model.Literal(span, INT, 1)
        bound = model.Binary(span, INT, "+" if sign == ">" else "-", bound, one)
    return model.Range(span, INTS, *((bound, None) if ">" in sign else (None, bound)))


def with_children(code: _Code, change: Callable[[Any], model.Code], wholly: bool = False) -> _Code:
    """A copy in which the code that is directly inside has been changed, in the order that it runs.

    A choice's prompt and advice are left, unless it is changed `wholly`.
    """
    left = _NO_CODE if wholly else _NOT_RUN

    def swapped(part: Any) -> Any:
        if isinstance(part, model.Code):
            return change(part)
        if type(part) is model.Advice:
            return model.Advice(**swapped(vars(part)))
        if type(part) is dict:
            return {key: swapped(each) for key, each in part.items()}
        return type(part)(map(swapped, part)) if type(part) in (list, tuple) else part

    changed = object.__new__(type(code))
    for name, part in vars(code).items():
        setattr(changed, name, part if name in left else swapped(part))
    return changed


def with_parts(code: _Code, change: Callable[[Expr], Expr], wholly: bool = False) -> _Code:
    """The same for the outermost expressions inside."""

    def changed(part: model.Code) -> model.Code:
        return change(part) if isinstance(part, Expr) else with_children(part, changed, wholly)

    return with_children(code, changed, wholly)


def substituted(expr: Expr, values: Mapping[Variable, Expr]) -> Expr:
    """A copy that shares no node with it, since planning knows a use by its node."""
    if isinstance(expr, model.Local) and expr.variable in values:
        return copied(values[expr.variable])
    return with_parts(expr, lambda part: substituted(part, values))


def copied(expr: Expr) -> Expr:
    return substituted(expr, {})


def in_each_block(body: list[Statement], rewrite: _Rewrite) -> list[Statement]:
    """Inner blocks go first. A rewrite that changes nothing gives the same statements."""
    out: list[Statement] = []
    for statement in body:
        if isinstance(statement, model.If):
            *blocks, otherwise = changed = [in_each_block(b, rewrite) for b in statement.blocks]
            if changed != statement.blocks:
                tests = (test for test, _ in statement.branches)
                statement = model.If(statement.span, [*zip(tests, blocks, strict=True)], otherwise)
        elif isinstance(statement, model.For | model.While):
            inner = in_each_block(statement.body, rewrite)
            statement = statement if inner == statement.body else replace(statement, body=inner)
        out.append(statement)
    return rewrite(out)
