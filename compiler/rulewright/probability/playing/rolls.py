"""A roll that has only the answers to what rules ask of it, so that it falls in few ways."""

from __future__ import annotations

from collections.abc import Callable, Container
from math import prod
from typing import Any, NamedTuple, NoReturn

from rulewright import model
from rulewright.diagnostics import Span
from rulewright.model import Function
from rulewright.probability.dice.throws import thrown
from rulewright.probability.ir.demand import ALL, HIGHEST, LOWEST, Keep, Question
from rulewright.probability.ir.open_numbers import Cap
from rulewright.probability.ir.plans import Throw
from rulewright.probability.ir.spread import Budget, Spread, Values
from rulewright.runtime import Dice, Pool
from rulewright.runtime.dice import _Die

_NAMED = {
    "total": Question("total"),
    "highest": HIGHEST,
    "lowest": LOWEST,
    "doubles": Question("doubles"),
    "sets": Question("sets"),
}
_DEEP = 4  # a die that explodes so often is capped


class View(NamedTuple):
    """What has been done to a pool since it was rolled."""

    rerolled: Container[int] | None = None
    keeps: tuple[tuple[str, int], ...] = ()  # the name of a built-in that keeps dice, and its count


# A view, and a question's name or else a face or faces to count.
Asked = tuple[View, str | int | Container[int]]
AS_ROLLED = View()
TOTAL: Asked = AS_ROLLED, "total"


class Roll:
    """Some dice at one depth of the paths, and all that has been asked of them on any path."""

    def __init__(
        self, depth: int, dice: Dice, is_pool: bool, learn: Callable[[Roll, Asked | None], Any]
    ) -> None:
        """`learn` answers what has not been asked before. None asks for the faces themselves."""
        self.depth, self.dice, self.learn = depth, dice, learn
        self.is_pool = is_pool  # or else only a total
        self.is_whole = False  # its faces are read, so it needs real pools
        self.asked: list[Asked] = []
        self.places: dict[View, dict[object, int]] = {AS_ROLLED: {}}  # of the answers
        self.ways = 1.0  # about how many it falls in

    def add(self, asked: Asked | None, cap: int) -> None:
        if asked is None or (self.asked and asked[0].rerolled != self.asked[0][0].rerolled):
            self.is_whole, self.asked = True, []
            self.ways = prod(_totals(die, cap) ** min(n, 20) for n, die in self.dice._groups)
        elif not self.is_whole:
            # Answers depend on one another, so not all of them go together.
            self.ways *= self._answers_to(asked, cap) / (1 + len(self.asked))
            self.places[asked[0]][asked[1]] = len(self.asked)
            self.asked.append(asked)

    def sample(self) -> Pool:
        """For a scout. The first roll is high and later ones middling, which leads to most dice."""
        faces: list[int] = []
        for count, die in self.dice._groups:
            sides = len(die.faces)
            top, span = (sides // 2, sides) if self.depth else (sides - 1, sides // 2 + 1)
            faces += [die.faces[top - n % span] * die.sign for n in range(count)]
        return Pool(tuple(faces), sum(faces) + self.dice._bonus, self.dice)

    def made_up(self, asked: Asked) -> object:
        """The sample's answer."""
        pool, (view, what) = self.sample(), asked
        for name, count in view.keeps:
            keep = pool._keep if name.startswith("KEEP") else pool._drop
            pool = keep(count, highest=name.endswith("HIGHEST"))
        if isinstance(what, str):
            return pool.total if what == "total" else getattr(pool, f"_{what}")()
        return pool._showing(what) if isinstance(what, int) else pool._count(what)

    def _answers_to(self, asked: Asked, cap: int) -> int:
        """About how many it has."""
        size, most, (view, what) = 0, 1, asked
        for count, die in self.dice._groups:
            size, most = size + count, max(most, _totals(die, cap))
        for name, count in view.keeps:
            size = max(0, size - count) if name.startswith("DROP") else min(size, count)
        if what == "total":
            is_capped = any(die.depth >= _DEEP for _, die in self.dice._groups)
            return 1 + (cap if is_capped else size * (most - 1))
        if what == "sets":
            return 1 + size**3 // 24 + size // 2
        return 2 if what == "doubles" else most if isinstance(what, str) else size + 1

    def spread(self, span: Span, budget: Budget, cap: Cap) -> Spread:
        """Its real pools, or the answers to all that is asked."""
        dice = self.dice
        if self.is_whole:
            return thrown(Throw(ALL, [], None, None, []), (dice,), budget, cap, True)
        questions: list[Question | None] = []
        given: dict[model.Expr, object] = {}
        for view, what in self.asked:
            if isinstance(what, str):
                question = _NAMED[what]
            else:
                question = Question("count", faces := model.Expr(span, model.INTS))
                given[faces] = (what,) if isinstance(what, int) else what
            for name, count in reversed(view.keeps):
                question = question.after(Keep(Function[name], count))
            questions.append(question)
        on = self.asked[0][0].rerolled
        demand = frozenset([(question, ALL) for question in questions])
        throw = Throw(demand, [*given], None if on is None else Function.REROLL, None, questions)
        operands = dice, *([] if on is None else [on]), *given.values()
        return thrown(throw, operands, budget, cap, True)


def _totals(die: _Die, cap: int) -> int:
    """About how many one die has."""
    return cap if die.depth >= _DEEP else len(die.faces) * (1 + die.depth)


class FacelessPool(Pool):
    """Any use of it that has no method here reads its faces, which calls for a real pool."""

    __slots__ = ("_answers", "_places", "_rerolled_in", "_roll", "_view")

    def __init__(self, roll: Roll, answers: Values, view: View = AS_ROLLED) -> None:
        self._roll, self._answers, self._view = roll, answers, view
        self._places = roll.places.setdefault(view, {})
        self._rerolled_in: object = None

    def rerolled(self, on: Container[int], run: object) -> Pool:
        """One throw stands for both, so it can't be thrown again twice in a run."""
        if self._view is not AS_ROLLED or self._rerolled_in is run:
            self._refuse()
        self._rerolled_in = run
        return FacelessPool(self._roll, self._answers, View(on))

    def _ask(self, what: Any = "total") -> Any:
        try:
            return self._answers[self._places[what]]
        except LookupError:
            if not isinstance(what, str | int | tuple | range):  # an open number
                self._refuse()
            return self._roll.learn(self._roll, (self._view, what))

    def _refuse(self) -> NoReturn:
        self._roll.learn(self._roll, None)
        raise AssertionError("Nothing can stand in for faces.")

    _count = _showing = _ask  # type: ignore[assignment]
    total = property(_ask)
    faces = _dice = property(_refuse)

    def _highest(self) -> Any:
        return self._ask("highest")

    def _lowest(self) -> Any:
        return self._ask("lowest")

    def _doubles(self) -> Any:
        return self._ask("doubles")

    def _sets(self) -> Any:
        return self._ask("sets")

    def _keep(self, count: int, highest: bool) -> Pool:
        return self._kept("KEEP_HIGHEST" if highest else "KEEP_LOWEST", count)

    def _drop(self, count: int = 1, *, highest: bool) -> Pool:
        return self._kept("DROP_HIGHEST" if highest else "DROP_LOWEST", count)

    def _kept(self, name: str, count: int) -> Pool:
        if not isinstance(count, int) or count < 0:
            self._refuse()
        rerolled, keeps = self._view
        return FacelessPool(self._roll, self._answers, View(rerolled, (*keeps, (name, count))))
