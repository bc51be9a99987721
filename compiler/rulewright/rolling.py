"""Evaluates an expression once, with a trace of the dice and steps that led to its value."""

from __future__ import annotations

import random
from collections.abc import Callable, Iterator, Mapping, Sequence
from typing import Any

from rulewright import model
from rulewright.diagnostics import Code, Report, refusal
from rulewright.pipeline import Compiled
from rulewright.runtime import RuleError, Table, _plain, _Record, _show
from rulewright.runtime.choices import _Choice
from rulewright.runtime.trace import _differences, _spaced, _told

_SEEDS = 1_000_000


class Roll:
    """Plain dice are rolled. A choice takes its entry in `answers`, or else goes to `ask`.

    Making one and running it may raise `CompileError`; `table.trace` then shows how far it got.
    """

    def __init__(
        self,
        compiled: Compiled,
        expression: str,
        seed: int | None = None,
        dice: Sequence[int] | None = None,
    ) -> None:
        report = Report()
        expr = compiled.expression(expression, report=report)
        self.warnings = report.diagnostics
        self._expr = model.Roll(expr.span, model.POOL, expr) if expr.type is model.DICE else expr
        self._program = compiled.program
        self._given: dict[str, object] = {}
        self._value: Any = None
        self._answers: Mapping[str, object] = {}
        self._ask: Callable[[_Choice], object] | None = None
        self.seed = random.randrange(_SEEDS) if seed is None and dice is None else seed
        self.table = Table(seed=self.seed, dice=dice, trace=True, choose=self._choose)

    def run(
        self,
        answers: Mapping[str, object] | None = None,
        ask: Callable[[_Choice], object] | None = None,
    ) -> Roll:
        self._answers, self._ask = answers or {}, ask
        try:
            self._introduce_arguments()
            self._value = self._program.evaluate(self._expr, table=self.table)
            if left := self.table._by_hand:
                raise RuleError(f"These dice were never rolled: {_show(tuple(left))}.")
        except RuleError as error:
            place = self._program.place_of(error) or self._expr.span
            raise refusal(Code.RULE_FAILED, place, str(error)) from None
        return self

    def to_json(self) -> dict[str, object]:
        try:
            value = _plain(int(self._value) if self._expr.type is model.POOL else self._value)
        except RuleError as error:
            raise refusal(Code.LIMIT, self._expr.span, str(error)) from None
        trace = [line._asdict() for line in self.table.trace]
        return {"value": value, "seed": self.seed, "trace": trace}

    def result_lines(self) -> Iterator[str]:
        """The value, then each of its fields, with what changed in those that were arguments."""
        yield f"Result: {_told(self._value)}"
        kind = model.required(self._expr.type)
        if not isinstance(kind, model.Kind) or not isinstance(self._value, _Record):
            return
        for field in kind.fields.values():
            part = self._program.read(self._value, field)
            if field.private or (field.built_in and (field.name != "modifiers" or not part)):
                continue
            shown, before = _show(part), self._given.get(field.name)
            if isinstance(part, _Record) and isinstance(before, _Record):
                changes = [c.removeprefix("'s").strip() for c in _differences("", before, part)]
                shown += f" ({'; '.join(changes) or 'unchanged'})"
            yield f"  {_spaced(field.name)}: {shown}"

    def _choose(self, choice: _Choice) -> object:
        if choice.name in self._answers:
            return self._answers[choice.name]
        return self._ask(choice) if self._ask else choice.default

    def _introduce_arguments(self) -> None:
        """The trace starts with the values that the outermost rule is given."""
        expr = self._expr
        while isinstance(expr, model.Get | model.Convert):
            expr = expr.owner if isinstance(expr, model.Get) else expr.value
        if isinstance(expr, model.Call) and self.table._trace:
            for parameter, argument in zip(expr.target.parameters, expr.arguments, strict=True):
                if model.is_pure(argument):
                    self._given[parameter.name] = self._program.evaluate(argument)
            self.table._trace.introduce(*self._given.values())
