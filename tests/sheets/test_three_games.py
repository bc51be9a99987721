"""The sheets of Edge, violence and Flumina give the numbers that their attacks are played with."""

import re

import pytest

import rulewright

BANNED = "place in the list|Infliction|Purpose|evening|It adds 0|counting from 1|Taut"


def figure(page, label):
    """The value under a label, in a row of boxes."""
    pairs = zip(page.rows, page.rows[1:], strict=False)
    return next(below[row.index(label)] for row, below in pairs if label in row)


def plain(cell):
    return cell.replace("\N{MINUS SIGN}", "-").replace(" ", "")


@pytest.mark.parametrize("name", ["Bulo", "Reef Fisher", "Raid Leader"])
def test_edge_gives_the_ranks_that_an_attack_uses(sheet, name):
    edge = rulewright.compile("edge")
    fighter = edge.Fighter.entries.get(name) or edge.to_fight(name, "War Axe")
    page = sheet("edge", "character", entries=(name,)).markdown
    strike, throw, guard, full, damage = map(plain, page.row(fighter.weapon.name)[:5])
    # Average, and as long as the fighter's weapon, so that neither has the advantage.
    length = [edge.Long()] if fighter.weapon.reach > 5 else []
    average = edge.Fighter("Average", edge.Weapon(modifiers=length))

    def spare(attacker, defender, *dice):
        return edge.attack(attacker, defender, table=edge.Table(dice=dice)).margin

    assert plain(str(edge.Rank(spare(fighter, average, 1, 6) + 5))) == strike
    assert plain(str(edge.Rank(spare(fighter.replace(action="Throw"), average, 1, 6) + 5))) == throw
    assert str(edge.Rank(-5 - spare(average, fighter, 1, 6))) == guard
    assert str(edge.Rank(-5 - spare(average, fighter.replace(action="Full Defense"), 1, 6))) == full
    assert spare(fighter, average, 6, 1) == 5 + int(edge.Rank[strike]) + int(damage)
    assert page.row("Legendary") == ["+5"] and page.row("5 or more") == ["Killed"]


@pytest.mark.parametrize("name", ["Caravan Guard", "Scout", "Pikeman", "Sellsword"])
def test_violence_gives_the_bonus_and_the_dice_of_an_attack(sheet, name):
    game = rulewright.compile("violence")
    fighter = game.Fighter.entries[name]
    page = sheet("violence", "character", entries=(name,)).markdown
    bonus, damage, reach, _ = next(r[1:5] for r in page.rows if r[0] == fighter.weapon.name)
    sides, meters = int(damage.removeprefix("d")), float(reach.removesuffix(" m"))

    def blow(*dice):
        table = game.Table(dice=dice, choose=lambda choice: choice.options[0])
        return game.attack(fighter, game.Fighter(), str(meters), table=table)

    assert not blow(7 - int(bonus)).hit
    assert blow(8 - int(bonus), sides, 5).damage == sides
    with pytest.raises(game.RuleError):
        blow(8 - int(bonus), sides + 1, 5)
    dodge = int(figure(page, "Dodge"))
    dodges = [game.dodge(fighter, table=game.Table(dice=[n - dodge])) for n in (7, 8)]
    assert dodges == [False, True]


@pytest.mark.parametrize("name", ["Wandering Blade", "Mountain Adept"])
def test_flumina_gives_the_lakes_of_a_round(sheet, name):
    game = rulewright.compile("flumina")
    fighter = game.Fighter.entries[name]
    page = sheet("flumina", "character", entries=(name,)).markdown
    speed, strike, block = (
        int(figure(page, label).removeprefix("4dF"))
        for label in ("Initiative", "Attack", "Defense")
    )
    stress = int(figure(page, "Stress").removesuffix(" + shifts"))
    blanks = {"dice": [0] * 4}
    assert game.initiative(fighter, table=game.Table(**blanks)).result == speed
    post = game.Fighter(rank=8, strike=5, damage=0)
    assert game.attack(fighter, post, table=game.Table(**blanks)).stress == strike + stress
    assert game.attack(post, fighter, table=game.Table(**blanks)).stress == 5 - block


@pytest.mark.parametrize("name", ["edge", "flumina", "violence"])
def test_a_book_has_no_words_of_the_program(sheet, name):
    assert re.findall(BANNED, sheet(name, "book").markdown.text) == []


def test_violence_explains_its_roll_and_its_edges_before_it_uses_them(sheet):
    text = sheet("violence", "book").markdown.text
    assert text.index("Roll a d12") < text.index("Test your level")
    assert text.index("An edge is an advantage") < text.index("Each edge adds")


def test_flumina_lists_each_marvel_and_wave_once_with_its_effect(sheet):
    page = sheet("flumina", "book").markdown
    effects = {
        "Disorient": "non-combat skills",
        "Disrupt": "Speed, Strike or Block",
        "Knockback": "one zone away",
        "Secondary Strike": "need an internal",
        "Find an Opening": "+1 to your Strike",
        "Take Cover": "+1 to your Block",
        "Close In": "one zone toward",
    }
    assert [name for name, words in effects.items() if words not in page.row(name)[-1]] == []
    assert not re.search("Pushing|Covering", page.text)
