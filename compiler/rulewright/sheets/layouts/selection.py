"""Finds the kinds, entries and modifiers that a user names, private ones too."""

from __future__ import annotations

from collections.abc import Iterable
from typing import NoReturn

from rulewright import model
from rulewright.diagnostics import Code, CompileError, Diagnostic, did_you_mean
from rulewright.diagnostics.source import NOWHERE
from rulewright.runtime.labels import _label_key
from rulewright.sheets.content.ruleset_reader import Reader


def kind_named(reader: Reader, name: str) -> model.Kind:
    kinds = reader.ruleset.all(model.Kind)
    found = [kind for kind in kinds if _label_key(kind.name) == _label_key(name)]
    if not found:
        _unknown(reader, "kind", name, kinds)
    return found[0]


def entries_named(
    reader: Reader, name: str, modifiers: bool = False
) -> list[model.Entry | model.Modifier]:
    """The one with that id, or else all with that name. Entries come before modifiers."""
    entries = reader.ruleset.all(model.Entry)
    others = reader.ruleset.all(model.Modifier) if modifiers else []
    key = _label_key(name)
    found: list[model.Entry | model.Modifier] = [
        e for e in entries if _label_key(e.id or "") == key
    ]
    found = found or [entry for entry in entries if _label_key(entry.name) == key]
    found = found or [other for other in others if _label_key(other.name) == key]
    if not found or not key:
        _unknown(reader, "entry", name, [*entries, *others])
    return [each for each in found if not reader.hides(each)] or found


def refuse(message: str, hint: str | None) -> NoReturn:
    raise CompileError([Diagnostic(Code.UNKNOWN_NAME, NOWHERE, message, hint)])


def _unknown(reader: Reader, sort: str, name: str, known: Iterable[model.Declaration]) -> NoReturn:
    names = (each.name for each in known if not reader.hides(each))
    refuse(f"`{reader.ruleset.id}` has no {sort} `{name}`.", did_you_mean(name, names))
