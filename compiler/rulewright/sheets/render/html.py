"""A document as one HTML file that needs nothing else."""

from __future__ import annotations

from rulewright.sheets import document as doc
from rulewright.sheets.render.templating import environment, initials
from rulewright.sheets.sizes import shares


def html(document: doc.Document, paper: str = "a4") -> str:
    template = environment(autoescape=True).get_template("sheet.html.jinja")
    return template.render(document=document, paper=paper, initials=initials, shares=shares) + "\n"
