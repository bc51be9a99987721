"""Runs through the statements of a rule, and of those that are written into it."""

from __future__ import annotations

from collections.abc import Callable, Sequence
from dataclasses import dataclass
from functools import partial, reduce
from typing import assert_never

from rulewright import model
from rulewright.emit.context import Context
from rulewright.emit.places import heading
from rulewright.emit.speed.bounds import may_grow
from rulewright.emit.speed.changes import changed_variables
from rulewright.emit.speed.telling import only_tells
from rulewright.emit.twins.folding import either, negation
from rulewright.emit.twins.plan import MOST_DEPTH, MOST_LINES, MOST_LOOPS, Plan
from rulewright.emit.twins.residue import Exit, Fail, Hand, Jump, Line, Meter, Raw, Visit
from rulewright.emit.twins.unfolding.dispatching import Dispatcher
from rulewright.emit.twins.unfolding.draft import Draft, End
from rulewright.emit.twins.unfolding.evaluation import Evaluator, SetApart
from rulewright.emit.twins.unfolding.jumps import without_jumps
from rulewright.emit.twins.unfolding.makers import Makers
from rulewright.model import BOOL, Expr, Statement, Variable
from rulewright.model.building import local


@dataclass
class Twin:
    parameters: list[Variable]
    meter: Meter
    lines: list[Line]


def twin_of(rule: model.Rule, plan: Plan, context: Context, makers: Makers) -> Twin:
    draft = Draft(makers, meter := Meter())
    parameters = [draft.variable(each, each.name, each.type) for each in rule.parameters]
    draft.path.values.update(zip(rule.parameters, map(local, parameters), strict=True))
    _Executor(draft, plan, context, partial(plan.set_apart, rule)).block(rule.body)
    return Twin(parameters, meter, draft.path.lines)


class _Executor:
    def __init__(self, draft: Draft, plan: Plan, context: Context, set_apart: SetApart) -> None:
        self._draft = draft
        self._plan = plan
        self._context = context
        self._evaluator = Evaluator(draft, context.names, self._in_place, set_apart)
        self._changer = self._evaluator.changer
        self._dispatcher = Dispatcher(draft, context.names, self._evaluator.looper)
        self._returns: list[End] | None = None  # of the rule that is being written in place
        self._outer_loops = 0  # that were open when that rule was called
        self._visits = 0

    @property
    def _is_in_loop(self) -> bool:
        """Of the very rule that is being run through."""
        return len(self._draft.loops) > self._outer_loops

    def block(self, body: Sequence[Statement]) -> None:
        self._evaluator.depth += 1
        known, outer = set(self._draft.path.values), self._draft.place
        for statement in body:
            if self._draft.path.is_open:
                self._draft.place = None if isinstance(statement, Hand) else heading(statement)
                self._statement(statement)
        self._draft.place = outer
        values = self._draft.path.values
        self._draft.path.values = {name: values[name] for name in values if name in known}
        self._evaluator.depth -= 1

    def _statement(self, statement: Statement) -> None:
        draft, evaluator = self._draft, self._evaluator
        statement = model.sealed(statement)
        match statement:
            case model.Step() | model.Say():
                pass
            case model.Show():
                draft.fork(
                    Raw(statement.span, BOOL, "table._board", [], True),
                    lambda: self._show(statement),
                )
            case model.Let(variable=variable):
                self._bind(variable, evaluator.value(statement.value))
            case model.Assign():
                self._assign(statement)
            case model.If():
                self._if(statement.branches, statement.otherwise)
            case model.For():
                self._for(statement)
            case model.While(test=test, body=body):
                changed = changed_variables(statement)
                evaluator.looper.repeat(
                    lambda: evaluator.whole(test), lambda: self.block(body), changed
                )
            case model.Return():
                self._return(statement.value, checks=not isinstance(statement, Hand))
            case model.Break():
                evaluator.looper.leave()
            case model.Trigger():
                self._trigger(statement)
            case model.Require(message=message):
                draft.fork(negation(evaluator.whole(statement.test)), lambda: self._fail(message))
            case model.Evaluate(value=value):
                if not (isinstance(value, model.Call) and only_tells(value)):
                    draft.do(evaluator.value(value))
            case model.Change() | model.Script() | model.Expect() | model.ExpectError():
                raise AssertionError("No rule has these.")
            case _:
                assert_never(statement)

    def _bind(self, variable: Variable, value: Expr) -> None:
        value = self._draft.path.values[variable] = self._draft.bound(value, variable.name)
        holder = getattr(value, "items", value)
        if isinstance(holder, model.Local) and not holder.variable.name:
            holder.variable.name = variable.name

    def _fail(self, message: Expr) -> None:
        self._draft.close(Fail(self._evaluator.closed(message)))

    def _show(self, show: model.Show) -> None:
        call = "pause({0})" if show.pauses else f"show({{0}}, {show.correctable})"

        def shown() -> Expr:
            value = self._evaluator.whole(show.value)
            return Raw(show.span, show.value.type, f"table._board.{call}", [value], acts=True)

        if show.correctable:
            self._store(show.value, shown)
        else:
            self._draft.do(shown())

    def _assign(self, assign: model.Assign) -> None:
        self._store(assign.target, lambda: self._evaluator.value(assign.value))
        if self._is_in_loop and isinstance(assign.target, model.Local) and may_grow(assign.value):
            self._changer.limit(self._evaluator.value(assign.target))

    def _store(self, target: Expr, value: Callable[[], Expr]) -> None:
        """The value waits for the parts of its target, as it does in the rule's own function."""

        def part(expr: Expr) -> Expr:
            return self._draft.steady(self._evaluator.value(expr))

        match target:
            case model.Get(owner=owner, field=field):
                self._store(owner, lambda: self._changer.with_field(part(owner), field, value()))
            case model.Index(items=items, index=index):
                self._store(
                    items, lambda: self._changer.with_item(part(items), part(index), value())
                )
            case model.Convert():
                self._store(target.value, value)
            case _:
                assert isinstance(target, model.Local)
                self._bind(target.variable, value())

    def _if(
        self, branches: Sequence[tuple[Expr, list[Statement]]], otherwise: list[Statement]
    ) -> None:
        (test, body), *later = branches
        self._draft.place = test.span
        if not later and not otherwise:
            self._evaluator.when(test, lambda: self.block(body))
            return
        self._evaluator.depth += 1
        self._draft.fork(
            self._evaluator.whole(test),
            lambda: self.block(body),
            lambda: self._if(later, otherwise) if later else self.block(otherwise),
        )
        self._evaluator.depth -= 1

    def _for(self, loop: model.For) -> None:
        looper = self._evaluator.looper
        items = looper.source(self._evaluator.value(loop.items))
        leaves = model.breaks(loop.body) or bool(model.find(model.Return, *loop.body))
        changed = changed_variables(loop)
        looper.each(loop.variable, items, lambda: self.block(loop.body), changed, leaves)

    def _return(self, expr: Expr | None, checks: bool = True) -> None:
        draft = self._draft
        value = expr and self._evaluator.value(expr)
        if value and checks and not isinstance(expr, model.Build | model.Call | model.EntryRef):
            value = self._changer.verified(value)
        draft.leaves += 1
        if self._returns is None:
            draft.close(Exit(value and draft.whole(value)))
        else:
            if value and self._context.places.marking:  # an error in it must point here
                value = draft.steady(value)
            self._returns.append((draft.close(), value))

    def _in_place(self, call: model.Call) -> Expr | None:
        """What a call gives, once its rule has been written here; or None if it stays a call."""
        draft, rule = self._draft, call.target
        if draft.size > MOST_LINES or not self._plan.fits(rule, self._is_in_loop):
            return None
        assert isinstance(rule, model.Rule)
        _, depth, loops, *_ = self._plan.outline(rule)
        blocks = len(draft.loops) + self._visits + loops
        if self._evaluator.depth + depth > MOST_DEPTH or blocks >= MOST_LOOPS:
            return None
        given = zip(rule.parameters, self._evaluator.in_turn(call.arguments), strict=True)
        arguments = {name: draft.bound(value, name.name) for name, value in given}
        if meter := draft.path.meter:
            meter.steps += 1
        inner, age = draft.path.branch(), draft.age
        inner.values, inner.meter = arguments, meter
        outer = self._returns, self._outer_loops, self._visits, draft.visit, draft.leaves
        returns: list[End] = []
        self._returns, self._outer_loops, draft.visit = returns, len(draft.loops), Visit(rule)
        self._visits += 1
        with draft.on(inner):
            self.block(rule.body)
            if inner.is_open and rule.result is model.NOTHING:
                self._return(None)
        for path, _ in returns:
            path.values = draft.path.values
        has_result = rule.result is not model.NOTHING and bool(returns)
        result = draft.meet(returns, age, call if has_result else None) if returns else None
        for path, _ in returns:
            path.lines.append(Jump())
        self._returns, self._outer_loops, self._visits, draft.visit, draft.leaves = outer
        draft.path.lines += without_jumps(inner.lines)
        return result or Raw(call.span, call.type, "None", [], True)

    def _trigger(self, trigger: model.Trigger) -> None:
        draft, event, count = self._draft, trigger.event, len(trigger.owners)
        given = [*map(draft.steady, self._evaluator.in_turn([*trigger.owners, *trigger.arguments]))]
        tests = (self._dispatcher.is_handled(event, owner) for owner in given[:count])

        def dispatch() -> None:
            whole = [*map(draft.whole, given)]
            changed = self._dispatcher.run(event, whole[:count], whole[count:])
            stores = zip(trigger.targets, changed, strict=True)
            for target, value in sorted(stores, key=lambda s: not isinstance(s[0], model.Local)):
                self._store(target, partial(draft.bound, value))

        draft.fork(reduce(either, tests), dispatch)
