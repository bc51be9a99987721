"""A step runs from one pause to the next: `step(table, state, drawn)` gives a key and a state.

A state has the pause's number, the variables' values, and last the operands of the draw. A key is
laid out alike, but has only what tells apart states that could end differently.
"""

from __future__ import annotations

from collections.abc import Callable, Iterable, Mapping
from typing import Any, NamedTuple

from rulewright import model
from rulewright.load import Program
from rulewright.probability.ir.constants import VARIES, as_faces, constant
from rulewright.probability.ir.demand import Demand
from rulewright.probability.ir.plans import Cycle, Looking, Operand, Pause, Plan, Throw
from rulewright.probability.ir.routines import Op, Rework
from rulewright.probability.ir.spread import Values
from rulewright.probability.running.state_keys import Keys, is_own_key

RETURNED = 1_000_000  # the number of the place where results wait, after every pause

Step = Callable[[Any, Values, Values], tuple[Values, Values]]


class Rest(NamedTuple):
    statements: list[model.Statement]
    loop: Cycle | None


class Stop:
    """A pause, with what the engine and the steps that lead to it need to know."""

    def __init__(self, program: Program, pause: Pause, number: int, rest: Rest) -> None:
        self.pause, self.number, self.rest, self.source = pause, number, rest, pause.source
        self.live = sorted(pause.live, key=lambda variable: pause.live[variable] is None)
        self.growing: list[int] = []  # the places in its keys of the ints that may grow without end
        self.step: Step | None = None  # that goes on from here
        self.runs = 0
        op = pause.source.op if isinstance(pause.source, Looking) else None
        self.has_marks = op in (Op.LIST, Op.MAP)
        self.has_faces = isinstance(pause.source, Throw) or op in (Op.COUNT, Op.REROLL)
        # What is the same for every state stays out of them, unless other pauses share the source.
        self._fixed = [
            as_faces(program, o.value) if self.has_faces else VARIES for o in pause.operands
        ]
        pairs = zip(pause.operands, self._fixed, strict=True)
        self.operands = [self._keyed(operand) for operand, value in pairs if value is VARIES]

    def all_operands(self, varying: Values) -> Values:
        if len(varying) == len(self._fixed):
            return varying
        given = iter(varying)
        return tuple([next(given) if value is VARIES else value for value in self._fixed])

    def _keyed(self, operand: Operand) -> Operand:
        """Faces may be a range, and marks are often plain lists: both are keys as they are."""
        is_plain = isinstance(operand.type, model.ListType) and is_own_key(
            model.innermost(operand.type)
        )
        as_it_is = is_plain and (self.has_faces or self.has_marks)
        return operand._replace(type=model.UNKNOWN) if as_it_is else operand


def moving_step(
    program: Program, plan: Plan, stop: Stop, stops: Mapping[Pause, Stop], keys: Keys
) -> Step | None:
    """The step, if it only moves values and constants about, and so needs no code."""
    routine, constants, heaps = plan.routine, list[object](), list[int]()
    places = {v: at for at, v in enumerate([None, *stop.live, None, *stop.pause.drawn])}
    size = len(stop.live) + len(stop.pause.drawn) + 2

    def place_of(expr: model.Expr) -> int:
        variable = expr.variable if isinstance(expr, model.Local) else routine.answered.get(expr)
        if variable:
            return places[variable]
        constants.append(constant(program, expr))
        return size + len(constants) - 1

    for statement in stop.rest.statements:
        if isinstance(statement, model.Let):
            places[statement.variable] = place_of(statement.value)
        elif isinstance(statement, Rework) and isinstance(statement.dice, model.Dice):
            places[statement.variable] = place_of(statement.dice)
            heaps.append(places[statement.variable])
        else:
            break
    if isinstance(statement, model.Return) and not is_checked(plan):
        number, variables, operands = RETURNED, routine.results, []
        demands: Iterable[Demand] = plan.results
    elif isinstance(statement, Pause):
        target = stops[statement]
        number, variables, operands = target.number, target.live, target.operands
        demands = map(statement.live.get, variables)
    else:
        return None
    moved, given = [places[v] for v in variables], [place_of(each.value) for each in operands]
    if any(each is VARIES for each in constants):
        return None
    key_of = keys.of_all([v.type for v in variables], demands)
    key_of_given = keys.of_all([o.type for o in operands], [o.demand for o in operands])

    def step(table: Any, state: Values, drawn: Values) -> tuple[Values, Values]:
        known = [*state, *drawn, *constants]
        for at in heaps:
            known[at] = table.heap(known[at])
        values = tuple([known[at] for at in moved])
        if number == RETURNED:
            return (RETURNED, *key_of(values)), values
        last = tuple([known[at] for at in given])
        return (number, *key_of(values), key_of_given(last)), (number, *values, last)

    return step


def is_checked(plan: Plan) -> bool:
    origin = plan.routine.origin
    return isinstance(origin, model.Rule) and model.has_conditions(origin.result)
