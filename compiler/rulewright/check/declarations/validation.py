"""Validates each entry against its kind's JSON Schema, and reports each fault at its place.

The entry is first made a document with exact names and typed values:
`{"name": "Jab", "reach": 1, "with": [{"Slow": {"level": 2}}]}`.
"""

from __future__ import annotations

from collections.abc import Iterable, Iterator
from fractions import Fraction
from typing import Any
from urllib.parse import unquote

from rulewright import model
from rulewright.check.declarations.schema import Schema, SchemaWriter
from rulewright.check.scoping.conversion import out_of_range
from rulewright.check.scoping.labels import members
from rulewright.check.scoping.scope import World
from rulewright.diagnostics import Code, Span, listing, quoted

_Path = tuple[str | int, ...]
_Places = dict[_Path, tuple[Span, str]]  # with what a message calls the value there

_WORKED_OUT = object()  # stands for a value that is known, and checked, only when it runs


def validate_entries(world: World, entries: Iterable[model.Entry]) -> None:
    writer, validator = SchemaWriter(loose=False), None
    for entry in entries:
        validator = validator or _validator(writer.definitions)
        places: _Places = {}
        document = _plain(entry.value, (), entry.name, places)
        lacks = False
        for fault in validator.descend(document, writer.entry(entry.kind)):
            span, what = places[tuple(fault.absolute_path)]
            if fault.validator in ("minimum", "maximum"):
                bounds = model.IntRange(fault.schema.get("minimum"), fault.schema.get("maximum"))
                world.error(Code.OUT_OF_RANGE, span, out_of_range(what, bounds, fault.instance))
            elif fault.validator == "required" and not fault.absolute_path:
                lacks = True
            elif not entry.broken:  # or the type checker has said it, in better words
                world.error(Code.TYPE, span, f"{what} does not fit its schema: {fault.message}.")
            entry.broken |= not lacks
        if lacks:
            _report_lacking(world, entry)


def _validator(definitions: dict[str, Schema]) -> Any:
    from jsonschema import Draft202012Validator, validators

    def follow(validator: Any, reference: str, value: object, _: Schema) -> Iterator[Any]:
        if value is not _WORKED_OUT:
            yield from validator.descend(value, definitions[unquote(reference.split("/")[-1])])

    extend: Any = validators.extend
    return extend(Draft202012Validator, {"$ref": follow})({})


def _report_lacking(world: World, entry: model.Entry) -> None:
    given = entry.value.values
    lacking = [field for field in entry.kind.stored if field.value is None and field not in given]
    fields = getattr(world.items[entry].node, "fields", ())
    written = sum(not getattr(field.value, "blank", False) for field in fields)
    if not (entry.broken and written > len(given)):  # or it is the misspelt one
        type_, hint = lacking[0].type, None
        if isinstance(type_, model.Kind) or (isinstance(type_, model.Enum) and not type_.is_scale):
            options = listing(getattr(each, "key", each.name) for each in members(type_))
            hint = f"`{lacking[0].name}` could be {options}." if options else None
        names = quoted((field.name for field in lacking), "and")
        world.error(Code.MISSING_FIELD, entry.span, f"{entry.name} needs its {names}.", hint)
    entry.broken = True


def _plain(expr: model.Expr, path: _Path, what: str, places: _Places) -> object:
    places[path] = expr.span, what
    match expr:
        case model.Literal(value=value):
            return str(value) if isinstance(value, Fraction) else value
        case model.Label(value=label):
            return label.name
        case model.EntryRef(entry=other):
            return other.key
        case model.ListOf(items=items):
            return [_plain(item, (*path, at), what, places) for at, item in enumerate(items)]
        case model.Build(values=values, uses=uses):
            given = {field.name: value for field, value in values.items() if not field.built_in}
            fields = {key: _plain(value, (*path, key), key, places) for key, value in given.items()}
            listed = [_use(use, (*path, "with", at), places) for at, use in enumerate(uses)]
            return {**fields, "with": listed} if listed else fields
    return _WORKED_OUT


def _use(use: model.Use, path: _Path, places: _Places) -> object:
    name = use.modifier.name
    places[path] = places[*path, name] = use.span, name
    arguments = {
        each.name: _plain(value, (*path, name, each.name), f"The {each.name} of {name}", places)
        for each, value in use.arguments.items()
    }
    return {name: arguments}
