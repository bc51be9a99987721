"""Dice that add further dice can be kept and dropped like any others."""

import random
from collections import Counter
from contextlib import suppress

import icepool
import pytest
from every_throw import TooManyThrows, every_throw
from questions import exact, of_die

from rulewright.probability import methods
from rulewright.probability.dice import further_dice
from support import compiled

DICE = ["again(2d3, depth: 2)", "again(d2, depth: 7)", "again(2d2, depth: 4) + 1"]
DICE += ["again(d3, on: 2..3, depth: 5)", "again(d3, on: 1, depth: 4) + d4"]
DICE += ["again(d2, depth: 4) + again(d3, depth: 1)", "d3 - again(d3, depth: 3)"]
DICE += ["again(die[0, 2, 2, 3], on: [0, 2], depth: 3)", "again(d2, on: 1..2, depth: 4)"]
DICE += ["again(d2, depth: 5) + explode(d2, depth: 4)", "again(0d3, depth: 4)"]
PARTS = ["keep_highest(p, 2)", "keep_lowest(p, 3)", "drop_lowest(p)", "drop_highest(p, 2)"]
PARTS += ["keep_highest(p, few)", "keep_lowest(keep_highest(p, 3), 2)", "keep_highest(p, 0)"]
PARTS += ["drop_highest(drop_lowest(p))", "p"]
READINGS = ["(@ + 0)", "(@ + 0)", "count(@)", "count(@, 2..)", "highest(@)", "lowest(@)"]


def made_up_keeping(seed):
    pick = random.Random(seed).choice
    first, second = (pick(READINGS).replace("@", pick(PARTS)) for _ in range(2))
    result = pick([first, f"min(3, {first})", f"min(5, {first}) + 10 * min(2, {second})"])
    return f"rule main(few: int) -> int {{ let p = roll ({pick(DICE)}); return {result} }}"


def test_made_up_keeping(monkeypatch):
    counts, blend = Counter(), further_dice.blend

    def watched(*given):
        used.add("blended")
        return blend(*given)

    monkeypatch.setattr(further_dice, "blend", watched)
    monkeypatch.setattr(methods, "_FIRST_CAP", 3)
    for seed in range(250):
        ruleset, used = compiled(source := made_up_keeping(seed)), set()
        program, expr = ruleset.program, ruleset.expression("main(2)")
        with suppress(TooManyThrows):
            expected, _ = every_throw(program.module, program.function(expr, []), most=500)
            assert exact(ruleset, "main(2)") == expected, source
            counts.update(used)
    assert counts["blended"] >= 150


def best_of(size, kept):
    """No more 10s are kept than that, so no die need go further."""
    faces = [(10,) * n + (face,) for n in range(kept) for face in range(1, 10)]
    times = [10 ** (kept - len(each)) for each in faces]
    die = icepool.Die([*faces, (10,) * kept], times=[*times, 1])
    best = icepool.Die([()])
    for _ in range(size):
        best = icepool.map(lambda a, b: tuple(sorted(a + b)[-kept:]), best, die, star=False)
    return best.map(sum, star=False)


@pytest.mark.parametrize(("size", "kept"), [(6, 3), (2, 4)])
def test_the_best_of_dice_without_end(size, kept):
    found = exact(compiled(""), f"keep_highest(roll again({size}d10), {kept})")
    assert found == of_die(best_of(size, kept))
