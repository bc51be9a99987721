"""Writes a ruleset's declarations in an order that Python can run."""

from __future__ import annotations

from collections.abc import Container, Iterator, Sequence

from rulewright import model
from rulewright.emit.context import Context
from rulewright.emit.declarations.events import dispatcher
from rulewright.emit.declarations.examples import ExampleWriter
from rulewright.emit.declarations.kinds import KindWriter
from rulewright.emit.declarations.modifiers import ModifierWriter
from rulewright.emit.declarations.rules import functions
from rulewright.emit.declarations.values import constant_lines, entry_line, enum_class
from rulewright.emit.lines import block

Routine = model.Rule | model.Table | model.Event


class Emitter(Context):
    def pieces(self, without: Container[Routine] = ()) -> Iterator[tuple[model.Declaration, str]]:
        """The source of each declaration that has any. Only constants run rules at import."""
        for declaration, lines in self._pieces(without):
            yield declaration, "\n".join(lines)

    def routine(self, routine: Routine) -> str:
        """Its source only defines names, so it can be run at any time after the classes'."""
        if isinstance(routine, model.Event):
            return "\n".join(dispatcher(self, routine))
        return "\n".join(functions(self, routine))

    def _pieces(self, without: Container[Routine]) -> Iterator[tuple[model.Declaration, list[str]]]:
        ruleset = self.ruleset
        for enum in ruleset.all(model.Enum):
            yield enum, enum_class(self, enum)
        for kind in ruleset.all(model.Kind):
            yield kind, KindWriter(self, kind).lines()
        for modifier in ruleset.all(model.Modifier):
            yield modifier, ModifierWriter(self, modifier).lines()
        for declaration in ruleset.declarations:
            if isinstance(declaration, Routine) and declaration not in without:
                yield declaration, [self.routine(declaration)]
        for entry in ruleset.all(model.Entry):
            yield entry, entry_line(self, entry)
        for const in ruleset.constant_order:
            yield const, constant_lines(self, const)

    def expression_function(self, expr: model.Expr, variables: Sequence[model.Variable]) -> str:
        writer = self.writer(strict=True)
        parameters = ", ".join(["table", *map(writer.locals.declare, variables)])
        return "\n".join(block(f"def expression({parameters}):", [f"return {writer.write(expr)}"]))

    def example_function(self, example: model.Example) -> tuple[str, list[model.Statement]]:
        """A function of a table and a script, and the statements by the numbers that it reports."""
        body = ExampleWriter(self.writer(strict=True), example.body)
        return "\n".join(block("def example(table, script):", body.lines())), body.statements
