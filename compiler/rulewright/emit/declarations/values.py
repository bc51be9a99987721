"""Writes the named values: an enum's or a scale's, entries, and constants."""

from __future__ import annotations

from rulewright import model
from rulewright.emit.context import Context
from rulewright.emit.fragments import tuple_of
from rulewright.emit.lines import block, spaced
from rulewright.emit.literals import literal
from rulewright.emit.types import annotation


def enum_class(context: Context, enum: model.Enum) -> list[str]:
    names = context.names
    if enum.is_scale:
        base = "_Scale"
        members = [f"{names.of(value)} = {value.number}" for value in enum.values]
        members += ["", f"__labels__ = {tuple_of(literal(value.name) for value in enum.values)}"]
    else:
        base = "_Enum"
        members = [f"{names.of(value)} = {literal(value.name)}" for value in enum.values]
    class_ = block(f"class {names.of(enum)}({base}):", spaced([context.docstring(enum), members]))
    aliases = f"{tuple_of(map(names.alias, enum.values))} = {names.of(enum)}"
    steps = [f"{names.steps(enum)} = _Steps({names.of(enum)})"] if enum.is_scale else []
    return spaced([class_, [aliases, *steps]], gap=2)


def entry_line(context: Context, entry: model.Entry) -> list[str]:
    build = "_unfinished()" if entry.broken else _build(context, entry)
    arguments = [literal(entry.key), f"lambda: {build}"]
    if entry.id is not None:
        arguments.append(f"name={literal(entry.name)}")
    if not context.ruleset.owns(entry):
        arguments.append("inherited=True")
    if entry.aliases:
        arguments.append(f"aliases={tuple_of(map(literal, entry.aliases))}")
    return [f"{context.names.of(entry.kind)}.entries._add({', '.join(arguments)})"]


def _build(context: Context, entry: model.Entry) -> str:
    writer = context.writer(strict=True)
    arguments = [f"name={literal(entry.name)}", *writer.arguments(entry.value)]
    if entry.prose:
        arguments.append(f"about={writer.write(entry.prose)}")
    if entry.errata:
        waivers = (f"{literal(each.condition)}: {literal(each.why)}" for each in entry.errata)
        arguments.append(f"errata={{{', '.join(waivers)}}}")
    build = f"{context.names.of(entry.kind)}({', '.join(arguments)})"
    return f"_alone(lambda table: {build})" if writer.uses_table else build


def constant_lines(context: Context, const: model.Const) -> list[str]:
    names, value = context.names, context.writer(strict=True).alone(const.value)
    line = f"{names.of(const)}: {annotation(names, const.type)} = {value}"
    return [line, *context.docstring(const)]
