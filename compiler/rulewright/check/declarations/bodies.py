"""The second pass: the code and the prose of each declaration."""

from __future__ import annotations

from collections.abc import Callable
from functools import partial
from typing import Any

from rulewright import model
from rulewright.check.declarations.dependencies import needed_first
from rulewright.check.declarations.encounters import check_play
from rulewright.check.declarations.entries import check_entry
from rulewright.check.declarations.layouts import check_layout
from rulewright.check.declarations.modifiers import check_modifier
from rulewright.check.declarations.signatures import signature_error
from rulewright.check.declarations.tables import check_table
from rulewright.check.expressions.inference import check_clause
from rulewright.check.scoping.conversion import describe, fits, widened
from rulewright.check.scoping.scope import Scope, World
from rulewright.check.scoping.written_types import resolve_kind, resolve_type
from rulewright.check.statements.blocks import check_block, check_require
from rulewright.diagnostics import Code
from rulewright.syntax import tree

_MOST_AXES = 2


def check_all(world: World, declarations: list[model.Declaration]) -> None:
    for declaration in declarations:
        if isinstance(declaration, model.Const):
            world.unsettled[declaration] = partial(_value, world, declaration)
        elif isinstance(declaration, model.Callable):
            world.unsettled[declaration] = partial(_defaults, world, declaration)
        elif isinstance(declaration, model.Kind):
            for field in declaration.fields.values():
                if field.derived:
                    world.unsettled[field] = partial(_value, world, field)
    for declaration in needed_first(world):
        world.settle(declaration)
    # An example comes last, since it needs the type of every choice.
    for declaration in sorted(declarations, key=lambda each: isinstance(each, model.Example)):
        world.settle(declaration)
        item = world.items[declaration]
        if check := _BY_SORT.get(type(declaration)):
            scope = Scope(world, item.unit, declaration)
            world.attempt(declaration, partial(check, scope, declaration, item.node))
    for declaration in world.items:
        if not isinstance(declaration, model.Entry):
            _describe(world, declaration)


def check_prose(scope: Scope, prose: tree.Text) -> model.Text:
    scope = scope.without_dice()
    scope.owner, scope.may_ask_odds, scope.reads = None, True, set()
    return scope.text(prose)


def _describe(world: World, declaration: model.Declaration) -> None:
    item = world.items[declaration]
    is_kind = isinstance(declaration, model.Kind)
    kind: Any = declaration if is_kind else getattr(declaration, "kind", None)
    written = [(item.unit, item.node.prose or _lasting_prose(item.first))]
    written += [(unit, extension.prose) for unit, extension in item.extensions]
    for unit, prose in written:
        if prose:
            scope = Scope(world, unit, None, kind, getattr(declaration, "parameters", ()))
            text = check_prose(scope, prose)
            if declaration.prose:
                text.parts[:0] = [*declaration.prose.parts, "\n\n"]
            declaration.prose = text


def _lasting_prose(first: tree.Declaration) -> tree.Text | None:
    """What an override keeps. A ruling's words state the old reading, unless they are filled in."""
    prose = first.prose
    if prose and "ruling" in first.prefixes and all(isinstance(part, str) for part in prose.parts):
        return None
    return prose


def _value(world: World, declaration: model.Const | model.Field) -> None:
    """A constant or a derived value, whose type may have to be inferred."""
    item = world.items[declaration]
    node: Any = item.node
    first: Any = item.first
    kind = declaration.kind if isinstance(declaration, model.Field) else None
    scope = Scope(world, item.unit, declaration, kind)
    wanted = node.type and resolve_type(scope, node.type)
    if first is not node and first.value:
        original = Scope(world, item.origin, None, kind)
        if first.type:
            kept = resolve_type(original, first.type)
        else:
            kept = original.infer(first.value).type
        if wanted and not fits(wanted, widened(kept)) and kept is not model.UNKNOWN:
            signature_error(world, item, f"stay {describe(kept)}")
        wanted = kept if first.type else widened(kept)
    if node.value is None:
        value: model.Expr = world.invalid(node.span)
    elif wanted:
        declaration.type = wanted
        value = scope.check(node.value, wanted, declaration.name)
    else:
        value = scope.infer(node.value)
        if value.type is model.NOTHING:
            value = world.error(Code.TYPE, value.span, "This gives nothing to keep.")
        declaration.type = value.type
    declaration.value = value
    if isinstance(declaration, model.Field):
        declaration.reads = scope.reads


def _defaults(world: World, declaration: model.Callable) -> None:
    item = world.items[declaration]
    owner = declaration.kind if isinstance(declaration, model.Modifier) else declaration
    written: list[tree.Parameter] = getattr(item.node, "parameters", None) or []
    # A call inside a default may come back here, and has to see which parameters have one.
    for parameter, node in zip(declaration.parameters, written, strict=True):
        parameter.default = node.default and model.Invalid(node.span, model.UNKNOWN)
    for parameter, node in zip(declaration.parameters, written, strict=True):
        if node.default:
            parameter.default = _default(Scope(world, item.unit, owner), node.default, parameter)


def _default(scope: Scope, node: tree.Expr, slot: model.Variable | model.Field) -> model.Expr:
    value = scope.check(node, slot.type, slot.name)
    match value:
        case model.Convert(type=model.IntRange() as bounds, value=model.Literal(value=number)):
            message = f"The default, {number}, is outside `{bounds}`."
            return scope.world.error(Code.OUT_OF_RANGE, node.span, message)
    return value


def _kind(scope: Scope, kind: model.Kind, node: tree.Kind) -> None:
    world = scope.world
    for field in kind.fields.values():
        world.settle(field)
        kind.broken |= field.broken
        if not field.derived and not field.built_in:
            item = world.items[field]
            if default := getattr(item.node, "value", None):
                inner = Scope(world, item.unit, kind, kind)
                field.value = _default(inner, default, field)
                field.reads |= inner.reads
                field.follows = kind.self in model.free_variables(field.value)
    for member in world.items[kind].members:
        if isinstance(member.node, tree.Condition):
            inner = Scope(world, member.unit, kind, kind)
            require = check_require(inner, member.node.require)
            require.prose = member.node.prose and check_prose(inner, member.node.prose)
            require.ruling = "ruling" in {*member.node.prefixes, *member.first.prefixes}
            require.private = "private" in member.first.prefixes
            if member.hidden_by:
                require.name = f"{member.origin.id}_{require.name}"
            kind.conditions.append(require)
            kind.watched |= inner.reads


def _rule(scope: Scope, rule: model.Rule, node: tree.Rule) -> None:
    scope.variables = {parameter.name: parameter for parameter in rule.parameters}
    scope.may_roll, scope.result = True, rule.result
    rule.body = check_block(scope, node.body)
    if rule.result is not model.NOTHING and not model.ends(rule.body):
        message = f"`{rule.name}` can come to its end without giving {describe(rule.result)}."
        scope.world.error(Code.MISSING_RETURN, rule.span, message, "End it with `return …`.")


def _example(scope: Scope, example: model.Example, node: tree.Example) -> None:
    scope.may_roll = scope.may_ask_odds = True
    example.body = check_block(scope, node.body)


def _measure(scope: Scope, measure: model.Measure, node: tree.Measure) -> None:
    if (kind := resolve_kind(scope, node.kind)) is None:
        return
    measure.kind = scope.kind = kind
    measure.test = node.test and scope.check(node.test, model.BOOL, "A condition")
    scope.may_ask_odds = True
    value = scope.infer(node.value, model.NUMBER)
    given = value.type.item if isinstance(value.type, model.ListType) else value.type
    plays = (each for each in scope.world.items if isinstance(each, model.Play))
    measure.play = next((play for play in plays if getattr(play, "kind", None) is given), None)
    measure.value = value if measure.play else scope.convert(value, model.NUMBER, "A measure")


def _odds_table(scope: Scope, table: model.OddsTable, node: tree.OddsTable) -> None:
    if len(node.axes) > _MOST_AXES:
        message = f"An odds table has too many names; the limit is {_MOST_AXES}."
        scope.world.error(Code.LIMIT, node.axes[_MOST_AXES].span, message)
    table.axes = [check_clause(scope, axis) for axis in node.axes]
    scope.may_roll = True
    table.value = scope.shown(node.value)


_BY_SORT: dict[type, Callable[[Scope, Any, Any], None]] = {
    model.Kind: _kind,
    model.Rule: _rule,
    model.Play: check_play,
    model.Table: check_table,
    model.Modifier: check_modifier,
    model.Entry: check_entry,
    model.Example: _example,
    model.Layout: check_layout,
    model.Measure: _measure,
    model.OddsTable: _odds_table,
}
