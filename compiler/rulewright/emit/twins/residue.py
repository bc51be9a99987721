"""What is left of a rule to run: the model's expressions, in a few plain sorts of line."""

from __future__ import annotations

from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass, field
from fractions import Fraction
from functools import lru_cache
from typing import TypeGuard, assert_never

from rulewright import model
from rulewright.diagnostics import Span
from rulewright.emit.fragments import ATOM
from rulewright.emit.speed.bounds import may_overflow
from rulewright.emit.speed.loops import indexed_by
from rulewright.model import Expr, Function, Variable
from rulewright.model.building import with_parts
from rulewright.runtime.limits import _MOST_DICE, _MOST_SIDES

_MOST_KEPT = 4096


@dataclass(eq=False)
class Raw(Expr):
    """Python that the language has no expression for. `{0}` stands for the first part."""

    template: str
    parts: list[Expr]
    harmless: bool = False
    level: int = ATOM
    acts: bool = False  # it may give something else the next time, or be noticed


class Onward(model.Index):
    """Its index is not negative, so Python's own check of it will do."""


class Gathering(model.Rule):
    """A comprehension that is remembered as if it were a rule of the variables that it reads."""


class Hand(model.Return):
    """Gives a value as it is, without checking its conditions."""


ITEM = "{0}[{1}]"  # at a place that the list surely has
SORTED = "_sorted_by({0}, {1})"  # with as many keys as items
SAME = "{0}"  # under another type


@dataclass(eq=False)
class Meter:
    """The steps that are sure to follow, and so are counted at once."""

    steps: int = 1


@dataclass(eq=False)
class Visit:
    """One call whose rule is written in place."""

    rule: model.Rule


@dataclass(eq=False)
class _Line:
    visit: Visit | None = field(default=None, kw_only=True)
    place: Span | None = field(default=None, kw_only=True)  # of the statement that it comes from


@dataclass(eq=False)
class Set(_Line):
    """All at once. A lone value may be for no target, or be a tuple for several.

    With no values, it only marks where the targets begin to matter.
    """

    targets: list[Variable]
    values: list[Expr]


@dataclass(eq=False)
class Add(_Line):
    """Appends to a Python list."""

    items: Variable
    item: Expr


@dataclass(eq=False)
class Count(_Line):
    meter: Meter


@dataclass(eq=False)
class Fork(_Line):
    test: Expr
    then: list[Line]
    otherwise: list[Line]


@dataclass(eq=False)
class Loop(_Line):
    """With no items, it runs until a `Jump`."""

    body: list[Line]
    variable: Variable | None = None
    items: Expr | None = None
    meter: Meter | None = None  # of each pass, if they are all counted beforehand
    gathers: bool = False  # it is there only for what it adds to a list
    repeats: bool = True  # or else it is there only for `Jump` to leave


class Jump(_Line):
    """Leaves the innermost loop."""


@dataclass(eq=False)
class Exit(_Line):
    value: Expr | None


@dataclass(eq=False)
class Fail(_Line):
    message: Expr


Line = Set | Add | Count | Fork | Loop | Jump | Exit | Fail


def holes(count: int) -> list[str]:
    return [f"{{{number}}}" for number in range(count)]


def blocks(line: Line) -> list[list[Line]]:
    if isinstance(line, Fork):
        return [line.then, line.otherwise]
    return [line.body] if isinstance(line, Loop) else []


def every_line(lines: Sequence[Line]) -> Iterator[Line]:
    pending = list(reversed(lines))
    while pending:
        yield (line := pending.pop())
        for inner in reversed(blocks(line)):
            pending += reversed(inner)


def ends(lines: Sequence[Line]) -> bool:
    """Whether running never goes on past them."""
    last = lines[-1] if lines else None
    if isinstance(last, Fork):
        return ends(last.then) and ends(last.otherwise)
    return isinstance(last, Jump | Exit | Fail)


def rewrite(line: Line, change: Callable[[Expr], Expr]) -> None:
    """Replaces its own expressions, but none in its blocks."""
    match line:
        case Set():
            line.values = [*map(change, line.values)]
        case Add():
            line.item = change(line.item)
        case Fork():
            line.test = change(line.test)
        case Loop():
            line.items = line.items and change(line.items)
        case Exit():
            line.value = line.value and change(line.value)
        case Fail():
            line.message = change(line.message)
        case Count() | Jump():
            pass
        case _:
            assert_never(line)


def expressions(line: Line) -> list[Expr]:
    """Its own, but none in its blocks."""
    if isinstance(line, Set):
        return line.values
    return [part for part in vars(line).values() if isinstance(part, Expr)]


def written(line: Line) -> list[Variable]:
    if isinstance(line, Loop):
        return [line.variable] if line.variable else []
    return line.targets if isinstance(line, Set) else [line.items] if isinstance(line, Add) else []


def reads(*exprs: Expr | None) -> list[Variable]:
    """A variable for each time that one is read."""
    return [variable for expr in exprs if expr for variable in _read_in(expr)]


@lru_cache(maxsize=_MOST_KEPT)
def _read_in(expr: Expr) -> list[Variable]:
    return [part.variable for part in parts_of(expr) if isinstance(part, model.Local)]


@lru_cache(maxsize=_MOST_KEPT)
def parts_of(expr: Expr) -> list[model.Code]:
    """Itself and all inside it. Each pass asks again, and no expression changes."""
    return [*model.walk_with_advice(expr)]


def all_parts(lines: Sequence[Line]) -> Iterator[model.Code]:
    for line in every_line(lines):
        for expr in expressions(line):
            yield from parts_of(expr)


def operands(code: model.Code) -> list[Expr]:
    """The expressions that are directly inside it, or in its modifiers."""
    inside = model.children(code)
    return [e for part in inside for e in ([part] if isinstance(part, Expr) else operands(part))]


def replaced(expr: Expr, stand_in: Callable[[Expr], Expr | None]) -> Expr:
    """With each outermost part for which `stand_in` has another."""
    if found := stand_in(expr):
        return found
    if is_atom(expr):
        return expr
    return with_parts(expr, lambda part: replaced(part, stand_in), wholly=True)


def is_atom(expr: Expr) -> bool:
    """Whether it is as quick to write again as to name."""
    if isinstance(expr, model.Literal):
        return not isinstance(expr.value, Fraction) and not isinstance(expr.type, model.Enum)
    return isinstance(expr, model.Local | model.Label | model.ConstRef)


def is_concatenation(expr: Expr) -> TypeGuard[model.Binary]:
    return isinstance(expr, model.Binary) and isinstance(expr.type, model.ListType)


@lru_cache(maxsize=_MOST_KEPT)
def is_harmless(expr: Expr) -> bool:
    """Whether it can neither act nor fail, so that it may be worked out later, or never."""
    return all(map(_is_harmless, parts_of(expr)))


def _is_harmless(part: model.Code) -> bool:
    match part:
        case model.Local() | model.Literal() | model.Label() | model.ConstRef() | model.EntryRef():
            return True
        case model.Unary() | model.Conditional() | model.ListOf() | model.Text():
            return True
        case model.Dice(count=model.Literal(value=int(count))):
            return 0 <= count <= _MOST_DICE and 0 < len(part.faces) <= _MOST_SIDES
        case Raw():
            return part.harmless
        case model.Get():
            return not part.field.derived
        case model.Range():
            return indexed_by(part) is not None
        case model.Convert():
            return part.type in (model.INT, model.NUMBER, model.DICE) and not isinstance(
                part.value.type, model.OptionalType
            )
        case model.Binary(type=model.INT):
            return not may_overflow(part, strict=False)
        case model.Binary(type=model.BOOL):
            is_deep = isinstance(model.innermost(part.left.type), model.Kind)
            return not is_deep or part.right.type is model.NONE
        case model.Builtin(function=Function.COUNT, arguments=[_]):
            return True
        case model.Builtin(function=Function.MIN | Function.MAX):
            return len(part.arguments) > 1
        case model.Builtin():
            return part.function in (Function.ABS, Function.LEN, Function.FACES, Function.DOUBLES)
    return False
