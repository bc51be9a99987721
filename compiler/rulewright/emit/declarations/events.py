"""Writes the function that runs an event's handlers."""

from __future__ import annotations

from rulewright import model
from rulewright.emit.context import Context
from rulewright.emit.declarations.rules import hushed, typed_parameters
from rulewright.emit.fragments import tuple_of
from rulewright.emit.lines import block, branches
from rulewright.emit.literals import literal
from rulewright.emit.names import Names
from rulewright.emit.types import annotation


def event_result(names: Names, event: model.Event) -> str:
    """The annotation of what a handler gives back: the event's `var` parameters."""
    changed = [annotation(names, each.type) for each in event.parameters if each.mutable]
    if len(changed) > 1:
        return f"tuple[{', '.join(changed)}]"
    return changed[0] if changed else "None"


def dispatcher(context: Context, event: model.Event) -> list[str]:
    names, writer = context.names, context.writer()
    owners, modifier, witness = (
        writer.locals.declare(model.Variable(event.span, name, model.UNKNOWN))
        for name in ("owners", "modifier", "witness")
    )
    parameters = ["table: Table", f"{owners}: Iterable[_Record]"]
    parameters += typed_parameters(writer, event.parameters)
    head = f"def {names.inner(event)}({', '.join(parameters)}) -> {event_result(names, event)}:"

    method = names.handler(event)
    arguments = ", ".join(["table", "owner", *map(writer.locals.of, event.parameters)])
    call = f"{modifier}.{method}({arguments})"
    changed = {each.name: writer.locals.of(each) for each in event.parameters if each.mutable}
    if changed:
        labels, values = tuple_of(map(literal, changed)), tuple_of(changed.values())
        listed = ", ".join(changed.values())
        witnessed = [
            f"{witness} = _Witness(table._trace, table._story, {values})",
            f"{listed} = {call}",
            f"{witness}.report({modifier}, {labels}, {values})",
        ]
        run = branches([("table._trace or table._story", witnessed)], [f"{listed} = {call}"])
        ending = [f"return {listed}"]
    else:
        run, ending = [call], []

    handlers = f"owner._handlers.get({literal(method)}, ())"
    each_modifier = block(f"for {modifier} in {handlers}:", ["table._tick()", *run])
    each_owner = block(f"for owner in {owners}:", each_modifier)
    return block(
        head, [*context.docstring(event), *hushed(writer, event, owners), *each_owner, *ending]
    )
