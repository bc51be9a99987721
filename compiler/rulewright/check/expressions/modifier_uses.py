"""Resolves the modifiers after `with`, `without` and `has`."""

from __future__ import annotations

import re
from collections.abc import Sequence

from rulewright import model
from rulewright.check.expressions.arguments import check_arguments
from rulewright.check.scoping.labels import label_type
from rulewright.check.scoping.scope import Scope
from rulewright.diagnostics import Code, Note, Span, quoted, similar
from rulewright.runtime.labels import _label_key
from rulewright.syntax import tree

_LEVEL = re.compile(r"(?:[-+]|\b[x×])?(\d+)(?:d\d*\b|x\b)?")
_FEW = 16  # modifiers, which a hint can list
_MOST_SPLITS = 8


def resolve_uses(scope: Scope, nodes: Sequence[tree.Use], kind: model.Kind) -> list[model.Use]:
    uses = [use for node in nodes if (use := resolve_use(scope, node, kind))]
    seen: dict[tuple[object, ...], model.Use] = {}
    for use in uses:
        told_by = [_label(value) for name, value in use.arguments.items() if label_type(name.type)]
        first = seen.setdefault((use.modifier, *told_by), use)
        if first is not use:
            has_level = len(told_by) < len(use.arguments)
            hint = "Write it once, with a higher level." if has_level else "Remove one."
            note = Note(first.span, "The first is here.")
            message = f"{use.modifier.name} is here twice."
            scope.world.error(Code.DUPLICATE, use.span, message, hint, [note])
    return uses


def resolve_use(
    scope: Scope, node: tree.Use, kind: model.Kind, partial: bool = False
) -> model.Use | None:
    name, arguments = node.name, node.arguments
    modifier = _find(scope, kind, name.text)
    if arguments and isinstance(name, tree.Cell) and (whole := _find(scope, kind, node.span.text)):
        modifier, arguments = whole, []  # in data, `Mark 2` may be a name and not a level
    if modifier is None and not arguments and (split := _split_argument(scope, kind, name)):
        modifier, name, arguments = split
    if modifier is None:
        _unknown(scope, node, kind)
        return None
    scope.world.references.append((name.span, modifier))
    if arguments and not modifier.parameters:
        message = f"{modifier.name} takes no level."
        hint = f"Write just `{modifier.name}`."
        scope.world.error(Code.ARGUMENTS, node.span, message, hint, fix=modifier.name)
        return None
    checked = check_arguments(scope, modifier, arguments, node.span, partial)
    return model.Use(node.span, modifier, checked)


def _label(value: model.Expr) -> object:
    if isinstance(value, model.Label):
        return value.value
    return value.entry if isinstance(value, model.EntryRef) else value


def _find(scope: Scope, kind: model.Kind, text: str) -> model.Modifier | None:
    found = scope.world.modifiers[kind].get(_label_key(scope.meant(text, model.Modifier, kind)))
    return found if found and scope.sees(found) else None


def _splits(name: tree.Name) -> list[tuple[tree.Name, tree.Name]]:
    """Each way to cut bare words in two, the longest first part first."""
    source, start, end = name.span
    splits = []
    for gap in reversed(list(re.finditer(r"\s+", name.span.text))[:_MOST_SPLITS]):
        head, tail = Span(source, start, start + gap.start()), Span(source, start + gap.end(), end)
        splits.append((tree.Name(head, head.text), tree.Name(tail, tail.text)))
    return splits


def _split_argument(
    scope: Scope, kind: model.Kind, name: tree.Name
) -> tuple[model.Modifier, tree.Name, list[tree.Argument]] | None:
    """`Proficiency Aura` for `Proficiency(Aura)`, and `Slow level` for `Slow(level)`."""
    for head, tail in _splits(name):
        modifier = _find(scope, kind, head.text)
        if modifier is None or not modifier.parameters:
            continue
        if scope.knows(tail.text) or label_type(modifier.parameters[0].type):
            return modifier, head, [tree.Argument(tail.span, None, tail)]
    return None


def _unknown(scope: Scope, node: tree.Use, kind: model.Kind) -> None:
    world, name = scope.world, node.name
    if world.is_lost(name):
        world.invalid(name.span)
        return
    message = f"{kind.name} has no modifier `{name.text}`."
    known = {modifier.name: modifier for modifier in kind.modifiers if scope.sees(modifier)}
    for head, tail in _splits(name):
        if _find(scope, kind, head.text) and _find(scope, kind, tail.text):
            fix = f"{head.text}, {tail.text}"
            hint = f"Is a comma missing? `{fix}`"
            world.error(Code.UNKNOWN_MODIFIER, name.span, message, hint, fix=fix)
            return
    for field in kind.fields.values():
        if _label_key(field.name) == _label_key(name.text):
            hint = f"Write `{field.name}: …` on a line of its own."
            hint = "It is worked out, so leave it out." if field.derived else hint
            message = f"`{field.name}` is a field, not a modifier."
            world.error(Code.UNKNOWN_MODIFIER, name.span, message, hint)
            return
    for other in list(world.modifiers):
        if elsewhere := _find(scope, other, name.text):
            message = f"{elsewhere.name} goes on {other.name}, not on {kind.name}."
            guesses = similar(name.text, known)
            advice = f"Did you mean {quoted(guesses)}?" if guesses else None
            world.error(Code.UNKNOWN_MODIFIER, name.span, message, advice)
            return
    guesses = [] if world.report.crowded else _with_level(node, known)
    if guesses:
        hint = f"Did you mean {quoted(guesses)}?"
        world.error(Code.UNKNOWN_MODIFIER, node.span, message, hint, fix=guesses[0])
    else:
        command = f"rulewright show {kind.origin} modifiers"
        advice = f"There are {len(known)}; see `{command}`." if len(known) > _FEW else None
        world.unknown(Code.UNKNOWN_MODIFIER, name, message, known, advice=advice)


def _with_level(node: tree.Use, known: dict[str, model.Modifier]) -> list[str]:
    """What `+2d Damage`, `Slow x2` or `Move 2` may mean, as a book might print them."""
    level = _LEVEL.search(node.span.text)
    if level is None or any(argument.name for argument in node.arguments):
        return []
    words = " ".join(_LEVEL.sub(" ", node.name.text).split())
    levelled = similar(words, (name for name, each in known.items() if each.parameters))
    if any(_label_key(name) == _label_key(words) and name not in levelled for name in known):
        return similar(words, known)
    return [f"{name} {level[1]}" for name in levelled]
