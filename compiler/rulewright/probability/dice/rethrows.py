"""What is thrown of an ordinary pool that is rerolled or exploded."""

from __future__ import annotations

from collections.abc import Container

from rulewright.runtime import Pool
from rulewright.runtime.dice import _Die


def blanked(pool: Pool, on: Container[int]) -> Pool:
    """With one face for all that are about to be thrown again, so that more pools are alike."""
    faces = [
        next((each for each in die.faces if each in on), face) if face in on else face
        for face, die in zip(pool.faces, pool._each_die(), strict=False)
    ]
    return Pool(tuple(faces), pool.total, pool._dice)


def rerolled(
    pool: Pool, on: Container[int], most: int | None = None
) -> list[tuple[int, _Die | None]]:
    """For each die, what it keeps and what is thrown on top of that."""
    again = [at for at, face in enumerate(pool.faces) if face in on]
    places = set(again if most is None else again[: max(most, 0)])
    return [
        (0, die) if at in places else (pool.faces[at], None)
        for at, die in enumerate(pool._each_die())
    ]


def exploded(
    pool: Pool, depth: int, on: Container[int] | None = None
) -> list[tuple[int, _Die | None]]:
    dice = [die.exploding(depth, on) for die in pool._each_die()]
    return [
        (
            face,
            die._replace(depth=depth - 1)
            if die.depth and face * die.sign in die.triggers
            else None,
        )
        for face, die in zip(pool.faces, dice, strict=True)
    ]
