"""What several stages ask of the model."""

from __future__ import annotations

from collections.abc import Iterable, Iterator, Sequence
from typing import Any, TypeVar

from rulewright.model.code import (
    Assign,
    Binary,
    Break,
    Builtin,
    Call,
    Choose,
    Clause,
    Code,
    Convert,
    Dice,
    EntryRef,
    Expr,
    For,
    Get,
    If,
    Index,
    Label,
    Let,
    Literal,
    Local,
    Require,
    Return,
    Roll,
    Statement,
    Variable,
    While,
)
from rulewright.model.declarations import Field, Kind, Rule, Table
from rulewright.model.types import Type, innermost

_C = TypeVar("_C", bound=Code)
_BINDING = Let, For, Clause
_CHILDLESS = frozenset({EntryRef, Label, Literal, Local})  # half of all that a walk meets


def children(code: Code) -> list[Code]:
    """The expressions and statements directly inside one, in the order that they run."""
    # The commonest sorts come first, as going through a node's attributes is several times slower.
    if type(code) in _CHILDLESS:
        return []
    if type(code) is Binary:
        return [code.left, code.right]
    if type(code) is Builtin or type(code) is Call:
        return [*code.arguments]
    if type(code) is Convert or type(code) is Let or type(code) is Clause:
        return [code.value]
    if type(code) is Get:
        return [code.owner]
    if type(code) is Assign:
        return [code.target, code.value]
    if type(code) is Roll:
        return [code.dice]
    if type(code) is Dice:
        return [code.count]
    found: list[Code] = []
    _gather(vars(code).values(), found)
    return found


def _gather(parts: Iterable[Any], found: list[Code]) -> None:
    for part in parts:
        sort = type(part)
        if isinstance(part, Code):
            found.append(part)
        elif sort is list or sort is tuple:
            _gather(part, found)
        elif sort is dict:
            _gather(part.values(), found)


def walk(*roots: Code | None) -> Iterator[Code]:
    """The given code and everything inside it. It does not follow calls."""
    pending = [root for root in reversed(roots) if root is not None]
    while pending:
        code = pending.pop()
        yield code
        if type(code) not in _CHILDLESS:
            pending += reversed(children(code))


def walk_with_advice(*roots: Code | None) -> Iterator[Code]:
    """Like `walk`, but also what the choices work out in an encounter."""
    for code in walk(*roots):
        yield code
        if isinstance(code, Choose) and code.advice:
            yield from walk_with_advice(*vars(code.advice).values())


def find(sort: type[_C], *roots: Code | None) -> list[_C]:
    """All of one sort that `walk` meets."""
    return [code for code in walk(*roots) if isinstance(code, sort)]


def free_variables(*roots: Code) -> list[Variable]:
    """The variables that the code uses and does not itself declare."""
    bound, used = set[Variable | None](), dict[Variable, None]()
    for code in walk(*roots):
        if isinstance(code, Local):
            used[code.variable] = None
        elif isinstance(code, _BINDING):
            bound.add(code.variable)
    return [variable for variable in used if variable not in bound]


def is_random(code: Code) -> bool:
    """Whether it throws dice itself, apart from what is inside it or what it calls."""
    return isinstance(code, Roll) or (isinstance(code, Builtin) and code.function.random)


def is_pure(expr: Expr) -> bool:
    """Whether it never rolls, chooses or triggers."""
    return not any(
        is_random(part)
        or isinstance(part, Choose)
        or (isinstance(part, Call) and not part.target.pure)
        for part in walk(expr)
    )


def root_of(target: Expr) -> Variable | None:
    """The variable that an assignment to `target` changes."""
    while True:
        match target:
            case Local(variable=variable):
                return variable
            case Get(owner=inner) | Index(items=inner) | Convert(value=inner):
                target = inner
            case _:
                return None


def bare(expr: Expr) -> Expr:
    while isinstance(expr, Convert):
        expr = expr.value
    return expr


def is_local(code: Code, variable: Variable) -> bool:
    return isinstance(code, Local) and code.variable is variable


def joined_by(operator: str, expr: Expr) -> list[Expr]:
    """The operands of a chain of that operator, or else just itself."""
    if isinstance(expr, Binary) and expr.operator == operator:
        return joined_by(operator, expr.left) + joined_by(operator, expr.right)
    return [expr]


def is_self(expr: Expr) -> bool:
    kind = expr.type
    return isinstance(expr, Local) and isinstance(kind, Kind) and expr.variable is kind.self


def own_field(expr: Expr) -> Field | None:
    """The field of `self` that the expression reads, if that is all it does."""
    read = bare(expr)
    return read.field if isinstance(read, Get) and is_self(read.owner) else None


def ends(body: Sequence[Statement]) -> bool:
    """Whether running never goes on past these statements."""
    match body[-1] if body else None:
        case Return() | Break() | Require(test=Literal(value=False)):
            return True
        case While(test=Literal(value=True), body=inner):
            return not breaks(inner)
        case If(branches=branches, otherwise=otherwise):
            return ends(otherwise) and all(ends(block) for _, block in branches)
    return False


def breaks(body: Sequence[Statement]) -> bool:
    """Whether a `break` in these statements leaves the loop that they are the body of."""
    return any(
        isinstance(each, Break) or (isinstance(each, If) and any(map(breaks, each.blocks)))
        for each in body
    )


def callee(call: Call) -> Rule | Table:
    """The declaration that a call names."""
    return getattr(call.target, "table", None) or call.target


def key_name(column: Expr) -> str:
    """Of a table's column."""
    match column:
        case Label():
            return column.value.name
        case EntryRef():
            return column.entry.name
    assert isinstance(column, Literal)
    return str(column.value).lower()


def is_simple(kind: Kind) -> bool:
    """Whether each field is just what was written."""
    return not any(field.modified or field.follows for field in kind.stored)


def has_conditions(type_: Type) -> bool:
    """Whether a changed copy, at any depth in such a value, could break a condition."""
    seen: set[Kind] = set()
    pending = [type_]
    while pending:
        kind = innermost(pending.pop())
        if isinstance(kind, Kind) and kind not in seen:
            if kind.conditions or any(find(Require, *each.body) for each in kind.modifiers):
                return True
            seen.add(kind)
            pending += (field.type for field in kind.stored)
    return False
