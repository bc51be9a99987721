"""Small questions are played down every path, and the rest are left to a plan."""

from collections import Counter
from contextlib import suppress
from fractions import Fraction
from itertools import product

import pytest
from every_throw import TooManyThrows, every_throw
from icepool import d, highest
from made_up_numbers import made_up_loop_rules, made_up_number_rules
from questions import exact, of_die

from rulewright import model
from rulewright.probability import distribution
from rulewright.probability.ir.spread import Budget
from rulewright.probability.methods import Study
from rulewright.probability.playing import (
    paths,
    player,
    rebinding,
    renewals,
    rolls,
    terms,
    unknown_pools,
    unknowns,
)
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

rule highest_before_and_after() -> bool {
  let thrown = roll 2d4
  return highest(reroll(thrown, on: 1)) > highest(thrown)
}

rule picky() -> int {
  if roll d6 < 7 { return 1 }
  return choose never from [1, 2] default 1
}

rule ace(sides: int) -> int {
  var total = 0
  while true {
    let face = roll d(sides)
    total += face
    if face < sides { return total }
  }
}

rule better() -> int {
  var first: int = roll explode(d4)
  var second: int = roll explode(d6)
  return if first > second then first else second
}

rule wins() -> bool { return roll explode(d4) > roll explode(d6) }

rule rolled_after(edge: int) -> int { return roll d2 + edge }

rule settled_late() -> text {
  var first: int = roll d2
  let second = rolled_after(first)
  return if roll d2 == 1 then "{first} {second}" else "no"
}

rule left_two_ways() -> int {
  var last = 0
  var going = true
  while going {
    let face = roll d3
    if face == 2 { last = 1 }
    if face == 1 {
      last = 5
      break
    }
    going = roll d2 == 1
  }
  return last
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
        ("roll d100 * roll d50", d(100) * d(50)),
        ("sum([roll d6 * n for n in 1..8])", sum(d(6) * n for n in range(1, 9))),
        ("max([keep_highest(roll 4d6, 3) + 0 for n in 1..6])", d(6).highest(4, 3).highest(6)),
        ("sorted([ace(6), ace(6), ace(6)])[1] >= 9", d(6).explode(depth=2).middle(3) >= 9),
        ("count(roll (count(roll 20d6, 3..))d6, 5..)", 20 @ d(9).map(lambda n: int(n <= 2))),
        ("len([face for face in faces(roll 20d6) if face > 4])", 20 @ (d(6) > 4).if_else(1, 0)),
        (
            "count(keep_highest(roll explode(4d6), 3), 15..)",
            (4 @ (d(6).explode(depth=3) >= 15).if_else(1, 0)).clip(None, 3),
        ),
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
    assert exact(game, "rerolled_twice()")[True] == Fraction(3, 4)
    assert played(game, "before_and_after()")[True] == Fraction(3, 16)


def test_a_test_that_could_go_either_way_is_played_if_both_ways_agree(game):
    best = highest(d(4).explode(depth=3), d(6).explode(depth=2))
    assert played(game, "better() >= 9") == of_die(best >= 9)


def test_rolls_keep_their_places_when_a_number_is_settled_late(game):
    eighths = dict.fromkeys(["1 2", "1 3", "2 3", "2 4"], Fraction(1, 8))
    assert played(game, "settled_late()") == eighths | {"no": Fraction(1, 2)}


def test_a_loop_that_can_end_by_its_test_remembers_what_only_a_break_would_replace(game):
    """Each pass breaks 1 time in 3, and ends or goes on with no mark 1 time in 6 each."""
    assert exact(game, "left_two_ways()") == {0: Fraction(1, 5), 1: Fraction(3, 10), 5: 1 / 2}


def test_a_choice_that_no_path_reaches_takes_no_default(game):
    assert distribution(game.program, game.expression("picky()")).defaults == ()


@pytest.mark.parametrize(
    "text",
    [
        "len([face for face in faces(roll 10d6) if face * face > 20])",
        "sides(roll 8d6)[0]",
        "highest_before_and_after()",
        "wins()",
        "explode(d6)",
        "6 / (roll d6 - 1)",
        "roll d6 + spin(50000)",
    ],
    ids=[
        "many paths",
        "many throws",
        "a look and a reroll",
        "two without bound",
        "no bound",
        "a failure",
        "long paths",
    ],
)
def test_what_is_left_to_a_plan(game, text):
    assert played(game, text) is None


def test_what_is_kept_from_one_asking_does_not_leak_into_the_next():
    game = compiled(
        """
        kind Hero {
          top: int = 3
          life: int = top
        }
        rule raised(var hero: Hero) -> int {
          hero.top = roll d2
          return hero.life
        }
        rule dare() -> int { return roll d2 + (choose push from 0..1 default 0) }
        """
    )
    study = Study(game.program)

    def asked(text, **choices):
        found = study.played(game.expression(text), {}, choices)
        return [*found.outcomes], found.defaults

    assert asked("dare() + 0") == asked("0 + dare()") == ([1, 2], ("push",))
    assert asked("dare() + 0", push=1) == ([2, 3], ())
    assert asked("raised(Hero()) + 0") == ([1, 2], ())
    assert asked("raised(Hero(life: 3)) + 0") == ([3], ())  # an equal hero


def test_a_question_is_played_for_each_value_of_a_name(game):
    bonus = model.Variable(game.expression("0").span, "bonus", model.INT)
    expr = game.expression("blow(Wary, Hero(luck: bonus), d6, 0) > 0", [bonus])
    study = Study(game.program)
    chances = [study.played(expr, {bonus: n}, {}).mean for n in range(6)]
    assert chances == [Fraction(min(n, 4), 4) for n in range(6)]


SHORTCUTS = {
    rebinding: ["_drawn", "_as_terms"],
    paths: ["together"],
    rolls: ["_by_dice", "_answer", "thrown"],
    unknown_pools.JoinedPools: ["_count"],
    unknown_pools.UnknownPool: ["rerolled", "_decided", "_kept"],
    terms: ["_tested", "_extreme"],
    terms.Tables: ["_convolved", "_extremes", "_followed"],
    unknowns.Unknown: ["extreme", "_divided", "__abs__", "__index__", "__hash__", "__repr__"],
}


def test_made_up_arithmetic_is_played_as_every_throw_would_have_it(monkeypatch):
    counts, used = Counter(), set()

    def watch(owner, name):
        original = getattr(owner, name)

        def watched(*given):
            used.add(name)
            found = original(*given)
            used.update(["either way"] * (found is terms.EITHER))
            return found

        monkeypatch.setattr(owner, name, watched)

    names = [name for each in SHORTCUTS.values() for name in each]
    for owner, each in SHORTCUTS.items():
        for name in each:
            watch(owner, name)
    monkeypatch.setattr(player, "ALLOWANCE", 20_000)
    monkeypatch.setattr(player, "_FIRST_CAP", 3)
    for seed in range(340):
        game, choices = compiled(made_up_number_rules(seed)), {"push": 1} if seed % 2 else {}
        program, expr = game.program, game.expression("main()")
        used.clear()
        if found := Study(program).played(expr, {}, choices):
            with suppress(TooManyThrows):
                expected = every_throw(program.module, program.function(expr, []), 600, choices)
                assert (found.outcomes, {}) == expected, seed
                counts.update(["all", *used])
    assert counts["all"] >= 180
    assert [name for name in [*names, "either way"] if not counts[name]] == []


def test_made_up_loops_are_known_from_two_passes_only_where_that_is_right(monkeypatch):
    """Against a plan, and against every throw of a few dice, which leaves a little unknown."""
    counts, renewed, spread = Counter(), [], renewals.Renewed.spread
    monkeypatch.setattr(
        renewals.Renewed, "spread", lambda *given: renewed.append(given) or spread(*given)
    )
    monkeypatch.setattr(player, "ALLOWANCE", 20_000)
    for seed in range(100):
        game = compiled(made_up_loop_rules(seed))
        program, expr = game.program, game.expression("main()")
        renewed.clear()
        if (found := Study(program).played(expr, {}, {})) and renewed:
            if planned := Study(program).planned(expr, {}, {}, "exact", Budget(20_000)):
                assert found == planned, seed
                counts["planned"] += 1
            with suppress(TooManyThrows):
                least, _ = every_throw(program.module, program.function(expr, []), 400, longest=6)
                assert all(found.outcomes[each] >= least[each] for each in least), seed
                counts["thrown"] += 1
    assert min(counts["planned"], counts["thrown"]) >= 20


RISKY = """
kind Hero {
  top: int = 3
  life: int = top stops at 0
  luck: 0..3 = 0
  derived ratio = 6 / life
  require top < 5 else "Top {top}."
}
event struck(var hero: Hero, var harm: int)
trait Tough(level: 0..3 = 1) on Hero { top += level }
trait Frail on Hero { on struck { require harm < 3 else "Broke at {harm}." } }
trait Wary on Hero { on struck { harm += choose push from 0..max(0, harm) default 0 } }
trait Wild on Hero {
  on struck { if harm > 1 { hero = hero with Tough(harm - 1) } else { hero.luck += roll d2 } }
}
rule strike(var hero: Hero, var harm: int) -> Hero {
  trigger struck(hero, harm) for hero
  hero.life -= harm
  return hero
}
rule takes(n: 0..2) -> int { return n }
rule gives(n: int) -> 0..2 { return n }
rule dare(n: int) -> int { return if n > 2 then choose push from [n, 2] default 2 else 0 }
"""
RISKS = [
    *["Hero(top: #).life", "Hero(luck: #).top", "Hero(life: #).ratio", "Hero(with Tough(#)).top"],
    *[f"strike(Hero(luck: 2, with {name}), #).life" for name in ("Frail", "Wary", "Wild")],
    *["takes(#)", "gives(#)", "dare(#)", "floor(6 / #)", "remainder(7, #)", "clamp(2, #, 2)"],
    *["[1, 2, 3][#]", "roll (#)d2", "roll d(#)", "keep_highest(roll 2d2, #)", "pick(1..#)"],
    *["len(draw([1, 2], #))", "max([n for n in [#, 1] if n > 1])", "faces(roll (#)d2)[1]"],
]


def test_a_failure_is_never_played_over_though_nothing_reads_the_value():
    game, counts = compiled(RISKY), Counter()
    numbers = ["roll d2 + 0", "roll d4 + 0", "roll d3 - 2", "roll d2 + 1"]
    for risk, roll, times, choices in product(RISKS, numbers, (0, 1), ({}, {"push": 1})):
        program, text = game.program, f"{times} * ({risk.replace('#', f'({roll})')})"
        expr = game.expression(text)
        outcomes, failures = every_throw(program.module, program.function(expr, []), 999, choices)
        if found := Study(program).played(expr, {}, choices):
            assert (found.outcomes, {}) == (outcomes, failures), text
        counts.update(played=bool(found), failing=bool(failures))
    assert counts["played"] >= 100 and counts["failing"] >= 100
