"""Questions about `examples/cookbook`, each with the quickest way found to put it to icepool.

That side may use what a person knows and a compiler must find out: how deep an explosion can
matter, which faces are alike, and which stages can be worked out apart. It packs several counts
into one int, which is quicker than its `Vector`.
"""

from odds_questions import lists_and_loops
from odds_questions.asking import QUESTIONS, Question
from odds_questions.rolls import ISLANDS_ATTACK

__all__ = ["ISLANDS_ATTACK", "QUESTIONS", "Question", "lists_and_loops"]
