"""The fields that the runtime reads by itself, to check a record or to bring it up to date."""

from __future__ import annotations

from functools import lru_cache

from rulewright import model
from rulewright.probability.ir.demand import ALL, Demand, each_item, join_all, of_parts, only

_has_conditions = lru_cache(maxsize=128)(model.has_conditions)


def modifiers_of(kind: model.Kind) -> Demand:
    return only(kind.fields["modifiers"])


def within(type_: model.Type, demand: Demand) -> Demand:
    """A demand on each record in a value of this type, however deep in lists."""
    type_ = model.required(type_)
    return each_item(within(type_.item, demand)) if isinstance(type_, model.ListType) else demand


def to_verify(type_: model.Type, outer: tuple[model.Kind, ...] = ()) -> Demand:
    """What decides whether such a value meets its conditions."""
    kind = model.innermost(type_)
    if not isinstance(kind, model.Kind):
        return None
    # Of the kinds around it, only one that it can hold could come round again.
    demand = _of_kind(kind, tuple(each for each in outer if each in _held_by(kind)))
    return demand if demand is None or kind in outer else within(type_, demand)


@lru_cache(maxsize=512)
def _of_kind(kind: model.Kind, outer: tuple[model.Kind, ...]) -> Demand:
    if not _has_conditions(kind):
        return None
    if kind in outer:
        return ALL
    parts = {field: to_verify(field.type, (*outer, kind)) for field in kind.stored}
    parts |= dict.fromkeys([*kind.watched, kind.fields["name"], kind.fields["modifiers"]], ALL)
    return of_parts(parts)


@lru_cache(maxsize=128)
def _held_by(kind: model.Kind) -> set[model.Kind]:
    """At any depth."""
    held, pending = set[model.Kind](), [kind]
    for each in pending:
        kinds = {model.innermost(field.type) for field in each.stored}
        pending += (new := {k for k in kinds if isinstance(k, model.Kind)} - held)
        held |= new
    return held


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
