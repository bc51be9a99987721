"""What rules can ask of a pool."""

from __future__ import annotations

from collections.abc import Container, Sequence
from fractions import Fraction

from rulewright.runtime.arithmetic import _limited
from rulewright.runtime.dice import Dice, Pool, _Die
from rulewright.runtime.limits import RuleError


def _pool(faces: Sequence[int], dice: Sequence[_Die], bonus: int) -> Pool:
    """Of a die for each face."""
    groups = tuple((1, die) for die in dice)
    return Pool(tuple(faces), sum(faces) + bonus, Dice() + Dice(groups, bonus))


def _keep(pool: Pool, count: int, highest: bool) -> Pool:
    if count < 0:
        raise RuleError(f"There is no keeping {count} dice.")
    ranked = sorted(range(len(pool.faces)), key=pool.faces.__getitem__, reverse=highest)
    kept, dice = sorted(ranked[:count]), pool._each_die()
    return _pool([pool.faces[at] for at in kept], [dice[at] for at in kept], pool._dice._bonus)


def _drop(pool: Pool, count: int = 1, *, highest: bool) -> Pool:
    if count < 0:
        raise RuleError(f"There is no dropping {count} dice.")
    return _keep(pool, max(0, len(pool.faces) - count), not highest)


def _join(first: Pool, second: Pool) -> Pool:
    return Pool(first.faces + second.faces, first.total + second.total, first._dice + second._dice)


def _sides(pool: Pool) -> tuple[int, ...]:
    return tuple(len(die.faces) for die in pool._each_die())


def _count(pool: Pool, wanted: Container[int]) -> int:
    return sum(face in wanted for face in pool.faces)


def _doubles(pool: Pool) -> bool:
    faces = pool.faces
    return faces[0] == faces[1] if len(faces) == 2 else len(set(faces)) < len(faces)


def _sets(pool: Pool) -> tuple[int, ...]:
    return tuple(sorted(map(pool.faces.count, set(pool.faces)), reverse=True))


def _average(dice: Dice) -> Fraction:
    total = Fraction(dice._bonus)
    for count, die in dice._groups:
        sides = len(die.faces)
        again = Fraction(sum(map(die.faces.count, die.triggers)) if die.depth else 0, sides)
        throws = sum(again**depth for depth in range(die.depth + 1))
        total += count * die.sign * throws * Fraction(sum(die.faces), sides)
    return total.limit_denominator(10**12)


def _set_faces(pool: Pool) -> tuple[int, ...]:
    faces = pool.faces
    return tuple(sorted(set(faces), key=lambda face: (faces.count(face), face), reverse=True))


def _chances(items: Sequence[object], weights: Sequence[int] | None) -> int:
    """The sides of the die that picks one of these."""
    if not items:
        raise RuleError("There is nothing to pick from an empty list.")
    if weights is None:
        return len(items)
    if len(weights) != len(items):
        raise RuleError(f"A list of {len(items)} can't be picked from by {len(weights)} weights.")
    if min(weights) < 0 or not any(weights):
        raise RuleError("No weight may be under 0, and at least one has to be over 0.")
    return _limited(sum(weights) + 1) - 1  # as the length of a range has to be under the limit
