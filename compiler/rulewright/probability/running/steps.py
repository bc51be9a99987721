"""A step runs from one pause to the next: `step(table, state, drawn)` gives the next state.

A state has the pause's number, the variables' values, and last the operands of the draw. Its key is
laid out alike, but has only what tells apart states that could end differently.
"""

from __future__ import annotations

from collections.abc import Callable, Mapping, Sequence
from functools import cached_property
from operator import itemgetter
from typing import Any, NamedTuple

from rulewright import model
from rulewright.load import Program
from rulewright.probability.ir.constants import VARIES, as_faces, constant
from rulewright.probability.ir.demand import ALL
from rulewright.probability.ir.plans import Cycle, Looking, Operand, Pause, Plan, Throw
from rulewright.probability.ir.routines import Op, Rework
from rulewright.probability.ir.spread import Values
from rulewright.probability.running.state_keys import is_own_key
from rulewright.runtime.dice import _dice

RETURNED = 1_000_000  # the number of the place where results wait, after every pause

Step = Callable[[Any, Values, Values], Values]
_Maker = Callable[[Any, Any], object]  # of a table and a value


class Rest(NamedTuple):
    statements: list[model.Statement]
    loop: Cycle | None


class Stop:
    """A pause, with what the engine and the steps that lead to it need to know."""

    def __init__(self, program: Program, pause: Pause, number: int, rest: Rest) -> None:
        self.pause, self.number, self.rest, self.source = pause, number, rest, pause.source
        self.live = [*pause.live]
        self.first_operand = 1 + len(self.live)  # its place in a state
        self.growing: Sequence[int] = ()  # the places of the ints that may grow without end
        self.step: Step | None = None  # that goes on from here
        op = pause.source.op if isinstance(pause.source, Looking) else None
        self.has_marks = op is not None and op.has_marks
        self.has_faces = (
            op in (Op.COUNT, Op.REROLL, Op.BLANK) if op else isinstance(pause.source, Throw)
        )
        self.operands = pause.operands
        # What is the same for every state stays out of them, unless other pauses share the source.
        self._fixed: list[Any] = []
        if self.has_faces:
            self._fixed = [as_faces(program, each.value) for each in pause.operands]
            pairs = zip(pause.operands, self._fixed, strict=True)
            self.operands = [operand for operand, value in pairs if value is VARIES]
        # Dice such as `(n)d6` go by their number, which is its own key.
        self._shape: int | tuple[int, ...] | None = None
        if (
            self._fixed
            and self._fixed[0] is VARIES
            and isinstance(dice := self.operands[0].value, model.Dice)
        ):
            self._shape, self.operands[0] = dice.shape, Operand(dice.count, model.INT, ALL)

    @cached_property
    def recurs(self) -> bool:
        """Whether it is a call that a `while` loop is apt to make anew in each pass."""
        if not isinstance(self.source, Plan) or not self.rest.loop or self.rest.loop.bounded:
            return False
        given = model.free_variables(*(each.value for each in self.pause.operands))
        return any(each.mutable for each in given)

    def all_operands(self, varying: Values) -> Values:
        """Raises `RuleError` if there can't be so many dice."""
        if self._shape:
            varying = _dice(varying[0], self._shape), *varying[1:]
        if len(varying) == len(self.pause.operands):
            return varying
        given = iter(varying)
        return tuple([next(given) if value is VARIES else value for value in self._fixed])

    def key_type(self, operand: Operand) -> model.Type:
        """Faces may be a range, and marks are often plain lists: both are keys as they are."""
        is_list = (self.has_faces or self.has_marks) and isinstance(operand.type, model.ListType)
        is_plain = is_list and is_own_key(model.innermost(operand.type))
        return model.UNKNOWN if is_plain else operand.type


def moving_step(
    program: Program, plan: Plan, stop: Stop, stops: Mapping[Pause, Stop]
) -> Step | None:
    """The step, if it needs no code: it only moves values, or wraps one as dice or a list."""
    statements, routine = stop.rest.statements, plan.routine
    if isinstance(statements[0], model.If | model.Assign):
        return None
    held = [None, *stop.live, *[None] * len(stop.operands), *stop.pause.drawn]
    places = {variable: at for at, variable in enumerate(held)}
    constants: list[object] = []
    made: list[tuple[int, int, _Maker]] = []  # a place, and that of what it is made from

    def place_of(expr: model.Expr) -> int | None:
        if isinstance(expr, model.Local):
            return places[expr.variable]
        if isinstance(expr, model.Dice) and isinstance(expr.count, model.Local):
            shape = expr.shape
            return making(places[expr.count.variable], lambda table, count: _dice(count, shape))
        if isinstance(expr, model.ListOf) and [*map(type, expr.items)] == [model.Local]:
            item = place_of(expr.items[0])
            return (
                making(item, lambda table, item: (item,))
                if item and is_own_key(expr.items[0].type)
                else None
            )
        constants.append(constant(program, expr))
        return None if constants[-1] is VARIES else len(held) + len(constants) - 1

    def making(source: int, make: _Maker) -> int:
        constants.append(None)
        made.append((len(held) + len(constants) - 1, source, make))
        return made[-1][0]

    for statement in statements:
        if isinstance(statement, model.Let):
            place = place_of(statement.value)
        elif isinstance(statement, Rework) and statement.dice:
            place = place_of(statement.dice)
            place = place and making(place, lambda table, dice: table.heap(dice))
        else:
            break
        if place is None:
            return None
        places[statement.variable] = place
    moved: list[int | None]
    if isinstance(statement, model.Return) and not is_checked(plan):
        number, moved = RETURNED, [places[each] for each in routine.results]
    elif isinstance(statement, Pause):
        target = stops[statement]
        number, moved = target.number, [places[each] for each in target.live]
        moved += [place_of(each.value) for each in target.operands]
    else:
        return None
    if None in moved:
        return None
    after, pick = (*constants, number), itemgetter(-1, *moved) if moved else lambda known: (number,)

    def step(table: Any, state: Values, drawn: Values) -> Any:
        known = [*state, *drawn, *after]
        for at, source, make in made:
            known[at] = make(table, known[source])
        return pick(known)

    return step


def is_checked(plan: Plan) -> bool:
    origin = plan.routine.origin
    return isinstance(origin, model.Rule) and model.has_conditions(origin.result)
