"""The fields that the runtime reads by itself, to check a record or to bring it up to date."""

from __future__ import annotations

from functools import lru_cache

from rulewright import model
from rulewright.probability.ir.demand import ALL, Demand, each_item, join_all, only


def modifiers_of(kind: model.Kind) -> Demand:
    return only(kind.fields["modifiers"])


def within(type_: model.Type, demand: Demand) -> Demand:
    """A demand on each record in a value of this type, however deep in lists."""
    type_ = model.required(type_)
    return each_item(within(type_.item, demand)) if isinstance(type_, model.ListType) else demand


@lru_cache(maxsize=128)
def to_verify(type_: model.Type, outer: tuple[model.Kind, ...] = ()) -> Demand:
    """What decides whether such a value meets its conditions."""
    kind = model.innermost(type_)
    if not isinstance(kind, model.Kind) or not model.has_conditions(kind):
        return None
    if kind in outer:
        return ALL
    parts = [only(field, to_verify(field.type, (*outer, kind))) for field in kind.stored]
    parts += [*map(only, kind.watched), only(kind.fields["name"]), modifiers_of(kind)]
    return within(type_, join_all(parts))


@lru_cache(maxsize=128)
def to_resolve(kind: model.Kind, changed: model.Field | None = None) -> Demand:
    """The fields that are worked out again, which can fail: all, or those after a changed one."""
    worked_out = [field for field in kind.order if field.follows or field.modified]
    if changed is None:
        return join_all(map(only, worked_out))
    stale = {changed}
    for field in worked_out:
        if field.reads & stale:
            stale.add(field)
    return join_all(map(only, stale - {changed}))


@lru_cache(maxsize=256)
def with_inputs(kind: model.Kind, demand: Demand) -> Demand:
    """Adds whatever the demanded fields would be worked out from."""
    if not isinstance(demand, frozenset):
        return demand
    parts = dict(demand)
    for field in reversed(kind.order):
        if field in parts and (field.follows or field.modified):
            parts |= dict.fromkeys(field.reads, ALL)
            # One that reads the whole record may be asking its name, or what it `has`.
            if field.modified or len(field.reads) >= len(kind.stored):
                parts |= {kind.fields["modifiers"]: ALL, kind.fields["name"]: ALL}
    return frozenset(parts.items())
