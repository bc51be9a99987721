"""Sees that a loop which throws a die until it has so many different faces is a `draw`."""

from __future__ import annotations

from rulewright import model
from rulewright.model import BOOL, INT, Expr, Function, Statement, Variable
from rulewright.model import building as build
from rulewright.probability.rewriting.gathering import Gathering, Way, gathering_of
from rulewright.probability.rewriting.sureness import is_sure


def as_a_draw(loop: model.While) -> list[Statement] | None:
    """Its last statement adds the draw to the list, which has to have been empty."""
    body = [each for each in loop.body if not isinstance(each, model.Step)]
    match loop.test, body:
        case model.Binary(
            operator="<",
            left=model.Builtin(function=Function.LEN, arguments=[model.Local(variable=hand)]),
            right=size,
        ), [
            model.Let(variable=card, value=throw),
            model.If(branches=[(test, [adding])], otherwise=[]),
        ]:
            deck = _faces_of(model.bare(throw))
            is_steady = (
                size.type is INT and is_sure(size) and hand not in model.free_variables(size)
            )
            if deck and is_steady and _is_new(test, card, hand) and _adds(adding, card, hand):
                return _drawing(hand, deck, size, throw)
    return None


def _faces_of(throw: Expr) -> range | None:
    match throw:
        case model.Roll(dice=model.Dice(count=model.Literal(value=1), faces=range() as faces)):
            return faces
    return None


def _is_new(test: Expr, card: Variable, hand: Variable) -> bool:
    match test:
        case model.Unary(operator="not", operand=model.Binary(operator="in") as among):
            return _is(among.left, card) and _is(among.right, hand)
    return False


def _adds(statement: Statement, card: Variable, hand: Variable) -> bool:
    match gathering_of(statement):
        case Gathering(variable, Way.JOIN, model.ListOf(items=[item])):
            return variable is hand and hand.type == model.INTS and _is(item, card)
    return False


def _is(expr: Expr, variable: Variable) -> bool:
    """Perhaps as the total of its one die."""
    expr = expr.value if isinstance(expr, model.Convert) and expr.type is INT else expr
    return model.is_local(expr, variable)


def _drawing(hand: Variable, deck: range, size: Expr, throw: Expr) -> list[Statement]:
    span = size.span
    none, most, *ends = (model.Literal(span, INT, n) for n in (0, len(deck), deck[0], deck[-1]))
    cards = model.Range(span, model.INTS, *ends)
    count = model.Builtin(span, INT, Function.MAX, [none, size])
    drawn = model.Builtin(span, model.INTS, Function.DRAW, [cards, count])
    out: list[Statement] = []
    if not (isinstance(size, model.Literal) and size.value in range(len(deck) + 1)):
        for_ever = model.While(span, model.Literal(span, BOOL, True), [model.Evaluate(span, throw)])
        out.append(build.when(model.Binary(span, BOOL, ">", build.copied(size), most), [for_ever]))
    return [*out, model.Assign(span, build.local(hand), build.plus(build.local(hand), drawn))]
