"""Finds the rolls that need make no pool."""

from __future__ import annotations

from collections import Counter
from collections.abc import Sequence

from rulewright import model
from rulewright.model import Function


def totalled(code: Sequence[model.Code]) -> Counter[model.Variable]:
    """How often each variable is read only for its total."""
    reads: list[object] = []
    for each in code:
        if isinstance(each, model.Convert):
            reads.append(each.value)
        elif isinstance(each, model.Text):
            reads += each.parts
    return Counter(read.variable for read in reads if isinstance(read, model.Local))


def read_by_face(code: Sequence[model.Code]) -> Counter[model.Variable]:
    builtins = (each for each in code if isinstance(each, model.Builtin))
    pools = (
        each.arguments[0]
        for each in builtins
        if each.function in (Function.DOUBLES, Function.FACES)
    )
    return Counter(pool.variable for pool in pools if isinstance(pool, model.Local))


def pair_of(pool: model.Expr) -> int | None:
    """The sides of each die, if this is a roll of two ordinary dice."""
    match pool:
        case model.Roll(dice=model.Dice(count=model.Literal(value=2), faces=range() as faces)):
            return len(faces)
    return None
