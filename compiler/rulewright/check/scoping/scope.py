"""What the checker knows: of the whole ruleset, and of the place where some code stands."""

from __future__ import annotations

import re
from collections import Counter, defaultdict
from collections.abc import Callable, Iterable
from functools import cached_property
from types import UnionType

from rulewright import model
from rulewright.check.scoping.conversion import convert
from rulewright.check.scoping.faults import Faults
from rulewright.check.scoping.optionals import Path
from rulewright.diagnostics import Code, Note, Report, Span
from rulewright.link import Item, Linked, Unit
from rulewright.runtime.labels import _label_key
from rulewright.syntax import tree

Labelled = model.Entry | model.EnumValue
Target = model.Declaration | model.Variable
Infer = Callable[["Scope", tree.Expr, model.Type | None], model.Expr]

_NAMED_TYPES = (model.Primitive, model.Kind, model.Enum)
_BARE = model.Const | model.Kind | model.Enum
_NAMED = _BARE | model.Rule | model.Table


class World(Faults):
    """What the checker knows of a ruleset as a whole."""

    def __init__(self, linked: Linked, report: Report, infer: Infer) -> None:
        super().__init__(linked, report)
        self.infer = infer

        self.items: dict[model.Declaration, Item] = {}
        self.named: dict[str, model.Declaration] = {}  # constants, tables, rules, kinds and enums
        self.kinds: dict[str, list[model.Kind]] = defaultdict(list)  # by label key
        self.events: dict[str, model.Event] = {}
        self.labels: dict[model.Type, dict[str, list[Labelled]]] = defaultdict(dict)
        self.modifiers: dict[model.Kind, dict[str, model.Modifier]] = defaultdict(dict)
        self.hidden: list[model.Declaration] = []  # added ones whose names a homebrew has
        self.form_patterns: dict[int, re.Pattern[str]] = {}  # by the `id` of each form
        self.unwanted_keys: dict[tuple[tree.Include, model.Kind], dict[str, list[tree.Name]]] = {}
        self.references: list[tuple[Span, Target]] = []
        # Where each name that means nothing stood in code, and the type that was wanted.
        self.surroundings: dict[Span, tuple[Scope, model.Type | None]] = {}

        # Checks that are put off until something needs the type or the defaults that they find.
        self.unsettled: dict[model.Declaration, Callable[[], None]] = {}

        # Gathered from bodies, for `dependencies`.
        self.needs: dict[model.Declaration, Counter[model.Declaration]] = defaultdict(Counter)
        self.need_spans: dict[tuple[model.Declaration, model.Declaration], Span] = {}
        self.impure: set[model.Declaration] = set()
        self.pure_calls: list[tuple[Span, model.Rule | model.Table]] = []
        self.table_calls: list[model.Call] = []
        # Each assignment has the lineage of the ruleset that makes it, and each change its id.
        self.assignments: list[tuple[Span, model.Field, set[str]]] = []
        self.changes: dict[model.Field, list[tuple[Span, str]]] = defaultdict(list)
        self.values: dict[model.Variable, model.Expr] = {}  # what each local starts as
        self.choices: dict[str, list[model.Type]] = defaultdict(list)
        self.choosers: dict[str, list[model.Declaration | None]] = defaultdict(list)  # of each
        self.countdowns: dict[model.Event, list[model.Countdown]] = defaultdict(list)
        self.on_board: set[model.Kind] = set()

    @cached_property
    def by_label_key(self) -> dict[str, list[model.Declaration]]:
        """For bodies, which are checked when everything has been declared."""
        found = defaultdict(list)
        for declaration in self.items:
            found[_label_key(declaration.name)].append(declaration)
        return found

    def settle(self, declaration: model.Declaration) -> None:
        if finish := self.unsettled.pop(declaration, None):
            self.attempt(declaration, finish)

    def file_label(self, type_: model.Type, labelled: Labelled, *labels: str) -> None:
        for key in dict.fromkeys(map(_label_key, labels)):
            self.labels[type_].setdefault(key, []).append(labelled)


class Scope:
    """A place in the code: the names that it sees, and what it may do."""

    def __init__(
        self,
        world: World,
        unit: Unit,
        owner: model.Declaration | None,
        kind: model.Kind | None = None,
        variables: Iterable[model.Variable] = (),
    ) -> None:
        self.world = world
        self.unit = unit
        self.owner = owner  # what depends on the things that this code uses
        self.kind = kind  # of `self`
        self.variables = {variable.name: variable for variable in variables}
        self.declared_here: set[str] = set()
        self.reads: set[model.Field] = set()  # of `self`
        self.present: frozenset[Path] = frozenset()  # optionals that are known not to be none
        self.event: model.Event | None = None  # in a handler
        self.step: model.Text | None = None
        self.in_loop = False
        self.may_roll = False
        self.may_ask_odds = False
        self.sees_board = False
        self.via: model.Rule | None = None  # of the field whose value this is
        self.in_entry = False  # an entry's schema checks the ranges of its literals
        self.result: model.Type | None = None  # None where there is no `return`

    def inner(self, present: Iterable[Path] = ()) -> Scope:
        scope = Scope.__new__(Scope)
        vars(scope).update(vars(self))
        scope.variables, scope.declared_here = dict(self.variables), set()
        scope.present = self.present.union(present)
        return scope

    def without_dice(self) -> Scope:
        scope = self.inner()
        scope.may_roll = False
        return scope

    def infer(self, node: tree.Expr, hint: model.Type | None = None) -> model.Expr:
        """The hint says what bare labels and empty lists are, but it is not enforced."""
        expr = self.world.infer(self, node, hint)
        is_other = self.via and hint and expr.type is self.via.parameters[0].type
        return self.through_via(expr, hint) if is_other and hint else expr

    def through_via(self, expr: model.Expr, hint: model.Type) -> model.Expr:
        rule = self.via
        if not rule or model.required(hint) is not rule.result:
            return expr
        self.world.settle(rule)
        self.uses(rule, expr.span)
        self.world.pure_calls.append((expr.span, rule))
        defaults = [each.default for each in rule.parameters[1:] if each.default]
        return model.Call(expr.span, rule.result, rule, [expr, *defaults])

    def check(self, node: tree.Expr, wanted: model.Type, what: str = "This") -> model.Expr:
        return self.convert(self.infer(node, wanted), wanted, what)

    def convert(self, expr: model.Expr, wanted: model.Type, what: str = "This") -> model.Expr:
        if expr.type is wanted and isinstance(wanted, _NAMED_TYPES) and wanted is not model.UNKNOWN:
            return expr
        return convert(self.world, expr, wanted, what, self.in_entry)

    def text(self, node: tree.Text) -> model.Text:
        parts = [part if isinstance(part, str) else self.shown(part) for part in node.parts]
        return model.Text(node.span, model.TEXT, parts)

    def shown(self, node: tree.Expr) -> model.Expr:
        """An expression of any type that has a value to show."""
        expr = self.infer(node)
        if expr.type is model.NOTHING:
            return self.world.error(Code.TYPE, node.span, "This gives nothing to show.")
        return expr

    def sees(self, declaration: model.Declaration) -> bool:
        """A base never sees what a homebrew adds, so no addition can change what it means."""
        lineage = self.unit.lineage
        return declaration.origin in lineage or not lineage.isdisjoint(declaration.changed_by)

    def named(self, name: str) -> model.Declaration | None:
        found = self.world.named.get(self.meant(name, _NAMED))
        return found if found and self.sees(found) else None

    def came_later(self, declaration: model.Declaration) -> bool:
        """Whether another ruleset may have gained it after this code was written."""
        return declaration.added and self.unit.id not in (
            declaration.origin,
            *declaration.changed_by,
        )

    def meant(self, name: str, sort: type | UnionType, kind: model.Kind | None = None) -> str:
        """The name in the model, which differs for an added thing that a homebrew hides."""
        for each in self.world.hidden:
            assert each.hidden
            if isinstance(each, sort) and getattr(each, "kind", None) is kind:
                spell = _label_key if sort is model.Modifier else str
                is_hidden_here = each.hidden.by in self.unit.lineage
                if spell(each.hidden.written) == spell(name) and not is_hidden_here:
                    return each.name if self.sees(each) else name
        return name

    def field_of(self, kind: model.Kind, name: str) -> model.Field | None:
        return kind.fields.get(self.meant(name, model.Field, kind))

    def field(self, name: str) -> model.Field | None:
        """The field of `self` that a bare word means."""
        found = self.field_of(self.kind, name) if self.kind else None
        if found and self.came_later(found):
            older = self.named(name)
            if isinstance(older, _BARE) and not self.came_later(older):
                return None
        return found if found and self.sees(found) and not self._yields(found, name) else None

    def bare(self, name: str) -> model.Declaration | None:
        """The constant or the type that a bare word means."""
        found = self.named(name)
        return found if isinstance(found, _BARE) and not self._yields(found, name) else None

    def _yields(self, found: model.Declaration, name: str) -> bool:
        """Whether the word was a label here before a base gained this."""
        if not self.came_later(found):
            return False
        labels = (
            each for by in self.world.labels.values() for each in by.get(_label_key(name), ())
        )
        return any(
            self.sees(each)
            and not each.added
            and (each.name == name or each.origin != found.origin)
            for each in labels
        )

    def knows(self, name: str) -> bool:
        """Whether a bare word is a local, a field or a constant, and so not a label."""
        if name in self.variables or self.field(name) or (name == "self" and self.kind):
            return True
        return isinstance(self.bare(name), model.Const)

    def declare(self, name: tree.Name, type_: model.Type, mutable: bool = False) -> model.Variable:
        if name.text in self.declared_here:
            note = Note(self.variables[name.text].span, "The first is here.")
            hint = "Give it another name."
            if self.variables[name.text].mutable and self.may_roll:
                hint = "To change it, assign to it without `let` or `var`."
            message = f"The name `{name.text}` is already in use here."
            self.world.error(Code.DUPLICATE, name.span, message, hint, [note])
        variable = self.variables[name.text] = model.Variable(name.span, name.text, type_, mutable)
        self.declared_here.add(name.text)
        self.world.references.append((name.span, variable))
        return variable

    def uses(self, declaration: model.Declaration, span: Span) -> None:
        """Note that running this code runs or builds that declaration."""
        if self.owner is not None:
            self.world.needs[self.owner][declaration] += 1
            self.world.need_spans.setdefault((self.owner, declaration), span)

    def rolls(self, span: Span, what: str) -> None:
        if not self.may_roll:
            message = f"{what} belongs in a rule, a handler or an example."
            hint = "This value has to be the same every time."
            if self.kind and not self.event:
                hint += " For an effect in play, give a modifier a handler: `on event { … }`."
            self.world.error(Code.MISPLACED, span, message, hint)
        elif self.owner is not None:
            self.world.impure.add(self.owner)
