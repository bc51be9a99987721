"""A document as one HTML file that needs nothing else."""

from __future__ import annotations

from rulewright.describe.plain_text import printable
from rulewright.sheets import document as doc
from rulewright.sheets.render.templating import environment, initials
from rulewright.sheets.sizes import TABLE_WIDTH, least_width, shares


def html(document: doc.Document, paper: str = "a4") -> str:
    template = environment(autoescape=True).get_template("sheet.html.jinja")
    text = template.render(
        document=document,
        paper=paper,
        initials=initials,
        shares=shares,
        is_wide=lambda grid: least_width(grid) > TABLE_WIDTH,
        rank=_Outline().rank,
    )
    return f"{printable(text)}\n"


class _Outline:
    """Gives each heading its rank, so that none is skipped on the way down."""

    def __init__(self) -> None:
        self._open: list[int] = []

    def rank(self, level: int) -> int:
        self._open = [*(each for each in self._open if each < level), level]
        return len(self._open) + 1
