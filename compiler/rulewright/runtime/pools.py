"""The pool that a roll gives, and what rules can ask of it."""

from __future__ import annotations

from collections.abc import Container, Sequence
from fractions import Fraction
from functools import lru_cache

from rulewright.runtime.arithmetic import _limited
from rulewright.runtime.dice import Dice, _Die, _limit_dice, _test_work
from rulewright.runtime.limits import RuleError
from rulewright.runtime.work import (
    _FEW,
    _scanned,
    _spend,
)


class Pool:
    """One roll: the `faces` that came up, and their `total` with any flat bonus."""

    __slots__ = ("_dice", "faces", "total")

    def __init__(self, faces: tuple[int, ...], total: int, dice: Dice) -> None:
        self.faces = faces
        self.total = total
        self._dice = dice

    def _each_die(self) -> list[_Die]:
        _spend(8 * len(self.faces))
        return [die for count, die in self._dice._groups for _ in range(count)]

    # Rules ask these of the pool itself, so that the odds can put a faceless one in its place.

    def _count(self, wanted: Container[int]) -> int:
        if isinstance(wanted, tuple) and len(wanted) == 1 and len(self.faces) <= _FEW:
            return self.faces.count(wanted[0])
        _spend(len(self.faces) * _test_work(wanted))
        count = 0
        for face in self.faces:
            if face in wanted:
                count += 1
        return count

    def _showing(self, face: int) -> int:
        """A count that the roll has paid for."""
        return self.faces.count(face)

    def _highest(self) -> int:
        return max(_scanned(self.faces)) if self.faces else 0

    def _lowest(self) -> int:
        return min(_scanned(self.faces)) if self.faces else 0

    def _doubles(self) -> bool:
        faces = self.faces
        return faces[0] == faces[1] if len(faces) == 2 else len(set(_scanned(faces))) < len(faces)

    def _sets(self) -> tuple[int, ...]:
        _spend(len(self.faces) * len(shown := set(self.faces)))
        return tuple(sorted(map(self.faces.count, shown), reverse=True))

    def _keep(self, count: int, highest: bool) -> Pool:
        if count < 0:
            raise RuleError(f"There is no keeping {count} dice.")
        ranked = sorted(range(len(self.faces)), key=self.faces.__getitem__, reverse=highest)
        kept, dice = sorted(ranked[:count]), self._each_die()
        return _pool([self.faces[at] for at in kept], [dice[at] for at in kept], self._dice._bonus)

    def _drop(self, count: int = 1, *, highest: bool) -> Pool:
        if count < 0:
            raise RuleError(f"There is no dropping {count} dice.")
        return self._keep(max(0, len(self.faces) - count), not highest)

    def __int__(self) -> int:
        return self.total

    def __eq__(self, other: object) -> bool:
        _spend(8 + len(self.faces))
        return isinstance(other, Pool) and (self.faces, self._dice) == (other.faces, other._dice)

    def __hash__(self) -> int:
        return hash(self.faces)

    def __repr__(self) -> str:
        return f"Pool(faces={self.faces}, total={self.total})"


def _pool(faces: Sequence[int], dice: Sequence[_Die], bonus: int) -> Pool:
    """Of a die for each face."""
    _spend(8 * len(dice))
    _limit_dice(len(dice))
    groups: list[tuple[int, _Die]] = []
    for die in dice:
        alike = groups.pop()[0] if groups and groups[-1][1] == die else 0
        groups.append((alike + 1, die))
    return Pool(tuple(faces), sum(faces) + bonus, Dice(tuple(groups), bonus))


def _join(first: Pool, second: Pool) -> Pool:
    _spend(len(first.faces) + len(second.faces))
    return Pool(first.faces + second.faces, first.total + second.total, first._dice + second._dice)


def _sides(pool: Pool) -> tuple[int, ...]:
    return tuple(len(die.faces) for die in pool._each_die())


@lru_cache(maxsize=256)
def _average(dice: Dice) -> Fraction:
    total = Fraction(dice._bonus)
    for count, die in dice._groups:
        sides = len(die.faces)
        _spend(sides * (1 + len(die.on)) + 200 * (1 + die.depth))
        again = Fraction(sum(map(die.faces.count, die.triggers)) if die.depth else 0, sides)
        throws = sum(again**depth for depth in range(die.depth + 1))
        total += count * die.sign * throws * Fraction(sum(die.faces), sides)
    return total.limit_denominator(10**12)


def _set_faces(pool: Pool) -> tuple[int, ...]:
    faces = pool.faces
    _spend(len(faces) * len(shown := set(faces)))
    return tuple(sorted(shown, key=lambda face: (faces.count(face), face), reverse=True))


def _chances(items: Sequence[object], weights: Sequence[int] | None) -> int:
    """The sides of the die that picks one of these."""
    if not items:
        raise RuleError("There is nothing to pick from an empty list.")
    if weights is None:
        return len(items)
    if len(weights) != len(items):
        raise RuleError(f"A list of {len(items)} needs as many weights, not {len(weights)}.")
    _spend(4 * len(weights))
    if min(weights) < 0 or not any(weights):
        raise RuleError("No weight may be under 0, and at least one has to be over 0.")
    return _limited(sum(weights) + 1) - 1  # as the length of a range has to be under the limit
