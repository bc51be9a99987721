"""Fits the merits of options to comparisons, each within one generation, since play changes."""

from __future__ import annotations

from collections import defaultdict
from math import copysign, sqrt

from rulewright.play.playtest.tactics import (
    Merits,
    Observations,
    Situation,
    Slot,
    Tactics,
    Term,
    terms_of,
)

# For each sort of term: how many comparisons it takes to half believe in one, and the standard
# errors within which it is taken for nothing. Most options are as good in one state as in another.
_CAUTION: dict[object, tuple[int, float]] = {
    "advice": (8, 0.0),
    "option": (20, 0.5),
    "advised": (40, 0.5),
    "hurt": (40, 2.0),
    "enemy": (60, 2.0),
    "both": (60, 2.0),
    "finely": (60, 2.0),
}
_SWEEPS = 3

_Sums = dict[str, list[float]]  # for each option, as in `Observations`


class Findings:
    def __init__(self) -> None:
        self._slots: dict[Slot, _Comparisons] = defaultdict(_Comparisons)
        self._merits: dict[Slot, Merits] = {}

    def learn(self, observations: Observations, memory: float) -> Tactics:
        """`memory` is the weight that is left to earlier generations."""
        met = sorted({decided.situation[:2] for decided in observations})
        for slot in met:
            self._slots[slot].fade(memory)
        cells: dict[tuple[Situation, object], _Sums] = defaultdict(dict)
        for (situation, offered, option, unasked), sums in sorted(observations.items()):
            cells[situation, (offered, unasked)][option] = sums
        for (situation, _), options in cells.items():
            self._slots[situation[:2]].add(situation, options)
        self._merits = self._merits | {slot: self._slots[slot].fitted() for slot in met}
        return Tactics(self._merits)


class _Comparisons:
    """Of the options in one slot. A row is for a situation and two options."""

    def __init__(self) -> None:
        self._rows: dict[tuple[Situation, str, str], int] = {}
        self._weights: list[float] = []
        self._misses: list[float] = []  # what the fit leaves of the first's lead, times the weight
        # The rows in which a term is the first option's, and those in which it is the second's.
        self._uses: dict[Term, tuple[list[int], list[int]]] = defaultdict(lambda: ([], []))
        self._terms: dict[Term, float] = defaultdict(float)
        self._freedom, self._squares = 2.0, 0.1  # of the gains' spread, starting from a guess

    def fade(self, factor: float) -> None:
        self._weights = [factor * each for each in self._weights]
        self._misses = [factor * each for each in self._misses]
        self._freedom *= factor
        self._squares *= factor

    def add(self, situation: Situation, options: _Sums) -> None:
        """Compares each option with the one that was taken most."""
        usual = max(options, key=lambda option: options[option][0])
        usual_count, usual_total, _ = options[usual]
        for option, (count, total, squares) in options.items():
            self._freedom += count - 1
            self._squares += max(0.0, squares - total * total / count)
            if option != usual:
                row, weight = self._row(situation, option, usual), 1 / (1 / count + 1 / usual_count)
                expected = self._merit(situation, option) - self._merit(situation, usual)
                self._weights[row] += weight
                self._misses[row] += weight * (total / count - usual_total / usual_count - expected)

    def _merit(self, situation: Situation, option: str) -> float:
        return sum(map(self._terms.__getitem__, terms_of(option, *situation[2:])))

    def _row(self, situation: Situation, *options: str) -> int:
        key = situation, options[0], options[1]
        if (row := self._rows.get(key)) is None:
            row = self._rows[key] = len(self._rows)
            self._weights.append(0.0)
            self._misses.append(0.0)
            for place, option in enumerate(options):
                for term in terms_of(option, *situation[2:]):
                    self._uses[term][place].append(row)
        return row

    def fitted(self) -> Merits:
        """An elastic net, a term at a time, going on from the last fit."""
        noise, terms = sqrt(self._squares / self._freedom), self._terms
        weights, misses = self._weights, self._misses
        weight_of, miss_of = weights.__getitem__, misses.__getitem__
        totals = {
            term: sum(map(weight_of, firsts)) + sum(map(weight_of, seconds))
            for term, (firsts, seconds) in self._uses.items()
        }
        for _ in range(_SWEEPS):
            for term, (firsts, seconds) in self._uses.items():
                (caution, errors), total, value = _CAUTION[term[0]], totals[term], terms[term]
                pull = sum(map(miss_of, firsts)) - sum(map(miss_of, seconds)) + total * value
                past = abs(pull) - errors * noise * sqrt(total)
                if past > 0 or value:
                    terms[term] = copysign(max(0.0, past), pull) / (total + caution)
                    step = terms[term] - value
                    for row in firsts:
                        misses[row] -= step * weights[row]
                    for row in seconds:
                        misses[row] += step * weights[row]
        advised = {term[1:]: total for term, total in totals.items() if term[0] == "advised"}
        return Merits({term: value for term, value in terms.items() if value}, advised, noise)
