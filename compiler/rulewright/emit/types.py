"""The language's types, as Python annotations and as the runtime's shapes."""

from __future__ import annotations

from typing import assert_never

from rulewright import model
from rulewright.emit.names import Names

_CLASSES: dict[model.Type, str] = {
    model.INT: "int",
    model.NUMBER: "Fraction",
    model.BOOL: "bool",
    model.TEXT: "str",
    model.DICE: "Dice",
    model.POOL: "Pool",
    model.MODIFIER: "_Modifier",
    model.NONE: "None",
    model.NOTHING: "None",
}


def annotation(names: Names, type_: model.Type, accepted: bool = False) -> str:
    """With `accepted`, all that a Python program may give for it, such as a label for an entry."""
    type_ = model.sealed_type(type_)
    match type_:
        case model.IntRange():
            return "int"
        case model.ListType(item):
            inner = "Any" if item is model.NOTHING else annotation(names, item, accepted)
            return f"Sequence[{inner}]" if accepted else f"tuple[{inner}, ...]"
        case model.OptionalType(item):
            return f"{annotation(names, item, accepted)} | None"
        case model.Enum() if accepted:
            return names.of(type_) + (" | int | str" if type_.is_scale else " | str")
        case model.Kind() if accepted and type_.entries:
            return f"{names.of(type_)} | str"
        case model.Enum() | model.Kind():
            return names.of(type_)
        case model.Primitive():
            is_loose = accepted and type_ in (model.NUMBER, model.DICE)
            return _CLASSES.get(type_, "Any") + " | int | str" * is_loose
        case _:
            assert_never(type_)


def shape(names: Names, type_: model.Type) -> str:
    match type_:
        case model.IntRange(low, high):
            return f"_Between({low}, {high})"
        case model.ListType(item):
            return f"_Many({shape(names, item)})"
        case model.OptionalType(item):
            return f"_Maybe({shape(names, item)})"
    return annotation(names, type_)
