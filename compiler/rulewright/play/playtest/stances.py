"""A plan for a generation of fights, and the chance that it gives each answer to a question."""

from __future__ import annotations

from collections.abc import Mapping
from enum import Enum, auto
from typing import NamedTuple

from rulewright.play.playtest.luck import Worths
from rulewright.play.playtest.prospects import Weights
from rulewright.play.playtest.tactics import Decided, Situation, Slot, Tactics

# A side also makes three sorts of choice for the length of a fight. These stand in place of a role.
# One blow at another enemy is wasted, even where all would do best to go for that one. So it picks
# a quarry, who takes the place of any enemy that is suggested, and picks again as each falls.
QUARRY = "\0quarry"
# An option that looks good each time, such as backing away, may lose the fight if it is kept to. So
# it chooses whether to keep to each habit that it has learnt.
HABIT = "\0habit"
# To drop one is no use if another takes its place, as among several ways to squander the same
# points. So it also chooses whether a fighter keeps to any.
HABITS = "\0habits"
FOR_A_FIGHT = {QUARRY: 0.65, HABIT: 0.35, HABITS: 0.35}  # each with the chance of trying another
_FIRST_CURIOSITY = 0.1  # about a choice that has not been met before


class Stage(Enum):
    LOOK = auto()  # all go by the suggestions
    LEARNING = auto()  # anything may be tried
    TRIALS = auto()  # only quarries and habits are, since a fight full of poor moves blurs them
    MEASURING = auto()


class Plan(NamedTuple):
    stage: Stage
    tactics: Tactics
    spans: dict[str, float]  # for each role, the change in health that counts as full harm
    # After so many rounds with no change in anyone's health, all go by the suggestions until one.
    lull: int | None = None
    weights: Weights | None = None
    curiosity: Mapping[Slot, float] = {}  # the most chance of trying something else
    patience: int | None = None  # the rounds after which a practice fight is given up
    luck: Worths | None = None


class Move:
    """One answer to a question, however often it is given. It is quick to count."""

    __slots__ = ("decided", "deed", "side")

    def __init__(self, decided: Decided, side: str) -> None:
        self.decided, self.side = decided, side
        self.deed = "\0".join([*decided.situation[:2], decided.taken])


Stance = list[tuple[float, Move]]  # each move with its chance, the likeliest first
Question = tuple[Situation, str, tuple[str, ...], bool]  # a side's, with its offer, and if unasked


class Stances(dict[Question, Stance]):
    def __init__(self, plan: Plan) -> None:
        self._plan = plan
        self._chances: dict[object, list[tuple[str, float]]] = {}

    def __missing__(self, question: Question) -> Stance:
        situation, side, offered, unasked = question
        alike = self._plan.tactics.gist(situation), offered, unasked
        if (chances := self._chances.get(alike)) is None:
            curiosity = self._curiosity(situation[:2])
            found = self._plan.tactics.chances(situation, offered, unasked, curiosity)
            chances = self._chances[alike] = sorted(found.items(), key=lambda each: -each[1])
        stance = self[question] = [
            (chance, Move(Decided(situation, offered, option, unasked), side))
            for option, chance in chances
        ]
        return stance

    def _curiosity(self, slot: Slot) -> float:
        stage = self._plan.stage
        if slot[0] in FOR_A_FIGHT:
            return FOR_A_FIGHT[slot[0]] * (stage in (Stage.LEARNING, Stage.TRIALS))
        return self._plan.curiosity.get(slot, _FIRST_CURIOSITY) * (stage is Stage.LEARNING)
