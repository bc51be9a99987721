"""A `require` in words: the message of one that has none, and the rule that it stands for."""

from __future__ import annotations

import re
from collections.abc import Callable
from contextlib import suppress

from rulewright import model
from rulewright.describe.english import sentence, series
from rulewright.describe.expressions import PlayerWording, Unsayable
from rulewright.diagnostics import listing

Option = model.EnumValue | model.Entry


def derived_message(
    test: model.Expr, source: str, kind: model.Kind | None, subject: str | None
) -> list[str | model.Expr]:
    """The subject names the modifier or the rule that has the condition. A kind's has none."""
    if kind and subject:
        picked = picked_labels(test)
        if picked and picked[1] and isinstance(test, model.Binary) and test.operator != "!=":
            allowed, sort = listing(each.name for each in picked[1]), kind.name.lower()
            return [f"{subject} is for {allowed}; this {sort} is ", test.left, "."]
        tests, wanted = _company(test)
        uses = [each.use for each in tests]
        if uses and not any(use.arguments for use in uses):
            verb = "needs" if wanted else "can't go with"
            return [f"{subject} {verb} {listing(use.modifier.name for use in uses)}."]
    ending = f" requires that {source}."
    if kind and not subject:
        owner = model.Local(test.span, kind, kind.self)
        return [model.Get(test.span, model.TEXT, owner, kind.fields["name"]), ending]
    return [f"{subject or 'The rule'}{ending}"]


def as_rule(
    wording: PlayerWording,
    fill: Callable[[str | model.Expr], str],
    condition: model.Require,
    of_modifier: bool,
) -> str:
    """Its test in words, or as much of its message as is always so. May be empty."""
    tests, wanted = _company(condition.test)
    with suppress(Unsayable):
        if of_modifier and tests and all(model.is_self(each.owner) for each in tests):
            others = series([wording.use(each.use) for each in tests])
            return f"{'Needs' if wanted else 'Not with'} {others}."
    message = ""
    if condition.message.span != condition.span:
        for part in condition.message.parts:
            if not isinstance(part, str) and model.free_variables(part):
                break
            message += fill(part)
        else:
            return message
    with suppress(Unsayable):
        return sentence(wording.claim(condition.test, must=True))
    # "No stat may pass 5, and Bram has 7" is a rule as far as its comma.
    rule = re.match(r"(.+)(?:[.;] |, (?:and|but|not) )", message)
    return sentence(rule[1]) if rule else ""


def alternatives(test: model.Expr) -> list[model.Expr]:
    """The sides of `a or b or c`."""
    if isinstance(test, model.Binary) and test.operator == "or":
        return alternatives(test.left) + alternatives(test.right)
    return [test]


def picked_labels(test: model.Expr) -> tuple[model.Field, list[Option]] | None:
    """The field of `self` and the labels in `field == A`, `field != A` or `field in [A, B]`."""
    if not isinstance(test, model.Binary) or test.operator not in ("==", "!=", "in"):
        return None
    items = test.right.items if isinstance(test.right, model.ListOf) else [test.right]
    named: list[Option] = [item.value for item in items if isinstance(item, model.Label)]
    named += [item.entry for item in items if isinstance(item, model.EntryRef)]
    field = model.own_field(test.left)
    return (field, named) if field and len(named) == len(items) else None


def _company(test: model.Expr) -> tuple[list[model.Modified], bool]:
    """The sides of `x has A or x has B`, and whether those are wanted or barred."""
    sides = alternatives(test.operand if isinstance(test, model.Unary) else test)
    tests = [side for side in sides if isinstance(side, model.Modified)]
    return tests if tests == sides else [], not isinstance(test, model.Unary)
