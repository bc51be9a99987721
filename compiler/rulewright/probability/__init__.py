"""The odds of any expression: exact where that is affordable, and otherwise said not to be.

The engine never evaluates anything itself. A question goes through these steps:

- `reach` finds the modifiers that it could meet, and `lowering` makes each roll a statement.
- `slicing` goes backward from the answer, and finds what each place still needs: a `demand`.
- `segments` has the emitter write the code between one roll and the next.
- `engine` runs that code on every state, merging those with equal `keys`. It gets the outcomes of
  a roll from `pools`, and hands a `while` loop to `chains`.
- Past a budget of work, `asking` tries again in floats, and then turns to `simulation`.
"""

from rulewright.probability.chance_and_mean import estimating, statistic
from rulewright.probability.methods import distribution
from rulewright.probability.result import METHODS, Distribution, Method, Probability

__all__ = [
    "METHODS",
    "Distribution",
    "Method",
    "Probability",
    "distribution",
    "estimating",
    "statistic",
]
