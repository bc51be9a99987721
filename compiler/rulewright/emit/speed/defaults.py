"""Finds the choices whose default needs no more than a look, at a table where nobody is asked."""

from __future__ import annotations

from rulewright import model
from rulewright.emit.speed.inlining import is_at_hand
from rulewright.model import Expr


def proviso(choice: model.Choose) -> Expr | bool:
    """Whether its default is among its options, or the number that must not be below the default.

    It is False too if working out who chooses, or among what, could act or fail.
    """
    if choice.by and not is_at_hand(choice.by):
        return False
    match choice.options, choice.default:
        case model.Range(low=model.Literal(value=int(low)), high=Expr() as high), model.Literal(
            value=int(default)
        ) if low == default and choice.options.type == model.INTS:
            high = model.bare(high)
            if isinstance(high, model.Literal):
                return type(high.value) is int and high.value >= default
            return model.is_int(high.type) and is_at_hand(high) and high
        case model.ListOf(items=items), model.Literal() | model.Label() as default:
            return all(map(is_at_hand, items)) and any(
                isinstance(item, model.Literal | model.Label) and item.value == default.value
                for item in items
            )
    return False
