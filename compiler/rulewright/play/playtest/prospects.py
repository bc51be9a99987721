"""What a board is worth to a side, from -1 for sure to lose to 1 for sure to win.

It is the hyperbolic tangent of a lead, which is a weighted sum of what is on the board. Judging a
choice by how it moves this takes far fewer fights than judging it by who won.
"""

from __future__ import annotations

from collections.abc import Mapping
from enum import StrEnum
from operator import attrgetter
from typing import NamedTuple

from rulewright.play.playtest.roster import Board, Roster, amount_of
from rulewright.runtime import _Record

Feature = tuple[str, str, str]  # a role, or none for all; an attribute or none; and what of it
Weights = dict[Feature, float]

# How much of a role's own worth goes with its health. With a weight of its own, the health of one
# whom nobody attacks would seem worthless, and then nobody ever would.
_WORTH_IN_HEALTH = 0.7


class _Part(NamedTuple):
    """Of one fighter."""

    side: str | None
    features: dict[Feature, float]
    worth: float


class Prospects:
    def __init__(
        self, roster: Roster, weights: Weights, spans: Mapping[str, float], whole: bool
    ) -> None:
        """Unless `whole`, it overlooks what has no weight, such as all that lasts only a turn."""
        self._roster, self._weights, self._spans = roster, weights, spans
        self._against = -1 / max(1, len(roster.sides) - 1)
        weighed = {attribute for _, attribute, _ in weights}
        self._attributes = {
            kind: [each for each in figures.others if whole or each in weighed]
            for kind, figures in roster.kinds.items()
        }
        self._states = {
            kind: attrgetter(*roster.kinds[kind].vitals, *attributes, "modifiers")
            for kind, attributes in self._attributes.items()
        }
        self._known: dict[object, _Part] = {}
        # The second of two sides needs no view of its own: it is the first's, turned round.
        self.views = roster.sides[:1] if len(roster.sides) == 2 else roster.sides

    def features(self, board: Board, side: str) -> dict[Feature, float]:
        """What the others have counts against it."""
        found = {("", "", each): 1.0 if each == side else self._against for each in self.views}
        for own, features, _ in map(self._part, board):
            sign = 1.0 if own == side else self._against
            for feature, amount in features.items():
                found[feature] = found.get(feature, 0.0) + sign * amount
        return found

    def lead(self, board: Board, side: str) -> float:
        against, total = self._against, 0.0
        for each in self.views:
            total += self._weights.get(("", "", each), 0.0) * (1.0 if each == side else against)
        for own, _, worth in map(self._part, board):
            total += worth if own == side else against * worth
        return total

    def worth(self, value: _Record) -> float:
        """What one fighter adds to their side's lead."""
        return self._part(value).worth

    def _part(self, value: _Record) -> _Part:
        state = self._states[type(value)](value)
        if (part := self._known.get(state)) is None:
            features = self._features(value)
            worth = sum([self._weights.get(f, 0.0) * amount for f, amount in features.items()])
            part = self._known[state] = _Part(self._roster.side_of(value), features, worth)
        return part

    def _features(self, value: _Record) -> dict[Feature, float]:
        """What may bear on who wins: that it stands, and how it differs from how it began."""
        roster = self._roster
        if not roster.stands(value) or (side := roster.side_of(value)) is None:
            return {}
        member = roster.members.get(value.name)
        if member is None or type(member.value) is not type(value):
            role = member.role if member else side
            return {(role, "", "other"): 1.0, (role, "", "other's health"): roster.health(value)}
        role, first = member.role, member.value
        strength = 1 - _WORTH_IN_HEALTH * roster.harm(value, self._spans)
        found = {("", "", "is standing"): 1.0, (role, "", "strength"): strength}
        if change := (roster.health(value) - member.health) / (abs(member.health) or 1):
            found["", "", "health change"] = change
            found["", "", "health change squared"] = change * change
        for attribute in self._attributes[type(value)]:
            now, then = getattr(value, attribute), getattr(first, attribute)
            if now is then:
                continue
            if isinstance(now, _Record | StrEnum) and str(now) != str(then):
                found[role, attribute, f"is {now}"] = 1.0
            elif difference := amount_of(now) - amount_of(then):
                found[role, attribute, "change"] = difference
        if value.modifiers is not first.modifiers:
            has, had = ({each._name for each in one.modifiers} for one in (value, first))
            for name in sorted(has ^ had):
                found[role, "", f"has {name}"] = 1.0 if name in has else -1.0
        return found
