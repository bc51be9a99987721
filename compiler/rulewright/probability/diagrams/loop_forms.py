"""Sees that a loop over numbers only goes through some items, which may then be in any order."""

from __future__ import annotations

from collections.abc import Sequence
from functools import lru_cache
from typing import Any, NamedTuple

from rulewright import model
from rulewright.model import Code, Expr, Variable
from rulewright.model import building as build
from rulewright.probability.ir.routines import Randomness
from rulewright.probability.ir.variables import written
from rulewright.probability.rewriting.sureness import is_sure


class Zipped(NamedTuple):
    last: Expr  # index
    lists: list[Expr]
    row: Variable  # the item of the one list, or a list of the item of each
    parts: list[Any]  # that read the row instead


@lru_cache(maxsize=64)
def zipped(index: Variable, places: Expr, parts: Sequence[Code]) -> Zipped | None:
    """If it needs its indexes only to read some lists side by side."""
    match places:
        case model.Range(low=model.Literal(value=0), high=Expr() as last):
            pass
        case _:
            return None
    reads = [each for each in model.find(model.Index, *parts) if model.is_local(each.index, index)]
    changing = {index, *written(*parts)}
    if not reads or len(reads) < sum([model.is_local(each, index) for each in model.walk(*parts)]):
        return None
    if any(not is_sure(e.items) or changing & {*model.free_variables(e.items)} for e in reads):
        return None
    names = [getattr(each.items, "variable", each) for each in reads]
    lists = {name: each.items for name, each in zip(names, reads, strict=True)}
    span = places.span
    row = Variable(span, "row", model.ListType(model.UNKNOWN) if len(lists) > 1 else reads[0].type)

    def changed(code: Any) -> Any:
        if code not in reads:
            return build.with_children(code, changed)
        place = model.Literal(span, model.INT, [*lists].index(names[reads.index(code)]))
        whole = build.local(row)
        return model.Index(span, code.type, whole, place) if len(lists) > 1 else whole

    return Zipped(last, [*lists.values()], row, [*map(changed, parts)])


@lru_cache(maxsize=64)
def over_its_rolls(loop: model.For, is_random: Randomness) -> model.For | None:
    """If each pass starts with the same roll, and makes no other."""
    match [each for each in loop.body if not isinstance(each, model.Step)]:
        case [model.Let(variable=name, value=roll), *rest] if is_random(roll):
            pass
        case _:
            return None
    leaves = model.breaks(rest) or model.find(model.Return, *rest)
    if leaves or any(map(is_random, rest)) or written(*rest) & {name, *model.free_variables(roll)}:
        return None
    if roll.type not in (model.INT, model.POOL):
        return None
    total = build.temporary(roll, model.INT)

    def changed(code: Any) -> Any:
        inner = code.value if isinstance(code, model.Convert) and roll.type is model.POOL else code
        if model.is_local(inner, name) and code.type is model.INT:
            return total
        return build.with_children(code, changed)

    body = [*map(changed, rest)]
    if {name, loop.variable} & {*model.free_variables(*body)} or not body:
        return None
    item = model.Convert(roll.span, model.INT, roll) if roll.type is model.POOL else roll
    rolls = build.for_each(loop.variable, loop.items, item)
    return model.For(loop.span, total.variable, rolls, body)
