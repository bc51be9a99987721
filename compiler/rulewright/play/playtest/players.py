"""Plays every side of one fight by a plan, now and then trying something else."""

from __future__ import annotations

from collections.abc import Callable, Mapping, Sequence
from random import Random
from typing import Any, TypeVar

from rulewright.play.playtest.luck import WatchedTable
from rulewright.play.playtest.menus import BETWEEN, NO_QUARRY, Menu, Menus
from rulewright.play.playtest.roster import Board, Roster
from rulewright.play.playtest.sights import Sight, Sights, degree
from rulewright.play.playtest.stances import HABIT, HABITS, QUARRY, Move, Plan, Stance, Stances
from rulewright.runtime import Table, _Record, _show
from rulewright.runtime.choices import _Advice
from rulewright.runtime.encounters import _Referee, _Stalemate

_T = TypeVar("_T")

KEEP, _DROP = "keep", "drop"  # a habit

# A board, which stands for the next ones too until a round begins or someone is hurt or healed.
View = tuple[Board, Sight]
Moment = tuple[View, int]  # with how many rolls had been made


class Memory:
    """What the fights by one plan need not work out again."""

    def __init__(self, roster: Roster, plan: Plan) -> None:
        self.roster, self.plan = roster, plan
        self.menus, self.stances = Menus(roster), Stances(plan)
        self.sights = Sights(roster, plan.spans)


class Players(_Referee):
    def __init__(self, memory: Memory, seed: int) -> None:
        super().__init__()
        self.table = WatchedTable(seed)
        self.moves: list[tuple[Move, Moment, int]] = []  # each with its round
        self.starts: list[Moment] = []  # of the rounds
        self.departures: dict[int, int] = {}  # as `Fight.start` takes them
        self.thought = 0  # the steps spent on suggestions
        self.longest_lull = self._lull = self._choices = 0
        self._memory, self._members = memory, memory.roster.members
        self._whim = Random(f"whim {seed}").random
        self._resolutions: dict[tuple[str, object], str] = {}
        self._passed: set[tuple[str, str]] = set()  # interruptions, in this round
        self._vitals: list[object] | None = None
        self.values = memory.roster.lineup
        self._look()

    @property
    def sight(self) -> Sight:
        return self._view[1]

    def seat(self, encounter: _Record, sides: Mapping[str, str]) -> Any:
        self.sides = {name: member.side for name, member in self._members.items()}
        return self._memory.roster.seated

    def place(self, shown: Any) -> None:
        super().place(shown)
        self._look()

    def _look(self) -> None:
        sights = self._memory.sights
        if (vitals := sights.vitals(self.values)) != self._vitals:
            self._vitals, self._view = vitals, (self.values, sights.of(self.values))
        self._moment = self._view, self.table.begin("")

    def show(self, shown: _T, correctable: bool) -> _T:
        if self.rounds == self._memory.plan.patience and self.begins_round(shown):
            raise _Stalemate
        super().show(shown, correctable)
        sight = self.sight
        self._view = self.values, sight
        self._moment = self._view, self._moment[1]
        if self.rounds > len(self.starts) > 0:
            self._passed.clear()
            self._lull = self._lull + 1 if sight.harms == self.starts[-1][0][1].harms else 0
            self.longest_lull = max(self.longest_lull, self._lull)
            self.starts.append(self._moment)
        elif self.rounds and (not self.starts or self.starts[-1][1] == self._moment[1]):
            # Not after a roll, whose luck must be weighed by what was known before it.
            self.starts[-1:] = [self._moment]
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
        memory, sight = self._memory, self._view[1]
        self._choices += 1
        recalled = memory.roster.fixed_advice.recalled(name, advice)
        labels, suggestion, unasked = self.advised(options, default, recalled)
        self.thought += self.dry._steps if advice else 0
        if isinstance(by, _Record) and (member := self._members.get(by.name)):
            # An interruption that is always offered alike is thought of once in a round.
            if (name, by.name) in self._passed and unasked:
                return suggestion
            who, side, role = by.name, member.side, member.role
            hurt = degree(memory.sights.harm(by))
        elif known := self.side_of(by):
            who, side, hurt = _show(by), known, 0
            role = f"{side}:{who}"
        else:  # it is the game master's, who favours nobody
            return suggestion
        if memory.plan.lull and self._lull >= memory.plan.lull:
            return suggestion
        enemy = degree(sight.harms[side][1]) if side in sight.harms else 0
        menu = memory.menus.of(who, side, options, labels)
        usual = suggested = menu.keys.get(options.index(suggestion), BETWEEN)
        is_a_target = len(menu.enemies) > 1 and suggested in menu.enemies
        offered = menu.distinct
        if is_a_target and (quarry := self._quarry(side)) in menu.enemies:
            usual, offered = quarry, ()  # or a liking for another would spoil the quarry's trial
        situation = role, name, usual, hurt, enemy
        while True:
            stance = memory.stances[situation, side, offered, unasked]
            habit = stance[0][1].decided.taken
            if habit == usual or (
                self._keeps(side, HABITS, role)
                and self._keeps(side, HABIT, f"{role}\0{name}\0{habit * (not unasked)}")
            ):
                break
            # All the ways to interrupt are one habit, or the next would just take its place.
            offered = () if unasked else tuple([each for each in offered if each != habit])
        move = self._move(stance)
        if not unasked:
            self.table.begin(move.deed)
        if move.decided.taken == suggested:
            if unasked and recalled is not advice:
                self._passed.add((name, who))
            return suggestion
        place = self.departures[self._choices] = self._place(menu, move.decided.taken)
        return options[place]

    def _quarry(self, side: str) -> str:
        foes = self._memory.sights.foes(side, self.sight)
        if (side, foes) not in self._resolutions:
            situation = QUARRY, "".join(foes), NO_QUARRY, 0, 0
            stance = self._memory.stances[situation, side, foes, False]
            self._resolutions[side, foes] = self._move(stance).decided.taken
        return self._resolutions[side, foes]

    def _keeps(self, side: str, sort: str, habit: str) -> bool:
        if (side, habit) not in self._resolutions:
            stance = self._memory.stances[(sort, habit, KEEP, 0, 0), side, (_DROP, KEEP), False]
            self._resolutions[side, habit] = self._move(stance).decided.taken
        return self._resolutions[side, habit] == KEEP

    def _move(self, stance: Stance) -> Move:
        move = stance[0][1]
        if len(stance) > 1:
            whim = self._whim()
            for chance, each in stance:
                if (whim := whim - chance) < 0:
                    move = each
                    break
        self.moves.append((move, self._moment, self.rounds))
        return move

    def _place(self, menu: Menu, key: str) -> int:
        """Of several fighters who are alike, the one who is most hurt."""
        if len(places := menu.places[key]) == 1:
            return places[0]
        return max(places, key=lambda place: self.sight.harm.get(menu.words[place], 0))
