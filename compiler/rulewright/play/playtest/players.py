"""Plays every side of one fight by a plan, now and then trying something else."""

from __future__ import annotations

from collections.abc import Callable, Mapping, Sequence
from itertools import accumulate
from random import Random
from typing import Any, NamedTuple, TypeVar

from rulewright.play.playtest.menus import BETWEEN, Menu, Menus
from rulewright.play.playtest.prospects import Weights
from rulewright.play.playtest.roster import Board, Harms, Roster
from rulewright.play.playtest.tactics import Decided, Situation, Slot, Tactics
from rulewright.runtime import Table, _Record, _show
from rulewright.runtime.choices import _Advice
from rulewright.runtime.encounters import _Referee, _Stalemate

_T = TypeVar("_T")

DEGREES = 6  # of harm
_FIRST_CURIOSITY = 0.1  # about a choice that has not been met before


class Plan(NamedTuple):
    tactics: Tactics
    spans: dict[str, float]  # for each role, the change in health that counts as full harm
    # After so many rounds with no change in anyone's health, all go by the suggestions until one.
    lull: int | None = None
    weights: Weights | None = None  # if the fights are to be learnt from
    curiosity: dict[Slot, float] | None = None  # the most chance of trying something else
    patience: int | None = None  # the rounds after which a practice fight is given up


class Move:
    """One answer to a question, as often as it is given."""

    __slots__ = ("decided", "places", "side")

    def __init__(self, decided: Decided, side: str, menu: Menu) -> None:
        self.decided, self.side = decided, side
        is_suggested = decided.taken == decided.situation[2]
        self.places = [] if is_suggested else menu.places[decided.taken]


class _Stance(NamedTuple):
    """How a question is answered."""

    usual: Move
    curiosity: float  # the chance of another
    others: list[tuple[float, Move]]  # each with the chance of it or an earlier one


class Memory:
    """What the fights by one plan need not work out again."""

    def __init__(self, roster: Roster, plan: Plan) -> None:
        self.roster, self.plan, self.menus = roster, plan, Menus(roster)
        self.stances: dict[tuple[object, ...], _Stance] = {}
        self._harms: dict[object, float] = {}
        self._sides: dict[object, Harms] = {}

    def harm(self, value: _Record) -> float:
        vitals = self.roster.kinds[type(value)].vitals(value)
        if (harm := self._harms.get(vitals)) is None:
            harm = self._harms[vitals] = self.roster.harm(value, self.plan.spans)
        return harm

    def harms(self, board: Board) -> Harms:
        kinds = self.roster.kinds
        vitals = tuple([kinds[type(value)].vitals(value) for value in board])
        if (harms := self._sides.get(vitals)) is None:
            harms = self._sides[vitals] = self.roster.harms(board, self.harm)
        return harms

    def stance(self, situation: Situation, side: str, menu: Menu, unasked: bool) -> _Stance:
        def move(option: str) -> Move:
            return Move(Decided(situation, menu.distinct, option, unasked), side, menu)

        wonder = self.plan.curiosity
        curiosity = 0.0 if wonder is None else wonder.get(situation[:2], _FIRST_CURIOSITY)
        chances = self.plan.tactics.chances(situation, menu.distinct, curiosity)
        usual, *others = sorted(chances, key=chances.__getitem__, reverse=True)
        ends = list(accumulate(chances[option] for option in others))
        return _Stance(
            move(usual), ends[-1] if ends else 0.0, [*zip(ends, map(move, others), strict=True)]
        )


class Players(_Referee):
    def __init__(self, memory: Memory, seed: int) -> None:
        super().__init__()
        self.moves: list[tuple[Move, Board, int]] = []  # each with the board and round
        self.boards: list[Board] = []  # as each round began
        self.departures: dict[int, int] = {}  # as `Fight.start` takes them
        self.thought = 0  # the steps spent on suggestions
        self._memory, self._members = memory, memory.roster.members
        self._whim = Random(f"whim {seed}").random
        self.longest_lull = self._lull = self._choices = 0
        self._judged: Board | None = None
        self._harms: Harms = {}  # on that board

    def seat(self, encounter: _Record, sides: Mapping[str, str]) -> Any:
        roster = self._memory.roster
        self.sides = {name: member.side for name, member in roster.members.items()}
        self.values = roster.lineup
        return roster.seated

    def show(self, shown: _T, correctable: bool) -> _T:
        if self.rounds == self._memory.plan.patience and self.begins_round(shown):
            raise _Stalemate
        super().show(shown, correctable)
        if self.rounds > len(self.boards) > 0:
            harms = self._memory.harms
            self._lull = self._lull + 1 if harms(self.values) == harms(self.boards[-1]) else 0
            self.longest_lull = max(self.longest_lull, self._lull)
        if self.rounds:
            self.boards[self.rounds - 1 :] = [self.values]
        return shown

    def decide(
        self,
        table: Table,
        name: str,
        by: object,
        options: Sequence[_T],
        default: _T,
        prompt: Callable[[], str] | str,
        advice: _Advice | None,
    ) -> _T:
        labels, suggestion, unasked = self.advised(options, default, advice)
        self._choices += 1
        self.thought += self.dry._steps if advice else 0
        memory, board = self._memory, self.values
        if isinstance(by, _Record) and (member := self._members.get(by.name)):
            who, side, role, hurt = by.name, member.side, member.role, _degree(memory.harm(by))
        elif known := self.side_of(by):
            who, side, hurt = _show(by), known, 0
            role = f"{side}:{who}"
        else:  # it is the game master's, who favours nobody
            return suggestion
        if memory.plan.lull and self._lull >= memory.plan.lull:
            return suggestion
        if board is not self._judged:
            self._judged, self._harms = board, memory.harms(board)
        menu = memory.menus.of(who, side, options, labels)
        enemy = _degree(self._harms[side][1]) if side in self._harms else 0
        suggested = menu.keys.get(options.index(suggestion), BETWEEN)
        question = menu, name, suggested, hurt, enemy, unasked
        if (stance := memory.stances.get(question)) is None:
            situation = role, name, suggested, hurt, enemy
            stance = memory.stances[question] = memory.stance(situation, side, menu, unasked)
        move, curiosity, others = stance
        if curiosity and (whim := self._whim()) < curiosity:
            move = next(other for chance, other in others if whim < chance)
        self.moves.append((move, board, self.rounds))
        if not move.places:
            return suggestion
        place = self.departures[self._choices] = self._place(menu, move.places)
        return options[place]

    def _place(self, menu: Menu, places: list[int]) -> int:
        """Of several fighters who are alike, the one who is most hurt."""
        if len(places) == 1:
            return places[0]
        harms = {value.name: self._memory.harm(value) for value in self.values}
        return max(places, key=lambda place: harms.get(menu.words[place], 0))


def _degree(harm: float) -> int:
    return int(harm * DEGREES) if harm < 1 else DEGREES - 1
