"""Explosions, faces and picks in words, where a built-in's own pattern can't say them."""

from __future__ import annotations

from collections.abc import Callable

from rulewright import model
from rulewright.describe.english import exploding, series, span_of
from rulewright.model import Expr, Function
from rulewright.runtime.limits import _MOST_EXPLOSIONS
from rulewright.runtime.trace import _spaced

_Words = Callable[[Expr], str]


def of_call(call: model.Builtin, words: _Words) -> str | None:
    match call.function, call.arguments:
        case Function.EXPLODE | Function.EXPLODE_POOL | Function.AGAIN, [dice, depth, *on]:
            is_open = isinstance(depth, model.Literal) and depth.value == _MOST_EXPLOSIONS
            faces = (_listed(on[0], words) or words(on[0])) if on else None
            how = exploding(
                call.function is Function.AGAIN, None if is_open else words(depth), faces
            )
            is_later = call.function is Function.EXPLODE_POOL
            return f"{words(dice)}, then {how}" if is_later else f"{words(dice)} ({how})"
        case Function.D, [model.Literal(value=1), sides]:
            return f"d({words(sides)})"
        case Function.PICK, [items] if _is_every(items):
            return f"a random {call.type}"
        case Function.PICK, [model.ListOf(items=items)]:
            return f"{series([*map(words, items)])}, at random"
        case Function.PICK, [model.ListOf(items=items), model.ListOf(items=weights)]:
            shares = [getattr(each, "value", None) for each in weights]
            numbers = [share for share in shares if type(share) is int]
            if len(numbers) == len(shares) == len(items):
                pairs = zip(items, numbers, strict=True)
                return series([f"{words(item)} ({n} in {sum(numbers)})" for item, n in pairs])
    return None


def of_argument(function: Function, argument: Expr, words: _Words) -> str | None:
    """A list that holds faces, or that is drawn from, is not spelt out item by item."""
    if function in (Function.COUNT, Function.REROLL):
        return _listed(argument, words)
    if function in (Function.PICK, Function.DRAW):
        match argument:
            case model.ConstRef(const=model.Const(private=False, name=name, type=model.ListType())):
                return f"the {_spaced(name)}"
            case model.Range():
                return _listed(argument, words)
            case _ if _is_every(argument):
                return f"the {model.innermost(argument.type)} list"
    return None


def _listed(faces: Expr, words: _Words) -> str | None:
    match faces:
        case model.Range(low=low, high=high):
            return span_of(low and words(low), high and words(high))
        case model.ListOf(items=items):
            return series([*map(words, items)])
    return None


def _is_every(items: Expr) -> bool:
    """Whether it is the name of a kind or an enum, which stands for all of them."""
    item = model.innermost(items.type)
    return isinstance(item, model.Kind | model.Enum) and items.span.text == item.name
