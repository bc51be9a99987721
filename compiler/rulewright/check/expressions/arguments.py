"""Matches arguments to parameters, or to a kind's fields."""

from __future__ import annotations

from collections.abc import Sequence
from typing import TypeVar

from rulewright import model
from rulewright.check.scoping.scope import Scope
from rulewright.check.scoping.unknown_names import unknown_field
from rulewright.diagnostics import Code, Edit, Fix, Note, Span, quoted
from rulewright.runtime.labels import _label_key
from rulewright.syntax import tree

Slot = TypeVar("Slot", model.Variable, model.Field)


def match_arguments(
    scope: Scope,
    callee: str,
    slots: Sequence[Slot],
    arguments: Sequence[tree.Argument],
    loosely: bool = False,
) -> dict[Slot, tree.Expr]:
    """In the order of the slots. Those that were not given are left out."""
    world = scope.world
    spell = _label_key if loosely else str
    by_name = {spell(slot.name): slot for slot in slots} if any(a.name for a in arguments) else {}
    for field in world.hidden:
        if isinstance(field, model.Field) and field.hidden:
            slot, written = by_name.get(spell(field.name)), field.hidden.written
            if slot and scope.field_of(field.kind, written) is field:
                by_name[spell(written)] = slot
    keys = {spell(argument.name.text) for argument in arguments if argument.name}
    for each in slots if loosely else ():
        for heading in getattr(each, "headings", ()):
            by_name.setdefault(spell(heading), each)
    given: dict[Slot, tree.Argument] = {}
    named = False
    for place, argument in enumerate(arguments):
        slot = None
        if argument.name:
            named = True
            slot = by_name.get(key := spell(argument.name.text))
            if isinstance(argument, tree.Spare) and (
                slot is None or slot in given or spell(slot.name) in keys - {key}
            ):
                continue
            if slot is None:
                _unknown(scope, callee, slots, argument)
            else:
                world.references.append((argument.name.span, slot))
        elif named:
            message = "An argument without a name can't follow one with a name."
            world.error(Code.ARGUMENTS, argument.span, message)
        elif place < len(slots):
            slot = slots[place]
        else:
            takes = quoted((each.name for each in slots), "and")
            message = f"{callee} takes only {takes}." if slots else f"{callee} takes no arguments."
            world.error(Code.ARGUMENTS, argument.span, message)
            break
        if slot is not None and slot in given:
            note = Note(given[slot].span, "The first is here.")
            message = f"`{slot.name}` is given twice."
            world.error(Code.DUPLICATE, argument.span, message, notes=[note])
        elif slot is not None:
            given[slot] = argument
    return {slot: given[slot].value for slot in slots if slot in given}


def is_blank(value: tree.Expr, wanted: model.Type) -> bool:
    """Whether a data file leaves the value to its default."""
    if isinstance(value, tree.Literal):
        return value.blank and not isinstance(wanted, model.OptionalType)
    return isinstance(value, tree.Cell) and value.blank


def check_arguments(
    scope: Scope,
    target: model.Callable,
    arguments: Sequence[tree.Argument],
    span: Span,
    partial: bool = False,
) -> dict[model.Variable, model.Expr]:
    """An argument for each parameter, or if `partial` for those that are given."""
    world = scope.world
    world.settle(target)
    before = world.faults
    is_modifier = isinstance(target, model.Modifier)
    given = match_arguments(scope, f"`{target.name}`", target.parameters, arguments, is_modifier)
    wrongly_matched = world.faults > before
    checked, missing = {}, []
    for parameter in target.parameters:
        what = f"The {parameter.name} of {target.name}" if is_modifier else parameter.name
        is_null = isinstance(value := given.get(parameter), tree.Literal)
        if value and not (is_null and is_blank(value, parameter.type)):
            checked[parameter] = scope.check(value, parameter.type, what)
        elif not partial:
            checked[parameter] = parameter.default or world.invalid(span)
            if parameter.default is None:
                missing.append(parameter.name)
    if missing and not wrongly_matched:
        world.error(Code.ARGUMENTS, span, f"`{target.name}` needs its {quoted(missing, 'and')}.")
    return checked


def _unknown(scope: Scope, callee: str, slots: Sequence[Slot], argument: tree.Argument) -> None:
    world, name, known = scope.world, argument.name, [slot.name for slot in slots]
    assert name
    kind = next((slot.kind for slot in slots if isinstance(slot, model.Field)), None)
    if kind is None:
        world.unknown(Code.ARGUMENTS, name, f"{callee} has no parameter `{name.text}`.", known)
    elif name.text in ("with", "modifiers"):
        hint = "List modifiers after `with`, with no colon: `with A, B`."
        world.error(Code.UNKNOWN_FIELD, name.span, f"`{name.text}` is not a field to write.", hint)
    elif (field := kind.fields.get(name.text)) and field.derived:
        message = f"`{name.text}` is worked out from other fields, so it can't be written."
        note = Note(field.span, "It is derived here.")
        world.error(Code.UNKNOWN_FIELD, name.span, message, "Leave it out.", [note])
    elif modifier := world.modifiers[kind].get(_label_key(name.text)):
        level = argument.value.span.text
        written = modifier.name + f" {level if level.isdecimal() else 2}" * bool(
            modifier.parameters
        )
        message = f"{modifier.name} is a modifier, not a field."
        fix = Fix(f"Change to `with {written}`", (Edit(argument.span, f"with {written}"),))
        if isinstance(name, tree.Cell):
            world.error(Code.UNKNOWN_FIELD, name.span, message, "List it under `with`.")
        else:
            hint, is_whole = f"Write it like `with {written}`.", scope.in_entry
            world.error(Code.UNKNOWN_FIELD, name.span, message, hint, fix=fix if is_whole else None)
    else:
        unknown_field(scope, kind, name, kind.stored)
