"""Warns of a handler whose event waits on a field that its modifier has not set."""

from __future__ import annotations

from collections.abc import Iterator, Sequence

from rulewright import model
from rulewright.check.scoping.scope import World
from rulewright.diagnostics import Code, Edit, Fix
from rulewright.syntax import tree
from rulewright.syntax.spacing import nodes

_Gates = frozenset[tuple[model.Variable, model.Field]]  # fields that are known to be true


def warn_of_gated_handlers(world: World, ruleset: model.Ruleset) -> None:
    handlers = [each for event in ruleset.all(model.Event) for each in event.handlers]
    own = [each for each in handlers if ruleset.owns(each.modifier)]
    if not own or world.faults or world.linked.unparsed:
        return
    needs: dict[tuple[model.Event, model.Type], set[model.Field]] = {}
    for body in [*(rule.body for rule in ruleset.all(model.Rule)), *(h.body for h in handlers)]:
        for trigger, gates in _triggers(body, frozenset()):
            for owner in map(model.bare, trigger.owners):
                variable = owner.variable if isinstance(owner, model.Local) else None
                fields = {field for each, field in gates if each is variable}
                key = trigger.event, model.innermost(owner.type)
                needs[key] = needs.get(key, fields) & fields
    for handler in own:
        modifier = handler.modifier
        for field in sorted(needs.get((handler.event, modifier.kind), ()), key=lambda f: f.name):
            if _is_off(field) and not _sees_to(world, modifier, field):
                _warn(world, handler, field)


def _triggers(
    body: Sequence[model.Statement], gates: _Gates
) -> Iterator[tuple[model.Trigger, _Gates]]:
    for statement in body:
        if isinstance(statement, model.Trigger):
            yield statement, gates
        elif isinstance(statement, model.For | model.While):
            yield from _triggers(statement.body, gates)
        elif isinstance(statement, model.If):
            for test, block in statement.branches:
                yield from _triggers(block, gates | _true_if(test))
            yield from _triggers(statement.otherwise, gates)
            test, block = statement.branches[0]
            if isinstance(test, model.Unary) and test.operator == "not" and model.ends(block):
                gates |= _true_if(test.operand)


def _true_if(test: model.Expr) -> _Gates:
    match test:
        case model.Get(owner=model.Local(variable=variable), field=field):
            return frozenset({(variable, field)})
        case model.Binary(operator="and", left=left, right=right):
            return _true_if(left) | _true_if(right)
    return frozenset()


def _is_off(field: model.Field) -> bool:
    """Whether it is false until a modifier sets it."""
    is_false = isinstance(field.value, model.Literal) and field.value.value is False
    return is_false and field.modified and not field.assigned


def _sees_to(world: World, modifier: model.Modifier, field: model.Field) -> bool:
    """Whether it sets or asks for the field, or leans on another modifier, which may."""
    item = world.items[modifier]
    written = nodes(item.node, *(node for _, node in item.extensions))
    tests = [each.test for each in written if isinstance(each, tree.Require)]
    return (
        bool(modifier.brings)
        or any(each.field is field for each in model.find(model.Change, *modifier.body))
        or any(each.field is field for each in model.find(model.Get, *modifier.body))
        or any(isinstance(each, tree.Modified) for each in nodes(*tests))
    )


def _warn(world: World, handler: model.Handler, field: model.Field) -> None:
    message = (
        f"`{handler.event.name}` is triggered only if the {field.kind.name}'s `{field.name}` is "
        f"true, and {handler.modifier.name} does not set that."
    )
    line = f"{field.name} = true"
    hint = (
        f"Add the line `{line}` above this one. If another modifier is to set it, "
        f"add `require {field.name}`."
    )
    start = handler.extent._replace(end=handler.extent.start)
    fix = Fix(f"Add `{line}`", (Edit(start, f"{line}\n  "),))
    world.report.add(Code.NEVER_TRIGGERED, handler.span, message, hint, fix=fix)
