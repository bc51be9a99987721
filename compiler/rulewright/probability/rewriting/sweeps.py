"""Joins the loops that go over the faces of one pool, so that each face is dealt with once."""

from __future__ import annotations

from collections.abc import Sequence
from dataclasses import replace
from typing import Any

from rulewright import model
from rulewright.model import BOOL, INT, Code, Expr, Statement, Variable
from rulewright.probability.ir.routines import is_collection
from rulewright.probability.ir.variables import written
from rulewright.probability.rewriting import building as build
from rulewright.probability.rewriting.gathering import Gathering, gathering_of
from rulewright.probability.rewriting.sureness import is_sure

_Uses = dict[Variable, Gathering | None]  # how each is gathered into, if that is its only use


def with_one_sweep(body: list[Statement]) -> list[Statement]:
    """The very same list, if it has no two loops to join."""
    out: list[Statement] = []
    joined = False
    for statement in [each for whole in body for each in _laid_bare(whole)]:
        if _is_sweep(statement) and _join(out, statement):
            joined = True
        else:
            out.append(statement)
    return out if joined else body


def _is_sweep(code: Code) -> bool:
    """Whether it goes over a range, and looks at a pool or a list meanwhile."""
    match code:
        case model.For(items=items) | model.Comprehension(clauses=[model.Clause(value=items), *_]):
            is_range = isinstance(items, model.Range) and items.type == model.INTS
            return is_range and bool(_collections(code))
    return False


def _collections(code: Code) -> set[Variable]:
    return {each for each in model.free_variables(code) if is_collection(each.type)}


def _laid_bare(statement: Statement) -> list[Statement]:
    """Each sweep in an expression, or in a rule that it calls, becomes a loop before it."""
    before: list[Statement] = []
    unsettled = written(statement)

    def bared(code: Any) -> Any:
        is_own = isinstance(code, model.Comprehension) and _is_sweep(code)
        is_found = is_own or (isinstance(code, model.Call) and _calls_a_sweep(code))
        if is_found and is_sure(code) and unsettled.isdisjoint(model.free_variables(code)):
            lines, result = _as_loop(code) if is_own else _inlined(code)
            before.extend(lines)
            return result
        return build.with_children(code, bared)

    statement = bared(statement)
    return [*before, statement]


def _as_loop(expr: model.Comprehension) -> tuple[list[Statement], Expr]:
    span, items = expr.span, build.temporary(expr, mutable=True).variable
    longer = build.plus(build.local(items), model.ListOf(span, expr.type, [expr.item]))
    inner: Statement = model.Assign(span, build.local(items), longer)
    for clause in reversed(expr.clauses):
        if clause.variable:
            inner = model.For(span, clause.variable, clause.value, [inner])
        else:
            inner = build.when(clause.value, [inner])
    return [model.Let(span, items, model.ListOf(span, expr.type, [])), inner], build.local(items)


def _calls_a_sweep(call: model.Call) -> bool:
    """Whether the rule could stand in its place, and has a sweep of something that it is given."""
    rule = call.target
    if not isinstance(rule, model.Rule) or model.find(model.Return, *rule.body) != rule.body[-1:]:
        return False
    pairs = zip(rule.parameters, call.arguments, strict=True)
    given = [(each, value) for each, value in pairs if is_collection(each.type)]
    if not given or any(
        each.mutable or not isinstance(value, model.Local) for each, value in given
    ):
        return False
    inside = model.walk(*rule.body)
    return any(_is_sweep(e) or (isinstance(e, model.Call) and _calls_a_sweep(e)) for e in inside)


def _inlined(call: model.Call) -> tuple[list[Statement], Expr]:
    names: dict[Variable, Variable] = {}
    body: list[Statement] = []
    for parameter, value in zip(call.target.parameters, call.arguments, strict=True):
        if isinstance(value, model.Local) and not parameter.mutable:
            names[parameter] = value.variable
        else:
            body.append(
                model.Let(call.span, names.setdefault(parameter, replace(parameter)), value)
            )

    def renamed(code: Any) -> Any:
        copy = build.with_children(code, renamed)
        if isinstance(getattr(copy, "variable", None), Variable):
            copy.variable = names.setdefault(copy.variable, replace(copy.variable))
        return copy

    *lines, last = (renamed(each) for each in call.target.body if not isinstance(each, model.Step))
    result = build.temporary(call)
    body += [*lines, model.Let(call.span, result.variable, last.value)]
    return [each for statement in body for each in _laid_bare(statement)], result


def _join(out: list[Statement], second: Statement) -> bool:
    """Moves the loop up into the last one like it, with whatever it needs from in between."""
    assert isinstance(second, model.For)
    pools = _collections(second)
    places = [at for at, e in enumerate(out) if _is_sweep(e) and pools & _collections(e)]
    if not places or not _is_movable(second):
        return False
    first, *between = out[places[-1] :]
    assert isinstance(first, model.For)
    # What has been gathered too early would be seen after a `break`, or a handler's `return`.
    leaves = model.breaks([*first.body, *between])
    leaves = leaves or not all(each.value for each in model.find(model.Return, first, *between))
    if leaves or not (items := _covering(first.items, second.items)):
        return False
    moved: list[Statement] = []
    staying: list[Statement] = []
    for statement in between:
        is_free = _is_movable(statement) and _commute([statement], [first, *staying])
        (moved if is_free else staying).append(statement)
    if not _commute([second], [first, *staying]):
        return False
    face = build.local(first.variable)
    passes = [
        *_only_in(first.items, items, face, first.body),
        *_only_in(second.items, items, face, _with_face(second, face)),
    ]
    out[places[-1] :] = [*moved, model.For(first.span, first.variable, items, passes), *staying]
    return True


def _with_face(loop: model.For, face: Expr) -> list[Statement]:
    def changed(part: Expr) -> Expr:
        return build.substituted(part, {loop.variable: face})

    return [build.with_parts(each, changed) for each in loop.body]


def _only_in(own: Expr, items: Expr, face: Expr, body: list[Statement]) -> list[Statement]:
    if _ends(own) == _ends(items):
        return body
    return [build.when(model.Binary(own.span, BOOL, "in", build.copied(face), own), body)]


def _ends(items: Expr) -> list[Any]:
    """Of a range: each a number, a variable, or else something that equals no other."""
    return [
        end.value if isinstance(end, model.Literal) else getattr(end, "variable", end)
        for end in model.children(items)
    ]


def _covering(first: Expr, second: Expr) -> Expr | None:
    one, other = _ends(first), _ends(second)
    if one == other:
        return first
    if not all(type(each) is int for each in (*one, *other)):
        return None
    ends = min(one[0], other[0]), max(one[1], other[1])
    return model.Range(first.span, first.type, *(model.Literal(first.span, INT, e) for e in ends))


def _is_movable(statement: Statement) -> bool:
    leaves = any(isinstance(each, model.Return | model.Break) for each in model.walk(statement))
    return is_sure(statement) and not leaves


def _commute(some: Sequence[Statement], others: Sequence[Statement]) -> bool:
    """Whether neither changes what the other uses, but to gather into it in the same way."""
    one, other, changed = _uses(some), _uses(others), written(*some, *others)
    for variable in one.keys() & other.keys():
        first, second = one[variable], other[variable]
        if variable in changed and not (first and second and first.commutes_with(second)):
            return False
    return True


def _uses(body: Sequence[Statement]) -> _Uses:
    uses: _Uses = {}
    pending: list[Code] = [*body]
    for code in pending:
        if found := gathering_of(code):
            earlier = uses.setdefault(found.variable, found)
            uses[found.variable] = earlier if earlier and earlier.commutes_with(found) else None
            pending.append(found.value)
        else:
            if isinstance(code, model.Local | model.Let):
                uses[code.variable] = None
            pending += model.children(code)
    return uses
