"""Types the built-in functions."""

from __future__ import annotations

from rulewright import model
from rulewright.check.expressions.advice import check_board
from rulewright.check.expressions.arguments import match_arguments
from rulewright.check.expressions.dice import sized_dice
from rulewright.check.expressions.dice_traps import (
    pool_advice,
    warn_of_face_as_depth,
    warn_of_faces,
    warn_of_rolled_number,
)
from rulewright.check.scoping.conversion import common, describe, is_numeric, is_scale, widened
from rulewright.check.scoping.labels import needs_hint
from rulewright.check.scoping.scope import Scope
from rulewright.diagnostics import Code, quoted
from rulewright.model import (
    BOOL,
    DICE,
    INT,
    INTS,
    NOTHING,
    NUMBER,
    POOL,
    TEXT,
    UNKNOWN,
    Expr,
    Function,
    ListType,
    Type,
)
from rulewright.runtime.limits import _MOST_EXPLOSIONS
from rulewright.syntax import tree

_Typed = tuple[Type, list[Expr]]


def check_builtin(scope: Scope, node: tree.Call, hint: Type | None) -> Expr:
    world, function = scope.world, model.FUNCTIONS[node.name.text]
    if function is Function.BOARD:
        return check_board(scope, node)
    names, required = list(function.parameters), function.required
    if function in (Function.MIN, Function.MAX) and len(node.arguments) > 1:
        names = required = [f"value_{place}" for place in range(len(node.arguments))]
    if function is Function.D and len(node.arguments) == 1:
        names = required
    slots = [model.Variable(node.span, name, UNKNOWN) for name in names]
    before = world.faults
    matched = match_arguments(scope, f"`{function}`", slots, node.arguments)
    if world.faults > before:
        return world.invalid(node.span)
    given = {slot.name: value for slot, value in matched.items()}
    if missing := [name for name in required if name not in given]:
        message = f"`{function}` needs its {quoted(missing, 'and')}."
        return world.error(Code.ARGUMENTS, node.span, message)
    if function in (Function.CHANCE, Function.MEAN):
        return _odds(scope, node, function, given)
    if function in (Function.EXPLODE, Function.AGAIN):
        return _exploding(scope, node, function, given)
    if function is Function.D:
        return sized_dice(scope, node.span, given.get("count"), given["sides"])
    if function.random:
        scope.rolls(node.span, f"A {function}")
    type_, arguments = _typed(scope, function, given, hint)
    call = model.Builtin(node.span, type_, function, arguments)
    if function in (Function.COUNT, Function.REROLL) and arguments[1:]:
        warn_of_faces(scope, call, arguments[1])
    return call


def _exploding(
    scope: Scope, node: tree.Call, function: Function, given: dict[str, tree.Expr]
) -> Expr:
    first = scope.infer(given["dice"], DICE)
    if first.type is POOL and function is Function.EXPLODE:
        function = Function.EXPLODE_POOL
        scope.rolls(node.span, "Exploding a roll")
    elif first.type is POOL:
        message = "`again` takes dice before they are rolled."
        hint = "Put `roll` in front of it, as in `roll again(5d10)`."
        return scope.world.error(Code.TYPE, first.span, message, hint)
    assert function.result
    arguments = [
        scope.convert(first, function.result),
        model.Literal(node.span, INT, _MOST_EXPLOSIONS),
    ]
    call = model.Builtin(node.span, function.result, function, arguments)
    warn_of_rolled_number(scope, arguments[0])
    if "depth" in given:
        arguments[1] = scope.check(given["depth"], INT)
        if len(node.arguments) == 2 and not node.arguments[1].name:
            warn_of_face_as_depth(scope, *arguments)
    if "on" in given:
        arguments.append(_argument(scope, given["on"], INTS))
        warn_of_faces(scope, call, arguments[2])
    return call


def _odds(scope: Scope, node: tree.Call, function: Function, given: dict[str, tree.Expr]) -> Expr:
    if not scope.may_ask_odds:
        message = f"`{function}` belongs in an example, a measure or the prose of a declaration."
        return scope.world.error(Code.MISPLACED, node.span, message)
    inner = scope.inner()
    inner.may_roll, inner.may_ask_odds, inner.owner = True, False, None
    type_, (value,) = _typed(inner, function, given, None)
    return model.Odds(node.span, type_, function, value)


def _typed(
    scope: Scope, function: Function, given: dict[str, tree.Expr], hint: Type | None
) -> _Typed:
    """By the table, but for those that take several types."""
    nodes = list(given.values())
    match function:
        case Function.MIN | Function.MAX if len(nodes) == 1:
            return _extreme(scope, nodes[0])
        case Function.MIN | Function.MAX | Function.CLAMP:
            return _numbers(scope, nodes, hint)
        case Function.ABS | Function.MEAN | Function.SUM:
            value = scope.infer(nodes[0])
            type_ = _number_type([value])
            wanted = ListType(type_) if function is Function.SUM else type_
            return function.result or type_, [scope.convert(value, wanted)]
        case Function.LEN:
            return INT, [_any_list(scope, nodes[0])]
        case Function.SORTED:
            return _sorted(scope, nodes, hint)
        case Function.IS_VARIANT:
            return BOOL, [_of_a_kind(scope, nodes[0])]
        case Function.UNMODIFIED | Function.ADDITIONS:
            value = _of_a_kind(scope, nodes[0])
            return value.type if function is Function.UNMODIFIED else ListType(value.type), [value]
        case Function.PICK | Function.DRAW:
            picks = function is Function.PICK
            items = _any_list(scope, nodes[0], hint and ListType(hint) if picks else hint)
            item = items.type.item if isinstance(items.type, ListType) else UNKNOWN
            if item is NOTHING:
                item = scope.world.error(Code.TYPE, items.span, "This list is always empty.").type
            others = [scope.check(node, INTS if picks else INT) for node in nodes[1:]]
            return item if picks else items.type, [items, *others]
    assert function.result
    return function.result, [
        _argument(scope, node, function.parameters[name]) for name, node in given.items()
    ]


def _argument(scope: Scope, node: tree.Expr, wanted: Type | None) -> Expr:
    """Where faces are wanted, one face will do, and so will an open range."""
    assert wanted
    if wanted == INTS and isinstance(node, tree.Range) and not (node.low and node.high):
        ends = (
            end and scope.check(end, INT, "The end of a range") for end in (node.low, node.high)
        )
        return model.Range(node.span, INTS, *ends)
    value = scope.infer(node, wanted)
    if wanted == INTS and common(widened(value.type), INT) is INT:
        return model.ListOf(value.span, INTS, [scope.convert(value, INT)])
    if wanted is POOL and (advice := pool_advice(scope, value)):
        message = "I expected a roll's dice here, but this is only their total."
        return scope.world.error(Code.TYPE, value.span, message, advice)
    return scope.convert(value, wanted)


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


def _extreme(scope: Scope, node: tree.Expr) -> _Typed:
    items = scope.infer(node)
    item = model.innermost(items.type)
    type_ = item if is_scale(item) else _number_type([items])
    return type_, [scope.convert(items, ListType(type_))]


def _any_list(scope: Scope, node: tree.Expr, hint: Type | None = None) -> Expr:
    items = scope.infer(node, hint)
    if isinstance(items.type, ListType):
        return items
    if items.type is UNKNOWN:
        return scope.world.invalid(node.span)
    advice = "For a roll, there are `count(…)` and `faces(…)`." if items.type is POOL else None
    message = f"I expected a list here, but this is {describe(items.type)}."
    return scope.world.error(Code.TYPE, node.span, message, advice)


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


def _of_a_kind(scope: Scope, node: tree.Expr) -> Expr:
    value = scope.infer(node)
    if not isinstance(value.type, model.Kind) and value.type is not UNKNOWN:
        message = f"I expected a value of some kind here, but this is {describe(value.type)}."
        value = scope.world.error(Code.TYPE, node.span, message)
    return value
