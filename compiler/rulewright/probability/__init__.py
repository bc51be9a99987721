"""The odds of any expression: exact where that is affordable, and otherwise said not to be.

The engine never runs a rule itself. A question goes through these steps:

- `subjects` finds what has to be worked out. If its tests can go in few ways, `playing` runs it
  once for each, on numbers that stand for the rolls, and is done.
- `rewriting` puts a rule's loops in forms that have the same odds, and need no order.
- `planning` makes each roll a statement, then goes backward from the answer to find what each
  place still needs. `ir` has the forms that it works on.
- `running` has the emitter write the code between one roll and the next, and runs it on every
  state, merging those that are alike. It gets the outcomes of a roll from `dice`.
- Past a budget of work, `methods` tries again in floats if that could help, and then turns to
  `simulation`.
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
