"""A value as a function of the rolls: a layer of nodes for each thing that it depends on."""

from __future__ import annotations

from bisect import bisect_right
from collections import defaultdict
from collections.abc import Callable, Hashable, Iterable, Sequence
from dataclasses import dataclass
from itertools import chain, count, repeat
from operator import attrgetter
from typing import Any

from rulewright.probability.ir.spread import Budget
from rulewright.runtime import _Record

Flat = Any  # a diagram, or else a value that is the same however the dice fall
Layer = list[tuple[int, ...]]  # for each node, where each option leads in the next layer
_Columns = list[Sequence[int]]  # for each of several diagrams, its node in each of their product's

_EDGES_TO_A_UNIT = 8
_COST_OF_A_LAYER = 7
_MANY_NODES = 100


class Source:
    """Dice that are alike, or a hand of cards, in groups of these sizes; or with none, one roll."""

    def __init__(self, born: int, sizes: tuple[int, ...] = (), is_deck: bool = False) -> None:
        self.born, self.sizes, self.is_deck = born, sizes, is_deck
        self.ways = 0  # that one item can fall


class Level:
    """The outcome of one roll, or how many items of each group of a source show one face."""

    def __init__(
        self,
        source: Source,
        rank: tuple[int, ...],
        options: Sequence[tuple[int, ...]],
        ways: Sequence[int],
    ) -> None:
        """Levels whose ranks start alike are a block. The options take more and more items."""
        self.source, self.rank, self.options, self.ways = source, rank, options, ways
        self.width = len(options)
        self.taken = [*map(sum, options)]


@dataclass(slots=True, eq=False)
class Diagram:
    """It has two leaves or more. On a path that takes too many items, its value means nothing."""

    levels: list[Level]
    layers: list[Layer]
    leaves: list[Any]


def of_level(level: Level, values: list[Any]) -> Flat:
    """Its value for each option."""
    return reduced([level], [[tuple(range(level.width))]], values)


def leaves_of(value: Flat) -> Sequence[Any]:
    return value.leaves if type(value) is Diagram else (value,)


def places_and(value: Flat, make: Callable[[Any], Any]) -> tuple[Flat, list[Any]]:
    """The place of each leaf, and what is made of each."""
    made = [*map(make, leaves_of(value))]
    return Diagram(value.levels, value.layers, [*range(len(made))]) if made[1:] else 0, made


def combined(function: Callable[..., object], operands: Sequence[Flat], budget: Budget) -> Flat:
    shapes = {id(each.layers): each for each in operands if type(each) is Diagram}
    if not shapes:
        budget.spend(0.5)
        return function(*operands)
    first, *others = shapes.values()
    if not others:
        budget.spend(4 + len(first.leaves) / 4 + sum(map(len, first.layers)) / 3)
        columns = [each.leaves if type(each) is Diagram else repeat(each) for each in operands]
        return reduced(first.levels, first.layers, [*map(function, *columns)])

    def at_ends(ends: _Columns) -> list[Any]:
        budget.spend(12 + len(ends[0]) / 4)
        budget.hold(len(ends[0]))
        reached = dict(zip(shapes, ends, strict=True))
        columns = [
            map(each.leaves.__getitem__, reached[id(each.layers)])
            if type(each) is Diagram
            else repeat(each)
            for each in operands
        ]
        return [*map(function, *columns)]

    return reduced(*_product([first, *others], at_ends, budget))


def _product(
    diagrams: Sequence[Diagram], at_ends: Callable[[_Columns], list[Any]], budget: Budget
) -> tuple[list[Level], list[Layer], list[Any]]:
    """It has a node for each way that theirs go together. `at_ends` gives its leaves."""
    by_level = [dict(zip(each.levels, each.layers, strict=True)) for each in diagrams]
    levels = sorted({*chain.from_iterable(by_level)}, key=attrgetter("rank"))
    # Down to where a second one starts, it is the same as the first.
    starts = sorted([(levels.index(each.levels[0]), at) for at, each in enumerate(diagrams)])
    lead, shared = diagrams[starts[0][1]], starts[1][0]
    layers, nodes = lead.layers[:shared], len([*lead.layers, lead.leaves][shared])
    columns: _Columns = [range(nodes) if e is lead else [0] * nodes for e in diagrams]
    reach, outcomes = _Reach(levels), list[dict[Level, list[int]]]()
    for level in levels[shared:]:
        width = level.width
        budget.spend(_COST_OF_A_LAYER + (edges := len(columns[0]) * width) / _EDGES_TO_A_UNIT)
        budget.hold(edges / 4)
        children = [
            chain.from_iterable(
                map(own[level].__getitem__, column)
                if level in own
                else map(repeat, column, repeat(width))
            )
            for own, column in zip(by_level, columns, strict=True)
        ]
        numbers = _numbering()
        layers.append(_rows(map(numbers.__getitem__, zip(*children, strict=True)), width))
        found: list[Any] = [*numbers]
        if len(found) > _MANY_NODES and level is not levels[-1]:
            budget.spend(edges / _EDGES_TO_A_UNIT + len(found) / 2)
            outcomes = outcomes or [_outcomes(each, levels) for each in diagrams]
            found = _fewer(layers, found, [each[level] for each in outcomes], at_ends)
        if len(found) > _MANY_NODES and level.source.sizes:
            found = reach.pruned(layers, found)
        columns = [*zip(*found, strict=True)]
    return levels, layers, at_ends(columns)


def _outcomes(diagram: Diagram, levels: list[Level]) -> dict[Level, list[int]]:
    """Just under each of these levels, the leaf that each node is sure to come to, or else -1."""
    layers, sure = (
        dict(zip(diagram.levels, diagram.layers, strict=True)),
        [*range(len(diagram.leaves))],
    )
    found = {}
    for level in reversed(levels):
        found[level] = sure
        if level in layers:
            sure = [sure[row[0]] if row.count(row[0]) == len(row) else -1 for row in layers[level]]
    return found


def _fewer(
    layers: list[Layer],
    nodes: list[Any],
    outcomes: list[list[int]],
    at_ends: Callable[[_Columns], list[Any]],
) -> list[Any]:
    """One node under the last layer stands for all that are sure to come to the same value."""
    if any(max(each) < 0 for each in outcomes):
        return nodes
    columns = zip(outcomes, zip(*nodes, strict=True), strict=True)
    ends = [*zip(*[map(own.__getitem__, column) for own, column in columns], strict=True)]
    if not (sure := [at for at, each in enumerate(ends) if -1 not in each]):
        return nodes
    keys: list[Hashable] = [*range(len(nodes))]
    for at, value in zip(
        sure, at_ends([*zip(*[ends[at] for at in sure], strict=True)]), strict=True
    ):
        keys[at] = (token(value),)
    places = [*map(_numbering().__getitem__, keys)]
    layers[-1] = _rows(map(places.__getitem__, chain.from_iterable(layers[-1])), len(layers[-1][0]))
    return [*dict(zip(places, nodes, strict=True)).values()]


class _Reach:
    """The fewest items of the current block that any path to each node has taken."""

    def __init__(self, levels: list[Level]) -> None:
        self._levels, self._depth, self._taken = levels, 0, [0]

    def pruned(self, layers: list[Layer], nodes: list[Any]) -> list[Any]:
        """The nodes under the last layer that can be reached. It changes that layer to suit."""
        level = self._levels[len(layers) - 1]
        most = most_taken(self._levels)[level.rank[0]]
        for at in range(self._depth, len(layers)):
            own = self._levels[at]
            size = len(layers[at + 1]) if at + 1 < len(layers) else len(nodes)
            before = self._taken
            if own.rank[0] != level.rank[0]:
                self._taken = [0] * size
                continue
            if at and self._levels[at - 1].rank[0] != own.rank[0]:
                before = [0] * len(before)
            self._taken = after = [most + 1] * size
            for row, taken in zip(layers[at], before, strict=True):
                for child, more in zip(row, own.taken, strict=True):
                    if (more := more + taken) > most:
                        break
                    if more < after[child]:
                        after[child] = more
        self._depth = len(layers)
        kept = [at for at, taken in enumerate(self._taken) if taken <= most]
        if len(kept) > len(nodes) * 0.8:
            return nodes
        places = defaultdict(int, zip(kept, count()))
        rows = []
        for row, taken in zip(layers[-1], before, strict=True):
            row = (*map(places.__getitem__, row[: bisect_right(level.taken, most - taken) or 1]),)
            rows.append(row + row[-1:] * (level.width - len(row)))
        layers[-1], self._taken = rows, [self._taken[at] for at in kept]
        return [nodes[at] for at in kept]


def most_taken(levels: list[Level]) -> dict[int, int]:
    """By each block, of the sources that these levels ask about."""
    most: dict[int, int] = defaultdict(int)
    for block, source in {(level.rank[0], level.source) for level in levels}:
        most[block] += sum(source.sizes)
    return most


def reduced(
    levels: list[Level], layers: list[Layer], values: list[Any], is_new: bool = False
) -> Flat:
    """With each leaf once, no two nodes alike, and no level that decides nothing.

    Unless it `is_new`, nodes can be alike only if some below them have just become so.
    """
    keys: list[Any] = values
    if any(issubclass(each, tuple | _Record) for each in {*map(type, values)}):
        keys = [*map(token, values)]
    numbers = _numbering()
    places = [*map(numbers.__getitem__, keys)]
    if len(numbers) == 1:
        return values[0]
    if len(numbers) == len(values) and not is_new:
        return Diagram(levels, layers, values)
    leaves = [*(numbers if keys is values else dict(zip(places, values, strict=True)).values())]
    levels, layers = [*levels], [*layers]
    for at in reversed(range(len(levels))):
        width = levels[at].width
        rows = _rows(map(places.__getitem__, chain.from_iterable(layers[at])), width)
        if all(row.count(row[0]) == width for row in rows):
            places = [row[0] for row in rows]
            del levels[at], layers[at]
            continue
        numbers = _numbering()
        places = [*map(numbers.__getitem__, rows)]
        layers[at] = [*numbers]
        if len(numbers) == len(rows) and not is_new:
            break
    return Diagram(levels, layers, leaves)


def token(value: object) -> Hashable:
    """Records that are equal may still differ in what was written, so they go by identity."""
    if type(value) is tuple:
        return (*map(token, value),)
    return (_Record, id(value)) if isinstance(value, _Record) else value


def _numbering() -> defaultdict[Any, int]:
    return defaultdict(count().__next__)


def _rows(children: Iterable[int], width: int) -> Layer:
    return [*zip(*[iter(children)] * width, strict=True)]
