"""`balance` by whole fights, its verdicts, and what it need not work out again."""

import cProfile
import json
import pstats
from fractions import Fraction
from random import Random

import pytest

from rulewright import model, workers
from rulewright.balance import balance, gauges
from rulewright.balance.gauges import gauge_of, unseen_modifiers
from rulewright.caching import MemoryCache
from rulewright.files import MemoryFiles
from rulewright.load.shipping import Shipment
from rulewright.pipeline import compile_source
from support import GAMES

# The hero strikes first with the spell, and the foe then kills on a 3 or more. So a spell that
# kills with chance p wins with chance p / (p + 2/3 * (1 - p)), which is 3p / (2 + p).
DUEL = """ruleset duel "Duel"
kind Spell {
  power: int
  cost: int = 0
}
layout Spell { price: cost }
kind Mage {
  hp: int = 1
  spell: Spell? = none
}
layout Mage { tracks: hp }
event missed(var foe: Mage)
event parley(var foe: Mage)
const lethal = 3
kind Bout {
  party: [Mage] = []
  foes: [Mage] = []
}
play on Bout {
  var hero = party[0]
  var foe = foes[0]
  let spell = hero.spell otherwise Spell(0)
  while true {
    show [hero, foe]
    if roll d12 <= spell.power - spell.cost { return party }
    trigger missed(foe) for spell
    if foe.hp <= 0 { return party }
    if roll d6 >= lethal { return foes }
  }
  return none
}
rule talk(spell: Spell, var foe: Mage) { trigger parley(foe) for spell }
spell Spark { power: 2 }
spell Dart { power: 3 }
spell Bolt { power: 4 }
spell Lance { power: 5 }
spell Blast { power: 6 }
## Against a mage who kills on a {lethal}.
measure "Win rate" on Spell { Bout([Mage(spell: self, name: "Hero")], [Mage()]) }
measure "Chance to kill" on Spell { chance(roll d12 <= power - cost) }
"""
TRAITS = """
modifier Cursing on Spell { on missed { foe.hp = 0 } }
modifier Charming on Spell {
  cost += 3
  on parley { foe.hp = 0 }
}
modifier Chanted on Spell { cost -= 6 }
modifier Botched on Spell { on missed { foe.hp = floor(1 / (foe.hp - 1)) } }
"""


@pytest.fixture(autouse=True)
def in_this_process(monkeypatch):
    """Where the work can be watched."""
    monkeypatch.setattr(workers, "_may_start", False)


def weighed(homebrew, cache=None, base=DUEL):
    files = MemoryFiles({"duel.rules": base, "my.rules": f"ruleset my extends duel\n{homebrew}"})
    return balance(compile_source("my.rules", files, cache or MemoryCache()))


def entries(found):
    return {each["name"]: each for each in found.to_json()["rankings"][0]["entries"]}


@pytest.fixture(scope="module")
def school():
    return weighed(f"""{TRAITS}
        spell Curse {{ power: 0, with Cursing }}
        spell Charm {{ power: 3, with Charming }}
        spell Dud {{ power: 0 }}
        spell Arrow {{ power: 4 }}
        spell Hymn {{ power: 6, with Chanted }}
        spell Slip {{ power: 4, with Botched }}
        mage Bystander""")


def test_a_win_rate_is_near_the_true_chance(school):
    for name, power in [("Spark", 2), ("Bolt", 4), ("Blast", 6), ("Arrow", 4)]:
        figure, p = entries(school)[name]["figures"]["Win rate"], power / 12
        assert figure["value"] == pytest.approx(3 * p / (2 + p), abs=1.5 * figure["margin"])
        assert figure["method"] == "simulated" and figure["margin"] < 0.1


def test_the_win_rate_leads_the_verdict(school):
    verdicts = {each["name"]: each for each in school.to_json()["verdicts"]}
    assert {name: each["verdict"] for name, each in verdicts.items()} == {
        "Curse": "strong",  # though it has no chance to kill
        "Hymn": "strong",
        "Slip": "fails",
        "Dud": "weak",
        "Charm": "unmeasured",  # though it wins as little as Dud
        "Bystander": "unmeasured",
        "Arrow": "fair",
    }
    assert "wins 100%" in verdicts["Curse"]["text"] and "Blast" in verdicts["Curse"]["text"]
    assert "what Charming does" in verdicts["Charm"]["text"]
    assert "the drawback of Chanted" in verdicts["Hymn"]["text"]
    assert "my.rules:9" in verdicts["Slip"]["text"]
    charm = entries(school)["Charm"]
    assert (charm["beaten_by"], charm["figures"]["Win rate"]["outlier"]) == ([], None)
    assert json.loads(json.dumps(school.to_json())) == school.to_json()


@pytest.mark.parametrize(("power", "finding"), [(61, "strong"), (55, "fair")])
def test_an_outlier_on_another_measure_is_flagged_if_it_outranks_the_whole_base(power, finding):
    # The three of the base win 23%, 33% and 75%, so neither 94% nor 52% is an outlier among them.
    base = DUEL.replace("spell Bolt { power: 4 }\nspell Lance { power: 5 }\n", "")
    base = base.replace("power: 6", "power: 8") + 'measure "Show" on Spell { cost }'
    found = weighed(f"spell Thorn {{ power: {power}, cost: 50 }}", base=base)
    assert entries(found)["Thorn"]["figures"]["Win rate"]["outlier"] is None
    assert [each["verdict"] for each in found.to_json()["verdicts"]] == [finding]


def test_workers_find_the_same(monkeypatch):
    homebrew = f"{TRAITS}spell Charm {{ power: 3, with Charming }}"
    alone = weighed(homebrew).to_json()

    def shipped(self, function, tasks):
        there = Shipment()
        there.unpack_program(self._shipment.packed_program())
        function, tasks = there.unpacked(self._shipment.packed((function, list(tasks))))
        results = self._shipment.unpacked(there.packed(list(map(function, tasks))))
        self._shipment = Shipment(self._shipment._program)
        return results

    monkeypatch.setattr(workers.Workers, "map", shipped)
    assert weighed(homebrew).to_json() == alone


def test_what_no_measure_applies_to_comes_last_and_no_entries_is_said(school):
    assert school.verdicts[-1].entry.name == "Bystander"
    assert next(weighed("").lines()).startswith("This homebrew has no entries to weigh.")


def test_verdicts_come_first_and_then_the_neighbours():
    found = weighed("spell Ruin { power: 12 }")
    lines = list(found.lines())
    assert lines[0].startswith("Ruin may be too strong: it wins 100%") and lines[1] == ""
    text, whole = "\n".join(lines[1:]), "\n".join(found.lines(everything=True))
    assert [name in text for name in ("Blast", "Lance", "Bolt", "--all")] == [1, 1, 0, 1]
    assert "Spark" in whole and "--all" not in whole
    assert "Win rate: Against a mage who kills on a 3. Both sides take the suggested" in text
    assert "Chance to kill: `chance(roll d12 <= power - cost)`." in text


@pytest.mark.parametrize(
    ("homebrew", "is_kept"),
    [
        (f"{TRAITS}spell Other {{ power: 1, with Cursing }}", True),
        ("override const lethal = 6", False),
        ("override spell Blast { power: 1 }\nspell Other { power: 2 }", False),
        ('measure "Power" on Spell { power }', False),
    ],
)
def test_a_bases_figures_are_kept_while_they_hold(homebrew, is_kept, monkeypatch):
    cache, read = MemoryCache(), []
    weighed("spell Arrow { power: 4 }", cache)
    fresh, plain = weighed(homebrew).to_json(), gauges.Gauge.read

    def noted(gauge, entry, *more):
        read.append(entry.name)
        return plain(gauge, entry, *more)

    monkeypatch.setattr(gauges.Gauge, "read", noted)
    assert weighed(homebrew, cache).to_json() == fresh
    assert ("Spark" not in read) == is_kept
    read.clear()
    assert weighed(homebrew, cache).to_json() == fresh
    assert "Spark" not in read


def test_kept_figures_follow_what_a_change_rests_on():
    cache, text = MemoryCache(), "const mine = {}\nconst via = mine\noverride const lethal = via"
    weighed(text.format(1), cache)
    assert weighed(text.format(6), cache).to_json() == weighed(text.format(6)).to_json()
    harder = DUEL.replace("power: 2", "power: 1")
    spark = entries(weighed(text.format(6), cache, harder))["Spark"]
    assert spark["figures"]["Chance to kill"]["value"] == "1/12"


def test_only_the_tables_that_a_homebrew_is_in_are_measured(monkeypatch):
    base = DUEL + 'mage Old { hp: 2 }\nmeasure "Health" on Mage { hp }'
    files = {"duel.rules": base, "my.rules": "ruleset my extends duel\nmage New { hp: 3 }"}
    compiled = compile_source("my.rules", MemoryFiles(files), MemoryCache())
    with monkeypatch.context() as patch:
        patch.setattr(gauges, "endings", None)  # nobody may fight
        brief = list(balance(compiled, everything=False).lines())
    whole = balance(compiled)
    assert brief == list(whole.lines()) and len(whole.to_json()["rankings"]) == 2


def test_a_wave_and_a_marvel_are_weighed_by_one_who_uses_no_other():
    text = """ruleset t extends flumina
        trait Mighty on Wave { on wave_resolves { fighter.opening += 9 } }
        trait Deadly on Marvel { on marvel_lands { defender.major_conditions += 1 } }
        wave Avalanche { with Mighty }
        marvel Heartstop { with Deadly }"""
    compiled = compile_source("t.rules", MemoryFiles({"t.rules": text}))
    best = max(win_rates(compiled, 120, "Find an Opening", "Disrupt"))
    for figure in win_rates(compiled, 120, "Avalanche", "Heartstop"):
        assert figure.value - figure.margin > best.value + best.margin


ARMS = """ruleset duel "Arms"
kind Arm { force: int, speed: int }
measure "Force" on Arm { force }
measure "Speed" on Arm { speed }
"""


def armoury(count):
    random = Random(1)
    arms = {f"A{n}": (random.randrange(30), random.randrange(30)) for n in range(count)}
    return arms, "".join(f"arm {k} {{ force: {f}, speed: {s} }}\n" for k, (f, s) in arms.items())


def test_who_beats_whom():
    arms, text = armoury(80)
    for name, entry in entries(weighed(text, base=ARMS)).items():
        force, speed = arms[name]
        as_good = {k for k, (f, s) in arms.items() if f >= force and s >= speed}
        assert set(entry["beaten_by"]) == {k for k in as_good if arms[k] != arms[name]}


def test_work_grows_little_faster_than_the_entries():
    def calls(count):
        files = MemoryFiles({"a.rules": ARMS + armoury(count)[1]})
        compiled = compile_source("a.rules", files)
        with cProfile.Profile() as profile:
            list(balance(compiled).lines())
        return pstats.Stats(profile).total_calls

    assert calls(800) < 5.5 * calls(200)


def win_rates(compiled, fights, *names):
    program = compiled.program
    return [
        gauge_of(program, measure).read(entry, fights)
        for measure in compiled.ruleset.all(model.Measure)
        if measure.name == "Win rate"
        for entry in measure.kind.entries
        if not entry.private and (not names or entry.name in names)
    ]


@pytest.mark.parametrize("game", GAMES)
def test_every_entry_of_a_game_can_be_fought_with(game):
    figures = win_rates(compile_source(game), 4)
    assert len(figures) >= 4 and [each for each in figures if isinstance(each, str)] == []
    assert min(figures).value < Fraction(1, 2) < max(figures).value


@pytest.mark.parametrize("game", GAMES)
def test_a_games_other_measures_are_exact(game):
    program = compile_source(game).program
    for measure in program.ruleset.all(model.Measure):
        if not measure.play:
            entries_ = [each for each in measure.kind.entries if not each.private]
            readings = filter(None, (gauge_of(program, measure).read(e, 0) for e in entries_))
            assert next(readings).method == "exact"


def test_what_one_blow_cannot_show_in_islands():
    text = """ruleset t extends islands
        trait Doomed(rounds: 1..) on Fighter {
          on round_ended {
            fighter = fighter without Doomed
            if rounds > 1 { fighter = fighter with Doomed(rounds - 1) } else { fighter.hp = 0 }
          }
        }
        modifier Dooming on Technique {
          on dealt { if not defender has Doomed { defender = defender with Doomed 3 } }
        }
        modifier Dazzling on Technique { cost += 6 }
        technique "Death Touch" { style: Physical, use: Attack, with Dooming, No Damage }
        technique Avalanche {
          style: Weapon
          use: Attack
          with Damage Increase 3, Piercing 3, Multihit, Effortless, Slow 14
        }
        technique Flourish { style: Physical, use: Attack, with Dazzling, Damage Increase 1 }"""
    compiled = compile_source("t.rules", MemoryFiles({"t.rules": text}))
    best = max(win_rates(compiled, 120, "Flaming Strike", "Crushing Blow", "Unstoppable Blow"))
    for figure in win_rates(compiled, 120, "Death Touch", "Avalanche"):
        assert figure.value - figure.margin > best.value + best.margin
    flourish = next(e for e in compiled.ruleset.all(model.Entry) if e.name == "Flourish")
    unseen = unseen_modifiers(compiled.program, flourish, compiled.ruleset.all(model.Measure))
    assert unseen == [("Dazzling", False)]
