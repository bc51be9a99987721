"""Islands in the Wind, as a program sees it. Its mechanics are tested by its own examples."""

import contextlib
import itertools
import random
from collections import Counter

import pytest

import rulewright
from support import EXAMPLES, cli, diagnostics, module

SYMBOLS = {"¶": "Physical", "†": "Weapon", "▲": "Aura", "∞": "Meditation", "✰": "Magic"}
ALL = "".join(SYMBOLS)

# The book's three lists: use, modifier, its arguments, styles, price, and any modifier it needs.
LISTS = [
    ("Attack", "DamageIncrease", [1], ALL, 2, None),
    ("Attack", "Range", [], "†▲∞✰", 2, None),
    ("Attack", "LongRange", [], "▲✰", 4, None),
    ("Attack", "Area", [2], ALL, 2, None),
    ("Attack", "Area", [3], ALL, 3, None),
    ("Attack", "Area", [4], ALL, 4, None),
    ("Attack", "Area", [8], "†▲∞✰", 6, None),
    ("Attack", "Area", [12], "†▲∞✰", 8, None),
    ("Attack", "Piercing", [2], ALL, 2, None),
    ("Attack", "Guided", [], "†▲∞✰", 4, "Range"),
    ("Attack", "Crumbling", [2], ALL, 6, None),
    ("Attack", "Restraining", [], "¶†✰", 6, None),
    ("Attack", "Confusing", [], "∞✰", 4, None),
    ("Attack", "Draining", [2], "∞", 8, None),
    ("Attack", "Blinding", [], "∞✰", 6, None),
    ("Attack", "Defending", [], "†▲∞¶", 4, None),
    ("Attack", "Armoring", [], "¶▲", 4, None),
    ("Attack", "Effortless", [], "¶†", 2, None),
    ("Attack", "Moving", [2], ALL, 2, None),
    ("Attack", "Teleporting", [2], "✰", 4, None),
    ("Attack", "Disarming", [], ALL, 4, None),
    ("Attack", "Multihit", [], "†▲¶", 3, None),
    ("Attack", "Charging", [], "▲∞", 1, None),
    ("Attack", "UnlimitedCharging", [], "∞", 2, None),
    ("Attack", "Grappling", [], "¶", 2, None),
    ("Attack", "Upset", [], ALL, 2, None),
    ("Attack", "Knockback", [2], ALL, 4, None),
    ("Attack", "BaseDamageOnly", [], ALL, -2, None),
    ("Attack", "NoDamage", [], ALL, -3, None),
    ("Attack", "Slow", [2], ALL, -2, None),
    ("Attack", "Fatiguing", [], ALL, -2, None),
    ("Attack", "Defenseless", [], ALL, -4, None),
    ("Attack", "FollowsGrapple", [], "¶", -4, None),
    ("Attack", "Weapon", [], "†", -2, None),
    ("Attack", "SelfDisarming", [], "†", -4, None),
    ("Attack", "SelfUpset", [], ALL, -2, None),
    ("Defense", "Armoring", [2], "†▲¶✰", 6, None),
    ("Defense", "Damaging", [], ALL, 4, None),
    ("Defense", "ExtraDamage", [2], ALL, 4, "Damaging"),
    ("Defense", "Redirecting", [], "∞", 6, None),
    ("Defense", "Effortless", [], "¶†", 2, None),
    ("Defense", "Absorbing", [], "∞", 4, None),
    ("Defense", "Retreating", [], ALL, -1, None),
    ("Defense", "PerceptionBased", [], "∞", -3, None),
    ("Defense", "Weapon", [], "†", -2, None),
    ("Misc", "Movement", [2], ALL, 2, None),
    ("Misc", "Jumping", [], ALL, 1, "Movement"),
    ("Misc", "Flight", [], "▲∞✰", 2, "Movement"),
    ("Misc", "Teleport", [], "∞✰", 4, "Movement"),
    ("Misc", "Detecting", [2], ALL, 4, None),
    ("Misc", "OtherEnergies", [], "∞✰", 2, "Detecting"),
    ("Misc", "MoveObjects", [], "▲∞✰†", 2, None),
    ("Misc", "ExtraRange", [2], "▲∞✰†", 4, "MoveObjects"),
    ("Misc", "ExtraBrawn", [2], "▲∞✰†", 4, "MoveObjects"),
    ("Misc", "FineWork", [], "∞✰", 2, "MoveObjects"),
    ("Misc", "Healing", [2], "¶∞✰", 4, None),
    ("Misc", "HealOthers", [], "∞✰", 2, "Healing"),
    ("Misc", "HealOthersAtRange", [], "∞✰", 6, "Healing"),
    ("Misc", "Recovery", [2], "∞", 12, None),
    ("Misc", "Scrying", [2], "∞✰", 8, None),
    ("Misc", "Stealth", [], "¶∞✰", 4, None),
    ("Misc", "StealthBonus", [2], "¶∞✰", 4, "Stealth"),
    ("Misc", "Illusions", [3], "∞", 8, None),
    ("Misc", "HardToDetect", [2], "∞", 4, "Illusions"),
    ("Misc", "DoubledSize", [2], "∞", 4, "Illusions"),
    ("Misc", "Effortless", [], "¶†", 2, None),
    ("Misc", "Slow", [2], ALL, -2, None),
    ("Misc", "Defenseless", [], ALL, -4, None),
    ("Misc", "Weapon", [], "†", -2, None),
]

# Printed Difficulty, and what the book's own prices come to.
MISPRICED = {
    "Mighty Blow": (3, 4),
    "Thunder-Strike": (4, 6),
    "Lightning Sprint": (6, 3),
    "Controlled Ball": (4, 6),
    "Winged Terror": (4, 6),
    "Great Ball": (6, 8),
    "Haunting Song": (2, 3),
    "Disrupting Touch": (3, 4),
    "I Sing Of A Hero's Duel": (8, 6),
}


@pytest.fixture(scope="module")
def islands():
    return rulewright.compile("islands")


def test_its_examples_and_those_of_its_homebrews_pass():
    run = cli("check", "islands", EXAMPLES / "storm_school.rules", EXAMPLES / "tide_school.rules")
    assert (run.status, run.err) == (0, "")


def test_the_public_names(islands):
    jab = islands.Technique(style="Physical", use="Attack", modifiers=[islands.Piercing(2)])
    assert (jab.cost, jab.difficulty, jab.improvised, jab.printed) == (2, 2, False, None)
    duck = islands.Technique.entries["Duck"]
    table = islands.Table(dice=[5, 5, 2, 1, 6, 3])
    blow = islands.attack(
        islands.Fighter(brawn=2), jab, islands.Fighter(willpower=3), duck, table=table
    )
    assert (blow.hit, blow.critical, blow.damage) == (True, True, 6 + 3 + 2)
    assert (blow.defender.hp, blow.defender.max_hp, blow.attacker.fatigue) == (26 - 11, 26, 0)
    assert islands.improvise_penalty == 2
    assert islands.Character().level == 3


def test_the_samples(islands):
    samples = list(islands.Technique.entries.values())
    assert Counter(sample.style.symbol for sample in samples) == dict(
        zip(SYMBOLS, [16, 13, 13, 15, 15], strict=True)
    )
    odd = {s.name: (s.printed, s.difficulty) for s in samples if s.printed != s.difficulty}
    assert odd == MISPRICED
    assert {s.name for s in samples if s.errata} == {*MISPRICED, "Capture", "Flicker"}
    assert islands.Technique.entries["physical_block"].difficulty == 0
    assert islands.Technique.entries["weapon_block"].difficulty == 3


def test_a_copy_of_any_sample_attack_can_take_another_modifier(islands):
    for sample in islands.Technique.entries.values():
        if sample.use is islands.Use.Attack:
            copy = sample.replace(modifiers=[*sample.modifiers, islands.Disarming()])
            assert copy.cost == sample.cost + 4
            assert islands.Technique.from_json(copy.to_json()) == copy


def test_balance_counts_more_than_one_blows_damage():
    run = cli("balance", EXAMPLES / "storm_school.rules", "--all")
    rows = run.out.splitlines()

    def row(name):
        return next(place for place, text in enumerate(rows) if f"  {name}  " in text)

    # Each pair has the same Difficulty and dice. The first also heals, hits a crowd or never tires.
    assert row("Hungry Gale") < row("Ice Tomb")
    assert row("Shattering Song") < row("Thrust Kick")
    assert "Parry" in rows[row("Thrust Dodge")]


def prices_by_style(islands, use, name, arguments, needs):
    """What the modifier adds to the cost, in each style that may take it."""
    base = [getattr(islands, needs)()] if needs else []
    modifier = getattr(islands, name)(*arguments)
    prices = {}
    for symbol, style in SYMBOLS.items():
        with contextlib.suppress(islands.RuleError):
            plain = islands.Technique(style=style, use=use, modifiers=base)
            prices[symbol] = plain.replace(modifiers=[*base, modifier]).cost - plain.cost
    return prices


@pytest.mark.parametrize(("use", "name", "arguments", "styles", "price", "needs"), LISTS)
def test_a_modifier_has_the_styles_and_price_of_its_list(
    islands, use, name, arguments, styles, price, needs
):
    assert prices_by_style(islands, use, name, arguments, needs) == dict.fromkeys(styles, price)
    if needs:
        assert prices_by_style(islands, use, name, arguments, None) == {}


def test_a_modifier_is_refused_outside_its_lists(islands):
    listed = {(use, name) for use, name, *_ in LISTS}
    for use, (_, name, arguments, _, _, needs) in itertools.product(islands.Use, LISTS):
        if (use.value, name) not in listed:
            assert prices_by_style(islands, use, name, arguments, needs) == {}, (use, name)


def test_free_for_alls_with_random_choices_keep_every_fighter_sound(islands):
    samples = list(islands.Technique.entries.values())
    asked = set()
    for seed in range(40):
        rng = random.Random(seed)

        def answer(choice, rng=rng):
            asked.add(choice.name)
            return rng.choice(choice.options) if rng.random() < 0.4 else choice.default

        fighters = [
            islands.Fighter(
                name=name, wits=5, agility=5, luck=1, techniques=rng.sample(samples, 14)
            )
            for name in "ABCD"
        ]
        table = islands.Table(seed=seed, choose=answer)
        for _ in range(4):
            fighters = islands.fight_round(fighters, table=table)
            assert [fighter.name for fighter in fighters] == list("ABCD")
            for fighter in fighters:
                assert 0 <= fighter.hp <= fighter.max_hp
                assert min(fighter.fatigue, fighter.rerolls, fighter.armor) >= 0
                assert (fighter.new_fatigue, fighter.defense) == (0, None)
    assert asked >= {"defense", "hurry", "action", "target", "next_target", "use_luck", "charge"}


def test_any_two_sample_characters_can_finish_a_fight(islands):
    fighters = [islands.enlist(character) for character in islands.Character.entries.values()]
    for seed, pair in enumerate(itertools.combinations(fighters, 2)):
        after = islands.battle(pair, table=islands.Table(seed=seed))
        assert min(fighter.hp for fighter in after) == 0


def test_two_armored_characters_finish_a_duel(islands):
    # 1d10 + 5 gets past Armor 13 on a 9 or a 10, however tired they are.
    build = [islands.Proficiency("Physical"), islands.Armor(2)]
    knight = islands.Character(brawn=5, techniques=["Leaping Strike"], modifiers=build)
    pair = [islands.enlist(knight)] * 2
    for seed in range(3):
        assert min(each.hp for each in islands.battle(pair, table=islands.Table(seed=seed))) == 0


def test_a_homebrew_can_take_fatigue_off_damage():
    game = module('ruleset t "T" extends islands\noverride const fatigue_lowers_damage = true')
    weary, table = game.Fighter(brawn=3, fatigue=2), game.Table(dice=[9, 8, 2, 1, 7])
    assert game.attack(weary, "Heavy Strike", game.Fighter(), "Duck", table=table).damage == 8


def test_every_roll_goes_by_the_ratings_that_a_homebrew_changes():
    game = module("""
        ruleset t "T" extends islands
        modifier Finesse on Technique { damage_column = column(style, Attack) }
    """)
    jab = game.Technique(style="Weapon", use="Attack", modifiers=[game.Finesse()])
    table = game.Table(dice=[9, 8, 2, 1, 7])
    assert game.attack(game.Fighter(wits=4), jab, game.Fighter(), "Duck", table=table).damage == 11


def test_a_round_can_stop_for_every_choice_and_go_on(islands):
    fighters = [islands.enlist("Sefa"), islands.enlist("Ilse")]
    table, stops = islands.Table(seed=5, ask=True), 0
    while True:
        try:
            after = islands.fight_round(fighters, table=table)
            break
        except islands.ChoiceNeeded as choice:
            table, stops = islands.Table.resume(choice.saved, choice.default), stops + 1
    assert stops >= 3
    assert after == islands.fight_round(fighters, table=islands.Table(seed=5))


def test_a_siphoning_attack_heals_its_user():
    storm = rulewright.compile(str(EXAMPLES / "storm_school.rules"))
    table = storm.Table(dice=[9, 8, 2, 1, 7])
    blow = storm.attack(storm.Fighter(hp=5), "Hungry Gale", storm.Fighter(), "Duck", table=table)
    assert (blow.attacker.hp, blow.defender.hp) == (5 + 3, 20 - 7)


def test_repricing_a_modifier_warns_once_and_leaves_the_game_playable():
    text = 'ruleset dear "Dear" extends islands\nextend modifier Effortless { cost += 1 }'
    assert len(diagnostics(text)) == 1
    game = module(text)
    assert game.Technique.entries["Duck"].difficulty == 3
    after = game.battle([game.Fighter(), game.enlist("Bram")], table=game.Table(seed=1))
    assert min(fighter.hp for fighter in after) == 0


def test_a_homebrew_advantage_acts_in_a_fight():
    game = module("""
        ruleset rage "Rage" extends islands
        trait Raging on Fighter { on hitting { damage += 3 } }
        modifier Berserk on Character {
          advantages += 1
          on enlisting { fighter = fighter with Raging }
        }
        character Ulf {
          techniques: [Strike]
          with Proficiency(Physical), Berserk
        }
    """)
    table = game.Table(dice=[9, 8, 2, 1])
    assert (
        game.attack(game.enlist("Ulf"), "Strike", game.Fighter(), "Duck", table=table).damage == 3
    )
