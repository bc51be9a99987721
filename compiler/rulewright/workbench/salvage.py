"""What can be used of a ruleset that has errors."""

from __future__ import annotations

from bisect import bisect_left
from collections import defaultdict
from collections.abc import Callable, Iterable
from dataclasses import replace

from rulewright.caching import Cache
from rulewright.diagnostics import Report, Source, Span
from rulewright.files import Files
from rulewright.link import Linked, Unit
from rulewright.pipeline import Compiled, rechecked
from rulewright.syntax import tree

_MOST_ROUNDS = 8  # in each, what needed the last round's declarations is left out too


def sound_part(linked: Linked, files: Files, cache: Cache) -> Compiled | None:
    """The ruleset without the declarations that have errors, nor those that need them."""
    units = list(map(_as_if_whole, linked.units))
    for _ in range(_MOST_ROUNDS):
        if compiled := rechecked(units, files, cache, report := Report()):
            return compiled
        is_faulty = _holds_any(report.error_places)
        own = [unit for unit in units if not unit.bundled]
        if not any(is_faulty(each) for unit in own for each in unit.declarations):
            break
        for unit in own:
            unit.declarations = [each for each in unit.declarations if not is_faulty(each)]
    return None


def _as_if_whole(unit: Unit) -> Unit:
    """So that the use of a name that did not parse is an error like any other."""
    return replace(unit, files=[replace(file, unparsed_names=set()) for file in unit.files])


def _holds_any(places: Iterable[Span]) -> Callable[[tree.Declaration], bool]:
    starts: dict[Source, list[int]] = defaultdict(list)
    for place in sorted(places, key=lambda place: place.start):
        starts[place.source].append(place.start)

    def holds(declaration: tree.Declaration) -> bool:
        spans = [declaration.span, *([declaration.prose.span] if declaration.prose else [])]
        return any(
            bisect_left(starts[source], start) < bisect_left(starts[source], end)
            for source, start, end in spans
        )

    return holds
