"""A roll is thrown only for what the tests and the answer ask of it, so it falls in few ways."""

from __future__ import annotations

from collections.abc import Container, Sequence
from math import prod
from typing import Any, NoReturn, Protocol

from rulewright import model
from rulewright.diagnostics import Span
from rulewright.model import Function
from rulewright.probability.dice import sums
from rulewright.probability.dice.throws import thrown
from rulewright.probability.ir.demand import ALL, HIGHEST, LOWEST, Keep, Question
from rulewright.probability.ir.plans import Throw
from rulewright.probability.ir.spread import Spread, TooMuchWork, require_printable
from rulewright.probability.playing.terms import Joint, Tables, Term, merged
from rulewright.probability.playing.unknowns import Path, Unsettled, number_of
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
MOST_FACES = 12  # that are gone through one by one
_MOST_WAYS = 1_500

# The names of built-ins that keep dice, each with its count.
Keeps = tuple[tuple[str, int], ...]
# Of what is kept, a question's name or faces to count. Or else the place of a die, or the pool.
Asked = tuple[Keeps, str | Container[int]] | int | None
TOTAL = (), "total"


class Roll:
    """Some dice at one place in the paths, perhaps with some faces thrown again."""

    def __init__(
        self, dice: Dice, first_bit: int, width: int, span: Span, on: Container[int] | None = None
    ) -> None:
        """It has a bit for each die, or else one for all."""
        self.dice, self.first_bit, self.width, self.span, self.on = dice, first_bit, width, span, on
        self.mask = first_bit * ((1 << width) - 1)
        self.leaves: dict[Asked, Term] = {}

    def leaf(self, asked: Asked) -> Term:
        if (term := self.leaves.get(asked)) is None:
            mask = self.first_bit << asked if isinstance(asked, int) else self.mask
            term = self.leaves[asked] = Term(None, self, asked, mask, *self._bounds(asked))
        return term

    def _die_at(self, place: int) -> Dice:
        return Dice(((1, [die for n, die in self.dice._groups for _ in range(n)][place]),))

    def _bounds(self, asked: Asked) -> tuple[int, ...]:
        if asked is None:
            return ()
        dice = self._die_at(asked) if isinstance(asked, int) else self.dice
        keeps, what = TOTAL if isinstance(asked, int) else asked
        low = high = size = 0
        is_sum = what == "total" and not keeps
        for count, die in dice._groups:
            faces, throws = die.faces, 1 + die.depth
            ends = (faces[0], faces[-1]) if type(faces) is range else (min(faces), max(faces))
            least, most = ends if die.sign > 0 else (-ends[1], -ends[0])
            least, most = min(least, least * throws), max(most, most * throws)
            if not is_sum or (die.apart and self.on is not None):
                least, most = min(0, least) * throws, max(0, most) * throws
            low, high, size = low + count * least, high + count * most, size + count * throws**2
        if not isinstance(what, str):
            return 0, size if any(die.apart for _, die in dice._groups) else self.size
        return (low + dice._bonus, high + dice._bonus) if what == "total" else (low, high)

    @property
    def size(self) -> int:
        return sum([count for count, _ in self.dice._groups])

    def joint(self, leaves: Sequence[Term], tables: Tables) -> Joint:
        if any(each.left is not self for each in leaves):  # before and after a reroll
            raise TooMuchWork
        dice, asked = self.dice, [each.right for each in leaves]
        if len(asked) == 1 and type(asked[0]) is int:
            dice, asked = self._die_at(asked[0]), [TOTAL]
        key = dice, self.on, *asked
        if (found := tables.origins.get(key)) is None:
            is_whole = not all(type(each) is tuple for each in asked)
            find = self._by_pools if is_whole else self._by_answers
            found = tables.origins[key] = find(dice, asked, tables)
        return found

    def _by_pools(self, dice: Dice, asked: Sequence[Asked], tables: Tables) -> Joint:
        cap = tables.cap.limit
        if prod(_totals(die, cap) ** min(n, 20) for n, die in dice._groups) > _MOST_WAYS:
            raise TooMuchWork
        (pools,), weights, whole = self._thrown(dice, ALL, {}, [], tables)
        tables.budget.spend(len(pools) * len(asked))
        return merged([[_answer(pool, each) for pool in pools] for each in asked], weights, whole)

    def _by_answers(self, dice: Dice, asked: Sequence[Any], tables: Tables) -> Joint:
        if asked == [TOTAL] and self.on is None and not any(die.depth for _, die in dice._groups):
            return _total_of(dice, tables)
        ways = 1.0
        questions: list[Question | None] = []
        given: dict[model.Expr, object] = {}
        for keeps, what in asked:
            # Answers depend on one another, so not all of them go together.
            ways *= _answers_to(dice, keeps, what, tables.cap.limit) / (1 + len(questions))
            if isinstance(what, str):
                question = _NAMED[what]
            else:
                question = Question("count", faces := model.Expr(self.span, model.INTS))
                given[faces] = what
            for name, count in reversed(keeps):
                question = question.after(Keep(Function[name], count))
            questions.append(question)
        if ways > _MOST_WAYS:
            raise TooMuchWork
        demand = frozenset([(question, ALL) for question in questions])
        return self._thrown(dice, demand, given, questions, tables)

    def _thrown(
        self,
        dice: Dice,
        demand: Any,
        given: dict[model.Expr, object],
        questions: list[Question | None],
        tables: Tables,
    ) -> Joint:
        on = self.on
        throw = Throw(demand, [*given], None if on is None else Function.REROLL, None, questions)
        operands = dice, *([] if on is None else [on]), *given.values()
        return as_joint(thrown(throw, operands, tables.budget, tables.cap, True))


def as_joint(spread: Spread) -> Joint:
    if spread.losses:  # a plan knows which failures can affect the answer
        raise TooMuchWork
    rows, weights = zip(*spread.outcomes, strict=True)
    return merged([*zip(*rows, strict=True)], weights, spread.denominator)


def _total_of(dice: Dice, tables: Tables) -> Joint:
    """Of dice that don't explode, which is the commonest throw by far."""
    require_printable(whole := prod([len(die.faces) ** count for count, die in dice._groups]))
    groups = [(sums.of_die(die, tables.budget), count) for count, die in dice._groups]
    totals = sums.of_groups(groups, tables.budget)
    return Joint([[total + dice._bonus for total in totals]], [*totals.values()], whole)


def _answer(pool: Pool, asked: Asked) -> object:
    if not isinstance(asked, tuple):
        return pool if asked is None else pool.faces[asked]
    keeps, what = asked
    for name, count in keeps:
        keep = pool._keep if name.startswith("KEEP") else pool._drop
        pool = keep(count, highest=name.endswith("HIGHEST"))
    if isinstance(what, str):
        return pool.total if what == "total" else getattr(pool, f"_{what}")()
    return pool._count(what)


def _answers_to(dice: Dice, keeps: Keeps, what: object, cap: int) -> int:
    """About how many there are."""
    size, most = 0, 1
    for count, die in dice._groups:
        size, most = size + count, max(most, _totals(die, cap))
    for name, count in keeps:
        size = max(0, size - count) if name.startswith("DROP") else min(size, count)
    if what == "total":
        is_capped = any(die.depth >= _DEEP for _, die in dice._groups)
        return 1 + (cap if is_capped else size * (most - 1))
    if what == "sets":
        return 1 + size**3 // 24 + size // 2
    return 2 if what == "doubles" else most if isinstance(what, str) else size + 1


def _totals(die: _Die, cap: int) -> int:
    """About how many one die has."""
    return cap if die.depth >= _DEEP else len(die.faces) * (1 + die.depth)


class Seat(Path, Protocol):
    """What a path has done with its pools."""

    rerolled: set[Roll]
    listed: set[Roll]  # whose faces it has read
    counted: set[tuple[Roll, int]] | None  # the single faces, since it came to a loop


def pool_of(path: Seat, roll: Roll) -> Pool:
    known: Pool | None = path.facts.get(roll.leaves.get(None))
    return UnknownPool(path, roll, ()) if known is None else known


class UnknownPool(Pool):
    """Any use of it that has no method here reads its dice, which calls for a real pool."""

    __slots__ = ("_keeps", "_path", "_roll")

    def __init__(self, path: Seat, roll: Roll, keeps: Keeps) -> None:
        self._path, self._roll, self._keeps = path, roll, keeps

    def rerolled(self, on: Container[int]) -> Pool:
        """One throw stands for both, so only one of the two can be looked at."""
        roll, path = self._roll, self._path
        if self._keeps or roll.on is not None:
            self.settle()
        if (again := path.tables.origins.get((roll, on))) is None:
            again = Roll(roll.dice, roll.first_bit, roll.width, roll.span, on)
            path.tables.origins[roll, on] = again
        if roll in path.rerolled:
            raise TooMuchWork
        path.rerolled.add(roll)
        return pool_of(path, again)

    def settle(self, *given: object) -> NoReturn:
        if self._roll in self._path.rerolled:  # a real reroll would shift all the later rolls
            raise TooMuchWork
        raise Unsettled(self._roll.leaf(None))

    def _number(self, what: Any = "total") -> Any:
        return number_of(self._path, self._roll.leaf((self._keeps, what)))

    def _decided(self, what: str) -> Any:
        known = self._path.facts.get(term := self._roll.leaf((self._keeps, what)))
        return self._path.decide(term) if known is None else known

    def _faces(self) -> tuple[Any, ...]:
        roll = self._roll
        if self._keeps or any(die.apart for _, die in roll.dice._groups):
            self.settle()
        if roll.size > MOST_FACES:
            raise TooMuchWork
        self._path.listed.add(roll)
        return tuple([number_of(self._path, roll.leaf(place)) for place in range(roll.size)])

    total = property(_number)
    faces = property(_faces)
    _dice = property(settle)
    __hash__ = __eq__ = settle

    def _showing(self, face: int) -> Any:
        """A loop that counts each face in turn is for a plan, which forgets them as it goes."""
        if (counted := self._path.counted) is not None:
            if (self._roll, face - 1) in counted or (self._roll, face + 1) in counted:
                raise TooMuchWork
            counted.add((self._roll, face))
        return self._number((face,))

    def _count(self, wanted: Container[int]) -> Any:
        is_one = type(wanted) is tuple and len(wanted) == 1
        return self._showing(*wanted) if is_one else self._number(wanted)  # type: ignore[misc]

    def _highest(self) -> Any:
        return self._number("highest")

    def _lowest(self) -> Any:
        return self._number("lowest")

    def _doubles(self) -> Any:
        return self._decided("doubles")

    def _sets(self) -> Any:
        return self._decided("sets")

    def _keep(self, count: int, highest: bool) -> Pool:
        return self._kept("KEEP_HIGHEST" if highest else "KEEP_LOWEST", count)

    def _drop(self, count: int = 1, *, highest: bool) -> Pool:
        return self._kept("DROP_HIGHEST" if highest else "DROP_LOWEST", count)

    def _kept(self, name: str, count: int) -> Pool:
        if (count := count.__index__()) < 0:
            raise TooMuchWork
        return UnknownPool(self._path, self._roll, (*self._keeps, (name, count)))
