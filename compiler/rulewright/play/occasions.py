"""What a throw is for, as a player is told."""

from __future__ import annotations

import sys
from collections.abc import Iterator
from types import FrameType

from rulewright.runtime import _Modifier
from rulewright.runtime.trace import _Trace


class Occasions(_Trace):
    """A trace that knows whose each step is. A handler's steps end with the handler."""

    def __init__(self) -> None:
        super().__init__()
        self._latest: dict[FrameType | None, str] = {}  # by the handler that was running, if any

    def step(self, text: str) -> None:
        super().step(text)
        self._latest[next(_handlers(), None)] = self.lines[-1].text

    def of_throw(self) -> str:
        for frame in _handlers():
            if frame in self._latest:
                return self._latest[frame]
            if not (modifier := frame.f_locals["self"])._private:
                return f"For {frame.f_locals['owner'].name}'s {modifier}."
        return self._latest.get(None, "")


def _handlers() -> Iterator[FrameType]:
    """Those that are running, the innermost first."""
    frame: FrameType | None = sys._getframe()
    while frame:
        is_named_so = frame.f_code.co_name.startswith("_on_")
        if is_named_so and isinstance(frame.f_locals.get("self"), _Modifier):
            yield frame
        frame = frame.f_back
