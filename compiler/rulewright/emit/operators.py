"""Writes an operator with two sides."""

from __future__ import annotations

from fractions import Fraction

from rulewright import model
from rulewright.emit.builtins import Writer
from rulewright.emit.charges import is_bulky, is_paid
from rulewright.emit.fragments import AND, COMPARISON, LOOSEST, NOT, OR, PRODUCT, SUM, Python
from rulewright.emit.speed.bounds import may_overflow
from rulewright.model import INT, NUMBER, Expr

_LEVELS = {"or": OR, "and": AND, "+": SUM, "-": SUM, "*": PRODUCT}
_OPPOSITES = {"==": "!=", "!=": "==", "<": ">=", "<=": ">", ">": "<=", ">=": "<", "in": "not in"}
_ON_FRACTIONS = {"+": "_plus", "-": "_minus", "*": "_times"}


def write_opposite(writer: Writer, expr: model.Binary) -> Python | None:
    """A comparison that gives the other answer, if Python has one."""
    if expr.operator in _OPPOSITES and not isinstance(expr.right, model.Range):
        return _compare(writer, expr, _OPPOSITES[expr.operator])
    return None


def write_binary(writer: Writer, expr: model.Binary) -> Python:
    operator, left, right = expr.operator, expr.left, expr.right
    match operator, left, right:
        case "+", model.Dice() as dice, model.Convert(value=bonus) if model.is_int(
            bonus.type
        ) and model.is_pure(bonus):
            return writer.dice(dice, bonus)  # which remembers the sum
        case "-", model.Binary(
            operator="+", left=model.Dice() as dice, right=model.Convert(value=bonus)
        ), model.Convert(value=less) if all(
            model.is_int(each.type) and model.is_pure(each) for each in (bonus, less)
        ):
            return writer.dice(dice, model.Binary(expr.span, INT, "-", bonus, less))
    if operator == "otherwise":
        return _otherwise(writer, expr)
    if operator == "in" and isinstance(right, model.Range):
        return _in_range(writer, left, right)
    if operator in _OPPOSITES:
        return _compare(writer, expr, operator)
    if operator == "/":
        return Python(f"_divide({writer.operand(left, LOOSEST)}, {writer.operand(right, LOOSEST)})")
    if expr.type is NUMBER and not any(
        model.is_int(model.bare(side).type) for side in (left, right)
    ):
        sides = ", ".join(writer.operand(side, LOOSEST) for side in (left, right))
        return Python(f"{_ON_FRACTIONS[operator]}({sides})")
    level = _LEVELS[operator]
    # Of two whole numbers one stays a Fraction, so that the result is one.
    first = writer.write if _is_whole(left) and _is_whole(right) else writer.operand
    text = f"{first(left, level)} {operator} {writer.operand(right, level + (level > AND))}"
    if expr.type is model.TEXT or isinstance(expr.type, model.ListType):
        return Python(f"_short({text})")
    return Python(f"_limited({text})") if may_overflow(expr, writer.strict) else Python(text, level)


def _in_range(writer: Writer, value: Expr, bounds: model.Range) -> Python:
    ends = bounds.low, bounds.high
    # A chain of comparisons would roll the low end first, and the high end only sometimes.
    if not all(end is None or model.is_pure(end) for end in ends):
        given = (writer.write(part) if part else "None" for part in (value, *ends))
        return Python(f"_in_range({', '.join(given)})")
    parts = [writer.operand(part, SUM) for part in (bounds.low, value, bounds.high) if part]
    text = " <= ".join(parts) if len(parts) > 1 else f"{parts[0]} is not None"
    return Python(text, COMPARISON)


def _compare(writer: Writer, expr: model.Binary, operator: str) -> Python:
    if operator in ("==", "!=") and any(map(_is_singleton, (expr.left, expr.right))):
        operator = "is" if operator == "==" else "is not"
    if operator.endswith("in") and isinstance(expr.left.type, model.Kind):
        among = Python(f"_among({writer.all([expr.left, expr.right])})")
        return among if operator == "in" else Python(f"not {among.text}", NOT)
    if sides := _multiplied_out(writer, expr.left, expr.right):
        return Python(f"{sides[0]} {operator} {sides[1]}", COMPARISON)
    left, right = _comparand(writer, expr.left), _comparand(writer, expr.right)
    # Two lists are compared no further than the shorter goes.
    is_short = operator in ("==", "!=") and is_paid(expr.left)
    right = right if is_short else _charged(writer, expr.right, right)
    return Python(f"{left} {operator} {right}", COMPARISON)


def _charged(writer: Writer, expr: Expr, python: str) -> str:
    """Comparing looks at the items of a list, and into them. Values of kinds pay for themselves."""
    if not isinstance(type_ := model.required(expr.type), model.ListType):
        return python
    is_flat = expr.type is type_ and not is_bulky(type_.item)
    return writer.scanned(expr, python).at(SUM) if is_flat else f"_weighed({python})"


def _multiplied_out(writer: Writer, left: Expr, right: Expr) -> tuple[str, str] | None:
    """The sides of a comparison such as `hits > size / 2`, as ints, which are far quicker."""
    for whole, other in (left, right), (right, left):
        match other:
            case model.Binary(operator="/", left=top, right=model.Literal(value=by)) if (
                isinstance(by, int | Fraction) and by > 0 and by.denominator == 1
            ) and all(model.is_int(each.type) or _is_whole(each) for each in (whole, top)):
                sides = f"{writer.operand(whole, PRODUCT)} * {by}", writer.operand(top, SUM)
                return sides if whole is left else sides[::-1]
    return None


def _comparand(writer: Writer, expr: Expr) -> str:
    """An int compares with a scale's value as it is."""
    match expr:
        case model.Convert(type=model.Enum(), value=inner) if model.is_int(inner.type):
            return writer.operand(inner, SUM)
    return writer.operand(expr, SUM)


def _otherwise(writer: Writer, expr: model.Binary) -> Python:
    left = expr.left
    while isinstance(left, model.Get):
        left = left.owner
    if not isinstance(left, model.Local | model.ConstRef):
        return Python(f"_otherwise({writer.write(expr.left)}, lambda: {writer.write(expr.right)})")
    value = writer.write(expr.left)
    return Python(f"{value} if {value} is not None else {writer.write(expr.right)}", LOOSEST)


def _is_whole(expr: Expr) -> bool:
    """Whether it is a `number` that `operand` writes as an int."""
    if expr.type is not NUMBER:
        return False
    if isinstance(expr, model.Literal):
        return isinstance(expr.value, Fraction) and expr.value.denominator == 1
    return isinstance(expr, model.Convert) and model.is_int(expr.value.type)


def _is_singleton(expr: Expr) -> bool:
    """None, or a value of an enum. A scale's value may equal an int."""
    is_enum = isinstance(expr.type, model.Enum) and not expr.type.is_scale
    return expr.type is model.NONE or (is_enum and isinstance(expr, model.Label))
