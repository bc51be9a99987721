"""What a rule can ask of a list whose items, and how often each is there, are diagrams."""

from __future__ import annotations

from collections.abc import Callable, Sequence
from itertools import groupby
from operator import add, itemgetter
from typing import Any

from rulewright.probability.diagrams.compounds import Compounds, Entry, Fields, Items, Value
from rulewright.probability.diagrams.diagram import Flat, token
from rulewright.probability.diagrams.space import ORDER, depth, require

FAILED: Any = object()  # at a leaf, in place of what is an error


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
    for at in places:
        state = of.apply(_passing, state, items.entries[at][1], (at,))
    return of.apply(lambda found: FAILED if type(found) is int else found[0], state)


def in_rising_order(of: Compounds, items: Items, keys: Sequence[Value] | None) -> Items:
    """`keys` has one for each entry, unless the items are their own."""
    rows: list[tuple[Any, Value, Flat]] = []
    for at, (item, times) in enumerate(items.entries):
        for case, by, where in of.cases(item, *([] if keys is None else [of.flat(keys[at])])):
            rows.append((by if by else case, case, of.space.both(times, where)))
    entries: list[Entry] = []
    for _, tied in groupby(sorted(rows, key=itemgetter(0)), itemgetter(0)):
        runs = [[*run] for _, run in groupby(tied, lambda row: identity(row[1]))]
        if runs[1:]:  # a tie keeps the order that they were in
            require(items.shuffled, ORDER)
        entries += [(run[0][1], of.space.folded(add, 0, [e[2:] for e in run])) for run in runs]
    return Items(entries, size=items.size)


def identity(known: Value) -> object:
    """Equal for two items that are alike in all that has been read of them."""
    if isinstance(known, Fields):
        return frozenset([(field, token(value)) for field, value in known.values.items()])
    return token(known)


def _passing(state: Any, times: int, entry: tuple[int]) -> Any:
    return state if type(state) is not int else entry if state < times else state - times


def _equal(first: object, second: object) -> bool:
    return first == second
