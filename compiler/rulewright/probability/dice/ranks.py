"""Reads the items of a heap by their index, and those of a sorted one from the least up."""

from __future__ import annotations

from collections.abc import Hashable, Iterator, Sequence
from itertools import groupby
from math import inf, lcm
from typing import Any

from rulewright.probability.dice import sums
from rulewright.probability.dice.classes import Class, Key, classes, identity, places_of
from rulewright.probability.dice.heaps import (
    ABSENT,
    Heap,
    Lot,
    Lots,
    Past,
    Placed,
    Run,
    Stock,
    how_many,
    splits,
    ways,
)
from rulewright.probability.dice.tallies import Group, Tally, tallied
from rulewright.probability.dice.totals import lone_total
from rulewright.probability.ir.open_numbers import Cap, OpenNumber
from rulewright.probability.ir.plans import Window
from rulewright.probability.ir.spread import Budget, NeedsWholePools, Spread, Values, certain

_LEFT_OUT = frozenset([ABSENT])


def in_rising_order(heap: Heap, keys: Sequence[Values] | None, key: Key, cap: Cap | None) -> Spread:
    """`keys` has marks to sort the faces by, if not themselves. `key` tells items apart."""
    if keys is None:
        sorts = sorted(classes(heap, None, lambda item: item)[1:], key=lambda each: each.items)
    else:
        sorts = []
        for each in sorted(classes(heap, keys, lambda by: by)[1:], key=lambda each: each.items):
            first, *others = (heap.faces[at] for at in each.faces)
            if others and len({key(item) for item in (first, *others)}) > 1:
                raise NeedsWholePools  # a tie keeps the order that they were in
            sorts.append(Class(each.faces, (first,)))
    if cap and any(die.depth >= sums.DEEP for _, die in heap.stock.dice._groups):
        sorts = [*_capped(sorts, cap)]
    name: Hashable = "sorted", identity(sorts)
    if name not in heap.stock.derived:
        runs = [Run(0, {}), Run(1, {}, is_deck=True)]  # where an item came from is of no account
        heap.stock.derived[name] = Stock([each.items[0] for each in sorts], runs, is_sorted=True)
    stock, moved = heap.stock.derived[name], places_of(sorts)
    lots = ((stock.runs[lot.run.is_deck].lot(moved(lot.weights)), n) for lot, n in heap.lots)
    return certain(stock.heap(lots), heap)


def _capped(sorts: list[Class], cap: Cap) -> Iterator[Class]:
    """With one class for neighbours that are past the cap."""
    for is_past, run in groupby(sorts, lambda each: each.items[0] >= cap.limit):
        if is_past:
            faces = frozenset([face for each in run for face in each.faces])
            yield Class(faces, (cap.between(cap.limit),))
        else:
            yield from run


def indexed(heap: Heap, index: int, later: Window | None, budget: Budget) -> Spread:
    """A list that is right at this index. The heap keeps the places that may be read `later`."""
    past, is_sorted = heap.past, heap.stock.is_sorted
    if past.forgotten or not (is_sorted or heap.shuffled or past.placed):
        raise NeedsWholePools
    outcomes: dict[tuple[int, int, Heap], int] = {}
    scale = 1 if is_sorted else lcm(*range(1, sum([n for _, n in heap.lots]) + 1))
    for _, absent, lots, orders in splits(heap.lots, _LEFT_OUT, budget):
        count, place, share = sum([n for _, n in lots]), index - past.below, orders * ways(absent)
        size = past.below + count + past.above
        kept = later and later.places(index, size)
        if not 0 <= index < size:
            found = [(0, heap.narrowed(lots), ways(lots) * scale)]
        elif not is_sorted:
            found = _placed_at(heap, lots, index, kept, scale)
            budget.spend(len(found) * (len(heap.faces) / 3 if kept and heap.has_deck else 1))
        elif not 0 <= place < count:
            raise NeedsWholePools
        elif kept:
            cuts = kept[0] - past.below, size - 1 - kept[1] - past.above
            found = _settled_at(heap, lots, place, cuts, budget)
        else:
            found = [(face, heap, weight) for face, weight in _faces_at(lots, place, budget)]
        for face, left, weight in found:
            outcomes[face, size, left] = outcomes.get((face, size, left), 0) + share * weight
    spread = heap.spread(
        [((heap.faces[at : at + 1] * size, left), n) for (at, size, left), n in outcomes.items()]
    )
    return spread._replace(denominator=spread.denominator * scale)


def total_at(heap: Heap, indexes: Sequence[int], budget: Budget) -> Spread:
    """Of the items at these indexes of a sorted heap. It is the last look."""
    if (totals := _of_the_kept(heap, sorted(indexes), budget)) is not None:
        return heap.spread([((total, heap), weight) for total, weight in totals.items()])
    states: dict[Heap, dict[Any, int]] = {heap: {0: 1}}
    whole, rest = 1, sorted(indexes)
    while rest:
        index = rest.pop(0)
        later = Window(rest[0], rest[-1]) if rest else None
        spreads = {each: indexed(each, index, later, budget) for each in states}
        scale = lcm(*(each.denominator for each in spreads.values()))
        before, states, whole = states, {}, whole * scale
        for each, (outcomes, _, denominator) in spreads.items():
            budget.spend(len(outcomes) * (5 + len(before[each]) / 4))
            for (items, left), share in outcomes:
                if not 0 <= index < len(items):
                    raise NeedsWholePools  # for its error
                into, share = (
                    states.setdefault(left if rest else heap, {}),
                    share * scale // denominator,
                )
                for total, weight in before[each].items():
                    into[total + items[0]] = into.get(total + items[0], 0) + weight * share
    return Spread([((total, heap), weight) for total, weight in states[heap].items()], [], whole)


def _of_the_kept(heap: Heap, indexes: list[int], budget: Budget) -> dict[Any, int] | None:
    """If they are neighbours among dice that are sorted by size, they are kept as of a pool."""
    size, faces = sum([count for _, count in heap.lots]), heap.faces
    if not indexes or indexes != [*range(max(0, indexes[0]), min(size, indexes[-1] + 1))]:
        return None
    if heap.has_deck or any(ABSENT in lot.weights for lot, _ in heap.lots):
        return None
    opens = [each for each in faces if isinstance(each, OpenNumber)]
    numbers = [getattr(each, "low", each) for each in faces]
    is_rising = numbers == sorted(numbers)
    if not is_rising and numbers != sorted(numbers, reverse=True):
        return None
    if opens and (opens[1:] or opens[0].high != inf or min(numbers) < 0):
        return None
    start = size - 1 - indexes[-1] if is_rising else indexes[0]
    groups = [Group(sums.mapped(lot.weights, numbers.__getitem__), n) for lot, n in heap.lots]
    tallies = [Tally("total", start, start + len(indexes), ())]
    found = lone_total(groups, size, tallies, budget) or {
        each.answers[0]: each.weight for each in tallied(groups, tallies, budget)
    }
    totals: dict[Any, int] = {}
    for total, weight in found.items():  # one that reaches an open number is known to be as great
        known = opens[0] if opens and total >= opens[0].low else total
        totals[known] = totals.get(known, 0) + weight
    return totals


def _placed_at(
    heap: Heap, lots: Lots, index: int, kept: tuple[int, int] | None, scale: int
) -> list[tuple[int, Heap, int]]:
    """Any item of the index's run that has no place yet is as likely to be there as another."""
    placed, unplaced = list(heap.past.placed), list(lots)
    for _, run, face in placed:
        if face is not None:
            at = next(at for at, (lot, n) in enumerate(unplaced) if n and lot is run.lot({face: 1}))
            unplaced[at] = unplaced[at][0], unplaced[at][1] - 1

    def left(lots: list[tuple[Lot, int]], placed: list[Placed]) -> Heap:
        if not kept:
            return heap
        placed = [e if kept[0] <= e.index <= kept[1] else e._replace(face=None) for e in placed]
        known = [(run.lot({face: 1}), 1) for _, run, face in placed if face is not None]
        past = Past(below=len(placed) - len(known), placed=tuple(sorted(placed)))
        return heap.stock.heap([*lots, *known], False, past)

    for each in placed:
        if each.index == index:
            if each.face is None:
                raise NeedsWholePools
            return [(each.face, left(unplaced, placed), ways(lots) * scale)]
    runs = [each.run for each in placed] + [lot.run for lot, n in unplaced for _ in range(n)]
    run = sorted(runs, key=lambda each: each.place)[index]
    share = ways(lots) * scale // sum([n for lot, n in unplaced if lot.run is run])
    return [
        (
            face,
            left([*unplaced[:at], (lot.after(face), n - 1), *unplaced[at + 1 :]], [*placed, new])
            if kept
            else heap,
            share * n * weight // lot.size,
        )
        for at, (lot, n) in enumerate(unplaced)
        if n and lot.run is run
        for face, weight in lot.weights.items()
        for new in [Placed(index, run, face)]
    ]


def least_taken(heap: Heap, budget: Budget) -> Spread:
    """As `looks.peeled` gives. A pass takes one item, or else settles how many show the next face.

    So heaps that have as many items left, and the same face to come, meet in the same pass.
    """
    stock, face = heap.stock, heap.past.settled
    if taken := next((pair for pair in heap.lots if pair[0].last == face != ABSENT), None):
        others = [pair for pair in heap.lots if pair is not taken]
        return certain(
            stock.faces[face], True, False, heap.narrowed((*others, (taken[0], taken[1] - 1)))
        )
    outcomes: dict[Heap, int] = {}
    for _, absent, lots, some in splits(heap.lots, _LEFT_OUT, budget):
        for n, shown, rest, orders in splits(lots, frozenset([face + 1]), budget):
            left = stock.heap((*rest, (_known(stock, face + 1), n)), past=Past(settled=face + 1))
            outcomes[left] = outcomes.get(left, 0) + some * orders * ways(absent + shown + rest)
    return heap.spread([((None, False, False, left), n) for left, n in outcomes.items()])


def _known(stock: Stock, face: int) -> Lot:
    return stock.runs[0].lot({face: 1})


def _candidates(lots: Lots, place: int) -> list[int]:
    """The faces that the item at this place could show."""
    least = sorted([lot.first for lot, n in lots for _ in range(n)])[place]
    most = sorted([lot.last for lot, n in lots for _ in range(n)])[place]
    return sorted({face for lot, _ in lots for face in lot.weights if least <= face <= most})


def _faces_at(lots: Lots, place: int, budget: Budget) -> list[tuple[int, int]]:
    found, before = [], 0
    for face in _candidates(lots, place):
        counts = how_many(lots, frozenset(range(face + 1)), budget)
        up_to = sum([weight for n, weight in counts.items() if n > place])
        found += [(face, up_to - before)] * (up_to > before)
        before = up_to
    return found


def _settled_at(
    heap: Heap, lots: Lots, place: int, cuts: tuple[int, int], budget: Budget
) -> list[tuple[int, Heap, int]]:
    """Settles the face at this place, and how many items are under it, at it and over it."""
    stock, past = heap.stock, heap.past
    found: dict[tuple[int, Lots, int, int], int] = {}
    candidates = _candidates(lots, place)
    for face in candidates:
        known, just = _known(stock, face), frozenset([face])
        if not candidates[1:] and any(lot is known for lot, _ in lots):
            kept, below = _cut(list(lots), cuts[0], 1)
            kept, above = _cut(kept, cuts[1], -1)
            found[face, tuple(kept), below, above] = ways(lots)
            break
        for under, low, rest, some in splits(lots, frozenset(range(face)), budget):
            if under > place:
                continue
            some *= ways(low)
            for alike, same, high, orders in splits(rest, just, budget):
                if under + alike > place:
                    kept, below = _cut([*low, (known, alike), *high], cuts[0], 1)
                    kept, above = _cut(kept, cuts[1], -1)
                    key = face, tuple(kept), below, above
                    found[key] = found.get(key, 0) + some * orders * ways(same + high)
    budget.spend(5 * len(found))
    return [
        (face, stock.heap(kept, past=Past(below=past.below + below, above=past.above + above)), n)
        for (face, kept, below, above), n in found.items()
    ]


def _cut(lots: list[tuple[Lot, int]], most: int, sign: int) -> tuple[list[tuple[Lot, int]], int]:
    """Takes as many of the least items as are known to be so, up to `most`; or of the greatest."""
    if most <= 0 or not lots:
        return lots, 0
    ends = [(lot.first, lot.last) if sign > 0 else (-lot.last, -lot.first) for lot, _ in lots]
    order = sorted(range(len(lots)), key=ends.__getitem__)
    start = cut = gone = 0
    reach = ends[order[0]][0]
    for step, at in enumerate(order):
        (near, far), (lot, count) = ends[at], lots[at]
        if reach <= near:
            start, cut = step, gone
            if near == far and gone + count > most:
                return [(lot, gone + count - most), *(lots[n] for n in order[step + 1 :])], most
        if (gone := gone + count) > most:
            return [lots[n] for n in order[start:]], cut
        reach = max(reach, far)
    return [], gone
