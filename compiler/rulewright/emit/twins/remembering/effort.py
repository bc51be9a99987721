"""Guesses how long some code takes, in parts of an expression."""

from __future__ import annotations

from collections.abc import Callable, Sequence

from rulewright import model
from rulewright.emit.charges import is_bulky

_PASSES = 4  # of a loop
_REMAKING = 150  # a value, by its constructor or with other modifiers
_SORTING, _STORING = 40, 25
_EFFORTS: dict[type, int] = {model.Trigger: 8, model.Comprehension: 8, model.Builtin: 6}
_LAZY = ("and", "or", "otherwise")

OfCall = Callable[[model.Rule | model.Field], float]


def effort_of(body: Sequence[model.Statement], of_call: OfCall) -> float:
    """Each test is taken to go either way as often."""
    effort, reached = 0.0, 1.0
    for statement in body:
        effort += reached * _effort(statement, of_call)
        if isinstance(statement, model.If) and any(map(model.ends, statement.blocks)):
            reached *= 0.75  # as an early way out is most often for the odd case
    return effort


def _effort(code: model.Code, of_call: OfCall) -> float:
    def of(*parts: model.Code) -> float:
        return sum(_effort(part, of_call) for part in parts)

    own: float = _EFFORTS.get(type(code), 1)
    match code:
        case model.Say() | model.Step():
            return 0
        case model.Require():
            return of(code.test)
        case model.If():
            blocks = sum(effort_of(each, of_call) for each in code.blocks)
            return of(*(test for test, _ in code.branches)) + blocks / len(code.blocks)
        case model.For(items=head) | model.While(test=head):
            return of(head) + _PASSES * effort_of(code.body, of_call)
        case model.Comprehension():
            inside = of(code.item)
            for clause in reversed(code.clauses):
                inside = of(clause.value) + inside * (_PASSES if clause.variable else 0.5)
            return own + inside
        case model.Conditional():
            return of(code.test) + of(code.then, code.otherwise) / 2
        case model.Binary() if code.operator in _LAZY:
            return of(code.left) + of(code.right) / 2
        case model.Call(target=model.Rule() as called):
            own = of_call(called)
        case model.Get(field=field) if field.derived:
            own = of_call(field)
        case model.Build(kind=kind) if not model.is_simple(kind):
            own = _REMAKING
        case model.Builtin(function=model.Function.SORTED):
            own = _SORTING
        case model.ListOf() if is_bulky(model.innermost(code.type)):
            own = _STORING
        case model.Modified(operator="with" | "without"):
            own = _REMAKING
    return own + of(*model.children(code))
