"""Odds as people read them, in lines of plain text."""

from __future__ import annotations

from collections.abc import Container, Sequence

from rulewright.describe.plain_text import display_width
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


def columns(rows: Sequence[Sequence[str]], left: Container[int] = (0,)) -> list[str]:
    """A table. Its columns are set to the right, but for those that are listed."""
    widths = [max(map(display_width, column)) for column in zip(*rows, strict=True)]
    lines = []
    for row in rows:
        gaps = [" " * (widths[at] - display_width(cell)) for at, cell in enumerate(row)]
        cells = (row[at] + gap if at in left else gap + row[at] for at, gap in enumerate(gaps))
        lines.append("  ".join(cells).rstrip())
    return lines
