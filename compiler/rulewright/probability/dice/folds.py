"""The lengths, totals and extremes of several lists that are made of one heap, all at once."""

from __future__ import annotations

from collections.abc import Sequence
from fractions import Fraction
from math import inf, lcm
from typing import Any, NamedTuple

from rulewright.probability.dice import sums
from rulewright.probability.dice.classes import Class, settled
from rulewright.probability.dice.heaps import Heap
from rulewright.probability.ir.demand import Fold
from rulewright.probability.ir.open_numbers import OpenNumber
from rulewright.probability.ir.spread import Budget, NeedsWholePools, Spread, Values

# For each extreme, how far along its classes the items reach. Then all the sums, in one number.
_Worth = tuple[tuple[int, ...], int]
_Table = dict[tuple[int, ...], sums.Weights]


class Column(NamedTuple):
    fold: Fold | None  # None where the answer is not wanted
    sorts: list[Class]


class _Sum:
    """A length or a total, as one digit of a larger number."""

    def __init__(self, column: Column, size: int, unit: int) -> None:
        present = [each for each in column.sorts if each.items]
        self._is_length, self._unit = column.fold is Fold.LENGTH, unit
        self._items = present[0].items if present else ()
        numbers = [1 if self._is_length else each.items[0] for each in present]
        self._open = next((each for each in numbers if isinstance(each, OpenNumber)), None)
        if self._open is not None:  # a total that reaches it is known only to be as great
            numbers = [self._open.low if each is self._open else each for each in numbers]
            if self._open.high != inf or any(type(n) is not int or n < 0 for n in numbers):
                raise NeedsWholePools
        self._scale = lcm(*(each.denominator for each in numbers))
        shares = [int(each * self._scale) for each in numbers]
        self.shares = {at: n * unit for c, n in zip(present, shares, strict=True) for at in c.faces}
        self._half = size * max(map(abs, shares), default=0)
        self.next_unit = unit * (2 * self._half + 1)

    def shown(self, packed: int) -> Values:
        """A list that gives the answer."""
        total = (packed + self.next_unit // 2) % self.next_unit // self._unit - self._half
        if self._is_length:
            return self._items * total
        if self._open is not None and total >= self._open.low:
            return (self._open,)
        return (total if self._scale == 1 else Fraction(total, self._scale),)


def folded(heap: Heap, columns: Sequence[Column], budget: Budget) -> Spread:
    """A list for each column, with the right answer to its fold. It is the last look."""
    size, unit = sum(count for _, count in heap.lots), 1
    totals: dict[int, _Sum] = {}
    ladders: dict[int, list[Class]] = {}
    for at, (fold, sorts) in enumerate(columns):
        if fold in (Fold.MOST, Fold.LEAST):
            ladders[at] = [Class(frozenset(), ()), *towards(fold, sorts)]
        elif fold:
            totals[at] = _Sum(columns[at], size, unit)
            unit = totals[at].next_unit
    steps = [{f: n for n, c in enumerate(each) for f in c.faces} for each in ladders.values()]
    worths: dict[int, _Worth] = {
        face: (
            tuple([each.get(face, 0) for each in steps]),
            sum([each.shares.get(face, 0) for each in totals.values()]),
        )
        for lot, _ in heap.lots
        for face in lot.weights
    }
    table = (_dealt if heap.has_deck else _thrown)(heap, worths, (0,) * len(steps), budget)
    row: list[Any] = [*[()] * len(columns), heap]
    outcomes = []
    for reached, weights in table.items():
        for (at, ladder), step in zip(ladders.items(), reached, strict=True):
            row[at] = ladder[step].items
        for packed, weight in weights.items():
            for at, total in totals.items():
                row[at] = total.shown(packed)
            outcomes.append((tuple(row), weight))
    return heap.spread(outcomes)


def towards(fold: Fold, sorts: Sequence[Class]) -> list[Class]:
    """The classes that have an item, with the greatest last, or the least."""
    present = (each for each in sorts if each.items)
    return sorted(present, key=lambda each: each.items, reverse=fold is Fold.LEAST)


def _thrown(heap: Heap, worths: dict[int, _Worth], none: tuple[int, ...], budget: Budget) -> _Table:
    table: _Table = {none: {0: 1}}
    for lot, count in heap.lots:
        die: dict[tuple[int, ...], dict[int, int]] = {}
        for face, ways in lot.weights.items():
            weights = die.setdefault(worths[face][0], {})
            weights[worths[face][1]] = weights.get(worths[face][1], 0) + ways
        if len(die) == 1:
            ((reached, weights),) = die.items()
            table = _with(table, {reached: sums.summed(weights, count, budget)}, budget)
        for _ in range(count if len(die) > 1 else 0):
            table = _with(table, dict(die), budget)
    return table


def _with(table: _Table, more: _Table, budget: Budget) -> _Table:
    if len(table) == len(more) == 1:
        ((one, first),), ((other, second),) = table.items(), more.items()
        return {tuple(map(max, one, other)): sums.added(first, second, budget)}
    terms = sum(map(len, table.values())) * sum(map(len, more.values()))
    budget.spend(len(table) * len(more) + terms / 5)
    budget.hold(terms / 20)
    joint: dict[tuple[int, ...], dict[int, int]] = {}
    for one, first in table.items():
        for other, second in more.items():
            into = joint.setdefault(tuple(map(max, one, other)), {})
            for added, ways in second.items():
                for total, weight in first.items():
                    into[total + added] = into.get(total + added, 0) + weight * ways
    return dict(joint)


def _dealt(heap: Heap, worths: dict[int, _Worth], none: tuple[int, ...], budget: Budget) -> _Table:
    def fold(items: Sequence[_Worth]) -> _Worth:
        reached = tuple(map(max, none, *[each[0] for each in items])) if none and items else none
        return reached, sum([each[1] for each in items])

    alike: dict[_Worth, list[int]] = {}
    for face, worth in worths.items():
        alike.setdefault(worth, []).append(face)
    sorts = [Class(frozenset(faces), (worth,)) for worth, faces in alike.items()]
    table: dict[tuple[int, ...], dict[int, int]] = {}
    for items, _, weight in settled(heap, sorts, fold, budget):
        reached, total = fold(items)
        weights = table.setdefault(reached, {})
        weights[total] = weights.get(total, 0) + weight
    return dict(table)
