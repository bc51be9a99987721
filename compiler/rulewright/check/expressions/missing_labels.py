"""An unknown modifier that would fit a form, if the entry that it names were declared."""

from __future__ import annotations

from collections.abc import Iterable

from rulewright import model
from rulewright.check.scoping.form_reading import read_form
from rulewright.check.scoping.scope import Scope
from rulewright.diagnostics import Code, Edit, Fix, Span, quoted, similar, with_article
from rulewright.syntax import tree


def refuse_missing_label(
    scope: Scope, node: tree.Use, text: str, modifiers: Iterable[model.Modifier]
) -> bool:
    """Whether it has reported `Sailing 2`, where there is a form `{skill} {points}`."""
    world, found = scope.world, _missing(scope, text, modifiers)
    if found is None:
        return False
    kind, name = found
    message = f"There is no {kind.name} called `{name}`."
    if world.is_lost(tree.Name(node.span, name)):
        world.invalid(node.span)
    elif guesses := similar(name, (each.name for each in kind.entries if scope.sees(each))):
        fixes = [text.replace(name, guess, 1) for guess in guesses]
        hint = f"Did you mean {quoted(fixes)}?"
        world.error(Code.UNKNOWN_LABEL, node.span, message, hint, fix=fixes[0])
    else:
        hint, fix = _declaring(scope, kind, name, node.span)
        world.error(Code.UNKNOWN_LABEL, node.span, message, hint, fix=fix)
    return True


def _missing(
    scope: Scope, text: str, modifiers: Iterable[model.Modifier]
) -> tuple[model.Kind, str] | None:
    """The shortest such name, since its form accounts for the most."""
    found: list[tuple[model.Kind, str]] = []
    for form in (form for modifier in modifiers for form in modifier.forms):
        for hole in form.holes:
            if isinstance(kind := hole.type, model.Kind) and not kind.forms:
                opened = model.Hole(hole.name, model.TEXT)
                parts = [opened if part is hole else part for part in form.parts]
                if filled := read_form(scope, model.Form(parts, [], form.origin), text, kept=False):
                    found.append((kind, filled[opened]))
    plain = [(kind, name) for kind, name in found if not set(name) & set('(){}"\\')]
    return min(plain, key=lambda each: len(each[1]), default=None)


def _declaring(scope: Scope, kind: model.Kind, name: str, place: Span) -> tuple[str, Fix | None]:
    nodes = (scope.world.items[field].node for field in kind.stored)
    needed = [n.name.text for n in nodes if isinstance(n, tree.Field) and n.value is None]
    fields = f" {', '.join(f'{each}: …' for each in needed)} " if needed else ""
    line = f'{kind.name.lower()} "{name}" {{{fields}}}'
    hint = (
        f"To add {with_article(kind.name)} of your own, declare it outside any braces: `{line}`. "
        f"`rulewright show {kind.origin} {kind.name}` lists its fields, and those that there are."
    )
    source = place.source
    if needed or not source.path.endswith(".rules"):
        return hint, None
    end = Span(source, len(source.text), len(source.text))
    return hint, Fix(f"Add `{line}`", (Edit(end, f"\n{line}\n"),))
