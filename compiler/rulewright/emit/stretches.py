"""Writes a stretch from the middle of a body, for a caller that runs a rule piece by piece."""

from __future__ import annotations

from collections.abc import Callable, Sequence

from rulewright import model
from rulewright.emit.context import Context
from rulewright.emit.expressions import ExpressionWriter
from rulewright.emit.fragments import LOOSEST
from rulewright.emit.names import Locals
from rulewright.emit.statements import BodyWriter

# The lines of a statement that the caller writes itself, or None to leave it to the emitter.
Exits = Callable[[model.Statement], "list[str] | None"]


class StretchWriter(BodyWriter):
    """Any variable may be read after the stretch, so each has a name and holds its whole value."""

    def __init__(self, context: Context, exits: Exits, strict: bool) -> None:
        self.expressions = _Expressions(context.names, context.odds, context.places, strict)
        super().__init__(self.expressions, ())
        self._exits = exits

    def begin(self) -> Locals:
        """A new function. Its variables are numbered, so stretches that are alike have one text."""
        self.expressions.locals = _NumberedLocals(self._names)
        return self.expressions.locals

    def write(self, body: Sequence[model.Statement], in_loop: bool) -> list[str]:
        self._loops += in_loop
        lines = self._block(body)
        self._loops -= in_loop
        return lines

    def _block(self, body: Sequence[model.Statement]) -> list[str]:
        lines = []
        for statement in body:
            if type(statement) is model.Let:
                name = self._writer.locals.of(statement.variable)
                lines.append(f"{name} = {self._writer.write(statement.value)}")
            else:
                lines += self._exits(statement) or self._statement(statement)
        return lines

    def _mark(self, code: model.Code) -> list[str]:
        return []  # a caller that wants the place of an error runs the rule whole

    def _for(self, loop: model.For) -> list[str]:
        name, items = self._writer.locals.of(loop.variable), self._writer.sequence(loop.items)
        return self._loop(f"for {name} in {items}:", loop.body)


class _Expressions(ExpressionWriter):
    def write(self, expr: model.Expr, level: int = LOOSEST) -> str:
        """Someone is waiting for an answer, and most of what is written is a name or a number."""
        if type(expr) is model.Local:
            return self.locals.of(expr.variable)
        if (
            type(expr) is model.Literal
            and type(expr.value) is int
            and expr.value >= 0
            and expr.type is model.INT
        ):
            return repr(expr.value)
        return self.fragment(expr).at(level)


class _NumberedLocals(Locals):
    """Names a variable when it is first met, as nothing of a ruleset's can be named."""

    def of(self, variable: model.Variable) -> str:
        if (name := self._names.get(variable)) is None:
            name = self._names[variable] = f"__{len(self._names)}"
        return name

    declare = of
