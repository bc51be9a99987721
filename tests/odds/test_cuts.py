"""An int that is only compared with written numbers is told apart only as far as they go."""

import pytest
from icepool import d, highest
from questions import exact, of_die
from test_agreement import agree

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
    for sign in ("<", "<=", ">", ">=", "==", "!="):
        game = compiled(f"{RULES}\nrule main() -> int {{\n{BODIES[name] % sign}\n}}")
        assert agree(game, "main()", ["%s", "%s >= 1"]) >= 1


@pytest.mark.parametrize("bound", [5, 17, 70])
def test_an_open_number_on_either_side_of_a_cut(bound):
    best = highest(d(4).explode(depth=20), d(6).explode(depth=20))
    assert exact(compiled(RULES), f"max(ace(4), ace(6)) > {bound}") == of_die(best > bound)
