"""Has a loop work out just once, when it first comes to them, the lines that every pass repeats."""

from __future__ import annotations

from collections import Counter
from collections.abc import Callable, Iterator, Sequence
from itertools import groupby

from rulewright import model
from rulewright.emit.twins.residue import (
    Count,
    Exit,
    Fork,
    Jump,
    Line,
    Loop,
    Raw,
    Set,
    all_parts,
    blocks,
    every_line,
    expressions,
    parts_of,
    reads,
    written,
)
from rulewright.model import BOOL, Variable
from rulewright.model.building import local

_WORTH_A_TEST = 12  # parts
_CALL = 15  # parts that take as long as one


def remember_invariants(lines: list[Line]) -> None:
    writes = Counter(variable for line in every_line(lines) for variable in written(line))
    _within(lines, writes)


def _within(lines: list[Line], writes: Counter[Variable]) -> None:
    result: list[Line] = []
    for line in lines:
        if isinstance(line, Loop) and line.repeats:
            runs = [
                (block, run) for block, run in _runs(line, writes) if _cost(run) > _WORTH_A_TEST
            ]
            for block, run in runs:
                result += _remember(block, run, writes)
        for inner in blocks(line):
            _within(inner, writes)
        result.append(line)
    lines[:] = result


def _runs(loop: Loop, writes: Counter[Variable]) -> list[tuple[list[Line], list[Line]]]:
    """Stretches that read nothing that a pass changes, and alone write what they write."""
    inside = {variable for line in every_line([loop]) for variable in written(line)}
    varying, touched = {*written(loop)}, dict[Line, set[Variable] | None]()
    _survey(loop.body, touched)

    def is_steady(line: Line) -> bool:
        return (variables := touched[line]) is not None and varying.isdisjoint(variables)

    while True:
        runs, steady = [*_stretches(loop.body, is_steady)], set[Variable]()
        for _, run in runs:
            own = Counter(variable for line in every_line(run) for variable in written(line))
            steady |= {variable for variable in own if own[variable] == writes[variable]}
        if inside - steady <= varying:
            return runs
        varying |= inside - steady


def _survey(lines: list[Line], touched: dict[Line, set[Variable] | None]) -> None:
    """Notes what each line reads and writes, or None if it may not be left out of a pass."""
    for line in lines:
        own, inner = expressions(line), [each for block in blocks(line) for each in block]
        _survey(inner, touched)
        found = [variables for each in inner if (variables := touched[each]) is not None]
        acts = any(_acts(part) for expr in own for part in parts_of(expr))
        is_needed = acts or len(found) < len(inner) or isinstance(line, Jump | Exit | Count)
        touched[line] = None if is_needed else {*reads(*own), *written(line)}.union(*found)


def _stretches(
    lines: list[Line], is_steady: Callable[[Line], bool]
) -> Iterator[tuple[list[Line], list[Line]]]:
    for holds, group in groupby(lines, is_steady):
        if holds:
            yield lines, [*group]
        else:
            for inner in (inner for line in group for inner in blocks(line)):
                yield from _stretches(inner, is_steady)


def _acts(part: model.Code) -> bool:
    """A call may take any number of steps, which are counted each time."""
    if isinstance(part, Raw):
        return part.acts
    return model.is_random(part) or isinstance(part, model.Choose | model.Call)


def _cost(lines: Sequence[Line]) -> int:
    """About as many parts as one way through them has."""
    cost = 0
    for line in lines:
        for part in model.walk(*expressions(line)):
            cost += _CALL if _is_call(part) else 1
        if isinstance(line, Fork):
            cost += sum(map(_cost, blocks(line))) // 2
        elif isinstance(line, Loop):
            cost += 3 * _cost(line.body)
    return cost


def _is_call(part: model.Code) -> bool:
    match part:
        case Raw():
            return "(" in part.template
        case model.Binary(operator="in"):
            return not isinstance(part.right, model.Range)
    return isinstance(part, model.Index | model.Build | model.Modified)


def _remember(block: list[Line], run: list[Line], writes: Counter[Variable]) -> list[Line]:
    """Gives the lines for before the loop."""
    kept = [*dict.fromkeys(variable for line in every_line(run) for variable in written(line))]
    span = next(all_parts(run)).span
    is_new = Variable(span, "is_first", BOOL)
    start = block.index(run[0])
    done = Set([is_new], [model.Literal(span, BOOL, False)])
    block[start : start + len(run)] = [Fork(local(is_new), [*run, done], [])]
    writes.update([is_new, is_new, *kept])
    return [Set([is_new], [model.Literal(span, BOOL, True)]), Set(kept, [])]
