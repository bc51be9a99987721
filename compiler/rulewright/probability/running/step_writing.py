"""Has the emitter write the stretches of a plan that lie between its pauses, each as a step."""

from __future__ import annotations

from collections.abc import Mapping, Sequence

from rulewright import model
from rulewright.emit.stretches import StretchWriter
from rulewright.load import Program
from rulewright.model import Break, Statement
from rulewright.probability.ir.plans import Cycle, Pause, Plan
from rulewright.probability.ir.routines import HEAP, Rework, is_costly
from rulewright.probability.running.state_keys import is_own_key
from rulewright.probability.running.steps import RETURNED, Step, Stop, is_checked

_SHORT_ENDING = 3  # statements, which are written again at each `break` to save a pause
_EXITS = Pause, Cycle, Break, model.Return


class StepWriter:
    """Its own names start with two underscores, as none of a ruleset's do."""

    def __init__(self, program: Program, plan: Plan, stops: Mapping[Pause, Stop]) -> None:
        strict = isinstance(plan.routine.origin, model.Expr)
        self._stretch = StretchWriter(program.emitter, self._exit, strict)
        self._writer = self._stretch.expressions
        self._program, self._plan, self._stops = program, plan, stops
        self._is_checked = is_checked(plan)
        self._loop: Cycle | None = None

    def step(self, start: Stop) -> Step:
        self._loop, self._name = start.rest.loop, self._stretch.begin().of
        live, drawn = ", ".join(map(self._name, start.live)), start.pause.drawn
        body = [f"__, {live}{', __' * len(start.operands)} = __state"] if live else []
        body += [f"{', '.join(map(self._name, drawn))}, = __drawn"] if drawn else []
        body += self._write(start.rest.statements)
        return self._program.define("\n    ".join(["def step(table, __state, __drawn):", *body]))

    def _write(self, body: Sequence[Statement]) -> list[str]:
        return self._stretch.write(_reachable(body), in_loop=bool(self._loop))

    def _exit(self, statement: Statement) -> list[str] | None:
        if isinstance(statement, Pause):
            return self._pause(self._stops[statement])
        if isinstance(statement, model.Return):
            return self._return()
        if isinstance(statement, Cycle):
            outer, self._loop = self._loop, statement
            lines = self._write(statement.body)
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
                return self._write([*ending, last])
            return self._pause(stop)
        if isinstance(statement, Rework):
            name = self._name(statement.variable)
            dice = statement.dice and self._writer.write(statement.dice)
            return [f"{name} = table.heap({dice})" if dice else f"{name} = {name}.forgetting()"]
        return None

    def _pause(self, stop: Stop) -> list[str]:
        write = self._writer.sequence if stop.has_faces else self._writer.write
        if stop.has_marks and stop.rest.loop:
            write = self._remembered
        state = [*map(self._name, stop.live), *[write(each.value) for each in stop.operands]]
        line = f"return {stop.number}, {', '.join(state)}"
        # Marks may fail on a face that no die shows.
        if stop.has_marks and not all(type(each.value) is model.Local for each in stop.operands):
            return [f"try: {line}", "except RuleError: table.refuse_heaps()"]
        return [line]

    def _remembered(self, expr: model.Expr) -> str:
        """Many states of a loop have the same marks, and each list of them is long."""
        text = self._writer.write(expr)
        match expr:
            case model.Comprehension(
                clauses=[model.Clause(value=model.Builtin(arguments=[model.Local() as heap]))]
            ) if heap.type is HEAP:
                read = [each for each in model.free_variables(expr) if each is not heap.variable]
                if all(is_own_key(each.type) for each in read):
                    given = [f"{self._name(heap.variable)}.stock", *map(self._name, read)]
                    key = f"({id(expr)}, {', '.join(given)})"
                    return f"table.marks.get(__ := {key}) or table.marks.setdefault(__, {text})"
        return text

    def _return(self) -> list[str]:
        names = [*map(self._name, self._plan.routine.results)]
        if self._is_checked:
            names[0] = f"_verified({names[0]})"
        return [f"return {RETURNED}, {', '.join(names)}"]


def _reachable(body: Sequence[Statement]) -> list[Statement]:
    """Up to wherever the step ends."""
    kept: list[Statement] = []
    _ends(body, kept)
    return kept


def _ends(body: Sequence[Statement], kept: list[Statement]) -> bool:
    """Keeps what can be reached, and tells whether the step always ends there."""
    for each in body:
        if type(each) is model.If:
            blocks: list[list[Statement]] = [[] for _ in range(len(each.branches) + 1)]
            ends = False not in [*map(_ends, each.blocks, blocks)]
            branches = [
                (test, block) for (test, _), block in zip(each.branches, blocks, strict=False)
            ]
            kept.append(model.If(each.span, branches, blocks[-1]))
        else:
            ends = isinstance(each, _EXITS)
            kept.append(each)
        if ends:
            return True
    return False
