"""Checks an entry, from whichever format it came."""

from __future__ import annotations

from rulewright import model
from rulewright.check.expressions.calls import check_build
from rulewright.check.scoping.scope import Scope
from rulewright.diagnostics import Code
from rulewright.syntax import tree


def check_entry(scope: Scope, entry: model.Entry, node: tree.Entry) -> None:
    world, kind = scope.world, entry.kind
    entry.prose = node.prose and scope.text(node.prose)
    scope.in_entry = True
    fields = node.fields
    if isinstance(node.id, tree.Cell) and "id" in kind.fields:  # one column serves as both
        fields = [*fields, tree.Argument(node.id.span, tree.Name(node.id.span, "id"), node.id)]
    # Its schema finds any field that is missing.
    entry.value = check_build(
        scope, entry.span, kind, fields, node.uses, loosely=True, complete=False
    )
    if name := entry.value.values.pop(kind.fields["name"], None):
        hint = f'It stands before the block: `{node.kind.text} "Its Name" {{ … }}`.'
        world.error(Code.DUPLICATE, name.span, "This entry already has a name.", hint)
    if about := entry.value.values.pop(kind.fields["about"], None):
        words = about.value if isinstance(about, model.Literal) else None
        above = [*entry.prose.parts, "\n\n"] if entry.prose else []
        part = words if isinstance(words, str) else about
        entry.prose = model.Text(about.span, model.TEXT, [*above, part])
    entry.errata = [model.Erratum(e.condition.span, e.condition.text, e.why) for e in node.errata]


def check_errata(scope: Scope, entry: model.Entry) -> None:
    """Once every condition is known."""
    blocks = (statement for modifier in entry.kind.modifiers for statement in modifier.body)
    conditions = model.find(model.Require, *entry.kind.conditions, *blocks)
    known = [each.name for each in conditions if each.name]
    seen = set()
    for erratum in entry.errata:
        name = tree.Name(erratum.span, erratum.condition)
        if name.text in seen:
            scope.world.error(Code.DUPLICATE, name.span, f"`{name.text}` is waived twice.")
        elif name.text not in known:
            message = f"{entry.kind.name} has no condition called `{name.text}`."
            scope.world.unknown(Code.ERRATUM, name, message, known)
        seen.add(name.text)
