"""Writes a stretch from the middle of a body, for a caller that runs a rule piece by piece."""

from __future__ import annotations

from collections.abc import Callable, Mapping, Sequence

from rulewright import model
from rulewright.emit.context import Context
from rulewright.emit.expressions import ExpressionWriter
from rulewright.emit.fragments import Python
from rulewright.emit.names import Locals
from rulewright.emit.statements import BodyWriter

# The lines of a statement that the caller writes itself, or None to leave it to the emitter.
Exits = Callable[[model.Statement], "list[str] | None"]
Known = Mapping[model.Expr, model.Variable]


class StretchWriter(BodyWriter):
    """Any variable may be read after the stretch, so each has a name and holds its whole value.

    The caller has already worked out the `known` expressions, into those variables.
    """

    def __init__(self, context: Context, exits: Exits, known: Known, strict: bool) -> None:
        self.expressions = _KnowingWriter(context, known, strict)
        super().__init__(self.expressions, ())
        self._exits = exits

    def write(self, body: Sequence[model.Statement], in_loop: bool) -> list[str]:
        self._loops += in_loop
        lines = self._block(body)
        self._loops -= in_loop
        return lines

    def _mark(self, code: model.Code) -> list[str]:
        return []  # a caller that wants the place of an error runs the rule whole

    def _statement(self, statement: model.Statement) -> list[str]:
        return self._exits(statement) or super()._statement(statement)

    def _let(self, let: model.Let) -> list[str]:
        return [f"{self._writer.locals.of(let.variable)} = {self._writer.write(let.value)}"]

    def _for(self, loop: model.For) -> list[str]:
        name, items = self._writer.locals.of(loop.variable), self._writer.sequence(loop.items)
        return self._loop(f"for {name} in {items}:", loop.body)


class _KnowingWriter(ExpressionWriter):
    def __init__(self, context: Context, known: Known, strict: bool) -> None:
        super().__init__(context.names, context.odds, context.places, strict)
        self.locals = _AnyLocals(context.names)
        self._known = known

    def fragment(self, expr: model.Expr) -> Python:
        if variable := self._known.get(expr):
            return Python(self.locals.of(variable))
        return super().fragment(expr)


class _AnyLocals(Locals):
    """Names a variable when it is first met."""

    def of(self, variable: model.Variable) -> str:
        return self._names.get(variable) or self.declare(variable)
