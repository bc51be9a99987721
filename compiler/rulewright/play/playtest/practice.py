"""Turns each generation of practice into the plan for the next."""

from __future__ import annotations

from collections import Counter, defaultdict

from rulewright.play.playtest.evidence import Evidence
from rulewright.play.playtest.findings import Findings
from rulewright.play.playtest.luck import Lessons
from rulewright.play.playtest.roster import Roster
from rulewright.play.playtest.runs import Tally
from rulewright.play.playtest.stances import QUARRY, Plan, Stage
from rulewright.play.playtest.tactics import Slot, Tactics

# Each side has to answer what the other has learnt, so many generations beat large ones.
GENERATIONS = 17
# The last of them are trials. Only a habit that loses badly matters, but quarries are often close.
_FEWEST_TRIALS, _MOST_TRIALS, _FIGHTS_FOR_QUARRIES = 3, 8, 480
_MEMORY_OF_LEARNING = 0.7  # the weight that is left to it once the trials begin
_ROUT, _ROUTS_ENOUGH = 0.02, 5  # practice ends after so many generations in which losers win so few
_LEAST_PATIENCE, _LEAST_LULL = 6, 3  # rounds

# How often in a round a choice may be answered against the plan, if it comes up often enough.
_TRIES, _TRIES_IF_UNASKED = 0.45, 0.04
_TRIES_A_FIGHTER = 1.2  # among all its choices
_MOST_CURIOSITY = 0.45
_LAST_KEENNESS = 0.7  # the share of these that is left in the end, when play is nearly for real


class Practice:
    """Generation 0 is a look, which just follows the suggestions."""

    def __init__(self, roster: Roster) -> None:
        self._roster = roster
        spans = {member.role: -member.health for member in roster.members.values()}
        self.plan = Plan(Stage.LOOK, Tactics(), spans)
        self.generation = self._routs = 0
        self.has_met_a_choice = False
        self._learning = GENERATIONS  # how many generations are for that
        self._evidence, self._findings, self._lessons = Evidence(), Findings(), Lessons()

    @property
    def is_over(self) -> bool:
        return self.plan.stage is Stage.MEASURING

    def learn(self, tally: Tally) -> None:
        """From the fights by the present plan."""
        plan, memory = self.plan, self.generation / (self.generation + 1)
        self.has_met_a_choice |= bool(tally.decided)
        if plan.stage is Stage.LOOK:  # from now on, a degree of harm keeps its meaning
            spans = {role: _span(*ends, plan.spans[role]) for role, ends in tally.changes.items()}
            plan = plan._replace(
                spans=plan.spans | spans, lull=_lull(tally), patience=_patience(tally)
            )
        else:
            if self.generation == 1:
                self._learning = GENERATIONS - _trials(tally)
            if plan.stage is Stage.TRIALS:
                memory = _MEMORY_OF_LEARNING if self.generation == self._learning + 1 else 1.0
            plan = plan._replace(tactics=self._findings.learn(tally.observations, memory))
            upsets = sum(sorted(n for side, n in tally.wins.items() if side)[:-1])
            self._routs = self._routs + 1 if upsets <= _ROUT * tally.fights else 0
        self._lessons.fade(memory)
        self._lessons.add(tally.lessons)
        plan = plan._replace(luck=self._lessons.worths())
        if plan.stage is not Stage.TRIALS:
            self._evidence.fade(memory)
            self._evidence.add(tally.evidence)
            plan = plan._replace(weights=self._evidence.weights())
        is_idle = self.generation > 0 and not self.has_met_a_choice
        if self.generation == GENERATIONS or self._routs == _ROUTS_ENOUGH or is_idle:
            self.plan = plan._replace(stage=Stage.MEASURING, patience=None)
            return
        self.generation += 1
        if self.generation > self._learning:
            self.plan = plan._replace(stage=Stage.TRIALS)
            return
        keenness = 1 - (1 - _LAST_KEENNESS) * self.generation / self._learning
        curiosity = {slot: keenness * each for slot, each in self._curiosity(tally).items()}
        self.plan = plan._replace(stage=Stage.LEARNING, curiosity=curiosity)

    def _curiosity(self, tally: Tally) -> dict[Slot, float]:
        rounds = sum(max(1, length) * count for length, count in tally.rounds.items())
        fighters = Counter(member.role for member in self._roster.members.values())
        met: dict[Slot, float] = defaultdict(float)  # in a round, by one fighter
        tries: dict[Slot, float] = defaultdict(float)
        for decided, count in tally.decided.items():
            slot = decided.situation[:2]
            met[slot] += count / rounds / (fighters[slot[0]] or 1)
            tries[slot] = max(tries[slot], _TRIES_IF_UNASKED if decided.unasked else _TRIES)
        wanted: dict[str, float] = defaultdict(float)
        for slot, times in met.items():
            tries[slot] = min(tries[slot], _MOST_CURIOSITY * times)
            wanted[slot[0]] += tries[slot]
        return {
            slot: min(1, _TRIES_A_FIGHTER / wanted[slot[0]]) * tries[slot] / times
            for slot, times in met.items()
        }


def _trials(first: Tally) -> int:
    """How many generations are for them, if each is like the first."""
    has_quarries = any(each.situation[0] == QUARRY for each in first.decided)
    wanted = _FIGHTS_FOR_QUARRIES * has_quarries // max(1, first.fights)
    return min(max(wanted, _FEWEST_TRIALS), _MOST_TRIALS)


def _span(fall: float, rise: float, guess: float) -> float:
    """Health that runs down is spent at 0, and wounds that build up at the most that was seen."""
    return rise if rise > -fall else guess if guess < 0 else fall


def _patience(look: Tally) -> int:
    """Well past the length of nearly all the fights that someone won."""
    lengths = sorted(look.rounds.elements())[: look.fights - look.wins[None]]
    return _LEAST_PATIENCE + 2 * (lengths[len(lengths) * 9 // 10] if lengths else _LEAST_PATIENCE)


def _lull(look: Tally) -> int | None:
    """Longer than most fights by the suggestions have. None, if those seldom get anywhere."""
    if 2 * look.wins[None] >= look.fights:
        return None
    return max(_LEAST_LULL, sorted(look.lulls.elements())[look.fights * 3 // 4] + 1)
