"""The values of `chance(…)` and `mean(…)`."""

from __future__ import annotations

from collections.abc import Iterator, Mapping
from contextlib import contextmanager
from contextvars import ContextVar
from dataclasses import dataclass, field, replace
from fractions import Fraction

from rulewright import model
from rulewright.load import Program
from rulewright.probability.ir.spread import Budget
from rulewright.probability.methods import NUMERIC_WORK, WORK, distribution, study_of
from rulewright.probability.report.numbers import percent
from rulewright.probability.result import Distribution
from rulewright.runtime import RuleError

_UNSEEN = 1e-9  # far below the last digit that prose prints
_GRAIN = 10**9  # two estimates can be multiplied within the language's limit on numbers


@dataclass
class _Estimates:
    rounding: bool  # even what is exact, so that it is small enough for arithmetic
    made: list[Distribution] = field(default_factory=list)


_ESTIMATES: ContextVar[_Estimates | None] = ContextVar("estimates", default=None)


@contextmanager
def estimating(rounding: bool = False) -> Iterator[list[Distribution]]:
    """Lets statistics be inexact, for a caller who will say so. The list gathers those that are."""
    estimates = _Estimates(rounding)
    token = _ESTIMATES.set(estimates)
    try:
        yield estimates.made
    finally:
        _ESTIMATES.reset(token)


def statistic(
    program: Program, odds: model.Odds, bindings: Mapping[model.Variable, object]
) -> Fraction:
    """Raises `RuleError` if the rule can fail or never end, or if no answer is good enough.

    It is exact, unless it is printed rounded, as in prose, or asked for while `estimating`.
    """
    name, estimates = f"`{odds.statistic}`", _ESTIMATES.get()
    if estimates is not None:
        found: Distribution | None = distribution(program, odds.value, bindings)
    else:
        study = study_of(program)
        found = study.attempt(odds.value, bindings, {}, "exact", Budget(WORK))
        if found is None and _is_rounded(program.ruleset, odds):
            found = study.attempt(odds.value, bindings, {}, "numeric", Budget(NUMERIC_WORK))
            found = found if found and found.unresolved < _UNSEEN else None
    if found is None:
        raise RuleError(
            f"{name} has to be exact here, and these odds are too much work for that. "
            "`rulewright odds` can estimate them."
        )
    if found.failures:
        message, share = next(iter(found.failures)), percent(sum(found.failures.values()))
        raise RuleError(f"{name} has no value, as this fails {share} of the time: {message}")
    if found.endless or found.mean is None:
        share = percent(found.endless or found.unresolved)
        raise RuleError(f"{name} has no value, as this never ends {share} of the time.")
    value = Fraction(found.mean)
    if found.method == "exact" and not (estimates and estimates.rounding):
        return value
    if estimates:
        estimates.made.append(replace(found, method="numeric") if not found.trials else found)
    return Fraction(round(value * _GRAIN), _GRAIN)


def _is_rounded(ruleset: model.Ruleset, odds: model.Odds) -> bool:
    """Whether it fills a hole in some prose all by itself."""
    owners: list[model.Header | model.Declaration] = [*ruleset.headers, *ruleset.declarations]
    owners += (each for kind in ruleset.all(model.Kind) for each in kind.fields.values())
    shown = (each for each in owners if not isinstance(each, model.Entry))
    return any(each.prose and odds in each.prose.parts for each in shown)
