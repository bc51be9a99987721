"""The emitted code that works out a diagram's leaves, so that they mean what the rule does."""

from __future__ import annotations

from collections.abc import Callable
from functools import lru_cache, partial
from operator import attrgetter
from typing import Any

from rulewright import model
from rulewright.load import Program
from rulewright.model import Expr
from rulewright.model import building as build
from rulewright.probability.ir.constants import VARIES, constant
from rulewright.probability.ir.spread import STEPS_TO_A_UNIT, Budget
from rulewright.runtime import Table

_Function = Callable[..., Any]

_COST_OF_COMPILING = 100
_IN_PLACE = model.Literal, model.Label, model.Range
_ARITHMETIC = model.Convert, model.Binary, model.Unary


class Compiled:
    def __init__(self, program: Program, table: Table, budget: Budget) -> None:
        self._program, self._table, self._budget = program, table, budget
        self._operations: dict[Expr, tuple[_Function, list[Expr]]] = {}
        self._makers: dict[model.Kind, _Function] = {}

    def operation(self, expr: Expr, alone: bool = False) -> tuple[_Function, list[Expr]]:
        """What the expression does, as a function of these expressions inside it.

        Unless it is wanted `alone`, it takes in the constants and fractions that are its operands.
        """
        if expr not in self._operations:
            self._operations[expr] = self._operation(expr, alone)
        return self._operations[expr]

    def reader(self, field: model.Field) -> _Function:
        return attrgetter(self._program.names.of(field))

    def maker(self, kind: model.Kind) -> _Function:
        """Of a bare record, from its stored fields."""
        if kind not in self._makers:
            self._makers[kind] = self._program.python(kind)._make
        return self._makers[kind]

    def _operation(self, expr: Expr, alone: bool) -> tuple[_Function, list[Expr]]:
        if (value := constant(self._program, expr)) is not VARIES:
            return lambda: value, []
        if isinstance(expr, model.Call) and isinstance(expr.target, model.Rule):
            return partial(self._run, self._program.unchecked(expr.target)), expr.arguments
        holes: dict[model.Variable, Expr] = {}

        def hollowed(part: Expr) -> Expr:
            is_fraction = isinstance(part, _ARITHMETIC) and part.type is model.NUMBER
            if not alone and (is_fraction or isinstance(part, _IN_PLACE)):
                return build.with_parts(part, hollowed)
            holes[(hole := build.temporary(part)).variable] = part
            return hole

        shell = build.with_parts(expr, hollowed)
        if isinstance(shell, model.Choose):
            shell.advice = shell.prompt = None
        self._budget.spend(_COST_OF_COMPILING)
        return partial(self._run, self._program.function(shell, [*holes])), [*holes.values()]

    def _run(self, function: _Function, *given: object) -> Any:
        table = self._table
        steps, table._steps = table._steps, 0
        try:
            return function(table, *given)
        finally:
            steps, table._steps = table._steps, steps
            self._budget.spend(0.5 + steps / STEPS_TO_A_UNIT)


@lru_cache(maxsize=128)
def is_bare(kind: model.Kind) -> bool:
    """Whether any values will do for its fields, and each field is just what it was given."""
    has_floors = any(field.floor is not None for field in kind.stored)
    return model.is_simple(kind) and not has_floors and not model.has_conditions(kind)
