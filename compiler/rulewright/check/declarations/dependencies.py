"""What can be judged only when every body is checked: cycles, order and purity."""

from __future__ import annotations

import re
from collections.abc import Iterable, Iterator, Mapping
from graphlib import CycleError, TopologicalSorter
from typing import TypeVar

from rulewright import model
from rulewright.check.declarations.table_bodies import call_tables_as_rules
from rulewright.check.scoping.scope import World
from rulewright.diagnostics import Code, Note, quoted
from rulewright.runtime.limits import _MOST_DEPTH, _MOST_STEPS
from rulewright.runtime.work import _FEW

_WORK_OF_A_READ = 3
_WORD = re.compile(r"\w+")
_D = TypeVar("_D", bound=model.Declaration)
_MOST_CYCLES = 20  # each takes a search of its own


def order_declarations(world: World, ruleset: model.Ruleset) -> bool:
    """Put constants and fields in order, and find the pure rules. False if there is a cycle."""
    needs = {declaration: world.needs[declaration] for declaration in world.items}
    order, cycles = _sorted(needs)
    for cycle in cycles:
        _report_cycle(world, cycle)
    ruleset.constant_order = [each for each in order if isinstance(each, model.Const)]
    _follow_calls(world, order)
    call_tables_as_rules(world, ruleset)
    sound = not cycles and _limit_reads(world, order) and _limit_depth(world, order)
    for kind in ruleset.all(model.Kind):
        sound &= _order_fields(world, kind)
    return sound


def needed_first(world: World) -> Iterator[model.Declaration]:
    """The unsettled, each after those that it seems to name, so that a chain needs no recursion."""
    waiting: dict[str, list[model.Declaration]] = {}
    for declaration in world.unsettled:
        if isinstance(declaration, model.Const | model.Field):
            waiting.setdefault(declaration.name, []).append(declaration)
    pending: list[str | model.Declaration] = list(reversed(waiting))
    while pending:
        if not isinstance(next_ := pending.pop(), str):
            yield next_
            continue
        for declaration in waiting.pop(next_, ()):
            value = getattr(world.items[declaration].node, "value", None)
            pending += [declaration, *_WORD.findall(value.span.text if value else "")]


def _follow_calls(world: World, order: list[model.Declaration]) -> None:
    """Count the calls that each call leads to, and find the pure rules."""
    for declaration in order:
        needed = world.needs[declaration]
        if isinstance(declaration, model.Callable):
            called = (each for each in needed if isinstance(each, model.Rule | model.Table))
            declaration.most_calls = sum(needed[each] * (1 + each.most_calls) for each in called)
        if isinstance(declaration, model.Rule | model.Table):
            rules = (each for each in needed if isinstance(each, model.Rule | model.Table))
            declaration.pure = declaration not in world.impure and all(r.pure for r in rules)


def _limit_reads(world: World, order: list[model.Declaration]) -> bool:
    """A derived value is worked out anew at each read, so a chain of them can multiply."""
    reads: dict[model.Declaration, int] = {}
    unpaid: dict[model.Declaration, int] = {}
    for field in order:
        if isinstance(field, model.Field):
            needed = world.needs[field].items()
            reads[field] = 1 + sum(reads.get(each, 0) * times for each, times in needed)
            unpaid[field] = 1 + sum(unpaid.get(each, 0) * times for each, times in needed)
            if unpaid[field] > _FEW:
                field.work = _WORK_OF_A_READ * unpaid.pop(field)
            if reads[field] > _MOST_STEPS:
                message = f"`{field.name}` takes too many steps; the limit is {_MOST_STEPS:,}."
                world.error(Code.LIMIT, field.span, message)
                return False
    return True


def _limit_depth(world: World, order: list[model.Declaration]) -> bool:
    """Calls, derived values and entries nest as they run. Constants are worked out beforehand."""
    depths: dict[model.Declaration, int] = {}
    for declaration in order:
        if isinstance(declaration, model.Callable | model.Entry | model.Field | model.Kind):
            inner = max((depths.get(each, 0) for each in world.needs[declaration]), default=0)
            depths[declaration] = inner if isinstance(declaration, model.Kind) else inner + 1
            if depths[declaration] > _MOST_DEPTH:
                name = declaration.name
                message = f"`{name}` rests on too long a chain; the limit is {_MOST_DEPTH}."
                world.error(Code.LIMIT, declaration.span, message)
                return False
    return True


def check_purity(world: World) -> bool:
    impure = [(span, rule) for span, rule in world.pure_calls if not rule.pure]
    for span, rule in impure:
        message = f"`{rule.name}` rolls, chooses or triggers, so it can't be called here."
        hint = "Call it from a rule, a handler or an example."
        world.error(Code.MISPLACED, span, message, hint, [Note(rule.span, "It is declared here.")])
    world.pure_calls.clear()
    return not impure


def check_assignments(world: World) -> bool:
    """No field is both changed by a modifier and assigned by a rule."""
    clashes = [(span, field, by) for span, field, by in world.assignments if field.modified]
    blamed = set()
    for span, field, lineage in clashes:
        change, unit = world.changes[field][0]
        if unit in lineage:
            message = f"A modifier changes `{field.name}`, so a rule can't assign to it."
            hint = "Keep what rules change in a field of its own."
            world.error(Code.ASSIGNMENT, span, message, hint, [Note(change, "It is changed here.")])
        elif field not in blamed:
            blamed.add(field)
            message = f"Rules assign to `{field.name}` in play, so a modifier can't change it."
            hint = "Change it in a handler: `on event { … }`."
            note = Note(span, "It is assigned here.")
            world.error(Code.ASSIGNMENT, change, message, hint, [note])
    return not clashes


def warn_of_idle_handlers(world: World, ruleset: model.Ruleset) -> None:
    if world.faults or world.linked.unparsed:
        return
    events = ruleset.all(model.Event)
    for event in events:
        for handler in event.handlers:
            kind = handler.modifier.kind
            if kind not in event.owners and ruleset.owns(handler.modifier):
                message = f"No rule triggers `{event.name}` for {kind.name}, so this never runs."
                usable = quoted(other.name for other in events if kind in other.owners)
                hint = f"A modifier on {kind.name} can handle {usable}." if usable else None
                world.report.add(Code.NEVER_TRIGGERED, handler.span, message, hint)


def _sorted(needs: Mapping[_D, Iterable[_D]]) -> tuple[list[_D], list[list[_D]]]:
    """Each after what it needs, and the cycles that had to be cut for that."""
    graph = {each: list(needed) for each, needed in needs.items()}
    cycles: list[list[_D]] = []
    while True:
        try:
            return list(TopologicalSorter(graph).static_order()), cycles
        except CycleError as error:
            # The error has each member before the one that needs it, and the first one twice.
            cycle = list(reversed(error.args[1][1:]))
            cycles.append(cycle)
            for member in cycle if len(cycles) < _MOST_CYCLES else graph:
                graph[member] = []


def _starting_at_last(world: World, cycle: list[_D]) -> list[_D]:
    """The cycle from its latest member, which is the likeliest to have caused it."""
    places = {declaration: place for place, declaration in enumerate(world.items)}
    start = cycle.index(max(cycle, key=lambda member: places[member]))
    return cycle[start:] + cycle[: start + 1]


def _report_cycle(world: World, cycle: list[model.Declaration]) -> None:
    chain = _starting_at_last(world, cycle)
    own = {file.source for file in world.linked.units[-1].files}
    spans = [world.need_spans[pair] for pair in zip(chain, chain[1:], strict=False)]
    span = next((each for each in spans if each.source in own), spans[0])
    path = " → ".join(f"`{member.name}`" for member in chain)
    message, hint = f"This depends on itself: {path}.", None
    if any(isinstance(member, model.Event) for member in cycle):
        message = f"A handler can't lead back to its own event: {path}."
        hint = "Have the handler add to a list of follow-ups, which the rule then works through."
    elif all(isinstance(member, model.Table) for member in cycle):
        message = f"A table can't lead back to itself: {path}."
        hint = "To roll again, put the other rows in a table of their own, and call that."
    elif all(isinstance(member, model.Callable) for member in cycle):
        message, hint = f"A rule can't lead back to itself: {path}.", "Use a `while` loop."
    world.error(Code.CYCLE, span, message, hint)


def _stored_behind(fields: Iterable[model.Field]) -> set[model.Field]:
    """The fields, with each derived one replaced by what it reads."""
    seen: set[model.Field] = set()
    pending = list(fields)
    while pending:
        if (field := pending.pop()) not in seen:
            seen.add(field)
            if field.derived:
                pending += field.reads
    return {field for field in seen if not field.derived}


def _order_fields(world: World, kind: model.Kind) -> bool:
    kind.watched = _stored_behind(kind.watched)
    for field in kind.fields.values():
        field.reads = _stored_behind(field.reads)
    stored = kind.stored
    kind.order, cycles = _sorted({f: [g for g in stored if g in f.reads] for f in stored})
    for cycle in cycles:
        chain = _starting_at_last(world, cycle)
        changes = [span for member in chain for span, _ in world.changes.get(member, ())[-1:]]
        path = " → ".join(f"`{member.name}`" for member in chain)
        span, hint = chain[0].span, "Give one of them a default that stands on its own."
        if changes:
            span = changes[0]
            hint = "Every read sees a field's final value, so a change can't read its own result."
        world.error(Code.CYCLE, span, f"This field depends on itself: {path}.", hint)
    return not cycles
