"""The odds of any throw at all, by having the runtime make it in every way that it can fall."""

from __future__ import annotations

from collections.abc import Callable
from math import lcm, prod

from rulewright.model import Function
from rulewright.probability.ir.spread import Budget, Spread, Values, require_printable
from rulewright.runtime import RuleError, Table

_METHODS = {Function.PICK: "_pick", Function.DRAW: "_draw", Function.EXPLODE_POOL: "_explode"}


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
    return replayed(lambda table: getattr(table, _METHODS[function])(*operands), budget)


def replayed(throw: Callable[[Table], object], budget: Budget) -> Spread:
    table = _Replaying()
    path, results, failures = table.path, [], []
    while True:
        table.place = table._steps = 0
        try:
            results.append((throw(table), prod(sides for _, sides in path)))
        except RuleError as error:
            failures.append((str(error), prod(sides for _, sides in path)))
        budget.spend(1 + len(path))
        while path and path[-1][0] + 1 == path[-1][1]:
            path.pop()
        if not path:
            break
        path[-1][0] += 1
    whole = lcm(*{ways for _, ways in (*results, *failures)})
    require_printable(whole)
    outcomes = [((result,), whole // ways) for result, ways in results]
    return Spread(outcomes, [(message, whole // ways) for message, ways in failures], whole)
