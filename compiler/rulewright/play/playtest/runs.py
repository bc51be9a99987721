"""Plays a run of fights by a plan, and adds up what happened. Runs share nothing."""

from __future__ import annotations

from collections import Counter, defaultdict
from dataclasses import dataclass, field
from operator import add, itemgetter, mul
from typing import NamedTuple, TypeVar

from rulewright.play.playtest.credit import Gains, Judge
from rulewright.play.playtest.estimates import Estimate, Sample
from rulewright.play.playtest.evidence import Course, Evidence
from rulewright.play.playtest.luck import Lessons
from rulewright.play.playtest.players import Memory, Players
from rulewright.play.playtest.roster import Roster
from rulewright.play.playtest.stances import Move, Plan, Stage
from rulewright.play.playtest.tactics import Decided, Observations
from rulewright.runtime import RuleError

_Key = TypeVar("_Key")
Place = tuple[str, int, int]  # a path, a line and a column


class Failure(NamedTuple):
    message: str
    seed: int
    departures: dict[int, int]


@dataclass
class Tally:
    """Of the fights that came to an end, but for `failed` and `failures`."""

    steps: int = 0
    wins: Counter[str | None] = field(default_factory=Counter)
    rounds: Counter[int] = field(default_factory=Counter)
    lulls: Counter[int] = field(default_factory=Counter)  # the longest of each fight
    falls: Counter[str] = field(default_factory=Counter)
    left: Counter[tuple[str, str]] = field(default_factory=Counter)  # of those still standing
    decided: Counter[Decided] = field(default_factory=Counter)
    failed: Counter[Place] = field(default_factory=Counter)
    failures: dict[Place, Failure] = field(default_factory=dict)  # the simplest to replay
    changes: dict[str, tuple[float, float]] = field(default_factory=dict)  # in health, by role
    # The sum of the first side's luck in such fights, and by winner that of its squares too.
    luck_by_winner: dict[str | None, list[float]] = field(default_factory=dict)
    luck_by_fallen: dict[str, list[float]] = field(default_factory=dict)
    evidence: Evidence = field(default_factory=Evidence)
    lessons: Lessons = field(default_factory=Lessons)
    observations: Observations = field(default_factory=dict)

    @property
    def fights(self) -> int:
        return self.wins.total()

    def add(self, other: Tally) -> None:
        self.steps += other.steps
        for name, counter in vars(self).items():
            if isinstance(counter, Counter):
                counter.update(getattr(other, name))
        for place, failure in other.failures.items():
            self.fail(place, failure)
        for role, ends in other.changes.items():
            self.change(role, *ends)
        self.evidence.add(other.evidence)
        self.lessons.add(other.lessons)
        _add_all(self.observations, other.observations)
        _add_all(self.luck_by_winner, other.luck_by_winner)
        _add_all(self.luck_by_fallen, other.luck_by_fallen)

    def chance_to_win(self, side: str | None) -> Estimate:
        return self.sample.estimate(self.wins[side], self.luck_by_winner.get(side, [0.0])[0])

    def chance_to_fall(self, name: str) -> Estimate:
        return self.sample.estimate(self.falls[name], self.luck_by_fallen.get(name, [0.0])[0])

    @property
    def sample(self) -> Sample:
        """Without the fights that failed, luck may not average 0, so none is allowed for."""
        sums = [] if self.failed else list(self.luck_by_winner.values())
        return Sample(self.fights, sum(each[0] for each in sums), sum(each[1] for each in sums))

    def fail(self, place: Place, failure: Failure) -> None:
        if len(failure.departures) < len(self.failures.setdefault(place, failure).departures):
            self.failures[place] = failure

    def change(self, role: str, *changes: float) -> None:
        ends = (*self.changes.get(role, (0.0, 0.0)), *changes)
        self.changes[role] = min(ends), max(ends)


def _add(sums: dict[_Key, list[float]], key: _Key, *amounts: float) -> None:
    if (known := sums.get(key)) is None:
        sums[key] = [*amounts]
    else:
        known[:] = map(add, known, amounts)


def _add_all(sums: dict[_Key, list[float]], more: dict[_Key, list[float]]) -> None:
    for key, amounts in more.items():
        _add(sums, key, *amounts)


class Runner:
    """Call it with the seeds of a run. What it remembers between runs changes no result."""

    def __init__(self, roster: Roster, plan: Plan) -> None:
        self.roster, self.plan = roster, plan
        self._memory = Memory(roster, plan)
        self._judge = Judge(self._memory)

    def __reduce__(self) -> tuple[object, ...]:
        return Runner, (self.roster, self.plan)

    def __call__(self, seeds: range) -> Tally:
        encounter, tally = self.roster.encounter, Tally()
        is_measuring = self.plan.stage is Stage.MEASURING
        moves: Counter[Move] = Counter()
        gains: Gains = defaultdict(list)
        courses: list[Course] = []
        for seed in seeds:
            players = Players(self._memory, seed)
            table = players.table
            try:
                winner = encounter.run(table, players)
            except RuleError as error:
                span = encounter.failure(error).span
                place = span.source.path, *span.position
                tally.failed[place] += 1
                tally.fail(place, Failure(str(error), seed, players.departures))
                continue
            luck = self._judge.luck(players) if is_measuring else 0.0
            _count(tally, self.roster, players, winner, luck)
            tally.steps += table._steps + players.thought
            moves.update(map(itemgetter(0), players.moves))
            if not is_measuring:
                courses += self._judge.judge(players, winner, gains, tally.lessons)
        for move, count in moves.items():
            tally.decided[move.decided] += count
        for move, each in gains.items():
            _add(tally.observations, move.decided, len(each), sum(each), sum(map(mul, each, each)))
        tally.evidence = Evidence.of(courses)
        return tally


def _count(tally: Tally, roster: Roster, players: Players, winner: str | None, luck: float) -> None:
    tally.wins[winner] += 1
    _add(tally.luck_by_winner, winner, luck, luck * luck)
    tally.rounds[players.rounds] += 1
    tally.lulls[players.longest_lull] += 1
    for value in players.values:
        if member := roster.members.get(value.name):
            tally.change(member.role, roster.health(value) - member.health)
            if roster.stands(value):
                for track, amount in roster.tracks(value).items():
                    tally.left[value.name, track] += amount
            else:
                tally.falls[value.name] += 1
                _add(tally.luck_by_fallen, value.name, luck)
