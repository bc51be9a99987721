"""The text that a homebrew needs in order to change something in its base."""

from __future__ import annotations

import re
import textwrap
from collections.abc import Iterator, Sequence
from typing import NamedTuple

from rulewright import model
from rulewright.authoring.source_text import label
from rulewright.describe.expressions import written
from rulewright.describe.terms import price_field, terms_of
from rulewright.diagnostics import Span
from rulewright.export import own_fields
from rulewright.link import Linked
from rulewright.link.overriding import Item
from rulewright.syntax import tree

_PREFIXES = re.compile(r"\A(?:(?:ruling|override|extend|private|added)\s+(?![\s:]))*")


class Recipe(NamedTuple):
    lead: str
    text: str = ""  # to paste


def recipes(linked: Linked, ruleset: model.Ruleset, thing: model.Declaration) -> list[Recipe]:
    """The ways to change it. The one that replaces it is last."""
    found = (pair for pair in _items(linked) if pair[0].node.name.span == thing.span)
    item, owner = next(found, (None, None))
    if item is None or isinstance(thing, model.Event | model.Section):
        return []
    if ruleset.header.bases and item.unit.id == ruleset.id:
        return [Recipe(f"To change it, edit {thing.span.source.path}:{thing.span.position[0]}.")]
    if isinstance(item.node.name, tree.Cell):
        return [Recipe("To replace it, copy it to your own data file and set `override` to yes.")]
    if isinstance(thing, model.Kind | model.Enum) and item.extensions:
        return _by_parts(thing)
    if isinstance(thing, model.Kind) and not thing.ruling:
        return _by_parts(thing)
    # An override of a table or a modifier drops its extensions, so they are repeated.
    texts = [overriding(item.node, owner.node if owner else None)]
    texts += [source_of(each.span) for _, each in item.extensions if "added" not in each.prefixes]
    whole = Recipe("To replace it, paste this into your homebrew and edit it:", "\n".join(texts))
    return [*(_amendments(ruleset, thing) if isinstance(thing, model.Modifier) else ()), whole]


def overriding(node: tree.Declaration, owner: tree.Declaration | None = None) -> str:
    """A declaration, or a member of the kind `owner`, as an override that changes nothing."""
    prose = _prose_above(node.span)
    if "ruling" in node.prefixes and "##" in prose:
        prose = prose[: prose.index("##")]  # the rest is the reason for the base's choice
    text = "\n".join([*prose, "override " + _PREFIXES.sub("", source_of(node.span))])
    return _block(f"extend kind {owner.name.text}", text) if owner else text


def source_of(span: Span) -> str:
    """Its text, moved left by the indent of its first line."""
    line = span.source.line(span.position[0])
    margin = len(line) - len(line.lstrip())
    first, *rest = span.text.split("\n")
    return "\n".join([first, *(each[:margin].lstrip() + each[margin:] for each in rest)])


def _items(linked: Linked) -> Iterator[tuple[Item, Item | None]]:
    for item in linked.items:
        yield item, None
        yield from ((member, item) for member in item.members)


def _prose_above(span: Span) -> list[str]:
    number, column = span.position
    if _PREFIXES.sub("", span.source.line(number)[: column - 1].lstrip()):
        return []  # the prose is about what opens the line
    lines: list[str] = []
    while number > 1 and (line := span.source.line(number := number - 1).strip()).startswith("##"):
        lines.insert(0, line)
    return lines


def _block(head: str, text: str) -> str:
    return f"{head} {{\n{textwrap.indent(text, '  ')}\n}}"


def _by_parts(thing: model.Kind | model.Enum) -> list[Recipe]:
    if isinstance(thing, model.Enum):
        return [Recipe("To add a value:", f'extend enum {thing.name} {{ "My Value" }}')]
    adding = Recipe("To add a field:", f"extend kind {thing.name} {{ my_field: int = 0 }}")
    asking = [f"`{thing.name}.{field.name}`" for field in own_fields(thing)[:1]]
    lead = "To replace a field or a condition, ask about it by name, as in {}."
    return [adding, *(Recipe(lead.format(each)) for each in asking)]


def _amendments(ruleset: model.Ruleset, modifier: model.Modifier) -> Sequence[Recipe]:
    """Small changes, which keep the rest of its block."""
    namesakes = [each for each in ruleset.all(model.Modifier) if each.name == modifier.name]
    head = f"extend {modifier.keyword} {label(modifier.name)}"
    head += f" on {modifier.kind.name}" * (len(namesakes) > 1)
    found = []
    if price := price_field(ruleset, modifier.kind):
        lead = "To reprice it and keep its effect, say how much more (or with -=, less) it costs:"
        found.append(Recipe(lead, f"{head} {{ {price.name} += 1 }}"))
    for require, guards in terms_of(modifier.body):
        if isinstance(require, model.Require) and require.name:
            text = "override " + _PREFIXES.sub("", source_of(require.span))
            for test, holds, _ in reversed(guards):
                text = _block(f"if {written(test)}" if holds else f"if not ({written(test)})", text)
            found.append(Recipe("To change who may take it, edit this:", _block(head, text)))
    return found
