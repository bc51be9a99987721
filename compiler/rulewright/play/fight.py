"""A fight as a value. Each move gives a new one, or raises `Mistake` and changes nothing."""

from __future__ import annotations

import re
from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass, replace
from functools import cached_property
from typing import Any, Self

from rulewright import model
from rulewright.caching import NO_CACHE, Cache
from rulewright.describe.english import series
from rulewright.diagnostics import Diagnostic, did_you_mean
from rulewright.pipeline import Compiled, compile_source
from rulewright.play import corrections, saves
from rulewright.play.encounter import Encounter, Mistake
from rulewright.play.moves import Always, Answer, Ask, Correction, Handover, Move, Throw
from rulewright.play.replay import EVERYONE, Question, Replay
from rulewright.play.status import Status
from rulewright.runtime.choices import _answer_key
from rulewright.runtime.labels import _label_key

_OTHER_WORDS = {"true": "yes", "false": "no", "none": "nothing"}
_FUDGE_FACES = {"+": "1", "-": "-1"}
_MOST_LISTED = 20


@dataclass(frozen=True)
class Fight:
    encounter: Encounter
    record: saves.Record

    @classmethod
    def start(
        cls,
        compiled: Compiled,
        name: str,
        seed: int,
        auto: Iterable[str] = (),
        own_dice: bool = False,
        departures: Mapping[int, int] | None = None,
    ) -> Self:
        """`auto` has the sides that take every suggestion, or `all`.

        `departures` has the place of the option to suggest, by the number of the choice, from 1.
        """
        encounter = Encounter.named(compiled.program, name)
        control = Handover(_sides(encounter, auto), own_dice)
        sources = saves.Sources.of(compiled)
        record = saves.Record(sources, encounter.key, seed, control, dict(departures or {}), ())
        return cls(encounter, record)

    @classmethod
    def load(cls, saved: str | bytes, cache: Cache = NO_CACHE) -> Self:
        """From `save`, with the rules as they were then. May raise `CompileError`."""
        record = saves.read(saved)
        compiled = compile_source(record.sources.src, record.sources.as_files(), cache)
        return cls(Encounter.named(compiled.program, record.encounter), record)._played()

    def save(self) -> str:
        return saves.written(self.record, self.log)

    # What there is to see

    @cached_property
    def _state(self) -> Replay:
        record = self.record
        return Replay(self.encounter, record.seed, record.control, record.departures, record.moves)

    @property
    def seed(self) -> int:
        return self.record.seed

    @property
    def question(self) -> Question | None:
        """None once it is over."""
        return self._state.question

    @property
    def offer(self) -> tuple[object, Sequence[object]]:
        """The values behind an open choice: whose it is, and its options."""
        return self._state.offer

    @property
    def winner(self) -> str | None:
        return self._state.winner

    @property
    def failure(self) -> Diagnostic | None:
        """Of a rule, which stops the fight until something is undone."""
        error = self._state.failure
        return None if error is None else self.encounter.failure(error)

    @property
    def log(self) -> list[str]:
        return self._state.table.story

    @property
    def status(self) -> Status:
        return Status.of(self.encounter, self._state)

    @property
    def rounds(self) -> list[tuple[int, Status]]:
        """The status as each round began, with the number of lines of the log before it."""
        return self._state.statuses

    @property
    def pending(self) -> list[str]:
        """The corrections that wait for the end of this turn."""
        return [f"{move.name} {move.words}" for move in self._state.pending]

    @property
    def auto(self) -> list[str]:
        return self._state.control.auto

    @property
    def own_dice(self) -> bool:
        return self._state.control.own_dice

    @property
    def interruptions(self) -> list[str]:
        """The choices that are never asked until a player turns them on."""
        return [name for name, unasked in self._choices.items() if unasked]

    def why(self, back: int = 1) -> list[str]:
        """The rules' steps in the last turn in which something happened, or an earlier one."""
        state, story, trace = self._state, self.log, self._state.table.trace
        marks = [*state.turns, (len(story), len(trace))]
        turns = [(a, b) for a, b in zip(marks, marks[1:], strict=False) if a[1] < b[1]]
        told = [(a, b) for a, b in turns if a[0] < b[0]] or turns
        if not 1 <= back <= len(told):
            return []
        (first_line, first_step), (last_line, last_step) = told[-back]
        lines = [(state.told_after[at], 0, f"> {story[at]}") for at in range(first_line, last_line)]
        lines += [(at, 1, text) for at, text in state.steps(first_step, last_step)]
        return [text for *_, text in sorted(lines, key=lambda line: line[:2])]

    def result(self) -> dict[str, Any]:
        board = self.status.board()
        return {"winner": self.winner, "seed": self.seed, "log": self.log, "board": board}

    def view(self) -> dict[str, Any]:
        """All that a page shows of it, as plain JSON."""
        question, failure = self.question, self.failure
        return self.result() | {
            "name": self.encounter.name,
            "sides": self.encounter.sides,
            "auto": self.auto,
            "own_dice": self.own_dice,
            "question": question
            and question._asdict() | {"options": [*question.options], "faces": [*question.faces]},
            "failure": failure and failure.to_json(),
            "status": self.status.table(),
            "rounds": [{"line": line, "status": status.table()} for line, status in self.rounds],
            "pending": self.pending,
            "standing": [[*asked, label] for asked, label in self._state.standing.items()],
            "interruptions": self.interruptions,
            "turned_on": sorted(map(list, self._state.turned_on), key=str),
            "can_undo": any(not isinstance(move, Ask) for move in self.record.moves),
        }

    # What can be done

    def answer(self, words: str = "") -> Self:
        """A label, its start or its number; or the faces thrown. Nothing takes the suggestion."""
        question, words = self._open(), words.strip()
        if question.faces:
            return self._after(Throw(_faces(question, words) if words else None))
        return self.pick(_place(question, words) if words else question.suggestion)

    def pick(self, place: int) -> Self:
        """The option at that place, from 0."""
        question = self._open()
        if place not in range(len(question.options)):
            raise Mistake(f"There is no such option. {_offer(question)}")
        return self._after(Answer(question.name, place, question.options[place]))

    def always(self, words: str = "") -> Self:
        """Answer so whenever this fighter is offered it. Nothing means whatever is suggested."""
        question = self._open()
        if question.faces:
            return self.hand_over(self.auto, own_dice=False)
        label = question.options[_place(question, words)] if words.strip() else None
        return self._after(Always(question.name, question.by, label))

    def ask(self, choice: str, by: str | None = None) -> Self:
        """Ask one fighter, or everyone, a choice that goes unasked or has a standing answer."""
        question = self._open()
        if by is not None and by != question.by:
            by = self._fighter(by, whole=True)[0].name
        return self._after(Ask(self.choice_named(choice)[0], by))

    def is_game_masters(self, choice: str) -> bool:
        """Whether no fighter makes it."""
        made = (code for code in self.encounter.code if isinstance(code, model.Choose))
        return not any(code.by for code in made if code.name == choice)

    def choice_named(self, words: str) -> tuple[str, str]:
        """The choice whose name the words begin with, and the rest of them."""
        names = {_label_key(name): name for name in self._choices}
        for head, rest in corrections.splits(words):
            if _label_key(head) in names:
                return names[_label_key(head)], rest
        hint = did_you_mean(words, self._choices) or ""
        raise Mistake(f"There is no choice `{words}`. {hint}".strip())

    def hand_over(self, auto: Iterable[str], own_dice: bool | None = None) -> Self:
        """From here on, these sides play themselves."""
        own_dice = self.own_dice if own_dice is None else own_dice
        control = Handover(_sides(self.encounter, auto), own_dice)
        is_idle = self.question is None or control == self._state.control
        return self if is_idle else self._after(control)

    def correct(self, words: str) -> Self:
        """Change the board, as in `Ann loses 5 health`: now, or in mid-turn when the turn ends."""
        self._open()
        state = self._state
        value, rest = self._fighter(words)
        if not self.encounter.can_be_corrected:
            raise Mistake("These rules have no `pause` at which the board could be corrected.")
        for earlier in state.pending:
            if earlier.name == value.name:
                value = corrections.corrected(self.encounter, value, earlier.words)
        corrections.corrected(self.encounter, value, rest)
        return self._after(Correction(value.name, rest, state.pauses - state.is_between_turns))

    def undo(self, count: int = 1) -> Self:
        """Take back that many answers or corrections, or all that there are."""
        moves = self.record.moves
        places = [place for place, move in enumerate(moves) if not isinstance(move, Ask)]
        if not places or count < 1:
            raise Mistake("There is nothing to undo.")
        cut = places[-min(count, len(places))]
        return self._with_moves(*moves[:cut], *(m for m in moves[cut:] if isinstance(m, Ask)))

    def is_about_a_fighter(self, words: str) -> bool:
        found = corrections.subject(words, self._state.values)
        return bool(found and found[1])

    def _after(self, move: Move) -> Self:
        return self._with_moves(*self.record.moves, move)

    def _with_moves(self, *moves: Move) -> Self:
        return replace(self, record=self.record._replace(moves=moves))._played()

    def _played(self) -> Self:
        """So that a move that does not fit is refused at once."""
        _ = self._state
        return self

    def _open(self) -> Question:
        if self.question is None:
            raise Mistake("The fight is over.")
        return self.question

    def _fighter(self, words: str, whole: bool = False) -> tuple[Any, str]:
        found = corrections.subject(words, self._state.values)
        if found is None or (whole and found[1]):
            names = series([value.name for value in self._state.values])
            raise Mistake(f"Name someone on the board: {names}.")
        return found

    @property
    def _choices(self) -> dict[str, bool]:
        """Each choice's name, and whether it always goes unasked."""
        found: dict[str, bool] = {}
        for code in self.encounter.code:
            if isinstance(code, model.Choose):
                test = code.advice and code.advice.unasked
                unasked = isinstance(test, model.Literal) and test.value is True
                found[code.name] = found.get(code.name, False) or unasked
        return found


def _sides(encounter: Encounter, given: Iterable[str]) -> list[str]:
    known = {_label_key(side): side for side in [*encounter.sides, EVERYONE]}
    sides = []
    for side in given:
        if _label_key(side) not in known:
            raise Mistake(f"There is no side `{side}`. It could be {series([*known.values()])}.")
        sides.append(known[_label_key(side)])
    return sides


def _place(question: Question, words: str) -> int:
    keys, wanted = [_answer_key(label) for label in question.options], _answer_key(words)
    for key in (wanted, _OTHER_WORDS.get(wanted)):
        if key in keys:
            return keys.index(key)
    if wanted.isdecimal():
        place = int(wanted) - question.first if len(wanted) < 9 else -1
        if not question.is_numeric and place in range(len(keys)):
            return place
    elif wanted:
        starts = [place for place, key in enumerate(keys) if key.startswith(wanted)]
        alike = starts or [
            place for place, key in enumerate(keys) if wanted in key[1:] and wanted[2:]
        ]
        if len(alike) == 1:
            return alike[0]
        if alike:
            raise Mistake(f"`{words}` could be {series([question.options[at] for at in alike])}.")
    raise Mistake(f"`{words}` is no answer here. {_offer(question)}")


def _offer(question: Question) -> str:
    options: Sequence[str] = question.options
    if len(options) > _MOST_LISTED:
        options = [*options[: _MOST_LISTED - 2], "…", options[-1]]
    return f"It could be {series(options)}."


def _faces(question: Question, words: str) -> list[int]:
    typed = words.replace("\u2212", "-").replace(",", " ").split()
    if -1 in question.faces and re.fullmatch(r"[-+0]+", "".join(typed)):
        typed = [_FUDGE_FACES.get(sign, sign) for sign in "".join(typed)]
    if len(typed) != question.dice:
        wanted = "one face" if question.dice == 1 else f"{question.dice} faces, one for each die"
        raise Mistake(f"{question.name} needs {wanted}.")
    faces = [int(face) if re.fullmatch(r"[-+]?[0-9]{1,18}", face) else None for face in typed]
    if 0 not in question.faces and len(question.faces) in (10, 100):  # as such dice are printed
        faces = [len(question.faces) if face == 0 else face for face in faces]
    for face, word in zip(faces, typed, strict=True):
        if face is None or face not in question.faces:
            raise Mistake(f"{question.name} has no face `{word}`.")
    return [face for face in faces if face is not None]
