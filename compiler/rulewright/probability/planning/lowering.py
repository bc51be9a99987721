"""Turns a rule, a handler or an expression into a routine."""

from __future__ import annotations

from collections.abc import Iterator, Sequence
from dataclasses import replace
from typing import assert_never

from rulewright import model
from rulewright.model import BOOL, Break, Expr, Function, Statement
from rulewright.model.building import negation, temporary, when
from rulewright.probability.ir.routines import (
    HEAP,
    BeforeThrow,
    Draw,
    HeapCall,
    Look,
    Op,
    Randomness,
    Repeat,
    Routine,
)
from rulewright.probability.planning.heap_hoisting import HeapHoister
from rulewright.probability.planning.hoisting import Hoister
from rulewright.probability.planning.narrowing import narrowed
from rulewright.probability.planning.outline import Outline
from rulewright.probability.planning.pool_uses import Heaps, PoolUses, Wishes


def lower(
    origin: model.Rule | HeapCall | model.Handler | Expr,
    body: list[Statement],
    is_random: Randomness,
    wishes: Wishes,
    allowed: Heaps,
) -> Routine:
    origin, heaps, gives = origin if isinstance(origin, HeapCall) else (origin, (), False)
    span = origin.span
    if isinstance(origin, model.Handler):
        modifier = origin.modifier
        parameters = [*modifier.parameters, modifier.kind.self, *origin.parameters]
        results = [each for each in origin.parameters if each.mutable]
    elif isinstance(origin, model.Rule):
        parameters = origin.parameters
        results = [model.Variable(span, "result", HEAP if gives else origin.result)]
    else:
        parameters = model.free_variables(origin)
        results = [model.Variable(span, "result", origin.type)]
    result = None if isinstance(origin, model.Handler) else results[0]
    if result is None or result.type is model.NOTHING:
        body = [*body, model.Return(span, None)]
    is_pure = isinstance(origin, model.Rule) and origin.pure and not heaps
    outline = Outline([] if is_pure else body, heaps, is_random)
    uses = PoolUses(outline, is_random, wishes, allowed, heaps, gives)
    hoister = HeapHoister(uses) if uses.has_heaps else Hoister(uses)
    lowered: list[Statement] = []
    for heap in heaps:
        assert isinstance(hoister, HeapHoister)
        hoister.ask_early(heap, lowered)
    lowered += _Lowering(uses, hoister, result).block(uses.with_answers(body))
    lowered = lowered if is_pure else narrowed(lowered)
    parameters = [uses.heaps.get(each, each) for each in parameters]
    results += (uses.heaps[each] for each in heaps)
    before_throw = _before_throws(lowered, set(parameters))
    return Routine(parameters, results, lowered, origin, before_throw)


def _before_throws(body: Sequence[Statement], defined: set[model.Variable]) -> BeforeThrow:
    found = {}
    for statement in body:
        match statement:
            case Draw(
                variables=[pool], source=model.Roll() | model.Builtin(function=Function.REROLL)
            ):
                found[pool] = set(defined)
            case Draw(variables=[pool, _], source=Look(op=Op.POOL)):
                found[pool] = set(defined)
            case model.If():
                blocks = [_before_throws(inner, defined) for inner in statement.blocks]
                found |= {pool: known for block in blocks for pool, known in block.items()}
            case Repeat():
                found |= _before_throws(statement.body, defined)
            case model.Let():
                defined.add(statement.variable)
        if isinstance(statement, Draw):
            defined.update(statement.variables)
    return found


def _growing(body: Sequence[Statement]) -> Iterator[model.Variable]:
    """The ints whose new values are made from their old ones."""
    for each in body:
        if isinstance(each, model.Assign) and isinstance(each.target, model.Local):
            variable = each.target.variable
            if each.target.type is model.INT and variable in model.free_variables(each.value):
                yield variable
        elif isinstance(each, model.If):
            yield from _growing([inner for block in each.blocks for inner in block])
        elif isinstance(each, model.For | model.While):
            yield from _growing(each.body)


class _Lowering:
    def __init__(self, uses: PoolUses, hoister: Hoister, result: model.Variable | None) -> None:
        self._uses = uses
        self._is_random = uses.is_random
        self._result = result
        self._hoist = hoister

    def block(self, body: Sequence[Statement]) -> list[Statement]:
        out: list[Statement] = []
        for statement in body:
            self._add(statement, out)
        return out

    def _add(self, statement: Statement, out: list[Statement]) -> None:
        hoist, span, statement = self._hoist, statement.span, model.sealed(statement)
        match statement:
            case model.Let():
                hoist.define(statement.variable, statement.value, out)
            case model.Assign(target=model.Local(variable=heap)) if heap in self._uses.heaps:
                hoist.define(heap, statement.value, out)
            case model.Assign():
                out.append(model.Assign(span, statement.target, hoist.value(statement.value, out)))
            case model.Evaluate():
                out.append(model.Evaluate(span, hoist.value(statement.value, out)))
            case model.Return():
                if self._result:
                    value = statement.value or model.Literal(span, model.NONE, None)
                    if isinstance(hoist, HeapHoister) and self._result.type is HEAP:
                        value = hoist.owned(value, out)
                    out.append(model.Let(span, self._result, hoist.value(value, out)))
                out.append(model.Return(span, None))
            case model.Require():
                out.append(replace(statement, test=hoist.value(statement.test, out)))
            case model.If():
                self._if(statement, out)
            case model.For():
                self._for(statement, out)
            case model.While() if self._is_random(statement) or model.find(Break, statement):
                out.append(self._repeat(statement))
            case model.While():
                out.append(model.While(span, statement.test, self.block(statement.body)))
            case model.Trigger() if self._is_random(statement):
                self._trigger(statement, out)
            case model.Trigger() | Break():
                out.append(statement)
            case model.Step() | model.Say() | model.Show():
                pass  # it only tells what happens
            case model.Change() | model.Script() | model.Expect() | model.ExpectError():
                raise AssertionError("Only modifiers and examples have these.")
            case _:
                assert_never(statement)

    def _for(self, loop: model.For, out: list[Statement]) -> None:
        body, pauses = self.block(loop.body), any(map(self._is_random, loop.body))
        if pauses or self._uses.may_be_heap(loop.items) or model.find(Break, loop):
            out += self._hoist.each(loop.variable, loop.items, body)
        else:
            out.append(
                model.For(loop.span, loop.variable, self._hoist.value(loop.items, out), body)
            )

    def _repeat(self, loop: model.While) -> Repeat:
        head: list[Statement] = []
        if not (isinstance(loop.test, model.Literal) and loop.test.value):
            head.append(when(negation(self._hoist.value(loop.test, head)), [Break(loop.span)]))
        guard, head = ([], head) if self._is_random(loop.test) else (head, [])
        growing = set(_growing(loop.body)).difference(model.free_variables(loop.test))
        return Repeat(loop.span, guard, head + self.block(loop.body), False, growing)

    def _if(self, statement: model.If, out: list[Statement]) -> None:
        """A test that rolls starts a new `if`, inside the `else` of those before it."""
        lowered = model.If(statement.span, [], [])
        for test, body in statement.branches:
            if lowered.branches and self._is_random(test):
                out, lowered = lowered.otherwise, model.If(statement.span, [], [])
            test = self._hoist.value(test, out)
            if not lowered.branches:
                out.append(lowered)
            lowered.branches.append((test, self.block(body)))
        lowered.otherwise += self.block(statement.otherwise)

    def _trigger(self, trigger: model.Trigger, out: list[Statement]) -> None:
        targets = trigger.targets
        operands = self._hoist.values([*trigger.owners, *trigger.arguments], out)
        count = len(trigger.owners)
        source = replace(trigger, owners=operands[:count], arguments=operands[count:])
        changed, handled = list(map(temporary, targets)), temporary(operands[0], BOOL)
        out.append(Draw(trigger.span, [each.variable for each in (*changed, handled)], source))
        stores = [model.Assign(trigger.span, *pair) for pair in zip(targets, changed, strict=True)]
        stores.sort(key=lambda store: not isinstance(store.target, model.Local))
        out.append(when(handled, [*stores]))
