"""Has the emitter write the stretches of a plan that lie between its pauses.

Each becomes `step(table, state, drawn)`, which runs to the next pause and returns that pause's key
and state. A state has the pause's number, the variables' values, and last the operands of the draw.
A key is laid out alike, but has only what tells apart states that could end differently.
"""

from __future__ import annotations

from collections.abc import Callable, Iterable, Sequence
from typing import Any, NamedTuple

from rulewright import model
from rulewright.emit.fragments import tuple_of
from rulewright.emit.lines import block
from rulewright.emit.stretches import StretchWriter
from rulewright.load import Program
from rulewright.model import Break, Statement
from rulewright.probability.ir.demand import Demand
from rulewright.probability.ir.plans import Cycle, Looking, Operand, Pause, Plan, Throw
from rulewright.probability.ir.routines import Op, Rework
from rulewright.probability.ir.spread import Values
from rulewright.probability.planning.merge_points import is_costly
from rulewright.probability.planning.pool_questions import is_count
from rulewright.probability.running.state_keys import Keys, is_own_key
from rulewright.runtime import Table
from rulewright.runtime.dice import _dice

RETURNED = 1_000_000  # the number of the place where results wait, after every pause

Step = Callable[[Table, Values, Values], tuple[Values, Values]]

_VARIES: Any = object()
_SHORT_ENDING = 3  # statements, which are written again at each `break` to save a pause


class _Rest(NamedTuple):
    statements: list[Statement]
    loop: Cycle | None


class Stop:
    """A pause, with what the engine and the steps that lead to it need to know."""

    def __init__(self, pause: Pause, number: int, rest: _Rest) -> None:
        self.pause, self.number, self.rest = pause, number, rest
        self.source = pause.source
        self.live = sorted(pause.live, key=lambda variable: pause.live[variable] is None)
        self.growing: list[int] = []  # the places in its keys of the ints that may grow without end
        self.step: Step | None = None  # that goes on from here, once it is written
        # What is the same for every state stays out of them, unless other pauses share the source.
        self._is_throw = isinstance(pause.source, Throw | Looking)
        self._fixed = [
            _constant(each.value, True) if self._is_throw else _VARIES for each in pause.operands
        ]
        self.operands = [
            o for o, value in zip(pause.operands, self._fixed, strict=True) if value is _VARIES
        ]

    def all_operands(self, varying: Values) -> Values:
        given = iter(varying)
        return tuple([next(given) if value is _VARIES else value for value in self._fixed])


class Segments:
    """Stop 0 is the start, where the arguments are drawn. A step is written when first needed."""

    def __init__(self, program: Program, plan: Plan, keys: Keys) -> None:
        self._program = program
        self._keys = keys
        self._plan = plan
        self._rests: dict[Pause, _Rest] = {}
        self._cycles: list[Cycle] = []
        start = Pause(plan.routine.origin.span, {}, drawn=plan.routine.parameters)
        self._find([start, *plan.body], _Rest([], None))
        self.stops = [Stop(pause, at, rest) for at, (pause, rest) in enumerate(self._rests.items())]
        self._by_pause = {stop.pause: stop for stop in self.stops}
        self.unbounded = not all(cycle.bounded for cycle in self._cycles)
        for cycle in self._cycles:
            head = self._by_pause[cycle.head]
            head.growing = [
                at for at, v in enumerate(head.live, 1) if v in cycle.growing and cycle.head.live[v]
            ]

    def step(self, stop: Stop) -> Step:
        if stop.step is None:
            stop.step = self._moving(stop) or self._written(stop)
        return stop.step

    def _written(self, stop: Stop) -> Step:
        writer = _StepWriter(self._program, self._plan, self._by_pause, stop)
        bind = self._program.define("\n".join(writer.function()))
        step: Step = bind(*(self._keys.of(*each) for each in writer.keys))
        return step

    def _moving(self, stop: Stop) -> Step | None:
        """A step that only moves values about is not worth compiling."""
        routine, constants = self._plan.routine, list[object]()
        places = {v: at for at, v in enumerate([None, *stop.live, None, *stop.pause.drawn])}
        size = len(stop.live) + len(stop.pause.drawn) + 2

        def place_of(expr: model.Expr) -> int:
            if (
                variable := expr.variable
                if isinstance(expr, model.Local)
                else routine.answered.get(expr)
            ):
                return places[variable]
            constants.append(_constant(expr, False))
            return size + len(constants) - 1

        for statement in stop.rest.statements:
            if not isinstance(statement, model.Let):
                break
            places[statement.variable] = place_of(statement.value)
        if isinstance(statement, model.Return) and not _is_checked(self._plan):
            target, variables, operands = None, routine.results, []
            demands: Iterable[Demand] = self._plan.results
        elif isinstance(statement, Pause) and not stop.number:
            target = self._by_pause[statement]
            variables, operands = target.live, target.operands
            demands = map(statement.live.get, variables)
        else:
            return None
        moved, given = [places[v] for v in variables], [place_of(each.value) for each in operands]
        if any(each is _VARIES for each in constants):
            return None
        key_of = self._keys.of_all((v.type for v in variables), demands)
        key_of_given = self._keys.of_all((o.type for o in operands), (o.demand for o in operands))

        def step(table: Table, state: Values, drawn: Values) -> tuple[Values, Values]:
            known = (*state, *drawn, *constants)
            values = tuple([known[at] for at in moved])
            if target is None:
                return (RETURNED, *key_of(values)), values
            last = tuple([known[at] for at in given])
            return (target.number, *key_of(values), key_of_given(last)), (
                target.number,
                *values,
                last,
            )

        if target is None and moved == [*range(size - len(stop.pause.drawn), size)]:
            return lambda table, state, drawn: ((RETURNED, *key_of(drawn)), drawn)
        return step

    def _find(self, body: Sequence[Statement], outer: _Rest) -> None:
        """A loop's head is numbered after its body, so that one pass ends before the next."""
        for place, statement in enumerate(body, 1):
            if not isinstance(statement, Pause | model.If | Cycle):
                continue
            rest = _Rest([*body[place:], *outer.statements], outer.loop)
            if isinstance(statement, Pause):
                self._rests[statement] = rest
            elif isinstance(statement, model.If):
                for inner in statement.blocks:
                    self._find(inner, rest)
            else:
                self._find(statement.body, _Rest([statement], statement))
                self._rests[statement.head] = self._rests.pop(statement.head)
                self._rests[statement.exit] = rest
                self._cycles.append(statement)


class Workshop:
    """The steps that have been written for a program. One engine at a time may use it."""

    def __init__(self, program: Program) -> None:
        self.program = program
        self.keys = Keys(program)
        self._segments: dict[Plan, Segments] = {}

    def segments(self, plan: Plan) -> Segments:
        if plan not in self._segments:
            self._segments[plan] = Segments(self.program, plan, self.keys)
        return self._segments[plan]


class _StepWriter:
    """Its own names start with two underscores, as none of a ruleset's do."""

    def __init__(self, program: Program, plan: Plan, stops: dict[Pause, Stop], start: Stop) -> None:
        routine, self._loop = plan.routine, start.rest.loop
        strict = isinstance(routine.origin, model.Expr)
        self._stretch = StretchWriter(
            program.emitter, self._exit, routine.answered, bool(self._loop), strict
        )
        self._writer = self._stretch.expressions
        self._plan, self._stops, self._start = plan, stops, start
        self._name = self._writer.locals.of
        self.keys: dict[tuple[model.Type, Demand], str] = {}

    def function(self) -> list[str]:
        live, drawn = self._start.live, self._start.pause.drawn
        body = [f"__, {', '.join(map(self._name, live))}, __ = __state"] if live else []
        body += [f"{', '.join(map(self._name, drawn))}, = __drawn"] if drawn else []
        body += self._stretch.write(_reachable(self._start.rest.statements))
        step = block("def step(table, __state, __drawn):", body)
        return block(f"def bind({', '.join(self.keys.values())}):", [*step, "return step"])

    def _exit(self, statement: Statement) -> list[str] | None:
        if isinstance(statement, Pause):
            return self._pause(self._stops[statement])
        if isinstance(statement, model.Return):
            return self._return()
        if isinstance(statement, Cycle):
            outer, self._loop = self._loop, statement
            lines = self._stretch.write(_reachable(statement.body))
            self._loop = outer
            return lines
        if isinstance(statement, Break):
            assert self._loop
            stop = self._stops[self._loop.exit]
            *ending, last = _reachable(stop.rest.statements) or [statement]
            is_short = len(ending) < _SHORT_ENDING and all(
                isinstance(e, model.Let) and not is_costly(e) for e in ending
            )
            if is_short and isinstance(last, model.Return):
                return self._stretch.write([*ending, last])
            return self._pause(stop)
        if isinstance(statement, Rework):
            name = self._name(statement.variable)
            dice = statement.dice and self._writer.write(statement.dice)
            return [f"{name} = table.heap({dice})" if dice else f"{name} = {name}.forgetting"]
        return None

    def _pause(self, stop: Stop) -> list[str]:
        lines: list[str] = []
        names = [self._operand(stop, at, each, lines) for at, each in enumerate(stop.operands)]
        drawn = self._keys(
            (name, _keyed_as(stop, o), o.demand)
            for name, o in zip(names, stop.operands, strict=True)
        )
        keys = self._keys((self._name(v), v.type, stop.pause.live[v]) for v in stop.live)
        key = tuple_of([str(stop.number), *keys, tuple_of(drawn)])
        state = tuple_of([str(stop.number), *map(self._name, stop.live), tuple_of(names)])
        return [*lines, f"return (__ := {key}), __" if key == state else f"return {key}, {state}"]

    def _operand(self, stop: Stop, place: int, operand: Operand, lines: list[str]) -> str:
        looks_through = isinstance(stop.source, Throw) or _op(stop) in (Op.COUNT, Op.REROLL)
        text = (self._writer.sequence if looks_through else self._writer.write)(operand.value)
        if text.isidentifier():
            return text
        if _op(stop) in (Op.LIST, Op.MAP):  # it may fail on a face that no die shows
            lines += [f"try: __{place} = {text}", "except RuleError: table.refuse_heaps()"]
        else:
            lines.append(f"__{place} = {text}")
        return f"__{place}"

    def _return(self) -> list[str]:
        results = self._plan.routine.results
        names, types = list(map(self._name, results)), [each.type for each in results]
        keys = self._keys(zip(names, types, self._plan.results, strict=True))
        if _is_checked(self._plan):
            names[0] = f"_verified({names[0]})"
        return [f"return {tuple_of([str(RETURNED), *keys])}, {tuple_of(names)}"]

    def _keys(self, values: Iterable[tuple[str, model.Type, Demand]]) -> list[str]:
        return [
            name
            if is_own_key(type_)
            else f"{self.keys.setdefault((type_, demand), f'__key{len(self.keys)}')}({name})"
            for name, type_, demand in values
            if demand is not None
        ]


def _op(stop: Stop) -> Op | None:
    return stop.source.op if isinstance(stop.source, Looking) else None


def _keyed_as(stop: Stop, operand: Operand) -> model.Type:
    """The faces to count may be a range, and marks are plain lists: both are keys as they are."""
    is_plain = isinstance(operand.type, model.ListType) and is_own_key(
        model.innermost(operand.type)
    )
    as_it_is = isinstance(stop.source, Throw) or _op(stop) in (Op.COUNT, Op.REROLL, Op.LIST, Op.MAP)
    return model.UNKNOWN if is_plain and as_it_is else operand.type


def _is_checked(plan: Plan) -> bool:
    origin = plan.routine.origin
    return isinstance(origin, model.Rule) and model.has_conditions(origin.result)


def _constant(expr: model.Expr, looked_through: bool) -> Any:
    """The value of a plain literal, of dice such as `2d6`, or of faces such as `5..6`."""
    match expr:
        case model.Literal() if not isinstance(expr.type, model.Enum):
            return expr.value
        case model.Dice(count=model.Literal(value=int(count)), faces=faces) if is_count(expr.count):
            return _dice(count, len(faces) if isinstance(faces, range) else tuple(faces))
        case model.Range(low=model.Literal(value=int(low)), high=model.Literal(value=int(high))):
            return range(low, high + 1) if looked_through and expr.type == model.INTS else _VARIES
        case model.ListOf(items=[model.Literal(value=int(face))]) if expr.type == model.INTS:
            return (face,)
    return _VARIES


def _reachable(body: Sequence[Statement]) -> list[Statement]:
    """Up to wherever the step ends."""
    kept: list[Statement] = []
    for each in body:
        if isinstance(each, model.If):
            branches = [(test, _reachable(inner)) for test, inner in each.branches]
            each = model.If(each.span, branches, _reachable(each.otherwise))
        kept.append(each)
        if _leaves(each):
            break
    return kept


def _leaves(statement: Statement) -> bool:
    if isinstance(statement, model.If):
        return all(any(map(_leaves, inner)) for inner in statement.blocks)
    return isinstance(statement, Pause | Cycle | Break | model.Return)
