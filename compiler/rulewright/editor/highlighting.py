"""What each stretch of a file is, for an editor to colour."""

from __future__ import annotations

from collections.abc import Iterator

from rulewright import model
from rulewright.check.scoping.written_types import PRIMITIVES
from rulewright.diagnostics import Span
from rulewright.editor.workspace import Document
from rulewright.syntax import tree
from rulewright.syntax.errors.recovery import DECLARATION_WORDS
from rulewright.syntax.spacing import Spelling, nodes
from rulewright.syntax.tokens import RESERVED, Token, tokenize

# The protocol's standard names, which every theme has a colour for.
_BY_TOKEN = {
    "COMMENT": "comment",
    "PROSE": "string",
    "STRING": "string",
    "INT": "number",
    "DECIMAL": "number",
    "DICE": "number",
}
_BY_TARGET: dict[type, str] = {
    model.Kind: "class",
    model.Enum: "enum",
    model.EnumValue: "enumMember",
    model.Entry: "enumMember",
    model.Field: "property",
    model.Modifier: "decorator",
    model.Event: "event",
    model.Rule: "function",
    model.Table: "function",
    model.Const: "variable",
    model.Variable: "variable",
}
ROLES = sorted({"keyword", "type", *_BY_TOKEN.values(), *_BY_TARGET.values()})


def highlights(document: Document) -> Iterator[tuple[Span, str]]:
    """In reading order. None overlaps another, or runs past the end of its line."""
    source = document.file.source
    roles: list[str | None] = [None] * len(source.text)
    for span, role in _layers(document):
        roles[span.start : span.end] = [role] * (span.end - span.start)
    start = 0
    for offset, character in enumerate(f"{source.text}\n"):
        if character == "\n" or roles[offset] != roles[start]:
            if start < offset and (found := roles[start]):
                yield Span(source, start, offset), found
            start = offset + (character == "\n")


def _layers(document: Document) -> Iterator[tuple[Span, str | None]]:
    """A later one is painted over an earlier one."""
    file = document.file
    everything = list(nodes(*file.declarations))
    spelling = Spelling(*file.declarations)
    parsed = {at for each in file.declarations for at in range(each.span.start, each.span.end)}
    for token in tokenize(file.source):
        yield token.span, _role(token, spelling, token.span.start in parsed)
    for node in everything:
        for hole in node.parts if isinstance(node, tree.Text) else ():
            if not isinstance(hole, str):
                yield hole.span, None
                yield from ((t.span, _role(t, spelling, True)) for t in tokenize(*hole.span))
        if isinstance(node, tree.Call) and node.name.text in model.FUNCTIONS:
            yield node.name.span, "function"
        elif isinstance(node, tree.Evaluate) and node.span.text == "break":
            yield node.span, "keyword"
    for span, target in document.references.items():
        if role := _BY_TARGET.get(type(target)):
            yield span, role


def _role(token: Token, spelling: Spelling, parsed: bool) -> str | None:
    if token.type != "WORD":
        return _BY_TOKEN.get(token.type)
    if not parsed:
        begins = token.value in DECLARATION_WORDS and token.span.position[1] == 1
        return "keyword" if begins or token.value in RESERVED else None
    if not spelling.is_name(token) or token.value == "self":
        return "keyword"
    return "type" if token.value in PRIMITIVES else None
