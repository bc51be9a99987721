"""What a rule can do with a heap. Each look tells apart only what it has to.

A look gives its result and then the heap that is left. Unless that is `wanted` afterwards, it is
left as it was, and the look can go by a quicker way.
"""

from __future__ import annotations

from collections.abc import Container, Sequence
from math import lcm, prod

from rulewright.probability.dice import sums
from rulewright.probability.dice.classes import Class, Key, classes, derived, settled, viewed
from rulewright.probability.dice.folds import Column, folded, towards
from rulewright.probability.dice.heaps import ABSENT, Heap, Past, how_many, splits, ways
from rulewright.probability.dice.ranks import least_taken
from rulewright.probability.dice.tallies import Group
from rulewright.probability.ir.demand import Fold
from rulewright.probability.ir.plans import Forgets
from rulewright.probability.ir.spread import Budget, NeedsWholePools, Spread, Values, certain
from rulewright.runtime import Pool


def counted(
    heap: Heap, faces: Container[int], wanted: bool, forgets: Forgets, budget: Budget
) -> Spread:
    inside = frozenset([at for at, face in enumerate(heap.faces) if face in faces])
    # A count of many faces, as of all from some face up, is likely to overlap the next one.
    return _counted(heap, inside, wanted, forgets if len(inside) == 1 else Forgets.NEVER, budget)


def _counted(
    heap: Heap, faces: frozenset[int], wanted: bool, forgets: Forgets, budget: Budget
) -> Spread:
    past = heap.past
    if faces & past.forgotten or past.below or past.above:
        raise NeedsWholePools
    if not wanted:
        return heap.spread([((n, heap), w) for n, w in how_many(heap.lots, faces, budget).items()])
    at_once = forgets is Forgets.AT_ONCE
    if forgets is not Forgets.NEVER:
        past = Past(past.counted | faces, past.forgotten | faces if at_once else past.forgotten)
    outcomes: list[tuple[Values, int]] = []
    for n, taken, rest, orders in splits(heap.lots, faces, budget):
        left = heap.stock.heap(rest if at_once else taken + rest, heap.shuffled, past)
        outcomes.append(((n, left), orders * ways(taken + rest)))
    return heap.spread(outcomes)


def listed(
    heap: Heap,
    sorts: list[Class],
    folds: set[Fold] | None,
    key: Key,
    wanted: bool,
    forgets: Forgets,
    budget: Budget,
) -> Spread:
    """A list for each set of answers to the `folds`, or without those for each order."""
    present = [each for each in sorts if each.items and not _is_idle(each.items[0], folds)]
    if folds is not None and (folds <= {Fold.LENGTH} or len(present) <= 1):
        faces = frozenset[int]().union(*(each.faces for each in present))
        found = _counted(heap, faces, wanted, forgets, budget)
        item = present[0].items if present else ()
        return found._replace(outcomes=[((item * n, left), w) for (n, left), w in found.outcomes])
    if not heap.is_whole:
        raise NeedsWholePools
    if folds is None and not heap.stock.is_sorted:
        return _in_order(viewed(heap, sorts), budget)
    for extreme in Fold.MOST, Fold.LEAST:
        if folds == {extreme}:
            return _first_of(heap, towards(extreme, present)[::-1], wanted, budget)
    if folds == {Fold.TOTAL} and not wanted:
        return folded(heap, [Column(Fold.TOTAL, present)], budget)
    merges = not wanted and (len(heap.lots) > 1 or (folds is not None and Fold.BAG not in folds))
    return heap.spread(
        [
            ((items, heap.narrowed(lots) if wanted else heap), weight)
            for items, lots, weight in settled(heap, present, key if merges else None, budget)
        ]
    )


def _is_idle(item: object, folds: set[Fold] | None) -> bool:
    """Whether it makes no difference to `any`, `all` or `sum`, if that is all that is asked."""
    if type(item) is bool:
        return folds == {Fold.LEAST if item else Fold.MOST}
    return type(item) is int and item == 0 and folds == {Fold.TOTAL}


def mapped(heap: Heap, sorts: list[Class] | None, wanted: bool, budget: Budget) -> Spread:
    """Another heap: of what a comprehension makes of the items, or without `sorts` of the same."""

    def view(source: Heap) -> Heap:
        return source if sorts is None else viewed(source, sorts)

    return derived(heap, sorts or classes(heap), view, wanted, budget)


def rerolled(
    heap: Heap, on: Container[int], most: int | None, wanted: bool, budget: Budget
) -> Spread:
    inside = frozenset([at for at, face in enumerate(heap.faces) if face in on])
    stock, others = heap.stock, [c for c in classes(heap) if not c.faces <= inside]
    if most is None:

        def again(source: Heap) -> Heap:
            lots = (
                (lot.run.lot(sums.reduced(sums.twice(lot.weights, lot.run.fresh, inside))), n)
                for lot, n in source.lots
            )
            return stock.heap(lots, source.shuffled)

        return derived(heap, others, again, wanted, budget)
    outcomes: list[tuple[Values, int]] = []
    for shown, taken, rest, orders in splits(heap.lots, inside, budget):
        # Which dice come first matters only if some are left, and they are not all alike.
        if wanted or (shown > most and len({lot.run for lot, _ in taken}) < len(taken)):
            raise NeedsWholePools
        lots, left = list(rest), max(0, most)
        for lot, count in taken:
            lots += [(lot.run.lot(lot.run.fresh), min(left, count)), (lot, max(0, count - left))]
            left = max(0, left - count)
        outcomes.append(((stock.heap(lots, shuffled=False), heap), orders * ways(taken + rest)))
    return heap.spread(outcomes)


def peeled(heap: Heap, budget: Budget) -> Spread:
    """The first item, whether it is there and not left out, whether all are gone, and the rest."""
    if not heap.lots:
        return certain(None, False, True, heap)
    if heap.stock.is_sorted:
        return least_taken(heap, budget)
    run = heap.lots[0][0].run
    first = [pair for pair in heap.lots if pair[0].run is run]
    if not heap.shuffled:
        raise NeedsWholePools
    scale, outcomes = lcm(*(lot.size for lot, _ in first)), []
    for at, (lot, count) in enumerate(first):
        others = heap.lots[:at] + heap.lots[at + 1 :]
        rest = heap.narrowed((*others, (lot, count - 1)))
        budget.spend(run.is_deck * len(lot.weights) ** 2 / 10)  # a lot for each card that is gone
        for face, weight in lot.weights.items():
            if run.is_deck and count > 1:
                rest = heap.narrowed((*others, (lot.after(face), count - 1)))
            item = None if face == ABSENT else heap.faces[face]
            outcomes.append(
                ((item, face != ABSENT, False, rest), count * weight * scale // lot.size)
            )
    return Spread(outcomes, [], scale * sum(count for _, count in first))


def as_groups(heap: Heap, ordered: bool) -> list[Group]:
    """Its dice, for a last look that is a throw like any other."""
    is_split = len({lot.run for lot, _ in heap.lots}) < len(heap.lots)
    if not heap.is_whole or (ordered and (is_split or not heap.shuffled)):
        raise NeedsWholePools
    return [Group(sums.mapped(lot.weights, heap.faces.__getitem__), n) for lot, n in heap.lots]


def as_pools(heap: Heap, folds: set[Fold], budget: Budget) -> Spread:
    """A pool for each highest or lowest face, with the heap kept."""
    stock, outcomes = heap.stock, []
    found = listed(heap, classes(heap), folds, id, True, Forgets.NEVER, budget)
    for (faces, left), weight in found.outcomes:
        outcomes.append(((Pool(faces, sum(faces) + stock.dice._bonus, stock.dice), left), weight))
    return found._replace(outcomes=outcomes)


def _first_of(heap: Heap, sorts: Sequence[Class], wanted: bool, budget: Budget) -> Spread:
    """The item of the first class that shows at all."""
    outcomes: list[tuple[Values, int]] = []
    lots, left = heap.lots, ways(heap.lots)
    gone = [0] * len(lots)
    for faces, item in sorts:
        if wanted:
            options, lots, left = splits(lots, faces, budget), (), 0
            for n, taken, rest, orders in options:
                if n:
                    outcomes.append(
                        ((item, heap.narrowed(taken + rest)), orders * ways(taken + rest))
                    )
                else:
                    lots, left = rest, ways(rest)
        else:
            before, left = left, 1
            for at, (lot, count) in enumerate(lots):
                gone[at] += sum([lot.weights.get(face, 0) for face in faces])
                left *= lot.ways(count, gone[at])
            outcomes += [((item, heap), before - left)] * (before > left)
        if not left:
            return heap.spread(outcomes)
    return heap.spread([*outcomes, (((), heap.narrowed(lots)), left)])


def _in_order(heap: Heap, budget: Budget) -> Spread:
    """Lists that leave the same heap go on together."""
    lists: dict[Heap, list[tuple[Values, int]]] = {heap: [((), 1)]}
    whole, size = 1, sum(count for _, count in heap.lots)
    if not any(ABSENT in lot.weights for lot, _ in heap.lots):
        budget.dread(min(2**62, prod([len(lot.weights) ** n for lot, n in heap.lots])))
    for _ in range(size):
        firsts = {rest: peeled(rest, budget) for rest in lists}
        scale = lcm(*(each.denominator for each in firsts.values()))
        number = sum([len(lists[rest]) * len(each.outcomes) for rest, each in firsts.items()])
        budget.listing(number)
        budget.spend(number / 2 + 5 * sum([len(each.outcomes) for each in firsts.values()]))
        following: dict[Heap, list[tuple[Values, int]]] = {}
        for rest, (outcomes, _, denominator) in firsts.items():
            for (item, is_there, _, later), share in outcomes:
                more, share = (item,) * is_there, share * (scale // denominator)
                longer = [(items + more, weight * share) for items, weight in lists[rest]]
                following.setdefault(later, []).extend(longer)
        is_uneven = any(ABSENT in lot.weights for lot, _ in heap.lots) or heap.lots[1:]
        lists = (
            {rest: _merged(each) for rest, each in following.items()} if is_uneven else following
        )
        whole *= scale
    return Spread([((items, heap), w) for each in lists.values() for items, w in each], [], whole)


def _merged(lists: list[tuple[Values, int]]) -> list[tuple[Values, int]]:
    merged: dict[tuple[int, ...], tuple[Values, int]] = {}
    for items, weight in lists:
        key = tuple(map(id, items))
        merged[key] = items, weight + merged.get(key, (items, 0))[1]
    return list(merged.values())
