"""The schema and the compiler are asked about the same files, and have to agree."""

import json
import shutil
from functools import cache

import pytest
import yaml
from jsonschema import Draft202012Validator

from rulewright.disk import analyse_on_disk
from support import EXAMPLES, GAMES, ROOT, cli

FORGE = ROOT / "tests" / "data" / "forge.rules"
HEAD = "ruleset: brew\nextends: forge\n"


@cache
def validator(*words):
    status, out, err = cli("schema", *words)
    assert (status, err) == (0, "")
    return Draft202012Validator(json.loads(out))


def verdicts(folder, text):
    shutil.copy(FORGE, folder)
    (folder / "brew.yaml").write_text(text, encoding="utf-8")
    compiles = not analyse_on_disk(str(folder / "brew.yaml")).failed
    return validator(FORGE).is_valid(yaml.safe_load(text)), compiles


@pytest.mark.parametrize("game", GAMES)
def test_it_is_a_schema(game):
    Draft202012Validator.check_schema(validator(game).schema)


def test_it_accepts_raider_arms_and_not_a_slip_in_it():
    text = (EXAMPLES / "raider_arms.yaml").read_text(encoding="utf-8")
    validator("edge").validate(yaml.safe_load(text))
    assert not validator("edge").is_valid(yaml.safe_load(text.replace("Clumsy", "Clumsey")))


@pytest.mark.parametrize(
    "line",
    [
        "mark: No",
        "about: 010",
        "Description: [One., Two.]",
        "Count: '−3'",
        "count:",
        "weight: 1/2",
        "sharp: x",
        "damage: 2d6 + 1",
        "answer: half hearted",
        "grade: Fine + 2",
        "printed: none",
        "metal: star-steel",
        "metal: {hardness: 2}",
        "Spare Metals: Iron, Star Steel",
        "runes: [{metal: Iron, power: 3}]",
        "rune: Rune(Iron, 2)",
        "with: keen, Long Haft 2",
        "with: [Mark 2, Inlaid(Iron, 2)]",
        "with: [Inlaid Iron, Long Haft: 3]",
        "with: {Inlaid: {metal: Iron}, Keen: }",
    ],
)
def test_both_accept(tmp_path, line):
    assert verdicts(tmp_path, f"{HEAD}tool:\n- name: Awl\n  {line}") == (True, True)


@pytest.mark.parametrize(
    "line",
    [
        "cuont: 1",
        "count: many",
        "count: 1.5",
        "hands: 3",
        "sharp: very",
        "damage: lots",
        "answer: Perhaps",
        "grade: Superb",
        "metal: Tin",
        "runes: [{power: 1}]",
        "runes: [{metal: Iron, power: 4}]",
        "with: [Kean]",
        "with: Keen 2",
        "with: [Long Haft: 4]",
        "with: {Inlaid: {level: 2}}",
        "about: {draft: 1}",
    ],
)
def test_both_refuse(tmp_path, line):
    assert verdicts(tmp_path, f"{HEAD}tool:\n- name: Awl\n  {line}") == (False, False)


@pytest.mark.parametrize(
    ("text", "is_good"),
    [
        (HEAD + "version: 1.0\nTool: [Awl]", True),
        (HEAD + "tool:\n  Awl: {count: 1}\n  Adze:", True),
        (HEAD + "metal: [Tin]\ntool: [{name: Awl, metal: Tin}]", True),
        (HEAD + "tools: [Awl]", False),
        (HEAD + "tool: [{count: 1}]", False),
        (HEAD + "rune: [{name: Ur}]", False),
        ("extends: forge", False),
    ],
)
def test_the_shape_of_a_file(tmp_path, text, is_good):
    assert verdicts(tmp_path, text) == (is_good, is_good)


def test_the_schema_of_an_included_file():
    included = validator(FORGE, "tool")
    assert included.is_valid([{"name": "Awl", "metal": "Iron"}])
    assert included.is_valid({"$schema": "tool.json", "tool": [{"name": "Awl"}]})
    assert not included.is_valid([{"name": "Awl", "metal": "Tin"}])
    assert "Did you mean `Tool`?" in cli("schema", FORGE, "toll").err


def test_an_editor_has_names_and_prose_to_offer():
    definitions = validator("islands").schema["$defs"]
    assert definitions["Use"]["anyOf"][0] == {"enum": ["Attack", "Defense", "Misc"]}
    offered = definitions["Technique.modifier"]["else"]["anyOf"]
    assert {"const": "Damage Increase", "description": "Each level adds 1d10 damage."} in offered
