"""Fits the weights of prospects, so that each round's agree with those of the rounds after it.

This is least-squares temporal-difference learning, LSTD(λ), with the tangent taken as straight near
the present weights. Every round is then a lesson, and not just every fight.
"""

from __future__ import annotations

from collections.abc import Sequence
from dataclasses import dataclass, field
from math import tanh
from operator import mul, sub
from typing import NamedTuple

from rulewright.play.playtest.prospects import Feature, Weights

_TRACE = 0.75  # λ: how much of a round's news bears on each round before
_LEAST_SLOPE = 0.2  # or one upset in a rout would throw the weights far off
# How many fights it takes to half believe in the worth of something: of one role, and of all.
_CAUTION, _CAUTION_IF_SHARED = 2.0, 0.2


class Course(NamedTuple):
    """Of one fight, as one side sees it."""

    features: list[dict[Feature, float]]  # as each round began
    leads: list[float]  # their sums, by the present weights
    outcome: float
    luck: list[float]  # in each round


@dataclass
class Equation:
    """That the news of later rounds owes nothing to one feature."""

    factors: dict[Feature, float] = field(default_factory=dict)  # of the weights
    total: float = 0.0
    squares: float = 0.0  # of the feature's amounts, and how many were not 0, which give its scale
    count: float = 0.0


@dataclass
class Evidence:
    equations: dict[Feature, Equation] = field(default_factory=dict)

    @classmethod
    def of(cls, courses: Sequence[Course]) -> Evidence:
        boards = [board for course in courses for board in course.features]
        features = sorted({feature for board in boards for feature in board})
        # Near a lead, prospects are `base + slope * lead`.
        slopes, carried = [], []
        news: list[float] = []
        for course in courses:
            near = [max(_LEAST_SLOPE, 1 - tanh(lead) ** 2) for lead in course.leads]
            bases = [tanh(x) - slope * x for x, slope in zip(course.leads, near, strict=True)]
            slopes += near
            changes = map(sub, [*bases[1:], course.outcome], bases)
            news += map(sub, changes, course.luck)
            carried += [float(number > 0) for number in range(len(near))]
        amounts = [[board.get(feature, 0.0) for board in boards] for feature in features]
        falls = [_falls(list(map(mul, each, slopes)), carried) for each in amounts]
        equations = {}
        for feature, own in zip(features, amounts, strict=True):
            traces = _traces(own, carried)
            factors = [sum(map(mul, traces, each)) for each in falls]
            equations[feature] = Equation(
                dict(zip(features, factors, strict=True)),
                sum(map(mul, traces, news)),
                sum(map(mul, own, own)),
                len(own) - own.count(0.0),
            )
        return cls(equations)

    def add(self, other: Evidence) -> None:
        for feature, more in other.equations.items():
            equation = self.equations.setdefault(feature, Equation())
            factors = equation.factors
            for each, amount in more.factors.items():
                factors[each] = factors.get(each, 0.0) + amount
            equation.total += more.total
            equation.squares += more.squares
            equation.count += more.count

    def fade(self, factor: float) -> None:
        for equation in self.equations.values():
            equation.factors = {each: factor * amount for each, amount in equation.factors.items()}
            equation.total *= factor

    def weights(self) -> Weights:
        features = sorted(feature for feature, each in self.equations.items() if each.squares)
        rows = []
        for place, feature in enumerate(features):
            equation = self.equations[feature]
            row = [equation.factors.get(each, 0.0) for each in features] + [equation.total]
            caution = _CAUTION if feature[0] else _CAUTION_IF_SHARED
            row[place] += caution * equation.squares / equation.count
            rows.append(row)
        return dict(zip(features, _solved(rows), strict=True))


def _falls(amounts: list[float], carried: list[float]) -> list[float]:
    """From each round to the next of its fight, or to 0 after the last."""
    later = [*map(mul, amounts[1:], carried[1:]), 0.0]
    return [now - then for now, then in zip(amounts, later, strict=True)]


def _traces(amounts: list[float], carried: list[float]) -> list[float]:
    trace, pairs = 0.0, zip(amounts, carried, strict=True)
    return [trace := amount + _TRACE * goes_on * trace for amount, goes_on in pairs]


def _solved(rows: list[list[float]]) -> list[float]:
    """Gaussian elimination. Each row ends with its total."""
    pivots = []
    while rows:
        pivot = rows.pop(max(range(len(rows)), key=lambda at: abs(rows[at][0])))
        rest = [each / pivot[0] if pivot[0] else 0.0 for each in pivot[1:]]
        rows = [[a - row[0] * b for a, b in zip(row[1:], rest, strict=True)] for row in rows]
        pivots.append(rest)
    found: list[float] = []
    for rest in reversed(pivots):
        found.insert(0, rest[-1] - sum(map(mul, rest, found)))
    return found
