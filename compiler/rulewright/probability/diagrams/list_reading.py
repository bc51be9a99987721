"""What a rule can ask of a list whose items, and how often each is there, are diagrams."""

from __future__ import annotations

from collections.abc import Callable, Sequence
from itertools import groupby
from operator import add, eq, itemgetter
from typing import Any

from rulewright.probability.diagrams.compounds import (
    Compounds,
    Entry,
    Fields,
    Items,
    Shuffle,
    Value,
)
from rulewright.probability.diagrams.diagram import Flat, leaves_of, token
from rulewright.probability.diagrams.space import ORDER, Space, depth, require

FAILED: Any = object()  # at a leaf, in place of what is an error
_FEW_OTHERS = 1


def total(of: Compounds, items: Items) -> Flat:
    return of.space.folded(lambda so_far, item, times: so_far + item * times, 0, items.entries)


def extreme(of: Compounds, items: Items, pick: Callable[..., int], empty: object = FAILED) -> Flat:
    def step(best: int | None, item: int, times: int) -> int | None:
        return best if not times else item if best is None else pick(best, item)

    found = of.space.folded(step, None, items.entries)
    return of.apply(lambda best: empty if best is None else best, found)


def has(of: Compounds, items: Items, sought: Flat) -> Flat:
    rows = [
        (hit,)
        for item, times in items.entries
        if (hit := of.space.both(times, of.apply(_equal, of.flat(item), sought)))
    ]
    return of.space.folded(lambda found, hit: found or hit > 0, False, rows)


def item_at(of: Compounds, items: Items, index: Flat, sound: Callable[[Flat], Flat]) -> Value:
    """`sound` sees to an index that is out of range."""
    if index in items.read:
        return items.read[index]
    place, values = _among(of, items, index)
    if type(index) is type(items.size) is int and 0 <= index < items.size and place is not FAILED:
        return items.read.setdefault(index, of.selected(without_failures(of.space, place), values))
    return of.selected(sound(place), values)


def without_failures(space: Space, value: Flat) -> Flat:
    """For failures that no throw comes to."""
    good = next(each for each in leaves_of(value) if each is not FAILED)
    return space.apply(lambda each: good if each is FAILED else each, value)


def _among(of: Compounds, items: Items, index: Flat) -> tuple[Flat, list[Value]]:
    if type(index) is int and isinstance(items, Ranked) and (found := items.near_an_end(index)):
        return found
    order = items.order
    if isinstance(order, Shuffle) and type(index) is int:
        # One item is any of them at random, so only a second calls for their true order.
        if not order.read and 0 <= index < order.size:
            order.read[order, index] = of.space.first_of_all(order.size)
        if (order, index) in order.read:
            index, items = order.read[order, index], Items(items.entries, size=items.size)
    return place_of(of, items, index), [item for item, _ in items.entries]


def place_of(of: Compounds, items: Items, index: Flat) -> Flat:
    """The entry that has the item at this index."""
    require(items.shuffled, ORDER)
    size, places = len(items.entries), range(len(items.entries))
    if items.is_plain:
        return of.apply(lambda at: at if 0 <= at < size else FAILED, index)
    if type(items.size) is int and depth(items.entries[-1]) < depth(items.entries[0]):
        index = of.apply(lambda at, last: last - at if at >= 0 else -1, index, items.size - 1)
        places = places[::-1]
    # A state is how many items are yet to be passed, or once it is found a list of the entry.
    state = of.apply(lambda at: at if at >= 0 else (FAILED,), index)
    state = of.space.stepped(_passing, state, [(items.entries[at][1], (at,)) for at in places])
    return of.apply(lambda found: FAILED if type(found) is int else found[0], state)


class Ranked(Items):
    """In rising order. `keys` has one for each entry, unless the items are their own."""

    def __init__(self, of: Compounds, items: Items, keys: Sequence[Flat] | None = None) -> None:
        super().__init__(self._counted, size=items.size)
        cases = [
            of.cases(item, keys[at] if keys else None) for at, (item, _) in enumerate(items.entries)
        ]
        rows = [
            (key if keys else item, item, at, place)
            for at, (_, own) in enumerate(cases)
            for place, (item, key) in enumerate(own)
        ]
        ranks = [[0] * len(own) for _, own in cases]
        self._of, self._items = of, list[Value]()  # all that an item could be, by its rank
        for _, tied in groupby(sorted(rows, key=itemgetter(0)), itemgetter(0)):
            for number, (_, run) in enumerate(groupby(tied, lambda row: identity(row[1]))):
                if number:  # a tie keeps the order that they were in
                    require(items.shuffled, ORDER)
                for _, item, at, place in run:  # noqa: B007
                    ranks[at][place] = len(self._items)
                self._items.append(item)
        self._ranks = [
            (of.apply(own.__getitem__, place), times)
            for own, (place, _), (_, times) in zip(ranks, cases, items.entries, strict=True)
        ]

    def near_an_end(self, index: int) -> tuple[Flat, list[Value]] | None:
        """The rank of an item that has few before or after it, and the item of each rank."""
        if all(type(rank) is int for rank, _ in self._ranks):  # to count along them is quicker
            return None
        is_last = type(self.size) is int and self.size > index > self.size - 1 - index
        if not 0 <= (others := self.size - 1 - index if is_last else index) <= _FEW_OTHERS:
            return None

        def step(best: tuple[int, ...], rank: int, times: int) -> tuple[int, ...]:
            return (*sorted(best + (rank,) * times, reverse=is_last)[: others + 1],)

        best = self._of.space.folded(step, (), self._ranks)
        return self._of.apply(lambda each: (*each[others:], FAILED)[0], best), self._items

    def _counted(self) -> list[Entry]:
        space, rows = self._of.space, [list[tuple[Flat]]() for _ in self._items]
        for rank, times in self._ranks:
            for each in leaves_of(rank):
                rows[each].append((space.both(times, space.apply(eq, rank, each)),))
        counts = [space.folded(add, own[0][0], own[1:]) for own in rows]
        return [*zip(self._items, counts, strict=True)]


def identity(known: Value) -> object:
    """Equal for two items that are alike in all that has been read of them."""
    if isinstance(known, Fields):
        return frozenset([(field, token(value)) for field, value in known.values.items()])
    return token(known)


def _passing(state: Any, times: int, entry: tuple[int]) -> Any:
    return state if type(state) is not int else entry if state < times else state - times


def _equal(first: object, second: object) -> bool:
    return first == second
