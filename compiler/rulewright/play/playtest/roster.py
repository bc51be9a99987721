"""Who is in an encounter, in terms that don't depend on the order in which they are listed."""

from __future__ import annotations

from collections import Counter
from collections.abc import Callable, Mapping
from contextlib import suppress
from fractions import Fraction
from operator import attrgetter
from typing import Any, NamedTuple

from rulewright import model
from rulewright.describe.english import series
from rulewright.play.encounter import Encounter
from rulewright.play.fixed_advice import FixedAdvice
from rulewright.runtime import RuleError, Table, _Record
from rulewright.runtime.encounters import _as_list, _Referee, _Stalemate

Board = tuple[_Record, ...]


class Member(NamedTuple):
    name: str  # with its number, if it is one of several
    side: str
    role: str  # shared by those who are alike and placed alike, who then learn as one
    value: _Record  # as it is first shown
    health: float


class _Figures(NamedTuple):
    """Attributes of one kind."""

    health: str | None
    standing: str | None
    tracks: dict[str, str]  # those that are amounts, by name
    others: list[str]  # all else that a fight may change
    vitals: list[str]  # all that its harm depends on
    vitals_of: Callable[[_Record], object]


class _Opening(_Referee):
    """Watches a fight until it has seen everyone."""

    def __init__(self) -> None:
        super().__init__()
        self.seen: dict[str, _Record] = {}

    def place(self, shown: Any) -> None:
        super().place(shown)
        self.seen = {value.name: value for value in _as_list(shown)} | self.seen
        if self.seen.keys() >= self.sides.keys():
            raise _Stalemate


class Roster:
    def __init__(self, encounter: Encounter) -> None:
        program, referee = encounter.program, _Referee()
        kinds = program.ruleset.all(model.Kind)
        self.kinds = {program.python(kind): _figures(encounter, kind) for kind in kinds}
        self.encounter, self.sides = encounter, encounter.sides
        self.fixed_advice = FixedAdvice(encounter)
        self.members: dict[str, Member] = {}
        self.seated = referee.seat(encounter.value, encounter.attributes)
        self.lineup = referee.values
        opening = _Opening()
        with suppress(RuleError):  # the fights will report it
            encounter.run(Table(seed=0), opening)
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
            first = opening.seen.get(value.name, value)
            self.members[value.name] = Member(value.name, side, role, first, self.health(first))
        self.names = [[n for n, each in self.members.items() if each.side == s] for s in self.sides]
        self.roles: dict[str, str] = {}  # with what to call each
        for role, name in plain_names.items():
            names = [member.name for member in self.members.values() if member.role == role]
            is_shared = list(plain_names.values()).count(name) > 1
            self.roles[role] = series(names) if is_shared else name

    def side_of(self, value: _Record) -> str | None:
        """One who joins later is on the side that its own field of that name gives."""
        member = self.members.get(value.name)
        side = member.side if member else str(getattr(value, "side", ""))
        return side if side in self.sides else None

    def stands(self, value: _Record) -> bool:
        standing = self.kinds[type(value)].standing
        return standing is None or bool(getattr(value, standing))

    def health(self, value: _Record) -> float:
        """Its first track, whichever way that runs."""
        track = self.kinds[type(value)].health
        return amount_of(getattr(value, track)) if track else 0.0

    def tracks(self, value: _Record) -> dict[str, int]:
        tracks = self.kinds[type(value)].tracks.items()
        return {name: int(amount_of(getattr(value, attribute))) for name, attribute in tracks}

    def harm(self, value: _Record, spans: Mapping[str, float]) -> float:
        """From 0 for unhurt to 1 for fallen."""
        member = self.members.get(value.name)
        if member is None or not self.stands(value):
            return float(member is not None)
        span = spans[member.role]
        return min(1.0, max(0.0, (self.health(value) - member.health) / span)) if span else 0.0


def _figures(encounter: Encounter, kind: model.Kind) -> _Figures:
    name = encounter.program.names.of
    amounts = [f for f in kind.tracks if model.is_int(f.type) or isinstance(f.type, model.ListType)]
    health = name(kind.tracks[0]) if kind.tracks else None
    standing = name(kind.standing) if kind.standing else None
    vitals = ["name", *filter(None, [health, standing])]
    changing = [*kind.tracks, *kind.status, *(field for field in kind.stored if field.assigned)]
    others = [each for each in dict.fromkeys(map(name, changing)) if each not in vitals]
    return _Figures(
        health,
        standing,
        {field.name: name(field) for field in amounts},
        others,
        vitals,
        attrgetter(*vitals),
    )


def amount_of(figure: Any) -> float:
    """A list counts by its length, and anything else that is no number by whether it is there."""
    if type(figure) is int or isinstance(figure, int | Fraction):
        return float(figure)
    return float(len(figure) if isinstance(figure, tuple) else figure is not None)
