"""The part of a table that throws dice and counts steps."""

from __future__ import annotations

from collections import deque
from collections.abc import Callable, Container, Iterable, Iterator, Sequence
from typing import Any

from rulewright.runtime.dice import Dice, _dice, _Die, _limit_explosions, _test_work
from rulewright.runtime.limits import _MOST_DICE, _MOST_STEPS, RuleError, _past_limit
from rulewright.runtime.pools import Pool, _chances, _pool
from rulewright.runtime.trace import _Trace
from rulewright.runtime.work import (
    _DIE_WORK,
    _FEW,
    _T,
    _THROW_WORK,
    _spend,
)

_unfilled = object.__new__  # twice as quick as calling the class
_PLACES = [tuple(range(count)) for count in range(_FEW + 1)]


class _Thrower:
    __slots__ = (
        "_ask", "_bits", "_by_hand", "_direct", "_held", "_replay", "_rng", "_seed", "_steps",
        "_thrower", "_thrown", "_trace", "_used",
    )  # fmt: skip

    _ask: bool
    _bits: Callable[[int], int]
    _by_hand: deque[int] | None
    _direct: bool  # a roll may take bits straight from the generator, and record nothing
    _held: list[int | None]  # what `throw` gave for the dice to come, last first
    _replay: deque[int] | None
    _rng: Any
    _seed: int | str | None
    _steps: int
    _thrower: Callable[[Dice], Iterable[int] | None] | None
    _thrown: list[int]
    _trace: _Trace | None
    _used: list[int]

    def _tick(self) -> None:
        """Count one pass of a loop."""
        self._steps += 1
        if self._steps > _MOST_STEPS:
            self._overrun()

    def _overrun(self) -> None:
        raise _past_limit("The rule has made too many loop passes and calls", _MOST_STEPS)

    def _passes(self, items: Sequence[_T]) -> Iterable[_T]:
        """Count the passes of a loop through all of these: at once, if they are few."""
        try:
            if (count := len(items)) <= _FEW:
                self._steps += count
                if self._steps > _MOST_STEPS:
                    self._overrun()
                return items
        except OverflowError:  # a range may be too long for `len`
            pass
        return self._one_by_one(items)

    def _places_in(self, items: Sequence[object]) -> Iterable[int]:
        """The same, for a loop through their places."""
        if (count := len(items)) > _FEW:
            return self._one_by_one(range(count))
        self._steps += count
        if self._steps > _MOST_STEPS:
            self._overrun()
        return _PLACES[count]

    def _one_by_one(self, items: Iterable[_T]) -> Iterator[_T]:
        for item in items:
            self._tick()
            yield item

    def _call_for(self, count: int, die: _Die) -> None:
        """Have `throw` give the faces of the next few dice, unless they are known."""
        if self._thrower and count and not (self._held or self._replay or self._by_hand):
            dice = Dice(((count, _Die(die.faces, die.sign)),))
            given = self._thrower(dice) if len(die.faces) > 1 else None
            faces: list[int | None] = [None] * count if given is None else [*given]
            if len(faces) != count:
                raise RuleError(f"{dice} needs a face for each die, not {len(faces)}.")
            self._held = faces[::-1]

    def _index(self, sides: int) -> int:
        if self._ask and self._seed is not None:
            self._used.append(sides)
        return int(self._rng.randint(1, sides)) - 1

    def _face(self, die: _Die) -> int:
        _spend(_THROW_WORK)
        if self._thrower:
            self._call_for(1, die)
        if self._replay:
            face = self._replay.popleft()
        elif self._held and (thrown := self._held.pop()) is not None:
            face = thrown
        elif self._by_hand is None:
            face = die.faces[self._index(len(die.faces))]
        elif self._by_hand:
            face = self._by_hand.popleft()
        else:
            wanted = _Die(die.faces).written()
            raise RuleError(f"The dice that were given have run out: a {wanted} is next.")
        if type(face) is not int or face not in die.faces:
            raise RuleError(f"A {_Die(die.faces).written()} has no face {face!r}.")
        if self._ask:
            self._thrown.append(face)
        return face

    def _throws(self, die: _Die) -> list[int]:
        throws = [self._face(die)]
        while len(throws) <= die.depth and throws[-1] in die.triggers:
            throws.append(self._face(die))
        return throws

    def _roll(self, dice: Dice) -> Pool:
        faces: list[int] = []
        if self._direct and (handfuls := dice._handfuls or dice._find_handfuls()):
            bits = self._bits
            for count, shown, sides, width in handfuls:
                while count:
                    if (index := bits(width)) < sides:
                        faces.append(shown[index])
                        count -= 1
            pool = _unfilled(Pool)
            pool.faces, pool.total, pool._dice = tuple(faces), sum(faces, dice._bonus), dice
            return pool
        throws: list[list[int]] = []
        for count, die in dice._groups:
            if self._direct and not die.depth:
                if count > _FEW or faces:
                    _spend(_DIE_WORK * count + 8)
                shown, sides, sign = die.faces, len(die.faces), die.sign
                bits, width = self._bits, sides.bit_length()
                while count:
                    if (index := bits(width)) < sides:
                        faces.append(shown[index] * sign)
                        count -= 1
            elif die.apart:
                return self._roll_apart(dice, faces, throws)
            else:
                self._call_for(0 if die.depth else count, die)  # one that explodes goes alone
                throws += [self._throws(die) for _ in range(count)]
                faces += [sum(thrown) * die.sign for thrown in throws[-count:]]
        total = sum(faces) + dice._bonus
        if self._trace and faces:
            self._trace.roll(str(dice), throws, total)
        return Pool(tuple(faces), total, dice)

    def _roll_apart(self, dice: Dice, faces: list[int], throws: list[list[int]]) -> Pool:
        """The rest of a roll whose pool may grow, after the dice that gave `faces`."""
        each = [die for count, die in dice._groups for _ in range(count)]
        shown = each[: len(faces)]
        for die in each[len(faces) :]:
            for thrown in die.parted(self._throws(die)):
                throws.append(thrown)
                faces.append(sum(thrown) * die.sign)
                shown.append(die)
        pool = _pool(faces, shown, dice._bonus)
        if self._trace:
            self._trace.roll(str(dice), throws, pool.total)
        return pool

    def _total(self, count: int, sides: int) -> int:
        """Roll ordinary dice, where only their sum is wanted."""
        if not self._direct or not 0 <= count <= _FEW:
            return self._roll(_dice(count, sides)).total
        # Drawing until the bits fit gives the faces of `randint`, in a third of the time.
        total, bits, width = count, self._bits, sides.bit_length()
        while count:
            if (index := bits(width)) < sides:
                total += index
                count -= 1
        return total

    def _sum(self, dice: Dice) -> int:
        """The same, for any dice."""
        if not (self._direct and (handfuls := dice._handfuls or dice._find_handfuls())):
            return self._roll(dice).total
        total, bits = dice._bonus, self._bits
        for count, shown, sides, width in handfuls:
            while count:
                if (index := bits(width)) < sides:
                    total += shown[index]
                    count -= 1
        return total

    def _one(self, sides: int) -> int:
        if not self._direct:
            return self._total(1, sides)
        while (index := self._bits(sides.bit_length())) >= sides:
            pass
        return index + 1

    def _pair(self, sides: int) -> tuple[int, ...]:
        """The faces of two ordinary dice, which is the commonest roll of all."""
        if not self._direct:
            return self._roll(_dice(2, sides)).faces
        bits, width = self._bits, sides.bit_length()
        while (first := bits(width)) >= sides:
            pass
        while (second := bits(width)) >= sides:
            pass
        return first + 1, second + 1

    def _reroll(self, pool: Pool, on: Container[int], most: int = _MOST_DICE) -> Pool:
        _spend(len(pool.faces) * _test_work(on))
        faces: list[int] = []
        dice: list[_Die] = []
        for face, die in zip(pool.faces, pool._each_die(), strict=True):
            shown = [face]
            if most > 0 and face in on:
                most -= 1
                throws = die.parted(self._throws(die))
                shown = [sum(thrown) * die.sign for thrown in throws]
                if self._trace:
                    what = f"{die.written()} again, for the {face}"
                    self._trace.roll(what, throws, sum(shown) * die.sign)
            faces += shown
            dice += [die] * len(shown)
        if len(faces) > len(pool.faces):
            return _pool(faces, dice, pool._dice._bonus)
        return Pool(tuple(faces), sum(faces) + pool._dice._bonus, pool._dice)

    def _explode(self, pool: Pool, depth: int, on: Container[int] | None = None) -> Pool:
        _limit_explosions(depth)
        faces = list(pool.faces)
        for place, plain in enumerate(pool._each_die()):
            die = plain.exploding(depth, on)
            if die.depth and (face := faces[place] * die.sign) in die.triggers:
                throws = [face, *self._throws(die._replace(depth=depth - 1))]
                if self._trace:
                    self._trace.roll(f"{_Die(die.faces).written()} explodes", [throws], sum(throws))
                faces[place] = sum(throws) * die.sign
        return Pool(tuple(faces), sum(faces) + pool._dice._bonus, pool._dice)

    def _pick(self, items: Sequence[_T], weights: Sequence[int] | None = None) -> _T:
        return items[self._place(items, weights)]

    def _draw(self, items: Sequence[_T], count: int) -> tuple[_T, ...]:
        if not 0 <= count <= len(items):
            raise RuleError(f"There is no drawing {count} from a list of {len(items)}.")
        left = list(items)
        _spend(len(left) * (1 + count // 256))
        return tuple(left.pop(self._place(left)) for _ in range(count))

    def _place(self, items: Sequence[object], weights: Sequence[int] | None = None) -> int:
        """One die decides, which has a face for each item or for each unit of weight."""
        die = _Die(range(1, _chances(items, weights) + 1))
        face = self._face(die)
        place, rest = (face - 1, 0) if weights is None else (0, face - weights[0])
        while weights and rest > 0:
            place += 1
            rest -= weights[place]
        self._tick()
        if self._trace:
            self._trace.pick(die.written(), face, items[place])
        return place
