"""Making a character takes no knowledge of a game's kinds."""

import pytest

from rulewright.authoring.show import answer_json, answer_text
from rulewright.authoring.unspent import unspent
from rulewright.files import MemoryFiles
from rulewright.pipeline import compile_source

NALU = {
    "rules": 'character Nalu {\n aspects: ["Fisher 2", "Storm-touched"]\n affinities: [Water 2]\n'
    ' skills: [Boating: Fair, "Lying", Training("Tall Tales"), Fetish Creation]\n}',
    "csv": 'include "n.csv" as Character',
}
SHEET = (
    "Name,Aspects,Skills,Affinities\n"
    'Nalu,"Fisher 2, Storm-touched","Boating: Fair, Lying, Tall Tales, Fetish Creation",Water 2'
)


@pytest.mark.parametrize("form", NALU)
def test_aspects_and_skills_are_plain_names(form):
    files = MemoryFiles({"b.rules": f"ruleset b extends edge\n{NALU[form]}", "n.csv": SHEET})
    compiled = compile_source("b.rules", files)
    text = " ".join(answer_text(compiled, "Nalu").split())
    assert "aspects: Fisher (levels: 2), Storm-touched" in text
    assert "skills: Boating: Fair, Lying: Average, Tall Tales: Average, Fetish Creation: Av" in text
    assert "Left to spend 2 levels of Aspects (3 of 5 spent) 5 ranks (7 of 12 spent)" in text
    ranks = {"label": "ranks", "spent": 7, "allowed": 12, "left": 5}
    assert ranks in answer_json(compiled, "Nalu")["found"][0]["unspent"]


def test_looking_up_a_name_makes_nothing_up(brew):
    found = brew('ruleset brew extends edge\nconst a = Skill["Lying"]')
    assert found.messages == ["There is no Skill called `Lying`."]


def test_what_is_left_to_spend_is_known_even_when_it_is_overspent(islands):
    mine = islands("""
        character Kael {
          brawn: 4, wits: 1
          techniques: [Mighty Blow]
          with Physical Proficiency, Aura Proficiency, Toughness 4, Stealth 3
        }
    """)
    assert mine.messages == ["Kael may take 5 advantages, and takes 6."]
    assert {each["label"]: each["left"] for each in unspent(mine.program, mine.entry("Kael"))} == {
        "points in the best stat": 1,
        "points for the other stats": 4,
        "points for skills": 7,
        "advantages": -1,
        "Physical techniques": 1,
        "Aura techniques": 2,
    }


def test_each_trade_is_a_skill_of_its_own(islands):
    mine = islands(
        """
        character Kael { learning: 2, with Craft("Boats", 2), Craft (Nets) 3, Knowledge("Tides") }
        include "c.csv" as Character
        example "Nets" {
          dice 1, 2
          expect skill_check(enlist(Kael), specialty(Skill.Craft, "Nets")).total == 3 + 3 + 2
        }
        """,
        {"c.csv": 'Name,Modifiers\nIna,"Craft (Boats) 2, Craft(Nets, 3), Knowledge(Tides)"'},
    )
    expected = {"Craft (Boats)": 2, "Craft (Nets)": 3, "Knowledge (Tides)": 1}
    for name in ("Kael", "Ina"):
        assert {each.skill.name: each.points for each in mine[name].skills} == expected
    assert compile_source("brew.rules", MemoryFiles(mine.files), examples=True).warnings == []


def test_gaining_a_level(islands):
    game = islands("").program.module
    bram = game.gain_level(game.Character.entries["Bram"], advantages=2)
    assert (bram.level, bram.earned_advantages) == (4, 2)


@pytest.mark.parametrize(
    ("lines", "remedy"),
    [
        ("with Toughness 5", "level: 4"),
        ("with Armor 4", "level: 4"),
        ("with Stat Mastery(Wits, 3)", "level: 4"),
        ("with Attack Mastery(Aura)", "with Proficiency(Aura)"),
        ("techniques: [Aura Bolt]", "with Proficiency(Aura)"),
        ("earned_advantages: 1\n with Toughness 4, Armor 3", "earned_advantages: 2"),
    ],
)
def test_a_conditions_hint_is_its_remedy(islands, lines, remedy):
    mine = islands(f"character Kael {{\n {lines}\n}}")
    (found,) = mine.diagnostics
    assert f"`{remedy}`" in found.hint and "erratum" not in found.hint
    assert mine.fixed().messages == []


@pytest.mark.parametrize(
    ("game", "line", "message"),
    [
        ("islands", "advantages: [Proficiency(Aura), Toughness 2]", "`advantages` is a number"),
        ("islands", "skills: Athletics 4, Stealth 2, brawn: 3", "`skills` comes from the modifier"),
        ("islands", "with Craft(Boats, 2), Brawn Mastery", "There is no Specialty called `Boats`."),
        ("edge", 'aspects: "Fisher"', "I expected a list here"),
        ("edge", "aspects: [Old Salt 2]", "There is no Aspect called `Old Salt 2`."),
        ("edge", 'aspects: ["Sly"], skills: [Lying: Average]', "There is no Skill called `Lying`."),
    ],
)
def test_a_natural_guess_is_one_fix_from_passing(brew, game, line, message):
    mine = brew(f"ruleset brew extends {game}\ncharacter Kael {{ {line} }}")
    (found,) = mine.messages
    assert found.startswith(message)
    assert mine.fixed().messages == []


def test_a_slip_in_a_rank_is_not_taken_for_a_name(brew):
    mine = brew('ruleset brew extends edge\ncharacter A { skills: ["Lying: Gud"] }')
    assert mine.messages == ["I can't read `Lying: Gud` as a Training."]
    assert "Good" in mine.diagnostics[0].hint


def test_one_trade_twice_is_an_error(islands):
    found = islands('character A { with Craft("Boats"), Craft("Boats", 2) }')
    assert found.messages == ["Craft is here twice."]
