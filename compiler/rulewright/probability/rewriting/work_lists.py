"""Puts off the throws in a list that a loop both goes through and adds to, until it comes to them.

The loop then has only to count the dice that are waiting, and the list is only added to.
"""

from __future__ import annotations

from typing import Any

from rulewright import model
from rulewright.model import BOOL, INT, Expr, Function, Statement, Variable
from rulewright.model import building as build
from rulewright.probability.rewriting.gathering import Gathering, Way, gathering_of, written_out


def with_late_throws(body: list[Statement]) -> list[Statement]:
    for at, loop in enumerate(body):
        match loop:
            case model.While(
                test=model.Binary(
                    operator="<",
                    left=model.Local(variable=place),
                    right=model.Builtin(function=Function.LEN, arguments=[model.Local() as items]),
                )
            ) if not model.breaks(loop.body):
                start, first = _start(items.variable, body[:at]), _start(place, body[:at])
                is_whole = first and _is_written(first.value, 0)
                if start and is_whole and (found := _put_off(start, loop, place)):
                    before = [s for e in body[:at] for s in (found[:-1] if e is start else [e])]
                    return with_late_throws([*before, found[-1], *body[at + 1 :]])
    return body


def _start(name: Variable, before: list[Statement]) -> model.Let | None:
    """Its declaration, if nothing has mentioned it since."""
    if name in (each.variable for each in model.find(model.Local, *before)):
        return None
    return next((e for e in before if isinstance(e, model.Let) and e.variable is name), None)


def _put_off(start: model.Let, loop: model.While, place: Variable) -> list[Statement] | None:
    """The list's new declarations, and then the new loop."""
    name, span, die = start.variable, loop.span, _die_of(start.value)
    steps = [at for at, each in enumerate(loop.body) if _is_a_step(each, place)]
    if not (die and steps):
        return None
    one, none = model.Literal(span, INT, 1), model.Literal(span, INT, 0)
    waiting = Gathering(build.temporary(one, mutable=True).variable, Way.ADD, one)
    face = build.temporary(one).variable

    def size(items: Expr) -> Expr:
        return build.fold(Function.LEN, INT, items)

    def changed(code: Any, is_there: bool) -> Any:
        match gathering_of(code) or code:
            case Gathering(variable, Way.JOIN, more) if variable is name:
                if (its := _die_of(more)) and its.faces == die.faces:
                    return waiting.adding(size(changed(more, is_there)))
            case model.Index(items=model.Local() as items, index=model.Local() as index):
                if is_there and items.variable is name and index.variable is place:
                    return build.local(face)
        return build.with_children(code, lambda part: changed(part, is_there))

    body = [changed(each, at < steps[0]) for at, each in enumerate(loop.body)]
    if {name, place} & {*model.free_variables(*body[: steps[0]], *body[steps[0] + 1 :])}:
        return None
    throw = model.Roll(span, model.POOL, model.Dice(span, model.DICE, one, die.faces))
    body[:0] = [
        waiting.adding(model.Literal(span, INT, -1)),
        model.Let(span, face, model.Convert(span, INT, throw)),
        Gathering(name, Way.JOIN, one).adding(build.list_of(build.local(face))),
    ]
    return [
        model.Let(span, waiting.variable, size(start.value)),
        model.Let(span, name, model.ListOf(span, name.type, [])),
        model.While(span, model.Binary(span, BOOL, ">", build.local(waiting.variable), none), body),
    ]


def _die_of(items: Expr) -> model.Dice | None:
    """If each item is a new throw of one sort of die."""
    match written_out(items):
        case model.Builtin(function=Function.FACES, arguments=[model.Roll(dice=model.Dice() as d)]):
            return d
        case model.ListOf(items=[item]) | model.Comprehension(item=item):
            match item:
                case model.Convert(value=model.Roll(dice=model.Dice() as d), type=model.INT):
                    return d if _is_written(d.count, 1) else None
    return None


def _is_a_step(statement: Statement, place: Variable) -> bool:
    match gathering_of(statement):
        case Gathering(variable, Way.ADD, amount):
            return variable is place and _is_written(amount, 1)
    return False


def _is_written(expr: Expr, number: int) -> bool:
    return isinstance(expr, model.Literal) and expr.value == number
