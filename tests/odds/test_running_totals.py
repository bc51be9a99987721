"""What a loop adds up in a list or a field is capped like any other total."""

import random
from collections import Counter
from contextlib import suppress
from fractions import Fraction

import pytest
from every_throw import TooManyThrows, every_throw
from questions import exact

from rulewright.probability import methods
from rulewright.probability.ir.spread import Budget
from rulewright.probability.rewriting import running_totals
from support import compiled

FRAME = """
kind Tally { total: int = 0, other: int = 1
  derived both = total + other }
rule worth(given: Tally) -> int { return 10 * given.total + given.other }
rule main() -> int {
  var xs: [int] = %s
  var tally = Tally(%s)
  var passes = 0
  var last = 2
  while last > 1 and passes < 3 {
    passes += 1
    last = roll d3
    %s
  }
  return %s
}"""
STARTS = ["[]", "[1]", "[roll d2]", "faces(roll 2d2)"]
GROWING = ["xs += [last]", "xs += [roll d2]", "xs += faces(roll (last - 2 + 1)d2)"]
GROWING += ["if last == 3 { xs += [3, passes] }", "xs += [len(xs)]", "xs += [sum(xs) + roll d2]"]
GROWING += ["tally.total += last", "if last == 2 { tally.other += tally.total }"] * 3
OTHERS = ["if last == 3 { return worth(tally) }", "if sum(xs) > 4 { break }", "xs = [last]"]
OTHERS += ["tally.other = 2 * tally.total", "if tally.both > 4 { break }", "tally = Tally(1)"]
OTHERS += ["if tally.total > 3 { return -tally.total }", "for n in 1..2 { tally.total += n }"]
READINGS = ["sum(xs)", "len(xs)", "xs[len(xs) - 1]", "len([x for x in xs if x > 1])", "xs[0]"]
READINGS += ["sum([x * len(xs) for x in xs])", "len([x for x in xs if x >= last])"]
READINGS += ["sum([floor(2 / (x - 1)) for x in xs])", "sum([x + y for x in xs for y in 1..2])"]


def made_up_totals(seed):
    rng = random.Random(seed)
    lines = rng.sample(GROWING, 2) + rng.sample(OTHERS, rng.randint(0, 2))
    rng.shuffle(lines)
    first, second = rng.choices(READINGS[: 4 + seed % 6], k=2)
    result = f"{first} + 50 * {second} + 1000 * worth(tally)"
    return FRAME % (rng.choice(STARTS), rng.choice(["", "roll d2"]), "\n".join(lines), result)


def test_made_up_totals(monkeypatch):
    counts, used = Counter(), set()

    def watch(name):
        original = getattr(running_totals, name)

        def watched(first, *others):
            if (found := original(first, *others)) not in (None, [first]):
                used.add(name)
            return found

        monkeypatch.setattr(running_totals, name, watched)

    watch("_fields_apart")
    watch("_without_the_list")
    for seed in range(200):
        ruleset = compiled(source := made_up_totals(seed))
        program, expr = ruleset.program, ruleset.expression("main()")
        used.clear()
        with suppress(TooManyThrows):
            expected = every_throw(program.module, program.function(expr, []), most=500)
            found = methods.Study(program).planned(expr, {}, {}, "exact", Budget(methods.WORK))
            assert (found.outcomes, found.failures) == expected, source
            counts.update(["all", *used])
    assert counts["all"] >= 170
    assert min(counts["_fields_apart"], counts["_without_the_list"]) >= 25


ACES = """
kind Throw { total: int = 0, aces: int = 0 }
rule in_a_list() -> int {
  var throws: [int] = [roll d6]
  while throws[len(throws) - 1] == 6 { throws += [roll d6] }
  return sum(throws)
}
rule in_a_record() -> Throw {
  var found = Throw()
  while true {
    let face = roll d6
    found.total += face
    if face < 6 { return found }
    found.aces += 1
  }
}"""


@pytest.mark.parametrize("total", ["in_a_list()", "in_a_record().total"])
def test_a_bounded_question_of_a_total_without_end(total):
    # Two 6s, and then 3 or more.
    assert exact(compiled(ACES), f"{total} >= 15")[True] == Fraction(4, 6**3)
