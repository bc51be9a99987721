"""Dice that add further dice, as a blend of pools that add none, so that any can be kept.

Each die shows some faces that call for another, and then one that does not. The first sort are
listed, and the last are ordinary dice.
"""

from __future__ import annotations

from collections import Counter
from collections.abc import Callable, Hashable, Iterator, Sequence
from functools import cache

from rulewright.probability.dice import sums
from rulewright.probability.dice.tallies import Faces, Group
from rulewright.probability.ir.spread import Budget
from rulewright.runtime.dice import _Die

_Joining = Callable[[Faces, Faces], Faces]
# By the faces that called for more, and how many dice of each group then came to an end.
_Runs = Counter[tuple[Faces, tuple[int, ...]]]


def blend(
    groups: Sequence[tuple[int, _Die]], key: Callable[[Faces], Hashable], budget: Budget
) -> Iterator[tuple[list[Group], int]]:
    """Each pool and its weight. Faces that share a `key` are alike whatever is added to them."""
    standing_in: dict[Hashable, Faces] = {}

    @cache
    def joined(some: Faces, more: Faces) -> Faces:
        faces = tuple(sorted(some + more))
        budget.spend(5 + len(faces) / 5)
        return standing_in.setdefault(key(faces), faces)

    runs, ends = _Runs({((), ()): 1}), list[sums.Weights]()
    for count, die in groups:
        once = sums.of_die(die._replace(depth=0), budget)
        calling = {face: ways for face, ways in once.items() if face * die.sign in die.triggers}
        ends.append({face: ways for face, ways in once.items() if face not in calling})
        own = _of_one(die, calling, joined, budget)
        runs = _Runs({(faces, (*ended, 0)): ways for (faces, ended), ways in runs.items()})
        for _ in range(count):
            budget.spend(len(runs) * len(own) * (1 + die.depth / 100))
            before, runs = runs, _Runs()
            for (faces, (*others, ended)), ways in before.items():
                for (more, (last,)), share in own.items():
                    runs[joined(faces, more), (*others, ended + last)] += ways * share
            budget.hold(len(runs))
    for (faces, counts), ways in runs.items():
        shown = [Group({face: 1}, count) for face, count in Counter(faces).items()]
        yield [*shown, *(Group(*pair) for pair in zip(ends, counts, strict=True) if pair[1])], ways


def _of_one(die: _Die, calling: sums.Weights, joined: _Joining, budget: Budget) -> _Runs:
    sides, runs, going = len(die.faces), _Runs(), Counter[Faces]({(): 1})
    for left in range(die.depth, -1, -1):
        budget.spend(len(going) * len(calling))
        before, going = going, Counter()
        for faces, ways in before.items():
            if sum(calling.values()) < sides:
                runs[faces, (1,)] += ways * sides**left
            for face, share in calling.items():
                going[joined(faces, (face,))] += ways * share
    runs.update({(faces, (0,)): ways for faces, ways in going.items()})
    return runs
