"""Distributions as JSON and as CSV. An exact probability is a text, like "1/8"."""

from __future__ import annotations

from collections.abc import Iterator, Sequence
from fractions import Fraction
from typing import Any, NamedTuple

from rulewright.probability.report.numbers import is_printable, label
from rulewright.probability.result import Distribution, Probability
from rulewright.runtime import _plain


class Case(NamedTuple):
    given: tuple[object, ...]  # a value for each name that varies
    odds: Distribution


def as_json(odds: Distribution) -> dict[str, Any]:
    document: dict[str, Any] = {
        "method": odds.method,
        "outcomes": _outcomes(odds),
        "unresolved": _number(odds.unresolved),
        "failures": [{"message": m, "probability": _number(p)} for m, p in odds.failures.items()],
        "endless": _number(odds.endless),
        "mean": _number(odds.mean),
    }
    if odds.defaults:
        document["defaults"] = list(odds.defaults)
    if odds.fields:
        document["fields"] = {
            name: {"outcomes": _outcomes(part), "mean": _number(part.mean)}
            for name, part in odds.fields.items()
        }
    return document | ({"trials": odds.trials, "seed": odds.seed} if odds.trials else {})


def cases_as_json(names: Sequence[str], cases: Sequence[Case]) -> dict[str, Any]:
    return {
        "rows": [
            {"given": dict(zip(names, _plain(given), strict=True)), **as_json(odds)}
            for given, odds in cases
        ]
    }


def as_csv(names: Sequence[str], cases: Sequence[Case]) -> Iterator[list[object]]:
    """A row with a `note` has no value, and is a failure or the like."""
    has_fields = bool(cases[0].odds.fields)
    figures = ["value", "probability", "fraction", "at_least", "method", "note"]
    yield [*names, *["field"] * has_fields, *figures]
    for given, odds in cases:
        for name, part in (odds.fields or {"": odds}).items():
            head = [*map(_cell, given), *[name] * has_fields]
            tails = part.at_least if part.mean is not None else {}
            for value, chance in part.outcomes.items():
                tail = float(tails[value]) if tails else ""
                yield [*head, _cell(value), *_both(chance), tail, odds.method, ""]
            losses = {f"fails: {message}": chance for message, chance in odds.failures.items()}
            losses |= {"never ends": odds.endless, "unresolved": odds.unresolved}
            for note, chance in losses.items():
                if chance:
                    yield [*head, "", *_both(chance), "", odds.method, note]


def _outcomes(odds: Distribution) -> list[dict[str, Any]]:
    listed = []
    for value, chance in odds.outcomes.items():
        plain = dict(zip(odds.fields, _plain(value), strict=True)) if odds.fields else _plain(value)
        interval = {"interval": odds.interval(chance)} if odds.trials else {}
        listed.append({"value": plain, "probability": _number(chance), **interval})
    return listed


def _number(number: Probability | None) -> str | float | None:
    if not isinstance(number, Fraction):
        return number
    return str(number) if is_printable(number) else float(number)


def _both(chance: Probability) -> tuple[float, str]:
    return float(chance), str(chance) if isinstance(chance, Fraction) else ""


def _cell(value: object) -> str:
    return str(value).lower() if isinstance(value, bool) else label(value)
