"""Makes the plan of each rule once for each demand on its result."""

from __future__ import annotations

from collections.abc import Container

from rulewright import model
from rulewright.probability.ir.demand import ALL, Demand
from rulewright.probability.ir.plans import Plan, Summary
from rulewright.probability.ir.routines import HeapCall, Randomness, Routine
from rulewright.probability.ir.spread import NeedsWholePools
from rulewright.probability.planning.lowering import lower
from rulewright.probability.planning.needs import Needs
from rulewright.probability.planning.pool_uses import PoolUses, is_collection
from rulewright.probability.planning.slicing import sliced

_Origin = model.Rule | HeapCall | model.Handler | model.Expr
_Callee = model.Rule | model.Table | model.Field


class Planner:
    """Plans for one set of modifiers in play. No handler touches pure code, so that is `shared`."""

    def __init__(
        self, modifiers: frozenset[model.Modifier], shared: Planner | None, heaps: bool
    ) -> None:
        self.is_random = Randomness(modifiers)
        self._shared = shared
        self._heaps = heaps
        self._wishes: dict[model.Rule, Container[model.Variable]] = {}
        self._routines: dict[tuple[_Origin, bool], Routine] = {}
        self._plans: dict[tuple[_Origin, tuple[Demand, ...]], Plan] = {}
        self._summaries: dict[tuple[_Callee, Demand], Summary] = {}

    def plan(self, origin: _Origin, *results: Demand) -> Plan:
        if (origin, results) not in self._plans:
            try:
                plan = sliced(self, self._routine(origin, self._heaps), results)
            except NeedsWholePools:
                if isinstance(origin, HeapCall):
                    raise
                plan = sliced(self, self._routine(origin, heaps=False), results)
            self._plans[origin, results] = plan
        return self._plans[origin, results]

    def _routine(self, origin: _Origin, heaps: bool) -> Routine:
        if (origin, heaps) not in self._routines:
            wishes = self._wished if heaps else None
            self._routines[origin, heaps] = lower(origin, self.is_random, wishes)
        return self._routines[origin, heaps]

    def summary(self, callee: _Callee, demand: Demand) -> Summary:
        """Of something that the engine does not run itself, but leaves to the emitted Python."""
        if self._shared and (not isinstance(callee, model.Rule) or callee.pure):
            return self._shared.summary(callee, demand)
        if (callee, demand) not in self._summaries:
            self._summaries[callee, demand] = self._summarise(callee, demand)
        return self._summaries[callee, demand]

    def _wished(self, rule: model.Rule) -> Container[model.Variable]:
        if rule not in self._wishes:
            given = [] if rule.broken else [p for p in rule.parameters if is_collection(p.type)]
            self._wishes[rule] = PoolUses(
                rule.body, given, self.is_random, self._wished, settled=False
            ).heaps
        return self._wishes[rule]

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
