"""Weighs each kind's entries against each other, by the measures that the ruleset declares.

`gauges` takes one entry's figures, some of them by `bouts`. `survey` takes them all, with the
base's from `kept_figures`. `ranking` compares them, `verdicts` judges a homebrew's entries in
words, and `results` gives it all as text or as JSON.
"""

from rulewright.balance.results import Balance, balance

__all__ = ["Balance", "balance"]
