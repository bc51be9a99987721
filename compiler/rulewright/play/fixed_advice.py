"""Advice that is the same every time, and so need be worked out only once for many fights."""

from __future__ import annotations

from typing import Any

from rulewright import model
from rulewright.play.encounter import Encounter
from rulewright.runtime import Table
from rulewright.runtime.choices import _Advice


class FixedAdvice:
    def __init__(self, encounter: Encounter) -> None:
        choices = [code for code in encounter.code if isinstance(code, model.Choose)]
        varying = {
            choice.name
            for choice in choices
            if choice.advice and not all(map(_is_fixed, filter(None, vars(choice.advice).values())))
        }
        self._choices = {choice.name for choice in choices if choice.advice} - varying
        self._known: dict[object, _Advice] = {}  # by its code, since choices may share a name

    def __getstate__(self) -> dict[str, Any]:
        return vars(self) | {"_known": {}}

    def recalled(self, name: str, advice: _Advice | None) -> _Advice | None:
        """A choice's advice as it is, unless that is always the same."""
        if not advice or name not in self._choices:
            return advice
        if (known := self._known.get(advice.__code__)) is None:
            given = advice(Table(seed=0))
            known = self._known[advice.__code__] = lambda table: given
        return known


def _is_fixed(expr: model.Expr) -> bool:
    functions = (each.function for each in model.find(model.Builtin, expr))
    looks = model.free_variables(expr) or model.Function.BOARD in functions
    return model.is_pure(expr) and not looks
