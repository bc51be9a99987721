"""Labels: how they match, and the enums and scales that have them."""

from __future__ import annotations

import re
import unicodedata
from enum import IntEnum, StrEnum
from functools import lru_cache
from typing import ClassVar, Self, TypeVar

from rulewright.runtime.limits import RuleError

_MOST_KEPT = 256
_LOOSE_CHARACTERS = {
    **dict.fromkeys(map(ord, "-_\u00ad\u2010\u2011\u2012\u2013\u2014\u2212")),
    **dict.fromkeys(map(ord, "\u2018\u2019\u02bc\u00b4`"), "'"),
}


@lru_cache(maxsize=4096)
def _label_key(label: str) -> str:
    """What is left of a label without its case, spaces, hyphens and underscores."""
    if not label.isascii():
        label = unicodedata.normalize("NFKC", label.translate(_LOOSE_CHARACTERS))
    return "".join(label.casefold().translate(_LOOSE_CHARACTERS).split())


class _Enum(StrEnum):
    """Named values. Each is also its label, as a string."""

    @classmethod
    def _missing_(cls, value: object) -> Self:
        for member in cls:
            if isinstance(value, str) and _label_key(value) == _label_key(member):
                return member
        raise RuleError(f"{value!r} is not a {cls.__name__}; it could be {', '.join(cls)}.")


class _Scale(IntEnum):
    """Named steps. Any integer is on the scale, which runs past its ends."""

    __labels__: ClassVar[tuple[str, ...]]

    @classmethod
    def _missing_(cls, value: object) -> Self:
        if isinstance(value, int):
            beyond = int.__new__(cls, value)
            beyond._value_ = int(value)
            beyond._name_ = str(beyond)
            return beyond
        if isinstance(value, str):
            past = re.fullmatch(r"(.+)([-+]) ?([0-9]{1,19})", value)
            for label, member in zip(cls.__labels__, cls, strict=True):
                if _label_key(label) == _label_key(value):
                    return member
                if past and _label_key(label) == _label_key(past[1]):
                    return cls(member + int(past[2] + past[3]))
        known = ", ".join(cls.__labels__)
        raise RuleError(f"{value!r} is not a {cls.__name__}; it could be {known}.")

    def __str__(self) -> str:
        labels = self.__labels__
        place = int(self) - int(next(iter(type(self))))
        if place < 0:
            return f"{labels[0]} - {-place}"
        past = place - len(labels) + 1
        return f"{labels[-1]} + {past}" if past > 0 else labels[place]

    def __format__(self, spec: str) -> str:
        return format(int(self) if spec.endswith("d") else str(self), spec)

    def __reduce_ex__(self, protocol: object) -> tuple[type[Self], tuple[int]]:
        return type(self), (int(self),)


_S = TypeVar("_S", bound=_Scale)


class _Steps(dict[int, _S]):
    """A scale's values by number, which is several times as quick as calling its class."""

    def __init__(self, scale: type[_S]) -> None:
        self._scale = scale

    def __missing__(self, number: int) -> _S:
        value = self._scale(number)
        return self.setdefault(int(number), value) if len(self) < _MOST_KEPT else value
