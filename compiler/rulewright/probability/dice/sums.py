"""The totals of dice, with or without dropping some. A die is the weight of each of its faces.

Where it pays, a polynomial is packed in one integer, a coefficient to a slot, so that Python's own
multiplication does the convolving.
"""

from __future__ import annotations

from collections import Counter
from collections.abc import Callable, Container, Iterable, Mapping
from itertools import accumulate
from math import comb, gcd

from rulewright.probability.ir.spread import Budget
from rulewright.runtime.dice import _Die

Weights = Mapping[int, int]

DEEP = 4  # a die that explodes less often than this has few totals anyway
_SPARSE = 20  # with more gaps than this for each face, a die is not treated as a polynomial
_TERMS_TO_A_UNIT = 12
_COST_OF_A_COEFFICIENT = 0.6  # in a recurrence, besides its terms
_SHORT = 6_000  # bits, which are quicker to shift than to slice
_WORD = 30  # the bits in a digit of Python's integers


def of_die(
    die: _Die,
    budget: Budget,
    worth: Callable[[int], int] = int,
    cap: int | None = None,
    cut: bool = False,
    again: tuple[Container[int], Weights] | None = None,
) -> Weights:
    """The total `worth` of one die's throws. From `cap` up, all count as that.

    With `cut`, a die that would go on past its depth has no total at all. `again` has the faces
    that are thrown once more, and what such a throw is worth.
    """
    once = dict.fromkeys(die.faces, 1) if isinstance(die.faces, range) else Counter(die.faces)
    if not die.depth:
        return (
            once if worth is int and die.sign > 0 else mapped(once, lambda f: worth(f * die.sign))
        )
    triggers, sides = set(die.triggers), len(die.faces)
    throws = [(worth(face * die.sign), ways, face in triggers) for face, ways in once.items()]
    if again:
        on, fresh = again
        sides *= (whole := sum(fresh.values()))
        throws = [
            (more, ways * share, triggered)
            for face, (own, ways, triggered) in zip(once, throws, strict=True)
            for more, share in (fresh if face * die.sign in on else {own: whole}).items()
        ]
    levels: list[dict[int, int]] = []
    going = {0: 1}
    while going and len(levels) <= die.depth:
        budget.spend(len(going) * len(throws) / 3)
        budget.hold(len(going) * len(throws) * len(levels) / 4)
        further: dict[int, int] = {}
        ended: dict[int, int] = {}
        goes_on = cut or len(levels) < die.depth
        for so_far, weight in going.items():
            for more, ways, triggered in throws:
                total, into = so_far + more, further if triggered and goes_on else ended
                if cap is not None and total >= cap:
                    total, into = cap, ended
                into[total] = into.get(total, 0) + weight * ways
        levels.append(ended)
        going = further
    totals: dict[int, int] = {}
    for depth, ended in enumerate(levels, 1):
        scale = sides ** (len(levels) - depth)
        for total, weight in ended.items():
            totals[total] = totals.get(total, 0) + weight * scale
    return totals


def twice(die: Weights, fresh: Weights, on: Container[int], whole: int = 0) -> Weights:
    """A die that gives way to a fresh one if it shows one of these faces."""
    whole, again = whole or sum(fresh.values()), sum(n for face, n in die.items() if face in on)
    weights = {face: ways * again for face, ways in fresh.items() if again}
    for face, ways in die.items():
        if face not in on:
            weights[face] = weights.get(face, 0) + ways * whole
    return weights


def mapped(weights: Weights, change: Callable[[int], int]) -> Weights:
    changed: dict[int, int] = {}
    for face, ways in weights.items():
        face = change(face)
        changed[face] = changed.get(face, 0) + ways
    return changed


def reduced(weights: Weights) -> Weights:
    common = gcd(*weights.values())
    return {face: ways // common for face, ways in weights.items()}


def negated(weights: Weights) -> Weights:
    return {-face: ways for face, ways in weights.items()}


def is_dense(die: Weights) -> bool:
    return max(die) - min(die) <= _SPARSE * len(die)


def of_groups(groups: Iterable[tuple[Weights, int]], budget: Budget) -> Weights:
    totals: Weights = {0: 1}
    for die, count in groups:
        totals = added(totals, summed(die, count, budget), budget)
    return totals


def added(first: Weights, second: Weights, budget: Budget) -> Weights:
    if first == {0: 1}:
        return second
    slot = _bits(first, 1) + _bits(second, 1)
    by_terms = len(first) * len(second) * _term(slot)
    span = max(first) - min(first) + max(second) - min(second)
    if span < len(first) * len(second) and (by_packing := _packing(span, slot)) < by_terms:
        budget.spend(by_packing)
        product = _packed(first, slot) * _packed(second, slot)
        return _unpacked(product, slot, min(first) + min(second))
    budget.spend(by_terms)
    totals: dict[int, int] = {}
    for one, ways in first.items():
        for other, more in second.items():
            totals[one + other] = totals.get(one + other, 0) + ways * more
        budget.hold(len(totals))
    return totals


def summed(die: Weights, count: int, budget: Budget) -> Weights:
    if count == 1:
        return die
    if len(die) == 2:  # the binomial theorem
        (low, miss), (high, hit) = sorted(die.items())
        budget.spend(count * (0.2 + _term(_bits(die, count))))
        return {
            count * low + n * (high - low): comb(count, n) * hit**n * miss ** (count - n)
            for n in range(count + 1)
        }
    if not is_dense(die):
        totals: Weights = {0: 1}
        for _ in range(count):
            totals = added(totals, die, budget)
        return totals
    low, slot = min(die), _bits(die, count)
    span = max(die) - low
    by_terms, by_packing = count * span * len(die) * _term(slot), _packing(count * span, slot)
    budget.hold(count * span, slot)
    budget.spend(min(by_terms, by_packing))
    if by_packing < by_terms + count * span * _COST_OF_A_COEFFICIENT:
        return _unpacked(_packed(die, slot) ** count, slot, count * low)
    # J. C. P. Miller's recurrence gives each coefficient of a polynomial's power from the last few.
    terms = [
        (face - low, ways, (count + 1) * (face - low)) for face, ways in die.items() if face > low
    ]
    powers = [0] * span + [die[low] ** count]
    for total in range(1, count * span + 1):
        weighted = sum([(pull - total) * ways * powers[-rise] for rise, ways, pull in terms])
        powers.append(weighted // (total * die[low]))
    return {total: ways for total, ways in enumerate(powers[span:], count * low) if ways}


def ranked(die: Weights, count: int, above: int, budget: Budget) -> Weights:
    """The face of the die that has so many others above it."""
    if above > count // 2:
        return negated(ranked(negated(die), count, count - 1 - above, budget))
    faces, whole = sorted(die), sum(die.values())
    budget.spend(len(die) * (above + 1) * (1 + _term(_bits(die, count))))
    up_to = [
        sum([comb(count, n) * (whole - ways) ** n * ways ** (count - n) for n in range(above + 1)])
        for ways in accumulate(map(die.__getitem__, faces), initial=0)
    ]
    return {face: up_to[at + 1] - up_to[at] for at, face in enumerate(faces)}


def highest_summed(die: Weights, count: int, kept: int, budget: Budget) -> Weights:
    """Goes by the lowest face that is kept, and by how many dice show more than that."""
    low, high, slot = min(die), max(die), _bits(die, count)
    words = (high - low) * slot / _WORD
    budget.hold(kept * (high - low), slot * kept)
    budget.spend(len(die) * kept**2 * (words * (kept + slot / _WORD) / 5000 + 0.3))
    packed, top, at_most = 0, high, sum(die.values())
    powers = [1] + [0] * (kept - 1)  # of the faces above this one, by how far above they are
    for face, ways in sorted(die.items(), reverse=True):
        powers = [power << n * (top - face) * slot for n, power in enumerate(powers)]
        below, excess = at_most - ways, 0
        for higher, power in enumerate(powers):
            rest = count - higher
            too_few = sum(
                [comb(rest, n) * ways**n * below ** (rest - n) for n in range(kept - higher)]
            )
            excess += power * (comb(count, higher) * (at_most**rest - too_few))
        packed += excess << kept * (face - low) * slot
        for least in range(1, kept):  # Pascal's rule takes this face into each power
            for n in reversed(range(least, kept)):
                powers[n] += ways * powers[n - 1]
        top, at_most = face, below
    return _unpacked(packed, slot, kept * low)


def lowest_summed(die: Weights, count: int, kept: int, budget: Budget) -> Weights:
    return negated(highest_summed(negated(die), count, kept, budget))


def _bits(die: Weights, count: int) -> int:
    """Enough for the weight of any total, in whole bytes."""
    return (int(sum(die.values()) ** count).bit_length() + 7) // 8 * 8


def _term(bits: int) -> float:
    """The work of multiplying two weights, and adding the product to a third."""
    return (1 + bits / 400 + (bits / 1000) ** 2) / _TERMS_TO_A_UNIT


def _packing(slots: int, bits: int) -> float:
    """The work of a packed product of that size, by Karatsuba's method."""
    return float(2 + slots / 4 + (slots * bits / _WORD) ** 1.585 / 700)


def _packed(weights: Weights, slot: int) -> int:
    faces = range(low := min(weights), max(weights) + 1)
    if len(faces) * slot < _SHORT:
        return sum([ways << (face - low) * slot for face, ways in weights.items()])
    slots = [weights.get(face, 0).to_bytes(slot // 8, "little") for face in faces]
    return int.from_bytes(b"".join(slots), "little")


def _unpacked(packed: int, slot: int, low: int) -> Weights:
    if packed.bit_length() < _SHORT:
        mask, shifts = (1 << slot) - 1, range(0, packed.bit_length(), slot)
        slots = [packed >> shift & mask for shift in shifts]
    else:
        data, size = packed.to_bytes((packed.bit_length() + 7) // 8, "little"), slot // 8
        slots = [int.from_bytes(data[at : at + size], "little") for at in range(0, len(data), size)]
    return {total: ways for total, ways in enumerate(slots, low) if ways}
