"""What the tests of odds share."""

from dataclasses import replace
from fractions import Fraction
from unittest.mock import patch

from rulewright.probability import distribution
from rulewright.probability.methods import Study
from rulewright.probability.playing import player

PLAYED = []  # the questions that were answered both ways

LOOPS = """
rule throws_until_six() -> int {
  var throws = 1
  while roll d6 != 6 { throws += 1 }
  return throws
}

# A gambler who wins 1 or loses 1, until broke or at the goal.
rule gamble(var purse: int, goal: int, step: dice) -> int {
  while purse > 0 and purse < goal { purse += roll step }
  return purse
}

# From 4 there is no way out.
rule mire() -> int {
  var depth = 1
  while depth != 0 {
    if depth < 4 { depth += roll die[-1, 1] }
  }
  return depth
}
"""


def odds(compiled, text, **options):
    """As they are planned. If the question can also be played, that has to give the same."""
    program, expr = compiled.program, compiled.expression(text)
    with patch.object(Study, "played", return_value=None):
        found = distribution(program, expr, **options)
    if found.method == "exact":
        study = Study(program)
        with patch.object(player, "ALLOWANCE", 10_000):
            played = study.played(expr, {}, options.get("choices") or {})
        assert played in (None, replace(found, fields={})), text
        PLAYED.extend([text] * bool(played))
    return found


def exact(compiled, text, **options):
    found = odds(compiled, text, **options)
    assert (found.method, found.failures, found.endless, found.unresolved) == ("exact", {}, 0, 0)
    assert all(type(chance) is Fraction for chance in found.outcomes.values())
    return found.outcomes


def of_die(die):
    """An icepool die's odds."""
    return {value: Fraction(ways, die.denominator()) for value, ways in die.items() if ways}
