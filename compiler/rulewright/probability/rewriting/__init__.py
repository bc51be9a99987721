"""Rewrites a body into one with the same odds that is easier to plan."""

from __future__ import annotations

from collections.abc import Callable
from dataclasses import replace

from rulewright import model
from rulewright.model import Statement

Rewrite = Callable[[list[Statement]], list[Statement]]


def in_each_block(body: list[Statement], rewrite: Rewrite) -> list[Statement]:
    """Inner blocks go first. A rewrite that changes nothing gives the same statements."""
    out: list[Statement] = []
    for statement in body:
        if isinstance(statement, model.If):
            *blocks, otherwise = changed = [in_each_block(b, rewrite) for b in statement.blocks]
            if changed != statement.blocks:
                tests = (test for test, _ in statement.branches)
                statement = model.If(statement.span, [*zip(tests, blocks, strict=True)], otherwise)
        elif isinstance(statement, model.For | model.While):
            inner = in_each_block(statement.body, rewrite)
            statement = statement if inner == statement.body else replace(statement, body=inner)
        out.append(statement)
    return rewrite(out)
