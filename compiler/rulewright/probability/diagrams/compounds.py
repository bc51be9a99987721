"""Lists, pools and records whose parts are diagrams of their own, so that they never multiply."""

from __future__ import annotations

from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass
from dataclasses import field as member
from functools import cached_property
from operator import add, not_
from typing import Any, NamedTuple

from rulewright import model
from rulewright.probability.diagrams.code_cache import Compiled, is_bare
from rulewright.probability.diagrams.diagram import Diagram, Flat, leaves_of, places_and, token
from rulewright.probability.diagrams.space import (
    NO_SITES,
    ORDER,
    WHOLE,
    Sites,
    Space,
    Unsuited,
    require,
)
from rulewright.runtime import Pool, _Record
from rulewright.runtime.dice import _Die

Value = Any  # a flat value, or one of the compounds
Entry = tuple[Value, Flat]  # an item, and how many times over it is there

_FEW_VALUES = 3


class Items:
    def __init__(
        self,
        entries: list[Entry] | Callable[[], list[Entry]],
        shuffled: Sites = NO_SITES,
        size: Flat = None,
        order: object = None,
    ) -> None:
        self._entries = entries
        self.shuffled = shuffled  # the rolls that decide its true order, which this leaves out
        self.size = size  # if it has been worked out
        self.order = order or object()  # shared by lists that go item for item
        self.read: dict[int, Value] = {}  # by their indexes

    @cached_property
    def entries(self) -> list[Entry]:
        return self._entries() if callable(self._entries) else self._entries

    def with_entries(self, entries: list[Entry]) -> Items:
        """Other items, in the same places."""
        return Items(entries, self.shuffled, self.size, self.order)

    def goes_with(self, other: Items) -> bool:
        """Whether each of its entries is at the same places as that of the other."""
        if len(self.entries) != len(other.entries):
            return False
        if self.shuffled or other.shuffled:
            return self.order is other.order
        return all(a is b for (_, a), (_, b) in zip(self.entries, other.entries, strict=True))

    @property
    def is_plain(self) -> bool:
        return all(type(times) is not Diagram and times == 1 for _, times in self.entries)


@dataclass(eq=False)
class Shuffle:
    """The order of a throw or a hand in which any order is as likely."""

    size: int
    # The one index that has been read, of this or of a list that it was made of, and the place of
    # that item if they are counted by their entries.
    read: dict[tuple[Shuffle, int], Flat] = member(default_factory=dict)


class Either(Items):
    """One of two throws. What is asked of it is better asked of each, than of every face."""

    def __init__(self, test: Flat, first: Items, second: Items, both: Callable[[], Items]) -> None:
        size = first.size if is_same(first.size, second.size) else None
        super().__init__(lambda: both().entries, first.shuffled | second.shuffled, size)
        self.test, self.first, self.second = test, first, second


@dataclass(eq=False)
class Fields:
    kind: model.Kind
    values: dict[model.Field, Value]
    dealt: Sites = NO_SITES  # the draws that would have to tell cards apart by any other field


@dataclass(eq=False)
class Unsettled:
    """What depends on the order of some items, which is left out unless something reads it."""

    shuffled: Sites
    sample: object


class Shown(NamedTuple):
    faces: Items
    dice: list[_Die]  # of each entry
    bonus: Flat


class Thrown:
    """A pool. Its dice are given their levels only when it is known what is asked of them."""

    def __init__(self, shown: Callable[[], Shown], total: Callable[[Thrown], Flat]) -> None:
        self._shown, self._total = shown, total
        self.sets: dict[model.Function, Value] = {}  # in their order

    @cached_property
    def shown(self) -> Shown:
        return self._shown()

    @cached_property
    def total(self) -> Flat:
        return self._total(self)


def is_flat(value: Value) -> bool:
    return not isinstance(value, Items | Fields | Thrown | Unsettled)


def is_known(value: Value) -> bool:
    """Whether it is the same however the dice fall."""
    if isinstance(value, Items):
        return not value.shuffled and all(is_known(e) for entry in value.entries for e in entry)
    if isinstance(value, Fields):
        return not value.dealt and all(map(is_known, value.values.values()))
    return not isinstance(value, Diagram | Thrown | Unsettled)


def plain(items: Sequence[Value]) -> Items:
    return Items([(item, 1) for item in items], size=len(items))


class Compounds:
    """Takes values apart, puts them together, and chooses between them."""

    def __init__(self, space: Space, compiled: Compiled) -> None:
        self.space, self.compiled, self.apply = space, compiled, space.apply

    def items(self, value: Value) -> Items:
        if isinstance(value, Items):
            return value
        longest = max(map(len, lists := leaves_of(value)))
        self.space.budget.spend(longest / 4)
        if type(value) is not Diagram:
            return plain(value)
        spare = next(each for each in lists if len(each) == longest)
        entries = [
            (
                self.apply(lambda xs, at: (xs if at < len(xs) else spare)[at], value, at),
                self.apply(lambda xs, at: int(at < len(xs)), value, at),
            )
            for at in range(longest)
        ]
        return Items(entries, size=self.apply(len, value))

    def size(self, items: Items) -> Flat:
        if items.size is None:
            items.size = self.space.folded(add, 0, [(times,) for _, times in items.entries])
        return items.size

    def fields(self, value: Value, kind: model.Kind) -> Fields | None:
        """Unless there is more to the record than its fields."""
        if isinstance(value, Fields):
            return value
        readers = {field: self.compiled.reader(field) for field in kind.stored}
        if not is_bare(kind) or any(
            each is None or each != self.compiled.maker(kind)(*[r(each) for r in readers.values()])
            for each in leaves_of(value)
        ):
            return None
        return Fields(kind, {field: self.apply(read, value) for field, read in readers.items()})

    def pool(self, value: Value) -> Thrown:
        if isinstance(value, Thrown):
            return value
        if not isinstance(value, Pool):
            raise Unsuited
        shown = Shown(plain(value.faces), value._each_die(), value._dice._bonus)
        return Thrown(lambda: shown, lambda _: value.total)

    def flat(self, value: Value) -> Flat:
        """One diagram, with whole values at its leaves."""
        if isinstance(value, Items):
            require(value.shuffled, ORDER)
            whole: Flat = ()
            for item, times in value.entries:
                whole = self.apply(lambda xs, x, n: xs + (x,) * n, whole, self.flat(item), times)
            return whole
        if isinstance(value, Fields):
            require(value.dealt, WHOLE)
            parts = [self.flat(value.values[field]) for field in value.kind.stored]
            return self.apply(self.compiled.maker(value.kind), *parts)
        if isinstance(value, Unsettled):
            require(value.shuffled, ORDER)
        if isinstance(value, Thrown):
            raise Unsuited
        return value

    def cases(self, value: Value, key: Flat = None) -> tuple[Flat, list[tuple[Value, Any]]]:
        """Its place among all that it could be, each of which has what the key is then."""
        names = [*value.values] if isinstance(value, Fields) else []
        parts = [*map(self.flat, value.values.values() if isinstance(value, Fields) else [value])]

        def case(row: tuple[Any, ...]) -> tuple[Value, Any]:
            if isinstance(value, Fields):
                values = dict(zip(names, row[1:], strict=True))
                return Fields(value.kind, values, value.dealt), row[0]
            return row[1], row[0]

        return places_and(self.apply(lambda *row: row, key, *parts), case)

    def either(self, test: Flat, first: Value, second: Value) -> Value:
        if type(test) is not Diagram:
            return first if test else second
        if is_same(first, second):
            return first
        if isinstance(first, Unsettled) or isinstance(second, Unsettled):
            return first if isinstance(first, Unsettled) else second
        if _is_list(first) and _is_list(second):
            lists = self.items(first), self.items(second)
            if all(each.shuffled for each in lists) and lists[0].shuffled != lists[1].shuffled:
                return Either(test, *lists, lambda: self._either_list(test, *lists))
            return self._either_list(test, *lists)
        if isinstance(first, Thrown) or isinstance(second, Thrown):
            one, other = self.pool(first), self.pool(second)
            return Thrown(
                lambda: self._either_shown(test, one.shown, other.shown),
                lambda _: self.either(test, one.total, other.total),
            )
        kind = next((each.kind for each in (first, second) if isinstance(each, Fields)), None)
        if kind and (own := self.fields(first, kind)) and (its := self.fields(second, kind)):
            values = {
                field: self.either(test, value, its.values[field])
                for field, value in own.values.items()
                if field in its.values
            }
            return Fields(kind, values, own.dealt | its.dealt)
        return self._either_flat(test, self.flat(first), self.flat(second))

    def _either_flat(self, test: Diagram, first: Flat, second: Flat) -> Flat:
        """Two of different rolls are first blanked where they are not taken, or would multiply."""
        is_large = min(len(leaves_of(first)), len(leaves_of(second))) > _FEW_VALUES
        if is_large and {*first.levels}.isdisjoint(second.levels):
            first = self.apply(_either, test, first, None)
            second = self.apply(_either, test, None, second)
        return self.apply(_either, test, first, second)

    def selected(self, place: Flat, values: Sequence[Value] | Mapping[int, Value]) -> Value:
        places = leaves_of(place)
        some = [values[at] for at in places]
        if all(is_flat(each) and not _is_list(each) and is_known(each) for each in some):
            return self.apply(lambda at: values[at], place)
        if all(isinstance(e, Fields) and e.values.keys() == some[0].values.keys() for e in some):
            parts = {
                field: self.selected(place, {at: values[at].values[field] for at in places})
                for field in some[0].values
            }
            return Fields(some[0].kind, parts, NO_SITES.union(*(each.dealt for each in some)))
        found = some[0]
        for at in places[1:]:
            found = self.either(self.apply(int.__eq__, place, at), values[at], found)
        return found

    def _either_list(self, test: Flat, first: Items, second: Items) -> Items:
        """What both start with is kept as it is."""
        shuffled, one, other = first.shuffled | second.shuffled, first.entries, second.entries
        self.space.budget.spend(len(one) / 4)
        size = first.size if is_same(first.size, second.size) else None
        if len(one) == len(other):
            return Items(self._pairwise(test, one, other), shuffled, size)
        same = 0
        while same < min(len(one), len(other)) and all(map(is_same, one[same], other[same])):
            same += 1
        rest = [entry for entry in self._apart(test, one[same:], other[same:]) if entry[1]]
        if not rest and same == len(other) and shuffled == second.shuffled:
            return second
        return Items([*one[:same], *rest], shuffled, size)

    def _either_shown(self, test: Flat, first: Shown, second: Shown) -> Shown:
        one, other = first.faces, second.faces
        if first.dice == second.dice:
            entries, dice = self._pairwise(test, one.entries, other.entries), first.dice
        else:
            entries, dice = self._apart(test, one.entries, other.entries), first.dice + second.dice
        size = self.either(test, self.size(one), self.size(other))
        faces = Items(entries, one.shuffled | other.shuffled, size)
        return Shown(faces, dice, self.either(test, first.bonus, second.bonus))

    def _pairwise(self, test: Flat, first: list[Entry], second: list[Entry]) -> list[Entry]:
        return [
            (self.either(test, one, other), self.either(test, times, others))
            for (one, times), (other, others) in zip(first, second, strict=True)
        ]

    def _apart(self, test: Flat, first: list[Entry], second: list[Entry]) -> list[Entry]:
        sides = (first, test), (second, self.apply(not_, test) if second else False)
        return [(x, self.space.both(n, where)) for entries, where in sides for x, n in entries]


def is_same(first: Value, second: Value) -> bool:
    if first is second:
        return True
    is_plain = type(first) is type(second) and is_flat(first) and not isinstance(first, _Record)
    return is_plain and type(first) is not Diagram and token(first) == token(second)


def _is_list(value: Value) -> bool:
    return isinstance(value, Items) or type(value) is tuple


def _either(test: object, first: object, second: object) -> object:
    return first if test else second
