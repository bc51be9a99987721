"""Which option to take in which situation, learnt from what each did for a side's prospects.

An option's merit is a sum of terms: one for the fighter's choice as a whole, and others for what
was suggested, how hurt the fighter is and how hurt the enemy. So a situation that is seldom met
borrows from those like it. A suggestion is left only for a gain that the dice don't explain.
"""

from __future__ import annotations

from collections import defaultdict
from collections.abc import Sequence
from dataclasses import dataclass, field
from math import sqrt

Slot = tuple[str, str]  # a role and a choice
Situation = tuple[str, str, str, int, int]  # a slot, the suggestion, and two degrees of harm
Term = tuple[object, ...]
# For each situation and option: a count, and the sum of its gains and of their squares.
Observations = dict[tuple[Situation, str], list[float]]
Habit = tuple[Slot, str]  # taking that option in place of the suggestion
# For the fights with a habit and those without: the same sums, and that of the gains hoped for.
Outcomes = dict[tuple[Habit, bool], list[float]]

# For each sort of term, how many comparisons it takes to half believe in one.
_CAUTION = {
    "option": 8,
    "advice": 8,
    "advised": 60,
    "hurt": 40,
    "enemy": 60,
    "both": 60,
    "finely": 60,
}
_DOUBT = 1.0  # standard errors
_LAST_DOUBT = 0.5
_HOPE = 2.5
_TRUST = 0.15  # how far the true gain of a habit may be from the one that was hoped for
_MEMORY = 0.75  # the weight of a generation's findings in the next
_SWEEPS = 25
_FAINT_HOPE = 0.15


def _terms(situation: Situation, option: str) -> list[Term]:
    _, _, suggested, hurt, enemy = situation
    return [
        ("option", option),
        ("advised", option, suggested),
        ("hurt", option, hurt // 2),
        ("enemy", option, enemy // 2),
        ("both", option, hurt // 2, enemy // 2),
        ("finely", option, hurt, None),
        ("finely", option, None, enemy),
        *[("advice",)] * (option == suggested),
    ]


@dataclass
class Merits:
    """Of the options in one slot."""

    terms: dict[Term, float] = field(default_factory=dict)
    weights: dict[Term, float] = field(default_factory=dict)  # the comparisons behind each
    noise: float = 1.0  # the standard deviation of one gain

    def of(self, situation: Situation, option: str) -> float:
        return sum([self.terms.get(term, 0.0) for term in _terms(situation, option)])

    def error(self, situation: Situation, option: str) -> float:
        weight = self.weights.get(("advised", option, situation[2]), 0.0)
        return self.noise / sqrt(weight + _CAUTION["option"])


@dataclass
class Tactics:
    slots: dict[Slot, Merits] = field(default_factory=dict)
    habits: frozenset[Habit] | None = None  # once they are confirmed, the only ones

    def best(self, situation: Situation, offered: Sequence[str]) -> str:
        suggested = situation[2]
        if (merits := self.slots.get(situation[:2])) is None:
            return suggested
        sure = {
            option: merits.of(situation, option) - _DOUBT * merits.error(situation, option)
            for option in offered
            if option != suggested and ("option", option) in merits.terms
            if self.habits is None or (situation[:2], option) in self.habits
        }
        best = max(sure, key=sure.__getitem__, default=suggested)
        return best if sure and sure[best] > merits.of(situation, suggested) else suggested

    def gain(self, situation: Situation, option: str) -> float:
        merits = self.slots[situation[:2]]
        return merits.of(situation, option) - merits.of(situation, situation[2])

    def confirmed(self, outcomes: Outcomes) -> Tactics:
        """With only the habits whose sides did better in whole fights with them than without."""
        habits = set()
        for habit in {habit for habit, _ in outcomes}:
            kept, without = (outcomes.get((habit, on), [0.0] * 4) for on in (True, False))
            if kept[0] and without[0]:
                count, total, squares, hoped = map(sum, zip(kept, without, strict=True))
                noise = (1 + squares - total * total / count) / count
                variance = noise * (1 / kept[0] + 1 / without[0])
                found = kept[1] / kept[0] - without[1] / without[0]
                precision = 1 / variance + _TRUST**-2
                gain = (found / variance + hoped / count / _TRUST**2) / precision
                if gain > _LAST_DOUBT / sqrt(precision):
                    habits.add(habit)
        return Tactics(self.slots, frozenset(habits))

    def promise(self, situation: Situation, option: str, best: str) -> float:
        """How much it is worth trying in place of the best, from 0 to 1."""
        if (merits := self.slots.get(situation[:2])) is None:
            return 1.0
        hope = merits.of(situation, option) + _HOPE * merits.error(situation, option)
        return 1.0 if hope > merits.of(situation, best) else _FAINT_HOPE


class Findings:
    """Comparisons of two options, each made within one generation, since play changes."""

    def __init__(self) -> None:
        # For a situation and two options: a weight, and that times what the first gained more.
        self._comparisons: dict[Slot, dict[tuple[Situation, str, str], list[float]]] = {}
        self._tactics = Tactics()

    def learn(self, observations: Observations) -> Tactics:
        for comparisons in self._comparisons.values():
            for sums in comparisons.values():
                sums[:] = [each * _MEMORY for each in sums]
        cells: dict[Situation, dict[str, list[float]]] = defaultdict(dict)
        spreads: dict[Slot, list[float]] = defaultdict(lambda: [2.0, 0.5])  # starting from a guess
        for (situation, option), sums in sorted(observations.items()):
            count, total, squares = cells[situation][option] = sums
            spreads[situation[:2]][0] += count - 1
            spreads[situation[:2]][1] += max(0.0, squares - total * total / count)
        for situation, options in cells.items():
            self._compare(situation, options)
        slots = dict(self._tactics.slots)
        for slot, (count, squares) in spreads.items():
            earlier = slots.get(slot, Merits()).terms
            slots[slot] = _fitted(self._comparisons[slot], earlier, sqrt(squares / count))
        self._tactics = Tactics(slots)
        return self._tactics

    def _compare(self, situation: Situation, options: dict[str, list[float]]) -> None:
        """Each option with the one that was taken most."""
        comparisons = self._comparisons.setdefault(situation[:2], {})
        usual = max(options, key=lambda option: options[option][0])
        usual_count, usual_total, _ = options[usual]
        for option, (count, total, _) in options.items():
            if option != usual:
                weight = 1 / (1 / count + 1 / usual_count)
                sums = comparisons.setdefault((situation, option, usual), [0.0, 0.0])
                sums[0] += weight
                sums[1] += weight * (total / count - usual_total / usual_count)


def _fitted(
    comparisons: dict[tuple[Situation, str, str], list[float]],
    earlier: dict[Term, float],
    noise: float,
) -> Merits:
    """Ridge regression, a term at a time, starting from the earlier fit."""
    uses: dict[Term, list[tuple[int, int, float]]] = defaultdict(list)
    misses = []
    for row, ((situation, option, usual), (weight, total)) in enumerate(comparisons.items()):
        miss = total / weight
        for sign, each in ((1, option), (-1, usual)):
            for term in _terms(situation, each):
                uses[term].append((row, sign, weight))
                miss -= sign * earlier.get(term, 0.0)
        misses.append(miss)
    terms = {term: earlier.get(term, 0.0) for term in uses}
    weights = {term: sum(weight for *_, weight in rows) for term, rows in uses.items()}
    for _ in range(_SWEEPS):
        for term, rows in uses.items():
            caution = _CAUTION[str(term[0])]
            pull = sum([sign * weight * misses[row] for row, sign, weight in rows])
            step = (pull - caution * terms[term]) / (weights[term] + caution)
            terms[term] += step
            for row, sign, _ in rows:
                misses[row] -= sign * step
    return Merits(terms, weights, noise)
