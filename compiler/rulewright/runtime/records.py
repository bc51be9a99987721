"""The values of kinds."""

from __future__ import annotations

from builtins import id as _identity
from collections.abc import Iterable, Mapping, Sequence
from contextvars import ContextVar
from functools import lru_cache
from typing import Any, ClassVar, NamedTuple, Self

from rulewright.runtime.accepting import _UNSET, _accept
from rulewright.runtime.limits import RuleError
from rulewright.runtime.modifiers import (
    _MOST_ARRANGEMENTS,
    _arranged,
    _Field,
    _Modifier,
    _set,
    _Tally,
)
from rulewright.runtime.saving import _Saveable
from rulewright.runtime.work import (
    _FEW,
    _PART_WORK,
    _T,
    _VALUE_WORK,
    _scanned,
    _spend,
    _too_deep,
    _weighed,
)

_MOST_RECALLED = 64  # values of each kind

_Errata = Mapping[str, str] | Iterable[tuple[str, str]]


class _Breach(NamedTuple):
    """A condition that a value does not meet."""

    owner: _Record
    modifier: _Modifier | None
    condition: str
    message: str


# While this holds a list, breaches are gathered there and none is raised.
_BREACHES: ContextVar[list[_Breach] | None] = ContextVar("breaches", default=None)


class _Extras:
    """What a value has besides its fields, in one piece so that a copy can share it.

    Two values that share one differ only by what rules have assigned, unless `_make` made them.
    """

    __slots__ = ("about", "changers", "errata", "in_force", "modifiers", "origin", "settled")

    def __init__(self, about: str, errata: tuple[tuple[str, str], ...]) -> None:
        self.about, self.errata = about, errata
        self.modifiers: tuple[_Modifier, ...] = ()
        self.in_force: tuple[_Modifier, ...] = ()  # with those that they bring
        self.changers: Mapping[str, list[_Modifier]] = {}
        self.origin = object()  # which stays when the modifiers change
        self.settled: tuple[Any, ...] = ()  # the fields that go by nothing else, once known

    def changed(self, about: str, errata: tuple[tuple[str, str], ...]) -> _Extras:
        new = _Extras(about, errata)
        new.modifiers, new.in_force, new.changers = self.modifiers, self.in_force, self.changers
        return new


_NO_EXTRAS = _Extras("", ())
_REMODIFIED: dict[tuple[object, int], _Extras] = {}  # by origin, and the identity of `changers`
_NO_HANDLERS: Mapping[str, list[Any]] = {}


class _Record(_Saveable):
    """An immutable value of some kind, with each field's final value in a slot.

    A value is filled in as a draft, a subclass that allows assignment. Setting its `__class__`
    then freezes it, which is several times as quick as going round a frozen class.
    """

    __slots__ = ("_extras", "_handlers", "_hash", "_unchecked", "name")

    name: str
    _extras: _Extras
    _handlers: Mapping[str, list[Any]]
    _hash: int  # once it has been wanted
    _unchecked: bool  # a changed copy, whose conditions are yet to be checked

    _draft: ClassVar[Any]
    _built: ClassVar[dict[tuple[object, ...], tuple[Any, object]]]
    _bulky: ClassVar[tuple[str, ...]] = ()  # the fields that hold lists
    # For the story, by attribute: the words for what the board shows, and what it never does.
    _shown: ClassVar[Mapping[str, str]] = {}
    _tracks: ClassVar[tuple[str, ...]] = ()
    _unseen: ClassVar[tuple[str, ...]] = ()

    def __init_subclass__(cls, name: str | None = None) -> None:
        if name is not None:
            cls._kind, cls._kind_name, cls._modifier_classes = cls, name, {}
            cls._built = {}
            plain = {key: vars(object)[key] for key in ("__init__", "__setattr__", "__delattr__")}
            cls._draft = type(cls.__name__, (cls,), {"__slots__": (), **plain})
        elif "__setattr__" not in vars(cls):
            raise TypeError(f"{cls._kind_name} can't be subclassed; extend it in the rules.")

    @property
    def about(self) -> str:
        return self._extras.about

    @about.setter
    def about(self, about: str) -> None:
        self._extras = self._extras.changed(about, self.errata)

    @property
    def modifiers(self) -> tuple[_Modifier, ...]:
        """As written, in order of declaration."""
        return self._extras.modifiers

    @property
    def errata(self) -> tuple[tuple[str, str], ...]:
        """The conditions that are waived, and why."""
        return self._extras.errata

    @property
    def _in_force(self) -> tuple[_Modifier, ...]:
        return self._extras.in_force

    def _fill(self) -> None:
        """Give the fields that were left out their defaults."""

    def _resolve(self) -> None:
        """Work out the fields that follow others, or that modifiers change."""

    def _follow(self, old: Any) -> None:
        """The same for a copy of `old`, but only where its changes can reach."""

    def _check(self) -> None:
        """Report each of the kind's own conditions that is not met, here or in a part."""

    def _opened(self) -> Self:
        """A draft with the same content."""
        raise NotImplementedError

    def _take(self, given: Mapping[str, Any]) -> None:
        """Finish building a value from what a Python program gave."""
        _spend(_VALUE_WORK)
        _set(self, "__class__", self._draft)
        for attribute, name, shape, written in self._fields():
            value = given[attribute]
            # Most are defaults, and need no more than a look.
            is_plain = type(value) is shape and (shape is bool or not value)
            if not is_plain and value is not _UNSET:
                value = _accept(value, shape, name)
            setattr(self, written or attribute, value)
        self.name = _accept(given["name"], str, "name")
        try:
            errata = tuple(sorted(dict(given["errata"]).items()))
        except (TypeError, ValueError):
            raise RuleError("errata= takes a mapping from a condition to the reason.") from None
        self._extras = _Extras(_accept(given["about"], str, "about"), errata)
        self._handlers, self._unchecked = _NO_HANDLERS, False
        if given["modifiers"]:
            self._attach(given["modifiers"])
        self._fill()
        self._resolve()
        self.__class__ = self._kind
        self._verify()

    @classmethod
    def _recalled(cls, /, **given: Any) -> Self:
        """A new value, or the one that was lately built from the very same parts."""
        key = (*given, *[_identity(v) if isinstance(v, _Record) else v for v in given.values()])
        if (known := cls._built.get(key)) is None:
            known = cls(**given), given  # the parts are kept, so that no other takes their ids
            if len(cls._built) >= _MOST_RECALLED:
                cls._built.clear()
            if _BREACHES.get() is None:
                cls._built[key] = known
        value: Self = known[0]
        return value

    def _attach(self, modifiers: Iterable[_Modifier]) -> None:
        try:
            written = list(modifiers)
        except TypeError:
            raise RuleError(f"modifiers= takes a list, such as [{modifiers!r}].") from None
        for modifier in written:
            if not isinstance(modifier, _Modifier) or modifier._kind is not self._kind:
                raise RuleError(f"{modifier!r} is not a modifier of {self._kind_name}.")
        self._hold(written)

    def _hold(self, modifiers: Iterable[_Modifier]) -> None:
        written, in_force, changers, self._handlers = _arranged(modifiers, self.name)
        old = self._extras
        if (new := _REMODIFIED.get(key := (old.origin, _identity(changers)))) is None:
            new = _Extras(old.about, old.errata)
            new.modifiers, new.in_force, new.changers = written, in_force, changers
            new.origin = old.origin
            if len(_REMODIFIED) >= _MOST_ARRANGEMENTS:
                _REMODIFIED.clear()
            _REMODIFIED[key] = new
        self._extras = new

    def _settle(self, attribute: str, value: Any) -> Any:
        """A field's final value, from its written or default one."""
        if attribute not in self._extras.changers:
            return value
        field = _field_of(self._kind, attribute)
        changed = _Tally(self, attribute).applied_to(value, field.name)
        return _accept(changed, field.shape, field.name)

    def _verify(self) -> Self:
        try:
            self._check()
        except RecursionError:
            raise _too_deep() from None
        for modifier in self._extras.in_force:
            modifier._check(self)
        if self._unchecked:
            _set(self, "_unchecked", False)
        return self

    def _breach(self, modifier: _Modifier | None, condition: str, message: str) -> None:
        if (gathered := _BREACHES.get()) is not None:
            gathered.append(_Breach(self, modifier, condition, message))
        elif condition not in dict(self.errata):
            raise RuleError(message)

    def _waive(self, condition: str, why: str) -> None:
        """For an entry that nothing else has seen yet."""
        errata = tuple(sorted((*self.errata, (condition, why))))
        _set(self, "_extras", self._extras.changed(self.about, errata))

    def _remodified(self, modifiers: Iterable[_Modifier]) -> Self:
        _spend(_VALUE_WORK)
        copy = self._opened()
        copy._hold(modifiers)
        copy._follow(self)
        copy._unchecked, copy.__class__ = True, self._kind
        return copy

    def _with(self, modifier: _Modifier) -> Self:
        return self._remodified((*self.modifiers, modifier))

    def _gaining(self, modifier: _Modifier) -> Self:
        others = self._extras.modifiers
        if others:
            place = modifier._place()
            others = (*[each for each in others if each._place() != place],)
        return self._remodified((*others, modifier))

    def _counted_down(self, sort: type[_Modifier], /, **steps: int) -> Self:
        ((counter, step),) = steps.items()
        kept = [modifier for modifier in self.modifiers if type(modifier) is not sort]
        for modifier in self.modifiers:
            if type(modifier) is sort and (left := getattr(modifier, counter) - step) > 0:
                given = {p.attribute: getattr(modifier, p.attribute) for p in sort._parameters()}
                kept.append(sort(**given | {counter: left}))
        return self._remodified(kept)

    def _renamed(self, name: str) -> Self:
        return self if name == self.name else self.replace(name=name)

    def _without(self, sort: type[_Modifier], /, **arguments: object) -> Self:
        kept = [modifier for modifier in self.modifiers if not modifier._matches(sort, arguments)]
        return self if len(kept) == len(self.modifiers) else self._remodified(kept)

    def _has(self, sort: type[_Modifier], /, **arguments: object) -> bool:
        for modifier in self._extras.in_force:
            if type(modifier) is sort and modifier._matches(sort, arguments):
                return True
        return False

    def _written(self, field: _Field) -> Any:
        return getattr(self, field.written or field.attribute)

    def _given(self) -> dict[str, Any]:
        given = {field.attribute: self._written(field) for field in self._fields()}
        given.update(name=self.name, about=self.about, modifiers=self.modifiers, errata=self.errata)
        return given

    def replace(self, /, **changes: Any) -> Self:
        """A checked copy with other written values, `name`, `about` or `modifiers`."""
        given = self._given()
        for name in changes:
            if name not in given:
                raise RuleError(f"A {self._kind_name} has no field {name!r} that can be written.")
        return type(self)(**{**given, **changes})

    def _key(self) -> tuple[object, ...]:
        """What makes two values equal."""
        raise NotImplementedError

    def _weighed_key(self, other: object = None) -> tuple[object, ...]:
        """A list that the other shares takes no time to compare."""
        _spend(_PART_WORK)
        for attribute in self._bulky:
            if (items := getattr(self, attribute)) and items is not getattr(other, attribute, None):
                _weighed(items)
        return self._key()

    def __eq__(self, other: object) -> bool:
        if self is other or not isinstance(other, self._kind) or self.name != other.name:
            return self is other
        ours, theirs = self._extras, other._extras
        try:
            return (
                self._weighed_key(other) == other._key()
                and (ours.about, ours.errata) == (theirs.about, theirs.errata)
                and ours.modifiers == theirs.modifiers
            )
        except RecursionError:
            raise _too_deep() from None

    def __setstate__(self, state: tuple[None, Mapping[str, object]]) -> None:
        for slot, value in state[1].items():
            if slot != "_hash":  # which differs from one process to the next
                _set(self, slot, value)

    def __hash__(self) -> int:
        if (known := getattr(self, "_hash", None)) is None:
            try:
                known = hash((self.name, self._weighed_key(), self.modifiers))
            except RecursionError:
                raise _too_deep() from None
            if type(self) is self._kind:
                _set(self, "_hash", known)
        return known

    def __str__(self) -> str:
        return self.name

    def __repr__(self) -> str:
        fields = [f"{f.attribute}={getattr(self, f.attribute)!r}" for f in self._fields()]
        if self.modifiers:
            fields.append(f"modifiers={list(self.modifiers)}")
        return f"{type(self).__name__}({', '.join([f'name={self.name!r}', *fields])})"


@lru_cache(maxsize=1024)
def _field_of(kind: type[_Record], attribute: str) -> _Field:
    return next(field for field in kind._fields() if field.attribute == attribute)


def _handled(event: str, owners: Sequence[_Record]) -> bool:
    for owner in owners if len(owners) <= _FEW else _scanned(owners):
        if event in owner._handlers:
            return True
    return False


def _among(value: _Record, others: Sequence[_Record | None]) -> bool:
    """Most often it is the very same value, which is far quicker to tell."""
    for other in others if len(others) <= _FEW else _scanned(others):
        if other is value:
            return True
    for other in others:
        if other is not None and other.name == value.name and other == value:
            return True
    return False


def _any_unchecked(values: Sequence[_Record]) -> bool:
    for value in values:
        if value._unchecked:
            return True
    return len(values) > _FEW  # so that looking through many is paid for


def _verified(value: _T) -> _T:
    """A rule's result, once any changed copies in it have met their conditions."""
    if isinstance(value, _Record):
        if value._unchecked:
            value._verify()
    elif isinstance(value, tuple):
        if len(value) > _FEW:
            _spend(4 * len(value))
        for item in value:
            if item is not None and (type(item) is tuple or item._unchecked):
                _verified(item)
    return value
