"""Makes less of a value when less of it is ever read."""

from __future__ import annotations

from collections import Counter, defaultdict

from rulewright import model
from rulewright.emit.speed.pools import pair_of
from rulewright.emit.twins.residue import (
    SORTED,
    Line,
    Raw,
    Set,
    all_parts,
    every_line,
    expressions,
    is_harmless,
    reads,
    replaced,
    rewrite,
)
from rulewright.model import BOOL, INT, Expr, Function, Variable
from rulewright.model.building import local


def lighten(lines: list[Line]) -> None:
    everything = [*every_line(lines)]
    parts = [*all_parts(lines)]
    counts = Counter(part.variable for part in parts if isinstance(part, model.Local))
    sets = [line for line in everything if isinstance(line, Set) and len(line.targets) == 1]
    glanced = _only_glanced_at(parts, counts, sets)
    for line in sets:
        if line.targets[0] in glanced:
            line.values = [_for_a_glance(line.values[0])]
    _shorten_rolls(everything, parts, counts, sets)


def _only_glanced_at(
    parts: list[model.Code], counts: Counter[Variable], sets: list[Set]
) -> set[Variable]:
    """Whether directly, or by way of other variables."""
    slight = Counter(e.variable for e in map(_glance, parts) if isinstance(e, model.Local))
    copies: dict[Variable, list[Variable]] = defaultdict(list)
    for line in sets:
        if isinstance(line.values[0], model.Local):
            copies[line.values[0].variable] += line.targets
    found = {v for v in counts if counts[v] == slight[v] + len(copies[v])}
    while lost := {v for v in found if not found.issuperset(copies[v])}:
        found -= lost
    return found


def _glance(part: model.Code) -> Expr | None:
    """What it reads, if it asks only how long that is, or whether it is there."""
    match part:
        case model.Builtin(function=Function.LEN, arguments=[items]):
            return items if isinstance(items.type, model.ListType) else None
        case model.Binary(operator="==" | "!=", right=model.Literal(value=None)):
            return part.left
    return None


def _for_a_glance(value: Expr) -> Expr:
    match value:
        case Raw(template=template, parts=[items, keys]) if template == SORTED:
            return items if is_harmless(keys) else value
        case model.Text() if is_harmless(value):
            return model.Literal(value.span, model.TEXT, "")
    return value


def _shorten_rolls(
    lines: list[Line], parts: list[model.Code], counts: Counter[Variable], sets: list[Set]
) -> None:
    """A roll makes no pool where only its total is read, nor does a pair of dice."""
    given = Counter(v for line in lines if isinstance(line, Set) for v in line.targets)
    totalled = Counter(filter(None, map(_totalled, parts)))
    compared = Counter(filter(None, map(_compared, parts)))
    faces: dict[Variable, list[Variable]] = {}
    for line in sets:
        (pool,), (roll,) = line.targets, line.values
        if not isinstance(roll, model.Roll) or given[pool] > 1:
            continue
        if counts[pool] == totalled[pool]:
            line.targets = faces[pool] = [Variable(pool.span, pool.name, INT)]
            line.values = [model.Convert(roll.span, INT, roll)]
        elif counts[pool] == totalled[pool] + compared[pool] and (sides := pair_of(roll)):
            line.targets = faces[pool] = [
                Variable(pool.span, f"{pool.name}_{e}", INT) for e in "ab"
            ]
            line.values = [Raw(roll.span, model.INTS, f"table._pair({sides})", [], acts=True)]

    def shortened(part: Expr) -> Expr | None:
        if (pool := _totalled(part) or _compared(part)) not in faces:
            return None
        first, *second = map(local, faces[pool])
        sign, type_ = ("+", INT) if _totalled(part) else ("==", BOOL)
        return model.Binary(part.span, type_, sign, first, second[0]) if second else first

    for each in lines:
        if not faces.keys().isdisjoint(reads(*expressions(each))):
            rewrite(each, lambda expr: replaced(expr, shortened))


def _totalled(part: model.Code) -> Variable | None:
    match part:
        case model.Convert(type=model.INT, value=model.Local(type=model.POOL, variable=pool)):
            return pool
    return None


def _compared(part: model.Code) -> Variable | None:
    match part:
        case model.Builtin(function=Function.DOUBLES, arguments=[model.Local(variable=pool)]):
            return pool
    return None
