"""The workbench as files that need no Python."""

from __future__ import annotations

import os
from collections.abc import Callable
from pathlib import Path

from rulewright import sheets
from rulewright.disk import user_cache
from rulewright.editor.watching import WatchedDisk
from rulewright.files import bundled_ids, bundled_path
from rulewright.pipeline import compile_source
from rulewright.workbench.hosting.engine_archive import engine_archive
from rulewright.workbench.hosting.page import Page
from rulewright.workbench.projects import Json, content_of


def project_of(src: str) -> Json:
    """Every file that its book is made from, pictures too. Raises `CompileError`."""
    disk = WatchedDisk()
    sheets.compose(compile_source(src, disk, user_cache()), private=True)
    games = [Path(str(bundled_path(game))).resolve() for game in bundled_ids()]
    main = Path(src).resolve()
    read = {Path(path).resolve(): data for path, data in disk.files_read().items()}
    own = {p: data for p, data in read.items() if p.parent == main or p.parent not in games}
    root = Path(os.path.commonpath([path.parent for path in own]))
    files = {p.relative_to(root).as_posix(): content_of(p.name, data) for p, data in own.items()}
    return {"main": main.relative_to(root).as_posix(), "files": dict(sorted(files.items()))}


def exported(to: Path, first: Json, tell: Callable[[str], object]) -> dict[Path, bytes]:
    """One page that holds all, or a folder for a static host. Raises `Refusal`."""
    page = Page.built(tell)
    engine = engine_archive(page, tell)
    if to.suffix.lower() in (".html", ".htm"):
        return {to: page.html({"home": "file", "place": "browser", **first}, engine).encode()}
    index = page.html({"home": "site", "place": "browser", **first})
    return {to / "index.html": index.encode(), to / "engine.bin": engine}
