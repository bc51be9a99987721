"""Makes a look only once in a pass of a loop, however often the pass asks for it."""

from __future__ import annotations

from collections.abc import Hashable
from dataclasses import replace
from typing import Any

from rulewright import model
from rulewright.model import Statement, Variable
from rulewright.model import building as build
from rulewright.probability.ir.routines import Draw, Look, Op, with_blocks
from rulewright.probability.ir.variables import written

_READS = Op.COUNT, Op.INDEX  # neither fails, nor changes what a heap holds


def looking_once(body: list[Statement]) -> list[Statement]:
    """Such looks go first."""
    draws = [each for each in model.find(Draw, *body) if isinstance(each.source, Look)]
    reads = [each for each in draws if isinstance(each.source, Look) and each.source.op in _READS]
    if len(reads) < 2:
        return body
    changing = written(*_without(body, dict.fromkeys(reads))) | {e.variables[0] for e in reads}
    alike: dict[Hashable, list[Draw]] = {}
    for draw in reads:
        assert isinstance(look := draw.source, Look)
        if changing.isdisjoint(model.free_variables(*look.arguments)):
            alike.setdefault((look.op, *map(_shape, look.arguments)), []).append(draw)
    firsts: list[Statement] = []
    answers: dict[Draw, Variable | None] = {}
    for same in alike.values():
        if same[1:]:
            result, heap = same[0].variables
            answer = Variable(result.span, result.name, result.type)
            firsts.append(replace(same[0], variables=[answer, heap]))
            answers |= dict.fromkeys(same, answer)
    return [*firsts, *_without(body, answers)] if firsts else body


def _without(body: list[Statement], answers: dict[Draw, Variable | None]) -> list[Statement]:
    """Each of these draws is left out, or takes the value of another variable."""
    out: list[Statement] = []
    for statement in body:
        if isinstance(statement, Draw) and statement in answers:
            if (answer := answers[statement]) is None:
                continue
            statement = model.Let(statement.span, statement.variables[0], build.local(answer))
        out.append(with_blocks(statement, lambda block: _without(block, answers)))
    return out


def _shape(expr: model.Expr) -> Any:
    """Equal for two that are written alike, if they are plain enough to be worked out anywhere."""
    match expr:
        case model.Local():
            return expr.variable
        case model.Literal():
            return expr.value
        case model.ListOf():
            return tuple(map(_shape, expr.items))
        case model.Binary(operator="+" | "-"):
            return expr.operator, _shape(expr.left), _shape(expr.right)
    return expr
