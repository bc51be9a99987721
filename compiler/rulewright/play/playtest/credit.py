"""Says what each move of a practice fight did for its side."""

from __future__ import annotations

from collections import defaultdict
from math import tanh

from rulewright.play.playtest.evidence import Course
from rulewright.play.playtest.players import HABIT, KEEP, QUARRY, Memory, Move, Players
from rulewright.play.playtest.prospects import Prospects
from rulewright.play.playtest.roster import Board

Gains = dict[Move, list[float]]

_FORESIGHT = 0.4  # how much of a later round's news counts for a move, for each round between
# Harm counts for itself too. That teaches even in a rout, and where the prospects are misjudged.
_HARM = 0.4
# A side plays to win, so a draw is no better than a loss. And lest a doomed one run away for ever,
# each round has a cost, and so has a draw in which both are still standing.
_DAWDLING, _STALLING = 0.001, 0.3
_LOYALTY = 0.1  # a habit was learnt on better evidence than a few whole fights give


class Judge:
    def __init__(self, memory: Memory) -> None:
        self._memory, self._roster, plan = memory, memory.roster, memory.plan
        self._prospects = Prospects(self._roster, plan.weights or {}, plan.spans, whole=False)
        self._closely = Prospects(self._roster, {}, plan.spans, whole=True)
        members = self._roster.members.values()
        self._stakes = {each.name: self._prospects.worth(each.value) for each in members}

    def courses(self, players: Players, winner: str | None) -> list[Course]:
        return [
            Course(
                [self._closely.features(board, side) for board in players.boards],
                [self._prospects.lead(board, side) for board in players.boards],
                0 if winner is None else 1 if winner == side else -1,
            )
            for side in self._prospects.views
        ]

    def credit(self, gains: Gains, players: Players, winner: str | None) -> None:
        """A move goes by the next rounds, a habit by the outcome, a quarry by each round's toll."""
        futures = self._futures(players, winner)
        judged, worths = None, {}
        picks: dict[str, list[tuple[Move, int]]] = defaultdict(list)
        for move, board, number in players.moves:
            role = move.decided.situation[0]
            if role == QUARRY:
                picks[move.side].append((move, max(0, number - 1)))
            elif move.side in futures:
                if board is not judged:
                    judged, worths = board, self._worths(board)
                later = futures[move.side][number]
                if role == HABIT:
                    later = futures[move.side][-1] + _LOYALTY * (move.decided.taken == KEEP)
                gains[move].append(later - worths[move.side])
        for side, made in picks.items():
            tolls = [self._toll(board, side) for board in [*players.boards, players.values]]
            ends = [number for _, number in made[1:]] + [len(players.boards)]
            for (move, start), end in zip(made, ends, strict=True):
                for number in range(start, end):
                    gains[move].append(tolls[number + 1] - tolls[number])

    def _futures(self, players: Players, winner: str | None) -> dict[str, list[float]]:
        """For each side and round, what the later boards were worth, the nearer the most."""
        harms = self._memory.harms(players.values)
        is_stalled = not winner and sum(own < 1 for own, _ in harms.values()) > 1
        worths = [self._worths(board) for board in reversed(players.boards)]
        futures = {}
        for side, (own, others) in harms.items():
            future = [(1 if winner == side else -1) + _HARM * (others - own)]
            for worth in worths:
                future.append(_FORESIGHT * future[-1] + (1 - _FORESIGHT) * worth[side])
            futures[side] = [
                each - _DAWDLING * left - _STALLING * is_stalled for left, each in enumerate(future)
            ][::-1]
        return futures

    def _worths(self, board: Board) -> dict[str, float]:
        harms, sides, worths = self._memory.harms(board), self._roster.sides, {}
        for side in self._prospects.views:
            own, others = harms[side]
            worths[side] = tanh(self._prospects.lead(board, side)) + _HARM * (others - own)
        if len(sides) == 2:
            worths[sides[1]] = -worths[sides[0]]
        return worths

    def _toll(self, board: Board, side: str) -> float:
        """The harm to its enemies, each weighed by what their fall would be worth."""
        members, harm = self._roster.members, self._memory.harm
        seated = ((value, members[value.name]) for value in board if value.name in members)
        return sum([harm(v) * self._stakes[v.name] for v, each in seated if each.side != side])
