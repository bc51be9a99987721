"""Dice that are well typed, or nearly, but that seldom do what their author meant."""

from __future__ import annotations

from rulewright import model
from rulewright.check.scoping.conversion import excerpt, is_scale
from rulewright.check.scoping.scope import Scope
from rulewright.diagnostics import Code, Span
from rulewright.model import POOL, Expr, Function

_DIGIT_DICE = (44, 66, 88, 666)


def warn_of_digit_die(scope: Scope, span: Span, sides: int) -> None:
    if sides in _DIGIT_DICE:
        digits = f"digits({len(str(sides))}d{sides % 10})"
        message = f"`d{sides}` is one die with every number from 1 to {sides}."
        hint = (
            f"To read dice as digits, write `{digits}`. If you mean this die, write `d({sides})`."
        )
        fix = digits if span.text == f"d{sides}" else None
        scope.world.report.add(Code.DICE_TRAP, span, message, hint, fix=fix)


def warn_of_rolled_number(scope: Scope, dice: Expr) -> None:
    if not isinstance(dice, model.Convert) or dice.type is not model.DICE:
        return
    number = model.bare(dice)
    message = f"{excerpt(number, 'This')} is a number and not dice, so no die is rolled."
    hint = f"For a die of that size, write `roll d({number.span.text.strip('()')})`."
    if is_scale(number.type):
        assert isinstance(number.type, model.Enum)
        rows = ", ".join(
            f"{each.name} => d{4 + 2 * at}" for at, each in enumerate(number.type.values[:2])
        )
        hint = (
            "Give each step its dice, like "
            f"`table dice_for(step: {number.type}) -> dice {{ {rows} }}`, "
            f"and write `roll dice_for({number.span.text})`."
        )
    scope.world.report.add(Code.DICE_TRAP, dice.span, message, hint)


def warn_of_counted_explosions(scope: Scope, call: model.Builtin) -> None:
    """A die that explodes past the faces to count is no longer among them."""
    if call.function is not Function.COUNT or len(call.arguments) < 2:
        return
    pool, faces = call.arguments
    top = _highest(faces)
    for source in model.find(model.Builtin, *_origins(scope, pool)):
        if source.function in (Function.EXPLODE, Function.EXPLODE_POOL):
            dice = model.find(model.Dice, *_origins(scope, source.arguments[0]))
            if any(max(die.faces) == top for die in dice):
                on = f", on: {source.arguments[2].span.text if source.arguments[2:] else top}"
                message = f"A {top} explodes into a higher face, which this does not count."
                low = faces.span.text.strip("[]").partition("..")[0].partition(",")[0]
                hint = (
                    f"For further dice that count on their own, roll "
                    f"`again({dice[0].span.text}{on})`. "
                    f"To count each die once, however high it goes, count `{low}..`."
                )
                scope.world.report.add(Code.DICE_TRAP, call.span, message, hint)
                return


def warn_of_index_from_end(scope: Scope, items: Expr, index: Expr) -> None:
    match index:
        case model.Literal(value=int(place)) if place < 0 and not isinstance(
            scope.owner, model.Example
        ):
            name = items.span.text if excerpt(items, "") else "…"
            fix = f"len({name}) - {-place}"
            message = "A list is not counted from its end, so this fails when it runs."
            hint = f"Write `{name}[{fix}]`."
            scope.world.report.add(
                Code.FROM_THE_END, index.span, message, hint, fix=None if name == "…" else fix
            )


def pool_advice(scope: Scope, value: Expr) -> str | None:
    """How to keep the dice of a roll that has been totalled."""
    match value:
        case model.Local(variable=variable) if variable.mutable and variable.type is model.INT:
            first = scope.world.values.get(variable)
            if first and model.bare(first).type is POOL:
                return f"To keep the dice in a `var`, write `var {variable.name}: pool = …`."
            return None
        case model.Local(variable=variable) if variable in scope.world.values:
            return pool_advice(scope, scope.world.values[variable])
        case model.Binary(operator="+", left=left, right=right):
            if model.bare(left).type is model.bare(right).type is POOL:
                return f"For one pool of both, write `join({left.span.text}, {right.span.text})`."
    return None


def _origins(scope: Scope, expr: Expr) -> list[Expr]:
    """The expression, and those that gave its locals and constants their values."""
    found = [expr]
    for each in found:
        for part in model.walk(each):
            value = None
            if isinstance(part, model.Local) and part.type in (POOL, model.DICE):
                value = scope.world.values.get(part.variable)
            elif isinstance(part, model.ConstRef) and part.type is model.DICE:
                value = getattr(part.const, "value", None)
            if value and value not in found:
                found.append(value)
    return found


def _highest(faces: Expr) -> object:
    """The highest of some faces, if it is written out."""
    last = faces.high if isinstance(faces, model.Range) else None
    if isinstance(faces, model.ListOf) and faces.items:
        last = faces.items[-1]
    if isinstance(last, model.ConstRef):
        last = getattr(last.const, "value", None)
    return last.value if isinstance(last, model.Literal) else None
