"""Has a face of a heap counted only once, where a pass of a loop asks for that count again."""

from __future__ import annotations

from collections.abc import Sequence
from dataclasses import replace

from rulewright import model
from rulewright.model import Statement, Variable
from rulewright.probability.ir.routines import HEAP, Draw, Look, Op, Repeat, Rework

_Counts = dict[tuple[Variable, Variable], Variable]  # by a heap and a face


def without_recounts(body: Sequence[Statement], known: _Counts | None = None) -> list[Statement]:
    """`known` is what has been counted so far in this pass, or None outside any loop."""
    out: list[Statement] = []
    for statement in body:
        if isinstance(statement, Repeat):
            statement = replace(statement, body=without_recounts(statement.body, {}))
            (known or {}).clear()
        elif isinstance(statement, model.If):
            statement = _in_branches(statement, known)
        elif known is None:
            pass
        elif isinstance(statement, Draw) and (counted := _counted(statement)):
            result, first = statement.variables[0], known.get(counted)
            if first:
                statement = model.Let(
                    statement.span, result, model.Local(first.span, first.type, first)
                )
            elif not result.mutable:
                known[counted] = result
        elif _gives_a_heap(statement):
            known.clear()
        out.append(statement)
    return out


def _in_branches(statement: model.If, known: _Counts | None) -> model.If:
    """What one branch counts is not known after it, but what it makes stale is stale."""
    blocks, before = [], known and dict(known)
    for block in statement.blocks:
        inner = None if known is None else dict(before or {})
        blocks.append(without_recounts(block, inner))
        if known and not (inner and known.items() <= inner.items()):
            known.clear()
    tests = [test for test, _ in statement.branches]
    return model.If(statement.span, [*zip(tests, blocks, strict=False)], blocks[-1])


def _counted(draw: Draw) -> tuple[Variable, Variable] | None:
    match draw.source:
        case Look(
            op=Op.COUNT,
            arguments=[model.Local() as heap, model.ListOf(items=[model.Local() as face])],
        ) if not face.variable.mutable:
            return heap.variable, face.variable
    return None


def _gives_a_heap(statement: Statement) -> bool:
    """Whether some variable may hold another pool after it."""
    if isinstance(statement, Draw):
        return statement.variables[0].type is HEAP
    return isinstance(statement, model.Let | Rework) and statement.variable.type is HEAP
