"""Which option to take in which situation, learnt from what each did for a side's prospects.

An option's merit is a sum of terms: one for the fighter's choice as a whole, and others for what
was suggested, how hurt the fighter is and how hurt the enemy. So a situation that is seldom met
borrows from those like it. A suggestion is left only for a gain that the dice don't explain.
"""

from __future__ import annotations

from collections.abc import Sequence
from dataclasses import dataclass, field
from functools import cached_property, lru_cache
from math import exp, sqrt
from typing import NamedTuple

from rulewright.play.playtest.menus import ENEMY, NO_QUARRY

Slot = tuple[str, str]  # a role and a choice
Situation = tuple[str, str, str, int, int]  # a slot, the suggestion, and two degrees of harm
Term = tuple[object, ...]

_FEWEST_COMPARISONS = 8  # an untried option is as uncertain as if it had so many

# In standard errors:
_DOUBT = 0.7  # the lead that an option needs over the suggestion
_DOUBT_OF_A_TARGET = 1.0  # more, since one who goes their own way splits the side's blows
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
def terms_of(option: str, suggested: str, hurt: int, enemy: int) -> list[Term]:
    if suggested.startswith(ENEMY):  # or a liking for one enemy would undo the trial of a quarry
        return [("advised", option, suggested)]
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

    @cached_property
    def heeds_harm(self) -> bool:
        return any(term[0] not in ("advice", "option", "advised") for term in self.terms)

    def ratings(
        self, situation: Situation, offered: Sequence[str], doubt: float
    ) -> dict[str, _Rating]:
        """The suggestion's is first."""
        state, suggested, ratings = situation[2:], situation[2], {}
        most, term = self.weights.get((suggested, suggested), 0.0), self.terms.get
        for option in dict.fromkeys([suggested, *offered]):
            weight = min(most, self.weights.get((option, suggested), 0.0))
            error = self.noise / sqrt(weight + _FEWEST_COMPARISONS)
            merit = sum([term(each, 0.0) for each in terms_of(option, *state)])
            ratings[option] = _Rating(merit - doubt * error * (option != suggested), merit, error)
        return ratings


@dataclass
class Tactics:
    slots: dict[Slot, Merits] = field(default_factory=dict)

    def gist(self, situation: Situation) -> tuple[object, ...]:
        """As much of it as makes any difference."""
        merits = self.slots.get(situation[:2])
        return situation if merits and merits.heeds_harm else situation[:3]

    def chances(
        self, situation: Situation, offered: Sequence[str], unasked: bool, curiosity: float
    ) -> dict[str, float]:
        """Of taking each option. `curiosity` is the most that goes on trying poorer ones."""
        is_a_target = situation[2].startswith(ENEMY)
        doubt = _DOUBT_IF_UNASKED if unasked else _DOUBT_OF_A_TARGET if is_a_target else _DOUBT
        doubt *= situation[2] != NO_QUARRY  # to have one is as likely to be good as to have none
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
