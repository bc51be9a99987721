"""Pyodide with the compiler already loaded in it, for a page that has no server."""

from __future__ import annotations

import shutil
import threading
from collections.abc import Callable, Iterator
from importlib import import_module
from pathlib import Path

from rulewright.disk import cache_folder
from rulewright.version import GENERATED_MARK
from rulewright.workbench.hosting.libraries import library_files
from rulewright.workbench.hosting.page import SOURCES, Page, run, scratch_for, stamp

_PACKAGES = ("rulewright", "rulewright.grammar", "rulewright.rulesets", "rulewright.examples")
_LEFT_OUT = {"__pycache__", "cli", "hosting", "systems", "page"}
_building = threading.Lock()


def engine_archive(page: Page, tell: Callable[[str], object] = lambda news: None) -> bytes:
    """Raises `Refusal`."""
    site = dict([*_own_files(), *library_files(), ("rpds.py", SOURCES / "tools" / "rpds.py")])
    kept = cache_folder() / f"engine-{stamp([*site.values(), page.folder / 'snapshot.mjs'])}"
    with _building:
        if not kept.is_dir():
            tell("Packing Python for the browser, which is done once and takes about a minute…")
            with scratch_for(kept) as scratch:
                for name, path in site.items():
                    (scratch / "site" / name).parent.mkdir(parents=True, exist_ok=True)
                    shutil.copyfile(path, scratch / "site" / name)
                places = (str(scratch / name) for name in ("site", "made/engine.bin"))
                run("node", "snapshot.mjs", *places, cwd=page.folder)
    return _marked((kept / "engine.bin").read_bytes())


def _marked(gzipped: bytes) -> bytes:
    """With a comment in its header, by which a later export knows that it may replace it."""
    header, rest = gzipped[:10], gzipped[10:]
    return header[:3] + b"\x10" + header[4:] + GENERATED_MARK.encode() + b"\0" + rest


def _own_files() -> Iterator[tuple[str, Path]]:
    for package in _PACKAGES:
        folder = Path(import_module(package).__path__[0])
        for path in folder.rglob("*"):
            parts = path.relative_to(folder).parts
            if path.is_file() and not _LEFT_OUT & set(parts):
                yield "/".join([*package.split("."), *parts]), path
