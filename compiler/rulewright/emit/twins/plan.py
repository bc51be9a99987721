"""Decides which rules have twins, and which calls are written in place."""

from __future__ import annotations

from collections import Counter
from collections.abc import Iterator, Sequence
from functools import cache
from typing import NamedTuple

from rulewright import model
from rulewright.emit.names import identifier
from rulewright.emit.twins.remembering.recalling import Recaller
from rulewright.emit.twins.residue import Gathering, Hand
from rulewright.model.building import local

_SMALL = 150  # parts, in a rule that is written in place wherever it is called
_IN_A_LOOP = 4  # times as many
_MOST_PARTS = 2_500
MOST_LINES = 3_000  # of a draft, after which it calls the rest
_SIZES: dict[type, int] = {model.Choose: 30, model.Trigger: 10, model.Comprehension: 10}
# Python limits its own stack, and how far blocks may nest.
MOST_DEPTH = 70
MOST_LOOPS = 16


class _Call(NamedTuple):
    rule: model.Rule
    in_loop: bool


class Outline(NamedTuple):
    size: int
    depth: int
    loops: int
    calls: list[_Call]
    returns_from_loop: bool


class Plan:
    def __init__(self, ruleset: model.Ruleset, recaller: Recaller) -> None:
        self._recaller = recaller
        self.outline = cache(_outline)
        self._gathering = cache(_gathering)
        self._weight = cache(self._weigh)
        self._only_looks = cache(self._looks)
        rules = [rule for rule in ruleset.all(model.Rule) if self.can_have_twin(rule)]
        self._callers = Counter(call.rule for rule in rules for call in self.outline(rule).calls)
        for rule in sorted(rules, key=lambda each: each.most_calls):  # so that none goes deep
            self._only_looks(rule)
            self._weight(rule)

    def can_have_twin(self, rule: model.Rule | model.Table) -> bool:
        if not isinstance(rule, model.Rule) or rule.table or rule.broken:
            return False
        size, depth, loops, *_ = self.outline(rule)
        return size <= _MOST_PARTS and depth <= MOST_DEPTH and loops <= MOST_LOOPS

    def deserves_twin(self, rule: model.Rule) -> bool:
        """Whether a call from outside would gain enough by one."""
        if rule.pure or rule.result is model.NOTHING or not self.can_have_twin(rule):
            return False
        calls = self.outline(rule).calls
        return self._weight(rule) > _SMALL or any(
            self._weight(call.rule) > _SMALL for call in calls
        )

    def fits(self, rule: model.Rule | model.Table, in_loop: bool) -> bool:
        """Whether a call of it is better written in place."""
        if not isinstance(rule, model.Rule) or self._recaller.pays(rule):
            return False
        return self._has_room(rule, in_loop)

    def _has_room(self, rule: model.Rule, in_loop: bool) -> bool:
        if not self.can_have_twin(rule):
            return False
        room = _SMALL * (_IN_A_LOOP if in_loop and self._only_looks(rule) else 1)
        is_moved = rule.private and self._callers[rule] == 1  # rather than copied
        return not self.outline(rule).returns_from_loop and (is_moved or self._weight(rule) <= room)

    def set_apart(self, twin: model.Rule, expr: model.Expr, is_advice: bool) -> model.Expr:
        """Itself, or for a comprehension a call that has a twin of its own.

        That is for one that is worth remembering, unless its whole rule is; and for advice, which
        would otherwise run as it is written.
        """
        call = self._gathering(expr) if isinstance(expr, model.Comprehension) else None
        if not (call and isinstance(call.target, Gathering) and self.can_have_twin(call.target)):
            return expr
        pays = self._recaller.pays
        return call if is_advice or (pays(call.target) and not pays(twin)) else expr

    def _looks(self, rule: model.Rule) -> bool:
        """Whether it neither rolls nor chooses, so that one pass's work may serve the next."""
        acts = (isinstance(c, model.Choose) or model.is_random(c) for c, _, _ in _played(rule.body))
        return not any(acts) and all(self._only_looks(c.rule) for c in self.outline(rule).calls)

    def _weigh(self, rule: model.Rule) -> int:
        size, _, _, calls, _ = self.outline(rule)
        return size + sum(self._weight(call.rule) for call in calls if self._has_room(*call))


def _gathering(expr: model.Comprehension) -> model.Call:
    calls, variables = model.find(model.Call, expr), model.free_variables(expr)
    name = f"each_{identifier(calls[0].target.name)}" if calls else "each"
    rule = Gathering(expr.span, name, variables, result=expr.type, body=[Hand(expr.span, expr)])
    return model.Call(expr.span, expr.type, rule, [*map(local, variables)])


def _outline(rule: model.Rule) -> Outline:
    size, deepest, most_loops, returns = 0, 0, 0, False
    calls = []
    for code, depth, loops in _played(rule.body):
        size += _SIZES.get(type(code), 1)
        deepest, most_loops = max(deepest, depth), max(most_loops, loops)
        returns |= isinstance(code, model.Return) and loops > 0
        if isinstance(code, model.Call) and isinstance(code.target, model.Rule):
            calls.append(_Call(code.target, loops > 0))
    return Outline(size, deepest, most_loops, calls, returns)


def _played(body: Sequence[model.Statement]) -> Iterator[tuple[model.Code, int, int]]:
    """All that runs where nobody listens, with how deep it is, and in how many loops."""
    pending: list[tuple[model.Code, int, int]] = [(statement, 1, 0) for statement in body]
    while pending:
        code, depth, loops = pending.pop()
        if isinstance(code, model.Say | model.Step):
            continue
        yield code, depth, loops
        inside = model.children(code)
        match code:
            case model.For() | model.While():
                loops += 1
            case model.Comprehension():
                depth, loops = depth + len(code.clauses), loops + len(code.clauses)
            case model.If():
                depth += len(code.branches) - 1
            case model.Require():
                inside = [code.test]
            case model.Choose():
                inside = [part for part in inside if part is not code.prompt]
        pending += [(part, depth + 1, loops) for part in inside]
