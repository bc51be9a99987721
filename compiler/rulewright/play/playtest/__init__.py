"""Who wins when both sides play well, found by playing. It knows no game.

`players` plays one fight by a plan, and `runs` adds many up. From them `evidence` learns what a
board is worth to each side, its `prospects`, and `luck` what a roll is; `credit` says what each
move did, and `findings` which options do most, as `tactics`. `practice` makes the next plan of all
these. `course` runs this in turn and then measures on fresh dice, and `summary` gives the outcome.
"""

from rulewright.play.playtest.course import Playtest
from rulewright.play.playtest.summary import Summary

__all__ = ["Playtest", "Summary"]
