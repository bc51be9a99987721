"""What is known of loops: which comprehensions can be plain ones, and what they run over."""

from __future__ import annotations

from collections.abc import Sequence

from rulewright import model
from rulewright.emit.speed.inlining import inlined, is_at_hand
from rulewright.model import Expr, Function
from rulewright.model.building import faces_that_pass

_MOST_CLAUSES = 3  # as Python nests only so many blocks
_LAZY = ("and", "or", "otherwise", "in")
_IN_ORDER = (
    model.Builtin
    | model.Call
    | model.Convert
    | model.Unary
    | model.ListOf
    | model.Get
    | model.Build
)


def leading_comprehensions(statement: model.Statement) -> list[model.Comprehension]:
    """Those that always run, before anything else that could act or fail.

    A loop above the statement does as well for them, without the function that Python 3.11 makes
    and calls for a comprehension.
    """
    found: list[model.Comprehension] = []
    match statement:
        case model.Let(value=first) | model.For(items=first) | model.If(branches=[(first, _), *_]):
            _gather(first, found)
        case model.Return(value=model.Expr() as first):
            _gather(first, found)
        case model.Assign(target=target, value=first) if is_at_hand(target):
            _gather(first, found)
    return found


def _gather(expr: Expr, found: list[model.Comprehension]) -> bool:
    """Gives whether what follows may still be moved above it."""
    if is_at_hand(expr):
        return True
    if count := as_a_count(expr):
        return _gather(count, found)
    if isinstance(expr, model.Comprehension) and len(expr.clauses) <= _MOST_CLAUSES:
        _gather(expr.clauses[0].value, found)
        found.append(expr)
        return True
    parts: Sequence[model.Code] = ()
    if isinstance(expr, model.Binary):
        parts = [expr.left] if expr.operator in _LAZY else [expr.left, expr.right]
    elif isinstance(expr, _IN_ORDER):
        parts = model.children(expr)
    is_clear = all(isinstance(part, Expr) and _gather(part, found) for part in parts)
    return is_clear and _only_combines(expr)


def _only_combines(expr: Expr) -> bool:
    """Whether it can neither act nor fail, once its parts are known."""
    if isinstance(expr, model.Binary):
        return expr.operator in ("+", "-") and expr.type is model.INT
    if isinstance(expr, model.Convert):
        return expr.type is model.INT
    return isinstance(expr, model.ListOf) or (
        isinstance(expr, model.Builtin) and expr.function is Function.LEN
    )


def as_a_count(expr: Expr) -> model.Builtin | None:
    """`len([face for face in faces(pool) if face >= 5])` is `count(pool, 5..)`."""
    match expr:
        case model.Builtin(
            function=Function.LEN,
            arguments=[
                model.Comprehension(
                    clauses=[
                        model.Clause(
                            variable=model.Variable() as face,
                            value=model.Builtin(function=Function.FACES, arguments=[pool]),
                        ),
                        model.Clause(variable=None, value=model.Binary() as test),
                    ],
                    item=model.Local() | model.Literal(),
                )
            ],
        ) if pool.type is model.POOL and is_at_hand(test.left) and is_at_hand(test.right):
            if faces := faces_that_pass(test, face):
                return model.Builtin(expr.span, model.INT, Function.COUNT, [pool, faces])
    return None


def indexed_by(items: Expr) -> Expr | None:
    """The list whose places these are, as `0..len(xs) - 1` are those of `xs`."""
    match inlined(items):
        case model.Range(
            low=model.Literal(value=int(low)),
            high=model.Binary(
                operator="-",
                left=model.Builtin(function=Function.LEN, arguments=[listed]),
                right=model.Literal(value=1),
            ),
        ) if low >= 0 and is_at_hand(listed):
            return listed
    return None


def all_places_of(items: Expr) -> Expr | None:
    """The same, if none is left out."""
    match inlined(items):
        case model.Range(low=model.Literal(value=0), type=model.INTS):
            return indexed_by(items)
    return None


def tail_of(expr: model.Comprehension) -> tuple[Expr, int] | None:
    """The list that it copies from some place on, as `[xs[n] for n in 1..len(xs) - 1]` does."""
    match expr.clauses, expr.item:
        case [
            model.Clause(value=model.Range(low=model.Literal(value=int(start))) as places) as each
        ], model.Index(items=items, index=model.Local(variable=place)) if place is each.variable:
            if (listed := indexed_by(places)) and _is_same(listed, items):
                return (items, start) if items.type == expr.type else None
    return None


def _is_same(first: Expr, second: Expr) -> bool:
    match first, second:
        case model.Get(field=one), model.Get(field=other):
            return one is other and _is_same(first.owner, second.owner)
        case model.Local(variable=one), model.Local(variable=other):
            return one is other
    return False


def is_no_longer(expr: model.Comprehension) -> bool:
    """Whether it is within the limit on lists, being no longer than one that exists."""
    first, *others = expr.clauses
    is_range = isinstance(inlined(first.value), model.Range) and not indexed_by(first.value)
    return not is_range and not any(clause.variable for clause in others)
