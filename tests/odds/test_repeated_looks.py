"""What a loop asks of a pool more than once is worked out once, unless it may have changed."""

import pytest
from test_agreement import agree

from support import compiled

PASSES = {
    "again": "if count(p, face) > 1 { total += face * count(p, face) }",
    "into a variable that changes": """
        var seen = count(p, face)
        seen += total
        total = seen * 2 + count(p, face)""",
    "of a face that changes": """
        var wanted = face
        total = total * 2 + count(p, wanted)
        wanted = 1
        total += count(p, wanted)""",
    "first in a branch": """
        if total > 1 { total += count(p, face) }
        total = total * 2 + count(p, face)""",
    "after a reroll in a branch": """
        total = total * 2 + count(p, face)
        if total == 1 { p = reroll(p, on: face) }
        total += 3 * count(p, face)""",
    "after a new roll in an inner loop": """
        total = total * 2 + count(p, face)
        for each in 2..face { if total == 2 { p = roll d2 } }
        total += 3 * count(p, face)""",
    "marks that depend on the state": """
        total = total * 2 + len([f for f in faces(p) if f == face + remainder(total, 2)])""",
}


@pytest.mark.parametrize("name", PASSES)
def test_a_pass_of_a_loop(name):
    source = f"""
        rule main() -> int {{
          {"var p: pool" if " p = " in PASSES[name] else "let p"} = roll 3d3
          var total = 0
          for face in 1..3 {{
            {PASSES[name]}
          }}
          return total
        }}"""
    assert agree(compiled(source), "main()") == 1
