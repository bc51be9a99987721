"""Sorts a heap's faces into the classes that a look can tell apart, and its items likewise."""

from __future__ import annotations

from collections.abc import Callable, Hashable, Iterator, Sequence
from typing import Any, NamedTuple

from rulewright.probability.dice import sums
from rulewright.probability.dice.heaps import ABSENT, Heap, Lots, Run, Stock, splits, ways
from rulewright.probability.ir.open_numbers import coarsened
from rulewright.probability.ir.spread import Budget, Spread, Values, certain

Key = Callable[[Any], Hashable]


class Class(NamedTuple):
    """Faces that a look can't tell apart, and the item that they give, if any."""

    faces: frozenset[int]
    items: tuple[Any, ...]


def classes(
    heap: Heap, marks: Sequence[Values] | None = None, key: Key = id, in_order: bool = False
) -> list[Class]:
    """`marks` has what a comprehension makes of each face: a list of one item, or of none.

    If the items of a sorted heap have to stay `in_order`, only neighbours share a class.
    """
    marks = coarsened([(face,) for face in heap.faces] if marks is None else marks)
    found: dict[Hashable, tuple[list[int], Values]] = {(): ([ABSENT], ())}
    keeps_order, last, changes = in_order and heap.stock.is_sorted, set[Hashable](), 0
    for at, mark in enumerate(marks):
        if mark and (own := key(mark[0])) not in last and keeps_order:
            last, changes = {own}, changes + 1
        found.setdefault(mark and (own, changes), ([], mark))[0].append(at)
    return [Class(frozenset(faces), mark) for faces, mark in found.values()]


def places_of(sorts: Sequence[Class]) -> Callable[[sums.Weights], sums.Weights]:
    """Turns weights by face into weights by the place of its class, where each has an item."""
    places = {face: at for at, each in enumerate(sorts) for face in each.faces}
    return lambda weights: sums.mapped(weights, lambda at: places.get(at, ABSENT))


def identity(sorts: Sequence[Class]) -> Hashable:
    """Items that are equal may still differ in what was written, so most go by identity."""
    return tuple([(each.faces, token(each.items[0])) for each in sorts])


def token(item: object) -> Hashable:
    return item if type(item) is int else (id(item),)


def viewed(heap: Heap, sorts: Sequence[Class]) -> Heap:
    """A heap of the item of each class."""
    present, source = [each for each in sorts if each.items], heap.stock
    moved = places_of(present)
    if (key := identity(present)) not in source.derived:
        runs = [Run(run.place, moved(run.fresh), run.is_deck) for run in source.runs]
        faces = [each.items[0] for each in present]
        source.derived[key] = Stock(faces, runs, is_sorted=source.is_sorted)
    stock: Stock = source.derived[key]
    lots = ((stock.runs[lot.run.place].lot(moved(lot.weights)), n) for lot, n in heap.lots)
    return stock.heap(lots, heap.shuffled)


def derived(
    heap: Heap, sorts: list[Class], derive: Callable[[Heap], Heap], wanted: bool, budget: Budget
) -> Spread:
    """Another heap, and this one. If both go on, all that they share is settled first."""
    if not wanted:
        return certain(derive(heap), heap)
    outcomes: list[tuple[Values, int]] = [
        ((derive(heap.narrowed(lots)), heap.stock.heap(lots, shuffled=False)), weight)
        for _, lots, weight in settled(heap, sorts, None, budget)
    ]
    return heap.spread(outcomes)


def settled(
    heap: Heap, sorts: Sequence[Class], key: Key | None, budget: Budget
) -> Iterator[tuple[Values, Lots, int]]:
    """Settles how many are of each class. With a `key`, lists that share one are merged."""
    states: dict[object, list[Any]] = {None: [(), (), heap.lots, 1]}
    done: dict[object, list[Any]] = {}
    for faces, item in sorts:
        following: dict[object, list[Any]] = {}
        known: dict[Lots, list[tuple[Values, Lots, Lots, int]]] = {}
        for items, before, lots, weight in states.values():
            if lots not in known:
                known[lots] = [
                    (item * n, taken, rest, orders * ways(taken))
                    for n, taken, rest, orders in splits(lots, faces, budget)
                ]
            budget.spend(len(known[lots]) * (2 + len(items) / 10 + weight.bit_length() / 300))
            for more, taken, rest, share in known[lots]:
                longer, into = items + more, following if rest else done
                state = into.setdefault(
                    (rest, key(longer)) if key else len(into), [longer, before + taken, rest, 0]
                )
                state[3] += weight * share
        budget.listing(len(following) + len(done))
        states = following
    for items, before, lots, weight in (*done.values(), *states.values()):
        yield items, before + lots, weight * ways(lots)
