"""Finds what a loop will not ask of a heap again, so that the heap can forget it.

These are guesses. A heap that is asked for what it has forgotten says so, and the plan is dropped.
"""

from __future__ import annotations

from collections.abc import Callable, Iterator, Sequence
from typing import NamedTuple

from rulewright import model
from rulewright.model import Expr, Statement, Variable
from rulewright.probability.ir.plans import Forgets, Window
from rulewright.probability.ir.routines import HEAP, Draw, Look, Op, Repeat, Rework
from rulewright.probability.ir.spread import NeedsWholePools

Hints = dict[Draw, Forgets | Window]


class _Line(NamedTuple):
    """An index: whether it rises or falls from pass to pass, and what is written to be added."""

    slope: int
    offset: int


def in_loop(loop: Repeat, is_needed: Callable[[Variable], object]) -> tuple[Hints, list[Rework]]:
    """For each look, what it forgets; then what is forgotten at the end of each pass."""
    body, hints, reworks = list(_within(loop.body)), Hints(), []
    for heap, draws in _looks_at(body).items():
        looks = [each.source for each in draws if isinstance(each.source, Look)]
        is_last, indexes = not is_needed(heap), [e.arguments[1] for e in looks if e.op is Op.INDEX]
        lines = [_line(each, body) for each in indexes]
        if is_last and all(map(_is_count, looks)):
            hints |= dict.fromkeys(draws, Forgets.AFTER_PASS if draws[1:] else Forgets.AT_ONCE)
            reworks += [Rework(loop.span, heap, None)] if draws[1:] else []
        elif is_last and len(lines) == len(looks) and (windows := _windows(lines)):
            if _is_read_once(draws[-1], loop):
                windows[-1] = windows[-1].moved_on()
            hints |= zip(draws, windows, strict=True)
        elif not all(line and not line.slope for line in lines) or (
            not is_last and any(_goes_by(each, loop) for each in looks)
        ):
            raise NeedsWholePools  # it would learn every face, and by a slower way
    return hints, reworks


def _within(body: Sequence[Statement]) -> Iterator[Statement]:
    for statement in body:
        yield statement
        if isinstance(statement, model.If):
            for block in statement.blocks:
                yield from _within(block)
        elif isinstance(statement, Repeat):
            yield from _within(statement.body)


def _looks_at(body: Sequence[Statement]) -> dict[Variable, list[Draw]]:
    """Each heap that comes from outside the body, and all that is done with it."""
    looks: dict[Variable, list[Draw]] = {}
    made: set[Variable] = set()
    for statement in body:
        if isinstance(statement, Draw) and isinstance(look := statement.source, Look):
            made.add(statement.variables[0])
            for heap in statement.variables[1:]:
                looks.setdefault(heap, []).append(statement)
            made.update(statement.variables if look.op is Op.PEEL else ())
        elif isinstance(statement, model.Let | Rework):
            made.add(statement.variable)
    return {heap: draws for heap, draws in looks.items() if heap.type is HEAP and heap not in made}


def _is_count(look: Look) -> bool:
    """A list counts if it goes by what equals something, which the next pass is apt to change."""
    if look.op is Op.LIST:
        tests = model.find(model.Binary, *look.arguments[1:])
        return any(each.operator in ("==", "!=") for each in tests)
    return look.op is Op.COUNT


def _goes_by(look: Look, loop: Repeat) -> bool:
    """Whether it picks out items by the loop's own variable."""
    return (_is_count(look) or look.op is Op.CALL) and _reads_counter(look, loop)


def _reads_counter(look: Look, loop: Repeat) -> bool:
    first = loop.body[0]
    return isinstance(first, model.Let) and first.variable in model.free_variables(*look.arguments)


def _windows(lines: Sequence[_Line | None]) -> list[Window]:
    known = [each for each in lines if each]
    offsets = [each.offset for each in known]
    if len(known) == len(lines) and all(each.slope > 0 for each in known):
        return [Window(min(offsets) - offset, None, moves=True) for offset in offsets]
    if len(known) == len(lines) and all(each.slope < 0 for each in known):
        return [Window(None, max(offsets) - offset, moves=True) for offset in offsets]
    return []


def _is_read_once(draw: Draw, loop: Repeat) -> bool:
    """Whether it is made once in a pass at most, and each pass has another index."""
    assert isinstance(draw.source, Look)
    inner = (each for each in _within(loop.body) if isinstance(each, Repeat))
    return _reads_counter(draw.source, loop) and not any(draw in _within(e.body) for e in inner)


def _line(index: Expr, body: Sequence[Statement]) -> _Line | None:
    match index:
        case model.Literal(value=int(offset)):
            return _Line(0, offset)
        case model.Binary(operator="+" | "-"):
            left, right = _line(index.left, body), _line(index.right, body)
            sign = 1 if index.operator == "+" else -1
            return (
                left and right and _Line(*(a + sign * b for a, b in zip(left, right, strict=True)))
            )
        case model.Local(variable=variable):
            changes = [each for each in body if _changed_by(each) is variable]
            match changes:
                case [model.Let(value=value)]:
                    return _line(value, body)
                case [_, *_]:
                    steps = {_step(each) for each in changes}
                    return _Line(steps.pop(), 0) if steps in ({1}, {-1}) else None
    read = set(model.free_variables(index))
    return None if any(_changed_by(each) in read for each in body) else _Line(0, 0)


def _changed_by(statement: Statement) -> Variable | None:
    if isinstance(statement, model.Assign):
        return model.root_of(statement.target)
    if isinstance(statement, Draw):
        return statement.variables[0]
    return statement.variable if isinstance(statement, model.Let) else None


def _step(statement: Statement) -> int:
    """1 if it counts up, and -1 if it counts down."""
    match statement:
        case model.Assign(
            target=model.Local(variable=counter),
            value=model.Binary(
                operator="+" | "-" as sign, left=model.Local() as old, right=model.Literal(value=1)
            ),
        ) if old.variable is counter:
            return 1 if sign == "+" else -1
    return 0
