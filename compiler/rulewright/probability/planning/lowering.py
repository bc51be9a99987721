"""Turns a rule, a handler or an expression into a routine."""

from __future__ import annotations

from collections.abc import Sequence
from dataclasses import replace
from typing import assert_never

from rulewright import model
from rulewright.model import BOOL, Break, Expr, Function, Statement
from rulewright.probability.ir.routines import BeforeThrow, Draw, Randomness, Repeat, Routine
from rulewright.probability.planning.hoisting import Hoister, for_each, negation, temporary, when


def lower(origin: model.Rule | model.Handler | Expr, is_random: Randomness) -> Routine:
    span = origin.span
    if isinstance(origin, model.Handler):
        modifier, body = origin.modifier, origin.body
        parameters = [*modifier.parameters, modifier.kind.self, *origin.parameters]
        results = [each for each in origin.parameters if each.mutable]
    elif isinstance(origin, model.Rule):
        parameters, body = origin.parameters, origin.body
        results = [model.Variable(span, "result", origin.result)]
    else:
        parameters, body = model.free_variables(origin), [model.Return(span, origin)]
        results = [model.Variable(span, "result", origin.type)]
    result = None if isinstance(origin, model.Handler) else results[0]
    if result is None or result.type is model.NOTHING:
        body = [*body, model.Return(span, None)]
    lowered = _Lowering(is_random, result).block(body)
    return Routine(parameters, results, lowered, origin, _before_throws(lowered, set(parameters)))


def _before_throws(body: Sequence[Statement], defined: set[model.Variable]) -> BeforeThrow:
    found = {}
    for statement in body:
        match statement:
            case Draw(
                variables=[pool], source=model.Roll() | model.Builtin(function=Function.REROLL)
            ):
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


class _Lowering:
    def __init__(self, is_random: Randomness, result: model.Variable | None) -> None:
        self._is_random = is_random
        self._result = result
        self._hoist = Hoister(is_random)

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
            case model.Assign():
                out.append(replace(statement, value=hoist.value(statement.value, out)))
            case model.Evaluate():
                out.append(model.Evaluate(span, hoist.value(statement.value, out)))
            case model.Return():
                if self._result:
                    value = statement.value or model.Literal(span, model.NONE, None)
                    out.append(model.Let(span, self._result, hoist.value(value, out)))
                out.append(model.Return(span, None))
            case model.Require():
                out.append(replace(statement, test=hoist.value(statement.test, out)))
            case model.If():
                self._if(statement, out)
            case model.For():
                items, body = hoist.value(statement.items, out), self.block(statement.body)
                if any(map(self._is_random, statement.body)) or model.find(Break, statement):
                    out += for_each(statement.variable, items, body)
                else:
                    out.append(model.For(span, statement.variable, items, body))
            case model.While() if self._is_random(statement) or model.find(Break, statement):
                head: list[Statement] = []
                head.append(when(negation(hoist.value(statement.test, head)), [Break(span)]))
                out.append(Repeat(span, head + self.block(statement.body), bounded=False))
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
        pairs = zip(trigger.event.parameters, trigger.arguments, strict=True)
        targets = [argument for parameter, argument in pairs if parameter.mutable]
        operands = self._hoist.values([*trigger.owners, *trigger.arguments], out)
        count = len(trigger.owners)
        source = replace(trigger, owners=operands[:count], arguments=operands[count:])
        changed, handled = list(map(temporary, targets)), temporary(operands[0], BOOL)
        out.append(Draw(trigger.span, [each.variable for each in (*changed, handled)], source))
        stores = [model.Assign(trigger.span, *pair) for pair in zip(targets, changed, strict=True)]
        stores.sort(key=lambda store: not isinstance(store.target, model.Local))
        out.append(when(handled, [*stores]))
