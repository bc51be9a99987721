"""Where a number is known to stay within its bounds, so that no code need check it."""

from __future__ import annotations

from rulewright import model
from rulewright.model import INT, NUMBER, Expr

_SMALL_FACTOR = 1000
_SMALL_STEP = 2**32  # a loop can't add this often enough to pass the limit on integers


def may_overflow(expr: model.Binary, strict: bool) -> bool:
    if expr.type is not INT:
        return expr.type is NUMBER
    grows = expr.operator == "*" and not (_is_small(expr.left) or _is_small(expr.right))
    return grows or (strict and not _is_tame(expr))


def may_grow(expr: model.Expr) -> bool:
    """Whether assigning this over and over could pass the limit on integers."""
    if expr.type is not model.INT:
        return False
    match expr:
        case model.Binary(operator="+" | "-", right=model.Literal(value=int(step))):
            return abs(step) > _SMALL_STEP
    return isinstance(expr, model.Binary | model.Call | model.Conditional)


def is_within(value: Expr, bounds: model.IntRange) -> bool:
    """Whether it has been held above the only bound, as a field that stops at one is."""
    match value:
        case model.Builtin(
            function=model.Function.MAX, arguments=[model.Literal(value=int(least)), _]
        ):
            return bounds.high is None and least in bounds
    return False


def _is_small(expr: Expr) -> bool:
    expr = expr.const.value if isinstance(expr, model.ConstRef) else expr
    return (
        isinstance(expr, model.Literal)
        and isinstance(expr.value, int)
        and abs(expr.value) <= _SMALL_FACTOR
    )


def _is_tame(expr: Expr) -> bool:
    """Whether this arithmetic is on small numbers alone."""
    if isinstance(expr, model.Binary):
        return _is_tame(expr.left) and _is_tame(expr.right)
    ends = (expr.type.low, expr.type.high) if isinstance(expr.type, model.IntRange) else (None,)
    return _is_small(expr) or all(end is not None and abs(end) <= _SMALL_FACTOR for end in ends)
