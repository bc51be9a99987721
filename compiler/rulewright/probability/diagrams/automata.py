"""Runs a loop as a table of moves between a few states, if the moves can be made in any order.

So it is with a loop that keeps the best so far, however its test is written. If a tie goes to
whichever came first, the best is still known, though not what came with it.
"""

from __future__ import annotations

from collections.abc import Callable, Iterable, Sequence
from itertools import combinations
from operator import itemgetter
from typing import Any

from rulewright.probability.diagrams.compounds import (
    Compounds,
    Entry,
    Fields,
    Items,
    Unsettled,
    Value,
    is_flat,
)
from rulewright.probability.diagrams.diagram import (
    Diagram,
    Flat,
    Level,
    Source,
    leaves_of,
    of_level,
    reduced,
)

_Pass = Callable[[Entry, list[Value]], list[Value]]  # gives the variables' new values

_ROUNDS = 4  # in which every state has to turn up
_MOST_STATES = 400
_LAST = (2**62,)  # a rank after any roll's


def ended(of: Compounds, start: list[Value], items: Items, run: _Pass) -> Any:
    """The variables' values after a pass for each item, or None if there are too many states."""
    entries = items.entries
    if not all(is_flat(each) for each in _parts(start)) or any(
        isinstance(each, Fields) and each.dealt for each in start
    ):
        return None
    first = of.apply(_row, *_parts(start))
    states = dict.fromkeys(leaves_of(first))
    for _ in range(_ROUNDS):
        if len(states) > _MOST_STATES or not all(type(e) in (int, bool) for s in states for e in s):
            return None
        level = Level(Source(0), _LAST, [()] * len(states), [1] * len(states))
        before = _shaped([of_level(level, part) for part in _columns(states)], start)
        moves = []
        for entry in entries:
            after = [
                of.fields(new, old.kind) if isinstance(old, Fields) else new
                for new, old in zip(run(entry, before), start, strict=True)
            ]
            if None in after or not all(map(is_flat, _parts(after))):
                return None
            move = _as_moves(of, of.apply(_row, *_parts(after)), level)
            moves.append(of.apply(lambda move, times: move if times else (), move, entry[1]))
        every = {move for each in moves for move in leaves_of(each) if move}
        found = dict.fromkeys([*states, *(state for move in every for state in move)])
        if len(found) == len(states):
            break
        states = found
    else:
        return None
    places = {state: at for at, state in enumerate(states)}
    tables = {move: tuple([places[state] for state in move]) for move in every}
    of.space.budget.spend(len(tables) ** 2 * (0.2 + len(places) / 150))
    commutes = _commute({*tables.values()})
    settled = [commutes or _commutes_alone(part, tables.values()) for part in _columns(states)]
    if not any(settled):
        return None
    rows = [
        (of.apply(lambda move, times: _Power(tables.get(move, ()), times), move, times),)
        for move, (_, times) in zip(moves, entries, strict=True)
    ]
    last = of.space.folded(lambda at, power: power(at), of.apply(places.get, first), rows)
    ends = [
        of.apply(part.__getitem__, last) if is_settled else Unsettled(items.shuffled, part[0])
        for part, is_settled in zip(_columns(states), settled, strict=True)
    ]
    return _shaped(ends, start)


class _Power:
    """A move that is made so many times."""

    def __init__(self, table: tuple[int, ...], times: int) -> None:
        self._table, self._times = table, times

    def __call__(self, at: int) -> int:
        for _ in range(self._times):
            if at == (at := self._table[at]):
                break
        return at


def _columns(states: Iterable[tuple[Any, ...]]) -> list[list[Any]]:
    return [[*each] for each in zip(*states, strict=True)]


def _commutes_alone(part: list[Any], tables: Iterable[tuple[int, ...]]) -> bool:
    """Whether the moves change this part of a state by nothing but itself, and in any order."""
    places = {value: at for at, value in enumerate(dict.fromkeys(part))}
    own = set()
    for table in tables:
        changes = sorted(
            {(places[old], places[part[at]]) for old, at in zip(part, table, strict=True)}
        )
        if len(changes) > len(places):
            return False
        own.add(tuple([new for _, new in changes]))
    return _commute(own)


def _commute(tables: set[tuple[int, ...]]) -> bool:
    moves = [(table, itemgetter(*table)) for table in tables]
    return all(first(b) == second(a) for (a, first), (b, second) in combinations(moves, 2))


def _as_moves(of: Compounds, after: Flat, level: Level) -> Flat:
    """With the last level taken into the leaves, each of which has the state after each state."""
    if type(after) is not Diagram or after.levels[-1] is not level:
        return of.apply(lambda state: (state,) * level.width, after)
    moves = [tuple([after.leaves[at] for at in row]) for row in after.layers[-1]]
    return reduced(after.levels[:-1], after.layers[:-1], moves)


def _row(*parts: object) -> tuple[object, ...]:
    return parts


def _parts(values: Sequence[Value]) -> list[Value]:
    return [
        part
        for each in values
        for part in (map(each.values.get, each.kind.stored) if isinstance(each, Fields) else [each])
    ]


def _shaped(values: list[Value], like: Sequence[Value]) -> list[Value]:
    parts = iter(values)
    return [
        Fields(each.kind, {field: next(parts) for field in each.kind.stored})
        if isinstance(each, Fields)
        else next(parts)
        for each in like
    ]
