"""Types an expression."""

from __future__ import annotations

from fractions import Fraction
from typing import assert_never

from rulewright import model
from rulewright.check.expressions import access, calls, operators
from rulewright.check.expressions.advice import check_advice
from rulewright.check.expressions.cells import read_cell
from rulewright.check.expressions.dice import check_dice
from rulewright.check.expressions.dice_traps import warn_of_index_from_end
from rulewright.check.expressions.listed_items import check_items
from rulewright.check.scoping import labels
from rulewright.check.scoping.conversion import LIST_HINT, common, describe, is_scale, list_hint
from rulewright.check.scoping.optionals import present_if
from rulewright.check.scoping.scope import Scope
from rulewright.diagnostics import Code
from rulewright.model import BOOL, INT, NOTHING, TEXT, UNKNOWN, Expr, Type
from rulewright.syntax import tree

_LITERAL_TYPES = {bool: BOOL, int: INT, Fraction: model.NUMBER, type(None): model.NONE}
_ANY_LIST = model.ListType(UNKNOWN)


def infer(scope: Scope, node: tree.Expr, hint: Type | None) -> Expr:
    node = tree.sealed(node)
    match node:
        case tree.Phrase():
            return _phrase(scope, node, hint)
        case tree.Cell():
            return read_cell(scope, node, hint)
        case tree.Literal():
            return model.Literal(node.span, _LITERAL_TYPES[type(node.value)], node.value)
        case tree.Name():
            return access.check_name(scope, node, hint)
        case tree.Text():
            return _text(scope, node, hint)
        case tree.Dice():
            return check_dice(scope, node)
        case tree.ListOf():
            return _list(scope, node, hint)
        case tree.Record():
            return calls.check_record(scope, node, hint)
        case tree.Comprehension():
            return _comprehension(scope, node, hint)
        case tree.Range():
            return _range(scope, node, hint)
        case tree.Unary():
            return operators.check_unary(scope, node, hint)
        case tree.Binary():
            return operators.check_binary(scope, node, hint)
        case tree.Conditional():
            return _conditional(scope, node, hint)
        case tree.Get():
            return access.check_get(scope, node, hint)
        case tree.Index():
            return _index(scope, node, hint)
        case tree.Call():
            return calls.check_call(scope, node, hint)
        case tree.Modified():
            return access.check_modified(scope, node, hint)
        case tree.Choose():
            return _choose(scope, node, hint)
        case tree.OptionalType():
            raise AssertionError("The grammar has this only in a type.")
        case _:
            assert_never(node)


def _phrase(scope: Scope, node: tree.Phrase, hint: Type | None) -> Expr:
    if hint is None or hint is UNKNOWN:
        return scope.world.invalid(node.span)
    wanted = labels.label_type(hint)
    takes_several = model.required(hint) is TEXT or isinstance(model.required(hint), model.ListType)
    is_label = wanted and labels.candidates(scope, node.text, wanted)
    if "," in node.text and not (takes_several or is_label):
        message = f"I expected {describe(hint)} here, but these are several things."
        help_ = (
            "Give one value. Another field needs its name and a colon, and modifiers follow `with`."
        )
        return scope.world.error(Code.TYPE, node.span, message, help_)
    if wanted:
        return labels.resolve_value(scope, node, wanted)
    message = f"I expected {describe(hint)} here, but these are bare words."
    is_text = model.required(hint) is TEXT
    advice, fix = ("A text goes in quotes.", f'"{node.text}"') if is_text else (None, None)
    if isinstance(model.required(hint), model.ListType):
        advice, fix = LIST_HINT, f"[{node.text}]"
        if "," in node.text:
            advice = f"A list goes in square brackets: `{fix}`."
    return scope.world.error(Code.TYPE, node.span, message, advice, fix=fix)


def _text(scope: Scope, node: tree.Text, hint: Type | None) -> Expr:
    wanted = labels.label_type(hint)
    words = [part for part in node.parts if isinstance(part, str)]
    if len(words) < len(node.parts):
        text = scope.text(node)
        return labels.lookup(scope, text, wanted, node.span) if wanted else text
    if wanted:
        return labels.resolve_quoted(scope, tree.Name(node.span, "".join(words)), wanted)
    if scope.in_entry and labels.label_type(_item_hint(hint)):
        message = "I expected a list here, but this is one text."
        return scope.world.error(
            Code.TYPE, node.span, message, LIST_HINT, fix=f"[{node.span.text}]"
        )
    return model.Literal(node.span, TEXT, "".join(words))


def _item_hint(hint: Type | None) -> Type | None:
    wanted = hint and model.required(hint)
    if isinstance(wanted, model.ListType):
        return None if wanted is _ANY_LIST else wanted.item
    return UNKNOWN if wanted is UNKNOWN else None


def _alike(
    scope: Scope, nodes: list[tuple[Scope, tree.Expr]], hint: Type | None, what: str
) -> tuple[list[Expr], Type]:
    """Expressions that have to share a type, each converted to it."""
    exprs: dict[int, Expr] = {}
    for at in sorted(range(len(nodes)), key=lambda at: labels.needs_hint(*nodes[at])):
        inner, node = nodes[at]
        exprs[at] = inner.infer(node, hint)
        if hint is None and exprs[at].type is not model.NONE:
            hint = exprs[at].type
    ordered = [exprs[at] for at in range(len(nodes))]
    shared = ordered[0].type if ordered else NOTHING
    for expr in ordered[1:]:
        joined = common(shared, expr.type)
        if joined is None:
            message = f"{what} must be alike, but this is {describe(expr.type)}"
            scope.world.error(Code.TYPE, expr.span, f"{message}, not {describe(shared)}.")
            return [], UNKNOWN
        shared = joined
    return [scope.convert(expr, shared) for expr in ordered], shared


def _list(scope: Scope, node: tree.ListOf, hint: Type | None) -> Expr:
    nodes = [(scope, item) for item in node.items]
    wanted = _item_hint(hint)
    if scope.in_entry and wanted and node.items:
        items = check_items(scope, node.items, wanted)
        return model.ListOf(node.span, model.ListType(wanted), items)
    items, type_ = _alike(scope, nodes, wanted, "The items of a list")
    if type_ is NOTHING and items:
        return scope.world.error(Code.TYPE, items[0].span, "This gives nothing to put in a list.")
    return model.ListOf(node.span, model.ListType(type_), items)


def _conditional(scope: Scope, node: tree.Conditional, hint: Type | None) -> Expr:
    test = scope.check(node.test, BOOL)
    nodes = [
        (scope.inner(present_if(test, True)), node.then),
        (scope.inner(present_if(test, False)), node.otherwise),
    ]
    arms, type_ = _alike(scope, nodes, hint, "The two results of an `if`")
    if not arms:
        return scope.world.invalid(node.span)
    return model.Conditional(node.span, type_, test, *arms)


def items_of(scope: Scope, node: tree.Expr, hint: Type | None = None) -> tuple[Expr, Type]:
    """A list, and the type of its items."""
    items = scope.infer(node, _ANY_LIST if hint is None else model.ListType(hint))
    if isinstance(items.type, model.ListType) and items.type.item is not NOTHING:
        return items, items.type.item
    if model.innermost(items.type) is not UNKNOWN:
        found = "always empty" if isinstance(items.type, model.ListType) else describe(items.type)
        advice = "To count, write a range: `1..n`." if model.is_int(items.type) else None
        message = f"I expected a list here, but this is {found}."
        scope.world.error(Code.TYPE, node.span, message, list_hint(items) or advice)
    return scope.world.invalid(node.span), UNKNOWN


def check_clause(scope: Scope, node: tree.Clause) -> model.Clause:
    """Its variable, or what its test shows, is added to the scope."""
    if node.name is None:
        test = scope.check(node.value, BOOL)
        scope.present |= present_if(test, True)
        return model.Clause(node.span, None, test)
    items, item = items_of(scope, node.value)
    return model.Clause(node.span, scope.declare(node.name, item), items)


def _comprehension(scope: Scope, node: tree.Comprehension, hint: Type | None) -> Expr:
    inner = scope.inner()
    clauses = [check_clause(inner, clause) for clause in node.clauses]
    item = inner.infer(node.item, _item_hint(hint))
    if item.type is NOTHING:
        return scope.world.error(Code.TYPE, item.span, "This gives nothing to put in a list.")
    return model.Comprehension(node.span, model.ListType(item.type), clauses, item)


def _range(scope: Scope, node: tree.Range, hint: Type | None) -> Expr:
    if node.low is None or node.high is None:
        message = "A range can be open only after `in`, as faces, in a table or as a type."
        return scope.world.error(Code.MISPLACED, node.span, message)
    item = _item_hint(hint)
    return operators.check_range(scope, node, item if is_scale(item) else None)


def _index(scope: Scope, node: tree.Index, hint: Type | None) -> Expr:
    type_ = access.type_named(scope, node.owner)
    if type_ is None:
        items, item = items_of(scope, node.owner)
        index = scope.check(node.index, UNKNOWN if item is UNKNOWN else INT, "An index")
        warn_of_index_from_end(scope, items, index)
        return model.Index(node.span, item, items, index)
    match node.index:
        case tree.Text(parts=[str(words)]):  # never a value that is made up
            label = labels.resolve_label(scope, tree.Name(node.index.span, words), type_)
        case _:
            label = scope.infer(node.index, type_)
    if label.type is TEXT:
        return labels.lookup(scope, label, type_, node.span)
    label = scope.convert(label, type_)
    label.span = node.span
    return label


def _choose(scope: Scope, node: tree.Choose, hint: Type | None) -> Expr:
    scope.rolls(node.span, "A choice")
    by = node.by and scope.shown(node.by)
    wanted, default = labels.label_type(hint), None
    if not wanted and labels.needs_other_first(scope, node.options, node.default):
        default = scope.infer(node.default)
        wanted = labels.label_type(default.type)
    options, item = items_of(scope, node.options, wanted)
    default = scope.convert(default or scope.infer(node.default, item), item, "The default")
    scope.world.choices[node.name.text].append(item)
    scope.world.choosers[node.name.text].append(scope.owner)
    advice = check_advice(scope, node, item)
    return model.Choose(node.span, item, node.name.text, by, options, default, scope.step, advice)
