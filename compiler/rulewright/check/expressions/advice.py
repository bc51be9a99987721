"""Checks what a choice tells an encounter: its labels, its suggestion, and whether to ask."""

from __future__ import annotations

from rulewright import model
from rulewright.check.expressions.access import type_named
from rulewright.check.scoping.scope import Scope
from rulewright.diagnostics import Code
from rulewright.syntax import tree


def check_advice(outer: Scope, node: tree.Choose, option: model.Type) -> model.Advice | None:
    if not (node.labels or node.suggestion or node.unasked):
        return None
    scope = outer.inner()
    scope.sees_board, scope.may_ask_odds = True, False
    labels = node.labels and scope.check(node.labels, model.ListType(model.TEXT), "The labels")
    wanted = option if option is model.UNKNOWN else model.OptionalType(model.required(option))
    if isinstance(option, model.IntRange):  # one out of range is no option, and so no error
        wanted = model.OptionalType(model.INT)
    suggestion = node.suggestion and scope.check(node.suggestion, wanted, "The suggestion")
    unasked = node.unasked and scope.check(node.unasked, model.BOOL, "A condition")
    return model.Advice(labels, suggestion, unasked)


def check_board(scope: Scope, node: tree.Call) -> model.Expr:
    """`board(Fighter)`. Only advice sees it, so that what a rule does never rests on it."""
    if not scope.sees_board:
        message = "`board` belongs in a choice's `suggest`, `labelled` or `unasked`."
        hint = "Pass it from there to a rule that needs it."
        return scope.world.error(Code.MISPLACED, node.span, message, hint)
    kind = type_named(scope, node.arguments[0].value) if len(node.arguments) == 1 else None
    if not isinstance(kind, model.Kind):
        return scope.world.error(Code.ARGUMENTS, node.span, "`board` takes the name of a kind.")
    return model.Builtin(node.span, model.ListType(kind), model.Function.BOARD, [])
