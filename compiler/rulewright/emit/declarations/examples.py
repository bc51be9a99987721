"""Writes the body of an example."""

from __future__ import annotations

from collections.abc import Sequence

from rulewright import model
from rulewright.emit.expressions import ExpressionWriter
from rulewright.emit.fragments import tuple_of
from rulewright.emit.lines import block
from rulewright.emit.literals import literal
from rulewright.emit.statements import BodyWriter

_COMPARISONS = ("==", "!=", "<", "<=", ">", ">=")


class ExampleWriter(BodyWriter):
    """An example tells its `script` where it is, and what it queues and expects."""

    def __init__(self, writer: ExpressionWriter, body: Sequence[model.Statement]) -> None:
        super().__init__(writer, body)
        self.statements: list[model.Statement] = []
        # `chance` is given the pools themselves.
        self._totalled.clear()
        self._compared.clear()

    def _statement(self, statement: model.Statement) -> list[str]:
        self.statements.append(statement)
        reached = f"script.reach({len(self.statements) - 1})"
        match statement:
            case model.Script():
                return [reached, *self._script(statement)]
            case model.Expect():
                return [reached, *self._expect(statement)]
            case model.ExpectError(message=message, body=body):
                failing = f"with script.failing({literal(message)}):"
                return [reached, *block(failing, self._block(body))]
        return [reached, *super()._statement(statement)]

    def _script(self, script: model.Script) -> list[str]:
        choice = "None" if script.choice is None else literal(script.choice)
        return [f"script.queue({choice}, {tuple_of(map(self._writer.write, script.values))})"]

    def _expect(self, expect: model.Expect) -> list[str]:
        test, write = expect.test, self._writer.write
        if isinstance(test, model.Binary) and test.operator in _COMPARISONS:
            sides = f"_left, _right = {write(test.left)}, {write(test.right)}"
            return [sides, f"script.expect(_left {test.operator} _right, _left, _right)"]
        return [f"script.expect({write(test)})"]
