"""The diagnostic record, and the ways it travels."""

from __future__ import annotations

from typing import Literal, NamedTuple

from rulewright.diagnostics.codes import WARNINGS, Code
from rulewright.diagnostics.source import Source, Span, Worksheet


class Note(NamedTuple):
    """A second place that helps to explain a diagnostic."""

    span: Span
    message: str


class Edit(NamedTuple):
    span: Span
    text: str  # to put in its place


class Fix(NamedTuple):
    """What an editor can do about a diagnostic. Its edits don't overlap, but may be in any file."""

    title: str
    edits: tuple[Edit, ...]

    def applied_to(self, source: Source) -> str:
        text = source.text
        for span, new in sorted(self.edits, key=lambda edit: -edit.span.start):
            if span.source.path == source.path:
                text = text[: span.start] + new + text[span.end :]
        return text

    def to_json(self) -> dict[str, object]:
        """Offsets count code points."""
        edits = [
            {"file": span.source.path, "start": span.start, "end": span.end, "text": text}
            for span, text in self.edits
        ]
        return {"title": self.title, "edits": edits}


class Diagnostic(NamedTuple):
    code: Code
    span: Span
    message: str
    hint: str | None = None
    notes: tuple[Note, ...] = ()
    fix: str | Fix | None = None  # a text is what would do in place of the span
    theme: str | None = None  # what it is about, where messages about that may differ

    @property
    def quick_fix(self) -> Fix | None:
        if not isinstance(self.fix, str):
            return self.fix
        if isinstance(self.span.source, Worksheet):  # its text is in no file
            return None
        title = f"Change to `{self.fix}`" if self.fix else f"Remove `{self.span.text}`"
        return Fix(title, (Edit(self.span, self.fix),))

    @property
    def severity(self) -> Literal["error", "warning"]:
        return "warning" if self.code in WARNINGS else "error"

    def to_json(self) -> dict[str, str | int]:
        source, start, _ = self.span
        line, column = source.shown_position(start)
        cell = (
            {"sheet": source.title, "cell": source.cell(start)}
            if isinstance(source, Worksheet)
            else {}
        )
        return {
            "file": self.span.source.path,
            "line": line,
            "column": column,
            "severity": self.severity,
            "code": self.code.value,
            "message": self.message,
            **cell,
        }
