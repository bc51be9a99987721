"""Writes rules and tables as functions.

Each rule has an inner function, which other rules call, and a public one that checks its arguments.
"""

from __future__ import annotations

from collections.abc import Sequence

from rulewright import model
from rulewright.emit.context import UNFINISHED, Context
from rulewright.emit.expressions import ExpressionWriter
from rulewright.emit.lines import block, branches, spaced
from rulewright.emit.literals import literal
from rulewright.emit.names import Names, free
from rulewright.emit.statements import BodyWriter
from rulewright.emit.types import annotation, shape

_FEW_CALLS = 100


def typed_parameters(writer: ExpressionWriter, parameters: Sequence[model.Variable]) -> list[str]:
    return [f"{writer.locals.declare(p)}: {annotation(writer.names, p.type)}" for p in parameters]


def functions(context: Context, target: model.Rule | model.Table) -> list[str]:
    names = context.names
    if target.broken:
        return block(f"def {names.inner(target)}(*given):", UNFINISHED)
    inner = _inner(context, target)
    if isinstance(target, model.Play):
        return spaced([_public_play(context, target), inner], gap=2)
    if target.private:
        return inner
    public = _public(context, target)
    return spaced([*context.default_functions(target), public, inner], gap=2)


def _inner(context: Context, target: model.Rule | model.Table) -> list[str]:
    names, writer = context.names, context.writer()
    parameters = ", ".join(["table: Table", *typed_parameters(writer, target.parameters)])
    head = f"def {names.inner(target)}({parameters}) -> {annotation(names, target.result)}:"
    body = context.docstring(target) if target.private else []
    body += hushed(writer, target)
    body.append("table._tick()" if may_run_away(target) else "table._steps += 1")
    return block(head, body + BodyWriter(writer, target.body).lines())


def may_run_away(target: model.Callable) -> bool:
    """One that makes few calls can't, so it leaves the test of the count of steps to loops."""
    return target.most_calls > _FEW_CALLS


def hushed(writer: ExpressionWriter, target: model.Callable, *first: str) -> list[str]:
    """If it is quiet and anyone listens, it calls itself again unheard."""
    if not target.quiet:
        return []
    arguments = [writer.names.inner(target), *first, *map(writer.locals.of, target.parameters)]
    return block(
        "if table._trace or table._story:", [f"return table._quietly({', '.join(arguments)})"]
    )


def _public_play(context: Context, play: model.Play) -> list[str]:
    names, kind = context.names, context.names.of(play.kind)
    parameters = f"encounter: {kind} | str, /, *, table: Table | None = None"
    sides = ", ".join(f"{literal(side.name)}: {literal(names.of(side))}" for side in play.sides)
    given = f'_accept(encounter, {kind}, "encounter")'
    body = [
        *context.docstring(play, "Gives the winning side, or None."),
        "table = _begin(table)",
        f"return table._end(_encounter(table, {names.inner(play)}, {given}, {{{sides}}}))",
    ]
    return block(f"def {names.of(play)}({parameters}) -> str | None:", body)


def _public(context: Context, target: model.Rule | model.Table) -> list[str]:
    names = context.names
    parameters = ", ".join([*context.signature(target), "*", "table: Table | None = None"])
    head = f"def {names.of(target)}({parameters}) -> {annotation(names, target.result)}:"
    body = context.docstring(target, _numbered_steps(context, target))
    for parameter in target.parameters:
        body += _accepted(names, parameter, context.given(target, parameter))
    values = (p for p in target.parameters if isinstance(model.innermost(p.type), model.Kind))
    begin = f"table = _begin({', '.join(['table', *map(names.of, values)])})"
    arguments = ", ".join(["table", *map(names.of, target.parameters)])

    def call(function: str) -> str:
        text = f"{function}({arguments})"
        return f"_limited({text})" if target.result is model.INT else text

    plain = call(names.inner(target))
    if target.result is model.NOTHING:
        body += [begin, plain] if target.pure else [begin, plain, "table._end(None)"]
    elif target.pure:
        body += [begin, f"return {plain}"]
    elif twin := context.twin_names.get(target):
        result = free("result", [*map(names.of, target.parameters)], names.in_use)
        unheard = block("if table._trace or table._story:", [f"return table._end({plain})"])
        body += branches([("table is None", ["table = _spare_table()"])], [begin, *unheard])
        body.append(f"{result}: {annotation(names, target.result)} = {call(twin)}")
        body.append(f"return table._end({result})")
    else:
        direct = ["table._steps = 0", f"return {plain}"]
        body += block("if isinstance(table, Table) and table._direct:", direct)
        body += [begin, f"return table._end({plain})"]
    return block(head, body)


def _accepted(names: Names, parameter: model.Variable, given: str) -> list[str]:
    name, wanted = names.of(parameter), shape(names, parameter.type)
    line = f"{name} = _accept({given}, {wanted}, {literal(parameter.name)})"
    if isinstance(kind := model.required(parameter.type), model.Kind):
        return block(f"if not isinstance({name}, {names.of(kind)}):", [line])
    return [line]


def _numbered_steps(context: Context, target: model.Rule | model.Table) -> str:
    if context.prose is None or not isinstance(target, model.Rule):
        return ""
    steps = [context.prose(s.prose) for s in model.find(model.Step, *target.body)]
    return "\n".join(f"{number}. {' '.join(step.split())}" for number, step in enumerate(steps, 1))
