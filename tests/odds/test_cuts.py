"""An int that is only compared with written numbers is told apart only as far as they go."""

import random
from collections import Counter

import pytest
from icepool import d, highest
from questions import exact, of_die
from test_agreement import agree

from rulewright.probability.ir.plans import Pick, Throw
from rulewright.probability.running.engine import Engine
from support import compiled

RULES = """
rule pair() -> int { return roll d3 + roll d2 }
rule ace(sides: int) -> int {
  var total = 0
  while true {
    let face = roll d(sides)
    total += face
    if face < sides { return total }
  }
}
"""
SIGNS = "<", "<=", ">", ">=", "==", "!="
NUMBERS = ["roll d4", "highest(roll 2d3)", "count(roll 3d2, 2..)", "pick([1, 2, 2, 4])"]
NUMBERS += ["pick(deck).rank", "pick(deck, weights: [2, 1, 1]).suit", "draw(deck, 2)[1].rank"]
BODIES = {
    "held over a roll": "let x = pair()\nlet y = roll d2\nreturn if x %s 4 then y + 0 else 0",
    "and also added": "let x = pair()\nlet y = roll d2\nreturn if x %s 4 then y + 0 else x",
    "two bounds": "let x = pair()\nlet y = roll d2\nreturn if x %s 4 or x < 3 then y + 0 else 0",
    "the greater": "let x = max(pair(), pair())\nreturn if roll d2 == 1 and x %s 4 then 1 else 0",
    "the least of a list": "return if min([pair() for n in 1..3]) %s 3 then 1 else 0",
    "a total": "return if sum([pair() for n in 1..3]) %s 10 then 1 else 0",
    "a sorted list": """let xs = sorted([pair() for n in 1..3])
        return len([at for at in 1..2 if xs[at] %s 4])""",
    "two places in it": """let xs = sorted([pair() for n in 1..3])
        return if xs[0] %s 3 then 0 else if xs[2] > 4 then 1 else 2""",
    "from pass to pass": """var last = 0
        var hits = 0
        for n in 1..3 {
          if last %s 4 { hits += 1 }
          last = pair()
        }
        return hits""",
}


@pytest.mark.parametrize("name", BODIES)
def test_each_comparison(name):
    for sign in SIGNS:
        game = compiled(f"{RULES}\nrule main() -> int {{\n{BODIES[name] % sign}\n}}")
        assert agree(game, "main()", ["%s", "%s >= 1"]) >= 1


@pytest.mark.parametrize("bound", [5, 17, 70])
def test_an_open_number_on_either_side_of_a_cut(bound):
    best = highest(d(4).explode(depth=20), d(6).explode(depth=20))
    assert exact(compiled(RULES), f"max(ace(4), ace(6)) > {bound}") == of_die(best > bound)


def test_outcomes_that_are_alike_in_what_is_wanted_are_followed_once(monkeypatch):
    merged, original = Counter(), Engine._told_apart

    def told_apart(engine, spread, source):
        fewer = original(engine, spread, source)
        merged[type(source)] += len(fewer.outcomes) < len(spread.outcomes)
        return fewer

    monkeypatch.setattr(Engine, "_told_apart", told_apart)
    for seed in range(40):
        choose = random.Random(seed).choice
        tests = [f"{choose(NUMBERS)} {choose(SIGNS)} {choose('123')}" for _ in range(3)]
        body = f"if {tests[0]} {choose(['and', 'or'])} {tests[1]} {{ total += {choose(NUMBERS)} }}"
        game = compiled(f"""{RULES}
            kind Card {{ rank: int, suit: int }}
            const deck = [Card(1, 1), Card(2, 1), Card(2, 3)]
            rule main() -> int {{
              var total = 0
              {body}
              return if {tests[2]} then total else -total
            }}""")
        agree(game, "main()", ["%s", "%s >= 2"])
    assert merged[Throw] >= 10 and merged[Pick] >= 10
