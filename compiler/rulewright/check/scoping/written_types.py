"""Types as they are written."""

from __future__ import annotations

from rulewright import model
from rulewright.check.scoping.conversion import dashed_range
from rulewright.check.scoping.scope import Scope
from rulewright.diagnostics import Code, quoted
from rulewright.syntax import tree

PRIMITIVES: dict[str, model.Type] = {
    type_.name: type_
    for type_ in (model.INT, model.NUMBER, model.BOOL, model.TEXT, model.DICE, model.POOL)
}


def resolve_type(scope: Scope, node: tree.Expr) -> model.Type:
    match node:
        case tree.OptionalType(item=item):
            type_ = resolve_type(scope, item)
            return type_ if type_ is model.UNKNOWN else model.OptionalType(type_)
        case tree.ListOf(items=[item]):
            return model.ListType(resolve_type(scope, item))
        case tree.Range(low=low, high=high):
            ends = (end and whole_number(scope, end) for end in (low, high))
            bounds = model.IntRange(*ends)
            if bounds.low is not None and bounds.low not in bounds:
                return scope.world.error(Code.OUT_OF_RANGE, node.span, "This range is empty.").type
            return model.INT if bounds == model.IntRange(None, None) else bounds
    assert isinstance(node, tree.Name)
    found = scope.named(node.text)
    if isinstance(found, model.Type):
        scope.world.references.append((node.span, found))
        return found
    if node.text in PRIMITIVES:
        return PRIMITIVES[node.text]
    known = [name for name, each in scope.world.named.items() if isinstance(each, model.Type)]
    message = f"There is no type `{node.text}`."
    advice = f"A type is a range like `1..3`, a kind, an enum, {quoted(PRIMITIVES)}."
    scope.world.unknown(Code.UNKNOWN_NAME, node, message, [*PRIMITIVES, *known], advice=advice)
    return model.UNKNOWN


def resolve_kind(scope: Scope, name: tree.Name) -> model.Kind | None:
    found = scope.named(name.text)
    if isinstance(found, model.Kind):
        scope.world.references.append((name.span, found))
        return found
    known = [each.name for each in scope.world.named.values() if isinstance(each, model.Kind)]
    scope.world.unknown(Code.UNKNOWN_NAME, name, f"There is no kind `{name.text}`.", known)
    return None


def whole_number(scope: Scope, node: tree.Expr) -> int | None:
    """A number that is known without running anything: written out, or a constant that is."""
    value: tree.Expr = node
    if isinstance(node, tree.Name) and isinstance(const := scope.named(node.text), model.Const):
        scope.world.references.append((node.span, const))
        declared = scope.world.items[const].node
        assert isinstance(declared, tree.Const)
        value = declared.value
    if isinstance(value, tree.Literal) and type(value.value) is int:
        return value.value
    if isinstance(value, tree.Name) and scope.world.is_lost(value):
        scope.world.invalid(node.span)
        return None
    message = "This must be a whole number, or a constant that is written as one."
    hint, fix = None, dashed_range(node.span.text)
    if not fix and isinstance(node, tree.Binary) and node.operator == "-":
        fix = f"{node.left.span.text}..{node.right.span.text}"
    if fix:
        message, hint = "A dash is a minus sign, and makes no range.", f"Write `{fix}`."
    scope.world.error(Code.TYPE, node.span, message, hint, fix=fix)
    return None
