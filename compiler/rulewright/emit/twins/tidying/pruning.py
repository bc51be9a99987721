"""Puts a value that is read just once where it is read, so that only that path works it out."""

from __future__ import annotations

from collections import Counter
from typing import TypeGuard

from rulewright import model
from rulewright.emit.twins.folding import folded
from rulewright.emit.twins.residue import (
    SAME,
    Fork,
    Line,
    Loop,
    Raw,
    Set,
    blocks,
    every_line,
    expressions,
    is_concatenation,
    is_harmless,
    parts_of,
    reads,
    replaced,
    rewrite,
    written,
)
from rulewright.model import Expr, Variable

_MOST_PARTS = 14  # of a value that is moved, so that no line grows long


def prune(lines: list[Line]) -> None:
    _shorten_forks(lines)
    _Mover(lines).block(lines, {})


def _shorten_forks(lines: list[Line]) -> None:
    """One that only picks between two values becomes an expression."""
    for place, line in enumerate(lines):
        for inner in blocks(line):
            _shorten_forks(inner)
        if isinstance(line, Fork) and (shorter := _as_expression(line)):
            lines[place] = shorter


def _as_expression(fork: Fork) -> Set | None:
    match fork.then, fork.otherwise:
        case [Set(targets=[target], values=[then])], [Set(targets=[other], values=[otherwise])]:
            # A mere copy may be saved by a shared name.
            is_fit = all(
                is_harmless(e) and not isinstance(e, model.Local) for e in (then, otherwise)
            )
            if target is other and is_fit and _size(fork.test, then, otherwise) <= 2 * _MOST_PARTS:
                value = model.Conditional(then.span, target.type, fork.test, then, otherwise)
                return Set([target], [folded(value)], visit=fork.visit, place=fork.place)
    return None


class _Mover:
    def __init__(self, lines: list[Line]) -> None:
        self._reads, self._sets = Counter[Variable](), Counter[Variable]()
        for line in every_line(lines):
            own = expressions(line)
            self._reads.update(reads(*own))
            repeated = (part for expr in own for part in parts_of(expr) if _repeats_a_part(part))
            self._reads.update(reads(*repeated, line.items if isinstance(line, Loop) else None))
            self._sets.update(written(line))
        self._moved: set[Line] = set()

    def block(self, lines: list[Line], waiting: dict[Variable, Set]) -> None:
        waiting, last = dict(waiting), None
        for line in lines:
            ready = waiting
            if last and _leads_into(last, line):
                ready = waiting | {last.targets[0]: last}
            self._move_into(line, ready)
            for inner in blocks(line):
                self.block(inner, {} if isinstance(line, Loop) else waiting)
            last = line if isinstance(line, Set) and self._is_movable(line) else None
            if last and is_harmless(last.values[0]):
                waiting[last.targets[0]] = last
        lines[:] = [line for line in lines if line not in self._moved]

    def _is_movable(self, line: Set) -> bool:
        match line:
            case Set(targets=[target], values=[value]) if not isinstance(value, model.Literal):
                is_once = self._reads[target] == self._sets[target] == 1
                return is_once and _size(value) <= _MOST_PARTS
        return False

    def _move_into(self, line: Line, ready: dict[Variable, Set]) -> None:
        def moved(part: Expr) -> Expr | None:
            if not isinstance(part, model.Local) or part.variable not in ready:
                return None
            self._moved.add(ready[part.variable])
            (value,) = ready[part.variable].values
            # The emitter goes by the form of a list, where the rule had only a name.
            is_alike = value.type == part.type and not isinstance(value, model.Range)
            return value if is_alike else Raw(part.span, part.type, SAME, [value], True)

        if not ready.keys().isdisjoint(reads(*expressions(line))):
            rewrite(line, lambda expr: replaced(expr, moved))


def _leads_into(earlier: Set, line: Line) -> bool:
    """Whether what may act or fail can still be moved, as the next line reads it first."""
    (value,), own = earlier.values, expressions(line)
    if isinstance(value, model.Index) or is_concatenation(value):
        return False  # as a line of its own, `printing` writes it without a call
    return earlier.place is line.place and bool(own) and _first_read(own[0]) is earlier.targets[0]


def _repeats_a_part(part: model.Code) -> TypeGuard[Expr]:
    """Whether it reads a variable more often than it names it."""
    if isinstance(part, Raw):
        return part.template.count("{") > len(part.parts)
    is_bounded = isinstance(part, model.Convert) and isinstance(part.type, model.IntRange)
    return is_bounded or isinstance(part, model.Comprehension)


def _first_read(expr: Expr) -> Variable | None:
    """The variable that it surely reads before it does anything else."""
    match expr:
        case model.Local():
            return expr.variable
        case model.Binary(left=first) if expr.operator != "in":
            return _first_read(first)
        case model.Unary(operand=first) | model.Get(owner=first) | model.Conditional(test=first):
            return _first_read(first)
        case model.Convert(value=first):
            return _first_read(first)
    return None


def _size(*exprs: Expr) -> int:
    return sum(len(parts_of(expr)) for expr in exprs)
