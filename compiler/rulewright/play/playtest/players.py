"""Plays every side of one fight by a plan, now and then trying something else."""

from __future__ import annotations

from collections.abc import Callable, Mapping, Sequence
from random import Random
from typing import Any, NamedTuple, TypeVar

from rulewright.play.playtest.menus import BETWEEN, ENEMY, Menu, Menus
from rulewright.play.playtest.prospects import Weights
from rulewright.play.playtest.roster import Board, Harms, Roster
from rulewright.play.playtest.tactics import Decided, Situation, Slot, Tactics
from rulewright.runtime import Table, _Record, _show
from rulewright.runtime.choices import _Advice
from rulewright.runtime.encounters import _Referee, _Stalemate

_T = TypeVar("_T")

DEGREES = 6  # of harm
_FIRST_CURIOSITY = 0.1  # about a choice that has not been met before

# A side also makes two sorts of choice for the length of a fight. These stand in place of a role.
# One blow at another enemy is wasted, even where all would do best to go for that one. So it picks
# a quarry, who takes the place of any enemy that is suggested, and picks again as each falls.
QUARRY, _NO_QUARRY = "\0quarry", "\0whoever is suggested"
# An option that looks good each time, such as backing away, may lose the fight if it is kept to. So
# it chooses whether to keep to each habit that it has learnt.
HABIT, KEEP, _DROP = "\0habit", "keep", "drop"
_CURIOSITY = {QUARRY: 0.65, HABIT: 0.35}


class Plan(NamedTuple):
    tactics: Tactics
    spans: dict[str, float]  # for each role, the change in health that counts as full harm
    # After so many rounds with no change in anyone's health, all go by the suggestions until one.
    lull: int | None = None
    weights: Weights | None = None  # if the fights are to be learnt from
    curiosity: dict[Slot, float] | None = None  # the most chance of trying something else
    patience: int | None = None  # the rounds after which a practice fight is given up


class Move:
    """One answer to a question, however often it is given. It is quick to count."""

    __slots__ = ("decided", "side")

    def __init__(self, decided: Decided, side: str) -> None:
        self.decided, self.side = decided, side


_Stance = list[tuple[float, Move]]  # each move with its chance, the likeliest first


class Memory:
    """What the fights by one plan need not work out again."""

    def __init__(self, roster: Roster, plan: Plan) -> None:
        self.roster, self.plan, self.menus = roster, plan, Menus(roster)
        self._stances: dict[tuple[object, ...], _Stance] = {}
        self._harms: dict[object, float] = {}
        self._sides: dict[object, Harms] = {}

    def harm(self, value: _Record) -> float:
        vitals = self.roster.kinds[type(value)].vitals_of(value)
        if (harm := self._harms.get(vitals)) is None:
            harm = self._harms[vitals] = self.roster.harm(value, self.plan.spans)
        return harm

    def harms(self, board: Board) -> Harms:
        kinds = self.roster.kinds
        vitals = tuple([kinds[type(value)].vitals_of(value) for value in board])
        if (harms := self._sides.get(vitals)) is None:
            harms = self._sides[vitals] = self.roster.harms(board, self.harm)
        return harms

    def stance(
        self, situation: Situation, side: str, offered: tuple[str, ...], unasked: bool
    ) -> _Stance:
        question = situation, side, offered, unasked
        if (stance := self._stances.get(question)) is None:
            stance = self._stances[question] = self._stance(*question)
        return stance

    def _stance(
        self, situation: Situation, side: str, offered: tuple[str, ...], unasked: bool
    ) -> _Stance:
        role, wonder, curiosity = situation[0], self.plan.curiosity, 0.0
        if wonder is not None:
            curiosity = _CURIOSITY.get(role) or wonder.get(situation[:2], _FIRST_CURIOSITY)
        chances = self.plan.tactics.chances(situation, offered, unasked, curiosity)
        return [
            (chances[option], Move(Decided(situation, offered, option, unasked), side))
            for option in sorted(chances, key=chances.__getitem__, reverse=True)
        ]


class Players(_Referee):
    def __init__(self, memory: Memory, seed: int) -> None:
        super().__init__()
        self.moves: list[tuple[Move, Board, int]] = []  # each with the board and round
        self.boards: list[Board] = []  # as each round began
        self.departures: dict[int, int] = {}  # as `Fight.start` takes them
        self.thought = 0  # the steps spent on suggestions
        self.longest_lull = self._lull = self._choices = 0
        self._memory, self._members = memory, memory.roster.members
        self._whim = Random(f"whim {seed}").random
        self._resolutions: dict[tuple[str, Situation], str] = {}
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
        memory, board = self._memory, self.values
        advice = memory.roster.fixed_advice.recalled(name, advice)
        labels, suggestion, unasked = self.advised(options, default, advice)
        self._choices += 1
        self.thought += self.dry._steps if advice else 0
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
        enemy = _degree(self._harms[side][1]) if side in self._harms else 0
        menu = memory.menus.of(who, side, options, labels)
        usual = suggested = menu.keys.get(options.index(suggestion), BETWEEN)
        is_a_target = len(menu.enemies) > 1 and suggested in menu.enemies
        if is_a_target and (quarry := self._quarry(side)) in menu.enemies:
            usual = quarry
        situation, offered = (role, name, usual, hurt, enemy), menu.distinct
        while True:
            stance = memory.stance(situation, side, offered, unasked)
            habit = stance[0][1].decided.taken
            if habit == usual or self._keeps(side, f"{role}\0{name}\0{habit * (not unasked)}"):
                break
            # All the ways to interrupt are one habit, or the next would just take its place.
            offered = () if unasked else tuple([each for each in offered if each != habit])
        if (taken := self._taken(stance)) == suggested:
            return suggestion
        place = self.departures[self._choices] = self._place(menu, taken)
        return options[place]

    def _quarry(self, side: str) -> str:
        members, stands = self._members, self._memory.roster.stands
        standing = (members[v.name] for v in self.values if v.name in members and stands(v))
        left = tuple(sorted({ENEMY + each.role for each in standing if each.side != side}))
        return self._resolved(side, (QUARRY, "".join(left), _NO_QUARRY, 0, 0), left)

    def _keeps(self, side: str, habit: str) -> bool:
        return self._resolved(side, (HABIT, habit, KEEP, 0, 0), (_DROP, KEEP)) == KEEP

    def _resolved(self, side: str, situation: Situation, offered: tuple[str, ...]) -> str:
        """A side's choice, which is made once in a fight."""
        if (taken := self._resolutions.get((side, situation))) is None:
            stance = self._memory.stance(situation, side, offered, unasked=False)
            taken = self._resolutions[side, situation] = self._taken(stance)
        return taken

    def _taken(self, stance: _Stance) -> str:
        move = stance[0][1]
        if len(stance) > 1:
            whim = self._whim()
            move = next((each for chance, each in stance if (whim := whim - chance) < 0), move)
        self.moves.append((move, self.values, self.rounds))
        return move.decided.taken

    def _place(self, menu: Menu, key: str) -> int:
        """Of several fighters who are alike, the one who is most hurt."""
        if len(places := menu.places[key]) == 1:
            return places[0]
        harms = {value.name: self._memory.harm(value) for value in self.values}
        return max(places, key=lambda place: harms.get(menu.words[place], 0))


def _degree(harm: float) -> int:
    return int(harm * DEGREES) if harm < 1 else DEGREES - 1
