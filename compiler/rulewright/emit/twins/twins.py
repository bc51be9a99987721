"""Writes the twins that are asked for, and those that they call."""

from __future__ import annotations

from collections.abc import Iterator
from functools import partial

from rulewright import model
from rulewright.emit.context import Context
from rulewright.emit.declarations.rules import may_run_away
from rulewright.emit.lines import INDENT, block
from rulewright.emit.twins import TwinStock
from rulewright.emit.twins.plan import Plan
from rulewright.emit.twins.printing import Printer, TwinExpressions
from rulewright.emit.twins.remembering.recalling import Recaller
from rulewright.emit.twins.residue import Gathering
from rulewright.emit.twins.tidying.coalescing import name_variables
from rulewright.emit.twins.tidying.demands import lighten
from rulewright.emit.twins.tidying.invariants import remember_invariants
from rulewright.emit.twins.tidying.liveness import sweep
from rulewright.emit.twins.tidying.pruning import prune
from rulewright.emit.twins.unfolding.execution import twin_of
from rulewright.emit.twins.unfolding.makers import Makers

_MOST_INDENTS = 90  # as Python has a limit


class Twins:
    def __init__(self, context: Context, stock: TwinStock, advising: bool) -> None:
        """With `advising`, an encounter's suggestions call twins too."""
        self._recaller = Recaller(context.ruleset, context.names)
        self.plan = Plan(context.ruleset, self._recaller)
        self._context = context
        self._advising = advising
        self._spare = partial(context.names.spare, others=stock.taken)
        self._makers = Makers(context, self._spare)
        self._named = stock.named
        self._unwritten: list[model.Rule] = []

    def name(self, rule: model.Rule | model.Table) -> str:
        """The quickest function for a rule. If that is a twin, `pieces` will write it."""
        names = self._context.names
        if not isinstance(rule, model.Rule) or not self.plan.can_have_twin(rule):
            return names.inner(rule)
        if rule not in self._named:
            wish = f"_{rule.name}" if isinstance(rule, Gathering) else names.inner(rule)
            self._named[rule] = self._spare(f"_quick{wish}")
            self._unwritten.append(rule)
        return self._named[rule]

    def pieces(self) -> Iterator[list[str]]:
        """The functions that have not been given yet."""
        while self._unwritten:
            name = self._named[rule := self._unwritten.pop(0)]
            if self._recaller.pays(rule):
                afresh = self._spare(name.replace("_quick", "_afresh", 1))
                yield from self._recaller.pieces(rule, name, afresh, self._spare)
                name = afresh
            yield (lines := self._function(rule, name))
            yield from self._makers.take(lines)

    def _function(self, rule: model.Rule, name: str) -> list[str]:
        twin = twin_of(rule, self.plan, self._context, self._makers)
        for tidy in (sweep, lighten, sweep, prune, sweep, prune, remember_invariants):
            tidy(twin.lines)
        writer = TwinExpressions(self._context, self.name, self._advising)
        name_variables(twin.parameters, twin.lines, writer.locals)
        parameters = ", ".join(["table", *map(writer.locals.of, twin.parameters)])
        body = Printer(writer, rule, twin.lines).body(twin.meter, may_run_away(rule))
        if any(line.startswith(INDENT * _MOST_INDENTS) for line in body):
            body = [f"return {self._as_written(rule, writer, twin.parameters)}"]
        return block(f"def {name}({parameters}):", body)

    def _as_written(
        self, rule: model.Rule, writer: TwinExpressions, parameters: list[model.Variable]
    ) -> str:
        if not isinstance(rule, Gathering):
            given = ", ".join(["table", *map(writer.locals.of, parameters)])
            return f"{self._context.names.inner(rule)}({given})"
        for own, parameter in zip(rule.parameters, parameters, strict=True):
            writer.locals.bind(own, writer.locals.of(parameter))
        return writer.write(model.find(model.Comprehension, *rule.body)[0])
