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
        "The highest dice of a roll.", {"pool": POOL, "count": INT}, POOL, fails_on=("count",)
    )
    KEEP_LOWEST = _Facts(
        "The lowest dice of a roll.", {"pool": POOL, "count": INT}, POOL, fails_on=("count",)
    )
    COUNT = _Facts(
        "How many dice there are, or how many show those faces.",
        {"pool": POOL, "faces?": INTS},
        INT,
    )
    DOUBLES = _Facts("Whether any two dice match.", {"pool": POOL}, BOOL)
    SETS = _Facts("The size of each group of matching dice.", {"pool": POOL}, INTS)
    REROLL = _Facts(
        "A roll in which the dice that show those faces are thrown once more.",
        {"pool": POOL, "on": INTS, "most?": INT},
        POOL,
        random=True,
    )
    EXPLODE = _Facts(
        "Dice that are thrown again and added when they show their highest face.",
        {"dice": DICE, "depth": INT},
        DICE,
        fails_on=("depth",),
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

    def __init__(self, facts: _Facts) -> None:
        self.about, self.result, self.words = facts.about, facts.result, facts.words
        self.fails_on, self.random = facts.fails_on, facts.random
        self.parameters = {name.rstrip("?"): type_ for name, type_ in facts.parameters.items()}
        self.required = [name for name in facts.parameters if not name.endswith("?")]

    def __str__(self) -> str:
        return self.name.lower()


FUNCTIONS = {str(function): function for function in Function}
