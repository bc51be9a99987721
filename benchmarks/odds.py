"""Exact odds, against icepool.

Neither side has any odds cached. Rulewright is timed twice: with the question compiled, as
icepool's side is by Python, and with that compiling too, as on the first asking.
"""

from collections.abc import Callable
from fractions import Fraction
from pathlib import Path
from typing import NamedTuple

import icepool
from icepool import Die
from timing import best_in_turns, seconds

from rulewright.disk import compile_on_disk
from rulewright.load import program
from rulewright.probability import distribution, methods
from rulewright.probability.ir import demand, field_demands
from rulewright.runtime.dice import _dice

BRAWL = str(Path(__file__).resolve().parent.parent / "examples" / "brawl.rules")


def attack() -> Die:
    """Brawn 2 and a Piercing Blow (Difficulty 4, 2d10), against Brawn 1 and a Duck (Difficulty 2).

    Piercing takes off all of the Armor.
    """
    d10 = icepool.d(10)
    swing = icepool.map(lambda a, b: (a + b + 2 - 4, a == b), d10, d10)
    guard = 2 @ d10 + 1 - 2

    def damage_dice(swing: tuple[int, bool], guard: int) -> int:
        total, critical = swing
        return 0 if total < guard else 2 + critical

    return icepool.map(damage_dice, swing, guard, star=False).map(lambda n: n and n @ d10 + 2)


def duel() -> Die:
    """The state is the health of each, and a round is a blow and then the reply."""
    d4, d6 = icepool.d(4), icepool.d(6)
    blow = icepool.map(lambda a, b: 0 if a + b < 7 else 2 @ d4 if a == b else d4, d6, d6).simplify()

    def fight_round(health: tuple[int, int], dealt: int, taken: int) -> tuple[int, int]:
        first, second = health
        if first <= 0 or second <= 0:
            return health
        if dealt >= second:
            return 1, 0
        return (0, 1) if taken >= first else (first - taken, second - dealt)

    ends = icepool.map(fight_round, (10, 10), blow, blow, star=False, repeat="inf")
    return ends.marginals[0] > 0


class Row(NamedTuple):
    name: str
    source: str
    expression: str
    with_icepool: Callable[[], Die]
    target: int
    rounds: int


ROWS = [
    Row(
        "damage of an attack",
        "islands",
        "attack(Fighter(brawn: 2), Piercing_Blow, Fighter(brawn: 1), Duck).damage",
        attack,
        1,
        50,
    ),
    Row("100d6", BRAWL, "100d6", lambda: 100 @ icepool.d(6), 3, 20),
    Row(
        "4d6 keep 3", BRAWL, "keep_highest(roll 4d6, 3)", lambda: icepool.d(6).highest(4, 3), 3, 200
    ),
    Row(
        "20d10 keep 5",
        BRAWL,
        "keep_highest(roll 20d10, 5)",
        lambda: icepool.d(10).highest(20, 5),
        3,
        50,
    ),
    Row("duel", BRAWL, "duel(Fighter(), Fighter())", duel, 10, 7),
]


def clear_icepool() -> None:
    icepool.d.cache_clear()
    icepool.Pool.clear_cache()
    icepool.math.comb_row_cache.clear()
    vars(icepool.evaluator.sum_evaluator).pop("_cache", None)


def clear_compiled_questions() -> None:
    for module in (methods, demand, field_demands, program):
        for function in vars(module).values():
            getattr(function, "cache_clear", lambda: None)()


def measure(row: Row) -> dict[str, float]:
    """The seconds that each takes, once their answers are found to be the same."""
    compiled = compile_on_disk(row.source)
    expr = compiled.expression(row.expression)
    die = row.with_icepool()
    expected = {value: Fraction(ways, die.denominator()) for value, ways in die.items() if ways}
    if distribution(compiled.program, expr, method="exact").outcomes != expected:
        raise SystemExit(f"{row.name}: Rulewright and icepool disagree")

    def theirs() -> float:
        clear_icepool()
        return seconds(lambda: row.with_icepool().probabilities())

    def ours() -> float:
        _dice.cache_clear()
        return seconds(lambda: distribution(compiled.program, expr))

    def first_asking() -> float:
        clear_compiled_questions()
        return ours()

    return best_in_turns({"icepool": theirs, "first": first_asking, "ours": ours}, row.rounds)


def main() -> None:
    for row in ROWS:
        theirs, first, ours = (taken * 1000 for taken in measure(row).values())
        print(
            f"odds, {row.name}: {ours:.3g} ms, icepool {theirs:.3g} ms: "
            f"{theirs / ours:.1f}x as fast (target: {row.target}x); "
            f"{theirs / first:.1f}x on first asking ({first:.3g} ms)"
        )


if __name__ == "__main__":
    main()
