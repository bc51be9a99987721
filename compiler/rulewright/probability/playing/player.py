"""Decides whether a question is played, which pays only until a plan would have been quicker."""

from __future__ import annotations

from collections.abc import Callable, Mapping
from contextlib import suppress

from rulewright import model
from rulewright.load import Program
from rulewright.probability.ir.open_numbers import Cap, Undecided
from rulewright.probability.ir.spread import Spread, TooMuchWork, Values
from rulewright.probability.playing.paths import Paths

ALLOWANCE = 8_000  # steps, which take about as long as planning a rule and compiling the plan


class Player:
    """The allowance is for all the askings of one rule or expression."""

    def __init__(self, program: Program) -> None:
        self._program = program
        self._allowed: dict[model.Rule | model.Expr, int] = {}

    def attempt(
        self,
        origin: model.Rule | model.Expr,
        given: Mapping[model.Variable, object],
        choices: Mapping[str, object],
        cap: Cap,
        check: Callable[[Spread, Cap], None],
    ) -> tuple[Spread, set[str]] | None:
        """The odds, and the choices that took their defaults. `check` may raise `Undecided`."""
        allowed, self._allowed[origin] = self._allowed.get(origin, ALLOWANCE), 0
        if allowed <= 0 or _has_open_loop(origin):
            return None
        if isinstance(origin, model.Rule):
            play = self._program.unchecked(origin)
        else:
            play = self._program.function(origin, list(given))
        arguments: Values = tuple(given.values())
        paths = Paths(play, arguments, choices, origin.span, allowed)
        with suppress(TooMuchWork, RecursionError):
            while True:
                try:
                    check(spread := paths.spread(cap), cap)
                except Undecided:
                    if not cap.shortfall:
                        break
                    cap = cap.raised()
                else:
                    self._allowed[origin] = paths.allowed
                    return spread, paths.defaulted
        return None


def _has_open_loop(origin: model.Rule | model.Expr) -> bool:
    """At a glance. The paths of most such loops have no end."""
    calls = model.find(model.Call, origin) if isinstance(origin, model.Expr) else None
    rules = [origin] if calls is None else [call.target for call in calls]
    bodies = [rule.body for rule in rules if isinstance(rule, model.Rule) and not rule.pure]
    return model.While in [type(statement) for body in bodies for statement in body]
