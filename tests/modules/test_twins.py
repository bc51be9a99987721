"""A rule's twin does just what the rule does: the same value or error, dice and choices."""

import random
from collections import Counter
from pathlib import Path

import pytest
from modules.made_up_fights import PRELUDE, made_up_fight
from odds.made_up_rules import made_up_ruleset
from robustness.programs import Writer

from rulewright import model, runtime
from rulewright.disk import compile_on_disk
from rulewright.load.examples import run_example
from rulewright.runtime import RuleError, Table
from rulewright.runtime.encounters import _encounter, _Referee
from support import EXAMPLES, GAMES, ROOT, compiled, module


def outcome(program, run, seed):
    """All that can be seen of a call, which with an odd seed has its choices answered at random."""
    dice, whims, asked = random.Random(seed), random.Random(seed), []

    def choose(choice):
        asked.append(choice)
        return whims.choice(choice.options) if whims.random() < 0.3 else choice.default

    try:
        value = run(Table(rng=dice, choose=choose if seed % 2 else None))
        result = "value", value, runtime._plain(value, saving=True)
    except RuleError as error:
        result = "error", str(error), program.place_of(error)
    return result, asked, dice.random()


def compare(text, seeds):
    """How many runs of `main` gave a value, and how many an error."""
    program = compiled(text, examples=False).program
    (main,) = (rule for rule in program.ruleset.all(model.Rule) if rule.name == "main")
    twin, endings = program.quickest(main), Counter()
    assert twin is not program.unchecked(main)
    for seed in seeds:
        expected = outcome(program, program.unchecked(main), seed)
        assert outcome(program, twin, seed) == expected, text
        endings[expected[0][0]] += 1
    return endings


def test_rules_that_pass_values_about():
    endings = sum((compare(made_up_fight(seed), range(8)) for seed in range(60)), Counter())
    assert endings["value"] > 200
    assert endings["error"] > 30


def test_rules_of_every_type():
    programs = (Writer(random.Random(seed)).program() for seed in range(25))
    assert sum((compare(text, range(4)) for text in programs), Counter())["value"] > 30


def test_rules_that_read_pools():
    assert sum((compare(made_up_ruleset(s), range(6)) for s in range(25)), Counter())["value"] > 60


HELPERS = """
private rule dearer(var pair: Pair, by: int) -> Pair { pair.one.gear.price += by
  return pair }
private rule thrown() -> int { let face = roll d20
  return face * 100 }
"""


@pytest.mark.parametrize(
    ("body", "endings"),
    [
        # A part of a value that is never made still has to meet its conditions.
        ("return dearer(Pair(cursed, cursed), roll d8).margin", {"value", "error"}),
        # A fault that is mended before the rule returns is none.
        (
            "cursed.gear.price = 9\nif roll d2 > 1 { cursed.gear = Gear() }\nreturn cursed",
            {"value", "error"},
        ),
        # Life follows might, unless this very path has written it.
        (
            "cursed.tired = 1\nif roll d2 > 1 { cursed.life = 3 }\ncursed.might = 7\nreturn cursed",
            {"value"},
        ),
        # Dice fall in the order that they are written.
        ("return (roll d6) + thrown() - (roll d4) * thrown()", {"value"}),
        ("let n = roll d6 + 0\nreturn (n - 9) * (n + 2)", {"value"}),
        ("return [1, 2, 3][roll d6 - 3]", {"value", "error"}),
        ("let big = 2000000000 * (roll d2)\nreturn big * big - 1", {"value", "error"}),
    ],
)
def test_what_a_twin_must_not_skip(body, endings):
    result = "Hero" if body.endswith("cursed") else "int"
    start = "var cursed = Hero(gear: Gear(with Cursed))"
    text = f"{PRELUDE}{HELPERS}rule main() -> {result} {{\n{start}\n{body}\n}}"
    assert set(compare(text, range(20))) == endings


@pytest.mark.parametrize("game", GAMES)
def test_every_encounter_of_a_game(game):
    program = compile_on_disk(game, examples=False).program
    (play,) = program.ruleset.all(model.Play)
    sides = {side.name: program.names.of(side) for side in play.sides}

    def fight(function, entry):
        def run(table):
            referee = _Referee()
            winner = _encounter(table, function, program.entry(entry), sides, referee)
            return winner, referee.rounds, referee.values

        return run

    assert play.kind.entries
    for entry in play.kind.entries:
        for seed in range(2):
            expected = outcome(program, fight(program.unchecked(play), entry), seed)
            assert outcome(program, fight(program.quickest(play), entry), seed) == expected


WITH_EXAMPLES = [
    *GAMES,
    *EXAMPLES.glob("cookbook/*.rules"),
    *ROOT.glob("tests/language/good/*.rules"),
]


@pytest.mark.parametrize("source", sorted(map(str, WITH_EXAMPLES)), ids=lambda s: Path(s).stem)
def test_the_examples_pass_with_a_twin_for_every_rule(source):
    program = compile_on_disk(source, examples=False).program
    twins = {rule: program.quickest(rule) for rule in program.ruleset.all(model.Rule)}
    vars(program.module).update((program.names.inner(rule), twins[rule]) for rule in twins)
    examples = program.ruleset.all(model.Example)
    assert examples and [f for each in examples for f in run_example(program, each).faults] == []


# Enough to be worth a twin.
FILLER = (
    "let thrown = roll d6\n" + "if thrown == 7 { return choose spare from [1, 2] default 1 }\n" * 5
)


@pytest.mark.parametrize(
    "body",
    [
        "while true { total += 1 }",
        "for i in 1..2000 { for j in 1..2000 { total += 1 } }",
        "for i in 1..600000 { total = more(total) }",
        "let xs = 1..2000\nfor i in xs { for j in xs { total += j - i } }",
        "let xs = 1..90000\nfor i in 1..20 { total += len([x for x in xs if x == i]) }",
    ],
)
def test_a_twin_is_held_to_the_limit_on_steps(body):
    game = module(f"""
        private rule more(n: int) -> int {{ if n < 0 {{ return 0 }}\n return n + 1 }}
        rule main() -> int {{\n{FILLER}var total = 0\n{body}\nreturn total\n}}
    """)
    assert "_quick_main" in game.main.__code__.co_names
    with pytest.raises(game.RuleError, match="too many loop passes and calls"):
        game.main()


def test_rules_too_deep_for_one_function_stay_calls():
    body = "for i in 1..1 {{ if roll d2 > 0 {{ x = r{}(x) + 1 }} }}\nreturn x"
    rules = [f"private rule r{n}(var x: int) -> int {{ {body.format(n + 1)} }}" for n in range(90)]
    rules += ["private rule r90(x: int) -> int { return x }", "rule main() -> int { return r0(5) }"]
    game = module("\n".join(rules))
    assert "_quick_main" in game.main.__code__.co_names
    assert game.main() == 95
