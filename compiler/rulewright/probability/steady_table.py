"""A table at which each choice is always answered the same way."""

from __future__ import annotations

from collections.abc import Callable, Mapping, Sequence
from random import Random
from typing import TypeVar

from rulewright.runtime import Table
from rulewright.runtime.choices import _Advice, _Choice

_T = TypeVar("_T")


class SteadyTable(Table):
    """It never works out a prompt, which may read values that the engine has let go stale."""

    __slots__ = ("_given", "defaulted")

    def __init__(self, answers: Mapping[str, object], rng: Random | None = None) -> None:
        super().__init__(rng=rng)
        self._given = answers
        self.defaulted: set[str] = set()  # the choices that had several options, and no answer

    def _choose(
        self,
        name: str,
        by: object,
        options: Sequence[_T],
        default: _T,
        prompt: Callable[[], str] | str,
        advice: _Advice | None = None,
    ) -> _T:
        usual = super()._choose(name, by, options, default, prompt)
        if not options[1:2]:
            return usual
        if name not in self._given:
            self.defaulted.add(name)
            return usual
        return options[_Choice(name, by, options, default, "").place_of(self._given[name])]
