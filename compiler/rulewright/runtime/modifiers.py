"""Modifiers, and how their changes to a field add up."""

from __future__ import annotations

import json
from builtins import id as _identity  # as a ruleset may have taken the name
from collections.abc import Callable, Iterable, Mapping
from functools import lru_cache
from typing import TYPE_CHECKING, Any, ClassVar, NamedTuple, NoReturn

from rulewright.runtime.accepting import _accept
from rulewright.runtime.arithmetic import _limited
from rulewright.runtime.labels import _label_key
from rulewright.runtime.limits import RuleError
from rulewright.runtime.words import _plain, _show

if TYPE_CHECKING:
    from rulewright.runtime.records import _Record

_set = object.__setattr__


class _Field(NamedTuple):
    """A kind's field, or a modifier's parameter."""

    attribute: str
    name: str  # as the rules and saved JSON spell it
    shape: Any
    written: str = ""  # where its written value is kept, if the final one may differ


class _Frozen:
    __slots__ = ()

    def __setattr__(self, name: str, value: object) -> NoReturn:
        raise AttributeError(f"A {type(self).__name__} can't be changed; make a copy.")

    def __delattr__(self, name: str) -> NoReturn:
        raise AttributeError(f"A {type(self).__name__} can't be changed; make a copy.")


class _Modifier(_Frozen):
    """Subclasses have a `_change_` method for each field and an `_on_` method for each event."""

    _name: ClassVar[str]
    _kind: ClassVar[type[_Record]]
    _rank: ClassVar[int]  # its place in the order of declaration
    _changes: ClassVar[tuple[str, ...]]
    _events: ClassVar[tuple[str, ...]]
    _labels: ClassVar[tuple[str, ...]] = ()  # the parameters that tell two on one value apart
    _private: ClassVar[bool] = False
    _homebrew: ClassVar[bool] = False  # it handles another ruleset's events

    def __init_subclass__(cls, on: type[_Record], name: str) -> None:
        cls._kind, cls._name, cls._rank = on, name, len(on._modifier_classes)
        changers = (method for method in vars(cls) if method.startswith("_change_"))
        cls._changes = tuple(method.removeprefix("_change_") for method in changers)
        cls._events = tuple(method for method in vars(cls) if method.startswith("_on_"))
        on._modifier_classes[_label_key(name)] = cls

    @staticmethod
    def _parameters() -> tuple[_Field, ...]:
        return ()

    def _take(self, *arguments: object) -> None:
        for parameter, value in zip(self._parameters(), arguments, strict=True):
            what = f"The {parameter.name} of {self._name}"
            _set(self, parameter.attribute, _accept(value, parameter.shape, what))

    def _brings(self) -> Iterable[_Modifier]:
        return ()

    def _check(self, owner: Any) -> None:
        """Report each condition that the owner does not meet."""

    def _place(self) -> tuple[int, tuple[str, ...]]:
        """Where it goes among the modifiers of one value. No two may have the same place."""
        if not self._labels:
            return self._rank, ()
        labels = [getattr(self, attribute) for attribute in self._labels]
        return self._rank, tuple(json.dumps(_plain(label)) for label in labels)

    def _matches(self, sort: type[_Modifier], arguments: Mapping[str, object]) -> bool:
        return type(self) is sort and arguments.items() <= vars(self).items()

    def _as_json(self, saving: bool) -> Any:
        if not saving:
            return str(self)
        given = {p.name: _plain(getattr(self, p.attribute), True) for p in self._parameters()}
        return {self._name: given} if given else self._name

    def __eq__(self, other: object) -> bool:
        return type(other) is type(self) and vars(self) == vars(other)

    def __hash__(self) -> int:
        return hash((self._name, *vars(self).values()))

    def __str__(self) -> str:
        values = list(vars(self).values())
        if len(values) == 1 and type(values[0]) is int:
            return f"{self._name} {values[0]}"
        return f"{self._name} ({_show(values)})" if values else self._name

    def __repr__(self) -> str:
        return f"{type(self).__name__}({', '.join(map(repr, vars(self).values()))})"


class _Tally:
    """What the modifiers of one value do to one of its fields."""

    def __init__(self, owner: _Record, attribute: str) -> None:
        self.lines: list[tuple[_Modifier, str, Any]] = []
        for modifier in owner._extras.changers.get(attribute, ()):
            self._modifier = modifier
            getattr(modifier, f"_change_{attribute}")(owner, self)

    def set(self, value: object) -> None:
        self.lines.append((self._modifier, "=", value))

    def add(self, value: object) -> None:
        self.lines.append((self._modifier, "+=", value))

    def subtract(self, value: object) -> None:
        self.lines.append((self._modifier, "-=", value))

    def multiply(self, value: object) -> None:
        self.lines.append((self._modifier, "*=", value))

    def applied_to(self, value: Any, name: str) -> Any:
        if len(self.lines) == 1 and self.lines[0][1] == "=":
            return self.lines[0][2]
        settings = [(by, amount) for by, operator, amount in self.lines if operator == "="]
        for setter, setting in settings:
            value = settings[0][1]
            if setting != value:
                raise RuleError(
                    f"{settings[0][0]} sets {name} to {_show(value)}, "
                    f"but {setter} sets it to {_show(setting)}."
                )
        for _, operator, amount in self.lines:
            if operator in ("+=", "-="):
                value = value + amount if operator == "+=" else value - amount
        for _, operator, amount in self.lines:
            if operator == "*=":
                value = _limited(value * amount)
        return value


_Arrangement = tuple[
    tuple[_Modifier, ...], tuple[_Modifier, ...], Mapping[str, list[Any]], Mapping[str, list[Any]]
]
_ARRANGEMENTS: dict[tuple[object, ...], _Arrangement] = {}
_MOST_ARRANGEMENTS = 1024


def _arranged(modifiers: Iterable[_Modifier], owner: str) -> _Arrangement:
    """In order: as written, and as in force. Then those in force by field, and by event.

    In a fight the same few come and go, so the work is kept.
    """
    written = [*modifiers]
    key: tuple[object, ...] = ()
    for modifier in written:
        key += (type(modifier),)
        for value in vars(modifier).values():
            # Equal values of a kind may still be saved differently. What is kept keeps their ids.
            key += (value if type(value) in (int, str) else (_identity(value),),)
    if known := _ARRANGEMENTS.get(key):
        return known
    written.sort(key=_Modifier._place)
    in_force = _in_force(written, owner)
    changers: dict[str, list[_Modifier]] = {}
    handlers: dict[str, list[_Modifier]] = {}
    for modifier in in_force:
        for attribute in modifier._changes:
            changers.setdefault(attribute, []).append(modifier)
        for method in modifier._events:
            handlers.setdefault(method, []).append(modifier)
    if len(_ARRANGEMENTS) >= _MOST_ARRANGEMENTS:
        _ARRANGEMENTS.clear()
    found = _ARRANGEMENTS[key] = tuple(written), tuple(in_force), changers, handlers
    return found


def _in_force(written: list[_Modifier], owner: str) -> list[_Modifier]:
    """The written modifiers and those that they bring, in order."""
    placed: dict[tuple[int, tuple[str, ...]], _Modifier] = {}
    for modifier in written:
        if modifier._place() in placed:
            raise RuleError(f"{owner} has {modifier._name} twice. To replace it, use `gains`.")
        placed[modifier._place()] = modifier
    pending = list(written)
    while pending:
        for brought in pending.pop()._brings():
            if (there := placed.setdefault(brought._place(), brought)) is brought:
                pending.append(brought)
            elif there != brought and there not in written:
                raise RuleError(f"{owner} is brought both {there} and {brought}.")
    return [placed[place] for place in sorted(placed)]


def _once(fields: Callable[[], tuple[_Field, ...]]) -> Callable[[], tuple[_Field, ...]]:
    return lru_cache(fields)
