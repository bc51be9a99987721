"""Questions, each with the quickest way found to put it to icepool.

The set "cookbook" asks about `examples/cookbook`, and the set "further" brings its own rules.

Icepool may use what a person knows and a compiler must find out: how deep an explosion can
matter, which faces are alike, and which stages can be worked out apart. It packs several counts
into one int, which is quicker than its `Vector`.
"""

from odds_questions import further, lists_and_loops
from odds_questions.asking import SETS, Question
from odds_questions.rolls import ISLANDS_ATTACK

__all__ = ["ISLANDS_ATTACK", "SETS", "Question", "further", "lists_and_loops"]
