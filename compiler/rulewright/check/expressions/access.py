"""Types a bare name, and what is read from a value: its fields and its modifiers."""

from __future__ import annotations

from rulewright import model
from rulewright.check.expressions.modifier_uses import resolve_use
from rulewright.check.scoping import labels
from rulewright.check.scoping.conversion import describe, excerpt, unbracketed
from rulewright.check.scoping.optionals import path_of
from rulewright.check.scoping.scope import Scope
from rulewright.check.scoping.unknown_names import unknown_field, unknown_name
from rulewright.diagnostics import Code, Span
from rulewright.model import BOOL, TEXT, UNKNOWN, Expr, Type
from rulewright.syntax import tree


def check_name(scope: Scope, node: tree.Name, hint: Type | None) -> Expr:
    world, span = scope.world, node.span
    if variable := scope.variables.get(node.text):
        world.references.append((span, variable))
        return _narrowed(scope, model.Local(span, variable.type, variable))
    if scope.kind and (field := scope.field(node.text)):
        is_a_side = isinstance(scope.owner, model.Play) and hint and model.required(hint) is TEXT
        if is_a_side and isinstance(model.innermost(field.type), model.Kind):
            world.references.append((span, field))
            return model.Literal(span, TEXT, field.name)
        return _read(scope, span, model.Local(span, scope.kind, scope.kind.self), field, span)
    if scope.kind and node.text == "self":
        scope.reads.update(scope.kind.stored)
        return model.Local(span, scope.kind, scope.kind.self)
    named = scope.bare(node.text)
    if isinstance(named, model.Const):
        world.settle(named)
        world.references.append((span, named))
        scope.uses(named, span)
        return _narrowed(scope, model.ConstRef(span, named.type, named))
    if hint is UNKNOWN:
        return world.invalid(span)
    wanted = labels.label_type(hint)
    if wanted and labels.candidates(scope, node.text, wanted):
        return labels.resolve_label(scope, node, wanted)
    if isinstance(named, labels.LabelType) and not wanted:
        world.references.append((span, named))
        return labels.all_labels(scope, span, named)
    if wanted:
        world.surroundings[span] = scope.inner(), wanted
        return labels.resolve_value(scope, node, wanted)
    if hint is BOOL and (test := _test_for(scope, node)):
        message = f"`{node.text}` is no test by itself."
        return world.error(Code.TYPE, span, message, f"Write `{test}`.", fix=test)
    return labels.any_label(scope, node) or unknown_name(scope, node, hint)


def _test_for(scope: Scope, node: tree.Name) -> str | None:
    """`use == Attack` for `Attack`, if just one field can hold that label."""
    fields = [
        field
        for field in (scope.kind.stored if scope.kind else ())
        if not field.private and (type_ := labels.label_type(field.type))
        if labels.candidates(scope, node.text, type_)
    ]
    return f"{fields[0].name} == {node.text}" if len(fields) == 1 else None


def check_get(scope: Scope, node: tree.Get, hint: Type | None) -> Expr:
    if type_ := type_named(scope, node.owner):
        label = labels.resolve_label(scope, node.name, type_)
        label.span = node.span
        return label
    owner = _owner(scope, node.owner)
    function = {"length": "len", "size": "len"}.get(node.name.text, node.name.text)
    is_several = owner.type is model.POOL or isinstance(owner.type, model.ListType)
    if is_several and function in model.FUNCTIONS and model.innermost(owner.type) is not UNKNOWN:
        function = "count" if function == "len" and owner.type is model.POOL else function
        if len(model.FUNCTIONS[function].required) == 1:
            fix = f"{function}({unbracketed(owner)})"
            message = f"{excerpt(owner, 'This')} is {describe(owner.type)}, which has no fields."
            return scope.world.error(Code.TYPE, node.span, message, f"Write `{fix}`.", fix=fix)
    kind = _kind_of(scope, owner, "fields")
    if kind is None:
        return scope.world.invalid(node.span)
    field = scope.field_of(kind, node.name.text)
    if field is None:
        return unknown_field(scope, kind, node.name, kind.fields.values())
    return _read(scope, node.span, owner, field, node.name.span)


def check_modified(scope: Scope, node: tree.Modified, hint: Type | None) -> Expr:
    tests = node.operator == "has"
    if tests:
        owner = _owner(scope, node.owner)
    else:
        owner = _record(scope, node.owner, labels.label_type(hint))
    kind = _kind_of(scope, owner, "modifiers")
    use = resolve_use(scope, node.use, kind, partial=node.operator != "with") if kind else None
    if kind is None or use is None:
        return scope.world.invalid(node.span)
    if not tests:
        scope.uses(kind, node.span)
    return model.Modified(node.span, BOOL if tests else kind, node.operator, owner, use)


def type_named(scope: Scope, node: tree.Expr) -> labels.LabelType | None:
    if type(node) is tree.Name and not scope.knows(node.text):
        named = scope.bare(node.text)
        if isinstance(named, labels.LabelType):
            scope.world.references.append((node.span, named))
            return named
    return None


def _owner(scope: Scope, node: tree.Expr) -> Expr:
    """Here `self` is not read as a whole, so it does not depend on every field."""
    is_self = type(node) is tree.Name and node.text == "self" and "self" not in scope.variables
    if is_self and scope.kind:
        return model.Local(node.span, scope.kind, scope.kind.self)
    return _record(scope, node)


def _record(scope: Scope, node: tree.Expr, hint: Type | None = None) -> Expr:
    """Where only a value of some kind makes sense, a quoted text is an entry's name."""
    value = scope.infer(node, hint)
    if isinstance(value, model.Literal) and isinstance(value.value, str):
        return labels.any_label(scope, tree.Name(node.span, value.value)) or value
    return value


def _kind_of(scope: Scope, owner: Expr, lacks: str) -> model.Kind | None:
    if isinstance(owner.type, model.Kind):
        return owner.type
    subject = excerpt(owner, "This")
    if isinstance(owner, model.Literal) and isinstance(owner.value, str):
        name = tree.Name(owner.span, owner.value)
        known = (each.name for each in scope.world.items if isinstance(each, model.Entry))
        message = f"There is no entry called `{name.text}`."
        scope.world.unknown(Code.UNKNOWN_LABEL, name, message, known, listed=False)
    elif isinstance(owner.type, model.OptionalType):
        hint = "Test it with `!= none` first, or give a fallback with `otherwise`."
        message = f"{subject} may be none, which has no {lacks}."
        scope.world.error(Code.TYPE, owner.span, message, hint)
    elif model.innermost(owner.type) is not UNKNOWN:
        is_pool = owner.type is model.POOL
        advice = "A roll counts as its total; see also `faces(…)`." if is_pool else None
        message = f"{subject} is {describe(owner.type)}, which has no {lacks}."
        scope.world.error(Code.TYPE, owner.span, message, advice)
    return None


def _read(scope: Scope, span: Span, owner: Expr, field: model.Field, name_span: Span) -> Expr:
    scope.world.references.append((name_span, field))
    if field.derived:
        scope.world.settle(field)
        scope.uses(field, name_span)
    if isinstance(owner, model.Local) and owner.variable is field.kind.self:
        scope.reads.add(field)
    return _narrowed(scope, model.Get(span, field.type, owner, field))


def _narrowed(scope: Scope, expr: Expr) -> Expr:
    if isinstance(expr.type, model.OptionalType) and path_of(expr) in scope.present:
        return model.Convert(expr.span, expr.type.item, expr)
    return expr
