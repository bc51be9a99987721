"""Values and names as they are written in the language."""

from __future__ import annotations

import re
from fractions import Fraction
from typing import Any

from rulewright import model
from rulewright.export import own_fields
from rulewright.load import Program
from rulewright.runtime import _Record
from rulewright.syntax.tokens import RESERVED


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
