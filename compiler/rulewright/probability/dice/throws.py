"""The outcomes of a roll or a reroll: one pool for each set of answers to what is asked of it.

That pool gives the right answers, but in other respects need not be one that could be thrown.
"""

from __future__ import annotations

from collections import Counter
from collections.abc import Container, Iterable, Mapping, Sequence
from itertools import groupby
from math import prod
from typing import Any

from rulewright import model
from rulewright.probability.dice import sums
from rulewright.probability.dice.replaying import replayed
from rulewright.probability.dice.tallies import Faces, Group, Tally, ordered, tallied
from rulewright.probability.ir.demand import Question
from rulewright.probability.ir.plans import Throw
from rulewright.probability.ir.spread import Budget, Spread, Values, certain, require_printable
from rulewright.runtime import Dice, Pool, RuleError, Table
from rulewright.runtime.dice import _Die
from rulewright.runtime.pools import _keep

_COST_OF_A_THROW = 4


def thrown(throw: Throw, operands: Values, budget: Budget) -> Spread:
    split = len(operands) - len(throw.arguments)
    given = dict(zip(throw.arguments, operands[split:], strict=True))
    dice: Dice = operands[0]._dice if isinstance(operands[0], Pool) else operands[0]
    keep = throw.keep and (given[throw.keep[1]], throw.keep[0])
    if keep and keep[0] < 0:
        try:
            _keep(Pool((), 0, dice), *keep)
        except RuleError as error:
            return Spread([], [(str(error), 1)], 1)
    if throw.demand is None:
        return certain(0 if throw.totalled else Pool((), 0, dice))
    if any(die.apart for _, die in dice._groups):

        def play(table: Table) -> object:
            pool = operands[0] if isinstance(operands[0], Pool) else table._roll(dice)
            pool = table._reroll(pool, *operands[1:split]) if throw.reroll else pool
            pool = _keep(pool, *keep) if keep else pool
            return pool.total if throw.totalled else pool

        return replayed(play, budget)
    if isinstance(operands[0], Pool):
        groups = _rerolled(*operands[:split])
    elif throw.reroll:
        groups = [Group(_twice(_weights(die), operands[1]), count) for count, die in dice._groups]
    else:
        groups = [Group(_weights(die), count) for count, die in dice._groups]
    denominator = prod(sum(die.values()) ** count for die, count in groups)
    require_printable(denominator)
    budget.spend(_COST_OF_A_THROW * (1 + len(groups)))
    size, bonus = sum(group.count for group in groups), dice._bonus
    throws: Iterable[tuple[Faces, int]]
    if not isinstance(throw.demand, frozenset):
        throws = ordered(groups, budget)
    else:
        asked = [_tally(q, size, given) for q, _ in throw.demand if q.about != "size"]
        tallies = list(dict.fromkeys(asked))
        if (totals := _totals(groups, size, tallies, budget)) is None:
            throws = tallied(groups, tallies, budget)
        elif throw.totalled:
            return Spread([((n + bonus,), ways) for n, ways in totals.items()], [], denominator)
        else:
            throws = _with_faces(totals, groups, size, tallies[0])
    pools = [(Pool(faces, sum(faces) + bonus, dice), ways) for faces, ways in throws]
    budget.spend(len(pools) * size / 20)
    if keep:
        pools = [(_keep(pool, *keep), ways) for pool, ways in pools]
    outcomes = [((pool.total if throw.totalled else pool,), ways) for pool, ways in pools]
    return Spread(outcomes, [], denominator)


def _weights(die: _Die) -> sums.Weights:
    once = dict.fromkeys(die.faces, 1) if isinstance(die.faces, range) else Counter(die.faces)
    weights: dict[int, int] = once
    triggers, sides = die.triggers, len(die.faces)
    for depth in range(1, die.depth + 1):
        further, weights = (
            weights,
            {f: n * sides**depth for f, n in once.items() if f not in triggers},
        )
        for first in triggers:
            for face, ways in further.items():
                weights[first + face] = weights.get(first + face, 0) + once[first] * ways
    return weights if die.sign > 0 else sums.negated(weights)


def _twice(die: sums.Weights, on: Container[int]) -> sums.Weights:
    """A die that is thrown once more if it shows one of these faces."""
    whole, again = sum(die.values()), sum(ways for face, ways in die.items() if face in on)
    return {face: ways * (again if face in on else again + whole) for face, ways in die.items()}


def _rerolled(pool: Pool, on: Container[int], most: int | None = None) -> list[Group]:
    """A die that stays as it lies has a single face."""
    again = [at for at, face in enumerate(pool.faces) if face in on]
    places = set(again if most is None else again[: max(most, 0)])
    dice = [die if at in places else pool.faces[at] for at, die in enumerate(pool._each_die())]
    return [
        Group({die: 1} if isinstance(die, int) else _weights(die), len(list(run)))
        for die, run in groupby(dice)
    ]


def _tally(question: Question, size: int, given: Mapping[model.Expr, Any]) -> Tally:
    start, stop = 0, size
    for highest, count in question.keeps:
        kept = 1 if count is None else max(0, given[count])
        start, stop = (
            (start, min(stop, start + kept)) if highest else (max(start, stop - kept), stop)
        )
    return Tally(question.about, start, stop, given[question.faces] if question.faces else ())


def _totals(
    groups: Sequence[Group], size: int, tallies: Sequence[Tally], budget: Budget
) -> sums.Weights | None:
    """The odds of the one total that is asked for, if there is a quick way to them."""
    if len(tallies) != 1 or tallies[0].about != "total" or tallies[0].start == tallies[0].stop:
        return None
    _, start, stop, _ = tallies[0]
    if stop - start == size:
        totals = sums.summed(*groups[0], budget)
        for group in groups[1:]:
            totals = sums.added(totals, sums.summed(*group, budget), budget)
        return totals
    if len(groups) > 1 or not sums.is_dense(groups[0].die) or (start > 0 and stop < size):
        return None
    summed = sums.lowest_summed if start else sums.highest_summed
    return summed(*groups[0], stop - start, budget)


def _with_faces(
    totals: sums.Weights, groups: Sequence[Group], size: int, tally: Tally
) -> list[tuple[Faces, int]]:
    """Every die but one shows the face that is dropped first, and that one makes up the total."""
    filler = max(groups[0].die) if tally.start else min(groups[0].die)
    others, made = (filler,) * (size - 1), filler * (tally.stop - tally.start - 1)
    return [((total - made, *others), ways) for total, ways in totals.items()]
