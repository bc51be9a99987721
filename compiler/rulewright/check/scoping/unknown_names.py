"""What to say of a name that means nothing where it stands."""

from __future__ import annotations

import re
from collections.abc import Iterable, Iterator

from rulewright import model
from rulewright.check.scoping.scope import Scope
from rulewright.diagnostics import Code, listing, nearest, quoted
from rulewright.runtime.labels import _label_key
from rulewright.syntax import tree
from rulewright.syntax.errors import notation

_HYPHENATED = re.compile(r"\w+(-\w+)+")
_TRUTHS = {"yes": "true", "y": "true", "no": "false", "n": "false"}


def unknown_name(scope: Scope, name: tree.Name, wanted: model.Type | None) -> model.Expr:
    world, text = scope.world, name.text
    message = f"I don't know the name `{text}`."
    world.surroundings[name.span] = scope.inner(), None
    if world.is_lost(name):
        return world.invalid(name.span)
    dice = notation.found_at(name.span.source.text, name.span.start)  # `d20kh1`, `4d6-L`
    if dice and dice.form and dice.end >= name.span.end:
        span, fits = name.span._replace(start=dice.start, end=dice.end), scope.may_roll
        hint = dice.advice if fits else dice.advice_for_a_value
        fix = dice.form if fits or not dice.rolls else None
        return world.error(Code.UNKNOWN_NAME, span, message, hint, fix=fix)
    if isinstance(called := scope.named(text), model.Callable):
        call = f"{text}({'…' * bool(called.parameters)})"
        return world.error(Code.TYPE, name.span, f"`{text}` has to be called, as in `{call}`.")
    joined = _HYPHENATED.match(name.span.source.text, name.span.start)
    if joined and any(_label_key(joined[0]) in labels for labels in world.labels.values()):
        span, fix = name.span._replace(end=joined.end()), joined[0].replace("-", "_")
        message = "Here a hyphen is a minus sign."
        return world.error(Code.UNKNOWN_NAME, span, message, f"Write `{fix}`.", fix=fix)
    if mended := _mended(scope, name, wanted and model.required(wanted)):
        return world.error(Code.UNKNOWN_NAME, name.span, message, f"Write `{mended}`.", fix=mended)
    advice = None
    if name.span.source.text[name.span.start - 1 : name.span.end + 1] == f"{{{text}}}":
        advice = "Braces in a text hold an expression. For a plain brace, write `\\{`."
    if scope.event:
        parameters = quoted((each.name for each in scope.event.parameters), "and")
        advice = f"The event `{scope.event.name}` has {parameters or 'no parameters'}."
    if any(_label_key(text) in modifiers for modifiers in world.modifiers.values()):
        advice = f"`{text}` is a modifier, as in `x has {text}` or `x = x with {text}`."
    if text == "continue":
        advice = "There is no `continue`. Put the rest of the pass under an `if`."
    if text == "level" and scope.kind and not scope.in_entry:
        advice = "To take a level, a modifier declares it: `modifier Name(level: 1..3) on …`."
    # What is close at hand is likelier meant than a constant or a label that sounds alike.
    known = [*scope.variables, *(f.name for f in _public(_fields(scope))), "true", "false", "none"]
    candidates = known if advice or nearest(text, known) else _far_names(scope)
    return world.unknown(Code.UNKNOWN_NAME, name, message, candidates, listed=False, advice=advice)


def unknown_field(
    scope: Scope, kind: model.Kind, name: tree.Name, fields: Iterable[model.Field]
) -> model.Invalid:
    """Private fields are guessed at, but not listed."""
    fields = list(fields)
    shown = [field.name for field in _public(fields) if not field.built_in]
    advice = f"It has {listing(shown, 'and')}." if shown else None
    if advice and scope.in_entry:
        advice += " A description goes in `about`."
    if _label_key(name.text) in scope.world.modifiers[kind]:
        advice = f"`{name.text}` is a modifier. Test for it with `x has {name.text}`."
    message = f"{kind.name} has no field `{name.text}`."
    world, known = scope.world, (field.name for field in fields)
    return world.unknown(Code.UNKNOWN_FIELD, name, message, known, listed=False, advice=advice)


def events_that_change(scope: Scope, name: str) -> str | None:
    """A hint that names the events with a `var` parameter so called."""
    events = [
        f"on {event.name}"
        for event in scope.world.events.values()
        if any(each.mutable and each.name == name for each in event.parameters)
    ]
    return f"`{name}` can be changed in a handler {quoted(events)}." if events else None


def _mended(scope: Scope, name: tree.Name, wanted: model.Type | None) -> str | None:
    is_row = isinstance(scope.owner, model.Table) and name.text[0].isupper()
    if wanted is model.TEXT and (scope.in_entry or is_row):
        return f'"{name.text}"'
    if dice := re.fullmatch(r"(\w*?)[dD]([0-9]+)", name.text):
        if dice[1] in scope.variables:
            return f"({dice[1]})d{dice[2]}"
        if not dice[1] and wanted in (None, model.DICE):
            return f"d{dice[2]}"
    if name.text[0] == "d" and name.text[1:] in scope.variables and wanted is model.DICE:
        return f"d({name.text[1:]})"
    if wanted is not model.BOOL:
        return None
    modifier = scope.kind and scope.world.modifiers[scope.kind].get(_label_key(name.text))
    return f"self has {name.text}" if modifier else _TRUTHS.get(name.text.lower())


def _fields(scope: Scope) -> Iterable[model.Field]:
    return scope.kind.fields.values() if scope.kind else ()


def _public(fields: Iterable[model.Field]) -> list[model.Field]:
    return [field for field in fields if not field.private]


def _far_names(scope: Scope) -> Iterator[str]:
    yield from (field.name for field in _fields(scope))
    sorts = model.Const | model.Kind | model.Enum | model.Entry | model.EnumValue
    for each in scope.world.items:
        if isinstance(each, sorts) and scope.sees(each):
            yield each.name
