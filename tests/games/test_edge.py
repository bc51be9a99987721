"""Edge of the Sea, through its public Python names."""

from collections import Counter
from itertools import product

import pytest

import rulewright
from support import EXAMPLES, cli, module

THROWS = list(product(range(1, 7), repeat=2))
TRAITS = ["Clumsy", "Controllable", "Defensive", "Long", "Throwable", "Unbalanced"]


@pytest.fixture(scope="module")
def edge():
    return rulewright.compile("edge")


def armed(edge, *traits, melee="Fair", **fields):
    weapon = edge.Weapon(modifiers=[getattr(edge, trait)() for trait in traits])
    return edge.Fighter(melee=melee, weapon=weapon, **fields)


@pytest.mark.parametrize(
    "source", ["edge", EXAMPLES / "reef_raiders.rules"], ids=["game", "homebrew"]
)
def test_the_examples_pass(source):
    run = cli("check", source)
    assert (run.status, run.err) == (0, "")


def test_the_ladder_counts_from_average(edge):
    assert [int(edge.Rank[name]) for name in ("Terrible", "Average", "Legendary")] == [-3, 0, 5]
    assert str(edge.Rank(12)) == "Legendary + 7"


def test_a_check_over_every_throw(edge):
    for plus, minus in THROWS:
        made = edge.check("Fair", "Great", table=edge.Table(dice=[plus, minus]))
        assert (made.result, made.success) == (1 + plus - minus, plus - minus >= 2)


def test_a_fighter_starts_unarmed(edge):
    fists, knife = edge.Fighter(edge.Rank.Fair), armed(edge)
    assert edge.attack(knife, fists, table=edge.Table(dice=[3, 3])).margin == 2
    assert edge.attack(fists, knife, table=edge.Table(dice=[5, 3])).margin == 0


@pytest.mark.parametrize(("mine", "theirs"), list(product([None, *TRAITS], repeat=2)))
def test_every_pair_of_traits_over_every_shift(edge, mine, theirs):
    attacker, defender = (armed(edge, *filter(None, [trait])) for trait in (mine, theirs))
    aim = (mine == "Long" and theirs != "Long") - (mine in ("Clumsy", "Unbalanced"))
    guard = (theirs == "Defensive") - (theirs == "Clumsy")
    for shift in range(-5, 6):
        faces = [max(shift, 0) + 1, max(-shift, 0) + 1]
        blow = edge.attack(attacker, defender, table=edge.Table(dice=faces))
        spare = shift + aim - guard
        margin = spare + 2 * (mine == "Unbalanced" and spare >= 0)
        wounds = 5 if margin >= 5 else 2 if margin == 4 else 1 if margin >= 2 else 0
        assert (blow.hit, blow.margin, blow.wounds) == (spare >= 0, margin, wounds)
        assert blow.defender.wound_points == 5 - wounds


def test_the_attacker_spends_first_and_the_defender_last(edge):
    asked = []

    def spend_all(choice):
        asked.append((choice.name, choice.by.name, list(choice.options)))
        return 0 if choice.name == "fudge_roll" else max(choice.options)

    bulo, ilam = armed(edge, name="Bulo", fudge_points=2), armed(edge, name="Ilam", fudge_points=9)
    blow = edge.attack(bulo, ilam, table=edge.Table(dice=[4, 3], choose=spend_all))
    assert asked == [
        ("fudge_roll", "Bulo", [0, 1]),
        ("fudge_damage", "Bulo", [0, 1, 2]),
        ("fudge_defense", "Ilam", [0, 1, 2, 3]),
    ]
    assert (blow.hit, blow.wounds, blow.defender.fudge_points) == (True, 0, 6)


def test_the_pyramid_over_every_small_shape(edge):
    aspects = [edge.Aspect(levels=5)]
    for average, fair, good in product(range(5), range(4), range(3)):
        ranks = Counter(Average=average, Fair=fair, Good=good).elements()
        skills = [edge.Training(edge.Skill(name=f"Skill {n}"), r) for n, r in enumerate(ranks)]
        if (fair == 0 or average > fair) and (good == 0 or fair > good):
            assert edge.Character(aspects, skills).ranks_spent == average + 2 * fair + 3 * good
        else:
            with pytest.raises(edge.RuleError, match="pyramid"):
                edge.Character(aspects, skills)


def test_a_skirmish_of_two_is_an_exchange(edge):
    weapons = list(edge.Weapon.entries.values())
    for seed, (mine, theirs) in enumerate(product(weapons, repeat=2)):
        pair = [edge.Fighter("Good", mine, shock=seed % 2), edge.Fighter("Fair", theirs)]
        played = edge.exchange(*pair, table=edge.Table(seed=seed))
        crowd = edge.skirmish(pair, [2, 1], table=edge.Table(seed=seed))
        assert list(crowd) == [played.first, played.second]


def test_every_weapon_fights_a_duel_to_its_end(edge):
    for seed, weapon in enumerate(edge.Weapon.entries.values()):
        ended = edge.duel(edge.Fighter("Fair", weapon), armed(edge), table=edge.Table(seed=seed))
        standing = (ended.first.wound_points > 0, ended.second.wound_points > 0)
        winners = {(True, False): "First", (False, True): "Second", (False, False): "Neither"}
        assert ended.winner == edge.Winner[winners[standing]]


def test_a_homebrew_can_read_the_rules_as_printed():
    literal = module("""
        ruleset literal "Literal" extends edge
        override const unbalanced_damage = 1
        override const penalties_lower_defense = false
        override const both_hits_swap_advantage = false
        override const weakness_refund = 1
    """)
    blow = literal.attack(
        armed(literal, "Unbalanced"),
        armed(literal, "Clumsy", shock=1),
        table=literal.Table(dice=[4, 3]),
    )
    assert blow.margin == 1

    fists = literal.Fighter("Fair")
    assert literal.attack(fists, fists, table=literal.Table(dice=[3, 3])).margin == 0

    both_hit = literal.Table(dice=[3, 3, 3, 3])
    assert not literal.exchange(
        armed(literal, "Long"), armed(literal), table=both_hit
    ).first.crowded

    affinities = [literal.Affinity("Water", 5), literal.Affinity("Fire", -1)]
    assert literal.Character([literal.Aspect()], affinities=affinities).ranks_spent == 4


def spear_wins():
    """A Long weapon's chance in a duel with a plain one, played forward without the ruleset."""

    def blows(bonus, wound_points):
        """Throws out of 36, by whether they hit and the wound points that they leave."""
        margins = [plus - minus + bonus for plus, minus in THROWS]
        costs = [(m >= 0, 5 if m >= 5 else 2 if m == 4 else int(m >= 2)) for m in margins]
        return Counter((hit, max(0, wound_points - cost)) for hit, cost in costs).items()

    won, open_fights = 0.0, {(5, 5, False, False, False): 1.0}
    while sum(open_fights.values()) > 1e-7:
        later = Counter()
        for (mine, theirs, my_shock, their_shock, crowded), share in open_fights.items():
            lead = their_shock - my_shock
            throws = product(blows(lead + (not crowded), theirs), blows(crowded - lead, mine))
            for ((hit, they_keep), ways), ((was_hit, i_keep), other_ways) in throws:
                chance = share * ways * other_ways / 36**2
                if i_keep and they_keep:
                    later[i_keep, they_keep, was_hit, hit, not hit if crowded else was_hit] += (
                        chance
                    )
                elif i_keep:
                    won += chance
        open_fights = later
    return won


def test_the_odds_of_a_duel_match_a_separate_reckoning():
    duel = "duel(Fighter(Fair, Weapon(with Long)), Fighter(Fair, Weapon()))"
    odds = rulewright.odds("edge", f"{duel}.winner == First")
    assert odds.method == "exact"
    assert float(odds.outcomes[True]) == pytest.approx(spear_wins(), abs=1e-6)


def test_a_homebrew_trait_can_meet_a_long_weapon_on_even_terms():
    game = module("""
        ruleset staves "Staves" extends edge
        trait Sweeping on Weapon { keeps_at_bay = true }
    """)
    spear = armed(game, "Long")
    margins = [
        game.attack(spear, foe, table=game.Table(dice=[3, 3])).margin
        for foe in (armed(game), armed(game, "Sweeping"))
    ]
    assert margins == [1, 0]


def test_length_still_matters_to_a_long_trait_that_a_homebrew_has_replaced():
    game = module("""
        ruleset longer "Longer" extends edge
        override trait Long on Weapon {
          on attacking { if length_matters(attacker, defender) { bonus += 2 } }
        }
    """)
    assert game.attack(armed(game, "Long"), armed(game), table=game.Table(dice=[3, 3])).margin == 2


@pytest.mark.parametrize("names", [("Ana", "Bo", "Cy"), ("Fighter",) * 3], ids=["named", "alike"])
@pytest.mark.parametrize(("first_hits", "second_hits"), list(product([False, True], repeat=2)))
def test_only_a_foe_who_hit_is_inside_a_long_weapon(edge, names, first_hits, second_hits):
    """The source: they attack at +1 after *they* succeed."""
    fighters = [armed(edge, name=names[0]), armed(edge, name=names[1])]
    fighters.append(armed(edge, "Long", name=names[2]))
    hit, miss = [3, 3], [1, 6]
    opening = (hit if first_hits else miss) + (hit if second_hits else miss) + miss
    *knives, spear = edge.skirmish(fighters, [3, 3, 1], table=edge.Table(dice=opening))
    fighters = [*knives, spear.replace(shock=0)]

    # A shift of +1 is a scratch, and with the advantage a wound.
    for dice, inside in (([4, 3, *miss], first_hits), ([*miss, 4, 3], second_hits)):
        after = edge.skirmish(fighters, [3, 3, 1], table=edge.Table(dice=dice + miss))
        assert after[2].wound_points == 5 - inside
    for target, inside in ((1, first_hits), (2, second_hits)):
        after = edge.skirmish(fighters, [3, 3, target], table=edge.Table(dice=[*miss, *miss, 4, 3]))
        assert after[target - 1].wound_points == 5 - (not inside)


def test_a_long_weapon_drives_back_only_the_foe_that_it_hits(edge):
    fighters = [armed(edge, name="Ana"), armed(edge, name="Bo"), armed(edge, "Long", name="Cy")]
    for dice in ([3, 3, 3, 3, 1, 6], [1, 6, 1, 6, 4, 3]):
        fighters = edge.skirmish(fighters, [3, 3, 1], table=edge.Table(dice=dice))
    ana, bo, cy = (each.replace(shock=0) for each in fighters)
    margins = [edge.attack(foe, cy, table=edge.Table(dice=[3, 3])).margin for foe in (ana, bo)]
    assert margins == [0, 1]


def test_raising_a_negative_affinity_costs_a_rank(edge):
    def born(water):
        affinities = [edge.Affinity("Water", water), edge.Affinity("Fire", -1)]
        return edge.Character([edge.Aspect()], affinities=affinities)

    once = edge.raise_affinity(born(2), "Fire", gm_agrees=True)
    twice = edge.raise_affinity(once, "Fire", gm_agrees=True)
    assert (once.ranks_spent, twice.ranks_spent) == (3, 4)
    with pytest.raises(edge.RuleError, match="spends 5 ranks, and has only 4"):
        edge.raise_affinity(born(4), "Fire", gm_agrees=True)
