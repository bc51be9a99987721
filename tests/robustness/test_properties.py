"""What holds of any source, any well-typed program, and any value."""

import pickle
import sys
from functools import cache
from pathlib import Path
from random import Random

from hypothesis import HealthCheck, given, settings
from hypothesis import strategies as st
from robustness.mangling import mangled
from robustness.programs import Writer

import rulewright
from rulewright.diagnostics.render import render
from rulewright.disk import Disk, analyse_on_disk
from support import EXAMPLES, ROOT, compiled, diagnostics

GOOD = ROOT / "tests" / "language" / "good"
SOURCES = [EXAMPLES / "brawl.rules", EXAMPLES / "rough_night.rules", *sorted(GOOD.glob("*.rules"))]
RANDOM = st.integers(0, 2**32).map(Random)
MODIFIERS = ["Fixed", "Gilded", "Notched", "Keen 2", "Ward(Fire)", "Ward(Frost)", "Showy", "Royal"]


def tried(times):
    return settings(
        max_examples=times,
        derandomize=True,
        database=None,
        deadline=None,
        suppress_health_check=list(HealthCheck),
    )


def assert_well_formed(found):
    for diagnostic in found:
        source, start, end = diagnostic.span
        assert 0 <= start <= end <= len(source.text)
        assert f"[{diagnostic.code}]: " in render(diagnostic)
        assert "\x1b" not in render(diagnostic)


@tried(150)
@given(st.sampled_from(SOURCES), RANDOM)
def test_a_mangled_source_gives_diagnostics_or_a_module(path: Path, random):
    text = mangled(path.read_text(encoding="utf-8"), random)
    found = analyse_on_disk(str(path), Disk({str(path): text}), examples=True)
    assert_well_formed(found.diagnostics)
    assert found.failed or found.program.standalone_module()


@tried(150)
@given(st.text(), st.sampled_from(["{}", "kind K {{ {} }}", "rule f() {{ {} }}", "k K {{ with {}"]))
def test_any_text_gives_diagnostics(text, frame):
    assert_well_formed(diagnostics(frame.format(text)))


@tried(25)
@given(RANDOM)
def test_a_well_typed_program_gives_a_module_that_imports_and_runs(random):
    built = compiled(Writer(random).program())
    # It counts faces at random, so some are ones that its dice never show.
    assert [each for each in built.warnings if "never show" not in each.message] == []
    module = built.program.standalone_module()

    def outcome(trace):
        try:
            hero = module.main(table=module.Table(seed=1, trace=trace))
        except module.RuleError as error:  # such as a division by zero
            return str(error)
        assert module.Hero.from_json(hero.to_json()) == hero
        return hero

    assert outcome(trace=False) == outcome(trace=True)
    del sys.modules[module.__name__]


@cache
def blades():
    return compiled((GOOD / "modifiers.rules").read_text(encoding="utf-8"), examples=False)


@tried(60)
@given(st.lists(st.sampled_from(MODIFIERS), min_size=1, unique=True), RANDOM)
def test_the_order_of_with_never_matters(names, random):
    def value(text):
        return blades().program.evaluate(blades().expression(text))

    written = value(f"Blade(with {', '.join(names)})")
    random.shuffle(names)
    for other in (f"Blade(with {', '.join(names)})", f"Blade() with {' with '.join(names)}"):
        assert value(other) == written
        assert (hash(value(other)), value(other).to_json()) == (hash(written), written.to_json())
        assert (value(other).price, value(other).weight) == (written.price, written.weight)


@cache
def brawl():
    return rulewright.compile(EXAMPLES / "rough_night.rules")


@tried(100)
@given(st.data())
def test_values_survive_json_and_pickle(data):
    game = brawl()
    modifiers = [game.Gilded(), game.WellBalanced(1), game.Ringing(threshold=3)]
    weapon = game.Weapon(
        name=data.draw(st.text()),
        grip=data.draw(st.sampled_from(game.Grip)),
        damage=data.draw(st.sampled_from([each.damage for each in game.Weapon.entries.values()])),
        price=data.draw(st.integers(-(2**60), 2)),
        modifiers=data.draw(st.lists(st.sampled_from(modifiers), unique=True)),
    )
    fighter = game.Fighter(
        skill=data.draw(st.integers(-20, 20)),
        health=data.draw(st.integers(-(2**63), 2**63)),
        nickname=data.draw(st.none() | st.text()),
        weapon=data.draw(st.sampled_from([weapon, *game.Weapon.entries.values()])),
    )
    for copy in (game.Fighter.from_json(fighter.to_json()), pickle.loads(pickle.dumps(fighter))):
        assert copy == fighter
        assert (copy.weapon.price, copy.called) == (fighter.weapon.price, fighter.called)
