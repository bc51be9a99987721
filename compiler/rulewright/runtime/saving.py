"""Saves the values of kinds as JSON, and opens them again."""

from __future__ import annotations

import json
from collections.abc import Mapping
from typing import Any, ClassVar, Self

from rulewright.runtime.accepting import _UNSET
from rulewright.runtime.labels import _label_key
from rulewright.runtime.limits import RuleError
from rulewright.runtime.modifiers import _Field, _Frozen, _Modifier
from rulewright.runtime.words import _plain
from rulewright.runtime.work import _VALUE_WORK, _spend, _too_deep

_FORMAT = 1  # of saved values and saved choices
_ENTRY = "@entry"


class _Saveable(_Frozen):
    __slots__ = ()

    _kind: ClassVar[Any]
    _kind_name: ClassVar[str]
    _modifier_classes: ClassVar[dict[str, type[_Modifier]]]

    @staticmethod
    def _fields() -> tuple[_Field, ...]:
        return ()

    def _given(self) -> dict[str, Any]:
        """What its constructor would take to build it again."""
        raise NotImplementedError

    def _as_json(self, saving: bool) -> dict[str, Any]:
        """As part of another value. An entry is marked, to be itself again even if it is edited."""
        key = self._kind.entries._key_of(self) if saving else None
        try:
            return ({_ENTRY: key} if key else {}) | self._to_fields(saving)
        except RecursionError:
            raise _too_deep() from None

    def _to_fields(self, saving: bool) -> dict[str, Any]:
        _spend(_VALUE_WORK)
        given = self._given()
        document = {"name": given["name"]}
        for field in self._fields():
            value = given[field.attribute] if saving else getattr(self, field.attribute)
            if value is not _UNSET:
                document[field.name] = _plain(value, saving)
        extras = {"modifiers": _plain(given["modifiers"], saving)}
        if saving:
            extras.update(about=given["about"], errata=dict(given["errata"]))
        return document | {key: value for key, value in extras.items() if value}

    def to_json(self) -> str:
        """What was written, as JSON text that `from_json` opens in this or any later release."""
        try:
            fields = self._to_fields(saving=True)
            return json.dumps({"format": _FORMAT, "kind": self._kind_name, "value": fields})
        except RecursionError:
            raise _too_deep() from None

    @classmethod
    def from_json(cls, saved: str | bytes | Mapping[str, Any]) -> Self:
        """A value from `to_json`, as text or already parsed. A missing field takes its default."""
        document = _read_saved(saved, cls._kind_name)
        if document.get("kind", cls._kind_name) != cls._kind_name:
            raise RuleError(f"This is a saved {document['kind']}, not a {cls._kind_name}.")
        return cls._from_fields(document.get("value"))

    @classmethod
    def _from_fields(cls, fields: Any) -> Self:
        attributes = {field.name: field.attribute for field in cls._fields()}
        attributes.update((name, name) for name in ("name", "about", "modifiers", "errata"))
        try:
            if _ENTRY in fields and fields[_ENTRY] in cls._kind.entries:
                entry: Self = cls._kind.entries[fields[_ENTRY]]
                return entry
            fields = {name: value for name, value in fields.items() if name != _ENTRY}
            for name in fields:
                if name not in attributes:
                    raise RuleError(f"A {cls._kind_name} has no field {name!r}.")
            given = {attributes[name]: value for name, value in fields.items()}
            given["modifiers"] = [cls._saved_modifier(each) for each in given.get("modifiers", ())]
            return cls(**given)
        except RuleError:
            raise
        except (TypeError, ValueError, AttributeError, KeyError, RecursionError) as error:
            raise RuleError(f"This is not a saved {cls._kind_name}: {error}.") from None

    @classmethod
    def _saved_modifier(cls, saved: Any) -> _Modifier:
        ((name, given),) = ({saved: {}} if isinstance(saved, str) else saved).items()
        if (sort := cls._modifier_classes.get(_label_key(name))) is None:
            raise RuleError(f"{cls._kind_name} has no modifier {name!r}.")
        attributes = {parameter.name: parameter.attribute for parameter in sort._parameters()}
        return sort(**{attributes[name]: value for name, value in given.items()})


def _read_saved(saved: Any, what: str) -> Mapping[str, Any]:
    """Saved JSON, if this release can read its format."""
    try:
        document = json.loads(saved) if isinstance(saved, str | bytes) else saved
    except (ValueError, RecursionError) as error:
        raise RuleError(f"This saved {what} is not JSON: {error}.") from None
    if not isinstance(document, Mapping) or type(document.get("format")) is not int:
        raise RuleError(f"This is not a saved {what}: it names no format.")
    if (number := document["format"]) > _FORMAT:
        raise RuleError(f"This {what} was saved in format {number}, by a later release.")
    return document
