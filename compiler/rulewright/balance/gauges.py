"""Takes the figures of one entry, and finds which of its modifiers they don't depend on."""

from __future__ import annotations

from collections.abc import Callable, Iterator, Sequence
from fractions import Fraction
from functools import lru_cache
from operator import ne
from typing import Any, NamedTuple

from rulewright import model
from rulewright.balance.bouts import Ending, endings
from rulewright.describe.terms import price_field
from rulewright.load import Program
from rulewright.play import Encounter
from rulewright.play.fixed_advice import FixedAdvice
from rulewright.probability.chance_and_mean import estimating
from rulewright.probability.confidence import margin
from rulewright.probability.result import METHODS, Method
from rulewright.runtime import RuleError, Table, _Record
from rulewright.runtime.modifiers import _Modifier
from rulewright.runtime.records import _BREACHES

_FIGHTS_TO_SHOW = 24  # an effect that changes none of so many is not seen


class Figure(NamedTuple):
    value: Fraction
    method: Method
    margin: float  # of an estimate; a difference within it is a tie
    fights: int = 0

    @classmethod
    def of_wins(cls, wins: int, fights: int) -> Figure:
        return cls(Fraction(wins, fights), "simulated", margin(wins / fights, fights), fights)


class Unseen(NamedTuple):
    """A modifier whose effect no measure sees."""

    name: str
    is_drawback: bool  # it lowers the price, so the entry is no better than it looks


Reading = Figure | str | None  # or why the measure fails, or None if it does not apply


class Gauge:
    def __init__(self, program: Program, measure: model.Measure) -> None:
        self.measure = measure
        self._program = program
        self._value = program.function(measure.value, [measure.kind.self])
        self._applies: Callable[..., Any] = lambda table, entry: True
        if measure.test:
            self._applies = program.function(measure.test, [measure.kind.self])
        self._fixed: FixedAdvice | None = None
        # Of the latest entry, which is compared with itself less each of its modifiers in turn.
        self._latest: tuple[_Record, Fraction | list[Ending]] | None = None

    def applies_to(self, entry: model.Entry) -> bool:
        """It does if its test fails, so that the failure is reported."""
        try:
            return bool(self._applies(Table(), self._program.entry(entry)))
        except RuleError:
            return True

    def read(self, entry: model.Entry, fights: int, before: Figure | None = None) -> Reading:
        """A measure by fights plays that many in all, counting those of the figure `before`."""
        try:
            value = self._program.entry(entry)
            if not self._applies(Table(), value):
                return None
            if not self.measure.play:
                self._latest = value, (figure := self._figure(value)).value
                return figure
            played, wins = (before.fights, int(before.value * before.fights)) if before else (0, 0)
            ends = list(self._endings(value, range(played, fights)))
            if not played and fights >= _FIGHTS_TO_SHOW:
                self._latest = value, ends[:_FIGHTS_TO_SHOW]
            return Figure.of_wins(wins + sum(end.won for end in ends), fights)
        except RuleError as error:
            return str(error)

    def tells_apart(self, value: _Record, other: _Record) -> bool:
        shown = range(_FIGHTS_TO_SHOW)
        try:
            if not (applies := self._applies(Table(), value)) or not self._applies(Table(), other):
                return bool(applies)
            if not self._latest or self._latest[0] is not value:
                by_fights = self.measure.play and list(self._endings(value, shown))
                self._latest = value, by_fights or self._figure(value).value
            if isinstance(ours := self._latest[1], Fraction):
                return ours != self._figure(other).value
            return any(map(ne, ours, self._endings(other, shown)))
        except RuleError:
            return True

    def _endings(self, value: _Record, numbers: range) -> Iterator[Ending]:
        given = self._value(Table(), value)
        if not (listed := given if isinstance(given, tuple) else (given,)):
            raise RuleError("It gives no encounter to play.")
        assert self.measure.play
        encounters = [Encounter(self._program, self.measure.play, each) for each in listed]
        self._fixed = self._fixed or FixedAdvice(encounters[0])
        return endings(encounters, numbers, self._fixed)

    def _figure(self, value: _Record, rounding: bool = False) -> Figure:
        try:
            with estimating(rounding) as estimates:
                figure = Fraction(self._value(Table(), value))
        except RuleError:
            if rounding or isinstance(self.measure.value, model.Odds):
                raise
            # The exact odds of a long fight are too large a fraction to do arithmetic on.
            return self._figure(value, rounding=True)
        method = max((each.method for each in estimates), key=METHODS.index, default=METHODS[0])
        error = sum(each.mean_margin + max(float(each.unresolved), 1e-9) for each in estimates)
        return Figure(figure, method, error)


@lru_cache(maxsize=256)
def gauge_of(program: Program, measure: model.Measure) -> Gauge:
    return Gauge(program, measure)


def unseen_modifiers(
    program: Program, entry: model.Entry, measures: Sequence[model.Measure]
) -> list[Unseen]:
    """Those without which, at the same price, the entry has the same figures and fights."""
    # A fight shows most effects at once, and takes less time than exact odds.
    gauges = [gauge_of(program, each) for each in sorted(measures, key=lambda m: not m.play)]
    unseen = []
    gathering = _BREACHES.set([])  # what is left of the entry need not be legal
    try:
        value = program.entry(entry)
        for modifier in value.modifiers:
            other, paid = _paying_for_nothing(program, entry.kind, value, modifier)
            if not any(gauge.tells_apart(value, other) for gauge in gauges):
                unseen.append(Unseen(str(modifier), is_drawback=paid < 0))
    except RuleError:
        return []
    finally:
        _BREACHES.reset(gathering)
    return unseen


def _paying_for_nothing(
    program: Program, kind: model.Kind, value: _Record, modifier: _Modifier
) -> tuple[_Record, int]:
    """The value without the modifier but at the same price, and the modifier's part of that."""
    other = value.replace(modifiers=[each for each in value.modifiers if each is not modifier])
    price = price_field(program.ruleset, kind)
    if price is None or price.derived or not model.is_int(price.type):
        return other, 0
    # What the other modifiers make of a written price is found by writing one.
    name, wanted = program.names.of(price), program.read(value, price)
    overshoot = program.read(other.replace(**{name: wanted}), price) - wanted
    return other.replace(**{name: wanted - overshoot}), wanted - program.read(other, price)
