"""Checks `written`: the forms of modifiers and kinds, fields' headings and entries' other names."""

from __future__ import annotations

from collections.abc import Iterator

from rulewright import model
from rulewright.check.expressions.modifier_uses import resolve_uses
from rulewright.check.scoping.scope import Scope, World
from rulewright.diagnostics import Code, Note, quoted
from rulewright.link import Item, Unit
from rulewright.runtime.labels import _label_key
from rulewright.syntax import tree

_MOST_HOLES = 4


def declare_written(world: World, declarations: list[model.Declaration]) -> None:
    """Once every name is known, since a name comes before any other way to write something."""
    for declaration in declarations:
        if isinstance(declaration, model.Entry):
            _aliases(world, declaration)
        elif isinstance(declaration, model.Kind | model.Modifier):
            for unit, written in _written(world.items[declaration]):
                forms = (_form(world, declaration, text, written, unit) for text in written.forms)
                declaration.forms += filter(None, forms)
        if isinstance(declaration, model.Kind):
            _headings(world, declaration)


def check_written(world: World, declarations: list[model.Declaration]) -> None:
    """The further modifiers of each form, so that a slip shows before anyone uses it."""
    for declaration in declarations:
        if isinstance(declaration, model.Kind | model.Modifier):
            kind = declaration if isinstance(declaration, model.Kind) else declaration.kind
            for unit, written in _written(world.items[declaration]):
                resolve_uses(Scope(world, unit, None), written.uses, kind)


def _versions(item: Item) -> list[tuple[Unit, tree.Declaration]]:
    """An override keeps every way to write the thing, since entries rest on them."""
    return [*item.replaced, (item.unit, item.node), *item.extensions]


def _written(item: Item) -> Iterator[tuple[Unit, tree.Written]]:
    for unit, node in _versions(item):
        if isinstance(node, tree.Kind | tree.Modifier):
            yield from ((unit, written) for written in node.written)


def _other_names(item: Item) -> Iterator[tree.Name]:
    for _, node in _versions(item):
        if isinstance(node, tree.Entry | tree.Field):
            yield from node.aliases


def _form(
    world: World,
    owner: model.Kind | model.Modifier,
    text: tree.Text,
    written: tree.Written,
    unit: Unit,
) -> model.Form | None:
    slots: list[model.Field] | list[model.Variable]
    if isinstance(owner, model.Kind):
        slots, what = [*owner.stored, owner.fields["name"]], "field"
        nodes = [world.items[field].node for field in owner.stored]
        needed = [n.name.text for n in nodes if isinstance(n, tree.Field) and n.value is None]
    else:
        slots, what, node = owner.parameters, "parameter", world.items[owner].node
        assert isinstance(node, tree.Modifier)
        needed = [each.name.text for each in node.parameters if each.default is None]
    open_, before = {slot.name: slot for slot in slots}, world.faults
    parts: list[str | model.Hole] = []
    for part in text.parts:
        if isinstance(part, str):
            parts.append(part)
        elif slot := open_.pop(part.span.text, None):
            world.references.append((part.span, slot))
            parts.append(model.Hole(slot.name, model.required(slot.type)))
            if model.innermost(slot.type) is owner:
                world.error(Code.CYCLE, part.span, f"A form of {owner.name} can't hold another.")
        else:
            message = f"Braces in a form name one {what} of {owner.name}, once."
            world.unknown(Code.UNKNOWN_NAME, tree.Name(part.span, part.span.text), message, open_)
    form = model.Form(parts, written.uses, unit.id)
    if world.faults == before:
        if lacking := [name for name in needed if name in open_]:
            names = quoted((f"{{{name}}}" for name in lacking), "and")
            world.error(Code.ARGUMENTS, text.span, f"This form has no place for {names}.")
        elif not _label_key(str(form)):
            world.error(Code.SYNTAX, text.span, "A form can't be empty.")
        elif len(form.holes) > _MOST_HOLES:
            message = f"This form has too many places; the limit is {_MOST_HOLES}."
            world.error(Code.LIMIT, text.span, message)
    is_new = all(str(other) != str(form) for other in owner.forms)
    return form if is_new and world.faults == before else None


def _aliases(world: World, entry: model.Entry) -> None:
    for alias in _other_names(world.items[entry]):
        others = world.labels[entry.kind].get(_label_key(alias.text), [])
        if entry not in others and all(alias.text in getattr(o, "aliases", ()) for o in others):
            entry.aliases.append(alias.text)
            world.file_label(entry.kind, entry, alias.text)


def _headings(world: World, kind: model.Kind) -> None:
    firsts: dict[str, tuple[model.Field, tree.Name]] = {}
    for field in kind.fields.values():
        for heading in () if field.built_in else _other_names(world.items[field]):
            owner, first = firsts.setdefault(_label_key(heading.text), (field, heading))
            if first is heading:
                field.headings.append(heading.text)
            elif owner is not field:
                message = f"`{heading.text}` is already a heading of `{owner.name}`."
                world.error(
                    Code.DUPLICATE, heading.span, message, notes=[Note(first.span, "Here.")]
                )
    if "description" not in firsts:
        kind.fields["about"].headings.append("Description")
