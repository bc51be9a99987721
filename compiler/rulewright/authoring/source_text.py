"""Values and names as they are written in the language."""

from __future__ import annotations

import re
from collections.abc import Iterable
from fractions import Fraction
from itertools import count
from typing import Any, assert_never

from rulewright import model
from rulewright.describe.expressions import as_typed
from rulewright.export import own_fields
from rulewright.load import Program
from rulewright.runtime import _Record
from rulewright.runtime.labels import _label_key
from rulewright.syntax.errors.recovery import DECLARATION_WORDS
from rulewright.syntax.tokens import RESERVED

_DEEPEST = 3  # of made-up values inside one another


def spelt(program: Program, value: Any, type_: model.Type, alone: bool = False) -> str:
    """A value in the language. `alone` is for the whole value of an entry's field."""
    type_ = model.required(type_)
    if value is None or isinstance(value, bool):
        return str(value).lower()
    if isinstance(type_, model.ListType):
        return f"[{', '.join(spelt(program, item, type_.item) for item in value)}]"
    if isinstance(type_, model.Kind) and isinstance(value, _Record):
        for entry in type_.entries:
            if program.entry(entry) == value:
                return label(entry.key, alone)
        given = [f"name: {quoted(value.name)}"] * (value.name != type_.name)
        given += [
            f"{field.name}: {spelt(program, program.read(value, field), field.type)}"
            for field in own_fields(type_)
            if not field.derived and (field.value is None or not field.modified)
        ]
        return f"{type_.name}({', '.join(given)})"
    if isinstance(type_, model.Enum):
        named = any(each.name == str(value) for each in type_.values)
        return label(str(value), alone) if named else str(int(value))
    if isinstance(value, Fraction) and 1000 % value.denominator == 0:
        return str(value.numerator if value.denominator == 1 else float(value))
    return quoted(value) if type_ is model.TEXT else str(value)


def label(name: str, alone: bool = False) -> str:
    words = name.split(" ")
    is_bare = all(word.isidentifier() and word not in RESERVED for word in words)
    return name if is_bare and (alone or len(words) == 1) else quoted(name)


def quoted(text: str) -> str:
    return '"' + re.sub(r'(["\\{])', r"\\\1", " ".join(text.splitlines())) + '"'


def in_words(program: Program, value: Any, type_: model.Type) -> str:
    """A value for its author to read. One that is no entry is told by its parts: "Lore: Good"."""
    type_ = model.required(type_)
    if (
        isinstance(type_, model.ListType)
        and isinstance(model.innermost(type_), model.Kind)
        and value
    ):
        return ", ".join(in_words(program, item, type_.item) for item in value)
    if not (isinstance(type_, model.Kind) and isinstance(value, _Record)):
        return as_typed(value)
    if any(each.name == value.name for each in type_.entries):
        return value.name
    fields = [field for field in type_.stored if not field.private]
    words = {f: in_words(program, program.read(value, f), f.type) for f in fields}
    if value.name == type_.name and len(fields) in (1, 2):
        return ": ".join(words.values())
    details = [
        f"{field.name}: {words[field]}" for field in fields if not _is_usual(program, value, field)
    ]
    details += map(str, value.modifiers)
    return f"{value.name} ({', '.join(details)})" if details else value.name


def spelt_use(program: Program, use: model.Use) -> str:
    values = [spelt(program, program.evaluate(v), p.type) for p, v in use.arguments.items()]
    return use_text(use.modifier, values)


def use_text(modifier: model.Modifier, values: list[str]) -> str:
    """As after `with`."""
    name = label(modifier.name, alone=True)
    if len(values) == 1 and values[0].isdecimal():
        return f"{name} {values[0]}"
    return f"{name}({', '.join(values)})" if values else name


def as_cell(program: Program, value: Any, type_: model.Type) -> str:
    """A value as it is typed in a spreadsheet."""
    type_ = model.required(type_)
    if isinstance(value, bool):
        return "yes" if value else "no"
    if value is None or type_ is model.TEXT:
        return value or ""
    if isinstance(type_, model.ListType) and not isinstance(type_.item, model.ListType):
        items = [as_cell(program, item, type_.item) for item in value]
        return ("; " if any("," in item for item in items) else ", ").join(items)
    if isinstance(type_, model.Kind) and all(program.entry(e) != value for e in type_.entries):
        given = {f.name for f in type_.stored if not _is_usual(program, value, f)}
        given |= {"name"} if value.name != type_.name else set()
        fitting = [form for form in type_.forms if given <= {hole.name for hole in form.holes}]
        if fitting and not value.modifiers:
            form = min(fitting, key=lambda each: len(each.holes))
            return "".join(
                part
                if isinstance(part, str)
                else as_cell(program, program.read(value, type_.fields[part.name]), part.type)
                for part in form.parts
            )
    return spelt(program, value, type_, alone=True).removeprefix('"').removesuffix('"')


def _is_usual(program: Program, value: _Record, field: model.Field) -> bool:
    """Whether a field of it has its default."""
    default = field.value and program.evaluate(field.value, {field.kind.self: value})
    return field.value is not None and bool(default == program.read(value, field))


def some_value(type_: model.Type, depth: int = 0) -> str:
    """Any value of a type."""
    type_ = model.sealed_type(type_)
    match type_:
        case model.IntRange(low, high):
            return str(1 if 1 in type_ else low if low is not None else high)
        case model.Enum(values=[first, *_]):
            return label(first.name)
        case model.Kind(entries=[entry, *_]):
            return label(entry.key)
        case model.Kind() if depth < _DEEPEST:
            needed = [some_value(f.type, depth + 1) for f in type_.stored if f.value is None]
            names = [field.name for field in type_.stored if field.value is None]
            return f"{type_.name}({', '.join(map('{}: {}'.format, names, needed))})"
        case model.ListType():
            return "[]"
        case model.OptionalType():
            return "none"
        case model.Primitive() | model.Enum() | model.Kind():
            plain: dict[model.Type, str] = {model.BOOL: "false", model.TEXT: '""', model.DICE: "d6"}
            return plain.get(type_, "1")
        case _:
            assert_never(type_)


def entry_keyword(kind: model.Kind) -> str:
    """The word that begins an entry of it."""
    word = kind.name.lower()
    return kind.name if word in RESERVED or word in DECLARATION_WORDS else word


def unused_name(name: str, taken: Iterable[model.Entry | model.Modifier], gap: str = " ") -> str:
    """With a number if it needs one. A modifier's has no gap, or it would be read as a level."""
    keys = {_label_key(word) for each in taken for word in (each.name, getattr(each, "key", ""))}
    names = (f"{name}{gap}{number}" if number > 1 else name for number in count(1))
    return next(each for each in names if _label_key(each) not in keys)


def is_printed_figure(field: model.Field) -> bool:
    """An optional number is most often a figure from a book, which a new entry has not got."""
    return field.value is not None and field.type == model.OptionalType(model.INT)
