"""Odds as people read them."""

from __future__ import annotations

from fractions import Fraction
from math import floor, log10

from rulewright.probability.result import Probability
from rulewright.runtime import _show

_MOST_BITS = 14_000  # Python refuses to print a number of over 4,300 digits


def percent(probability: Probability) -> str:
    """Only what is impossible shows as 0%, and only what is certain as 100%."""
    if probability in (0, 1) or (isinstance(probability, float) and probability > 1 - 1e-14):
        return f"{float(probability):.0%}"
    text = f"{float(probability):.2%}"
    return {"0.00%": "<0.01%", "100.00%": ">99.99%"}.get(text, text)


def decimal(number: Probability) -> str:
    """Only nothing shows as 0."""
    places = _places(float(number)) if 0 < abs(float(number)) < 0.005 else 2
    return f"{float(number):,.{places}f}".removesuffix(".00")


def with_margin(number: Probability, margin: float) -> str:
    """To as many places as the margin, which has two digits."""
    if not margin:
        return f"{decimal(number)} ± 0"
    return f"{float(number):,.{_places(margin)}f} ± {margin:,.{_places(margin)}f}"


def is_printable(number: Fraction) -> bool:
    return max(abs(number.numerator), number.denominator).bit_length() <= _MOST_BITS


def _places(number: float) -> int:
    """That show its first two digits."""
    return max(0, 1 - floor(log10(abs(number))))


def label(value: object) -> str:
    """A list keeps its brackets, so that each outcome reads as one."""
    if isinstance(value, tuple):
        return f"[{', '.join(map(label, value))}]"
    return " ".join(_show(value).split()) or '""'
