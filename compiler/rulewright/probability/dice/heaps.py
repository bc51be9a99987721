"""A pool, a hand of cards or a list of like rolls, of which only so much has been seen.

A heap says how many of its items come from each lot: three dice that show under 5, say, and two
that show 5 or 6. Looking at it splits a lot in two, and leaves a heap again.
"""

from __future__ import annotations

from collections.abc import Iterable, Sequence
from math import comb, perm
from typing import Any, NamedTuple

from rulewright.probability.dice.sums import Weights, added
from rulewright.probability.ir.spread import Budget, Spread, Values, require_printable
from rulewright.runtime import Dice

ABSENT = -1  # in place of the index of a face, for an item that a comprehension has left out

Lots = tuple[tuple["Lot", int], ...]
# How many show some faces, their lots, the others' lots, and in how many orders.
Split = tuple[int, Lots, Lots, int]


class Run:
    """Neighbours that were alike at the start, so that any order of their lots is as likely."""

    def __init__(self, place: int, fresh: Weights, is_deck: bool = False) -> None:
        self.place = place
        self.fresh = fresh  # by the index of each face
        self.is_deck = is_deck  # its items are drawn without replacement
        self._lots: dict[frozenset[tuple[int, int]], Lot] = {}

    def lot(self, weights: Weights) -> Lot:
        if (lot := self._lots.get(key := frozenset(weights.items()))) is None:
            lot = self._lots[key] = Lot(self, weights, (self.place, len(self._lots)))
        return lot


class Lot:
    """What one item could be, by all that has been seen of it."""

    def __init__(self, run: Run, weights: Weights, rank: tuple[int, int]) -> None:
        self.run, self.weights, self.rank = run, weights, rank
        self.size = sum(weights.values())
        self.first, self.last = min(weights, default=0), max(weights, default=0)
        self._parts: dict[frozenset[int], tuple[Lot | None, Lot | None]] = {}
        self._splits: dict[tuple[int, frozenset[int]], list[Split]] = {}

    def ways(self, count: int, without: int = 0) -> int:
        """That so many items can come from it, if faces of that much weight are ruled out."""
        size = self.size - without
        return perm(size, count) if self.run.is_deck else int(size**count)

    def after(self, face: int) -> Lot:
        """What the others could be, once one item has shown this face."""
        if not self.run.is_deck:
            return self
        left = {at: n - (at == face) for at, n in self.weights.items() if n - (at == face)}
        return self.run.lot(left)

    def parted(self, faces: frozenset[int]) -> tuple[Lot | None, Lot | None]:
        """The part that shows one of these faces, and the rest."""
        if faces not in self._parts:
            inside = {at: n for at, n in self.weights.items() if at in faces}
            if len(inside) in (0, len(self.weights)):
                self._parts[faces] = (self, None) if inside else (None, self)
            else:
                outside = {at: n for at, n in self.weights.items() if at not in faces}
                self._parts[faces] = self.run.lot(inside), self.run.lot(outside)
        return self._parts[faces]

    def splits(self, count: int, faces: frozenset[int]) -> list[Split]:
        """Of so many of its items."""
        if (found := self._splits.get((count, faces))) is None:
            inside, outside = self.parted(faces)
            if inside and outside:
                shares = range(count + 1)
                if self.run.is_deck:
                    shares = range(max(0, count - outside.size), min(count, inside.size) + 1)
                found = [
                    (
                        n,
                        ((inside, n),) if n else (),
                        ((outside, count - n),) if n < count else (),
                        comb(count, n),
                    )
                    for n in shares
                ]
            else:
                found = [
                    (count, ((self, count),), (), 1) if inside else (0, (), ((self, count),), 1)
                ]
            self._splits[count, faces] = found
        return found


class Placed(NamedTuple):
    index: int  # type: ignore[assignment]
    run: Run
    face: int | None  # None once it is forgotten


class Past(NamedTuple):
    """What a heap has been asked, and has put away in the hope that it is not asked again."""

    counted: frozenset[int] = frozenset()  # faces that a loop has counted, to be forgotten
    forgotten: frozenset[int] = frozenset()
    below: int = 0  # how many items are gone from each end, of one that is read by index
    above: int = 0
    placed: tuple[Placed, ...] = ()  # the items of an unsorted heap that have been so read
    settled: int = ABSENT  # the face that a loop through a sorted heap has come to


NO_PAST = Past()


class Stock:
    """What the heaps that come of one throw have in common. It makes each of them once."""

    def __init__(
        self,
        faces: Sequence[Any],
        runs: Sequence[Run],
        dice: Dice | None = None,
        is_sorted: bool = False,
    ) -> None:
        self.faces, self.runs = tuple(faces), runs
        self.dice = dice or Dice()
        self.is_sorted = is_sorted  # its items come in the order of `faces`
        self.derived: dict[object, Any] = {}  # stocks and classes that were made from this one
        self._heaps: dict[object, Heap] = {}

    def heap(
        self, lots: Iterable[tuple[Lot, int]], shuffled: bool = True, past: Past = NO_PAST
    ) -> Heap:
        tidy = [*lots]
        if len(tidy) != 1 or not tidy[0][1]:
            tidy.sort(key=_rank)
            lots, tidy = tidy, []
            for lot, count in lots:
                if tidy and tidy[-1][0] is lot and not lot.run.is_deck:
                    count += tidy.pop()[1]
                if count:
                    tidy.append((lot, count))
        key = (*tidy,), shuffled and not self.is_sorted, past
        if (heap := self._heaps.get(key)) is None:
            heap = self._heaps[key] = Heap(self, *key)
        return heap

    def full(self, counts: Iterable[int]) -> Heap:
        """With so many items in each run, and nothing seen."""
        return self.heap((run.lot(run.fresh), n) for run, n in zip(self.runs, counts, strict=True))


class Heap:
    def __init__(self, stock: Stock, lots: Lots, shuffled: bool, past: Past) -> None:
        self.stock, self.lots, self.past = stock, lots, past
        self.faces = stock.faces  # all that an item could be, which emitted code goes through
        self.shuffled = shuffled  # nothing else that is known depends on its order
        self._forgetting: Heap | None = None

    @property
    def is_whole(self) -> bool:
        return not (self.past.forgotten or self.past.below or self.past.above)

    @property
    def has_deck(self) -> bool:
        return any(lot.run.is_deck for lot, _ in self.lots)

    def narrowed(self, lots: Lots) -> Heap:
        return self.stock.heap(lots, self.shuffled, self.past)

    def forgetting(self) -> Heap:
        """Without the items that have been counted."""
        if self._forgetting is None:
            counted = self.past.counted
            left = [pair for pair in self.lots if not pair[0].weights.keys() <= counted]
            self._forgetting = self.stock.heap(left, self.shuffled, Past(counted, counted))
        return self._forgetting

    def spread(self, outcomes: list[tuple[Values, int]]) -> Spread:
        """Of a look at it, whose weights count the ways that its items can fall."""
        require_printable(denominator := ways(self.lots))
        return Spread(outcomes, [], denominator)


def _rank(pair: tuple[Lot, int]) -> tuple[int, int]:
    return pair[0].rank


def ways(lots: Lots) -> int:
    found = 1
    for lot, count in lots:
        found *= perm(lot.size, count) if lot.run.is_deck else lot.size**count
    return found


def splits(lots: Lots, faces: frozenset[int], budget: Budget) -> list[Split]:
    """Each way that some items can show these faces and the others not."""
    found: list[Split] | None = None
    for lot, count in lots:
        own = lot.splits(count, faces)
        if len(own) > 1:
            cost = 2 + count * lot.size.bit_length() / 200
            budget.spend((len(found) if found else 1) * len(own) * cost)
        found = (
            own
            if found is None
            else [
                (shown + n, taken + inside, rest + outside, orders * more)
                for shown, taken, rest, orders in found
                for n, inside, outside, more in own
            ]
        )
    return [(0, (), (), 1)] if found is None else found


def how_many(lots: Lots, faces: frozenset[int], budget: Budget) -> Weights:
    """The weight of each number of items that show these faces."""
    counts: Weights = {0: 1}
    for pair in lots:
        shares = {n: orders * ways(a + b) for n, a, b, orders in splits((pair,), faces, budget)}
        counts = added(counts, shares, budget)
    return counts
