"""Folds values that each depend on one level, in a single pass down those levels."""

from __future__ import annotations

from bisect import bisect_right
from collections.abc import Callable, Hashable, Sequence
from itertools import repeat
from typing import Any

from rulewright.probability.diagrams.diagram import (
    Diagram,
    Flat,
    Layer,
    Level,
    leaves_of,
    most_taken,
    reduced,
)
from rulewright.probability.ir.spread import Budget

Row = Sequence[Flat]  # what one step is given, besides the state
_STEPS_TO_A_UNIT = 4
_COST_OF_A_LAYER = 4


def by_level(start: Flat, rows: Sequence[Row]) -> dict[Level, list[Row]] | None:
    """Unless a row depends on several levels, or on one that is no lower than those before it."""
    groups: dict[Level, list[Row]] = {}
    last = start.levels[-1] if type(start) is Diagram else None
    for row in rows:
        levels = {level for each in row if type(each) is Diagram for level in each.levels}
        if not levels or levels == {last}:
            if last not in groups:
                return None
        elif len(levels) > 1 or (last and last.rank > next(iter(levels)).rank):
            return None
        else:
            (last,) = levels
        assert last
        groups.setdefault(last, []).append(row)
    return groups


def swept(
    step: Callable[..., Hashable], start: Flat, groups: dict[Level, list[Row]], budget: Budget
) -> Flat:
    """There is a node for each state. No step is made on a path that takes too many items."""
    levels, layers = ([*start.levels], [*start.layers]) if type(start) is Diagram else ([], [])
    states, block = dict.fromkeys(leaves_of(start), 0), None  # with the fewest items taken
    most = most_taken([*groups])
    for level, rows in groups.items():
        if block != (block := level.rank[0]):
            states = dict.fromkeys(states, 0)
        edges = len(states) * level.width
        budget.spend(_COST_OF_A_LAYER + edges * len(rows) / _STEPS_TO_A_UNIT)
        budget.hold(edges / 4)
        given = [*zip(*[_by_option(row, level) for row in rows], strict=True)]
        options = [*zip(given, level.taken, strict=True)]
        found: dict[Hashable, list[int]] = {}  # its number, and the fewest items taken
        layer: Layer = []
        for before, taken in states.items():
            children = []
            for steps, more in options[: bisect_right(level.taken, most[block] - taken)]:
                state = before
                for operands in steps:
                    state = step(state, *operands)
                if (known := found.get(state)) is None:
                    known = found[state] = [len(found), taken + more]
                elif taken + more < known[1]:
                    known[1] = taken + more
                children.append(known[0])
            layer.append((*children, *children[-1:] * (level.width - len(children))))
        levels.append(level)
        layers.append(layer)
        states = {state: taken for state, (_, taken) in found.items()}
    return reduced(levels, layers, [*states], is_new=True)


def _by_option(row: Row, level: Level) -> list[tuple[Any, ...]]:
    columns = [
        map(each.leaves.__getitem__, each.layers[0][0])
        if type(each) is Diagram
        else repeat(each, level.width)
        for each in row
    ]
    return [*zip(*columns, strict=True)]
