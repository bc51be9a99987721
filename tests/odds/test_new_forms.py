"""Each dice form has the odds that playing it in every way gives."""

import pytest
from test_agreement import agree

from support import compiled

RULES = """
table sky(roll d3) -> int { 1 => roll d2; else => 0 }
table grid(roll d2, wet: bool) -> int { 1 => [sky(), 5]; 2 => [7, 8] }
table pair(throw: 11..22) -> int { 11..12 => 1; 21..22 => 2 }

rule until_one() -> int {
  var passes = 0
  for pass in 1..4 {
    for inner in 1..3 { if inner > pass { break } else { passes += 1 } }
    if roll d3 == 1 { break }
  }
  return passes
}

rule pushed() -> int {
  let pool = roll (again(2d3, depth: 1) + d2)
  return 10 * count(reroll(pool, on: 1), 3) + count(pool)
}

rule best_die() -> int {
  let pool = join(roll d2, roll (d4 + d3))
  return 10 * sides(keep_highest(pool, 1))[0] + drop_highest(pool)
}
"""


@pytest.mark.parametrize(
    "call",
    [
        "roll (roll d2)d(roll d3 - 1) + 0",
        "roll copies(d3 + 1, roll d3 - 2) + 0",
        "roll explode(2d4, depth: 2, on: 3..) + 0",
        "count(roll again(2d3, depth: 2, on: [1, 3]), 2..)",
        "keep_highest(reroll(roll again(2d3, depth: 1), on: 1), 2) + 0",
        "explode(keep_highest(roll 3d3, 2), depth: 2) + 0",
        "pick([1, 2, 3], weights: [2, 0, roll d2 - 1])",
        "draw([1, 1, 2, 3], roll d5)",
        "set_faces(roll 4d3)",
        "remainder(roll d6, roll d3 - 1)",
        "[pair(roll d12 + 10), 0][1]",
        "pair(roll digits(2d2)) + grid(roll d2 == 1)",
        "until_one()",
        "pushed()",
        "best_die()",
    ],
)
def test_a_form_agrees_with_every_throw(call):
    agree(compiled(RULES), call)
