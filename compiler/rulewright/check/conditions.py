"""Checks a `require`, and words its message if it has none."""

from __future__ import annotations

from rulewright import model
from rulewright.check.scope import Scope, present_if
from rulewright.diagnostics import listing
from rulewright.syntax import tree
from rulewright.syntax.spacing import one_line


def check_require(scope: Scope, node: tree.Require, subject: str | None = None) -> model.Require:
    """The subject names the modifier or the rule that has the condition. A kind's has none."""
    test = scope.check(node.test, model.BOOL, "A condition")
    if node.message:
        message = scope.without_dice().inner(present_if(test, False)).text(node.message)
    else:
        message = model.Text(node.span, model.TEXT, _derived_message(scope, node, test, subject))
    return model.Require(node.span, node.name and node.name.text, test, message)


def _derived_message(
    scope: Scope, node: tree.Require, test: model.Expr, subject: str | None
) -> list[str | model.Expr]:
    kind = scope.kind
    if kind and subject:
        if allowed := _allowed_labels(test, kind):
            read, names = allowed
            return [f"{subject} is for {listing(names)}; this {kind.name.lower()} is ", read, "."]
        if needed := _needed_modifiers(test):
            return [f"{subject} needs {listing(needed)}."]
        if isinstance(test, model.Unary) and (barred := _needed_modifiers(test.operand)):
            return [f"{subject} can't go with {listing(barred)}."]
    ending = f" requires that {one_line(node.test)}."
    if kind and not subject:
        owner = model.Local(test.span, kind, kind.self)
        return [model.Get(test.span, model.TEXT, owner, kind.fields["name"]), ending]
    return [f"{subject or 'The rule'}{ending}"]


def _allowed_labels(test: model.Expr, kind: model.Kind) -> tuple[model.Get, list[str]] | None:
    match test:
        case model.Binary(operator="==", left=model.Get() as read, right=label):
            options = [label]
        case model.Binary(operator="in", left=model.Get() as read, right=model.ListOf() as listed):
            options = listed.items
        case _:
            return None
    names = [o.value.name for o in options if isinstance(o, model.Label)]
    names += [o.entry.name for o in options if isinstance(o, model.EntryRef)]
    of_self = isinstance(read.owner, model.Local) and read.owner.variable is kind.self
    return (read, names) if of_self and names and len(names) == len(options) else None


def _needed_modifiers(test: model.Expr) -> list[str]:
    match test:
        case model.Modified(operator="has", use=use) if not use.arguments:
            return [use.modifier.name]
        case model.Binary(operator="or", left=left, right=right):
            first, second = _needed_modifiers(left), _needed_modifiers(right)
            return first + second if first and second else []
    return []
