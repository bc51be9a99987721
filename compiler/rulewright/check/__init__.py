"""Resolves names and types: from linked syntax to the typed model."""

from __future__ import annotations

from collections.abc import Sequence
from dataclasses import dataclass
from functools import partial

from rulewright import model
from rulewright.check.declarations import dependencies, encounters
from rulewright.check.declarations.bodies import check_all, check_prose
from rulewright.check.declarations.budgets import check_budgets
from rulewright.check.declarations.entries import check_entry, check_errata
from rulewright.check.declarations.gated_events import warn_of_gated_handlers
from rulewright.check.declarations.included_keys import report_unwanted_keys
from rulewright.check.declarations.signatures import declare_all, header_of
from rulewright.check.declarations.validation import validate_entries
from rulewright.check.declarations.written import check_written, declare_written
from rulewright.check.expressions.inference import infer
from rulewright.check.scoping.scope import Scope, Target, World
from rulewright.diagnostics import Report, Span
from rulewright.link import Linked
from rulewright.syntax import tree

__all__ = ["Checked", "check"]


@dataclass
class Checked:
    ruleset: model.Ruleset
    runnable: bool  # any errors are confined to declarations that can be left out
    world: World

    @property
    def references(self) -> list[tuple[Span, Target]]:
        """What each name in the sources means, where it is declared too."""
        return self.world.references

    @property
    def choice_names(self) -> list[str]:
        return list(self.world.choices)

    def expression(
        self,
        node: tree.Expr,
        report: Report,
        variables: Sequence[model.Variable] = (),
        expected: model.Type | None = None,
    ) -> model.Expr:
        """An expression as if it stood in one of the ruleset's examples."""
        self.world.report = report
        scope = Scope(self.world, self.world.linked.units[-1], None, None, variables)
        scope.may_roll = scope.may_ask_odds = True
        return scope.infer(node) if expected is None else scope.check(node, expected)

    def draft(self, kind: model.Kind, node: tree.Entry, report: Report) -> model.Entry:
        """An entry as if the ruleset had it, which it is not given."""
        world, entry = self.world, model.Entry(node.name.span, node.name.text, kind, None)
        kept, world.report = world.report, report
        check_entry(Scope(world, world.linked.units[-1], None), entry, node)
        world.report = kept
        return entry


def check(linked: Linked, report: Report) -> Checked:
    world = World(linked, report, infer)
    headers = [header_of(world, unit) for unit in linked.units]
    ruleset = model.Ruleset(headers, declare_all(world))
    encounters.prepare(world, ruleset.declarations)
    declare_written(world, ruleset.declarations)
    check_all(world, ruleset.declarations)
    check_written(world, ruleset.declarations)
    report_unwanted_keys(world)
    for kind in ruleset.all(model.Kind):
        check_budgets(world, kind)
    _drop_hidden_layouts(ruleset)
    encounters.conclude(world, ruleset)
    for unit, header in zip(linked.units, headers, strict=True):
        if unit.header.prose:
            header.prose = check_prose(Scope(world, unit, None), unit.header.prose)

    # A bundled base's entries are validated whenever that base itself is built.
    entries = {entry: world.items[entry].unit for entry in ruleset.all(model.Entry)}
    own = linked.units[-1]
    validate_entries(world, (e for e, unit in entries.items() if unit is own or not unit.bundled))
    for entry, unit in entries.items():
        if entry.errata and unit is own:
            world.attempt(entry, partial(check_errata, Scope(world, unit, None), entry))

    sound = dependencies.order_declarations(world, ruleset)
    sound &= dependencies.check_purity(world)
    sound &= dependencies.check_assignments(world)
    dependencies.warn_of_idle_handlers(world, ruleset)
    warn_of_gated_handlers(world, ruleset)
    needed = model.Kind | model.Enum | model.Const | model.Event
    whole = not any(each.broken for each in ruleset.declarations if isinstance(each, needed))
    return Checked(ruleset, sound and whole, world)


def _drop_hidden_layouts(ruleset: model.Ruleset) -> None:
    """A kind has one layout, and a homebrew's own comes before one that its base gained."""
    layouts = [layout for layout in ruleset.all(model.Layout) if not layout.broken]
    laid_out = {layout.kind for layout in layouts if not layout.hidden}
    for layout in layouts:
        if layout.hidden and layout.kind and layout.kind in laid_out:
            ruleset.declarations.remove(layout)
