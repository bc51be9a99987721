"""The table at which rules are played: its dice, its players' choices and its trace."""

from __future__ import annotations

import json
import random
from collections import deque
from collections.abc import Callable, Container, Iterable, Iterator, Mapping, Sequence
from typing import Any

from rulewright.runtime.board import _Board
from rulewright.runtime.choices import ChoiceNeeded, _Advice, _Choice, _is_as_saved, _offered
from rulewright.runtime.dice import Dice, Pool, _dice, _Die, _limit_explosions, _test_work
from rulewright.runtime.limits import _MOST_DICE, _MOST_STEPS, RuleError, _past_limit
from rulewright.runtime.pools import _chances, _pool
from rulewright.runtime.records import _FORMAT, _read_saved
from rulewright.runtime.story import _Story
from rulewright.runtime.trace import TraceLine, _Trace
from rulewright.runtime.words import _plain
from rulewright.runtime.work import (
    _DIE_WORK,
    _FEW,
    _PART_WORK,
    _T,
    _THROW_WORK,
    _scanned,
    _spend,
)

_FOREIGN_CHOICE = "This choice was saved from another rule, or other arguments."


class Table:
    """Carries the dice, the choices and the trace through any number of rules.

    The dice come from `seed`, from your own `rng`, or from `dice`, the faces as thrown by hand.
    `choose` is called with each choice (`name`, `by`, `options`, `default`, `prompt`) and returns
    an option. With `ask`, a choice raises `ChoiceNeeded`. With neither, it takes its default.
    `throw` is called with the `Dice` of each roll, and returns their faces, or None to have them
    rolled. With `story`, the table keeps what the rules say and show.
    """

    __slots__ = (
        "_answers", "_ask", "_bits", "_board", "_by_hand", "_chooser", "_direct", "_held", "_open",
        "_referee", "_replay", "_resumed", "_rng", "_seed", "_steps", "_story", "_thrower",
        "_thrown", "_trace", "_used", "_watched",
    )  # fmt: skip

    def _lay(self) -> None:
        """As a table that is given nothing."""
        self._seed: int | str | None = None
        self._rng: Any = random
        self._bits: Callable[[int], int] = random.getrandbits
        self._by_hand: deque[int] | None = None
        self._trace: _Trace | None = None
        self._story: _Story | None = None
        self._board: _Board | None = None
        self._referee: Any = None  # during an encounter
        self._watched: _Board | None = None  # where suggestions are worked out, the real board
        self._thrower: Callable[[Dice], Iterable[int] | None] | None = None
        self._held: list[int | None] = []  # what `throw` gave for the dice to come, last first
        self._chooser: Callable[[_Choice], object] | None = None
        self._ask = False
        self._steps = 0
        self._direct = True  # a roll may take bits straight from the generator, and record nothing
        # For `ask`: what this call has thrown and answered, and what a resumed one must replay.
        self._thrown: list[int] = []
        self._answers: list[list[Any]] = []
        self._used: list[int] = []
        self._replay: deque[int] | None = None
        self._resumed: deque[list[Any]] | None = None
        self._open: tuple[str, str | None, object] | None = None  # name, offer and answer

    def __init__(
        self,
        *,
        seed: int | str | None = None,
        rng: random.Random | None = None,
        dice: Iterable[int] | None = None,
        trace: bool = False,
        choose: Callable[[_Choice], object] | None = None,
        ask: bool = False,
        story: bool = False,
        throw: Callable[[Dice], Iterable[int] | None] | None = None,
    ) -> None:
        if (seed is not None) + (rng is not None) + (dice is not None) > 1:
            raise RuleError("A table takes its dice from one of seed=, rng= and dice=.")
        if not isinstance(seed, int | str | None):
            raise RuleError(f"A seed is a whole number or a text, not {seed!r}.")
        if rng is not None and not hasattr(rng, "randint"):
            raise RuleError(f"rng= takes a random.Random, not {rng!r}.")
        if dice is not None and not hasattr(dice, "__iter__"):
            raise RuleError(f"dice= takes a list of faces, not {dice!r}.")
        if choose and not isinstance(choose, Callable):  # type: ignore[arg-type]
            raise RuleError(f"choose= takes a function of the choice, not {choose!r}.")
        self._lay()
        self._seed, self._chooser, self._ask, self._thrower = seed, choose, ask, throw
        self._rng = rng or (random if seed is None else random.Random(seed))
        self._bits = getattr(self._rng, "getrandbits", random.getrandbits)
        self._by_hand = None if dice is None else deque(dice)
        self._trace = _Trace() if trace else None
        if story:
            self._story, self._board = _Story(), _Board()
        ordinary = rng is None or type(rng) is random.Random
        self._direct = ordinary and dice is None and not (trace or ask or throw)

    @property
    def trace(self) -> list[TraceLine]:
        """What has happened so far, if the table was made with `trace=True`."""
        return self._trace.lines if self._trace else []

    @property
    def story(self) -> list[str]:
        """What the rules have said so far, if the table was made with `story=True`."""
        return self._story.lines if self._story else []

    @property
    def board(self) -> list[Any]:
        """The values that the rules last showed."""
        return list(self._board.values) if self._board else []

    @classmethod
    def resume(cls, saved: str | Mapping[str, Any], answer: object, **options: Any) -> Table:
        """A table that replays a rule up to its open choice, answers it, and goes on.

        It keeps the first table's seed, unused `dice` and `trace`, unless `options` give others.
        """
        document = _read_saved(saved, "choice")
        try:
            faces = [int(face) for face in document["faces"]]
            answers = [[str(name), place, given] for name, place, given in document["answers"]]
            open_choice = str(document["choice"]), document.get("offer"), answer
            own_dice = not options.keys() & {"seed", "rng", "dice"}
            kept = {key: document.get(key) for key in ("seed", "dice") if own_dice}
            kept.update((key, bool(document.get(key))) for key in ("trace", "story"))
            table = cls(**{**kept, "ask": True, **options})
            for sides in document.get("drawn", ()) if own_dice else ():
                table._index(int(sides))
        except (KeyError, TypeError, ValueError, OverflowError) as error:
            raise RuleError(f"This is not a saved choice: {error!r}.") from None
        table._replay, table._resumed = deque(faces), deque(answers)
        table._open, table._direct = open_choice, False
        return table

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

    def _one_by_one(self, items: Iterable[_T]) -> Iterator[_T]:
        for item in items:
            self._tick()
            yield item

    def _quietly(self, work: Callable[..., _T], *arguments: object) -> _T:
        heard, self._trace, self._story = (self._trace, self._story), None, None
        try:
            return work(self, *arguments)
        finally:
            self._trace, self._story = heard

    def _on_board(self, kind: type[_T]) -> tuple[_T, ...]:
        values = self._watched.values if self._watched else ()
        return tuple([value for value in values if isinstance(value, kind)])

    def _call_for(self, count: int, die: _Die) -> None:
        """Have `throw` give the faces of the next few dice, unless they are known."""
        if self._thrower and count and not (self._held or self._replay or self._by_hand):
            dice = Dice(((count, _Die(die.faces)),))
            given = self._thrower(dice)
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
        if self._direct and len(dice._groups) == 1:
            count, (faces, sign, depth, _, _) = dice._groups[0]
            if count <= _FEW and not depth:
                total, bits, sides = 0, self._bits, len(faces)
                width = sides.bit_length()
                while count:
                    if (index := bits(width)) < sides:
                        total += faces[index]
                        count -= 1
                return sign * total + dice._bonus
        return self._roll(dice).total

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

    def _choose(
        self,
        name: str,
        by: object,
        options: Sequence[_T],
        default: _T,
        prompt: Callable[[], str] | str,
        advice: _Advice | None = None,
    ) -> _T:
        is_heard = self._referee or self._open or self._chooser or self._ask or self._trace
        if not is_heard and options and options[0] is default:
            return default
        if options and not options[1:2]:  # a range may be too long for `len`
            return options[0]
        if default not in (_scanned(options) if type(options) is tuple else options):
            if not options:
                raise RuleError(f"There is nothing to choose from for {name}.")
            raise RuleError(f"The default for {name} is not among its options.")
        answer = default
        if self._referee:
            answer = self._referee.decide(self, name, by, options, default, prompt, advice)
        elif self._open or self._chooser or self._ask:
            answer = options[self._answer(_offered(name, by, options, default, prompt))]
        if self._trace:
            self._trace.choice(name, by, answer)
        return answer

    def _answer(self, choice: _Choice) -> int:
        if self._resumed:
            name, place, given = self._resumed.popleft()
            in_range = name == choice.name and place in range(len(choice.options))
            if not in_range or not _is_as_saved(_plain(choice.options[place]), given):
                raise RuleError(_FOREIGN_CHOICE)
        elif self._open:
            (name, offer, given), self._open = self._open, None
            if name != choice.name or self._replay or offer not in (None, choice.offer):
                raise RuleError(_FOREIGN_CHOICE)
            place = choice.place_of(given)
        elif self._chooser:
            place = choice.place_of(self._chooser(choice))
        else:
            raise ChoiceNeeded(*choice, self._saved(choice))
        if self._ask:
            self._answers.append([choice.name, place, _plain(choice.options[place])])
        return int(place)

    def _end(self, result: _T) -> _T:
        """The result of a call from outside, unless it never came to the choice that was saved."""
        if self._open:
            raise RuleError(_FOREIGN_CHOICE)
        return result

    def _saved(self, choice: _Choice) -> str:
        saved = {"format": _FORMAT, "choice": choice.name, "faces": self._thrown}
        saved.update(offer=choice.offer, answers=self._answers, trace=self._trace is not None)
        if self._story:
            saved.update(story=True)
        if self._seed is not None:
            saved.update(seed=self._seed, drawn=self._used)
        if self._by_hand is not None:
            saved.update(dice=list(self._by_hand))
        return json.dumps(saved)


def _begin(table: Table | None, *arguments: object) -> Table:
    """The table for one call from outside."""
    if not isinstance(table, Table):
        if table is not None:
            raise RuleError("table= takes this module's Table, such as Table(rng=...).")
        table = Table.__new__(Table)
        table._lay()
        return table
    table._steps = 0
    if not table._direct:
        table._thrown, table._answers = [], []
        if table._trace:
            table._trace.introduce(*arguments)
    return table


class _Aside(Table):
    """Its steps are paid for as work, a few at a time, by whichever call is under way."""

    __slots__ = ()

    def _overrun(self) -> None:
        _spend(12 * (self._steps - _MOST_STEPS + _FEW))
        self._steps = _MOST_STEPS - _FEW


def _aside() -> Table:
    """A table for work that needs no dice, and leaves no trace."""
    _spend(_PART_WORK)
    table = _Aside.__new__(_Aside)
    table._steps = _MOST_STEPS - _FEW
    table._trace = table._story = table._board = None
    return table


def _alone(work: Callable[[Table], _T]) -> _T:
    return work(_aside())
