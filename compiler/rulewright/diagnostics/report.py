"""Gathers diagnostics. One mistake that runs through a data file is one message, with a count."""

from __future__ import annotations

from collections.abc import Callable, Iterable, Iterator
from contextlib import contextmanager

from rulewright.diagnostics.codes import Code
from rulewright.diagnostics.record import Diagnostic, Fix, Note
from rulewright.diagnostics.source import Span

_MOST_GUESSES = 100
_ALIKE = 3  # with one message make a group
_AKIN = 10  # with one theme, since fewer may be as many different slips
_MOST_NOTES = 2


class Report:
    """Collects diagnostics, so that a stage can go on past an error."""

    def __init__(self) -> None:
        self._found: dict[tuple[Code, Span, str], Diagnostic] = {}
        self._theme: str | None = None
        self.error_count = 0

    @contextmanager
    def theme(self, theme: str) -> Iterator[None]:
        """What is added meanwhile is about this."""
        outer, self._theme = self._theme, theme
        try:
            yield
        finally:
            self._theme = outer

    def add(
        self,
        code: Code,
        span: Span,
        message: str,
        hint: str | None = None,
        notes: Iterable[Note] = (),
        fix: str | Fix | None = None,
    ) -> None:
        self.extend([Diagnostic(code, span, message, hint, tuple(notes), fix, self._theme)])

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
    def error_places(self) -> list[Span]:
        """Of each error, however they are grouped."""
        return [each.span for each in self._found.values() if each.severity == "error"]

    @property
    def diagnostics(self) -> list[Diagnostic]:
        """All that was found, in reading order."""
        found = _grouped(_in_order(self._found.values()), lambda each: each.theme, _AKIN)
        return _in_order(_grouped(found, lambda each: each.message, _ALIKE))


def _in_order(found: Iterable[Diagnostic]) -> list[Diagnostic]:
    return sorted(found, key=lambda each: (each.span.source.path, each.span.start))


def _grouped(
    found: list[Diagnostic], likeness: Callable[[Diagnostic], str | None], least: int
) -> list[Diagnostic]:
    """Each group stands where its first did. In a .rules file each place keeps its own message."""
    groups: dict[object, list[Diagnostic]] = {}
    for at, each in enumerate(found):
        path, like = each.span.source.path, likeness(each)
        is_data = "." in path and not path.lower().endswith(".rules")
        groups.setdefault((path, each.code, like) if is_data and like else at, []).append(each)
    return [
        each
        for group in groups.values()
        for each in (group if len(group) < least else [_one(group)])
    ]


def _one(group: list[Diagnostic]) -> Diagnostic:
    first, *others = group
    different = {each.message: each for each in reversed(others) if each.message != first.message}
    notes = [Note(each.span, each.message) for each in _in_order(different.values())[:_MOST_NOTES]]
    message = f"{first.message} {'There are' if notes else 'It is in'} {len(group):,} places"
    message += " like this." if notes else "."
    fixes = [fix for each in group if (fix := each.quick_fix)]
    edits = tuple(dict.fromkeys(edit for fix in fixes for edit in fix.edits))
    fix = Fix(fixes[0].title, edits) if len(fixes) == len(group) and not notes else None
    return first._replace(message=message, notes=(*first.notes, *notes), fix=fix, theme=None)
