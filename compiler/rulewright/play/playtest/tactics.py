"""Which option to take in which situation, learnt from what each did for a side's prospects.

Every option is measured against the suggestion. Situations form a tree: who chooses what, then
what was suggested, then how hurt the chooser is, then how hurt the enemy. A situation that is
seldom met borrows from its parent, and a suggestion is left only for a gain that the dice don't
explain.
"""

from __future__ import annotations

from collections import defaultdict
from collections.abc import Iterable, Sequence
from dataclasses import dataclass, field
from math import sqrt
from typing import NamedTuple

Slot = tuple[str, str]  # a role and a choice
Situation = tuple[str, str, str, int, int]  # a slot, the suggestion, and two degrees of harm
Node = tuple[object, ...]  # the start of a situation
# For each situation and option: a count, and the sum of its gains and of their squares.
Observations = dict[tuple[Situation, str], list[float]]

# Gains are on a scale where a win is about 1 and a loss about -1.
_USUAL_GAIN = 0.1
_LEAST_VARIETY = 0.012  # between a situation and its parent
_DOUBT = 1.0  # standard errors
_HOPE = 2.0
_MEMORY = 0.75  # the weight of a generation's findings in the next
_SLOT = 2
_LEAF = 5


class Estimate(NamedTuple):
    mean: float
    variance: float

    def bound(self, errors: float) -> float:
        return self.mean + errors * sqrt(self.variance)


@dataclass
class Tactics:
    gains: dict[Node, dict[str, Estimate]] = field(default_factory=dict)

    def best(self, situation: Situation, offered: Sequence[str]) -> str:
        best, most = situation[2], 0.0
        for option in offered:
            gain = self._gain(situation, option) if option != situation[2] else None
            if gain and gain.bound(-_DOUBT) > most:
                best, most = option, gain.bound(-_DOUBT)
        return best

    def promise(self, situation: Situation, option: str, best: str) -> float:
        """How much it is worth trying in place of the best, from 0 to 1."""
        if option == situation[2]:
            return 1.0  # everything is measured against it
        gain = self._gain(situation, option)
        to_beat = self._gain(situation, best) if best != situation[2] else None
        return 1.0 if not gain or gain.bound(_HOPE) > (to_beat.mean if to_beat else 0) else 0.1

    def _gain(self, situation: Situation, option: str) -> Estimate | None:
        for depth in range(_LEAF, _SLOT - 1, -1):
            if (known := self.gains.get(situation[:depth])) and option in known:
                return known[option]
        return None


class Findings:
    """Gains over the suggestion, each taken within one generation, since play changes."""

    def __init__(self) -> None:
        # For each slot, option and situation: a precision, and that times the gain.
        self._sums: dict[tuple[Slot, str], dict[Node, list[float]]] = defaultdict(dict)

    def add(self, observations: Observations) -> None:
        for leaves in self._sums.values():
            for sums in leaves.values():
                sums[:] = [each * _MEMORY for each in sums]
        noise = _noise(observations)
        for (situation, option), (count, total, _) in sorted(observations.items()):
            usual = observations.get((situation, situation[2]))
            if usual and option != situation[2]:
                slot = situation[:2]
                precision = 1 / (noise[slot] * (1 / count + 1 / usual[0]))
                sums = self._sums[slot, option].setdefault(situation, [0.0, 0.0])
                sums[0] += precision
                sums[1] += precision * (total / count - usual[1] / usual[0])

    def tactics(self) -> Tactics:
        gains: dict[Node, dict[str, Estimate]] = defaultdict(dict)
        for (_, option), sums in self._sums.items():
            leaves = {node: Estimate(total / p, 1 / p) for node, (p, total) in sums.items()}
            for node, estimate in _shared(leaves).items():
                gains[node][option] = estimate
        return Tactics(dict(gains))


def _noise(observations: Observations) -> dict[Slot, float]:
    """The variance of one observation in each slot."""
    spreads: dict[Slot, list[float]] = defaultdict(lambda: [2.0, 0.5])  # a guess, to start from
    for (situation, _), (count, total, squares) in sorted(observations.items()):
        spread = spreads[situation[:2]]
        spread[0] += count - 1
        spread[1] += max(0.0, squares - total * total / count)
    return {slot: squares / count for slot, (count, squares) in spreads.items()}


def _shared(leaves: dict[Node, Estimate]) -> dict[Node, Estimate]:
    """An estimate for each node of the tree: pooled upwards, then drawn towards each parent."""
    levels, varieties = [leaves], []
    for depth in range(_LEAF - 1, _SLOT - 1, -1):
        families: dict[Node, list[Estimate]] = defaultdict(list)
        for node, estimate in levels[-1].items():
            families[node[:depth]].append(estimate)
        varieties.append(variety := _variety(families.values()))
        levels.append(
            {
                parent: _pooled(Estimate(mean, variance + variety) for mean, variance in children)
                for parent, children in families.items()
            }
        )
    unknown = Estimate(0.0, _USUAL_GAIN**2)
    shared = {node: _pooled([own, unknown]) for node, own in levels.pop().items()}
    for level, variety in zip(reversed(levels), reversed(varieties), strict=True):
        for node, own in level.items():
            parent = shared[node[:-1]]
            weight = variety / (variety + own.variance)
            mean = weight * own.mean + (1 - weight) * parent.mean
            shared[node] = Estimate(
                mean, weight * own.variance + (1 - weight) ** 2 * parent.variance
            )
    return shared


def _pooled(estimates: Iterable[Estimate]) -> Estimate:
    listed = list(estimates)
    precision = sum(1 / each.variance for each in listed)
    return Estimate(sum(each.mean / each.variance for each in listed) / precision, 1 / precision)


def _variety(families: Iterable[list[Estimate]]) -> float:
    """How much siblings differ beyond chance, as a variance (DerSimonian and Laird's estimate)."""
    excess, scale = -1.0, 0.0
    for children in families:
        centre = _pooled(children)
        excess += sum((mean - centre.mean) ** 2 / variance for mean, variance in children)
        excess -= len(children) - 1
        scale += 1 / centre.variance - centre.variance * sum(v**-2 for _, v in children)
    return max(_LEAST_VARIETY**2, excess / scale if excess > 0 and scale > 0 else 0.0)
