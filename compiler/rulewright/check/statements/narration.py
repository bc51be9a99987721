"""Checks `say`, `show` and `pause`: what players are told, and what they see."""

from __future__ import annotations

from rulewright import model
from rulewright.check.scoping.conversion import describe
from rulewright.check.scoping.scope import Scope
from rulewright.check.statements.assignments import check_target
from rulewright.diagnostics import Code
from rulewright.syntax import tree
from rulewright.syntax.spacing import nodes


def check_say(scope: Scope, node: tree.Say) -> model.Statement:
    for part in nodes(node):
        if isinstance(part, tree.Unary) and part.operator == "roll":
            message = "What is said is worked out only if someone listens, so it can't roll."
            hint = f"Roll first: `let result = {part.span.text}`."
            return model.Evaluate(
                node.span, scope.world.error(Code.MISPLACED, part.span, message, hint)
            )
    inner = scope.without_dice()
    return model.Say(node.span, inner.check(node.text, model.TEXT, "What is said"))


def check_show(scope: Scope, node: tree.Show) -> model.Statement:
    world = scope.world
    value = scope.without_dice().infer(node.value)
    kind = value.type.item if isinstance(value.type, model.ListType) else value.type
    if not isinstance(kind, model.Kind):
        if model.innermost(kind) is model.UNKNOWN:
            return model.Evaluate(node.span, value)
        message = f"The board holds values of a kind, but this is {describe(value.type)}."
        hint = 'To tell the players something, write `say "…"`.'
        return model.Evaluate(node.span, world.error(Code.TYPE, value.span, message, hint))
    world.on_board.add(kind)
    correctable = node.pauses or _is_a_var(value)
    if correctable:
        check_target(scope, value)
    return model.Show(node.span, value, node.pauses, correctable)


def _is_a_var(value: model.Expr) -> bool:
    """Whether it is a `var`, or a field of one that holds just what is written to it."""
    while isinstance(value, model.Get):
        if value.field.derived or value.field.modified or value.field.follows:
            return False
        value = value.owner
    return isinstance(value, model.Local) and value.variable.mutable
