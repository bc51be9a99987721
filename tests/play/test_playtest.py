"""Playtests, against arithmetic."""

import json
import os
import shlex
import time
from functools import cache
from math import atanh
from pathlib import Path

import pytest
from robustness import tasks

from rulewright import workers
from rulewright.disk import compile_on_disk
from rulewright.play import Encounter
from rulewright.play.playtest import Playtest
from rulewright.play.playtest.evidence import Course, Evidence
from rulewright.probability.confidence import interval, margin, trials_for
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
    summary = Playtest(encounter(BRAWL, "A Fair Fight"), 3, trials=10_000, practice=2000).finish()
    assert summary.wins("party") == pytest.approx(0.5, abs=0.015)  # three standard errors


def test_the_steps_do_not_change_the_answer():
    def backwards(play, runs):
        return reversed([play(run) for run in reversed(runs)])

    whole, stepped = (Playtest(encounter(BRAWL, "Closing Time"), 4, 130, 400) for _ in range(2))
    while not stepped.done:
        stepped.step(30)
        assert stepped.summary().to_json()["complete"] == stepped.done
    assert whole.finish(backwards).to_json() == stepped.summary().to_json()


def test_any_number_of_workers_gives_the_same_answer(monkeypatch):
    monkeypatch.setattr(workers, "_WORTH_STARTING", 0)
    raid, found = encounter("edge", "Raid at Dawn"), []
    for count in (1, 3):
        with workers.Workers(raid.program, count) as pool:
            deadline = time.monotonic() + 120
            while count > 1 and len(set(pool.map(tasks.pid, range(6))) - {os.getpid()}) < 2:
                assert time.monotonic() < deadline
                time.sleep(0.05)
            found.append(Playtest(raid, 5, 100, 400).finish(pool.map).to_json())
            assert sum(each.job is not None for each in pool._workers) >= count - 1
    assert found[0] == found[1]


VILLAINS = """ruleset sample "Sample" extends islands
fighter Villain {{ brawn: 8, agility: 6, willpower: 4, toughness: 2, techniques: [{}] }}
encounter Test {{ party: [{}], foes: [Villain, Villain] }}"""


def test_the_order_of_techniques_and_of_fighters_changes_nothing_that_is_learnt():
    def played(techniques, party):
        program = compiled(VILLAINS.format(techniques, party)).program
        test = Playtest(Encounter.named(program, "Test"), 1, 20, 102)
        return test.finish().to_json(), test._practice.plan.tactics

    usual = "Heavy_Strike, Crushing_Blow, Grapple, Duck, physical_block"
    found, tactics = played(usual, "Bram, Ilse, Sefa")
    assert any(merits.terms for merits in tactics.slots.values())
    backwards = ", ".join(reversed(usual.split(", ")))
    assert played(backwards, "Bram, Ilse, Sefa") == (found, tactics)
    assert played(backwards, "Sefa, Bram, Ilse")[1] == tactics


RANKS = """
kind Soldier {{ hp: int = 1, shot: int, derived standing = hp > 0 }}
kind Clash {{ ours: [Soldier], theirs: [Soldier] }}
soldier Zed {{ shot: 1 }}
soldier Abe {{ shot: 2 }}
clash Test {{ ours: [Zed, Abe], theirs: [Soldier(shot: 0, name: "Foe")] }}
play on Clash {{
  var all = ours + theirs
  show all
  let shot = choose shot by all[2] from [0, 1, 2] default 0
  {}
  pause all
  return if shot == all[0].shot then theirs else ours
}}
"""


@pytest.mark.parametrize(
    "sign", ["all[0].hp = 0", 'require all[0].name == "Zed" or shot == 0 else "Boom."']
)
def test_where_the_order_matters_it_practises_as_written(sign):
    clash = Encounter.named(compiled(RANKS.format(sign)).program, "Test")
    found = Playtest(clash, 1, 100, 800).finish()
    assert (found.wins("theirs"), found.to_json()["failures"]) == (1, [])


def test_a_side_finds_whom_to_fell_first():
    """The suggestion is whoever has least health, and one blow at another does not change that."""
    text = f"""ruleset sample "Sample" extends "{BRAWL}"
    fighter Giant {{ health: 60, weapon: Weapon(damage: d20) }}
    fighter Page {{ health: 40, weapon: Weapon(damage: d2) }}
    fighter Ogre {{ health: 90, weapon: Weapon(damage: d12) }}
    encounter Test {{ party: [Giant, Page], foes: [Ogre] }}"""
    found = Playtest(Encounter.named(compiled(text).program, "Test"), 1, 200, 600).finish()
    assert found.tactics[0].startswith("Ogre prefers Giant")
    assert found.tally.falls["Page"] == found.tally.wins["foes"] <= found.tally.falls["Giant"]


def test_several_may_fall_in_one_round():
    text = f"""ruleset sample "Sample" extends "{BRAWL}"
    fighter Rat {{ health: 1 }}
    fighter Bat {{ health: 1 }}
    fighter Cat {{ health: 1 }}
    fighter Hero {{ skill: Master, health: 99 }}
    encounter Test {{ party: [Hero, Hero, Hero], foes: [Bat, Cat, Rat] }}"""
    found = Playtest(Encounter.named(compiled(text).program, "Test"), 1, 50, 200).finish()
    assert found.wins("party") == 1
    assert found.practice < 100  # since it is a rout


@pytest.mark.parametrize("spells", [["curse"], ["curse", "hex", "jinx", "blight", "wither"]])
def test_habits_are_dropped_if_they_lose_fights_in_the_end(spells):
    """Each spell hurts the foe at once. What it costs comes much later, and is on no board.

    With several, it is no use to give up just one.
    """
    casting = "\n".join(
        f"if (choose {spell} by pair[0] from [true, false] default false) "
        "{ debt += 1; pair[1].hp -= 1 }"
        for spell in spells
    )
    text = """
    kind Witch { hp: int = 48, derived standing = hp > 0 }
    kind Feud { left: Witch, right: Witch }
    feud Test { left: Witch(name: "Ann"), right: Witch(name: "Bea") }
    play on Feud {
      var pair = [left, right]
      var debt = 0
      for night in 1..20 {
        show pair
        if night <= 8 {
          CASTING
        }
        if night == 9 { pair[1].hp = 48 }
        pause pair
      }
      return if debt < 4 and roll d10 > 1 then left else right
    }""".replace("CASTING", casting)
    found = Playtest(Encounter.named(compiled(text).program, "Test"), 1, 400, 1200).finish()
    assert found.wins("left") == pytest.approx(0.9, abs=0.05)


def test_a_standoff_does_not_last():
    """Whoever attacks one who waits comes off worse, so each would wait for ever."""
    text = """
    kind Duelist { hp: int = 6, derived standing = hp > 0 }
    kind Duel { left: Duelist, right: Duelist }
    duelist Ann {}
    duel Test { left: Ann, right: Ann }
    rule attacks(who: Duelist) -> bool {
      return choose attack by who from [true, false] default true
    }
    play on Duel {
      var pair = [left, right]
      while pair[0].standing and pair[1].standing {
        show pair
        let bold = [attacks(each) for each in pair]
        let unlucky = roll d2 - 1
        if bold[0] and bold[1] { pair[unlucky].hp -= 2 }
        if bold[0] != bold[1] { pair[if bold[0] then 0 else 1].hp -= 2 }
        pause pair
      }
      return if pair[0].standing then left else right
    }"""
    found = Playtest(Encounter.named(compiled(text).program, "Test"), 1, 200, 800).finish()
    assert "chooses to attack" in found.tactics[0] and "always" not in found.tactics[0]
    assert found.wins(None) == 0


def test_a_side_that_will_likely_lose_still_fights():
    """Each attack does the rat far more harm than the ogre, but it has no other way to win."""
    text = """
    kind Beast { hp: int, derived standing = hp > 0 }
    kind Duel { left: Beast, right: Beast }
    duel Test { left: Beast(12, name: "Rat"), right: Beast(100, name: "Ogre") }
    play on Duel {
      var pair = [left, right]
      while pair[0].standing and pair[1].standing {
        show pair
        if choose attack by pair[0] from [true, false] default true {
          pair[1].hp -= if roll d100 == 1 then 100 else 1
          if pair[1].standing { pair[0].hp -= 3 }
        }
        if pair[1].standing { pair[0].hp -= 1 }
        pause pair
      }
      return if pair[1].standing then right else left
    }"""
    found = Playtest(Encounter.named(compiled(text).program, "Test"), 1, 4000, 2000).finish()
    assert found.wins("left") == pytest.approx(1 - 0.99**3, abs=0.008)


def test_prospects_come_to_the_true_chances():
    """From the start, half the fights are lost at once. The rest get ahead, and win 3 in 4."""
    start, ahead = {("", "", "start"): 1.0}, {("", "", "ahead"): 1.0}
    fights = [([start], -1)] * 4 + [([start, ahead], 1)] * 3 + [([start, ahead], -1)]
    weights = {}
    for _ in range(6):
        courses = [
            Course(
                boards, [weights.get(*board, 0.0) for board in boards], outcome, [0] * len(boards)
            )
            for boards, outcome in fights * 100
        ]
        weights = Evidence.of(courses).weights()
    wanted = {("", "", "start"): atanh(3 / 8 - 5 / 8), ("", "", "ahead"): atanh(3 / 4 - 1 / 4)}
    assert weights == pytest.approx(wanted, abs=0.002)


def test_intervals_and_the_trials_that_they_take():
    assert interval(81 / 263, 263) == pytest.approx((0.2553, 0.3662), abs=5e-5)  # Newcombe, 1998
    for share in (0, 0.02, 0.3, 0.5):
        needed = trials_for(share, 0.03)
        assert margin(share, needed) <= 0.03 < margin(share, needed - 1)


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


def test_practice_ends_early_if_no_choice_comes_up():
    choice = "if len(all) > 2 { all[0].coins = choose bet by all[0] from 1..2 default 1 }"
    text = COIN.replace("  show all", f"  show all\n  {choice}")
    found = Playtest(Encounter.named(compiled(text).program, "Toss"), 1, 1).finish()
    assert 0 < found.practice < 400  # of 4,800
    assert found.lines()[0] == "Toss: 1 fight (seed 1)"
    assert found.assumption.startswith("No side had a choice")


@pytest.mark.parametrize(
    ("name", "words"),
    [("spend_coins", "spends coins to the full"), ("bet", "picks the most (bet)")],
)
def test_an_amount_is_put_in_the_words_of_its_choice(name, words):
    roll = f"let face = roll d10 - 9 * (choose {name} by all[0] from 0..1 default 0)"
    text = COIN.replace("let face = roll d10", roll).replace("right: [Ann]", "right: [Bo]")
    found = Playtest(Encounter.named(compiled(text + "gambler Bo").program, "Toss"), 1, 50).finish()
    assert found.tactics == [f"Ann always {words}."]
    assert "allowing for luck" not in found.assumption  # in so few fights


def test_an_empty_side_is_remarked_on():
    text = COIN.replace("left: [Ann], right: [Ann]", "left: [Ann, Ann], right: []")
    found = Playtest(Encounter.named(compiled(text).program, "Toss"), 1, 5).finish()
    assert "Nobody is listed under `right`" in found.assumption


def test_it_measures_until_the_margin_is_met(tmp_path):
    path = tmp_path / "coin.rules"
    path.write_text(f'ruleset coin "Coin"{COIN}')
    found = json.loads(cli("playtest", path, "Toss", "--margin", "2%", "--json").out)
    assert all(high - low <= 0.04 for low, high in (each["interval"] for each in found["sides"]))
    assert found["trials"] == pytest.approx(1.96**2 * 0.6 * 0.4 / 0.02**2, rel=0.06)
    assert "--margin is in points" in cli("playtest", path, "Toss", "--margin", 0.03).err


def test_nobody_grants_themselves_what_is_the_game_masters_to_give():
    pit = encounter("violence", "The Pit")
    found = Playtest(pit, 1, 5, 17).finish()
    assert {"deed", "aim"} <= (made := {each.situation[1] for each in found.tally.decided})
    assert "edges" not in made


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
    if "safe" not in test:  # or good play avoids it
        heading = cli("playtest", path, "Toss", "--seed", 1, "--trials", 200).out.splitlines()[0]
        kept = json.loads(out)["trials"]
        assert f"{kept} fights, leaving out {200 - kept} in which a rule failed" in heading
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
