"""Spares a loop through a hand of cards the passes that do nothing, if its body is one `if`."""

from __future__ import annotations

from collections.abc import Sequence
from dataclasses import replace

from rulewright import model
from rulewright.model import Expr, Function, Statement
from rulewright.model import building as build
from rulewright.probability.rewriting.sureness import is_sure


def without_idle_passes(loop: model.For, before: Sequence[Statement]) -> list[Statement] | None:
    """A test that ignores the card fails for good, since then nothing changes: so the loop ends.

    One that reads only the card leaves some out, and those need not be told apart.
    """
    hands = [e.variable for e in before if isinstance(e, model.Let) and _is_draw(e.value)]
    if not (_is_draw(loop.items) or getattr(loop.items, "variable", None) in hands):
        return None
    match [each for each in loop.body if not isinstance(each, model.Step)]:
        case [model.If(branches=[(test, _)], otherwise=[])] if is_sure(test):
            changed, card = loop, loop.variable
            for part in model.joined_by("and", test):
                read = model.free_variables(part)
                if card not in read:
                    end = build.when(build.negation(build.copied(part)), [model.Break(part.span)])
                    changed = replace(changed, body=[*changed.body, end])
                elif _is_draw(changed.items) and not any(each.mutable for each in read):
                    own = build.temporary(build.local(card))
                    passes = build.substituted(part, {card: own})
                    items = build.for_each(own.variable, loop.items, own, [passes])
                    changed = replace(changed, items=items)
            return None if changed is loop else [changed]
    return None


def _is_draw(expr: Expr) -> bool:
    return isinstance(expr, model.Builtin) and expr.function is Function.DRAW
