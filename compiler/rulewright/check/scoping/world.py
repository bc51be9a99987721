"""What the checker knows of a ruleset as a whole."""

from __future__ import annotations

from collections import Counter, defaultdict
from collections.abc import Callable, Iterable
from typing import TYPE_CHECKING

from rulewright import model
from rulewright.diagnostics import Code, Note, Report, Span, listing, quoted, similar
from rulewright.link import Item, Linked
from rulewright.runtime.labels import _label_key
from rulewright.syntax import tree

if TYPE_CHECKING:
    from rulewright.check.scoping.scope import Scope

Labelled = model.Entry | model.EnumValue
Target = model.Declaration | model.Variable
Infer = Callable[["Scope", tree.Expr, model.Type | None], model.Expr]


class World:
    def __init__(self, linked: Linked, report: Report, infer: Infer) -> None:
        self.linked = linked
        self.report = report
        self.infer = infer
        self.faults = 0  # errors so far, with those that go unsaid because they follow from one

        self.items: dict[model.Declaration, Item] = {}
        self.named: dict[str, model.Declaration] = {}  # constants, tables, rules, kinds and enums
        self.kinds: dict[str, list[model.Kind]] = defaultdict(list)  # by label key
        self.events: dict[str, model.Event] = {}
        self.labels: dict[model.Type, dict[str, list[Labelled]]] = defaultdict(dict)
        self.modifiers: dict[model.Kind, dict[str, model.Modifier]] = defaultdict(dict)
        self.hidden: list[model.Declaration] = []  # added ones whose names a homebrew has
        self.references: list[tuple[Span, Target]] = []
        # For each name that means nothing: the names that would have, or in code where it stood.
        self.alternatives: dict[Span, list[str]] = {}
        self.surroundings: dict[Span, tuple[Scope, model.Type | None]] = {}

        # Checks that are put off until something needs the type or the defaults that they find.
        self.unsettled: dict[model.Declaration, Callable[[], None]] = {}

        # Gathered from bodies, for `dependencies`.
        self.needs: dict[model.Declaration, Counter[model.Declaration]] = defaultdict(Counter)
        self.need_spans: dict[tuple[model.Declaration, model.Declaration], Span] = {}
        self.impure: set[model.Declaration] = set()
        self.pure_calls: list[tuple[Span, model.Rule]] = []
        # Each assignment has the lineage of the ruleset that makes it, and each change its id.
        self.assignments: list[tuple[Span, model.Field, set[str]]] = []
        self.changes: dict[model.Field, list[tuple[Span, str]]] = defaultdict(list)
        self.choices: dict[str, list[model.Type]] = defaultdict(list)
        self.choosers: dict[str, list[model.Declaration | None]] = defaultdict(list)  # of each

    def error(
        self,
        code: Code,
        span: Span,
        message: str,
        hint: str | None = None,
        notes: Iterable[Note] = (),
        fix: str | None = None,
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
            is_bare = code is Code.UNKNOWN_MODIFIER or isinstance(name, tree.Cell)
            fix = guesses[0] if is_bare or guesses[0].isidentifier() else f'"{guesses[0]}"'
            return self.error(code, name.span, message, f"Did you mean {quoted(guesses)}?", fix=fix)
        if advice is None and listed and names:
            advice = f"It could be {listing(names)}."
        return self.error(code, name.span, message, advice)

    def settle(self, declaration: model.Declaration) -> None:
        if finish := self.unsettled.pop(declaration, None):
            self.attempt(declaration, finish)

    def attempt(self, declaration: model.Declaration, check: Callable[[], None]) -> None:
        before = self.faults
        check()
        declaration.broken |= self.faults > before

    def file_label(self, type_: model.Type, labelled: Labelled, *labels: str) -> None:
        for key in dict.fromkeys(map(_label_key, labels)):
            self.labels[type_].setdefault(key, []).append(labelled)
