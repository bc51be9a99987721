"""Checks a `require`, and words its message if it has none."""

from __future__ import annotations

from rulewright import model
from rulewright.check.scoping.scope import Scope, present_if
from rulewright.describe.conditions import derived_message
from rulewright.syntax import tree
from rulewright.syntax.spacing import one_line


def check_require(scope: Scope, node: tree.Require, subject: str | None = None) -> model.Require:
    """The subject names the modifier or the rule that has the condition. A kind's has none."""
    test = scope.check(node.test, model.BOOL, "A condition")
    if node.message:
        message = scope.without_dice().inner(present_if(test, False)).text(node.message)
    else:
        parts = derived_message(test, one_line(node.test), scope.kind, subject)
        message = model.Text(node.span, model.TEXT, parts)
    return model.Require(node.span, node.name and node.name.text, test, message)
