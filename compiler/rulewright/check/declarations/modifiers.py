"""Checks a modifier's block: its changes, its conditions, its handlers and what it brings."""

from __future__ import annotations

import re
from collections.abc import Sequence
from functools import partial

from rulewright import model
from rulewright.check.declarations.revisions import check_revisions
from rulewright.check.expressions.modifier_uses import resolve_uses
from rulewright.check.scoping.conversion import describe, is_numeric, widened
from rulewright.check.scoping.optionals import present_if
from rulewright.check.scoping.scope import Scope
from rulewright.check.scoping.unknown_names import events_that_change, unknown_field
from rulewright.check.statements.assignments import changed_names
from rulewright.check.statements.blocks import check_block, check_require, find_event
from rulewright.diagnostics import Code, quoted, similar
from rulewright.syntax import tree
from rulewright.syntax.spacing import nodes


def check_modifier(outer: Scope, modifier: model.Modifier, node: tree.Modifier) -> None:
    world, kind = outer.world, modifier.kind
    replaced = check_revisions(world, modifier)
    for unit, written in [(outer.unit, node), *world.items[modifier].extensions]:
        assert isinstance(written, tree.Modifier)
        scope = Scope(world, unit, kind, kind, modifier.parameters)
        prose: list[tree.Statement] = []
        for statement in written.body:
            if isinstance(statement, tree.Step):
                prose.append(statement)
                continue
            if isinstance(statement, tree.Handler):
                _handler(scope, modifier, statement, prose)
            elif isinstance(statement, tree.Bring):
                ownerless = Scope(world, unit, kind, None, modifier.parameters)
                modifier.brings += resolve_uses(ownerless, statement.uses, kind)
            elif not isinstance(statement, tree.Countdown):  # which is known by now
                modifier.body += _block(scope, modifier, [*prose, statement], replaced)
            prose = []


def _handler(
    outer: Scope, modifier: model.Modifier, node: tree.Handler, prose: list[tree.Statement]
) -> None:
    """Prose just above a handler is its first step."""
    event = find_event(outer, node.event, partial(_event_for, outer, modifier, node))
    if event is None:
        return
    parameters = [model.Variable(p.span, p.name, p.type, p.mutable) for p in event.parameters]
    variables = [*modifier.parameters, *parameters]
    scope = Scope(outer.world, outer.unit, event, modifier.kind, variables)
    scope.may_roll, scope.result, scope.event = True, model.NOTHING, event
    body = check_block(scope, [*prose, *node.body])
    handler = model.Handler(node.event.span, event, modifier, parameters, body, node.span)
    modifier.handlers.append(handler)
    event.handlers.append(handler)


def _event_for(scope: Scope, modifier: model.Modifier, node: tree.Handler) -> str | None:
    """A hint from what the handler changes, where the events that are spelt alike would not do."""
    declared = {each.name.text for each in nodes(node) if isinstance(each, tree.Let)}
    changed = set(changed_names(node.body)) - declared
    events = [e for e in scope.world.events.values() if scope.sees(e) and modifier.kind in e.owners]
    variables = {e: [each.name for each in e.parameters if each.mutable] for e in events}
    fitting = [event for event in events if changed <= set(variables[event])]
    if not changed or similar(node.event.text, (each.name for each in fitting)):
        return None
    word = re.compile(rf"\b{re.escape(node.event.text)}\b")
    prose = {each: scope.world.items[each].node.prose for each in events}
    told = [
        e for e in events if variables[e] and (text := prose[e]) and word.search(text.span.text)
    ]
    if told and not set(told) & set(fitting):
        return (
            f"Handle {quoted(each.name for each in told)}. In `{told[0].name}` you can change "
            f"{quoted(variables[told[0]], 'and')}."
        )
    if not fitting:
        return None
    fitting.sort(key=lambda event: event not in told)
    hint = f"To change {quoted(sorted(changed), 'and')}, handle {quoted(e.name for e in fitting)}."
    for each in nodes(node):
        match each:
            case tree.Assign(target=target, value=tree.Modified(operator="with", use=use)):
                hint += f" And write `{target.span.text} gains {use.span.text}`, which replaces any"
                return f"{hint} {use.name.text} that is there."
    return hint


def _block(
    outer: Scope,
    modifier: model.Modifier,
    nodes: Sequence[tree.Statement],
    replaced: set[tree.Require],
) -> list[model.Statement]:
    """`outer.reads` has what the enclosing tests read, on which every statement here depends."""
    body: list[model.Statement] = []
    prose = None
    for node in nodes:
        scope = outer.inner()
        scope.reads = set(outer.reads)
        match node:
            case tree.Step():
                prose = scope.text(node.prose)
                continue
            case tree.Assign():
                body += _change(scope, node)
            case tree.Require() if node in replaced:
                pass
            case tree.Require():
                require = check_require(scope, node, modifier.name)
                require.prose = prose
                modifier.kind.watched |= scope.reads
                body.append(require)
            case tree.If():
                branches = []
                for written, block in node.branches:
                    test = scope.check(written, model.BOOL, "A condition")
                    inner = scope.inner(present_if(test, True))
                    branches.append((test, _block(inner, modifier, block, replaced)))
                    scope = scope.inner(present_if(test, False))
                otherwise = _block(scope, modifier, node.otherwise, replaced)
                body.append(model.If(node.span, branches, otherwise))
            case _:
                message = f"This can't stand here in a {modifier.keyword}."
                outer.world.error(Code.MISPLACED, node.span, message, _where_it_goes(node))
        prose = None
    return body


def _where_it_goes(node: tree.Statement) -> str:
    match node:
        case tree.Evaluate(value=tree.Binary(operator="+" | "-" | "*", left=tree.Name()) as sum_):
            return f"To change the field, write `{sum_.left.span.text} {sum_.operator}= …`."
        case tree.Evaluate(value=tree.Binary() | tree.Modified(operator="has")):
            return "A condition begins with `require`."
        case tree.Handler() | tree.Bring() | tree.Countdown():
            return "Move it out of the `if`. A handler can have an `if` inside it."
    return "What happens in play goes in a handler: `on event { … }`."


def _change(scope: Scope, node: tree.Assign) -> list[model.Statement]:
    world, kind, name = scope.world, scope.kind, node.target
    assert kind
    if isinstance(name, tree.Get) and name.owner.span.text == "self":
        name = name.name
    if not isinstance(name, tree.Name):
        hint = "To change something else in play, use a handler: `on event { … }`."
        message = f"Only a field of {kind.name} can be changed here."
        world.error(Code.ASSIGNMENT, name.span, message, hint)
        return []
    field = scope.field_of(kind, name.text)
    if field is None:
        if (advice := events_that_change(scope, name.text)) and not world.is_lost(name):
            message = f"{kind.name} has no field `{name.text}`."
            world.error(Code.UNKNOWN_FIELD, name.span, message, advice)
        else:
            unknown_field(scope, kind, name, kind.stored)
        return []
    world.references.append((name.span, field))
    if field.derived or field.built_in:
        world.settle(field)
        inputs = sorted(f"`{each.name}`" for each in field.reads if not each.derived)
        advice = f"Change what it is worked out from: {', '.join(inputs)}." if inputs else None
        world.error(Code.ASSIGNMENT, name.span, f"A modifier can't change `{field.name}`.", advice)
        return []
    wanted = _operand_type(field.type, node.operator)
    if wanted is None:
        message = f"`{node.operator}` does not work on {describe(field.type)}."
        advice = "Set it with `=`."
        if field.type is model.DICE:
            advice += " `+=` adds dice, and a rule or a handler can double them with `copies`."
        world.error(Code.TYPE, node.span, message, advice)
        return []
    if field.name not in scope.variables and (fix := _as_a_change(node, field.name)):
        message = f"A modifier can't read `{field.name}` to change it."
        world.error(Code.CYCLE, node.span, message, f"Write `{fix}`.", fix=fix)
        return []
    value = scope.check(node.value, wanted, f"A change to {field.name}")
    field.modified = True
    field.reads |= scope.reads
    world.changes[field].append((node.span, scope.unit.id))
    return [model.Change(node.span, field, node.operator, value)]


def _as_a_change(node: tree.Assign, field: str) -> str | None:
    """`x += 1` for `x = x + 1`."""
    match node.value:
        case tree.Binary(operator="+" | "-" | "*" as sign, left=left, right=right):
            if node.operator == "=" and left.span.text == field:
                return f"{field} {sign}= {right.span.text}"
    return None


def _operand_type(type_: model.Type, operator: str) -> model.Type | None:
    if operator == "=" or type_ is model.UNKNOWN:
        return type_
    if is_numeric(type_) and type_ is not model.POOL:
        return type_ if type_ is model.NUMBER else model.INT
    if type_ is model.DICE and operator != "*=":
        return type_
    return type_ if isinstance(widened(type_), model.ListType) and operator == "+=" else None
