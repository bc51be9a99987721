"""Says what each move of a practice fight did for its side."""

from __future__ import annotations

from itertools import accumulate, pairwise
from math import tanh

from rulewright.play.playtest.evidence import Course
from rulewright.play.playtest.luck import Lessons
from rulewright.play.playtest.players import KEEP, Memory, Players, View
from rulewright.play.playtest.prospects import Prospects
from rulewright.play.playtest.stances import FOR_A_FIGHT, HABIT, Move, Stage

Gains = dict[Move, list[float]]
Worth = dict[str, float]  # to each side

_FORESIGHT = 0.4  # how much of a later round's news counts for a move, for each round between
# Harm counts for itself too. That teaches even in a rout, and where the prospects are misjudged.
_HARM = 0.4
# A side plays to win, so a draw is no better than a loss. And lest a doomed one run away for ever,
# each round has a cost, and so has a draw in which both are still standing.
_DAWDLING, _STALLING = 0.001, 0.3
_LOYALTY = 0.1  # a habit was learnt on better evidence than a few whole fights give
_LUCK_IN_PROSPECTS = 0.75  # about so much of it is, and the rest is in the harm
_LEAST_STAKE = 0.2  # even in a fight that is all but over, since the dice still do harm


class Judge:
    def __init__(self, memory: Memory) -> None:
        self._plan, roster = memory.plan, memory.roster
        self._prospects = Prospects(roster, self._plan.weights or {}, self._plan.spans, whole=False)
        self._closely = Prospects(roster, {}, self._plan.spans, whole=True)
        self._sides = roster.sides
        # Luck is reckoned for the first side.
        against = -1 / max(1, len(roster.sides) - 1)
        self._shares = dict.fromkeys(roster.sides, against) | {roster.sides[0]: 1.0}

    def judge(
        self, players: Players, winner: str | None, gains: Gains, lessons: Lessons
    ) -> list[Course]:
        """Adds to the gains and lessons, and gives the fight's course for the prospects."""
        views = [view for view, _ in players.starts]
        leads = [self._leads(view) for view in views]
        worths = [*map(self._worth, views, leads), self._outcome(players, winner)]
        marks = [*(rolls for _, rolls in players.starts), len(players.table.rolls)]
        luck, first, rolls = self._luck(players, leads), self._sides[0], players.table.rolls
        for (start, end), lead, (now, later) in zip(
            pairwise(marks), leads, pairwise(worths), strict=True
        ):
            lessons.observe(rolls[start:end], _stake(lead[first]), later[first] - now[first])
        if self._plan.stage is not Stage.LOOK:
            known = {id(view): worth for view, worth in zip(views, worths, strict=False)}
            is_stalled = not winner and sum(own < 1 for own, _ in players.sight.harms.values()) > 1
            futures = {
                side: _futures(
                    [worth[side] - share * luck[m] for worth, m in zip(worths, marks, strict=True)],
                    _STALLING * is_stalled,
                )
                for side, share in self._shares.items()
            }
            self._credit(gains, players, futures, known, luck)
        if self._plan.stage is Stage.TRIALS:
            return []
        return [
            Course(
                [self._closely.features(board, side) for board, _ in views],
                [lead[side] for lead in leads],
                0 if winner is None else 1 if winner == side else -1,
                [
                    _LUCK_IN_PROSPECTS * self._shares[side] * (luck[b] - luck[a])
                    for a, b in pairwise(marks)
                ],
            )
            for side in self._prospects.views
        ]

    def luck(self, players: Players) -> float:
        """The first side's, over a whole fight."""
        if not self._plan.luck:
            return 0.0
        return self._luck(players, [self._leads(view) for view, _ in players.starts])[-1]

    def _credit(
        self,
        gains: Gains,
        players: Players,
        futures: dict[str, list[float]],
        known: dict[int, Worth],
        luck: list[float],
    ) -> None:
        """A move goes by the next rounds, and a habit or a quarry by the outcome."""
        moves = players.moves
        if self._plan.stage is Stage.TRIALS:
            moves = [each for each in moves if each[0].decided.situation[0] in FOR_A_FIGHT]
        for move, (view, rolls), number in moves:
            if (future := futures.get(side := move.side)) is None:
                continue
            if (worth := known.get(id(view))) is None:
                worth = known[id(view)] = self._worth(view, self._leads(view))
            role = move.decided.situation[0]
            later = future[-1 if role in FOR_A_FIGHT else number]
            if role == HABIT and move.decided.taken == KEEP:
                later += _LOYALTY
            gains[move].append(later - worth[side] + self._shares[side] * luck[rolls])

    def _luck(self, players: Players, leads: list[Worth]) -> list[float]:
        """The first side's in all, after each number of rolls."""
        first, rolls = self._sides[0], players.table.rolls
        plain = self._plan.luck.of(rolls) if self._plan.luck else [0.0] * len(rolls)
        marks = [*(made for _, made in players.starts), len(rolls)]
        luck = [0.0] * (marks[0] + 1)
        for lead, (start, end) in zip(leads, pairwise(marks), strict=True):
            stake = _stake(lead[first])
            luck[-1:] = accumulate([stake * each for each in plain[start:end]], initial=luck[-1])
        return luck

    def _leads(self, view: View) -> Worth:
        return {side: self._prospects.lead(view[0], side) for side in self._prospects.views}

    def _worth(self, view: View, leads: Worth) -> Worth:
        prospects = {side: tanh(lead) for side, lead in leads.items()}
        if len(self._sides) == 2:
            prospects[self._sides[1]] = -prospects[self._sides[0]]
        return {side: _worth(each, *view[1].harms[side]) for side, each in prospects.items()}

    def _outcome(self, players: Players, winner: str | None) -> Worth:
        harms = players.sight.harms
        return {side: _worth(1 if winner == side else -1, *harms[side]) for side in self._sides}


def _worth(prospects: float, own: float, others: float) -> float:
    """The likelier a side is to fall anyway, the less its own harm counts, or it would hide."""
    return prospects + _HARM * (others - own * min(1.0, 1 + prospects))


def _stake(lead: float) -> float:
    """How much a roll can move the prospects, as a share of what it can in an even fight."""
    return max(_LEAST_STAKE, 1 - tanh(lead) ** 2)


def _futures(worths: list[float], penalty: float) -> list[float]:
    """For each round, what the later boards were worth, the nearer the most."""
    future = [worths[-1]]
    for worth in reversed(worths[:-1]):
        future.append(_FORESIGHT * future[-1] + (1 - _FORESIGHT) * worth)
    return [each - _DAWDLING * left - penalty for left, each in enumerate(future)][::-1]
