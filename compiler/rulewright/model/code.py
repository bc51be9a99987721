"""Typed expressions and statements. Every name is resolved, and every conversion is explicit."""

from __future__ import annotations

from collections.abc import Sequence
from dataclasses import field
from fractions import Fraction
from typing import TYPE_CHECKING, overload

from rulewright.diagnostics import Span
from rulewright.model.builtins import Function
from rulewright.model.types import Type
from rulewright.syntax.tree import node

if TYPE_CHECKING:
    from rulewright.model.declarations import (
        Const,
        Entry,
        EnumValue,
        Event,
        Field,
        Kind,
        Modifier,
        Rule,
        Table,
    )


@node
class Variable:
    """A local, a parameter, or `self`. Two with one name are still two variables."""

    span: Span
    name: str
    type: Type
    mutable: bool = False
    default: Expr | None = None  # of a parameter


@node
class Code:
    span: Span


@node
class Expr(Code):
    type: Type


class Invalid(Expr):
    """Stands where the checker found an error."""


@node
class Literal(Expr):
    """An int, a Fraction, a bool, a text or none. With a scale as its type, an int."""

    value: int | Fraction | bool | str | None


@node
class Text(Expr):
    """A text with holes; also prose, whose strings are Markdown."""

    parts: list[str | Expr]


@node
class Dice(Expr):
    count: Expr
    faces: Sequence[int]  # a `range` for an ordinary die

    @property
    def shape(self) -> int | tuple[int, ...]:
        """As the runtime takes it: the number of sides, or else the faces."""
        return len(self.faces) if isinstance(self.faces, range) else tuple(self.faces)


@node
class Label(Expr):
    value: EnumValue


@node
class EntryRef(Expr):
    entry: Entry


@node
class ConstRef(Expr):
    const: Const


@node
class Local(Expr):
    variable: Variable


@node
class Get(Expr):
    """A field or a derived value. A bare field name is a `Get` from `self`."""

    owner: Expr
    field: Field


@node
class Index(Expr):
    items: Expr
    index: Expr


@node
class Lookup(Expr):
    """`Weapon[name]` with a text that is known only when it runs."""

    label: Expr


@node
class ListOf(Expr):
    items: list[Expr]


@node
class Range(Expr):
    """A list of ints or of a scale's values. After `in` or as faces, an int end may lack."""

    low: Expr | None
    high: Expr | None


@node
class Clause(Code):
    """`for variable in value`, or with no variable `if value`."""

    variable: Variable | None
    value: Expr


@node
class Comprehension(Expr):
    clauses: list[Clause]
    item: Expr


@node
class Unary(Expr):
    operator: str  # - or not
    operand: Expr


@node
class Binary(Expr):
    """Arithmetic has ints or numbers on each side, or dice, lists or texts on both.

    The operators are `+ - * / == != < <= > >= in`, and `and or otherwise`, which work out
    their right side only if they need it.
    """

    operator: str
    left: Expr
    right: Expr


@node
class Conditional(Expr):
    test: Expr
    then: Expr
    otherwise: Expr


@node
class Convert(Expr):
    """`value` as this node's type.

    A pool or a scale value to an int; an int to a number, a scale value, dice or a range (which
    can fail); or an optional that is known to be there to its item.
    """

    value: Expr
    what: str = "The value"  # its name in the error, if it is out of range


@node
class Builtin(Expr):
    """A built-in, with its arguments in order. Faces to `count` or `reroll` are always a list."""

    function: Function
    arguments: list[Expr]


@node
class Call(Expr):
    """There is one argument for each parameter, with defaults filled in."""

    target: Rule | Table
    arguments: list[Expr]


@node
class Use(Code):
    """A modifier and its arguments: all of them, but after `has` and `without` those given."""

    modifier: Modifier
    arguments: dict[Variable, Expr]


@node
class Build(Expr):
    kind: Kind
    values: dict[Field, Expr]  # the written fields, in order of declaration
    uses: list[Use]


@node
class Modified(Expr):
    operator: str  # with, without, has, or counted_down, whose one argument is what to take off
    owner: Expr
    use: Use
    replaces: bool = False  # a `with` that takes the place of the one that is there


@node
class Roll(Expr):
    dice: Expr


@node
class Advice:
    """It is run only in an encounter, and apart from its rule, so `walk` passes it by."""

    labels: Expr | None
    suggestion: Expr | None
    unasked: Expr | None


@node
class Choose(Expr):
    name: str
    by: Expr | None
    options: Expr
    default: Expr
    prompt: Text | None
    advice: Advice | None = None


@node
class Odds(Expr):
    statistic: Function  # chance or mean
    value: Expr


class Statement(Code):
    pass


@node
class Step(Statement):
    prose: Text


@node
class Say(Statement):
    text: Expr


@node
class Show(Statement):
    """`show` or `pause`. Where nobody watches, it does nothing."""

    value: Expr
    pauses: bool
    correctable: bool  # the value is a target, as in `Assign`, for a game master's corrections


@node
class Let(Statement):
    variable: Variable
    value: Expr


@node
class Assign(Statement):
    """The target is a `Local` under any `Get`, `Index` and `Convert`. `x += y` is `x = x + y`."""

    target: Expr
    value: Expr


@node
class If(Statement):
    branches: list[tuple[Expr, list[Statement]]]
    otherwise: list[Statement]

    @property
    def blocks(self) -> list[list[Statement]]:
        return [*(block for _, block in self.branches), self.otherwise]


@node
class For(Statement):
    variable: Variable
    items: Expr
    body: list[Statement]


@node
class While(Statement):
    test: Expr
    body: list[Statement]


@node
class Return(Statement):
    value: Expr | None


class Break(Statement):
    """Leaves the innermost loop."""


@node
class Trigger(Statement):
    """The argument of a `var` parameter is a target, as in `Assign`."""

    event: Event
    arguments: list[Expr]
    owners: list[Expr]  # each a kind, a list of one, or an optional one

    @property
    def targets(self) -> list[Expr]:
        """The arguments that its handlers may change."""
        pairs = zip(self.event.parameters, self.arguments, strict=True)
        return [argument for parameter, argument in pairs if parameter.mutable]


@node
class Require(Statement):
    name: str | None
    test: Expr
    message: Text
    hint: Text | None = field(default=None, kw_only=True)  # for an entry that breaks it
    prose: Text | None = field(default=None, kw_only=True)
    ruling: bool = field(default=False, kw_only=True)
    private: bool = field(default=False, kw_only=True)


@node
class Evaluate(Statement):
    value: Expr


@node
class Change(Statement):
    """In a modifier: `field operator value`."""

    field: Field
    operator: str  # = += -= *=
    value: Expr


@node
class Script(Statement):
    """Queues faces, or with the name of a choice its answers."""

    choice: str | None
    values: list[Expr]


@node
class Expect(Statement):
    test: Expr


@node
class ExpectError(Statement):
    message: str
    body: list[Statement]


AnyExpr = (
    Invalid
    | Literal
    | Text
    | Dice
    | Label
    | EntryRef
    | ConstRef
    | Local
    | Get
    | Index
    | Lookup
    | ListOf
    | Range
    | Comprehension
    | Unary
    | Binary
    | Conditional
    | Convert
    | Builtin
    | Call
    | Build
    | Modified
    | Roll
    | Choose
    | Odds
)
AnyStatement = (
    Step
    | Say
    | Show
    | Let
    | Assign
    | If
    | For
    | While
    | Return
    | Break
    | Trigger
    | Require
    | Evaluate
    | Change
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
