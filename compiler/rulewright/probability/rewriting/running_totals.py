"""Gives an int of its own to what a loop adds up in a list, pool or field, to be capped."""

from __future__ import annotations

from collections.abc import Sequence
from typing import Any

from rulewright import model
from rulewright.model import INT, Expr, Function, Statement, Variable
from rulewright.model import building as build
from rulewright.probability.ir.routines import Randomness, is_collection
from rulewright.probability.rewriting.counting import as_a_length
from rulewright.probability.rewriting.gathering import Gathering, Way, gathering_of, written_out
from rulewright.probability.rewriting.sureness import is_sure


def with_running_totals(body: list[Statement], is_random: Randomness) -> list[Statement]:
    out: list[Statement] = []
    for statement in body:
        is_open = isinstance(statement, model.While) and is_random(statement)
        out += _fields_apart(statement) if is_open else [statement]
    if not any(type(each) is model.Let and is_collection(each.variable.type) for each in out):
        return out
    loops = [each for each in model.find(model.While, *out) if is_random(each)]
    lists = {each.variable for each in filter(None, map(_joining, model.walk(*loops)))}
    for at, statement in reversed([*enumerate(out)]):
        if isinstance(statement, model.Let) and statement.variable in lists:
            rest = out[at + 1 :]
            out[at:] = _without_the_list(statement, rest) or _from_its_loop(statement, rest)
    return out


def _from_its_loop(start: model.Let, rest: list[Statement]) -> list[Statement]:
    """Until then, it may be put to any use."""
    at = next((at for at, each in enumerate(rest) if model.find(model.While, each)), 0)
    as_it_is = model.Let(start.span, start.variable, build.local(start.variable))
    return [start, *rest[:at], *(_without_the_list(as_it_is, rest[at:]) or rest[at:])]


def _joining(code: model.Code) -> Gathering | None:
    """If it adds to a list or a pool."""
    match code:
        case model.Assign(
            target=model.Local(variable=name),
            value=model.Builtin(function=Function.JOIN, arguments=[first, second]),
        ):
            for old, new in (first, second), (second, first):
                if model.is_local(old, name):
                    return Gathering(name, Way.JOIN, new)
    found = gathering_of(code)
    return found if found and found.way is Way.JOIN else None


def _fields_apart(loop: Statement) -> list[Statement]:
    """They go back into their records when it ends."""
    changes = [e for e in map(gathering_of, model.find(model.Assign, loop)) if e and e.field]
    outer = model.free_variables(loop) if changes else []
    names = {
        (each.variable, each.field): build.temporary(each.value, INT, mutable=True)
        for each in changes
        if each.field and each.variable in outer and not isinstance(each.value, model.Unary)
    }
    records, read_whole = {record for record, _ in names}, set[Variable]()

    def changed(code: Any) -> Any:
        match code:
            case model.Return():
                return code
            case model.Get(owner=model.Local(variable=record)) if not code.field.derived:
                return build.copied(names.get((record, code.field), code))
            case model.Local():
                read_whole.add(code.variable)
        return build.with_children(code, changed)

    if not names or any(model.has_conditions(each.type) for each in records):
        return [loop]
    apart = changed(loop)
    if records & read_whole:
        return [loop]

    def places() -> list[tuple[Expr, model.Local]]:
        return [
            (model.Get(loop.span, INT, build.local(record), field), build.local(name.variable))
            for (record, field), name in names.items()
        ]

    def stores() -> list[Statement]:
        return [model.Assign(loop.span, place, name) for place, name in places()]

    def storing(block: list[Statement]) -> list[Statement]:
        return [s for e in block for s in ([*stores(), e] if type(e) is model.Return else [e])]

    loads = [model.Let(loop.span, name.variable, place) for place, name in places()]
    return [*loads, *build.in_each_block([apart], storing), *stores()]


def _without_the_list(start: model.Let, rest: Sequence[Statement]) -> list[Statement] | None:
    """If it is only added to, and read for sums, lengths, what is in it and its last item."""
    name, span = start.variable, start.span

    def by_lengths(code: Any) -> Any:
        is_asked = (test := as_a_length(code)) and _adds_up(test.left, name)
        return test if is_asked else build.with_children(code, by_lengths)

    rest = [*map(by_lengths, rest)]
    known = {name, *(each for each in model.free_variables(*rest) if not each.mutable)}
    readers = [
        each
        for each in model.find(Expr, *rest)
        if (_adds_up(each, name) or _is_last(each, name)) and known >= {*model.free_variables(each)}
    ]
    totals = {each: build.temporary(each, mutable=True).variable for each in readers}
    parts = [written_out(start.value)]

    def taken_in(part: Expr, is_first: bool) -> list[Statement]:
        out: list[Statement] = []
        if not is_sure(part):
            out.append(model.Let(span, (held := build.temporary(part)).variable, part))
            part = held
        for reader, total in totals.items():
            value = build.substituted(reader, {name: part})
            if is_first:
                out.append(model.Let(span, total, value))
            else:
                value = build.plus(build.local(total), value) if _adds_up(reader, name) else value
                out.append(model.Assign(span, build.local(total), value))
        return out

    def adding(block: list[Statement]) -> list[Statement]:
        out: list[Statement] = []
        for each in block:
            if (found := _joining(each)) and found.variable is name:
                parts.append(found.value)
                out += taken_in(found.value, is_first=False)
            else:
                out.append(each)
        return out

    def changed(code: Any) -> Any:
        return build.local(totals[code]) if code in totals else build.with_children(code, changed)

    body = [*map(changed, build.in_each_block([*rest], adding))]
    if name in model.free_variables(*body):
        return None
    is_never_empty = all(isinstance(each, model.ListOf) and each.items for each in parts)
    if not is_never_empty and any(_is_last(each, name) for each in readers):
        return None
    return [*taken_in(start.value, is_first=True), *body]


def _adds_up(expr: Expr, name: Variable) -> bool:
    """Whether it reads the list once, and of two lists together is the sum of that of each."""
    match expr:
        case model.Builtin(function=Function.SUM | Function.LEN, arguments=[items], type=model.INT):
            source = items.clauses[0].value if isinstance(items, model.Comprehension) else items
            if isinstance(source, model.Builtin) and source.function is Function.FACES:
                source = source.arguments[0]
        case model.Builtin(function=Function.COUNT, arguments=[source, *_]):
            pass
        case model.Convert(value=source, type=model.INT) if source.type is model.POOL:
            pass
        case _:
            return False
    uses = [each for each in model.find(model.Local, expr) if each.variable is name]
    return uses == [source] and is_sure(expr)


def _is_last(expr: Expr, name: Variable) -> bool:
    match expr:
        case model.Index(
            items=model.Local(variable=own),
            index=model.Binary(
                operator="-",
                left=model.Builtin(function=Function.LEN, arguments=[model.Local(variable=its)]),
                right=model.Literal(value=1),
            ),
        ):
            return own is its is name
    return False
