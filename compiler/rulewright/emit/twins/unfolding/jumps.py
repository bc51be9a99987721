"""Turns the returns of a rule that is written in place into Python, which has no `goto`."""

from __future__ import annotations

from collections.abc import Sequence
from dataclasses import replace

from rulewright.emit.twins.residue import Fork, Jump, Line, Loop, ends

_MOST_NESTED = 8


def without_jumps(lines: list[Line]) -> list[Line]:
    """Each `Jump` goes to the end of these lines: by `else` if it can, or else by a loop."""
    nested = _nested(lines, _MOST_NESTED)
    return [Loop(lines, repeats=False)] if nested is None else nested


def _nested(lines: Sequence[Line], room: int) -> list[Line] | None:
    for place, line in enumerate(lines):
        if isinstance(line, Jump):
            return [*lines[:place]]
        if isinstance(line, Fork) and _jumps([line]):
            arms, rest = (line.then, line.otherwise), lines[place + 1 :]
            if not room or (rest and not any(map(ends, arms))):
                return None
            then, otherwise = (_nested(a if ends(a) else [*a, *rest], room - 1) for a in arms)
            if then is None or otherwise is None:
                return None
            return [*lines[:place], replace(line, then=then, otherwise=otherwise)]
    return [*lines]


def _jumps(lines: Sequence[Line]) -> bool:
    return any(
        isinstance(line, Jump) or (isinstance(line, Fork) and _jumps(line.then + line.otherwise))
        for line in lines
    )
