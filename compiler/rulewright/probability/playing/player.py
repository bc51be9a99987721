"""Decides whether a question is played, which pays only until a plan would have been quicker."""

from __future__ import annotations

from collections.abc import Callable, Mapping
from typing import Any

from rulewright import model
from rulewright.load import Program
from rulewright.model import building as build
from rulewright.probability.ir.open_numbers import Cap, Undecided, is_open
from rulewright.probability.ir.spread import Budget, Spread, TooMuchWork, Values
from rulewright.probability.playing.paths import Paths, Sitting
from rulewright.probability.playing.rebinding import Rebound
from rulewright.probability.playing.terms import Tables
from rulewright.probability.subjects import Bindings, Subject
from rulewright.runtime import RuleError, _begin

ALLOWANCE = 2_000  # for paths, which then take about as long as planning a rule and compiling that
_MORE_FOR_A_CALL = 100
_MOST_CALLS = 100
_WORK_OF_THE_TABLES = 6_000
_MOST_KEPT = 100_000  # rows
_FIRST_CAP = 8

_Function = Callable[..., Any]


class Player:
    """It keeps its tables from one asking to the next, and remembers what it could not play."""

    def __init__(self, program: Program) -> None:
        self._program = program
        self._rebound = Rebound(program)
        self._functions: dict[Values, tuple[_Function, _Function | None]] = {}
        self._refused: set[model.Rule | model.Expr] = set()
        # One question may ask another, or come from a thread.
        self._idle: list[tuple[Tables, Mapping[str, object]]] = []

    def attempt(
        self, subject: Subject, bindings: Bindings, choices: Mapping[str, object]
    ) -> tuple[Spread, set[str]] | None:
        """The answers, and the choices that took their defaults."""
        origin, read = subject.origin, subject.read
        if origin in self._refused:
            return None
        try:
            run, arguments = self._prepared(subject, bindings)
        except RuleError:
            run = None
        if run is None:
            return None
        allowed = _allowance(origin)
        play = (lambda *given: read(run(*given))) if read else run
        cap, budget = Cap(subject.cap or _FIRST_CAP), Budget(_WORK_OF_THE_TABLES)
        sitting = Sitting(self._tables(cap, budget, choices), choices, origin.span, allowed)
        while True:
            try:
                spread = (paths := Paths(sitting)).spread(play, arguments)
                if cap.reached and any(is_open(values) for values, _ in spread.outcomes):
                    raise Undecided
            except Undecided:
                if cap.shortfall:
                    sitting.tables = Tables(cap := cap.raised(), budget)
                    continue
            except (TooMuchWork, RecursionError):
                pass
            else:
                if not cap.reached and sitting.tables.size < _MOST_KEPT:
                    self._idle.append((sitting.tables, dict(choices)))
                return spread, paths.defaulted
            self._refused.add(origin)
            return None

    def _prepared(self, subject: Subject, given: Bindings) -> tuple[_Function | None, Values]:
        """A function and its arguments. Records take long to build, so no path builds them anew."""
        program, origin, is_bounded = self._program, subject.origin, subject.read is not None
        if isinstance(origin, model.Rule):
            return self._rebound.rule(origin, is_bounded), (*(subject.arguments or {}).values(),)
        rule = origin.target if isinstance(origin, model.Call) else None
        if isinstance(rule, model.Rule) and not (rule.pure or self._rebound.rule(rule, is_bounded)):
            return None, ()
        if (key := (origin, *given)) not in self._functions:
            built: dict[model.Variable, model.Expr] = {}
            compiled = program.function(_without_records(origin, given, built), [*given, *built])
            run = self._rebound.function(compiled)
            records = model.ListOf(origin.span, model.UNKNOWN, [*built.values()])
            self._functions[key] = run, program.function(records, [*given]) if built else None
        (run, records_of), values = self._functions[key], tuple(given.values())
        return run, values + (records_of(_begin(None), *values) if records_of else ())

    def _tables(self, cap: Cap, budget: Budget, choices: Mapping[str, object]) -> Tables:
        tables, answers = self._idle.pop() if self._idle else (None, None)
        if tables is None or answers != choices:
            return Tables(cap, budget)
        tables.cap, tables.budget = cap, budget
        return tables


def _without_records(code: Any, given: Bindings, built: dict[model.Variable, model.Expr]) -> Any:
    """With a variable for each record that is the same on every path."""
    if isinstance(code, model.Build | model.Modified) and model.is_pure(code):  # noqa: SIM102
        if all(each in given for each in model.free_variables(code)):
            built[(name := build.temporary(code)).variable] = code
            return name
    if isinstance(code, model.Odds):
        return code
    return build.with_children(code, lambda part: _without_records(part, given, built))


def _allowance(origin: model.Rule | model.Expr) -> int:
    """More, the more rules a plan would have to go through."""
    if isinstance(origin, model.Rule):
        calls = origin.most_calls
    else:
        calls = sum([each.target.most_calls for each in model.find(model.Call, origin)])
    return ALLOWANCE + _MORE_FOR_A_CALL * min(calls, _MOST_CALLS)
