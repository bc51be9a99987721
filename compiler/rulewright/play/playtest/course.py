"""The course of a playtest: a look, generations of learning, confirmation and measurement."""

from __future__ import annotations

from collections import Counter, defaultdict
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

_RUN = 25  # fights. A run's dice depend on its number alone, so it may be played anywhere.
_SEEDS_APART = 1_000_003

# Unless a number of trials is given, measuring goes on until the interval is this narrow.
_MARGIN = 0.025
_FIRST_TRIALS, _MORE_TRIALS, _USUAL_TRIALS = 400, 200, 1600

# Unless a number is given, practice is for so many steps of the rules, within bounds on the fights.
_STEPS = 30_000_000
_FEWEST_FIGHTS, _MOST_FIGHTS = 1200, 4800
_LOOK = 75  # fights, which just follow the suggestions
# Practice is cut into equal parts, of which the last few confirm. Each side has to answer what
# the other has learnt, so more parts are worth more than larger ones.
_FEWEST_PARTS, _MOST_PARTS, _CONFIRMING = 8, 16, 3
_USUAL_PART = 250  # fights
_ROUT, _ROUTS_ENOUGH = 0.02, 3  # practice ends after so many generations in which losers win so few
# The harm done counts a little, and more where a side wins too seldom to learn from its wins.
_HARM, _HARM_IN_A_ROUT, _FEW_UPSETS = 0.08, 0.3, 0.08
_OLD_BOARDS = 0.6  # the weight of a generation's boards in the next fit
_LEAST_PATIENCE = 6  # rounds

# How often in a fight each choice is answered against the plan, if it comes up often enough.
_TRIES, _TRIES_IF_UNASKED = 0.9, 0.3
_TRIES_A_FIGHTER = 2.0  # among all its choices
_MOST_CURIOSITY = 0.5


class Playtest:
    """Call `step` until `done`. `summary` may be read at any time."""

    def __init__(
        self,
        encounter: Encounter,
        seed: int,
        trials: int | None = None,
        practice: int | None = None,
    ) -> None:
        self.encounter, self.seed, self.played = encounter, seed, 0
        self._trials, self._practice = trials, practice
        self._roster = roster = Roster(encounter)
        look = _LOOK if practice is None else min(_LOOK, practice // (_FEWEST_PARTS + 1))
        self.learning = bool(look and encounter.has_choices)
        self._left = look if self.learning else trials or _FIRST_TRIALS  # in this stage
        self._routs = self._practised = 0
        self._generations, self._generation = _parts(
            practice - look if practice else _FEWEST_FIGHTS
        )
        spans = {member.role: -member.health for member in roster.members.values()}
        self._plan = Plan(Tactics(), {}, spans, None, self.learning, margin=_HARM)
        self._evidence, self._findings = Evidence(), Findings()
        self._tally, self._before, self._faults = Tally(), Tally(), Tally()

    @property
    def done(self) -> bool:
        return not self._left

    @property
    def total(self) -> int:
        """How many fights it will have played in the end, as far as can be told."""
        trials, total = self._trials or _USUAL_TRIALS, self.played + self._left
        if self.learning:
            return total + self._generations * self._generation + trials
        return total if self.done else max(total, self._practised + trials)

    def step(self, fights: int = 100, spread: Spread = map) -> None:
        """Play about that many. Neither it nor how `spread` shares them out changes the outcome."""
        first = self.seed * _SEEDS_APART + self.played
        last = first + min(max(1, fights // _RUN) * _RUN, self._left)
        runs = [range(at, min(at + _RUN, last)) for at in range(first, last, _RUN)]
        play = partial(play_run, self.encounter, self._roster, self._plan)
        for run, tally in zip(runs, spread(play, runs), strict=True):
            self._tally.add(tally)
            self._faults.add(Tally(failed=tally.failed, failures=tally.failures))
            self.played += len(run)
            self._practised += len(run) * self.learning
            self._left -= len(run)
            if not self._left:
                self._go_on()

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
            self._practised,
            is_practice=is_early or self.learning,
            is_complete=self.done,
        )

    def _go_on(self) -> None:
        if self._plan.confirms:
            tactics = self._plan.tactics.confirmed(self._tally.outcomes)
            self._plan = Plan(tactics, {}, self._plan.spans, None, learns=False)
            self._before, self._tally, self.learning = self._tally, Tally(), False
            self._left = self._trials or _FIRST_TRIALS
        elif self.learning:
            self._learn()
            self._left = self._generation * (_CONFIRMING if self._plan.confirms else 1)
        elif self._trials is None and self.played - self._practised < _USUAL_TRIALS:
            summary = self.summary()
            widest = max(high - low for low, high in map(summary.interval, [None, *summary.sides]))
            self._left = _MORE_TRIALS if widest > 2 * _MARGIN else 0

    def _learn(self) -> None:
        tally, plan = self._tally, self._plan
        self._evidence.fade(_OLD_BOARDS)
        self._evidence.add(tally.evidence)
        upsets = sum(sorted(n for side, n in tally.wins.items() if side)[:-1]) / max(
            1, tally.fights
        )
        spans, tactics = plan.spans, plan.tactics
        if plan.curiosity is None:  # after the look, a degree of harm keeps its meaning
            spans = spans | {
                role: _span(*ends, spans[role]) for role, ends in tally.changes.items()
            }
            if self._practice is None:
                self._generations, self._generation = _parts(_practice(tally, self._trials or 0))
        else:
            tactics = self._findings.learn(tally.observations)
            self._routs = self._routs + 1 if upsets <= _ROUT else 0
        confirms = self._generations == _CONFIRMING or self._routs == _ROUTS_ENOUGH
        self._generations = 0 if confirms else self._generations - 1
        curiosity = None if confirms else _curiosity(tally, self._roster)
        patience = plan.patience or _patience(tally)
        margin = _HARM_IN_A_ROUT if upsets < _FEW_UPSETS else _HARM
        weights = self._evidence.weights()
        self._plan = Plan(tactics, weights, spans, curiosity, True, patience, margin, confirms)
        self._before, self._tally = tally, Tally()


def _practice(look: Tally, trials: int) -> int:
    """One who asks for many trials gets as much practice."""
    fights = _STEPS * look.fights // max(1, look.steps)
    return max(min(max(fights, _FEWEST_FIGHTS), _MOST_FIGHTS), min(trials, 2 * _MOST_FIGHTS))


def _parts(fights: int) -> tuple[int, int]:
    """How many, and the fights in each."""
    parts = min(max(fights // _USUAL_PART, _FEWEST_PARTS), _MOST_PARTS)
    return parts, fights // parts


def _span(fall: float, rise: float, guess: float) -> float:
    """Health that runs down is spent at 0, and wounds that build up at the most that was seen."""
    return rise if rise > -fall else guess if guess < 0 else fall


def _curiosity(tally: Tally, roster: Roster) -> dict[Slot, float]:
    met: Counter[Slot] = Counter()
    tries: dict[Slot, float] = defaultdict(float)
    for decided, count in tally.decided.items():
        slot = decided.situation[:2]
        met[slot] += count
        tries[slot] = max(tries[slot], _TRIES_IF_UNASKED if decided.unasked else _TRIES)
    wanted: dict[str, float] = defaultdict(float)
    for slot, count in met.items():
        tries[slot] = min(tries[slot], _MOST_CURIOSITY * count / tally.fights)
        wanted[slot[0]] += tries[slot]
    fighters = Counter(member.role for member in roster.members.values())
    share = {r: min(1, _TRIES_A_FIGHTER * (fighters[r] or 1) / wanted[r]) for r in wanted}
    return {slot: share[slot[0]] * tries[slot] * tally.fights / met[slot] for slot in met}


def _patience(tally: Tally) -> int:
    """Well past the length of nearly all the fights that someone won."""
    lengths = sorted(tally.rounds.elements())[: tally.fights - tally.wins[None]]
    return _LEAST_PATIENCE + 2 * (lengths[len(lengths) * 9 // 10] if lengths else _LEAST_PATIENCE)
