"""The odds of an expression, however they were found."""

from __future__ import annotations

from collections.abc import Iterable, Mapping
from dataclasses import dataclass, field, replace
from fractions import Fraction
from functools import cached_property
from itertools import accumulate, chain
from math import lcm, sqrt
from typing import Any, Literal, cast

from rulewright.probability import confidence
from rulewright.runtime import _Enum, _plain

Method = Literal["exact", "numeric", "simulated"]
METHODS: tuple[Method, ...] = ("exact", "numeric", "simulated")
Probability = Fraction | float


@dataclass(frozen=True)
class Distribution:
    """`outcomes`, `failures`, `endless` and `unresolved` add up to 1.

    Probabilities are fractions if the method is exact, and otherwise floats.
    """

    method: Method
    outcomes: Mapping[Any, Probability]  # in rising order
    failures: Mapping[str, Probability]  # by the error's message, likeliest first
    endless: Probability  # that it is known never to end
    unresolved: Probability  # that was cut off, and could belong to any outcome
    trials: int = 0  # of a simulation
    seed: int | None = None
    # A record's outcomes are tuples of its simple fields. These are the odds of each alone.
    fields: Mapping[str, Distribution] = field(default_factory=dict)
    defaults: tuple[str, ...] = ()  # the choices that nobody answered, and that took their defaults

    @cached_property
    def mean(self) -> Probability | None:
        """Of the outcomes, if they are numbers; true counts as 1."""
        if not self.outcomes or not all(isinstance(v, int | Fraction) for v in self.outcomes):
            return None
        mean: Probability = sum(value * p for value, p in self.outcomes.items())
        return mean / sum(self.outcomes.values())

    @property
    def at_least(self) -> dict[Any, Probability]:
        """The chance of each outcome or a later one."""
        tails = list(accumulate(reversed(list(self.outcomes.values()))))
        return dict(zip(self.outcomes, reversed(tails), strict=True))

    def interval(self, probability: Probability) -> tuple[Probability, Probability]:
        """Where the true value of one of these probabilities lies; if simulated, 19 times in 20."""
        if not self.trials:
            return probability, probability + self.unresolved
        low, high = confidence.interval(min(1.0, float(probability)), self.trials)
        return low, min(1.0, high + self.unresolved)

    @property
    def mean_margin(self) -> float:
        """Half the width of a simulated mean's 95% confidence interval."""
        if not self.trials or (mean := self.mean) is None:
            return 0.0
        ended = sum(self.outcomes.values())
        variance = sum((value - mean) ** 2 * p for value, p in self.outcomes.items()) / ended
        return confidence.Z * sqrt(variance / (self.trials * ended))


def by_field(joint: Distribution, names: Iterable[str]) -> Distribution:
    """Adds the odds of each field to those of their tuples."""
    weights, whole = list(joint.outcomes.values()), 1
    if joint.method == "exact":  # ints add up much quicker than fractions
        shares = cast(list[Fraction], weights)
        whole = lcm(*{each.denominator for each in shares})
        weights = [each.numerator * (whole // each.denominator) for each in shares]
    fields = {}
    for place, name in enumerate(names):
        outcomes = in_order(zip([values[place] for values in joint.outcomes], weights, strict=True))
        if joint.method == "exact":
            outcomes = {value: Fraction(weight, whole) for value, weight in outcomes.items()}
        fields[name] = replace(joint, outcomes=outcomes)
    return replace(joint, fields=fields)


def in_order(pairs: Iterable[tuple[Any, Any]]) -> dict[Any, Any]:
    """The total weight of each value."""
    totals: dict[Any, Any] = {}
    for value, weight in pairs:
        totals[value] = totals[value] + weight if value in totals else weight
    sorts = set(map(type, totals))
    if sorts == {tuple}:
        sorts = set(map(type, chain.from_iterable(totals)))
    is_whole = all(issubclass(sort, int) for sort in sorts)
    return {value: totals[value] for value in sorted(totals, key=None if is_whole else _rank)}


def likeliest_first(failures: Mapping[str, Any]) -> dict[str, Any]:
    return dict(sorted(failures.items(), key=lambda pair: (-pair[1], pair[0])))


def _rank(value: object) -> tuple[Any, ...]:
    if value is None:
        return (0,)
    if isinstance(value, _Enum):
        return 1, list(type(value)).index(value)
    if isinstance(value, int | Fraction):
        return 1, value
    if isinstance(value, tuple):
        return 2, [_rank(item) for item in value]
    return 3, str(value), str(_plain(value))
