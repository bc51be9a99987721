"""The sheets that the page shows, and the files that it offers."""

from __future__ import annotations

from collections.abc import Iterator
from typing import Any

from rulewright import model, sheets
from rulewright.pipeline import Compiled
from rulewright.play.encounter import encounters_in
from rulewright.sheets.content.kind_layouts import layout_of
from rulewright.workbench.projects import Json, Project, as_base64
from rulewright.workbench.salvage import sound_part


def layouts_in(ruleset: model.Ruleset) -> Iterator[tuple[str, str, list[model.Entry]]]:
    """Each with its name for a player, and the entries that it can be printed for singly."""
    kinds = [kind for kind in ruleset.all(model.Kind) if not kind.broken]
    creatures = [kind for kind in kinds if layout_of(ruleset, kind).is_creature]
    yield "book", "Book", []
    yield "screen", "Game master's screen", []
    yield "cards", "Cards", [entry for kind in kinds for entry in kind.entries]
    if creatures:
        yield "character", "Character sheet", [e for kind in creatures for e in kind.entries]
    if encounters := list(encounters_in(ruleset)):
        yield "encounter", "Encounter page", encounters


def sheet(project: Project, partly: bool = False, **choice: Any) -> Json:
    """With `partly`, a ruleset with errors gives what it can."""
    found = project.analysis
    is_failed = partly and found.failed
    part = (
        sound_part(found.linked, project.files, project.cache)
        if is_failed and found.linked
        else None
    )
    html = _rendered(part or project.compiled(), "html", **choice).decode()
    return {"html": html, "whole": part is None}


def download(project: Project, form: str, **choice: Any) -> Json:
    ruleset = project.program.ruleset
    if form == "py":
        return {"name": f"{ruleset.id}.py", "content": project.program.standalone_source()}
    name = sheets.file_name(ruleset, choice["layout"], form)
    return {"name": name, "content": as_base64(_rendered(project.compiled(), form, **choice))}


def _rendered(
    compiled: Compiled, form: str, layout: str, entry: str, full: bool, secrets: bool, paper: str
) -> bytes:
    entries = [entry] if entry else []
    document = sheets.compose(compiled, layout, full, entries=entries, private=secrets)
    return sheets.rendered(document, form, paper)
