"""The table at which rules are played: its dice, its players' choices and its trace."""

from __future__ import annotations

import json
import random
from collections import deque
from collections.abc import Callable, Iterable, Mapping, Sequence
from typing import Any

from rulewright.runtime.choices import ChoiceNeeded, _Advice, _Choice, _is_as_saved, _offered
from rulewright.runtime.dice import Dice
from rulewright.runtime.limits import _MOST_STEPS, RuleError
from rulewright.runtime.saving import _FORMAT, _read_saved
from rulewright.runtime.story import _Board, _Story
from rulewright.runtime.throwing import _Thrower
from rulewright.runtime.trace import TraceLine, _Trace
from rulewright.runtime.words import _plain
from rulewright.runtime.work import (
    _FEW,
    _PART_WORK,
    _T,
    _scanned,
    _spend,
)

_FOREIGN_CHOICE = "This choice was saved from another rule, or other arguments."


class Table(_Thrower):
    """Carries the dice, the choices and the trace through any number of rules.

    The dice come from `seed`, from your own `rng`, or from `dice`, the faces as thrown by hand.
    `choose` is called with each choice (`name`, `by`, `options`, `default`, `prompt`) and returns
    an option. With `ask`, a choice raises `ChoiceNeeded`. With neither, it takes its default.
    `throw` is called with the `Dice` of each roll, and returns their faces, or None to have them
    rolled. With `story`, the table keeps what the rules say and show.
    """

    __slots__ = (
        "_answers", "_board", "_chooser", "_lent", "_open", "_referee", "_resumed", "_story",
        "_unasked", "_watched",
    )  # fmt: skip

    def _lay(self) -> None:
        """As a table that is given nothing."""
        self._seed = None
        self._rng = random
        self._bits = random.getrandbits
        self._by_hand = None
        self._trace = None
        self._story: _Story | None = None
        self._board: _Board | None = None
        self._referee: Any = None  # during an encounter
        self._watched: _Board | None = None  # where suggestions are worked out, the real board
        self._thrower = None
        self._held = []
        self._chooser: Callable[[_Choice], object] | None = None
        self._ask = False
        self._unasked = True  # each choice takes its default, and nobody hears of it
        self._lent = False  # to a call that brought no table
        self._steps = 0
        self._direct = True
        # For `ask`: what this call has thrown and answered, and what a resumed one must replay.
        self._thrown = []
        self._answers: list[list[Any]] = []
        self._used = []
        self._replay = None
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
        self._unasked = type(self) is Table and not (trace or ask or choose)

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
        table._open, table._direct, table._unasked = open_choice, False, False
        return table

    def _quietly(self, work: Callable[..., _T], *arguments: object) -> _T:
        heard, self._trace, self._story = (self._trace, self._story), None, None
        try:
            return work(self, *arguments)
        finally:
            self._trace, self._story = heard

    def _on_board(self, kind: type[_T]) -> tuple[_T, ...]:
        values = self._watched.values if self._watched else ()
        return tuple([value for value in values if isinstance(value, kind)])

    def _choose(
        self,
        name: str,
        by: object,
        options: Sequence[_T],
        default: _T,
        prompt: Callable[[], str] | str,
        advice: _Advice | None = None,
    ) -> _T:
        if self._unasked and options and options[0] is default:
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
        if self._lent and self._unasked:
            _SPARE_TABLES.append(self)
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


_SPARE_TABLES: list[Table] = []  # each is lent to one call at a time


def _spare_table() -> Table:
    try:
        table = _SPARE_TABLES.pop()
    except IndexError:
        table = Table.__new__(Table)
        table._lay()
        table._lent = True
    table._steps, table._bits = 0, random.getrandbits
    return table


def _begin(table: Table | None, *arguments: object) -> Table:
    """The table for one call from outside."""
    if table is None:
        return _spare_table()
    if not isinstance(table, Table):
        raise RuleError("table= takes this module's Table, such as Table(rng=...).")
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
