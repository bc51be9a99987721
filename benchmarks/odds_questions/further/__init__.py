"""Questions that bring their own rules, written as an author might and not for speed.

A game's name is given as credit for its mechanic. The rules here are no text of that game's.
"""

from odds_questions.further import (
    attacks,
    cards,
    contests,
    explosions,
    fights,
    keeping,
    matches,
    pools,
    symbols,
    tracks,
)

__all__ = [
    "attacks",
    "cards",
    "contests",
    "explosions",
    "fights",
    "keeping",
    "matches",
    "pools",
    "symbols",
    "tracks",
]
