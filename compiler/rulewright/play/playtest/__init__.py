"""Who wins when both sides play well, found by playing. It knows no game.

`players` plays one fight by a plan, and `runs` adds many up. From them `evidence` learns what a
board is worth to each side, its `prospects`; `credit` says what each move did for those, and
`tactics` which options do most. `practice` makes the next plan of both. `course` runs all this in
turn and then measures on fresh dice, and `summary` gives the outcome in figures and words.
"""

from rulewright.play.playtest.course import Playtest
from rulewright.play.playtest.summary import Summary

__all__ = ["Playtest", "Summary"]
