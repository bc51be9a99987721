"""Makes a call of each pass of a loop that rolls, so that the odds of a pass are found once."""

from __future__ import annotations

from collections.abc import Sequence
from typing import Any, NamedTuple

from rulewright import model
from rulewright.model import INT, Expr, Function, Statement, Variable
from rulewright.model import building as build
from rulewright.probability.ir.routines import Randomness, is_collection
from rulewright.probability.rewriting.gathering import Gathering, Way, gathering_of
from rulewright.probability.rewriting.sureness import is_sure


class _Increases(NamedTuple):
    """A call that gives what a pass adds to one target, or a list of what it adds to several."""

    call: model.Call
    targets: list[Gathering]

    def added(self, amounts: Sequence[Expr]) -> list[Statement]:
        return [each.adding(amount) for each, amount in zip(self.targets, amounts, strict=True)]

    def shares(self, row: Variable) -> list[Expr]:
        places = (model.Literal(row.span, INT, at) for at in range(len(self.targets)))
        return [model.Index(row.span, INT, build.local(row), each) for each in places]


def as_calls(loop: model.For) -> list[Statement] | None:
    """If its passes know nothing of each other, they are a comprehension."""
    changes = _changes(loop.body, loop.variable)
    match list(changes.items()):
        case [(last, Gathering(way=Way.JOIN, value=model.ListOf(items=[item])) as joining)]:
            is_read = joining.variable in model.free_variables(*loop.body[:-1], item)
            if is_read or last is not loop.body[-1]:
                return None
            call = build.outlined(loop.body[:-1], item) if loop.body[1:] else item
            return [joining.adding(build.for_each(loop.variable, loop.items, call))]
    if not (found := _increases(loop.body, changes)):
        return None
    passes = build.for_each(loop.variable, loop.items, found.call)
    if not found.targets[1:]:
        return found.added([build.fold(Function.SUM, INT, passes)])
    rows, row = build.temporary(passes).variable, build.temporary(found.call).variable
    columns = (build.for_each(row, build.local(rows), each) for each in found.shares(row))
    totals = [build.fold(Function.SUM, INT, each) for each in columns]
    return [model.Let(loop.span, rows, passes), *found.added(totals)]


def with_a_call(loop: model.While, is_random: Randomness) -> list[Statement] | None:
    """If its rolls depend on only a little of what it changes, the call is given just that."""
    start = next((at for at, each in enumerate(loop.body) if is_random(each)), len(loop.body))
    head, tail = loop.body[:start], loop.body[start:]
    rolls = [each for each in model.walk(*tail) if isinstance(each, model.Roll | model.Call)]
    if sum(map(is_random, rolls)) < 2 or not (changes := _changes(tail)):
        return None
    changed = {each.variable for each in changes.values()}
    outer = set(model.free_variables(*tail))

    def given(code: Any) -> Any:
        if isinstance(code, Expr) and not isinstance(code, model.Local):
            read, is_plain = set(model.free_variables(code)), code.type in (INT, model.BOOL)
            if is_plain and read & changed and read <= outer and is_sure(code):
                name = build.temporary(code)
                head.append(model.Let(code.span, name.variable, code))
                return name
        return build.with_children(code, given)

    for at, statement in enumerate(tail):
        if changes.keys() & model.walk(statement):
            break
        tail[at] = given(statement)
    if not (found := _increases(tail, changes)):
        return None
    row = build.temporary(found.call).variable
    amounts = found.shares(row) if found.targets[1:] else [build.local(row)]
    body = [*head, model.Let(loop.span, row, found.call), *found.added(amounts)]
    return [model.While(loop.span, loop.test, body)]


def _changes(body: Sequence[Statement], *own: Variable) -> dict[model.Code, Gathering]:
    """Each change that it makes outside itself; or none, unless all are gatherings."""
    inside = list(model.walk(*body))
    if model.breaks(body) or any(isinstance(e, model.Return | model.Trigger) for e in inside):
        return {}
    outer = set(model.free_variables(*body)) - set(own)
    found: dict[model.Code, Gathering] = {}
    for code in inside:
        if isinstance(code, model.Assign) and model.root_of(code.target) in outer:
            if not (gathering := gathering_of(code)):
                return {}
            found[code] = gathering
    # A collection may be a heap, which the passes would share.
    read = outer - {each.variable for each in found.values()}
    return {} if any(is_collection(each.type) for each in read) else found


def _increases(
    body: Sequence[Statement], changes: dict[model.Code, Gathering]
) -> _Increases | None:
    if not changes or any(each.way is not Way.ADD for each in changes.values()):
        return None
    targets = {(each.variable, each.field): each for each in changes.values()}
    sums = {key: build.temporary(each.value, INT, True).variable for key, each in targets.items()}

    def apart(code: Any) -> Any:
        if found := changes.get(code):
            return Gathering(sums[found.variable, found.field], Way.ADD, found.value).adding(
                found.value
            )
        return build.with_children(code, apart) if isinstance(code, Statement) else code

    span = body[0].span
    zeros = [model.Let(span, each, model.Literal(span, INT, 0)) for each in sums.values()]
    totals: list[Expr] = [*map(build.local, sums.values())]
    result = model.ListOf(span, model.INTS, totals) if totals[1:] else totals[0]
    call = build.outlined([*zeros, *map(apart, body)], result)
    is_read = any(variable in call.target.parameters for variable, _ in targets)
    return None if is_read else _Increases(call, list(targets.values()))
