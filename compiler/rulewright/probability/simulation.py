"""Estimates odds by playing the emitted Python many times.

The trials are cut into batches with a seed each, so the answer is the same on any number of cores.
"""

from __future__ import annotations

from collections import Counter
from collections.abc import Mapping
from random import Random
from typing import Any, NamedTuple

from rulewright import model
from rulewright.load import Program
from rulewright.probability.ir.spread import Progress
from rulewright.probability.result import Distribution, in_order, likeliest_first
from rulewright.probability.steady_table import SteadyTable
from rulewright.runtime import RuleError
from rulewright.runtime.limits import _MOST_STEPS
from rulewright.runtime.work import _Overworked, _work_done
from rulewright.workers import Workers

_FIRST_BATCH = 10  # shows how much work a trial is
_BATCHES = 100
_USUAL_TRIALS = (100_000, 50_000, 20_000, 10_000, 5_000, 2_000, 1_000, 500, 200)
_STEPS_IN_ALL = 10_000_000
_STEPS_IN_A_TRIAL = 100_000
_THROWS_TO_A_STEP = 4
_WORK_IN_ALL = 100_000_000  # of the runtime's count, which sees many dice and long lists
_WORK_OF_AN_ITEM = 40  # in an outcome, which is kept
_LONGEST_OUTCOME = 100


class _Counts(NamedTuple):
    outcomes: list[tuple[Any, int]]
    failures: Counter[str]
    cut_off: int
    steps: int
    defaulted: set[str]


class _CountingRandom(Random):
    throws = 0

    def randint(self, a: int, b: int) -> int:
        self.throws += 1
        return super().randint(a, b)


class _Game:
    def __init__(
        self,
        program: Program,
        expr: model.Expr,
        bindings: Mapping[model.Variable, object],
        choices: Mapping[str, object],
        seed: int,
    ) -> None:
        self._makings = program, expr, bindings, choices, seed
        self._play = program.function(expr, list(bindings))
        self._values = list(bindings.values())
        self._choices = choices
        self._seed = seed

    def __reduce__(self) -> tuple[object, ...]:
        return _Game, self._makings

    def batch(self, task: tuple[int, int]) -> _Counts:
        number, trials = task
        rng = (Random if number else _CountingRandom)(f"{self._seed}/{number}")
        table = SteadyTable(self._choices, rng)
        outcomes, failures, cut_off, steps = Counter[Any](), Counter[str](), 0, 0
        for _ in range(trials):
            table._steps = start = _MOST_STEPS - _STEPS_IN_A_TRIAL
            try:
                outcomes[self._play(table, *self._values)] += 1
            except _Overworked:
                raise
            except RuleError as error:
                if table._steps > _MOST_STEPS:
                    cut_off += 1
                else:
                    failures[str(error)] += 1
            steps += table._steps - start + 1
        steps += getattr(rng, "throws", 0) // _THROWS_TO_A_STEP
        return _Counts(list(outcomes.items()), failures, cut_off, steps, table.defaulted)

    def most_trials(self) -> float:
        """That are affordable, to judge by a few. Raises `RuleError` if it is hopeless."""
        start, outcomes = _work_done(), []
        for done in range(1, _FIRST_BATCH + 1):
            outcomes += [value for value, _ in self.batch((-done, 1)).outcomes]
            items = sum(map(_items_in, outcomes))
            work = _work_done() - start + _WORK_OF_AN_ITEM * items + 1
            if work > _WORK_IN_ALL / _FIRST_BATCH:
                break
        if items > _LONGEST_OUTCOME * done and len(set(outcomes)) == len(outcomes):
            raise RuleError(
                "There are too many outcomes to list, and each is a long list. "
                "Ask for one thing about it, such as its `sum`, `max` or `len`."
            )
        if (most := _WORK_IN_ALL * done / work) * 2 < _USUAL_TRIALS[-1]:
            raise RuleError(
                "These odds are too much work even to simulate. `--trials` forces a few."
            )
        return most


def _items_in(value: object) -> int:
    return len(value) + sum(map(_items_in, value)) if isinstance(value, tuple) else 0


def simulate(
    program: Program,
    expr: model.Expr,
    bindings: Mapping[model.Variable, object],
    choices: Mapping[str, object],
    seed: int,
    trials: int | None,
    progress: Progress | None,
) -> Distribution:
    """Without `trials`, a long rule gets fewer than a short one."""
    game = _Game(program, expr, bindings, choices, seed)
    done = min(_FIRST_BATCH, trials or _FIRST_BATCH)
    most = trials or game.most_trials()
    batches = [game.batch((0, done))]
    if trials is None:
        affordable = min(most, _STEPS_IN_ALL * done // batches[0].steps)
        trials = next((each for each in _USUAL_TRIALS if each <= affordable), _USUAL_TRIALS[-1])
    size = -(-trials // _BATCHES)
    sizes = [min(size, trials - start) for start in range(done, trials, size)]
    with Workers(program) as workers:
        for counts, played in zip(workers.map(game.batch, enumerate(sizes, 1)), sizes, strict=True):
            batches.append(counts)
            done += played
            if progress:
                progress(done, trials)
    outcomes = in_order(pair for batch in batches for pair in batch.outcomes)
    failures = likeliest_first(sum((batch.failures for batch in batches), Counter[str]()))
    return Distribution(
        "simulated",
        {value: count / trials for value, count in outcomes.items()},
        {message: count / trials for message, count in failures.items()},
        endless=0.0,
        unresolved=sum(batch.cut_off for batch in batches) / trials,
        trials=trials,
        seed=seed,
        defaults=tuple(sorted({name for batch in batches for name in batch.defaulted})),
    )
