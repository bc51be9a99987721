"""Finds a ruleset's files and bases, and settles which declaration each name means."""

from __future__ import annotations

from rulewright.caching import Cache
from rulewright.diagnostics import Report
from rulewright.files import Files
from rulewright.link.overriding import Item, Linked, merge
from rulewright.link.units import Loader, Unit

__all__ = ["Item", "Linked", "Unit", "link", "merge"]


def link(src: str, files: Files, cache: Cache, report: Report) -> Linked | None:
    """None if the ruleset or one of its bases could not be read at all."""
    loader = Loader(files, cache, report)
    if loader.load(src) is None:
        return None
    return merge(loader.units, report)
