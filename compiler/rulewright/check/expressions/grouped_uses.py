"""A modifier as a stat block prints it: `Mastery (Sword 2, Bow)` is one use for each label."""

from __future__ import annotations

import re

from rulewright import model
from rulewright.check.scoping.labels import candidates, label_type
from rulewright.check.scoping.scope import Scope
from rulewright.syntax import tree

_LEVELLED = re.compile(r"(?P<label>.+) (?P<level>[0-9]{1,18})")


def ungrouped(scope: Scope, node: tree.Use, modifier: model.Modifier | None) -> list[tree.Use]:
    """The uses that it stands for, all at its place; or itself, if it is not so written."""
    if modifier is None or not modifier.parameters:
        return [node]
    wanted, others = label_type(modifier.parameters[0].type), modifier.parameters[1:]
    if not wanted or len(others) > 1 or not all(model.is_int(each.type) for each in others):
        return [node]
    uses = []
    for argument in node.arguments:
        span, value = argument.span, argument.value
        if argument.name or not isinstance(value, tree.Name) or scope.knows(value.text):
            return [node]
        parts: list[tree.Expr] = [value]
        if not candidates(scope, value.text, wanted):
            levelled = others and _LEVELLED.fullmatch(value.text)
            if not (levelled and candidates(scope, levelled["label"], wanted)):
                return [node]
            level = tree.Literal(span, int(levelled["level"]))
            parts = [tree.Phrase(span, levelled["label"]), level]
        uses.append(tree.Use(node.span, node.name, [tree.Argument(span, None, p) for p in parts]))
    return uses or [node]
