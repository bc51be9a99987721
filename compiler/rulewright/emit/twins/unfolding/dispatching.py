"""Writes the triggering of an event."""

from __future__ import annotations

from collections.abc import Sequence

from rulewright import model
from rulewright.emit.fragments import COMPARISON, tuple_of
from rulewright.emit.literals import literal
from rulewright.emit.names import Names
from rulewright.emit.twins.dissolved import Parts
from rulewright.emit.twins.folding import both, is_there, truth
from rulewright.emit.twins.residue import Raw, Set, holes
from rulewright.emit.twins.unfolding.draft import Draft
from rulewright.emit.twins.unfolding.looping import Looper
from rulewright.model import BOOL, Expr, Variable
from rulewright.model.building import local


class Dispatcher:
    def __init__(self, draft: Draft, names: Names, looper: Looper) -> None:
        self._draft = draft
        self._names = names
        self._looper = looper

    def is_handled(self, event: model.Event, owner: Expr) -> Expr:
        kinds = {handler.modifier.kind for handler in event.handlers}
        if isinstance(owner, Parts):
            if owner.base is None:
                return truth(owner, False)
            owner = owner.base
        if model.innermost(owner.type) not in kinds:
            return truth(owner, False)
        key = literal(self._names.handler(event))
        if isinstance(owner.type, model.ListType):
            return Raw(
                owner.span, BOOL, f"_handled({key}, {{0}})", [self._draft.whole(owner)], True
            )
        test = Raw(owner.span, BOOL, f"{key} in {{0}}._handlers", [owner], True, COMPARISON)
        return both(is_there(owner), test)

    def run(self, event: model.Event, owners: Sequence[Expr], given: Sequence[Expr]) -> list[Expr]:
        """Gives what the handlers make of the `var` arguments."""
        if self._draft.loops and len(owners) == 1 and isinstance(owners[0].type, model.Kind):
            return self._in_place(event, owners[0], given)
        places = holes(len(owners) + len(given))
        listed = tuple_of(map(_as_owners, places, owners))
        arguments = ", ".join(["table", listed, *places[len(owners) :]])
        return self._call(event, f"{self._names.inner(event)}({arguments})", [*owners, *given])

    def _in_place(self, event: model.Event, owner: Expr, given: Sequence[Expr]) -> list[Expr]:
        """Within a loop, where the call of the event's own function would tell."""
        draft, method = self._draft, self._names.handler(event)
        owner, values = draft.bound(owner), draft.path.values
        names = [Variable(each.span, each.name, each.type) for each in event.parameters]
        values.update(zip(names, map(draft.bound, given), strict=True))
        changed = [name for name, each in zip(names, event.parameters, strict=True) if each.mutable]
        modifier = Variable(event.span, "modifier", model.MODIFIER)

        def handle() -> None:
            now = draft.path.values
            parts = [now[modifier], owner, *(now[name] for name in names)]
            handler, *arguments = holes(len(parts))
            call = f"{handler}.{method}({', '.join(['table', *arguments])})"
            now.update(zip(changed, self._call(event, call, parts), strict=True))

        handlers = f"{{0}}._handlers[{literal(method)}]"
        listed = Raw(event.span, model.ListType(model.MODIFIER), handlers, [owner], True)
        self._looper.each(modifier, draft.bound(listed, "handlers"), handle, changed)
        results = [draft.path.values[name] for name in changed]
        for name in names:
            del draft.path.values[name]
        return results

    def _call(self, event: model.Event, template: str, parts: list[Expr]) -> list[Expr]:
        draft = self._draft
        changed = [draft.variable(p, p.name, p.type) for p in event.parameters if p.mutable]
        draft.add(Set(changed, [Raw(event.span, model.NOTHING, template, parts, acts=True)]))
        return [*map(local, changed)]


def _as_owners(hole: str, owner: Expr) -> str:
    if isinstance(owner.type, model.ListType):
        return f"*{hole}"
    is_optional = owner.type is model.NONE or isinstance(owner.type, model.OptionalType)
    return f"*_if_any({hole})" if is_optional else hole
