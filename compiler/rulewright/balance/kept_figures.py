"""Keeps a base's figures, for as long as nothing that they rest on changes."""

from __future__ import annotations

import pickle
from collections.abc import Iterable
from typing import Any

from rulewright import model
from rulewright.caching import code_stamp
from rulewright.pipeline import Compiled
from rulewright.runtime.labels import _label_key
from rulewright.syntax import tree

_STAGES = ("model", "check", "emit", "runtime", "load", "probability", "play", "balance")


class KeptFigures:
    """By entry key, for one kind and some of its measures."""

    def __init__(self, compiled: Compiled) -> None:
        units = compiled.linked.units
        bases = units[:-1] or units
        self._ruleset, self._cache = compiled.ruleset, compiled.cache
        self._own = units[-1].declarations if len(units) > 1 else []
        self._ids = [unit.id for unit in bases]
        texts = (file.source.text for unit in bases for file in unit.files)
        self._ground = code_stamp(*_STAGES) + "\0".join(texts).encode(errors="replace")

    def recall(self, topic: str, measures: Iterable[model.Measure]) -> dict[str, Any]:
        kept = self._cache.recall(*self._place(topic, measures))
        return pickle.loads(kept) if kept else {}

    def store(self, topic: str, measures: Iterable[model.Measure], found: dict[str, Any]) -> None:
        slot, content = self._place(topic, measures)
        self._cache.store(slot, pickle.dumps(found), content)

    def _place(self, topic: str, measures: Iterable[model.Measure]) -> tuple[str, bytes]:
        """Homebrews that only add to a base share its slots."""
        changes = self._bearing_on({measure.span for measure in measures})
        owner = self._ruleset.id if changes else ""
        slot = f"figures of {self._ids} {owner}: {topic}"
        return slot, self._ground + "\0".join(changes).encode(errors="replace")

    def _bearing_on(self, measures: set[object]) -> list[str]:
        """What the homebrew changes or measures by, and all else of its own that those may name."""
        reached = [
            each
            for each in self._own
            if each.name.span in measures or each.prefixes.keys() & {"override", "extend"}
        ]
        rest = dict.fromkeys(self._own)
        texts: list[str] = []
        while reached:
            texts += (each.span.text for each in reached)
            words = _label_key(" ".join(texts[-len(reached) :]))
            for each in reached:
                del rest[each]
            reached = [each for each in rest if any(name in words for name in _names_of(each))]
        return texts


def _names_of(declaration: tree.Declaration) -> list[str]:
    """By which other code may reach it."""
    if isinstance(declaration, tree.Example | tree.Paragraph | tree.Section):
        return []
    names = [declaration.name, *getattr(declaration, "values", ())]
    if isinstance(declaration, tree.Entry):
        names += filter(None, [declaration.kind, declaration.id])
    return [_label_key(getattr(name, "name", name).text) for name in names]
