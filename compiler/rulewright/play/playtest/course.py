"""The course of a playtest: a look, some generations of learning, and then the measurement."""

from __future__ import annotations

from collections import Counter, defaultdict, deque
from collections.abc import Callable, Iterable, Sequence
from functools import partial

from rulewright.play.encounter import Encounter
from rulewright.play.playtest.players import Plan
from rulewright.play.playtest.prospects import Evidence
from rulewright.play.playtest.roster import Roster
from rulewright.play.playtest.runs import Tally, play_run
from rulewright.play.playtest.summary import Summary
from rulewright.play.playtest.tactics import Findings, Slot, Tactics

Spread = Callable[[Callable[[range], Tally], Sequence[range]], Iterable[Tally]]

TRIALS = 2000
_PRACTICE = 1500, 8000  # the fewest and the most fights to learn from, unless a number is given
_GENERATIONS = 6
_LOOK = 0.06  # the share of the practice that just follows the suggestions
_RUN = 25  # fights. A run's dice depend on its number alone, so it may be played anywhere.
_SEEDS_APART = 1_000_003
_OLD_BOARDS = 0.6  # the weight of a generation's boards in the next fit
# How often in a fight each choice is answered against the plan, if it comes up often enough.
_TRIES, _TRIES_IF_UNASKED = 0.9, 0.3
_LEAST_PATIENCE = 6  # rounds
_TRIES_A_FIGHTER = 2.0  # among all its choices
_MOST_CURIOSITY = 0.5


class Playtest:
    """Call `step` until `done`. `summary` may be read at any time."""

    def __init__(
        self, encounter: Encounter, seed: int, trials: int = TRIALS, practice: int | None = None
    ) -> None:
        self.encounter, self.seed, self.trials = encounter, seed, trials
        self._roster = roster = Roster(encounter)
        if practice is None:
            practice = min(max(trials, _PRACTICE[0]), _PRACTICE[1])
        look = round(practice * _LOOK) if encounter.has_choices else 0
        generation = (practice - look) // _GENERATIONS if look else 0
        self._stages = deque(filter(None, [look, *[generation] * _GENERATIONS, trials]))
        self.total, self.played = sum(self._stages), 0
        spans = {member.role: -member.health for member in roster.members.values()}
        self._plan = Plan(Tactics(), {}, spans, None, learns=len(self._stages) > 1)
        self._evidence, self._findings = Evidence(), Findings()
        self._tally, self._before, self._faults = Tally(), Tally(), Tally()
        self._in_stage = 0

    @property
    def done(self) -> bool:
        return self.played == self.total

    @property
    def learning(self) -> bool:
        return len(self._stages) > 1

    def step(self, fights: int = 100, spread: Spread = map) -> None:
        """Play about that many. Neither it nor how `spread` shares them out changes the outcome."""
        first = self.seed * _SEEDS_APART + self.played
        count = min(max(1, fights // _RUN) * _RUN, self._stages[0] - self._in_stage)
        runs = [
            range(at, min(at + _RUN, first + count)) for at in range(first, first + count, _RUN)
        ]
        play = partial(play_run, self.encounter, self._roster, self._plan)
        for run, tally in zip(runs, spread(play, runs), strict=True):
            self._tally.add(tally)
            self._faults.add(Tally(failed=tally.failed, failures=tally.failures))
            self.played += len(run)
            self._in_stage += len(run)
        if self.learning and self._in_stage == self._stages[0]:
            self._learn()

    def finish(self, spread: Spread = map) -> Summary:
        while not self.done:
            self.step(self.total, spread)
        return self.summary()

    def summary(self) -> Summary:
        """Until there are enough fights on fresh dice, it is of the latest practice."""
        is_early = self._tally.fights < self._before.fights and not self.done
        return Summary(
            self.encounter,
            self._roster,
            self._before if is_early else self._tally,
            self._faults,
            self.seed,
            self.played,
            practice=self.played - (0 if self.learning else self._in_stage),
            is_practice=is_early or self.learning,
            is_complete=self.done,
        )

    def _learn(self) -> None:
        tally, plan = self._tally, self._plan
        self._evidence.fade(_OLD_BOARDS)
        self._evidence.add(tally.evidence)
        spans, tactics = plan.spans, plan.tactics
        if plan.curiosity is None:  # so that a degree of harm then keeps its meaning
            spans = spans | {
                role: _span(*ends, spans[role]) for role, ends in tally.changes.items()
            }
        else:
            tactics = self._findings.learn(tally.observations)
        self._stages.popleft()
        curiosity = _curiosity(tally, self._roster) if self.learning else None
        patience = (plan.patience or _patience(tally)) if self.learning else None
        self._plan = Plan(
            tactics, self._evidence.weights(), spans, curiosity, self.learning, patience
        )
        self._before, self._tally, self._in_stage = tally, Tally(), 0


def _span(fall: float, rise: float, guess: float) -> float:
    """Health that runs down is spent at 0, and wounds that build up at the most that was seen."""
    return rise if rise > -fall else guess if guess < 0 else fall


def _curiosity(tally: Tally, roster: Roster) -> dict[Slot, float]:
    met: Counter[Slot] = Counter()
    tries: dict[Slot, float] = {}
    for decided, count in tally.decided.items():
        slot = decided.situation[:2]
        met[slot] += count
        tries[slot] = max(tries.get(slot, 0), _TRIES_IF_UNASKED if decided.unasked else _TRIES)
    tries = {slot: min(tries[slot], _MOST_CURIOSITY * met[slot] / tally.fights) for slot in met}
    wanted: dict[str, float] = defaultdict(float)
    for (role, _), amount in tries.items():
        wanted[role] += amount
    fighters = Counter(member.role for member in roster.members.values())
    share = {r: min(1, _TRIES_A_FIGHTER * (fighters[r] or 1) / wanted[r]) for r in wanted}
    return {slot: share[slot[0]] * tries[slot] * tally.fights / met[slot] for slot in met}


def _patience(tally: Tally) -> int:
    """Well past the length of nearly all the fights that someone won."""
    lengths = sorted(tally.rounds.elements())[: tally.fights - tally.wins[None]]
    return _LEAST_PATIENCE + 2 * lengths[len(lengths) * 9 // 10] if lengths else 2 * _LEAST_PATIENCE
