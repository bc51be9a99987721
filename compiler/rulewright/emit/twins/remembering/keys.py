"""Writes what a rule reads of an argument as the parts of a key, each of which is quick to hash."""

from __future__ import annotations

from collections.abc import Callable, Iterable, Iterator
from dataclasses import dataclass, field
from functools import lru_cache
from typing import NamedTuple

from rulewright import model
from rulewright.emit.declarations.kinds import goes_by_modifiers, varying_fields, written_slot
from rulewright.emit.fragments import tuple_of
from rulewright.emit.names import Names
from rulewright.emit.twins.remembering.reading import Need, Path, holds_kinds
from rulewright.emit.twins.unfolding.facts import has_conditions

_BY_IDENTITY = (model.DICE, model.POOL, model.MODIFIER)
# About how many parts of a rule take as long.
_PLAIN, _IDENTITY, _LIST = 2, 8, 35
_HOPELESS = 10**6  # as a value that rules assign to is seldom the very same twice

_varying = lru_cache(maxsize=256)(varying_fields)


class Part(NamedTuple):
    text: str
    cost: int = _PLAIN
    kept: tuple[str, ...] = ()  # the values whose identities it holds


@dataclass
class Wants:
    """Of one value, and of its fields."""

    needs: set[Need | int] = field(default_factory=set)
    fields: dict[model.Field, Wants] = field(default_factory=dict)

    def of(self, *fields: model.Field) -> Wants:
        return self.fields.setdefault(fields[0], Wants()).of(*fields[1:]) if fields else self


def wants_of(root: model.Variable, needs: Iterable[tuple[Path, Need | int]]) -> Wants:
    wants = Wants(set() if holds_kinds(root.type) else {Need.WHOLE})
    for path, need in needs:
        if path.root is root:
            wants.of(*path.fields).needs.add(need)
    return wants


class KeyWriter:
    def __init__(self, names: Names, token: Callable[[str, str], str]) -> None:
        """`token` writes what stands for a list, given it and the key of `each` item."""
        self._names = names
        self._token = token

    def parts(self, value: str, type_: model.Type, wants: Wants) -> list[Part]:
        inner, kind = model.required(type_), model.innermost(type_)
        if not isinstance(kind, model.Kind):
            return [*_plain(value, inner, wants)]
        if _is_lasting(kind):
            return [_lasting(value, type_)]
        if Need.WHOLE in wants.needs:
            return [_identity(value)._replace(cost=_HOPELESS)]
        if isinstance(inner, model.ListType):
            each = self.parts("each", inner.item, wants) or [Part("None")]
            cost = _LIST + 2 * sum(part.cost for part in each)
            parts = [Part(self._token(value, tuple_of(part.text for part in each)), cost)]
        else:
            parts = [*self._fields(value, kind, wants)]
        return parts if inner is type_ else [_if_there(value, parts)]

    def _fields(self, value: str, kind: model.Kind, wants: Wants) -> Iterator[Part]:
        """Those that no assignment reaches go by its `_extras`, if a constructor made it."""
        has_origin, assigned = not model.is_simple(kind), _varying(kind, by_modifiers=False)
        if Need.REWORKED in wants.needs:
            varying = _varying(kind, by_modifiers=True)
            reworked = [f for f in kind.stored if f.reads & varying or goes_by_modifiers(f)]
            for read in kind.watched.union(*(each.reads for each in reworked)):
                wants.of(read).needs.add(Need.WHOLE)
            for each in reworked:
                if each.assigned:
                    written = f"{value}.{written_slot(self._names, each)}"
                    yield Part(written) if model.is_int(each.type) else _identity(written)
        may_be_excused = Need.REWORKED in wants.needs and kind.conditions  # by an erratum
        has_modifiers = kind.modifiers and wants.needs & {Need.MODIFIERS, Need.REWORKED}
        if has_origin or has_modifiers or may_be_excused:
            yield Part(f"{value}._extras")
        if Need.CHECKED in wants.needs and has_conditions(kind):
            yield Part(f"{value}._unchecked and object()")  # which is like no other
        for each in kind.fields.values():
            if each in wants.fields and (each in assigned or not has_origin):
                part = f"{value}.{self._names.of(each)}"
                yield from self.parts(part, each.type, wants.fields[each])


def _is_lasting(kind: model.Kind) -> bool:
    """Whether the very same values are likely to come again, rather than new ones like them."""
    is_passing = model.is_simple(kind) and not kind.entries
    return not (is_passing or _varying(kind, by_modifiers=False))


def _plain(value: str, type_: model.Type, wants: Wants) -> Iterator[Part]:
    """A long list would take more than a step to hash."""
    if Need.WHOLE not in wants.needs:
        bounds = sorted(need for need in wants.needs if isinstance(need, int))
        yield from (Part(f"{value} > {bound}", _PLAIN + 1) for bound in bounds)
    elif model.innermost(type_) in _BY_IDENTITY or _is_nested(type_):
        yield _identity(value)
    elif isinstance(type_, model.ListType):
        text = f"_identity({value}) if {value} and len({value}) > _FEW else {value}"
        yield Part(text, _IDENTITY, (value,))
    else:
        yield Part(value)


def _identity(value: str) -> Part:
    return Part(f"_identity({value})", _IDENTITY, (value,))


def _lasting(value: str, type_: model.Type) -> Part:
    if isinstance(kind := model.required(type_), model.Kind) and not model.is_simple(kind):
        return Part(f"{value}._extras" if kind is type_ else f"{value} and {value}._extras")
    if not isinstance(type_, model.ListType):
        return _identity(value)
    text = f"(*map(_identity, {value}),) if len({value}) <= _FEW else _identity({value})"
    return Part(text, _LIST, (value,))


def _is_nested(type_: model.Type) -> bool:
    item = type_.item if isinstance(type_, model.ListType) else type_
    return isinstance(model.required(item), model.ListType)


def _if_there(value: str, parts: list[Part]) -> Part:
    text = f"{value} and {tuple_of(part.text for part in parts)}"
    kept = (value,) if any(part.kept for part in parts) else ()
    return Part(text, _PLAIN + sum(part.cost for part in parts), kept)
