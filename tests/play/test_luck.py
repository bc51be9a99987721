"""The allowance for luck, which must make a playtest surer and never move it."""

from collections import Counter
from statistics import fmean, pstdev

import pytest

from rulewright.play import Encounter
from rulewright.play.playtest import Playtest
from rulewright.play.playtest.luck import WatchedTable
from rulewright.runtime import Dice, Table
from support import compiled

ROLLS = {
    "one": lambda table: table._one(20),
    "pair": lambda table: table._pair(10),
    "total": lambda table: table._total(3, 6),
    "sum": lambda table: table._sum(Dice.parse("4dF + 2")),
    "mixed": lambda table: table._roll(Dice.parse("2d8 - d4 + die[0,0,0,9] - 7")).faces,
    "digits": lambda table: table._roll(Dice.parse("digits(2d6)")).faces,
}


@pytest.mark.parametrize("roll", ROLLS.values(), ids=ROLLS)
def test_rolls_are_those_of_the_seed_and_their_distances_are_standard(roll):
    watched, plain = WatchedTable(1), Table(seed=1)
    assert [roll(watched) for _ in range(4000)] == [roll(plain) for _ in range(4000)]
    distances = [distance for _, distance in watched.rolls]
    assert len(distances) == 4000
    assert fmean(distances) == pytest.approx(0, abs=0.05)  # three standard errors
    assert pstdev(distances) == pytest.approx(1, abs=0.04)


def test_dice_whose_mean_is_not_worked_out_are_not_noted():
    table = WatchedTable(1)
    for dice in ("explode(d6)", "d6 + again(d4)", "5", "die[3,3]"):
        table._roll(Dice.parse(dice))
    assert table.rolls == []


RACE = """
kind Runner { breath: int = 30, derived standing = breath > 0 }
kind Race { left: Runner, right: Runner }
race Test { left: Runner(name: "Ann", breath: 32), right: Runner(name: "Bea") }
play on Race {
  var pair = [left, right]
  let waves = choose wave by pair[0] from [true, false] default true
  for lap in 1..4 {
    show pair
    pair[0].breath -= roll d6
    pair[1].breath -= roll d6
    pause pair
  }
  if pair[0].breath == pair[1].breath { return none }
  return if pair[0].breath > pair[1].breath then left else right
}
"""


def chance_that_ann_wins():
    leads = Counter([2])
    for sign in (1, -1) * 4:
        leads = sum(
            (Counter({lead + sign * face: n for lead, n in leads.items()}) for face in range(1, 7)),
            Counter(),
        )
    return sum(n for lead, n in leads.items() if lead > 0) / 6**8


def test_no_allowance_is_made_where_failures_take_the_unlucky_fights_away():
    text = RACE.replace(
        "  if pair[0].breath ==",
        '  require pair[0].breath < 20 else "Cramp."\n  if pair[0].breath ==',
    )
    found = Playtest(Encounter.named(compiled(text).program, "Test"), 1, 400, 300).finish()
    assert found.faults.failed
    assert found.wins("left") == found.tally.wins["left"] / found.trials


def test_a_board_that_is_shown_only_after_some_rolls_does_not_bias_it():
    lap = """show pair[0]
    let stumble = roll d6
    pair[0].breath -= stumble
    if stumble > 3 { show pair[1] }"""
    text = RACE.replace("show pair\n    pair[0].breath -= roll d6", lap)
    found = Playtest(Encounter.named(compiled(text).program, "Test"), 1, 4000, 600).finish()
    assert found.wins("left") == pytest.approx(chance_that_ann_wins(), abs=0.015)


def test_the_interval_is_narrower_and_still_holds_the_true_chance():
    race, truth = Encounter.named(compiled(RACE).program, "Test"), chance_that_ann_wins()
    found = [Playtest(race, seed, trials=200, practice=150).finish() for seed in range(40)]
    intervals = [each.interval("left") for each in found]
    plain = 2 * 1.96 * (truth * (1 - truth) / 200) ** 0.5
    assert fmean(high - low for low, high in intervals) < 0.8 * plain
    assert sum(low <= truth <= high for low, high in intervals) >= 35
    assert fmean(each.wins("left") for each in found) == pytest.approx(truth, abs=0.012)
    for each in found:
        assert sum(map(each.wins, ["left", "right", None])) == pytest.approx(1)
