"""Plays an encounter to its end."""

from __future__ import annotations

from collections.abc import Callable, Mapping, Sequence
from typing import Any

from rulewright.runtime.accepting import _UNSET
from rulewright.runtime.choices import _Advice, _Choice, _offered
from rulewright.runtime.records import _Record
from rulewright.runtime.story import _Board
from rulewright.runtime.table import Table
from rulewright.runtime.work import _T

_MOST_ROUNDS = 200
_MOST_IDLE_ROUNDS = 50


class _Stalemate(Exception):
    """Nobody is getting anywhere."""


class _Labelled(_Choice):
    """A choice in an encounter, whose rule may have words of its own for the options."""

    words: Sequence[str] = ()

    @property
    def labels(self) -> list[str]:
        return list(self.words) if len(self.words) == len(self.options) else super().labels


class _Referee(_Board):
    """Knows who is on which side, counts the rounds, and puts choices to the table."""

    def __init__(self) -> None:
        super().__init__()
        self.dry = Table(seed=0)  # for suggestions: unheard, and with dice of its own
        self.sides: dict[str, str] = {}  # by name
        self.rounds = 0
        self._idle = 0
        self._last: tuple[Any, ...] = ()

    def seat(self, encounter: _Record, sides: Mapping[str, str]) -> Any:
        """The encounter with its repeated names numbered. `sides` has each side's attribute."""
        given = {side: getattr(encounter, attribute) for side, attribute in sides.items()}
        members = {side: _as_list(value) for side, value in given.items()}
        names = [each.name for listed in members.values() for each in listed]
        changes = {}
        for side, listed in members.items():
            seated = []
            for each in listed:
                name, number = each.name, 0
                while names.count(name) > (name == each.name) or name in self.sides:
                    number += 1
                    name = f"{each.name} {number}"
                seated.append(each._renamed(name))
                self.sides[name] = side
            self.values += tuple(seated)
            if seated != list(listed):
                changes[sides[side]] = seated if isinstance(given[side], tuple) else seated[0]
        return encounter.replace(**changes) if changes else encounter

    def side_of(self, value: object) -> str | None:
        """One who joins later is on the side that its own field of that name gives."""
        if not isinstance(value, _Record):
            return value if isinstance(value, str) and value in self.sides.values() else None
        side = self.sides.get(value.name) or getattr(value, "side", None)
        return None if side is None else str(side)

    def show(self, shown: _T, correctable: bool) -> _T:
        self.place(shown)
        if self.begins_round(shown):
            self._idle = self._idle + 1 if self.values == self._last else 0
            self._last = self.values
            if self._idle >= _MOST_IDLE_ROUNDS or self.rounds >= _MOST_ROUNDS:
                raise _Stalemate
            self.rounds += 1
        return shown

    def begins_round(self, shown: Any) -> bool:
        """Where values are shown one by one, the first of them does."""
        first = next(iter(self.sides), None)
        if isinstance(shown, tuple):
            return first is None or any(each.name in self.sides for each in shown)
        return first in (None, shown.name)

    def advised(
        self, options: Sequence[_T], default: _T, advice: _Advice | None
    ) -> tuple[Sequence[str], _T, bool]:
        """A choice's labels if it has any, the option to suggest, and whether it goes unasked."""
        if advice is None:
            return (), default, False
        self.dry._steps = 0
        labels, suggestion, unasked = advice(self.dry)
        # To test a range for anything but a number would be to look through all of it.
        is_sought = suggestion is not _UNSET and not (suggestion is None and type(options) is range)
        is_option = is_sought and suggestion in options
        return labels or (), suggestion if is_option else default, unasked

    def decide(
        self,
        table: Table,
        name: str,
        by: object,
        options: Sequence[_T],
        default: _T,
        prompt: Callable[[], str] | str,
        advice: _Advice | None,
    ) -> _T:
        labels, suggestion, unasked = self.advised(options, default, advice)
        if unasked or not (table._open or table._chooser or table._ask):
            return suggestion
        choice = _Labelled(*_offered(name, by, options, suggestion, prompt))
        choice.words = labels
        return options[table._answer(choice)]


def _encounter(
    table: Table,
    play: Callable[[Table, Any], str | None],
    encounter: _Record,
    sides: Mapping[str, str],
    referee: _Referee | None = None,
) -> str | None:
    """The side that wins, or None."""
    referee = table._board = table._referee = referee or _Referee()
    table._unasked, referee.dry._watched = False, referee
    try:
        winner = play(table, referee.seat(encounter, sides))
        ending = _victory(winner, referee) if winner else "The fight ends undecided."
    except _Stalemate:
        winner = None
        ending = f"Nobody has won in {referee.rounds} rounds, so the fight ends undecided."
    finally:
        table._referee = referee.dry._watched = None  # no cycle keeps the fight in memory
    if table._story:
        table._story.say(ending)
    return winner


def _as_list(value: Any) -> tuple[Any, ...]:
    return value if isinstance(value, tuple) else () if value is None else (value,)


def _victory(winner: str, referee: _Referee) -> str:
    if winner not in referee.sides.values():
        return f"{winner} wins."
    verb = "win" if winner.endswith("s") and not winner.endswith("ss") else "wins"
    return f"The {winner.replace('_', ' ')} {verb}."
