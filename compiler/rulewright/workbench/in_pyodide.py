"""What runs in Pyodide before its memory is saved, and after that is restored in a browser."""

from __future__ import annotations

import gc
import importlib
import random
import sys
from collections.abc import Callable

from rulewright.caching import MemoryCache
from rulewright.files import bundled_ids
from rulewright.workbench.protocol import Workbench

_workbench = Workbench(MemoryCache())


def warm_up() -> list[str]:
    """Fills the cache and imports what is commonly used. It gives the files of all the modules."""
    for game in bundled_ids():
        begun = _workbench.handle({"op": "begin", "game": game})["result"]
        project = begun["project"]
        for message in (
            {"op": "check", "path": project["main"]},
            {"op": "form", "entry": begun["entry"]},
            {"op": "odds", "expressions": ["2d6"]},
        ):
            if "refusal" in (reply := _workbench.handle(message | {"project": project})):
                raise RuntimeError(reply["refusal"])
        gc.collect()
    gc.freeze()
    return [
        file for each in list(sys.modules.values()) if (file := getattr(each, "__file__", None))
    ]


def wake() -> Callable[[str, Callable[[str], object]], None]:
    """The files are new to it, and its dice must not be the same in every browser."""
    importlib.invalidate_caches()
    random.seed()
    gc.set_threshold(200_000, 20, 20)
    return _workbench.answer
