"""Resolves the modifiers after `with`, `without` and `has`."""

from __future__ import annotations

import re
from collections.abc import Iterable, Sequence
from itertools import product

from rulewright import model
from rulewright.check.expressions.arguments import check_arguments
from rulewright.check.expressions.grouped_uses import ungrouped
from rulewright.check.expressions.missing_labels import refuse_missing_label
from rulewright.check.expressions.numerals import readings
from rulewright.check.scoping.form_reading import as_arguments, read_form
from rulewright.check.scoping.labels import candidates, label_type
from rulewright.check.scoping.scope import Scope
from rulewright.diagnostics import Code, Note, Span, quoted, similar
from rulewright.runtime.labels import _label_key
from rulewright.syntax import tree

_LEVEL = re.compile(r"(?:[-+]|\b[x×])?(\d+)(?:d\d*\b|x\b)?")
_FEW = 16  # modifiers, which a hint can list
_MOST_SPLITS = 8
_MOST_WORDS = 24
_MOST_READINGS = 64

_Filled = tuple[model.Modifier, model.Form, dict[model.Hole, str]]


def resolve_uses(scope: Scope, nodes: Sequence[tree.Use], kind: model.Kind) -> list[model.Use]:
    joined = _joined(scope, nodes, kind)
    uses = [use for node in joined for use in _only(scope, node, _meanings(scope, node, kind))]
    _refuse_repeats(scope, uses)
    return uses


def readings_of(scope: Scope, nodes: Sequence[tree.Use], kind: model.Kind) -> list[list[model.Use]]:
    """Each list of modifiers that an entry could mean. Only running can tell which it does."""
    options, count = [], 1
    for node in _joined(scope, nodes, kind):
        meanings = _meanings(scope, node, kind)
        is_too_many = count * len(meanings) > _MOST_READINGS
        options.append([_only(scope, node, meanings)] if is_too_many else meanings)
        count *= len(options[-1])
    _refuse_repeats(scope, [use for each in options if len(each) == 1 for use in each[0]])
    return [[use for uses in reading for use in uses] for reading in product(*options)]


def resolve_use(
    scope: Scope, node: tree.Use, kind: model.Kind, partial: bool = False
) -> model.Use | None:
    uses = _only(scope, node, _meanings(scope, node, kind, partial))
    if len(uses) > 1:
        names = quoted((use.modifier.name for use in uses), "and")
        scope.world.error(
            Code.ARGUMENTS, node.span, f"This stands for {names}; only one fits here."
        )
    return uses[0] if len(uses) == 1 else None


def _meanings(
    scope: Scope, node: tree.Use, kind: model.Kind, partial: bool = False
) -> list[list[model.Use]]:
    """The modifiers that it stands for: several lists if a form is shared. A name comes first."""
    name, arguments = node.name, node.arguments
    modifier = _find(scope, kind, name.text)
    if arguments and isinstance(name, tree.Cell) and (whole := _find(scope, kind, node.span.text)):
        modifier, arguments = whole, []  # in data, `Mark 2` may be a name and not a level
    if modifier is None and not arguments and (split := _split_argument(scope, kind, name)):
        modifier, name, arguments = split
    is_named = modifier and not (arguments and _refuses_level(modifier, arguments[0].value))
    if not is_named and (written := _by_form(scope, _text(node), kind.modifiers)):
        return [_written(scope, node, *each, partial, len(written) > 1) for each in written]
    if modifier is None:
        _unknown(scope, node, kind)
        return [[]]
    scope.world.references.append((name.span, modifier))
    if arguments and not modifier.parameters:
        message = f"{modifier.name} takes no level."
        hint = f"Write just `{modifier.name}`."
        scope.world.error(Code.ARGUMENTS, node.span, message, hint, fix=modifier.name)
        return [[]]
    checked = check_arguments(scope, modifier, arguments, node.span, partial)
    return [[model.Use(node.span, modifier, checked)]]


def _refuses_level(modifier: model.Modifier, level: tree.Expr) -> bool:
    """Whether the figure after its name is plainly not what it takes, as in `Healing 2d10`."""
    if not modifier.parameters:
        return True
    wanted, text = modifier.parameters[0].type, level.span.text
    if not (isinstance(level, tree.Cell | tree.Literal) and _LEVEL.match(text)):
        return False
    return not readings(text, False) if model.is_int(wanted) else isinstance(wanted, model.Kind)


def _text(node: tree.Use) -> str:
    return " ".join([node.name.text, *(argument.span.text for argument in node.arguments)])


def _by_form(scope: Scope, text: str, among: Iterable[model.Modifier]) -> list[_Filled]:
    """For each modifier, the first of its forms that the text has."""
    found: dict[model.Modifier, _Filled] = {}
    for modifier in among:
        for form in modifier.forms:
            if (filled := read_form(scope, form, text)) is not None:
                found.setdefault(modifier, (modifier, form, filled))
    # A homebrew's form comes before its base's, as its names do.
    units = [
        unit
        for unit in scope.world.linked.units
        if any(unit.id == f.origin for _, f, _ in found.values())
    ]
    older = {id_ for unit in units for id_ in unit.lineage - {unit.id}}
    return [each for each in found.values() if each[1].origin not in older]


def _written(
    scope: Scope,
    node: tree.Use,
    modifier: model.Modifier,
    form: model.Form,
    filled: dict[model.Hole, str],
    partial: bool,
    is_shared: bool,
) -> list[model.Use]:
    if is_shared:  # the schema sees only one of them
        scope = scope.inner()
        scope.in_entry = False
    checked = check_arguments(scope, modifier, as_arguments(filled, node), node.span, partial)
    scope.world.references.append((node.span, modifier))
    uses = [model.Use(node.span, modifier, checked)]
    for other in form.also:
        if found := _find(scope, modifier.kind, other.name.text):
            checked = check_arguments(scope, found, other.arguments, other.span)
            uses.append(model.Use(node.span, found, checked))
    return uses


def _joined(scope: Scope, nodes: Sequence[tree.Use], kind: model.Kind) -> list[tree.Use]:
    """With those that make up a form with commas in it as one, and those in a group apart."""
    joined = list(nodes)
    are_named = all(_find(scope, kind, each.name.text) for each in nodes)
    for modifier in kind.modifiers if len(nodes) > 1 and not are_named else ():
        for form in modifier.forms:
            length = str(form).count(",") + 1
            for at in range(len(joined)) if length > 1 else ():
                run = joined[at : at + length]
                text = ", ".join(map(_text, run))
                is_named = all(_find(scope, kind, each.name.text) for each in run)
                if not is_named and read_form(scope, form, text) is not None:
                    span = run[0].span.to(run[-1].span)
                    joined[at : at + length] = [tree.Use(span, tree.Name(span, text), [])]
    return [use for n in joined for use in ungrouped(scope, n, _find(scope, kind, n.name.text))]


def _only(scope: Scope, node: tree.Use, meanings: list[list[model.Use]]) -> list[model.Use]:
    if len(meanings) == 1:
        return meanings[0]
    names = [uses[0].modifier.name for uses in meanings]
    message = f"`{node.span.text}` could mean {quoted(names)}."
    scope.world.error(Code.AMBIGUOUS, node.span, message, "Write the name of the one you mean.")
    return []


def _refuse_repeats(scope: Scope, uses: list[model.Use]) -> None:
    seen: dict[tuple[object, ...], model.Use] = {}
    for use in uses:
        told_by = [_label(value) for name, value in use.arguments.items() if label_type(name.type)]
        first = seen.setdefault((use.modifier, *told_by), use)
        if first is not use:
            has_level = len(told_by) < len(use.arguments)
            hint = "Write it once, with a higher level." if has_level else "Remove one."
            if fix := _named_apart(scope, use):
                hint = f"To take it again, give each a name: `{fix}`. Or w{hint[1:]}"
            note = Note(first.span, "The first is here.")
            message = f"{use.modifier.name} is here twice."
            scope.world.error(Code.DUPLICATE, use.span, message, hint, [note], fix)


def _named_apart(scope: Scope, use: model.Use) -> str | None:
    """`Lore("subject", 2)` for `Trained(Lore, 2)`, if there is a modifier of the label's name."""
    match list(use.arguments.values()):
        case [model.EntryRef(entry=entry), model.Literal(value=int(level))]:
            other = _find(scope, use.modifier.kind, entry.name)
            if other and len(other.parameters) == 2:
                name = other.parameters[0]
                if isinstance(name.type, model.Kind) and name.type.forms:
                    return f'{other.name}("your {name.name}", {level})'
    return None


def _label(value: model.Expr) -> object:
    if isinstance(value, model.Label):
        return value.value
    if isinstance(value, model.Build) and not value.uses:  # such as a made-up name
        return tuple((field, _label(each)) for field, each in value.values.items())
    if isinstance(value, model.Literal):
        return value.value
    return value.entry if isinstance(value, model.EntryRef) else value


def _find(scope: Scope, kind: model.Kind, text: str) -> model.Modifier | None:
    found = scope.world.modifiers[kind].get(_label_key(scope.meant(text, model.Modifier, kind)))
    return found if found and scope.sees(found) else None


def _cut_up(scope: Scope, kind: model.Kind, text: str) -> list[str]:
    """The modifiers that some words run together, each as long as it can be; or none."""
    words, pieces = text.split(), []
    while words and len(words) <= _MOST_WORDS:
        for end in range(len(words), 0, -1):
            piece = " ".join(words[:end])
            named = _find(scope, kind, re.sub(r" [-+]?[0-9]+$", "", piece))
            if named or _by_form(scope, piece, kind.modifiers):
                pieces.append(piece)
                del words[:end]
                break
        else:
            break
    return [] if words else pieces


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
        wanted = label_type(modifier.parameters[0].type)
        is_meant = wanted and (
            candidates(scope, tail.text, wanted) or not _by_form(scope, name.text, kind.modifiers)
        )
        if scope.knows(tail.text) or is_meant:
            return modifier, head, [tree.Argument(tail.span, None, tail)]
    return None


def _unknown(scope: Scope, node: tree.Use, kind: model.Kind) -> None:
    world, name = scope.world, node.name
    if world.is_lost(name):
        world.invalid(name.span)
        return
    message = f"{kind.name} has no modifier `{name.text}`."
    known = {modifier.name: modifier for modifier in kind.modifiers if scope.sees(modifier)}
    if len(several := _cut_up(scope, kind, node.span.text)) > 1:
        fix = ", ".join(several)
        hint = f"Is a comma missing? `{fix}`"
        world.error(Code.UNKNOWN_MODIFIER, node.span, message, hint, fix=fix)
        return
    for field in kind.fields.values():
        if _label_key(field.name) == _label_key(name.text):
            level = node.arguments[0].span.text if len(node.arguments) == 1 else "…"
            hint = f"Write `{field.name}: {level}` on a line of its own, without `with`."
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
    guesses = [] if world.report.crowded else _with_level(node, known) or _forms_like(node, known)
    if guesses:
        hint = f"Did you mean {quoted(guesses)}?"
        world.error(Code.UNKNOWN_MODIFIER, node.span, message, hint, fix=guesses[0])
    elif similar(name.text, known) or not refuse_missing_label(
        scope, node, _text(node), known.values()
    ):
        command = f"rulewright show {kind.origin} modifiers"
        advice = f"There are {len(known)}; see `{command}`." if len(known) > _FEW else None
        world.unknown(Code.UNKNOWN_MODIFIER, name, message, known, advice=advice)


def _forms_like(node: tree.Use, known: dict[str, model.Modifier]) -> list[str]:
    """The forms that it may be a slip for, with its own level in them, if no name is as near."""
    level = _LEVEL.search(node.span.text)
    filled = (f.at_level(level[1] if level else "1") for m in known.values() for f in m.forms)
    guesses = similar(_text(node), [*known, *filter(None, filled)])
    return [] if set(guesses) & set(known) else guesses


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
