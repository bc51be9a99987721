"""Compares the figures of entries that share measures."""

from __future__ import annotations

from bisect import bisect_left, bisect_right
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, field
from fractions import Fraction
from itertools import accumulate
from math import hypot
from operator import or_
from statistics import pstdev, quantiles
from typing import Literal

from rulewright import model
from rulewright.balance.gauges import Figure
from rulewright.balance.survey import Measured

_FENCE = Fraction(3, 2)  # Tukey's: an outlier is this many middle halves outside the middle half
_FEWEST_TO_JUDGE_BY = 4


class Standing:
    def __init__(self, measured: Measured) -> None:
        self.entry, self.homebrew = measured.entry, measured.homebrew
        self.figures, self.errors = measured.figures, measured.errors
        unseen = measured.unseen or []
        self.unseen = [name for name, is_drawback in unseen if not is_drawback]
        self.unseen_drawbacks = [name for name, is_drawback in unseen if is_drawback]
        self.rank = 0
        self.outliers: dict[model.Measure, Literal["high", "low"]] = {}
        self.beaters = 0  # a bit for each place in its ranking, since they may be thousands


@dataclass(eq=False)
class Family:
    """Entries of one kind that share measures. One by fights comes first, and leads."""

    measures: list[model.Measure]
    members: list[Measured] = field(default_factory=list)

    @property
    def lead(self) -> model.Measure | None:
        return self.measures[0] if self.measures[0].play else None


class Ranking:
    def __init__(self, family: Family) -> None:
        self.kind, self.measures, self.lead = family.measures[0].kind, family.measures, family.lead
        standings = list(map(Standing, family.members))
        scores = self._scores(standings)
        self.standings = sorted(standings, key=lambda each: scores[each], reverse=True)
        ranks: dict[tuple[Fraction, ...], int] = {}
        for place, each in enumerate(self.standings, 1):
            each.rank = ranks.setdefault(scores[each], place)
        for measure in self.measures:
            _mark_outliers(measure, _figures(self.standings, measure))
        self._find_beaters()

    def beaten_by(self, standing: Standing) -> Iterator[Standing]:
        """The best first."""
        bits = f"{standing.beaters:b}"[::-1]
        return (each for each, bit in zip(self.standings, bits, strict=False) if bit == "1")

    def _scores(self, standings: Sequence[Standing]) -> dict[Standing, tuple[Fraction, ...]]:
        """The leading figure, and then the share of its rivals that it beats on each, averaged."""
        shares: dict[Standing, list[Fraction]] = {each: [] for each in standings}
        for measure in self.measures:
            figures = _figures(standings, measure)
            values = sorted(figure.value for figure in figures.values())
            for each, (value, *_) in figures.items():
                places = bisect_left(values, value) + bisect_right(values, value)
                shares[each].append(Fraction(places, 2 * len(values)))
        leads = _figures(standings, self.lead) if self.lead else {}
        return {
            each: (
                leads[each].value if each in leads else Fraction(-1),
                sum(own, Fraction()) / max(1, len(own)),
            )
            for each, own in shares.items()
        }

    def _find_beaters(self) -> None:
        """Those that are as good on each of an entry's measures, and better on one."""
        bits = {each: 1 << place for place, each in enumerate(self.standings)}
        as_good, better = dict.fromkeys(bits, -1), dict.fromkeys(bits, 0)
        for measure in self.measures:
            figures = _figures(self.standings, measure)
            lows = {each: f.value - Fraction(f.margin) for each, f in figures.items()}
            highs = {each: f.value + Fraction(f.margin) for each, f in figures.items()}
            by_high, from_high = _tails(highs, bits)
            by_low, from_low = _tails(lows, bits)
            for each in figures:
                as_good[each] &= from_high[bisect_left(by_high, lows[each])]
                better[each] |= from_low[bisect_right(by_low, highs[each])]
        for each in self.standings:
            # On a single measure, all but the best would be beaten.
            if len(each.figures) > 1 and not each.errors and not each.unseen:
                each.beaters = as_good[each] & better[each]


def families(measures: Sequence[model.Measure], entries: Sequence[Measured]) -> list[Family]:
    """Measures belong together if some entry has both. One by fights may be in several families."""
    groups: list[set[model.Measure]] = []
    for taken in dict.fromkeys(frozenset(m for m in e.measures if not m.play) for e in entries):
        apart = [group for group in groups if not group & taken]
        groups = [*apart, set(taken).union(*(group for group in groups if group & taken))]
    found = [Family([each for each in measures if each in group]) for group in groups if group]
    found.sort(key=lambda family: measures.index(family.measures[0]))
    homes = {measure: family for family in found for measure in family.measures}
    for each in sorted(entries, key=lambda each: all(m.play for m in each.measures)):
        if taken_ := sorted(each.measures, key=lambda m: (bool(m.play), measures.index(m))):
            if taken_[0] not in homes:
                found.append(homes.setdefault(taken_[0], Family([])))
            (family := homes[taken_[0]]).members.append(each)
            for measure in reversed(taken_):
                if measure not in family.measures:
                    family.measures.insert(0, measure)
                    homes.setdefault(measure, family)
    return found


def _figures(standings: Sequence[Standing], measure: model.Measure) -> dict[Standing, Figure]:
    return {each: each.figures[measure] for each in standings if measure in each.figures}


def _tails(
    values: dict[Standing, Fraction], bits: dict[Standing, int]
) -> tuple[list[Fraction], list[int]]:
    """The values in rising order, and for each place the entries from there on."""
    order = sorted(values, key=values.__getitem__)
    tails = list(accumulate((bits[each] for each in reversed(order)), or_, initial=0))
    return [values[each] for each in order], tails[::-1]


def _mark_outliers(measure: model.Measure, figures: dict[Standing, Figure]) -> None:
    """The base sets what is usual, so that a homebrew full of strong entries does not hide them."""
    base = [figure for each, figure in figures.items() if not each.homebrew]
    usual = base if len(base) >= _FEWEST_TO_JUDGE_BY else list(figures.values())
    if len(usual) < _FEWEST_TO_JUDGE_BY:
        return
    values = [figure.value for figure in usual]
    low, _, high = quantiles(values, n=4, method="inclusive")
    reach = _FENCE * (high - low or Fraction(pstdev(values)))
    floor, ceiling = low - reach, high + reach
    best, worst = max(usual), min(usual)
    for each, figure in figures.items():
        value, margin = figure.value, Fraction(figure.margin)
        is_high, is_low = value > ceiling + margin, value < floor - margin
        if measure.play and each.homebrew and usual is base:
            # Win rates spread so widely that the fences may lie past 0 and 1, or so narrowly that
            # they leave out some of the base's own.
            is_high, is_low = _is_clear_of(figure, best), _is_clear_of(worst, figure)
        if is_high or (is_low and not each.unseen):
            each.outliers[measure] = "high" if is_high else "low"


def _is_clear_of(higher: Figure, lower: Figure) -> bool:
    return higher.value - lower.value > hypot(higher.margin, lower.margin)
