"""What a line that is typed at a question means."""

from __future__ import annotations

from typing import NamedTuple

from rulewright.describe.english import series
from rulewright.describe.plain_text import columns
from rulewright.play.encounter import Mistake
from rulewright.play.fight import Fight
from rulewright.play.status import Status
from rulewright.runtime.choices import _answer_key

HELP = [
    ["Enter", "take the suggestion, or let the computer throw the dice"],
    ["2, or a label", "answer; the start of a label will do"],
    ["always [ANSWER]", "answer so whenever this fighter is asked this; alone, as suggested"],
    ["ask CHOICE [NAME|all]", "turn on an interruption, or end a standing answer"],
    ["auto [SIDE]", "let a side, or everyone, play on alone"],
    ["status", "show the board"],
    ["why [N]", "show the rules' steps in the last turn, or the Nth last"],
    ["undo [N]", "take back the last answer, or the last N"],
    ["NAME loses 5 FIELD", "correct the board; also `gains 1 FIELD` and `FIELD = 3`"],
    ["NAME gains TRAIT 2", "give a condition; also `loses TRAIT`"],
    ["quit", "stop"],
]


class Reply(NamedTuple):
    fight: Fight
    lines: list[str]  # for the one who typed, and no part of the story


def respond(fight: Fight, line: str) -> Reply:
    """Raises `Mistake`. An option is an answer even where it is spelt like a command."""
    line = " ".join(line.split())
    word, _, rest = line.partition(" ")
    question = fight.question
    if question and _answer_key(line) in map(_answer_key, question.options):
        return Reply(fight.answer(line), [])
    match word.lower():
        case "help" | "?":
            return Reply(fight, columns(HELP, "  "))
        case "status":
            waiting = [f"When this turn ends: {each}" for each in fight.pending]
            return Reply(fight, status_lines(fight.status) + waiting)
        case "why":
            return Reply(fight, fight.why(_count(word, rest)) or ["There is nothing to explain."])
        case "undo":
            return Reply(fight.undo(_count(word, rest)), [])
        case "always":
            return Reply(fight.always(rest), [])
        case "ask":
            return _ask(fight, rest)
        case "auto":
            return Reply(fight.hand_over([*fight.auto, rest or "all"]), [])
        case "correct":
            return _correct(fight, rest)
    try:
        return Reply(fight.answer(line), [])
    except Mistake:
        if not fight.is_about_a_fighter(line):
            raise
    return _correct(fight, line)


def status_lines(status: Status) -> list[str]:
    return columns(status.table(), "  ")


def _count(command: str, words: str) -> int:
    if not words:
        return 1
    if words.isascii() and words.isdecimal() and len(words) < 10 and int(words):
        return int(words)
    raise Mistake(f"`{command}` takes a number, as in `{command} 2`.")


def _ask(fight: Fight, words: str) -> Reply:
    if not words:
        known = series(fight.interruptions) or "none"
        raise Mistake(f"Say which choice to ask. The interruptions here: {known}.")
    choice, name = fight.choice_named(words)
    if fight.is_game_masters(choice):
        return Reply(fight.ask(choice), [f"The game master will be asked `{choice}`."])
    asked = fight.question.by if fight.question else ""
    who = None if name.lower() == "all" else name or asked or None
    after = fight.ask(choice, who)
    return Reply(after, [f"{who or 'Everyone'} will be asked `{choice}`."])


def _correct(fight: Fight, words: str) -> Reply:
    after = fight.correct(words)
    waits = len(after.pending) > len(fight.pending)
    return Reply(after, ["That will be done when this turn ends."] * waits)
