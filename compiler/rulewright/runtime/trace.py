"""The explanation of a roll."""

from __future__ import annotations

from collections.abc import Iterator, Sequence
from typing import Any, NamedTuple

from rulewright.runtime.modifiers import _Modifier, _Tally
from rulewright.runtime.records import _Record
from rulewright.runtime.words import _show
from rulewright.runtime.work import (
    _VALUE_WORK,
    _spend,
    _weighed,
)


class TraceLine(NamedTuple):
    """`kind` is step, roll, choice or modifier."""

    kind: str
    text: str

    def __str__(self) -> str:
        return self.text if self.kind == "step" else f"  {self.text}"


class _Trace:
    def __init__(self) -> None:
        self.lines: list[TraceLine] = []
        self._introduced: set[tuple[str, tuple[_Modifier, ...]]] = set()

    def step(self, text: str) -> None:
        self.lines.append(TraceLine("step", " ".join(_weighed(text, 6).split())))
        _spend(_VALUE_WORK)

    def roll(self, what: str, throws: Sequence[Sequence[int]], total: int) -> None:
        """`throws` has each die's faces: more than one if it exploded."""
        faces = ", ".join("+".join(map(str, faces)) for faces in throws)
        result = faces if faces == str(total) else f"{faces or 'no dice'} = {total}"
        self.lines.append(TraceLine("roll", f"{what}: {result}"))

    def pick(self, die: str, face: int, item: object) -> None:
        self.lines.append(TraceLine("roll", f"{die}: {face}, which picks {_told((item,))}"))

    def choice(self, name: str, by: object, answer: object) -> None:
        who = "" if by is None else f" ({_show(by)})"
        self.lines.append(TraceLine("choice", f"{_spaced(name)}{who}: {_show(answer)}"))

    def handled(
        self, modifier: _Modifier, names: Sequence[str], old: Sequence[Any], new: Sequence[Any]
    ) -> None:
        """Say what a handler changed."""
        changes = [c for each in zip(names, old, new, strict=True) for c in _differences(*each)]
        if changes:
            self.lines.append(TraceLine("modifier", f"{modifier}: {'; '.join(changes)}"))

    def introduce(self, *values: object) -> None:
        """Say, once for each value, what its modifiers did to its fields."""
        pending = list(values[::-1])
        while pending:
            _spend(8)
            if isinstance(value := pending.pop(), tuple):
                pending += value[::-1]
            elif isinstance(value, _Record):
                if (value.name, value.modifiers) not in self._introduced:
                    self._introduced.add((value.name, value.modifiers))
                    self.lines += (TraceLine("modifier", text) for text in _field_changes(value))
                # A list in a value is stock that it may never use.
                pending += (part for part in value._key()[::-1] if isinstance(part, _Record))


def _spaced(name: str) -> str:
    return name.replace("_", " ")


def _told(value: object) -> str:
    """Like `_show`, but a value in a list that has no name of its own is told by its fields."""
    if not isinstance(value, tuple) or not any(isinstance(item, _Record) for item in value):
        return _show(value)
    _spend(_VALUE_WORK * len(value))
    items = []
    for item in value:
        fields = item._fields() if item is not None and item.name == item._kind_name else ()
        parts = (f"{_spaced(each.name)} {_show(getattr(item, each.attribute))}" for each in fields)
        items.append(f"{item} ({', '.join(parts)})" if fields else _show(item))
    return _weighed(", ".join(items))


def _field_changes(value: _Record) -> Iterator[str]:
    changes: dict[_Modifier, list[str]] = {modifier: [] for modifier in value._in_force}
    for field in value._fields():
        for modifier, operator, amount in _Tally(value, field.attribute).lines:
            sign = {"=": "", "+=": "+", "-=": "-", "*=": "\u00d7"}[operator]
            if operator in ("+=", "-=") and isinstance(amount, int) and amount < 0:
                sign, amount = "-" if sign == "+" else "+", -amount
            changes[modifier].append(f"{_spaced(field.name)} {sign}{_show(amount)}")
    for modifier, listed in changes.items():
        if listed:
            yield f"{value.name} has {modifier}: {', '.join(listed)}"


def _differences(name: str, old: Any, new: Any) -> Iterator[str]:
    if old == new:
        return
    name = _spaced(name)
    if isinstance(old, _Record) and isinstance(new, _Record) and old.name == new.name:
        yield from (f"{name} gains {m}" for m in new.modifiers if m not in old.modifiers)
        yield from (f"{name} loses {m}" for m in old.modifiers if m not in new.modifiers)
        for field, was, now in zip(old._fields(), old._key(), new._key(), strict=True):
            yield from _differences(f"{name}'s {field.name}", was, now)
    elif isinstance(old, tuple) and isinstance(new, tuple) and len(old) == len(new) > 0:
        for was, now in zip(old, new, strict=True):
            yield from _differences(was.name if isinstance(was, _Record) else name, was, now)
    else:
        yield f"{name} {_show(old)} \u2192 {_show(new)}"
