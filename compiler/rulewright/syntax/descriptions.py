"""Which declaration a piece of prose describes."""

from __future__ import annotations

from typing import Any

from rulewright.syntax import tree


def describe(declaration: tree.Declaration, prose: tree.Text, first: bool = True) -> None:
    """Give a declaration prose, before or after any that it has."""
    if had := declaration.prose:
        prose = _both(prose, had) if first else _both(had, prose)
    declaration.prose = prose


def described(parts: list[Any], sort: Any) -> list[Any]:
    """The declarations among the parts, each with the prose that stands above it."""
    found, prose = [], None
    for part in parts:
        if isinstance(part, tree.Text):
            prose = part if prose is None else _both(prose, part)
        elif isinstance(part, sort):
            part.prose, prose = prose, None
            found.append(part)
    return found


def loose_steps(body: list[tree.Statement]) -> list[tree.Step]:
    """The prose in a modifier's block that is above no handler or condition."""
    loose: list[tree.Step] = []
    is_taken = False
    for statement in reversed(body):
        if not isinstance(statement, tree.Step):
            is_taken = isinstance(statement, tree.Handler | tree.Require)
        elif not is_taken:
            loose.append(statement)
    return loose[::-1]


def _both(first: tree.Text, second: tree.Text) -> tree.Text:
    return tree.Text(first.span, [*first.parts, "\n\n", *second.parts])
