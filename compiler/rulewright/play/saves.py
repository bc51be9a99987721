"""A saved fight: its sources, its seed and its moves, so that it opens whatever has been edited."""

from __future__ import annotations

import json
import os
from collections.abc import Mapping
from typing import Any, NamedTuple

from rulewright.files import MemoryFiles, bundled_path
from rulewright.pipeline import Compiled
from rulewright.play.encounter import Mistake
from rulewright.play.moves import Always, Answer, Ask, Correction, Handover, Move, Throw
from rulewright.version import VERSION

FORMAT = 1
MARK = "rulewright fight"

_NAME = {"type": "string"}
_NAME_OR_NONE = {"type": ["string", "null"]}
_COUNT = {"type": "integer", "minimum": 0}
_MOVES: dict[str, tuple[Any, list[Any]]] = {
    "answer": (Answer, [_NAME, _COUNT, _NAME]),
    "throw": (Throw, [{"type": ["array", "null"], "items": {"type": "integer"}}]),
    "always": (Always, [_NAME, _NAME, _NAME_OR_NONE]),
    "ask": (Ask, [_NAME, _NAME_OR_NONE]),
    "correction": (Correction, [_NAME, _NAME, _COUNT]),
    "handover": (Handover, [{"type": "array", "items": _NAME}, {"type": "boolean"}]),
}


class Sources(NamedTuple):
    """Every file of a ruleset. A bundled game's are kept too, as a later release may change it."""

    src: str
    files: dict[str, str]
    bundled: dict[str, dict[str, str]]  # by the game's id, and then by name

    @classmethod
    def of(cls, compiled: Compiled) -> Sources:
        sources = cls(_portable(compiled.ruleset.header.location), {}, {})
        for unit in compiled.linked.units:
            for path in (file.source.path for file in unit.files):
                # This way of reading loses no byte, and leaves a text file legible.
                text = compiled.files.read(path).decode(errors="surrogateescape")
                if unit.bundled:
                    name = _portable(os.path.relpath(path, bundled_path(unit.id)))
                    sources.bundled.setdefault(unit.id, {})[name] = text
                else:
                    sources.files[_portable(path)] = text
        return sources

    def as_files(self) -> MemoryFiles:
        texts = dict(self.files)
        for id_, files in self.bundled.items():
            folder = bundled_path(id_) or id_
            texts |= {os.path.join(folder, name): text for name, text in files.items()}
        return _OnlySaved({p: text.encode(errors="surrogateescape") for p, text in texts.items()})


class _OnlySaved(MemoryFiles):
    def _installed(self, path: str) -> None:
        return None


class Record(NamedTuple):
    sources: Sources
    encounter: str
    seed: int
    control: Handover
    departures: dict[int, int]
    moves: tuple[Move, ...]


def written(record: Record, log: list[str]) -> str:
    """The log is there for a reader, and is not read back."""
    tags = {sort: tag for tag, (sort, _) in _MOVES.items()}
    document = {
        "saved": MARK,
        "format": FORMAT,
        "release": VERSION,
        "encounter": record.encounter,
        "seed": record.seed,
        "control": record.control,
        "departures": sorted(record.departures.items()),
        "moves": [[tags[type(move)], *move] for move in record.moves],
        "log": log,
        **record.sources._asdict(),
    }
    lines = (f"{json.dumps(key)}: {json.dumps(value)}" for key, value in document.items())
    return "{\n" + ",\n".join(lines) + "\n}\n"


def read(text: str | bytes) -> Record:
    """Raises `Mistake`."""
    try:
        document = json.loads(text)
    except (ValueError, RecursionError) as error:
        raise Mistake(f"This is not a saved fight: it is not JSON ({error}).") from None
    if not isinstance(document, dict) or document.get("saved") != MARK:
        raise Mistake("This is not a saved fight.")
    if isinstance(number := document.get("format"), int) and number > FORMAT:
        raise Mistake(f"This fight was saved in format {number}, by a later release.")
    _validate(document)
    return Record(
        Sources(document["src"], document["files"], document["bundled"]),
        document["encounter"],
        int(document["seed"]),
        Handover(*document["control"]),
        {int(choice): int(place) for choice, place in document["departures"]},
        tuple(_MOVES[tag][0](*parts) for tag, *parts in document["moves"]),
    )


def _validate(document: Mapping[str, Any]) -> None:
    from jsonschema import Draft202012Validator

    texts = {"type": "object", "additionalProperties": _NAME}
    moves = [_row([{"const": tag}, *parts]) for tag, (_, parts) in _MOVES.items()]
    parts = {
        "format": {"const": FORMAT},
        "encounter": _NAME,
        "seed": {"type": "integer"},
        "control": _row(_MOVES["handover"][1]),
        "departures": {"type": "array", "items": _row([_COUNT, _COUNT])},
        "moves": {"type": "array", "items": {"anyOf": moves}},
        "src": _NAME,
        "files": texts,
        "bundled": {"type": "object", "additionalProperties": texts},
    }
    validator = Draft202012Validator({"properties": parts, "required": list(parts)})
    for error in validator.iter_errors(document):
        where = f"at {error.json_path.removeprefix('$.')}" if error.path else f"({error.message})"
        raise Mistake(f"This saved fight is damaged {where}.")


def _row(parts: list[Any]) -> dict[str, Any]:
    return {"type": "array", "prefixItems": parts, "minItems": len(parts), "items": False}


def _portable(path: str) -> str:
    return path.replace(os.sep, "/")
