"""How much of a value can still affect the answer.

A demand is None for nothing, `ALL`, or a set of parts with a demand on each: a record's fields,
the questions that are asked of a pool, a list's `ITEM`, a `Place` in it or a `Fold` of it, or an
int's `Cut`. Any demand but None includes whether an optional is there.
"""

from __future__ import annotations

from collections.abc import Hashable, Iterable, Mapping
from enum import Enum, auto
from functools import lru_cache
from typing import Any, Literal, NamedTuple, TypeAlias, cast

from rulewright import model

Parts: TypeAlias = "frozenset[tuple[Any, Demand]]"
Demand: TypeAlias = "Parts | Literal['all'] | None"
# A variable whose demand is None is still mentioned by code to come, so it needs some value.
Live: TypeAlias = "dict[model.Variable, Demand]"

ALL: Demand = "all"
SHAPE: Demand = frozenset()
ITEM = "item"

_CUTS = {"<": [0], ">=": [0], "<=": [1], ">": [1], "==": [0, 1], "!=": [0, 1]}  # past the bound
_DEEPEST = 6  # a kind may hold itself, and a loop could then deepen a demand for ever


class Fold(Enum):
    """What can be asked of a list whatever its order. Two lists' answers give that of their sum."""

    LENGTH = auto()
    TOTAL = auto()
    MOST = auto()
    LEAST = auto()
    BAG = auto()  # its items in any order

    __hash__ = object.__hash__  # several times as quick as an enum's own


_EVERY_FOLD = frozenset(Fold)
FOLDS = {
    model.Function.LEN: Fold.LENGTH,
    model.Function.SUM: Fold.TOTAL,
    model.Function.MAX: Fold.MOST,
    model.Function.ANY: Fold.MOST,
    model.Function.MIN: Fold.LEAST,
    model.Function.ALL: Fold.LEAST,
}


class Place(NamedTuple):
    """A list's item at a fixed index, or its length if it has no such item."""

    number: int


class Cut(NamedTuple):
    """Whether an int is at least this. To keep all of the int is always safe too."""

    least: int
    of_an_int: bool = True  # so that it is never equal to a `Place`


class Keep(NamedTuple):
    function: model.Function  # that keeps, drops, or gives the one highest or lowest face
    dice: model.Expr | int


class Question(NamedTuple):
    """Something asked of a pool, or of what is left of it after some keeping.

    `values` is its faces in any order, and `bag` is that and which sort of die shows each.
    `rough_bag` is a bag in which faces are alike if all that is counted counts them alike.
    """

    about: Literal[
        "total",
        "size",
        "count",
        "doubles",
        "sets",
        "set_faces",
        "sides",
        "values",
        "bag",
        "rough_bag",
    ]
    faces: model.Expr | None = None  # to count
    keeps: tuple[Keep, ...] = ()
    top: int | None = None  # only so many of the widest sets

    @property
    def arguments(self) -> list[model.Expr]:
        given = self.faces, *(keep.dice for keep in self.keeps)
        return [each for each in given if isinstance(each, model.Expr)]

    @property
    def has_bonus(self) -> bool:
        return self.about == "total" and self.keeps[-1:] not in (HIGHEST.keeps, LOWEST.keeps)

    def after(self, keep: Keep) -> Question:
        return Question(self.about, self.faces, (keep, *self.keeps), self.top)


HIGHEST = Question("total", keeps=(Keep(model.Function.HIGHEST, 1),))
LOWEST = Question("total", keeps=(Keep(model.Function.LOWEST, 1),))


def only(key: Hashable, demand: Demand = ALL) -> Demand:
    """A demand on one part, which is nothing if there is none on the part."""
    return None if demand is None else frozenset([(key, _pruned(demand, _DEEPEST))])


def of_parts(parts: Mapping[Any, Demand]) -> Demand:
    return frozenset(
        (k, _pruned(inner, _DEEPEST)) for k, inner in parts.items() if inner is not None
    )


TOTAL = frozenset([(Question("total"), ALL)])
BAG = frozenset([(Question("bag"), ALL)])


LENGTH = frozenset([(Fold.LENGTH, ALL)])


def each_item(demand: Demand) -> Demand:
    return only(ITEM, demand) or LENGTH


def in_any_order(demand: Demand) -> Demand:
    return only(Fold.BAG, demand) or LENGTH


def of_items(demand: Demand) -> Demand:
    """From a demand on a list, that on each of its items."""
    if not isinstance(demand, frozenset):
        return demand
    return join_all(inner for key, inner in demand if key is not Fold.LENGTH)


def folds_of(demand: Demand) -> set[Fold] | None:
    """All that is asked of a list, unless its order matters."""
    if isinstance(demand, str):
        return None
    keys = set(dict(demand or ()))
    return keys if keys <= _EVERY_FOLD else None


def by_cuts(operator: str, bound: model.Expr) -> Demand:
    """The demand on an int that is compared with this."""
    if not isinstance(bound, model.Literal) or bound.type is not model.INT:
        return ALL
    least, steps = cast(int, bound.value), _CUTS.get(operator)
    return frozenset([(Cut(least + step), ALL) for step in steps]) if steps else ALL


def cuts_of(demand: Demand) -> list[int]:
    """In rising order, if it is a demand on an int that asks nothing else."""
    if not isinstance(demand, frozenset):
        return []
    return sorted([key.least for key, _ in demand if type(key) is Cut])


def to_rank(demand: Demand) -> Demand:
    """On values of which the greatest or the like is so demanded, since cuts keep their order."""
    return demand if cuts_of(demand) else whole_if(demand)


def of_stretch(demand: Demand) -> Demand:
    """From a demand on a list, that on a list which is some part of it."""
    return demand if demand == ALL or folds_of(demand) is not None else each_item(of_items(demand))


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


@lru_cache(maxsize=1024)
def _join_parts(first: Parts, second: Parts) -> Parts:
    parts = dict(first)
    for key, demand in second:
        parts[key] = join(parts.get(key), demand)
    return frozenset(parts.items())


@lru_cache(maxsize=1024)
def _pruned(demand: Demand, depth: int) -> Demand:
    if not isinstance(demand, frozenset):
        return demand
    return frozenset((key, _pruned(inner, depth - 1)) for key, inner in demand) if depth else ALL
