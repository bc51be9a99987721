"""What runs in Pyodide: while an export is made, and when a browser has restored its memory."""

from __future__ import annotations

import gc
import marshal
import random
import sys
from collections.abc import Callable
from importlib import import_module
from importlib.util import MAGIC_NUMBER
from typing import Any

from rulewright.disk import FolderCache
from rulewright.files import bundled_ids
from rulewright.garbage import collect_seldom
from rulewright.pipeline import compile_source
from rulewright.workbench.projects import Project
from rulewright.workbench.protocol import Workbench

_UNCHECKED = b"\x01" + bytes(11)  # the rest of a header, for bytecode that has no source
_SMALL = 'ruleset a\n## *A* thing.\nkind Thing { size: int = 1 }\nthing "One" { size: 2 }\n'


class _ShippedCache(FolderCache):
    """It only ever meets the compiler that filled it, whose sources are left behind."""

    def stamp(self) -> bytes:
        return b""


def rehearse(cache: str) -> list[tuple[str, str, bytes]]:
    """Fills the cache. It gives the name, file and bytecode of each module that this needed."""
    workbench = Workbench(shipped := _ShippedCache(cache))
    for game in bundled_ids():
        begun = _answered(workbench, op="begin", game=game)
        project = begun["project"]
        _answered(workbench, op="check", project=project, path=project["main"])
        compile_source(
            project["main"], Project(project, shipped).files, shipped
        )  # all its bytecode
        _answered(workbench, op="form", project=project, entry=begun["entry"])
        _answered(workbench, op="odds", project=project, expressions=["2d6"])
    found = []
    for name, module in list(sys.modules.items()):
        spec = getattr(module, "__spec__", None)
        if spec and spec.name == name and spec.origin and spec.origin.endswith(".py"):
            # Libraries go without their docstrings, to keep the export small.
            level = 0 if name.startswith("rulewright") else 2
            source = spec.loader.get_data(spec.origin)
            code = compile(source, spec.origin, "exec", dont_inherit=True, optimize=level)
            found.append((name, spec.origin, MAGIC_NUMBER + _UNCHECKED + marshal.dumps(code)))
    return found


def settle(cache: str, modules: list[str]) -> None:
    """Loads all that any start would: the modules, the parser and the compiled patterns."""
    for name in modules:
        import_module(name)
    project = {"main": "a.rules", "files": {"a.rules": _SMALL}}
    _answered(Workbench(_ShippedCache(cache)), op="check", path="a.rules", project=project)
    gc.collect()
    gc.freeze()


def wake(cache: str) -> Callable[[str, Callable[[str], object]], None]:
    """The files are new to it, and its dice must not be the same in every browser."""
    # `importlib.invalidate_caches` would first compile `importlib.metadata` and all that it needs.
    for finder in sys.path_importer_cache.values():
        if finder and hasattr(finder, "invalidate_caches"):
            finder.invalidate_caches()
    random.seed()
    collect_seldom()
    return Workbench(_ShippedCache(cache)).answer


def _answered(workbench: Workbench, **message: object) -> Any:
    if "refusal" in (reply := workbench.handle(message)):
        raise RuntimeError(reply["refusal"])
    return reply["result"]
