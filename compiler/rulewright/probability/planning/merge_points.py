"""Adds pauses where it pays to merge states before the next draw."""

from __future__ import annotations

from collections.abc import Mapping, Sequence
from dataclasses import replace

from rulewright import model
from rulewright.model import Statement
from rulewright.probability.ir.demand import Live
from rulewright.probability.ir.plans import Cycle, Pause, Throw

_STORING = model.Let, model.Assign


def is_costly(statement: Statement) -> bool:
    """Making a record takes several times as long as merging a state."""
    if not isinstance(statement, _STORING) or not isinstance(statement.value.type, model.Kind):
        return False
    return isinstance(statement.value, model.Build | model.Call)


def with_merges(body: Sequence[Statement], costly: Mapping[Statement, Live]) -> list[Statement]:
    """Once a throw is used up, as in a sum or a test, many of its outcomes have become alike.

    `costly` has what is live before each costly statement.
    """
    return _merging(body, costly, [])[0] if costly else list(body)


def _merging(
    body: Sequence[Statement], costly: Mapping[Statement, Live], thrown: list[model.Variable]
) -> tuple[list[Statement], list[model.Variable]]:
    """`thrown` has what may have been thrown at the latest pause, before the block and after."""
    out: list[Statement] = []
    for statement in body:
        if thrown and (live := costly.get(statement)) and not any(map(live.get, thrown)):
            out.append(Pause(statement.span, live))
            thrown = []
        if isinstance(statement, Pause):
            thrown = statement.drawn if isinstance(statement.source, Throw) else []
        elif isinstance(statement, model.Return):
            thrown = []
        elif isinstance(statement, Cycle):
            statement, thrown = replace(statement, body=with_merges(statement.body, costly)), []
        elif isinstance(statement, model.If):
            blocks, ends = zip(
                *(_merging(b, costly, thrown) for b in statement.blocks), strict=True
            )
            tests = (test for test, _ in statement.branches)
            statement = model.If(statement.span, [*zip(tests, blocks, strict=False)], blocks[-1])
            thrown = [variable for end in ends for variable in end]
        out.append(statement)
    return out, thrown
