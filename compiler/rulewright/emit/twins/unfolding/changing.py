"""Reads, changes and checks values of kinds and lists, making as few of them as it can."""

from __future__ import annotations

from dataclasses import replace

from rulewright import model
from rulewright.emit.charges import stored
from rulewright.emit.fragments import COMPARISON, LOOSEST
from rulewright.emit.names import Names
from rulewright.emit.twins.dissolved import Loose, Parts, can_wait
from rulewright.emit.twins.residue import ITEM, Onward, Raw, is_harmless
from rulewright.emit.twins.unfolding.draft import Draft
from rulewright.emit.twins.unfolding.facts import NO_DOUBTS, has_conditions
from rulewright.emit.twins.unfolding.makers import is_any_marked, is_unchecked
from rulewright.model import BOOL, Expr

_EXCESS = "abs({0}) > _LARGEST"


def looked_through(items: Expr) -> Expr:
    return items.items if isinstance(items, Loose) else items


class Changer:
    def __init__(self, draft: Draft, names: Names) -> None:
        self._draft = draft
        self._names = names

    def field(self, read: model.Get, owner: Expr) -> Expr:
        field = read.field
        if isinstance(owner, Parts) and not field.derived:
            if field in owner.fields:
                return owner.fields[field]
            owner = owner.base or owner
        return replace(read, owner=self._draft.whole(owner))

    def with_field(self, owner: Expr, field: model.Field, value: Expr) -> Expr:
        draft, kind = self._draft, field.kind
        owner, value = draft.bound(owner), draft.bound(value, field.name)
        if not can_wait(field):
            value = draft.stored(value)
            template = f"{{0}}._set_{self._names.of(field)}({stored(value, '{1}')})"
            return Raw(owner.span, kind, template, [draft.whole(owner), value])
        if field.type is model.INT:
            self.limit(value)
        if isinstance(owner, Parts) and owner.base:
            owner = draft.facts.stand_in(owner) or owner
        if not isinstance(owner, Parts):
            return Parts(owner.span, kind, len(draft.loops), kind, owner, {field: value})
        if owner.fields.get(field) is value:
            return owner
        return replace(owner, loops=len(draft.loops), fields=owner.fields | {field: value})

    def limit(self, number: Expr) -> None:
        if isinstance(number, model.Literal) and abs(int(number.value or 0)) < 2**63:
            return
        test = Raw(number.span, BOOL, _EXCESS, [number], True)
        check = Raw(number.span, number.type, "_limited({0})", [number])
        self._draft.fork(test, lambda: self._draft.do(check))

    def item(self, read: model.Index, items: Expr, index: Expr) -> Expr:
        draft, facts = self._draft, self._draft.facts
        match items, index:
            case model.ListOf(items=listed), model.Literal(value=int(place)) if is_harmless(items):
                if place in range(len(listed)):
                    return listed[place]
        items, index = draft.steady(looked_through(items)), draft.steady(index)
        plain = Raw(read.span, read.type, ITEM, [items, index], True)
        if held := facts.stand_in(plain):
            return held
        if facts.is_place(index, items):
            return plain
        is_onward = facts.places(index) or (isinstance(index, model.Literal) and index.value == 0)
        sort = Onward if is_onward else model.Index
        found = draft.named(sort(read.span, read.type, items, index), "")
        facts.hold(plain, found)
        facts.confirm_place(index, items)
        return found

    def with_item(self, items: Expr, index: Expr, item: Expr) -> Expr:
        draft, facts = self._draft, self._draft.facts
        items, item = draft.whole(items), draft.bound(draft.stored(item))
        template = f"_with_item({{0}}, {{1}}, {stored(item, '{2}')})"
        if isinstance(items.type, model.ListType) and isinstance(items.type.item, model.Kind):
            # Such a value is often put back as it was taken.
            items, index = draft.bound(items), draft.steady(index)
            if facts.is_place(index, items):
                template = f"{{0}} if {{0}}[{{1}}] is {{2}} else {template}"
        parts = [items, index, item]
        changed = draft.named(Raw(items.span, items.type, template, parts, level=LOOSEST), "")
        doubts = facts.doubts_of_all([items, item])
        facts.describe(changed, doubts, frozenset(), facts.length(items))
        facts.confirm_place(index, items)
        if item.type == getattr(items.type, "item", None):
            facts.hold(Raw(item.span, item.type, ITEM, [changed, index], True), item)
        return changed

    def rest(self, items: Expr, start: int) -> Expr:
        """A list without its first few items."""
        draft = self._draft
        rest = draft.named(Raw(items.span, items.type, f"{{0}}[{start}:]", [items], True), "")
        is_long = Raw(items.span, BOOL, "len({0}) > _FEW", [rest], True, COMPARISON)
        draft.fork(is_long, lambda: draft.do(Raw(items.span, BOOL, "_scanned({0})", [rest])))
        draft.facts.describe(rest, draft.facts.doubts(items), draft.facts.places(items))
        return rest

    def verified(self, value: Expr) -> Expr:
        """The same value, once it has met its conditions."""
        draft = self._draft
        if draft.facts.doubts(value) == NO_DOUBTS:
            return value
        value = draft.bound(value)
        if isinstance(value, Parts):
            self._verify_parts(value)
        elif isinstance(model.required(value.type), model.Kind):
            self._verify_if(is_unchecked(value, draft.facts), value, "{0}._verify()")
        else:
            doubts = draft.facts.doubts(value)
            test = is_any_marked(doubts) if doubts else model.Literal(value.span, BOOL, True)
            self._verify_if(test, value, "_verified({0})")
        draft.facts.clear(value)
        return value

    def _verify_parts(self, value: Parts) -> None:
        checked = [f for f in value.kind.stored if f in value.fields and has_conditions(f.type)]
        if value.base and not checked:
            self.verified(value.base)
        elif value.base:  # whose fault may lie in a part that has been replaced
            self._verify_if(is_unchecked(value.base, self._draft.facts), value, "{0}._verify()")
        for field in checked:
            self.verified(value.fields[field])

    def _verify_if(self, test: Expr, value: Expr, template: str) -> None:
        draft = self._draft
        draft.fork(test, lambda: draft.do(Raw(value.span, BOOL, template, [draft.whole(value)])))
