"""Finds what a statement assigns to."""

from __future__ import annotations

from collections.abc import Iterator

from rulewright import model


def targets(statement: model.Statement) -> Iterator[model.Expr]:
    for code in model.walk(statement):
        if isinstance(code, model.Assign):
            yield code.target
        elif isinstance(code, model.Trigger):
            yield from code.targets
        elif isinstance(code, model.Show):
            yield code.value


def changed_variables(statement: model.Statement) -> list[model.Variable]:
    return [*dict.fromkeys(filter(None, map(model.root_of, targets(statement))))]
