"""The rolls of one attempt, in the order that diagrams ask about them."""

from __future__ import annotations

from collections import Counter
from collections.abc import Callable, Iterable, Sequence
from itertools import count
from typing import Any

from rulewright import model
from rulewright.probability.diagrams.diagram import (
    Diagram,
    Flat,
    Level,
    Source,
    combined,
    leaves_of,
    of_level,
)
from rulewright.probability.diagrams.sweeping import Row, by_level, swept
from rulewright.probability.diagrams.weighing import shares, weighed
from rulewright.probability.ir.spread import Budget

Sites = frozenset[model.Expr]  # rolls, draws and the like, where they are written
NO_SITES: Sites = frozenset()

FACES = "faces"  # of a pool whose total was asked for first
ORDER = "order"  # which die or card is which
WHOLE = "whole"  # every field of a card
SIDE_BY_SIDE = None, "side by side"  # pools are read against each other, face by face

_SEVERAL_FACES = 3


class Unsuited(Exception):
    """The rule does something that diagrams don't, such as to fail or to roll without end."""


class Finer(Exception):
    """It has to start again and tell more apart. It has each site, with what is needed of it."""


def require(sites: Sites, need: object) -> None:
    if sites:
        raise Finer(*[(site, need) for site in sites])


def require_each_die(sites: Sites) -> None:
    """Where each item leads to rolls of its own, which then go beside it and not after them all."""
    require(frozenset([each for each in sites if not isinstance(each, model.Builtin)]), ORDER)


class Space:
    def __init__(self, budget: Budget, needs: set[tuple[Any, object]]) -> None:
        self.budget, self.needs = budget, needs
        self.clock = count()
        self._blocks: list[int] = []  # of pools and hands
        self._crossed: set[int] = set()  # faces that have been read alone against another pool

    def one_of(
        self, outcomes: Sequence[tuple[Any, int]], born: int | None = None, after: Flat = None
    ) -> Flat:
        """A new roll, with the weight of each value. It goes just `after` what calls for it."""
        values, ways = zip(*outcomes, strict=True)
        now = next(self.clock)
        self.budget.spend(3 + len(values) / 4)
        source = Source(now if born is None else born)
        last = after.levels[-1] if type(after) is Diagram else None
        rank = (last.rank[0], now) if last and not last.source.sizes else (now,)
        return of_level(Level(source, rank, [()] * len(values), ways), [*values])

    def first_of_all(self, ways: int) -> Flat:
        """A number under this at random, which is asked about before any roll."""
        now = next(self.clock)
        return of_level(Level(Source(now), (-1, now), [()] * ways, [1] * ways), [*range(ways)])

    def block(self) -> int:
        """The place of a new pool or hand."""
        if not (self._blocks and SIDE_BY_SIDE in self.needs):
            self._blocks.append(next(self.clock))
        return self._blocks[-1]

    def levels(self, source: Source, block: int, faces: dict[int, int]) -> list[Level]:
        """One for each face, given the weight of each. The highest is asked about first."""
        source.ways, now, size = sum(faces.values()), next(self.clock), sum(source.sizes)
        most = {ways: min(ways, size) if source.is_deck else size for ways in faces.values()}
        self.budget.spend(len(faces) * (3 + size / 4) + 2 ** len(source.sizes))
        options = {each: shares(source.sizes, each) for each in {*most.values()}}
        return [
            Level(source, (block, -face, now), options[most[ways]], [ways])
            for face, ways in faces.items()
        ]

    def apply(self, function: Callable[..., object], *operands: Flat) -> Flat:
        if self._blocks[1:]:
            self._mind_the_order(operands)
        return combined(function, operands, self.budget)

    def folded(self, step: Callable[..., object], start: Flat, rows: Iterable[Any]) -> Flat:
        """For a step that gives the same in any order, so that the topmost rows can go first."""
        return self.stepped(step, start, sorted(rows, key=depth))

    def stepped(self, step: Callable[..., Any], start: Flat, rows: Sequence[Row]) -> Flat:
        """Its states are numbers, truths and the like, and never records."""
        first = next((at for at, row in enumerate(rows) if depth(row)), 0)
        for at, row in enumerate(rows):
            if at == first and rows[at + 1 :] and (groups := by_level(start, rows[at:])):
                return swept(step, start, groups, self.budget)
            start = self.apply(step, start, *row)
        return start

    def both(self, first: Flat, second: Flat) -> Flat:
        """The first where the second is true, and elsewhere 0."""
        if type(second) is not Diagram:
            return first if second else 0
        if type(first) is not Diagram and not first:
            return 0
        return self.apply(_both, first, second)

    def weights(self, value: Flat) -> list[tuple[Any, int]]:
        """Of each value that can come up."""
        weights = weighed(value, self.budget) if type(value) is Diagram else [1]
        return [pair for pair in zip(leaves_of(value), weights, strict=True) if pair[1]]

    def _mind_the_order(self, operands: Sequence[Flat]) -> None:
        """Pools follow one another, unless one face after another is set against a second pool."""
        spans = [
            {level.rank[:2] for level in each.levels if level.rank[0] in self._blocks}
            for each in operands
            if type(each) is Diagram
        ]
        blocks = [Counter([block for block, _ in each]) for each in spans]
        if sum([len(each) > 1 for each in blocks]) > 1:
            for faces, counts in zip(spans, blocks, strict=True):
                self._crossed.update(face for block, face in faces if counts[block] == 1)
            if len(self._crossed) >= _SEVERAL_FACES:
                raise Finer(SIDE_BY_SIDE)


def depth(row: Iterable[Any]) -> tuple[int, ...]:
    """The rank of the last level that any of these values depends on."""
    return max([each.levels[-1].rank for each in row if type(each) is Diagram], default=())


def _both(first: int, second: object) -> int:
    return first if second else 0
