"""What every part of the engine passes around: weighted outcomes, and the work left to spend."""

from __future__ import annotations

from collections.abc import Callable, Iterator
from contextlib import AbstractContextManager, contextmanager, suppress
from enum import Enum, auto
from math import inf
from typing import Any, NamedTuple

Values = tuple[Any, ...]
Weight = Any  # an int, to be divided by a denominator; a float where the method is numeric
Progress = Callable[[int, int], None]  # is told how much is done, and how much there can be

# Python refuses to print a number of over 4,300 digits, and nobody wants to read one.
MOST_BITS = 13_000
MOST_HELD = 1_000_000  # things of about 400 bytes
STEPS_TO_A_UNIT = 4  # of those that a table counts
_SAMPLE = 200  # states
_MUCH_WORK = 30_000
_WORK_BETWEEN_REPORTS = 20_000
_BITS_TO_A_THING = 3_000
_MANY_BITS = 200
_COST_OF_AN_OUTCOME = 8


class Loss(Enum):
    """Why there is no outcome, if not for an error."""

    ENDLESS = auto()
    CUT_OFF = auto()


class Spread(NamedTuple):
    """All that can come of one roll or one call. The weights add up to the denominator."""

    outcomes: list[tuple[Values, Weight]]
    losses: list[tuple[str | Loss, Weight]]  # an error goes by its message
    denominator: int


def certain(*values: object) -> Spread:
    return Spread([(values, 1)], [], 1)


class TooMuchWork(Exception):
    pass


class NeedsWholePools(Exception):
    """A heap has been asked for more than it keeps, so planning has to do without it."""


class Budget:
    """Counts work and not time, so that an answer is the same on every machine.

    One unit is about what it takes to carry one small state from one roll to the next.
    """

    def __init__(self, units: int, progress: Progress | None = None) -> None:
        self.left: float = units
        self._units, self._progress = units, progress
        self._notice = self._next_notice()  # progress is reported when less than this is left
        self._reserved = self._kept = 0.0
        # It hears when more work than the `patience` is foreseen, and may end the run by raising.
        self.rival: Callable[[float], None] = lambda units: None
        self.patience = inf
        self.met_rare_states = False  # which floats could cut off, or weigh with less work

    def close(self) -> None:
        if self._progress:
            self._progress(self._units, self._units)

    def spend(self, units: float) -> None:
        self.left -= units
        if self.left < self._notice:
            if self.left < 0:
                raise TooMuchWork
            assert self._progress
            self._notice = self._next_notice()
            self._progress(int(self._units - self.left - self._reserved), self._units)

    def _next_notice(self) -> float:
        return max(0, self.left - _WORK_BETWEEN_REPORTS) if self._progress else 0

    def dread(self, units: float) -> None:
        """So much work may lie ahead."""
        if units > self.patience:
            self.rival(units)

    def foresee(self, units: float) -> None:
        self.dread(units)
        self.require(units)

    def require(self, units: float) -> None:
        """Gives up at once if the work that lies ahead is too much."""
        if units > self.left:
            raise TooMuchWork

    def listing(self, outcomes: int) -> None:
        """Like `hold`, for outcomes that will each be made and then followed."""
        self.dread((outcomes := min(outcomes, 2**62)) * _COST_OF_AN_OUTCOME)
        self.hold(outcomes)

    def hold(self, things: float, bits: int = 0) -> None:
        """Gives up if so many states or outcomes, with weights so long, would not fit in memory."""
        if bits > _MANY_BITS:
            self.met_rare_states = True
        if self._kept + things * (1 + bits / _BITS_TO_A_THING) > MOST_HELD:
            raise TooMuchWork

    def keep(self, things: float, bits: int = 0) -> None:
        """Like `hold`, for what stays until the question is answered."""
        self.hold(things, bits)
        self._kept += things * (1 + bits / _BITS_TO_A_THING)

    def release(self) -> None:
        self._kept = 0.0

    @contextmanager
    def at_most(self, share: float) -> Iterator[None]:
        """Abandons the block once it has spent this share of what is left, and keeps the rest."""
        with suppress(TooMuchWork), self._keeping(self.left * (1 - share)):
            yield

    def within(self, share: float) -> AbstractContextManager[None]:
        """Gives up if the block takes more than this share of all that there was."""
        return self._keeping(max(0, self.left - share * self._units))

    @contextmanager
    def on_trial(self, units: float) -> Iterator[None]:
        """The block may take so much work, which is given back if it raises."""
        left, met_rare_states = self.left, self.met_rare_states
        try:
            with self._keeping(max(0, left - units)):
                yield
        except Exception:
            self.left, self.met_rare_states = left, met_rare_states
            raise

    @contextmanager
    def _keeping(self, units: float) -> Iterator[None]:
        self.left -= units
        self._reserved += units
        self._notice = self._next_notice()
        try:
            yield
        finally:
            self.left += units
            self._reserved -= units
            self._notice = self._next_notice()


class Forecast:
    """Gives up early on states that are waiting, to judge by the cost of the latest ones."""

    def __init__(self, budget: Budget) -> None:
        self._budget, self._left, self._done = budget, budget.left, 0
        self._is_first = True  # those states fill what later ones find ready

    def one_done(self, waiting: int) -> None:
        self._done += 1
        spent = self._left - self._budget.left
        if self._done >= _SAMPLE or (self._done >= _SAMPLE / 10 and spent > _MUCH_WORK):
            if not self._is_first:
                self._budget.foresee(waiting * spent / self._done / 2)
            self._left, self._done, self._is_first = self._budget.left, 0, False


def require_printable(denominator: int) -> None:
    if denominator.bit_length() > MOST_BITS:
        raise TooMuchWork
