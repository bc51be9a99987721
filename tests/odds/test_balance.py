"""`rulewright balance`."""

import json

import pytest
from questions import LOOPS

from support import cli

ARMS = """
ruleset arms "Arms"
kind Arm {
  force: dice
  speed: int
  shield: bool = false
}
arm Knife { force: d4, speed: 4 }
arm Club { force: d6, speed: 2 }
arm Sword { force: d6, speed: 3 }
arm Axe { force: d8, speed: 1 }
arm Buckler { force: d2, speed: 1, shield: true }
measure "Force" on Arm if not shield { mean(roll force) }
measure "Speed" on Arm if not shield { speed }
measure "Parry" on Arm if shield { chance(roll force == 2) }
""".replace(", s", "\n  s")


@pytest.fixture
def balance(tmp_path):
    def run(homebrew, *words):
        (tmp_path / "arms.rules").write_text(ARMS)
        (tmp_path / "mine.rules").write_text(f'ruleset mine "Mine" extends arms\n{homebrew}')
        status, out, err = cli("balance", tmp_path / "mine.rules", *words)
        assert status == 0, err
        return json.loads(out)["rankings"] if "--json" in words else out

    return run


def arm(name, force, speed):
    return f"arm {name} {{\nforce: {force}\nspeed: {speed}\n}}\n"


def test_a_homebrew_stands_among_its_base(balance):
    arms, shields = balance(arm("Doom", "3d8", 4) + arm("Twig", "d2", 1), "--json")
    assert (arms["measures"], shields["measures"]) == (["Force", "Speed"], ["Parry"])
    entries = {each["name"]: each for each in arms["entries"]}
    assert (list(entries)[0], list(entries)[-1]) == ("Doom", "Twig")
    assert [name for name, each in entries.items() if each["homebrew"]] == ["Doom", "Twig"]
    assert entries["Doom"]["figures"] == {
        "Force": {"value": "27/2", "method": "exact", "outlier": "high"},
        "Speed": {"value": "4", "method": "exact", "outlier": None},
    }
    assert entries["Twig"]["figures"]["Force"]["outlier"] == "low"
    assert entries["Club"]["beaten_by"] == ["Doom", "Sword"]
    assert entries["Doom"]["beaten_by"] == []


def test_equals_share_a_rank_and_do_not_beat_each_other(balance):
    entries = {
        each["name"]: each for each in balance(arm("Sabre", "d6", 3), "--json")[0]["entries"]
    }
    assert entries["Sabre"]["rank"] == entries["Sword"]["rank"] == 1
    assert entries["Sabre"]["beaten_by"] == entries["Sword"]["beaten_by"] == []


def test_many_strong_entries_do_not_hide_each_other(balance):
    text = balance("".join(arm(f"Doom{number}", "3d8", 4) for number in range(6)))
    assert text.count(' may be too strong: it is unusually high on "Force".') == 6
    assert "It beats every entry of the base." in " ".join(text.split())
    assert ["*", "1", "Doom0", "13.50+", "4"] in [line.split() for line in text.splitlines()]


def test_a_measure_that_fails_for_one_entry_spoils_no_other(balance):
    text = balance('measure "Odd" on Arm if not shield { mean(12 / (speed - roll d2)) }', "--all")
    assert 'Club has no "Odd": `mean` has no value, as this fails 50.00% of the time' in text
    assert ["Knife", "2.50", "4", "5"] in [line.split()[1:] for line in text.splitlines()]


def test_estimates_are_marked(balance, little_work):
    text = balance(f"""{LOOPS}
        measure "Wait" on Arm if shield {{ mean(throws_until_six()) }}
        measure "Any" on Arm if shield {{ chance(sum([x * x for x in faces(roll 19d20)]) > 0) }}""")
    assert ["1", "Buckler", "50.00%", "~6", "~100%"] in [line.split() for line in text.splitlines()]
    assert "~ is numeric or simulated, not exact." in text


def test_a_measure_can_do_arithmetic_on_a_very_long_fraction(balance):
    measure = 'measure "Half" on Arm if shield { chance(highest(roll 40d20) < 20) / 2 }'
    figure = balance(measure, "--json")[1]["entries"][0]["figures"]["Half"]
    assert (figure["method"], figure["value"]) == ("numeric", pytest.approx(0.95**40 / 2))


def test_without_measures_it_shows_how_to_write_one(tmp_path):
    (path := tmp_path / "bare.rules").write_text('ruleset bare "Bare"')
    status, out, _ = cli("balance", path)
    assert status == 0 and "declares no measures" in out and 'measure "' in out
