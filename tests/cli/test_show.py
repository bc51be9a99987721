import json

import pytest

from rulewright import model
from rulewright.authoring.declaration_text import explain
from rulewright.authoring.show import TOPICS, answer_json, answer_text
from rulewright.disk import Disk, analyse_on_disk, compile_on_disk
from support import EXAMPLES, GAMES, cli

GAME = """
ruleset joust "The Joust"
enum Wood { Ash, Oak, Yew }
## The book is silent, so it is {target}.
ruling const target = 7
kind Lance {
  wood: Wood = Ash
  length: int = 3
  price: int = length + 1
  derived tax = price / 2
}
layout Lance { price: price }
kind Knight {}
event struck(var force: int)
event mounted()
modifier Tipped(level: 1.. = 1) on Lance {
  require wood in [Ash, Oak]
  price += 2 * level
  on struck {
    force += level
  }
}
trait Gilt on Lance { price *= 3 }
trait Cracked on Lance {
  require not self has Tipped or length > 2
  if wood == Oak { price -= 2 } else { price -= 1 }
}
trait Royal on Lance { with Gilt }
lance "Old Glory" { with Royal, Cracked, Tipped 2 }
knight Gilt {}
rule tilt(rider: Knight, lance: Lance) -> int {
  trigger mounted() for rider
  ## Roll 2d6. You need {target}.
  var force = roll 2d6
  ## Add your tip.
  trigger struck(force) for lance
  return force
}
rule twice(n: int) -> int { return 2 * n }
"""


@pytest.fixture
def show(tmp_path):
    (tmp_path / "joust.rules").write_text(GAME)

    def run(*words):
        status, out, err = cli("show", tmp_path / "joust.rules", *words)
        assert (status, err) == (0, "")
        return json.loads(out) if "--json" in words else out

    return run


def test_an_entry_adds_up_line_by_line(show):
    assert show("old", "glory").startswith(
        "Lance Old Glory\n\n"
        "  wood: Ash\n"
        "  length: 3\n"
        "  price: 21\n"
        "     4  to start with\n"
        "    +4  Tipped 2\n"
        "    -1  Cracked\n"
        "    ×3  Gilt\n"
        "  tax: 10.5, from price / 2\n"
        "  with Tipped 2, Cracked, Royal\n"
        "  and so Gilt\n"
    )


def test_an_entry_as_json(show):
    (entry,) = show("--json", "Old Glory")["found"]
    assert (entry["sort"], entry["values"]["price"]) == ("entry", (4 + 4 - 1) * 3)
    assert entry["sums"]["price"]["start"] == 4
    assert [tuple(line.values()) for line in entry["sums"]["price"]["lines"]] == [
        ("Tipped 2", "+=", 4),
        ("Cracked", "-=", 1),
        ("Gilt", "*=", 3),
    ]


def test_what_each_modifier_costs_and_who_may_take_it(show):
    rows = [" ".join(line.split()) for line in show("modifiers").splitlines()]
    assert rows[2:] == [
        "Tipped(level) price +2 × level wood is Ash or Oak",
        "Gilt price ×3",
        "Cracked price -2, if wood is Oak it lacks Tipped or length > 2",
        "price -1, if wood is not Oak",
        "Royal",
    ]


def test_a_modifier_shows_its_handlers_and_its_takers(show):
    assert "Acts in play on\n  struck\n\nTaken by\n  Old Glory" in show("Tipped")
    assert "  on struck {\n    force += level\n  }" in show("Tipped")


def test_a_kind_lists_only_its_own_events(show):
    assert "struck(var force: int)" in show("Lance")
    assert "mounted" not in show("Lance")


def test_a_rule_gives_its_steps_or_else_its_text(show):
    assert "  1. Roll 2d6. You need 7.\n  2. Add your tip." in show("tilt")
    assert "return 2 * n" in show("twice")


def test_rulings(show):
    assert show("rulings").startswith("target (constant)\n  The book is silent, so it is 7.\n")


@pytest.mark.parametrize(
    ("name", "sorts"),
    [
        ("Gilt", ["modifier", "entry"]),
        ("Knight.Gilt", ["entry"]),
        ("lances", ["kind"]),
        ("price", ["field"]),
        ("yew", ["enum"]),
        ("events", ["event", "event"]),
    ],
)
def test_what_a_name_finds(show, name, sorts):
    assert [each["sort"] for each in show(name, "--json")["found"]] == sorts


def test_the_overview(show):
    assert "Rules\n  tilt, twice" in show()
    assert show("--json")["entries"] == ["Lance.Old Glory", "Knight.Gilt"]
    assert show("tables") == "joust has no tables.\n"


def test_a_misspelt_name():
    status, out, err = cli("show", "islands", "Drainning")
    assert (status, out) == (1, "")
    assert "Did you mean `Draining`?" in err


def test_a_homebrew_says_what_it_changed():
    out = cli("show", EXAMPLES / "storm_school.rules", "improvise_penalty").out
    assert "From islands. Changed by storm_school." in out
    assert "improvise_penalty = 1" in out


@pytest.mark.parametrize("game", GAMES)
def test_everything_in_a_game_can_be_shown(game):
    compiled = compile_on_disk(game)
    program = compiled.program
    for each in program.ruleset.declarations:
        text = explain(program, each)
        assert each.name in " ".join(text.split()) and "can't be worked out" not in text
    for topic in TOPICS:
        text, found = answer_text(compiled, topic), answer_json(compiled, topic)["found"]
        assert all(each["name"].split()[0] in text for each in json.loads(json.dumps(found)))


def test_an_entry_with_an_error_is_still_explained():
    text = GAME.replace("with Royal", "wood: Yew, with Royal") + "lance Odd { with Nothing }"
    program = analyse_on_disk("joust.rules", Disk({"joust.rules": text})).program
    glory, _, odd = (explain(program, each) for each in program.ruleset.all(model.Entry))
    assert "errors are mended" in glory
    assert odd == "Lance Odd"


def test_a_truth_is_shown_as_it_is_written():
    assert "  fatigue_lowers_damage = false" in cli("show", "islands", "fatigue_lowers_damage").out
    assert "fatigue_lowers_damage = false" in cli("show", "islands", "constants").out
    assert "effortless = true" in cli("show", "islands", "Effortless").out


def test_a_written_price_is_said_to_be_only_the_start(tmp_path):
    path = tmp_path / "joust.rules"
    path.write_text(GAME + "lance Dear { price: 5, with Tipped }".replace(", ", "\n"))
    assert "5  to start with, as written in the entry" in cli("show", path, "Dear").out
    for name, times in (("Lance", 1), ("price", 1), ("length", 0)):
        assert cli("show", path, name).out.count("only the start") == times
