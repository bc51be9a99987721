"""Goes backward through a routine, finding what is live and dropping what can't matter."""

from __future__ import annotations

from collections.abc import Callable, Sequence
from itertools import dropwhile
from typing import assert_never

from rulewright import model
from rulewright.model import Break, Expr, Statement
from rulewright.probability.ir import field_demands
from rulewright.probability.ir.demand import (
    ALL,
    ITEM,
    SHAPE,
    Demand,
    Live,
    each_item,
    join,
    join_live,
    of_items,
    part,
    replaced,
    whole_if,
)
from rulewright.probability.ir.plans import Cycle, Pause, Plan, Planning, Summary
from rulewright.probability.ir.routines import HEAP, Draw, Repeat, Rework, Routine, is_costly
from rulewright.probability.planning.draws import dispatch_for, pause_for
from rulewright.probability.planning.forgetting import Hints, in_loop
from rulewright.probability.planning.needs import Needs


def sliced(planner: Planning, routine: Routine, results: tuple[Demand, ...]) -> Plan:
    """A value that nothing demands may be stale, or be that of another state that merged."""
    slicer = _Slicer(planner, routine, results)
    body = slicer.block(routine.body)
    risky = slicer.risks > 0
    matters = risky or any(demand is not None for demand in results)
    demands = [slicer.live.get(each) if matters else None for each in routine.parameters]
    return Plan(planner, routine, results, Summary(demands, risky), body)


class _Slicer(Needs):
    def __init__(self, planner: Planning, routine: Routine, results: tuple[Demand, ...]) -> None:
        super().__init__(planner)
        self._returned: Live = dict(zip(routine.results, results, strict=True))
        self._hints: Hints = {}
        self._after_loop: Live = {}
        self._effects = 0  # the statements so far that change something live, or leave a block
        self.before_throw = routine.before_throw
        for result in routine.results if isinstance(routine.origin, model.Rule) else ():
            checked = field_demands.to_verify(result.type)
            self._returned[result] = join(self._returned[result], checked)
            self.risks += checked is not None

    def block(self, body: Sequence[Statement]) -> list[Statement]:
        kept = []
        for statement in reversed(body):
            after, before = self.live, self._effects + self.risks
            self.live = after.copy()
            changed = self._statement(statement)
            # What defines a variable stays while anything mentions it, so that it has a value.
            if self._effects + self.risks > before or not after.keys() <= self.live.keys():
                kept.append(changed)
            else:
                self.live = after
        return kept[::-1]

    def _marks(self) -> int:
        return self._effects + self.risks

    def _statement(self, statement: Statement) -> Statement:
        if isinstance(statement, Draw):
            return pause_for(self, statement, self._hints.get(statement))
        if isinstance(statement, Pause):
            self._effects += 1
            return Pause(statement.span, dict(self.live))
        if isinstance(statement, Rework):
            if statement.dice:
                self.need(statement.dice, whole_if(self.live.pop(statement.variable, None)))
            self._effects += not statement.dice and self.live.get(statement.variable) is not None
            return statement
        if isinstance(statement, Repeat):
            return self._repeat(statement)
        statement = model.sealed(statement)
        match statement:
            case model.Let():
                wanted = self.live.pop(statement.variable, None)
                self._effects += (
                    wanted is not None and statement.variable.type is HEAP
                )  # given anew
                self.need(statement.value, wanted)
            case model.Assign():
                self.need(statement.value, self._store(statement.target, certain=True))
            case model.Evaluate():
                self.need(statement.value, None)
            case model.Require():
                self.risk(statement.test, statement.message)
            case model.Return() | Break():
                self._effects += 1
                self.live = dict(self._after_loop if type(statement) is Break else self._returned)
            case model.Trigger():
                self._trigger(statement)
            case model.If():
                return self._if(statement)
            case model.For():
                return self._for(statement)
            case model.While():
                self.risk()
                body = self._passes(statement.body, lambda: self.need(statement.test, ALL))
                return model.While(statement.span, statement.test, body)
            case (
                model.Step()
                | model.Say()
                | model.Show()
                | model.Change()
                | model.Script()
                | model.Expect()
                | model.ExpectError()
            ):
                raise AssertionError("Lowering leaves none of these.")
            case _:
                assert_never(statement)
        return statement

    def _if(self, statement: model.If) -> Statement:
        after, before = self.live, self._marks()
        otherwise, branches = self.block(statement.otherwise), []
        for test, body in reversed(statement.branches):
            later, self.live = self.live, after
            branches.append((test, self.block(body)))
            self.live = join_live(self.live, later)
            decides = self._marks() > before or otherwise or any(kept for _, kept in branches)
            self.need(test, ALL if decides else None)
        return model.If(statement.span, branches[::-1], otherwise)

    def _passes(self, body: Sequence[Statement], head: Callable[[], object]) -> list[Statement]:
        """Goes round a loop until nothing more is live. `head` does what precedes each pass."""
        head()
        while True:
            assumed = self.live
            kept = self.block(body)
            self.live = join_live(self.live, assumed)
            head()
            if self.live == assumed:
                return kept

    def _for(self, loop: model.For) -> Statement:
        items: list[Demand] = []
        body = self._passes(loop.body, lambda: items.append(self.live.pop(loop.variable, None)))
        self.need(loop.items, each_item(items[-1]) if body else None)
        return model.For(loop.span, loop.variable, loop.items, body)

    def _repeat(self, loop: Repeat) -> Statement:
        outer, after = self._after_loop, self.live
        self._after_loop, self.live = after, {}
        self.risks += not loop.bounded
        hints, forgetting = in_loop(loop, lambda heap: after.get(heap) or self._returned.get(heap))
        self._hints |= hints
        self.block(loop.guard)  # what it needs is live after a pass too, so this saves going round
        body = self._passes(
            [*loop.guard, Pause(loop.span, {}), *loop.body, *forgetting], lambda: None
        )
        self._after_loop = outer
        # States can as well meet at the first draw, if there is little to do before it.
        meeting = next(at for at, each in enumerate(body) if isinstance(each, Pause))
        if isinstance(next(dropwhile(_is_slight, body[meeting + 1 :]), None), Pause):
            del body[meeting]
        head = next(each for each in body if isinstance(each, Pause))
        return Cycle(
            loop.span, head, body, Pause(loop.span, dict(after)), loop.bounded, loop.growing
        )

    def _trigger(self, trigger: model.Trigger) -> None:
        handled = bool(self.planner.is_random.handlers(trigger))
        targets = trigger.targets
        wanted = [self._store(each, certain=False) if handled else None for each in targets[::-1]]
        for operand in dispatch_for(self, trigger, wanted[::-1])[1]:
            self.need(operand.value, operand.demand)

    def _store(self, target: Expr, certain: bool) -> Demand:
        """Account for a change to the target, and give the demand on its new value."""
        path: list[model.Get | model.Index] = []
        while not isinstance(target, model.Local):
            if isinstance(target, model.Get | model.Index):
                path.insert(0, target)
            target = model.children(target)[0]  # type: ignore[assignment]
        variable = target.variable
        self.live[variable], wanted = self._overwritten(self.live.get(variable), path, certain)
        if certain and not path and wanted is not None:
            del self.live[variable]
        self.need_all((step.index for step in path if isinstance(step, model.Index)), ALL)
        self._effects += wanted is not None
        return wanted

    def _overwritten(
        self, demand: Demand, path: Sequence[model.Get | model.Index], certain: bool
    ) -> tuple[Demand, Demand]:
        """The demand on a value before a part of it is replaced, and that on the new part."""
        if not path:
            return None if certain else demand, demand
        step = path[0]
        key: object = ITEM
        if isinstance(step, model.Index):
            self.risk()
            demand, certain = each_item(of_items(demand)), False
        else:
            key, followers = step.field, field_demands.to_resolve(step.field.kind, step.field)
            self.risks += followers is not None
            demand = field_demands.with_inputs(step.field.kind, join(demand, followers))
        inner, wanted = self._overwritten(part(demand, key), path[1:], certain)
        return replaced(
            SHAPE if demand is None and inner is not None else demand, key, inner
        ), wanted


def _is_slight(statement: Statement) -> bool:
    return isinstance(statement, model.Let | model.Assign | Rework) and not is_costly(statement)
