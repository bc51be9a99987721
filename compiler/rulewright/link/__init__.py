"""Finds a ruleset's files and bases, and settles which declaration each name means."""

from __future__ import annotations

from rulewright.diagnostics import Report
from rulewright.link.bundled import bundled_ids
from rulewright.link.overriding import Item, Linked, merge
from rulewright.link.units import Files, Loader, Unit

__all__ = ["Files", "Item", "Linked", "Unit", "bundled_ids", "link"]


def link(src: str, files: Files, report: Report) -> Linked | None:
    """None if the ruleset or one of its bases could not be read at all."""
    loader = Loader(files, report)
    if loader.load(src) is None:
        return None
    return merge(loader.units, report)
