"""Finds the uses of a pool or a list that could be answered as soon as it is made."""

from __future__ import annotations

from typing import NamedTuple

from rulewright import model
from rulewright.model import Code, Expr, Function
from rulewright.probability.ir.demand import FOLDS, Fold
from rulewright.probability.ir.routines import Randomness
from rulewright.probability.planning.outline import Outline
from rulewright.probability.planning.pool_questions import KEEPS, cannot_fail, question_of

_GLANCES = Function.COUNT, Function.HIGHEST, Function.LOWEST


class Reader(NamedTuple):
    """A question about a pool, a test for an item, or a list of which only a fold is taken."""

    expr: Expr
    fold: Fold | None = None

    @property
    def is_glance(self) -> bool:
        """Whether it splits a heap in only a few ways."""
        match self.expr:
            case _ if self.fold:
                return self.fold is not Fold.TOTAL
            case model.Builtin(function=function, arguments=[model.Local(), *_]):
                return function in _GLANCES
        return isinstance(self.expr, model.Binary)


def question_at(outline: Outline, use: model.Local) -> Expr | None:
    """What this use is the pool of, if that is a question that can be asked at the throw."""
    outer = outline.parents[use]
    while isinstance(outer, model.Builtin) and outer.function in KEEPS:
        outer = outline.parents[outer]
    if not isinstance(outer, Expr) or not (found := question_of(outer)) or found[0] is not use:
        return None
    return outer if all(is_early(outline, each, use) for each in found[1].arguments) else None


def is_early(outline: Outline, argument: Expr, pool: model.Local) -> bool:
    return cannot_fail(argument) and outline.is_known_with(pool.variable, argument)


def reader_at(outline: Outline, use: model.Local, is_random: Randomness) -> Reader | None:
    if question := question_at(outline, use):
        return Reader(question)
    parents = outline.parents
    items: Code | None = use
    if isinstance(faces := parents[use], model.Builtin) and faces.function is Function.FACES:
        items = faces
    assert items
    match parents[items]:
        case model.Binary(operator="in") as test if test.right is items:
            return Reader(test) if is_early(outline, test.left, use) else None
        case model.Clause(variable=model.Variable()) as clause:
            items = parents[clause]
            assert isinstance(items, model.Comprehension)
            if clause is not items.clauses[0] or not is_a_map(items, is_random):
                return None
            if not outline.is_known_with(use.variable, _without_source(items)):
                return None
    assert isinstance(items, Expr)
    if isinstance(items.type, model.ListType) and (fold := fold_of(outline, items)):
        return Reader(items, fold)
    return None


def fold_of(outline: Outline, items: Expr) -> Fold | None:
    """What is taken of the list, or of a longer one that it is a part of."""
    parent = outline.parents[items]
    while isinstance(parent, model.Binary) and parent.operator == "+":
        parent = outline.parents[parent]
    return FOLDS.get(parent.function) if isinstance(parent, model.Builtin) else None


def is_a_map(expr: model.Comprehension, is_random: Randomness) -> bool:
    """Whether it makes one item or none of each item of one list, without a roll or a choice."""
    parts: list[Code] = [*expr.clauses[1:], expr.item]
    if any(test.variable for test in expr.clauses[1:]) or any(map(is_random, parts)):
        return False
    return not model.find(model.Choose, *parts)


def _without_source(expr: model.Comprehension) -> model.Comprehension:
    first, *tests = expr.clauses
    nothing = model.Clause(first.span, first.variable, model.ListOf(first.span, model.INTS, []))
    return model.Comprehension(expr.span, expr.type, [nothing, *tests], expr.item)
