"""What tactics see of a board: who stands, and how hurt everyone is."""

from __future__ import annotations

from collections.abc import Mapping
from typing import NamedTuple

from rulewright.play.playtest.menus import ENEMY
from rulewright.play.playtest.roster import Board, Roster
from rulewright.runtime import _Record

DEGREES = 6  # of harm


class Sight(NamedTuple):
    harm: dict[str, float]  # by name, from 0 for unhurt to 1 for fallen
    harms: dict[str, tuple[float, float]]  # for each side, its mean harm and that of the others
    standing: tuple[str, ...]


class Sights:
    def __init__(self, roster: Roster, spans: Mapping[str, float]) -> None:
        """`spans` has, for each role, the change in health that counts as full harm."""
        self._roster, self._spans = roster, spans
        self._vitals = {kind: figures.vitals_of for kind, figures in roster.kinds.items()}
        self._harms: dict[object, float] = {}
        self._foes: dict[tuple[str, tuple[str, ...]], tuple[str, ...]] = {}

    def vitals(self, board: Board) -> list[object]:
        """All that its sight depends on."""
        of = self._vitals
        return [of[type(value)](value) for value in board]

    def harm(self, value: _Record) -> float:
        vitals = self._vitals[type(value)](value)
        if (harm := self._harms.get(vitals)) is None:
            harm = self._harms[vitals] = self._roster.harm(value, self._spans)
        return harm

    def of(self, board: Board) -> Sight:
        roster = self._roster
        seated = [value for value in board if value.name in roster.members]
        harm = {value.name: self.harm(value) for value in seated}
        sides = [[harm[name] for name in names if name in harm] for names in roster.names]
        means = [sum(each) / len(each) if each else 1.0 for each in sides]
        total, others = sum(means), max(1, len(means) - 1)
        harms = zip(roster.sides, [(mean, (total - mean) / others) for mean in means], strict=True)
        standing = [each.name for each in seated if harm[each.name] < 1 or roster.stands(each)]
        return Sight(harm, dict(harms), tuple(standing))

    def foes(self, side: str, sight: Sight) -> tuple[str, ...]:
        """Those of its enemies who stand, as a menu calls them."""
        if (foes := self._foes.get((side, sight.standing))) is None:
            members = map(self._roster.members.__getitem__, sight.standing)
            keys = {ENEMY + each.role for each in members if each.side != side}
            foes = self._foes[side, sight.standing] = tuple(sorted(keys))
        return foes


def degree(harm: float) -> int:
    return int(harm * DEGREES) if harm < 1 else DEGREES - 1
