"""Islands as it is played at the table: the story, the questions and the suggested answers."""

import random
import re
from collections import Counter

import pytest

from rulewright.play import Fight
from support import compiled, module

HEADER = 'ruleset sample "Sample" extends islands\n'
RULES = """
fighter Dummy { toughness: 9, techniques: [] }
fighter Sitter { toughness: 9, techniques: [Thrust_Dodge] }
fighter Statue { armor_levels: 25, techniques: [Strike, Duck] }
fighter Ironclad { armor_levels: 4, techniques: [Thrust_Dodge] }
fighter Brawler { brawn: 3, techniques: [Heavy_Strike, Duck] }
fighter Felled { hp: 0 }
fighter Singer { wits: 5, techniques: [Song_of_Pain, Flow_Like_Water] }
fighter Fencer { agility: 4, techniques: [Weapon_Strike, Flaming_Strike, Unstoppable_Blow] }
fighter Fumbler { agility: 4, techniques: [Flaming_Strike, Strike], with Disarmed }
fighter Turtle { brawn: 2, techniques: [Withstand, Duck, physical_block] }
character Novice { brawn: 2, techniques: [Strike], with Proficiency(Physical) }

trait Raging on Fighter { on hitting { damage += 3 } }
modifier Berserk on Character { on enlisting { fighter gains Raging } }
character Ulf { techniques: [Strike], with Proficiency(Physical), Berserk }

trait Burning(rounds: 1.. = 3) on Fighter {
  countdown rounds on round_ended
  on round_ended { fighter.hp -= 4 }
}
modifier Igniting on Technique { on dealt { defender gains Burning 3 } }
technique Torch { style: Physical, use: Attack, with Igniting, Effortless }
fighter Firebug { techniques: [Heavy_Strike, Torch] }
fighter Ember { hp: 3, techniques: [], with Burning }
"""
SIDES = {
    "Duel": ("Brawler", "Brawler"),
    "Standoff": ("Statue", "Statue"),
    "Rescue": ("Ilse, Felled", "Statue"),
    "Song": ("Singer", "Sitter"),
    "Soft": ("Fencer", "Sitter"),
    "Hard": ("Fencer", "Ironclad"),
    "Dropped": ("Fumbler", "Sitter"),
    "Shell": ("Turtle", "Fencer"),
    "Lesson": ("Novice", "Ironclad"),
    "Rage": ("Ulf, Ulf", "Dummy"),
    "Arson": ("Firebug", "Sitter"),
    "Embers": ("Sitter", "Ember"),
    "Luck": ("Sefa", "Sitter"),
    "Wrestling": ("Bram", "Dummy"),
}
ENCOUNTERS = "".join(
    f"encounter {name} {{ party: [{party}], foes: [{foes}] }}\n"
    for name, (party, foes) in SIDES.items()
)


@pytest.fixture(scope="module")
def rules():
    return compiled(HEADER + RULES + ENCOUNTERS)


@pytest.fixture(scope="module")
def game():
    return module(HEADER + RULES + ENCOUNTERS)


def played(game, encounter, **table):
    table = game.Table(story=True, **(table or {"seed": 1}))
    return game.play_encounter(encounter, table=table), list(table.story)


def first_line(story, start):
    return next(line for line in story if line.startswith(start))


def answered(fight, *answers):
    for answer in answers:
        fight = fight.answer(answer)
    return fight


def suggestion(fight):
    question = fight.view()["question"]
    return question["name"], question["options"][question["suggestion"]]


def test_the_story_of_a_blow(game):
    # Each has 26 HP, Base HP 13 and Armor 3, and adds 3 - 2 to both rolls.
    dice = [8, 2, 6, 6, 2, 1, 9, 5, 2, 8, 1, 2, 9, 8, 9, 8, 2, 1, 10]
    dice += [8, 2, 9, 8, 2, 1, 10]
    winner, story = played(game, "Duel", dice=dice)
    assert story[:13] == [
        "Round 1",
        "Initiative: Brawler 1 8, Brawler 2 2.",
        "Brawler 1 attacks Brawler 2 with Heavy Strike.",
        "Brawler 1 rolls 6 and 6, plus 1, for 13.",
        "Brawler 2 defends with Duck, and rolls 2 and 1, plus 1, for 4.",
        "Brawler 1 hits, and it is a critical.",
        "The damage dice show 9, plus 3, for 12.",
        "The critical adds 5.",
        "Armor stops 3.",
        "Brawler 2 takes 14 damage, and has 12 HP left.",
        "Brawler 2 reels, and will lose a turn.",
        "Brawler 2 loses the turn.",
        "Round 2",
    ]
    assert "Brawler 2 misses." in story
    assert (winner, story[-2]) == ("party", "Brawler 2 falls.")


@pytest.mark.parametrize("name", ["Trouble on the Quay", "The False Beacon"])
def test_a_sample_encounter_can_be_read_aloud(game, name):
    winners = set()
    for seed in range(3):
        winner, story = played(game, name, seed=seed)
        winners.add(winner)
        assert [line for line in story if re.search(r"[_→{}\[\]]|nothing|none", line)] == []
        assert all(re.fullmatch(r"Round \d+|[A-Z].*\.", line) for line in story)
    assert winners <= {"party", "foes"}


def test_a_round_asks_a_fighter_about_three_questions(rules):
    fight, asked = Fight.start(rules, "Trouble on the Quay", 1, auto=["foes"]), Counter()
    while question := fight.view()["question"]:
        asked[question["name"]] += 1
        fight = fight.answer("")
    assert "hurry" not in asked
    assert asked.total() / asked["defense"] <= 3.5


def test_a_fight_that_nobody_can_win_is_a_draw(game):
    winner, story = played(game, "Standoff")
    assert winner is None
    assert [line for line in story if line.startswith("Round")][-1] == "Round 20"


def test_hp_stop_at_0_and_a_fall_at_the_end_of_a_round_is_told(game):
    assert game.end_round(game.Fighter.entries["Ember"]).hp == 0
    winner, story = played(game, "Embers")
    assert (winner, story[-2]) == ("party", "Ember falls.")


def test_a_character_is_enlisted_with_its_advantages(game):
    _, story = played(game, "Rage")
    assert "Ulf 2 attacks Dummy with Strike." in story
    assert first_line(story, "Dummy takes").startswith("Dummy takes 3 damage")


@pytest.mark.parametrize(
    ("name", "start", "line"),
    [
        ("Soft", "Fencer attacks", "Fencer attacks Sitter with Flaming Strike."),
        ("Hard", "Fencer attacks", "Fencer attacks Ironclad with Unstoppable Blow."),
        ("Arson", "Firebug attacks", "Firebug attacks Sitter with Torch."),
        ("Rescue", "Ilse uses", "Ilse uses Healing Word on Felled."),
        ("Dropped", "Fumbler attacks", "Fumbler attacks Sitter with Flaming Strike."),
        ("Wrestling", "Bram attacks", "Bram attacks Dummy with Grapple."),
    ],
)
def test_the_suggested_action_suits_the_foe(game, name, start, line):
    assert first_line(played(game, name)[1], start) == line


def test_a_hold_is_followed_up(game):
    assert "Bram attacks Dummy with Crushing Grip." in played(game, "Wrestling")[1]


def test_the_suggested_defense_is_the_one_that_saves_most(rules):
    # Against 3d10 + 4, Withstand's 4 Armor is not worth 5 off the roll.
    assert suggestion(Fight.start(rules, "Shell", 1)) == ("defense", "Block")


def test_an_attack_is_charged_to_the_full_in_safety(rules):
    fight = answered(Fight.start(rules, "Song", 1, auto=["foes"]), "", "")
    assert suggestion(fight) == ("charge", "4")


@pytest.mark.parametrize(("parry", "answer"), [("6 7", "Spend Luck"), ("10 10", "Keep the roll")])
def test_luck_is_spent_when_a_reroll_is_likely_to_win(rules, parry, answer):
    # Sefa adds 6, so the dice must show 7 against 13, and 14 against 20.
    fight = Fight.start(rules, "Luck", 1, own_dice=True)
    fight = answered(fight, "Parry", "", "9", "1", "Flaming Strike", "1 2", parry)
    assert suggestion(fight) == ("use_luck", answer)


def test_the_order_of_a_technique_list_changes_nothing(game):
    beacon = game.Encounter.entries["The False Beacon"]
    for seed in range(3):
        rng = random.Random(seed)

        def shuffled(fighter, rng=rng):
            if fighter.build:
                return game.enlist(shuffled_list(fighter.build, rng))
            return shuffled_list(fighter, rng)

        other = beacon.replace(
            party=[*map(shuffled, beacon.party)], foes=[*map(shuffled, beacon.foes)]
        )
        assert other != beacon
        assert played(game, other, seed=seed) == played(game, beacon, seed=seed)


def shuffled_list(owner, rng):
    return owner.replace(techniques=rng.sample(owner.techniques, len(owner.techniques)))


def test_a_player_improvises_an_attack_from_the_modifiers_of_their_style(rules):
    fight = Fight.start(rules, "Wrestling", 1, own_dice=True)
    fight = answered(fight, "Block", "", "9", "1", "Improvise", "Physical Attack")
    options = fight.view()["question"]["options"]
    assert "Igniting (+0)" in options
    assert not [each for each in options if each.startswith(("Range", "Effortless", "Healing"))]
    fight = answered(fight, *(f"Damage Increase {level} (+2)" for level in (1, 2, 3)))
    assert "Damage Increase 4 (+2)" not in fight.view()["question"]["options"]
    log = answered(fight, "Done", "4 5").view()["log"]
    assert "Bram gains 1 Fatigue from the effort." in log
    # Brawn 5 and Mastery 2, less Difficulty 6 and 2 for improvising.
    assert "Bram rolls 4 and 5, minus 1, for 8." in log


def test_a_player_improvises_a_defense_and_a_mage_cannot(rules):
    fight = answered(Fight.start(rules, "Luck", 1), "Improvise", "Damaging (+4)", "Done")
    assert "Sefa improvises: Weapon Defense with Damaging, at Difficulty 4." in fight.view()["log"]
    question = Fight.start(rules, "Rescue", 1, auto=["foes"]).view()["question"]
    assert question["name"] == "action"
    assert "Improvise…" not in question["options"]


def test_a_character_improvises_when_nothing_known_can_hurt(game):
    _, story = played(game, "Lesson")
    assert story[1] == "Novice improvises: Physical Defense, at Difficulty 0."
    assert "Piercing" in first_line(story, "Novice improvises: Physical Attack with")
    assert first_line(story, "Ironclad takes")
