"""Sees that a loop over indexes only goes through some lists side by side."""

from __future__ import annotations

from collections.abc import Sequence
from functools import lru_cache
from typing import Any, NamedTuple

from rulewright import model
from rulewright.model import Code, Expr, Variable
from rulewright.probability.ir.variables import written
from rulewright.probability.rewriting import building as build
from rulewright.probability.rewriting.sureness import is_sure


class Zipped(NamedTuple):
    last: Expr  # index
    lists: list[Expr]
    row: Variable  # the item of the one list, or a list of the item of each
    parts: list[Any]  # that read the row instead


@lru_cache(maxsize=64)
def zipped(index: Variable, places: Expr, parts: Sequence[Code]) -> Zipped | None:
    match places:
        case model.Range(low=model.Literal(value=0), high=Expr() as last):
            pass
        case _:
            return None
    reads = [each for each in model.find(model.Index, *parts) if _is(each.index, index)]
    changing = {index, *written(*parts)}
    if not reads or len(reads) < sum([_is(each, index) for each in model.walk(*parts)]):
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


def _is(code: Code, variable: Variable) -> bool:
    return isinstance(code, model.Local) and code.variable is variable
