"""Plays a run of fights by a plan, and adds up what happened. Runs share nothing."""

from __future__ import annotations

from collections import Counter, defaultdict
from dataclasses import dataclass, field
from operator import add, itemgetter, mul
from typing import NamedTuple, TypeVar

from rulewright.play.playtest.evidence import Course, Evidence
from rulewright.play.playtest.players import Memory, Move, Plan, Players
from rulewright.play.playtest.prospects import Prospects
from rulewright.play.playtest.roster import Board, Roster
from rulewright.play.playtest.tactics import Decided, Observations
from rulewright.runtime import RuleError, Table

_FORESIGHT = 0.4  # how much of a later round's news counts for a choice, for each round between
# Harm counts for itself too. That teaches even in a rout, and where the prospects are misjudged.
_HARM = 0.4
# A side plays to win, so a draw is no better than a loss. And lest a doomed one run away for ever,
# each round has a cost, and so has a draw in which both are still standing.
_DAWDLING, _STALLING = 0.001, 0.3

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
    evidence: Evidence = field(default_factory=Evidence)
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
        for key, sums in other.observations.items():
            _add(self.observations, key, *sums)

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


class Runner:
    """Call it with the seeds of a run. What it remembers between runs changes no result."""

    def __init__(self, roster: Roster, plan: Plan) -> None:
        self.roster, self.plan = roster, plan
        self._memory = Memory(roster, plan)
        self._prospects = Prospects(roster, plan.weights or {})

    def __reduce__(self) -> tuple[object, ...]:
        return Runner, (self.roster, self.plan)

    def __call__(self, seeds: range) -> Tally:
        encounter, tally = self.roster.encounter, Tally()
        moves: Counter[Move] = Counter()
        gains: dict[Move, list[float]] = defaultdict(list)
        courses: list[Course] = []
        for seed in seeds:
            players, table = Players(self._memory, seed), Table(seed=seed)
            try:
                winner = encounter.run(table, players)
            except RuleError as error:
                span = encounter.failure(error).span
                place = span.source.path, *span.position
                tally.failed[place] += 1
                tally.fail(place, Failure(str(error), seed, players.departures))
                continue
            _count(tally, self.roster, players, winner)
            tally.steps += table._steps + players.thought
            moves.update(map(itemgetter(0), players.moves))
            if self.plan.weights is not None:
                courses += self._credit(gains, players, winner)
        for move, count in moves.items():
            tally.decided[move.decided] += count
        for move, each in gains.items():
            _add(tally.observations, move.decided, len(each), sum(each), sum(map(mul, each, each)))
        tally.evidence = Evidence.of(courses)
        return tally

    def _credit(
        self, gains: dict[Move, list[float]], players: Players, winner: str | None
    ) -> list[Course]:
        """Credit each move with how its side's prospects then went, the nearer rounds the most."""
        prospects, boards = self._prospects, players.boards
        harms = self._memory.harms(players.values)
        is_stalled = not winner and sum(own < 1 for own, _ in harms.values()) > 1
        worths = [self._worths(board) for board in boards]
        futures = {}
        for side, (own, others) in harms.items():
            future = [(1 if winner == side else -1) + _HARM * (others - own)]
            for worth in reversed(worths):
                future.append(_FORESIGHT * future[-1] + (1 - _FORESIGHT) * worth[side])
            futures[side] = [
                each - _DAWDLING * left - _STALLING * is_stalled for left, each in enumerate(future)
            ][::-1]
        judged, worth = None, {}
        for move, board, number in players.moves if self.plan.curiosity is not None else ():
            if board is not judged:
                judged, worth = board, self._worths(board)
            if move.side in futures:
                gains[move].append(futures[move.side][number] - worth[move.side])
        return [
            Course(
                [prospects.features(board, side) for board in boards],
                [prospects.lead(board, side) for board in boards],
                0 if winner is None else 1 if winner == side else -1,
            )
            for side in prospects.views
        ]

    def _worths(self, board: Board) -> dict[str, float]:
        harms, sides, prospects = self._memory.harms(board), self.roster.sides, self._prospects
        worths = {
            side: prospects.of(board, side) + _HARM * (harms[side][1] - harms[side][0])
            for side in prospects.views
        }
        if len(sides) == 2:
            worths[sides[1]] = -worths[sides[0]]
        return worths


def _count(tally: Tally, roster: Roster, players: Players, winner: str | None) -> None:
    tally.wins[winner] += 1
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
