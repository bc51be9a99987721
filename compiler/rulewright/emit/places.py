"""Marks emitted lines with the code that they come from, so that an error can point there."""

from __future__ import annotations

from zlib import crc32

from rulewright import model
from rulewright.diagnostics import Source, Span


def heading(code: model.Code) -> Span:
    """Where an error in it points: of a statement with a block, only its head."""
    match code:
        case model.If(branches=[(head, _), *_]) | model.While(test=head) | model.For(items=head):
            return head.span
    return code.span


class Places:
    def __init__(self, marking: bool) -> None:
        self.marking = marking
        self._spans: dict[str, Span] = {}
        self._tags: dict[Source, str] = {}

    def _tag(self, source: Source) -> str:
        """By its text, since its path differs from one install to the next."""
        if source not in self._tags:
            self._tags[source] = f"{crc32(source.text.encode(errors='replace')):x}"
        return self._tags[source]

    def mark(self, span: Span) -> list[str]:
        """A comment for above some lines. A base's stay the same, so its bytecode can be kept."""
        if not self.marking:
            return []
        comment = f"#{self._tag(span.source)}:{span.start}"
        self._spans[comment] = span
        return [comment]

    def of(self, source: str, number: int) -> Span | None:
        """For a line of emitted Python: the nearest mark above it, in its block or around it."""
        lines = source.split("\n")[:number]
        depth = len(lines[-1])
        for line in filter(None, reversed(lines)):
            text = line.lstrip()
            if (indent := len(line) - len(text)) <= depth:
                if text in self._spans:
                    return self._spans[text]
                depth = indent
        return None
