"""Reports the checker's errors, and leaves a placeholder for each."""

from __future__ import annotations

from collections.abc import Callable, Iterable

from rulewright import model
from rulewright.diagnostics import Code, Fix, Note, Report, Span, listing, quoted, similar
from rulewright.link import Linked
from rulewright.runtime.labels import _label_key
from rulewright.syntax import tree


class Faults:
    def __init__(self, linked: Linked, report: Report) -> None:
        self.linked = linked
        self.report = report
        self.faults = 0  # errors so far, with those that go unsaid because they follow from one
        # For each name that means nothing, the names that would have.
        self.alternatives: dict[Span, list[str]] = {}

    def error(
        self,
        code: Code,
        span: Span,
        message: str,
        hint: str | None = None,
        notes: Iterable[Note] = (),
        fix: str | Fix | None = None,
    ) -> model.Invalid:
        self.report.add(code, span, message, hint, notes, fix)
        return self.invalid(span)

    def invalid(self, span: Span) -> model.Invalid:
        self.faults += 1
        return model.Invalid(span, model.UNKNOWN)

    def is_lost(self, name: tree.Name) -> bool:
        """Whether it may be declared in something that has an error of its own."""
        return _label_key(name.text) in self.linked.unparsed

    def unknown(
        self,
        code: Code,
        name: tree.Name,
        message: str,
        known: Iterable[str],
        listed: bool = True,
        advice: str | None = None,
    ) -> model.Invalid:
        """A name that means nothing. With none like it, give the advice or list what there is."""
        if self.is_lost(name):
            return self.invalid(name.span)
        if self.report.crowded:
            return self.error(code, name.span, message)
        names = self.alternatives[name.span] = list(dict.fromkeys(known))
        if guesses := similar(name.text, names):
            in_data = isinstance(name, tree.Cell) and not name.span.source.path.endswith(".rules")
            is_bare = code is Code.UNKNOWN_MODIFIER or in_data
            fix = guesses[0] if is_bare or guesses[0].isidentifier() else f'"{guesses[0]}"'
            return self.error(code, name.span, message, f"Did you mean {quoted(guesses)}?", fix=fix)
        if advice is None and listed and names:
            advice = f"It could be {listing(names)}."
        return self.error(code, name.span, message, advice)

    def attempt(self, declaration: model.Declaration, check: Callable[[], None]) -> None:
        before = self.faults
        check()
        declaration.broken |= self.faults > before
