"""A fight, for the page. The page holds its save, and sends that with each move."""

from __future__ import annotations

from typing import Any

from rulewright import model
from rulewright.caching import Cache
from rulewright.describe.english import Speller
from rulewright.export import public
from rulewright.play import Fight, Mistake
from rulewright.play.status import Status
from rulewright.workbench.option_figures import option_figures
from rulewright.workbench.projects import Json, Project

_FIRST_FIGURE = 2  # in a row of the status, after the name and the side
_latest: dict[str, Fight] = {}  # by its save, so that a move needs no compiling


def start(
    project: Project, encounter: str, seed: int, auto: list[str], own_dice: bool, answers: str = ""
) -> Json:
    """`answers` are those with which a playtest's fight left the suggestions."""
    pairs = (each.split("=") for each in answers.split(",") if each)
    departures = {int(choice): int(option) - 1 for choice, option in pairs}
    return _view(Fight.start(project.compiled(), encounter, seed, auto, own_dice, departures))


def move(cache: Cache, saved: str, do: str, **given: Any) -> Json:
    fight = _latest.get(saved) or Fight.load(saved, cache)
    return _view(_after(fight, do, given), given.get("back", 1))


def _after(fight: Fight, do: str, given: Json) -> Fight:
    question = fight.question
    match do:
        case "look":
            return fight
        case "pick":
            return fight.pick(given["place"])
        case "always" if question:
            return fight.always(question.options[given["place"]])
        case "throw":
            return fight.answer(given["faces"])
        case "ask":
            return fight.ask(given["choice"], given.get("by"))
        case "hand over":
            return fight.hand_over(given["auto"], given["own_dice"])
        case "correct":
            return fight.correct(f"{given['who']} {given['change']}")
        case "undo":
            return fight.undo()
    raise Mistake("That can't be done now.")


def _view(fight: Fight, back: int = 1) -> Json:
    _latest.clear()
    _latest[saved := fight.save()] = fight
    view, words = fight.view(), fight.encounter.program.emitter.speller.title
    if question := view["question"]:  # the page says whom it asks
        question["prompt"] = question["prompt"].replace(f" ({question['by']})", "")
        question["figures"] = option_figures(fight)
    turned_on = {choice for choice, by in view["turned_on"] if by is None}
    return {
        **{key: view[key] for key in ("name", "seed", "sides", "auto", "own_dice", "log")},
        **{key: view[key] for key in ("winner", "question", "pending", "can_undo")},
        "saved": saved,
        "failure": view["failure"] and "{file}, line {line}: {message}".format(**view["failure"]),
        "rounds": [line for line, _ in fight.rounds],
        "board": _board(fight.status),
        "why": fight.why(back),
        "unasked": [
            *(
                {"choice": choice, "by": None, "label": words(choice)}
                for choice in fight.interruptions
                if choice not in turned_on
            ),
            *(
                {"choice": choice, "by": by, "label": f"{words(choice)}, for {by}"}
                for choice, by, _ in view["standing"]
            ),
        ],
    }


def _board(status: Status) -> list[Json]:
    (headings, *rows), seats = status.table(), []
    for (_, value), plain, row in zip(status.seats, status.board(), rows, strict=True):
        kind, read = status.encounter.kind_of(value), status.encounter.program.read
        health = next(iter(kind.tracks), None)
        most = health and kind.most_of(health)
        figures = zip(headings[_FIRST_FIGURE:-1], row[_FIRST_FIGURE:-1], strict=True)
        seats.append(
            {key: plain[key] for key in ("name", "side", "standing")}
            | {
                "gauge": health and most and [int(read(value, each)) for each in (health, most)],
                "figures": [list(pair) for pair in figures if pair[1]],
                "conditions": row[-1],
                "corrections": _corrections(kind, value, status.encounter.program.emitter.speller),
            }
        )
    return seats


def _corrections(kind: model.Kind, value: Any, speller: Speller) -> Json:
    """The words for each that the page offers. `#` stands for an amount."""
    counted = [
        field
        for field in dict.fromkeys([*kind.tracks, *kind.status])
        if model.is_int(field.type) and not (field.derived or field.modified or field.private)
    ]
    held = {each._name for each in value.modifiers if not each._private}
    return {
        "figures": [
            {
                "label": speller.title(field.name),
                "less": f"loses # {field.name}",
                "more": f"gains # {field.name}",
            }
            for field in counted
        ],
        "gains": [
            {"label": each.name, "change": f"gains {each.name}", "takes": bool(each.parameters)}
            for each in public(kind.modifiers)
        ],
        "loses": [{"label": name, "change": f"loses {name}"} for name in sorted(held)],
    }
