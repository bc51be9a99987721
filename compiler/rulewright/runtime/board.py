"""The values that the rules have shown."""

from __future__ import annotations

from typing import Any

from rulewright.runtime.work import _T


class _Board:
    def __init__(self) -> None:
        self.values: tuple[Any, ...] = ()

    def show(self, shown: _T, correctable: bool) -> _T:
        self.place(shown)
        return shown

    def pause(self, shown: _T) -> _T:
        self.place(shown)
        return shown

    def place(self, shown: Any) -> None:
        """A list replaces all of its kind, and a single value its namesake."""
        if not isinstance(shown, tuple):
            values = [shown if each.name == shown.name else each for each in self.values]
            self.values = (*values,) if shown in values else (*values, shown)
        elif shown:
            kind = type(shown[0])
            others = [each for each in self.values if type(each) is not kind]
            self.values = (*shown, *others) if others else shown


def _as_list(value: Any) -> tuple[Any, ...]:
    return value if isinstance(value, tuple) else () if value is None else (value,)
