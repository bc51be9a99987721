"""Playtests, against arithmetic."""

import json
import shlex
from functools import cache
from pathlib import Path

import pytest

from rulewright.disk import compile_on_disk
from rulewright.play import Encounter
from rulewright.play.playtest import Playtest
from support import BRAWL, cli, compiled

SPARRING = str(Path(__file__).parent / "sparring.rules")
ALL = ("Feint", "Jab", "Haymaker", "Drink")


@cache
def best_chance(mover, other):
    """That the one to move wins sparring.rules, each being (hp, flasks, moves), by minimax.

    If both miss, the position returns, so the two values are iterated to their fixed point.
    """

    def value(me, foe, after_a_miss):
        def hit(damage):
            hurt = (foe[0] - damage, *foe[1:])
            return 1 if hurt[0] <= 0 else 1 - best_chance(hurt, me)

        options = {
            "Feint": lambda: hit(1),
            "Jab": lambda: 5 / 6 * hit(3) + 1 / 6 * after_a_miss,
            "Haymaker": lambda: (hit(6) + after_a_miss) / 2,
            "Drink": lambda: 1 - best_chance(foe, (min(12, me[0] + 9), me[1] - 1, me[2])),
        }
        return max(options[move]() for move in me[2] if move != "Drink" or me[1])

    chance = 0.5
    for _ in range(20):
        chance = value(mover, other, 1 - value(other, mover, 1 - chance))
    return chance


def encounter(src, name):
    return Encounter.named(compile_on_disk(src).program, name)


@cache
def sparred(name):
    return Playtest(encounter(SPARRING, name), seed=1, trials=3000).finish()


@pytest.mark.parametrize(
    ("name", "blue"), [("One thinks", (15, 0, ("Haymaker",))), ("Both think", (12, 2, ALL))]
)
def test_it_comes_near_the_best_play(name, blue):
    assert sparred(name).wins("red") == pytest.approx(best_chance((12, 1, ALL), blue), abs=0.05)


def test_it_says_what_it_found():
    summary = sparred("One thinks")
    (sentence,) = summary.tactics
    assert sentence.startswith("Hero prefers ")
    assert "Drink when hurt" in sentence and "Feint" not in sentence
    assert "good play, not perfect play" in " ".join(summary.lines())


def test_the_order_of_options_does_not_matter():
    def wins(moves):
        text = f"""ruleset sample "Sample" extends "{SPARRING}"
        bout Test {{ red: Boxer(flasks: 1, moves: [{moves}]), blue: Brute }}"""
        return Playtest(Encounter.named(compiled(text).program, "Test"), 2).finish().wins("red")

    usual = sparred("One thinks").wins("red")
    assert wins("Drink, Haymaker, Jab, Feint") == pytest.approx(usual, abs=0.05)


def test_a_mirror_match_is_even():
    summary = Playtest(encounter(BRAWL, "A Fair Fight"), seed=3).finish()
    low, high = summary.interval("party")
    assert low < 0.5 < high


def test_the_steps_do_not_change_the_answer():
    def backwards(play, runs):
        return reversed([play(run) for run in reversed(runs)])

    whole, stepped = (Playtest(encounter(BRAWL, "Closing Time"), 4, 130, 400) for _ in range(2))
    while not stepped.done:
        stepped.step(30)
        assert stepped.summary().to_json()["complete"] == stepped.done
    assert whole.finish(backwards).to_json() == stepped.summary().to_json()


COIN = """
kind Gambler { coins: int = 2, derived standing = coins > 0 }
kind Game { left: [Gambler], right: [Gambler] }
gambler Ann {}
game Toss { left: [Ann], right: [Ann] }
play on Game {
  var all = left + right
  show all
  let face = roll d10
  if face == 10 { return none }
  all[if face <= 3 then 1 else 0].coins = 0
  pause all
  return if face <= 3 then left else right
}
"""


def test_its_figures_are_those_of_the_dice():
    found = Playtest(Encounter.named(compiled(COIN).program, "Toss"), 1, 4000).finish().to_json()
    left, right = found["sides"]
    assert left["interval"][0] < 0.3 < left["interval"][1]
    assert right["interval"][1] - right["interval"][0] == pytest.approx(0.0304, abs=0.001)
    assert found["undecided"] == pytest.approx(0.1, abs=0.015)
    assert found["fighters"][0] == {
        "name": "Ann 1",
        "side": "left",
        "falls": right["wins"],
        "left": {"coins": 2},
    }
    assert (found["rounds"]["mean"], found["practice"], found["tactics"]) == (1, 0, [])


@pytest.mark.parametrize("test", ["roll d20 > 1", "safe or roll d4 > 1"])
def test_a_failing_rule_is_reported_with_a_way_to_replay_it(tmp_path, test):
    choice = "let safe = choose safe by all[0] from [true, false] default true"
    text = COIN.replace("  show all", f'  {choice}\n  require {test} else "Boom."')
    path = tmp_path / "coin.rules"
    path.write_text(f'ruleset coin "Coin"{text}')
    status, out, err = cli("playtest", path, "Toss", "--seed", 1, "--trials", 200, "--json")
    (failure,) = json.loads(out)["failures"]
    assert (status, failure["line"], failure["message"]) == (1, 9, "Boom.")
    assert bool(failure["answers"]) == ("safe" in test)
    replay = cli(*shlex.split(err.partition("To see one: rulewright ")[2]))
    assert replay.status == 1
    assert "coin.rules:9:" in replay.err


def test_ctrl_c_gives_the_estimate_so_far(monkeypatch):
    step = Playtest.step

    def until_interrupted(test, *arguments):
        if test.played:
            raise KeyboardInterrupt
        step(test, *arguments)

    monkeypatch.setattr(Playtest, "step", until_interrupted)
    status, out, _ = cli("playtest", BRAWL, "Closing Time", "--seed", 1)
    assert status == 130
    assert "stopped early" in out
    assert "rough figure" in out


def test_five_fudge_points_win():
    text = """ruleset sample "Sample" extends edge
    encounter Test {
      party: [Fighter(name: "Rich", fudge_points: 5)]
      foes: [Fighter(name: "Poor", fudge_points: 0)]
    }"""
    test = Playtest(Encounter.named(compiled(text).program, "Test"), 1, 400, practice=400)
    assert test.finish().wins("party") >= 0.8
