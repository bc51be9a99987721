"""The outcomes of a throw: each set of answers to what is asked of it, or a pool that gives them.

That pool gives the right answers, but in other respects need not be one that could be thrown.
"""

from __future__ import annotations

from collections import Counter
from collections.abc import Callable, Container, Hashable, Iterable, Sequence
from itertools import groupby
from math import ceil, inf, log, prod
from typing import Any

from rulewright.model import Function
from rulewright.probability.dice import further_dice, looks, sums
from rulewright.probability.dice.heaps import Heap, Lot
from rulewright.probability.dice.replaying import replayed
from rulewright.probability.dice.rethrows import exploded, rerolled
from rulewright.probability.dice.tallies import (
    Faces,
    Group,
    Tally,
    answers_of,
    bags,
    coarse,
    ordered,
    tallied,
    with_sides,
)
from rulewright.probability.dice.totals import Packing, lone_total, with_faces
from rulewright.probability.ir.demand import Keep, Question
from rulewright.probability.ir.open_numbers import Cap
from rulewright.probability.ir.plans import Throw
from rulewright.probability.ir.spread import (
    Budget,
    Loss,
    NeedsWholePools,
    Spread,
    Values,
    certain,
    require_printable,
)
from rulewright.runtime import Dice, Pool, RuleError, Table
from rulewright.runtime.dice import _Die, _limit_explosions

_COST_OF_A_THROW = 8
_HIGHEST = Function.KEEP_HIGHEST, Function.DROP_LOWEST, Function.HIGHEST
_OF_THE_TOP = Function.KEEP_HIGHEST, Function.DROP_HIGHEST, Function.HIGHEST
_DROPS = Function.DROP_HIGHEST, Function.DROP_LOWEST
_ADDITIVE = "total", "count", "size"
_UNSEEN = 1e-13  # the numeric method follows an explosion until it is less likely than this


def thrown(throw: Throw, operands: Values, budget: Budget, cap: Cap | None, exact: bool) -> Spread:
    try:
        if exact and (spread := _plain(throw, operands, budget)):
            return spread
        return _Thrower(throw, operands, budget).spread(cap, exact)
    except RuleError as error:
        return Spread([], [(str(error), 1)], 1)


def _plain(throw: Throw, operands: Values, budget: Budget) -> Spread | None:
    """The commonest throws by far: the total of dice that don't explode, or one count of them."""
    dice, question = operands[0], throw.answers[0] if len(throw.answers) == 1 else None
    if not question or question.keeps or throw.further or throw.keep or type(dice) is not Dice:
        return None
    if question.about not in ("total", "count"):
        return None
    whole, groups = 1, []
    for count, die in dice._groups:
        if die.depth:
            return None
        weights = sums.of_die(die, budget)
        if question.faces:
            faces = operands[1 + throw.arguments.index(question.faces)]
            weights = sums.mapped(weights, lambda face: int(face in faces))  # noqa: B023
        require_printable(whole := whole * len(die.faces) ** count)
        groups.append((weights, count))
    budget.spend(_COST_OF_A_THROW * (1 + len(groups)))
    bonus, totals = 0 if question.faces else dice._bonus, sums.of_groups(groups, budget)
    return Spread([((total + bonus,), ways) for total, ways in totals.items()], [], whole)


class _Thrower:
    def __init__(self, throw: Throw, operands: Values, budget: Budget) -> None:
        split = len(operands) - len(throw.arguments)
        self._throw, self._budget = throw, budget
        self._given: dict[object, Any] = dict(zip(throw.arguments, operands[split:], strict=True))
        self._source, *self._further = operands[:split]
        self._dice: Dice = self._source
        if not isinstance(self._source, Dice):
            self._dice = (
                self._source.stock.dice if isinstance(self._source, Heap) else self._source._dice
            )
        asked = throw.demand if isinstance(throw.demand, frozenset) else ()
        self._questions: list[Question] = [question for question, _ in asked]
        budget.met_rare_states |= throw.further is Function.EXPLODE_POOL
        budget.met_rare_states |= any(die.depth for _, die in self._dice._groups)
        self._whole = 1  # the weight of all throws, with any that are cut off

    def spread(self, cap: Cap | None, exact: bool) -> Spread:
        throw = self._throw
        if throw.keep and self._count(throw.keep) < 0:
            self._kept(Pool((), 0, Dice()))  # for its error
        if throw.further is Function.EXPLODE_POOL:
            _limit_explosions(self._further[0])
        if throw.demand is None:
            return certain(
                *([0] * len(throw.answers) if throw.answers else [Pool((), 0, self._dice)])
            )
        cap = cap if cap and throw.answers and self._may_cap(cap.limit) else None
        if any(die.apart for _, die in self._dice._groups):
            is_known = not throw.further or (exact and self._rerolls_all())
            if is_known and isinstance(self._source, Dice) and self._is_additive():
                outcomes = self._growing(cap, exact)
            elif throw.answers and not throw.further and all(map(_is_of_an_end, self._questions)):
                outcomes = self._kept_of_growing(cap)
            else:
                return replayed(self._play, self._budget)
        else:
            groups = self._groups(cap.limit if cap else None, exact)
            self._budget.spend(_COST_OF_A_THROW * (1 + len(groups)))
            outcomes = self._answers(groups, cap) if throw.answers else self._pools(groups)
        cut_off = 0 if exact else self._whole - sum(weight for _, weight in outcomes)
        return Spread(outcomes, [(Loss.CUT_OFF, cut_off)] if cut_off else [], self._whole)

    def _may_cap(self, limit: int) -> bool:
        """Whether it is open-ended, and throws past the limit are alike to all that is asked."""
        dice = [die for _, die in self._dice._groups]
        depths, faces = [die.depth for die in dice], []
        if self._throw.further is Function.EXPLODE_POOL:
            depths.append(self._further[0])
        elif self._throw.further:
            faces.append(self._further[0])
        if max(depths, default=0) < sums.DEEP or any(d.sign < 0 or min(d.faces) < 0 for d in dice):
            return False
        if any(question.about not in _ADDITIVE for question in self._questions):
            return False
        if all(die.apart for die in dice):  # it is their number that is capped
            return True
        if not any(die.apart for die in dice):
            faces += [self._given[each.faces] for each in self._questions if each.faces]
        return all(_is_alike_from(limit, each) for each in faces)

    def _rerolls_all(self) -> bool:
        is_apart = all(die.apart for _, die in self._dice._groups)
        return is_apart and self._throw.further is Function.REROLL and not self._further[1:]

    def _is_additive(self) -> bool:
        plain = all(each.about in _ADDITIVE and not each.keeps for each in self._questions)
        return (
            plain
            and not self._throw.keep
            and bool(self._throw.answers or len(self._questions) == 1)
        )

    def _groups(self, cap: int | None, exact: bool) -> list[Group]:
        source, further = self._source, self._further
        dice: list[tuple[sums.Weights, int, int]] = []  # with their whole weight, and how many
        if isinstance(source, Heap):
            found = looks.as_groups(source, not isinstance(self._throw.demand, frozenset))
            dice = [(die, sum(die.values()), count) for die, count in found]
            if self._throw.further:
                dice = [
                    (*self._exploded(weights, _die_of(source, lot), cap, exact), count)
                    for (weights, count), (lot, _) in zip(found, source.lots, strict=True)
                ]
        elif isinstance(source, Dice):
            for count, die in source._groups:
                weights, whole = self._weights(die, cap, exact)
                if self._throw.further:
                    weights, whole = sums.twice(weights, weights, further[0], whole), whole**2
                dice.append((weights, whole, count))
        else:
            rethrown = exploded if self._throw.further is Function.EXPLODE_POOL else rerolled
            each_die = rethrown(source, *further)
            if isinstance(self._throw.demand, frozenset) and len(self._dice._groups) == 1:
                each_die.sort(key=lambda pair: (pair[0], pair[1] is None))
            for (face, again), run in groupby(each_die):
                weights, whole = self._weights(again, cap, exact) if again else ({0: 1}, 1)
                dice.append(({face + f: n for f, n in weights.items()}, whole, len(list(run))))
        require_printable(1 << sum((whole.bit_length() - 1) * count for _, whole, count in dice))
        self._whole = prod(whole**count for _, whole, count in dice)
        require_printable(self._whole)
        return [Group(weights, count) for weights, _, count in dice]

    def _exploded(
        self, shown: sums.Weights, die: _Die, cap: int | None, exact: bool
    ) -> tuple[sums.Weights, int]:
        """A die that has been thrown, and is thrown further if it shows the right face."""
        depth, on, *_ = *self._further, None
        die = die.exploding(depth, on)
        if not die.depth:
            return shown, sum(shown.values())
        more, whole = self._weights(die._replace(depth=die.depth - 1), cap, exact)
        totals: dict[int, int] = {}
        for face, ways in shown.items():
            for added, share in (more if face * die.sign in die.triggers else {0: whole}).items():
                total = face + added if cap is None else min(cap, face + added)
                totals[total] = totals.get(total, 0) + ways * share
        return totals, whole * sum(shown.values())

    def _weights(
        self, die: _Die, cap: int | None, exact: bool, worth: Callable[[int], int] = int
    ) -> tuple[sums.Weights, int]:
        sides = len(die.faces)
        if die.depth:
            goes_on = sum(map(die.faces.count, die.triggers)) / sides
            if not exact and goes_on < 1 and (depth := ceil(log(_UNSEEN, goes_on)) - 1) < die.depth:
                die = die._replace(depth=depth)
                return sums.of_die(die, self._budget, worth, cut=True), sides ** (depth + 1)
        weights = sums.of_die(die, self._budget, worth, cap)
        return weights, sum(weights.values())

    def _answers(self, groups: Sequence[Group], cap: Cap | None) -> list[tuple[Values, int]]:
        return self._given_out(self._tallied(groups), cap, ("total",))

    def _tallied(self, groups: Sequence[Group]) -> Iterable[tuple[Values, int]]:
        size = sum(group.count for group in groups)
        tallies = [self._tally(question, size) for question in self._questions]
        if (totals := lone_total(groups, size, tallies, self._budget)) is not None:
            return [((total,), ways) for total, ways in totals.items()]
        if all(t.about in _ADDITIVE and t.stop - t.start == size for t in tallies):
            packing = Packing(tallies, size, sum(n * max(map(abs, die)) for die, n in groups))
            packed = [(sums.mapped(die, packing.worth), count) for die, count in groups]
            return packing.unpacked(sums.of_groups(packed, self._budget))
        return [each[:2] for each in tallied(groups, tallies, self._budget)]

    def _given_out(
        self, found: Iterable[tuple[Values, int]], cap: Cap | None, capped: Container[str]
    ) -> list[tuple[Values, int]]:
        """From the answers to the demand's questions, to the values of the throw's variables."""
        found, questions = list(found), self._questions
        if not cap and not self._dice._bonus and self._throw.answers == questions:
            return found
        if cap and len(questions) == 1 and questions[0].about in capped:
            past = [(n, ways) for (n,), ways in found if n >= cap.limit]
            if past:  # as one, before any is an open number
                found = [each for each in found if each[0][0] < cap.limit]
                found.append(((min(past)[0],), sum([ways for _, ways in past])))
        columns: list[Sequence[Any]] = list(zip(*(answers for answers, _ in found), strict=True))
        for at, question in enumerate(questions):
            if cap and question.about in capped and max(columns[at]) >= cap.limit:
                past = cap.between(min(n for n in columns[at] if n >= cap.limit))
                columns[at] = [n if n < cap.limit else past for n in columns[at]]
            if question.has_bonus and self._dice._bonus:
                columns[at] = [total + self._dice._bonus for total in columns[at]]
        unasked = [0] * len(found)
        rows = zip(
            *(columns[questions.index(q)] if q else unasked for q in self._throw.answers),
            strict=True,
        )
        merged: dict[Values, int] = {}
        for row, (_, weight) in zip(rows, found, strict=True):
            merged[row] = merged.get(row, 0) + weight
        return list(merged.items())

    def _pools(self, groups: Sequence[Group]) -> list[tuple[Values, int]]:
        size, dice = sum(group.count for group in groups), self._dice
        throws: Iterable[tuple[Faces, int]]
        if not isinstance(self._throw.demand, frozenset):
            throws = ordered(groups, self._budget)
        else:
            throws = self._standing_in(groups, size)
        pools = [(Pool(faces, sum(faces) + dice._bonus, dice), ways) for faces, ways in throws]
        self._budget.spend(len(pools) * (1 + size / 10) * (4 if self._throw.keep else 1))
        return [((self._kept(pool),), ways) for pool, ways in pools]

    def _standing_in(self, groups: Sequence[Group], size: int) -> list[tuple[Faces, int]]:
        """A throw for each set of answers."""
        questions = [each for each in self._questions if not self._is_known(each)]
        asked = [self._tally(each, size) for each in questions]
        if ties := {_ties(each) for each in questions if each.about == "sides"}:
            is_plain = all(each.about in ("sides", *_ADDITIVE) for each in questions)
            if is_plain and ties in ({True}, {False}):
                return with_sides(groups, asked, True in ties, self._budget)
            asked = [Tally("bag", 0, size, ())]
        if any(tally.about == "rough_bag" for tally in asked):
            counts = [tally for tally in asked if tally.about != "rough_bag"]
            if all(tally[:3] == ("count", 0, size) for tally in counts):
                groups = [Group(coarse(die, counts), count) for die, count in groups]
            asked = [Tally("bag", 0, size, ())]
        if len(self._dice._groups) == 1:  # so each face is on the same sort of die
            asked = [t._replace(about="values") if t.about == "bag" else t for t in asked]
        tallies = list(dict.fromkeys(asked))
        is_one_sort = sum(len(group.die) > 1 for group in groups) <= 1
        if any(t.about == "bag" or (is_one_sort and t[:3] == ("values", 0, size)) for t in tallies):
            return bags(groups, self._budget)
        if (totals := lone_total(groups, size, tallies, self._budget)) is not None:
            self._budget.hold(len(totals) * (1 + size // 20))
            return with_faces(totals, groups, size, tallies[0])
        found = tallied(groups, tallies, self._budget)
        self._budget.hold(len(found) * (1 + size // 20))
        return [(each.faces(), each.weight) for each in found]

    def _is_known(self, question: Question) -> bool:
        """Whether any throw would give the same answer."""
        is_alike = not question.keeps or len(self._dice._groups) <= 1
        return question.about == "size" or (question.about == "sides" and is_alike)

    def _growing(self, cap: Cap | None, exact: bool) -> list[tuple[Values, int]]:
        """Dice that add further dice, where each face adds its own share to each answer."""
        groups, budget = self._dice._groups, self._budget
        tallies = [self._tally(question, 1) for question in self._questions]
        size = sum(n * (die.depth + 1) ** (1 + len(self._further)) for n, die in groups)
        most = size * max(abs(face) for _, die in groups for face in die.faces)
        packing = Packing(tallies, size, most)
        dice = []
        for count, die in groups:
            limit = cap.limit if cap and len(tallies) == 1 else None
            if die.apart:
                weights, whole = self._weights(die, limit, exact, packing.worth)
                if self._throw.further:
                    require_printable(whole ** (limit or die.depth))
                    again = self._further[0], weights
                    weights = sums.of_die(die, budget, packing.worth, limit, again=again)
                    whole = sum(weights.values())
            else:
                weights, whole = self._weights(die, None, exact)
                weights = sums.mapped(weights, packing.worth)
            require_printable(1 << (whole.bit_length() - 1) * count)
            self._whole *= whole**count
            dice.append((weights, count))
        totals: sums.Weights = {0: 1}
        if cap and len(tallies) > 1:
            for weights, count in dice:
                weights = packing.clipped(weights, cap.limit)
                for _ in range(count):
                    totals = packing.clipped(sums.added(totals, weights, budget), cap.limit)
        else:
            totals = sums.of_groups(dice, budget)
        if self._throw.answers:
            return self._given_out(packing.unpacked(totals), cap, _ADDITIVE)
        budget.hold(len(totals) * (1 + max(totals) // 20))
        return [((self._showing(tallies[0], total),), ways) for total, ways in totals.items()]

    def _kept_of_growing(self, cap: Cap | None) -> list[tuple[Values, int]]:
        """The same, where some are kept or dropped. Only an answer with no bound is capped."""
        questions, groups = self._questions, self._dice._groups
        is_open = [not each.keeps or each.keeps[0].function in _DROPS for each in questions]
        cap = cap if any(is_open) else None
        limits: list[Any] = [cap.limit if cap and each else inf for each in is_open]
        ends = {each.keeps[0] for each in questions if each.keeps}

        def key(faces: Faces) -> Hashable:
            answers = answers_of(faces, [self._tally(each, len(faces)) for each in questions])
            edges = [
                faces[:: -1 if e.function in _OF_THE_TOP else 1][: self._count(e)] for e in ends
            ]
            return *map(min, answers, limits), *edges

        plain = [Group(sums.of_die(die, self._budget), n) for n, die in groups if not die.apart]
        growing = [(count, die) for count, die in groups if die.apart]
        self._whole = prod(sum(die.values()) ** count for die, count in plain)
        for count, die in growing:
            require_printable(1 << (len(die.faces).bit_length() - 1) * (die.depth + 1) * count)
            self._whole *= len(die.faces) ** ((die.depth + 1) * count)
        require_printable(self._whole)
        found = Counter[Values]()
        for pool, weight in further_dice.blend(growing, key, self._budget):
            for answers, ways in self._tallied([*plain, *pool]):
                found[tuple(map(min, answers, limits))] += weight * ways
        return self._given_out(found.items(), cap, _ADDITIVE)

    def _showing(self, tally: Tally, answer: int) -> Pool:
        """A pool that gives this answer to the one question."""
        faces: Faces = (answer,)
        if tally.about != "total":
            every = (
                face
                for _, die in self._dice._groups
                for face in sums.of_die(die._replace(depth=0) if die.apart else die, self._budget)
            )
            faces = (next((f for f in every if f in tally.faces), 0),) * answer
        return Pool(faces, sum(faces) + self._dice._bonus, self._dice)

    def _play(self, table: Table) -> Values:
        pool = self._source if isinstance(self._source, Pool) else table._roll(self._dice)
        if self._throw.further:
            again = table._reroll if self._throw.further is Function.REROLL else table._explode
            pool = again(pool, *self._further)
        if not self._throw.answers:
            return (self._kept(pool),)
        answers = answers_of(pool.faces, [self._tally(q, len(pool.faces)) for q in self._questions])
        return self._given_out([(answers, 1)], None, ())[0][0]

    def _kept(self, pool: Pool) -> Pool:
        if not (keep := self._throw.keep):
            return pool
        if keep.function in _DROPS:
            return pool._drop(self._count(keep), highest=keep.function is Function.DROP_HIGHEST)
        return pool._keep(self._count(keep), keep.function is Function.KEEP_HIGHEST)

    def _count(self, keep: Keep) -> int:
        return keep.dice if isinstance(keep.dice, int) else int(self._given[keep.dice])

    def _tally(self, question: Question, size: int) -> Tally:
        start, stop = 0, size
        for keep in question.keeps:
            count = min(max(0, self._count(keep)), stop - start)
            kept = stop - start - count if keep.function in _DROPS else count
            start, stop = (
                (start, start + kept) if keep.function in _HIGHEST else (stop - kept, stop)
            )
        faces = self._given[question.faces] if question.faces else ()
        return Tally(question.about, start, stop, faces, question.top)


def _die_of(heap: Heap, lot: Lot) -> _Die:
    groups = heap.stock.dice._groups
    if groups[1:] and len(groups) != len(heap.stock.runs):  # two pools were joined
        raise NeedsWholePools
    return groups[lot.run.place if groups[1:] else 0][1]


def _is_of_an_end(question: Question) -> bool:
    """Whether it is a sum over a pool, over a few dice at one end, or over all but those."""
    is_inside = question.keeps[1:] and question.keeps[0].function in _DROPS
    return question.about in _ADDITIVE and not is_inside


def _ties(question: Question) -> bool | None:
    """Whether the earlier of two equal faces is kept as the higher; None after several keeps."""
    return None if question.keeps[1:] else question.keeps[0].function in _HIGHEST


def _is_alike_from(limit: int, faces: Any) -> bool:
    if isinstance(faces, range):
        return faces.stop <= limit or (faces.start <= limit and faces.stop > 2**62)
    return all(face < limit for face in faces)
