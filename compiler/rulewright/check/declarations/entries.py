"""Checks an entry, from whichever format it came."""

from __future__ import annotations

from rulewright import model
from rulewright.check.declarations.filled_fields import refuse_filled
from rulewright.check.declarations.included_keys import refuse_mapping, without_unwanted_keys
from rulewright.check.expressions.calls import check_build
from rulewright.check.expressions.modifier_uses import readings_of
from rulewright.check.scoping.conversion import widened
from rulewright.check.scoping.scope import Scope
from rulewright.diagnostics import Code
from rulewright.runtime.labels import _label_key
from rulewright.syntax import tree


def check_entry(scope: Scope, entry: model.Entry, node: tree.Entry) -> None:
    world, kind = scope.world, entry.kind
    entry.prose = node.prose and scope.text(node.prose)
    scope.in_entry = True
    fields = [
        each
        for each in without_unwanted_keys(world, kind, node)
        if _is_value(scope, entry, each, node.include)
    ]
    if isinstance(node.id, tree.Cell) and "id" in kind.fields:  # one column serves as both
        fields = [*fields, tree.Argument(node.id.span, tree.Name(node.id.span, "id"), node.id)]
    # Its schema finds any field that is missing.
    entry.value = check_build(scope, entry.span, kind, fields, [], loosely=True, complete=False)
    is_lenient = node.include is not None and node.include.sources is not None
    readings = readings_of(scope, [] if is_lenient and not kind.modifiers else node.uses, kind)
    entry.value.uses, entry.readings = readings[0], readings if len(readings) > 1 else []
    if name := entry.value.values.pop(kind.fields["name"], None):
        hint = f'It stands before the block: `{node.kind.text} "Its Name" {{ … }}`.'
        world.error(Code.DUPLICATE, name.span, "This entry already has a name.", hint)
    if about := entry.value.values.pop(kind.fields["about"], None):
        words = about.value if isinstance(about, model.Literal) else None
        above = [*entry.prose.parts, "\n\n"] if entry.prose else []
        part = words if isinstance(words, str) else about
        entry.prose = model.Text(about.span, model.TEXT, [*above, part])
    entry.errata = [model.Erratum(e.condition.span, e.condition.text, e.why) for e in node.errata]


def _is_value(
    scope: Scope, entry: model.Entry, argument: tree.Argument, include: tree.Include | None
) -> bool:
    """Whether it is for the entry's value. What it states of a derived field is kept apart."""
    assert argument.name
    world, key, fields = scope.world, _label_key(argument.name.text), entry.kind.fields.values()
    named = (field for field in fields if _label_key(field.name) == key)
    headed = (field for field in fields if key in map(_label_key, field.headings))
    field = next(named, None) or next(headed, None)
    if field is None:
        return True
    if field.built_in:
        return not (isinstance(argument, tree.Spare) and (entry.prose or field.name != "about"))
    if not field.derived:
        return not (
            refuse_filled(scope, field, argument) or refuse_mapping(world, field, argument, include)
        )
    world.references.append((argument.name.span, field))
    world.settle(field)
    value = argument.value
    is_null = isinstance(argument.name, tree.Cell) and isinstance(value, tree.Literal)
    if field in entry.stated:
        world.error(Code.DUPLICATE, argument.span, f"`{field.name}` is given twice.")
    elif not (is_null or (isinstance(value, tree.Cell) and value.blank)):
        entry.stated[field] = scope.check(value, widened(field.type), field.name)
    return False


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
