"""Expressions and statements."""

from __future__ import annotations

import typing
from dataclasses import dataclass, field
from fractions import Fraction
from typing import TYPE_CHECKING, TypeVar, dataclass_transform, overload

from rulewright.diagnostics import Span

_T = TypeVar("_T")


@dataclass_transform(eq_default=False, field_specifiers=(field,))
def node(cls: type[_T]) -> type[_T]:
    """A dataclass that compares by identity. Leaving out the rest keeps start-up quick."""
    cls.__doc__ = cls.__doc__ or cls.__name__
    return dataclass(eq=False, repr=False)(cls)


@node
class Node:
    span: Span

    if TYPE_CHECKING:  # so that `node and check(node)` is seen to give a result or None

        def __bool__(self) -> typing.Literal[True]: ...


# Expressions


class Expr(Node):
    pass


@node
class Name(Expr):
    """A bare word, or the name of something in a declaration, however it was written."""

    text: str


class Phrase(Name):
    """Several bare words as the whole value of an entry's field."""


@node
class Cell(Name):
    """A scalar of a data file, as typed. The checker reads it by the type that is wanted."""

    quoted: bool = False
    decimal_comma: bool = False  # its file may write a thousand as 1.000

    @property
    def blank(self) -> bool:
        return not self.text and not self.quoted


@node
class Literal(Expr):
    value: int | Fraction | bool | None
    blank: bool = False  # a data file's `null`: none where that fits, and elsewhere the default


@node
class Text(Expr):
    """A quoted text, or `##` prose."""

    parts: list[str | Expr]


@node
class Dice(Expr):
    count: Expr
    sides: int | Expr | list[int] | None  # a custom die lists its faces, and a Fudge die has None


@node
class ListOf(Expr):
    items: list[Expr]


@node
class Record(Expr):
    """A nested mapping in a data file: a value of whichever kind is wanted."""

    fields: list[Argument]
    uses: list[Use]


@node
class Clause(Node):
    """`for name in value`, or with no name `if value`."""

    name: Name | None
    value: Expr


@node
class Comprehension(Expr):
    item: Expr
    clauses: list[Clause]


@node
class Range(Expr):
    low: Expr | None
    high: Expr | None


@node
class Unary(Expr):
    operator: str
    operand: Expr


@node
class Binary(Expr):
    operator: str
    left: Expr
    right: Expr


@node
class Conditional(Expr):
    test: Expr
    then: Expr
    otherwise: Expr


@node
class Get(Expr):
    owner: Expr
    name: Name


@node
class Index(Expr):
    owner: Expr
    index: Expr


@node
class Argument(Node):
    name: Name | None
    value: Expr


class Spare(Argument):
    """A key of someone else's data, which is passed over if the kind has no use for it."""


@node
class Use(Node):
    """A modifier and its arguments, as after `with`."""

    name: Name
    arguments: list[Argument]


@node
class Call(Expr):
    name: Name
    arguments: list[Argument]
    uses: list[Use]


@node
class Modified(Expr):
    operator: str  # with, without or has
    owner: Expr
    use: Use


@node
class Choose(Expr):
    name: Name
    by: Expr | None
    options: Expr
    default: Expr
    labels: Expr | None = None
    suggestion: Expr | None = None
    unasked: Expr | None = None


@node
class OptionalType(Expr):
    """`T?`. Other types are written as a `Name`, a `Range` or a `ListOf` one type."""

    item: Expr


# Statements


class Statement(Node):
    pass


@node
class Step(Statement):
    prose: Text


@node
class Let(Statement):
    mutable: bool
    name: Name
    type: Expr | None
    value: Expr


@node
class Assign(Statement):
    target: Expr
    operator: str
    value: Expr


@node
class Gain(Statement):
    target: Expr
    operator: str  # gains or loses
    use: Use


@node
class Say(Statement):
    text: Expr


@node
class Show(Statement):
    value: Expr
    pauses: bool  # it is a `pause`


@node
class Countdown(Statement):
    parameter: Name
    event: Name


@node
class If(Statement):
    branches: list[tuple[Expr, list[Statement]]]
    otherwise: list[Statement]

    @property
    def blocks(self) -> list[list[Statement]]:
        return [*(block for _, block in self.branches), self.otherwise]


@node
class Loop(Statement):
    """`for name in value`, or with no name `while value`."""

    name: Name | None
    value: Expr
    body: list[Statement]


@node
class Return(Statement):
    value: Expr | None


@node
class Trigger(Statement):
    call: Call
    owners: list[Expr]


@node
class Require(Statement):
    name: Name | None
    test: Expr
    message: Text | None
    overrides: bool = False
    hint: Text | None = None


@node
class Evaluate(Statement):
    value: Expr


@node
class Handler(Statement):
    event: Name
    body: list[Statement]


@node
class Bring(Statement):
    uses: list[Use]


@node
class Script(Statement):
    """`dice 4, 5`, or with the name of a choice `choose name 1`."""

    choice: Name | None
    values: list[Expr]


@node
class Expect(Statement):
    test: Expr


@node
class ExpectError(Statement):
    message: str
    body: list[Statement]


AnyExpr = (
    Name
    | Literal
    | Text
    | Dice
    | ListOf
    | Record
    | Comprehension
    | Range
    | Unary
    | Binary
    | Conditional
    | Get
    | Index
    | Call
    | Modified
    | Choose
    | OptionalType
)
AnyStatement = (
    Step
    | Let
    | Assign
    | Gain
    | Say
    | Show
    | Countdown
    | If
    | Loop
    | Return
    | Trigger
    | Require
    | Evaluate
    | Handler
    | Bring
    | Script
    | Expect
    | ExpectError
)


@overload
def sealed(code: Expr) -> AnyExpr: ...
@overload
def sealed(code: Statement) -> AnyStatement: ...
def sealed(code: object) -> object:
    """The same code, typed so that mypy finds a case that a `match` lacks."""
    return code
