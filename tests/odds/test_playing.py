"""Small questions are played down every path, and the rest are left to a plan."""

from fractions import Fraction

import pytest
from icepool import d, highest
from questions import exact, of_die

from rulewright import model
from rulewright.probability import distribution
from rulewright.probability.methods import Study
from support import compiled

RULES = """
enum Stance { Wary, Bold }
kind Hero { luck: int }
hero Ada { luck: 2 }

rule blow(stance: Stance, hero: Hero, weapon: dice, edge: 0..3) -> int {
  if roll d4 + hero.luck + edge < 5 { return 0 }
  return roll weapon * (if stance == Bold then 2 else 1)
}

rule asked_late() -> int {
  let thrown = roll 3d6
  if roll d4 > 1 { return count(thrown, 6) }
  return highest(thrown)
}

rule read_late() -> int {
  let thrown = roll 2d6
  return if thrown > 3 then 0 else faces(thrown)[0]
}

rule rerolled_twice() -> bool {
  let thrown = roll d2
  return reroll(thrown, on: 1) + 0 == reroll(thrown, on: 1) + 0
}

rule before_and_after() -> bool {
  let thrown = roll d4
  return reroll(thrown, on: 1) + 0 > thrown + 0
}

rule picky() -> int {
  if roll d6 < 7 { return 1 }
  return choose never from [1, 2] default 1
}

rule spin(turns: int) -> int {
  var total = 0
  for turn in 1..turns { total += 1 }
  return total
}
"""


@pytest.fixture(scope="module")
def game():
    return compiled(RULES)


def played(game, text):
    study = Study(game.program)
    found = study.played(game.expression(text), {}, {})
    return found and found.outcomes


@pytest.mark.parametrize(
    ("text", "die"),
    [
        ("blow(Bold, Ada, 2d6 - d4 + 1, 1)", (d(4) > 1).if_else((2 @ d(6) - d(4) + 1) * 2, 0)),
        ("keep_highest(roll 10d10, 5)", d(10).highest(10, 5)),
        ("lowest(drop_lowest(roll 3d20))", d(20).middle(3)),
        ("count(roll 12d6, 5..)", 12 @ (d(6) >= 5).if_else(1, 0)),
        ("reroll(roll 4d6, on: 1..2)", 4 @ d(6).reroll([1, 2], depth=1)),
        ("roll explode(d6) >= 40", d(6).explode(depth=7) >= 40),
        (
            "min(9, max(roll explode(d4), roll explode(d6)))",
            highest(d(4).explode(depth=3), d(6).explode(depth=2)).clip(None, 9),
        ),
        ("blow(Wary, Ada, d6, 0) != 3", (d(4) > 2).if_else(d(6), 0) != 3),
        ("count(roll 6d6, 6) < 2", 6 @ (d(6) == 6).if_else(1, 0) < 2),
        ("pick(1..16)", d(16)),
        ("asked_late()", (d(4) > 1).if_else(3 @ (d(6) == 6).if_else(1, 0), d(6).highest(3))),
        ("read_late()", d(6).map(lambda a, b: 0 if a + b > 3 else a, d(6))),
    ],
)
def test_what_is_played(game, text, die):
    assert played(game, text) == of_die(die)


@pytest.mark.parametrize("sign", ["==", "!=", "<", "<=", ">", ">="])
def test_a_bound_that_is_read_off_the_result_means_what_it_does_in_a_rule(game, sign):
    call = "blow(Bold, Ada, d4, 0)"
    assert exact(game, f"{call} {sign} 4") == exact(game, f"{call} {sign} 3 + 1")


def test_each_reroll_is_a_throw_of_its_own(game):
    assert played(game, "rerolled_twice()")[True] == Fraction(3, 4)
    assert played(game, "before_and_after()")[True] == Fraction(3, 16)


def test_a_choice_that_no_path_reaches_takes_no_default(game):
    assert distribution(game.program, game.expression("picky()")).defaults == ()


@pytest.mark.parametrize(
    "text",
    [
        "roll d100 * roll d100",
        "faces(roll 8d6)[0]",
        "explode(d6)",
        "6 / (roll d6 - 1)",
        "roll d6 + spin(50000)",
    ],
    ids=["many paths", "many throws", "no bound", "a failure", "long paths"],
)
def test_what_is_left_to_a_plan(game, text):
    assert played(game, text) is None


def test_a_question_that_is_asked_often_gets_a_plan(game):
    bonus = model.Variable(game.expression("0").span, "bonus", model.INT)
    expr, study = game.expression("roll d20 + bonus > roll d10", [bonus]), Study(game.program)
    answers = [study.played(expr, {bonus: n}, {}) for n in range(100)]
    assert answers[0].outcomes[True] == Fraction(145, 200) and answers[-1] is None
