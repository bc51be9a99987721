"""The diagnostic record, and the ways it travels."""

from __future__ import annotations

from collections.abc import Iterable
from typing import Literal, NamedTuple

from rulewright.diagnostics.codes import WARNINGS, Code
from rulewright.diagnostics.source import Span

_MOST_GUESSES = 100


class Note(NamedTuple):
    """A second place that helps to explain a diagnostic."""

    span: Span
    message: str


class Diagnostic(NamedTuple):
    code: Code
    span: Span
    message: str
    hint: str | None = None
    notes: tuple[Note, ...] = ()
    fix: str | None = None  # text that would do in place of the span

    @property
    def severity(self) -> Literal["error", "warning"]:
        return "warning" if self.code in WARNINGS else "error"

    def to_json(self) -> dict[str, str | int]:
        line, column = self.span.position
        return {
            "file": self.span.source.path,
            "line": line,
            "column": column,
            "severity": self.severity,
            "code": self.code.value,
            "message": self.message,
        }


class Report:
    """Collects diagnostics, so that a stage can go on past an error."""

    def __init__(self) -> None:
        self._found: dict[tuple[Code, Span, str], Diagnostic] = {}
        self.error_count = 0

    def add(
        self,
        code: Code,
        span: Span,
        message: str,
        hint: str | None = None,
        notes: Iterable[Note] = (),
        fix: str | None = None,
    ) -> None:
        self.extend([Diagnostic(code, span, message, hint, tuple(notes), fix)])

    def extend(self, diagnostics: Iterable[Diagnostic]) -> None:
        for diagnostic in diagnostics:
            key = diagnostic.code, diagnostic.span, diagnostic.message
            self._found.setdefault(key, diagnostic)
            self.error_count += diagnostic.severity == "error"

    @property
    def crowded(self) -> bool:
        """Whether to stop guessing what was meant: that takes time, and nobody reads so far."""
        return self.error_count > _MOST_GUESSES

    @property
    def diagnostics(self) -> list[Diagnostic]:
        """All that was found, in reading order."""
        return sorted(self._found.values(), key=lambda d: (d.span.source.path, d.span.start))
