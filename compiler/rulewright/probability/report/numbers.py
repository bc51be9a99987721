"""Odds as people read them."""

from __future__ import annotations

from rulewright.probability.result import Probability
from rulewright.runtime import _show


def percent(probability: Probability) -> str:
    """Only what is impossible shows as 0%, and only what is certain as 100%."""
    if probability in (0, 1) or (isinstance(probability, float) and probability > 1 - 1e-14):
        return f"{float(probability):.0%}"
    text = f"{float(probability):.2%}"
    return {"0.00%": "<0.01%", "100.00%": ">99.99%"}.get(text, text)


def decimal(number: Probability) -> str:
    return f"{float(number):,.2f}".removesuffix(".00")


def label(value: object) -> str:
    """A list keeps its brackets, so that each outcome reads as one."""
    if isinstance(value, tuple):
        return f"[{', '.join(map(label, value))}]"
    return " ".join(_show(value).split()) or '""'
