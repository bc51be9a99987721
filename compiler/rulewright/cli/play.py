"""Play an encounter at the table. At a question, type `help`.

rulewright play my_game.rules "Closing Time" --auto foes --save tonight.json
rulewright play --resume tonight.json
"""

from __future__ import annotations

import argparse
import os
import random
import re
import sys
from contextlib import suppress
from itertools import count
from pathlib import Path

from rulewright.cli.terminal import SRC_HELP, UsageError, print_diagnostics, print_json
from rulewright.describe.english import capital, series
from rulewright.describe.plain_text import WIDTH, printable, shell_word, wrapped
from rulewright.diagnostics import Code, CompileError, Span, refusal
from rulewright.disk import compile_on_disk, replace_file, user_cache
from rulewright.pipeline import Compiled
from rulewright.play import Fight, Mistake, Question, encounter_names
from rulewright.play.commands import respond, status_lines
from rulewright.play.saves import MARK

_SEEDS = 1_000_000
_INTERRUPTED = 130
_MOST_OPTIONS = 200
_LINES_AFTER_UNDO = 3
_LINES_ON_RESUMING = 12
_SAVE_HELP = "  save [FILE]            save the fight, and keep that file current"


def configure(parser: argparse.ArgumentParser) -> None:
    parser.add_argument("source", metavar="SRC", nargs="?", help=SRC_HELP)
    parser.add_argument("name", metavar="NAME", nargs="?", help="the encounter")
    parser.add_argument("--seed", type=int, metavar="N", help="throw the dice that had this seed")
    parser.add_argument("--save", metavar="FILE", help="save the fight here after every answer")
    parser.add_argument("--resume", metavar="FILE", help="go on from a save, and keep it current")
    parser.add_argument(
        "--auto",
        action="append",
        default=[],
        metavar="SIDE",
        help="let this side, or `all`, take every suggestion",
    )
    parser.add_argument(
        "--own-dice", action="store_true", help="throw real dice, and type the faces"
    )
    parser.add_argument(
        "--answers",
        type=read_departures,
        default={},
        metavar="N=K,…",
        help="suggest the Kth option at the Nth choice, to replay a fight that `playtest` reports",
    )
    parser.add_argument("--json", action="store_true", help="with --auto all, print it as JSON")


def run(arguments: argparse.Namespace) -> int:
    try:
        fight = _resumed(arguments) if arguments.resume else _started(arguments)
    except Mistake as mistake:
        raise UsageError(str(mistake)) from None
    if arguments.json and fight.question:
        raise UsageError("--json needs --auto all, and no --own-dice")
    if arguments.save and not _is_free(arguments.save, arguments.resume):
        is_a_save = _is_a_save(arguments.save)
        message = "A fight is saved here already." if is_a_save else "This is not a saved fight."
        hint = "Go on with it by `--resume`, or save" if is_a_save else "Save"
        message, hint = f"{message} Nothing was written.", f"{hint} under another name."
        raise refusal(Code.UNWRITABLE, Span.of_file(arguments.save), message, hint)
    session = _Session(fight, arguments.save or arguments.resume)
    if arguments.save:
        session.save()
    if not arguments.json:
        return session.play(resumed=bool(arguments.resume))
    if fight.failure:
        raise CompileError([fight.failure])
    print_json(fight.result())
    return 0


def _started(arguments: argparse.Namespace) -> Fight:
    if arguments.source is None:
        raise UsageError("give a ruleset and an encounter's name, or --resume FILE")
    compiled, name, seed = encounter_and_seed(arguments)
    return Fight.start(compiled, name, seed, arguments.auto, arguments.own_dice, arguments.answers)


def encounter_and_seed(arguments: argparse.Namespace) -> tuple[Compiled, str, int]:
    compiled = compile_on_disk(arguments.source)
    print_diagnostics(compiled.warnings)
    names = encounter_names(compiled.ruleset)
    if arguments.name is None and names:
        raise UsageError(f"name an encounter: {series([shell_word(name) for name in names])}")
    seed = random.randrange(_SEEDS) if arguments.seed is None else arguments.seed
    return compiled, arguments.name or "Ambush", seed


def _resumed(arguments: argparse.Namespace) -> Fight:
    if arguments.source or arguments.seed is not None or arguments.answers:
        raise UsageError("a save has its own ruleset, encounter and seed")
    try:
        fight = Fight.load(Path(arguments.resume).read_bytes(), user_cache())
    except (OSError, Mistake) as error:
        cause = (
            f"I can't read this: {error.strerror}." if isinstance(error, OSError) else str(error)
        )
        raise refusal(Code.UNREADABLE, Span.of_file(arguments.resume), cause) from None
    own_dice = arguments.own_dice or (fight.own_dice and not arguments.json)
    return fight.hand_over(arguments.auto or fight.auto, own_dice)


def read_departures(text: str) -> dict[int, int]:
    if not re.fullmatch(r"[0-9]{1,9}=[1-9][0-9]{0,8}(,[0-9]{1,9}=[1-9][0-9]{0,8})*", text):
        raise argparse.ArgumentTypeError("give pairs of numbers, like 4=2,17=1")
    pairs = (pair.split("=") for pair in text.split(","))
    return {int(choice): int(option) - 1 for choice, option in pairs}


def _is_free(path: str, resumed: str | None) -> bool:
    if not os.path.lexists(path) or (os.path.isfile(path) and not os.path.getsize(path)):
        return True
    return bool(resumed and os.path.exists(path) and os.path.samefile(path, resumed))


def _new_name() -> str:
    names = (f"fight-{number}.json" for number in count(1))
    return next(name for name in names if not os.path.lexists(name))


def _is_a_save(path: str) -> bool:
    with suppress(OSError), open(path, "rb") as file:
        return MARK.encode() in file.read(100)
    return False


class _Session:
    """Prints what is new after each move, and asks for the next."""

    def __init__(self, fight: Fight, path: str | None) -> None:
        self._fight, self._path = fight, path
        self._told: list[str] = []
        self._statuses = 0
        self._explained: set[tuple[str, str]] = set()

    def save(self) -> None:
        if self._path:
            replace_file(Path(self._path), self._fight.save().encode())

    def play(self, resumed: bool) -> int:
        self._introduce(resumed)
        try:
            self._catch_up()
            while self._fight.question and self._take_a_line(self._fight.question):
                self._catch_up()
        except KeyboardInterrupt:
            print()
            self._leave()
            return _INTERRUPTED
        if self._fight.question:
            self._leave()
        elif failure := self._fight.failure:
            sys.stdout.flush()
            raise CompileError([failure])
        else:
            _say("", *status_lines(self._fight.status))
        return 0

    def _introduce(self, resumed: bool) -> None:
        fight = self._fight
        _say(f"{fight.encounter.name} (seed {fight.seed})")
        if fight.question:
            _say("Enter takes the suggestion, in [brackets]. `help` lists what else you can type.")
            if names := fight.interruptions:
                examples = series([f"`ask {name}`" for name in names])
                _say(*wrapped(f"Some questions are skipped until you turn them on: {examples}."))
        if resumed and fight.question:
            self._told = fight.log[:-_LINES_ON_RESUMING]
            self._statuses = len(fight.rounds)
            _say("", *["…"] * bool(self._told), *fight.log[len(self._told) :])
            _say(*status_lines(fight.status))
            self._told = fight.log

    def _catch_up(self) -> None:
        log, rounds = self._fight.log, self._fight.rounds
        if log[: len(self._told)] != self._told:
            common = len(os.path.commonprefix([log, self._told]))
            self._told = log[: max(0, common - _LINES_AFTER_UNDO)]
            self._statuses = sum(line <= len(self._told) for line, _ in rounds)
            _say("", "Back to:")
        starts = {line - 1 for line, _ in rounds}
        for number in range(len(self._told), len(log) + 1):
            for line, status in rounds[self._statuses :]:
                if line == number:
                    _say(*status_lines(status))
                    self._statuses += 1
            _say(*[""] * (number in starts), *log[number : number + 1])
        self._told, self._statuses = log, len(rounds)

    def _take_a_line(self, question: Question) -> bool:
        """False if the players have gone."""
        _say(*self._offer(question))
        while (line := _read(_prompt(question))) is not None:
            if line.lower() in ("quit", "exit") and line not in question.options:
                break
            word, _, path = line.partition(" ")
            if word.lower() == "save" and not _may_answer(line, question):
                if self._save_as(path.strip() or self._path or _new_name()):
                    _say(f"Saved in {self._path}, which is kept current from here on.")
                continue
            try:
                fight, lines = respond(self._fight, line)
            except Mistake as mistake:
                _say(*_fitted(str(mistake)))
                continue
            _say(*_fitted(*lines), *[_SAVE_HELP] * (line.lower() in ("help", "?")))
            if fight is not self._fight:
                self._fight = fight
                self._keep()
                if not fight.failure or not sys.stdin.isatty():
                    return True
                self._catch_up()
                print_diagnostics([fight.failure])
                self._fight = fight.undo()
                _say("That answer is taken back. Try another, or `quit`.")
                return True
        return False

    def _save_as(self, path: str) -> bool:
        path = os.path.expanduser(path)
        if not _is_free(path, self._path):
            _say("That name is taken.")
            return False
        before, self._path = self._path, path
        self._keep()
        is_saved = self._path is not None
        self._path = self._path or (before if before != path else None)
        return is_saved

    def _keep(self) -> None:
        """A full disk is no reason to lose the fight."""
        try:
            self.save()
        except CompileError as error:
            print_diagnostics(error.diagnostics)
            self._path = None

    def _offer(self, question: Question) -> list[str]:
        """The rule's words the first time, and the options unless they fit in the prompt."""
        lines = [""] * (not question.faces)
        if (question.name, question.prompt) not in self._explained:
            self._explained.add((question.name, question.prompt))
            lines += wrapped(question.prompt)
        if not question.faces and not _inline(question):
            listed = enumerate(question.options[:_MOST_OPTIONS], question.first)
            lines += [
                f"  {label}" if question.is_numeric else f"  {at}. {label}" for at, label in listed
            ]
        return lines

    def _leave(self) -> None:
        with suppress(KeyboardInterrupt):
            while not self._path and (path := _read("Save the fight? (yes, no, or a file) [no] ")):
                if path.lower() in ("n", "no", "quit"):
                    break
                self._save_as(_new_name() if path.lower() in ("y", "yes") else path)
        if self._path:
            self._keep()  # an interrupt may have come between an answer and its saving
        if self._path:
            _say(f"Saved. To go on: rulewright play --resume {shell_word(self._path)}")


def _may_answer(line: str, question: Question) -> bool:
    return any(option.lower().startswith(line.lower()) for option in question.options)


def _fitted(*lines: str) -> list[str]:
    """A terminal would break a long line in the middle of a word."""
    rows = []
    for line in lines:
        indent = line[: len(line) - len(line.lstrip())]
        rows += wrapped(line.lstrip(), indent, f"{indent}  ") if len(line) > WIDTH else [line]
    return rows


def _inline(question: Question) -> str:
    options = question.options
    if set(options) == {"yes", "no"}:
        return "yes or no"
    with suppress(ValueError):
        numbers = sorted(map(int, options))
        if len(numbers) > 2 and numbers == list(range(numbers[0], numbers[0] + len(numbers))):
            return f"{numbers[0]} to {numbers[-1]}"
        return series(options)
    return ""


def _prompt(question: Question) -> str:
    if question.faces:
        return f"Throw {question.name}: "
    name = question.name.replace("_", " ")
    subject = f"{question.by}, {name}" if question.by else capital(name)
    offer = f" ({inline})" if (inline := _inline(question)) else ""
    return f"{subject}{offer}? [{question.options[question.suggestion]}] "


def _read(prompt: str) -> str | None:
    """None at the end of the input. What is piped in is echoed, so that the output reads whole."""
    try:
        line = input(printable(prompt))
    except EOFError:
        print()
        return None
    except UnicodeDecodeError:
        line = "\N{REPLACEMENT CHARACTER}"
    if not sys.stdin.isatty():
        _say(line)
    return line.strip()


def _say(*lines: str) -> None:
    for line in lines:
        print(printable(line))
