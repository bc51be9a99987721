"""Finds which variables a twin will still read, and drops the lines that lead to none."""

from __future__ import annotations

from collections.abc import Callable
from typing import assert_never

from rulewright.emit.twins.residue import (
    Add,
    Count,
    Exit,
    Fail,
    Fork,
    Jump,
    Line,
    Loop,
    Set,
    expressions,
    is_harmless,
    operands,
    reads,
)
from rulewright.model import Binary, Expr, Variable

Live = frozenset[Variable]
Witness = Callable[[Set | Loop, Live], None]  # of each line that sets, and what is live after that


def sweep(lines: list[Line], witness: Witness | None = None) -> None:
    """The first sweep only learns what each loop carries from one pass to the next."""
    sweeper = _Sweeper()
    sweeper.block(lines, frozenset(), frozenset())
    sweeper.is_final, sweeper.witness = True, witness
    sweeper.block(lines, frozenset(), frozenset())


class _Sweeper:
    def __init__(self) -> None:
        self.is_final = False
        self.witness: Witness | None = None
        self._heads: dict[Loop, Live] = {}  # what is live as each pass begins

    def block(self, lines: list[Line], live: Live, jumped: Live) -> tuple[Live, bool]:
        """What is live before them, given what is after them and after the loop around them.

        Also whether any of them is needed.
        """
        kept = []
        for line in reversed(lines):
            if (before := self._line(line, live, jumped)) is not None:
                live = before
                kept.append(line)
        if self.is_final:
            lines[:] = reversed(kept)
        return live, bool(kept)

    def _line(self, line: Line, live: Live, jumped: Live) -> Live | None:
        """None if it is not needed."""
        own = expressions(line)
        read, harmless = frozenset(reads(*own)), all(map(is_harmless, own))
        match line:
            case Set():
                if harmless and live.isdisjoint(line.targets):
                    return None
                if self.witness:
                    self.witness(line, live)
                return live.difference(line.targets) | read
            case Add():
                return None if harmless and line.items not in live else live | read | {line.items}
            case Fork():
                then, first_acts = self.block(line.then, live, jumped)
                otherwise, second_acts = self.block(line.otherwise, live, jumped)
                is_needed = first_acts or second_acts or not _only_compares(line.test)
                return then | otherwise | read if is_needed else None
            case Loop():
                head, acts = self._loop(line, live)
                return head | read if acts or not (line.gathers and harmless) else None
            case Count():
                return live
            case Jump():
                return jumped
            case Exit() | Fail():
                return read
            case _:
                assert_never(line)

    def _loop(self, loop: Loop, after: Live) -> tuple[Live, bool]:
        head = self._heads.get(loop, frozenset()) | (after if loop.items else frozenset())
        while True:
            start, acts = self.block(loop.body, head, after)
            if (again := start - {loop.variable}) <= head:
                break
            head |= again
        if self.witness and loop.variable:
            self.witness(loop, start)
        self._heads[loop] = head
        return head, acts


def _only_compares(test: Expr) -> bool:
    """Comparing values of kinds can fail only by a limit, which a twin that does less is spared."""
    is_equality = isinstance(test, Binary) and test.operator in ("==", "!=")
    return all(map(is_harmless, operands(test) if is_equality else [test]))
