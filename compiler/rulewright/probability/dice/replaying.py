"""The odds of any throw at all, by having the runtime make it in every way that it can fall."""

from __future__ import annotations

from collections.abc import Callable
from itertools import repeat
from math import lcm, perm, prod

from rulewright.model import Function
from rulewright.probability.ir.spread import Budget, Spread, Values, require_printable
from rulewright.runtime import RuleError, Table
from rulewright.runtime.pools import _chances

_FEW_CARDS = 20  # so many have too many orders already


class _Replaying(Table):
    __slots__ = ("path", "place")

    def __init__(self) -> None:
        super().__init__()
        self._direct, self.place = False, 0
        self.path: list[list[int]] = []  # for each die so far, the face that is tried and its sides

    def _index(self, sides: int) -> int:
        if self.place == len(self.path):
            self.path.append([0, sides])
        self.place += 1
        return self.path[self.place - 1][0]


def called(function: Function, operands: Values, budget: Budget) -> Spread:
    """A `pick` or a `draw`."""
    items, *others = operands
    if function is Function.DRAW:
        budget.listing(perm(len(items), min(max(0, others[0]), _FEW_CARDS)))
        return replayed(lambda table: (table._draw(items, *others),), budget)
    weights = others[0] if others else None
    try:
        whole = _chances(items, weights)
    except RuleError as error:
        return Spread([], [(str(error), 1)], 1)
    pairs = zip(items, weights or repeat(1), strict=False)
    return Spread([((item,), weight) for item, weight in pairs if weight], [], whole)


def replayed(throw: Callable[[Table], Values], budget: Budget) -> Spread:
    table = _Replaying()
    path, results, failures = table.path, [], []
    while True:
        table.place = table._steps = 0
        try:
            results.append((throw(table), prod(sides for _, sides in path)))
        except RuleError as error:
            failures.append((str(error), prod(sides for _, sides in path)))
        budget.spend(3 + 2 * len(path))
        budget.hold(len(results) * (1 + len(path) / 20))
        while path and path[-1][0] + 1 == path[-1][1]:
            path.pop()
        if not path:
            break
        path[-1][0] += 1
    whole = lcm(*{ways for _, ways in (*results, *failures)})
    require_printable(whole)
    outcomes = [(result, whole // ways) for result, ways in results]
    return Spread(outcomes, [(message, whole // ways) for message, ways in failures], whole)
