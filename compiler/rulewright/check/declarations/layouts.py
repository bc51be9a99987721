"""Checks a `layout`: that of a kind, or that of the book or the screen."""

from __future__ import annotations

import re

from rulewright import model
from rulewright.check.expressions.inference import check_clause
from rulewright.check.scoping.scope import Scope
from rulewright.check.scoping.written_types import resolve_kind
from rulewright.diagnostics import Code, quoted
from rulewright.runtime.labels import _label_key
from rulewright.syntax import tree

_FIELDS = ("group", "columns", "price", "symbol", "sheet", "tracks", "status", "standing", "hides")
_TEXTS = ("line", "subtitle", "heading")
_OF_KINDS = (*_FIELDS, *_TEXTS, "in_play", "book", "reference")
_OF_PAGES = {"book": ("first", "hides", "mutes", "cover", "language"), "screen": ("first", "hides")}
_FORMS = ("figures", "lines", "list")
_BOOK_FORMS = ("table", "effects", "blocks")
_LABELLED = model.Modifier | model.Entry | model.OddsTable | model.Example
_QUOTABLE = (
    model.Kind
    | model.Enum
    | model.Table
    | model.Rule
    | model.Const
    | model.Modifier
    | model.OddsTable
)


def check_layout(scope: Scope, layout: model.Layout, node: tree.Layout) -> None:
    world = scope.world
    if layout.name not in _OF_PAGES or isinstance(scope.named(layout.name), model.Kind):
        layout.kind = resolve_kind(scope, node.name)
        if layout.kind is None:
            return
    item = world.items[layout]
    for unit, written in [(item.unit, node), *item.extensions]:
        assert isinstance(written, tree.Layout)
        inner = Scope(world, unit, layout, layout.kind)
        # A rule that triggers events may be called, so that traits count.
        inner.may_roll = inner.may_ask_odds = True
        for name, values in written.settings:
            _setting(inner, layout, name, values)
        for part in written.parts:
            _part(inner.inner(), layout, part)


def _setting(scope: Scope, layout: model.Layout, name: tree.Name, values: list[tree.Expr]) -> None:
    world, kind, setting = scope.world, layout.kind, name.text
    known = _OF_KINDS if kind else _OF_PAGES[layout.name]
    if setting not in known:
        whose = "A layout" if kind else f"The {layout.name}'s layout"
        world.unknown(Code.UNKNOWN_FIELD, name, f"{whose} has no setting `{setting}`.", known)
    elif kind and setting in _FIELDS:
        fields = (_field(scope, kind, value) for value in values)
        layout.settings.setdefault(setting, []).extend(filter(None, fields))
    elif setting in ("reference", "first", "hides", "mutes"):
        found = [each for value in values for each in _declarations(scope, setting, value)]
        layout.named.setdefault(setting, []).extend(found)
    elif len(values) > 1:
        world.error(Code.ARGUMENTS, values[1].span, f"`{setting}` takes only one value.")
    elif setting in _TEXTS:
        layout.values[setting] = _shown(scope, values[0])
    elif setting == "in_play":
        value = layout.values[setting] = _shown(scope, values[0])
        if not isinstance(value.type, model.Kind) and value.type is not model.UNKNOWN:
            message = f"`in_play` needs a value of a kind, and this is `{value.type}`."
            world.error(Code.TYPE, value.span, message)
    elif word := _word(scope, values[0], "a word, or a text without holes"):
        if setting == "book" and word.text not in _BOOK_FORMS:
            message = f"A book prints entries as {quoted(_BOOK_FORMS)}, not as `{word.text}`."
            world.unknown(Code.UNKNOWN_NAME, word, message, _BOOK_FORMS, listed=False)
        elif setting == "language" and not re.fullmatch(r"[a-z]{2,3}(-[A-Z]{2})?", word.text):
            hint = 'Give its code, such as "fr" or "pt-BR".'
            world.error(Code.UNKNOWN_NAME, word.span, f"`{word.text}` is no language code.", hint)
        elif setting != "cover" or scope.unit is world.linked.units[-1]:  # a base keeps its cover
            layout.values[setting] = model.Literal(word.span, model.TEXT, word.text)


def _word(scope: Scope, node: tree.Expr, wanted: str) -> tree.Name | None:
    match node:
        case tree.Name():
            return node
        case tree.Text(parts=[str(text)]):
            return tree.Name(node.span, text)
    scope.world.error(Code.TYPE, node.span, f"This setting takes {wanted}.")
    return None


def _field(scope: Scope, kind: model.Kind, node: tree.Expr) -> model.Field | None:
    name = _word(scope, node, "the names of fields")
    field = name and scope.field_of(kind, name.text)
    if field:
        scope.world.references.append((node.span, field))
    elif name:
        message = f"{kind.name} has no field `{name.text}`."
        scope.world.unknown(Code.UNKNOWN_FIELD, name, message, kind.fields)
    return field or None


def _declarations(scope: Scope, setting: str, node: tree.Expr) -> list[model.Declaration]:
    """A bare word is first a name from code, and a quoted one first a section's title."""
    world = scope.world
    if not (name := _word(scope, node, "names, and the titles of sections in quotes")):
        return []
    named = scope.named(name.text) if isinstance(node, tree.Name) else None
    alike = list(filter(scope.sees, world.by_label_key.get(_label_key(name.text), ())))
    found: list[model.Declaration] = [named] if named else []
    found = found or [each for each in alike if isinstance(each, model.Section)]
    found = found or [each for each in alike if isinstance(each, _LABELLED)]
    if not found:
        seen = filter(scope.sees, world.items)
        titles = (each.name for each in seen if isinstance(each, _LABELLED | model.Section))
        message = f"Nothing is called `{name.text}`."
        world.unknown(Code.UNKNOWN_NAME, name, message, [*world.named, *titles], listed=False)
    elif setting == "mutes" and not isinstance(found[0], model.Rule):
        world.error(
            Code.TYPE, name.span, f"Only a rule has steps to mute, and `{name.text}` is none."
        )
    elif setting == "reference" and not isinstance(found[0], _QUOTABLE):
        sorts = "a scale, an enum, a table, a rule, a constant, a modifier, odds or a kind"
        world.error(Code.TYPE, name.span, f"A sheet can quote {sorts}, but not `{name.text}`.")
    world.references += [(name.span, each) for each in found[:1]]
    return found


def _part(scope: Scope, layout: model.Layout, node: tree.LayoutPart) -> None:
    world, form = scope.world, node.form.text
    if layout.kind is None:
        world.error(Code.MISPLACED, node.form.span, "Only the layout of a kind has parts.")
        return
    if form not in _FORMS:
        world.unknown(Code.UNKNOWN_NAME, node.form, f"A layout has no part `{form}`.", _FORMS)
    elif (form == "list") != (repeats := any(clause.name for clause in node.clauses)):
        message = "Only a `list` can have `for`." if repeats else "A `list` needs `for`."
        hint = 'Write it like this: `list "Attacks" for move in moves { "Move": move }`.'
        world.error(Code.MISPLACED, node.form.span, message, hint)
    clauses = [check_clause(scope, clause) for clause in node.clauses]
    cells = []
    for cell in node.cells:
        if cell.label is None and not scope.knows(cell.value.span.text):
            _field(scope, layout.kind, cell.value)
            continue
        value = _shown(scope, cell.value)
        cells.append(model.LayoutCell(cell.label and cell.label.text, value, cell.signed))
    part = model.LayoutPart(form, node.title.text if node.title else "", clauses, cells)
    titles = [each.title for each in layout.parts]
    if part.title and part.title in titles and scope.unit.id != layout.origin:
        layout.parts[titles.index(part.title)] = part
    else:
        layout.parts.append(part)


def _shown(scope: Scope, node: tree.Expr) -> model.Expr:
    value = scope.shown(node)
    for code in model.walk(value):
        if isinstance(code, model.Odds):
            break
        if isinstance(code, model.Roll):
            hint = "Leave out `roll`, and the sheet prints the dice."
            return scope.world.error(Code.MISPLACED, code.span, "A sheet can't roll dice.", hint)
    return value
