"""`rulewright odds` and `rulewright.odds`."""

import csv
import io
import json
import re
from fractions import Fraction

import pytest
from questions import LOOPS

import rulewright
from rulewright.cli.progress import ProgressLine
from rulewright.probability import distribution
from support import BRAWL, cli, cli_process

STRIKE = "strike(Fighter(luck: 1), Fighter())"


def printed(*words, source=BRAWL):
    status, out, err = cli("odds", source, *words)
    assert (status, err) == (0, "")
    return out


def rows(text):
    return [line.replace("█", "").split() for line in text.splitlines()]


@pytest.fixture
def loops(tmp_path):
    (tmp_path / "loops.rules").write_text(f'ruleset loops "Loops"\n{LOOPS}')
    return tmp_path / "loops.rules"


def test_the_chart():
    assert printed("2d2").splitlines() == [
        "Value  Chance  Exactly  At least",
        "    2  25.00%      1/4      100%  " + "█" * 15,
        "    3  50.00%      1/2    75.00%  " + "█" * 30,
        "    4  25.00%      1/4    25.00%  " + "█" * 15,
        "Mean: 3",
        "",
        "These odds are exact.",
    ]


def test_bars_are_plain_where_the_terminal_is():
    assert "#" * 30 in cli_process("odds", BRAWL, "d2", env={"PYTHONIOENCODING": "ascii"}).out


def test_rare_outcomes_share_a_row():
    lines = rows(printed("100d6"))
    assert lines[1][0] == "to" and lines[-4][1] == "up" and len(lines) < 130
    assert ["Mean:", "350"] in lines


def test_json():
    document = json.loads(printed("roll d4 > 1", "--json"))
    assert (document["method"], document["unresolved"]) == ("exact", "0")
    assert document["outcomes"] == [
        {"value": False, "probability": "1/4"},
        {"value": True, "probability": "3/4"},
    ]


def test_a_scale_value_is_its_name():
    document = json.loads(printed("Rank.Veteran + roll d2", "--json"))
    assert [each["value"] for each in document["outcomes"]] == ["Master", "Master + 1"]
    assert "Mean: 2, nearest to Veteran" in printed("Rank.Green + roll d3")


def test_a_record_gives_each_simple_field():
    document = json.loads(printed(STRIKE, "--json"))
    assert list(document["fields"]) == ["hit", "damage"]
    assert document["fields"]["hit"]["mean"] == "7/12"
    assert document["outcomes"][0] == {"value": {"hit": False, "damage": 0}, "probability": "5/12"}
    assert ["yes", "58.33%", "7/12"] in rows(printed(STRIKE))


def test_an_entry_is_known_by_its_name():
    text = printed("[Weapon.Fists, Bar_Stool, Bar_Stool][roll d3 - 1]")
    assert ["Bar", "Stool", "66.67%", "2/3"] in rows(text)


def test_outcomes_that_read_alike_are_joined():
    text = printed("[Fighter(health: roll d6)]")
    assert ["[Fighter]", "100%", "1"] in rows(text) and "shown as one" in text


def test_choose():
    usual, lucky = (
        Fraction(json.loads(printed(f"{STRIKE}.damage", "--json", *words))["mean"])
        for words in ([], ["--choose", "spend_luck=1"])
    )
    assert lucky - usual == Fraction(7, 12)


def test_vary():
    assert rows(printed("roll 2d6 + x >= 7", "--vary", "x=0..1"))[:3] == [
        ["x", "Chance", "Exactly"],
        ["0", "58.33%", "7/12"],
        ["1", "72.22%", "13/18"],
    ]


def test_vary_takes_any_lists():
    words = ["roll w.damage + x", "--vary", "w=Weapon", "--vary", "x=0, 10"]
    document = json.loads(printed(*words, "--json"))
    means = [
        (row["given"]["w"]["name"], row["given"]["x"], row["mean"]) for row in document["rows"]
    ]
    assert means[:3] == [("Fists", 0, "5/2"), ("Fists", 10, "25/2"), ("Bar Stool", 0, "7/2")]
    assert ["Bar", "Stool", "10", "11", "13", "16", "13.50"] in rows(printed(*words))


def test_csv():
    assert list(
        csv.reader(io.StringIO(printed("x / (roll d2 - 1)", "--vary", "x=3", "--csv")))
    ) == [
        ["x", "value", "probability", "fraction", "at_least", "method", "note"],
        ["3", "3", "0.5", "1/2", "0.5", "exact", ""],
        ["3", "", "0.5", "1/2", "", "exact", "fails: 3 can't be divided by zero."],
    ]


def test_it_says_what_is_missing_and_how_it_counted(loops, little_work):
    assert "It fails 50.00% (1/2) of the time:" in printed("1 / (roll d2 - 1)")
    assert "It never ends 25.00% (1/4) of the time." in printed("mire()", source=loops)
    assert "Numeric, not exact" in printed("throws_until_six()", source=loops)
    simulated = printed("d6", "--method", "simulated", "--trials", 400, "--seed", 3)
    assert "Simulated, not exact: 400 trials with seed 3." in simulated
    assert "95% interval" in simulated


@pytest.mark.parametrize(
    ("words", "status", "message"),
    [
        (["roll x"], 1, "<expression>:1:6"),
        (["Fighter(luck: 9)"], 1, "Luck runs from 0 to 3, not 9."),
        (["faces(roll 40d6)", "--method", "exact"], 1, "too much work for the exact method"),
        (["x", "--vary", "x=1.."], 1, "<vary>:1"),
        (["x", "--vary", "x=1 / 0"], 1, "divided by zero"),
        (["x", "--vary", "x"], 2, "NAME=LIST"),
        (["x", "--vary", "x=4..0"], 2, "no values"),
        (["x", "--vary", "x=roll d6"], 2, "can't be rolled"),
        (["x", "--vary", "x=1..5000"], 2, "the limit is 1,000"),
        (["d6", "--vary", "x=1"], 2, "does not use"),
        (["d6", "--choose", "spend_lack=1"], 2, "spend_luck"),
        (["d6", "--trials", "0"], 2, "above 0"),
    ],
)
def test_bad_calls(words, status, message):
    found = cli("odds", BRAWL, *words)
    assert (found.status, found.out) == (status, "")
    assert message in found.err


def test_progress_is_shown_only_for_long_work(monkeypatch):
    log = io.StringIO()
    progress = ProgressLine(log, "Simulating", "trials")
    progress(1_000, 4_000)
    monkeypatch.setattr("rulewright.cli.progress._PATIENCE", 0)
    for done in (2_000, 2_100, 4_000):
        progress(done, 4_000)
    assert log.getvalue() == "Simulating: 2,000 of 4,000 trials\n"


def test_from_python():
    found = rulewright.odds(BRAWL, STRIKE, choose={"spend_luck": 1})
    assert found.fields["damage"].at_least[2] == found.fields["hit"].mean == Fraction(7, 12)
    with pytest.raises(rulewright.CompileError):
        rulewright.odds(BRAWL, "roll nothing")
    for wrong in ({"choose": {"spend": 1}}, {"method": "guess"}, {"trials": 0}):
        with pytest.raises(ValueError):
            rulewright.odds(BRAWL, "d6", **wrong)


@pytest.mark.parametrize("method", ["exact", "simulated"])
def test_choices_that_took_their_defaults_are_named(method):
    options = "--method", method, "--trials", "50"
    assert "This choice took its default: spend_luck." in printed(STRIKE, *options)
    assert json.loads(printed(STRIKE, "--json", *options))["defaults"] == ["spend_luck"]
    assert "default" not in printed(STRIKE, "--choose", "spend_luck=1", *options)
    assert "default" not in printed("strike(Fighter(), Fighter())", *options)  # one option


def test_with_csv_they_are_named_beside_the_file():
    status, out, err = cli("odds", BRAWL, STRIKE, "--csv")
    assert (status, out) == (0, printed(STRIKE, "--csv", "--choose", "spend_luck=0"))
    assert err.startswith("This choice took its default: spend_luck.")


def test_a_long_exact_run_shows_its_progress(monkeypatch):
    monkeypatch.setattr("rulewright.cli.progress._PATIENCE", 0)
    monkeypatch.setattr("rulewright.probability.methods.WORK", 100_000)
    status, out, err = cli("odds", BRAWL, "roll d250 * roll d250 > 99 + x", "--vary", "x=0..1")
    assert status == 0 and out.endswith("These odds are exact.\n")
    assert re.match(r"Working out the odds: [\d,]+ of 100,000 steps at most\n", err)
    assert "Working out the table: 1 of 2 rows\n" in err


def test_progress_goes_on_through_a_loop(brawl):
    spent = []
    expr = brawl.expression("duel(Fighter(), Fighter()) and roll d500 > roll d500")
    distribution(brawl.program, expr, working=lambda done, most: spent.append(done))
    assert spent == sorted(spent) and len(spent) >= 4


def test_a_mean_too_long_to_print_is_a_decimal():
    question = "1 / (roll d100 * 100 + roll d100)"
    mean = sum(1 / number for number in range(101, 10_101)) / 10_000
    assert f"Mean: {mean:.5f}\n" in printed(question)
    assert json.loads(printed(question, "--json"))["mean"] == pytest.approx(mean)


def test_a_simulated_mean_has_as_many_places_as_its_margin():
    text = printed("if roll 3d6 == 18 then 1 else 0", "--method", "simulated", "--trials", "20000")
    mean, margin = re.search(r"Mean: (\S+) ± (\S+)", text).groups()
    assert len(mean) == len(margin) and abs(float(mean) - 1 / 216) < 2 * float(margin)


@pytest.mark.parametrize(
    ("question", "cause"),
    [
        ("faces(roll 1000d1000)", "too many outcomes"),
        ("sum([highest(roll explode(1000d1000)) for each in 1..100])", "too much work"),
    ],
)
def test_hopeless_questions_are_refused(question, cause):
    status, _, err = cli("odds", BRAWL, question)
    assert status == 1 and cause in err and "--method" not in err
