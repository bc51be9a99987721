"""The long questions: odds, balance and playtests."""

from __future__ import annotations

from collections.abc import Sequence
from fractions import Fraction
from typing import NamedTuple

from rulewright import model
from rulewright.balance import balance as weigh
from rulewright.diagnostics import Report
from rulewright.play import Encounter
from rulewright.play.playtest import Playtest
from rulewright.probability import Distribution, distribution
from rulewright.probability.report.charts import remarks
from rulewright.probability.report.numbers import label
from rulewright.probability.result import in_order
from rulewright.sheets.content.odds_tables import places_of
from rulewright.workbench.projects import Json, Progress, Project, Refusal

_FIGHTS_A_REPORT = 50
_MOST_OUTCOMES = 2_000
_LARGEST_DENOMINATOR = 10**12


class _Asked(NamedTuple):
    label: str
    expr: model.Expr
    bindings: dict[model.Variable, object]


def odds(
    project: Project, progress: Progress, question: str = "", expressions: Sequence[str] = ()
) -> Json:
    """Of one of the ruleset's `odds` tables, or of some expressions side by side."""
    compiled, found = project.compiled(), []
    doubts = Report()
    asked = [_Asked(text, compiled.expression(text, report=doubts), {}) for text in expressions]
    asked += _cases(project, question) if question else []
    for each in asked if expressions else ():
        if isinstance(each.expr, model.EntryRef | model.Label | model.Literal | model.Text):
            raise Refusal(f"Nothing is rolled in {each.label}. Ask for dice, or for a rule.")
    if not asked:
        raise Refusal("Type something to roll, such as 3d6.")
    for place, (words, expr, bindings) in enumerate(asked):

        def report(done: int = 0, of: int = 1, place: int = place, words: str = words) -> None:
            progress({"done": (place + done / of) / len(asked), "words": words})

        report()
        found.append(
            distribution(compiled.program, expr, bindings, working=report, progress=report)
        )
    charts: dict[str, list[tuple[str, Distribution]]] = {}
    for case, whole in zip(asked, found, strict=True):
        for name, part in (whole.fields or {"": whole}).items():
            charts.setdefault(name, []).append((case.label, part))
    drawn = [
        _chart(compiled.program.emitter.speller.title(name), parts)
        for name, parts in charts.items()
    ]
    return {
        "charts": [each for each in drawn if len(each["outcomes"]) > 1 or not each["title"]],
        "notes": [
            *(f"{each.message} {each.hint}" for each in doubts.diagnostics),
            *remarks([case.label for case in asked], found),
        ],
        "about": _about(project, question) if question else None,
    }


def _table(project: Project, question: str) -> model.OddsTable:
    tables = project.program.ruleset.all(model.OddsTable)
    if not (table := next((each for each in tables if each.name == question), None)):
        raise Refusal(f"The ruleset has no question called {question}.")
    return table


def _about(project: Project, question: str) -> Json:
    table = _table(project, question)
    words = " ".join(project.program.prose(table.prose).replace("*", "").split())
    return {"words": words, "code": " ".join(table.value.span.text.split())}


def _cases(project: Project, question: str) -> list[_Asked]:
    table, words = _table(project, question), project.program.emitter.speller.title
    return [
        _Asked(
            ", ".join(f"{words(axis.name)} {label(value)}" for axis, value in place.items())
            or question,
            table.value,
            place,
        )
        for place in places_of(project.program, table)
    ]


def _chart(title: str, parts: list[tuple[str, Distribution]]) -> Json:
    """Every series has a chance for each of the chart's outcomes."""
    outcomes = list(in_order((value, 0) for _, odds in parts for value in odds.outcomes))
    if len(outcomes) > _MOST_OUTCOMES:
        raise Refusal(f"That has {len(outcomes):,} outcomes, which is too many to draw.")
    is_test = all(isinstance(value, bool) for value in outcomes)
    is_ordered = all(isinstance(value, int | Fraction) for value in outcomes)
    is_plain = all(type(value) in (int, Fraction) for value in outcomes)
    outcomes = [False, True] if is_test and outcomes else outcomes
    return {
        "title": title,
        "shape": "test"
        if is_test
        else "numbers"
        if is_plain
        else "steps"
        if is_ordered
        else "words",
        "outcomes": [label(value) for value in outcomes],
        "numbers": [float(value) for value in outcomes] if is_plain else [],
        "series": [
            {
                "label": words,
                "chances": [float(odds.outcomes.get(value, 0)) for value in outcomes],
                "fractions": [_fraction(odds.outcomes.get(value)) for value in outcomes],
                "mean": None if odds.mean is None or not is_plain else float(odds.mean),
            }
            for words, odds in parts
        ],
    }


def _fraction(chance: object) -> str:
    is_short = isinstance(chance, Fraction) and chance.denominator < _LARGEST_DENOMINATOR
    return str(chance) if is_short else ""


def balance(project: Project, progress: Progress) -> Json:
    def report(done: int, of: int) -> None:
        progress({"done": done / of, "words": f"Measured {done} of {of}"})

    found = weigh(project.compiled(), report).to_json()
    for ranking in found["rankings"]:
        for figure in (f for entry in ranking["entries"] for f in entry["figures"].values()):
            figure["value"] = float(Fraction(figure["value"]))
    return found


def playtest(project: Project, progress: Progress, encounter: str, seed: int) -> Json:
    test = Playtest(Encounter.named(project.program, encounter), seed)

    def so_far() -> Json:
        found = test.summary().to_json()
        for fighter in found["fighters"]:
            fighter["left"] = {words(k): left for k, left in fighter["left"].items()}
        return found | {"done": test.played / test.total}

    words = project.program.emitter.speller.title
    while not test.done:
        test.step(fights=_FIGHTS_A_REPORT)
        progress(so_far())
    return so_far()
