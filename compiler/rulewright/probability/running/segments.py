"""Cuts a plan at its pauses, and finds a step for the stretch that follows each."""

from __future__ import annotations

from collections.abc import Callable, Sequence

from rulewright import model
from rulewright.load import Program
from rulewright.model import Statement
from rulewright.probability.ir.demand import ALL
from rulewright.probability.ir.plans import Cycle, Pause, Plan
from rulewright.probability.running.state_keys import Keys, StateKey
from rulewright.probability.running.step_writing import StepWriter
from rulewright.probability.running.steps import RETURNED, Rest, Step, Stop, moving_step

_MAY_PAUSE = Pause, model.If, Cycle


class Segments:
    """Stop 0 is the start, where the arguments are drawn. A step is written when first needed."""

    def __init__(self, program: Program, plan: Plan, keys: Keys) -> None:
        self._program = program
        self._keys = keys
        self._plan = plan
        self._rests: dict[Pause, Rest] = {}
        self._writer: StepWriter | None = None
        self._cycles: list[Cycle] = []
        self._state_keys: dict[int, StateKey | None] = {}
        start = Pause(plan.routine.origin.span, {}, drawn=plan.routine.parameters)
        self._find([start, *plan.body], Rest([], None))
        self.stops = [
            Stop(program, pause, at, rest) for at, (pause, rest) in enumerate(self._rests.items())
        ]
        self._by_pause = dict(zip(self._rests, self.stops, strict=True))
        self.unbounded = False
        # By a stop's number, the compiled rule that it calls, if that may end without a roll.
        self.may_not_roll: dict[int, Callable[..., object]] = {}
        for stop in self.stops:
            if isinstance(stop.source, Plan) and (rule := _if_may_not_roll(stop.source)):
                self.may_not_roll[stop.number] = program.unchecked(rule)
        for cycle in self._cycles:
            head = self._by_pause[cycle.head]
            head.growing = [
                at
                for at, v in enumerate(head.live, 1)
                if v in cycle.growing and cycle.head.live[v] == ALL
            ]
            self.unbounded |= not cycle.bounded
            self.may_not_roll.pop(head.number, None)  # each pass has to pause

    def step(self, stop: Stop) -> Step:
        stop.step = stop.step or moving_step(self._program, self._plan, stop, self._by_pause)
        if stop.step is None:
            self._writer = self._writer or StepWriter(self._program, self._plan, self._by_pause)
            stop.step = self._writer.step(stop)
        return stop.step

    def key_of(self, number: int) -> StateKey | None:
        """For the states at a stop or at the end. None if each is its own key."""
        if number not in self._state_keys:
            if number == RETURNED:
                types = [each.type for each in self._plan.routine.results]
                parts = [*zip(types, self._plan.results, strict=True)]
            else:
                stop = self.stops[number]
                parts = [(variable.type, demand) for variable, demand in stop.pause.live.items()]
                parts += [(stop.key_type(each), each.demand) for each in stop.operands]
            self._state_keys[number] = self._keys.of_state(parts)
        return self._state_keys[number]

    def _find(self, body: Sequence[Statement], outer: Rest) -> None:
        """A loop's head is numbered after its body, so that one pass ends before the next."""
        for place, statement in enumerate(body, 1):
            if not isinstance(statement, _MAY_PAUSE):
                continue
            rest = Rest([*body[place:], *outer.statements], outer.loop)
            if isinstance(statement, Pause):
                self._rests[statement] = rest
            elif isinstance(statement, model.If):
                for inner in statement.blocks:
                    self._find(inner, rest)
            else:
                self._find(statement.body, Rest([statement], statement))
                self._rests[statement.head] = self._rests.pop(statement.head)
                self._rests[statement.exit] = rest
                self._cycles.append(statement)


def _if_may_not_roll(plan: Plan) -> model.Rule | None:
    """Its rule, if that is one as it was compiled, and has a way out before any draw."""
    rule = plan.routine.origin
    if not isinstance(rule, model.Rule) or not rule.origin:
        return None
    is_as_compiled = plan.routine.parameters == rule.parameters and len(plan.results) == 1
    is_as_compiled = is_as_compiled and plan.routine.results[0].type == rule.result
    return rule if is_as_compiled and _returns_first(plan.body) else None


def _returns_first(body: Sequence[Statement]) -> bool:
    for statement in body:
        if isinstance(statement, Cycle) or (isinstance(statement, Pause) and statement.source):
            return False
        if isinstance(statement, model.Return) or (
            isinstance(statement, model.If) and any(map(_returns_first, statement.blocks))
        ):
            return True
    return False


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
