"""Declarations, and the file that holds them."""

from __future__ import annotations

from dataclasses import field

from rulewright.diagnostics import Diagnostic, Source, Span
from rulewright.syntax.tree.code import (
    Argument,
    Clause,
    Expr,
    Literal,
    Name,
    Node,
    Require,
    Statement,
    Text,
    Use,
    node,
)


@node
class Declaration(Node):
    name: Name
    prose: Text | None = field(default=None, kw_only=True)
    prefixes: dict[str, Span] = field(default_factory=dict, kw_only=True)


@node
class Header(Declaration):
    title: str | None
    bases: list[Name]  # a quoted path is a `Phrase`
    settings: list[Argument]


class Section(Declaration):
    pass


class Paragraph(Declaration):
    """Prose that stands alone."""


class Value(Declaration):
    """One value of an enum or a scale."""


@node
class Enum(Declaration):
    start: int | None  # a scale has one
    values: list[Value]


@node
class Const(Declaration):
    type: Expr | None
    value: Expr


@node
class Parameter(Node):
    name: Name
    mutable: bool
    type: Expr
    default: Expr | None


@node
class Row(Node):
    keys: list[Expr]  # empty for `else`
    value: Expr


@node
class Table(Declaration):
    parameters: list[Parameter] | None
    result: Expr | None
    rows: list[Row]
    dice: Expr | None = None  # that are rolled for its first key


@node
class Written(Node):
    """Other ways to write a modifier, or a value of a kind. Each also gives it these modifiers."""

    forms: list[Text]
    uses: list[Use]


@node
class Budget(Node):
    label: Text
    each: Clause | None
    test: Expr  # `spent <= allowed`


@node
class Field(Declaration):
    type: Expr | None
    value: Expr | None
    derived: bool
    floor: Expr | None = None
    via: Name | None = None
    aliases: list[Name] = field(default_factory=list, kw_only=True)


@node
class Condition(Declaration):
    """A `require` in a kind. Its name is empty if it has none."""

    require: Require


@node
class Kind(Declaration):
    members: list[Field | Condition]
    written: list[Written] = field(default_factory=list, kw_only=True)
    budgets: list[Budget] = field(default_factory=list, kw_only=True)


@node
class Erratum(Node):
    condition: Name
    why: str


@node
class Entry(Declaration):
    kind: Name
    id: Name | None
    fields: list[Argument]
    uses: list[Use]
    errata: list[Erratum]
    aliases: list[Name] = field(default_factory=list, kw_only=True)
    include: Include | None = field(default=None, kw_only=True)  # that took it from a data file


@node
class KeySource(Node):
    """`school: school.name`, in the block of an `include`."""

    target: Name
    path: list[Name | Literal]  # keys, and places in lists
    inner: list[KeySource] | None  # for the mappings that it leads to


@node
class Include(Declaration):
    """Its name is the path."""

    kind: Name
    sheet: Name | None
    sources: list[KeySource] | None  # None without a block


@node
class Modifier(Declaration):
    keyword: str  # trait or modifier
    parameters: list[Parameter]
    kind: Name | None
    body: list[Statement]
    written: list[Written] = field(default_factory=list, kw_only=True)


@node
class Event(Declaration):
    parameters: list[Parameter]


@node
class Rule(Declaration):
    parameters: list[Parameter]
    result: Expr | None
    body: list[Statement]


@node
class Example(Declaration):
    body: list[Statement]


@node
class Play(Declaration):
    """Its name is the kind's."""

    body: list[Statement]


@node
class LayoutCell(Node):
    label: Name | None
    signed: bool
    value: Expr


@node
class LayoutPart(Node):
    form: Name
    title: Name | None
    clauses: list[Clause]
    cells: list[LayoutCell]


@node
class Layout(Declaration):
    """Its name is the kind's, or `book` or `screen`."""

    settings: list[tuple[Name, list[Expr]]]
    parts: list[LayoutPart]


@node
class Measure(Declaration):
    kind: Name
    test: Expr | None
    value: Expr


@node
class OddsTable(Declaration):
    axes: list[Clause]
    value: Expr


@node
class File:
    """One parsed file. It is never changed, so it can be cached and shared."""

    source: Source
    declarations: list[Declaration]
    diagnostics: list[Diagnostic]
    # Words of the declarations that did not parse, so that uses of them raise no second error.
    unparsed_names: set[str] = field(default_factory=set)
