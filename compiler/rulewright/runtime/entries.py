"""The named values of a kind, and the variants of a value."""

from __future__ import annotations

from collections.abc import Callable, Iterator, Mapping
from contextvars import ContextVar
from functools import lru_cache
from typing import TypeVar

from rulewright.runtime.labels import _label_key
from rulewright.runtime.limits import RuleError
from rulewright.runtime.modifiers import _Modifier
from rulewright.runtime.records import _BREACHES, _Breach, _Record

_R = TypeVar("_R", bound=_Record)

# The kind and key of each entry that is being built.
_BUILDING: ContextVar[tuple[tuple[str, str], ...]] = ContextVar("building", default=())


class _NoEntry(RuleError, KeyError):
    __str__ = RuleError.__str__


class _Entries(Mapping[str, _R]):
    """By id, name or other name, matched loosely. Each is built when it is first wanted."""

    def __init__(self, kind: str) -> None:
        self._kind = kind
        self._builders: dict[str, Callable[[], _R]] = {}
        self._keys: dict[str, str] = {}
        self._keys_by_name: dict[str, list[str]] = {}
        self._keys_by_alias: dict[str, list[str]] = {}
        self._inherited: set[str] = set()
        self._built: dict[str, _R] = {}

    def _add(
        self,
        key: str,
        build: Callable[[], _R],
        name: str = "",
        inherited: bool = False,
        aliases: tuple[str, ...] = (),
    ) -> None:
        self._builders[key] = build
        self._keys[_label_key(key)] = key
        if name:
            self._keys_by_name.setdefault(_label_key(name), []).append(key)
        for alias in aliases:
            self._keys_by_alias.setdefault(_label_key(alias), []).append(key)
        if inherited:
            self._inherited.add(key)

    def _audit(self, key: str) -> tuple[_R, list[_Breach]]:
        """An entry, with every condition that it breaks, waived or not."""
        breaches: list[_Breach] = []
        token = _BREACHES.set(breaches)
        building = _BUILDING.set((*_BUILDING.get(), (self._kind, key)))
        try:
            return self._builders[key](), breaches
        finally:
            _BUILDING.reset(building)
            _BREACHES.reset(token)

    def _build(self, key: str) -> _R:
        entry, breaches = self._audit(key)
        for owner, _, condition, message in breaches:
            if condition not in dict(owner.errata):
                if key not in self._inherited:
                    raise RuleError(message)
                owner._waive(condition, "Kept as its own ruleset has it.")
        return entry

    def _namesakes(self, value: _R) -> list[str]:
        loose = _label_key(value.name)
        keys = self._keys_by_name.get(loose, [])
        return [*keys, self._keys[loose]] if loose in self._keys else keys

    def _key_of(self, value: _R) -> str | None:
        """The entry that a value is, if any."""
        return next((key for key in self._namesakes(value) if self[key] == value), None)

    def _has_variant(self, value: _R) -> bool:
        """Whether a value has an entry's name without being that entry."""
        keys = self._namesakes(value)
        if not keys or any((self._kind, key) in _BUILDING.get() for key in keys):
            return False
        return self._key_of(value) is None

    def _key_for(self, label: str) -> str:
        loose = _label_key(label) if isinstance(label, str) else ""
        keys = [self._keys[loose]] if loose in self._keys else self._keys_by_name.get(loose, [])
        keys = keys or self._keys_by_alias.get(loose, [])
        if not keys:
            from difflib import get_close_matches

            close = get_close_matches(loose, self._keys, n=1)
            hint = f" Did you mean {self._keys[close[0]]!r}?" if close else ""
            raise _NoEntry(f"There is no {self._kind} {label!r}.{hint}")
        if len(keys) > 1:
            raise _NoEntry(f"More than one {self._kind} is called {label!r}: {', '.join(keys)}.")
        return keys[0]

    def __getitem__(self, label: str) -> _R:
        if label not in self._built:
            label = self._key_for(label)
            if label not in self._built:
                self._built[label] = self._build(label)
        return self._built[label]

    def __iter__(self) -> Iterator[str]:
        return iter(self._builders)

    def __len__(self) -> int:
        return len(self._builders)

    def __repr__(self) -> str:
        return f"<{self._kind} entries: {', '.join(self)}>"


def _is_variant(value: _Record) -> bool:
    entries: _Entries[_Record] = value._kind.entries
    return entries._has_variant(value)


def _unmodified(value: _R) -> _R:
    return value._remodified(()) if value.modifiers else value


@lru_cache(maxsize=256)
def _additions(value: _R) -> tuple[_R, ...]:
    """Each copy with one more modifier, or one more level of one, that meets every condition."""
    copies = []
    gathering = _BREACHES.set(None)
    try:
        for sort in value._modifier_classes.values():
            others = [each for each in value.modifiers if type(each) is not sort]
            try:
                if (modifier := _next_level(value, sort)) is not None:
                    copies.append(value._remodified([*others, modifier])._verify())
            except RuleError:
                continue
    finally:
        _BREACHES.reset(gathering)
    return tuple(copies)


def _next_level(value: _Record, sort: type[_Modifier]) -> _Modifier | None:
    """None if it has no next level, or if it needs arguments that only an author can give."""
    held = [each for each in value._in_force if type(each) is sort]
    if not held:
        defaults = getattr(sort.__init__, "__defaults__", None) or ()
        return sort() if len(defaults) == len(sort._parameters()) else None
    match list(vars(held[0]).values()):
        case [level] if type(level) is int:
            return sort(*[level + 1])
    return None
