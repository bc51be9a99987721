"""A comprehension that only counts faces is a `count`, and so serves for dice without end."""

import random
from collections import Counter
from contextlib import suppress

import icepool
import pytest
from every_throw import TooManyThrows, every_throw
from questions import exact, of_die

from rulewright.probability import methods
from rulewright.probability.ir.spread import Budget
from rulewright.probability.rewriting import counting, face_worths
from support import compiled

FRAME = """
rule tally(given: pool, bar: int) -> int { return %s }
table score(face: int) -> int { ..0 => -1; 1, 3 => 2; 2 => 0; 4.. => 5 }
table rough(face: int) -> int { 2..3 => 1; else => 3 }
rule worth(face: int) -> int {
  if face == 3 { return 2 } else if face < 0 { return 7 }
  return rough(face) - 1
}
rule main() -> int {
  var bar = roll d2
  let thrown = %s
  let shown = faces(%s)
  bar += %s
  var amount = 0
  %s
  return amount
}"""
POOLS = ["roll 3d3", "roll (d3 - d2)", "roll again(2d2, depth: 2)", "drop_lowest(roll 3d3)"]
POOLS += ["roll explode(d3, depth: 2)", "roll again((bar - 1)d2, depth: 1)"]
POOLS += [f"reroll(roll again(d3, depth: 1), on: {on})" for on in ("1", "2..3")]
POOLS += ["roll (again(d3, depth: 2) - d2)", "roll (again(2d3, on: 2..3, depth: 1) + 1)"]
SIDES = ["x", "x", "x + 1", "x - bar", "x + bar - 1", "3 - x", "x + x", "2 * x"]
BOUNDS = ["2", "2", "-1", "bar", "bar + 1", "1.5", "x", "floor(2 / (bar - 1))"]
USES = [
    "amount = len([x for x in @ if ?])",
    "amount = sum([if ? then 1 else 0 for x in @])",
    "amount = sum([if ? then 1 else 2 for x in @])",
    "for x in @ { if ? { amount += 1 } }",
    "for turn in 1..2 { bar += len([1 for x in @ if ?]) }\namount = bar",
    "amount = len([x for x in shown if ?]) + 10 * len(shown)",
    "amount = tally(thrown, bar) + 10 * tally(thrown, 2)",
    "amount = if 1 in @ then 5 else len([x for x in @ if ?])",
    "for x in @ { if x == 3 { amount += 2 } else if ? { amount += 1 } else { amount -= 1 } }",
    "for x in @ { if ? { amount += 1 } else if x in [1, 3] { bar += 2 } }\namount += 10 * bar",
    "amount = sum([if ? or not x in 2..3 then 3 else 0 for x in @ if x != 2 and x > -2])",
    "amount = sum([score(x) for x in @])",
    "for x in @ { amount += worth(x) }",
    "amount = sum(@) + 10 * len(@)",
    "for x in @ { amount = max(amount, x); bar += x }\namount += 10 * bar",
    "amount = if any([? for x in @]) then 1 else if all([x < 3 for x in @ if ?]) then 2 else 3",
    "for x in @ { if ? { amount = 7 } }",
    "amount = max(@) + 10 * len(shown)",
    "amount = min(@) + 10 * max(shown)",
]


def made_up_counts(seed):
    pick = random.Random(seed).choice
    sides = [pick(SIDES), pick(BOUNDS)][:: pick([1, -1])]
    test = f" {pick(['<', '<=', '==', '!=', '>=', '>'])} ".join(sides)
    faces = pick(["shown", "faces(thrown)", f"faces({pick(POOLS)})"])
    use = pick(USES).replace("@", faces).replace("?", test)
    tally = pick(["count(given, bar..)", f"len([x for x in faces(given) if {test}])"])
    pools = pick(POOLS), pick(["thrown", "thrown", "roll 2d2"])
    return FRAME % (tally, *pools, pick(["0", "roll d2"]), use)


def test_made_up_counts(monkeypatch):
    counts, as_count = Counter(), counting._Counting.as_count

    def watched(self, code):
        if found := as_count(self, code):
            is_named = not as_count(self._replace(pools={}), code)
            used.update([type(code).__name__, *["named"] * is_named])
        return found

    def watch(owner, name):
        def watched(*given, original=getattr(owner, name)):  # noqa: B008
            used.update([name] * bool(found := original(*given)))
            return found

        monkeypatch.setattr(owner, name, watched)

    monkeypatch.setattr(counting._Counting, "as_count", watched)
    parts = {"_weighed": counting, "_one_face": counting, "_without_its_bonus": counting}
    parts |= {"as_a_length": counting}
    parts |= {"_looked_up": face_worths, "_returned": face_worths}
    for name, owner in parts.items():
        watch(owner, name)
    for seed in range(400):
        ruleset, used = compiled(source := made_up_counts(seed)), set()
        program, expr = ruleset.program, ruleset.expression("main()")
        with suppress(TooManyThrows):
            expected = every_throw(program.module, program.function(expr, []), most=500)
            found = methods.Study(program).planned(expr, {}, {}, "exact", Budget(methods.WORK))
            assert (found.outcomes, found.failures) == expected, source
            counts.update(["all", *used])
    assert counts["all"] >= 200
    assert min(counts[each] for each in ("named", "Builtin", "Binary", "Call", *parts)) >= 4


ENDLESS = """
rule hits(thrown: pool) -> int { return len([face for face in faces(thrown) if face >= 8]) }
rule unless_ones(size: int) -> int {
  let thrown = roll again((size)d10)
  return if count(thrown, 1) > size then 0 else hits(thrown)
}
rule rote(size: int) -> int { return count(reroll(roll again((size)d10), on: 1..7), 8..) }
rule doubled(size: int) -> int {
  var total = 0
  for face in faces(roll again((size)d10)) {
    if face == 10 { total += 2 } else if face >= 8 { total += 1 }
  }
  return total
}
table successes(face: int) -> int { ..7 => 0; 8..9 => 1; 10.. => 2 }
rule looked_up(size: int) -> int {
  return sum([successes(face) for face in faces(roll again((size)d10))])
}
rule botched(size: int) -> bool {
  let shown = faces(roll again((size)d10))
  return any([face == 1 for face in shown]) and all([face < 8 for face in shown])
}
rule kept(size: int, few: int) -> int {
  let rising = sorted(faces(roll explode((size)d10)))
  return sum([rising[size - at] for at in 1..few])
}"""


def chain(last, ten=1):
    """The hits of one die, as far as five, whose last throw is worth this."""
    return icepool.Die([last, ten + icepool.Again], times=[9, 1], again_depth=5, again_end=0)


PLAIN = chain(icepool.Die({0: 7, 1: 2}))


@pytest.mark.parametrize(
    ("question", "expected"),
    [
        ("unless_ones(8) >= 5", 8 @ PLAIN >= 5),
        ("rote(7) >= 5", 7 @ chain(icepool.Die([PLAIN, 1], times=[7, 2])) >= 5),
        ("doubled(6) >= 5", 6 @ chain(icepool.Die({0: 7, 1: 2}), ten=2) >= 5),
        ("looked_up(6) >= 5", 6 @ chain(icepool.Die({0: 7, 1: 2}), ten=2) >= 5),
        ("max(faces(roll again(6d10)))", icepool.d10.highest(6)),
        ("botched(6)", icepool.Die({True: 7**6 - 6**6, False: 10**6 - 7**6 + 6**6})),
        ("kept(7, 4) >= 30", icepool.d10.explode(depth=2).highest(7, 4) >= 30),
    ],
)
def test_bounded_questions_of_dice_without_end(question, expected):
    assert exact(compiled(ENDLESS), question) == of_die(expected)
