"""Code in which everything random is a statement of its own, and what counts as random."""

from __future__ import annotations

from collections.abc import Callable, Container, Iterator
from dataclasses import field, replace
from enum import Enum, auto
from typing import NamedTuple

from rulewright import model
from rulewright.probability.ir.demand import Question
from rulewright.syntax.tree import node

# For each pool that only ever holds one throw, the variables that are defined by then.
BeforeThrow = dict[model.Variable, set[model.Variable]]


TELLING = model.Step, model.Say
_NEVER_RANDOM = model.Local, model.Literal, model.Odds, model.Show, *TELLING

HEAP = model.Primitive("heap")  # see `dice.heaps`


class Op(Enum):
    """What is done with a heap, and the operands that it takes."""

    DEAL = auto()  # a list, and how many to draw from it
    EACH = auto()  # a list or a heap, and a call to make for each of its items, if any
    JOIN = auto()  # two heaps
    COUNT = auto()  # a heap, and the faces to count
    REROLL = auto()  # a heap, and the other arguments of `reroll`
    MAP = auto()  # a heap, and what each face becomes in another heap, if not itself
    LIST = auto()  # the same, for an ordinary list
    FOLD = auto()  # a heap, and the same for each of several lists that are only folded
    SORT = auto()  # a heap, and the key of each face, if not itself
    INDEX = auto()  # a heap, and the one index at which it is read
    TOTAL = auto()  # a sorted heap, and the indexes of the items to add up
    POOL = auto()  # a heap, to be made an ordinary pool
    PEEL = auto()  # a heap, whose first item is taken off
    BLANK = auto()  # no heap but an ordinary pool, and the faces that are about to be rerolled
    CALL = auto()  # the arguments of a rule that takes or gives heaps, or of a routine

    @property
    def has_marks(self) -> bool:
        """Whether it works out more than the rule would, such as of a face that no die shows."""
        return self in (Op.EACH, Op.MAP, Op.LIST, Op.FOLD, Op.SORT)


class HeapCall(NamedTuple):
    """A rule that takes heaps for these parameters, and gives them back after its result."""

    rule: model.Rule
    heaps: tuple[model.Variable, ...]
    gives: bool  # its result is a heap too


class Look(NamedTuple):
    op: Op
    arguments: list[model.Expr]
    type: model.Type  # of the pool or the list that it gives or stands for
    target: HeapCall | Routine | None = None


@node
class Draw(model.Statement):
    """The source is a call, a trigger, a look, a pick, or a roll that may be thrown again and kept.

    Nothing else in it is random. A trigger gives its `var` arguments, then whether a handler ran.
    """

    variables: list[model.Variable]
    source: model.Expr | model.Trigger | Look
    questions: list[Question] = field(default_factory=list)  # a roll gives their answers, if any


@node
class Rework(model.Statement):
    """Makes a heap of some dice, or without any has the heap forget what has been counted."""

    variable: model.Variable
    dice: model.Expr | None


@node
class Repeat(model.Statement):
    """A loop with something random in it, which runs until a `Break`."""

    guard: list[model.Statement]  # what comes first in each pass, with nothing random in it
    body: list[model.Statement]
    bounded: bool  # it goes through a list, so it can't come back to a state
    growing: set[model.Variable] = field(default_factory=set)  # ints that may grow without end


def with_blocks(
    statement: model.Statement, change: Callable[[list[model.Statement]], list[model.Statement]]
) -> model.Statement:
    """With each block of an `If`, or the body of a `Repeat`, changed."""
    if isinstance(statement, model.If):
        branches = [(test, change(block)) for test, block in statement.branches]
        return model.If(statement.span, branches, change(statement.otherwise))
    if isinstance(statement, Repeat):
        return replace(statement, body=change(statement.body))
    return statement


@node
class Routine:
    """A rule, a handler or a question. Each `Return` is bare, and gives the `results`."""

    parameters: list[model.Variable]
    results: list[model.Variable]
    body: list[model.Statement]
    origin: model.Rule | model.Handler | model.Expr
    before_throw: BeforeThrow


class Randomness:
    """A choice is not random, being always answered alike. Nor is a trigger that rolls nothing."""

    def __init__(self, modifiers: Container[model.Modifier]) -> None:
        self._modifiers = modifiers
        self._known: dict[object, bool] = {}
        self._children: dict[model.Code, list[model.Code]] = {}

    def handlers(self, trigger: model.Trigger) -> list[model.Handler]:
        """Those that could run."""
        kinds = [model.innermost(owner.type) for owner in trigger.owners]
        return [
            handler
            for handler in trigger.event.handlers
            if handler.modifier in self._modifiers and handler.modifier.kind in kinds
        ]

    def __call__(self, code: model.Code | model.Rule | model.Handler) -> bool:
        if isinstance(code, _NEVER_RANDOM):
            return False
        if (known := self._known.get(code)) is None:
            known = self._known[code] = self._judge(code)
        return known

    def _judge(self, code: model.Code | model.Rule | model.Handler) -> bool:
        if isinstance(code, model.Rule):
            return not (code.pure or code.broken) and any(map(self, code.body))
        if isinstance(code, model.Handler):
            return any(map(self, code.body))
        if (
            isinstance(code, model.Call)
            and isinstance(code.target, model.Rule)
            and self(code.target)
        ):
            return True
        if isinstance(code, model.Trigger) and any(map(self, self.handlers(code))):
            return True
        return model.is_random(code) or any(map(self, self.children(code)))

    def children(self, code: model.Code) -> list[model.Code]:
        """Remembered, since planning goes through each body more than once."""
        if (found := self._children.get(code)) is None:
            found = self._children[code] = model.children(code)
        return found


def is_collection(type_: model.Type) -> bool:
    return type_ is model.POOL or isinstance(type_, model.ListType)


def operands(code: model.Code) -> Iterator[model.Expr]:
    for child in model.children(code):
        if not isinstance(child, model.Expr):
            yield from operands(child)
        elif child is not getattr(code, "prompt", None):
            yield child


def is_costly(statement: model.Statement) -> bool:
    """Making a record takes several times as long as merging a state."""
    return (
        isinstance(statement, model.Let | model.Assign)
        and isinstance(statement.value, model.Build | model.Call)
        and isinstance(statement.value.type, model.Kind)
    )
