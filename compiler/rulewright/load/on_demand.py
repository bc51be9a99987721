"""Puts off writing and loading some rules until running code names them."""

from __future__ import annotations

import builtins
from collections.abc import Callable, Iterable
from typing import Any

from rulewright.emit import Names
from rulewright.emit.emitter import Routine


class OnDemand(dict[str, Any]):
    """Stands as a module's `__builtins__`, where Python looks for a name that the module lacks.

    What is found goes into the module, so only the first use of a name is any slower.
    """

    def __init__(
        self,
        namespace: dict[str, Any],
        names: Names,
        routines: Iterable[Routine],
        load: Callable[[Routine], None],
    ) -> None:
        super().__init__()
        self._namespace, self._load = namespace, load
        self._waiting = {names.inner(each): each for each in routines}

    def __missing__(self, name: str) -> Any:
        if name in self._waiting:
            self._take(name)
        elif name in vars(builtins):
            self._namespace.setdefault(name, vars(builtins)[name])
        else:
            self.finish()
        return self._namespace[name]

    def finish(self) -> None:
        for name in list(self._waiting):
            self._take(name)

    def _take(self, name: str) -> None:
        self._load(self._waiting[name])
        del self._waiting[name]
