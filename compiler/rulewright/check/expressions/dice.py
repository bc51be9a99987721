"""Types dice as they are written."""

from __future__ import annotations

from rulewright import model
from rulewright.check.expressions.dice_traps import warn_of_digit_die, warn_of_step_as_size
from rulewright.check.scoping.scope import Scope
from rulewright.diagnostics import Code, Span
from rulewright.model import DICE, INT, Expr, Function
from rulewright.runtime.dice import _FUDGE
from rulewright.runtime.limits import _MOST_DICE, _MOST_SIDES
from rulewright.syntax import tree


def check_dice(scope: Scope, node: tree.Dice) -> Expr:
    if isinstance(node.sides, tree.Expr):
        return sized_dice(scope, node.span, node.count, node.sides)
    count = _count(scope, node.span, node.count)
    if isinstance(node.sides, int):
        warn_of_digit_die(scope, node.span, node.sides)
        return model.Dice(node.span, DICE, count, range(1, node.sides + 1))
    return model.Dice(node.span, DICE, count, _FUDGE if node.sides is None else tuple(node.sides))


def sized_dice(scope: Scope, span: Span, written: tree.Expr | None, size: tree.Expr) -> Expr:
    count = _count(scope, span, written) if written else model.Literal(span, INT, 1)
    sides = scope.check(size, INT, "The size of a die")
    warn_of_step_as_size(scope, sides)
    match sides:
        case model.Literal(value=int(number)) if 1 <= number <= _MOST_SIDES:
            return model.Dice(span, DICE, count, range(1, number + 1))
    return model.Builtin(span, DICE, Function.D, [count, sides])


def _count(scope: Scope, span: Span, written: tree.Expr) -> Expr:
    count = scope.check(written, INT, "The number of dice")
    match count:
        case model.Literal(value=int(number)) if number > _MOST_DICE:
            message = f"That is {number:,} dice in one pool; the limit is {_MOST_DICE:,}."
            return scope.world.error(Code.LIMIT, span, message)
    return count
