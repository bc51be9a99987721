"""Checks the statements of rules, handlers and examples."""

from __future__ import annotations

from collections.abc import Callable, Sequence
from typing import assert_never

from rulewright import model
from rulewright.check.expressions.arguments import check_arguments
from rulewright.check.expressions.inference import items_of
from rulewright.check.scoping.conversion import describe, fits, widened
from rulewright.check.scoping.labels import label_type
from rulewright.check.scoping.optionals import present_if
from rulewright.check.scoping.scope import Scope
from rulewright.check.scoping.written_types import resolve_type
from rulewright.check.statements.assignments import changed_names, check_assign, check_target
from rulewright.check.statements.lasting import after_trigger, check_gain
from rulewright.check.statements.narration import check_say, check_show
from rulewright.describe.conditions import derived_message
from rulewright.diagnostics import Code
from rulewright.model import BOOL, INT, NONE, NOTHING, POOL, UNKNOWN, Statement
from rulewright.syntax import spacing, tree


def check_block(scope: Scope, nodes: Sequence[tree.Statement]) -> list[Statement]:
    body: list[Statement] = []
    reachable = len(nodes)  # how many can run
    for place, node in enumerate(nodes):
        if place == reachable:
            what = "loop" if model.breaks(body[-1:]) else "rule"
            message = f"This can never run, since the {what} has ended before it."
            hint = "Move it up, or remove it."
            scope.world.report.add(Code.UNREACHABLE, node.span, message, hint)
        if (statement := _statement(scope, node)) and place < reachable:
            body.append(statement)
            if isinstance(statement, model.Trigger):
                body += after_trigger(scope, statement)
            if model.ends([statement]):
                reachable = place + 1
    return body


def _statement(scope: Scope, node: tree.Statement) -> Statement | None:
    node, in_example = tree.sealed(node), isinstance(scope.owner, model.Example)
    match node:
        case tree.Handler():
            message = "`on` belongs directly in a trait or a modifier."
        case tree.Bring():
            message = "A `with` line belongs in an entry, or directly in a trait or a modifier."
        case tree.Countdown():
            message = "`countdown` belongs directly in a trait or a modifier."
        case tree.Script() if not in_example:
            message = "Scripted dice and answers belong in an example."
        case tree.Expect() | tree.ExpectError() if not in_example:
            message = "`expect` belongs in an example."
        case tree.Step():
            return _step(scope, node)
        case tree.Let():
            return _let(scope, node)
        case tree.Assign():
            return check_assign(scope, node)
        case tree.Gain():
            return check_gain(scope, node)
        case tree.Say():
            return check_say(scope, node)
        case tree.Show():
            return check_show(scope, node)
        case tree.If():
            return _if(scope, node)
        case tree.Loop():
            return _loop(scope, node)
        case tree.Return():
            return _return(scope, node)
        case tree.Trigger():
            return _trigger(scope, node)
        case tree.Require():
            return _require(scope, node)
        case tree.Evaluate(value=tree.Name(text="break")) if not scope.knows("break"):
            if scope.in_loop:
                return model.Break(node.span)
            message = "`break` belongs directly in a `for` or a `while`."
        case tree.Evaluate():
            return _evaluate(scope, node)
        case tree.Script():
            return _script(scope, node)
        case tree.Expect():
            return _expect(scope, node)
        case tree.ExpectError():
            return _expect_error(scope, node)
        case _:
            assert_never(node)
    scope.world.error(Code.MISPLACED, node.span, message)
    return None


def _step(scope: Scope, node: tree.Step) -> Statement:
    scope.step = scope.without_dice().text(node.prose)
    return model.Step(node.span, scope.step)


def _let(scope: Scope, node: tree.Let) -> Statement:
    if node.type:
        type_ = resolve_type(scope, node.type)
        value = scope.check(node.value, type_, node.name.text)
    else:
        value = scope.infer(node.value)
        type_ = value.type
        if type_ is NOTHING:
            type_ = scope.world.error(Code.TYPE, value.span, "This gives nothing to keep.").type
        elif node.mutable and model.innermost(type_) in (NOTHING, NONE):
            like = "int?" if type_ is NONE else "[int]"
            hint = f"Give it one, like `var {node.name.text}: {like} = …`."
            message = f"I can't tell the type of `{node.name.text}` from this."
            type_ = scope.world.error(Code.TYPE, value.span, message, hint).type
        elif node.mutable:
            type_ = INT if type_ is POOL else widened(type_)
            value = scope.convert(value, type_)
    variable = scope.declare(node.name, type_, node.mutable)
    scope.world.values[variable] = value
    return model.Let(node.span, variable, value)


def _if(scope: Scope, node: tree.If) -> Statement:
    branches = []
    going_on = []  # what is known after each block that does not end the rule
    rest = scope.inner()
    for written, block in node.branches:
        test = rest.check(written, BOOL, "A condition")
        inner = rest.inner(present_if(test, True))
        body = check_block(inner, block)
        branches.append((test, body))
        if not model.ends(body):
            going_on.append(inner.present)
        rest = rest.inner(present_if(test, False))
    otherwise = check_block(rest, node.otherwise)
    if not model.ends(otherwise):
        going_on.append(rest.present)
    if going_on:
        scope.present = frozenset.intersection(*going_on)
    return model.If(node.span, branches, otherwise)


def _loop(scope: Scope, node: tree.Loop) -> Statement:
    if node.name:
        items, item = items_of(scope, node.value)
        _forget_changes(scope, node.body)
        inner = scope.inner()
        variable, inner.in_loop = inner.declare(node.name, item), True
        return model.For(node.span, variable, items, check_block(inner, node.body))
    _forget_changes(scope, node.body)
    test = scope.check(node.value, BOOL, "A condition")
    inner = scope.inner(present_if(test, True))
    inner.in_loop = True
    return model.While(node.span, test, check_block(inner, node.body))


def _forget_changes(scope: Scope, body: Sequence[tree.Statement]) -> None:
    """An earlier pass of a loop may have made none of any variable that it changes."""
    changed = {scope.variables.get(name) for name in changed_names(body)}
    scope.present = frozenset(path for path in scope.present if path[0] not in changed)


def _return(scope: Scope, node: tree.Return) -> Statement:
    value = None
    if scope.result is None:
        scope.world.error(Code.MISPLACED, node.span, "`return` belongs in a rule or a handler.")
    elif scope.result is NOTHING:
        if node.value:
            hint = "Change a `var` parameter."
            if isinstance(scope.owner, model.Rule):
                hint = "Say what the rule gives, as in `-> int`."
            message = "There is nothing to give back here."
            scope.world.error(Code.TYPE, node.value.span, message, hint)
    elif node.value:
        value = scope.check(node.value, scope.result, "The result")
    else:
        scope.world.error(Code.TYPE, node.span, f"This rule has to give {describe(scope.result)}.")
    return model.Return(node.span, value)


def find_event(
    scope: Scope, name: tree.Name, better_hint: Callable[[], str | None] = lambda: None
) -> model.Event | None:
    event = scope.world.events.get(scope.meant(name.text, model.Event))
    if event and scope.sees(event):
        scope.world.references.append((name.span, event))
        return event
    message = f"There is no event `{name.text}`."
    known = [each.name for each in scope.world.events.values() if scope.sees(each)]
    if not scope.world.is_lost(name) and (hint := better_hint()):
        scope.world.alternatives[name.span] = known
        scope.world.error(Code.UNKNOWN_NAME, name.span, message, hint)
    else:
        scope.world.unknown(Code.UNKNOWN_NAME, name, message, known)
    return None


def _trigger(scope: Scope, node: tree.Trigger) -> Statement:
    world = scope.world
    scope.rolls(node.span, "A trigger")
    owners = [scope.infer(owner) for owner in node.owners]
    for owner in owners:
        kind = getattr(owner.type, "item", owner.type)
        if not isinstance(kind, model.Kind) and model.innermost(kind) is not UNKNOWN:
            message = f"This is {describe(owner.type)}, which has no modifiers."
            world.error(Code.TYPE, owner.span, message)
    event = find_event(scope, node.call.name)
    if event is None:
        return model.Evaluate(node.span, world.invalid(node.span))
    if node.call.uses:
        world.error(Code.ARGUMENTS, node.call.uses[0].span, "An event takes no modifiers.")
    kinds = [*event.owners, *(model.innermost(owner.type) for owner in owners)]
    event.owners = [kind for kind in dict.fromkeys(kinds) if isinstance(kind, model.Kind)]
    scope.uses(event, node.call.name.span)
    arguments = check_arguments(scope, event, node.call.arguments, node.call.span)
    for parameter, argument in arguments.items():
        if parameter.mutable and UNKNOWN not in (argument.type, model.innermost(parameter.type)):
            _check_written_back(scope, node.call, parameter, argument)
    return model.Trigger(node.span, event, list(arguments.values()), owners)


def _check_written_back(
    scope: Scope, call: tree.Call, parameter: model.Variable, argument: model.Expr
) -> None:
    given = argument.value if isinstance(argument, model.Convert) else argument
    if argument is parameter.default:
        message = f"`{parameter.name}` is written back, so it can't be left out."
        scope.world.error(Code.ARGUMENTS, call.span, message)
    elif not fits(parameter.type, given.type):
        message = f"`{parameter.name}` is written back, so give a `var` of `{parameter.type}`."
        scope.world.error(Code.ASSIGNMENT, argument.span, message)
    else:
        check_target(scope, argument)


def check_require(scope: Scope, node: tree.Require, subject: str | None = None) -> model.Require:
    """The subject names the modifier or the rule that has the condition. A kind's has none."""
    test = scope.check(node.test, model.BOOL, "A condition")
    if node.message:
        message = scope.without_dice().inner(present_if(test, False)).text(node.message)
    else:
        parts = derived_message(test, spacing.one_line(node.test), scope.kind, subject)
        message = model.Text(node.span, model.TEXT, parts)
    hint = node.hint and scope.without_dice().inner(present_if(test, False)).text(node.hint)
    if hint and scope.may_roll:
        why = "A hint is for an entry's author, so only a kind's or a modifier's condition has one."
        scope.world.error(Code.MISPLACED, hint.span, why, "Put its words in the message.")
    return model.Require(node.span, node.name and node.name.text, test, message, hint=hint)


def _require(scope: Scope, node: tree.Require) -> Statement:
    if node.overrides:
        message = "`override require` belongs in `extend modifier` or `extend kind`."
        scope.world.error(Code.MISPLACED, node.span, message)
    require = check_require(scope, node, "The rule")
    scope.present |= present_if(require.test, True)
    return require


def _evaluate(scope: Scope, node: tree.Evaluate) -> Statement:
    value = scope.infer(node.value)
    if value.type not in (NOTHING, UNKNOWN) and not isinstance(scope.owner, model.Example):
        hint = "Keep it with `let`, assign it, or `return` it."
        match value:
            case model.Modified(operator="with" | "without", owner=owner) if model.root_of(owner):
                hint = f"This makes a copy. To keep it: `{owner.span.text} = {node.span.text}`."
            case model.Builtin(type=model.POOL, arguments=[model.Local() as old, *_]):
                hint = f"This makes a new pool. To keep it: `{old.span.text} = {node.span.text}`."
            case model.Call():
                hint += " A rule changes only its own copies of its arguments."
        message = "Nothing is done with this value."
        scope.world.report.add(Code.UNUSED_VALUE, node.span, message, hint)
    return model.Evaluate(node.span, value)


def _script(scope: Scope, node: tree.Script) -> Statement:
    if node.choice is None:
        faces = [scope.check(face, INT, "A face") for face in node.values]
        return model.Script(node.span, None, faces)
    name = node.choice.text
    found = list(zip(scope.world.choosers[name], scope.world.choices.get(name, ()), strict=True))
    older = [(rule, type_) for rule, type_ in found if not (rule and scope.came_later(rule))]
    types = list(dict.fromkeys(widened(type_) for _, type_ in older or found))
    if not types:
        types = [_unknown_choice(scope, node.choice).type]
    hint = next((type_ for type_ in types if label_type(type_)), None)
    answers = [
        scope.infer(answer, hint) if len(types) > 1 else scope.check(answer, types[0], "The answer")
        for answer in node.values
    ]
    return model.Script(node.span, name, answers)


def _unknown_choice(scope: Scope, name: tree.Name) -> model.Expr:
    world = scope.world
    written = spacing.nodes(*(each for unit in world.linked.units for each in unit.declarations))
    choices = (each.name.text for each in written if isinstance(each, tree.Choose))
    if world.report.error_count and name.text in choices:  # in code that an error left unchecked
        return world.invalid(name.span)
    message = f"No rule has a choice called `{name.text}`."
    return world.unknown(Code.UNKNOWN_NAME, name, message, world.choices)


def _expect(scope: Scope, node: tree.Expect) -> Statement:
    test = scope.check(node.test, BOOL, "What is expected")
    scope.present |= present_if(test, True)
    return model.Expect(node.span, test)


def _expect_error(scope: Scope, node: tree.ExpectError) -> Statement:
    inner = scope.inner()
    inner.in_loop = False
    body = check_block(inner, node.body)
    scope.present &= inner.present
    return model.ExpectError(node.span, node.message, body)
