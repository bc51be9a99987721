"""Carries out a planned look at a heap."""

from __future__ import annotations

from collections.abc import Callable
from math import log2
from typing import Any, assert_never

from rulewright import model
from rulewright.probability.dice import looks
from rulewright.probability.dice.heaps import Heap
from rulewright.probability.dice.replaying import called
from rulewright.probability.ir.demand import folds_of, of_items
from rulewright.probability.ir.plans import Looking, Plan
from rulewright.probability.ir.routines import Op
from rulewright.probability.ir.spread import MOST_BITS, Budget, Spread, TooMuchWork, Values
from rulewright.probability.running.state_keys import Keys, is_own_key


def looked(
    look: Looking,
    operands: Values,
    keys: Keys,
    budget: Budget,
    run: Callable[[Plan, Values], Spread],
) -> Spread:
    first: Any = operands[0]
    others = operands[1:]
    op, wanted = look.op, look.wanted
    if isinstance(first, Heap):
        if sum([count * log2(lot.size) for lot, count in first.lots]) > MOST_BITS:
            raise TooMuchWork
        budget.spend(10 + len(first.faces) / 2)
    match op:
        case Op.COUNT:
            return looks.counted(first, others[0], wanted, look.forgets, budget)
        case Op.PEEL:
            return looks.peeled(first)
        case Op.LIST:
            sorts, key = _classes(look, operands, keys), keys.of(look.type, look.demand)
            return looks.listed(first, sorts, folds_of(look.demand), key, wanted, budget)
        case Op.MAP:
            return looks.mapped(
                first, _classes(look, operands, keys) if others else None, wanted, budget
            )
        case Op.REROLL:
            return looks.rerolled(
                first, others[0], others[1] if others[1:] else None, wanted, budget
            )
        case Op.RANK:
            return looks.ranked(first, others[0], wanted, budget)
        case Op.POOL:
            return looks.as_pools(first, folds_of(look.demand) or set(), budget)
        case Op.JOIN:
            return looks.joined(first, others[0])
        case Op.DEAL if 0 <= others[0] <= len(first):
            budget.keep(len(first) / 4)
            return looks.of_deck(first, others[0])
        case Op.DEAL:
            return called(model.Function.DRAW, operands, budget)  # for its error
        case Op.REPEAT:
            assert look.plan
            return looks.of_repeats(
                run(look.plan, tuple(others)) if first else Spread([], [], 1), len(first)
            )
        case Op.CALL:
            raise AssertionError("It is planned as any other call.")
        case _:
            assert_never(op)


def _classes(look: Looking, operands: Values, keys: Keys) -> list[looks.Class]:
    assert isinstance(look.type, model.ListType)
    heap, marks, item = operands[0], operands[1] if operands[1:] else None, look.type.item
    if (demand := of_items(look.demand)) is None:
        return looks.classes(heap, marks, lambda item: None)
    return looks.classes(
        heap, marks, (lambda item: item) if is_own_key(item) else keys.of(item, demand)
    )
