"""Chooses a method for a question, and answers it."""

from __future__ import annotations

from collections.abc import Mapping
from fractions import Fraction
from functools import cached_property, lru_cache
from operator import truediv
from typing import Any

from rulewright import model
from rulewright.load import Program
from rulewright.probability.ir.open_numbers import Cap, Undecided, is_open
from rulewright.probability.ir.plans import Plan
from rulewright.probability.ir.spread import (
    Budget,
    Loss,
    NeedsWholePools,
    Progress,
    Spread,
    TooMuchWork,
)
from rulewright.probability.planning.planner import Planner
from rulewright.probability.planning.reach import Reach
from rulewright.probability.playing.player import Player
from rulewright.probability.result import (
    METHODS,
    Distribution,
    Method,
    Probability,
    by_field,
    in_order,
    likeliest_first,
)
from rulewright.probability.running.engine import Engine
from rulewright.probability.running.engine_table import EngineTable
from rulewright.probability.running.segments import Workshop
from rulewright.probability.simulation import simulate
from rulewright.probability.subjects import Bindings, Subject
from rulewright.runtime import RuleError

WORK = 3_000_000  # for the exact method: about as long as a simulation takes
NUMERIC_WORK = 400_000
_MORE_IF_FORCED = 10
_FIRST_CAP = 16
_MOST_CAPS = 8
_MOST_UNRESOLVED = 1e-4  # past this, a simulation is likely to say more


def distribution(
    program: Program,
    expr: model.Expr,
    bindings: Bindings | None = None,
    *,
    choices: Mapping[str, object] | None = None,
    method: Method | None = None,
    seed: int = 0,
    trials: int | None = None,
    working: Progress | None = None,
    progress: Progress | None = None,
) -> Distribution:
    """The same question always has the same answer. Raises `RuleError` if `method` can't give one.

    Dice are rolled, a pool gives its total, and a record gives its simple fields.
    `working` hears of the work that each attempt has spent of its budget, and `progress` of trials.
    """
    if method not in (None, *METHODS):
        raise ValueError(f"The method is one of {', '.join(METHODS)}, not {method!r}.")
    if trials is not None and trials < 1:
        raise ValueError("A simulation needs at least one trial.")
    study, bindings, choices = study_of(program), bindings or {}, choices or {}
    found = None
    if method is None:
        found = study.attempt(expr, bindings, choices, "exact", budget := Budget(WORK, working))
        if not found and budget.met_rare_states:
            found = study.attempt(expr, bindings, choices, "numeric", Budget(NUMERIC_WORK, working))
    elif method != "simulated":
        work = _MORE_IF_FORCED * (WORK if method == "exact" else NUMERIC_WORK)
        found = study.attempt(expr, bindings, choices, method, Budget(work, working))
        if found is None or not (found.outcomes or found.failures or found.endless):
            raise RuleError(f"These odds are too much work for the {method} method.")
    if found is None or (
        method is None and found.method != "exact" and found.unresolved > _MOST_UNRESOLVED
    ):
        played = simulate(
            program, study.subject(expr).value, bindings, choices, seed, trials, progress
        )
        found = min(filter(None, (played, found)), key=_doubt)
    fields = study.subject(expr).fields
    return by_field(found, [field.name for field in fields]) if fields else found


def _doubt(odds: Distribution) -> Probability:
    low, high = odds.interval(float(1 - odds.unresolved) / 2)
    return high - low


class Study:
    """The plans that have been made of a program, and the small tables of what it has played."""

    def __init__(self, program: Program) -> None:
        self._program = program
        self._player = Player(program)
        self._planners: dict[tuple[frozenset[model.Modifier], bool], Planner] = {}
        self._idle: list[Workshop] = []  # one question may ask another, or come from a thread
        self._subjects: dict[model.Expr, Subject] = {}

    @cached_property
    def _reach(self) -> Reach:
        return Reach(self._program)

    def subject(self, expr: model.Expr) -> Subject:
        if (subject := self._subjects.get(expr)) is None:
            subject = self._subjects[expr] = Subject(self._program, expr)
        return subject

    def attempt(
        self,
        expr: model.Expr,
        bindings: Bindings,
        choices: Mapping[str, object],
        method: Method,
        budget: Budget,
    ) -> Distribution | None:
        if method == "exact" and (found := self.played(expr, bindings, choices)):
            return found
        found = self.planned(expr, bindings, choices, method, budget)
        budget.close()
        return found

    def played(
        self, expr: model.Expr, bindings: Bindings, choices: Mapping[str, object]
    ) -> Distribution | None:
        played = self._player.attempt(self.subject(expr), bindings, choices)
        return played and _from_spread(played[0], "exact", played[1])

    def planned(
        self,
        expr: model.Expr,
        bindings: Bindings,
        choices: Mapping[str, object],
        method: Method,
        budget: Budget,
    ) -> Distribution | None:
        """It first tries heaps, and a cap on what is open-ended. Either may prove wanting."""
        subject = self.subject(expr)
        modifiers = self._reach.modifiers(expr, bindings.values())
        heaps, exact = True, method == "exact"
        caps = [Cap(subject.cap or _FIRST_CAP)] if exact else []
        while True:
            cap, table = caps[-1] if caps else None, EngineTable(choices, budget)
            try:
                plan = self._planner(modifiers, heaps).plan(subject.origin, subject.demand)
                spread = self._run(plan, subject.arguments or bindings, table, budget, exact, cap)
                if read := subject.read:
                    answers = [((read(result),), ways) for (result,), ways in spread.outcomes]
                    spread = spread._replace(outcomes=answers)
                self._require_decided(expr, bindings, spread, cap)
                return _from_spread(spread, method, table.defaulted)
            except NeedsWholePools:
                heaps = False
            except (TooMuchWork, RecursionError):
                return None
            except Undecided:
                assert cap
                if cap.shortfall and len(caps) < _MOST_CAPS:
                    caps.append(cap.raised())
                elif cap.unending:
                    return None
                else:
                    caps = []

    def _run(
        self,
        plan: Plan,
        given: Bindings,
        table: EngineTable,
        budget: Budget,
        exact: bool,
        cap: Cap | None,
    ) -> Spread:
        arguments = tuple([given[each] for each in plan.routine.parameters])
        workshop = self._idle.pop() if self._idle else Workshop(self._program)
        try:
            return Engine(workshop, table, budget, exact, cap).run(plan, arguments)
        except TypeError:
            if cap and cap.reached:  # such as `Fraction`, which takes nothing but real numbers
                raise Undecided from None
            raise
        finally:
            workshop.keys.forget()
            self._idle.append(workshop)
            budget.release()

    def _require_decided(
        self, expr: model.Expr, bindings: Bindings, spread: Spread, cap: Cap | None
    ) -> None:
        if cap and cap.reached:
            if any(is_open(values) for values, _ in spread.outcomes):
                raise Undecided
            if self._reach.compares_wholes(expr, bindings.values()):
                cap.shortfall = 0
                raise Undecided

    def _planner(self, modifiers: frozenset[model.Modifier], heaps: bool) -> Planner:
        if (modifiers, heaps) not in self._planners:
            shared = self._planner(frozenset(), heaps) if modifiers else None
            self._planners[modifiers, heaps] = Planner(modifiers, shared, heaps)
        return self._planners[modifiers, heaps]


@lru_cache(maxsize=4)
def study_of(program: Program) -> Study:
    return Study(program)


def _from_spread(spread: Spread, method: Method, defaulted: set[str]) -> Distribution:
    whole, losses = spread.denominator, dict(spread.losses)
    share: Any = Fraction if method == "exact" else truediv
    outcomes = in_order([(values[0], weight) for values, weight in spread.outcomes])
    failures = {why: share(n, whole) for why, n in losses.items() if isinstance(why, str)}
    endless = unresolved = share(0, 1)
    if losses:
        endless, unresolved = (share(losses.get(e, 0), whole) for e in (Loss.ENDLESS, Loss.CUT_OFF))
    return Distribution(
        method,
        {value: share(weight, whole) for value, weight in outcomes.items()},
        failures and likeliest_first(failures),
        endless,
        unresolved,
        defaults=tuple(sorted(defaulted)),
    )
