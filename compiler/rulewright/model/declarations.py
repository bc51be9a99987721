"""A checked ruleset: its own declarations and its bases', with overrides and extensions applied."""

from __future__ import annotations

from dataclasses import KW_ONLY, field
from typing import TypeVar, cast

from rulewright.diagnostics import Span
from rulewright.model.code import Build, Clause, Expr, Require, Statement, Text, Use, Variable
from rulewright.model.forms import Form
from rulewright.model.types import UNKNOWN, IntRange, ListType, OptionalType, Primitive, Type
from rulewright.syntax.tree import node

_D = TypeVar("_D", bound="Declaration")


@node
class Hidden:
    written: str  # the name in the source
    by: str  # the id of the ruleset that has a namesake


@node
class Declaration:
    span: Span  # of the name
    name: str
    _: KW_ONLY
    origin: str = ""  # the id of the ruleset that first declared it
    changed_by: list[str] = field(default_factory=list)  # ids of those that override or extend it
    extent: Span | None = None  # the whole declaration
    prose: Text | None = None
    ruling: bool = False
    private: bool = False
    added: bool = False  # its ruleset gained it after a release, so a homebrew may have its name
    hidden: Hidden | None = None  # a homebrew does have its name, so `name` is another
    broken: bool = False  # it holds an error, so it is never run


class Section(Declaration):
    pass


class Paragraph(Declaration):
    pass


@node
class EnumValue(Declaration):
    number: int  # its place, or in a scale its value


@node
class Enum(Declaration, Type):
    is_scale: bool
    values: list[EnumValue] = field(default_factory=list)

    def __str__(self) -> str:
        return self.name


@node
class Const(Declaration):
    type: Type = UNKNOWN
    value: Expr = field(init=False)


@node
class Row:
    """Keys are `Literal`, `Label`, `EntryRef` or a `Range` of literals; `else` has none.

    In a table of two keys, the value is a `ListOf` with a cell for each column.
    """

    span: Span
    keys: list[Expr]
    value: Expr
    origin: str


@node
class Callable(Declaration):
    parameters: list[Variable] = field(default_factory=list)
    most_calls: int = 0  # that one call of it can lead to, apart from loops
    quiet: bool = False  # a dry run, of which nothing is traced or told


@node
class Table(Callable):
    result: Type = UNKNOWN
    rows: list[Row] = field(default_factory=list)  # any `else` is last
    dice: Expr | None = None  # that are rolled for the first key, which is then no parameter
    keys: list[Variable] = field(default_factory=list)  # one or two
    columns: list[Expr] = field(default_factory=list)  # each value of a second key
    body: list[Statement] = field(default_factory=list)  # what it does, as a rule would
    pure: bool = True
    complete: bool = True  # no key can lack a row
    rule: Rule | None = None  # what calls target, unless it is pure and has one key


@node
class Rule(Callable):
    result: Type = UNKNOWN
    body: list[Statement] = field(default_factory=list)
    pure: bool = True  # it never rolls, chooses or triggers, nor calls a rule that does
    table: Table | None = None  # which it stands for in calls; it is then no declaration itself


@node
class Play(Rule):
    """How an encounter is played: a rule of `kind.self`, which gives the winning side or none."""

    kind: Kind = field(init=False)
    sides: list[Field] = field(default_factory=list)


@node
class Event(Callable):
    handlers: list[Handler] = field(default_factory=list)  # in the order that they run
    owners: list[Kind] = field(default_factory=list)  # the kinds that it is triggered for


@node
class Field(Declaration):
    kind: Kind
    type: Type = UNKNOWN
    value: Expr | None = None  # the default, or what is derived; it may read `kind.self`
    work: int = field(default=0, kw_only=True)  # to charge for a read that leads to many others
    derived: bool = False
    built_in: bool = False  # name, about and modifiers
    modified: bool = False  # some modifier changes it
    assigned: bool = False  # some rule assigns to it
    # The stored fields that its default and its modifiers' changes read, through derived ones too.
    reads: set[Field] = field(default_factory=set)
    follows: bool = False  # its default reads `self`, so it follows until it is written
    floor: int | None = None  # at which assignments stop
    via: Rule | None = None  # turns a value of another kind into one that it can hold
    headings: list[str] = field(default_factory=list)  # what else an entry may call it


@node
class Budget:
    """Something that a value of a kind may spend. It reads `kind.self`."""

    label: Text
    each: Clause | None  # with one, there is a budget for each item
    spent: Expr
    allowed: Expr


@node
class Kind(Declaration, Type):
    self: Variable = field(init=False)  # the owner, in the kind and in its modifiers
    fields: dict[str, Field] = field(default_factory=dict)  # the built-in ones are last
    conditions: list[Require] = field(default_factory=list)
    modifiers: list[Modifier] = field(default_factory=list)
    entries: list[Entry] = field(default_factory=list)
    forms: list[Form] = field(default_factory=list)
    budgets: list[Budget] = field(default_factory=list)
    order: list[Field] = field(default_factory=list)  # `stored`, each after those that it reads
    watched: set[Field] = field(default_factory=set)  # read by a condition, here or in a modifier
    # By its layout, or by a guess if it is shown on the board without one:
    tracks: list[Field] = field(default_factory=list)  # what runs out or builds up in a fight
    status: list[Field] = field(default_factory=list)  # what the board shows
    unseen: list[Field] = field(default_factory=list)  # of which the story never speaks
    standing: Field | None = None  # false for one who is out of the fight

    def most_of(self, track: Field) -> Field | None:
        return self.fields.get(f"max_{track.name}")

    @property
    def stored(self) -> list[Field]:
        """The declared fields that can be written."""
        return [f for f in self.fields.values() if not f.derived and not f.built_in]

    def __str__(self) -> str:
        return self.name


@node
class Handler:
    """Its body reads its own `parameters`, its modifier's, and the kind's `self`."""

    span: Span
    event: Event
    modifier: Modifier
    parameters: list[Variable]  # one for each of the event's
    body: list[Statement]
    extent: Span  # the whole handler


@node
class Modifier(Callable):
    keyword: str = "modifier"  # or trait
    kind: Kind = field(init=False)
    body: list[Statement] = field(default_factory=list)  # of `Change`, `Require` and `If`
    handlers: list[Handler] = field(default_factory=list)
    brings: list[Use] = field(default_factory=list)
    forms: list[Form] = field(default_factory=list)
    countdowns: list[Countdown] = field(default_factory=list)


@node
class Countdown:
    """The checker writes out its work after each trigger of the event."""

    span: Span
    modifier: Modifier
    parameter: Variable
    event: Event
    runs: bool = False  # some trigger lets it


@node
class Erratum:
    span: Span
    condition: str
    why: str


@node
class Entry(Declaration):
    kind: Kind
    id: str | None
    value: Build = field(init=False)  # without `name` and `about`
    errata: list[Erratum] = field(default_factory=list)
    aliases: list[str] = field(default_factory=list)
    stated: dict[Field, Expr] = field(default_factory=dict)  # what its derived fields should be
    # Where modifiers share a form, each list that `value.uses` could be. Loading settles on one.
    readings: list[list[Use]] = field(default_factory=list)

    @property
    def key(self) -> str:
        """What it is filed under: its id if it has one, or else its name."""
        return self.id or self.name


@node
class Example(Declaration):
    body: list[Statement] = field(default_factory=list)


@node
class LayoutCell:
    label: str | None  # None for a bare field, which goes by its own name
    value: Expr
    signed: bool


@node
class LayoutPart:
    """Its cells read `kind.self` and the variables of its clauses."""

    form: str  # figures, lines or list
    title: str
    clauses: list[Clause]
    cells: list[LayoutCell]


@node
class Layout(Declaration):
    kind: Kind | None = None  # the book's and the screen's have none
    settings: dict[str, list[Field]] = field(default_factory=dict)
    values: dict[str, Expr] = field(default_factory=dict)  # they may read `kind.self`
    named: dict[str, list[Declaration]] = field(default_factory=dict)
    parts: list[LayoutPart] = field(default_factory=list)


@node
class Measure(Declaration):
    """Its test and its value read `kind.self`."""

    kind: Kind = field(init=False)
    play: Play | None = None  # if the value is encounters, whose first side should win
    test: Expr | None = None
    value: Expr = field(init=False)


@node
class OddsTable(Declaration):
    axes: list[Clause] = field(default_factory=list)
    value: Expr = field(init=False)


@node
class Header:
    span: Span
    id: str
    title: str
    bases: list[str]  # the ids of its direct bases
    location: str  # a SRC that compiles this ruleset alone
    bundled: bool
    author: str | None = None
    version: str | None = None
    licence: str | None = None
    prose: Text | None = None


@node
class Ruleset:
    headers: list[Header]  # bases first, and this ruleset's own last
    declarations: list[Declaration]  # in reading order; a base's examples are left out
    constant_order: list[Const] = field(default_factory=list)  # each after those that it needs

    @property
    def header(self) -> Header:
        return self.headers[-1]

    @property
    def id(self) -> str:
        return self.header.id

    def all(self, sort: type[_D]) -> list[_D]:
        return [found for found in self.declarations if isinstance(found, sort)]

    def owns(self, declaration: Declaration) -> bool:
        """Whether this ruleset itself declares, overrides or extends it."""
        return declaration.origin == self.id or self.id in declaration.changed_by


AnyType = Primitive | IntRange | ListType | OptionalType | Enum | Kind


def sealed_type(type_: Type) -> AnyType:
    """The same type, typed so that mypy finds a case that a `match` lacks."""
    return cast(AnyType, type_)
