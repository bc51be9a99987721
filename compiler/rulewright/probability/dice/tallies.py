"""Answers any questions about a pool at once, by dealing its dice from the highest face down."""

from __future__ import annotations

from collections.abc import Callable, Container, Iterator, Sequence
from itertools import groupby, product
from math import comb, prod
from operator import sub
from typing import Any, NamedTuple

from rulewright.probability.dice.sums import Weights
from rulewright.probability.ir.spread import Budget, Values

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
    top: int | None = None


class Tallied(NamedTuple):
    answers: Values
    weight: int
    deals: Any  # one way to those answers: a face, how many of each group show it, and so on

    def faces(self) -> Faces:
        steps, deals = [], self.deals
        while deals:
            faces, taken, deals = deals
            steps.append((faces, taken))
        shown: list[int] = []
        for group in range(len(steps[0][0]) if steps else 0):
            own: list[int] = []
            for faces, taken in steps:
                own += [faces[group]] * taken[group]
            shown += sorted(own)
        return tuple(shown)


def _largest(sets: Values, more: Any, top: int | None) -> Values:
    return tuple(sorted((*sets, more), reverse=True)[:top])


# What each is at first, and what it becomes when so many more dice show a face.
_FOLDS: dict[str, tuple[Any, Callable[[Any, int, int, int | None], Any]]] = {
    "total": (0, lambda total, face, dice, top: total + face * dice),
    "count": (0, lambda count, face, dice, top: count + dice),
    "size": (0, lambda count, face, dice, top: count + dice),
    "doubles": (False, lambda found, face, dice, top: found or dice > 1),
    "sets": ((), lambda sets, face, dice, top: _largest(sets, dice, top)),
    "set_faces": ((), lambda sets, face, dice, top: _largest(sets, (dice, face), top)),
    "sides": ((), lambda digits, digit, dice, top: tuple(sorted(digits + (digit,) * dice))),
    "values": ((), lambda runs, face, dice, top: (*runs, (face, dice))),
}


def with_sides(
    groups: Sequence[Group], tallies: Sequence[Tally], earlier_is_higher: bool, budget: Budget
) -> list[tuple[Faces, int]]:
    """A throw for each set of answers, where some are the `sides` of the dice that are kept.

    Each face gets a last digit that names its group, and so breaks ties as keeping does.
    """
    base = len(groups)
    digits = range(base)[:: -1 if earlier_is_higher else 1]
    marked = [
        Group({face * base + digit: ways for face, ways in die.items()}, count)
        for (die, count), digit in zip(groups, digits, strict=True)
    ]
    found = tallied(marked, tallies, budget, base)
    return [(tuple([face // base for face in each.faces()]), each.weight) for each in found]


def tallied(
    groups: Sequence[Group], tallies: Sequence[Tally], budget: Budget, base: int = 1
) -> list[Tallied]:
    """Each set of answers, with the weight of all the throws that give it."""
    size, counts = sum(group.count for group in groups), tuple(group.count for group in groups)
    if all(tally.about == "count" and tally.stop - tally.start == size for tally in tallies):
        groups = [Group(coarse(group.die, tallies), group.count) for group in groups]
    elif any(tally[:3] == ("values", 0, size) for tally in tallies):
        budget.listing(max(map(_bags_of, groups), default=0))
    # It deals from the end that the questions are nearer to, and stops once it is past them all.
    rising = size - min((t.start for t in tallies), default=0) < max(
        (t.stop for t in tallies), default=0
    )
    if rising:
        tallies = [t._replace(start=size - t.stop, stop=size - t.start) for t in tallies]
    enough = max((tally.stop for tally in tallies), default=size)
    first = tuple(_FOLDS[tally.about][0] for tally in tallies)
    # From the dice left in each group and the answers so far, to a weight and one way there.
    states: dict[tuple[Faces, Any], list[Any]] = {(counts, first): [1, ()]}
    finished: dict[Any, list[Any]] = {}
    last = [(max if rising else min)(group.die) for group in groups]
    beyond = [sum(group.die.values()) for group in groups]  # the weight of the faces to come
    for face in sorted({face for group in groups for face in group.die}, reverse=not rising):
        beyond = [ways - group.die.get(face, 0) for ways, group in zip(beyond, groups, strict=True)]
        deals: dict[Faces, list[_Deal]] = {}
        answered: dict[tuple[Any, int, int], Any] = {}
        following: dict[tuple[Faces, Any], list[Any]] = {}
        shown, shows = (face,) * len(groups), divmod(face, base)
        for (left, answers), (weight, path) in states.items():
            if left not in deals:
                deals[left] = _deals(groups, beyond, face, left, enough - size + sum(left), budget)
            budget.spend(len(deals[left]) / 2)
            placed = size - sum(left)
            for taken, dice, rest, ways in deals[left]:
                new = answers
                if dice and (new := answered.get(key := (answers, placed, dice))) is None:
                    new = answered[key] = _answered(answers, tallies, shows, placed, placed + dice)
                if placed + dice < enough:
                    if state := following.get((rest, new)):
                        state[0] += weight * ways
                    else:
                        following[rest, new] = [
                            weight * ways,
                            (shown, taken, path) if dice else path,
                        ]
                elif state := finished.get(new):
                    state[0] += weight * ways
                else:
                    finished[new] = [weight * ways, (shown, taken, (last, rest, path))]
            budget.hold(len(following) + len(finished))
        states = following
    if not groups:
        return [Tallied(first, 1, ())]
    return [Tallied(answers, *state) for answers, state in finished.items()]


def answers_of(faces: Faces, tallies: Sequence[Tally]) -> Values:
    answers, placed = tuple(_FOLDS[tally.about][0] for tally in tallies), 0
    for face, run in groupby(sorted(faces, reverse=True)):
        answers = _answered(answers, tallies, (face, 0), placed, placed := placed + len(list(run)))
    return answers


def _answered(
    answers: Any, tallies: Sequence[Tally], shows: tuple[int, int], first: int, end: int
) -> Any:
    """The answers, once the dice from `first` up to `end` are known to show a face and digit."""
    new, (face, digit) = list(answers), shows
    for at, (about, start, stop, faces, top) in enumerate(tallies):
        dice = (end if end < stop else stop) - (first if first > start else start)
        if dice > 0 and (about != "count" or face in faces):
            new[at] = _FOLDS[about][1](new[at], digit if about == "sides" else face, dice, top)
    return tuple(new)


def ordered(groups: Sequence[Group], budget: Budget) -> Iterator[tuple[Faces, int]]:
    """Every throw, for a rule that cares which die shows what."""
    budget.listing(throws := prod(len(group.die) ** group.count for group in groups))
    budget.spend(throws)
    for throw in product(*(group.die.items() for group in groups for _ in range(group.count))):
        yield tuple([face for face, _ in throw]), prod([ways for _, ways in throw])


def bags(groups: Sequence[Group], budget: Budget) -> list[tuple[Faces, int]]:
    """Every throw, but for the order of dice that are alike."""
    size, number = sum(group.count for group in groups), prod(map(_bags_of, groups))
    budget.listing(number * (1 + size // 20))
    budget.spend(number * (1 + size / 20))
    throws: list[tuple[Faces, int]] = [((), 1)]
    for die, count in groups:
        by_size: list[list[tuple[Faces, int]]] = [[((), 1)], *([] for _ in range(count))]
        for at, (face, ways) in enumerate(sorted(die.items()), 1):
            for dice in [count] if at == len(die) else range(count, 0, -1):
                for n in range(1, dice + 1):
                    more, share = (face,) * n, comb(dice, n) * ways**n
                    by_size[dice] += [(faces + more, w * share) for faces, w in by_size[dice - n]]
        throws = [(faces + more, w * ways) for faces, w in throws for more, ways in by_size[count]]
    return throws


def _bags_of(group: Group) -> int:
    return comb(len(group.die) + group.count - 1, group.count)


def _deals(
    groups: Sequence[Group],
    beyond: Sequence[int],
    face: int,
    left: Faces,
    enough: int,
    budget: Budget,
) -> list[_Deal]:
    """Deals of `enough` dice all end the tally alike, so one stands for them."""
    deals: list[_Deal] = [((), 0, (), 1)]
    most, every_way = list[int](), 1
    for (die, _), later, held in zip(groups, beyond, left, strict=True):
        ways = die.get(face, 0)
        most.append(held if ways else 0)
        every_way *= (ways + later) ** held
        if not most[-1]:
            deals = [((*taken, 0), dice, (*rest, held), w) for taken, dice, rest, w in deals]
            continue
        amounts = range(0 if later else held, min(held + 1, enough))
        budget.spend(len(deals) * len(amounts) / 3)
        deals = [
            ((*taken, n), dice + n, (*rest, held - n), so_far * comb(held, n) * ways**n)
            for taken, dice, rest, so_far in deals
            for n in amounts
            if dice + n < enough
        ]
    if sum(most) >= enough:
        short = sum([ways * prod(map(pow, beyond, rest)) for _, _, rest, ways in deals])
        deals.append((tuple(most), sum(most), tuple(map(sub, left, most)), every_way - short))
    return deals


def coarse(die: Weights, tallies: Sequence[Tally]) -> Weights:
    """Where faces are only counted, one stands for all that are counted alike."""
    standing_in: dict[tuple[bool, ...], int] = {}
    merged: dict[int, int] = {}
    for face, ways in die.items():
        face = standing_in.setdefault(tuple([face in tally.faces for tally in tallies]), face)
        merged[face] = merged.get(face, 0) + ways
    return merged
