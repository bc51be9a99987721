"""What rules can ask of a pool."""

from __future__ import annotations

from collections.abc import Container
from fractions import Fraction

from rulewright.runtime.dice import Dice, Pool
from rulewright.runtime.limits import RuleError


def _keep(pool: Pool, count: int, highest: bool) -> Pool:
    if count < 0:
        raise RuleError(f"There is no keeping {count} dice.")
    ranked = sorted(range(len(pool.faces)), key=pool.faces.__getitem__, reverse=highest)
    kept, dice = sorted(ranked[:count]), pool._each_die()
    faces = tuple(pool.faces[index] for index in kept)
    bonus = pool._dice._bonus
    groups = tuple((1, dice[index]) for index in kept)
    return Pool(faces, sum(faces) + bonus, Dice() + Dice(groups, bonus))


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
        again = Fraction(die.faces.count(max(die.faces)), sides) if die.depth else Fraction(0)
        throws = sum(again**depth for depth in range(die.depth + 1))
        total += count * die.sign * throws * Fraction(sum(die.faces), sides)
    return total.limit_denominator(10**12)
