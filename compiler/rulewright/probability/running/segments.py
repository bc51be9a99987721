"""Cuts a plan at its pauses, and finds a step for the stretch that follows each."""

from __future__ import annotations

from collections.abc import Sequence

from rulewright import model
from rulewright.load import Program
from rulewright.model import Statement
from rulewright.probability.ir.plans import Cycle, Pause, Plan
from rulewright.probability.running.state_keys import Keys
from rulewright.probability.running.step_writing import StepWriter
from rulewright.probability.running.steps import Rest, Step, Stop, moving_step

_FEW_RUNS = 150


class Segments:
    """Stop 0 is the start, where the arguments are drawn. A step is written when first needed."""

    def __init__(self, program: Program, plan: Plan, keys: Keys) -> None:
        self._program = program
        self._keys = keys
        self._plan = plan
        self._rests: dict[Pause, Rest] = {}
        self._writer: StepWriter | None = None
        self._cycles: list[Cycle] = []
        start = Pause(plan.routine.origin.span, {}, drawn=plan.routine.parameters)
        self._find([start, *plan.body], Rest([], None))
        self.stops = [
            Stop(program, pause, at, rest) for at, (pause, rest) in enumerate(self._rests.items())
        ]
        self._by_pause = {stop.pause: stop for stop in self.stops}
        self.unbounded = not all(cycle.bounded for cycle in self._cycles)
        for cycle in self._cycles:
            head = self._by_pause[cycle.head]
            head.growing = [
                at for at, v in enumerate(head.live, 1) if v in cycle.growing and cycle.head.live[v]
            ]

    def step(self, stop: Stop, runs: int) -> Step:
        """For so many more runs. One that only moves values about is seldom worth compiling."""
        if not stop.runs:
            stop.step = moving_step(self._program, self._plan, stop, self._by_pause, self._keys)
        few_before, stop.runs = stop.runs <= _FEW_RUNS, stop.runs + max(1, runs)
        if stop.step is None or (few_before and stop.runs > _FEW_RUNS):
            self._writer = self._writer or StepWriter(
                self._program, self._plan, self._by_pause, self._keys
            )
            stop.step, stop.runs = self._writer.step(stop), _FEW_RUNS + 1
        return stop.step

    def _find(self, body: Sequence[Statement], outer: Rest) -> None:
        """A loop's head is numbered after its body, so that one pass ends before the next."""
        for place, statement in enumerate(body, 1):
            if not isinstance(statement, Pause | model.If | Cycle):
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
