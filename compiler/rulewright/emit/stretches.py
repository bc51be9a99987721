"""Writes a stretch from the middle of a body, for a caller that runs a rule piece by piece."""

from __future__ import annotations

from collections.abc import Callable, Sequence

from rulewright import model
from rulewright.emit.expressions import ExpressionWriter
from rulewright.emit.names import Locals
from rulewright.emit.statements import BodyWriter

# The lines of a statement that the caller writes itself, or None to leave it to the emitter.
Exits = Callable[[model.Statement], "list[str] | None"]


class StretchWriter(BodyWriter):
    """Any variable may be read after the stretch, so each has a name and holds its whole value."""

    def __init__(self, writer: ExpressionWriter, exits: Exits, in_loop: bool) -> None:
        writer.locals = _AnyLocals(writer.names)
        super().__init__(writer, ())
        self._exits = exits
        self._loops = in_loop

    def write(self, body: Sequence[model.Statement]) -> list[str]:
        return self._block(body)

    def _mark(self, code: model.Code) -> list[str]:
        return []  # a caller that wants the place of an error runs the rule whole

    def _statement(self, statement: model.Statement) -> list[str]:
        return self._exits(statement) or super()._statement(statement)

    def _let(self, let: model.Let) -> list[str]:
        return [f"{self._writer.locals.of(let.variable)} = {self._writer.write(let.value)}"]

    def _for(self, loop: model.For) -> list[str]:
        name, items = self._writer.locals.of(loop.variable), self._writer.sequence(loop.items)
        return self._loop(f"for {name} in {items}:", loop.body)


class _AnyLocals(Locals):
    """Names a variable when it is first met."""

    def of(self, variable: model.Variable) -> str:
        return self._names.get(variable) or self.declare(variable)
