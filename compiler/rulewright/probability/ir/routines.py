"""Code in which everything random is a statement of its own, and what counts as random."""

from __future__ import annotations

from collections.abc import Container, Iterator

from rulewright import model
from rulewright.syntax.tree import node

# For each pool that only ever holds one throw, the variables that are defined by then.
BeforeThrow = dict[model.Variable, set[model.Variable]]


@node
class Draw(model.Statement):
    """The source is a call, a trigger, or a roll or reroll that may be kept and totalled.

    Nothing else in it is random. A trigger gives its `var` arguments, then whether a handler ran.
    """

    variables: list[model.Variable]
    source: model.Expr | model.Trigger


@node
class Repeat(model.Statement):
    """A loop with something random in it, which runs until a `Break`."""

    body: list[model.Statement]
    bounded: bool  # it goes through a list, so it can't come back to a state


@node
class Routine:
    """A rule, a handler or a question. Each `Return` is bare, and gives the `results`."""

    parameters: list[model.Variable]
    results: list[model.Variable]
    body: list[model.Statement]
    origin: model.Rule | model.Handler | model.Expr
    before_throw: BeforeThrow


class Randomness:
    """A choice is not random, being always answered alike. Nor is a trigger that rolls nothing."""

    def __init__(self, modifiers: Container[model.Modifier]) -> None:
        self._modifiers = modifiers
        self._known: dict[object, bool] = {}

    def handlers(self, trigger: model.Trigger) -> list[model.Handler]:
        """Those that could run."""
        kinds = [model.innermost(owner.type) for owner in trigger.owners]
        return [
            handler
            for handler in trigger.event.handlers
            if handler.modifier in self._modifiers and handler.modifier.kind in kinds
        ]

    def __call__(self, code: model.Code | model.Rule | model.Handler) -> bool:
        if code not in self._known:
            self._known[code] = self._judge(code)
        return self._known[code]

    def _judge(self, code: model.Code | model.Rule | model.Handler) -> bool:
        match code:
            case model.Local() | model.Literal() | model.Odds() | model.Step():
                return False
            case model.Say() | model.Show():
                return False
            case model.Rule() if code.pure or code.broken:
                return False
            case model.Rule() | model.Handler():
                return any(map(self, code.body))
            case _ if model.is_random(code):
                return True
            case model.Call(target=model.Rule() as rule) if self(rule):
                return True
            case model.Trigger() if any(map(self, self.handlers(code))):
                return True
        return any(map(self, model.children(code)))


def operands(code: model.Code) -> Iterator[model.Expr]:
    for child in model.children(code):
        if not isinstance(child, model.Expr):
            yield from operands(child)
        elif child is not getattr(code, "prompt", None):
            yield child
