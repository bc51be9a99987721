"""Types the built-in functions."""

from __future__ import annotations

from collections.abc import Callable

from rulewright import model
from rulewright.check.expressions.arguments import match_arguments
from rulewright.check.scoping.conversion import common, describe, is_numeric, is_scale, widened
from rulewright.check.scoping.labels import needs_hint
from rulewright.check.scoping.scope import Scope
from rulewright.diagnostics import Code, quoted
from rulewright.model import (
    BOOL,
    DICE,
    INT,
    NOTHING,
    NUMBER,
    POOL,
    TEXT,
    UNKNOWN,
    Expr,
    ListType,
    Type,
)
from rulewright.syntax import tree

_Typed = tuple[Type, list[Expr]]
_Checker = Callable[[Scope, list[tree.Expr], Type | None], _Typed]
_INTS = ListType(INT)


def check_builtin(scope: Scope, node: tree.Call, hint: Type | None) -> Expr:
    world, name = scope.world, node.name.text
    written, checker = BUILTINS[name]
    names = written.split()
    if name in ("min", "max") and len(node.arguments) > 1:
        names = [f"value_{place}" for place in range(len(node.arguments))]
    slots = [model.Variable(node.span, each.rstrip("?"), UNKNOWN) for each in names]
    before = world.faults
    given = match_arguments(scope, f"`{name}`", slots, node.arguments)
    if world.faults > before:
        return world.invalid(node.span)
    needed = (slot for slot in slots if f"{slot.name}?" not in names)
    if missing := [slot.name for slot in needed if slot not in given]:
        message = f"`{name}` needs its {quoted(missing, 'and')}."
        return world.error(Code.ARGUMENTS, node.span, message)
    if name in ("chance", "mean"):
        return _odds(scope, node, checker)
    if name == "reroll":
        scope.rolls(node.span, "A reroll")
    type_, arguments = checker(scope, list(given.values()), hint)
    return model.Builtin(node.span, type_, name, arguments)


def _odds(scope: Scope, node: tree.Call, checker: _Checker) -> Expr:
    name = node.name.text
    if not scope.may_ask_odds:
        message = f"`{name}` belongs in an example, a measure or the prose of a declaration."
        return scope.world.error(Code.MISPLACED, node.span, message)
    inner = scope.inner()
    inner.may_roll, inner.may_ask_odds, inner.owner = True, False, None
    type_, (value,) = checker(inner, [node.arguments[0].value], None)
    return model.Odds(node.span, type_, name, value)


def _fixed(result: Type, *parameters: Type) -> _Checker:
    def check(scope: Scope, nodes: list[tree.Expr], hint: Type | None) -> _Typed:
        return result, [scope.check(*pair) for pair in zip(nodes, parameters, strict=False)]

    return check


def _number_type(exprs: list[Expr]) -> Type:
    return NUMBER if any(model.innermost(expr.type) is NUMBER for expr in exprs) else INT


def _numbers(scope: Scope, nodes: list[tree.Expr], hint: Type | None) -> _Typed:
    """The result is on a scale if every argument is."""
    scale = hint if is_scale(hint) else None
    found = {}
    for node in sorted(nodes, key=lambda node: needs_hint(scope, node)):
        found[node] = scope.infer(node, scale if needs_hint(scope, node) else None)
        scale = found[node].type if is_scale(found[node].type) else scale
    exprs = [found[node] for node in nodes]
    types = {expr.type for expr in exprs}
    type_ = types.pop() if len(types) == 1 and is_scale(*types) else _number_type(exprs)
    return type_, [scope.convert(expr, type_) for expr in exprs]


def _absolute(scope: Scope, nodes: list[tree.Expr], hint: Type | None) -> _Typed:
    value = scope.infer(nodes[0])
    type_ = _number_type([value])
    return type_, [scope.convert(value, type_)]


def _extreme(scope: Scope, nodes: list[tree.Expr], hint: Type | None) -> _Typed:
    if len(nodes) > 1:
        return _numbers(scope, nodes, hint)
    items = scope.infer(nodes[0])
    item = model.innermost(items.type)
    type_ = item if is_scale(item) else _number_type([items])
    return type_, [scope.convert(items, ListType(type_))]


def _sum(scope: Scope, nodes: list[tree.Expr], hint: Type | None) -> _Typed:
    items = scope.infer(nodes[0])
    type_ = _number_type([items])
    return type_, [scope.convert(items, ListType(type_))]


def _mean(scope: Scope, nodes: list[tree.Expr], hint: Type | None) -> _Typed:
    return NUMBER, _absolute(scope, nodes, hint)[1]


def _any_list(scope: Scope, node: tree.Expr, hint: Type | None = None) -> Expr:
    items = scope.infer(node, hint)
    if isinstance(items.type, ListType):
        return items
    if items.type is UNKNOWN:
        return scope.world.invalid(node.span)
    advice = "For a roll, there are `count(…)` and `faces(…)`." if items.type is POOL else None
    message = f"I expected a list here, but this is {describe(items.type)}."
    return scope.world.error(Code.TYPE, node.span, message, advice)


def _length(scope: Scope, nodes: list[tree.Expr], hint: Type | None) -> _Typed:
    return INT, [_any_list(scope, nodes[0])]


def _sorted(scope: Scope, nodes: list[tree.Expr], hint: Type | None) -> _Typed:
    lists = [_any_list(scope, nodes[0], hint), *(_any_list(scope, node) for node in nodes[1:])]
    key = lists[-1].type
    while isinstance(key, ListType):
        key = key.item
    if key is POOL or not (is_numeric(key) or key in (TEXT, BOOL, NOTHING, UNKNOWN)):
        advice = "Give the keys to sort by: `sorted(items, by: [item.speed for item in items])`."
        message = f"There is no order to sort {describe(key)} by."
        scope.world.error(Code.TYPE, lists[-1].span, message, advice)
    return lists[0].type, lists


def _of_a_kind(scope: Scope, nodes: list[tree.Expr], hint: Type | None) -> _Typed:
    value = scope.infer(nodes[0])
    if not isinstance(value.type, model.Kind) and value.type is not UNKNOWN:
        message = f"I expected a value of some kind here, but this is {describe(value.type)}."
        value = scope.world.error(Code.TYPE, nodes[0].span, message)
    return BOOL, [value]


def _wanted_faces(scope: Scope, node: tree.Expr) -> Expr:
    faces = scope.infer(node, _INTS)
    if common(widened(faces.type), INT) is INT:
        return model.ListOf(faces.span, _INTS, [scope.convert(faces, INT)])
    return scope.convert(faces, _INTS)


def _on_faces(result: Type) -> _Checker:
    def check(scope: Scope, nodes: list[tree.Expr], hint: Type | None) -> _Typed:
        faces = [_wanted_faces(scope, node) for node in nodes[1:2]]
        most = [scope.check(node, INT) for node in nodes[2:]]
        return result, [scope.check(nodes[0], POOL), *faces, *most]

    return check


# Each one's parameters (`?` marks an optional one), and its checker.
BUILTINS: dict[str, tuple[str, _Checker]] = {
    "min": ("values", _extreme),
    "max": ("values", _extreme),
    "abs": ("value", _absolute),
    "clamp": ("value low high", _numbers),
    "floor": ("value", _fixed(INT, NUMBER)),
    "ceil": ("value", _fixed(INT, NUMBER)),
    "round": ("value", _fixed(INT, NUMBER)),
    "len": ("items", _length),
    "sum": ("items", _sum),
    "any": ("items", _fixed(BOOL, ListType(BOOL))),
    "all": ("items", _fixed(BOOL, ListType(BOOL))),
    "sorted": ("items by?", _sorted),
    "faces": ("pool", _fixed(_INTS, POOL)),
    "highest": ("pool", _fixed(INT, POOL)),
    "lowest": ("pool", _fixed(INT, POOL)),
    "keep_highest": ("pool count", _fixed(POOL, POOL, INT)),
    "keep_lowest": ("pool count", _fixed(POOL, POOL, INT)),
    "count": ("pool faces?", _on_faces(INT)),
    "doubles": ("pool", _fixed(BOOL, POOL)),
    "sets": ("pool", _fixed(_INTS, POOL)),
    "reroll": ("pool on most?", _on_faces(POOL)),
    "explode": ("dice depth", _fixed(DICE, DICE, INT)),
    "is_variant": ("value", _of_a_kind),
    "chance": ("test", _fixed(NUMBER, BOOL)),
    "mean": ("value", _mean),
}
