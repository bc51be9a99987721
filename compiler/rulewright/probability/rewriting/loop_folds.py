"""Turns a loop that only gathers things up into comprehensions, which need not go in order."""

from __future__ import annotations

from collections.abc import Sequence
from functools import reduce
from typing import NamedTuple

from rulewright import model
from rulewright.model import BOOL, INT, Expr, Function, Statement, Variable
from rulewright.model import building as build
from rulewright.probability.ir.routines import TELLING, Randomness
from rulewright.probability.rewriting import passes
from rulewright.probability.rewriting.counting import adds_dice
from rulewright.probability.rewriting.gathering import Gathering, Way, gathering_of
from rulewright.probability.rewriting.guarded_loops import without_idle_passes
from rulewright.probability.rewriting.redrawing import as_a_draw
from rulewright.probability.rewriting.sureness import is_sure


class _Effect(NamedTuple):
    """What a pass does if these tests hold."""

    tests: list[Expr]
    what: Gathering | model.Return


def with_folds(body: Sequence[Statement], is_random: Randomness, as_calls: bool) -> list[Statement]:
    out: list[Statement] = []
    for statement in body:
        found = None
        if isinstance(statement, model.While) and (drawing := as_a_draw(statement)):
            found = drawing if _declaration(drawing[-1], out) is not None else None
        elif isinstance(statement, model.For) and not any(map(is_random, statement.body)):
            found = _as_folds(statement) or _as_a_sum(statement)
        elif isinstance(statement, model.For) and as_calls:
            found = passes.as_calls(statement)
        elif isinstance(statement, model.While) and as_calls:
            found = passes.with_a_call(statement, is_random)
        if isinstance(statement, model.For) and not found:
            found = without_idle_passes(statement, out)
        for each in found or ():
            if (at := _declaration(each, out)) is not None and (joining := gathering_of(each)):
                each = model.Let(out.pop(at).span, joining.variable, joining.value)
            out.append(each)
        out += [] if found else [statement]
    return out


def _declaration(statement: Statement, before: Sequence[Statement]) -> int | None:
    """If it adds to a list that has been empty so far, the place where that is declared."""
    if (found := gathering_of(statement)) and found.way is Way.JOIN:
        for at, each in reversed(list(enumerate(before))):
            match each:
                case model.Let(value=model.ListOf(items=[])) if each.variable is found.variable:
                    return at
            if found.variable in model.free_variables(each):
                break
    return None


def _as_folds(loop: model.For) -> list[Statement] | None:
    """For a loop that can neither roll nor fail."""
    effects: list[_Effect] = []
    if isinstance(loop.items, model.Range) or not _find(loop.body, [], {}, effects) or not effects:
        return None
    returns = [(tests, what) for tests, what in effects if isinstance(what, model.Return)]
    gathered: dict[Variable, list[tuple[list[Expr], Gathering]]] = {}
    parts = [test for each in effects for test in each.tests]
    for tests, what in effects:
        if isinstance(what, Gathering):
            gathered.setdefault(what.variable, []).append((tests, what))
            parts.append(what.value)
    read = set(model.free_variables(*parts))
    if read & gathered.keys() or returns[1:] or not all(map(_agree, gathered.values())):
        return None
    if returns and {loop.variable, *gathered} & set(model.free_variables(returns[0][1])):
        return None
    listed = build.temporary(loop.items)
    is_name = isinstance(loop.items, model.Local) and loop.items.variable not in gathered
    is_shared = (len(effects) > 1 or adds_dice(loop.items)) and not is_name
    out: list[Statement] = [model.Let(loop.span, listed.variable, loop.items)] * is_shared

    def each(item: Expr, tests: Sequence[Expr] = ()) -> Expr:
        return build.copied(
            build.for_each(loop.variable, listed if is_shared else loop.items, item, tests)
        )

    def ever(tests: Sequence[Expr]) -> Expr:
        return build.fold(Function.ANY, BOOL, each(model.Literal(loop.span, BOOL, True), tests))

    out += (build.when(ever(tests), [what]) for tests, what in returns)
    for variable, changes in gathered.items():
        if changes[0][1].way is Way.ADD:
            for field, added in {what.field: what for _, what in changes}.items():
                shares = (_share(tests, e.value) for tests, e in changes if e.field is field)
                total = build.fold(Function.SUM, INT, each(reduce(build.plus, shares)))
                out.append(added.adding(total))
            continue
        for tests, what in changes:
            target = build.local(variable)
            if what.way is Way.SET:
                out.append(build.when(ever(tests), [model.Assign(loop.span, target, what.value)]))
            elif what.way is Way.JOIN:
                assert isinstance(what.value, model.ListOf)
                out.append(what.adding(each(what.value.items[0], tests)))
            else:
                every = build.plus(build.list_of(build.local(variable)), each(what.value, tests))
                extreme = Function.MAX if what.way is Way.MAX else Function.MIN
                out.append(model.Assign(loop.span, target, build.fold(extreme, INT, every)))
    return out


def _as_a_sum(loop: model.For) -> list[Statement] | None:
    """For a loop that only adds up a list's items at some indexes."""
    match [gathering_of(each) for each in loop.body if not isinstance(each, TELLING)]:
        case [Gathering(way=Way.ADD, value=model.Index(items=model.Local()) as item) as found]:
            if isinstance(loop.items, model.Range) and found.variable not in (
                model.free_variables(item)
            ):
                items = build.for_each(loop.variable, loop.items, item)
                return [found.adding(build.fold(Function.SUM, INT, items))]
    return None


def _find(
    body: Sequence[Statement], tests: list[Expr], lets: dict[Variable, Expr], out: list[_Effect]
) -> bool:
    """Lists what the statements do, unless that is more than to gather or to return."""
    for statement in body:
        if (found := gathering_of(statement)) and is_sure(found.value):
            out.append(_Effect(tests, found._replace(value=build.substituted(found.value, lets))))
        elif isinstance(statement, model.Let) and not statement.variable.mutable:
            if not is_sure(statement.value) or statement.value.type is model.POOL:
                return False
            lets[statement.variable] = build.substituted(statement.value, lets)
        elif isinstance(statement, model.If) and all(is_sure(t) for t, _ in statement.branches):
            failed = list(tests)
            for test, block in statement.branches:
                test = build.substituted(test, lets)
                if not _find(block, [*failed, test], lets, out):
                    return False
                failed = [*failed, build.negation(test)]
            if not _find(statement.otherwise, failed, lets, out):
                return False
        elif isinstance(statement, model.Return):
            if not statement.value or lets.keys() & model.free_variables(statement):
                return False
            out.append(_Effect(tests, statement))
        elif not isinstance(statement, TELLING):
            return False
    return True


def _agree(changes: Sequence[tuple[list[Expr], Gathering]]) -> bool:
    """Whether the changes to one variable give the same in any order."""
    first, *others = (what for _, what in changes)
    if first.way is Way.JOIN:
        return not others and isinstance(first.value, model.ListOf) and len(first.value.items) == 1
    return all(first.commutes_with(each) for each in others)


def _share(tests: Sequence[Expr], amount: Expr) -> Expr:
    for test in reversed(tests):
        amount = model.Conditional(test.span, INT, test, amount, model.Literal(test.span, INT, 0))
    return amount
