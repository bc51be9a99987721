"""Plans one draw: what it is asked for, and what it needs for that."""

from __future__ import annotations

from collections.abc import Sequence

from rulewright import model
from rulewright.model import Function
from rulewright.probability.ir import field_demands
from rulewright.probability.ir.demand import ALL, TOTAL, Demand, join, join_all, whole_if
from rulewright.probability.ir.plans import Dispatch, Operand, Pause, Plan, Throw
from rulewright.probability.ir.routines import Draw
from rulewright.probability.planning.needs import Needs
from rulewright.probability.planning.pool_questions import (
    before_keeping,
    before_rerolling,
    is_count,
)


def pause_for(needs: Needs, draw: Draw) -> Pause:
    wanted = [needs.live.pop(variable, None) for variable in draw.variables]
    pause = Pause(draw.span, dict(needs.live), drawn=draw.variables)
    match draw.source:
        case model.Trigger() as trigger:
            pause.source, pause.operands = dispatch_for(needs, trigger, wanted[:-1], wanted[-1])
        case model.Call(target=model.Rule() as rule) as call:
            pause.source, pause.operands = _call(needs, rule, call.arguments, wanted[0])
        case model.Builtin(function=function) as call if (
            function.random and function is not Function.REROLL
        ):
            needs.risks += 1
            pause.source = function
            pause.operands = [Operand(each, each.type, ALL) for each in call.arguments]
        case pool:
            pause.source, pause.operands = _throw(needs, pool, wanted[0])
    for operand in pause.operands:
        needs.need(operand.value, operand.demand)
    return pause


def _call(
    needs: Needs, rule: model.Rule, arguments: Sequence[model.Expr], demand: Demand
) -> tuple[Plan, list[Operand]]:
    plan = needs.planner.plan(rule, demand)
    needs.risks += plan.summary.risky
    types = (parameter.type for parameter in rule.parameters)
    return plan, list(map(Operand, arguments, types, plan.summary.demands))


def _throw(needs: Needs, pool: model.Expr, demand: Demand) -> tuple[Throw, list[Operand]]:
    totalled, keep = False, None
    if isinstance(pool, model.Convert):
        pool, totalled, demand = pool.value, True, None if demand is None else TOTAL
    if isinstance(pool, model.Builtin) and pool.function is not Function.REROLL:
        keep = pool.function is Function.KEEP_HIGHEST, pool.arguments[1]
        needs.risks += not is_count(keep[1])
        pool, demand = pool.arguments[0], before_keeping(demand, *keep)
    if isinstance(pool, model.Roll):
        operands = [Operand(pool.dice, model.DICE, whole_if(demand))]
    else:
        assert isinstance(pool, model.Builtin)
        operands = [Operand(first := pool.arguments[0], model.POOL, before_rerolling(demand, pool))]
        if isinstance(first, model.Roll):
            operands = [Operand(first.dice, model.DICE, whole_if(demand))]
        operands += (Operand(each, each.type, whole_if(demand)) for each in pool.arguments[1:])
    questions = [question for question, _ in demand] if isinstance(demand, frozenset) else []
    found = {each for question in questions for each in question.arguments}
    arguments = list(found | {keep[1]} if keep else found)
    operands += (Operand(each, each.type, ALL) for each in arguments)
    return Throw(demand, arguments, isinstance(pool, model.Builtin), keep, totalled), operands


def dispatch_for(
    needs: Needs, trigger: model.Trigger, wanted: Sequence[Demand], handled: Demand = None
) -> tuple[Dispatch, list[Operand]]:
    """`wanted` is the demand on each `var` argument afterwards, and `handled` that on whether any
    handler ran. Handlers can run in any number and order, so each keeps all that any needs.
    """
    parameters = trigger.event.parameters
    handlers = needs.planner.is_random.handlers(trigger)
    results = iter(wanted)
    demands = [next(results) if each.mutable else None for each in parameters]
    while True:
        changed = [demand for each, demand in zip(parameters, demands, strict=True) if each.mutable]
        plans = {handler: needs.planner.plan(handler, *changed) for handler in handlers}
        assumed = demands
        for handler, plan in plans.items():
            given = plan.summary.demands[len(handler.modifier.parameters) + 1 :]
            demands = list(map(join, demands, given))
        if demands == assumed:
            break
    risky = any(plan.summary.risky for plan in plans.values())
    needs.risks += risky
    matters = risky or any(demand is not None for demand in (*wanted, handled))
    operands = []
    for owner in trigger.owners:
        kind = model.innermost(owner.type)
        of_owner = join_all(
            join(
                plan.summary.demands[len(h.modifier.parameters)],
                field_demands.modifiers_of(h.modifier.kind),
            )
            for h, plan in plans.items()
            if matters and h.modifier.kind is kind
        )
        demand = None if of_owner is None else field_demands.within(owner.type, of_owner)
        operands.append(Operand(owner, owner.type, demand))
    operands += map(Operand, trigger.arguments, (each.type for each in parameters), demands)
    return Dispatch(trigger, plans), operands
