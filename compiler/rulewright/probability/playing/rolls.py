"""A roll is thrown only for what the tests and the answer ask of it, so it falls in few ways."""

from __future__ import annotations

from collections.abc import Container, Sequence
from math import prod
from typing import Any, NamedTuple

from rulewright import model
from rulewright.diagnostics import Span
from rulewright.model import Function
from rulewright.probability.dice import sums
from rulewright.probability.dice.throws import thrown
from rulewright.probability.ir.demand import ALL, HIGHEST, LOWEST, Keep, Question
from rulewright.probability.ir.open_numbers import Cap, Undecided
from rulewright.probability.ir.plans import Throw
from rulewright.probability.ir.spread import Spread, TooMuchWork, require_printable
from rulewright.probability.playing.terms import Joint, Tables, Term, merged
from rulewright.runtime import Dice, Pool
from rulewright.runtime.dice import _dice

MOST_FACES = 12  # that are gone through one by one; a roll has a bit for each

_NAMED = {
    "total": Question("total"),
    "highest": HIGHEST,
    "lowest": LOWEST,
    "doubles": Question("doubles"),
    "sets": Question("sets"),
}
_HIGHEST_CAP = 100
_MOST_WAYS = 1_500
_FACES_TO_A_UNIT = 4

Rerolls = tuple[Container[int], ...]  # the faces that have been thrown again, each time
Keeps = tuple[tuple[str, int], ...]  # the names of built-ins that keep dice, each with its count


class Asked(NamedTuple):
    rerolls: Rerolls
    keeps: Keeps
    what: Any  # a question's name, faces to count, the place of one die, or None for the pool

    @property
    def adds_up(self) -> bool:
        return not self.keeps and (self.what == "total" or type(self.what) in (tuple, range))


TOTAL = Asked((), (), "total")


class Roll:
    """Some dice at one place in the paths."""

    def __init__(self, dice: Dice, first_bit: int, span: Span, count: Term | None = None) -> None:
        """With a `count`, that is how many there are of these dice, which are the most."""
        self.dice, self.first_bit, self.span, self.count = dice, first_bit, span, count
        self.mask = first_bit * ((1 << MOST_FACES) - 1)
        self.leaves: dict[Asked, Term] = {}

    def leaf(self, asked: Asked) -> Term:
        if (term := self.leaves.get(asked)) is None:
            if type(asked.what) is int:
                mask, bounds = (
                    self.first_bit << asked.what,
                    _bounds(self._die_at(asked.what), asked),
                )
            else:
                mask, bounds = self.mask, _bounds(self.dice, asked)
            term = self.leaves[asked] = Term(None, self, asked, mask, *bounds)
            if self.count:
                if bounds:
                    low, high = _bounds(self._with(self.count.low), asked)
                    term.low, term.high = min(low, term.low), max(high, term.high)
                term.depend_on(self.count)
        return term

    def _die_at(self, place: int) -> Dice:
        return Dice(((1, [die for n, die in self.dice._groups for _ in range(n)][place]),))

    def _with(self, count: int) -> Dice:
        faces = self.dice._groups[0][1].faces
        return _dice(count, len(faces) if type(faces) is range else faces, self.dice._bonus)

    def joint(self, leaves: Sequence[Term], tables: Tables, given: Any = None) -> Joint:
        dice = self.dice if given is None else self._with(given)
        asked: list[Asked] = [each.right for each in leaves]
        if len(asked) == 1 and type(asked[0].what) is int:
            dice, asked = self._die_at(asked[0].what), [asked[0]._replace(what="total")]
        if (found := tables.origins.get(key := (dice, *asked))) is None:
            found = tables.origins[key] = self._odds(dice, asked, tables)
        return found

    def _odds(self, dice: Dice, asked: list[Asked], tables: Tables) -> Joint:
        is_plain = not any(die.depth for _, die in dice._groups)
        if is_plain and asked == [TOTAL]:
            groups = [(sums.of_die(die, tables.budget), count) for count, die in dice._groups]
            return _added_up(dice, groups, [(0, 0)], tables)
        is_whole = any(each.what is None or type(each.what) is int for each in asked)
        if _ways(dice, None if is_whole else asked, tables.cap.limit) > _MOST_WAYS:
            raise TooMuchWork
        if is_plain and all(each.adds_up for each in asked):
            return _by_dice(dice, asked, tables)
        if any(die.depth >= sums.DEEP and not die.apart for _, die in dice._groups):
            _require_cap_above([each.what for each in asked], tables.cap)
        rerolls = asked[0].rerolls
        if rerolls[1:] or any(each.rerolls != rerolls for each in asked):
            raise TooMuchWork
        given: dict[model.Expr, object] = {}
        questions: list[Question | None] = []
        for each in [] if is_whole else asked:
            if isinstance(each.what, str):
                question = _NAMED[each.what]
            else:
                question = Question("count", faces := model.Expr(self.span, model.INTS))
                given[faces] = each.what
            for name, count in reversed(each.keeps):
                question = question.after(Keep(Function[name], count))
            questions.append(question)
        demand = ALL if is_whole else frozenset([(each, ALL) for each in questions])
        throw = Throw(demand, [*given], Function.REROLL if rerolls else None, None, questions)
        operands = dice, *rerolls, *given.values()
        found = as_joint(thrown(throw, operands, tables.budget, tables.cap, True))
        if not is_whole:
            return found
        tables.budget.spend(len(found.weights) * len(asked))
        answers = [[_answer(pool, each) for pool in found.columns[0]] for each in asked]
        return merged(answers, found.weights, found.whole)


def _require_cap_above(asked: list[Any], cap: Cap) -> None:
    """Counts that tell apart some faces past the cap would have each explosion followed."""
    ends = [n + 1 for each in asked if type(each) is tuple for n in each]
    ends += [n for each in asked if type(each) is range for n in (each.start, each.stop)]
    if (highest := max([n for n in ends if n < _HIGHEST_CAP], default=0)) > cap.limit:
        cap.shortfall = highest - cap.limit
        raise Undecided


def as_joint(spread: Spread) -> Joint:
    if spread.losses:  # a plan knows which failures can affect the answer
        raise TooMuchWork
    rows, weights = zip(*spread.outcomes, strict=True)
    return merged([*zip(*rows, strict=True)], weights, spread.denominator)


def _by_dice(dice: Dice, asked: list[Asked], tables: Tables) -> Joint:
    """Totals and counts, before and after rerolls: the share of a die in each is one digit."""
    rerolls = max([each.rerolls for each in asked], key=len)
    digits, units = [_bounds(Dice(dice._groups), each) for each in asked], [1]
    for low, high in digits:
        units.append(units[-1] * (high - low + 1))
    groups = []
    for count, die in dice._groups:
        faces, ended = sums.of_die(die, tables.budget), {0: 1}
        shown: dict[tuple[int, int], int] = {}  # by a face, and the digits so far
        for stage in range(len(rerolls) + 1):
            tables.budget.spend(len(faces) * len(ended) / _FACES_TO_A_UNIT)
            worths = dict.fromkeys(faces, 0)
            for (earlier, _, what), unit in zip(asked, units, strict=False):
                for face in faces if len(earlier) == stage else ():
                    worths[face] += unit * (face if what == "total" else face in what)
            kept = {(f, n + worths[f]): ways * len(die.faces) for (f, n), ways in shown.items()}
            for so_far, weight in ended.items():
                for face, ways in faces.items():
                    key = face, so_far + worths[face]
                    kept[key] = kept.get(key, 0) + weight * ways
            shown, ended = {}, {}  # those that stay, and those that don't
            for key, ways in kept.items():
                if stage == len(rerolls) or key[0] in rerolls[stage]:
                    ended[key[1]] = ended.get(key[1], 0) + ways
                else:
                    shown[key] = ways
        groups.append((sums.reduced(ended), count))
    bonuses = [dice._bonus * (each.what == "total") for each in asked]
    return _added_up(dice, groups, digits, tables, bonuses)


def _added_up(
    dice: Dice,
    groups: list[tuple[sums.Weights, int]],
    digits: Sequence[tuple[int, ...]],
    tables: Tables,
    bonuses: Sequence[int] = (),
) -> Joint:
    require_printable(whole := prod([sum(die.values()) ** count for die, count in groups]))
    totals = sums.of_groups(groups, tables.budget)
    rest, columns, bonuses = [*totals], [], bonuses or [dice._bonus]
    for (low, high), bonus in zip(digits[:-1], bonuses, strict=False):
        columns.append([(each - low) % (high - low + 1) + low + bonus for each in rest])
        rest = [(each - low) // (high - low + 1) for each in rest]
    return Joint([*columns, [each + bonuses[-1] for each in rest]], [*totals.values()], whole)


def _bounds(dice: Dice, asked: Asked) -> tuple[int, ...]:
    """Of a number. They may be wider than need be."""
    rerolls, keeps, what = asked
    if what is None:
        return ()
    low = high = size = 0
    is_sum = (what == "total" or type(what) is int) and not keeps
    for count, die in dice._groups:
        faces, throws = die.faces, 1 + die.depth
        least, most = (faces[0], faces[-1]) if type(faces) is range else (min(faces), max(faces))
        least, most = (least, most) if die.sign > 0 else (-most, -least)
        if die.apart:  # and each of those dice may be thrown again
            throws **= 1 + len(rerolls)
        if not is_sum:
            least, most = min(0, least), max(0, most)
        low += count * min(least, least * throws)
        high += count * max(most, most * throws)
        size += count * (throws if die.apart else 1)
    if type(what) is tuple or type(what) is range:
        return 0, size
    return (low + dice._bonus, high + dice._bonus) if what == "total" else (low, high)


def most_dice(dice: Dice, rerolls: Rerolls) -> int:
    return _bounds(dice, Asked(rerolls, (), ()))[1]


def _answer(pool: Pool, asked: Asked) -> object:
    _, keeps, what = asked
    if what is None or type(what) is int:
        return pool if what is None else pool.faces[what]
    for name, count in keeps:
        keep = pool._keep if name.startswith("KEEP") else pool._drop
        pool = keep(count, highest=name.endswith("HIGHEST"))
    if isinstance(what, str):
        return pool.total if what == "total" else getattr(pool, f"_{what}")()
    return pool._count(what)


def _ways(dice: Dice, asked: Sequence[Asked] | None, cap: int) -> float:
    """About how many sets of answers there are, or else how many pools."""
    totals = [
        cap if d.depth >= sums.DEEP else len(d.faces) * (1 + d.depth) for _, d in dice._groups
    ]
    counts = [count for count, _ in dice._groups]
    if asked is None:
        return prod([most ** min(n, 20) for most, n in zip(totals, counts, strict=True)])
    ways, most = 1.0, max(totals, default=1)
    for place, (_, keeps, what) in enumerate(asked, 1):
        size = sum(counts)
        for name, count in keeps:
            size = max(0, size - count) if name.startswith("DROP") else min(size, count)
        if what == "total":
            is_capped = any(die.depth >= sums.DEEP for _, die in dice._groups)
            ways *= 1 + (cap if is_capped else size * (most - 1))
        elif what == "sets":
            ways *= 1 + size**3 // 24 + size // 2
        else:
            ways *= 2 if what == "doubles" else most if isinstance(what, str) else size + 1
        ways /= place  # answers depend on one another, so not all of them go together
    return ways
