"""How much of what happened in a fight was down to the dice.

A roll's distance from its mean averages 0, whatever came before it. So any multiple of it can be
taken from what a move gained, and the move is judged as fairly as before. With the multiple that
such rolls are found to be worth, it is judged with much less noise.
"""

from __future__ import annotations

from collections import defaultdict
from collections.abc import Sequence
from dataclasses import dataclass, field
from functools import lru_cache
from math import sqrt
from statistics import fmean, pstdev
from typing import NamedTuple

from rulewright.runtime import Dice, Pool, Table

# What a roll is for is guessed from who last chose and what, how many rolls there have been since
# that or the last board, and whether the one before it was low, middling or high.
Purpose = tuple[str, int, int]
Roll = tuple[Purpose, float]  # with its distance from the mean, in standard deviations

_HIGH = 0.45  # a third of rolls are further up than this
_CAUTION = 25  # the rolls that it takes to half believe in what one purpose is worth


class WatchedTable(Table):
    """Notes the rolls of dice that don't explode."""

    __slots__ = ("_deed", "_last", "_made", "rolls")

    def __init__(self, seed: int) -> None:
        super().__init__(seed=seed)
        self.rolls: list[Roll] = []
        self.begin("")

    def begin(self, deed: str) -> int:
        """The next rolls are for this. Gives how many there have been."""
        self._deed, self._made, self._last = deed, 0, 0
        return len(self.rolls)

    def _note(self, total: int, mean: float, deviation: float) -> None:
        if deviation:
            distance = (total - mean) / deviation
            self.rolls.append(((self._deed, self._made, self._last), distance))
            self._made += 1
            self._last = (distance > _HIGH) - (distance < -_HIGH)

    def _one(self, sides: int) -> int:
        self._note(face := Table._one(self, sides), *_of_ordinary(1, sides))
        return face

    def _pair(self, sides: int) -> tuple[int, ...]:
        faces = Table._pair(self, sides)
        self._note(faces[0] + faces[1], *_of_ordinary(2, sides))
        return faces

    def _total(self, count: int, sides: int) -> int:
        self._note(total := Table._total(self, count, sides), *_of_ordinary(count, sides))
        return total

    def _sum(self, dice: Dice) -> int:
        return self._roll(dice).total

    def _roll(self, dice: Dice) -> Pool:
        pool = Table._roll(self, dice)
        self._note(pool.total, *_of_any(dice))
        return pool


@lru_cache(maxsize=256)
def _of_ordinary(count: int, sides: int) -> tuple[float, float]:
    """The mean and the standard deviation."""
    return count * (sides + 1) / 2, sqrt(count * (sides * sides - 1) / 12)


def _of_any(dice: Dice) -> tuple[float, float]:
    mean, variance = float(dice._bonus), 0.0
    for count, die in dice._groups:
        if die.depth:
            return 0.0, 0.0
        middle, deviation = _of_faces(die.faces)
        mean += count * die.sign * middle
        variance += count * deviation**2
    return mean, sqrt(variance)


@lru_cache(maxsize=256)
def _of_faces(faces: Sequence[int]) -> tuple[float, float]:
    return (
        _of_ordinary(1, len(faces)) if isinstance(faces, range) else (fmean(faces), pstdev(faces))
    )


class Worths(NamedTuple):
    """Of a standard deviation, to the first side, when the most is at stake."""

    of_purpose: dict[Purpose, float]
    of_deed: dict[tuple[str, int], float]

    def of(self, rolls: Sequence[Roll]) -> list[float]:
        """The luck of each."""
        known, rough = self.of_purpose.get, self.of_deed.get
        return [(known(why) or rough(why[:2], 0.0)) * distance for why, distance in rolls]


@dataclass
class Lessons:
    """For each purpose, the sums that give the slope of a round's news on such a roll."""

    sums: dict[Purpose, list[float]] = field(default_factory=dict)

    def observe(self, rolls: Sequence[Roll], stake: float, news: float) -> None:
        for purpose, distance in rolls:
            if (sums := self.sums.get(purpose)) is None:
                sums = self.sums[purpose] = [0.0, 0.0]
            sums[0] += stake * distance * news
            sums[1] += (stake * distance) ** 2

    def add(self, other: Lessons) -> None:
        for purpose, (product, square) in other.sums.items():
            sums = self.sums.setdefault(purpose, [0.0, 0.0])
            sums[0] += product
            sums[1] += square

    def fade(self, factor: float) -> None:
        for sums in self.sums.values():
            sums[:] = factor * sums[0], factor * sums[1]

    def worths(self) -> Worths:
        """A purpose that is seldom met leans on the others of its deed."""
        deeds: dict[tuple[str, int], list[float]] = defaultdict(lambda: [0.0, _CAUTION])
        for purpose, (product, square) in self.sums.items():
            deeds[purpose[:2]][0] += product
            deeds[purpose[:2]][1] += square
        rough = {deed: product / square for deed, (product, square) in deeds.items()}
        fine = {
            purpose: (product + _CAUTION * rough[purpose[:2]]) / (square + _CAUTION)
            for purpose, (product, square) in self.sums.items()
        }
        return Worths(fine, rough)
