"""Puts how each fighter played into a sentence."""

from __future__ import annotations

from collections import Counter, defaultdict
from dataclasses import dataclass, field

from rulewright.play.playtest.menus import ALLY, ENEMY, LEAST, MOST, SELF, ZERO
from rulewright.play.playtest.players import DEGREES
from rulewright.play.playtest.roster import Roster
from rulewright.play.playtest.runs import Tally

_COMMON = 0.5  # a choice is worth a word if it comes up so many times a fight
_RARE = 0.1  # a share of the times that a choice came up
_ADVERBS = ((0.95, "always"), (0.6, "usually"), (0.3, "often"), (_RARE, "sometimes"))


@dataclass
class _Usage:
    offered: Counter[str] = field(default_factory=Counter)
    suggested: Counter[str] = field(default_factory=Counter)
    taken: Counter[str] = field(default_factory=Counter)
    when_hurt: Counter[str] = field(default_factory=Counter)
    unasked: int = 0


def preferences(roster: Roster, tally: Tally, spell: dict[str, str]) -> list[str]:
    """`spell` has the words for each choice's name."""
    usages: dict[str, dict[str, _Usage]] = defaultdict(lambda: defaultdict(_Usage))
    for (situation, offered, taken, unasked), count in sorted(tally.decided.items()):
        role, choice, suggested, hurt, _ = situation
        usage = usages[role][choice]
        usage.offered.update(dict.fromkeys(offered, count))
        usage.suggested[suggested] += count
        usage.taken[taken] += count
        usage.unasked += count * unasked
        usage.when_hurt[taken] += count * (hurt >= DEGREES // 2)
    sentences = []
    for role, name in roster.roles.items():
        met = {
            c: each
            for c, each in usages[role].items()
            if each.taken.total() >= _COMMON * tally.fights
        }
        phrases = [_phrase(roster, spell[choice], each) for choice, each in met.items()]
        told = sorted(filter(None, phrases), key=lambda phrase: not phrase.startswith("prefers"))
        if told:
            sentences.append(f"{name} {'; '.join(told)}.")
    return sentences


def _phrase(roster: Roster, choice: str, usage: _Usage) -> str | None:
    times = usage.taken.total()
    if usage.offered.keys() == {"yes", "no"}:
        return _how_often(f"chooses to {choice}", usage.taken["yes"], usage.suggested["yes"], times)
    if LEAST in usage.offered:  # a place, or the like, of which nothing short can be said
        return None
    if ZERO in usage.offered:
        spent, advised = times - usage.taken[ZERO], times - usage.suggested[ZERO]
        amount = "the most" if usage.taken[MOST] > spent * 0.8 else "more than 0"
        return _how_often(f'takes {amount} for "{choice}"', spent, advised, times)
    if usage.unasked == times:
        # Of an interruption, only what breaks the usual silence is of interest.
        quiet = usage.suggested.most_common(1)[0][0]
        rare = [key for key, _ in usage.taken.most_common() if key != quiet]
        deed = f"picks {_option(roster, rare[0])} ({choice})" if rare else ""
        return _how_often(deed, times - usage.taken[quiet], 0, times)
    if len(usage.offered) == 1:
        return None
    (first, _), *rest = usage.taken.most_common(3)
    others = [key for key, count in rest if count >= _RARE * times]
    words = _option(roster, first)
    for key in others:
        is_for_wounds = usage.when_hurt[key] > 0.8 * usage.taken[key]
        words += (
            f", {_option(roster, key)} when hurt"
            if is_for_wounds
            else f", then {_option(roster, key)}"
        )
    return f"prefers {words} ({choice})"


def _how_often(deed: str, done: int, advised: int, times: int) -> str | None:
    """What is hardly ever done is worth saying only if it was suggested."""
    adverb = next((word for share, word in _ADVERBS if done >= share * times), None)
    if adverb is None and advised >= 2 * _RARE * times:
        adverb = "seldom" if done else "never"
    return adverb and f"{adverb} {deed}"


def _option(roster: Roster, key: str) -> str:
    if key.startswith((ALLY, ENEMY)):
        return roster.roles[key.removeprefix(ALLY).removeprefix(ENEMY)]
    return "self" if key == SELF else key.lstrip("\0")
