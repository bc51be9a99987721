"""What a loop adds up in a list, a pool or a field is capped like any other total."""

import random
from collections import Counter
from contextlib import suppress
from fractions import Fraction

import icepool
import pytest
from every_throw import TooManyThrows, every_throw
from questions import exact, of_die

from rulewright import model
from rulewright.probability import methods
from rulewright.probability.ir.spread import Budget
from rulewright.probability.rewriting import running_totals, work_lists
from support import compiled

FRAME = """
kind Tally { total: int = 0, other: int = 1
  derived both = total + other }
rule worth(given: Tally) -> int { return 10 * given.total + given.other }
rule main() -> int {
  var xs: [int] = %s
  var tally = Tally(%s)
  var held: pool = roll (die[2] + 1)
  let bar = %s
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
GROWING += ["held = join(held, roll (last - 1)d2)", "held = join(roll (die[1] - 3), held)"] * 2
BARS = ["2", "2", "len(xs)", "highest(held)"]
OF_POOLS = ["held", "count(held)", "count(held, bar..)", "count(held, last)", "highest(held)"]
OF_POOLS += ["len([x for x in faces(held) if x < bar])", "len([x for x in xs if x > bar])"]
OF_POOLS += ["(if 2 in xs or 1 in faces(held) then 1 else 0)"]
OF_POOLS += [
    "(if all([x < 3 for x in xs]) then 1 else if any([x > bar for x in xs]) then 2 else 3)"
]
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
    result = f"{first} + 50 * {second} + 1000 * worth(tally) + 7 * {rng.choice(OF_POOLS)}"
    starts = rng.choice(STARTS), rng.choice(["", "roll d2"]), rng.choice(BARS)
    return FRAME % (*starts, "\n".join(lines), result)


def test_made_up_totals(monkeypatch):
    counts, used = Counter(), set()

    def watch(name):
        original = getattr(running_totals, name)

        def watched(first, *others):
            if (found := original(first, *others)) not in (None, [first]):
                is_pool = isinstance(first, model.Let) and first.variable.type is model.POOL
                used.update([name, *["pool"] * is_pool])
            return found

        monkeypatch.setattr(running_totals, name, watched)

    watch("_fields_apart")
    watch("_without_the_list")
    for seed in range(200):
        ruleset = compiled(source := made_up_totals(seed))
        program, expr = ruleset.program, ruleset.expression("main()")
        used.clear()
        with suppress(TooManyThrows):
            expected = every_throw(program.module, program.function(expr, []), most=700)
            found = methods.Study(program).planned(expr, {}, {}, "exact", Budget(methods.WORK))
            assert (found.outcomes, found.failures) == expected, source
            counts.update(["all", *used])
    assert counts["all"] >= 150
    assert min(counts["_fields_apart"], counts["_without_the_list"], counts["pool"]) >= 25


WORK_LIST = """
rule main() -> int {
  var xs: [int] = %s
  var at = %s
  var added = 0
  %s
  while at < len(xs) {
    %s
  }
  return added + 10 * %s
}"""
THROWS = ["faces(roll 2d3)", "[roll d3]", "[roll d3 for n in 1..2]", "faces(roll (added)d3)"] * 3
THROWS += ["[roll d2]", "[3]", "[roll 2d3]"]
ASIDES = ["if xs[at] == 1 { return added }", "if xs[at] == 1 { break }", "added += xs[at] - 1"]
ASIDES += ["if len(xs) > 2 { added += 5 }", "if added == 1 { at += 1 }", "added += xs[0] - 1"]


def made_up_work_list(seed):
    rng = random.Random(seed)
    lines = [f"if xs[at] == 3 and added < 2 {{ added += 1; xs += {rng.choice(THROWS)} }}"]
    lines += rng.sample(ASIDES, rng.randint(0, 1))
    lines.insert(rng.choice([0, 1, 2, 2, 2, 2]), "at += 1")
    start = rng.choice(THROWS).replace("added", "roll d3 - 2"), rng.choice("000001")
    between = rng.choice(["", "", "", "", "", "xs[0] = 3"])
    return WORK_LIST % (*start, between, "\n".join(lines), rng.choice([*READINGS[:5], "at"]))


def test_made_up_work_lists(monkeypatch):
    put_off, original = set(), work_lists._put_off

    def watched(*given):
        put_off.update([seed] * bool(found := original(*given)))
        return found

    monkeypatch.setattr(work_lists, "_put_off", watched)
    for seed in range(150):
        ruleset = compiled(source := made_up_work_list(seed))
        program, expr = ruleset.program, ruleset.expression("main()")
        with suppress(TooManyThrows):
            expected = every_throw(program.module, program.function(expr, []), most=1000)
            found = methods.Study(program).planned(expr, {}, {}, "exact", Budget(methods.WORK))
            assert (found.outcomes, found.failures) == expected, source
    assert len(put_off) >= 25


ACES = """
kind Throw { total: int = 0, aces: int = 0 }
rule in_a_list() -> int {
  var throws: [int] = [roll d6]
  while throws[len(throws) - 1] == 6 { throws += [roll d6] }
  return sum(throws)
}
rule in_waves(size: int, target: int) -> int {
  var every: pool = roll (size)d6
  var last: pool = every
  while count(last, 6) > 0 {
    last = roll (count(last, 6))d6
    every = join(every, last)
  }
  return count(every, target..)
}
rule one_by_one(size: int) -> int {
  var shown = faces(roll (size)d6)
  var at = 0
  while at < len(shown) {
    if shown[at] == 6 { shown += [roll d6] }
    at += 1
  }
  return len([face for face in shown if face >= 5])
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


HITS = icepool.Die([0, 1, 1 + icepool.Again], times=[4, 1, 1], again_depth=4, again_end=0)


@pytest.mark.parametrize("hits", ["in_waves(8, 5)", "one_by_one(8)"])
def test_dice_that_are_exploded_by_hand(hits):
    assert exact(compiled(ACES), f"min(4, {hits})") == of_die((8 @ HITS).clip(None, 4))
