"""Diagrams give what the module does over every throw, and take over where they should."""

from collections import Counter
from contextlib import suppress
from fractions import Fraction
from math import comb, perm

import icepool
import pytest
from every_throw import TooManyThrows, every_throw
from made_up_lists import made_up_list_rules, made_up_step_rules
from made_up_pools import made_up_pool_rules
from made_up_readings import made_up_readings
from questions import exact, odds, of_die

from rulewright.probability import methods
from rulewright.probability.diagrams import (
    automata,
    compounds,
    diagram,
    evaluating,
    executing,
    list_reading,
    rival,
    space,
    throwing,
)
from rulewright.probability.diagrams.executing import Executor
from rulewright.probability.ir.spread import Budget
from rulewright.probability.running.engine import Engine
from support import compiled

MEANS = {
    throwing: [
        "_by_face",
        "_of_some_size",
        "_face_of",
        "alike",
        "kept",
        "rerolled",
        "joined",
        "refilled",
    ],
    automata: ["ended", "_commutes_alone"],
    evaluating: ["zipped"],
    executing: ["over_its_rolls"],
    diagram: ["_fewer"],
    space: ["swept"],
    space.Space: ["first_of_all"],
    list_reading.Ranked: ["near_an_end", "_counted"],
    compounds.Either: ["__init__"],
    diagram._Reach: ["pruned"],
    Executor: ["_in_any_order", "_tells_apart", "_while", "_chosen", "_present"],
    rival.Rival: ["outcomes"],
}
MAY_DECLINE = "ended", "zipped", "near_an_end", "over_its_rolls"


class LeftToThePlan(Exception):
    pass


@pytest.fixture
def compare(monkeypatch):
    """Holds diagrams alone to every throw, and counts the answers that each means had a part in.

    They can't find the chance of an error, so they have to leave each rule that fails.
    """
    counts, used, run = Counter(), set(), Engine._run

    def watch(owner, name):
        original = getattr(owner, name)

        def watched(*given):
            found = original(*given)
            if found is not None or name not in MAY_DECLINE:
                used.add(name)
            return found

        monkeypatch.setattr(owner, name, watched)

    def at_once(engine, plan, arguments):
        if engine._running[1:]:
            return run(engine, plan, arguments)
        try:
            engine._daunted(100_000)
        finally:
            used.update(need for _, need in engine._rival._needs if isinstance(need, str))
        raise LeftToThePlan

    def compare(sources, most):
        for source in sources:
            ruleset, budget = compiled(source), Budget(methods.WORK)
            program, expr = ruleset.program, ruleset.expression("main()")
            used.clear()
            with suppress(TooManyThrows):
                expected = every_throw(program.module, program.function(expr, []), most)
                counts["failing"] += bool(expected[1])
                with suppress(LeftToThePlan):
                    found = methods.Study(program).planned(expr, {}, {}, "exact", budget)
                    assert (found.outcomes, found.failures) == expected, source
                    counts.update(["all", *used])
        return counts

    for owner, names in MEANS.items():
        for name in names:
            watch(owner, name)
    monkeypatch.setattr(Engine, "_run", at_once)
    monkeypatch.setattr(diagram, "_MANY_NODES", 3)
    monkeypatch.setattr(compounds, "_FEW_VALUES", 1)
    return compare


def test_made_up_rules_that_come_back_to_their_dice(compare):
    counts = compare(map(made_up_readings, range(300)), most=700)
    names = [name for names in MEANS.values() for name in names]
    names += ["order", "faces", "whole", "side by side"]
    assert counts["all"] >= 240
    assert counts["failing"] >= 10
    assert [name for name in names if counts[name] < 2] == []


@pytest.mark.parametrize(
    ("made_up", "least"),
    [
        (made_up_pool_rules, 40),
        (made_up_list_rules, 60),
        (made_up_step_rules, 25),
    ],
)
def test_other_made_up_rules(compare, made_up, least):
    assert compare(map(made_up, range(100)), most=400)["all"] >= least


def test_a_roll_that_is_moved_to_its_reading():
    """Plans see the same rewritten rules, and also find the chance of an error."""
    for seed in range(0, 330, 10):
        ruleset = compiled(source := made_up_readings(seed))
        program, expr = ruleset.program, ruleset.expression("main()")
        found = odds(ruleset, "main()", method="exact")
        expected = every_throw(program.module, program.function(expr, []))
        assert (found.outcomes, found.failures) == expected, source


@pytest.fixture
def modest_work(monkeypatch):
    """Listing every sorted throw would take several times as much."""
    monkeypatch.setattr(methods, "WORK", 150_000)


SETS = """
kind Set { width: int, height: int }
kind Throw { thrown: pool }

rule in_two_passes(size: int) -> Set {
  let thrown = roll (size)d10
  let width = max([count(thrown, face) for face in 1..10])
  return Set(width, max([face for face in 1..10 if count(thrown, face) == width]))
}

rule best(given: Throw) -> Set {
  var found = Set(0, 0)
  for face in faces(given.thrown) {
    let width = count(given.thrown, face)
    if width > found.width or (width == found.width and face > found.height) {
      found = Set(width, face)
    }
  }
  return found
}

rule tallied(size: int) -> Set {
  var counts = [0 for face in 1..10]
  for face in faces(roll (size)d10) { counts[face - 1] += 1 }
  let most = max([100 * counts[at] + at + 1 for at in 0..9])
  return Set(floor(most / 100), remainder(most, 100))
}

rule one_by_one(size: int) -> Set {
  var counts = [0 for face in 1..10]
  for each in 1..size {
    let face = roll d10
    counts[face - 1] += 1
  }
  let most = max([100 * counts[at] + at + 1 for at in 0..9])
  return Set(floor(most / 100), remainder(most, 100))
}

rule until_a_set() -> int {
  var width = 0
  while width < 3 { width = in_two_passes(10).width }
  return width
}
"""


@pytest.mark.parametrize(
    "question", ["in_two_passes(10)", "best(Throw(roll 10d10))", "tallied(10)", "one_by_one(10)"]
)
def test_the_best_set_of_ten_dice(modest_work, question):
    expected = of_die(icepool.d10.pool(10).largest_count_and_outcome())
    assert exact(compiled(SETS), question) == expected


def test_a_rule_inside_a_loop_is_taken_over(modest_work):
    expected = icepool.d10.pool(10).largest_count().reroll([1, 2], depth="inf")
    assert exact(compiled(SETS), "until_a_set()") == of_die(expected)


def test_a_reading_of_a_pool_inside_a_loop_is_taken_over(modest_work):
    source = """rule widest(thrown: pool) -> int {
      let width = max([count(thrown, face) for face in 1..10])
      return 10 * width + max([face for face in 1..10 if count(thrown, face) == width])
    }
    rule until_a_set() -> int {
      while true {
        let thrown = roll 10d10
        let found = widest(thrown)
        if found > 30 { return found }
      }
    }"""
    widest = icepool.d10.pool(10).largest_count_and_outcome().map(lambda w, h: 10 * w + h)
    assert exact(compiled(source), "until_a_set()") == of_die(widest.reroll(range(31), depth="inf"))


def test_six_scores_in_a_record(modest_work):
    source = """kind Hero { a: int, b: int, c: int, e: int, f: int, g: int }
    rule score() -> int { return drop_lowest(roll 4d6) }
    rule hero() -> Hero { return Hero(score(), score(), score(), score(), score(), score()) }
    rule total(it: Hero) -> int { return sum([it.a, it.b, it.c, it.e, it.f, it.g]) }"""
    assert exact(compiled(source), "total(hero())") == of_die(6 @ icepool.d6.highest(4, 3))


def test_cards_by_their_places(modest_work):
    source = """rule first() -> bool {
      let cards = draw(1..54, 5)
      return max(cards[0], cards[1], cards[2]) > max(cards[3], cards[4])
    }
    rule pair() -> bool {
      let ranks = draw([rank for rank in 1..13 for suit in 1..4], 5)
      for i in 0..3 { for j in (i + 1)..4 { if ranks[i] == ranks[j] { return true } } }
      return false
    }"""
    assert exact(compiled(source), "first()")[True] == Fraction(3, 5)
    assert exact(compiled(source), "pair()")[False] == Fraction(perm(13, 5) * 4**5, perm(52, 5))


def test_a_hand_that_is_read_by_rank_and_by_its_first_suit():
    source = """kind Card { rank: int, suit: int }
    rule plain_flush() -> bool {
      let hand = draw([Card(rank, suit) for rank in 1..13 for suit in 1..4], 5)
      let ranks = [card.rank for card in hand]
      return all([card.suit == hand[0].suit for card in hand]) and max(ranks) - min(ranks) > 4
    }"""
    assert exact(compiled(source), "plain_flush()")[True] == Fraction(
        4 * (comb(13, 5) - 9), comb(52, 5)
    )


def test_a_list_of_dice_that_is_thrown_again():
    source = """rule five_alike() -> bool {
      var shown = faces(roll 5d6)
      for throw in 1..2 {
        let counts = [len([each for each in shown if each == face]) for face in 1..6]
        let kept = max([face for face in 1..6 if counts[face - 1] == max(counts)])
        shown = [if each == kept then each else roll d6 for each in shown]
      }
      return min(shown) == max(shown)
    }"""
    # The known chance of a Yahtzee in three throws.
    assert exact(compiled(source), "five_alike()")[True] == Fraction(2_783_176, 6**10)


def test_a_rule_that_can_fail_is_left_to_its_plan():
    source = """rule second() -> int {
      let thrown = roll 6d8
      let width = max([count(thrown, face) for face in 1..8])
      return max([face for face in 1..8 if count(thrown, face) == width and width > 1])
    }"""
    found = odds(compiled(source), "second()")
    assert [*found.failures.values()] == [Fraction(perm(8, 6), 8**6)]


def test_a_plan_that_has_ended_is_not_raced():
    source = """rule ace() -> int {
      var total = 0
      while true { let face = roll d6; total += face; if face < 6 { return total } }
    }"""
    ruleset = compiled(source)
    found = methods.distribution(ruleset.program, ruleset.expression("ace() - ace() >= 3"))
    assert found.mean == pytest.approx(47 / 210)
