"""Has the emitter write the stretches of a plan that lie between its pauses, each as a step."""

from __future__ import annotations

from collections.abc import Iterable, Mapping, Sequence

from rulewright import model
from rulewright.emit.fragments import tuple_of
from rulewright.emit.lines import block
from rulewright.emit.stretches import StretchWriter
from rulewright.load import Program
from rulewright.model import Break, Statement
from rulewright.probability.ir.demand import Demand
from rulewright.probability.ir.plans import Cycle, Operand, Pause, Plan
from rulewright.probability.ir.routines import Rework
from rulewright.probability.planning.merge_points import is_costly
from rulewright.probability.running.state_keys import Keys, is_own_key
from rulewright.probability.running.steps import RETURNED, Step, Stop, is_checked

_SHORT_ENDING = 3  # statements, which are written again at each `break` to save a pause
_EXITS = Pause, Cycle, Break, model.Return


class StepWriter:
    """Its own names start with two underscores, as none of a ruleset's do."""

    def __init__(
        self, program: Program, plan: Plan, stops: Mapping[Pause, Stop], keys: Keys
    ) -> None:
        strict = isinstance(plan.routine.origin, model.Expr)
        self._stretch = StretchWriter(program.emitter, self._exit, plan.routine.answered, strict)
        self._writer = self._stretch.expressions
        self._name = self._writer.locals.of
        self._program, self._plan, self._stops, self._all_keys = program, plan, stops, keys
        self._loop: Cycle | None = None
        self._used: dict[tuple[model.Type, Demand], str] = {}  # the keys that this step calls

    def step(self, start: Stop) -> Step:
        self._loop, self._used = start.rest.loop, {}
        live, drawn = start.live, start.pause.drawn
        body = [f"__, {', '.join(map(self._name, live))}, __ = __state"] if live else []
        body += [f"{', '.join(map(self._name, drawn))}, = __drawn"] if drawn else []
        body += self._write(start.rest.statements)
        parameters = ", ".join(["table, __state, __drawn", *self._used.values()])
        step = self._program.define("\n".join(block(f"def step({parameters}):", body)))
        step.__defaults__ = tuple(self._all_keys.of(*each) for each in self._used)
        return step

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
        lines: list[str] = []
        names = [self._operand(stop, at, each, lines) for at, each in enumerate(stop.operands)]
        drawn = self._keys(
            (name, o.type, o.demand) for name, o in zip(names, stop.operands, strict=True)
        )
        keys = self._keys((self._name(v), v.type, stop.pause.live[v]) for v in stop.live)
        key = tuple_of([str(stop.number), *keys, tuple_of(drawn)])
        state = tuple_of([str(stop.number), *map(self._name, stop.live), tuple_of(names)])
        return [*lines, f"return (__ := {key}), __" if key == state else f"return {key}, {state}"]

    def _operand(self, stop: Stop, place: int, operand: Operand, lines: list[str]) -> str:
        text = (self._writer.sequence if stop.has_faces else self._writer.write)(operand.value)
        if text.isidentifier():
            return text
        if stop.has_marks:  # it may fail on a face that no die shows
            lines += [f"try: __{place} = {text}", "except RuleError: table.refuse_heaps()"]
        else:
            lines.append(f"__{place} = {text}")
        return f"__{place}"

    def _return(self) -> list[str]:
        results = self._plan.routine.results
        names, types = list(map(self._name, results)), [each.type for each in results]
        keys = self._keys(zip(names, types, self._plan.results, strict=True))
        if is_checked(self._plan):
            names[0] = f"_verified({names[0]})"
        return [f"return {tuple_of([str(RETURNED), *keys])}, {tuple_of(names)}"]

    def _keys(self, values: Iterable[tuple[str, model.Type, Demand]]) -> list[str]:
        return [
            name
            if is_own_key(type_)
            else f"{self._used.setdefault((type_, demand), f'__key{len(self._used)}')}({name})"
            for name, type_, demand in values
            if demand is not None
        ]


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
    return isinstance(statement, _EXITS)
