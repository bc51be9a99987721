"""YAML, read from the parser's events, so that no scalar is converted before its type is known."""

from __future__ import annotations

import re
from collections.abc import Iterator
from typing import Any

import yaml

from rulewright.diagnostics import Code, CompileError, Source, Span, refusal
from rulewright.syntax import tree
from rulewright.syntax.data import DEEPEST, fault, too_deep
from rulewright.syntax.data.yaml_tidying import Tidied, tab_widths

_LOADER = getattr(yaml, "CBaseLoader", yaml.BaseLoader)
_CONTROL = re.compile("[\0-\x08\x0b-\x1f\x7f-\x84\x86-\x9f\ud800-\udfff\ufffe\uffff]")
_NUMBER_SIGN = re.compile(r"[^\S\n]+(#[0-9].*)")  # as in `name: Arrow #2`
_QUOTE_IT = "If it is part of a text, put the whole text in quotes."
_INDENT = "Keys that belong together start in the same column, and each entry starts with `- `."

# Words of the parser's complaint, and what to say instead.
_CAUSES = (
    ("escape", "This text has an escape that means nothing.", "For a plain backslash, write two."),
    ("quoted scalar", "This quote is never closed.", None),
    ("flow sequence", "This `[` is not closed as it should be.", "Write `[A, B]`."),
    ("flow mapping", "This `{` is not closed as it should be.", _QUOTE_IT),
    ("flow node", "I expected a value here, or a closing bracket.", None),
    ("simple key", "I expected `key: value` here.", "A key is followed by a colon and a space."),
    ("mapping values", "This colon is out of place.", f"{_QUOTE_IT} {_INDENT}"),
    ("tab", "A tab can't stand here.", "Use spaces."),
    ("any token", "A value can't start with this character.", _QUOTE_IT),
    ("alias", "A value can't start with this character.", _QUOTE_IT),
    ("anchor", "A value can't start with this character.", _QUOTE_IT),
    ("tag", "A value can't start with this character.", _QUOTE_IT),
    ("block scalar", "A value can't start with this character.", _QUOTE_IT),
    ("", "This does not fit with what is before it.", f"{_INDENT} {_QUOTE_IT}"),
)
_AT_THE_OPENING = ("quoted scalar", "flow sequence", "flow mapping", "simple key")


def read_yaml(source: Source) -> tree.Expr:
    if control := _CONTROL.search(source.text):
        message = f"YAML can't hold this control character (U+{ord(control[0]):04X})."
        raise fault(Span(source, *control.span()), message, "Delete it.")
    readings, failures = [], []
    for width in tab_widths(source.text):
        try:
            readings.append(_Reader(Tidied(source, width)).document())
        except CompileError as error:
            failures.append(error)
    if not readings:
        raise max(failures, key=lambda error: error.diagnostics[0].span.start)
    if any(_outline(other) != _outline(readings[0]) for other in readings[1:]):
        tab = source.text.index("\t")
        message = "What this file means depends on how wide a tab is."
        raise fault(Span(source, tab, tab + 1), message, "Indent it with spaces alone.")
    return readings[0]


def _outline(node: tree.Expr) -> object:
    if isinstance(node, tree.Record):
        return [(pair.span.start, _outline(pair.value)) for pair in node.fields]
    return list(map(_outline, node.items)) if isinstance(node, tree.ListOf) else None


class _Reader:
    def __init__(self, tidied: Tidied) -> None:
        self._tidied = tidied
        self._events: Iterator[Any] = yaml.parse(tidied.text, _LOADER)

    def document(self) -> tree.Expr:
        try:
            documents = [
                self._node(next(self._events), 1)
                for event in self._events
                if isinstance(event, yaml.DocumentStartEvent)
            ]
        except yaml.MarkedYAMLError as error:
            raise self._reworded(error) from None
        documents = [each for each in documents if not (isinstance(each, tree.Cell) and each.blank)]
        if len(documents) > 1:
            hint = "Remove the `---` above it, or move it to a file of its own."
            raise fault(documents[1].span, "A second YAML document starts here.", hint)
        return documents[0] if documents else tree.Cell(Span(self._tidied.source, 0, 0), "")

    def _reworded(self, error: yaml.MarkedYAMLError) -> CompileError:
        complaint = f"{error.context} {error.problem}"
        if "nesting depth" in complaint:  # the parser looks ahead, and has a limit of its own
            return too_deep(self._at(error.problem_mark))
        cause, message, hint = next(each for each in _CAUSES if each[0] in complaint)
        mark = (cause in _AT_THE_OPENING and error.context_mark) or error.problem_mark
        return fault(self._at(mark), message, hint)

    def _at(self, mark: Any) -> Span:
        source = self._tidied.source
        start = min(self._offset(mark) if mark else 0, len(source.text.rstrip()))
        return Span(source, start, start + 1)

    def _offset(self, mark: Any) -> int:
        return self._tidied.offset(mark.line, mark.column)

    def _span(self, first: Any, last: Any) -> Span:
        start, end = self._offset(first.start_mark), self._offset(last.end_mark)
        return Span(self._tidied.source, start, end)

    def _node(self, event: Any, depth: int) -> tree.Expr:
        span = self._span(event, event)
        if event.anchor is not None:
            message = "YAML's anchors (`&`) and aliases (`*`) are refused."
            hint = f"Write the value out in each place. {_QUOTE_IT}"
            raise refusal(Code.LIMIT, span, message, hint)
        if event.tag and not event.tag.startswith("tag:yaml.org,2002:"):
            raise fault(span, "YAML reads a word that starts with `!` as a tag.", _QUOTE_IT)
        if isinstance(event, yaml.ScalarEvent):
            return _scalar(event, span)
        if depth > DEEPEST:
            raise too_deep(span)
        parts = []
        while not isinstance(last := next(self._events), yaml.CollectionEndEvent):
            parts.append(self._node(last, depth + 1))
        span = self._span(event, last) if event.flow_style else span.to(parts[-1].span)
        if isinstance(event, yaml.SequenceStartEvent):
            return tree.ListOf(span, _rejoined(parts) if event.flow_style else parts)
        pairs = []
        for key, value in zip(parts[::2], parts[1::2], strict=True):
            if not isinstance(key, tree.Cell):
                raise fault(key.span, "I expected a key here.", _QUOTE_IT)
            pairs.append(tree.Argument(key.span.to(value.span), key, value))
        return tree.Record(span, pairs, [])


def _scalar(event: Any, span: Span) -> tree.Expr:
    if event.style in ("'", '"'):
        if _CONTROL.search(event.value):
            raise fault(span, "This text has a control character.", "For a backslash, write two.")
        return tree.Cell(Span(span.source, span.start + 1, span.end - 1), event.value, quoted=True)
    if event.style:
        return tree.Cell(span, event.value.rstrip("\n"), quoted=True)
    if event.value and (number := _NUMBER_SIGN.match(span.source.text, span.end)):
        place = Span(span.source, *number.span(1))
        raise fault(place, "YAML takes this for a comment, and would drop it.", _QUOTE_IT)
    if event.value in ("null", "~"):
        return tree.Literal(span, None, blank=True)
    return tree.Cell(span, event.value)


def _rejoined(items: list[tree.Expr]) -> list[tree.Expr]:
    """YAML cuts `[Skill(Stealth, 2)]` at the comma, which is not what its author means."""
    joined: list[tree.Expr] = []
    first, unclosed = 0, 0
    for item in items:
        if not unclosed:
            first = len(joined)
        joined.append(item)
        text = item.span.text
        if getattr(item, "quoted", False) or (not unclosed and text[:1] in "[{"):
            continue
        was = unclosed
        unclosed = max(0, unclosed + text.count("(") - text.count(")"))
        if not unclosed and (was or (isinstance(item, tree.Record) and _cut_at_colon(item))):
            span = joined[first].span.to(item.span)
            joined[first:] = [tree.Cell(span, span.text)]
    return joined


def _cut_at_colon(pair: tree.Record) -> bool:
    key = pair.span.text.partition(":")[0]
    return key.count("(") > key.count(")")
