"""Checks a kind's budgets: what a value of it may spend."""

from __future__ import annotations

from rulewright import model
from rulewright.check.expressions.inference import check_clause
from rulewright.check.scoping.scope import Scope, World
from rulewright.diagnostics import Code
from rulewright.syntax import tree


def check_budgets(world: World, kind: model.Kind) -> None:
    """A later budget replaces an earlier one that has its label."""
    item = world.items[kind]
    latest = {
        budget.label.span.text: (unit, budget)
        for unit, node in (*item.replaced, (item.unit, item.node), *item.extensions)
        if isinstance(node, tree.Kind)
        for budget in node.budgets
    }
    for unit, node in latest.values():
        scope, test, before = Scope(world, unit, None, kind), node.test, world.faults
        if not (isinstance(test, tree.Binary) and test.operator == "<="):
            message = "A budget compares what is spent with what there is."
            world.error(Code.TYPE, test.span, message, "Write it like `spent <= allowed`.")
            continue
        each = node.each and check_clause(scope, node.each)
        spent = scope.check(test.left, model.NUMBER, "What is spent")
        allowed = scope.check(test.right, model.NUMBER, "What there is to spend")
        budget = model.Budget(scope.text(node.label), each, spent, allowed)
        if world.faults == before:
            kind.budgets.append(budget)
