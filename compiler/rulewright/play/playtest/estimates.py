"""The chance of an event, from how often it came about and how lucky those fights were.

Luck averages 0. If the measured fights were luckier than that for the first side, the share of each
event is moved back by as much as luck was seen to bear on it. This is a control variate.
"""

from __future__ import annotations

from typing import NamedTuple

_FEWEST_FIGHTS = 100  # before any allowance is made
_FEWEST_TIMES = 20  # with an event, and without it, before its interval is the narrower for that
_MOST_EXPLAINED = 0.75  # of the variance, lest a few fights promise too much


class Estimate(NamedTuple):
    chance: float
    worth: float  # how many fights without the allowance would tell as much as one with it


class Sample(NamedTuple):
    fights: int
    luck: float  # the sum of the fights'
    squares: float

    @property
    def tells_of_luck(self) -> bool:
        return self.fights >= _FEWEST_FIGHTS and self._spread > 0

    @property
    def _spread(self) -> float:
        return self.squares - self.luck**2 / self.fights

    def estimate(self, times: int, luck: float) -> Estimate:
        """For an event, with the sum of the luck of the fights in which it came about."""
        share, mean = times / max(1, self.fights), self.luck / max(1, self.fights)
        rarer = min(times, self.fights - times)
        if not (rarer and self.tells_of_luck):
            return Estimate(share, 1.0)
        spread, tie = self._spread, luck - mean * times
        explained = min(_MOST_EXPLAINED, tie * tie / spread / (times * (1 - share)))
        chance = min(1.0, max(0.0, share - tie / spread * mean))
        return Estimate(chance, 1 / (1 - explained) if rarer >= _FEWEST_TIMES else 1.0)
