"""A loop through cards is spared the passes that do nothing."""

import random
from collections import Counter
from fractions import Fraction

from every_throw import every_throw
from questions import exact

from rulewright import model
from rulewright.probability import methods
from rulewright.probability.ir.spread import Budget
from rulewright.probability.rewriting import loop_folds
from support import compiled

FRAME = """
rule main() -> int {
  let bar = roll d2 + 0
  var total = 0
  var hand = %s
  for card in %s { if %s { %s } }
  return total + 100 * %s
}"""
CARDS = "draw([1, 2, 2, 4], 3)"
TESTS = ["total < 3", "total != 2", "card > bar", "card != 2", "card > total", "bar == 1"]
TESTS += ["(card == 1 or total > 0)", "len(hand) < 4", "floor(4 / (card - 1)) > 1"]
PASSES = ["total = 2 * total + card", "return card", "total += card; break", "hand += [card]"]
PASSES += ["total += card * roll d2", "total += card", "if card == 2 { total += 2 }"]


def made_up_loop(seed):
    rng = random.Random(seed)
    hand, items = rng.choice([(CARDS, "hand"), ("[1, 2, 3]", CARDS), ("[3, 1]", CARDS)])
    test = " and ".join(rng.sample(TESTS, rng.randint(1, 3)))
    return FRAME % (
        hand,
        items,
        test,
        rng.choice(PASSES),
        rng.choice(["0", "sum(hand)", "hand[1]"]),
    )


def test_made_up_loops(monkeypatch):
    counts, original = Counter(), loop_folds.without_idle_passes

    def watched(loop, before):
        for each in (found := original(loop, before)) or ():
            used.update(["ended"] * (each.body != loop.body))
            used.update(["sifted"] * isinstance(each.items, model.Comprehension))
        return found

    monkeypatch.setattr(loop_folds, "without_idle_passes", watched)
    for seed in range(150):
        ruleset, used = compiled(source := made_up_loop(seed)), set()
        program, expr = ruleset.program, ruleset.expression("main()")
        found = methods.Study(program).planned(expr, {}, {}, "exact", Budget(methods.WORK))
        expected = every_throw(program.module, program.function(expr, []))
        assert (found.outcomes, found.failures) == expected, source
        counts.update(used)
    assert min(counts["ended"], counts["sifted"]) >= 15


DEALING = """
const deck = [min(10, rank) for rank in 1..13 for suit in 1..4]
rule dealt() -> int {
  var total = 0
  for card in draw(deck, 12) { if total < 12 { total += card } }
  return total
}"""


def test_a_long_hand_with_no_break():
    def chance(total, left):
        """Of ending on 21."""
        if total >= 12:
            return total == 21
        shares = {card: Fraction(n, left.total()) for card, n in left.items()}
        return sum(p * chance(total + card, left - Counter([card])) for card, p in shares.items())

    deck = Counter(dict.fromkeys(range(1, 10), 4) | {10: 16})
    assert exact(compiled(DEALING), "dealt()")[21] == chance(0, deck)
