"""Few steps can hide much work. Each way to make, copy or compare things is paid for."""

import sys
import threading
import tracemalloc
from random import Random

import pytest

from rulewright.load import judging
from rulewright.runtime import work
from support import cli, compiled, diagnostics, module

LIMIT = 1_000_000
TOO_MUCH = "units of work"
GIVEN = """
    const big = 1..50000
    const halves = [x / 2 for x in 1..5000]
    rule many() -> int { return sum([1 for x in 1..1000]) }
    kind K {
      xs: [int] = []
      a: K? = none
      b: K? = none
      derived slow = many()
      require len(xs) < 99999
    }
    trait T on K {}
    const flock = [K() for x in 1..1000]
"""
# Each takes one step or so, and is done in a loop of 100,000.
HEAVY = {
    "a range": "len(1..big[49999])",
    "a copy": "len(big + [i])",
    "a sum": "sum(big)",
    "a sum of fractions": "floor(sum(halves))",
    "the greatest": "max(big)",
    "sorting": "len(sorted(big))",
    "a search": "if 0 in big then 1 else 0",
    "a comparison": "if big == other then 1 else 0",
    "values compared": "if k == twin then 1 else 0",
    "many values compared": "if k in flock then 1 else 0",
    "a text": 'if "{k.xs[0]}{flock}" == "" then 1 else 0',
    "a total": "roll 1000d6",
    "a pool": "count(roll 1000d6)",
    "explosions": "roll explode(20d1, depth: 100)",
    "keeping": "keep_highest(p, 3)",
    "counting": "count(p, 5..6)",
    "sets": "len(sets(p))",
    "the highest": "highest(p)",
    "rerolling": "reroll(p, on: 0)",
    "a choice": "choose c from big default 50000",
    "a derived value": "k.slow",
    "a modifier": "len((k with T).modifiers)",
}


@pytest.fixture
def low_limit(monkeypatch):
    for user in (work, judging):
        monkeypatch.setattr(user, "_MOST_WORK", LIMIT)


def evaluated(rules, expression="f()"):
    game = compiled(rules, examples=False)
    return game.program.evaluate(game.expression(expression))


@pytest.mark.parametrize("name", HEAVY)
def test_heavy_work_in_a_light_loop(name, low_limit):
    rules = f"""{GIVEN}
    rule f() {{
      let other = 1..50000
      let k = K(xs: 1..9999)
      let twin = K(xs: 1..9999)
      let p = roll 1000d1000
      for i in 1..100000 {{ let n: int = {HEAVY[name]} }}
    }}"""
    with pytest.raises(ValueError, match=TOO_MUCH):
        evaluated(rules)


def test_derived_values_that_multiply_are_paid_for(low_limit):
    doubling = "".join(f"derived v{n} = v{n + 1} + v{n + 1}\n" for n in range(12))
    rules = f"kind K {{\n{doubling}derived v12 = 0\n}}\nconst k = K()"
    assert evaluated(rules, "k.v0") == 0
    with pytest.raises(ValueError, match=TOO_MUCH):
        evaluated(rules, "[k.v0 for i in 1..100000]")


def nesting_and_doubling(random):
    """A rule that makes each value out of two of the last, and then looks into two such values."""
    start, doublers = random.choice(
        [
            ("[1, 1]", ["[{0}, {0}]", "[{0} for i in 1..2]", "[{0}] + [{0}]", "{0} + {0}"]),
            ("K()", ["K(a: {0}, b: {0})", "K(a: {0}, b: {0}) with T"]),
            ('"ab"', ['"{{{0}}}{{{0}}}"', "[{0}, {0}]"]),
        ]
    )
    steps = random.choices(random.sample(doublers, random.randint(1, 2)), k=random.randint(30, 60))
    lines = [f"let a0 = {start}", f"let b0 = {start}"]
    for n, step in enumerate(steps):
        lines += [f"let {x}{n + 1} = {step.format(f'{x}{n}')}" for x in "ab"]
    last = len(steps)
    use = random.choice(["a{0} == b{0}", "a{0} in [b{0}]", "[a{0}] != [b{0}]"]).format(last)
    return GIVEN + "rule f() -> bool {\n" + "\n".join(lines) + f"\nreturn {use}\n}}"


@pytest.mark.parametrize("seed", range(25))
def test_programs_that_nest_and_double_stop_at_a_limit(seed, low_limit):
    with pytest.raises(ValueError, match="; the limit is"):
        evaluated(nesting_and_doubling(Random(seed)))


@pytest.mark.parametrize(
    "item", ["1..9999 + x", "ones + [x]", "K(xs: ones + [x])", '"{words}{x}"', "roll 1000d1000"]
)
def test_memory_is_bounded_by_work(item, low_limit):
    game = compiled(f'{GIVEN}const ones = [1 for x in 1..9999]\nconst words = "{"😀" * 9999}"')
    expr = game.expression(f"len([{item} for x in 1..100000])")
    tracemalloc.start()
    try:
        with pytest.raises(ValueError, match=TOO_MUCH):
            game.program.evaluate(expr)
        _, peak = tracemalloc.get_traced_memory()
    finally:
        tracemalloc.stop()
    assert peak < 10 * LIMIT  # so 1 GB at the real limit


@pytest.mark.parametrize(
    "statement", ["n = N(n)", "n.next = n", "w = W(N(), N())\nws[0] = w", "let xs = [N(), N()]"]
)
def test_values_that_pile_up_are_paid_for(statement, low_limit):
    rules = f"""
        kind N {{ next: N? = none }}
        kind W {{ a: N = N(), b: N = N() }}
        rule f() {{
          var n = N()
          var w = W()
          var ws = [w]
          for i in 1..50000 {{ {statement} }}
        }}"""
    with pytest.raises(ValueError, match=TOO_MUCH):
        evaluated(rules)


def test_each_call_from_outside_has_its_own_account():
    built = module(f"{GIVEN}rule f(n: int) -> int {{ return sum([sum(big) for i in 1..n]) }}")
    built._MOST_WORK = LIMIT
    results = []

    def call_often():
        results.append([built.f(10) for _ in range(30)] + [built.K().slow for _ in range(200)])

    threads = [threading.Thread(target=call_often) for _ in range(2)]
    for thread in threads:
        thread.start()
    for thread in threads:
        thread.join()
    assert results == [[10 * 50000 * 50001 // 2] * 30 + [1000] * 200] * 2
    with pytest.raises(built.RuleError, match=TOO_MUCH):
        built.f(30)
    assert built.f(1) == 50000 * 50001 // 2
    del sys.modules[built.__name__]


@pytest.mark.parametrize(
    ("body", "result"),
    [
        ("var xs: [int] = []\nfor i in 1..20000 { xs += [i] }\nreturn len(xs)", 20000),
        ("var xs = 1..5000\nfor i in 0..4999 { xs[i] = 0 }\nreturn sum(xs)", 0),
        ("return len([K(xs: big).xs[0] for i in 1..200])", 200),
        ("return len([roll 100d6 for i in 1..10000])", 10000),
        ("return len([sum(1..100000) for i in 1..50])", 50),
    ],
)
def test_what_takes_a_moment_still_runs(body, result):
    assert evaluated(f"{GIVEN}rule f() -> int {{\n{body}\n}}") == result


def test_the_error_stands_at_the_line(low_limit):
    (error,) = diagnostics("const c = 1\n## {[sum(1..100000) for x in 1..100000]}\nconst d = 1")
    assert error.span.position[0] == 3 and TOO_MUCH in error.message


@pytest.mark.parametrize(
    "line",
    [
        "## {{{heavy}}}\nconst c{n} = 1",
        'example "e{n}" {{ expect {heavy} > 0 }}',
        "k A{n} {{ xs: [{heavy}] }}",
    ],
)
def test_many_that_run_away_take_little_longer_than_one(line, low_limit):
    heavy, before = "sum([sum(big) for x in big])", work._work_done()
    assert diagnostics(GIVEN + "\n".join(line.format(heavy=heavy, n=n) for n in range(30)))
    assert work._work_done() - before < 3 * LIMIT


DEEP = """ruleset t "T"
kind K { n: K? = none }
rule r() -> K {
  var k = K()
  for i in 1..3000 { k = K(n: k) }
  return k
}
rule name_of(k: K) -> text { return k.name }
"""


@pytest.mark.parametrize("words", [["r() == r()"], ["r()", "--json"], ["[r()] == [r()]"]])
def test_values_that_nest_too_deeply(tmp_path, words):
    (tmp_path / "deep.rules").write_text(DEEP)
    status, _, err = cli("roll", tmp_path / "deep.rules", *words)
    assert status == 1 and "nested too deeply" in err
    assert cli("roll", tmp_path / "deep.rules", "name_of(r())").status == 0


def test_deep_values_in_a_module():
    built = module(DEEP)
    for look_into in (hash, built.K.to_json, built.r().__eq__):
        with pytest.raises(built.RuleError, match="nested too deeply"):
            look_into(built.r())


@pytest.mark.parametrize("frame", ["kind K {{\n{}}}\nconst c = K().v0", "{}const c = v0"])
def test_a_chain_up_to_the_limit_is_checked_whatever_its_order(frame):
    word = "derived" if "kind" in frame else "const"
    chain = "".join(f"{word} v{n} = abs(v{n + 1} + 1)\n" for n in range(98))
    assert module(frame.format(f"{chain}{word} v98 = 1\n")).c == 99


def test_wrong_arguments_from_python_are_rule_errors():
    built = module("kind K {}\nmodifier Piercing(level: int) on K {}")
    saved = '{"format": 1, "choice": "c", "faces": [Infinity], "answers": []}'
    for call in (
        lambda: built.Table.resume(saved, 1),
        lambda: built.Table.resume(saved.replace("Infinity", "NaN"), 1),
        lambda: built.Dice.parse(None),
        lambda: built.K(modifiers=built.Piercing(2)),
        lambda: built.K().replace(modifiers=built.Piercing),
        lambda: built.K(errata=3),
        lambda: built.Table(dice=4),
        lambda: built.Table(rng=4),
        lambda: built.Table(choose="yes"),
    ):
        with pytest.raises(built.RuleError):
            call()
