"""Plays the encounters that a measure gives, with both sides taking the suggested answers."""

from __future__ import annotations

from collections.abc import Callable, Iterator, Sequence
from typing import NamedTuple, TypeVar

from rulewright.load import Program
from rulewright.play import Encounter
from rulewright.play.fixed_advice import FixedAdvice
from rulewright.runtime import RuleError, Table, _Record
from rulewright.runtime.choices import _Advice
from rulewright.runtime.encounters import _Referee

_T = TypeVar("_T")


class Ending(NamedTuple):
    """Enough of a fight to tell whether a change made any difference to it."""

    won: bool  # by the first side
    rounds: int
    tracks: list[object]


class _Obedient(_Referee):
    def __init__(self, fixed: FixedAdvice) -> None:
        super().__init__()
        self._fixed = fixed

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
        return self.advised(options, default, self._fixed.recalled(name, advice))[1]


def endings(
    encounters: Sequence[Encounter], numbers: range, fixed: FixedAdvice
) -> Iterator[Ending]:
    """The encounters take turns. A fight's number is its seed, so all meet the same dice."""
    for number in numbers:
        encounter, referee = encounters[number % len(encounters)], _Obedient(fixed)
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
