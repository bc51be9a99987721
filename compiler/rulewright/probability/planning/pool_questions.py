"""Works out what is asked of a pool, so that it is tracked by that alone."""

from __future__ import annotations

from rulewright import model
from rulewright.model import Expr, Function
from rulewright.probability.ir.demand import (
    ALL,
    BAG,
    HIGHEST,
    LOWEST,
    Demand,
    Fold,
    Keep,
    Place,
    Question,
    join_all,
    only,
)
from rulewright.probability.ir.routines import BeforeThrow
from rulewright.runtime.limits import _MOST_DICE

KEEPS = Function.KEEP_HIGHEST, Function.KEEP_LOWEST, Function.DROP_HIGHEST, Function.DROP_LOWEST

_MOST_KEEPS = 3  # a loop could add them for ever
_CANNOT_FAIL = (
    model.Literal | model.Local | model.ConstRef | model.ListOf | model.Range | model.Unary
)
_PLAIN = {
    Function.COUNT: Question("size"),
    Function.DOUBLES: Question("doubles"),
    Function.HIGHEST: HIGHEST,
    Function.LOWEST: LOWEST,
}
_OF_FACES = {
    Fold.LENGTH: Question("size"),
    Fold.TOTAL: Question("total"),
    Fold.MOST: HIGHEST,
    Fold.LEAST: LOWEST,
    Fold.BAG: Question("values"),
}
_SIZE = only(Question("size"))


def is_count(expr: Expr) -> bool:
    """Whether it is written as a number of dice that is surely allowed."""
    return isinstance(expr, model.Literal) and expr.value in range(_MOST_DICE + 1)


def keep_of(call: model.Builtin) -> Keep:
    count = call.arguments[1] if call.arguments[1:] else model.Literal(call.span, model.INT, 1)
    is_known = isinstance(count, model.Literal) and is_count(count)
    return Keep(call.function, vars(count)["value"] if is_known else count)


def question_of(expr: Expr) -> tuple[Expr, Question] | None:
    """The pool and the question, if it reads one number or truth off a pool."""
    match expr:
        case model.Convert(value=pool) if pool.type is model.POOL:
            question = Question("total")
        case model.Builtin(function=Function.COUNT, arguments=[pool, faces]):
            question = Question("count", faces)
        case model.Builtin(function=function, arguments=[pool]) if function in _PLAIN:
            question = _PLAIN[function]
        case _:
            return None
    while isinstance(pool, model.Builtin) and pool.function in KEEPS:
        if not isinstance((keep := keep_of(pool)).dice, int):
            break
        pool, question = pool.arguments[0], question.after(keep)
    return pool, question


def asked_by(call: model.Builtin, demand: Demand) -> Demand:
    """The demand on the pool that a built-in reads, from that on its result."""
    function, parts = (
        call.function,
        [k for k, _ in demand] if isinstance(demand, frozenset) else None,
    )
    if function is Function.JOIN:
        return _before_joining(demand)
    if demand is None:
        return None
    if function in KEEPS:
        return before_keeping(demand, keep_of(call))
    if function is Function.COUNT and call.arguments[1:]:
        return only(Question("count", call.arguments[1]))
    if function in _PLAIN:
        return only(_PLAIN[function])
    if function is Function.SIDES:
        return only(Question("sides"))
    if function in (Function.SETS, Function.SET_FACES):
        tops = [k.number + 1 if isinstance(k, Place) else None for k in parts or [None]]
        top = None if None in tops else max(filter(None, tops))
        if function is Function.SETS:
            return only(Question("sets", top=1 if parts == [Fold.MOST] else top))
        return only(Question("set_faces", top=top) if top else Question("values"))
    if function is Function.FACES and parts is not None and all(k in _OF_FACES for k in parts):
        return join_all([_SIZE, *(only(_OF_FACES[each]) for each in parts)])
    return ALL


def in_rising_order(demand: Demand) -> Demand:
    """The demand on a pool whose sorted faces are read at fixed places, or None if they are not."""
    if not isinstance(demand, frozenset) or not all(isinstance(k, Place) for k, _ in demand):
        return None
    lowest = (Keep(Function.KEEP_LOWEST, place.number + 1) for place, _ in demand)
    return join_all([_SIZE, *(only(HIGHEST.after(keep)) for keep in lowest)])


def before_keeping(demand: Demand, keep: Keep) -> Demand:
    """The demand on a pool, from that on the dice that are kept of it."""
    if not isinstance(demand, frozenset):
        return demand
    if not demand or any(len(q.keeps) >= _MOST_KEEPS for q, _ in demand):
        return BAG
    return join_all(only(question.after(keep)) for question, _ in demand)


def before_rethrowing(demand: Demand, call: model.Builtin) -> Demand:
    """Order matters if only the first few of several faces are thrown again."""
    if not isinstance(demand, frozenset):
        return demand
    match call.function, call.arguments:
        case Function.REROLL, [_, faces, _] if not (
            isinstance(faces, model.ListOf) and len(faces.items) == 1
        ):
            return ALL
        case Function.REROLL, [_, faces, *_] if all(_is_counting(each) for each, _ in demand):
            return join_all([demand, only(Question("count", faces)), only(Question("rough_bag"))])
    return BAG


def _is_counting(question: Question) -> bool:
    return question.about in ("count", "size", "rough_bag") and not question.keeps


def _before_joining(demand: Demand) -> Demand:
    """On each of the two pools. Their sizes decide whether it fails."""
    if not isinstance(demand, frozenset):
        return demand or _SIZE
    return join_all([_SIZE, *(only(_of_each(question)) for question, _ in demand)])


def _of_each(question: Question) -> Question:
    """The best few of two pools are among the best few of each."""
    if question in (HIGHEST, LOWEST):
        return question
    if (question.about == "total" and not question.keeps) or _is_counting(question):
        return question
    if question.about in ("bag", "rough_bag", "sides"):
        return Question("bag")
    first = question.keeps[:1]
    return Question("values", keeps=first if first and first[0].function in KEEPS[:2] else ())


def known_early(asked: Demand, pool: Expr, before_throw: BeforeThrow) -> Demand:
    """A question stands if its arguments have the same values when the pool is rolled."""
    arguments = [e for q, _ in asked for e in q.arguments] if isinstance(asked, frozenset) else []
    if not arguments:
        return asked
    while isinstance(pool, model.Builtin) and pool.function in (*KEEPS, Function.JOIN):
        pool = pool.arguments[0]
    defined, unnamed = set[model.Variable](), False
    if isinstance(pool, model.Local) and not pool.variable.mutable:
        defined = before_throw.get(pool.variable, defined)
        # A roll with no name is used in the statement that makes it, before anything changes.
        unnamed = pool.variable.span == pool.span
    variables = model.free_variables(*arguments)
    is_early = all(each in defined and (unnamed or not each.mutable) for each in variables)
    return asked if is_early and all(map(cannot_fail, arguments)) else BAG


def cannot_fail(code: model.Code) -> bool:
    match code:
        case model.Get():
            safe = not code.field.derived
        case model.Binary():
            safe = code.operator in ("+", "-")
        case _:
            safe = isinstance(code, _CANNOT_FAIL)
    return safe and all(map(cannot_fail, model.children(code)))
