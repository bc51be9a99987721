"""`schema` and `check` give one verdict on random files, with and without slips."""

import json
import random
import shutil

import pytest
from jsonschema import Draft202012Validator

from rulewright import model
from rulewright.check.declarations.validation import validate_entries
from support import ROOT, cli, compiled

FORGE = ROOT / "tests" / "data" / "forge.rules"
RUNES = (
    [{"metal": "Iron"}, {"Metal": "star steel", "power": 3}, {"metal": {"hardness": 2}}],
    [{"power": 1}, {"metal": "Iron", "power": 4}, {"metal": "Iron", "glow": 1}, [[]]],
)
# For each key of a tool, values that are right and values that are wrong.
VALUES = {
    "count": ([0, None, -4, "+3", "−3", "010", 3.0], ["many", 1.5, [1], {"a": 1}, True]),
    "hands": ([1, 2], [0, 3, "both"]),
    "weight": ([0.1, "1/3", "1½", "0,5", 7], ["heavy", [1]]),
    "sharp": ([True, False, "Yes", "x", "off", 0, 1], ["very", 2]),
    "mark": (["No", 10, "a, b", True], [["a"], {"a": 1}]),
    "printed": ([None, "none", "n/a", "—", 12], ["soon", 0.5]),
    "damage": (
        ["2d6 + 1", "4dF", 3, "d8-d4", "1d6 + -1", "d%", "(1 + 1)d6", "die[0, 1]"],
        ["lots", "d", [6]],
    ),
    "answer": (["Yes", "half hearted", "HALF_HEARTED", "None"], ["Perhaps", 1]),
    "grade": (["Fine", "poor", -3, "Fine + 2"], ["Superb", 0.5]),
    "metal": (["Iron", "star-steel", {"hardness": 3}], ["Tin", {"hardness": "x"}, ["Iron"]]),
    "sizes": ([[], [1, "1/2"], "1; 2"], [["big"], {"a": 1}]),
    "grid": ([[[1, 2], [3]]], [[[1, "a"]], [[0.5]]]),
    "rune": (RUNES[0], RUNES[1]),
    "runes": ([[each] for each in RUNES[0]], [[each] for each in RUNES[1]]),
    "description": (["One.", ["One.", "Two."], None], [{"a": 1}, [["a"]]]),
    "with": (
        [
            "keen, Long Haft 2",
            ["Mark 2", "Inlaid(Iron, 2)"],
            [{"Long Haft": 3}, {"Keen": None}],
            {"Inlaid": {"metal": "Iron"}},
            {"Inlaid": ["Iron", 2]},
            [],
        ],
        [
            "Kean",
            "Keen 2",
            [{"Long Haft": 4}],
            {"Long Haft": {"level": 0}},
            {"Inlaid": {"level": 2}},
            {"Inlaid": None},
            {"Inlaid": []},
            {"Long Haft": [1, 2]},
            {"Keen": 1},
        ],
    ),
}


def random_tool(rng, name, wrong):
    keys = rng.sample(sorted(VALUES), rng.randint(1, 5))
    tool = {"name": name}
    for key in keys:
        spelling = rng.choice([key, key.upper(), key.title()])
        tool[spelling] = rng.choice(VALUES[key][wrong == "value" and key == keys[0]])
    if wrong == "key":
        tool[f"{keys[0]}z"] = 1
    if wrong == "name":
        del tool["name"]
    return tool


@pytest.mark.parametrize("seed", range(4))
def test_they_agree(tmp_path, seed):
    rng = random.Random(seed)
    validator = Draft202012Validator(json.loads(cli("schema", FORGE).out))
    shutil.copy(FORGE, tmp_path)
    for _ in range(60):
        wrong = rng.choice([None, None, None, "value", "value", "value", "value", "key", "name"])
        tools = [random_tool(rng, "Awl", wrong), random_tool(rng, "Adze", None)]
        document = {"ruleset": "brew", "extends": "forge", "tool": rng.sample(tools, 2)}
        (tmp_path / "brew.json").write_text(json.dumps(document), encoding="utf-8")
        verdicts = validator.is_valid(document), cli("check", tmp_path / "brew.json").status == 0
        assert verdicts == (not wrong, not wrong), document


def test_the_checker_reports_a_fault_that_only_the_schema_finds():
    found = compiled("kind Tool { count: int }\ntool Awl { count: 1 }")
    (awl,) = found.ruleset.all(model.Entry)
    (count,) = awl.value.values.values()
    count.value = [1]
    validate_entries(found.checked.world, [awl])
    (error,) = found.checked.world.report.diagnostics
    assert (error.span.text, awl.broken) == ("1", True)
    assert "is not of type 'integer'" in error.message
