"""Plans one draw: what it is asked for, and what it needs for that."""

from __future__ import annotations

from collections.abc import Sequence
from typing import assert_never

from rulewright import model
from rulewright.model import Expr, Function
from rulewright.probability.ir import field_demands
from rulewright.probability.ir.demand import (
    ALL,
    HIGHEST,
    LENGTH,
    LOWEST,
    Demand,
    Fold,
    Place,
    Question,
    cuts_of,
    each_item,
    folds_of,
    join,
    join_all,
    of_items,
    only,
    whole_if,
)
from rulewright.probability.ir.plans import (
    Dispatch,
    Forgets,
    Listing,
    Looking,
    Operand,
    Pause,
    Pick,
    Plan,
    Throw,
    Window,
)
from rulewright.probability.ir.routines import HEAP, Draw, HeapCall, Look, Op, Routine
from rulewright.probability.ir.spread import NeedsWholePools
from rulewright.probability.planning.needs import Needs
from rulewright.probability.planning.pool_questions import (
    KEEPS,
    before_keeping,
    before_rethrowing,
    keep_of,
    known_early,
)

_EXTREMES = {only(HIGHEST): Fold.MOST, only(LOWEST): Fold.LEAST, None: Fold.MOST}


def pause_for(needs: Needs, draw: Draw, hint: Forgets | Window | None) -> Pause:
    drawn, source = draw.variables, draw.source
    if isinstance(source, Look) and source.op is Op.POOL and needs.live.get(drawn[1]) is None:
        drawn, source = drawn[:1], source.arguments[0]  # the last look at a heap is a throw
    wanted = [needs.live.pop(variable, None) for variable in drawn]
    pause = Pause(draw.span, dict(needs.live), drawn=drawn)
    match source:
        case Look():
            pause.source, pause.operands = _look(needs, source, wanted, hint)
        case model.Trigger():
            pause.source, pause.operands = dispatch_for(needs, source, wanted[:-1], wanted[-1])
        case model.Call(target=model.Rule() as rule):
            pause.source, pause.operands = _call(needs, rule, source.arguments, wanted)
        case model.Builtin(function=Function.PICK | Function.DRAW, arguments=[items, *others]):
            needs.risks += 1
            item = wanted[0] if source.function is Function.PICK else of_items(wanted[0])
            pause.source = Pick(source.function, [(drawn[0].type, wanted[0])])
            pause.operands = [Operand(items, items.type, each_item(item)), *map(_whole, others)]
        case _:
            pause.source, pause.operands = _throw(needs, source, draw.questions, wanted)
            if any(map(cuts_of, wanted)):
                pause.source.wanted = [*zip([each.type for each in drawn], wanted, strict=True)]
    for operand in pause.operands:
        needs.need(operand.value, operand.demand)
    return pause


def _whole(value: Expr, demand: Demand = ALL) -> Operand:
    return Operand(value, value.type, whole_if(demand))


def _call(
    needs: Needs,
    rule: model.Rule | HeapCall | Routine,
    arguments: Sequence[Expr],
    wanted: Sequence[Demand],
) -> tuple[Plan, list[Operand]]:
    plan = needs.planner.plan(rule, *wanted)
    needs.risks += plan.summary.risky
    types = (parameter.type for parameter in plan.routine.parameters)
    return plan, list(map(Operand, arguments, types, plan.summary.demands))


def _throw(
    needs: Needs, pool: Expr, questions: Sequence[Question], wanted: Sequence[Demand]
) -> tuple[Throw, list[Operand]]:
    answers = [q if need else None for q, need in zip(questions, wanted, strict=False)]
    demand, keep = join_all(only(q) for q in answers if q) if answers else wanted[0], None
    if isinstance(pool, model.Builtin) and pool.function in KEEPS:
        keep = keep_of(pool)
        needs.risks += not isinstance(keep.dice, int)
        if answers:
            answers = [each and each.after(keep) for each in answers]
            demand = join_all(only(each) for each in answers if each)
        else:
            demand = before_keeping(demand, keep)
        pool = pool.arguments[0]
    further, operands = None, []
    if isinstance(pool, model.Builtin):
        further, (inner, *others) = pool.function, pool.arguments
        operands = [_whole(each, demand) for each in others]
        if further is Function.EXPLODE_POOL:
            needs.risks += 1
            operands[0] = _whole(others[0])
        if not isinstance(inner, model.Roll) and inner.type is not HEAP:
            asked = known_early(before_rethrowing(demand, pool), inner, needs.before_throw)
            operands.insert(0, Operand(inner, model.POOL, asked))
        pool = inner
    if isinstance(pool, model.Roll):
        operands.insert(0, _whole(pool.dice, demand))
    elif pool.type is HEAP:
        operands.insert(0, _whole(pool, demand))
    # One that is not wanted is still worked out, since it could fail.
    arguments: dict[Expr, Demand] = {each: None for q in questions for each in q.arguments}
    put = [question for question, _ in demand] if isinstance(demand, frozenset) else []
    arguments |= {each: ALL for question in put for each in question.arguments}
    if keep and isinstance(keep.dice, Expr):
        arguments[keep.dice] = ALL
    operands += (_whole(*each) for each in arguments.items())
    return Throw(demand, list(arguments), further, keep, answers), operands


def _look(
    needs: Needs, look: Look, wanted: Sequence[Demand], hint: Forgets | Window | None
) -> tuple[Looking | Plan, list[Operand]]:
    """The demand on a heap is that on a list of its items.

    It gives up on a look that would learn every face, since a throw has a quicker way to that.
    """
    op, result, given = look.op, wanted[0], look.arguments
    later = wanted[-1] if wanted[1:] else None
    looking = Looking(op, [Listing(look.type, result)], later is not None)
    looking.forgets = hint if isinstance(hint, Forgets) else Forgets.NEVER
    item = each_item(of_items(result))
    match op:
        case Op.CALL:
            assert look.target
            return _call(needs, look.target, given, wanted)
        case Op.EACH:
            return looking, _each(needs, looking, given, later)
        case Op.DEAL:
            needs.risks += 1
            return looking, [Operand(given[0], given[0].type, item), _whole(given[1])]
        case Op.JOIN:
            needs.risks += look.type is model.POOL
            return looking, [Operand(each, HEAP, item) for each in given]
        case Op.PEEL:
            return looking, [Operand(given[0], HEAP, join(each_item(result), later))]
        case Op.LIST if later is not None and folds_of(result) is None:
            raise NeedsWholePools
        case Op.LIST | Op.MAP:
            heap = Operand(given[0], HEAP, join(LENGTH if given[1:] else item, later))
            return looking, [heap, *(Operand(m, m.type, each_item(item)) for m in given[1:])]
        case Op.FOLD:
            looking.lists, operands = [], [Operand(given[0], HEAP, LENGTH)]
            for marks, demand in zip(given[1:], wanted, strict=False):
                assert isinstance(marks.type, model.ListType)
                looking.lists.append(Listing(marks.type.item, demand))
                operands.append(Operand(marks, marks.type, each_item(each_item(of_items(demand)))))
            return looking, operands
        case Op.SORT:
            if later is not None:
                raise NeedsWholePools
            heap = Operand(given[0], HEAP, item if given[1:] or cuts_of(of_items(result)) else ALL)
            return looking, [heap, *map(_whole, given[1:])]
        case Op.INDEX:
            looking.window = hint if isinstance(hint, Window) else _window(later)
            read = result if isinstance(given[1], model.Literal) and result != LENGTH else item
            return looking, [Operand(given[0], HEAP, join(read, later)), _whole(given[1])]
        case Op.POOL:
            if result not in _EXTREMES:
                raise NeedsWholePools
            looking.lists = [Listing(model.INTS, only(_EXTREMES[result]))]
            return looking, [_whole(given[0])]
        case Op.BLANK:
            return looking, [Operand(given[0], model.POOL, result), _whole(given[1], result)]
        case Op.TOTAL:
            needs.risks += 1
            return looking, list(map(_whole, given))
        case Op.COUNT | Op.REROLL:
            return looking, list(map(_whole, given))
        case _:
            assert_never(op)


def _each(needs: Needs, looking: Looking, given: Sequence[Expr], later: Demand) -> list[Operand]:
    items, mark = given[0], each_item(of_items(looking.lists[0].demand))
    if not given[1:]:
        return [Operand(items, items.type, mark)]
    call = given[1]
    assert isinstance(call, model.Call) and isinstance(call.target, model.Rule)
    looking.plan, (item, *others) = _call(needs, call.target, call.arguments, [mark])
    looking.lists.append(Listing(model.ListType(item.type), each_item(item.demand)))
    return [Operand(items, items.type, join(each_item(item.demand), later)), *others]


def _window(later: Demand) -> Window:
    """The places that are read later, if they are all written as numbers."""
    keys = [key for key, _ in later] if isinstance(later, frozenset) else []
    places = [key.number for key in keys if isinstance(key, Place)]
    return Window(min(places), max(places)) if keys and len(places) == len(keys) else Window()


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
