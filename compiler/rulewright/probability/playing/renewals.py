"""A `while` loop whose every pass starts afresh, but for a total, is known from its first two.

What ends after two passes is what ends after one, moved by a pass that goes on. So dividing the
one polynomial by the other gives that pass, and all the later ones follow.
"""

from __future__ import annotations

from collections.abc import Callable, Sequence
from math import gcd
from sys import _getframe
from typing import Any, NamedTuple

from rulewright import model
from rulewright.emit.declarations.rules import may_run_away
from rulewright.model import Statement, Variable
from rulewright.probability.dice import sums
from rulewright.probability.ir.open_numbers import is_open
from rulewright.probability.ir.routines import TELLING
from rulewright.probability.ir.spread import Spread, TooMuchWork, Values, require_printable
from rulewright.probability.ir.variables import written
from rulewright.probability.playing.paths import Paths, Sitting
from rulewright.probability.playing.terms import Tables

_SEEN = 2  # passes


class Renewal(NamedTuple):
    total: Variable | None


def renewal_of(rule: model.Rule) -> Renewal | None:
    """If its one loop is such, and the total is only added to, and is then a part of the result."""
    places = [at for at, each in enumerate(rule.body) if type(each) is model.While]
    if len(places) != 1 or may_run_away(rule):  # which ticks once more than it has passes
        return None
    before, (loop, *after) = rule.body[: places[0]], rule.body[places[0] :]
    assert isinstance(loop, model.While)
    if any(type(each) is model.For for each in model.walk(*before)):
        return None
    uses = _Uses()
    uses.block(loop.body)
    uses.read(loop.test)
    uses.fresh = uses.fresh.intersection(*uses.at_breaks)
    uses.block(after)
    steady = {*rule.parameters} - (changed := uses.changed | written(*before))
    for each in before:
        if type(each) is model.Let and not each.variable.mutable and model.is_pure(each.value):  # noqa: SIM102
            if steady.issuperset(model.free_variables(each.value)):
                steady.add(each.variable)
    totals = [*uses.added_to & changed]
    if uses.has_loop or uses.stale - steady or totals[1:]:
        return None
    total = totals[0] if totals else None
    if total in uses.replaced or any(each is not total for each in uses.returned):
        return None
    return Renewal(total)


class _Uses:
    """Goes through a pass and what follows it, to find what they read from an earlier one."""

    def __init__(self) -> None:
        self.fresh: set[Variable] = set()  # surely given a value since the pass began
        self.at_breaks: list[set[Variable]] = []
        self.stale: set[Variable] = set()  # read though not fresh, and not just added to
        self.added_to: set[Variable] = set()  # though not fresh
        self.replaced: set[Variable] = set()
        self.changed: set[Variable] = set()
        self.returned: list[Variable | None] = []  # for each result, the total that it adds to
        self.has_loop = False

    def read(self, *parts: model.Code) -> None:
        for each in parts:
            if type(each) is not model.Literal:
                self.stale.update({*model.free_variables(each)} - self.fresh)

    def block(self, body: Sequence[Statement]) -> None:
        for each in body:
            if type(each) is model.Let:
                self.read(each.value)
                self.fresh.add(each.variable)
            elif type(each) is model.Assign and type(each.target) is model.Local:
                self.changed.add(variable := each.target.variable)
                if (total := self._sum(each.value)) is not variable:
                    self.stale.update([total] if total else [])
                    self.fresh.add(variable)
                    self.replaced.add(variable)
            elif type(each) is model.Return and each.value:
                self.returned.append(self._sum(each.value))
            elif type(each) is model.If:
                self.read(*[test for test, _ in each.branches])
                fresh = self.fresh
                for block in each.blocks:
                    self.fresh = {*fresh}
                    self.block(block)
                self.fresh = fresh
            elif type(each) is model.Break:
                self.at_breaks.append({*self.fresh})
            elif not isinstance(each, TELLING):
                self.has_loop |= isinstance(each, model.For | model.While)
                self.changed |= written(each)
                self.read(each)

    def _sum(self, expr: model.Expr) -> Variable | None:
        """The `var` from before the pass that it adds to, if any. The rest of it is read."""
        if type(expr) is model.Local and expr.type is model.INT:
            if expr.variable.mutable and expr.variable not in self.fresh:
                self.added_to.add(expr.variable)
                return expr.variable
        elif type(expr) is model.Binary and expr.type is model.INT and expr.operator in "+-":
            total = self._sum(expr.left)
            if total is None and expr.operator == "+":
                return self._sum(expr.right)
            self.read(expr.right)
            return total
        self.read(expr)
        return None


class _GoesOn(Exception):
    pass


class _Passes(Paths):
    """Each result has the number of passes that led to it."""

    __slots__ = ("_function", "_passes_made")

    def __init__(self, sitting: Sitting, function: Callable[..., object]) -> None:
        super().__init__(sitting)
        self._function = function

    def play(self, *arguments: object) -> Values:
        self._passes_made = 0
        try:
            result = self._function(self, *arguments)
        except _GoesOn:
            result = None
        return self._passes_made, result

    def _tick(self) -> None:
        super()._tick()
        if _getframe(1).f_code is self._function.__code__:
            self._passes_made += 1
            if self._passes_made > _SEEN:
                raise _GoesOn


class Renewed:
    """The odds of such a rule on some arguments, up to whatever cap."""

    def __init__(
        self, renewal: Renewal, function: Callable[..., object], arguments: Values, sitting: Sitting
    ) -> None:
        paths = _Passes(sitting, function)
        outcomes, _, whole = paths.spread(_Passes.play, arguments)
        ends: list[dict[Any, int]] = [{} for _ in range(_SEEN + 2)]
        for ((passes, result),), weight in outcomes:
            ends[passes][result] = ends[passes].get(result, 0) + weight
        self.defaulted, self._whole = paths.defaulted, whole
        self._unlooped, self._first, second, later = ends
        if (later and not second) or any(is_open((*each,)) for each in ends):
            raise TooMuchWork
        self._onward: dict[int, int] = {}  # what a pass that goes on adds, out of the whole
        if second and renewal.total:
            self._onward = _quotient(second, self._first, whole)
        elif second:
            ended = {0: sum(self._first.values())}
            self._onward = _quotient({0: sum(second.values())}, ended, whole)
        if min(self._onward, default=0) < 0:
            raise TooMuchWork

    def spread(self, tables: Tables) -> Spread:
        """A pass that adds nothing might as well not have been made."""
        common, limit = gcd(self._whole, *self._onward.values()), tables.cap.limit
        onward = {more: weight // common for more, weight in self._onward.items()}
        each = (scale := self._whole // common) - onward.pop(0, 0)
        latest: sums.Weights = {result: n * scale for result, n in self._first.items()}
        levels = [self._unlooped]
        while latest := {n: w for n, w in latest.items() if not onward or n < limit}:
            levels.append(latest)
            latest = sums.added(latest, onward, tables.budget) if onward else {}
        require_printable(whole := self._whole * each ** (len(levels) - 1))
        weights: dict[Any, int] = {}
        for depth, level in enumerate(levels, 1):
            scale = each ** (len(levels) - depth)
            for result, weight in level.items():
                weights[result] = weights.get(result, 0) + weight * scale
        if past := whole - sum(weights.values()):
            weights[tables.cap.between(limit)] = past
        return Spread([((result,), weight) for result, weight in weights.items()], [], whole)


def _quotient(product: dict[int, int], factor: dict[int, int], whole: int) -> dict[int, int]:
    """Of two polynomials, by long division from their lowest terms, times the whole."""
    left, least, found = {n: weight * whole for n, weight in product.items()}, min(factor), {}
    while left:
        power = min(left) - least
        found[power], rest = divmod(left[power + least], factor[least])
        if rest or found[power] < 0:
            raise TooMuchWork
        for n, weight in factor.items():
            if remaining := left.pop(n + power, 0) - weight * found[power]:
                left[n + power] = remaining
    return found
