"""What several of icepool's answers have in common."""

from collections.abc import Callable
from functools import cache
from typing import Any

import icepool
from icepool import Again, Die, MultisetEvaluator, Order, Pool, d


class ByFace(MultisetEvaluator):
    """Goes through the faces from a first state, in one order or (given None) in either."""

    def __init__(self, order: Order | None, first: Any, step: Any, answer: Any = None) -> None:
        self.order, self.first, self.step, self.answer = order, first, step, answer

    def initial_state(self, order: Order, *given: Any) -> Any:
        if self.order and order != self.order:
            raise icepool.UnsupportedOrder
        return self.first

    def next_state(self, state: Any, order: Order, face: Any, *counts: Any) -> Any:
        return self.step(state, face, *counts)

    def final_outcome(self, state: Any, *given: Any) -> Any:
        return self.answer(state) if self.answer else state


def chance(ways: int, out_of: int) -> Die:
    return Die({1: ways, 0: out_of - ways})


def combine(outcome: Callable[..., Any], *dice: Any) -> Die:
    return icepool.map(outcome, *dice, star=False)


def successes_again(again_on: int, depth: int) -> Die:
    """A d10 that succeeds on 8 or more, and is thrown again from some face up."""
    times = [7, again_on - 8, 11 - again_on]
    return Die([0, 1, 1 + Again], times=times, again_depth=depth, again_end=0)


def best_two(*sizes: int) -> Die:
    return icepool.highest(*(Die([0, *range(2, size + 1)]) for size in sizes), keep=2)


def faces_with_sizes(*sizes: int) -> Pool:
    return Pool([Die([(face, size) for face in range(1, size + 1)]) for size in sizes])


def blow(natural: Die, bonus: int, armor: int, weapon: Die, extra: int) -> Die:
    sort = natural.map(lambda face: 2 if face == 20 else int(face > 1 and face + bonus >= armor))
    return sort.map({1: weapon + extra, 2: 2 @ weapon + extra})


def duel(dealt: Die, taken: Die) -> Callable[[int, int], Die]:
    """Whether the first to strike wins, given the hit points of both."""
    # Leaving out the rounds in which both miss spares it a Markov chain.
    rounds = Die([icepool.tupleize(dealt, taken)]).reroll([(0, 0)], depth="inf")

    @cache
    def wins(first: int, second: int) -> Die:
        def after(dealt: int, taken: int) -> Die | bool:
            return dealt >= second or (taken < first and wins(first - taken, second - dealt))

        return rounds.map(after, star=True).simplify()

    return wins


def clash(attackers: int, defenders: int) -> Die:
    pairs = min(attackers, defenders)
    ours, theirs = d(6).pool(attackers).highest(pairs), d(6).pool(defenders).highest(pairs)
    return ours.sort_pair(">", theirs).size()


def battle(attackers: int, defenders: int, answer: Callable[[int, int], Any]) -> Die:
    """Clashes until one side is gone. The answer is read from what is left of both."""
    clashes = {(a, b): clash(a, b) for a in (1, 2, 3) for b in (1, 2)}

    @cache
    def ends(a: int, b: int) -> Any:
        if not a or not b:
            return answer(a, b)
        lost = clashes[min(a, 3), min(b, 2)]
        return lost.map(lambda won: ends(a - min(a, b, 2) + won, b - won)).simplify()

    return ends(attackers, defenders)
