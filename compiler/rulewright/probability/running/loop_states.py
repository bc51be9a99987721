"""Numbers the states of a loop, and keeps a total that grows without end from making ever more."""

from __future__ import annotations

from math import inf
from typing import Any

from rulewright.probability.ir.open_numbers import Cap, OpenNumber
from rulewright.probability.ir.spread import Values
from rulewright.probability.running.steps import RETURNED, Stop


class LoopStates:
    def __init__(self, key: Values, values: Values, cap: Cap | None) -> None:
        self.found = [(key, values)]
        self.numbers = {key: 0}
        self._parents = [-1]  # the state from which each was first reached
        self.unfinished = int(key[0] < RETURNED)  # how many are no end
        self._cap = cap
        self._grown: set[tuple[int, int]] = set()  # by a pause's number and a place in its keys

    def add(self, key: Values, values: Values, parent: int, stop: Stop | None) -> int:
        """The number of a new state, or of one that it is like once its totals are capped."""
        number = len(self.found)
        if (
            stop
            and stop.growing
            and self._cap
            and (past := self._past(self._cap, key, parent, stop))
        ):
            exact, key, values = key, _with(key, past), _with(values, past)
            if key in self.numbers:
                number = self.numbers[key]
                was_open = any(isinstance(exact[at], OpenNumber) for at in past)
                self._cap.unending |= was_open and number in self._lineage(parent)
                return number
        self.numbers[key] = number
        self.found.append((key, values))
        self._parents.append(parent)
        self.unfinished += stop is not None
        return number

    def _past(self, cap: Cap, key: Values, parent: int, stop: Stop) -> dict[int, Any]:
        """An int is capped once the loop has come back to a state with only such ints larger."""
        past = {
            at: capped for at in stop.growing if (capped := _capped(cap, key[at])) is not key[at]
        }
        unproven = [at for at in past if type(key[at]) is int and (key[0], at) not in self._grown]
        if not unproven:
            return past
        blanks = dict.fromkeys([*past, *range(stop.first_operand, len(key))])
        rest = hash(_with(key, blanks))  # open numbers can't be asked whether they are equal
        for earlier in (self.found[number][0] for number in self._lineage(parent)):
            if earlier[0] == key[0] and hash(_with(earlier, blanks)) == rest:
                larger = (
                    at
                    for at in unproven
                    if type(earlier[at]) is int and abs(earlier[at]) < abs(key[at])
                )
                self._grown.update((key[0], at) for at in larger)
                break
        return {
            at: n for at, n in past.items() if at not in unproven or (key[0], at) in self._grown
        }

    def _lineage(self, number: int) -> list[int]:
        numbers = []
        while number >= 0:
            numbers.append(number)
            number = self._parents[number]
        return numbers


def _capped(cap: Cap, number: Any) -> Any:
    low, high = (number.low, number.high) if isinstance(number, OpenNumber) else (number, number)
    if -cap.limit < low and high < cap.limit:
        return number
    low, high = min(low, cap.limit), max(high, -cap.limit)
    return cap.between(low if low > -cap.limit else -inf, high if high < cap.limit else inf)


def _with(values: Values, changes: dict[int, Any]) -> Values:
    changed = [*values]
    for at in changes:
        changed[at] = changes[at]
    return (*changed,)
