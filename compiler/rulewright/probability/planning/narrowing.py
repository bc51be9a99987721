"""Works out what is wanted of a roll as soon as it can, so that states need not carry the roll.

In a loop, a run of rolls that has been narrowed so becomes a routine, whose odds are found once.
"""

from __future__ import annotations

from collections.abc import Sequence
from dataclasses import replace
from functools import partial, reduce
from itertools import groupby
from typing import Any

from rulewright import model
from rulewright.model import BOOL, Code, Expr, Function, Statement, Variable
from rulewright.model import building as build
from rulewright.probability.ir.routines import Draw, Look, Op, Repeat, Routine, with_blocks
from rulewright.probability.ir.variables import defined, mentioned, written
from rulewright.probability.rewriting.sureness import is_sure

_ENOUGH_DRAWS = 3  # outside a loop, fewer make few states


def narrowed(body: list[Statement], loop: Repeat | None = None) -> list[Statement]:
    out: list[Statement] = []
    for statement in body:
        innermost = statement if isinstance(statement, Repeat) else loop
        out.append(with_blocks(statement, partial(narrowed, loop=innermost)))
    if sum(map(_is_plain_draw, out)) < _ENOUGH_DRAWS - bool(loop):
        return out
    changing = {each for each in written(loop) if _is_plain(each.type)} if loop else set()
    changing -= {each for statement in out for each in defined(statement) if not each.mutable}
    done: list[Statement] = []
    rest, drawn = list(map(_in_pairs, out)), set[Variable]()
    while rest:
        done.append(statement := rest.pop(0))
        if _is_plain_draw(statement):
            drawn.update(defined(statement))
            lets, rest = _Early(drawn, changing).taken_from(rest)
            done += lets
    return _with_routines(done, changing) if loop else done


class _Early:
    """Finds what could be worked out at once, from the `drawn` variables and others known."""

    def __init__(self, drawn: set[Variable], changing: set[Variable]) -> None:
        self._drawn, self._unknown = drawn, set(changing)
        self._found: dict[Expr, set[Variable]] = {}  # with the drawn variables that each reads
        self._bare: set[Variable] = set()  # those that are needed as they are

    def taken_from(self, body: Sequence[Statement]) -> tuple[list[Statement], list[Statement]]:
        lets: list[Statement] = []
        rest: list[Statement] = []
        for statement in body:
            is_let = isinstance(statement, model.Let) and not statement.variable.mutable
            if is_let and isinstance(statement, model.Let) and self._reads(statement.value):
                lets.append(statement)
                self._drawn.add(statement.variable)
            else:
                self._unknown |= written(statement)
                self._visit(statement)
                rest.append(statement)
        useful = [expr for expr, read in self._found.items() if read - self._bare]
        names = {expr: build.temporary(expr).variable for expr in useful}
        self._drawn.update(names.values())
        lets += (model.Let(expr.span, name, expr) for expr, name in names.items())

        def changed(code: Any) -> Any:
            if code in names:
                return build.local(names[code])
            return code if isinstance(code, Draw) else build.with_children(code, changed)

        return lets, list(map(changed, rest)) if names else rest

    def _reads(self, expr: Expr) -> set[Variable]:
        """The drawn variables in it, if it could be worked out at once."""
        if isinstance(expr, model.Local | model.Literal) or not _is_plain(expr.type):
            return set()
        read = set(model.free_variables(expr))
        is_ready = read & self._drawn and not read & self._unknown and is_sure(expr)
        return read & self._drawn if is_ready else set()

    def _visit(self, code: Code) -> None:
        if isinstance(code, Draw | model.Local):
            self._bare.update(mentioned(code))
        elif isinstance(code, Expr) and (read := self._reads(code)):
            self._found[code] = read
        elif not isinstance(code, model.Choose | model.Odds):
            for child in model.children(code):
                self._visit(child)


def _with_routines(body: list[Statement], changing: set[Variable]) -> list[Statement]:
    def is_steady(statement: Statement) -> bool:
        is_let = isinstance(statement, model.Let) and not statement.variable.mutable
        is_plain = _is_plain_draw(statement) or (is_let and _is_plain(defined(statement)[0].type))
        if is_plain and changing.isdisjoint(mentioned(statement)):
            return True
        changing.update(each for each in defined(statement) if _is_plain(each.type))
        return False

    out: list[Statement] = []
    runs = [(steady, list(run)) for steady, run in groupby(body, is_steady)]
    for at, (steady, run) in enumerate(runs):
        draws = [each for each in run if isinstance(each, Draw)] if steady else []
        later = set(mentioned(*(each for _, more in runs[at + 1 :] for each in more)))
        if draws[1:] and isinstance(run[-1], model.Let) and not later & written(*draws):
            run = [_as_call(run)]
        out += run
    return out


def _as_call(run: list[Statement]) -> Draw:
    span, results = run[0].span, [each for statement in run for each in defined(statement)]
    inner = written(*run)
    parameters = [each for each in dict.fromkeys(mentioned(*run)) if each not in inner]
    origin = model.Rule(span, "part", parameters, result=model.NOTHING, pure=False)
    routine = Routine(parameters, results, [*run, model.Return(span, None)], origin, {})
    return Draw(span, results, Look(Op.CALL, [*map(build.local, parameters)], BOOL, routine))


def _in_pairs(code: Any) -> Any:
    """With `max(a, b, c)` as `max(max(a, b), c)`, and the like, so that a part can be early."""
    if isinstance(code, Draw):
        return code
    code = build.with_children(code, _in_pairs)
    if not isinstance(code, model.Builtin) or code.type is not model.INT:
        return code
    first, *others = items = code.arguments
    items = first.items if isinstance(first, model.ListOf) and not others else items
    if items[2:] and code.function in (Function.MIN, Function.MAX):
        return reduce(lambda one, other: replace(code, arguments=[one, other]), items)
    if items[2:] and code.function is Function.SUM:
        return reduce(lambda one, other: model.Binary(code.span, code.type, "+", one, other), items)
    return code


def _is_plain(type_: model.Type) -> bool:
    return type_ is BOOL or model.is_int(type_) or isinstance(type_, model.Enum)


def _is_plain_draw(statement: Statement) -> bool:
    if not isinstance(statement, Draw) or not isinstance(statement.source, Expr):
        return False
    return all(_is_plain(each.type) and not each.mutable for each in statement.variables)
