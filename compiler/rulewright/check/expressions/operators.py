"""Types the operators."""

from __future__ import annotations

from rulewright import model
from rulewright.check.expressions.dice_traps import warn_of_exploded_match, warn_of_rolled_number
from rulewright.check.scoping.conversion import (
    LIST_HINT,
    NONE_HINT,
    as_rolled,
    common,
    counts_as_int,
    describe,
    is_numeric,
    is_scale,
    list_hint,
    passing_faces,
    unbracketed,
    widened,
)
from rulewright.check.scoping.labels import needs_hint, needs_other_first
from rulewright.check.scoping.optionals import as_declared, present_if
from rulewright.check.scoping.scope import Scope
from rulewright.diagnostics import Code
from rulewright.model import BOOL, DICE, INT, NONE, NOTHING, NUMBER, POOL, TEXT, UNKNOWN, Expr, Type
from rulewright.syntax import tree
from rulewright.syntax.errors import notation


def check_unary(scope: Scope, node: tree.Unary, hint: Type | None) -> Expr:
    if node.operator == "not":
        return model.Unary(node.span, BOOL, "not", scope.check(node.operand, BOOL))
    if node.operator == "roll":
        scope.rolls(node.span, "A roll")
        dice = scope.infer(node.operand, DICE)
        if isinstance(dice, model.Call) and common(dice.type, DICE) is None:
            message = f"`{dice.target.name}` gives {describe(dice.type)}, and not dice to roll."
            fix = dice.span.text
            return scope.world.error(Code.TYPE, node.span, message, "Leave out `roll`.", fix=fix)
        dice = scope.convert(dice, DICE, "What is rolled")
        warn_of_rolled_number(scope, dice)
        return model.Roll(node.span, POOL, dice)
    operand = scope.infer(node.operand)
    type_ = operand.type if operand.type in (DICE, NUMBER) else INT
    return model.Unary(node.span, type_, "-", scope.convert(operand, type_))


def check_binary(scope: Scope, node: tree.Binary, hint: Type | None) -> Expr:
    match node.operator:
        case "and" | "or":
            left = scope.check(node.left, BOOL)
            present = present_if(left, node.operator == "and")
            right = (scope.inner(present) if present else scope).check(node.right, BOOL)
            return model.Binary(node.span, BOOL, node.operator, left, right)
        case "otherwise":
            return _otherwise(scope, node, hint)
        case "in":
            return _membership(scope, node)
        case "+" | "-" | "*" | "/":
            return _arithmetic(scope, node, hint)
    return _comparison(scope, node)


def check_range(scope: Scope, node: tree.Range, hint: Type | None) -> Expr:
    low = node.low and scope.infer(node.low, hint)
    high = node.high and scope.infer(node.high, low.type if low and is_scale(low.type) else hint)
    types = {end.type for end in (low, high) if end}
    item = types.pop() if len(types) == 1 and is_scale(*types) else INT
    ends = [end and scope.convert(end, INT, "The end of a range") for end in (low, high)]
    return model.Range(node.span, model.ListType(item), *ends)


def _mismatch(scope: Scope, node: tree.Binary, left: Expr, right: Expr, verb: str) -> Expr:
    types = (left.type, right.type)
    if UNKNOWN in map(model.innermost, types):
        return scope.world.invalid(node.span)
    hint = None
    if any(isinstance(type_, model.OptionalType) for type_ in types):
        hint = NONE_HINT
    elif DICE in types:
        hint = _dice_hint(scope, node.operator, left, right)
    elif NONE in types:
        hint = "Only an optional value, of a type like `int?`, can be none."
    elif TEXT in types and node.operator == "+":
        hint = 'To put a value in a text, use braces: "costs {price}".'
    between = "by" if node.operator in ("*", "/") else "and"
    message = f"I can't {verb} {describe(left.type)} {between} {describe(right.type)}."
    return scope.world.error(Code.TYPE, node.span, message, hint)


def _dice_hint(scope: Scope, operator: str, left: Expr, right: Expr) -> str:
    dice, other = (left, right) if left.type is DICE else (right, left)
    roll = ""
    if (
        isinstance(other, model.Roll)
        and operator == "*"
        and model.bare(other.dice).type is not DICE
    ):
        other, roll = model.bare(other.dice), "roll "  # as in `roll 2 * d6`
    elif isinstance(left, model.Roll) and operator in ("+", "-"):
        whole = f"roll ({unbracketed(left.dice)} {operator} {right.span.text})"
        return f"`roll` takes only the dice just after it. For more, use brackets: `{whole}`."
    sides = (as_rolled(side) if side.type is DICE else side.span.text for side in (left, right))
    form = f" {operator} ".join(sides)
    if operator == "*" and other.type is not DICE and counts_as_int(model.bare(other).type):
        copies = f"copies({unbracketed(dice)}, {unbracketed(other)})"
        product = f"`{other.span.text} * {as_rolled(dice)}`"
        return (
            f"For that many copies of the dice, write `{roll}{copies}`. "
            f"To multiply what they show, {'write' if scope.may_roll else 'a rule has'} {product}."
        )
    is_several = isinstance(left, model.Dice) and getattr(left.count, "value", None) != 1
    faces = passing_faces(operator, right) if is_several else None
    counted = faces and f"count({as_rolled(left)}, {faces})"
    if not scope.may_roll:
        return notation.for_a_rule(dice.span.text, counted or form)
    hint = f"Dice have to be rolled first: `{form}`."
    return f"{hint} To count the dice that pass, write `{counted}`." if counted else hint


def _joined(
    scope: Scope, node: tree.Binary, type_: Type, left: Expr, right: Expr, sides: Type
) -> model.Binary:
    left, right = scope.convert(left, sides), scope.convert(right, sides)
    return model.Binary(node.span, type_, node.operator, left, right)


def _arithmetic(scope: Scope, node: tree.Binary, hint: Type | None) -> Expr:
    wanted = hint and model.required(hint)
    passed = wanted if is_scale(wanted) or isinstance(wanted, model.ListType) else None
    left = scope.infer(node.left, passed)
    is_list = isinstance(left.type, model.ListType)
    right = scope.infer(node.right, (passed or left.type) if is_list else None)
    adds = node.operator in "+-"
    if is_numeric(left.type) and is_numeric(right.type):
        sides = NUMBER if NUMBER in (left.type, right.type) else INT
        result = _joined(scope, node, NUMBER if node.operator == "/" else sides, left, right, sides)
        if adds and sides is INT and is_scale(left.type) and not is_scale(right.type):
            return model.Convert(node.span, left.type, result)
        return result
    shared = common(left.type, right.type)
    joins = shared is TEXT or isinstance(shared, model.ListType)
    if shared and ((adds and shared is DICE) or (node.operator == "+" and joins)):
        return _joined(scope, node, shared, left, right, shared)
    verb = {"+": "add", "-": "subtract", "*": "multiply", "/": "divide"}[node.operator]
    return _mismatch(scope, node, left, right, verb)


def _comparison(scope: Scope, node: tree.Binary) -> Expr:
    if needs_other_first(scope, node.left, node.right):
        right = scope.infer(node.right)
        left = scope.infer(node.left, right.type)
    else:
        left = scope.infer(node.left)
        right = scope.infer(node.right, left.type)
    if NONE in (left.type, right.type):
        left, right = as_declared(left), as_declared(right)
    shared = common(left.type, right.type)
    if shared is POOL:
        shared = INT
    if shared is None or shared in (UNKNOWN, NOTHING):
        return _mismatch(scope, node, left, right, "compare")
    if node.operator not in ("==", "!="):
        if not is_numeric(shared) and shared is not TEXT:
            return _mismatch(scope, node, left, right, "tell which is greater of")
    elif NONE in (left.type, right.type):
        if not any(isinstance(side.type, model.OptionalType) for side in (left, right)):
            return _mismatch(scope, node, left, right, "compare")
    elif isinstance(shared, model.OptionalType) and is_numeric(shared.item):
        # Numbers of any sort compare as they are, but a roll compares as its total.
        left, right = _as_total(scope, left), _as_total(scope, right)
        return model.Binary(node.span, BOOL, node.operator, left, right)
    elif shared is INT and is_scale(left.type) != is_scale(right.type):
        shared = left.type if is_scale(left.type) else right.type
    test = _joined(scope, node, BOOL, left, right, widened(shared))
    warn_of_exploded_match(scope, test)
    return test


def _as_total(scope: Scope, side: Expr) -> Expr:
    is_pool = model.required(side.type) is POOL
    return scope.convert(side, model.OptionalType(INT)) if is_pool else side


def _membership(scope: Scope, node: tree.Binary) -> Expr:
    if isinstance(node.right, tree.Range):
        left = scope.infer(node.left)
        right = check_range(scope, node.right, left.type if is_scale(left.type) else None)
        left = scope.convert(left, NUMBER if left.type is NUMBER else INT)
        return model.Binary(node.span, BOOL, "in", left, right)
    among_labels = isinstance(node.right, tree.ListOf) and needs_hint(scope, node.right)
    if needs_hint(scope, node.left) and not among_labels:
        right = scope.infer(node.right)
        left = scope.infer(node.left, getattr(right.type, "item", None))
    else:
        left = scope.infer(node.left)
        right = scope.infer(node.right, model.ListType(left.type))
    if isinstance(right.type, model.ListType):
        item = right.type.item
        shared = left.type if item is NOTHING else common(left.type, item)
        if shared is not None and shared is not UNKNOWN:
            left, right = scope.convert(left, shared), scope.convert(right, model.ListType(shared))
            return model.Binary(node.span, BOOL, "in", left, right)
    elif right.type is not UNKNOWN:
        message = f"I expected a list after `in`, but this is {describe(right.type)}."
        return scope.world.error(Code.TYPE, right.span, message, list_hint(right) or LIST_HINT)
    return _mismatch(scope, node, left, right, "use `in` with")


def _otherwise(scope: Scope, node: tree.Binary, hint: Type | None) -> Expr:
    left = as_declared(scope.infer(node.left, hint))
    right = scope.infer(node.right, left.type)
    if not isinstance(left.type, model.OptionalType):
        if model.innermost(left.type) is UNKNOWN:
            return scope.world.invalid(node.span)
        message = f"This is {describe(left.type)}, so it needs no `otherwise`."
        return scope.world.error(Code.TYPE, left.span, message)
    may_lack = right.type is NONE or isinstance(right.type, model.OptionalType)
    item, other = widened(left.type.item), model.required(right.type)
    if is_numeric(item) and is_numeric(other) and (item is POOL or other is NUMBER):
        item = common(item, other) or item
        left = scope.convert(left, model.OptionalType(item))
    type_ = model.OptionalType(item) if may_lack else item
    return model.Binary(node.span, type_, "otherwise", left, scope.convert(right, type_))
