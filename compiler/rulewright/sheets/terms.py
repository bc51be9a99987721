"""A modifier's terms, read from its body: who may take it, and what it does to each field."""

from __future__ import annotations

from collections.abc import Sequence
from contextlib import suppress
from dataclasses import dataclass, field, replace

from rulewright import model
from rulewright.sheets.content.ruleset_reader import Reader
from rulewright.sheets.phrases import Arguments, Unsayable, bare, own_field

Option = model.EnumValue | model.Entry
_MOST_CASES = 8


@dataclass(frozen=True)
class Case:
    """One way through a modifier's `if`s."""

    allowed: dict[model.Field, list[Option]] = field(default_factory=dict)
    bounds: dict[model.Variable, model.IntRange] = field(default_factory=dict)
    provisos: tuple[tuple[model.Expr, bool], ...] = ()  # other tests, and how they came out
    conditions: tuple[model.Require, ...] = ()
    changes: tuple[tuple[model.Change, Arguments], ...] = ()
    vague: bool = False  # it stands for more cases than a table could show


def cases_of(reader: Reader, modifier: model.Modifier) -> list[Case]:
    """Only an `if` that bears on the price or on a condition makes cases."""
    bounds = {
        parameter: parameter.type if isinstance(parameter.type, model.IntRange) else _ANY
        for parameter in modifier.parameters
        if model.is_int(parameter.type)
    }
    start = Case(bounds=bounds)
    cases = _Walker(reader, modifier.kind).modifier([start], modifier, {})
    if 0 < len(cases) <= _MOST_CASES:
        return cases
    vague = replace(start, vague=True)
    return _Walker(reader, modifier.kind).modifier([vague], modifier, {}) or [vague]


def options_of(type_: model.Type) -> list[Option]:
    if isinstance(type_, model.Kind):
        return list(type_.entries)
    return list(type_.values) if isinstance(type_, model.Enum) and not type_.is_scale else []


_ANY = model.IntRange(None, None)


class _Walker:
    def __init__(self, reader: Reader, kind: model.Kind) -> None:
        self._reader = reader
        self._price = reader.layouts[kind].price
        self._seen: set[model.Modifier] = set()

    def modifier(self, cases: list[Case], modifier: model.Modifier, given: Arguments) -> list[Case]:
        self._seen.add(modifier)
        cases = self._block(cases, modifier.body, given)
        for use in modifier.brings:
            if use.modifier not in self._seen:
                cases = self.modifier(cases, use.modifier, {**given, **use.arguments})
        return cases

    def _block(
        self, cases: list[Case], body: Sequence[model.Statement], given: Arguments
    ) -> list[Case]:
        for statement in body:
            if isinstance(statement, model.Change):
                cases = [replace(c, changes=(*c.changes, (statement, given))) for c in cases]
            elif isinstance(statement, model.Require):
                cases = [after for c in cases if _possible(after := self._require(c, statement))]
            elif isinstance(statement, model.If) and self._matters(statement):
                if len(cases) > _MOST_CASES:
                    break
                cases = [after for case in cases for after in self._fork(case, statement, given)]
        return cases

    def _matters(self, branching: model.If) -> bool:
        is_settled = not model.free_variables(*(test for test, _ in branching.branches))
        return is_settled or any(
            isinstance(code, model.Require)
            or (isinstance(code, model.Change) and code.field is self._price)
            for code in model.walk(branching)
        )

    def _fork(self, case: Case, branching: model.If, given: Arguments) -> list[Case]:
        if case.vague:
            return [case]
        cases: list[Case] = []
        for test, block in branching.branches:
            with suppress(Unsayable):
                if self._reader.phrases.constant(test):
                    return cases + self._block([case], block, given)
                continue
            if _possible(taken := self._assume(case, test, True)):
                cases += self._block([taken], block, given)
            if not _possible(case := self._assume(case, test, False)):
                return cases
        return cases + self._block([case], branching.otherwise, given)

    def _assume(self, case: Case, test: model.Expr, holds: bool) -> Case:
        narrowed = self._narrowed(case, test, holds)
        return narrowed or replace(case, provisos=(*case.provisos, (test, holds)))

    def _require(self, case: Case, condition: model.Require) -> Case:
        narrowed = self._narrowed(case, condition.test, True)
        return narrowed or replace(case, conditions=(*case.conditions, condition))

    def _narrowed(self, case: Case, test: model.Expr, holds: bool) -> Case | None:
        """The case once a test is known, if the test only picks labels or bounds a level."""
        if isinstance(test, model.Unary):
            return self._narrowed(case, test.operand, not holds)
        if not isinstance(test, model.Binary):
            return None
        if test.operator == ("and" if holds else "or"):
            first = self._narrowed(case, test.left, holds)
            return first and self._narrowed(first, test.right, holds)
        if picked := _picked(test):
            subject, named = picked
            before = case.allowed.get(subject, options_of(subject.type))
            wanted = holds != (test.operator == "!=")
            after = [option for option in before if (option in named) == wanted]
            return replace(case, allowed={**case.allowed, subject: after})
        level = bare(test.left)
        if isinstance(level, model.Local) and level.variable in case.bounds:
            with suppress(Unsayable):
                limit = self._reader.phrases.constant(test.right)
                if bounds := _bounded(case.bounds[level.variable], test.operator, holds, limit):
                    return replace(case, bounds={**case.bounds, level.variable: bounds})
        return None


def _picked(test: model.Binary) -> tuple[model.Field, list[Option]] | None:
    """The field and the labels in `field == A`, `field in [A, B]`, or several joined by `or`."""
    if test.operator == "or":
        sides = [s for s in (test.left, test.right) if isinstance(s, model.Binary)]
        picks = [pick for side in sides if side.operator != "!=" and (pick := _picked(side))]
        same = len(picks) == 2 and picks[0][0] is picks[1][0]
        return (picks[0][0], picks[0][1] + picks[1][1]) if same else None
    subject = own_field(test.left)
    if subject is None or subject.private or test.operator not in ("==", "!=", "in"):
        return None
    items = test.right.items if isinstance(test.right, model.ListOf) else [test.right]
    named: list[Option] = [item.value for item in items if isinstance(item, model.Label)]
    named += [item.entry for item in items if isinstance(item, model.EntryRef)]
    return (subject, named) if len(named) == len(items) and options_of(subject.type) else None


def _bounded(
    bounds: model.IntRange, operator: str, holds: bool, limit: object
) -> model.IntRange | None:
    if not isinstance(limit, int):
        return None
    if not holds:
        operator = {"<": ">=", "<=": ">", ">": "<=", ">=": "<", "!=": "=="}.get(operator, "")
    low = {">": limit + 1, ">=": limit, "==": limit}.get(operator)
    high = {"<": limit - 1, "<=": limit, "==": limit}.get(operator)
    if low is None and high is None:
        return None
    return model.IntRange(
        max((end for end in (low, bounds.low) if end is not None), default=None),
        min((end for end in (high, bounds.high) if end is not None), default=None),
    )


def _possible(case: Case) -> bool:
    return all(case.allowed.values()) and all(
        bounds.low is None or bounds.low in bounds for bounds in case.bounds.values()
    )
