"""Finds the indices that are surely within their lists, so that no code need check them."""

from __future__ import annotations

from collections.abc import Iterator, Sequence
from typing import NamedTuple

from rulewright import model
from rulewright.emit.speed.changes import targets
from rulewright.emit.speed.loops import indexed_by
from rulewright.model import Expr

_Path = tuple[object, ...]  # a variable, and the fields that lead on from it


class _Fact(NamedTuple):
    """That something is a place of a list. If it is itself a list, each of its items is."""

    place: _Path
    items: _Path


_Facts = frozenset[_Fact]


def safe_indices(body: Sequence[model.Statement]) -> set[model.Index]:
    """Those that a loop over a list's places gives, and those that have been checked already."""
    finder = _Finder(follows_calls=True)
    finder.block(body, frozenset())
    return {index for index, is_safe in finder.verdicts.items() if is_safe}


class _Finder:
    def __init__(self, follows_calls: bool) -> None:
        self._follows_calls = follows_calls
        self.verdicts: dict[model.Index, bool] = {}
        self.returned: list[set[_Path]] = []  # for each `return`, the lists that it gives places of

    def block(self, body: Sequence[model.Statement], facts: _Facts) -> None:
        for statement in body:
            facts = self._statement(statement, facts)

    def _statement(self, statement: model.Statement, facts: _Facts) -> _Facts:
        """What is known after it. One that is not named here has all its indices checked."""
        changed = [*_changes(statement)] if facts or isinstance(statement, model.For) else []
        lasting = _despite(changed, facts)
        match statement:
            case model.Let(variable=variable, value=value):
                return self._read(value, facts) | self._bound(variable, value, facts)
            case model.Assign(target=target, value=value):
                self._read(target, facts)
                return _despite([*_changes(statement)], self._read(value, facts))
            case model.If():
                for test, body in statement.branches:
                    facts = self._read(test, facts)
                    self.block(body, facts)
                self.block(statement.otherwise, facts)
            case model.For(variable=variable, items=items):
                facts = self._read(items, facts) | self._bound(variable, items, facts)
                self.block(statement.body, _despite(changed, facts))
            case model.While():
                self.block(statement.body, self._read(statement.test, lasting))
            case model.Return(value=Expr() as value):
                self._read(value, facts)
                if not (isinstance(value, model.ListOf) and not value.items):
                    self.returned.append(self._placed(value, facts))
            case model.Trigger() | model.Evaluate():
                for part in model.children(statement):
                    self._read(part, lasting)
        return lasting

    def _read(self, code: model.Code, facts: _Facts) -> _Facts:
        """What is known once it has been worked out."""
        match code:
            case model.Local() | model.Literal():
                return facts
            case model.Binary(operator="and" | "or" | "otherwise" | "in"):
                after = self._read(code.left, facts)
                self._read(code.right, facts if code.operator == "in" else after)
                return facts if code.operator == "in" else after
            case model.Conditional():
                facts = self._read(code.test, facts)
                self._read(code.then, facts)
                self._read(code.otherwise, facts)
                return facts
            case model.Comprehension():
                self._read(code.item, self._inside(code, facts))
                return facts
            case model.Choose(advice=advice):
                for part in [*model.children(code), *(vars(advice).values() if advice else ())]:
                    if part:
                        self._read(part, facts)
                return facts
            case model.Odds() | model.Text():
                return facts
        # The parts may run in another order than this, so none relies on another.
        after = facts.union(*(self._read(part, facts) for part in model.children(code)))
        if not isinstance(code, model.Index):
            return after
        index, items = _path(code.index), _path(code.items)
        self.verdicts[code] = _Fact(index, items) in facts and self.verdicts.get(code, True)
        return after | {_Fact(index, items)} if index and items else after

    def _inside(self, listed: model.Comprehension, facts: _Facts) -> _Facts:
        for clause in listed.clauses:
            facts = self._read(clause.value, facts)
            if clause.variable:
                facts |= self._bound(clause.variable, clause.value, facts)
        return facts

    def _bound(self, variable: model.Variable, value: Expr, facts: _Facts) -> _Facts:
        if variable.mutable:
            return frozenset()
        return frozenset(_Fact((variable,), items) for items in self._placed(value, facts))

    def _placed(self, value: Expr, facts: _Facts) -> set[_Path]:
        """The lists of which it is a place, or holds only places."""
        if not model.is_int(model.innermost(value.type)):
            return set()
        if listed := indexed_by(value):
            return {_path(listed)} - {()}
        match value:
            case model.Local(variable=variable) if not variable.mutable:
                return {fact.items for fact in facts if fact.place == (variable,)}
            case model.Comprehension(item=model.Local(variable=variable)):
                sources = [each.value for each in value.clauses if each.variable is variable]
                return self._placed(sources[0], facts) if sources else set()
            case model.Builtin(function=model.Function.SORTED):
                return self._placed(value.arguments[0], facts)
            case model.Call(target=rule) if self._follows_calls and value.type == model.INTS:
                finder = _Finder(follows_calls=False)
                finder.block(rule.body, frozenset())
                return {
                    _path(argument)
                    for name, argument in zip(rule.parameters, value.arguments, strict=True)
                    if finder.returned and not name.mutable
                    if all((name,) in lists for lists in finder.returned)
                } - {()}
        return set()


def _path(expr: Expr) -> _Path:
    """Empty, unless it names something that only an assignment to it or its owners can change."""
    match expr:
        case model.Local():
            return (expr.variable,)
        case model.Literal(value=int(number)):
            return (number,)
        case model.Convert(type=model.INT) if model.is_int(expr.value.type):
            return _path(expr.value)
        case model.Get(field=field) if not (
            field.derived or field.follows or field.modified or field.built_in
        ):
            return (owner := _path(expr.owner)) and (*owner, field)
    return ()


def _changes(statement: model.Statement) -> Iterator[_Path]:
    for target in targets(statement):
        if not _is_in_a_list(target):  # which keeps its length
            yield _path(target) or (model.root_of(target),)


def _is_in_a_list(target: Expr) -> bool:
    while isinstance(target := model.bare(target), model.Get):
        target = target.owner
    return isinstance(target, model.Index)


def _despite(changed: Sequence[_Path], facts: _Facts) -> _Facts:
    for start in changed:
        facts = frozenset(f for f in facts if all(path[: len(start)] != start for path in f))
    return facts
