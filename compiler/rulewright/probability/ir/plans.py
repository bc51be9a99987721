"""A routine cut down to what one question needs of it."""

from __future__ import annotations

from dataclasses import field
from typing import NamedTuple

from rulewright import model
from rulewright.probability.ir.demand import Demand, Live
from rulewright.probability.ir.routines import Routine
from rulewright.syntax.tree import node


class Summary(NamedTuple):
    demands: list[Demand]  # on each parameter
    risky: bool  # it could fail, or never end


class Operand(NamedTuple):
    value: model.Expr
    type: model.Type
    demand: Demand


@node
class Plan:
    routine: Routine
    results: tuple[Demand, ...]
    summary: Summary
    body: list[model.Statement]


@node
class Throw:
    """Its operands are dice or a pool, a reroll's other arguments, and then `arguments`."""

    demand: Demand  # on the pool as it is thrown
    arguments: list[model.Expr]  # of the demand's questions, and of `keep`
    reroll: bool
    keep: tuple[bool, model.Expr] | None  # whether the highest, and how many
    totalled: bool  # it gives an int, and not a pool


@node
class Dispatch:
    """Its operands are the trigger's owners, and then its arguments."""

    trigger: model.Trigger
    plans: dict[model.Handler, Plan]


@node
class Pause(model.Statement):
    """A place where states wait for each other, and equal ones merge. Most then draw something."""

    live: Live  # after it, apart from what is drawn
    source: Throw | Plan | Dispatch | model.Function | None = None
    operands: list[Operand] = field(default_factory=list)
    drawn: list[model.Variable] = field(default_factory=list)


@node
class Cycle(model.Statement):
    """States pause at the head before each pass, and at the exit after a `Break`."""

    head: Pause
    body: list[model.Statement]
    exit: Pause
    bounded: bool
