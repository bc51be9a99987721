"""Weighs each kind's entries against each other, by the measures that the ruleset declares."""

from __future__ import annotations

from collections.abc import Callable, Iterable, Sequence
from dataclasses import dataclass, field
from fractions import Fraction
from statistics import pstdev, quantiles
from typing import Any, Literal, NamedTuple

from rulewright import model
from rulewright.load import Program
from rulewright.probability.chance_and_mean import estimating
from rulewright.probability.result import METHODS, Method
from rulewright.runtime import RuleError, Table

_FENCE = Fraction(3, 2)  # Tukey's: an outlier is this many middle halves outside the middle half
_FEWEST_TO_JUDGE_BY = 4


class Figure(NamedTuple):
    value: Fraction
    method: Method
    margin: float  # of an estimate; a difference within it is a tie


@dataclass(eq=False)
class Standing:
    entry: model.Entry
    homebrew: bool
    figures: dict[model.Measure, Figure] = field(default_factory=dict)
    errors: dict[model.Measure, str] = field(default_factory=dict)
    rank: int = 0
    outliers: dict[model.Measure, Literal["high", "low"]] = field(default_factory=dict)
    beaten_by: list[Standing] = field(default_factory=list)  # best first


class Ranking(NamedTuple):
    """Entries of one kind that share measures, best first."""

    kind: model.Kind
    measures: list[model.Measure]
    standings: list[Standing]


def rankings(program: Program, progress: Callable[[int, int], None] | None = None) -> list[Ranking]:
    ruleset, found = program.ruleset, []
    measures = ruleset.all(model.Measure)
    kinds = dict.fromkeys(measure.kind for measure in measures)
    entries = [entry for kind in kinds for entry in kind.entries if not entry.private]
    gauges, standings = [_Gauge(program, measure) for measure in measures], []
    for done, entry in enumerate(entries, 1):
        standings.append(Standing(entry, len(ruleset.headers) > 1 and ruleset.owns(entry)))
        for gauge in gauges:
            gauge.take(standings[-1])
        if progress:
            progress(done, len(entries))
    for shared in _families(measures, standings):
        rivals = [each for each in standings if _taken(each) & set(shared)]
        found.append(Ranking(shared[0].kind, shared, _judged(shared, rivals)))
    return found


class _Gauge:
    def __init__(self, program: Program, measure: model.Measure) -> None:
        self._program = program
        self._measure = measure
        self._value = program.function(measure.value, [measure.kind.self])
        self._applies: Callable[..., Any] = lambda table, entry: True
        if measure.test:
            self._applies = program.function(measure.test, [measure.kind.self])

    def take(self, standing: Standing) -> None:
        if standing.entry.kind is not self._measure.kind:
            return
        try:
            entry = self._program.entry(standing.entry)
            if self._applies(Table(), entry):
                standing.figures[self._measure] = self._figure(entry)
        except RuleError as error:
            standing.errors[self._measure] = str(error)

    def _figure(self, entry: object, rounding: bool = False) -> Figure:
        try:
            with estimating(rounding) as estimates:
                value = Fraction(self._value(Table(), entry))
        except RuleError:
            if rounding or isinstance(self._measure.value, model.Odds):
                raise
            # The exact odds of a long fight are too large a fraction to do arithmetic on.
            return self._figure(entry, rounding=True)
        method = max((each.method for each in estimates), key=METHODS.index, default=METHODS[0])
        margin = sum(each.mean_margin + max(float(each.unresolved), 1e-9) for each in estimates)
        return Figure(value, method, margin)


def _taken(standing: Standing) -> set[model.Measure]:
    return {*standing.figures, *standing.errors}


def _families(
    measures: Sequence[model.Measure], standings: Iterable[Standing]
) -> list[list[model.Measure]]:
    """Measures belong together if some entry has both."""
    families: list[set[model.Measure]] = []
    for taken in filter(None, map(_taken, standings)):
        apart = [family for family in families if not family & taken]
        families = [*apart, taken.union(*(family for family in families if family & taken))]
    ordered = [[each for each in measures if each in family] for family in families]
    return sorted(ordered, key=lambda family: measures.index(family[0]))


def _judged(measures: Sequence[model.Measure], rivals: Sequence[Standing]) -> list[Standing]:
    """An entry ranks by the share of its rivals that it beats, averaged over its measures."""
    shares: dict[Standing, list[Fraction]] = {each: [] for each in rivals}
    for measure in measures:
        values = {each: each.figures[measure].value for each in rivals if measure in each.figures}
        places: dict[Fraction, list[int]] = {}
        for place, value in enumerate(sorted(values.values())):
            places.setdefault(value, []).append(place)
        for each, value in values.items():
            shares[each].append(Fraction(places[value][0] + places[value][-1] + 1, 2 * len(values)))
        _mark_outliers(measure, values)
    scores = {each: sum(own, Fraction()) / max(1, len(own)) for each, own in shares.items()}
    ranked = sorted(rivals, key=lambda each: -scores[each])
    ranks: dict[Fraction, int] = {}
    for place, each in enumerate(ranked, 1):
        each.rank = ranks.setdefault(scores[each], place)
        # On a single measure, all but the best would be beaten.
        if len(each.figures) > 1 and not each.errors:
            each.beaten_by = [other for other in ranked if _beats(other, each)]
    return ranked


def _mark_outliers(measure: model.Measure, values: dict[Standing, Fraction]) -> None:
    """The base sets what is usual, so that a homebrew full of strong entries does not hide them."""
    usual = [value for each, value in values.items() if not each.homebrew]
    usual = usual if len(usual) >= _FEWEST_TO_JUDGE_BY else list(values.values())
    if len(usual) < _FEWEST_TO_JUDGE_BY:
        return
    low, _, high = quantiles(usual, n=4, method="inclusive")
    reach = _FENCE * (high - low or Fraction(pstdev(usual)))
    for each, value in values.items():
        margin = Fraction(each.figures[measure].margin)
        if not low - reach - margin <= value <= high + reach + margin:
            each.outliers[measure] = "high" if value > high else "low"


def _beats(one: Standing, other: Standing) -> bool:
    """At least as good on each of the other's measures, and better on one."""
    better = False
    for measure, theirs in other.figures.items():
        if (ours := one.figures.get(measure)) is None:
            return False
        lead, margin = ours.value - theirs.value, ours.margin + theirs.margin
        if lead < -margin:
            return False
        better |= lead > margin
    return better
