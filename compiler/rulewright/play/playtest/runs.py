"""Plays a run of fights by a plan, and adds up what happened. Runs share nothing."""

from __future__ import annotations

from collections import Counter
from dataclasses import dataclass, field
from operator import add
from typing import NamedTuple, TypeVar

from rulewright.play.encounter import Encounter
from rulewright.play.playtest.players import Memory, Plan, Players
from rulewright.play.playtest.prospects import Evidence, Prospects
from rulewright.play.playtest.roster import Roster
from rulewright.play.playtest.tactics import Observations, Outcomes, Situation
from rulewright.runtime import RuleError, Table

_FORESIGHT = 0.9  # how much of a later round's news counts for a choice, for each round between
# A side plays to win, so a draw is no better than a loss. And lest a doomed one run away for ever,
# each round has a cost, and so has a draw in which both are still standing.
_DAWDLING, _STALLING = 0.003, 0.5
_ROUNDS_SEEN = 12  # of one fight, so that a stalemate does not drown the rest

_Key = TypeVar("_Key")
Place = tuple[str, int, int]  # a path, a line and a column


class Failure(NamedTuple):
    message: str
    seed: int
    departures: dict[int, int]


class Decided(NamedTuple):
    situation: Situation
    offered: tuple[str, ...]
    taken: str
    unasked: bool


@dataclass
class Tally:
    """Of the fights that came to an end, but for `failed` and `failures`."""

    steps: int = 0
    wins: Counter[str | None] = field(default_factory=Counter)
    rounds: Counter[int] = field(default_factory=Counter)
    falls: Counter[str] = field(default_factory=Counter)
    left: Counter[tuple[str, str]] = field(default_factory=Counter)  # of those still standing
    decided: Counter[Decided] = field(default_factory=Counter)
    failed: Counter[Place] = field(default_factory=Counter)
    failures: dict[Place, Failure] = field(default_factory=dict)  # the simplest to replay
    changes: dict[str, tuple[float, float]] = field(default_factory=dict)  # in health, by role
    evidence: Evidence = field(default_factory=Evidence)
    observations: Observations = field(default_factory=dict)
    outcomes: Outcomes = field(default_factory=dict)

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
        for tested, sums in other.outcomes.items():
            _add(self.outcomes, tested, *sums)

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


def play_run(encounter: Encounter, roster: Roster, plan: Plan, seeds: range) -> Tally:
    tally, memory = Tally(), Memory(roster, plan)
    decided: Counter[tuple[object, ...]] = Counter()
    for seed in seeds:
        players, table = Players(memory, seed), Table(seed=seed)
        try:
            winner = encounter.run(table, players)
        except RuleError as error:
            span = encounter.failure(error).span
            place = span.source.path, *span.position
            tally.failed[place] += 1
            tally.fail(place, Failure(str(error), seed, players.departures))
            continue
        _count(tally, roster, players, winner)
        tally.steps += table._steps + players.thought
        decided.update([decision[:4] for decision in players.decisions])
        if plan.learns:
            _learn(tally, roster, plan, players, winner)
    tally.decided.update({Decided._make(each): count for each, count in decided.items()})
    return tally


def _count(tally: Tally, roster: Roster, players: Players, winner: str | None) -> None:
    tally.wins[winner] += 1
    tally.rounds[players.rounds] += 1
    for value in players.values:
        if member := roster.members.get(value.name):
            tally.change(member.role, roster.health(value) - member.health)
            if roster.stands(value):
                for track, amount in roster.tracks(value).items():
                    tally.left[value.name, track] += amount
            else:
                tally.falls[value.name] += 1


def _learn(tally: Tally, roster: Roster, plan: Plan, players: Players, winner: str | None) -> None:
    """Credit each choice with how its side's prospects then moved, the nearer rounds the most."""
    prospects, harms = Prospects(roster, plan.weights), roster.harms(players.values, plan.spans)
    futures = {}
    is_stalled = sum(own < 1 for own, _ in harms.values()) > 1
    penalty = 0 if winner else 1 - plan.margin + _STALLING * is_stalled
    for side, (own, others) in harms.items():
        won = 0 if winner is None else 1 if winner == side else -1
        outcome = (1 - plan.margin) * won + plan.margin * (others - own)
        if not prospects.mirrors(side):
            for board in players.boards[:_ROUNDS_SEEN]:
                tally.evidence.see(prospects.features(board, side), outcome)
        future = [outcome]
        for board in reversed(players.boards):
            future.append(_FORESIGHT * future[-1] + (1 - _FORESIGHT) * prospects.of(board, side))
        futures[side] = future[::-1]
    for (side, habit), test in players.tests.items():
        if side in futures:
            gain = futures[side][-1] - penalty - prospects.of(test.board, side)
            _add(tally.outcomes, (habit, test.is_kept), 1, gain, gain * gain, test.hoped)
    for made in players.decisions:
        if made.side in futures and not plan.confirms:
            gain = futures[made.side][made.round] - prospects.of(made.board, made.side)
            gain -= _DAWDLING * (players.rounds - made.round) + penalty
            _add(tally.observations, (made.situation, made.taken), 1, gain, gain * gain)
