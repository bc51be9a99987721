"""Checks what fights are made of: `play`, countdowns, and a field's `stops at` and `via`."""

from __future__ import annotations

from rulewright import model
from rulewright.check.scoping.scope import Scope, World
from rulewright.check.scoping.written_types import resolve_kind, whole_number
from rulewright.check.statements.blocks import check_block, find_event
from rulewright.diagnostics import Code, quoted
from rulewright.syntax import tree

_WINNER = model.OptionalType(model.TEXT)


def prepare(world: World, declarations: list[model.Declaration]) -> None:
    """What any body may rely on, wherever it is declared."""
    for declaration in declarations:
        before = world.faults
        if isinstance(declaration, model.Modifier):
            _countdowns(world, declaration)
        elif isinstance(declaration, model.Kind):
            for field in declaration.stored:
                _field_clauses(world, field)
        declaration.broken |= world.faults > before


def check_play(scope: Scope, play: model.Play, node: tree.Play) -> None:
    if (kind := resolve_kind(scope, node.name)) is None:
        return
    play.kind, play.parameters, play.result = kind, [kind.self], _WINNER
    scope.world.impure.add(play)
    scope.kind, scope.may_roll, scope.result = kind, True, _WINNER
    play.body = check_block(scope, node.body)
    if not model.ends(play.body):
        message = "This can come to its end without saying who has won."
        hint = "End it with `return` and the field of the winning side, or `none`."
        scope.world.error(Code.MISSING_RETURN, play.span, message, hint)


def conclude(world: World, ruleset: model.Ruleset) -> None:
    """Once every body is checked."""
    for play in ruleset.all(model.Play):
        if not play.broken:
            play.sides = _sides(world, play.kind)
    layouts = {each.kind: each.settings for each in ruleset.all(model.Layout) if not each.broken}
    for kind in ruleset.all(model.Kind):
        _lay_out_board(world, kind, layouts.get(kind, {}))
    for event, countdowns in world.countdowns.items():
        for countdown in countdowns:
            if not countdown.runs and not world.faults and not world.linked.unparsed:
                owner = countdown.modifier.kind.name
                message = f"No rule lets `{event.name}` change the {owner} that it is triggered for"
                message += ", so this never counts down."
                world.report.add(Code.NEVER_TRIGGERED, countdown.span, message)


def _lay_out_board(world: World, kind: model.Kind, settings: dict[str, list[model.Field]]) -> None:
    changing = [f for f in kind.stored if f.assigned and not f.private and model.is_int(f.type)]
    kind.tracks = settings.get("tracks") or (changing if kind in world.on_board else [])
    kind.status = settings.get("status") or kind.tracks
    internal = [f for f in kind.stored if f.private or f in settings.get("hides", ())]
    kind.unseen = [field for field in internal if field not in (*kind.status, *kind.tracks)]
    standing = next(iter(settings.get("standing", ())), None) or kind.fields.get("standing")
    kind.standing = standing if standing and standing.type is model.BOOL else None


def _sides(world: World, encounter: model.Kind) -> list[model.Field]:
    """The fields that hold what is shown on the board, or failing that the first list's kind."""
    holders = [field for field in encounter.stored if isinstance(_member(field), model.Kind)]
    lists = [field for field in holders if isinstance(field.type, model.ListType)]
    shown = [field for field in holders if _member(field) in world.on_board]
    return shown or [field for field in holders if _member(field) is _member((lists or holders)[0])]


def _member(field: model.Field) -> model.Type:
    return field.type.item if isinstance(field.type, model.ListType) else model.required(field.type)


def _countdowns(world: World, modifier: model.Modifier) -> None:
    item = world.items[modifier]
    for unit, written in [(item.unit, item.node), *item.extensions]:
        assert isinstance(written, tree.Modifier)
        for node in written.body:
            if isinstance(node, tree.Countdown):
                _countdown(Scope(world, unit, None), modifier, node)


def _countdown(scope: Scope, modifier: model.Modifier, node: tree.Countdown) -> None:
    world, name = scope.world, node.parameter
    numbers = {p.name: p for p in modifier.parameters if model.is_int(p.type)}
    parameter, event = numbers.get(name.text), find_event(scope, node.event)
    if parameter is None:
        message = f"{modifier.name} has no whole number `{name.text}` to count down."
        advice = f"Give it one: `{modifier.keyword} {modifier.span.text}({name.text}: 1..) on …`."
        world.unknown(Code.UNKNOWN_NAME, name, message, numbers, advice=advice)
    elif isinstance(parameter.type, model.IntRange) and (parameter.type.low or 0) > 1:
        message = f"`{name.text}` falls to 1 before it ends, so `{parameter.type}` is too narrow."
        world.error(Code.OUT_OF_RANGE, name.span, message)
    elif event:
        world.references.append((name.span, parameter))
        world.countdowns[event].append(model.Countdown(node.span, modifier, parameter, event))
        modifier.countdowns.append(world.countdowns[event][-1])


def _field_clauses(world: World, field: model.Field) -> None:
    """An override keeps the base's, unless it gives its own."""
    item = world.items[field]
    for unit, node in [*item.replaced, (item.unit, item.node)]:
        assert isinstance(node, tree.Field)
        scope = Scope(world, unit, None)
        if node.floor:
            _floor(scope, field, node.floor)
        if node.via:
            _via(scope, field, node.via)


def _floor(scope: Scope, field: model.Field, node: tree.Expr) -> None:
    floor = whole_number(scope, node)
    if floor is None or field.type is model.UNKNOWN:
        return
    if not model.is_int(field.type):
        scope.world.error(Code.TYPE, node.span, "Only a whole number can stop at a floor.")
    elif isinstance(field.type, model.IntRange) and floor not in field.type:
        scope.world.error(Code.OUT_OF_RANGE, node.span, f"{floor} is outside `{field.type}`.")
    else:
        field.floor = floor


def _via(scope: Scope, field: model.Field, name: tree.Name) -> None:
    world, wanted = scope.world, model.innermost(field.type)
    fitting = [
        rule
        for rule in world.named.values()
        if isinstance(rule, model.Rule) and rule.result is wanted and scope.sees(rule)
        if rule.parameters and isinstance(rule.parameters[0].type, model.Kind)
        if all(each.default for each in getattr(world.items[rule].node, "parameters", ())[1:])
    ]
    rule = scope.named(name.text)
    if isinstance(rule, model.Rule) and rule in fitting:
        world.references.append((name.span, rule))
        field.via = rule
    elif not world.is_lost(name):
        message = f"`via` needs a rule that takes a value of another kind and gives `{wanted}`."
        hint = f"It could be {quoted(each.name for each in fitting)}." if fitting else None
        world.error(Code.TYPE, name.span, message, hint)
