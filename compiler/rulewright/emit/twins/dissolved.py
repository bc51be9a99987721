"""Values that a twin does not make until something needs them whole."""

from __future__ import annotations

from dataclasses import dataclass

from rulewright import model
from rulewright.model import Expr


@dataclass(eq=False)
class Dissolved(Expr):
    loops: int  # that were open when it arose; it is made outside any later one


@dataclass(eq=False)
class Parts(Dissolved):
    """A value of a kind: all its fields, or those in which it differs from a `base`."""

    kind: model.Kind
    base: Expr | None
    fields: dict[model.Field, Expr]


@dataclass(eq=False)
class Loose(Dissolved):
    """A list that may be in one of Python's own, which will do to look through."""

    items: model.Local


def is_dissolvable(build: model.Build) -> bool:
    """Whether making it would do nothing but keep its fields, and check those."""
    kind = build.kind
    is_named = any(field.built_in for field in build.values)
    return model.is_simple(kind) and not (kind.conditions or build.uses or is_named)


def can_wait(field: model.Field) -> bool:
    """Whether assigning it changes nothing else, so that the copy may be made later."""
    kind = field.kind
    is_followed = any(field in other.reads for other in kind.stored)
    return not (field.built_in or field in kind.watched or is_followed)
