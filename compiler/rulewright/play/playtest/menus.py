"""What tactics call the options of a choice, so that it does not matter how they are ordered."""

from __future__ import annotations

import re
from collections.abc import Sequence
from dataclasses import dataclass
from functools import lru_cache
from typing import Any

from rulewright.play.playtest.roster import Roster
from rulewright.runtime import _Record, _show

# No label starts as these do.
MOST, LEAST, ZERO, BETWEEN, SELF = "\0most", "\0least", "\0zero", "\0between", "\0self"
ALLY, ENEMY = "\0ally ", "\0enemy "  # and then a role
NO_QUARRY = ENEMY + "as suggested"

_LEADS_ON = "…"  # such an option opens further questions, and is taken only if it is suggested
_MOST_OPTIONS = 200
_MOST_NUMBERS = 6  # of a long range, only so many are tried besides its top


@dataclass(eq=False)
class Menu:
    """Of one fighter."""

    keys: dict[int, str]  # by place
    places: dict[str, list[int]]  # by key; fighters who are alike share one
    distinct: tuple[str, ...]
    words: Sequence[str]
    enemies: list[str]  # those of the keys that are


class Menus:
    def __init__(self, roster: Roster) -> None:
        self._members = roster.members
        self._known: dict[object, Menu] = {}

    def of(self, who: str, side: str, options: Sequence[Any], labels: Sequence[str]) -> Menu:
        if len(labels) == len(options) and type(options[0]) is not bool:
            shown: Sequence[Any] = _without_asides(tuple(labels))
        elif isinstance(options, range) or type(options[0]) in (bool, int, str):
            shown = options
        else:
            shown = tuple(
                [option.name if isinstance(option, _Record) else option for option in options]
            )
        key = who, shown, type(shown[0])  # since 1 is equal to True
        if (menu := self._known.get(key)) is None:
            menu = self._known[key] = self._menu(who, side, shown)
        return menu

    def _menu(self, who: str, side: str, shown: Sequence[Any]) -> Menu:
        words = [_show(each) for each in shown[:_MOST_OPTIONS]]
        if isinstance(shown, range) or all(type(each) is int for each in shown):
            keys = _of_numbers(shown)
        else:
            keys = {place: self._key(who, side, word) for place, word in enumerate(words)}
        places: dict[str, list[int]] = {}
        for place, key in keys.items():
            if not key.endswith(_LEADS_ON):
                places.setdefault(key, []).append(place)
        enemies = [key for key in places if key.startswith(ENEMY)]
        return Menu(keys, places, tuple(sorted(places)), words, enemies)

    def _key(self, who: str, side: str, label: str) -> str:
        if (other := self._members.get(label)) is None:
            return label
        return SELF if label == who else (ALLY if other.side == side else ENEMY) + other.role


@lru_cache(maxsize=4096)
def _without_asides(labels: tuple[str, ...]) -> tuple[str, ...]:
    """Brackets at the end of a label hold news of the turn, such as a target's health."""
    return tuple([re.sub(r"(?<=\S) \([^()]*\)$", "", label) for label in labels])


def _of_numbers(numbers: Sequence[int]) -> dict[int, str]:
    """How much can be spent changes from turn to turn, but "the most" keeps its sense."""
    rising: Sequence[int] = range(len(numbers))
    if not isinstance(numbers, range):
        rising = sorted(rising, key=numbers.__getitem__)
    keys = {place: str(numbers[place]) for place in rising[:_MOST_NUMBERS]}
    return keys | {rising[0]: LEAST if numbers[rising[0]] else ZERO, rising[-1]: MOST}
