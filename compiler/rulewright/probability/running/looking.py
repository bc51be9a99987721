"""Carries out a planned look at a heap."""

from __future__ import annotations

from collections.abc import Callable, Hashable
from math import log2
from typing import Any, assert_never

from rulewright import model
from rulewright.probability.dice import folds, heap_making, looks, ranks, rethrows
from rulewright.probability.dice.classes import Key, classes
from rulewright.probability.dice.heaps import Heap
from rulewright.probability.dice.replaying import called
from rulewright.probability.ir.demand import folds_of, of_items
from rulewright.probability.ir.open_numbers import Cap
from rulewright.probability.ir.plans import Listing, Looking, Plan
from rulewright.probability.ir.routines import Op
from rulewright.probability.ir.spread import (
    MOST_BITS,
    Budget,
    NeedsWholePools,
    Spread,
    TooMuchWork,
    Values,
    certain,
)
from rulewright.probability.running.state_keys import Keys, is_own_key

_Run = Callable[[Plan, Values], Spread]
_MIND_THE_PAST = Op.COUNT, Op.LIST, Op.INDEX


def looked(
    look: Looking, operands: Values, keys: Keys, budget: Budget, run: _Run, cap: Cap | None
) -> Spread:
    first: Any = operands[0]
    others, op, wanted, result = operands[1:], look.op, look.wanted, look.lists[0]
    if isinstance(first, Heap):
        if sum([count * log2(lot.size) for lot, count in first.lots]) > MOST_BITS:
            raise TooMuchWork
        if not (first.is_whole or op in _MIND_THE_PAST):
            raise NeedsWholePools
        budget.spend(10 + len(first.faces) / 2)
    marks = others[0] if others else None
    match op:
        case Op.COUNT:
            return looks.counted(first, others[0], wanted, look.forgets, budget)
        case Op.PEEL:
            return looks.peeled(first, budget)
        case Op.LIST:
            asked = folds_of(result.demand)
            if (name := (look, id(marks))) not in first.stock.derived:  # a loop has few marks
                sorts = classes(first, marks, _item_key(result, keys), in_order=asked is None)
                first.stock.derived[name] = sorts, marks  # so that their identity is not reused
            sorts, _ = first.stock.derived[name]
            return looks.listed(first, sorts, asked, keys.of(*result), wanted, look.forgets, budget)
        case Op.FOLD:
            columns = [
                folds.Column(next(iter(folds_of(each.demand) or ()), None), sorts)
                for each, its_marks in zip(look.lists, others, strict=True)
                for sorts in [classes(first, its_marks, _item_key(each, keys))]
            ]
            return folds.folded(first, columns, budget)
        case Op.MAP if others:
            sorts = classes(first, marks, _item_key(result, keys), in_order=True)
            return looks.mapped(first, sorts, wanted, budget)
        case Op.MAP:
            return looks.mapped(first, None, wanted, budget)
        case Op.REROLL:
            return looks.rerolled(first, others[0], (*others, None)[1], wanted, budget)
        case Op.SORT:
            return ranks.in_rising_order(first, marks, _item_key(result, keys), cap)
        case Op.INDEX:
            return ranks.indexed(first, others[0], look.window if wanted else None, budget)
        case Op.TOTAL:
            return ranks.total_at(first, others[0], budget)
        case Op.POOL:
            return looks.as_pools(first, folds_of(result.demand) or set(), budget)
        case Op.JOIN:
            return heap_making.joined(first, others[0])
        case Op.DEAL if 0 <= others[0] <= len(first):
            budget.keep(len(first) / 4)
            return heap_making.of_deck(first, others[0], _item_key(result, keys))
        case Op.DEAL:
            return called(model.Function.DRAW, operands, budget)  # for its error
        case Op.EACH:
            return _each(look, operands, keys, budget, run)
        case Op.BLANK:
            return certain(rethrows.blanked(first, others[0]))
        case Op.CALL:
            raise AssertionError("It is planned as any other call.")
        case _:
            assert_never(op)


def _each(look: Looking, operands: Values, keys: Keys, budget: Budget, run: _Run) -> Spread:
    (items, *others), plan, key = operands, look.plan, _item_key(look.lists[0], keys)
    if plan is None:
        return heap_making.of_calls([certain((item,)) for item in items], key)
    given, known = _item_key(look.lists[1], keys), dict[Hashable, Spread]()

    def call(item: object) -> Spread:
        if (name := given(item)) not in known:
            known[name] = run(plan, (item, *others))
        return known[name]

    if isinstance(items, Heap):
        sorts = classes(items, None, given)
        return heap_making.of_calls_on(items, sorts, call, key, look.wanted, budget)
    return heap_making.of_calls(list(map(call, items)), key)


def _item_key(listing: Listing, keys: Keys) -> Key:
    assert isinstance(listing.type, model.ListType)
    if (demand := of_items(listing.demand)) is None:
        return lambda item: None
    return (
        (lambda item: item) if is_own_key(listing.type.item) else keys.of(listing.type.item, demand)
    )
