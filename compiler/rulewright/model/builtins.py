"""The built-in functions: all that the stages share about each one."""

from __future__ import annotations

from collections.abc import Mapping
from dataclasses import dataclass, field
from enum import Enum

from rulewright.model.types import BOOL, DICE, INT, NUMBER, POOL, ListType, Type

INTS = ListType(INT)
_BOOLS = ListType(BOOL)


@dataclass(eq=False)
class _Facts:
    about: str  # for the editor
    parameters: Mapping[str, Type | None]  # `?` ends an optional one; None takes several types
    result: Type | None  # None where it follows the arguments
    words: Mapping[int, str] = field(default_factory=dict)  # by the number of arguments
    fails_on: tuple[str, ...] = ()  # the parameters whose values can make it an error
    random: bool = False


class Function(Enum):
    MIN = _Facts(
        "The lowest of a list, or of several values.",
        {"values": None},
        None,
        {1: "the lowest of {}", 2: "the lower of {} and {}"},
        fails_on=("values",),
    )
    MAX = _Facts(
        "The highest of a list, or of several values.",
        {"values": None},
        None,
        {1: "the highest of {}", 2: "the higher of {} and {}"},
        fails_on=("values",),
    )
    ABS = _Facts("A number without its sign.", {"value": None}, None, {1: "the size of {}"})
    CLAMP = _Facts(
        "A value, held between two others.",
        {"value": None, "low": None, "high": None},
        None,
        fails_on=("low", "high"),
    )
    FLOOR = _Facts("A number, rounded down.", {"value": NUMBER}, INT, {1: "{}, rounded down"})
    CEIL = _Facts("A number, rounded up.", {"value": NUMBER}, INT, {1: "{}, rounded up"})
    ROUND = _Facts("The nearest whole number.", {"value": NUMBER}, INT, {1: "{}, rounded"})
    REMAINDER = _Facts(
        "What is left of a whole number after dividing it.",
        {"value": INT, "by": INT},
        INT,
        {2: "the remainder of {} ÷ {}"},
        fails_on=("by",),
    )
    LEN = _Facts("How many items a list has.", {"items": None}, INT, {1: "the number of {}"})
    SUM = _Facts("The total of a list.", {"items": None}, None, {1: "the total of {}"})
    ANY = _Facts("Whether any item is true.", {"items": _BOOLS}, BOOL)
    ALL = _Facts("Whether every item is true.", {"items": _BOOLS}, BOOL)
    SORTED = _Facts(
        "A list in rising order, of its items or of a key for each.",
        {"items": None, "by?": None},
        None,
        fails_on=("by",),
    )
    FACES = _Facts("What each die of a roll shows.", {"pool": POOL}, INTS, {1: "the dice of {}"})
    HIGHEST = _Facts("The highest face.", {"pool": POOL}, INT, {1: "the highest die of {}"})
    LOWEST = _Facts("The lowest face.", {"pool": POOL}, INT, {1: "the lowest die of {}"})
    KEEP_HIGHEST = _Facts(
        "The highest dice of a roll.",
        {"pool": POOL, "count": INT},
        POOL,
        {2: "the highest {1} of {0}"},
        fails_on=("count",),
    )
    KEEP_LOWEST = _Facts(
        "The lowest dice of a roll.",
        {"pool": POOL, "count": INT},
        POOL,
        {2: "the lowest {1} of {0}"},
        fails_on=("count",),
    )
    DROP_HIGHEST = _Facts(
        "A roll without its highest die, or so many of its highest.",
        {"pool": POOL, "count?": INT},
        POOL,
        {1: "{} without its highest die", 2: "{} without its highest {}"},
        fails_on=("count",),
    )
    DROP_LOWEST = _Facts(
        "A roll without its lowest die, or so many of its lowest.",
        {"pool": POOL, "count?": INT},
        POOL,
        {1: "{} without its lowest die", 2: "{} without its lowest {}"},
        fails_on=("count",),
    )
    JOIN = _Facts(
        "Two rolls as one pool.",
        {"first": POOL, "second": POOL},
        POOL,
        {2: "{} together with {}"},
        fails_on=("first", "second"),
    )
    SIDES = _Facts(
        "The size of each die, in the order of `faces`.",
        {"pool": POOL},
        INTS,
        {1: "the die sizes of {}"},
    )
    COUNT = _Facts(
        "How many dice there are, or how many show those faces.",
        {"pool": POOL, "faces?": INTS},
        INT,
        {1: "the number of dice in {}", 2: "the number of dice in {} that show {}"},
    )
    DOUBLES = _Facts("Whether any two dice match.", {"pool": POOL}, BOOL)
    SETS = _Facts(
        "The size of each group of matching dice.",
        {"pool": POOL},
        INTS,
        {1: "the size of each set in {}"},
    )
    SET_FACES = _Facts(
        "The face of each group of matching dice, in the order of `sets`.",
        {"pool": POOL},
        INTS,
        {1: "the face of each set in {}"},
    )
    REROLL = _Facts(
        "A roll in which the dice that show those faces are thrown once more.",
        {"pool": POOL, "on": INTS, "most?": INT},
        POOL,
        {2: "{}, rerolling any showing {}", 3: "{0}, rerolling up to {2} showing {1}"},
        random=True,
    )
    EXPLODE = _Facts(
        "Dice, or a roll, in which a die adds another throw on its top face, or on those faces.",
        {"dice": DICE, "depth?": INT, "on?": INTS},
        DICE,
        fails_on=("depth",),
    )
    EXPLODE_POOL = _Facts(
        "A roll in which the dice that show their top face, or those faces, explode.",
        {"pool": POOL, "depth?": INT, "on?": INTS},
        POOL,
        fails_on=("depth",),
        random=True,
    )
    AGAIN = _Facts(
        "Dice that add a further die to the pool for each top face, or each of those faces.",
        {"dice": DICE, "depth?": INT, "on?": INTS},
        DICE,
        fails_on=("depth",),
    )
    D = _Facts(
        "Dice of a size that is worked out: `d(n)`, or `(k)d(n)` for several.",
        {"count?": INT, "sides": INT},
        DICE,
        {2: "({})d({})"},
        fails_on=("count", "sides"),
    )
    COPIES = _Facts(
        "So many copies of some dice, with their bonus.",
        {"dice": DICE, "count": INT},
        DICE,
        {2: "{}, taken {} times"},
        fails_on=("dice", "count"),
    )
    DIGITS = _Facts(
        "Dice that are read as the digits of one number: `digits(2d6)` is the d66.",
        {"dice": DICE},
        DICE,
        {1: "{} read as digits"},
        fails_on=("dice",),
    )
    PICK = _Facts(
        "One item at random, each as likely as its weight.",
        {"items": None, "weights?": INTS},
        None,
        {1: "one drawn from {}", 2: "one drawn from {}, weighted by {}"},
        fails_on=("items", "weights"),
        random=True,
    )
    DRAW = _Facts(
        "So many items at random, none of them twice.",
        {"items": None, "count": INT},
        None,
        {2: "{1} drawn from {0}"},
        fails_on=("items", "count"),
        random=True,
    )
    IS_VARIANT = _Facts("Whether a value differs from its entry.", {"value": None}, BOOL)
    AVERAGE = _Facts(
        "What some dice give on average.", {"dice": DICE}, NUMBER, {1: "the average of {}"}
    )
    BOARD = _Facts("The values of a kind that are on the board.", {"kind": None}, None)
    UNMODIFIED = _Facts(
        "A value as it was written, without its modifiers.",
        {"value": None},
        None,
        fails_on=("value",),
    )
    ADDITIONS = _Facts(
        "Each legal copy of a value with one more modifier, or one more level.",
        {"value": None},
        None,
    )
    CHANCE = _Facts("How likely a test is to hold.", {"test": BOOL}, NUMBER)
    MEAN = _Facts("The average of a value.", {"value": None}, NUMBER)

    __hash__ = object.__hash__  # several times as quick as an enum's own

    def __init__(self, facts: _Facts) -> None:
        self.about, self.result, self.words = facts.about, facts.result, facts.words
        self.fails_on, self.random = facts.fails_on, facts.random
        self.parameters = {name.rstrip("?"): type_ for name, type_ in facts.parameters.items()}
        self.required = [name for name in facts.parameters if not name.endswith("?")]

    def __str__(self) -> str:
        return self.name.lower().removesuffix("_pool")


# By name. The checker tells from its argument which `explode` is meant.
FUNCTIONS = {
    str(function): function for function in Function if function is not Function.EXPLODE_POOL
}
