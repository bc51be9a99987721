"""Estimates odds by playing the emitted Python many times.

The trials are cut into batches with a seed each, so the answer is the same on any number of cores.
"""

from __future__ import annotations

import io
import os
import pickle
import signal
import sys
import threading
from collections import Counter
from collections.abc import Callable, Iterator, Mapping, Sequence
from random import Random
from typing import Any, NamedTuple

from rulewright import model
from rulewright.load import Program
from rulewright.probability.result import Distribution, in_order, likeliest_first
from rulewright.probability.steady_table import SteadyTable
from rulewright.runtime import RuleError
from rulewright.runtime.limits import _MOST_STEPS

Progress = Callable[[int, int], None]  # is told the trials done, and how many there are in all

_FIRST_BATCH = 10  # shows how much work a trial is
_BATCHES = 100
_USUAL_TRIALS = (100_000, 50_000, 20_000, 10_000, 5_000, 2_000, 1_000, 500, 200)
_STEPS_IN_ALL = 10_000_000
_STEPS_IN_A_TRIAL = 100_000
_THROWS_TO_A_STEP = 4


class _Counts(NamedTuple):
    outcomes: list[tuple[Any, int]]
    failures: Counter[str]
    cut_off: int
    steps: int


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
        self.names = vars(program.module)
        self._play = program.function(expr, list(bindings))
        self._values = list(bindings.values())
        self._choices = choices
        self._seed = seed

    def batch(self, number: int, trials: int) -> _Counts:
        rng = (Random if number else _CountingRandom)(f"{self._seed}/{number}")
        table = SteadyTable(self._choices, rng)
        outcomes, failures, cut_off, steps = Counter[Any](), Counter[str](), 0, 0
        for _ in range(trials):
            table._steps = start = _MOST_STEPS - _STEPS_IN_A_TRIAL
            try:
                outcomes[self._play(table, *self._values)] += 1
            except RuleError as error:
                if table._steps > _MOST_STEPS:
                    cut_off += 1
                else:
                    failures[str(error)] += 1
            steps += table._steps - start + 1
        steps += getattr(rng, "throws", 0) // _THROWS_TO_A_STEP
        return _Counts(list(outcomes.items()), failures, cut_off, steps)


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
    batches = [game.batch(0, done)]
    if trials is None:
        affordable = _STEPS_IN_ALL * done // batches[0].steps
        trials = next((each for each in _USUAL_TRIALS if each <= affordable), _USUAL_TRIALS[-1])
    size = -(-trials // _BATCHES)
    sizes = [min(size, trials - start) for start in range(done, trials, size)]
    for counts, played in zip(_played(game, list(enumerate(sizes, 1))), sizes, strict=True):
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
    )


def cores() -> int:
    if sys.platform == "linux":
        return len(os.sched_getaffinity(0))
    return os.cpu_count() or 1


def _played(game: _Game, batches: Sequence[tuple[int, int]]) -> Iterator[_Counts]:
    """A loaded ruleset can reach another process only by a fork, which is unsafe beside threads."""
    import multiprocessing

    workers = min(cores(), len(batches))
    may_fork = hasattr(os, "fork") and threading.active_count() == 1
    if workers < 2 or not may_fork or multiprocessing.current_process().daemon:
        yield from (game.batch(*batch) for batch in batches)
        return
    with multiprocessing.get_context("fork").Pool(workers, _join, (game,)) as pool:
        for packed in pool.imap(_packed_batch, batches):
            unpickler = _Unpickler(io.BytesIO(packed))
            unpickler.names = game.names
            yield unpickler.load()


_joined: list[_Game] = []  # in a worker


def _join(game: _Game) -> None:
    signal.signal(signal.SIGINT, signal.SIG_IGN)  # the parent reports it, and ends the workers
    _joined.append(game)


def _packed_batch(batch: tuple[int, int]) -> bytes:
    packed = io.BytesIO()
    _Pickler(packed).dump(_joined[0].batch(*batch))
    return packed.getvalue()


class _Pickler(pickle.Pickler):
    """A ruleset's classes can't be imported, so they go by name."""

    def persistent_id(self, obj: object) -> str | None:
        name = obj.__name__ if isinstance(obj, type) else None
        return name if name and _joined[0].names.get(name) is obj else None


class _Unpickler(pickle.Unpickler):
    names: Mapping[str, object]

    def persistent_load(self, pid: str) -> object:
        return self.names[pid]
