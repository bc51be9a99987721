"""The totals of dice, with or without dropping some. A die is the weight of each of its faces."""

from __future__ import annotations

from collections.abc import Mapping
from itertools import accumulate
from math import comb

from rulewright.probability.ir.spread import Budget

Weights = Mapping[int, int]

_SPARSE = 20  # with more gaps than this for each face, a die is not treated as a polynomial


def is_dense(die: Weights) -> bool:
    return max(die) - min(die) <= _SPARSE * len(die)


def added(first: Weights, second: Weights, budget: Budget) -> Weights:
    budget.spend(len(first) * len(second) / 10)
    totals: dict[int, int] = {}
    for one, ways in first.items():
        for other, more in second.items():
            totals[one + other] = totals.get(one + other, 0) + ways * more
    return totals


def summed(die: Weights, count: int, budget: Budget) -> Weights:
    if count == 1:
        return die
    if not is_dense(die):
        half = summed(die, count // 2, budget)
        both = added(half, half, budget)
        return added(both, die, budget) if count % 2 else both
    # J. C. P. Miller's recurrence gives each coefficient of a polynomial's power from the last few.
    low = min(die)
    span = max(die) - low
    budget.spend(count * span * len(die) / 10 * (1 + _bits(die, count) / 2000))
    terms = [
        (face - low, ways, (count + 1) * (face - low)) for face, ways in die.items() if face > low
    ]
    powers = [0] * span + [die[low] ** count]
    for total in range(1, count * span + 1):
        weighted = sum([(pull - total) * ways * powers[-rise] for rise, ways, pull in terms])
        powers.append(weighted // (total * die[low]))
    return {total: ways for total, ways in enumerate(powers[span:], count * low) if ways}


def highest_summed(die: Weights, count: int, kept: int, budget: Budget) -> Weights:
    """Goes by the lowest face that is kept, and by how many dice show more than that.

    A polynomial is packed in one integer, a coefficient to a slot, so that Python's own
    multiplication does the convolving.
    """
    low, high = min(die), max(die)
    if kept == 1:
        faces = sorted(die)
        up_to = [0, *(ways**count for ways in accumulate(map(die.__getitem__, faces)))]
        return {face: up_to[at + 1] - up_to[at] for at, face in enumerate(faces)}
    slot = _bits(die, count)
    words = (high - low) * slot / 30
    budget.spend(len(die) * kept**2 * (words**2 / 6000 + 0.1))
    packed, above, top, at_most = 0, 0, high, sum(die.values())
    for face, ways in sorted(die.items(), reverse=True):
        above <<= (top - face) * slot
        below, excess = at_most - ways, 0
        for higher in reversed(range(kept)):
            rest = count - higher
            too_few = sum(
                [comb(rest, n) * ways**n * below ** (rest - n) for n in range(kept - higher)]
            )
            excess = excess * above + comb(count, higher) * (at_most**rest - too_few)
        packed += excess << kept * (face - low) * slot
        above, top, at_most = above + ways, face, below
    totals, mask = {}, (1 << slot) - 1
    for total in range(kept * low, kept * high + 1):
        if packed & mask:
            totals[total] = packed & mask
        packed >>= slot
    return totals


def lowest_summed(die: Weights, count: int, kept: int, budget: Budget) -> Weights:
    return negated(highest_summed(negated(die), count, kept, budget))


def negated(weights: Weights) -> Weights:
    return {-face: ways for face, ways in weights.items()}


def _bits(die: Weights, count: int) -> int:
    """Enough for the weight of any total."""
    return int(sum(die.values()) ** count).bit_length()
