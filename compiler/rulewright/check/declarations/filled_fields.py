"""A field that modifiers fill, written as if it listed them: says what to put after `with`."""

from __future__ import annotations

import re

from rulewright import model
from rulewright.check.expressions.numerals import readings
from rulewright.check.scoping.labels import candidates, label_type
from rulewright.check.scoping.scope import Scope
from rulewright.diagnostics import Code, Edit, Fix
from rulewright.syntax import tree

_ITEM = re.compile(r"(?P<label>.+?)(?:[\s:]+(?P<level>[-+]?[0-9]+))?")


def refuse_filled(scope: Scope, field: model.Field, argument: tree.Argument) -> bool:
    """Whether it has reported that."""
    type_ = field.type
    if model.is_int(type_):
        return _refuse_listed(scope, field, argument)
    if not (isinstance(type_, model.ListType) and isinstance(type_.item, model.Kind)):
        return False
    items = [match for text in _texts(argument.value) if (match := _ITEM.fullmatch(text.strip()))]
    if not items or type_.item.forms or any(candidates(scope, m[0], type_.item) for m in items):
        return False
    for modifier in field.kind.modifiers:
        wanted = modifier.parameters and label_type(modifier.parameters[0].type)
        if not (wanted and _fills(scope, modifier, field)):
            continue
        if any(candidates(scope, item["label"], wanted) for item in items):
            # What names no such label may be another modifier, or gets a hint of its own.
            uses = ", ".join(
                _use(modifier, item["label"], item["level"])
                if candidates(scope, item["label"], wanted)
                else item[0]
                for item in items
            )
            _refuse(
                scope, argument, f"`{field.name}` comes from the modifier {modifier.name}.", uses
            )
            return True
    return False


def _refuse_listed(scope: Scope, field: model.Field, argument: tree.Argument) -> bool:
    """`advantages: [Tough, Quick]`, where that is a number which those modifiers add to."""
    value = argument.value
    if not isinstance(value, tree.ListOf | tree.Phrase | tree.Cell) or readings(
        value.span.text, False
    ):
        return False
    words = " ".join(value.span.text.removeprefix("[").removesuffix("]").split()).rstrip(",")
    named = (each for each in field.kind.modifiers if each.name.casefold() in words.casefold())
    if found := any(_fills(scope, each, field) for each in named):
        _refuse(scope, argument, f"`{field.name}` is a number, which modifiers add to.", words)
    return found


def _refuse(scope: Scope, argument: tree.Argument, message: str, uses: str) -> None:
    if isinstance(argument.name, tree.Cell):  # it is in a data file
        hint, fix = f"Leave it out, and list `{uses}` under `Modifiers`.", None
    else:
        hint = f"Write `with {uses}`."
        fix = Fix(f"Change to `with {uses}`", (Edit(argument.span, f"with {uses}"),))
    scope.world.error(Code.TYPE, argument.value.span, message, hint, fix=fix)


def _texts(value: tree.Expr) -> list[str]:
    match value:
        case tree.ListOf(items=items):
            return [text for item in items for text in _texts(item)]
        case tree.Name(text=text) | tree.Text(parts=[str(text)]):
            return re.split("[,;]", text)
    return []


def _fills(scope: Scope, modifier: model.Modifier, field: model.Field) -> bool:
    """It looks at what is written, since the modifier may not be checked yet."""
    body = getattr(scope.world.items[modifier].node, "body", ())
    changes = (each.target.span.text for each in body if isinstance(each, tree.Assign))
    return not modifier.private and field.name in changes


def _use(modifier: model.Modifier, label: str, level: str | None) -> str:
    return f"{modifier.name}({label}, {level})" if level else f"{modifier.name}({label})"
