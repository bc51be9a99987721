"""Finds the kinds, entries and modifiers that a user names."""

from __future__ import annotations

from collections.abc import Iterable
from typing import NoReturn

from rulewright import model
from rulewright.diagnostics import Code, CompileError, Diagnostic, did_you_mean
from rulewright.diagnostics.source import NOWHERE
from rulewright.runtime.labels import _label_key


def kind_named(ruleset: model.Ruleset, name: str) -> model.Kind:
    kinds = [kind for kind in ruleset.all(model.Kind) if not kind.private]
    found = [kind for kind in kinds if _label_key(kind.name) == _label_key(name)]
    if not found:
        _unknown(ruleset, "kind", name, (kind.name for kind in kinds))
    return found[0]


def entries_named(
    ruleset: model.Ruleset, name: str, modifiers: bool = False
) -> list[model.Entry | model.Modifier]:
    """The one with that id, or else all with that name. Entries come before modifiers."""
    entries = [entry for entry in ruleset.all(model.Entry) if not entry.private]
    others = [each for each in ruleset.all(model.Modifier) if modifiers and not each.private]
    key = _label_key(name)
    found: list[model.Entry | model.Modifier] = [
        e for e in entries if _label_key(e.id or "") == key
    ]
    found = found or [entry for entry in entries if _label_key(entry.name) == key]
    found = found or [other for other in others if _label_key(other.name) == key]
    if not found or not key:
        _unknown(ruleset, "entry", name, (each.name for each in [*entries, *others]))
    return found


def refuse(message: str, hint: str | None) -> NoReturn:
    raise CompileError([Diagnostic(Code.UNKNOWN_NAME, NOWHERE, message, hint)])


def _unknown(ruleset: model.Ruleset, sort: str, name: str, known: Iterable[str]) -> NoReturn:
    refuse(f"`{ruleset.id}` has no {sort} `{name}`.", did_you_mean(name, known))
