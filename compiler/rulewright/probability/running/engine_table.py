"""What the steps are given as their table."""

from __future__ import annotations

from collections.abc import Mapping
from typing import NoReturn

from rulewright.probability.dice.heap_making import of_dice
from rulewright.probability.dice.heaps import Heap
from rulewright.probability.ir.spread import Budget, NeedsWholePools, Values
from rulewright.probability.steady_table import SteadyTable
from rulewright.runtime import Dice


class Rolls(Exception):
    """A rule that was called as it is compiled has come to a roll."""


class EngineTable(SteadyTable):
    __slots__ = ("_budget", "_heaps", "marks")

    def __init__(self, answers: Mapping[str, object], budget: Budget) -> None:
        super().__init__(answers)
        self._direct, self._budget = False, budget
        self._heaps: dict[Dice, Heap] = {}
        self.marks: dict[Values, Values] = {}  # that loops have made, by all that they depend on

    def heap(self, dice: Dice) -> Heap:
        if (heap := self._heaps.get(dice)) is None:
            heap = self._heaps[dice] = of_dice(dice, self._budget)
        return heap

    def refuse_heaps(self) -> NoReturn:
        raise NeedsWholePools

    def _index(self, sides: int) -> NoReturn:
        raise Rolls
