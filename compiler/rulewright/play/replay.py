"""Plays a fight from its start through its moves, and stops at the first open question.

Nothing waits on a player inside a rule, so this needs no thread, and `undo` is a shorter list.
"""

from __future__ import annotations

import re
from collections import deque
from collections.abc import Callable, Iterator, Mapping, Sequence
from typing import Any, NamedTuple, TypeVar

from rulewright.play.corrections import corrected
from rulewright.play.encounter import Encounter, Mistake
from rulewright.play.moves import Always, Answer, Ask, Correction, Handover, Move, Throw
from rulewright.play.occasions import Occasions
from rulewright.play.status import Status
from rulewright.runtime import Dice, RuleError, Table, _Record, _show
from rulewright.runtime.choices import _Advice, _offered
from rulewright.runtime.encounters import _as_list, _Labelled, _Referee
from rulewright.runtime.story import _tellings

_T = TypeVar("_T")

EVERYONE = "all"


class Question(NamedTuple):
    """A choice to make, or with `faces` dice to throw."""

    name: str  # the choice's, or the dice as they are written
    by: str
    side: str | None
    prompt: str
    options: Sequence[str] = ()
    suggestion: int = 0  # its place among the options
    first: int = 1  # the number to type for the first option: 0 where they stand for 0, 1, 2…
    dice: int = 0  # how many
    faces: Sequence[int] = ()  # that each of them has

    @property
    def is_numeric(self) -> bool:
        """Whether a number that is typed means an option itself, and not its place in the list."""
        return any(label.lstrip("-+").isdecimal() for label in self.options)


class Mark(NamedTuple):
    """How far a fight had got."""

    story: int
    trace: int


class _Open(Exception):
    def __init__(self, question: Question) -> None:
        self.question = question


class Replay(_Referee):
    """Raises `Mistake` if the moves don't fit the fight."""

    def __init__(
        self,
        encounter: Encounter,
        seed: int,
        start: Handover,
        departures: Mapping[int, int],
        moves: Sequence[Move],
    ) -> None:
        super().__init__()
        self.encounter = encounter
        self.control = start
        self.standing: dict[tuple[str, str], str | None] = {}
        self.turned_on: set[tuple[str, str | None]] = set()
        self.statuses: list[tuple[int, Status]] = []  # with how many lines come before each
        self.turns = [Mark(0, 0)]  # where each began
        self.told_after: list[int] = []  # for each line of the story, how much trace came first
        # By each choice's place in the trace: its label, or None if it passed unasked and idle.
        self.answers: dict[int, str | None] = {}
        self.pauses = 0
        self.is_between_turns = False
        self.question: Question | None = None
        self.offer: tuple[object, Sequence[object]] = None, ()  # of the latest choice
        self.winner: str | None = None
        self.failure: RuleError | None = None
        self.pending = [move for move in moves if isinstance(move, Correction)]
        self._moves = deque(move for move in moves if not isinstance(move, Correction))
        self._departures, self._choices = departures, 0
        self._told_at_pause = -1
        self.table = table = Table(seed=seed, trace=True, story=True, throw=self._throw)
        table._trace = self._occasions = Occasions()
        assert table._story
        table._story.listener = lambda: self.told_after.append(len(table.trace))
        try:
            self.winner = encounter.run(table, self)
        except _Open as stop:
            self.question = stop.question
        except RuleError as error:
            self.failure = error
        if any(isinstance(move, Answer | Throw) for move in self._moves):
            raise Mistake("The record goes on past the end of the fight.")
        self.is_between_turns = self._told_at_pause == len(table.story)

    def steps(self, start: int, end: int) -> Iterator[tuple[int, str]]:
        """Part of the trace, with answers as players see them, and no interruption that passed."""
        trace = self.table.trace
        for at in range(start, end):
            line = trace[at]
            if at not in self.answers:
                if line.kind != "step" or self.answers.get(at + 1, "") is not None:
                    yield at, str(line)
            elif (label := self.answers[at]) is not None:
                yield at, re.sub(r"^(.*?\)|[^(:]*): .*", r"\1: ", str(line)) + label

    def show(self, shown: _T, correctable: bool) -> _T:
        if correctable:
            shown = self.pause(shown)
        rounds = self.rounds
        super().show(shown, correctable)
        lines = len(self.table.story)
        if self.statuses and self.statuses[-1][0] == lines and self.rounds == rounds:
            self.statuses.pop()  # the values are shown one by one
        self.statuses.append((lines, Status.of(self.encounter, self)))
        self._begin_turn()
        self.table._steps = 0
        return shown

    def pause(self, shown: Any) -> Any:
        self._begin_turn()
        values = {value.name: place for place, value in enumerate(_as_list(shown))}
        changed = list(_as_list(shown))
        for move in list(self.pending):
            if move.pause <= self.pauses and move.name in values:
                self.pending.remove(move)
                changed[values[move.name]] = self._correct(changed[values[move.name]], move.words)
        self.pauses += 1
        self._told_at_pause = len(self.table.story)
        return super().pause(tuple(changed) if isinstance(shown, tuple) else changed[0])

    def _correct(self, value: _Record, words: str) -> _Record:
        assert self.table._story
        try:
            new = corrected(self.encounter, value, words)
        except Mistake as mistake:  # the turn in between has made it impossible
            self.table._story.say(f"The game master's correction is dropped. {mistake}")
            return value
        told = "; ".join(_tellings("", value, new, True)) or f"{value.name} {words}"
        self.table._story.say(f"The game master corrects the board: {told}.")
        return new

    def _begin_turn(self) -> None:
        self.turns.append(Mark(len(self.table.story), len(self.table.trace)))

    def decide(
        self,
        table: Table,
        name: str,
        by: object,
        options: Sequence[_T],
        default: _T,
        prompt: Callable[[], str] | str,
        advice: _Advice | None,
    ) -> _T:
        words, suggestion, unasked = self.advised(options, default, advice)
        self._choices += 1
        if self._departures.get(self._choices, len(options)) < len(options):
            suggestion = options[self._departures[self._choices]]
        choice = _Labelled(*_offered(name, by, options, suggestion, prompt))
        choice.words, self.offer = words, (by, options)
        place = self._answer(choice, isinstance(options, range) and options[0] == 0, unasked)
        if table._trace and place is None and suggestion == default:
            self.answers[len(table.trace)] = None
        elif table._trace:
            taken = options.index(suggestion) if place is None else place
            self.answers[len(table.trace)] = choice.labels[taken]
        return suggestion if place is None else options[place]

    def _answer(self, choice: _Labelled, from_0: bool, unasked: bool) -> int | None:
        """The place of the option, or None where it goes unasked."""
        name, labels, suggested = choice.name, choice.labels, choice.options.index(choice.default)
        side, who = self.side_of(choice.by), "" if choice.by is None else _show(choice.by)
        question = Question(name, who, side, choice.prompt, labels, suggested, int(not from_0))
        while True:
            if unasked and self.turned_on.isdisjoint({(name, who), (name, None)}):
                return None
            if EVERYONE in self.control.auto or side in self.control.auto:
                return suggested
            if (name, who) in self.standing and (label := self.standing[name, who]) in (
                None,
                *labels,
            ):
                return suggested if label is None else labels.index(label)
            if (move := self._next(question)) is not None:
                if not isinstance(move, Answer) or move.choice != name or move.label not in labels:
                    raise Mistake(f"The record has no answer that fits {name}.")
                fits = labels[move.place : move.place + 1] == [move.label]
                return move.place if fits else labels.index(move.label)

    def _throw(self, dice: Dice) -> list[int] | None:
        while self.control.own_dice:
            ((count, die),) = dice._groups
            occasion = self._occasions.of_throw()
            question = Question(str(dice), "", None, occasion, dice=count, faces=die.faces)
            if (move := self._next(question)) is not None:
                if not isinstance(move, Throw):
                    raise Mistake(f"The record has no throw of {dice}.")
                return move.faces
        return None

    def _next(self, question: Question) -> Answer | Throw | None:
        """The answer, or None after a move that may have changed whether to ask."""
        if not self._moves:
            raise _Open(question)
        move = self._moves.popleft()
        if isinstance(move, Answer | Throw):
            self._told_at_pause = -1
            return move
        if isinstance(move, Always):
            self._told_at_pause = -1
            self.standing[move.choice, move.by] = move.label
        elif isinstance(move, Ask):
            self.turned_on.add((move.choice, move.by))
            for choice, by in list(self.standing):
                if choice == move.choice and move.by in (None, by):
                    del self.standing[choice, by]
        else:
            self.control = move
        return None
