"""All that a rule can do with a heap. Each look tells apart only what it has to.

A look gives its result and then the heap that is left. Unless that is `wanted` afterwards, it is
left as it was, and the look can go by a quicker way.
"""

from __future__ import annotations

from collections.abc import Callable, Container, Hashable, Iterator, Sequence
from math import gcd, lcm
from typing import Any, NamedTuple

from rulewright.probability.dice import sums
from rulewright.probability.dice.heaps import ABSENT, Heap, Lots, Run, Stock, splits, ways
from rulewright.probability.dice.tallies import Group
from rulewright.probability.ir.demand import Fold
from rulewright.probability.ir.spread import (
    Budget,
    NeedsWholePools,
    Spread,
    Values,
    certain,
    require_printable,
)
from rulewright.runtime import Dice, Pool
from rulewright.runtime.limits import _MOST_DICE

Key = Callable[[Any], Hashable]


class Class(NamedTuple):
    """Faces that a look can't tell apart, and the item that they give, if any."""

    faces: frozenset[int]
    items: tuple[Any, ...]


def of_dice(dice: Dice, budget: Budget) -> Heap:
    if any(die.apart for _, die in dice._groups):
        raise NeedsWholePools
    weights = [sums.of_die(die, budget) for _, die in dice._groups]
    faces = sorted({face for die in weights for face in die})
    places = {face: at for at, face in enumerate(faces)}
    runs = [Run(at, {places[f]: n for f, n in die.items()}) for at, die in enumerate(weights)]
    return Stock(faces, runs, dice).full(count for count, _ in dice._groups)


def of_deck(items: Sequence[Any], count: int) -> Spread:
    run = Run(0, dict.fromkeys(range(len(items)), 1), is_deck=True)
    return certain(Stock(items, [run]).full([count]))


def of_repeats(once: Spread, count: int) -> Spread:
    """The results of so many calls that are alike. The first to fail ends them."""
    if count > _MOST_DICE or any(type(weight) is float for _, weight in once.outcomes):
        raise NeedsWholePools
    run = Run(0, {at: weight for at, (_, weight) in enumerate(once.outcomes)})
    heap = Stock([values[0] for values, _ in once.outcomes], [run]).full([count])
    if not once.losses:
        return certain(heap)
    well, whole = sum(run.fresh.values()), once.denominator
    require_printable(whole**count)
    reached = sum(well**done * whole ** (count - 1 - done) for done in range(count))
    losses = [(reason, weight * reached) for reason, weight in once.losses]
    return Spread([((heap,), well**count)] if well**count else [], losses, whole**count)


def classes(heap: Heap, marks: Sequence[Values] | None, key: Key) -> list[Class]:
    """`marks` has what a comprehension makes of each face: a list of one item, or of none."""
    if heap.forgotten:
        raise NeedsWholePools
    found: dict[Hashable, tuple[list[int], Values]] = {(): ([ABSENT], ())}
    for at, mark in enumerate([(face,) for face in heap.faces] if marks is None else marks):
        found.setdefault(mark and (key(mark[0]),), ([], mark))[0].append(at)
    return [Class(frozenset(faces), mark) for faces, mark in found.values()]


def counted(
    heap: Heap, faces: Container[int], wanted: bool, forgets: bool, budget: Budget
) -> Spread:
    inside = frozenset([at for at, face in enumerate(heap.faces) if face in faces])
    if inside & heap.forgotten:
        raise NeedsWholePools
    if not wanted:
        return _spread([((n, heap), w) for n, w in _how_many(heap, inside, budget).items()], heap)
    seen = heap.counted | inside if len(inside) == 1 else heap.counted
    outcomes = []
    for n, taken, rest, orders in splits(heap.lots, inside, budget):
        if forgets and len(inside) == 1:
            left = heap.stock.heap(rest, heap.shuffled, seen, heap.forgotten | inside)
        else:
            left = heap.stock.heap(taken + rest, heap.shuffled, seen, heap.forgotten)
        outcomes.append(((n, left), orders * ways(taken + rest)))
    return _spread(outcomes, heap)


def listed(
    heap: Heap, sorts: list[Class], folds: set[Fold] | None, key: Key, wanted: bool, budget: Budget
) -> Spread:
    """A list for each set of answers to the `folds`, or without those for each order."""
    present = [each for each in sorts if each.items]
    if folds is None:
        if wanted:
            raise NeedsWholePools
        return _in_order(viewed(heap, sorts), budget)
    if folds <= {Fold.LENGTH}:
        faces = frozenset[int]().union(*(each.faces for each in present))
        present = [Class(faces, each.items) for each in present[:1]]
        if not wanted:
            lengths = _how_many(heap, faces, budget).items()
            return _spread(
                [((present[0].items * n if n else (), heap), w) for n, w in lengths], heap
            )
    elif folds in ({Fold.MOST}, {Fold.LEAST}):
        present.sort(key=lambda each: each.items, reverse=Fold.MOST in folds)
        return _first_of(heap, present, wanted, budget)
    elif folds == {Fold.TOTAL} and not wanted and not any(r.is_deck for r in heap.stock.runs):
        worth = {at: each.items[0] for each in present for at in each.faces}
        if all(type(each) is int for each in worth.values()):
            groups = [
                (sums.mapped(lot.weights, lambda at: worth.get(at, 0)), n) for lot, n in heap.lots
            ]
            totals = sums.of_groups(groups, budget).items()
            return _spread([(((total,), heap), weight) for total, weight in totals], heap)
    found = _sorted_out(heap, present, key if not wanted else None, budget)
    return _spread(
        [((items, heap.narrowed(lots) if wanted else heap), w) for items, lots, w in found], heap
    )


def ranked(heap: Heap, index: int, wanted: bool, budget: Budget) -> Spread:
    """A sorted list that is right at this index."""
    sorts = sorted([c for c in classes(heap, None, id) if c.items], key=lambda each: each.items)
    size = sum(count for _, count in heap.lots)
    if wanted or not 0 <= index < size or any(ABSENT in lot.weights for lot, _ in heap.lots):
        found = _sorted_out(heap, sorts, None, budget)
        return _spread([((items, heap.narrowed(lots)), n) for items, lots, n in found], heap)
    outcomes, faces, before = [], frozenset[int](), 0
    for each in sorts:
        faces |= each.faces
        up_to = sum(n for shown, n in _how_many(heap, faces, budget).items() if shown > index)
        outcomes += [((each.items * size, heap), up_to - before)] * (up_to > before)
        before = up_to
    return _spread(outcomes, heap)


def mapped(heap: Heap, sorts: list[Class] | None, wanted: bool, budget: Budget) -> Spread:
    """Another heap: of what a comprehension makes of the items, or without `sorts` of the same."""

    def view(source: Heap) -> Heap:
        return source if sorts is None else viewed(source, sorts)

    return _derived(heap, sorts or classes(heap, None, id), view, wanted, budget)


def rerolled(
    heap: Heap, on: Container[int], most: int | None, wanted: bool, budget: Budget
) -> Spread:
    inside = frozenset([at for at, face in enumerate(heap.faces) if face in on])
    stock, others = heap.stock, [c for c in classes(heap, None, id) if not c.faces <= inside]
    if most is None:

        def again(source: Heap) -> Heap:
            lots = (
                (lot.run.lot(_twice(lot.weights, lot.run.fresh, inside)), n)
                for lot, n in source.lots
            )
            return stock.heap(lots, source.shuffled)

        return _derived(heap, others, again, wanted, budget)
    outcomes = []
    for shown, taken, rest, orders in splits(heap.lots, inside, budget):
        # Which dice come first matters only if some are left, and they are not all alike.
        if wanted or (shown > most and len({lot.run for lot, _ in taken}) < len(taken)):
            raise NeedsWholePools
        lots, left = list(rest), max(0, most)
        for lot, count in taken:
            lots += [(lot.run.lot(lot.run.fresh), min(left, count)), (lot, max(0, count - left))]
            left = max(0, left - count)
        outcomes.append(((stock.heap(lots, shuffled=False), heap), orders * ways(taken + rest)))
    return _spread(outcomes, heap)


def joined(first: Heap, second: Heap) -> Spread:
    one, other = first.stock, second.stock
    if first.forgotten or second.forgotten:
        raise NeedsWholePools

    def moved(weights: sums.Weights) -> sums.Weights:
        return sums.mapped(weights, lambda at: at if at == ABSENT else at + len(one.faces))

    if other not in one.derived:
        runs = [Run(run.place, run.fresh, run.is_deck) for run in one.runs]
        runs += [Run(len(one.runs) + r.place, moved(r.fresh), r.is_deck) for r in other.runs]
        one.derived[other] = Stock(one.faces + other.faces, runs)
    stock = one.derived[other]
    lots = [(stock.runs[lot.run.place].lot(lot.weights), n) for lot, n in first.lots]
    lots += [
        (stock.runs[len(one.runs) + lot.run.place].lot(moved(lot.weights)), n)
        for lot, n in second.lots
    ]
    return certain(stock.heap(lots, first.shuffled and second.shuffled))


def peeled(heap: Heap) -> Spread:
    """The first item, whether it is there and not left out, whether all are gone, and the rest."""
    if not heap.lots:
        return certain(None, False, True, heap)
    run = heap.lots[0][0].run
    first = [pair for pair in heap.lots if pair[0].run is run]
    if heap.forgotten or not heap.shuffled:
        raise NeedsWholePools
    scale, outcomes = lcm(*(lot.size for lot, _ in first)), []
    for at, (lot, count) in enumerate(first):
        others = heap.lots[:at] + heap.lots[at + 1 :]
        rest = heap.narrowed((*others, (lot, count - 1)))
        for face, weight in lot.weights.items():
            if run.is_deck:
                left = {f: n - (f == face) for f, n in lot.weights.items() if n - (f == face)}
                rest = heap.narrowed((*others, (run.lot(left), count - 1)))
            item = None if face == ABSENT else heap.faces[face]
            outcomes.append(
                ((item, face != ABSENT, False, rest), count * weight * scale // lot.size)
            )
    return Spread(outcomes, [], scale * sum(count for _, count in first))


def as_groups(heap: Heap, ordered: bool) -> list[Group]:
    """Its dice, for a last look that is a throw like any other."""
    is_split = len({lot.run for lot, _ in heap.lots}) < len(heap.lots)
    if heap.forgotten or (ordered and (is_split or not heap.shuffled)):
        raise NeedsWholePools
    return [Group(sums.mapped(lot.weights, heap.faces.__getitem__), n) for lot, n in heap.lots]


def as_pools(heap: Heap, folds: set[Fold], budget: Budget) -> Spread:
    """A pool for each highest or lowest face, with the heap kept."""
    stock, outcomes = heap.stock, []
    found = listed(heap, classes(heap, None, id), folds, id, True, budget)
    for (faces, left), weight in found.outcomes:
        outcomes.append(((Pool(faces, sum(faces) + stock.dice._bonus, stock.dice), left), weight))
    return found._replace(outcomes=outcomes)


def viewed(heap: Heap, sorts: list[Class]) -> Heap:
    present = [each for each in sorts if each.items]
    places = {face: at for at, each in enumerate(present) for face in each.faces}

    def moved(weights: sums.Weights) -> sums.Weights:
        return sums.mapped(weights, lambda at: places.get(at, ABSENT))

    # Items that are equal may still differ in what was written, so they go by identity.
    key = tuple([(each.faces, id(each.items[0])) for each in present])
    if key not in heap.stock.derived:
        runs = [Run(run.place, moved(run.fresh), run.is_deck) for run in heap.stock.runs]
        heap.stock.derived[key] = Stock([each.items[0] for each in present], runs)
    stock: Stock = heap.stock.derived[key]
    lots = ((stock.runs[lot.run.place].lot(moved(lot.weights)), n) for lot, n in heap.lots)
    return stock.heap(lots, heap.shuffled)


def _derived(
    heap: Heap, sorts: list[Class], derive: Callable[[Heap], Heap], wanted: bool, budget: Budget
) -> Spread:
    """If both heaps go on, all that the new one takes from the old is settled first."""
    if not wanted:
        return certain(derive(heap), heap)
    outcomes = [
        ((derive(heap.narrowed(lots)), heap.stock.heap(lots, shuffled=False)), weight)
        for _, lots, weight in _sorted_out(heap, sorts, None, budget)
    ]
    return _spread(outcomes, heap)


def _sorted_out(
    heap: Heap, sorts: Sequence[Class], key: Key | None, budget: Budget
) -> Iterator[tuple[Values, Lots, int]]:
    """Settles how many are of each class. With a `key`, lists that share one are merged."""
    states: dict[object, list[Any]] = {None: [(), (), heap.lots, 1]}
    done: dict[object, list[Any]] = {}
    for faces, item in sorts:
        following: dict[object, list[Any]] = {}
        known: dict[Lots, list[tuple[int, Lots, Lots, int]]] = {}
        for items, settled, lots, weight in states.values():
            if lots not in known:
                known[lots] = splits(lots, faces, budget)
            budget.spend(len(known[lots]) * (3 + len(items) / 10 + weight.bit_length() / 300))
            for n, taken, rest, orders in known[lots]:
                longer, into = items + item * n, following if rest else done
                state = into.setdefault(
                    (rest, key(longer)) if key else len(into), [longer, settled + taken, rest, 0]
                )
                state[3] += weight * orders * ways(taken) if n else weight
        budget.hold(len(following) + len(done))
        states = following
    for items, settled, lots, weight in (*done.values(), *states.values()):
        yield items, settled + lots, weight * ways(lots)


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
            return _spread(outcomes, heap)
    return _spread([*outcomes, (((), heap.narrowed(lots)), left)], heap)


def _in_order(heap: Heap, budget: Budget) -> Spread:
    lists: dict[tuple[tuple[int, ...], Heap], list[Any]] = {((), heap): [(), 1]}
    whole = 1
    for _ in range(sum(count for _, count in heap.lots)):
        firsts = {rest: peeled(rest) for rest in {rest for _, rest in lists}}
        scale = lcm(*(each.denominator for each in firsts.values()))
        following: dict[tuple[tuple[int, ...], Heap], list[Any]] = {}
        for (seen, rest), (items, weight) in lists.items():
            outcomes, _losses, denominator = firsts[rest]
            budget.spend(len(outcomes))
            for (item, is_there, _ended, left), share in outcomes:
                key = (*seen, id(item)) if is_there else seen
                state = following.setdefault(
                    (key, left), [(*items, item) if is_there else items, 0]
                )
                state[1] += weight * share * (scale // denominator)
            budget.hold(len(following))
        lists, whole = following, whole * scale
    return Spread([((items, heap), weight) for items, weight in lists.values()], [], whole)


def _how_many(heap: Heap, faces: frozenset[int], budget: Budget) -> sums.Weights:
    counts: sums.Weights = {0: 1}
    for pair in heap.lots:
        shares = {n: orders * ways(a + b) for n, a, b, orders in splits((pair,), faces, budget)}
        counts = sums.added(counts, shares, budget)
    return counts


def _twice(weights: sums.Weights, fresh: sums.Weights, on: Container[int]) -> sums.Weights:
    mixed = sums.twice(weights, fresh, on)
    common = gcd(*mixed.values())
    return {face: weight // common for face, weight in mixed.items()}


def _spread(outcomes: list[tuple[Values, int]], heap: Heap) -> Spread:
    require_printable(denominator := ways(heap.lots))
    return Spread(outcomes, [], denominator)
