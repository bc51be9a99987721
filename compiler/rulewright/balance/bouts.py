"""Plays the encounters that a measure gives, with both sides taking the suggested answers."""

from __future__ import annotations

from collections.abc import Iterator, Sequence
from typing import NamedTuple

from rulewright.load import Program
from rulewright.play import Encounter
from rulewright.runtime import RuleError, Table, _Record
from rulewright.runtime.encounters import _Referee


class Ending(NamedTuple):
    """Enough of a fight to tell whether a change made any difference to it."""

    won: bool  # by the first side
    rounds: int
    tracks: list[object]


def endings(encounters: Sequence[Encounter], numbers: range) -> Iterator[Ending]:
    """The encounters take turns. A fight's number is its seed, so all meet the same dice."""
    for number in numbers:
        encounter, referee = encounters[number % len(encounters)], _Referee()
        try:
            winner = encounter.run(Table(seed=number), referee)
        except RuleError as error:
            raise RuleError(f"A fight fails{_where(encounter.program, error)}: {error}") from None
        yield Ending(winner == encounter.sides[0], referee.rounds, _tracks(referee.values))


def _tracks(board: Sequence[_Record]) -> list[object]:
    return [getattr(value, track) for value in board for track in value._tracks]


def _where(program: Program, error: RuleError) -> str:
    place = program.place_of(error)
    return f" at {place.source.path}:{place.position[0]}" if place else ""
