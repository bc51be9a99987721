"""Which types serve for which, and how a type is written."""

from __future__ import annotations

import re
from fractions import Fraction

from rulewright import model
from rulewright.check.scoping.faults import Faults
from rulewright.diagnostics import Code, with_article
from rulewright.model import BOOL, DICE, INT, NONE, NOTHING, NUMBER, POOL, TEXT, UNKNOWN, Type
from rulewright.runtime.arithmetic import _bounds

NONE_HINT = "Say what to use when it is none, with `otherwise`, or test it with `!= none` first."
LIST_HINT = "A list goes in square brackets, even a list of one."

_DESCRIBED: dict[Type, str] = {
    INT: "a whole number",
    NUMBER: "a number that may be a fraction",
    BOOL: "true or false",
    TEXT: "a text",
    DICE: "dice",
    POOL: "a roll",
    NONE: "`none`",
    NOTHING: "nothing",
}


def describe(type_: Type) -> str:
    if isinstance(type_, model.ListType):
        return "a list" if type_.item in (UNKNOWN, NOTHING) else f"a list (`{type_}`)"
    if isinstance(type_, model.OptionalType):
        return f"{describe(type_.item)} or `none`"
    if isinstance(type_, model.IntRange):
        return _DESCRIBED[INT]
    return _DESCRIBED.get(type_) or with_article(str(type_))


def is_scale(type_: Type | None) -> bool:
    return isinstance(type_, model.Enum) and type_.is_scale


def counts_as_int(type_: Type) -> bool:
    return model.is_int(type_) or type_ is POOL or is_scale(type_)


def is_numeric(type_: Type) -> bool:
    return type_ is NUMBER or counts_as_int(type_)


def _serves_as_dice(type_: Type) -> bool:
    """A roll does not, so that `roll d6 + d6` is caught."""
    return model.is_int(type_) or is_scale(type_)


def fits(given: Type, wanted: Type) -> bool:
    """Whether every `given` is a `wanted` just as it is."""
    match given, wanted:
        case model.IntRange(low, high), model.IntRange():
            low_fits = wanted.low is None or (low is not None and low >= wanted.low)
            high_fits = wanted.high is None or (high is not None and high <= wanted.high)
            return low_fits and high_fits
        case model.ListType(item), model.ListType():
            return item is NOTHING or fits(item, wanted.item)
        case _, model.OptionalType(item):
            return given is NONE or fits(model.required(given), item)
    return given == wanted or (wanted is INT and model.is_int(given))


def widened(type_: Type) -> Type:
    """The type of a `var` that starts with such a value."""
    if isinstance(type_, model.ListType | model.OptionalType):
        return type(type_)(widened(type_.item))
    return INT if model.is_int(type_) else type_


def common(first: Type, second: Type) -> Type | None:
    """The type that can hold both, if there is one."""
    if UNKNOWN in (first, second):
        return UNKNOWN
    if fits(first, second):
        return second
    if fits(second, first):
        return first
    if NONE in (first, second):
        return model.OptionalType(second if first is NONE else first)
    if isinstance(first, model.OptionalType) or isinstance(second, model.OptionalType):
        item = common(model.required(first), model.required(second))
        return item and model.OptionalType(item)
    if isinstance(first, model.ListType) and isinstance(second, model.ListType):
        item = common(first.item, second.item)
        return item and model.ListType(item)
    if is_numeric(first) and is_numeric(second):
        return NUMBER if NUMBER in (first, second) else INT
    if DICE in (first, second) and (_serves_as_dice(first) or _serves_as_dice(second)):
        return DICE
    return None


def convert(
    faults: Faults, expr: model.Expr, wanted: Type, what: str, in_entry: bool
) -> model.Expr:
    if UNKNOWN in (model.innermost(expr.type), model.innermost(wanted)):
        return faults.invalid(expr.span)
    converted = _converted(expr, wanted, what)
    if converted is None:
        found, needed = describe(expr.type), describe(wanted)
        message = f"{what} must be {needed}, but {excerpt(expr)} is {found}."
        if expr.type is NONE:
            message = f"{what} must be {needed}, not `none`."
        elif what == "This":
            message = f"I expected {needed} here, but this is {found}."
        return faults.error(Code.TYPE, expr.span, message, _hint(expr, wanted))
    bounds = model.required(wanted)
    if isinstance(expr, model.Literal) and isinstance(bounds, model.IntRange):
        # One that is out of range is left for when it runs: an example may want to see it fail.
        is_within = isinstance(expr.value, int) and expr.value in bounds
        return expr if is_within or in_entry else converted
    return converted


def out_of_range(what: str, bounds: model.IntRange, value: object) -> str:
    return f"{what} must be {_bounds(bounds.low, bounds.high)}, not {value}."


def _converted(expr: model.Expr, wanted: Type, what: str) -> model.Expr | None:
    given = expr.type
    if fits(given, wanted):
        return expr
    if isinstance(wanted, model.OptionalType):
        if isinstance(given, model.OptionalType):
            return _converted_if_there(expr, wanted, what)
        return _converted(expr, wanted.item, what)
    if isinstance(given, model.ListType) and isinstance(wanted, model.ListType):
        each = model.Variable(expr.span, "item", given.item)
        item = _converted(model.Local(expr.span, given.item, each), wanted.item, what)
        clause = model.Clause(expr.span, each, expr)
        return item and model.Comprehension(expr.span, wanted, [clause], item)
    if not counts_as_int(given) or (is_scale(given) and is_scale(wanted)):
        return None
    if wanted is DICE:
        return model.Convert(expr.span, DICE, _as_int(expr)) if _serves_as_dice(given) else None
    if not is_numeric(wanted) or wanted is POOL:
        return None
    whole = _as_int(expr)
    match whole:
        case model.Literal(value=int(number)) if not model.is_int(wanted):
            value = Fraction(number) if wanted is NUMBER else number
            return model.Literal(expr.span, wanted, value)
    name = "The value" if what == "This" else what
    return whole if wanted is INT else model.Convert(expr.span, wanted, whole, name)


def _converted_if_there(
    expr: model.Expr, wanted: model.OptionalType, what: str
) -> model.Expr | None:
    """As `[if item != none then item else none for item in [expr]][0]`, to work it out once."""
    span, each = expr.span, model.Variable(expr.span, "item", expr.type)
    local = expr if isinstance(expr, model.Local) else model.Local(span, expr.type, each)
    there = _converted(model.Convert(span, model.required(expr.type), local), wanted.item, what)
    if there is None:
        return None
    none = model.Literal(span, NONE, None)
    test = model.Binary(span, BOOL, "!=", local, none)
    either = model.Conditional(span, wanted, test, there, none)
    if local is expr:
        return either
    clause = model.Clause(span, each, model.ListOf(span, model.ListType(expr.type), [expr]))
    items = model.Comprehension(span, model.ListType(wanted), [clause], either)
    return model.Index(span, wanted, items, model.Literal(span, INT, 0))


def _as_int(expr: model.Expr) -> model.Expr:
    if model.is_int(expr.type):
        return expr
    if isinstance(expr, model.Convert) and model.is_int(expr.value.type):
        return expr.value
    return model.Convert(expr.span, INT, expr)


def excerpt(expr: model.Expr, otherwise: str = "this") -> str:
    """An expression as it was written, if it is short enough to quote."""
    text = expr.span.text
    return f"`{text}`" if 0 < len(text) <= 30 and "\n" not in text else otherwise


def unbracketed(expr: model.Expr) -> str:
    text = expr.span.text
    inner = re.fullmatch(r"\(((?:[^()]|\([^()]*\))*)\)", text)
    return inner[1] if inner else text


def as_rolled(dice: model.Expr) -> str:
    """How to roll them, with brackets where `roll` would take only the first."""
    text = unbracketed(dice) if excerpt(dice, "") else "…"
    is_several = re.search(r"[-+ ]", re.sub(r"\([^()]*\)|\[.*?\]", "", text))
    return f"roll ({text})" if is_several else f"roll {text}"


def dashed_range(text: str) -> str | None:
    """The range that a book would print so. A percentile table has 01 for 1, and 00 for 100."""
    if not (ends := re.fullmatch(r"([0-9]{1,18}) ?(?:[-‐‑‒–—−]|\.\.) ?([0-9]{1,18})", text)):
        return None
    low, high = int(ends[1]), int(ends[2]) or 10 ** len(ends[2])
    return f"{low}..{high}" if low < high else None


def die_named(step: model.EnumValue) -> str | None:
    return step.name.lower() if re.fullmatch("[dD][0-9]+", step.name) else None


def steps_hint(step: model.Expr) -> str:
    """For a value of an enum or a scale that is taken for a die."""
    assert isinstance(step.type, model.Enum)
    rows = [
        (each.name if each.name[0] != "d" and each.name.isidentifier() else f'"{each.name}"')
        + f" => {die_named(each) or f'd{4 + 2 * at}'}"
        for at, each in enumerate(step.type.values)
    ]
    listed = ", ".join(rows if len(rows) <= 6 else [*rows[:2], "…"])
    return (
        f"Give each step its dice, like `table dice_for(step: {step.type}) -> dice "
        f"{{ {listed} }}`. Then its dice are `dice_for({unbracketed(step)})`."
    )


def list_hint(expr: model.Expr) -> str | None:
    """For what stands where a list is wanted."""
    if ends := dashed_range(expr.span.text):
        return f"A dash is a minus sign. For a range, write `{ends}`."
    if expr.type is not POOL:
        return None
    roll = expr.span.text if excerpt(expr, "") else "…"
    return f"For a list of what its dice show, write `faces({roll})`."


def passing_faces(operator: str, bound: model.Expr) -> str | None:
    """The faces that pass a test like `>= 8`, as a range."""
    text = bound.span.text
    more, less = f"{text} + 1", f"{text} - 1"
    if isinstance(bound, model.Literal) and type(bound.value) is int:
        more, less = str(bound.value + 1), str(bound.value - 1)
    return {">=": f"{text}..", ">": f"{more}..", "<=": f"..{text}", "<": f"..{less}"}.get(operator)


def _counted(test: model.Expr) -> str | None:
    if isinstance(test, model.Binary) and model.bare(test.left).type is POOL:
        faces = passing_faces(test.operator, test.right)
        return faces and f"count({test.left.span.text}, {faces})"
    return None


def _hint(expr: model.Expr, wanted: Type) -> str | None:
    given = expr.type
    if isinstance(given, model.OptionalType) and not isinstance(wanted, model.OptionalType):
        return NONE_HINT
    wanted = model.required(wanted)
    if given is NUMBER and counts_as_int(wanted):
        rounding = "Say how to round it: `floor(…)`, `ceil(…)` or `round(…)`."
        return None if isinstance(expr, model.Literal) else rounding
    if given is DICE and is_numeric(wanted):
        return f"Dice have no number until they are rolled: `{as_rolled(expr)}`."
    if wanted is DICE and isinstance(given, model.Enum) and any(map(die_named, given.values)):
        return steps_hint(expr)
    if given is BOOL and is_numeric(wanted) and (counted := _counted(expr)):
        return f"This compares the total. To count the dice that pass, write `{counted}`."
    if wanted is BOOL and isinstance(expr, model.Label | model.EntryRef):
        return f"Compare something with it. For one of several, write `… in [{expr.span.text}, …]`."
    if wanted is BOOL and is_numeric(given):
        return "Compare it with something, as in `… > 0`."
    if given is NONE:
        return f"Only an optional value, of a type like `{wanted}?`, can be none."
    if wanted is TEXT:
        return "A text goes in quotes."
    if given is TEXT and isinstance(expr, model.Literal):
        is_figure = any(character.isdigit() for character in str(expr.value))
        return "Leave out the quotes." if is_figure or expr.value in ("true", "false") else None
    if isinstance(wanted, model.ListType):
        return LIST_HINT if fits(given, wanted.item) else list_hint(expr)
    if wanted is POOL and isinstance(given, model.ListType):
        return "For a list, there are `max`, `min`, `sorted` and `len([x for x in xs if …])`."
    if wanted is POOL and isinstance(expr, model.Binary) and expr.operator == "+":
        left, right = model.bare(expr.left), model.bare(expr.right)
        if left.type is right.type is POOL:
            return f"For one pool of both, write `join({left.span.text}, {right.span.text})`."
    return None
