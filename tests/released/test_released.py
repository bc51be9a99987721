"""What a release gave its users still works. Never record its folder again."""

import importlib
import json
from functools import cache
from pathlib import Path

import pytest

import rulewright
from released import surface
from support import GAMES, cli, compiled

RELEASE = Path(__file__).parent / "7f01655"


def recorded(name):
    return json.loads((RELEASE / f"{name}.json").read_text(encoding="utf-8"))


def accepts_the_same_calls(now, then):
    """Places keep their order, names stay, and whatever is new can be left out."""
    places_now, places_then = ([a for a in each if a[0] != "*"] for each in (now, then))
    same_places = all(a in (b, f"{b}=") for a, b in zip(places_now, places_then, strict=False))
    kept = {a.strip("*=") for a in then} <= {a.strip("*=") for a in now}
    needed = {a for a in now if not a.endswith("=") and not a.startswith("**")}
    return same_places and len(places_now) >= len(places_then) and kept and needed <= set(then)


@pytest.mark.parametrize(
    ("now", "fits"),
    [
        (["a", "b=", "c=", "*table="], True),
        (["a=", "b=", "*table=", "*story="], True),
        (["a", "c=", "b=", "*table="], False),
        (["a", "b", "*table="], False),
        (["a", "*b=", "*table="], False),
        (["a", "b="], False),
    ],
)
def test_which_changes_to_arguments_break_a_call(now, fits):
    assert accepts_the_same_calls(now, ["a", "b=", "*table="]) == fits


@pytest.mark.parametrize("name", ["rulewright", *GAMES])
def test_python_names_and_arguments(name):
    module = importlib.import_module(f"rulewright.systems.{name}") if name in GAMES else rulewright
    now, then = surface.python_names(module), recorded(f"{name}_python")
    assert sorted(then.keys() - now.keys()) == []
    assert {key: now[key] for key in then if not accepts_the_same_calls(now[key], then[key])} == {}


def test_commands_and_flags():
    now, then = surface.commands(), recorded("commands")
    assert sorted(then.keys() - now.keys()) == []
    assert [flag for flag in then if now[flag] and not set(then[flag]) <= set(now[flag])] == []
    assert [flag for flag in then if now[flag] and not then[flag]] == []


@cache
def names_in(game):
    ruleset = compiled(f'ruleset sample "Sample" extends {game}').ruleset
    return list(surface.rules_names(ruleset))


@pytest.mark.parametrize("game", GAMES)
def test_a_game_keeps_its_names_and_signatures(game):
    now = {name: signature for name, bearer, signature in names_in(game) if not bearer.added}
    then = recorded(f"{game}_rules")
    assert {name: now.get(name) for name in then} == then


@pytest.mark.parametrize("game", GAMES)
def test_a_new_name_in_a_game_is_marked_as_added(game):
    then = recorded(f"{game}_rules")
    assert [
        name for name, bearer, _ in names_in(game) if name not in then and not bearer.added
    ] == []


@pytest.mark.parametrize("path", sorted(RELEASE.glob("examples/*.rules")), ids=lambda p: p.stem)
def test_example_rulesets(path):
    run = cli("check", path)
    assert run.status == 0, run.err


@pytest.fixture(scope="module")
def fights():
    return surface.fights(RELEASE)


@pytest.mark.parametrize("game", GAMES)
def test_seeded_fights(fights, game):
    for seed in surface.SEEDS:
        assert surface.seeded(*fights[game], seed) == recorded("fights")[f"{game} {seed}"]


@pytest.mark.parametrize("game", GAMES)
def test_a_choice_saved_in_the_middle_of_a_fight(fights, game):
    then = recorded("fights")[f"{game} saved"]
    assert surface.carry_on(*fights[game], then["saved"], then["answer"]) == then["end"]
