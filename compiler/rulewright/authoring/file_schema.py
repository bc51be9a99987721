"""The JSON Schema of a whole data file, for an editor to complete and check."""

from __future__ import annotations

from rulewright import model
from rulewright.check.declarations.schema import (
    TEXT,
    Schema,
    SchemaWriter,
    has,
    lacks,
    matching,
    whole,
)
from rulewright.describe.declarations import for_the_book
from rulewright.diagnostics import Code, Span, did_you_mean, refusal
from rulewright.export import public
from rulewright.load import Program
from rulewright.runtime.labels import _label_key
from rulewright.syntax.data.pieces import NOTHING
from rulewright.syntax.data.shapes import SETTINGS

_DRAFT = "https://json-schema.org/draft/2020-12/schema"


def file_schema(program: Program, kind_name: str | None = None) -> Schema:
    """Of a ruleset in data that builds on this one, or of a file that is included as that kind."""
    ruleset = program.ruleset
    writer = SchemaWriter(loose=True, prose=lambda text: for_the_book(program.prose(text)))
    if kind_name is None:
        title, body = f"A homebrew for {ruleset.header.title}", _homebrew(writer, ruleset)
    else:
        kind = kind_called(ruleset, kind_name)
        title = f"{kind.name} entries for {ruleset.header.title}"
        body = _included(writer, ruleset, kind)
    return {"$schema": _DRAFT, "title": title, **body, "$defs": writer.definitions}


def kind_called(ruleset: model.Ruleset, name: str) -> model.Kind:
    kinds = public(ruleset.all(model.Kind))
    for kind in kinds:
        if _label_key(kind.name) == _label_key(name):
            return kind
    place, hint = Span.of_file(ruleset.header.location), did_you_mean(name, map(str, kinds))
    raise refusal(Code.UNKNOWN_NAME, place, f"There is no kind `{name}`.", hint)


def _homebrew(writer: SchemaWriter, ruleset: model.Ruleset) -> Schema:
    kinds = public(ruleset.all(model.Kind))
    header: Schema = {
        "$schema": {"type": "string"},
        "ruleset": {"type": "string", "description": "Its id: letters, digits, underscores."},
        "title": TEXT,
        "extends": {
            "type": ["string", "array"],
            "items": {"type": "string"},
            "default": ruleset.id,
        },
        **dict.fromkeys(("about", *SETTINGS), TEXT),
    }
    lists = {kind.name.lower(): _entries(writer, kind) | writer.about(kind) for kind in kinds}
    # A label has to be a known entry, unless the file itself adds entries of that kind.
    known = [
        {"if": lacks(other.name), "then": {"patternProperties": checks}}
        for other in kinds
        if (checks := {whole([k.name]): x for k in kinds if (x := _known(writer, k, other))})
    ]
    schema = writer.object(lists | header, [["ruleset"]])
    return schema | {"allOf": [*schema["allOf"], *known]}


def _included(writer: SchemaWriter, ruleset: model.Ruleset, kind: model.Kind) -> Schema:
    others = [each for each in ruleset.all(model.Kind) if each is not kind]
    known = [check for other in others if (check := _known(writer, kind, other))]
    entries = {"allOf": [_entries(writer, kind), *known]}
    under_kind = writer.object({"$schema": {"type": "string"}, kind.name.lower(): entries}, [])
    return {"if": lacks(kind.name), "then": entries, "else": under_kind}


def _known(writer: SchemaWriter, kind: model.Kind, other: model.Kind) -> Schema | None:
    fields = [field.name for field in kind.stored if model.required(field.type) is other]
    if not fields:
        return None
    label = {"anyOf": [writer.labels(other), matching(NOTHING), {"pattern": r"\)\s*$"}]}
    known = writer.define(f"{other}.known", lambda: {"if": {"type": "string"}, "then": label})
    return {"items": {"patternProperties": {whole(fields): known}}}


def _entries(writer: SchemaWriter, kind: model.Kind) -> Schema:
    """A list of entries, a single one, or each under its name."""
    entry = writer.entry(kind)
    bare_name = TEXT if all(field.value for field in kind.stored) else False
    entries = {
        "type": ["array", "object", "null"],
        "items": {"if": {"type": "object"}, "then": entry | has("name"), "else": bare_name},
        "if": lacks("name"),
        "then": {"additionalProperties": entry},
        "else": entry,
    }
    return writer.define(f"{kind}.entries", lambda: entries)
