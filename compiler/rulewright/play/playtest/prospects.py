"""What a board is worth to a side, from -1 for sure to lose to 1 for sure to win.

It is the hyperbolic tangent of a weighted sum of what is on the board. Judging a choice by how it
moves this takes far fewer fights than judging it by who won.
"""

from __future__ import annotations

from math import tanh

from rulewright.play.playtest.roster import Board, Feature, Roster

Weights = dict[Feature, float]


class Prospects:
    def __init__(self, roster: Roster, weights: Weights) -> None:
        self._roster, self._weights = roster, weights
        self._against = -1 / max(1, len(roster.sides) - 1)
        self._known: dict[object, tuple[str | None, dict[Feature, float], float]] = {}
        # The second of two sides needs no view of its own: it is the first's, turned round.
        self.views = roster.sides[:1] if len(roster.sides) == 2 else roster.sides

    def features(self, board: Board, side: str) -> dict[Feature, float]:
        """What the others have counts against it."""
        found = {("", each): 1.0 if each == side else self._against for each in self.views}
        for own, features, _ in self._parts(board):
            sign = 1.0 if own == side else self._against
            for feature, amount in features.items():
                found[feature] = found.get(feature, 0.0) + sign * amount
        return found

    def lead(self, board: Board, side: str) -> float:
        """The weighted sum."""
        against, total = self._against, 0.0
        for each in self.views:
            total += self._weights.get(("", each), 0.0) * (1.0 if each == side else against)
        for own, _, worth in self._parts(board):
            total += worth if own == side else against * worth
        return total

    def of(self, board: Board, side: str) -> float:
        return tanh(self.lead(board, side))

    def _parts(self, board: Board) -> list[tuple[str | None, dict[Feature, float], float]]:
        """Each fighter's side, features and worth."""
        roster, parts = self._roster, []
        for value in board:
            state = roster.kinds[type(value)].state(value)
            if (part := self._known.get(state)) is None:
                features = roster.features(value)
                worth = sum([self._weights.get(f, 0.0) * amount for f, amount in features.items()])
                part = self._known[state] = roster.side_of(value), features, worth
            parts.append(part)
        return parts
