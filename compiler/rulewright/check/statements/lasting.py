"""Conditions that last: `gains` and `loses`, and what follows a trigger."""

from __future__ import annotations

from rulewright import model
from rulewright.check.expressions.access import check_modified
from rulewright.check.scoping.optionals import as_declared
from rulewright.check.scoping.scope import Scope
from rulewright.check.statements.assignments import check_target, floored
from rulewright.model import BOOL, INT, Expr, Statement
from rulewright.syntax import tree


def check_gain(scope: Scope, node: tree.Gain) -> Statement:
    operator = "with" if node.operator == "gains" else "without"
    value = check_modified(scope, tree.Modified(node.span, operator, node.target, node.use), None)
    if not isinstance(value, model.Modified):
        return model.Evaluate(node.span, value)
    value.replaces = operator == "with"
    known = scope.present
    target = as_declared(value.owner)
    check_target(scope, target)
    scope.present = known  # only its modifiers have changed
    return model.Assign(node.span, target, value)


def after_trigger(scope: Scope, trigger: model.Trigger) -> list[Statement]:
    """What is written back stops at its floor, and the owners' countdowns run."""
    pairs = zip(trigger.event.parameters, trigger.arguments, strict=False)
    changed = [argument for parameter, argument in pairs if parameter.mutable]
    after: list[Statement] = []
    for target in changed:
        if isinstance(target, model.Get) and target.field.floor is not None:
            after.append(model.Assign(trigger.span, target, floored(scope, target, target)))
    owners = {_spelling(owner): owner for owner in trigger.owners}
    for spelling, owner in owners.items():
        if any(_is_within(spelling, _spelling(target)) for target in changed):
            for countdown in scope.world.countdowns[trigger.event]:
                if model.innermost(owner.type) is countdown.modifier.kind:
                    countdown.runs = True
                    check_target(scope.inner(), owner)
                    scope.uses(countdown.modifier.kind, trigger.span)
                    after.append(_for_each(owner, countdown))
    return after


def _spelling(expr: Expr) -> str:
    return "".join(expr.span.text.split())


def _is_within(part: str, whole: str) -> bool:
    return part == whole or part.startswith((f"{whole}.", f"{whole}["))


def _for_each(owner: Expr, countdown: model.Countdown) -> Statement:
    span, type_ = owner.span, owner.type
    if isinstance(type_, model.OptionalType):
        is_there = model.Binary(span, BOOL, "!=", owner, model.Literal(span, model.NONE, None))
        step = _counted_down(model.Convert(span, type_.item, owner), countdown)
        return model.If(span, [(is_there, [step])], [])
    if isinstance(type_, model.ListType):
        place = model.Variable(span, "place", INT)
        length = model.Builtin(span, INT, model.Function.LEN, [owner])
        last = model.Binary(span, INT, "-", length, model.Literal(span, INT, 1))
        places = model.Range(span, model.ListType(INT), model.Literal(span, INT, 0), last)
        item = model.Index(span, type_.item, owner, model.Local(span, INT, place))
        return model.For(span, place, places, [_counted_down(item, countdown)])
    return _counted_down(owner, countdown)


def _counted_down(owner: Expr, countdown: model.Countdown) -> Statement:
    span, modifier = owner.span, countdown.modifier
    has = model.Modified(span, BOOL, "has", owner, model.Use(span, modifier, {}))
    step = model.Use(span, modifier, {countdown.parameter: model.Literal(span, INT, 1)})
    fewer = model.Modified(span, modifier.kind, "counted_down", owner, step)
    body: list[Statement] = [model.Assign(span, owner, fewer)]
    if not modifier.private:
        words = model.Text(span, model.TEXT, [f"{modifier.name} wears off ", owner, "."])
        is_gone = model.Unary(span, BOOL, "not", has)
        body.append(model.If(span, [(is_gone, [model.Say(span, words)])], []))
    return model.If(span, [(has, body)], [])
