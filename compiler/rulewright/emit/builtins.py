"""Writes a call of a built-in."""

from __future__ import annotations

from collections.abc import Iterable
from typing import Protocol, assert_never

from rulewright import model
from rulewright.emit.fragments import ATOM, COMPARISON, LOOSEST, PRODUCT, Python
from rulewright.emit.names import Names
from rulewright.emit.speed.inlining import is_at_hand
from rulewright.emit.speed.loops import as_a_count
from rulewright.model import NUMBER, Function


class Writer(Protocol):
    """What writes the parts."""

    names: Names
    strict: bool
    paid: set[model.Variable]
    pairs: dict[model.Variable, list[str]]

    def fragment(self, expr: model.Expr) -> Python: ...
    def write(self, expr: model.Expr, level: int = LOOSEST) -> str: ...
    def operand(self, expr: model.Expr, level: int) -> str: ...
    def all(self, exprs: Iterable[model.Expr]) -> str: ...
    def listed(self, expr: model.Expr) -> str: ...
    def sized(self, expr: model.Expr) -> str: ...
    def scanned(self, expr: model.Expr, python: str) -> Python: ...
    def sequence(self, expr: model.Expr) -> str: ...
    def dice(self, expr: model.Dice, *bonus: model.Expr) -> Python: ...
    def table(self) -> str: ...


def write_builtin(writer: Writer, expr: model.Builtin) -> Python:
    function, given = expr.function, expr.arguments
    if function is Function.BOARD:
        kind = model.innermost(expr.type)
        assert isinstance(kind, model.Kind)
        return Python(f"{writer.table()}._on_board({writer.names.of(kind)})")
    first, *others = given
    if quick := _shortcut(writer, expr):
        return quick
    match function:
        case Function.ABS | Function.LEN:
            return Python(f"{function}({writer.sized(first)})")
        case Function.ANY | Function.ALL:
            return Python(f"{function}({writer.scanned(first, writer.sized(first)).text})")
        case (
            Function.CLAMP
            | Function.FLOOR
            | Function.CEIL
            | Function.ROUND
            | Function.IS_VARIANT
            | Function.UNMODIFIED
            | Function.ADDITIONS
            | Function.REMAINDER
            | Function.COPIES
            | Function.DIGITS
            | Function.JOIN
            | Function.SIDES
            | Function.SET_FACES
            | Function.AVERAGE
        ):
            return Python(f"_{function}({writer.all(given)})")
        case Function.MIN | Function.MAX:
            values = writer.all(given) if others else f"_filled({writer.write(first)})"
            return Python(f"{function}({values})")
        case Function.SUM if expr.type is NUMBER:
            return Python(f"_sum_of_fractions({writer.write(first)})")
        case Function.SUM:
            return Python(f"_limited(sum({writer.scanned(first, writer.listed(first)).text}))")
        case Function.SORTED:
            return Python(f"_sorted({writer.listed(first)})")
        case Function.FACES:
            return Python(f"{writer.write(first, ATOM)}.faces")
        case Function.HIGHEST | Function.LOWEST | Function.DOUBLES | Function.SETS:
            return Python(f"{writer.write(first, ATOM)}._{function}()")
        case (
            Function.KEEP_HIGHEST
            | Function.KEEP_LOWEST
            | Function.DROP_HIGHEST
            | Function.DROP_LOWEST
        ):
            pool, (verb, end) = writer.write(first, ATOM), str(function).split("_")
            arguments = [*map(writer.write, others), f"highest={end == 'highest'}"]
            return Python(f"{pool}._{verb}({', '.join(arguments)})")
        case Function.COUNT:
            pool = writer.write(first, ATOM)
            return Python(
                f"{pool}._count({writer.sequence(others[0])})" if others else f"len({pool}.faces)"
            )
        case Function.REROLL:
            faces, *most = others
            arguments = [writer.write(first), writer.sequence(faces), *map(writer.write, most)]
            return Python(f"{writer.table()}._reroll({', '.join(arguments)})")
        case Function.D:
            return Python(f"_sized({writer.all(given)})")
        case Function.EXPLODE | Function.AGAIN | Function.EXPLODE_POOL:
            arguments = [writer.all(given[:2]), *map(writer.sequence, given[2:])]
            arguments += ["apart=True"] * (function is Function.AGAIN)
            owner = f"{writer.table()}." if function.random else ""
            return Python(f"{owner}_explode({', '.join(arguments)})")
        case Function.PICK | Function.DRAW:
            return Python(f"{writer.table()}._{function}({writer.all(given)})")
        case Function.CHANCE | Function.MEAN:
            raise AssertionError("The checker makes these `Odds`.")
        case _:
            assert_never(function)


def _shortcut(writer: Writer, expr: model.Builtin) -> Python | None:
    """Plainer Python for some arguments."""
    match expr.function, expr.arguments:
        case Function.LEN, _ if count := as_a_count(expr):
            pool = count.arguments[0]
            if not (isinstance(pool, model.Local) and pool.variable in writer.pairs):
                return writer.fragment(count)
        case Function.FLOOR | Function.CEIL | Function.ROUND, [model.Convert(value=whole)] if (
            model.is_int(whole.type)
        ):
            return writer.fragment(whole)
        case Function.FLOOR, [model.Binary(operator="/", left=left, right=model.Literal(value=by))]:
            if type(by) is int and by and model.is_int(left.type):
                return Python(f"{writer.operand(left, PRODUCT)} // {by}", PRODUCT)
        case Function.FLOOR, [model.Binary(operator="/", left=left, right=right)]:
            if model.is_int(left.type) and model.is_int(right.type):
                return Python(f"_quotient({writer.all([left, right])})")
        case Function.DOUBLES, [model.Local(variable=variable)] if variable in writer.pairs:
            return Python(" == ".join(writer.pairs[variable]), COMPARISON)
        case Function.COUNT, [model.Local(variable=variable) as pool, model.ListOf(items=[face])]:
            if variable in writer.paid:
                return Python(f"{writer.write(pool)}._showing({writer.write(face)})")
        case Function.FACES, [model.Local(variable=variable)] if variable in writer.pairs:
            return Python(f"({', '.join(writer.pairs[variable])})")
        case Function.MIN | Function.MAX, [first, second] if _is_at_hand(first) and _is_at_hand(
            second
        ):
            a, b = writer.write(first), writer.write(second)
            sign = "<" if expr.function is Function.MIN else ">"
            return Python(f"{a} if {a} {sign} {b} else {b}", LOOSEST)
        case Function.MIN | Function.MAX, [_, _] if expr.type is model.INT:
            name = "_lower" if expr.function is Function.MIN else "_higher"
            return Python(f"{name}({writer.all(expr.arguments)})")
        case Function.SORTED, [items, keys]:
            return Python(f"_sorted_by({writer.listed(items)}, {writer.listed(keys)})")
    return None


def _is_at_hand(expr: model.Expr) -> bool:
    """Whether it is so quick to read twice that a test beats a call of `min` or `max`."""
    return model.is_int(expr.type) and is_at_hand(expr)
