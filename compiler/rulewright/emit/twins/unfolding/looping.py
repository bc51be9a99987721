"""Writes the loops of a twin. A variable that one changes is whole at the start of each pass."""

from __future__ import annotations

from collections.abc import Callable, Iterable, Iterator
from contextlib import contextmanager

from rulewright import model
from rulewright.emit.speed.loops import all_places_of
from rulewright.emit.twins.dissolved import Loose
from rulewright.emit.twins.folding import negation
from rulewright.emit.twins.residue import ITEM, Count, Jump, Loop, Meter, Raw, Set
from rulewright.emit.twins.unfolding.changing import looked_through
from rulewright.emit.twins.unfolding.draft import Draft
from rulewright.model import BOOL, INT, Expr, Variable
from rulewright.model.building import local


class Looper:
    def __init__(self, draft: Draft) -> None:
        self._draft = draft
        self._carried: list[dict[Variable, Variable]] = []  # by the rule's own, for each open loop

    def source(self, items: Expr) -> Expr:
        """What a loop runs through, worked out ahead of it."""
        if isinstance(items, model.Range) and items.type == model.INTS:
            return self._draft.steady(items)
        if isinstance(items, model.Range):
            return self._draft.named(items, "")
        return self._draft.bound(items)

    def each(
        self,
        variable: Variable,
        items: Expr,
        run: Callable[[], None],
        changed: Iterable[Variable] = (),
        leaves: bool = False,
        gathers: bool = False,
    ) -> None:
        draft, meter = self._draft, Meter()
        if isinstance(items, model.ListOf) and len(items.items) < 2 and not leaves:
            for only in items.items:
                draft.path.values[variable] = only
                run()
                del draft.path.values[variable]
            return
        if listed := all_places_of(items):
            self._each_place(variable, draft.bound(listed), run, changed, leaves, gathers)
            return
        # Filling a list took as many steps as reading it will, unless it is read again and again.
        is_paid = isinstance(items, Loose) and items.loops == len(draft.loops)
        is_bulk = is_paid or not (leaves or isinstance(items, model.Range))
        items = looked_through(items)
        item = draft.variable(variable, variable.name, variable.type)
        loop = Loop([], item, items, meter if is_bulk and not is_paid else None, gathers)
        doubts, places = draft.facts.doubts(items), draft.facts.places(items)
        with self._inside(loop, changed):
            draft.path.values[variable] = local(item)
            draft.facts.describe(local(item), doubts, places)
            draft.facts.assume(model.Binary(item.span, BOOL, "in", local(item), items), True)
            self._count(meter, is_bulk)
            run()

    def _each_place(
        self,
        variable: Variable,
        items: Expr,
        run: Callable[[], None],
        changed: Iterable[Variable],
        leaves: bool,
        gathers: bool,
    ) -> None:
        """Through the items themselves, since counting them is quicker than making a range."""
        draft, span = self._draft, variable.span
        item = Variable(span, "", getattr(items.type, "item", model.UNKNOWN))
        last = draft.variable(variable, variable.name, INT)
        draft.add(Set([last], [model.Literal(span, INT, -1)]))

        def counted() -> None:
            following = model.Binary(span, INT, "+", local(last), model.Literal(span, INT, 1))
            place = draft.path.values[variable] = draft.named(following, variable.name)
            draft.add(Set([last], [place]))
            draft.facts.confirm_place(place, items)
            at_place = Raw(span, item.type, ITEM, [looked_through(items), place], True)
            draft.facts.hold(at_place, draft.path.values[item])
            run()
            draft.path.values.pop(variable, None)

        self.each(item, items, counted, changed, leaves, gathers)

    def repeat(
        self, test: Callable[[], Expr], run: Callable[[], None], changed: Iterable[Variable]
    ) -> None:
        with self._inside(Loop([]), changed):
            self._draft.fork(negation(test()), self.leave)
            if self._draft.path.is_open:
                self._count(Meter(), is_counted=False)
                run()

    def leave(self) -> None:
        self._carry()
        self._draft.leaves += 1
        self._draft.close(Jump())

    def _count(self, meter: Meter, is_counted: bool) -> None:
        self._draft.path.meter = meter
        if not is_counted:
            self._draft.add(Count(meter))

    @contextmanager
    def _inside(self, loop: Loop, changed: Iterable[Variable]) -> Iterator[None]:
        draft, values, leaves = self._draft, self._draft.path.values, self._draft.leaves
        carried = {v: draft.variable(v, v.name, v.type) for v in changed if v in values}
        self._carried.append(carried)
        self._carry()
        values.update((name, local(variable)) for name, variable in carried.items())
        draft.loops.append(draft.path)
        with draft.on(draft.path.branch()):
            yield
            if draft.path.is_open:
                self._carry()
            loop.body = draft.path.lines
        draft.loops.pop()
        self._carried.pop()
        draft.add(loop)
        if draft.leaves != leaves:
            draft.path.meter = None

    def _carry(self) -> None:
        draft, moves = self._draft, {}
        for name, variable in self._carried[-1].items():
            value = draft.whole(draft.path.values[name])
            if getattr(value, "variable", None) is not variable:
                moves[variable] = value
        if moves:
            draft.add(Set([*moves], [*moves.values()]))
