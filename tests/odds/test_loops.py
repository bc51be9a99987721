"""Loops as Markov chains, and what happens when they are too large to solve."""

import json
import os
import random
from fractions import Fraction

import icepool
import pytest
from icepool import d4, d6
from questions import LOOPS, exact, odds, of_die

from rulewright.probability.ir.spread import Budget
from rulewright.probability.methods import Study
from rulewright.probability.running import chains, engine, markov_chains
from rulewright.runtime import RuleError
from support import BRAWL, cli_process, compiled, diagnostics


@pytest.fixture(scope="module")
def loops():
    return compiled(LOOPS)


def test_a_duel_against_icepool(brawl):
    blow = icepool.map(lambda a, b: 0 if a + b < 7 else 2 @ d4 if a == b else d4, d6, d6)

    def fight_round(health, dealt, taken):
        first, second = health
        if min(health) <= 0:
            return health
        return (1, 0) if dealt >= second else (max(0, first - taken), second - dealt)

    ends = icepool.map(fight_round, (5, 4), blow, blow, star=False, repeat="inf")
    won = exact(brawl, "duel(Fighter(health: 5), Fighter(health: 4))")
    assert won == of_die(ends.marginals[0] > 0)


def test_gamblers_ruin(loops):
    assert exact(loops, "gamble(3, 50, die[-1, 1])")[50] == Fraction(3, 50)
    ratio = Fraction(1, 2)
    assert exact(loops, "gamble(3, 20, die[-1, 1, 1])")[20] == (1 - ratio**3) / (1 - ratio**20)


def test_a_loop_that_may_never_end(loops):
    found = odds(loops, "mire()")
    assert (found.method, found.endless) == ("exact", Fraction(1, 4))
    assert found.outcomes == {0: Fraction(3, 4)}


def test_a_count_that_is_not_asked_for_leaves_the_chain_finite():
    rules = compiled("""
        kind Race {
          rounds: int = 0
          won: bool = false
        }
        rule race() -> Race {
          var race = Race()
          var last = 0
          while last not in [1, 5, 6] {
            last = roll d6
            race.rounds += 1
          }
          race.won = last > 1
          return race
        }""")
    assert exact(rules, "race().won")[True] == Fraction(2, 3)


@pytest.mark.parametrize("seed", range(30))
def test_any_chain_ends_where_many_steps_take_it(seed):
    chance, size = random.Random(seed), 12
    rows = [
        {chance.randrange(size + 2): chance.randint(1, 3) for _ in range(chance.randint(1, 3))}
        for _ in range(size)
    ] + [None, None]
    held = {0: 1.0}
    for _ in range(2_000):
        before, held = held, {}
        for state, share in before.items():
            row = rows[state] or {state: 1}
            for target, ways in row.items():
                held[target] = held.get(target, 0) + share * ways / sum(row.values())
    ends, denominator = markov_chains.solved(rows, [chance.random() for _ in rows], Budget(10**6))
    assert sum(ends.values()) == denominator
    for end in (size, size + 1):
        assert ends.get(end, 0) / denominator == pytest.approx(held.get(end, 0), abs=1e-6)


def test_endless_states_are_cut_off_with_a_bound(loops, little_work):
    found = odds(loops, "throws_until_six()")
    assert found.method == "numeric"
    assert found.outcomes[3] == pytest.approx(25 / 216)
    assert found.mean == pytest.approx(6)
    assert 0 < found.unresolved < 1e-12
    assert found.unresolved == pytest.approx((5 / 6) ** max(found.outcomes), rel=1e-6, abs=0)


def test_the_bound_holds_when_the_work_runs_out(loops, little_work):
    found = odds(loops, "gamble(30, 90, die[-1, 1])", method="numeric")
    low, high = found.interval(found.outcomes[0])
    assert 0 < low < 2 / 3 < high and found.unresolved > 0.001
    assert sum(found.outcomes.values()) + found.unresolved == pytest.approx(1)


def test_numeric_odds_are_the_exact_ones(brawl):
    duel = "duel(Fighter(health: 6), Fighter(weapon: Bar_Stool, health: 4))"
    numeric = odds(brawl, duel, method="numeric")
    assert numeric.outcomes[True] == pytest.approx(float(exact(brawl, duel)[True]), abs=1e-12)


def test_what_is_too_large_is_simulated(brawl, little_work):
    found = odds(brawl, "sorted(faces(roll 12d6), by: faces(roll 12d6))[0] == 6")
    low, high = found.interval(found.outcomes[True])
    assert found.method == "simulated"
    assert low < 1 / 6 < high < low + 0.05


LONG_WORK = """
rule rounds(var first: int, var second: int) -> int {
  var count = 0
  while first > 0 and second > 0 {
    count += 1
    first -= max(0, roll d8 - 3)
    second -= max(0, roll d8 - 3)
  }
  return count
}

rule outlasts(var first: int, var second: int) -> bool {
  while first > 0 and second > 0 {
    if roll d2 == 1 { first -= roll d4 } else { second -= roll d4 }
  }
  return first > 0
}

rule wander(steps: int) -> int {
  var east = 0
  var north = 0
  for step in 1..steps {
    east += roll d4 + remainder(north, 2)
    north += roll d4 + remainder(east, 3)
  }
  return east * north
}
"""


@pytest.fixture
def soon_wary(monkeypatch):
    monkeypatch.setattr(chains, "_MUCH_WORK", 3_000)
    monkeypatch.setattr(engine, "_LONG_PASS", 300)


def attempted(text, units):
    """The exact odds or None, and the share of the budget that was spent."""
    ruleset, budget = compiled(LONG_WORK), Budget(units)
    found = Study(ruleset.program).attempt(ruleset.expression(text), {}, {}, "exact", budget)
    return found, 1 - budget.left / units


@pytest.mark.parametrize("text", ["rounds(20, 20)", "outlasts(500, 500)", "wander(60)"])
def test_what_can_not_be_exact_is_given_up_early(soon_wary, text):
    found, spent = attempted(text, 200_000)
    assert found is None and spent < 0.25


@pytest.mark.parametrize("text", ["rounds(3, 3) >= 70", "outlasts(30, 30)", "wander(8)"])
def test_what_is_just_affordable_is_not_given_up(request, text):
    found, spent = attempted(text, 1_000_000)
    request.getfixturevalue("soon_wary")
    assert found and spent > 0.01
    assert attempted(text, round(1_400_000 * spent))[0] == found


def test_a_forced_method_is_never_swapped(loops, little_work):
    with pytest.raises(RuleError, match="too much work for the exact method"):
        odds(loops, "throws_until_six()", method="exact")


def test_a_simulation_counts_failures_and_endless_trials(loops):
    failing = odds(loops, "1 / (roll d2 - 1)", method="simulated", trials=2_000)
    assert failing.failures == {"1 can't be divided by zero.": pytest.approx(1 / 2, abs=0.04)}
    stuck = odds(loops, "mire()", method="simulated", trials=30)
    assert 0 < stuck.unresolved < 0.6
    assert not stuck.failures


def test_intervals_hold_19_times_in_20(brawl):
    runs = [odds(brawl, "roll d4", method="simulated", trials=10, seed=n) for n in range(200)]
    intervals = [run.interval(run.outcomes.get(1, 0)) for run in runs]
    assert 180 <= sum(low <= 1 / 4 <= high for low, high in intervals) < 200


@pytest.mark.skipif(not hasattr(os, "sched_setaffinity"), reason="needs to choose its cores")
def test_a_seed_gives_the_same_odds_on_any_number_of_cores():
    blow = "[strike(Fighter(weapon: Bar_Stool, skill: Master + 1), Fighter())]"
    words = ["odds", BRAWL, blow, "--method", "simulated", "--trials", 999, "--json", "--seed"]
    one_core = {min(os.sched_getaffinity(0))}
    alone = cli_process(*words, 7, preexec_fn=lambda: os.sched_setaffinity(0, one_core))
    assert alone == cli_process(*words, 7) != cli_process(*words, 8)
    assert sum(o["probability"] for o in json.loads(alone.out)["outcomes"]) == pytest.approx(1)


@pytest.mark.parametrize(
    ("claim", "words"),
    [
        ("chance(roll 2d6 >= 7) == 7/12 and mean(roll d4) == 2.5", None),
        ("chance(roll 2d6 >= 7) == 1/2", "7/12"),
        ("mean(throws_until_six()) == 6", "`mean` has to be exact here"),
        ("chance(mire() == 0) == 3/4", "never ends 25.00% of the time"),
        ("mean(6 / (roll d4 - 1)) > 0", "fails 25.00% of the time: 6 can't be divided by zero"),
    ],
)
def test_an_example_takes_only_exact_odds(claim, words, little_work):
    found = diagnostics(f'{LOOPS}\nexample "Odds" {{ expect {claim} }}')
    assert [words in each.message for each in found] == [True] * bool(words)


def test_prose_may_round_what_is_all_but_exact(little_work):
    rules = compiled(f"{LOOPS}\n## It takes {{mean(throws_until_six())}} throws.\nconst x = 1")
    assert rules.program.prose(rules.ruleset.declarations[-1].prose) == "It takes 6 throws."
