"""The course of a playtest: a look, generations of practice, and the measurement."""

from __future__ import annotations

from collections.abc import Callable, Iterable, Sequence
from math import ceil

from rulewright.play.encounter import Encounter
from rulewright.play.playtest.estimates import Estimate
from rulewright.play.playtest.orders import go_alike, in_name_order
from rulewright.play.playtest.practice import GENERATIONS, Practice
from rulewright.play.playtest.roster import Roster
from rulewright.play.playtest.runs import Runner, Tally
from rulewright.play.playtest.stances import Stage
from rulewright.play.playtest.summary import Summary
from rulewright.probability.confidence import trials_for

Spread = Callable[[Callable[[range], Tally], Sequence[range]], Iterable[Tally]]

MARGIN = 0.025  # unless told otherwise, measuring goes on until each chance is known within this

# The fights in a run, whose dice depend on its number alone, so that it may be played anywhere.
_RUN, _PRACTICE_RUN = 25, 10
_SEEDS_APART = 10_000_019
_FIRST_TRIALS = 200

# Unless a number is given, practice is for so many steps of the rules, within bounds on the fights.
_STEPS = 12_000_000
_FEWEST_FIGHTS, _MOST_FIGHTS = 960, 4800
_LOOK = 40  # fights


class Playtest:
    """Call `step` until `done`. `summary` may be read at any time."""

    def __init__(
        self,
        encounter: Encounter,
        seed: int,
        trials: int | None = None,
        practice: int | None = None,
        margin: float = MARGIN,
    ) -> None:
        self.encounter, self.seed = encounter, seed
        self._trials, self._wanted, self._margin = trials, practice, margin
        self._roster = Roster(encounter)
        self._look = _LOOK if practice is None else min(_LOOK, practice // (GENERATIONS + 1))
        self._faults = Tally()
        self._begin(in_name_order(encounter))

    def _begin(self, rearranged: Encounter | None) -> None:
        self.played = self._practised = self._dealt = 0  # the last is how many seeds are used up
        self.learning = bool(self._look and self.encounter.has_choices)
        # Who practise: the fighters as they are listed, or in the order of their names.
        self._pupils = Roster(rearranged) if rearranged and self.learning else self._roster
        self._practice = Practice(self._pupils)
        self._fights = ((self._wanted or _FEWEST_FIGHTS) - self._look) // GENERATIONS  # in each
        self._tally, self._before = Tally(), Tally()
        plan = (
            self._practice.plan
            if self.learning
            else self._practice.plan._replace(stage=Stage.MEASURING)
        )
        self._runner = Runner(self._roster, plan)
        self._left = self._look if self.learning else self._trials or _FIRST_TRIALS  # for now

    @property
    def done(self) -> bool:
        return not self._left

    @property
    def total(self) -> int:
        """How many fights it will have played in the end, as far as can be told."""
        if self.learning:
            to_come = (GENERATIONS - self._practice.generation) * self._fights
            return self.played + self._left + to_come + self._trials_needed(Tally())
        known = self._tally if self._tally.fights >= _FIRST_TRIALS else Tally()
        at_least = self.played + self._left
        return (
            at_least if self.done else max(at_least, self._practised + self._trials_needed(known))
        )

    def step(self, fights: int = 100, spread: Spread = map) -> None:
        """Play about that many. Neither it nor how `spread` shares them out changes the outcome."""
        first, size = (
            self.seed * _SEEDS_APART + self._dealt,
            _PRACTICE_RUN if self.learning else _RUN,
        )
        last = first + min(max(1, fights // size) * size, self._left)
        runs = [range(at, min(at + size, last)) for at in range(first, last, size)]
        for run, tally in zip(runs, spread(self._runner, runs), strict=True):
            if tally.failed and self._runner.roster is not self._roster:
                self._begin(None)  # since `play` could not replay that fight
                return
            self._tally.add(tally)
            self._faults.add(Tally(failed=tally.failed, failures=tally.failures))
            self.played += len(run)
            self._dealt += len(run)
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
            has_learnt=self._practice.has_met_a_choice,
            is_practice=is_early or self.learning,
            is_complete=self.done,
        )

    def _go_on(self) -> None:
        tally, is_a_look = self._tally, not self._practice.generation
        if not self.learning:
            # Failed fights count too, or a rule that always fails would keep it going.
            lacking = self._trials_needed(tally) - (self.played - self._practised)
            self._left = max(0, lacking if self._trials else ceil(lacking / _RUN) * _RUN)
        elif not is_a_look or self._pupils is self._roster:
            self._learn(tally)
        elif self._runner.roster is self._roster and not tally.failed:  # look again, by name
            self._runner = Runner(self._pupils, self._practice.plan)
            self._before, self._tally, self._left, self._dealt = tally, Tally(), self._look, 0
        elif not tally.failed and go_alike(self._before, tally):
            self._learn(tally)
        else:
            self._pupils, self._practice = self._roster, Practice(self._roster)
            self._learn(tally if tally.failed else self._before)

    def _learn(self, tally: Tally) -> None:
        if not self._practice.generation and self._wanted is None:
            self._fights = self._affordable(tally) // GENERATIONS
        self._practice.learn(tally)
        self._before, self._tally, self.learning = tally, Tally(), not self._practice.is_over
        self._runner = Runner(self._pupils if self.learning else self._roster, self._practice.plan)
        self._left = self._fights if self.learning else self._trials or _FIRST_TRIALS

    def _trials_needed(self, tally: Tally) -> int:
        """For the chance that is the hardest to pin down."""
        estimates = [*map(tally.chance_to_win, tally.wins)] or [Estimate(0.5, 1.0)]
        needed = [trials_for(each.chance, self._margin) / each.worth for each in estimates]
        return self._trials or ceil(max(needed))

    def _affordable(self, look: Tally) -> int:
        """One who asks for a closer measurement gets more practice too."""
        fights = min(max(_STEPS * look.fights // max(1, look.steps), _FEWEST_FIGHTS), _MOST_FIGHTS)
        care = self._trials_needed(Tally()) / trials_for(0.5, MARGIN)
        return int(fights * min(max(care, 1), 8))
