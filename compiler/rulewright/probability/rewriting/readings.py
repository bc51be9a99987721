"""Makes one call of a roll and the rule that goes through it several times.

Diagrams can then take that over, though the caller loops or does anything else that they don't.
"""

from __future__ import annotations

from typing import Any

from rulewright import model
from rulewright.model import Expr, Statement
from rulewright.model import building as build
from rulewright.probability.ir.routines import is_collection

_REPEATING = model.For, model.While, model.Comprehension


def with_readings(body: list[Statement]) -> list[Statement]:
    calls = {pool: call for call in model.find(model.Call, *body) if (pool := _read_by(call))}
    if not calls or (type(body[0]) is model.Return and body[0].value in calls.values()):
        return body
    out = [*body]
    rolls: dict[Expr, Expr] = {pool: pool for pool in calls if isinstance(pool, model.Roll)}
    repeated = {*model.walk(*[each for each in model.walk(*body) if type(each) in _REPEATING])}
    for at, statement in enumerate(body):
        match statement:
            case model.Let(variable=name, value=model.Roll() as roll) if name.type is model.POOL:
                uses = _uses(name, body)
                if len(uses) == 1 and uses[0] in calls and uses[0] not in repeated:
                    dice = build.temporary(roll.dice)  # which stay here, since they can fail
                    out[at] = model.Let(statement.span, dice.variable, roll.dice)
                    rolls[uses[0]] = model.Roll(roll.span, roll.type, dice)

    def changed(code: Any) -> Any:
        if isinstance(code, model.Call) and (pool := _read_by(code)) in rolls:
            call = build.with_parts(code, lambda part: rolls[part] if part is pool else part)
            return build.outlined([], call)
        return build.with_children(code, changed)

    return [*map(changed, out)] if rolls else body


def _read_by(call: model.Call) -> Any:
    """The pool, if the rule only looks at it, and comes back to it."""
    rule = call.target
    if not isinstance(rule, model.Rule) or not rule.pure or is_collection(call.type):
        return None
    pairs = zip(rule.parameters, call.arguments, strict=True)
    match [(name, given) for name, given in pairs if name.type is model.POOL]:
        case [(name, pool)] if _uses(name, rule.body)[1:]:
            if any(type(each) in _REPEATING for each in model.walk(*rule.body)):
                return pool
    return None


def _uses(name: model.Variable, body: list[Statement]) -> list[model.Local]:
    return [each for each in model.find(model.Local, *body) if each.variable is name]
