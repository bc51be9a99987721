"""Writes a modifier as a class, with a method for each field that it changes and each event."""

from __future__ import annotations

from collections.abc import Callable, Sequence
from itertools import count

from rulewright import model
from rulewright.emit.context import UNFINISHED, Context
from rulewright.emit.declarations.events import event_result
from rulewright.emit.declarations.kinds import condition_lines
from rulewright.emit.declarations.rules import typed_parameters
from rulewright.emit.expressions import ExpressionWriter
from rulewright.emit.fragments import tuple_of
from rulewright.emit.lines import block, branches, spaced
from rulewright.emit.literals import literal
from rulewright.emit.statements import BodyWriter
from rulewright.emit.types import annotation

_VERBS = {"=": "set", "+=": "add", "-=": "subtract", "*=": "multiply"}


class ModifierWriter:
    def __init__(self, context: Context, modifier: model.Modifier) -> None:
        self._context = context
        self._names = context.names
        self._modifier = modifier
        self._owner = f"owner: {context.names.of(modifier.kind)}"

    def lines(self) -> list[str]:
        modifier, names = self._modifier, self._names
        bases = f"_Modifier, on={names.of(modifier.kind)}, name={literal(modifier.name)}"
        head = f"class {names.of(modifier)}({bases}):"
        if modifier.broken:
            return block(head, block("def __init__(self, *given):", UNFINISHED))
        events = dict.fromkeys(handler.event for handler in modifier.handlers)
        groups = [
            self._context.docstring(modifier),
            self._marks(),
            *self._parameters(),
            self._brings(),
            *(
                self._change(field)
                for field in dict.fromkeys(
                    each.field for each in model.find(model.Change, *modifier.body)
                )
            ),
            self._check() if model.find(model.Require, *modifier.body) else [],
            *(group for event in events for group in self._handlers(event)),
        ]
        defaults = self._context.default_functions(modifier)
        return spaced([*defaults, block(head, spaced(groups))], gap=2)

    def _writer(self, strict: bool = False) -> ExpressionWriter:
        writer = self._context.writer(strict)
        writer.locals.bind(self._modifier.kind.self, "owner")
        for parameter in self._modifier.parameters:
            writer.locals.bind(parameter, f"self.{self._names.of(parameter)}")
        return writer

    def _marks(self) -> list[str]:
        """What the story needs to know of it."""
        modifier = self._modifier
        authors = {modifier.origin, *modifier.changed_by}
        is_homebrew = any(authors - {handler.event.origin} for handler in modifier.handlers)
        return ["_private = True"] * modifier.private + ["_homebrew = True"] * is_homebrew

    def _parameters(self) -> list[list[str]]:
        context, names, parameters = self._context, self._names, self._modifier.parameters
        if not parameters:
            return []
        attributes = [f"{names.of(p)}: {annotation(names, p.type)}" for p in parameters]
        labelled = model.Kind | model.Enum
        if labels := [p for p in parameters if isinstance(model.required(p.type), labelled)]:
            attributes.append(f"_labels = {tuple_of(literal(names.of(p)) for p in labels)}")
        head = f"def __init__({', '.join(['self', *context.signature(self._modifier)])}) -> None:"
        given = (context.given(self._modifier, parameter) for parameter in parameters)
        initialiser = block(head, [f"self._take({', '.join(given)})"])
        rows = [(names.of(p), p.name, p.type, "") for p in parameters]
        return [attributes, initialiser, context.field_list("_parameters", rows)]

    def _brings(self) -> list[str]:
        if not self._modifier.brings:
            return []
        writer = self._writer(strict=True)
        brought = tuple_of(map(writer.modifier, self._modifier.brings))
        brought = f"_alone(lambda table: {brought})" if writer.uses_table else brought
        return block("def _brings(self) -> Iterable[_Modifier]:", [f"return {brought}"])

    def _change(self, field: model.Field) -> list[str]:
        writer = self._writer()

        def change(statement: model.Statement) -> list[str]:
            if isinstance(statement, model.Change) and statement.field is field:
                return [f"tally.{_VERBS[statement.operator]}({writer.alone(statement.value)})"]
            return []

        head = f"def _change_{self._names.of(field)}(self, {self._owner}, tally: _Tally) -> None:"
        return block(head, _part(writer, self._modifier.body, change))

    def _check(self) -> list[str]:
        writer, numbers = self._writer(), count(1)

        def condition(statement: model.Statement) -> list[str]:
            if isinstance(statement, model.Require):
                name = f"{self._modifier.name} #{next(numbers)}"
                return condition_lines(writer, statement, "owner", "self", name)
            return []

        lines = _part(writer, self._modifier.body, condition)
        return block(f"def _check(self, {self._owner}) -> None:", lines)

    def _handlers(self, event: model.Event) -> list[list[str]]:
        """One method for the event. Where there are several handlers, it calls each in turn."""
        handlers = [handler for handler in self._modifier.handlers if handler.event is event]
        method = self._names.handler(event)
        if len(handlers) == 1:
            return [self._handler(method, handlers[0])]
        parts = [f"_part_{number}{method}" for number in range(1, len(handlers) + 1)]
        writer = self._writer()
        head, changed = self._handler_head(method, writer, event, event.parameters)
        arguments = ", ".join(["table", "owner", *map(writer.locals.of, event.parameters)])
        target = f"{changed} = " if changed else ""
        calls = [f"{target}self.{part}({arguments})" for part in parts]
        whole = block(head, [*calls, f"return {changed}".strip()])
        return [whole, *map(self._handler, parts, handlers)]

    def _handler_head(
        self,
        method: str,
        writer: ExpressionWriter,
        event: model.Event,
        parameters: Sequence[model.Variable],
    ) -> tuple[str, str]:
        """The `def` line, and the names of the `var` parameters, which the method gives back."""
        own = typed_parameters(writer, parameters)
        typed = ", ".join(["self", "table: Table", self._owner, *own])
        changed = ", ".join(writer.locals.of(each) for each in parameters if each.mutable)
        return f"def {method}({typed}) -> {event_result(self._names, event)}:", changed

    def _handler(self, method: str, handler: model.Handler) -> list[str]:
        writer = self._writer()
        head, changed = self._handler_head(method, writer, handler.event, handler.parameters)
        leave = f"return {changed}".strip()
        body = BodyWriter(writer, handler.body, leave).lines()
        if changed and body[-1:] != [leave]:
            body.append(leave)
        return block(head, body)


def _part(
    writer: ExpressionWriter,
    body: Sequence[model.Statement],
    write: Callable[[model.Statement], list[str]],
) -> list[str]:
    """The statements that `write` has lines for, under just the tests that lead to them."""
    lines = []
    for statement in body:
        if not isinstance(statement, model.If):
            lines += write(statement)
            continue
        *blocks, otherwise = (_part(writer, inner, write) for inner in statement.blocks)
        while blocks and not blocks[-1] and not otherwise:
            blocks.pop()
        if blocks:
            tests = (writer.alone(test) for test, _ in statement.branches)
            lines += branches(zip(tests, blocks, strict=False), otherwise)
    return lines
