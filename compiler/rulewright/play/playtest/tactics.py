"""Which option to take in which situation, learnt from what each did for a side's prospects.

An option's merit is a sum of terms: one for the fighter's choice as a whole, and others for what
was suggested, how hurt the fighter is and how hurt the enemy. So a situation that is seldom met
borrows from those like it. A suggestion is left only for a gain that the dice don't explain.
"""

from __future__ import annotations

from collections import defaultdict
from collections.abc import Sequence
from dataclasses import dataclass, field
from functools import lru_cache
from itertools import chain
from math import copysign, exp, sqrt
from operator import mul
from typing import NamedTuple

from rulewright.play.playtest.menus import ENEMY

Slot = tuple[str, str]  # a role and a choice
Situation = tuple[str, str, str, int, int]  # a slot, the suggestion, and two degrees of harm
Term = tuple[object, ...]

# For each sort of term: how many comparisons it takes to half believe in one, and the standard
# errors within which it is taken for nothing. Most options are as good in one state as in another.
_CAUTION: dict[object, tuple[int, float]] = {
    "advice": (8, 0.0),
    "option": (20, 0.5),
    "advised": (40, 0.5),
    "hurt": (40, 2.0),
    "enemy": (60, 2.0),
    "both": (60, 2.0),
    "finely": (60, 2.0),
}
_FEWEST_COMPARISONS = 8  # an untried option is as uncertain as if it had so many
_SWEEPS = 4

# In standard errors:
_DOUBT = 0.7  # the lead that an option needs over the suggestion
_DOUBT_OF_A_TARGET = 0.4  # less, since one blow shows little of what a change of target is worth
_DOUBT_IF_UNASKED = 1.6  # more, since these come up often and are seldom tried
_BLUR = 0.5  # options as close as this share the choice, so that no fight hangs on a hair
_HOPE = 1.2  # an option that is so far behind is tried 6 times in 10
_FAINT_HOPE = 0.02  # the least that one is tried, since the other side's play may change


class Decided(NamedTuple):
    situation: Situation
    offered: tuple[str, ...]
    taken: str
    unasked: bool


Observations = dict[Decided, list[float]]  # a count, and the sum of the gains and of their squares


@lru_cache(maxsize=16384)
def _terms(option: str, suggested: str, hurt: int, enemy: int) -> list[Term]:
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


class _Rating(NamedTuple):
    sure: float  # the merit, less what is doubted of it
    merit: float
    error: float


@dataclass
class Merits:
    """Of the options in one slot."""

    terms: dict[Term, float] = field(default_factory=dict)  # those that are not 0
    # For an option and a suggestion, the comparisons that it has been in.
    weights: dict[tuple[object, ...], float] = field(default_factory=dict)
    noise: float = 1.0  # the standard deviation of one gain

    def ratings(
        self, situation: Situation, offered: Sequence[str], doubt: float
    ) -> dict[str, _Rating]:
        """The suggestion's is first."""
        state, suggested, ratings = situation[2:], situation[2], {}
        most, term = self.weights.get((suggested, suggested), 0.0), self.terms.get
        for option in dict.fromkeys([suggested, *offered]):
            weight = min(most, self.weights.get((option, suggested), 0.0))
            error = self.noise / sqrt(weight + _FEWEST_COMPARISONS)
            merit = sum([term(each, 0.0) for each in _terms(option, *state)])
            ratings[option] = _Rating(merit - doubt * error * (option != suggested), merit, error)
        return ratings


@dataclass
class Tactics:
    slots: dict[Slot, Merits] = field(default_factory=dict)

    def chances(
        self, situation: Situation, offered: Sequence[str], unasked: bool, curiosity: float
    ) -> dict[str, float]:
        """Of taking each option. `curiosity` is the most that goes on trying poorer ones."""
        is_a_target = situation[2].startswith(ENEMY)
        doubt = _DOUBT_IF_UNASKED if unasked else _DOUBT_OF_A_TARGET if is_a_target else _DOUBT
        ratings = (self.slots.get(situation[:2]) or Merits()).ratings(situation, offered, doubt)
        if len(ratings) == 1:
            return dict.fromkeys(ratings, 1.0)
        best = max(ratings, key=lambda option: ratings[option].sure)
        blur = _BLUR * ratings[situation[2]].error
        bar = ratings[best].sure - blur
        shares = {option: max(0.0, each.sure - bar) for option, each in ratings.items()}
        if is_a_target:  # to share blows out is worse than either target
            shares = {option: float(option == best) for option in ratings}
        tries = {}
        if curiosity:
            most = max(each.merit for each in ratings.values())
            for option, (_, merit, error) in ratings.items():
                if option != best:
                    tries[option] = max(
                        _FAINT_HOPE, exp(-(((most - merit) / error / _HOPE) ** 2) / 2)
                    )
        each_try = curiosity / max(1.0, sum(tries.values()))
        each_share = (1 - each_try * sum(tries.values())) / sum(shares.values())
        chances = {o: each_share * shares[o] + each_try * tries.get(o, 0.0) for o in ratings}
        return {option: chance for option, chance in chances.items() if chance}


class Findings:
    """Comparisons of two options, each made within one generation, since play changes."""

    def __init__(self) -> None:
        # For a situation and two options: a weight, and that times what the first gained more.
        self._comparisons: dict[Slot, dict[tuple[Situation, str, str], list[float]]] = {}
        self._spreads: dict[Slot, list[float]] = {}  # degrees of freedom, and a sum of squares
        self._tactics = Tactics()

    def learn(self, observations: Observations, memory: float) -> Tactics:
        """`memory` is the weight that is left to earlier generations."""
        for sums in chain(self._spreads.values(), *map(dict.values, self._comparisons.values())):
            sums[0] *= memory
            sums[1] *= memory
        cells: dict[tuple[Situation, object], dict[str, list[float]]] = defaultdict(dict)
        for (situation, offered, option, unasked), sums in sorted(observations.items()):
            count, total, squares = cells[situation, (offered, unasked)][option] = sums
            spread = self._spreads.setdefault(situation[:2], [2.0, 0.1])  # starting from a guess
            spread[0] += count - 1
            spread[1] += max(0.0, squares - total * total / count)
        for (situation, _), options in cells.items():
            self._compare(situation, options)
        slots = dict(self._tactics.slots)
        for slot, (count, squares) in self._spreads.items():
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
    """An elastic net, a term at a time, starting from the earlier fit."""
    uses: dict[Term, tuple[list[int], list[float]]] = defaultdict(lambda: ([], []))
    misses = []
    for row, ((situation, option, usual), (weight, total)) in enumerate(comparisons.items()):
        misses.append(total / weight)
        for pull, each in ((weight, option), (-weight, usual)):
            for term in _terms(each, *situation[2:]):
                rows, pulls = uses[term]
                rows.append(row)
                pulls.append(pull)
    weights = {term: sum(map(abs, pulls)) for term, (_, pulls) in uses.items()}
    terms = dict.fromkeys(uses, 0.0)

    def settle(term: Term, value: float) -> None:
        if step := value - terms[term]:
            terms[term] = value
            for row, pull in zip(*uses[term], strict=True):
                misses[row] -= step if pull > 0 else -step

    for term, value in earlier.items():
        settle(term, value)
    for _ in range(_SWEEPS):
        for term, (rows, pulls) in uses.items():
            caution, errors = _CAUTION[term[0]]
            pull = sum(map(mul, pulls, map(misses.__getitem__, rows))) + weights[term] * terms[term]
            past = max(0.0, abs(pull) - errors * noise * sqrt(weights[term]))
            settle(term, copysign(past, pull) / (weights[term] + caution))
    advised = {term[1:]: weight for term, weight in weights.items() if term[0] == "advised"}
    return Merits({term: value for term, value in terms.items() if value}, advised, noise)
