"""How much of a value can still affect the answer.

A demand is None for nothing, `ALL`, or a set of parts with a demand on each: a record's fields,
a list's `ITEM`, or the questions that are asked of a pool. Any demand but None includes the
value's shape, which is a list's length and whether an optional is there.
"""

from __future__ import annotations

from collections.abc import Hashable, Iterable
from functools import lru_cache
from typing import Any, Literal, NamedTuple, TypeAlias

from rulewright import model

Parts: TypeAlias = "frozenset[tuple[Any, Demand]]"
Demand: TypeAlias = "Parts | Literal['all'] | None"
# A variable whose demand is None is still mentioned by code to come, so it needs some value.
Live: TypeAlias = "dict[model.Variable, Demand]"

ALL: Demand = "all"
SHAPE: Demand = frozenset()
ITEM = "item"

_DEEPEST = 6  # a kind may hold itself, and a loop could then deepen a demand for ever


class Question(NamedTuple):
    """Something asked of a pool, or of what is left of it after some keeping.

    `values` is its faces in any order, and `bag` is that and which sort of die shows each.
    """

    about: Literal["total", "size", "count", "doubles", "sets", "values", "bag"]
    faces: model.Expr | None = None  # to count
    keeps: tuple[tuple[bool, model.Expr | None], ...] = ()  # whether highest; how many, or one

    @property
    def arguments(self) -> list[model.Expr]:
        return [each for each in (self.faces, *(count for _, count in self.keeps)) if each]


def only(key: Hashable, demand: Demand = ALL) -> Demand:
    """A demand on one part, which is nothing if there is none on the part."""
    return None if demand is None else frozenset([(key, _pruned(demand, _DEEPEST))])


TOTAL = frozenset([(Question("total"), ALL)])
BAG = frozenset([(Question("bag"), ALL)])


def each_item(demand: Demand) -> Demand:
    return only(ITEM, demand) or SHAPE


def whole_if(demand: Demand) -> Demand:
    return None if demand is None else ALL


def part(demand: Demand, key: Hashable) -> Demand:
    if not isinstance(demand, frozenset):
        return demand
    return next((inner for name, inner in demand if name == key), None)


def replaced(demand: Demand, key: Hashable, inner: Demand) -> Demand:
    if not isinstance(demand, frozenset):
        return demand
    return join(frozenset(pair for pair in demand if pair[0] != key), only(key, inner))


def join(first: Demand, second: Demand) -> Demand:
    if first is None or first is second:
        return second
    if second is None:
        return first
    if isinstance(first, frozenset) and isinstance(second, frozenset):
        return _join_parts(first, second)
    return ALL


def join_all(demands: Iterable[Demand]) -> Demand:
    joined: Demand = None
    for demand in demands:
        joined = join(joined, demand)
    return joined


def join_live(first: Live, second: Live) -> Live:
    return first | {name: join(first.get(name), demand) for name, demand in second.items()}


@lru_cache(maxsize=256)
def _join_parts(first: Parts, second: Parts) -> Parts:
    parts = dict(first)
    for key, demand in second:
        parts[key] = join(parts.get(key), demand)
    return frozenset(parts.items())


def _pruned(demand: Demand, depth: int) -> Demand:
    if not isinstance(demand, frozenset):
        return demand
    return frozenset((key, _pruned(inner, depth - 1)) for key, inner in demand) if depth else ALL
