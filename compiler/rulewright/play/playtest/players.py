"""Plays every side of one fight by a plan, now and then trying something else."""

from __future__ import annotations

from collections.abc import Callable, Sequence
from random import Random
from typing import NamedTuple, TypeVar

from rulewright.play.playtest.menus import BETWEEN, Menu, Menus
from rulewright.play.playtest.prospects import Weights
from rulewright.play.playtest.roster import Board, Roster
from rulewright.play.playtest.tactics import Habit, Situation, Slot, Tactics
from rulewright.runtime import Table, _Record, _show
from rulewright.runtime.choices import _Advice
from rulewright.runtime.encounters import _Referee, _Stalemate

_T = TypeVar("_T")

DEGREES = 6  # of harm
_FIRST_CURIOSITY = 0.1  # about a choice that has not been met before
# Some options pay only if they are kept to, as a target does. So this share of tries lasts.
_PERSISTENCE = 0.5
_ROUNDS_KEPT = 4


class Plan(NamedTuple):
    tactics: Tactics
    weights: Weights
    spans: dict[str, float]  # for each role, the change in health that counts as full harm
    curiosity: dict[Slot, float] | None  # the chance of trying something else
    learns: bool
    patience: int | None = None  # the rounds after which a practice fight is given up
    margin: float = 0.0  # the share of an outcome that goes by the harm done, and not by who won
    confirms: bool = False  # each learnt habit is kept to in half of the fights


class Decision(NamedTuple):
    situation: Situation
    offered: tuple[str, ...]
    taken: str
    unasked: bool
    side: str
    board: Board
    round: int


class Test(NamedTuple):
    """Of a habit in one fight, from when it first came up."""

    is_kept: bool
    board: Board
    hoped: float


class Memory:
    """What the fights of one run need not work out again."""

    def __init__(self, roster: Roster, plan: Plan) -> None:
        self.roster, self.plan, self.menus = roster, plan, Menus(roster)
        self._best: dict[tuple[Situation, tuple[str, ...]], str] = {}

    def best(self, situation: Situation, menu: Menu) -> str:
        key = situation, menu.distinct
        if (best := self._best.get(key)) is None:
            best = self._best[key] = self.plan.tactics.best(*key)
        return best


class Players(_Referee):
    def __init__(self, memory: Memory, seed: int) -> None:
        super().__init__()
        self.decisions: list[Decision] = []
        self.boards: list[Board] = []  # as each round began
        self.departures: dict[int, int] = {}  # as `Fight.start` takes them
        self._memory, self._roster, self._plan = memory, memory.roster, memory.plan
        self.tests: dict[tuple[str, Habit], Test] = {}  # by side
        is_sure = memory.plan.curiosity is None and not memory.plan.confirms
        self._whim = None if is_sure else Random(f"whim {seed}")
        self._fancies: dict[Slot, tuple[str, int]] = {}  # each with its last round
        self.thought = 0  # the steps spent on suggestions
        self._choices = 0
        self._enemies: tuple[object, dict[str, int]] = None, {}

    def show(self, shown: _T, correctable: bool) -> _T:
        if self.rounds == self._plan.patience and self.begins_round(shown):
            raise _Stalemate
        super().show(shown, correctable)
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
        if (side := self.side_of(by)) is None:  # it is the game master's, who favours nobody
            return suggestion
        who = by.name if isinstance(by, _Record) else _show(by)
        member, menu = (
            self._roster.members.get(who),
            self._memory.menus.of(who, side, options, labels),
        )
        suggested = menu.keys.get(options.index(suggestion), BETWEEN)
        hurt = _degree(self._roster.harm(by, self._plan.spans)) if isinstance(by, _Record) else 0
        role = member.role if member else f"{side}:{who}"
        situation = role, name, suggested, hurt, self._enemy(side)
        taken = self._memory.best(situation, menu)
        if self._whim and self._plan.confirms:
            if taken != suggested and not self._test(self._whim, side, situation, taken).is_kept:
                taken = suggested
        elif self._whim:
            taken = self._tried(self._whim, situation, menu, taken, unasked)
        made = Decision(situation, menu.distinct, taken, unasked, side, self.values, self.rounds)
        self.decisions.append(made)
        if taken == suggested:
            return suggestion
        place = self.departures[self._choices] = self._place(menu, taken)
        return options[place]

    def _test(self, whim: Random, side: str, situation: Situation, option: str) -> Test:
        key = side, (situation[:2], option)
        if key not in self.tests:
            hoped = self._plan.tactics.gain(situation, option)
            self.tests[key] = Test(whim.random() < 0.5, self.values, hoped)
        return self.tests[key]

    def _tried(
        self, whim: Random, situation: Situation, menu: Menu, best: str, unasked: bool
    ) -> str:
        slot, kept = situation[:2], self._fancies.get(situation[:2])
        if kept and kept[0] in menu.places and self.rounds <= kept[1]:
            return kept[0]
        if whim.random() >= (self._plan.curiosity or {}).get(slot, _FIRST_CURIOSITY):
            return best
        others = [key for key in menu.distinct if key != best]
        weights = [self._plan.tactics.promise(situation, key, best) for key in others]
        if whim.random() >= max(weights, default=0):
            return best
        (other,) = whim.choices(others, weights)
        if not kept and not unasked and whim.random() < _PERSISTENCE:
            self._fancies[slot] = other, self.rounds + _ROUNDS_KEPT
        return other

    def _place(self, menu: Menu, key: str) -> int:
        """Of several fighters who are alike, the one who is most hurt."""
        places = menu.places[key]
        if len(places) == 1:
            return places[0]
        harms = {value.name: self._roster.harm(value, self._plan.spans) for value in self.values}
        return max(places, key=lambda place: harms.get(menu.words[place], 0))

    def _enemy(self, side: str) -> int:
        if self._enemies[0] is not self.values:
            harms = self._roster.harms(self.values, self._plan.spans)
            self._enemies = self.values, {each: _degree(harms[each][1]) for each in harms}
        return self._enemies[1].get(side, 0)


def _degree(harm: float) -> int:
    return min(DEGREES - 1, int(harm * DEGREES))
