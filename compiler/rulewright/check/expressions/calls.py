"""Types a call: of a rule, a table, a built-in, or a kind to build a value."""

from __future__ import annotations

from collections.abc import Sequence

from rulewright import model
from rulewright.check.expressions.arguments import check_arguments, is_blank, match_arguments
from rulewright.check.expressions.builtins import check_builtin
from rulewright.check.expressions.modifier_uses import resolve_uses
from rulewright.check.scoping import labels
from rulewright.check.scoping.conversion import describe, is_scale
from rulewright.check.scoping.scope import Scope
from rulewright.diagnostics import Code, Span, nearest, quoted
from rulewright.syntax import tree
from rulewright.syntax.data.pieces import paragraphs

_CALLED_ELSEWHERE = {
    "mod modulo rem": "`remainder(x, 12)`",
    "random rand randint": "`roll d6`, or `pick(3..8)`",
    "choice": "`pick(xs)`",
    "sample": "`draw(xs, 3)`",
    "shuffle shuffled": "`draw(xs, len(xs))`",
    "adv advantage": "`highest(roll 2d20)`",
    "disadvantage": "`lowest(roll 2d20)`",
    "length": "`len(xs)`",
}


def check_call(scope: Scope, node: tree.Call, hint: model.Type | None) -> model.Expr:
    world, name = scope.world, node.name
    target = scope.named(name.text)
    if scope.in_entry:  # no schema sees these arguments
        scope = scope.inner()
        scope.in_entry = False
    if isinstance(target, model.Kind):
        world.references.append((name.span, target))
        return check_build(scope, node.span, target, node.arguments, node.uses)
    is_callable = isinstance(target, model.Rule | model.Table)
    if node.uses and (is_callable or name.text in model.FUNCTIONS):
        message = f"`{name.text}` is not a kind, so it takes no modifiers."
        world.error(Code.ARGUMENTS, node.uses[0].span, message)
    if isinstance(target, model.Rule | model.Table):
        world.references.append((name.span, target))
        scope.uses(target, name.span)
        if target.result is model.UNKNOWN and isinstance(target, model.Table):
            return world.invalid(node.span)
        if not scope.may_roll:
            world.pure_calls.append((name.span, target))
        if isinstance(target, model.Table) and _is_given_its_roll(scope, target, node):
            message = f"`{name.text}` rolls its own dice, so it takes no arguments."
            help_ = (
                f"Write `{name.text}()`. To look up a number, give the table a key for its `roll`."
            )
            return world.error(Code.ARGUMENTS, node.span, message, help_, fix=f"{name.text}()")
        arguments = check_arguments(scope, target, node.arguments, node.span)
        call = model.Call(node.span, target.result, target, list(arguments.values()))
        if isinstance(target, model.Table):
            call.target = target.rule or target
            world.table_calls.append(call)
        return call
    if name.text in model.FUNCTIONS:
        return check_builtin(scope, node, hint)
    if (target or name.text in world.events) and not world.is_lost(name):
        advice = None if target else f"Write `trigger {name.text}(…) for …`."
        return world.error(Code.TYPE, name.span, f"`{name.text}` can't be called.", advice)
    known = [n for n, each in world.named.items() if isinstance(each, model.Callable | model.Kind)]
    message = f"There is no rule, table or kind `{name.text}`."
    if not world.is_lost(name) and not nearest(name.text, known):
        for words, form in _CALLED_ELSEWHERE.items():
            if name.text in words.split():
                return world.error(Code.UNKNOWN_NAME, name.span, message, f"Write it like {form}.")
    return world.unknown(Code.UNKNOWN_NAME, name, message, [*known, *model.FUNCTIONS], listed=False)


def _is_given_its_roll(scope: Scope, table: model.Table, call: tree.Call) -> bool:
    written = scope.world.items[table].node
    return bool(call.arguments and not table.parameters and getattr(written, "dice", None))


def check_record(scope: Scope, node: tree.Record, hint: model.Type | None) -> model.Expr:
    kind = labels.label_type(hint)
    if isinstance(kind, model.Kind):
        return check_build(scope, node.span, kind, node.fields, node.uses, loosely=True)
    if hint is None or hint is model.UNKNOWN:
        return scope.world.invalid(node.span)
    message = f"I expected {describe(hint)} here, but this has fields of its own."
    return scope.world.error(Code.TYPE, node.span, message)


def check_build(
    scope: Scope,
    span: Span,
    kind: model.Kind,
    arguments: Sequence[tree.Argument],
    uses: Sequence[tree.Use],
    loosely: bool = False,
    complete: bool = True,
) -> model.Build:
    """With `complete`, a field that has no default must be given."""
    world = scope.world
    scope.uses(kind, span)
    before = world.faults
    slots = [*kind.stored, kind.fields["name"], kind.fields["about"]]
    given = match_arguments(scope, kind.name, slots, arguments, loosely)
    given = {f: v for f, v in given.items() if not is_blank(v, f.type)}
    if complete and world.faults == before:
        missing = [field.name for field in _required_fields(scope, kind) if field not in given]
        if missing:
            message = f"This {kind.name} needs its {quoted(missing, 'and')}."
            world.error(Code.MISSING_FIELD, span, message)
    values = {}
    for field, value in given.items():
        wanted = labels.label_type(field.type)
        # `Two-handed` and `Hack and Slash` parse as expressions, and `Good + 1` is one.
        if loosely and wanted and isinstance(value, tree.Binary | tree.Unary):
            is_code = is_scale(wanted) or value.operator == "otherwise"
            if not is_code or labels.candidates(scope, value.span.text, wanted):
                value = tree.Phrase(value.span, value.span.text)
        inner = scope.inner() if field.via else scope
        inner.via = field.via or scope.via
        if field.built_in and field.name == "about":
            value = paragraphs(value)
        with world.report.theme(f"{kind.name}.{field.name}"):
            values[field] = inner.check(value, field.type, field.name)
    return model.Build(span, kind, kind, values, resolve_uses(scope, uses, kind))


def _required_fields(scope: Scope, kind: model.Kind) -> list[model.Field]:
    """It looks at what is written, since the defaults may not be checked yet."""
    own = (field for field in kind.stored if field.origin == kind.origin)
    return [f for f in own if getattr(scope.world.items[f].node, "value", None) is None]
