"""A routine cut down to what one question needs of it."""

from __future__ import annotations

from collections.abc import Sequence
from dataclasses import field
from enum import Enum, auto
from typing import NamedTuple, Protocol

from rulewright import model
from rulewright.probability.ir.demand import Demand, Keep, Live, Question
from rulewright.probability.ir.routines import HeapCall, Op, Randomness, Routine
from rulewright.syntax.tree import node


class Summary(NamedTuple):
    demands: list[Demand]  # on each parameter
    risky: bool  # it could fail, or never end


class Operand(NamedTuple):
    value: model.Expr
    type: model.Type
    demand: Demand


class Planning(Protocol):
    """What is known of the code that a routine calls."""

    is_random: Randomness

    def plan(
        self, origin: model.Rule | HeapCall | Routine | model.Handler, *results: Demand
    ) -> Plan: ...

    def summary(
        self, callee: model.Rule | model.Table | model.Field, demand: Demand
    ) -> Summary: ...

    def body(self, source: model.Rule | model.Expr, for_heaps: bool) -> list[model.Statement]: ...


@node
class Plan:
    planner: Planning
    routine: Routine
    results: tuple[Demand, ...]
    summary: Summary
    body: list[model.Statement]


@node
class Throw:
    """Its operands are dice, a pool or a heap, those of what is `further`, and then `arguments`."""

    demand: Demand  # on the pool as it is thrown
    arguments: list[model.Expr]  # of the demand's questions, and of `keep`
    further: model.Function | None  # a reroll, or the explosion of a pool
    keep: Keep | None
    answers: list[Question | None]  # what it gives, or None where that is not wanted; else a pool
    wanted: Sequence[tuple[model.Type, Demand]] = ()  # of what it gives, if that merges outcomes


class Listing(NamedTuple):
    type: model.Type
    demand: Demand


class Forgets(Enum):
    """When a heap puts away the items that a look has counted."""

    NEVER = auto()
    AFTER_PASS = auto()
    AT_ONCE = auto()


class Window(NamedTuple):
    """The places in a sorted heap that may yet be read. If it `moves`, they count from an index."""

    low: int | None = None
    high: int | None = None
    moves: bool = False

    def moved_on(self) -> Window:
        """As it will be in the next pass."""
        low, high = self.low, self.high
        return Window(None if low is None else low + 1, None if high is None else high - 1, True)

    def places(self, index: int, size: int) -> tuple[int, int]:
        start = index if self.moves else 0
        low = 0 if self.low is None else start + self.low
        return low, size - 1 if self.high is None else start + self.high


@node
class Looking:
    """A look at a heap, or the making of one."""

    op: Op
    lists: list[Listing]  # each that it gives or stands for; for `EACH`, then what it goes through
    wanted: bool  # the heap is looked at again
    forgets: Forgets = Forgets.NEVER
    window: Window = field(default_factory=Window)
    plan: Plan | None = None  # of what is called for each item


@node
class Pick:
    """A `pick`, or a `draw` whose every order is listed. Its operands are their arguments."""

    function: model.Function
    wanted: Sequence[tuple[model.Type, Demand]]  # of what it gives


@node
class Dispatch:
    """Its operands are the trigger's owners, and then its arguments."""

    trigger: model.Trigger
    plans: dict[model.Handler, Plan]


Source = Throw | Looking | Plan | Dispatch | Pick


@node
class Pause(model.Statement):
    """A place where states wait for each other, and equal ones merge. Most then draw something."""

    live: Live  # after it, apart from what is drawn
    source: Source | None = None
    operands: list[Operand] = field(default_factory=list)
    drawn: list[model.Variable] = field(default_factory=list)


@node
class Cycle(model.Statement):
    """States pause at the head early in each pass, and at the exit after a `Break`."""

    head: Pause  # the first in the body
    body: list[model.Statement]
    exit: Pause
    bounded: bool
    growing: set[model.Variable]
