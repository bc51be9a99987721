"""What runs in Pyodide: while an export is made, and when a browser has restored its memory."""

from __future__ import annotations

import gc
import importlib
import marshal
import random
import sys
from collections.abc import Callable
from importlib.util import MAGIC_NUMBER

from rulewright.disk import FolderCache
from rulewright.files import bundled_ids
from rulewright.workbench.protocol import Workbench

_UNCHECKED = b"\x01" + bytes(11)  # the rest of a header, for bytecode that has no source


def rehearse(cache: str) -> list[tuple[str, str, bytes]]:
    """Fills the cache. It gives the name, file and bytecode of each module that this needed."""
    workbench = Workbench(FolderCache(cache))
    for game in bundled_ids():
        begun = workbench.handle({"op": "begin", "game": game})["result"]
        project = begun["project"]
        for message in (
            {"op": "check", "path": project["main"]},
            {"op": "form", "entry": begun["entry"]},
            {"op": "odds", "expressions": ["2d6"]},
        ):
            if "refusal" in (reply := workbench.handle(message | {"project": project})):
                raise RuntimeError(reply["refusal"])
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


def wake(cache: str) -> Callable[[str, Callable[[str], object]], None]:
    """The files are new to it, and its dice must not be the same in every browser."""
    importlib.invalidate_caches()
    random.seed()
    gc.set_threshold(200_000, 20, 20)
    return Workbench(FolderCache(cache)).answer
