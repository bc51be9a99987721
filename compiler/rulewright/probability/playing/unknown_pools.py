"""Pools and dice that depend on rolls. Any use that has no method here calls for real ones."""

from __future__ import annotations

from collections.abc import Container
from typing import Any, NoReturn, Protocol

from rulewright.probability.ir.spread import TooMuchWork
from rulewright.probability.playing.rolls import (
    MOST_FACES,
    Asked,
    Keeps,
    Rerolls,
    Roll,
    most_dice,
)
from rulewright.probability.playing.unknowns import Path, Unknown, Unsettled, number_of
from rulewright.runtime import Pool

_WORK_ON_SINGLE_DICE = 2_000  # tables of them grow by powers, where a plan takes them as a heap


class Seat(Path, Protocol):
    """What a path has done with its pools."""

    rerolled: set[tuple[Roll, Rerolls]]
    listed: set[Roll]  # whose faces it has read
    counted: set[tuple[Roll, int]] | None  # the single faces, since it came to a loop


class UnknownDice:
    """An unknown number of dice that are alike."""

    __slots__ = ("bonus", "count", "shape")

    def __init__(self, count: Unknown, shape: int | tuple[int, ...], bonus: int) -> None:
        self.count, self.shape, self.bonus = count, shape, bonus

    def settle(self, *given: object) -> NoReturn:
        self.count.settle()

    __getattr__ = __hash__ = __eq__ = __repr__ = __str__ = __add__ = __sub__ = __neg__ = settle


def pool_of(path: Seat, roll: Roll, rerolls: Rerolls = ()) -> Pool:
    known: Pool | None = path.facts.get(roll.leaves.get((rerolls, (), None)))  # type: ignore[call-overload]
    return UnknownPool(path, roll, rerolls, ()) if known is None else known


class UnknownPool(Pool):
    __slots__ = ("_keeps", "_path", "_rerolls", "_roll")

    def __init__(self, path: Seat, roll: Roll, rerolls: Rerolls, keeps: Keeps) -> None:
        self._path, self._roll, self._rerolls, self._keeps = path, roll, rerolls, keeps

    @property
    def most_dice(self) -> int:
        return most_dice(self._roll.dice, self._rerolls)

    def rerolled(self, on: Container[int]) -> Pool:
        """One throw stands for both, so it can't be thrown again twice."""
        if self._keeps or (self._roll, self._rerolls) in self._path.rerolled:
            self.settle()
        self._path.rerolled.add((self._roll, self._rerolls))
        return pool_of(self._path, self._roll, (*self._rerolls, on))

    def settle(self, *given: object) -> NoReturn:
        raise Unsettled(self._roll.leaf(Asked(self._rerolls, (), None)))

    def _number(self, what: Any = "total") -> Any:
        return number_of(self._path, self._roll.leaf(Asked(self._rerolls, self._keeps, what)))

    def _decided(self, what: str) -> Any:
        term = self._roll.leaf(Asked(self._rerolls, self._keeps, what))
        return self._path.decide(term) if (known := self._path.facts.get(term)) is None else known

    def _faces(self) -> tuple[Any, ...]:
        roll = self._roll
        if self._keeps or roll.count or any(die.apart for _, die in roll.dice._groups):
            self.settle()
        if (size := self.most_dice) > MOST_FACES:
            raise TooMuchWork
        self._path.listed.add(roll)
        budget = self._path.tables.budget
        budget.left = min(budget.left, _WORK_ON_SINGLE_DICE)
        return tuple(map(self._number, range(size)))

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

    def _count(self, wanted: Any) -> Any:
        is_one = type(wanted) is tuple and len(wanted) == 1
        return self._showing(*wanted) if is_one else self._number(wanted)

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
        return UnknownPool(self._path, self._roll, self._rerolls, (*self._keeps, (name, count)))


class JoinedPools(Pool):
    __slots__ = ("_first", "_second")

    def __init__(self, first: UnknownPool, second: UnknownPool) -> None:
        self._first, self._second = first, second

    def settle(self, *given: object) -> NoReturn:
        self._first.settle()

    def _count(self, wanted: Container[int]) -> Any:
        return self._first._count(wanted) + self._second._count(wanted)

    def _showing(self, face: int) -> Any:
        return self._count((face,))

    total = property(lambda self: self._first.total + self._second.total)
    faces = property(lambda self: self._first.faces + self._second.faces)
    _dice = property(settle)
    __hash__ = __eq__ = settle
