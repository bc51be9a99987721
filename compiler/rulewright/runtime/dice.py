"""Dice that are not yet rolled."""

from __future__ import annotations

import re
from collections.abc import Container, Sequence
from dataclasses import dataclass
from functools import lru_cache
from typing import ClassVar, NamedTuple

from rulewright.runtime.arithmetic import _limited
from rulewright.runtime.limits import (
    _LARGEST,
    _MOST_DICE,
    _MOST_EXPLOSIONS,
    _MOST_SIDES,
    RuleError,
    _past_limit,
)
from rulewright.runtime.work import (
    _DIE_WORK,
    _FEW,
    _PART_WORK,
    _spend,
)

_FUDGE = (-1, 0, 1)
_WHOLE = "-?[0-9]{1,19}"
_LISTED = rf"\[{_WHOLE}(?:,{_WHOLE})*\]"
_DICE_TERM = re.compile(
    r"(?P<sign>[-+]?)(?:(?P<how>explode|again)\()?(?:(?P<count>[0-9]{0,9})"
    rf"(?:d(?P<sides>[0-9]{{1,9}}|F|%)|die(?P<faces>{_LISTED}))|digits\((?P<digits>[0-9d+]+)\)"
    r"|(?P<flat>[0-9]{1,19}))(?(how)(?:,depth:(?P<depth>[0-9]{1,9})"
    rf"|,on:(?P<on>{_LISTED}|{_WHOLE}|(?:{_WHOLE})?\.\.(?:{_WHOLE})?)){{0,2}}\))(?=[-+]|$)"
)


class _Digits(tuple[int, ...]):
    """The faces of a die that stands for several, which are read as digits."""

    dice: Dice


class _Die(NamedTuple):
    faces: Sequence[int]  # a range, for an ordinary die
    sign: int = 1
    depth: int = 0  # how many times it may be thrown further
    on: tuple[int, ...] = ()  # the faces that make it so, unless that is the top one alone
    apart: bool = False  # each further throw is a die of its own, and does not add to this one

    @property
    def triggers(self) -> tuple[int, ...]:
        return self.on or (self.faces[-1] if isinstance(self.faces, range) else max(self.faces),)

    def written(self, count: int = 1) -> str:
        if isinstance(self.faces, _Digits):
            if count > 1:
                return (" + " if self.sign > 0 else " - ").join([self.written()] * count)
            shape = f"digits({self.faces.dice})"
        elif isinstance(self.faces, range):
            shape = f"d{len(self.faces)}"
        else:
            shape = "dF" if self.faces == _FUDGE else f"die{list(self.faces)}"
        shape = shape if count == 1 else f"{count}{shape}"
        if not self.depth:
            return shape
        depth = f", depth: {self.depth}" if self.depth < _MOST_EXPLOSIONS else ""
        on = f", on: {_faces_written(self.on)}" if self.on else ""
        return f"{'again' if self.apart else 'explode'}({shape}{depth}{on})"

    def parted(self, throws: list[int]) -> list[list[int]]:
        """Its throws, in a list for each die that they make in the pool."""
        return [[face] for face in throws] if self.apart else [throws]

    def exploding(self, depth: int, on: Container[int] | None, apart: bool = False) -> _Die:
        plain = _Die(self.faces, self.sign)
        _spend(_PART_WORK + (0 if on is None else len(self.faces) * _test_work(on)))
        faces = plain.triggers if on is None else tuple(sorted({f for f in self.faces if f in on}))
        if not (depth and faces):
            return plain
        return _Die(self.faces, self.sign, depth, () if faces == plain.triggers else faces, apart)


def _test_work(faces: Container[int]) -> int:
    """Of asking whether one face is among these."""
    return 2 + len(faces) // 2 if isinstance(faces, tuple) else 2


def _faces_written(faces: tuple[int, ...]) -> str:
    if len(faces) == 1:
        return str(faces[0])
    return f"{faces[0]}..{faces[-1]}" if faces[-1] - faces[0] < len(faces) else str(list(faces))


def _faces_read(text: str) -> Sequence[int]:
    low, dots, high = text.partition("..")
    if dots:
        return range(int(low or -_LARGEST), int(high or _LARGEST) + 1)
    return tuple(map(int, text.strip("[]").split(",")))


# A few dice alike: their number, what each face is worth, their sides, and the bits to draw.
_Handful = tuple[int, Sequence[int], int, int]


@dataclass(frozen=True, repr=False)
class Dice:
    """Dice to roll. `Dice.parse("2d6 + 1")` makes some, and `str()` writes them so."""

    _groups: tuple[tuple[int, _Die], ...] = ()
    _bonus: int = 0
    _handfuls: ClassVar[Sequence[_Handful]] = ()  # once it has been rolled

    @classmethod
    def parse(cls, text: str) -> Dice:
        if not isinstance(text, str):
            raise RuleError(f'Dice are written as a text, like "2d6 + 1", not {text!r}.')
        rest = "".join(text.replace("\u2212", "-").replace("D", "d").replace("df", "dF").split())
        dice = cls()
        while term := _DICE_TERM.match(rest):
            if term["flat"]:
                part = cls((), int(term["flat"]))
            elif term["digits"]:
                part = _digits(cls.parse(term["digits"]))
            elif term["faces"]:
                part = _dice(int(term["count"] or 1), tuple(_faces_read(term["faces"])))
            else:
                sides = term["sides"].replace("%", "100")
                part = _dice(int(term["count"] or 1), _FUDGE if sides == "F" else int(sides))
            if term["how"]:
                depth = int(term["depth"] or _MOST_EXPLOSIONS)
                on = _faces_read(term["on"]) if term["on"] else None
                part = _explode(part, depth, on, apart=term["how"] == "again")
            dice = dice - part if term["sign"] == "-" else dice + part
            if not (rest := rest[term.end() :]):
                return dice
        raise RuleError(f'{text!r} is not dice. Write them like "2d6 + 1".')

    def _find_handfuls(self) -> Sequence[_Handful]:
        """None, unless these are a few dice that don't explode."""
        handfuls = []
        for count, (faces, sign, depth, _, _) in self._groups:
            if depth or count > _FEW or len(self._groups) > 2 or (sign < 0 and len(faces) > _FEW):
                return ()
            shown = faces if sign > 0 else [-face for face in faces]
            handfuls.append((count, shown, len(faces), len(faces).bit_length()))
        object.__setattr__(self, "_handfuls", handfuls)
        return handfuls

    def __add__(self, other: Dice) -> Dice:
        if not other._groups:
            return Dice(self._groups, self._bonus + other._bonus) if other._bonus else self
        groups = list(self._groups)
        _spend(8 * (len(groups) + len(other._groups)))
        for count, die in other._groups:
            if groups and groups[-1][1] == die:
                count += groups.pop()[0]
            groups.append((count, die))
        _limit_dice(sum(count for count, _ in groups))
        return Dice(tuple(groups), self._bonus + other._bonus)

    def __neg__(self) -> Dice:
        groups = tuple((count, die._replace(sign=-die.sign)) for count, die in self._groups)
        _spend(_PART_WORK * len(groups))
        return Dice(groups, -self._bonus)

    def __sub__(self, other: Dice) -> Dice:
        return self + -other

    def __str__(self) -> str:
        _spend(_PART_WORK * len(self._groups))
        terms = [f"{'+' if die.sign > 0 else '-'} {die.written(n)}" for n, die in self._groups]
        if self._bonus or not terms:
            terms.append(f"{'-' if self._bonus < 0 else '+'} {abs(self._bonus)}")
        text = " ".join(terms)
        return text[2:] if text[0] == "+" else f"-{text[2:]}"

    def __repr__(self) -> str:
        return f"Dice.parse({str(self)!r})"


def _limit_dice(count: int) -> None:
    if count > _MOST_DICE:
        raise _past_limit(f"That is {count:,} dice in one pool", _MOST_DICE)


@lru_cache(maxsize=1024)
def _dice(count: int, shape: int | tuple[int, ...], bonus: int = 0) -> Dice:
    """So many dice, each with that many sides or with those faces."""
    faces = range(1, shape + 1) if isinstance(shape, int) else shape
    if count < 0:
        raise RuleError(f"There is no rolling {count} dice.")
    if not faces:
        raise RuleError("A die needs at least one side.")
    if len(faces) > _MOST_SIDES:
        raise _past_limit(f"That die has {len(faces):,} sides", _MOST_SIDES)
    _limit_dice(count)
    return Dice(((count, _Die(faces)),) if count else (), bonus)


@lru_cache(maxsize=256)
def _flat(amount: int) -> Dice:
    return Dice((), amount)


def _sized(count: int, sides: int) -> Dice:
    if sides > _MOST_SIDES:  # before `_dice` takes the length of a range that has none
        raise _past_limit(f"That die has {sides:,} sides", _MOST_SIDES)
    return _dice(count, sides)


@lru_cache(maxsize=256)
def _copies(dice: Dice, times: int) -> Dice:
    if times < 0:
        raise RuleError(f"There is no making {times} copies of {dice}.")
    groups = tuple((count * times, die) for count, die in dice._groups if times)
    return Dice() + Dice(groups, _limited(dice._bonus * times))


def _digits(dice: Dice) -> Dice:
    numbers = [0]
    each = [die for count, die in dice._groups for _ in range(count)]
    if (
        dice._bonus
        or not each
        or any(die != _Die(range(1, len(die.faces[:9]) + 1)) for die in each)
    ):
        raise RuleError(f"Only plain dice of up to 9 sides can be read as digits, not {dice}.")
    for die in each:
        numbers = [10 * number + face for number in numbers for face in die.faces]
        if len(numbers) > _MOST_SIDES or numbers[-1] > _LARGEST:
            raise _past_limit(f"As digits, {dice} has too many sides", _MOST_SIDES)
    _spend(_DIE_WORK * len(numbers))
    faces = _Digits(numbers)
    faces.dice = dice
    return Dice(((1, _Die(faces)),))


def _limit_explosions(depth: int) -> None:
    if depth < 0:
        raise RuleError(f"Dice can't explode {depth} times.")
    if depth > _MOST_EXPLOSIONS:
        raise _past_limit(f"That is {depth:,} explosions deep", _MOST_EXPLOSIONS)


@lru_cache(maxsize=256)
def _explode(dice: Dice, depth: int, on: Container[int] | None = None, apart: bool = False) -> Dice:
    _limit_explosions(depth)
    groups = tuple((count, die.exploding(depth, on, apart)) for count, die in dice._groups)
    return Dice() + Dice(groups, dice._bonus)
