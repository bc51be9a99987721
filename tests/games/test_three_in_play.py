"""Encounters of Edge, violence and Flumina: their stories, their suggestions and their fairness."""

import random
import re
from collections import Counter
from functools import cache

import pytest

import rulewright
from support import module

GAMES = ("edge", "flumina", "violence")
compiled_game = cache(rulewright.compile)


def story(game, encounter, seed=1, **options):
    table = game.Table(seed=seed, story=True, **options)
    game.play_encounter(encounter, table=table)
    return list(table.story)


def winners(game, encounter, fights):
    return Counter(game.play_encounter(encounter, table=game.Table(seed=n)) for n in range(fights))


def armed(game, weapon, **fields):
    return game.Fighter(weapon=game.Weapon.entries[weapon], **fields)


@pytest.mark.parametrize("name", GAMES)
def test_a_sample_is_a_close_fight_whose_story_can_be_read_aloud(name):
    game = compiled_game(name)
    assert len(game.Encounter.entries) == 2
    for encounter in game.Encounter.entries.values():
        won = winners(game, encounter, 40)
        assert won["party"] > 0 and won["foes"] > 0
        for seed in range(5):
            lines = story(game, encounter, seed)
            assert lines[0] == "Round 1" and any(line.endswith(" falls.") for line in lines)
            odd = [line for line in lines if re.search(r"[_\[\]{}=→]|\b(none|true|false)\b", line)]
            assert odd == []
            assert all(line.endswith(".") or line.startswith("Round ") for line in lines)


@pytest.mark.parametrize("name", GAMES)
def test_any_answer_on_offer_can_be_played(name):
    game = compiled_game(name)
    everyone = list(game.Fighter.entries.values())
    endings = set()
    for seed in range(10):
        rng = random.Random(seed)
        sides = [rng.choices(everyone, k=rng.randint(1, 3)) for _ in range(2)]
        answer = lambda choice, rng=rng: rng.choice(list(choice.options))  # noqa: E731
        endings.add(story(game, game.Encounter(*sides), seed, choose=answer)[-1])
    assert {"The party wins.", "The foes win."} <= endings


@pytest.mark.parametrize(
    ("name", "fighter"),
    [("edge", "Ilam"), ("flumina", "Wandering Blade"), ("violence", "Sellsword")],
)
def test_neither_side_gains_from_being_listed_first(name, fighter):
    """In 400 even fights, a gap of 60 is three standard deviations."""
    game = compiled_game(name)
    twin = game.Fighter.entries[fighter]
    won = winners(game, game.Encounter(party=[twin], foes=[twin]), 400)
    assert abs(won["party"] - won["foes"]) < 60


@pytest.mark.parametrize(
    ("name", "frail"),
    [("edge", {"wound_points": 1}), ("flumina", {"toughness": 1}), ("violence", {"health": 1})],
)
def test_the_weakest_foe_is_attacked_wherever_it_is_listed(name, frail):
    game = compiled_game(name)
    foes = [game.Fighter(name="Tough"), game.Fighter(name="Weak", **frail)]
    close = {"distance": 0} if name == "violence" else {}
    hero = game.Fighter(name="Hero", **({"agility": 20} if close else {}))
    for order in (foes, foes[::-1]):
        lines = story(game, game.Encounter([hero], order, **close))
        assert "Weak" in next(line for line in lines if line.startswith("Hero attacks"))


@pytest.mark.parametrize("name", GAMES)
def test_a_fight_that_no_one_can_win_is_undecided(name):
    game = compiled_game(name)
    fighter = {
        "edge": lambda: game.Fighter(action="Immobile"),
        "flumina": lambda: game.Fighter(rank=8, block=1),
        "violence": lambda: game.Fighter(armor=game.Armor(hardness=99)),
    }[name]()
    assert winners(game, game.Encounter([fighter], [fighter]), 1) == {None: 1}


@pytest.mark.parametrize(
    ("name", "event", "harm"),
    [
        ("edge", "exchange_over", "fighter.wound_points -= 9"),
        ("flumina", "round_ended", "fighter.major_conditions += 1"),
        ("violence", "round_ended", "fighter.health -= 99"),
    ],
)
def test_a_lasting_condition_can_fell_a_fighter_and_is_told(name, event, harm):
    game = module(f"""
        ruleset cursed "Cursed" extends {name}
        trait Cursed(rounds: 1.. = 2) on Fighter {{
          countdown rounds on {event}
          on {event} {{ {harm} }}
        }}
    """)
    victim = game.Fighter(name="Ana", modifiers=[game.Cursed()])
    lines = story(game, game.Encounter([victim], [game.Fighter(name="Bo")]))
    assert any(line.startswith("Cursed: Ana") for line in lines)
    assert lines.count("Ana falls.") == 1 and "Round 2" not in lines


def test_five_fudge_points_beat_none():
    edge = compiled_game("edge")
    lucky, plain = (armed(edge, "Knife", fudge_points=points) for points in (5, 0))
    assert winners(edge, edge.Encounter([lucky], [plain]), 200)["party"] >= 160
    assert winners(edge, edge.Encounter([plain], [lucky]), 200)["foes"] >= 160


def test_a_defender_spends_points_to_outlive_two_blows_at_once():
    """Two margins of 2 would take both of Ana's wound points. One point makes one a scratch."""
    edge = compiled_game("edge")
    ana = armed(edge, "Knife", name="Ana", wound_points=2, fudge_points=1)
    thugs = [armed(edge, "Knife", name="Thug")] * 2
    lots = [1, 1, 1]
    dice = [*lots, 1, 6, 3, 1, 3, 1, 1, 6, 6, 1, 6, 1]
    table = edge.Table(dice=dice, story=True)
    edge.play_encounter(edge.Encounter([ana], thugs), table=table)
    assert table.story.index("Round 2") < table.story.index("Ana falls.")


def test_an_unarmed_islander_goes_for_a_weapon():
    edge = compiled_game("edge")
    assert story(edge, "The Outrigger")[1] == "Ilam goes for the Oar."


def test_wound_points_stop_at_0():
    game = module("""
        ruleset teeth "Teeth" extends edge
        trait Serrated on Weapon { on wounded { if wounds > 0 { defender.wound_points -= 1 } } }
        weapon Leiomano { with Serrated, Unbalanced }
    """)
    blow = game.attack(armed(game, "Leiomano"), game.Fighter(), table=game.Table(dice=[6, 1]))
    assert (blow.wounds, blow.defender.wound_points) == (5, 0)


def test_a_whip_is_no_thing_to_block_with_and_a_shield_is():
    game = compiled_game("violence")
    attacker = armed(game, "Sabre", name="Ana", modifiers=[game.Melee("Hack & Slash", 3)])
    shield = {
        "off_hand": game.Weapon.entries["Buckler"],
        "modifiers": [game.Melee("Guard & Bash", 4)],
    }

    def told(**fields):
        bo = armed(game, "Bullwhip", name="Bo", **fields)
        return [x for n in range(10) for x in story(game, game.Encounter([attacker], [bo], 1), n)]

    assert "Bo tries to dodge." in told()
    assert "Bo tries to block with the Bullwhip." not in told() + told(**shield)
    assert "Bo tries to block with the Buckler." in told(**shield)


def test_every_weapon_is_put_to_use():
    """Whatever it takes first: closing in, loading or spinning."""
    game = compiled_game("violence")
    for name in game.Weapon.entries:
        encounter = game.Encounter([armed(game, name, name="Ana")], [game.Fighter(name="Bo")], 12)
        words = "bare-handed" if name == "Bare Hands" else f"the {name}"
        attacks = [x for x in story(game, encounter) if re.match("Ana (attacks|shoots|throws)", x)]
        assert words in attacks[0]


def test_a_pike_waits_for_a_charge_and_meets_it_with_an_edge():
    game = compiled_game("violence")
    pike = armed(game, "Pike", name="Ana", agility=20)
    lines = story(game, game.Encounter([pike], [armed(game, "Sabre", name="Bo")], 12))
    assert lines[2] == "Ana readies an attack."
    sprung = lines.index("Ana was ready for that.")
    assert lines[sprung + 1] == "Ana attacks Bo with the Pike, and has an edge."


def test_a_cleave_spares_friends():
    game = compiled_game("violence")
    pair = [game.Fighter.entries["Sellsword"]] * 2
    encounter = game.Encounter(pair, [game.Fighter(name="Thug")] * 3, distance=0)
    cleaves = [x for n in range(20) for x in story(game, encounter, n) if "strikes on at" in x]
    assert cleaves and all("strikes on at Thug" in line for line in cleaves)


def test_flumina_uses_minor_actions_and_the_river():
    told = "\n".join(
        x for n in range(5) for x in story(compiled_game("flumina"), "The City Gate", n)
    )
    for words in ("declares a Wave", "works a marvel", "The Wave breaks", "into the River"):
        assert words in told
    assert re.search("draws .* from the River", told)


def test_flumina_does_not_ask_what_does_not_matter():
    """With every die a plus, both of Ana's foes have the same Wave, too strong for her to break."""
    game = compiled_game("flumina")
    asked = []

    def answer(choice):
        asked.append(choice.name)
        if choice.name == "marvel":
            raise KeyError(choice.name)
        return choice.default if choice.name != "minor_actions" else 1

    ana = game.Fighter(name="Ana", rank=7, speed=9)
    sage = game.Fighter(name="Sage", rank=7, skills=[game.Rating("Lore", 5)])
    with pytest.raises(KeyError, match="marvel"):
        story(game, game.Encounter([ana], [sage, sage]), None, dice=[1] * 20, choose=answer)
    assert asked == ["minor_actions", "wave"] * 3 + ["minor_actions", "marvel"]
