"""The weight of each leaf of a diagram.

On the way down, a node's weight is a polynomial in how many items each open group has used. It is
packed in one integer, a coefficient to a slot, so that an edge takes only a few operations.
"""

from __future__ import annotations

from collections.abc import Sequence
from itertools import groupby, product
from math import factorial, perm, prod

from rulewright.probability.diagrams.diagram import Diagram, Layer, Level, Source
from rulewright.probability.ir.spread import Budget, require_printable

_EDGES_TO_A_UNIT = 4
_BITS_TO_AN_EDGE = 1_000


def weighed(diagram: Diagram, budget: Budget) -> list[int]:
    weights, sizes = [1], iter(map(len, [*diagram.layers[1:], diagram.leaves]))
    pairs = zip(diagram.levels, diagram.layers, strict=True)
    for _, run in groupby(pairs, lambda pair: pair[0].rank[0]):
        steps = [(level, layer, next(sizes)) for level, layer in run]
        if steps[0][0].source.sizes:
            weights = _through_block(weights, steps, budget)
            continue
        for level, layer, size in steps:
            budget.spend(len(layer) * level.width / _EDGES_TO_A_UNIT)
            above, weights = weights, [0] * size
            for weight, row in zip(above, layer, strict=True):
                for child, ways in zip(row, level.ways, strict=True):
                    weights[child] += weight * ways
    require_printable(sum(weights))
    return weights


def shares(sizes: Sequence[int], most: int) -> list[tuple[int, ...]]:
    """Each way to take some items from each group, with the fewest first."""
    every = product(*(range(size + 1) for size in sizes))
    return sorted((each for each in every if sum(each) <= most), key=sum)


def ways_to_show(source: Source, ways: int, items: int) -> int:
    """That so many items can all show faces of this much weight."""
    return perm(ways, items) if source.is_deck else int(ways**items)


def _through_block(
    weights: list[int], steps: list[tuple[Level, Layer, int]], budget: Budget
) -> list[int]:
    unseen = {level.source: level.source.ways for level, _, _ in steps}
    orders = prod([factorial(size) for source in unseen for size in source.sizes])
    every_way = prod([ways_to_show(each, each.ways, sum(each.sizes)) for each in unseen])
    slots = _Slots([*unseen], (sum(weights) * orders * every_way).bit_length(), budget)
    weights = [weight * orders for weight in weights]
    for level, layer, size in steps:
        moves = slots.moves(level.source, level.options, level.ways[0])
        weights = slots.moved(weights, layer, moves, size)
        unseen[level.source] -= level.ways[0]
    for source, ways in unseen.items():  # the faces that make no difference, as one
        if ways:
            moves = slots.moves(source, shares(source.sizes, sum(source.sizes)), ways)
            staying = [(at,) * len(moves) for at in range(len(weights))]
            weights = slots.moved(weights, staying, moves, len(weights))
    return [weight >> slots.last for weight in weights]


class _Slots:
    def __init__(self, sources: Sequence[Source], bits: int, budget: Budget) -> None:
        self._budget, self._strides = budget, dict[Source, list[int]]()
        self._whole = bits
        for source in sources:
            self._strides[source] = []
            for size in source.sizes:
                self._strides[source].append(self._whole)
                self._whole *= size + 1
        budget.hold(self._whole / 100)
        self.last = self._whole - bits  # where the slot starts in which every item is used
        self._masks: dict[tuple[Source, tuple[int, ...]], tuple[int, int, int]] = {}

    def moves(
        self, source: Source, options: Sequence[tuple[int, ...]], ways: int
    ) -> list[tuple[int, int, int, int]]:
        """For each option: the slots with room for it, its shift and divisor, and its weight."""
        return [(*self._room(source, e), ways_to_show(source, ways, sum(e))) for e in options]

    def moved(
        self, weights: list[int], layer: Layer, moves: list[tuple[int, int, int, int]], size: int
    ) -> list[int]:
        edges = (len(layer) + 2) * len(moves) * (1 + self._whole / _BITS_TO_AN_EDGE)
        self._budget.spend(edges / _EDGES_TO_A_UNIT)
        below = [0] * size
        for weight, row in zip(weights, layer, strict=True):
            for child, (mask, shift, orders, ways) in zip(row, moves, strict=True):
                if part := weight & mask:
                    below[child] += part * ways // orders << shift
        return below

    def _room(self, source: Source, option: tuple[int, ...]) -> tuple[int, int, int]:
        if (source, option) not in self._masks:
            mask = everything = (1 << self._whole) - 1
            shift = 0
            for stride, size, taken in zip(
                self._strides[source], source.sizes, option, strict=True
            ):
                if taken:
                    in_each_period = everything // ((1 << stride * (size + 1)) - 1)
                    mask &= ((1 << stride * (size + 1 - taken)) - 1) * in_each_period
                    shift += stride * taken
            self._masks[source, option] = mask, shift, prod(map(factorial, option))
        return self._masks[source, option]
