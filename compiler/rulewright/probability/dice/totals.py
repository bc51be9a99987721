"""Tallies that are sums, and so have quicker ways than dealing the dice."""

from __future__ import annotations

from collections.abc import Sequence

from rulewright.probability.dice import sums
from rulewright.probability.dice.tallies import Faces, Group, Tally
from rulewright.probability.ir.spread import Budget, Values


class Packing:
    """Answers that each die adds to, as the digits of one number, to be summed as one."""

    def __init__(self, tallies: Sequence[Tally], size: int, most: int) -> None:
        """No count is over `size`, and no total is further than `most` from 0."""
        self._tallies = tallies
        self._digits: list[tuple[int, int, int]] = []  # each one's place value, base and lowest
        place = 1
        for tally in tallies:
            base, low = (2 * most + 1, -most) if tally.about == "total" else (size + 1, 0)
            self._digits.append((place, base, low))
            place *= base
        self._lowest = sum([place * low for place, _, low in self._digits])

    def worth(self, face: int) -> int:
        packed = 0
        for tally, (place, _, _) in zip(self._tallies, self._digits, strict=True):
            if tally.about == "total":
                packed += face * place
            elif tally.about == "size" or face in tally.faces:
                packed += place
        return packed

    def unpacked(self, weights: sums.Weights) -> list[tuple[Values, int]]:
        numbers = [packed - self._lowest for packed in weights]
        columns = [[n // place % base + low for n in numbers] for place, base, low in self._digits]
        return [*zip(zip(*columns, strict=True), weights.values(), strict=True)]

    def clipped(self, weights: sums.Weights, limit: int) -> sums.Weights:
        clipped: dict[int, int] = {}
        for answers, ways in self.unpacked(weights):
            pairs = zip(answers, self._digits, strict=True)
            packed = sum([min(limit, answer) * place for answer, (place, _, _) in pairs])
            clipped[packed] = clipped.get(packed, 0) + ways
        return clipped


def lone_total(
    groups: Sequence[Group], size: int, tallies: Sequence[Tally], budget: Budget
) -> sums.Weights | None:
    """The odds of the one total that is asked for, if there is a quick way to them."""
    if len(tallies) != 1 or tallies[0].about != "total" or tallies[0].start == tallies[0].stop:
        return None
    start, stop = tallies[0].start, tallies[0].stop
    if stop - start == size:
        return sums.of_groups(groups, budget)
    if len(groups) == 1 and stop - start == 1:
        return sums.ranked(*groups[0], start, budget)
    if len(groups) > 1 or not sums.is_dense(groups[0].die) or (start > 0 and stop < size):
        return None
    summed = sums.lowest_summed if start else sums.highest_summed
    return summed(*groups[0], stop - start, budget)


def with_faces(
    totals: sums.Weights, groups: Sequence[Group], size: int, tally: Tally
) -> list[tuple[Faces, int]]:
    """Dice that are dropped show the face that is dropped first, and one makes up the total."""
    low, high = min(groups[0].die), max(groups[0].die)
    filler = high if tally.stop == size and tally.start else low
    others = (
        (high,) * tally.start
        + (filler,) * (tally.stop - tally.start - 1)
        + (low,) * (size - tally.stop)
    )
    made = filler * (tally.stop - tally.start - 1)
    return [((total - made, *others), ways) for total, ways in totals.items()]
