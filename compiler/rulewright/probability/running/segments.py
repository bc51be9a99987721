"""Has the emitter write the stretches of a plan that lie between its pauses.

Each becomes `step(table, state, drawn)`, which runs to the next pause and returns that pause's key
and state. A key starts with the pause's number and tells apart states that could end differently;
a state has the variables' values. The last item of each is for the operands of the draw.
"""

from __future__ import annotations

from collections.abc import Callable, Iterable, Sequence
from typing import NamedTuple

from rulewright import model
from rulewright.emit.fragments import tuple_of
from rulewright.emit.lines import block
from rulewright.emit.stretches import StretchWriter
from rulewright.load import Program
from rulewright.model import Break, Statement
from rulewright.probability.ir.demand import Demand
from rulewright.probability.ir.plans import Cycle, Pause, Plan, Throw
from rulewright.probability.ir.spread import Values
from rulewright.probability.running.state_keys import Keys, is_own_key
from rulewright.runtime import Table

RETURNED = 1_000_000  # the number of the place where results wait, after every pause


Step = Callable[[Table, Values, Values], tuple[Values, Values]]


class _Rest(NamedTuple):
    statements: list[Statement]
    loop: Cycle | None


class Segments:
    """Pause 0 is the start, where the arguments are drawn. Each is written when first reached."""

    def __init__(self, program: Program, plan: Plan, keys: Keys) -> None:
        self._program = program
        self._keys = keys
        self._plan = plan
        self._rests: dict[Pause, _Rest] = {}
        self._written: dict[int, Step] = {}
        self.unbounded = False
        start = Pause(plan.routine.origin.span, {}, drawn=plan.routine.parameters)
        self._find([start, *plan.body], _Rest([], None))
        self.pauses = list(self._rests)

    def step(self, number: int) -> Step:
        if number not in self._written:
            self._written[number] = self._write(self.pauses[number])
        return self._written[number]

    def _write(self, pause: Pause) -> Step:
        if _only_returns(self._plan, pause, self._rests[pause].statements):
            return lambda table, state, drawn: ((RETURNED, *drawn), drawn)
        writer = _StepWriter(self._program, self._plan, self.pauses, self._rests[pause])
        bind = self._program.define("\n".join(writer.function(pause)))
        step: Step = bind(*(self._keys.of(*each) for each in writer.keys))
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
                self._rests[statement.head] = _Rest([*statement.body, statement], statement)
                self._rests[statement.exit] = rest
                self.unbounded |= not statement.bounded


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

    def __init__(self, program: Program, plan: Plan, pauses: list[Pause], rest: _Rest) -> None:
        self._writer = program.emitter.writer(strict=isinstance(plan.routine.origin, model.Expr))
        self._stretch = StretchWriter(self._writer, self._exit, in_loop=rest.loop is not None)
        self._plan = plan
        self._pauses = pauses
        self._rest = rest
        self._name = self._writer.locals.of
        self.keys: dict[tuple[model.Type, Demand], str] = {}

    def function(self, pause: Pause) -> list[str]:
        body = [f"{tuple_of([*map(self._name, pause.live), '__given'])} = __state"]
        body += [f"{tuple_of(map(self._name, pause.drawn))} = __drawn"] * bool(pause.drawn)
        body += self._stretch.write(_reachable(self._rest.statements))
        step = block("def step(table, __state, __drawn):", body)
        return block(f"def bind({', '.join(self.keys.values())}):", [*step, "return step"])

    def _exit(self, statement: Statement) -> list[str] | None:
        match statement:
            case Pause():
                return self._pause(statement)
            case Cycle():
                return self._pause(statement.head)
            case Break():
                assert self._rest.loop
                return self._pause(self._rest.loop.exit)
            case model.Return():
                return self._return()
        return None

    def _pause(self, pause: Pause) -> list[str]:
        operands = [f"__{place}" for place in range(len(pause.operands))]
        pairs = list(zip(operands, pause.operands, strict=True))
        write = self._writer.sequence if isinstance(pause.source, Throw) else self._writer.write
        lines = [f"{name} = {write(operand.value)}" for name, operand in pairs]
        drawn = self._keys((name, operand.type, operand.demand) for name, operand in pairs)
        keys = self._keys((self._name(v), v.type, demand) for v, demand in pause.live.items())
        key = tuple_of([str(self._pauses.index(pause)), *keys, tuple_of(drawn)])
        state = tuple_of([*map(self._name, pause.live), tuple_of(operands)])
        return [*lines, f"return {key}, {state}"]

    def _return(self) -> list[str]:
        routine = self._plan.routine
        names, types = list(map(self._name, routine.results)), [v.type for v in routine.results]
        keys = self._keys(zip(names, types, self._plan.results, strict=True))
        checked = isinstance(routine.origin, model.Rule) and any(map(model.has_conditions, types))
        values = [f"_verified({name})" for name in names] if checked else names
        return [f"return {tuple_of([str(RETURNED), *keys])}, {tuple_of(values)}"]

    def _keys(self, values: Iterable[tuple[str, model.Type, Demand]]) -> list[str]:
        return [
            name
            if is_own_key(type_)
            else f"{self.keys.setdefault((type_, demand), f'__key{len(self.keys)}')}({name})"
            for name, type_, demand in values
            if demand is not None
        ]


def _only_returns(plan: Plan, pause: Pause, rest: Sequence[Statement]) -> bool:
    """Whether it draws the result itself, so that there is no code to write."""
    match rest:
        case [model.Let(variable=result, value=model.Local() as value), model.Return(), *_]:
            direct = pause.drawn == [value.variable] and plan.routine.results == [result]
            return direct and is_own_key(result.type)
    return False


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
