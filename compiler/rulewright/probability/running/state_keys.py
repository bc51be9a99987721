"""Keys that are quick to hash, and equal for values that are alike in all that is demanded."""

from __future__ import annotations

from bisect import bisect_right
from collections.abc import Callable, Hashable, Iterable
from operator import attrgetter, call
from typing import Any

from rulewright import model
from rulewright.load import Program
from rulewright.probability.ir import field_demands
from rulewright.probability.ir.demand import (
    ALL,
    Demand,
    Fold,
    Question,
    cuts_of,
    folds_of,
    of_items,
)
from rulewright.probability.ir.open_numbers import OpenNumber
from rulewright.probability.ir.spread import Values
from rulewright.runtime import Pool
from rulewright.runtime.accepting import _UNSET

Key = Callable[[Any], Hashable]
StateKey = Callable[[Values], Values]

_FIRST = -1  # the number of the first value that is met
_FEW_FIELDS = 4
_MOST_REMEMBERED = 20_000
_SLOW_TO_HASH = (model.POOL, model.DICE, model.MODIFIER)
_ANSWERS: dict[Question, Key] = {
    Question("total"): attrgetter("total"),
    Question("size"): lambda pool: len(pool.faces),
    Question("doubles"): Pool._doubles,
    Question("sets"): Pool._sets,
}
# A list may be none, or not written.
_FOLDS: dict[Fold, Key] = {
    Fold.LENGTH: lambda items: len(items) if type(items) is tuple else items,
    Fold.TOTAL: lambda items: sum(items) if type(items) is tuple else items,
    Fold.MOST: lambda items: max(items) if items and type(items) is tuple else items,
    Fold.LEAST: lambda items: min(items) if items and type(items) is tuple else items,
}
_SURE_FOLDS: dict[Key, Key] = {_FOLDS[Fold.LENGTH]: len, _FOLDS[Fold.TOTAL]: sum}  # if it is there


def is_own_key(type_: model.Type) -> bool:
    if type_ is model.INT:
        return True
    inner = model.required(type_)
    return not isinstance(inner, (model.Kind, model.ListType)) and inner not in _SLOW_TO_HASH


class Keys:
    """A larger value's key is a number, which holds only for this object until it forgets."""

    def __init__(self, program: Program) -> None:
        self._program = program
        self._known: dict[tuple[model.Type, Demand], Key] = {}
        self._slots: dict[model.Kind, dict[str, str | None]] = {}  # of what was written, by field
        self._memories: list[dict[Any, Any] | list[Any]] = []

    def forget(self) -> None:
        for memory in self._memories:
            memory.clear()

    def of(self, type_: model.Type, demand: Demand) -> Key:
        if (key := self._known.get((type_, demand))) is None:
            inner = model.required(type_)
            if inner is not type_:
                key = _folded(inner, demand) or self._numbered(inner, demand)
            elif (key := _folded(type_, demand)) is not None:
                key = _SURE_FOLDS.get(key, key)
            elif isinstance(type_, model.Kind) and _is_small(type_, demand):
                key = self._of_record(type_, demand)
            else:
                key = self.of(model.OptionalType(type_), demand)
            self._known[type_, demand] = key
        return key

    def of_state(self, parts: Iterable[tuple[model.Type, Demand]]) -> StateKey | None:
        """For a number and then values, unless that is a key as it is."""
        keys: list[tuple[int, Key]] = []
        for at, (type_, demand) in enumerate(parts, 1):
            if demand is None:
                keys.append((at, _nothing))
            elif type_ is model.INT:
                keys += [(at, _between(cuts))] if (cuts := cuts_of(demand)) else []
            elif not is_own_key(type_):
                keys.append((at, self.of(type_, demand)))

        def key_of(state: Values) -> Values:
            parts = [*state]
            for at, key in keys:
                parts[at] = key(parts[at])
            return (*parts,)

        return key_of if keys else None

    def _numbered(self, type_: model.Type, demand: Demand) -> Key:
        """Most values are met again and again, so each is projected once, then known by identity.

        The projection is made late, because a kind may hold itself, and since it is not needed
        until a second value is met.
        """
        numbers: dict[Hashable, int] = {}
        seen: dict[int, int] = {}
        alive: list[object] = []  # so that no identity is reused
        first: list[object] = []  # until it is projected
        self._memories += [numbers, seen, alive, first]
        project: Key | None = None

        def projected(value: object) -> Hashable:
            nonlocal project
            project = project or self._projection(type_, demand)
            return value if value is None or value is _UNSET else project(value)

        def key(value: object) -> Hashable:
            if (number := seen.get(id(value))) is None:
                if first:
                    numbers.setdefault(projected(first.pop()), _FIRST)
                if not (alive and project):
                    number = _FIRST
                    first.append(value)
                else:
                    is_there = value is not None and value is not _UNSET
                    number = numbers.setdefault(project(value) if is_there else value, len(numbers))
                if len(alive) > _MOST_REMEMBERED:
                    seen.clear()
                    alive.clear()
                seen[id(value)] = number
                alive.append(value)
            return number

        return key

    def _projection(self, type_: model.Type, demand: Demand) -> Key:
        if isinstance(type_, model.Kind):
            return self._of_record(type_, demand)
        if isinstance(type_, model.ListType):
            if (inner := of_items(demand)) is None:
                return len
            key = None if is_own_key(type_.item) else self.of(type_.item, inner)
            if folds_of(demand):  # any fixed order will do, and not all items have one of their own
                return lambda items: tuple(sorted(map(key, items) if key else items, key=hash))
            if key:
                return lambda items: tuple(map(key, items))
        if type_ is model.POOL and isinstance(demand, frozenset):
            answers = [*{_ANSWERS.get(question, _bag) for question, _ in demand}]
            if len(answers) == 1:
                return answers[0]
            return lambda pool: tuple([answer(pool) for answer in answers])
        return lambda value: value

    def _of_record(self, kind: model.Kind, demand: Demand) -> Key:
        """Unlike equality, this sees what was written, which decides what a field will follow."""
        program, demand = self._program, field_demands.with_inputs(kind, demand)
        if (slots := self._slots.get(kind)) is None:
            fields = program.python(kind)._fields()
            slots = self._slots[kind] = {each.attribute: each.written for each in fields}
        plain, others = ["__class__"], []
        for field, inner in demand if isinstance(demand, frozenset) else _every_field(kind):
            name = program.names.of(field)
            if name == "modifiers":  # straight from where they are kept, which is quicker
                name = "_extras.modifiers"
                plain.append("_extras.errata")
            for attribute in filter(None, (name, slots.get(name))):
                if is_own_key(field.type):
                    plain.append(attribute)
                else:
                    type_ = model.OptionalType(model.required(field.type))  # or not written
                    others.append((attribute, self.of(type_, ALL if field.modified else inner)))
        read = attrgetter(*plain)
        if not others:
            return read
        if not others[1:]:
            ((name, key),) = others
            read_other = attrgetter(name)
            return lambda value: (read(value), key(read_other(value)))
        # Copies of a record mostly share these parts, so they are known together by identity.
        read_others, keys = attrgetter(*[name for name, _ in others]), [key for _, key in others]
        seen: dict[Values, tuple[Values, Values]] = {}  # their keys, and they to keep them alive
        self._memories.append(seen)

        def project(value: object) -> Hashable:
            parts = read_others(value)
            if (known := seen.get(identities := (*map(id, parts),))) is None:
                if len(seen) > _MOST_REMEMBERED:
                    seen.clear()
                known = seen[identities] = (*map(call, keys, parts),), parts
            return read(value), known[0]

        return project


def _is_small(kind: model.Kind, demand: Demand) -> bool:
    """Whether so few plain fields are demanded that to read them is quicker than to remember."""
    demand = field_demands.with_inputs(kind, demand)
    return (
        isinstance(demand, frozenset)
        and len(demand) <= _FEW_FIELDS
        and all(is_own_key(field.type) for field, _ in demand)
    )


def _between(cuts: list[int]) -> Key:
    """Which two of them a number lies between. An open one that spans a cut is its own key."""

    def key(number: Any) -> Hashable:
        if type(number) is not OpenNumber:
            return bisect_right(cuts, number)
        place = bisect_right(cuts, number.low)
        return place if place == bisect_right(cuts, number.high) else number

    return key


def _nothing(value: object) -> None:
    pass


def _folded(type_: model.Type, demand: Demand) -> Key | None:
    """For a list of plain values of which only the total or the like is asked."""
    folds = (
        folds_of(demand) if isinstance(type_, model.ListType) and is_own_key(type_.item) else None
    )
    if not folds or Fold.BAG in folds:
        return None
    if len(folds) == 1:
        return _FOLDS[next(iter(folds))]
    keys = [_FOLDS[each] for each in Fold if each in folds]
    return lambda items: tuple([key(items) for key in keys])


def _every_field(kind: model.Kind) -> list[tuple[model.Field, Demand]]:
    return [(field, ALL) for field in kind.fields.values() if not field.derived]


def _bag(pool: Pool) -> Hashable:
    dice = pool._dice
    if len(dice._groups) == 1:
        return dice._groups, dice._bonus, *sorted(pool.faces)
    groups = [place for place, (count, _) in enumerate(pool._dice._groups) for _ in range(count)]
    return dice._groups, dice._bonus, *sorted(zip(groups, pool.faces, strict=False))
