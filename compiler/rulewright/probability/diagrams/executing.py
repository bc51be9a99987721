"""Runs statements on diagrams. Both ways of an `if` are run, and what they leave is merged."""

from __future__ import annotations

import operator
from collections.abc import Callable, Sequence
from contextlib import suppress
from dataclasses import dataclass, field
from functools import partial
from typing import Protocol, assert_never

from rulewright import model
from rulewright.model import Expr, Statement
from rulewright.probability.diagrams import automata, commuting, list_reading
from rulewright.probability.diagrams.code_cache import is_bare
from rulewright.probability.diagrams.compounds import (
    Compounds,
    Entry,
    Fields,
    Items,
    Value,
    is_flat,
    is_known,
    is_same,
    plain,
)
from rulewright.probability.diagrams.diagram import Diagram, Flat, leaves_of, places_and
from rulewright.probability.diagrams.evaluating import Evaluator
from rulewright.probability.diagrams.guards import NOTHING, Ends
from rulewright.probability.diagrams.loop_forms import over_its_rolls
from rulewright.probability.diagrams.space import ORDER, Unsuited, require, require_each_die
from rulewright.probability.ir.routines import Randomness, is_collection
from rulewright.probability.ir.spread import Values

_Held = dict[model.Variable, Value]

_MOST_PASSES = 100
_FEW_DIAGRAMS = 2


class Rules(Protocol):
    is_random: Randomness

    def body(self, origin: model.Rule | Expr) -> list[Statement]: ...

    def outcomes(self, rule: model.Rule, arguments: Values) -> list[tuple[object, int]]:
        """As a plan finds them."""


@dataclass
class _Scope:
    """A rule or a loop, and where it has been left so far: with a result, or all that was held."""

    depth: int  # of the guards around it
    exits: list[tuple[Flat, Value]] = field(default_factory=list)


class Executor(Evaluator):
    def __init__(self, of: Compounds, rules: Rules) -> None:
        super().__init__(of, rules.is_random)
        self._rules = rules
        self._scopes: list[_Scope] = []  # the rule that is running, and then its open loops
        self._is_shuffled = False  # in a loop that might have come to its items in another order

    def result(self, origin: model.Rule | Expr, given: _Held) -> Value:
        type_ = origin.result if isinstance(origin, model.Rule) else origin.type
        if model.has_conditions(type_):  # which are checked on return
            raise Unsuited
        guards, scope = self.guards, _Scope(len(self.guards.tests))
        outer = self.held, self._scopes, self._is_shuffled, [*guards.exits]
        self.held, self._scopes, self._is_shuffled = given, [scope], False
        try:
            with suppress(Ends):
                self._block(self._rules.body(origin))
            if type_ is model.NOTHING:
                return None
            if not scope.exits:
                raise Ends
            found = scope.exits.pop()[1]
            for where, value in reversed(scope.exits):
                found = self.of.either(where, value, found)
            return found
        finally:
            self.held, self._scopes, self._is_shuffled, guards.exits = outer

    def called(self, call: model.Call) -> Value:
        rule, given = call.target, [*map(self.value, call.arguments)]
        if not isinstance(rule, model.Rule) or rule.broken:
            return self.compiled(call, *given)
        varying = [each for each in given if not is_known(each)]
        inner = model.required(call.type)
        is_simple = not (is_collection(inner) or isinstance(inner, model.Kind))
        rolls = self.is_random(rule)
        if all(map(is_flat, varying)):
            if rule.pure and (not varying or (is_simple and len(varying) <= _FEW_DIAGRAMS)):
                return self.compiled(call, *given)
            if rolls and is_simple and (not varying or model.find(model.While, *rule.body)):
                arguments = self.apply(lambda *row: row, *map(self.of.flat, given))
                return self.of.selected(*places_and(arguments, partial(self._planned, rule)))
        return self.result(rule, dict(zip(rule.parameters, given, strict=True)))

    def _planned(self, rule: model.Rule, arguments: Values) -> Flat:
        return self.space.one_of(self._rules.outcomes(rule, arguments), after=self.guards.cause)

    def _block(self, body: Sequence[Statement]) -> None:
        for statement in body:
            self.space.budget.spend(1)
            self._run(statement)

    def _run(self, statement: Statement) -> None:
        statement = model.sealed(statement)
        match statement:
            case model.Let():
                self.held[statement.variable] = self.moved(statement.value)
            case model.Assign():
                self._store(statement.target, self.moved(statement.value))
            case model.If():
                self._if(statement.branches, statement.otherwise)
            case model.For():
                self._for(statement)
            case model.While():
                self._loop(lambda: self._while(statement))
            case model.Return():
                self._leave(0, statement.value and self.value(statement.value))
            case model.Break():
                self._leave(len(self._scopes) - 1, dict(self.held))
            case model.Require():
                self._fork(self.value(statement.test), lambda: None, self.guards.fail)
            case model.Evaluate():
                self.value(statement.value)
            case model.Trigger():
                if self.is_random.handlers(statement):
                    raise Unsuited
                for each in (*statement.arguments, *statement.owners):
                    self.moved(each)
            case model.Step() | model.Say() | model.Show():
                pass  # it only tells what happens
            case model.Change() | model.Script() | model.Expect() | model.ExpectError():
                raise AssertionError("Only modifiers and examples have these.")
            case _:
                assert_never(statement)

    def _leave(self, at: int, value: Value) -> None:
        """An earlier exit of the same scope comes first, but a `break` has to be ruled out."""
        scope = self._scopes[at]
        breaks = [where for inner in self._scopes[at + 1 :] for where, _ in inner.exits]
        where = self.guards.where(self.guards.tests[scope.depth :], breaks)
        scope.exits.append((where, value))
        if at or not self._is_shuffled:
            self.guards.exits.append(where)
        raise Ends

    def _if(self, branches: Sequence[tuple[Expr, list[Statement]]], rest: list[Statement]) -> None:
        if not branches:
            self._block(rest)
            return
        (test, body), *others = branches
        self._fork(self.value(test), lambda: self._block(body), lambda: self._if(others, rest))

    def _fork(self, test: Flat, then: Callable[[], None], otherwise: Callable[[], None]) -> None:
        if type(test) is not Diagram:
            (then if test else otherwise)()
            return
        before, ends = self.held, list[_Held]()
        for where, work in (test, then), (self.apply(operator.not_, test), otherwise):
            self.held = dict(before)
            if self.guards.under(where, work) is not NOTHING:
                ends.append(self.held)
        if not ends:
            raise Ends
        self.held = self._merged(test, ends[0], ends[-1], before)

    def _merged(self, test: Flat, first: _Held, second: _Held, names: _Held) -> _Held:
        return {name: self.of.either(test, first[name], second[name]) for name in names}

    def _loop(self, passes: Callable[[], None]) -> None:
        names, scope = dict(self.held), _Scope(len(self.guards.tests))
        self._scopes.append(scope)
        try:
            passes()
        except Ends:
            if not scope.exits:
                raise
            self.held = scope.exits[-1][1]
        finally:
            self._scopes.pop()
            own = {id(where) for where, _ in scope.exits}
            self.guards.exits = [each for each in self.guards.exits if id(each) not in own]
        for where, held in reversed(scope.exits):
            self.held = self._merged(where, held, self.held, names)

    def _while(self, loop: model.While) -> None:
        rolls, exits = self.is_random(loop), len(self.guards.exits)
        for _ in range(_MOST_PASSES):
            test = self.value(loop.test)
            if rolls and (type(test) is Diagram or self.guards.exits[exits:]):
                raise Unsuited  # the dice decide how long it goes on, which is for a Markov chain
            if not self.guards.is_reached(test):
                return
            self._fork(test, lambda: None, lambda: self._run(model.Break(loop.span)))
            self._block(loop.body)
        raise Unsuited

    def _for(self, loop: model.For) -> None:
        if (rolled := over_its_rolls(loop, self.is_random)) and self.is_one_roll_over(rolled.items):
            loop = rolled
        variable, items, body = self.gone_through(loop.variable, loop.items, (*loop.body,))
        loop = model.For(loop.span, variable, loop.items, [*body])
        if any(map(self.is_random, body)):
            require_each_die(items.shuffled)
        if not items.shuffled:
            self._loop(lambda: self._passes(loop, items))
        elif (keys := commuting.keys_to_tell_apart(loop)) is not None:
            self._in_any_order(loop, items, keys)
        elif not self._as_moves(loop, items):
            require(items.shuffled, ORDER)

    def _in_any_order(self, loop: model.For, items: Items, keys: list[Expr]) -> None:
        if keys:
            entries = [
                (case, self.space.both(times, self.apply(operator.eq, place, at)))
                for item, times in items.entries
                for place, cases in [self.of.cases(item)]
                for at, (case, _) in enumerate(cases)
            ]
            items = Items(entries, items.shuffled)
        if not all(self._tells_apart(key, loop.variable, items) for key in keys):
            require(items.shuffled, ORDER)
        outer, self._is_shuffled = self._is_shuffled, True
        try:
            self._loop(lambda: self._passes(loop, items))
        finally:
            self._is_shuffled = outer
        for name in commuting.added_to(loop):
            added = self.of.items(self.held[name])
            self.held[name] = Items(added.entries, added.shuffled | items.shuffled, added.size)

    def _as_moves(self, loop: model.For, items: Items) -> bool:
        """Whether it could be run so."""
        leaves = model.breaks(loop.body) or model.find(model.Return, *loop.body)
        if leaves or any(map(self.is_random, loop.body)):
            return False
        names, held = commuting.changed_by(loop), self.held

        def run(entry: Entry, before: list[Value]) -> list[Value]:
            self.held = held | dict(zip([loop.variable, *names], [entry[0], *before], strict=True))
            if self.guards.under(entry[1], self._block, loop.body) is NOTHING:
                return before
            return [self.held[name] for name in names]

        try:
            ends = automata.ended(self.of, [held[name] for name in names], items, run)
        finally:
            self.held = held
        held.update(zip(names, ends or (), strict=False))
        return ends is not None

    def _tells_apart(self, key: Expr, variable: model.Variable, items: Items) -> bool:
        owners: dict[object, object] = {}
        for self.held[variable], _ in items.entries:
            own = list_reading.identity(self.held[variable])
            if owners.setdefault(self.flat(key), own) != own:
                return False
        return True

    def _passes(self, loop: model.For, items: Items) -> None:
        names, rolls = commuting.changed_by(loop), any(map(self.is_random, loop.body))
        for item, times in self.guards.going_through(items.entries):
            for is_there in self.copies(times):
                self.held[loop.variable], before = item, [self.held[name] for name in names]
                self._fork(is_there, lambda: self._block(loop.body), lambda: None)
                if not rolls and all(map(is_same, before, map(self.held.get, names))):
                    break  # another pass with this item would do just as this one did

    def _store(self, target: Expr, value: Value) -> None:
        match target:
            case model.Local():
                self.held[target.variable] = value
            case model.Convert():
                self._store(target.value, value)
            case model.Get(field=changed):
                whole = self.of.fields(self.value(target.owner), changed.kind)
                if not whole or changed.built_in or not is_bare(changed.kind):
                    raise Unsuited
                values = whole.values | {changed: value}
                self._store(target.owner, Fields(whole.kind, values, whole.dealt))
            case _:
                assert isinstance(target, model.Index)
                items, index = self.items(target.items), self.value(target.index)
                require(items.shuffled, ORDER)
                if not items.is_plain:
                    if type(size := self.of.size(items)) is Diagram:
                        raise Unsuited
                    items = plain([self.item(items, at) for at in range(size)])
                place = self.guards.sound(list_reading.place_of(self.of, items, index))
                entries = [*items.entries]
                for at in leaves_of(place):
                    is_it = self.apply(operator.eq, place, at)
                    entries[at] = self.of.either(is_it, value, entries[at][0]), 1
                self._store(target.items, Items(entries, size=len(entries)))
