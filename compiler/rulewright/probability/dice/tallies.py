"""Answers any questions about a pool at once, by dealing its dice from the highest face down."""

from __future__ import annotations

from collections.abc import Callable, Container, Iterator, Sequence
from itertools import product
from math import comb, prod
from typing import Any, NamedTuple

from rulewright.probability.dice.sums import Weights
from rulewright.probability.ir.spread import Budget

Faces = tuple[int, ...]
# How many dice of each group show a face, how many in all, how many are left, and in how many ways.
_Deal = tuple[Faces, int, Faces, int]


class Group(NamedTuple):
    """Dice that are alike, and next to each other in the pool."""

    die: Weights
    count: int  # type: ignore[assignment]


class Tally(NamedTuple):
    """A question about the dice from `start` up to `stop`, counted from the highest."""

    about: str
    start: int
    stop: int
    faces: Container[int]


# What each is at first, and what it becomes when so many more dice show a face.
_FOLDS: dict[str, tuple[Any, Callable[[Any, int, int], Any]]] = {
    "total": (0, lambda total, face, dice: total + face * dice),
    "count": (0, lambda count, face, dice: count + dice),
    "doubles": (False, lambda found, face, dice: found or dice > 1),
    "sets": ((), lambda sizes, face, dice: tuple(sorted((*sizes, dice)))),
    "values": ((), lambda runs, face, dice: (*runs, (face, dice))),
}


def tallied(
    groups: Sequence[Group], tallies: Sequence[Tally], budget: Budget
) -> Iterator[tuple[Faces, int]]:
    """One throw for each set of answers, with the weight of all that give those answers.

    A tally of the `bag` keeps apart any throws that differ in more than order.
    """
    bag = any(tally.about == "bag" for tally in tallies)
    if all(
        tally.about == "count" and tally.stop - tally.start == _size(groups) for tally in tallies
    ):
        groups = [Group(_coarse(group.die, tallies), group.count) for group in groups]
    size, counts = _size(groups), tuple(group.count for group in groups)
    first = () if bag else tuple(_FOLDS[tally.about][0] for tally in tallies)
    # From the dice left in each group and the answers so far, to a weight and one way there.
    states: dict[tuple[Faces, Any], list[Any]] = {(counts, first): [1, ()]}
    finished: dict[tuple[Faces, Any], list[Any]] = {}
    lowest = [min(group.die) for group in groups]
    for face in sorted({face for group in groups for face in group.die}, reverse=True):
        deals: dict[Faces, list[_Deal]] = {}
        following: dict[tuple[Faces, Any], list[Any]] = {}
        for (left, answers), (weight, dealt) in states.items():
            if left not in deals:
                deals[left] = _deals(groups, lowest, face, left, budget)
            budget.spend(len(deals[left]))
            placed = size - sum(left)
            for taken, dice, rest, ways in deals[left]:
                path, new, end = dealt, answers, placed + dice
                if dice:
                    path = (*dealt, (face, taken))
                    new = path if bag else _answered(answers, tallies, face, placed, end)
                into = finished if end == size else following
                into.setdefault((rest, new), [0, path])[0] += weight * ways
        states = following
    for weight, path in (finished or states).values():
        yield tuple([f for at in range(len(groups)) for f, n in path for _ in range(n[at])]), weight


def _answered(answers: Any, tallies: Sequence[Tally], face: int, first: int, end: int) -> Any:
    """The answers, once the dice from `first` up to `end` are known to show this face."""
    new = list(answers)
    for at, (about, start, stop, faces) in enumerate(tallies):
        dice = (end if end < stop else stop) - (first if first > start else start)
        if dice > 0 and (about != "count" or face in faces):
            new[at] = _FOLDS[about][1](new[at], face, dice)
    return tuple(new)


def ordered(groups: Sequence[Group], budget: Budget) -> Iterator[tuple[Faces, int]]:
    """Every throw, for a rule that cares which die shows what."""
    budget.spend(min(prod(len(group.die) ** group.count for group in groups), 2**62))
    for throw in product(*(group.die.items() for group in groups for _ in range(group.count))):
        yield tuple([face for face, _ in throw]), prod([ways for _, ways in throw])


def _deals(
    groups: Sequence[Group], lowest: Sequence[int], face: int, left: Faces, budget: Budget
) -> list[_Deal]:
    deals: list[_Deal] = [((), 0, (), 1)]
    for (die, _), last, held in zip(groups, lowest, left, strict=True):
        ways = die.get(face, 0)
        amounts = [held] if face == last else range(held + 1 if ways else 1)
        budget.spend(len(deals) * len(amounts) / 2)
        deals = [
            ((*taken, n), dice + n, (*rest, held - n), so_far * comb(held, n) * ways**n)
            for taken, dice, rest, so_far in deals
            for n in amounts
        ]
    return deals


def _size(groups: Sequence[Group]) -> int:
    return sum(group.count for group in groups)


def _coarse(die: Weights, tallies: Sequence[Tally]) -> Weights:
    """Where faces are only counted, one stands for all that are counted alike."""
    standing_in: dict[tuple[bool, ...], int] = {}
    merged: dict[int, int] = {}
    for face, ways in die.items():
        face = standing_in.setdefault(tuple(face in tally.faces for tally in tallies), face)
        merged[face] = merged.get(face, 0) + ways
    return merged
