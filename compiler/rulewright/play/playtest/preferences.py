"""Puts how each fighter played into a sentence."""

from __future__ import annotations

from collections import Counter, defaultdict
from dataclasses import dataclass, field

from rulewright.play.playtest.menus import ALLY, ENEMY, LEAST, MOST, SELF, ZERO
from rulewright.play.playtest.roster import Roster
from rulewright.play.playtest.runs import Tally
from rulewright.play.playtest.sights import DEGREES

_COMMON = 0.5  # a choice is worth a word if it comes up so many times a fight
_RARE = 0.1  # a share of the times that a choice came up
_MOST_PHRASES = 4
_VERBS = ("add", "bid", "burn", "draw", "pay", "spend", "take", "use")  # that name an amount
_ADVERBS = ((0.95, "always"), (0.6, "usually"), (0.3, "often"), (_RARE, "sometimes"))


@dataclass
class _Usage:
    offered: Counter[str] = field(default_factory=Counter)
    suggested: Counter[str] = field(default_factory=Counter)
    taken: Counter[str] = field(default_factory=Counter)
    when_hurt: Counter[str] = field(default_factory=Counter)
    instead: Counter[str] = field(default_factory=Counter)  # of the suggestion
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
        usage.instead[taken] += count * (taken != suggested)
        usage.unasked += count * unasked
        usage.when_hurt[taken] += count * (hurt >= DEGREES // 2)
    sentences = []
    for role, name in roster.roles.items():
        met = [
            item for item in usages[role].items() if item[1].taken.total() >= _COMMON * tally.fights
        ]
        met.sort(key=lambda item: _interest(item[1]), reverse=True)
        phrases = [*filter(None, (_phrase(roster, spell[choice], each) for choice, each in met))]
        told = sorted(phrases[:_MOST_PHRASES], key=lambda phrase: not phrase.startswith("prefers"))
        if told:
            sentences.append(f"{name} {'; '.join(told)}.")
    return sentences


def _interest(usage: _Usage) -> tuple[bool, int]:
    """What was learnt comes before what was suggested, and then what comes up most."""
    return usage.instead.total() >= _RARE * usage.taken.total(), usage.taken.total()


def _phrase(roster: Roster, choice: str, usage: _Usage) -> str | None:
    times = usage.taken.total()
    if usage.offered.keys() == {"yes", "no"}:
        return _how_often(f"chooses to {choice}", usage.taken["yes"], usage.suggested["yes"], times)
    if LEAST in usage.offered:  # a place, or the like, of which nothing short can be said
        return None
    if ZERO in usage.offered:
        spent, advised = times - usage.taken[ZERO], times - usage.suggested[ZERO]
        deed = _spending(choice, is_the_most=usage.taken[MOST] > spent * 0.8)
        return _how_often(deed, spent, advised, times)
    if usage.unasked == times:
        # Of an interruption, only what breaks the usual silence is of interest.
        ((key, count),) = usage.instead.most_common(1)
        return _how_often(f"picks {_option(roster, key)} ({choice})", count, 0, times)
    if len(usage.offered) == len(usage.taken) == 1:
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


def _spending(choice: str, is_the_most: bool) -> str:
    verb, _, what = choice.partition(" ")
    if verb in _VERBS and what:
        return f"{verb}s {what}{' to the full' * is_the_most}"
    return f"picks {'the most' if is_the_most else '1 or more'} ({choice})"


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
