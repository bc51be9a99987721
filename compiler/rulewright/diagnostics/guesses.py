"""Guesses at the name that was meant, for a hint."""

from collections.abc import Iterable

from rulewright.describe.english import series
from rulewright.runtime.labels import _label_key

_MOST_LISTED = 16
_MOST_GUESSES = 3
_LONGEST = 80
_STEM = 5

# Scores of likeness. The first is the least that makes a guess.
_ALIKE = 0.7
_SAME_STEM = _ALIKE + 0.02
_ALL_ITS_WORDS = _ALIKE + 0.08


def listing(words: Iterable[str], last: str = "or") -> str:
    """`a, b or c`, cut short when there are many."""
    items = list(words)
    if len(items) > _MOST_LISTED:
        items[_MOST_LISTED - 1 :] = [f"{len(items) - _MOST_LISTED + 1} more"]
    return series(items, last)


def similar(word: str, known: Iterable[str]) -> list[str]:
    """The few known names that `word` may be a slip for, the likeliest first."""
    from difflib import SequenceMatcher

    key, words = _label_key(word[:_LONGEST]), _words(word[:_LONGEST])
    matcher = SequenceMatcher(b=key)
    scores: dict[str, float] = {}
    for name in known:
        other = _label_key(name[:_LONGEST])
        matcher.set_seq1(other)
        scores[name] = matcher.ratio() if matcher.quick_ratio() >= _ALIKE else 0
        if len(key) >= 3 and len(other) >= 3:
            same_stem = other.startswith(key[:-1] if key[-1] == "e" and len(key) > 3 else key)
            if _words(name) <= words:
                scores[name] = max(scores[name], _ALL_ITS_WORDS)
            elif same_stem:
                scores[name] = max(scores[name], _SAME_STEM)
            elif words <= _words(name) or key[:_STEM] == other[:_STEM]:
                scores[name] = max(scores[name], _ALIKE)
    best = max(scores.values(), default=0)
    close = [name for name, score in scores.items() if score >= max(_ALIKE, best - 0.01)]
    return sorted(close, key=lambda name: (len(name), name))[:_MOST_GUESSES]


def _words(name: str) -> set[str]:
    return set(name.casefold().replace("_", " ").split())


def nearest(word: str, known: Iterable[str]) -> str | None:
    """The known name that `word` is most likely a slip for."""
    return next(iter(similar(word, known)), None)


def did_you_mean(word: str, known: Iterable[str]) -> str | None:
    """A hint with the nearest names, or else with the names that there are."""
    names = list(dict.fromkeys(known))
    if guesses := similar(word, names):
        return f"Did you mean {quoted(guesses)}?"
    return f"It could be {listing(names)}." if names else None


def quoted(words: Iterable[str], last: str = "or") -> str:
    """A `listing` of things that can be typed."""
    return listing((f"`{word}`" for word in words), last)
