"""Numbers that depend on rolls, as terms over them, and the joint odds of any few of those.

Nothing is worked out until it is asked for, so a number that no test and no answer reads is free.
"""

from __future__ import annotations

from collections.abc import Callable, Sequence
from functools import partial
from itertools import chain, repeat
from math import inf, lcm
from operator import add, attrgetter, eq, ge, sub
from typing import Any, NamedTuple, Protocol

from rulewright.probability.dice import sums
from rulewright.probability.ir.open_numbers import Cap, Fork, Undecided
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

    def joint(self, leaves: Sequence[Term], tables: Tables, given: Any = None) -> Joint:
        """`given` is the value of the term that it depends on, if any."""


class Term:
    """There is one object for each term, so those that are alike share their tables."""

    __slots__ = ("derived", "given", "high", "left", "low", "mask", "operation", "rank", "right")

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
        self.given: Term | None = None
        self.rank = 0  # at least that of its parts; even where it brings rolls together
        if operation:
            brings = type(right) is Term and left.mask != mask != right.mask
            self.rank = 2 * mask + (not brings)

    def depend_on(self, given: Term) -> None:
        """For a leaf whose odds follow from the value of another term."""
        self.given, self.mask = given, self.mask | given.mask
        self.rank = 2 * self.mask


Known = tuple[tuple[Term, Any], ...]  # some terms, each with its value

_rank = attrgetter("rank")


class Tables:
    """Finds joint odds by summing out each roll as soon as no later term reads it."""

    def __init__(self, cap: Cap, budget: Budget) -> None:
        self.cap, self.budget = cap, budget
        self.origins: dict[object, Any] = {}
        self.size = 0  # about how many rows it holds
        self._above = 0  # the tables that wait for the one that is being made, to join it to others
        self._joints: dict[tuple[tuple[Term, ...], Known], Joint] = {}
        self._sorted: dict[tuple[tuple[Term, ...], int, Known], dict[Values, Joint]] = {}

    def joint(self, terms: tuple[Term, ...], known: Known = ()) -> Joint:
        """Where those facts hold. All must bear on one another. No two rows are alike."""
        if (found := self._joints.get((terms, known))) is None:
            ranks = [term.rank for term, _ in known]
            top = max([*map(_rank, terms), *ranks])
            if top in ranks:
                found = self._picked(terms, known, top)
            else:
                leaves = terms[0].left
                found = self._derived(terms, known, top) if top else leaves.joint(terms, self)
                self.size += _COST_OF_A_TABLE + len(found.weights)
            self._joints[terms, known] = found
        return found

    def _picked(self, terms: tuple[Term, ...], known: Known, top: int) -> Joint:
        """One table serves for every value of the facts that have the `top` rank."""
        tests, values = zip(*[fact for fact in known if fact[0].rank == top], strict=True)
        known, width = tuple([fact for fact in known if fact[0].rank < top]), len(tests)
        if (joints := self._sorted.get(key := (tests + terms, width, known))) is None:
            columns, weights, whole = self.joint(tests + terms, known)
            rows: dict[Values, list[Values]] = {}
            for row in zip(*columns, weights, strict=True):
                rows.setdefault(row[:width], []).append(row[width:])
            joints = self._sorted[key] = {}
            for case, some in rows.items():
                *columns, weights = zip(*some, strict=True)
                joints[case] = Joint(columns, weights, whole)
        if values not in joints:  # two tables have capped different throws
            raise Undecided
        return joints[values]

    def _derived(self, terms: tuple[Term, ...], known: Known, top: int) -> Joint:
        """From the odds of their parts, where those of the `top` rank are taken apart."""
        steps: dict[Term, None] = {}
        parts: dict[Term, None] = {}
        _take_apart(terms, top, steps, parts)
        groups, facts = zip(*_independent([*parts], known), strict=True)
        self._above += (joins := len(groups) > 1)
        joints = [*map(self.joint, groups, facts)]
        self._above -= joins
        operation = terms[0].operation
        is_one = joins and len(terms) == len(steps) == 1 and not self.cap.reached
        if is_one and operation in (add, sub):
            first, second = joints if groups[0][0] is terms[0].left else joints[::-1]
            return self._convolved(first, second, operation is sub)
        if is_one and operation in (lower, higher):
            return self._extremes(joints[0], joints[1], operation is higher)
        rows = whole = 1
        for joint in joints:
            rows, whole = rows * len(joint.weights), whole * joint.whole
        cells = rows * (_COST_OF_A_ROW + len(parts) + len(steps))
        self._spend(cells)
        columns, weights = dict(zip(groups[0], joints[0].columns, strict=True)), joints[0].weights
        for group, (more, shares, _) in zip(groups[1:], joints[1:], strict=True):
            size, times = len(weights), len(shares)
            columns = {term: [*column] * times for term, column in columns.items()}
            for term, column in zip(group, more, strict=True):
                columns[term] = [*chain.from_iterable([[value] * size for value in column])]
            weights = [weight * share for share in shares for weight in weights]
        if given := next(iter(steps)).given:
            return self._followed(terms, [*steps], columns, columns[given], weights, whole)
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

    def _spend(self, cells: int) -> None:
        """The tables that wait for this one are apt to be larger."""
        self.budget.foresee(cells / _CELLS_TO_A_UNIT * (1 + 2 * self._above))
        self.budget.spend(_COST_OF_A_TABLE + cells / _CELLS_TO_A_UNIT)

    def _followed(
        self,
        terms: tuple[Term, ...],
        leaves: list[Term],
        columns: dict[Term, Sequence[Any]],
        given: Sequence[Any],
        weights: Sequence[int],
        whole: int,
    ) -> Joint:
        """Each row, with each value that the leaves of a roll can have after it."""
        odds = {value: leaves[0].left.joint(leaves, self, value) for value in dict.fromkeys(given)}
        joints, common = [*map(odds.__getitem__, given)], lcm(*[j.whole for j in odds.values()])
        sizes = [len(joint.weights) for joint in joints]
        self._spend(sum(sizes) * (_COST_OF_A_ROW + len(terms)))
        for term in columns.keys() & terms:
            columns[term] = [*chain.from_iterable(map(repeat, columns[term], sizes))]
        for at, leaf in enumerate(leaves):
            columns[leaf] = [*chain.from_iterable([joint.columns[at] for joint in joints])]
        scales = [n * (common // j.whole) for n, j in zip(weights, joints, strict=True)]
        weights = [n * share for n, j in zip(scales, joints, strict=True) for share in j.weights]
        return merged([columns[term] for term in terms], weights, whole * common)

    def _convolved(self, first: Joint, second: Joint, subtracts: bool) -> Joint:
        one, other = map(_weights_of, (first, second))
        self.budget.spend(_COST_OF_A_TABLE)
        totals = sums.added(one, sums.negated(other) if subtracts else other, self.budget)
        return Joint([[*totals]], [*totals.values()], first.whole * second.whole)

    def _extremes(self, first: Joint, second: Joint, is_higher: bool) -> Joint:
        """Neither is past a value in as many ways as the product of the ways that each is not."""
        one, other = map(_weights_of, (first, second))
        self._spend(_COST_OF_A_ROW * (len(one) + len(other)))
        found, ours, theirs = {}, 0, 0
        for value in sorted(one | other, reverse=not is_higher):
            before = ours * theirs
            ours, theirs = ours + one.get(value, 0), theirs + other.get(value, 0)
            if ways := ours * theirs - before:
                found[value] = ways
        return Joint([[*found]], [*found.values()], first.whole * second.whole)


def _weights_of(joint: Joint) -> dict[Any, int]:
    return dict(zip(joint.columns[0], joint.weights, strict=True))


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
                _take_apart((term.left, term.right, term.given), rank, steps, parts)
                steps[term] = None
            else:
                parts[term] = None


def _independent(terms: list[Term], known: Known) -> list[tuple[tuple[Term, ...], Known]]:
    """In groups that share no roll, each with the facts that bear on it."""
    if len(terms) == 1:
        return [((terms[0],), known)]
    groups: dict[int, tuple[tuple[Term, ...], Known]] = {}
    pieces: list[tuple[int, tuple[Term, ...], Known]] = [(each.mask, (each,), ()) for each in terms]
    for mask, some, facts in pieces + [(fact[0].mask, (), (fact,)) for fact in known]:
        for other in [each for each in groups if each & mask]:
            earlier, earlier_facts = groups.pop(other)
            mask, some, facts = mask | other, earlier + some, earlier_facts + facts
        groups[mask] = some, facts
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
