"""Makes a heap: of dice, of cards, of the results of calls, or of two heaps."""

from __future__ import annotations

from collections.abc import Callable, Hashable, Iterable, Sequence
from itertools import groupby
from math import lcm
from typing import Any

from rulewright.probability.dice import sums
from rulewright.probability.dice.classes import Class, Key, derived, token
from rulewright.probability.dice.heaps import ABSENT, Heap, Lot, Run, Stock
from rulewright.probability.ir.spread import (
    Budget,
    Loss,
    NeedsWholePools,
    Spread,
    Values,
    certain,
    require_printable,
)
from rulewright.runtime import Dice, RuleError
from rulewright.runtime.limits import _MOST_DICE


class _Faces:
    """Gives each item its index among the faces of a new stock."""

    def __init__(self, key: Key = token) -> None:
        self.items: list[Any] = []
        self._key = key
        self._places: dict[Hashable, int] = {}

    def place(self, item: object) -> int:
        place = self._places.setdefault(self._key(item), len(self.items))
        if place == len(self.items):
            self.items.append(item)
        return place

    def weights(self, marks: Iterable[tuple[Values, int]]) -> sums.Weights:
        """Each mark is a list of one item, or of none."""
        weights: dict[int, int] = {}
        for mark, ways in marks:
            if type(ways) is float:
                raise NeedsWholePools
            place = self.place(mark[0]) if mark else ABSENT
            weights[place] = weights.get(place, 0) + ways
        return weights


def of_dice(dice: Dice, budget: Budget) -> Heap:
    if any(die.apart for _, die in dice._groups):
        raise NeedsWholePools
    budget.met_rare_states |= any(die.depth for _, die in dice._groups)
    weights = [sums.of_die(die, budget) for _, die in dice._groups]
    faces = sorted({face for die in weights for face in die})
    places = {face: at for at, face in enumerate(faces)}
    runs = [Run(at, {places[f]: n for f, n in die.items()}) for at, die in enumerate(weights)]
    return Stock(faces, runs, dice).full(count for count, _ in dice._groups)


def of_deck(items: Sequence[Any], count: int, key: Key) -> Spread:
    """Cards that share a key are one face."""
    faces = _Faces(key)
    run = Run(0, faces.weights(((item,), 1) for item in items), is_deck=True)
    return certain(Stock(faces.items, [run]).full([count]))


def of_calls(calls: Sequence[Spread], key: Key) -> Spread:
    """Each call gives a list of one item, or of none. The first to fail ends them."""
    if len(calls) > _MOST_DICE:
        raise NeedsWholePools
    faces, dice = _Faces(key), list[sums.Weights]()
    losses: list[tuple[str | Loss, int]] = []
    well = whole = 1
    for _, alike in groupby(calls, id):
        call, *others = alike
        die = faces.weights((values[0], ways) for values, ways in call.outcomes)
        dice += [die] * (1 + len(others))
        for _ in range(1 + len(others) if call.losses else 0):
            losses = [(reason, ways * call.denominator) for reason, ways in losses]
            losses += [(reason, ways * well) for reason, ways in call.losses]
            well, whole = well * sum(die.values()), whole * call.denominator
            require_printable(whole)
    groups = [(die, len(list(alike))) for die, alike in groupby(dice)]
    stock = Stock(faces.items, [Run(at, die) for at, (die, _) in enumerate(groups)])
    return Spread([((stock.full(n for _, n in groups),), well)] if well else [], losses, whole)


def of_calls_on(
    heap: Heap,
    sorts: list[Class],
    call: Callable[[Any], Spread],
    key: Key,
    wanted: bool,
    budget: Budget,
) -> Spread:
    """The same, with a call for each item of a heap. Each lot becomes a blend of their results."""
    faces, shown = _Faces(key), {face for lot, _ in heap.lots for face in lot.weights}
    results: dict[int, sums.Weights] = {}
    for each in sorts:
        if each.faces & shown:
            spread = call(each.items[0]) if each.items else certain(())
            if spread.losses:
                raise NeedsWholePools
            weights = faces.weights((values[0], ways) for values, ways in spread.outcomes)
            results |= dict.fromkeys(each.faces, weights)
    stock = Stock(faces.items, [Run(run.place, {}) for run in heap.stock.runs])
    whole = lcm(*(sum(each.values()) for each in results.values()))

    def blend(lot: Lot) -> Lot:
        blended: dict[int, int] = {}
        for face, ways in lot.weights.items():
            scale = ways * whole // sum(results[face].values())
            for place, more in results[face].items():
                blended[place] = blended.get(place, 0) + scale * more
        budget.spend(len(lot.weights) * len(blended) / 10)
        return stock.runs[lot.run.place].lot(sums.reduced(blended))

    def blended(source: Heap) -> Heap:
        return stock.heap(((blend(lot), n) for lot, n in source.lots), source.shuffled)

    return derived(heap, sorts, blended, wanted or heap.has_deck, budget)


def joined(first: Heap, second: Heap) -> Spread:
    one, other = first.stock, second.stock
    if not second.is_whole:
        raise NeedsWholePools
    if other not in one.derived:
        faces = _Faces()
        places = [[*map(faces.place, each.faces), ABSENT] for each in (one, other)]
        sides = [(run, side) for side, each in enumerate((one, other)) for run in each.runs]
        runs = [
            Run(at, sums.mapped(run.fresh, places[side].__getitem__), run.is_deck)
            for at, (run, side) in enumerate(sides)
        ]
        try:
            one.derived[other] = Stock(faces.items, runs, one.dice + other.dice), places
        except RuleError:  # too many dice, which is an error only if they are pools
            raise NeedsWholePools from None
    stock, places = one.derived[other]
    lots = [
        (stock.runs[start + lot.run.place].lot(sums.mapped(lot.weights, moved.__getitem__)), n)
        for heap, start, moved in zip((first, second), (0, len(one.runs)), places, strict=True)
        for lot, n in heap.lots
    ]
    return certain(stock.heap(lots, first.shuffled and second.shuffled))
