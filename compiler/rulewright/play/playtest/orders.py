"""Practice goes by the fighters' names, so that its luck does not hang on how they are listed."""

from __future__ import annotations

from collections import Counter
from dataclasses import replace
from math import sqrt
from operator import attrgetter

from rulewright.play.encounter import Encounter
from rulewright.play.playtest.runs import Tally
from rulewright.runtime import RuleError
from rulewright.runtime.encounters import _as_list

_CHANCE_GAP = 3.3  # standard errors, which the dice give once in a thousand times


def in_name_order(encounter: Encounter) -> Encounter | None:
    """None if it is so already, or if the rules won't have it."""
    changes = {}
    for attribute in encounter.attributes.values():
        side = _as_list(getattr(encounter.value, attribute))
        if (ordered := tuple(sorted(side, key=attrgetter("name")))) != side:
            changes[attribute] = ordered
    try:
        return replace(encounter, value=encounter.value.replace(**changes)) if changes else None
    except RuleError:
        return None


def go_alike(one: Tally, other: Tally) -> bool:
    """Whether the dice explain how they differ in who won, who fell and what was on offer."""
    fights = one.fights + other.fights
    counts = [(one.wins[side], other.wins[side]) for side in one.wins | other.wins]
    counts += [(one.falls[name], other.falls[name]) for name in one.falls | other.falls]
    if any(abs(a - b) > _CHANCE_GAP * sqrt((a + b) * (1 - (a + b) / fights)) for a, b in counts):
        return False
    ours, theirs = _offers(one), _offers(other)
    return all((ours + theirs)[key] < fights / 2 for key in ours.keys() ^ theirs.keys())


def _offers(tally: Tally) -> Counter[object]:
    offers: Counter[object] = Counter()
    for (situation, offered, _, _), count in tally.decided.items():
        offers.update(dict.fromkeys([(situation[:2], option) for option in offered], count))
    return offers
