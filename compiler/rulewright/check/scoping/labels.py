"""Bare and quoted words as entries, enum values and scale values."""

from __future__ import annotations

from rulewright import model
from rulewright.check.scoping.form_reading import as_arguments, read_form
from rulewright.check.scoping.scope import Labelled, Scope
from rulewright.diagnostics import (
    Code,
    Note,
    Span,
    did_you_mean,
    listing,
    quoted,
    similar,
    with_article,
)
from rulewright.runtime.labels import _label_key
from rulewright.syntax import tree

LabelType = model.Kind | model.Enum

_NEARLY = 0.88  # alike, for a made-up name to be taken for a slip


def label_type(hint: model.Type | None) -> LabelType | None:
    found = hint and model.required(hint)
    return found if isinstance(found, LabelType) else None


def candidates(scope: Scope, text: str, type_: model.Type) -> list[Labelled]:
    key = _label_key(text)
    found = [each for each in scope.world.labels[type_].get(key, ()) if scope.sees(each)]
    found = [each for each in found if not scope.came_later(each)] or found
    entries = (each for each in found if isinstance(each, model.Entry))
    by_id: list[Labelled] = [entry for entry in entries if _label_key(entry.key) == key]
    return by_id or found


def members(type_: LabelType) -> list[Labelled]:
    return list(type_.entries if isinstance(type_, model.Kind) else type_.values)


def resolve_label(scope: Scope, name: tree.Name, type_: LabelType) -> model.Expr:
    if found := candidates(scope, name.text, type_):
        return _only(scope, name, [(type_, each) for each in found])
    known = [each.name for each in members(type_) if scope.sees(each)]
    if scope.via and type_ is scope.via.result:
        other = scope.via.parameters[0].type
        assert isinstance(other, model.Kind)
        if found := candidates(scope, name.text, other):
            return scope.through_via(_only(scope, name, [(other, each) for each in found]), type_)
        known += [each.name for each in other.entries if scope.sees(each)]
    message = f"There is no {type_.name} called `{name.text}`."
    for other in list(scope.world.labels):
        if candidates(scope, name.text, other) and not similar(name.text, known):
            message = f"{name.text} is {with_article(str(other))}, not {with_article(type_.name)}."
            fix = _way(scope, name, other, type_)
            hint = f"Did you mean `{fix}`?" if fix else did_you_mean(name.text, known)
            return scope.world.error(Code.TYPE, name.span, message, hint, fix=fix)
    return scope.world.unknown(Code.UNKNOWN_LABEL, name, message, known)


def resolve_value(scope: Scope, name: tree.Name, type_: LabelType) -> model.Expr:
    """A label, or a value in one of its kind's forms. A `Cell` stands for a text in quotes too."""
    if isinstance(type_, model.Kind) and not candidates(scope, name.text, type_):
        for form in type_.forms:
            if (filled := read_form(scope, form, name.text)) is None:
                continue
            if any(hole.type is model.TEXT for hole in filled):
                known = scope.world.alternatives[name.span] = [e.name for e in type_.entries]
                if not isinstance(name, tree.Cell):
                    return _unquoted(scope, name, type_, known)
                _warn_of_lookalike(scope, name, type_, known)
            record = tree.Record(name.span, as_arguments(filled, name), form.also)
            return scope.infer(record, type_)
        if type_.forms and not type_.entries:
            message = f"I can't read `{name.text}` as {with_article(type_.name)}."
            return scope.world.unknown(Code.UNKNOWN_LABEL, name, message, (), advice=_usage(type_))
    return resolve_label(scope, name, type_)


def _usage(kind: model.Kind) -> str:
    enums = {h.name: h.type for f in kind.forms for h in f.holes if isinstance(h.type, model.Enum)}
    choices = (
        f" The {name} could be {listing(each.name for each in enum.values)}."
        for name, enum in enums.items()
    )
    return f"Write it like {quoted(map(str, kind.forms))}.{''.join(choices)}"


def resolve_quoted(scope: Scope, name: tree.Name, type_: LabelType) -> model.Expr:
    has_forms = isinstance(type_, model.Kind) and type_.forms
    return resolve_value(scope, tree.Cell(name.span, name.text) if has_forms else name, type_)


def _unquoted(scope: Scope, name: tree.Name, kind: model.Kind, known: list[str]) -> model.Expr:
    if scope.world.is_lost(name):
        return scope.world.invalid(name.span)
    fix = f'"{name.span.text}"'
    hint = f"To make up {with_article(kind.name)} of your own, put it in quotes: `{fix}`."
    if guesses := similar(name.text, known):
        hint = f"Did you mean {quoted(guesses)}? {hint}"
    message = f"There is no {kind.name} called `{name.text}`."
    return scope.world.error(Code.UNKNOWN_LABEL, name.span, message, hint, fix=fix)


def _warn_of_lookalike(scope: Scope, name: tree.Name, kind: model.Kind, known: list[str]) -> None:
    from difflib import get_close_matches

    keys = {_label_key(each): each for each in known}
    for key in get_close_matches(_label_key(name.text), keys, 1, _NEARLY):
        message = (
            f"This makes up {with_article(kind.name)} `{name.text}`, and there is `{keys[key]}`."
        )
        hint = f'If you mean a new one, write `{kind.name}(name: "{name.text}")`.'
        fix = name.span.text.replace(name.text, keys[key])
        scope.world.report.add(Code.LOOKALIKE, name.span, message, hint, fix=fix)


def _way(scope: Scope, name: tree.Name, given: model.Type, wanted: LabelType) -> str | None:
    """A call of a rule that turns the one into the other. Data can hold none."""
    for rule in () if isinstance(name, tree.Cell) else scope.world.named.values():
        if isinstance(rule, model.Rule) and not rule.private:
            takes = [each.type for each in rule.parameters]
            if rule.result is wanted and takes == [given]:
                return f"{rule.name}({name.span.text})"
    return None


def any_label(scope: Scope, name: tree.Name) -> model.Expr | None:
    """A label where no type is expected: it has to be the only one so called."""
    types = list(scope.world.labels)
    found = [(type_, each) for type_ in types for each in candidates(scope, name.text, type_)]
    found = [(type_, each) for type_, each in found if not scope.came_later(each)] or found
    return _only(scope, name, found) if found else None


def all_labels(scope: Scope, span: Span, type_: LabelType) -> model.Expr:
    items = [_reference(scope, span, type_, each) for each in members(type_)]
    return model.ListOf(span, model.ListType(type_), items)


def _only(scope: Scope, name: tree.Name, found: list[tuple[model.Type, Labelled]]) -> model.Expr:
    if len(found) == 1:
        scope.world.references.append((name.span, found[0][1]))
        return _reference(scope, name.span, *found[0])
    one_type = len({type_ for type_, _ in found}) == 1
    spelled = []
    for type_, each in found:
        id_ = each.key if isinstance(each, model.Entry) else each.name
        spelled.append(id_ if one_type else f'{type_}["{id_}"]')
    notes = [Note(each.span, "It could be this one.") for _, each in found]
    message, hint = f"`{name.text}` could mean {quoted(spelled)}.", "Write the one that you mean."
    return scope.world.error(Code.AMBIGUOUS, name.span, message, hint, notes)


def _reference(scope: Scope, span: Span, type_: model.Type, labelled: Labelled) -> model.Expr:
    if isinstance(labelled, model.EnumValue):
        return model.Label(span, type_, labelled)
    scope.uses(labelled, span)
    return model.EntryRef(span, type_, labelled)


def lookup(scope: Scope, label: model.Expr, type_: LabelType, span: Span) -> model.Expr:
    if isinstance(type_, model.Kind):
        for entry in type_.entries:
            scope.uses(entry, span)
    return model.Lookup(span, type_, label)


def needs_hint(scope: Scope, node: tree.Expr) -> bool:
    """Whether this may be a label, so that the other side of a comparison should go first."""
    if isinstance(node, tree.ListOf):
        return all(needs_hint(scope, item) for item in node.items)
    if isinstance(node, tree.Name):
        return not scope.knows(node.text)
    return isinstance(node, tree.Text)


def needs_other_first(scope: Scope, node: tree.Expr, other: tree.Expr) -> bool:
    """Whether this may be a label, whose type the other can tell."""
    return needs_hint(scope, node) and not needs_hint(scope, other)
