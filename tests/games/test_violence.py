"""The violence skills through their public names. The ruleset has an example for each clause."""

import random
import re
from fractions import Fraction

import pytest

import rulewright
from support import EXAMPLES, ROOT, cli, module

RULES = ROOT / "rulesets" / "violence"

TOPICS = {
    "Melee": "Snap & Lash, Guard & Bash, Hack & Slash, Hew & Thrust, Hand-to-Hand, Spear & Ward, "
    "Maul & Split, Crush & Smash, Lunge & Jab",
    "Shoot": "Pistol, Longarm, Strongarm, Bow, Sling",
    "Throw": "Cast & Tangle, Flip & Fling, Hurl & Pitch",
}

# Roll-under percentile dice, d20 locations, armor that counts double, and three actions a turn.
OTHER_CORE = """
ruleset percentile "Another Core" extends violence

extend enum BodyArea { Vitals }

override const target_number = 40
override const called_shot_penalty = -6
override const knockdown_damage = 9
override const line_of_fire: number = 1
override const actions_per_turn = 3

override rule test(level: int = 0, bonus: int = 0) -> bool {
  return roll d100 <= target_number + 10 * level + 5 * bonus
}
override rule dodge(fighter: Fighter, bonus: int = 0) -> bool {
  return roll d100 <= 50 + 5 * bonus
}
override table body_area(rolled: int) -> BodyArea {
  ..19 => Torso
  20.. => Vitals
}
override rule hit_location() -> Location {
  let rolled = roll d20
  return Location(rolled, body_area(rolled))
}
override rule hardness_at(fighter: Fighter, area: BodyArea) -> int { return fighter.armor.hardness }
override rule through_armor(damage: int, hardness: int, damage_type: DamageType) -> int {
  return max(0, damage - 2 * hardness)
}
override rule injure(
  var fighter: Fighter, damage: int, area: BodyArea, damage_type: DamageType,
) -> Fighter {
  fighter.health -= if area == Vitals then 2 * damage else damage
  if damage >= knockdown_damage { fighter.knocked_down = true }
  return fighter
}
override rule fall(var fighter: Fighter, meters: int) -> Fighter {
  fighter.health -= meters
  return fighter
}
override rule hindrance(fighter: Fighter) -> int { return if fighter.staggered then -4 else 0 }
override rule recover(fighter: Fighter) -> Fighter { return fighter }
override rule too_close(weapon: Weapon, distance: number) -> bool {
  return distance < weapon.reach / 2
}
override rule cramped_damage(damage: int) -> int { return min(damage, 1) }
override rule broken(wear: int, durability: int) -> bool { return wear > durability }
override rule strikes_bystander() -> bool { return roll d100 <= 25 }
override rule spend_action(var fighter: Fighter) -> Fighter {
  fighter.actions -= 1
  return fighter
}
override rule ready(var fighter: Fighter) -> Fighter {
  fighter.readied = true
  return fighter
}
"""


@pytest.fixture(scope="module")
def violence():
    return rulewright.compile("violence")


@pytest.fixture(scope="module")
def percentile():
    return module(OTHER_CORE)


def table(game, *faces, **answers):
    def answer(choice):
        wanted = answers.get(choice.name)
        found = [option for option in choice.options if str(option) == wanted]
        return found[0] if wanted else choice.default

    return game.Table(dice=faces, choose=answer)


def armed(game, weapon, **fields):
    return game.Fighter(weapon=game.Weapon.entries[weapon], **fields)


@pytest.mark.parametrize("src", ["violence", EXAMPLES / "boarding_party.rules"])
def test_the_examples_pass_without_warnings(src):
    status, _, err = cli("check", src)
    assert (status, err) == (0, "")


def test_the_public_names_need_no_further_arguments(violence):
    assert violence.Fighter().weapon.name == "Bare Hands"
    assert violence.Weapon().wear == 0
    assert violence.test(table=violence.Table(dice=[8])) is True
    assert violence.test(table=violence.Table(dice=[7])) is False
    assert str(violence.hit_location(table=violence.Table(dice=[10])).area) == "Head"


@pytest.mark.parametrize(
    ("distance", "penalty"),
    [(0, 0), (10, 0), (Fraction(21, 2), -2), (11, -2), (19, -2), (20, -4), (29, -4), (30, -6)],
)
def test_range_penalty(violence, distance, penalty):
    assert violence.range_penalty(distance=distance, range=10) == penalty


def test_each_skill_has_the_topics_of_the_source(violence):
    found = {(str(topic.skill), topic.name) for topic in violence.Topic.entries.values()}
    assert found == {(skill, name) for skill in TOPICS for name in TOPICS[skill].split(", ")}


def test_the_attack_rules_name_no_topic_and_no_special_rule(violence):
    everything = "".join(path.read_text(encoding="utf-8") for path in RULES.glob("*.rules"))
    traits = re.findall(r'^trait "?([^"\n]+?)"? on Topic', everything, re.M)
    assert len(traits) == 19
    names = [*traits, *(topic.name for topic in violence.Topic.entries.values())]
    shared = (RULES / "02_attacks.rules").read_text(encoding="utf-8")
    skills = re.findall(r"^rule (?:melee|shoot|throw)\(.*?^}", everything, re.M | re.S)
    rules = re.findall(r"^(?:\w+ )?rule .*?^}", shared, re.M | re.S) + skills
    assert len(skills) == 3
    code = re.sub(r"#.*", "", "\n".join(rules))
    assert [name for name in names if re.search(rf"\b{re.escape(name)}\b", code)] == []


def test_a_reaction_can_be_asked_for_and_resumed(violence):
    fighters = armed(violence, "Sabre"), armed(violence, "Dagger", name="Bo")
    with pytest.raises(violence.ChoiceNeeded) as asked:
        violence.attack(*fighters, table=violence.Table(dice=[8, 3, 5], ask=True))
    # A dagger is too short to counter a sabre.
    assert [str(option) for option in asked.value.options] == ["Nothing", "Dodge", "Block"]
    resumed = violence.Table.resume(asked.value.saved, violence.Reaction.Nothing)
    assert violence.attack(*fighters, table=resumed).defender.health == 7


def test_a_fighter_in_mid_fight_survives_saving(violence):
    caster = violence.new_turn(violence.spin(armed(violence, "Net")))
    victim = armed(violence, "Sabre", modifiers=[violence.Melee("Hack & Slash", 2)])
    netted = violence.attack(caster, victim, 4, table=table(violence, 8, 1)).defender
    loaded = violence.Fighter.from_json(netted.to_json())
    assert loaded == netted and loaded.grabbed
    assert violence.skill_level(loaded, "Hack & Slash") == 2


def test_the_other_core_replaces_every_rule_of_the_stand_in():
    declared = r"(?:const|rule|table) (\w+)"
    core = (RULES / "09_core.rules").read_text(encoding="utf-8")
    assert set(re.findall(f"^{declared}", core, re.M)) == set(
        re.findall(f"^override {declared}", OTHER_CORE, re.M)
    )


def test_edges_and_levels_work_on_another_core(percentile):
    fencer = armed(percentile, "Sabre", modifiers=[percentile.Melee("Hack & Slash", 2)])

    def cut(*faces):
        dice = table(percentile, *faces, reaction="Nothing")
        return percentile.attack(fencer, percentile.Fighter(), edges=1, table=dice)

    assert not cut(71).hit  # 40 + 2 * 10 + 2 * 5
    blow = cut(70, 3, 20)
    assert (blow.damage, str(blow.area), blow.defender.health) == (4, "Vitals", 2)
    assert blow.attacker.actions == 2


def test_range_works_on_another_core(percentile):
    def hits(*faces):
        dice = table(percentile, *faces, reaction="Nothing")
        shooter = armed(percentile, "Revolver")
        return percentile.attack(shooter, percentile.Fighter(), 20, table=dice).hit

    assert hits(20, 1, 1) and not hits(21)  # 40 - 4 * 5


def test_special_rules_work_on_another_core(percentile):
    game, attack = percentile, percentile.attack
    sabre, buckler = armed(game, "Sabre"), game.Weapon.entries["Buckler"]

    riposte = attack(sabre, armed(game, "Rapier"), table=table(game, 40, 2, 40, 6, 1))
    assert riposte.attacker.health == 10 - 4

    pick = armed(game, "War Pick", two_handing=True)
    mailed = game.Fighter(armor=game.Armor.entries["Mail"])
    assert attack(pick, mailed, table=table(game, 40, 51, 6, 1)).damage == 6 - 2 * (2 - 1)

    warding = game.ward(game.Fighter(off_hand=buckler))
    assert attack(sabre, warding, table=table(game, 40, 6, 2, reaction="Nothing")).damage == 0
    assert attack(sabre, warding, table=table(game, 40, 6, 3, reaction="Nothing")).damage == 6

    caster = game.new_turn(game.spin(armed(game, "Net")))
    assert attack(caster, sabre, 4, table=table(game, 40, 31)).defender.grabbed
    assert not attack(caster, sabre, 4, table=table(game, 40, 30)).defender.grabbed

    reeling = game.Fighter(staggered=True, holds=[game.Hold("Fighter")])
    dice = table(game, 50, 4, 1, reaction="Nothing", effect="Throw")
    assert attack(game.Fighter(might=5), reeling, table=dice).defender.health == 10 - 5

    beside = [game.Bystander(game.Fighter(), aside=1)]
    dice = table(game, 40, 6, 1, 40, 3, 1, reaction="Nothing")
    cleave = attack(armed(game, "Longsword"), game.Fighter(), bystanders=beside, table=dice)
    assert cleave.bystanders[0].fighter.health == 10 - 3


@pytest.mark.parametrize("core", ["violence", "percentile"])
def test_any_answer_on_offer_can_be_played(core, request):
    """Every weapon meets every other, in any state, and the players pick at random."""
    game, rng = request.getfixturevalue(core), random.Random(1)
    dice = game.Table(seed=1, choose=lambda choice: rng.choice(choice.options))
    weapons = list(game.Weapon.entries.values())
    reactions = set()
    for weapon in weapons:
        for other in weapons * 3:
            attacker = game.Fighter(name="Ana", weapon=weapon)
            if "Cast" in str(weapon.topic):
                attacker = game.new_turn(game.spin(attacker))
            holds = [game.Hold("Ana")] * rng.randint(0, 1)
            defender = game.Fighter(name="Bo", weapon=other, holds=holds, staggered=bool(holds))
            crowd = [game.Bystander(defender, aside=1), game.Bystander(defender, beyond=-1)]
            distance = weapon.reach if str(weapon.skill) == "Melee" else 3
            blow = game.attack(attacker, defender, distance, 1, bystanders=crowd, table=dice)
            reactions.add(str(blow.reaction))
            assert blow.damage >= 0 and (blow.damage == 0 or (blow.hit and not blow.dodged))
            assert (blow.defender.health < 10) == (blow.damage > 0)
            assert (blow.attacker.health < 10) == (blow.damage_returned > 0)
    assert reactions == {"Nothing", "Dodge", "Block", "Counter"}


def test_a_homebrew_trait_can_ward_and_a_replaced_one_still_can():
    game = module("""
        ruleset cloaks "Cloaks" extends violence
        trait Billowing on Topic { wards = true }
        topic Cloak { with Billowing }
        weapon Cape { topic: Cloak }
        override trait Ward on Topic { on shielding { blow.damage = 0 } }
        override trait "Spin Time" on Topic {}
    """)
    for shield in ("Cape", "Buckler"):
        assert game.ward(game.Fighter(off_hand=game.Weapon.entries[shield])).actions == 1
    assert game.spin(armed(game, "Net")).actions == 1


@pytest.mark.parametrize(
    ("distance", "beyond", "aside", "reached"),
    [(1.5, 1, 0, False), (1, 1, 0, False), (0.5, 1, 0, True), (1.5, -1, 0, True), (1, 0, 1, True)],
)
def test_a_cleave_needs_reach(violence, distance, beyond, aside, reached):
    """A longsword reaches 1.5 m."""
    crowd = [violence.Bystander(violence.Fighter(), beyond=beyond, aside=aside)]
    dice = table(violence, 8, 6, 5, 8, 3, 5, reaction="Nothing")
    sword, target = armed(violence, "Longsword"), violence.Fighter()
    blow = violence.attack(sword, target, Fraction(distance), bystanders=crowd, table=dice)
    assert blow.bystanders[0].fighter.health == (7 if reached else 10)


def test_a_cleave_does_not_run_down_a_line_out_of_reach(violence):
    row = [violence.Bystander(violence.Fighter(name=f"At {n}"), aside=n) for n in (1, 2, 3)]
    dice = table(violence, *[8, 6, 5] * 4, reaction="Nothing")
    sword = armed(violence, "Longsword")
    blow = violence.attack(sword, violence.Fighter(), bystanders=row, table=dice)
    assert [other.fighter.health for other in blow.bystanders] == [4, 10, 10]


def test_no_one_walks_off_with_a_grabbed_weapon(violence):
    thief, friend = violence.Fighter(name="Thief"), violence.Fighter(name="Friend")
    owner = violence.grab_weapon(thief, armed(violence, "Sabre"), "Main")
    for other, advance in ((thief, -1), (friend, 1)):
        with pytest.raises(violence.RuleError, match="must drop it"):
            violence.move(owner, other, 1, advance)
    with pytest.raises(violence.RuleError, match="must drop it"):
        violence.attack(owner, thief, 0, advance=-1, hand="Bare")
    assert violence.move(owner, thief, 1, 1).distance == 0
    assert violence.move(violence.discard(owner), thief, 1, -5).distance == 6


def test_a_topic_answers_to_both_of_the_names_that_the_source_gives_it():
    game = module("""
        ruleset flails "Flails" extends violence
        weapon Flail { topic: "Crush & Strike", reach: 1 }
        fighter Thresher { weapon: Flail, with Melee("Crush & Strike", 2) }
    """)
    assert game.Weapon.entries["Flail"].topic == game.Weapon.entries["Mace"].topic
    assert game.skill_level(game.Fighter.entries["Thresher"], "Crush & Strike") == 2
