"""Finds the calls that do nothing where no one listens."""

from __future__ import annotations

from rulewright import model
from rulewright.emit.speed.inlining import is_at_hand


def only_tells(call: model.Call) -> bool:
    """Whether it does nothing but `say`."""
    rule = call.target
    if (
        not rule.pure
        or rule.result is not model.NOTHING
        or not all(map(is_at_hand, call.arguments))
    ):
        return False
    sorts = {type(code) for code in model.walk(*rule.body)}
    return model.Say in sorts and sorts.isdisjoint((model.Require, model.Show, model.Evaluate))
