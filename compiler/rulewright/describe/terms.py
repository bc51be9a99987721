"""A modifier's terms, read from its body: who may take it, and what it does to each field."""

from __future__ import annotations

from collections.abc import Iterable, Iterator, Sequence
from contextlib import suppress
from dataclasses import dataclass, field, replace
from typing import NamedTuple

from rulewright import model
from rulewright.describe.conditions import Option, alternatives, picked_labels
from rulewright.describe.expressions import (
    OPPOSITES,
    Arguments,
    PlayerWording,
    Unsayable,
    Wording,
)

SIGNS = {"=": "= ", "+=": "+", "-=": "-", "*=": "×"}
ANY_LEVEL = model.IntRange(None, None)
_MOST_CASES = 8


class Guard(NamedTuple):
    test: model.Expr
    holds: bool  # how the test has to come out
    branching: model.If


class Term(NamedTuple):
    statement: model.Change | model.Require
    guards: tuple[Guard, ...]


def terms_of(body: Sequence[model.Statement], guards: tuple[Guard, ...] = ()) -> Iterator[Term]:
    """Each change and condition of a modifier, with the `if`s that it stands under."""
    for statement in body:
        if isinstance(statement, model.If):
            passed = guards
            for test, block in statement.branches:
                yield from terms_of(block, (*passed, Guard(test, True, statement)))
                passed = (*passed, Guard(test, False, statement))
            yield from terms_of(statement.otherwise, passed)
        else:
            assert isinstance(statement, model.Change | model.Require)
            yield Term(statement, guards)


def price_field(ruleset: model.Ruleset, kind: model.Kind) -> model.Field | None:
    layouts = [each for each in ruleset.all(model.Layout) if not each.broken and each.kind is kind]
    return next((field for each in layouts for field in each.settings.get("price", ())), None)


def changes_of(modifier: model.Modifier) -> list[model.Change]:
    return [each for each, _ in terms_of(modifier.body) if isinstance(each, model.Change)]


def changes(wording: Wording, modifier: model.Modifier, fields: Iterable[model.Field]) -> list[str]:
    """For an author, what a modifier does to those fields."""
    wanted, found = set(fields), []
    for change, guards in terms_of(modifier.body):
        if isinstance(change, model.Change) and change.field in wanted:
            amount = wording.operand(change.value)
            if change.operator != "=" and any(s in f" {amount}" for s in (" + ", " -")):
                amount = f"({amount})"
            text = f"{change.field.name} {SIGNS[change.operator]}{amount}"
            found.append(text + _proviso(wording, guards))
    return found


def needs(wording: Wording, modifier: model.Modifier) -> list[str]:
    """For an author, what must be so of whatever takes a modifier."""
    return [
        wording.claim(require.test) + _proviso(wording, guards)
        for require, guards in terms_of(modifier.body)
        if isinstance(require, model.Require)
    ]


def _proviso(wording: Wording, guards: Sequence[Guard]) -> str:
    claims = " and ".join(wording.claim(guard.test, guard.holds) for guard in guards)
    return claims and f", if {claims}"


def options_of(type_: model.Type) -> list[Option]:
    if isinstance(type_, model.Kind):
        return list(type_.entries)
    return list(type_.values) if isinstance(type_, model.Enum) and not type_.is_scale else []


@dataclass(frozen=True)
class Case:
    """One way through a modifier's `if`s."""

    allowed: dict[model.Field, list[Option]] = field(default_factory=dict)
    bounds: dict[model.Variable, model.IntRange] = field(default_factory=dict)
    outcomes: dict[model.Expr, bool] = field(default_factory=dict)  # of each test that it passed
    provisos: tuple[tuple[model.Expr, bool], ...] = ()  # those that `allowed` and `bounds` omit
    conditions: tuple[model.Require, ...] = ()
    changes: tuple[tuple[model.Change, Arguments], ...] = ()
    vague: bool = False  # it stands for more cases than a table could show

    @property
    def possible(self) -> bool:
        return all(self.allowed.values()) and all(
            bounds.low is None or bounds.low in bounds for bounds in self.bounds.values()
        )


def cases_of(
    wording: PlayerWording, modifier: model.Modifier, price: model.Field | None
) -> list[Case]:
    """Only an `if` that bears on the price or on a condition, or is settled, makes cases."""
    terms = list(_with_brought(modifier, {}, set()))
    forks = {
        guard.branching
        for (statement, guards), _ in terms
        for guard in guards
        if isinstance(statement, model.Require)
        or statement.field is price
        or not model.free_variables(*(test for test, _ in guard.branching.branches))
    }

    def through(start: Case, forks: set[model.If]) -> list[Case]:
        cases = [start]
        for term, given in terms:
            if len(cases) <= _MOST_CASES and all(each.branching in forks for each in term.guards):
                cases = [after for case in cases for after in _after(wording, case, term, given)]
        return cases if len(cases) <= _MOST_CASES else []

    levels = [each for each in modifier.parameters if model.is_int(each.type)]
    bounds = {p: p.type if isinstance(p.type, model.IntRange) else ANY_LEVEL for p in levels}
    vague = Case(bounds=bounds, vague=True)
    return through(Case(bounds=bounds), forks) or through(vague, set()) or [vague]


def _with_brought(
    modifier: model.Modifier, given: Arguments, seen: set[model.Modifier]
) -> Iterator[tuple[Term, Arguments]]:
    seen.add(modifier)
    yield from ((term, given) for term in terms_of(modifier.body))
    for use in modifier.brings:
        if use.modifier not in seen:
            yield from _with_brought(use.modifier, {**given, **use.arguments}, seen)


def _after(wording: PlayerWording, case: Case, term: Term, given: Arguments) -> Iterator[Case]:
    """The case split by the term's guards, with the term applied where they all hold."""
    statement, guards = term
    if guards:
        test, holds, _ = guards[0]
        for way in _ways(wording, case, test):
            if way.outcomes[test] == holds:
                yield from _after(wording, way, Term(statement, guards[1:]), given)
            else:
                yield way
    elif isinstance(statement, model.Change):
        yield replace(case, changes=(*case.changes, (statement, given)))
    elif narrowed := _narrowed(wording, case, statement.test, True):
        yield from [narrowed] * narrowed.possible
    else:
        yield replace(case, conditions=(*case.conditions, statement))


def _ways(wording: PlayerWording, case: Case, test: model.Expr) -> list[Case]:
    """The case for each way in which a test can come out."""
    if test in case.outcomes:
        return [case]
    with suppress(Unsayable):
        return [replace(case, outcomes={**case.outcomes, test: bool(wording.constant(test))})]
    ways = []
    for holds in (True, False):
        way = _narrowed(wording, case, test, holds)
        way = way or replace(case, provisos=(*case.provisos, (test, holds)))
        ways.append(replace(way, outcomes={**case.outcomes, test: holds}))
    return [way for way in ways if way.possible]


def _narrowed(wording: PlayerWording, case: Case, test: model.Expr, holds: bool) -> Case | None:
    """The case once a test is known, if the test only picks labels or bounds a level."""
    if isinstance(test, model.Unary):
        return _narrowed(wording, case, test.operand, not holds)
    if not isinstance(test, model.Binary):
        return None
    if test.operator == ("and" if holds else "or"):
        first = _narrowed(wording, case, test.left, holds)
        return first and _narrowed(wording, first, test.right, holds)
    sides = alternatives(test)
    picks = [picked_labels(s) for s in sides if s is test or getattr(s, "operator", "") != "!="]
    subject = picks[0][0] if picks and picks[0] else None
    if subject and [pick and pick[0] for pick in picks] == [subject] * len(sides):
        if subject.private or not options_of(subject.type):
            return None
        named = [option for pick in picks if pick for option in pick[1]]
        wanted = holds != (test.operator == "!=")
        before = case.allowed.get(subject, options_of(subject.type))
        after = [option for option in before if (option in named) == wanted]
        return replace(case, allowed={**case.allowed, subject: after})
    level = model.bare(test.left)
    if isinstance(level, model.Local) and level.variable in case.bounds:
        operator = test.operator if holds else OPPOSITES.get(test.operator, "")
        with suppress(Unsayable):
            limit = wording.constant(test.right)
            if bounds := _bounded(case.bounds[level.variable], operator, limit):
                return replace(case, bounds={**case.bounds, level.variable: bounds})
    return None


def _bounded(bounds: model.IntRange, operator: str, limit: object) -> model.IntRange | None:
    if not isinstance(limit, int):
        return None
    low = {">": limit + 1, ">=": limit, "==": limit}.get(operator)
    high = {"<": limit - 1, "<=": limit, "==": limit}.get(operator)
    if low is None and high is None:
        return None
    return model.IntRange(
        max((end for end in (low, bounds.low) if end is not None), default=None),
        min((end for end in (high, bounds.high) if end is not None), default=None),
    )
