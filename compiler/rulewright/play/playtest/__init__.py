"""Who wins when both sides play well, found by playing. It knows no game.

`players` plays one fight by a plan, and `runs` adds many up. From them `prospects` learns what a
board is worth to each side, and `tactics` which options improve a side's prospects. `course` runs
these in turn and then measures on fresh dice, and `summary` gives the outcome in figures and words.
"""

from rulewright.play.playtest.course import Playtest
from rulewright.play.playtest.summary import Summary

__all__ = ["Playtest", "Summary"]
