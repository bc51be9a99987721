"""Bare and quoted words as entries, enum values and scale values."""

from __future__ import annotations

from rulewright import model
from rulewright.check.scoping.scope import Labelled, Scope
from rulewright.diagnostics import Code, Note, Span, did_you_mean, quoted, similar, with_article
from rulewright.runtime.labels import _label_key
from rulewright.syntax import tree

LabelType = model.Kind | model.Enum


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
            hint = _way(scope, name, other, type_, known)
            return scope.world.error(Code.TYPE, name.span, message, hint)
    return scope.world.unknown(Code.UNKNOWN_LABEL, name, message, known)


def _way(
    scope: Scope, name: tree.Name, given: model.Type, wanted: LabelType, known: list[str]
) -> str | None:
    """A rule that turns the one into the other, or else the labels that would do."""
    for rule in scope.world.named.values():
        if isinstance(rule, model.Rule) and not rule.private:
            takes = [each.type for each in rule.parameters]
            if rule.result is wanted and takes == [given]:
                return f"Did you mean `{rule.name}({name.span.text})`?"
    return did_you_mean(name.text, known)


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
