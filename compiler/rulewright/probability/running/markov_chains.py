"""Where a Markov chain ends up. States are numbered from 0, which is the start.

A state's row has the weight of each state that can come next. An end has no row.
"""

from __future__ import annotations

from collections.abc import Callable, Iterator, Sequence
from math import gcd

from rulewright.probability.ir.spread import Budget, Weight, require_printable

Row = dict[int, Weight]

NOWHERE = -1  # the end of whatever never reaches another

_THRESHOLDS = [10.0**-power for power in range(3, 16, 2)]
_SHARE_OF_WORK = 0.9  # the rest is for whatever follows the loop
_MOST_ROUNDS = 50_000  # at one threshold, in case what is left goes round for ever


def solved(rows: list[Row | None], ranks: Sequence[int], budget: Budget) -> tuple[Row, int]:
    """The exact weight of each end, and their denominator.

    Among states that lead to each other, those of lower rank are eliminated first.
    """
    order: list[int] = []
    for component in reversed(list(_components(rows))):
        if component[1:] or component[0] in (rows[component[0]] or ()):
            component.sort(key=ranks.__getitem__)
            _untangle(rows, component, budget)
        order += component
    # All weights share one denominator, which grows only when a state's weight won't divide.
    weights, denominator = {0: 1}, 1
    for state in order:
        if (row := rows[state]) is None or state not in weights:
            continue
        weight, total = weights.pop(state), sum(row.values())
        share, remainder = divmod(weight, total)
        if remainder:
            factor = total // gcd(remainder, total)
            weights = {each: held * factor for each, held in weights.items()}
            share, denominator = weight * factor // total, denominator * factor
            budget.spend(len(weights) / 20)
            require_printable(denominator)
        for target, ways in row.items():
            weights[target] = weights.get(target, 0) + share * ways
    return weights, denominator


def _untangle(rows: list[Row | None], component: list[int], budget: Budget) -> None:
    """Rewrite the rows so that no state leads to itself, or to an earlier one of the component."""
    open_rows = {state: row for state in component if (row := rows[state]) is not None}
    sources: dict[int, set[int]] = {state: set() for state in open_rows}
    for state, row in open_rows.items():
        for target in row.keys() & sources.keys():
            sources[target].add(state)
    for state in component if open_rows else ():
        row = open_rows.pop(state)
        row.pop(state, None)
        if not row:
            row[NOWHERE] = 1
        total, inside = sum(row.values()), [target for target in row if target in open_rows]
        require_printable(total)
        for source in sources[state]:
            if (before := open_rows.get(source)) is not None:
                budget.spend((len(before) + len(row)) * (0.1 + total.bit_length() / 1000))
                _bypass(before, before.pop(state), row, total)
                for target in inside:
                    sources[target].add(source)


def _bypass(row: Row, weight: int, onward: Row, total: int) -> None:
    """Share out a weight that led to some state among the states that it leads to."""
    common = gcd(weight, total)
    weight, total = weight // common, total // common
    if total > 1:
        for target in row:
            row[target] *= total
    for target, ways in onward.items():
        row[target] = row.get(target, 0) + weight * ways
    if (common := gcd(*row.values())) > 1:
        for target in row:
            row[target] //= common


def _components(rows: Sequence[Row | None]) -> Iterator[list[int]]:
    """Tarjan's strongly connected components, each after all that it leads to; no ends."""
    done = len(rows) + 1
    # The earliest place on the stack that each is known to lead to.
    low = [done if row is None else 0 for row in rows]
    low[0], stack = 1, [0]
    walk = [(0, 1, iter(rows[0] or ()))]
    while walk:
        state, place, targets = walk[-1]
        for target in targets:
            if not low[target]:
                stack.append(target)
                low[target] = len(stack)
                walk.append((target, len(stack), iter(rows[target] or ())))
                break
            if low[target] < low[state]:
                low[state] = low[target]
        else:
            walk.pop()
            if low[state] < place:
                low[walk[-1][0]] = min(low[walk[-1][0]], low[state])
                continue
            component, stack[place - 1 :] = stack[place - 1 :], []
            for member in component:
                low[member] = done
            yield component


def approached(row_of: Callable[[int], Row | None], budget: Budget) -> Row:
    """The chance of being in each state, once nearly all of it has come to the ends.

    Likelier states are followed first, so the chain may have no end of them, and the answer
    is the best that the budget allows.
    """
    waiting: Row = {0: 1.0}
    with budget.at_most(_SHARE_OF_WORK):
        for threshold in _THRESHOLDS:
            ready = [state for state, chance in waiting.items() if chance >= threshold]
            for _ in range(_MOST_ROUNDS):
                reached: Row = {}
                for state in ready:
                    if (row := row_of(state)) is None:
                        continue
                    budget.spend(0.2 + len(row) / 20)
                    chance = waiting.pop(state)
                    for target, share in row.items():
                        waiting[target] = waiting.get(target, 0.0) + chance * share
                    reached |= row
                if not (ready := [each for each in reached if waiting.get(each, 0) >= threshold]):
                    break
    return waiting
