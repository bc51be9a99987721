"""Works out what is asked of a pool, so that it is tracked by that alone."""

from __future__ import annotations

from rulewright import model
from rulewright.model import Expr, Function
from rulewright.probability.ir.demand import ALL, BAG, Demand, Question, join_all, only
from rulewright.probability.ir.routines import BeforeThrow
from rulewright.runtime.limits import _MOST_DICE

KEEPS = Function.KEEP_HIGHEST, Function.KEEP_LOWEST

_MOST_KEEPS = 3  # a loop could add them for ever
_CANNOT_FAIL = model.Literal | model.Local | model.ConstRef | model.ListOf | model.Range


def is_count(expr: Expr) -> bool:
    """Whether it is written as a number of dice that is surely allowed."""
    return isinstance(expr, model.Literal) and expr.value in range(_MOST_DICE + 1)


def asked_by(call: model.Builtin, demand: Demand, before_throw: BeforeThrow) -> Demand:
    """The demand on the pool that a built-in reads, from that on its result."""
    pool, *others = call.arguments
    if call.function in KEEPS:
        asked = before_keeping(demand, call.function is Function.KEEP_HIGHEST, others[0])
    else:
        asked = None if demand is None else _question(call)
    arguments = (e for q, _ in asked for e in q.arguments) if isinstance(asked, frozenset) else ()
    return asked if all(_known_early(before_throw, pool, each) for each in arguments) else BAG


def before_keeping(demand: Demand, highest: bool, count: Expr) -> Demand:
    """The demand on a pool, from that on the dice that are kept of it."""
    if not isinstance(demand, frozenset):
        return demand
    if not demand or any(q.about == "bag" or len(q.keeps) >= _MOST_KEEPS for q, _ in demand):
        return BAG
    return join_all(only(q._replace(keeps=((highest, count), *q.keeps))) for q, _ in demand)


def before_rerolling(demand: Demand, call: model.Builtin) -> Demand:
    """Order matters if only the first few of several faces are thrown again."""
    _, faces, *most = call.arguments
    one_face = isinstance(faces, model.ListOf) and len(faces.items) == 1
    if demand is None:
        return None
    return ALL if demand == ALL or (most and not one_face) else BAG


def _question(call: model.Builtin) -> Demand:
    match call.function, call.arguments:
        case Function.COUNT, [_]:
            return only(Question("size"))
        case Function.COUNT, [_, faces]:
            return only(Question("count", faces))
        case Function.DOUBLES, _:
            return only(Question("doubles"))
        case Function.SETS, _:
            return only(Question("sets"))
        case Function.HIGHEST | Function.LOWEST, _:
            return only(Question("total", keeps=((call.function is Function.HIGHEST, None),)))
    return ALL


def _known_early(before_throw: BeforeThrow, pool: Expr, argument: Expr) -> bool:
    """Whether the argument can be worked out, to the same value, when the pool is rolled."""
    if not all(_cannot_fail(code) for code in model.walk(argument)):
        return False
    while isinstance(pool, model.Builtin) and pool.function is not Function.REROLL:
        pool = pool.arguments[0]
    variables = model.free_variables(argument)
    if not isinstance(pool, model.Local) or pool.variable.mutable:
        return not variables
    defined = before_throw.get(pool.variable, ())
    # A roll that has no name is used in the statement that makes it, before anything can change.
    unnamed = pool.variable.span == pool.span
    return all(each in defined and (unnamed or not each.mutable) for each in variables)


def _cannot_fail(code: model.Code) -> bool:
    match code:
        case model.Get():
            return not code.field.derived
        case model.Binary():
            return code.operator in ("+", "-")
        case model.Unary():
            return True
    return isinstance(code, _CANNOT_FAIL)
