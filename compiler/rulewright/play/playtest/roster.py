"""Who is in an encounter, in terms that don't depend on the order in which they are listed."""

from __future__ import annotations

from collections import Counter
from collections.abc import Mapping
from fractions import Fraction
from typing import Any, NamedTuple

from rulewright import model
from rulewright.describe.english import series
from rulewright.play.encounter import Encounter
from rulewright.runtime import _Record
from rulewright.runtime.board import _as_list
from rulewright.runtime.encounters import _Referee

Board = tuple[_Record, ...]


class Member(NamedTuple):
    name: str  # with its number, if it is one of several
    side: str
    role: str  # shared by those who are alike and placed alike, who then learn as one
    value: _Record  # at the start
    health: float


class _Figures(NamedTuple):
    """Attributes of one kind."""

    health: str | None
    standing: str | None
    tracks: dict[str, str]  # those that are amounts, by name
    shown: list[str]


class Roster:
    def __init__(self, encounter: Encounter) -> None:
        program, referee = encounter.program, _Referee()
        kinds = program.ruleset.all(model.Kind)
        self._kinds = {program.python(kind): _figures(encounter, kind) for kind in kinds}
        self.sides = encounter.sides
        self.members: dict[str, Member] = {}
        referee.seat(encounter.value, encounter.attributes)
        listed = [
            _as_list(getattr(encounter.value, each)) for each in encounter.attributes.values()
        ]
        # Each side plays a mirror match in the same way.
        is_mirror = all(Counter(values) == Counter(listed[0]) for values in listed)
        namesakes: dict[str, list[_Record]] = {}
        plain_names: dict[str, str] = {}
        originals = (value for values in listed for value in values)
        for original, value in zip(originals, referee.values, strict=True):
            side = referee.sides[value.name]
            family = f"{'' if is_mirror else side}:{original.name}"
            if original not in namesakes.setdefault(family, []):
                namesakes[family].append(original)
            role = f"{family}:{namesakes[family].index(original)}"
            plain_names[role] = original.name
            self.members[value.name] = Member(value.name, side, role, value, self.health(value))
        self.roles: dict[str, str] = {}  # with what to call each
        for role, name in plain_names.items():
            names = [member.name for member in self.members.values() if member.role == role]
            is_shared = list(plain_names.values()).count(name) > 1
            self.roles[role] = series(names) if is_shared else name

    def stands(self, value: _Record) -> bool:
        standing = self._kinds[type(value)].standing
        return standing is None or bool(getattr(value, standing))

    def health(self, value: _Record) -> float:
        """Its first track, whichever way that runs."""
        track = self._kinds[type(value)].health
        return _amount(getattr(value, track)) if track else 0.0

    def tracks(self, value: _Record) -> dict[str, int]:
        tracks = self._kinds[type(value)].tracks.items()
        return {name: int(_amount(getattr(value, attribute))) for name, attribute in tracks}

    def features(self, value: _Record) -> dict[str, float]:
        """What may bear on who wins. Of the fallen, nothing does."""
        if not self.stands(value):
            return {}
        found = {"": 1.0}
        for attribute in self._kinds[type(value)].shown:
            found[attribute] = _amount(getattr(value, attribute))
        for modifier in value.modifiers:
            found[f"has {modifier._name}"] = 1.0
        return found

    def harm(self, value: _Record, spans: Mapping[str, float]) -> float:
        """From 0 for unhurt to 1 for fallen."""
        member = self.members.get(value.name)
        if member is None or not self.stands(value):
            return float(member is not None)
        span = spans[member.role]
        return min(1.0, max(0.0, (self.health(value) - member.health) / span)) if span else 0.0

    def harms(self, board: Board, spans: Mapping[str, float]) -> dict[str, tuple[float, float]]:
        """For each side, its mean harm and that of the other sides."""
        harms: dict[str, list[float]] = {side: [] for side in self.sides}
        for value in board:
            if member := self.members.get(value.name):
                harms[member.side].append(self.harm(value, spans))
        means = {side: sum(each) / len(each) if each else 1.0 for side, each in harms.items()}
        total, others = sum(means.values()), max(1, len(means) - 1)
        return {side: (mean, (total - mean) / others) for side, mean in means.items()}


def _figures(encounter: Encounter, kind: model.Kind) -> _Figures:
    name = encounter.program.names.of
    amounts = [f for f in kind.tracks if model.is_int(f.type) or isinstance(f.type, model.ListType)]
    return _Figures(
        name(kind.tracks[0]) if kind.tracks else None,
        name(kind.standing) if kind.standing else None,
        {field.name: name(field) for field in amounts},
        [name(field) for field in dict.fromkeys([*kind.tracks, *kind.status])],
    )


def _amount(figure: Any) -> float:
    """A list counts by its length, and anything else that is no number by whether it is there."""
    if type(figure) is int or isinstance(figure, int | Fraction):
        return float(figure)
    return float(len(figure) if isinstance(figure, tuple) else figure is not None)
