"""Checks what a statement changes, and keeps track of which optionals are known to be there."""

from __future__ import annotations

from collections.abc import Iterable, Iterator

from rulewright import model
from rulewright.check.scoping.optionals import Path, as_declared, path_of
from rulewright.check.scoping.scope import Scope
from rulewright.check.scoping.unknown_names import events_that_change
from rulewright.diagnostics import Code, Note, quoted
from rulewright.syntax import tree


def check_assign(scope: Scope, node: tree.Assign) -> model.Statement:
    if undeclared := _undeclared(scope, node):
        return undeclared
    target = as_declared(scope.infer(node.target))
    written = node.value
    if node.operator != "=":
        written = tree.Binary(node.span, node.operator[0], node.target, node.value)
    value = scope.infer(written, target.type)
    if written is not node.value and value.type in (model.DICE, model.NUMBER):
        value.span = node.value.span  # which is to blame, if the target can't hold the result
    what = target.field.name if isinstance(target, model.Get) else node.target.span.text
    if isinstance(target, model.Get) and target.field.floor is not None:
        converted = floored(scope, target, scope.convert(value, model.INT, what))
    else:
        converted = scope.convert(value, target.type, what)
    check_target(scope, target)
    is_there = value.type is not model.NONE and not isinstance(value.type, model.OptionalType)
    if is_there and isinstance(target, model.Local) and isinstance(target.type, model.OptionalType):
        scope.present |= {(target.variable,)}
    return model.Assign(node.span, target, converted)


def floored(scope: Scope, target: model.Get, value: model.Expr) -> model.Expr:
    floor = model.Literal(value.span, model.INT, target.field.floor)
    held = model.Builtin(value.span, model.INT, model.Function.MAX, [floor, value])
    return scope.convert(held, target.type, target.field.name)


def _undeclared(scope: Scope, node: tree.Assign) -> model.Statement | None:
    """`x = 1` for `var x = 1`. It is declared all the same, so that its uses pass."""
    name = node.target
    if node.operator != "=" or type(name) is not tree.Name or scope.knows(name.text):
        return None
    scope.world.surroundings[name.span] = scope.inner(), None
    advice = f"To make a new one, write `var {name.text} = …`."
    message = f"I don't know the name `{name.text}`."
    invalid = scope.world.unknown(Code.UNKNOWN_NAME, name, message, scope.variables, advice=advice)
    return model.Let(node.span, scope.declare(name, model.UNKNOWN, True), invalid)


def check_target(scope: Scope, target: model.Expr) -> None:
    """Check that the target can be changed, and forget what was known of it."""
    world, root = scope.world, model.root_of(target)
    if model.find(model.Invalid, target):
        return
    if root is None:
        is_const = isinstance(target, model.ConstRef)
        hint = "A constant is replaced with `override const`." if is_const else None
        message = "Only a `var`, or a part of one, can be changed."
        world.error(Code.ASSIGNMENT, target.span, message, hint)
        return
    if not root.mutable:
        _refuse(scope, target, root)
        return
    part = target
    while isinstance(part, model.Get | model.Index | model.Convert):
        if isinstance(part, model.Get):
            _assigned_field(scope, part)
            part = part.owner
        elif isinstance(part, model.Index):
            if _may_vary(part.index):
                message = "Work this index out first, with `let`."
                world.error(Code.ASSIGNMENT, part.index.span, message)
            calls = model.find(model.Call, part.index)
            world.pure_calls += (
                (c.span, c.target) for c in calls if isinstance(c.target, model.Table)
            )
            part = part.items
        else:
            part = part.value
    changed = path_of(target) or (root,)
    scope.present = frozenset(path for path in scope.present if _outlasts(scope, path, changed))


def _refuse(scope: Scope, target: model.Expr, root: model.Variable) -> None:
    message, hint = f"`{root.name}` can't be changed.", "Declare it with `var`."
    notes = [Note(root.span, "It is declared here.")]
    if root.type is model.POOL:
        hint = f"Declare it with `var {root.name}: pool`."
    if scope.kind and root is scope.kind.self:
        message, notes = f"A handler can't change its own {scope.kind.name}.", []
        hint = "Change one of the event's `var` parameters, or move this out of the handler."
        parameters = scope.event.parameters if scope.event else []
        path = target.span.text.removeprefix("self.")
        ways = [
            f"{each.name}.{path}" for each in parameters if each.mutable and each.type is scope.kind
        ]
        if ways and path != "self":
            hint = f"Change the one that the event names: {quoted(ways)}."
    elif scope.event and any(root.span == each.span for each in scope.event.parameters):
        message = f"`{root.name}` can't be changed on `{scope.event.name}`, where it is no `var`."
        hint = events_that_change(scope, root.name) or "A handler changes only `var` parameters."
    elif scope.kind and (own := [m for m in scope.kind.modifiers if root in m.parameters]):
        message, notes = f"A handler can't change the `{root.name}` of its own {own[0].name}.", []
        event = scope.event.name if scope.event else "EVENT"
        hint = (
            f"To have it fall by 1 and end at 0, put `countdown {root.name} on {event}` in the "
            f"{own[0].keyword}, outside the handler. To set it anew: `… gains {own[0].name} 3`."
        )
    scope.world.error(Code.ASSIGNMENT, target.span, message, hint, notes)
    root.mutable = bool(notes)  # one error will do for a missing `var`


def _outlasts(scope: Scope, path: Path, changed: Path) -> bool:
    """Whether what is at `path` stays there when `changed` is assigned."""
    for part, assigned in zip(path, changed, strict=False):
        if part is not assigned:
            return not (isinstance(part, model.Field) and _may_follow(scope, part))
    return len(path) < len(changed)


def _may_follow(scope: Scope, field: model.Field) -> bool:
    """It looks at what is written, since the defaults may not be checked yet."""
    value = getattr(scope.world.items[field].node, "value", None)
    return value is not None and not isinstance(value, tree.Literal)


def _may_vary(expr: model.Expr) -> bool:
    return any(
        model.is_random(part)
        or isinstance(part, model.Choose)
        or (isinstance(part, model.Call) and isinstance(part.target, model.Rule))
        for part in model.walk(expr)
    )


def _assigned_field(scope: Scope, part: model.Get) -> None:
    field = part.field
    if field.derived or field is field.kind.fields["modifiers"]:
        hint = "Change the fields that it reads." if field.derived else "Use `with` and `without`."
        message = f"`{field.name}` is worked out, so it can't be assigned."
        scope.world.error(Code.ASSIGNMENT, part.span, message, hint)
    field.assigned = True
    scope.uses(field.kind, part.span)
    scope.world.assignments.append((part.span, field, scope.unit.lineage))


def changed_names(nodes: Iterable[tree.Statement]) -> Iterator[str]:
    """The variables that some statements may change."""
    for node in nodes:
        targets: list[tree.Expr] = []
        match node:
            case tree.Assign() | tree.Gain():
                targets = [node.target]
            case tree.Trigger():
                targets = [argument.value for argument in node.call.arguments]
            case tree.If():
                for block in node.blocks:
                    yield from changed_names(block)
            case tree.Loop() | tree.ExpectError():
                yield from changed_names(node.body)
        for target in targets:
            while isinstance(target, tree.Get | tree.Index):
                target = target.owner
            if isinstance(target, tree.Name):
                yield target.text
