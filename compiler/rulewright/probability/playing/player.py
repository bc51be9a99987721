"""Decides whether a question is played, which pays only until a plan would have been quicker."""

from __future__ import annotations

from collections.abc import Callable, Mapping

from rulewright import model
from rulewright.load import Program
from rulewright.probability.ir.open_numbers import Cap, Undecided
from rulewright.probability.ir.spread import Spread, TooMuchWork
from rulewright.probability.playing.paths import Paths
from rulewright.probability.subjects import Bindings, Subject

ALLOWANCE = 15_000  # steps, which take about as long as planning a rule and compiling the plan

_FIRST_CAP = 8
_LOOPS = model.While, model.For, model.Comprehension


class Player:
    """The allowance is for all the askings of one rule or expression."""

    def __init__(self, program: Program) -> None:
        self._program = program
        self._allowed: dict[model.Rule | model.Expr, int] = {}

    def attempt(
        self,
        subject: Subject,
        bindings: Bindings,
        choices: Mapping[str, object],
        check: Callable[[Spread, Cap], None],
    ) -> tuple[Spread, set[str]] | None:
        """The answers, and the choices that took their defaults. `check` may raise `Undecided`."""
        origin, read, cap = subject.origin, subject.read, Cap(subject.cap or _FIRST_CAP)
        allowed, self._allowed[origin] = self._allowed.get(origin, ALLOWANCE), 0
        if allowed <= 0 or not _is_promising(origin):
            return None
        if isinstance(origin, model.Rule):
            run, bindings = self._program.unchecked(origin), subject.arguments or {}
        else:
            run = self._program.function(origin, list(bindings))
        play = (lambda *given: read(run(*given))) if read else run
        paths = Paths(play, tuple(bindings.values()), choices, origin.span, allowed)
        while True:
            try:
                check(spread := paths.spread(cap), cap)
            except (TooMuchWork, RecursionError):
                return None
            except Undecided:
                if not cap.shortfall:
                    return None
                cap = cap.raised()
            else:
                self._allowed[origin] = paths.allowed
                return spread, paths.defaulted


def _is_promising(origin: model.Rule | model.Expr) -> bool:
    """Most loops have too many paths. What must first be compiled gets a closer look."""
    if isinstance(origin, model.Rule):
        return {model.While, model.For}.isdisjoint(map(type, origin.body))
    code = [*model.walk(origin)]
    for call in [each for each in code if isinstance(each, model.Call)]:
        code += model.walk(*call.target.body) if isinstance(call.target, model.Rule) else ()
    return not any(isinstance(each, _LOOPS) for each in code)
