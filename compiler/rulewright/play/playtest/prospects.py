"""What a board is worth to a side: a weighted sum of what is on it, fitted to how fights ended.

Judging a choice by how it moves this sum takes far fewer fights than judging it by who won.
"""

from __future__ import annotations

from collections import defaultdict
from collections.abc import Mapping
from dataclasses import dataclass, field

from rulewright.play.playtest.roster import Board, Roster

Feature = tuple[str, str]  # a role, and one of its figures or traits
Weights = dict[Feature, float]

_CAUTION = 8.0  # how many boards it takes to half believe in a trait's worth


@dataclass
class Evidence:
    """The sums that a least-squares fit needs."""

    products: dict[tuple[Feature, Feature], float] = field(
        default_factory=lambda: defaultdict(float)
    )
    outcomes: dict[Feature, float] = field(default_factory=lambda: defaultdict(float))

    def see(self, features: Mapping[Feature, float], outcome: float) -> None:
        present = sorted(pair for pair in features.items() if pair[1])
        products = self.products
        for place, (one, amount) in enumerate(present):
            self.outcomes[one] += amount * outcome
            for other, by in present[place:]:
                products[one, other] += amount * by

    def add(self, other: Evidence) -> None:
        for pair, amount in other.products.items():
            self.products[pair] += amount
        for feature, amount in other.outcomes.items():
            self.outcomes[feature] += amount

    def fade(self, factor: float) -> None:
        for pair in self.products:
            self.products[pair] *= factor
        for feature in self.outcomes:
            self.outcomes[feature] *= factor

    def weights(self) -> Weights:
        """Ridge regression, by elimination. The ridge keeps every pivot positive."""
        features = sorted(self.outcomes)
        rows = [
            [self.products.get((min(a, b), max(a, b)), 0.0) for b in features] + [self.outcomes[a]]
            for a in features
        ]
        for place, row in enumerate(rows):
            row[place] = row[place] * (1 + 1e-9) + _CAUTION
        for place, pivot in enumerate(rows):
            for row in rows:
                if row is not pivot and (ratio := row[place] / pivot[place]):
                    row[place:] = [
                        a - ratio * b for a, b in zip(row[place:], pivot[place:], strict=True)
                    ]
        return {feature: rows[at][-1] / rows[at][at] for at, feature in enumerate(features)}


class Prospects:
    """For the boards of one fight, from -1 for sure to lose to 1 for sure to win."""

    def __init__(self, roster: Roster, weights: Weights) -> None:
        self._roster, self._weights = roster, weights
        self._known: dict[tuple[int, str], float] = {}

    def mirrors(self, side: str) -> bool:
        """Whether it is the second of two, whose prospects are just the first's turned round."""
        return self._roster.sides[1:] == [side]

    def features(self, board: Board, side: str) -> dict[Feature, float]:
        roster = self._roster
        against = -1 / max(1, len(roster.sides) - 1)
        found = {("", each): 1.0 if each == side else against for each in roster.sides}
        for value in board:
            if member := roster.members.get(value.name):
                role, sign = member.role, 1.0 if member.side == side else against
                for name, amount in roster.features(value).items():
                    found[role, name] = found.get((role, name), 0.0) + sign * amount
        return found

    def of(self, board: Board, side: str) -> float:
        if self.mirrors(side):
            return -self.of(board, self._roster.sides[0])
        if (worth := self._known.get((id(board), side))) is None:
            features = self.features(board, side).items()
            total = sum([self._weights.get(feature, 0.0) * amount for feature, amount in features])
            worth = self._known[id(board), side] = min(1.0, max(-1.0, total))
        return worth
