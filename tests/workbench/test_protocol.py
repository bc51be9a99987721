"""What the page asks of the compiler, apart from forms."""

import base64
import json
from fractions import Fraction

import pytest

from support import GAMES, cli
from workbench_support import MAIN, Refused, ask, project

SHEET = {"layout": "book", "entry": "", "full": False, "secrets": False, "paper": "a4"}
BRAWL = "fighter Ana { luck: 2 }\nfighter Bo {}\nencounter Bar { party: [Ana], foes: [Bo, Bo] }\n"


def units(text):
    return len(text.encode("utf-16-le")) // 2


def as_bytes(data):
    return {"base64": base64.b64encode(data).decode()}


def test_every_starter_opens_without_a_problem():
    found = ask("starters")
    assert [each["id"] for each in found["games"]] == list(GAMES)
    starters = [{"game": each["id"]} for each in found["games"]]
    for starter in starters + [{"example": each["id"]} for each in found["examples"]]:
        begun = ask("begin", **starter)["project"]
        assert ask("check", project=begun, path=begun["main"])["problems"] == []
    assert list(ask("begin", example="rough_night.rules")["project"]["files"]) == [
        "brawl.rules",
        "rough_night.rules",
    ]


@pytest.mark.parametrize(
    ("files", "main"),
    [
        ({"a.rules": "ruleset a", "b.rules": "ruleset b extends a"}, "b.rules"),
        ({"z.rules": "ruleset z", "b.rules": 'ruleset b extends "z.rules"'}, "b.rules"),
        ({"g/1.rules": "ruleset g", "g/2.rules": "const x = 1", "__MACOSX/g/1.rules": ""}, "g"),
        ({"1.rules": "ruleset g", "2.rules": "const x = 1"}, "."),
    ],
)
def test_opened_files_find_their_ruleset(files, main):
    opened = ask("adopt", files=files)["project"]
    assert opened["main"] == main
    assert ask("check", project=opened, path=min(opened["files"]))["problems"] == []


def test_a_file_becomes_text_only_if_that_loses_nothing():
    western = as_bytes("ruleset a\n## Épée".encode("cp1252"))
    given = {"a.rules": as_bytes("# Épée\r\n".encode("utf-16")), "b.rules": western}
    assert ask("decode", files=given)["files"] == {"a.rules": "# Épée\n", "b.rules": western}
    with pytest.raises(Refused, match="None of these files is a ruleset"):
        ask("adopt", files={"arms.csv": "name\nAxe"})


def test_places_are_counted_as_the_browser_counts_them():
    of = project("## 🎲🎲\nweapon Axe { with Gilde }\n")
    text = of["files"][MAIN]
    start = units(text[: text.index("Gilde")])
    found = ask("check", project=of, path=MAIN)
    (problem,) = found["problems"]
    assert (problem["from"], problem["to"], problem["line"]) == (start, start + 5, 3)
    assert problem["fixes"][0]["edits"] == [
        {"path": MAIN, "from": start, "to": start + 5, "insert": "Gilded"}
    ]
    assert [start - 5, start - 1, "keyword"] in found["highlights"]
    completed = ask("complete", project=of, path=MAIN, offset=start + 5)
    assert (completed["from"], completed["to"]) == (start, start + 5)
    assert "Gilded" in [each["text"] for each in completed["options"]]
    hovered = ask("hover", project=of, path=MAIN, offset=units(text[: text.index("weapon")]))
    assert "Weapon" in hovered["text"]


def test_a_built_in_has_a_hover():
    of = project("const wild = explode(d6)")
    offset = units(of["files"][MAIN].partition("plode")[0])
    assert ask("hover", project=of, path=MAIN, offset=offset)["text"].startswith("explode(dice")


def test_a_failing_example_is_left_to_the_review():
    of = project('example "Sums" { expect 1 + 1 == 3 }')
    assert ask("check", project=of, path=MAIN)["problems"] == []
    assert [each["line"] for each in ask("review", project=of)["problems"]] == [2]


@pytest.mark.parametrize("base", [*GAMES, "blades"])
def test_every_layout_and_ready_question_that_is_offered_works(base):
    of = project("", base)
    outline = ask("check", project=of, path=MAIN)["outline"]
    for layout in outline["layouts"][1:]:
        entry = layout["entries"][0]["key"] if layout["entries"] else ""
        choice = SHEET | {"layout": layout["name"], "entry": entry, "full": True}
        assert "<main" in ask("sheet", project=of, **choice)["html"]
    (chart, *_) = ask("odds", project=of, question=outline["questions"][0])["charts"]
    assert all(sum(each["chances"]) == pytest.approx(1) for each in chart["series"])


def test_downloads_are_what_build_writes(tmp_path):
    of = project("weapon Axe { damage: d8 }")
    for name, text in of["files"].items():
        (tmp_path / name).write_text(text, encoding="utf-8")
    assert cli("build", tmp_path / MAIN, "--to", "py,md,html", "-o", tmp_path / "out").status == 0
    for form in ("py", "md", "html"):
        name, content = ask("download", project=of, form=form, **SHEET).values()
        data = content.encode() if form == "py" else base64.b64decode(content["base64"])
        assert data == (tmp_path / "out" / name).read_bytes()


def test_a_sheet_of_a_text_with_a_mistake_is_refused_with_its_place():
    with pytest.raises(Refused, match=r"^brew\.rules, line 2: .*Gilde"):
        ask("sheet", project=project("weapon Axe { with Gilde }"), **SHEET)


def test_expressions_are_compared_over_the_same_outcomes():
    reports = []
    found = ask("odds", reports, project=project(""), expressions=["d4", "2d2"])
    (chart,) = found["charts"]
    assert chart["numbers"] == [1, 2, 3, 4]
    assert [each["chances"] for each in chart["series"]] == [[0.25] * 4, [0, 0.25, 0.5, 0.25]]
    assert [each["mean"] for each in chart["series"]] == [2.5, 3]
    assert [each["done"] for each in reports] == [0, 0.5]
    assert found["notes"] == ["These odds are exact."]


def test_a_record_has_a_chart_for_each_field_that_varies():
    found = ask("odds", project=project(""), expressions=["strike(Fighter(), Fighter())"])
    assert [each["title"] for each in found["charts"]] == ["Hit", "Damage"]
    assert Fraction(found["charts"][0]["series"][0]["fractions"][1]) == Fraction(21, 36)


def test_a_playtest_reports_a_running_estimate():
    reports = []
    found = ask("playtest", reports, project=project(BRAWL), encounter="Bar", seed=0)
    assert found["complete"] and found["sides"][0]["wins"] < 0.3  # one against two
    assert 0 < reports[0]["done"] < 0.5 and not reports[0]["complete"]


def test_a_fight_goes_on_in_the_terminal_and_back(tmp_path):
    fight = ask("start", project=project(BRAWL), encounter="Bar", seed=3, auto=[], own_dice=False)
    bo = fight["board"][1]
    less = bo["corrections"]["figures"][0]["less"].replace("#", "4")
    first = ask("move", saved=fight["saved"], do="correct", who=bo["name"], change=less)
    second = ask("move", saved=first["saved"], do="pick", place=0)
    assert any("4" in line and bo["name"] in line for line in second["log"])
    assert ask("move", saved=second["saved"], do="undo")["log"] == first["log"]

    (save := tmp_path / "bar.fight").write_text(second["saved"], encoding="utf-8")
    played = json.loads(
        cli("play", "--resume", save, "--save", save, "--auto", "all", "--json").out
    )
    assert played["log"][: len(second["log"])] == second["log"]
    ended = ask("move", saved=save.read_text(encoding="utf-8"), do="look")
    assert (ended["winner"], ended["question"]) == (played["winner"], None)


def test_a_file_that_is_no_fight_is_refused():
    with pytest.raises(Refused, match="not a saved fight"):
        ask("move", saved="ruleset a", do="look")


SHEET = {"layout": "book", "entry": "", "full": False, "secrets": False, "paper": "a4"}


@pytest.mark.parametrize(
    "mistake",
    [
        "technique Odd { style: Fisical, use: Attack }",
        "technique Odd { style: Physical, use: Attack, with Range }",
        "technique Odd { style: Physical use Attack ]",
        "const odd = 1 2\n## It is {odd}.\ntechnique Odd { style: Aura, use: Attack }",
        "modifier Bad on Technique { cost += nil }\n"
        "technique Odd { style: Aura, use: Attack, with Bad }",
        'include "odd.csv" as Technique',
    ],
)
def test_a_book_can_leave_out_what_has_a_mistake(mistake):
    rows = "".join(f"Odd {n},Physical,Attack,Range\n" for n in range(12))
    text = f"technique Heel {{ style: Physical, use: Attack }}\n{mistake}"
    of = project(text, "islands", **{"odd.csv": f"Name,Style,Type,Modifiers\n{rows}"})
    with pytest.raises(Refused):
        ask("sheet", project=of, **SHEET)
    page = ask("sheet", project=of, partly=True, **SHEET)
    assert not page["whole"] and "Heel" in page["html"] and "Odd" not in page["html"]


def test_pickers_make_a_question_that_can_be_asked():
    of = project(
        """
        kind Foe { guard: int, shield: bool = false }
        foe "Old Bear" { guard: 3 }
        foe Knight { guard: 5, shield: true }
        rule bash(foe: Foe, bonus: int = 0, die: dice = d6, wild: bool = false) -> bool {
          require foe.shield
          return roll die + bonus >= foe.guard
        }
        """
    )
    assert ask("pickers", project=of, rule="bash")["expression"] == "bash(Knight)"
    found = ask("pickers", project=of, rule="bash", picked={"die": "d8"})
    assert found["pickers"][0]["options"] == [['"Old Bear"', "Old Bear"], ["Knight", "Knight"]]
    assert found["expression"] == "bash(Knight, die: d8)"
    (chart,) = ask("odds", project=of, expressions=[found["expression"]])["charts"]
    assert chart["series"][0]["chances"] == [0.5, 0.5]


def test_a_fights_options_have_their_figures():
    text = """ruleset a
        kind Club { heft: int }
        kind Ogre { hp: int = 9, brawn: int = 2, clubs: [Club] = [Log, Twig] }
        club Log { heft: 3 }
        club Twig { heft: 1 }
        layout Ogre {
          tracks: hp
          status: hp
          list "Clubs" for club in clubs { "Club": club, "Harm": brawn + club.heft }
        }
        kind Row { left: [Ogre], right: [Ogre] }
        row Supper { left: [Ogre(name: "Ug")], right: [Ogre(name: "Ag", hp: 4), Ogre(name: "Eg")] }
        play on Row {
          show left + right
          let club = choose club by left[0] from left[0].clubs default Log
          let foe = choose foe by left[0] from right default right[0]
          return none
        }"""
    of = {"main": MAIN, "files": {MAIN: text}}
    fight = ask("start", project=of, encounter="Supper", seed=1, auto=[], own_dice=False)
    assert fight["question"]["figures"] == ["Harm 5", "Harm 3"]
    fight = ask("move", saved=fight["saved"], do="pick", place=0)
    assert [each.upper() for each in fight["question"]["figures"]] == ["HP 4", "HP 9"]
