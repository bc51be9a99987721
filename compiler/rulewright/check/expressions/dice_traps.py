"""Dice that are well typed, or nearly, but that seldom do what their author meant."""

from __future__ import annotations

from rulewright import model
from rulewright.check.expressions.known_dice import dice_in, faces_in
from rulewright.check.scoping.conversion import (
    dashed_range,
    die_named,
    excerpt,
    is_scale,
    steps_hint,
    unbracketed,
)
from rulewright.check.scoping.scope import Scope
from rulewright.diagnostics import Code, Span
from rulewright.model import DICE, POOL, Expr, Function
from rulewright.runtime.dice import _Die, _faces_written

_DIGIT_DICE = (44, 66, 88, 666)


def warn_of_digit_die(scope: Scope, span: Span, sides: int) -> None:
    if sides in _DIGIT_DICE:
        digits = f"digits({len(str(sides))}d{sides % 10})"
        message = f"`d{sides}` is one die with every number from 1 to {sides}."
        hint = (
            f"To read dice as digits, write `{digits}`. If you mean this die, write `d({sides})`."
        )
        fix = digits if span.text == f"d{sides}" else None
        _warn(scope, span, message, hint, fix)


def warn_of_rolled_number(scope: Scope, dice: Expr) -> None:
    if isinstance(dice, model.Convert) and dice.type is DICE:
        number = model.bare(dice)
        message = f"{excerpt(number, 'This')} is a number and not dice, so no die is rolled."
        hint = f"For a die of that size, write `d({unbracketed(number)})`."
        if isinstance(number, model.Call):
            hint += " If it does its own rolling, leave out `roll`."
        hint = pool_advice(scope, number) or hint
        _warn(scope, dice.span, message, steps_hint(number) if is_scale(number.type) else hint)


def warn_of_range_as_dice(scope: Scope, span: Span) -> None:
    """Some books give a roll as what it can come to."""
    if ends := dashed_range(span.text.strip()):
        low, high = map(int, ends.split(".."))
        dice = f"d{high - low + 1}" + (f" + {low - 1}" if low > 1 else " - 1" * (low == 0))
        hint = f"For any number from {low} to {high}, write `{dice}`."
        _warn(scope, span, "This is a subtraction, so no die is rolled.", hint)


def warn_of_step_as_size(scope: Scope, size: Expr) -> None:
    step = model.bare(size)
    for value in getattr(step.type, "values", ()):
        if die_named(value) not in (None, f"d{value.number}"):
            message = f"{value.name} counts as {value.number}, its place on the scale."
            return _warn(scope, size.span, message, steps_hint(step))
    return None


def warn_of_unrolled_dice(scope: Scope, result: Expr) -> None:
    """In the text of a table's row."""
    for part in result.parts if isinstance(result, model.Text) else ():
        if isinstance(part, model.Dice):
            fix = f"roll {part.span.text}"
            hint = f"Write `{{{fix}}}`. To print the dice themselves, leave out the braces."
            _warn(scope, part.span, "These dice are printed, and not rolled.", hint, fix)


def warn_of_faces(scope: Scope, call: model.Builtin, written: Expr) -> None:
    """Of those that a call counts, rerolls or explodes."""
    for item in written.items if isinstance(written, model.ListOf) else ():
        if fix := dashed_range(item.span.text):
            hint = f"For a range, write `{fix}`."
            is_alone = item.span == written.span
            return _warn(
                scope, item.span, "This is a subtraction.", hint, fix if is_alone else None
            )
    if (faces := faces_in(written)) is None or isinstance(scope.owner, model.Example):
        return None
    if call.function is Function.COUNT and _is_lost(scope, call, written):
        return None
    dice = dice_in(scope.world, call.arguments[0])
    if not dice or any(die.sign < 0 or (die.depth and not die.apart) for die in dice):
        return None
    shown = sorted({face for die in dice for face in die.faces})
    met = [face for face in shown if face in faces]
    if not met:
        hint = f"They show `{_faces_written(tuple(shown))}`."
        _warn(scope, written.span, f"These dice never show `{written.span.text}`.", hint)
    elif met == shown and call.function not in (Function.COUNT, Function.REROLL):
        hint = f"Name the faces that explode, as in `on: {shown[-1]}`."
        _warn(scope, written.span, "Every face explodes, so these dice go on to the limit.", hint)
    return None


def warn_of_face_as_depth(scope: Scope, dice: Expr, depth: Expr) -> None:
    """Of a second argument without a name."""
    tops = [max(die.faces) for die in dice_in(scope.world, dice) or ()]
    match depth:
        case model.Literal(value=int(n)) if any(max(4, top - 2) <= n <= top for top in tops):
            message = f"This {n} is how many times a die may explode, and not a face."
            fix = f"on: {n}" if n == max(tops) else f"on: {n}.."
            _warn(scope, depth.span, message, f"Write `{fix}`, or else `depth: {n}`.", fix)


def warn_of_exploded_match(scope: Scope, test: model.Binary) -> None:
    """`== 6` of a die that never stops at 6."""
    if test.operator != "==" or isinstance(scope.owner, model.Example):
        return
    match model.bare(test.left):
        case model.Builtin(function=Function.HIGHEST, arguments=[pool]):
            dice = dice_in(scope.world, pool)
        case model.Roll(dice=model.Builtin(arguments=[model.Dice(count=count), *_])) as pool:
            dice = dice_in(scope.world, pool) if getattr(count, "value", None) == 1 else None
        case _:
            return
    match test.right:
        case model.Literal(value=int(face)) if dice and all(_adds_to(die, face) for die in dice):
            fix = f"{test.left.span.text} >= {face}"
            message = f"A {face} explodes into a higher face, which this misses."
            _warn(scope, test.span, message, f"Write `{fix}`.", fix)


def _is_lost(scope: Scope, count: model.Builtin, written: Expr) -> bool:
    """A die that explodes past the faces to count is no longer among them."""
    faces = faces_in(written)
    if not isinstance(faces, range | tuple) or not faces:
        return False
    low, top = (faces[0], faces[-1]) if isinstance(faces, range) else (min(faces), max(faces))
    for die in dice_in(scope.world, count.arguments[0], at_first=True) or ():
        if _adds_to(die, top):
            message = f"A {top} explodes into a higher face, which this does not count."
            plain = _unexploded(scope, count.arguments[0])
            again = f"again({plain}, on: {_faces_written(die.triggers)})"
            hint = (
                f"For further dice that count on their own, roll `{again}`. "
                f"To count each die once, however high it goes, count `{max(low, 1)}..`."
            )
            _warn(scope, count.span, message, hint)
            return True
    return False


def _unexploded(scope: Scope, expr: Expr) -> str:
    """The dice that a pool began as, in the author's words."""
    match expr:
        case model.Roll(dice=inner):
            return _unexploded(scope, inner)
        case model.Builtin(function=function, arguments=[inner, *_]) if (
            function is Function.EXPLODE or "pool" in function.parameters
        ):
            return _unexploded(scope, inner)
        case model.Local(variable=variable):
            return _unexploded(scope, scope.world.values[variable])
        case model.ConstRef(const=const):
            return _unexploded(scope, const.value)
    return expr.span.text if isinstance(expr, model.Dice) else "…"


def _adds_to(die: _Die, face: int) -> bool:
    return bool(die.depth) and not die.apart and face in die.triggers


def _warn(scope: Scope, span: Span, message: str, hint: str, fix: str | None = None) -> None:
    scope.world.report.add(Code.DICE_TRAP, span, message, hint, fix=fix)


def warn_of_index_from_end(scope: Scope, items: Expr, index: Expr) -> None:
    match index:
        case model.Literal(value=int(place)) if place < 0 and not isinstance(
            scope.owner, model.Example
        ):
            is_named = bool(excerpt(items, "")) and not model.find(model.Roll, items)
            name = items.span.text if is_named else "xs"
            fix = f"len({name}) - {-place}"
            message = "A list is not counted from its end, so this fails when it runs."
            first = "Write" if is_named else "Name it with `let xs = …`, and write"
            hint = f"{first} `{name}[{fix}]`."
            report = scope.world.report
            report.add(Code.FROM_THE_END, index.span, message, hint, fix=fix if is_named else None)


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
        case model.Binary(operator="+" | "-" as sign, left=left, right=right):
            first, second = model.bare(left), model.bare(right)
            if first.type is second.type is POOL and sign == "+":
                return f"For one pool of both, write `join({left.span.text}, {right.span.text})`."
            if isinstance(first, model.Roll) and model.is_int(second.type):
                whole = f"roll ({first.dice.span.text} {sign} {right.span.text})"
                return f"To keep the dice with their bonus, write `{whole}`."
    return None
