"""Rewrites a body into one with the same odds that is easier to plan."""

from __future__ import annotations

from collections.abc import Sequence
from dataclasses import replace

from rulewright import model
from rulewright.model import Statement
from rulewright.probability.ir.routines import Randomness
from rulewright.probability.rewriting.loop_folds import with_folds


def rewritten(body: Sequence[Statement], is_random: Randomness, for_heaps: bool) -> list[Statement]:
    """Inner blocks go first. Some forms pay only `for_heaps`."""
    out: list[Statement] = []
    for statement in body:
        if isinstance(statement, model.If):
            branches = [
                (test, rewritten(block, is_random, for_heaps)) for test, block in statement.branches
            ]
            statement = model.If(
                statement.span, branches, rewritten(statement.otherwise, is_random, for_heaps)
            )
        elif isinstance(statement, model.For | model.While):
            statement = replace(statement, body=rewritten(statement.body, is_random, for_heaps))
        out.append(statement)
    return with_folds(out, is_random, for_heaps)
