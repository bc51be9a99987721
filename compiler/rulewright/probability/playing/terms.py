"""Numbers that depend on rolls, as terms over them, and the joint odds of any few of those.

Nothing is worked out until it is asked for, so a number that no test and no answer reads is free.
"""

from __future__ import annotations

from collections.abc import Callable, Sequence
from functools import partial
from itertools import chain, repeat
from math import inf
from operator import add, attrgetter, eq, ge, sub
from typing import Any, NamedTuple, Protocol

from rulewright.probability.dice import sums
from rulewright.probability.ir.open_numbers import Cap, Fork
from rulewright.probability.ir.spread import Budget, Values

EITHER: Any = object()  # the value of a test of open numbers, which no higher cap would settle

_CELLS_TO_A_UNIT = 20
_COST_OF_A_TABLE = 12
_COST_OF_A_ROW = 3  # in cells


class Joint(NamedTuple):
    """A column of values for each of some terms, and the weight of each row."""

    columns: Sequence[Sequence[Any]]
    weights: Sequence[int]
    whole: int


class Origin(Protocol):
    """A roll, or a call whose odds are known."""

    def joint(self, leaves: Sequence[Term], tables: Tables) -> Joint: ...


class Term:
    """There is one object for each term, so those that are alike share their tables."""

    __slots__ = ("derived", "high", "left", "low", "mask", "operation", "rank", "right")

    def __init__(
        self,
        operation: Callable[..., Any] | None,
        left: Any,
        right: Any,
        mask: int,
        low: Any = -inf,
        high: Any = inf,
    ) -> None:
        """A leaf has no operation, but an `Origin` on the left and what it is asked on the right.

        Any other has a term on the left, and on the right a term, a number or None.
        """
        self.operation, self.left, self.right = operation, left, right
        self.mask = mask  # a bit for each roll or die that it depends on
        self.low, self.high = low, high
        self.derived: dict[object, Any] = {}  # the terms that have it on their left
        self.rank = 0  # at least that of its parts; even where it brings rolls together
        if operation:
            brings = type(right) is Term and left.mask != mask != right.mask
            self.rank = 2 * mask + (not brings)


_rank = attrgetter("rank")


class Tables:
    """Finds joint odds by summing out each roll as soon as no later term reads it."""

    def __init__(self, cap: Cap, budget: Budget) -> None:
        self.cap, self.budget = cap, budget
        self.origins: dict[object, Any] = {}
        self.size = 0  # about how many rows it holds
        self._joints: dict[tuple[Term, ...], Joint] = {}
        self._given: dict[tuple[Term, ...], tuple[dict[Values, dict[Any, int]], int]] = {}

    def given(self, terms: tuple[Term, ...]) -> tuple[dict[Values, dict[Any, int]], int]:
        """By the values of the others, the weight of each value of the last; and of all."""
        if (found := self._given.get(terms)) is None:
            (*others, last), weights, whole = self.joint(terms)
            if others:
                rows: dict[Values, dict[Any, int]] = {}
                for known, value, weight in zip(zip(*others), last, weights):  # noqa: B905
                    rows.setdefault(known, {})[value] = weight
            else:
                rows = {(): dict(zip(last, weights, strict=True))}
            found = self._given[terms] = rows, whole
        return found

    def joint(self, terms: tuple[Term, ...]) -> Joint:
        """Of terms that all bear on one another. No two rows are alike."""
        if (found := self._joints.get(terms)) is None:
            top = max(map(_rank, terms))
            found = self._derived(terms, top) if top else terms[0].left.joint(terms, self)
            self._joints[terms] = found
            self.size += _COST_OF_A_TABLE + len(found.weights)
        return found

    def _derived(self, terms: tuple[Term, ...], top: int) -> Joint:
        """From the odds of their parts, where those of the `top` rank are taken apart."""
        steps: dict[Term, None] = {}
        parts: dict[Term, None] = {}
        _take_apart(terms, top, steps, parts)
        groups = _independent([*parts])
        joints = [*map(self.joint, groups)]
        last = terms[0]
        if len(parts) == len(joints) == 2 and len(terms) == 1 and last.operation in (add, sub):  # noqa: SIM102
            if not self.cap.reached:
                return self._convolved(joints[0], joints[1], last.operation is sub)
        rows = whole = 1
        for joint in joints:
            rows, whole = rows * len(joint.weights), whole * joint.whole
        cells = rows * (_COST_OF_A_ROW + len(parts) + len(steps))
        self.budget.spend(_COST_OF_A_TABLE + cells / _CELLS_TO_A_UNIT)
        columns, weights = dict(zip(groups[0], joints[0].columns, strict=True)), joints[0].weights
        for group, (more, shares, _) in zip(groups[1:], joints[1:], strict=True):
            size, times = len(weights), len(shares)
            columns = {term: [*column] * times for term, column in columns.items()}
            for term, column in zip(group, more, strict=True):
                columns[term] = [*chain.from_iterable([[value] * size for value in column])]
            weights = [weight * share for share in shares for weight in weights]
        for term in steps:
            right, operation = term.right, term.operation
            assert operation
            if self.cap.reached:
                operation = _on_open_numbers(operation, self.cap)
            if right is None:
                columns[term] = [*map(operation, columns[term.left])]
            else:
                others = columns[right] if type(right) is Term else repeat(right)
                columns[term] = [*map(operation, columns[term.left], others)]
        return merged([columns[term] for term in terms], weights, whole)

    def _convolved(self, first: Joint, second: Joint, subtracts: bool) -> Joint:
        one, other = [dict(zip(j.columns[0], j.weights, strict=True)) for j in (first, second)]
        self.budget.spend(_COST_OF_A_TABLE)
        totals = sums.added(one, sums.negated(other) if subtracts else other, self.budget)
        return Joint([[*totals]], [*totals.values()], first.whole * second.whole)


def merged(columns: Sequence[Sequence[Any]], weights: Sequence[int], whole: int) -> Joint:
    """With one row for all that are alike."""
    totals: dict[Any, int] = {}
    known, is_wide = totals.get, len(columns) > 1
    for row, weight in zip(zip(*columns) if is_wide else columns[0], weights):  # noqa: B905
        totals[row] = known(row, 0) + weight
    return Joint([*zip(*totals)] if is_wide else [[*totals]], [*totals.values()], whole)  # noqa: B905


def _take_apart(
    terms: Sequence[Any], rank: int, steps: dict[Term, None], parts: dict[Term, None]
) -> None:
    for term in terms:
        if type(term) is Term and term not in steps:
            if term.rank == rank:
                _take_apart((term.left, term.right), rank, steps, parts)
                steps[term] = None
            else:
                parts[term] = None


def _independent(terms: list[Term]) -> list[tuple[Term, ...]]:
    """In groups that share no roll."""
    if len(terms) == 1:
        return [(terms[0],)]
    groups: dict[int, tuple[Term, ...]] = {}
    for term in terms:
        mask, group = term.mask, ()
        for other in [each for each in groups if each & term.mask]:
            mask |= other
            group += groups.pop(other)  # type: ignore[assignment]
        groups[mask] = (*group, term)
    return [*groups.values()]


def lower(first: Any, second: Any) -> Any:
    return second if second < first else first


def higher(first: Any, second: Any) -> Any:
    return second if second > first else first


def _tested(test: Callable[[Any, Any], bool], number: Any, bound: int) -> object:
    try:
        return test(number, bound)
    except Fork:
        if number.low == -inf and number.high == inf:
            return EITHER
        raise


def _extreme(choose: Callable[[Any, Any], Any], cap: Cap, first: Any, second: Any) -> object:
    if first is EITHER or second is EITHER:  # of tests, where the other may settle it
        return choose(False, True) if choose(False, True) in (first, second) else EITHER
    try:
        return choose(first, second)
    except Fork:
        low, high = ([getattr(n, end, n) for n in (first, second)] for end in ("low", "high"))
        return cap.between(choose(*low), choose(*high))


def _on_open_numbers(operation: Callable[..., Any], cap: Cap) -> Callable[..., Any]:
    if operation is ge or operation is eq:
        return partial(_tested, operation)
    return partial(_extreme, operation, cap) if operation in (lower, higher) else operation
