"""Makes the plan of each rule once for each demand on its result."""

from __future__ import annotations

from collections.abc import Callable, Iterator
from contextlib import suppress
from functools import partial

from rulewright import model
from rulewright.probability.ir.demand import ALL, Demand
from rulewright.probability.ir.plans import Plan, Summary
from rulewright.probability.ir.routines import HeapCall, Randomness, Routine, is_collection
from rulewright.probability.ir.spread import NeedsWholePools
from rulewright.probability.planning.lowering import lower
from rulewright.probability.planning.needs import Needs
from rulewright.probability.planning.outline import Outline
from rulewright.probability.planning.pool_uses import Heaps, PoolUses, Wish
from rulewright.probability.planning.slicing import sliced
from rulewright.probability.rewriting.counting import adds_dice, with_counts
from rulewright.probability.rewriting.rewriter import rewritten

_Source = model.Rule | model.Handler | model.Expr
_Origin = _Source | HeapCall
_Callee = model.Rule | model.Table | model.Field


class Planner:
    """Plans for one set of modifiers in play. No handler touches pure code, so that is `shared`."""

    def __init__(
        self, modifiers: frozenset[model.Modifier], shared: Planner | None, heaps: bool
    ) -> None:
        self.is_random = Randomness(modifiers)
        self._shared = shared
        self._heaps = heaps
        self._wishes: dict[tuple[model.Rule, bool], Wish] = {}
        self._bodies: dict[tuple[_Source, bool], list[model.Statement]] = {}
        self._routines: dict[tuple[_Origin, tuple[model.Statement, ...], Heaps], Routine] = {}
        self._plans: dict[tuple[_Origin | Routine, tuple[Demand, ...]], Plan] = {}
        self._summaries: dict[tuple[_Callee, Demand], Summary] = {}

    def plan(self, origin: _Origin | Routine, *results: Demand) -> Plan:
        if (origin, results) in self._plans:
            return self._plans[origin, results]
        for routine in self._ways(origin):
            with suppress(NeedsWholePools):
                plan = self._plans[origin, results] = sliced(self, routine(), results)
                return plan
        raise NeedsWholePools

    def _ways(self, origin: _Origin | Routine) -> Iterator[Callable[[], Routine]]:
        """To make a routine of it, each for if those before won't do."""
        if isinstance(origin, Routine):
            yield lambda: origin
            return
        source = origin.rule if isinstance(origin, HeapCall) else origin
        if self._heaps:
            body = self.body(source, for_heaps=True)
            yield partial(self._routine, origin, tuple(body), Heaps.ANY)
        if not isinstance(origin, HeapCall):
            body = self.body(source, for_heaps=False)
            for allowed in [Heaps.UNNAMED] * self._heaps + [Heaps.NONE]:
                yield partial(self._routine, origin, tuple(body), allowed)

    def _routine(
        self, origin: _Origin, body: tuple[model.Statement, ...], allowed: Heaps
    ) -> Routine:
        if (key := (origin, body, allowed)) not in self._routines:
            self._routines[key] = lower(origin, list(body), self.is_random, self._wished, allowed)
        return self._routines[key]

    def body(self, source: _Source, for_heaps: bool) -> list[model.Statement]:
        if (key := (source, for_heaps)) not in self._bodies:
            if isinstance(source, model.Expr):
                body: list[model.Statement] = [model.Return(source.span, source)]
                self._bodies[key] = with_counts(body) if adds_dice(source) else body
            else:
                self._bodies[key] = rewritten(source.body, self.is_random, for_heaps)
        return self._bodies[key]

    def summary(self, callee: _Callee, demand: Demand) -> Summary:
        """Of something that the engine does not run itself, but leaves to the emitted Python."""
        if self._shared and (not isinstance(callee, model.Rule) or callee.pure):
            return self._shared.summary(callee, demand)
        if (callee, demand) not in self._summaries:
            self._summaries[callee, demand] = self._summarise(callee, demand)
        return self._summaries[callee, demand]

    def _wished(self, rule: model.Rule, gives: bool) -> Wish:
        if (rule, gives) not in self._wishes:
            body = [] if rule.broken else self.body(rule, for_heaps=True)
            given = [each for each in rule.parameters if is_collection(each.type)]
            outline = Outline(body, given, self.is_random)
            uses = PoolUses(outline, self.is_random, self._wished, Heaps.ANY, gives=gives)
            self._wishes[rule, gives] = uses.wish()
        return self._wishes[rule, gives]

    def _summarise(self, callee: _Callee, demand: Demand) -> Summary:
        parameters = [callee.kind.self] if isinstance(callee, model.Field) else callee.parameters
        if callee.broken:
            return Summary([ALL] * len(parameters), risky=True)
        if isinstance(callee, model.Rule):
            return self.plan(callee, demand).summary
        needs = Needs(self)
        if isinstance(callee, model.Field):
            assert callee.value
            needs.need(callee.value, demand)
            return Summary([needs.live.get(parameters[0])], needs.risks > 0)
        needs.need_all((row.value for row in callee.rows), demand)
        needs.risks += not _is_complete(callee)
        return Summary([needs.matters(demand, 0)], needs.risks > 0)


def _is_complete(table: model.Table) -> bool:
    """Whether it has a row for any key at all."""
    key = table.parameters[0].type
    listed = key is model.BOOL or (isinstance(key, model.Enum) and not key.is_scale)
    return (
        listed or (model.is_int(key) and table.complete) or any(not row.keys for row in table.rows)
    )
