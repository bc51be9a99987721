"""What the figures say of a homebrew's entry, in one line."""

from __future__ import annotations

from bisect import bisect_left
from collections.abc import Callable
from typing import Literal, NamedTuple

from rulewright import model
from rulewright.balance.gauges import Figure
from rulewright.balance.ranking import Ranking, Standing
from rulewright.diagnostics import listing

Finding = Literal["strong", "weak", "fair", "unmeasured", "fails"]
Namer = Callable[[model.Entry], str]


class Verdict(NamedTuple):
    entry: model.Entry
    finding: Finding
    text: str


class Judge:
    def __init__(self, ranking: Ranking, name: Namer) -> None:
        self._ranking, self._name = ranking, name
        base = [each for each in ranking.standings if not each.homebrew]
        self._base_beaters = -1 if base else 0
        for each in base:
            self._base_beaters &= each.beaters
        self._places = {each: place for place, each in enumerate(ranking.standings)}
        self._first_of_base = min(map(self._places.__getitem__, base), default=0)
        # The base's entries and their win rates, from the worst to the best.
        lead = ranking.lead
        rated = (each for each in reversed(base) if lead in each.figures)
        self._rates = [(each.figures[lead], each) for each in rated] if lead else []

    def verdict(self, standing: Standing) -> Verdict:
        finding, words = self._finding(standing)
        return Verdict(standing.entry, finding, f"{self._name(standing.entry)} {words}")

    def _finding(self, standing: Standing) -> tuple[Finding, str]:
        lead = self._ranking.lead
        rate = standing.figures.get(lead) if lead else None
        high, low = (_unusual(standing, side) for side in ("high", "low"))
        side = standing.outliers.get(lead) if lead and rate else "high" if high else low and "low"
        unseen = listing(standing.unseen, "and")
        does = "does" if len(standing.unseen) == 1 else "do"
        # Among a few entries, even a win rate near 100% may be no outlier.
        if side == "high" or (high and self._places[standing] < self._first_of_base):
            why = self._wins(rate, -1, "the best") if rate else f"it is unusually high on {high}"
            sweeps = self._base_beaters >> self._places[standing] & 1
            more = " It beats every entry of the base." * sweeps
            if drawbacks := listing(standing.unseen_drawbacks, "or"):
                more += f" No measure sees the drawback of {drawbacks}."
            return "strong", f"may be too strong: {why}.{more}"
        if errors := list(standing.errors.items()):
            return "fails", f'has no "{errors[0][0].name}": {errors[0][1]}'
        but = f" It is unusually high on {high}." * bool(high)
        if unseen:
            rest = f" Leaving that aside, {self._wins(rate)}." if rate else ""
            return "unmeasured", f"is unmeasured: no measure sees what {unseen} {does}.{rest}{but}"
        if side == "low":
            why = self._wins(rate, 0, "the worst") if rate else f"it is unusually low on {low}"
            return "weak", f"may be too weak: {why}.{but}"
        place = f"ranks {standing.rank} of {len(self._ranking.standings)}"
        if rate:
            return "fair", f"looks fair: {self._wins(rate)}, and {place}.{but}"
        beaten = f", and is beaten by {self.beaters(standing)}" * bool(standing.beaters)
        return "fair", f"looks fair: it {place}{beaten}."

    def beaters(self, standing: Standing) -> str:
        if not (bits := standing.beaters):
            return ""
        first = self._ranking.standings[(bits & -bits).bit_length() - 1]
        more = f" and {bits.bit_count() - 1} more" * (bits.bit_count() > 1)
        return self._name(first.entry) + more

    def _wins(self, rate: Figure, place: int | None = None, title: str = "") -> str:
        """Beside the base's entry at that place from the worst, or else beside the nearest."""
        wins = f"it wins {float(rate.value):.0%} ± {100 * rate.margin:.0f} of its fights"
        if not self._rates:
            return wins
        if place is None:
            at = bisect_left(self._rates, rate.value, key=lambda pair: pair[0].value)
            near = self._rates[max(0, at - 1) : at + 1]
            figure, other = min(near, key=lambda pair: abs(pair[0].value - rate.value))
            return f"{wins} ({self._name(other.entry)} wins {float(figure.value):.0%})"
        figure, other = self._rates[place]
        name = self._name(other.entry)
        return f"{wins}, and {title} of the base, {name}, wins {float(figure.value):.0%}"


def _unusual(standing: Standing, side: str) -> str:
    names = (
        f'"{m.name}"' for m, found in standing.outliers.items() if found == side and not m.play
    )
    return listing(names, "and")
