"""All that `balance` finds, as text and as JSON."""

from __future__ import annotations

import textwrap
from collections.abc import Iterator, Sequence
from typing import Any

from rulewright import model
from rulewright.balance.ranking import Ranking, Standing, families
from rulewright.balance.survey import Progress, Survey
from rulewright.balance.verdicts import Judge, Verdict
from rulewright.describe.declarations import entry_names
from rulewright.describe.plain_text import columns, wrapped
from rulewright.diagnostics import listing
from rulewright.load import Program
from rulewright.pipeline import Compiled
from rulewright.probability.report.numbers import decimal, percent

_MARKS = {"high": "+", "low": "-"}
_HEADING_WIDTH = 12
_NEIGHBOURS = 2  # on each side
_URGENCY = ("strong", "fails", "weak", "unmeasured", "fair")
_ONLY_THE_BASE = "This homebrew has no entries to weigh. These are its base's, under its rules."
_NO_MEASURES = (
    "This ruleset declares no measures, so there is nothing to rank. One looks like this:",
    '  measure "Mean damage" on Weapon { mean(roll damage) }',
)


def balance(
    compiled: Compiled, progress: Progress | None = None, everything: bool = True
) -> Balance:
    """The same ruleset always has the same figures. The base's are kept in its cache.

    Unless `everything`, it leaves out the tables in which a homebrew has nothing, if it has any.
    """
    measures = compiled.ruleset.all(model.Measure)
    with Survey(compiled) as survey:
        entries = survey.entries
        if not everything and any(each.homebrew for each in entries):
            tables = [family.members for family in families(measures, survey.sketched())]
            wanted = {e.entry for t in tables if any(each.homebrew for each in t) for e in t}
            entries = [each for each in entries if each.entry in wanted]
        survey.take(entries, progress)
        found = families(measures, entries)
        for family in found:
            if family.lead:
                survey.look_closer(family.members, family.lead)
    return Balance(compiled.program, list(map(Ranking, found)), entries == survey.entries)


class Balance:
    def __init__(self, program: Program, rankings: list[Ranking], is_whole: bool) -> None:
        self._program, self._ruleset = program, program.ruleset
        self._rankings, self._is_whole = rankings, is_whole
        self._name = entry_names(self._ruleset).__getitem__
        self._judges = {ranking: Judge(ranking, self._name) for ranking in rankings}
        self.verdicts = sorted(self._verdicts(), key=lambda each: _URGENCY.index(each.finding))
        self.verdicts += self._unranked()

    def _verdicts(self) -> Iterator[Verdict]:
        for ranking, judge in self._judges.items():
            yield from (judge.verdict(each) for each in ranking.standings if each.homebrew)

    def _unranked(self) -> Iterator[Verdict]:
        ranked = {each.entry for ranking in self._rankings for each in ranking.standings}
        plays = {play.kind for play in self._ruleset.all(model.Play)}
        for entry in self._ruleset.all(model.Entry) if self._ruleset.headers[1:] else ():
            is_own = self._ruleset.owns(entry) and not entry.private
            if is_own and entry not in ranked and entry.kind not in plays:
                text = (
                    f"{self._name(entry)} is unmeasured: no measure applies to this {entry.kind}."
                )
                yield Verdict(entry, "unmeasured", text)

    def lines(self, everything: bool = False) -> Iterator[str]:
        """Unless `everything`, a homebrew's entries are shown only with their neighbours."""
        if not self._ruleset.all(model.Measure):
            yield from _NO_MEASURES
            return
        yield from (verdict.text for verdict in self.verdicts)
        shown = {r: r.standings if everything else _near(r.standings) for r in self._rankings}
        if not (any(shown.values()) or self.verdicts):
            shown = {ranking: ranking.standings for ranking in self._rankings}
            if shown and self._ruleset.headers[1:]:
                yield from (_ONLY_THE_BASE, "")
        shown = {ranking: standings for ranking, standings in shown.items() if standings}
        for number, (ranking, standings) in enumerate(shown.items()):
            yield from [""] * bool(number or self.verdicts)
            yield from (*self._table(ranking, standings), "")
            for measure in ranking.measures:
                yield from wrapped(f"{measure.name}: {self._about(measure)}", hang="  ")
        if shown:
            yield from ("", *self._key([each for listed in shown.values() for each in listed]))
        is_cut = sum(map(len, shown.values())) < sum(len(r.standings) for r in self._rankings)
        if is_cut or not self._is_whole:
            yield "`--all` shows every entry of the base."
        elif not self._rankings:
            yield "No entry has any of this ruleset's measures, so there is nothing to rank."

    def to_json(self) -> dict[str, Any]:
        verdicts = [
            {"kind": entry.kind.name, "name": entry.name, "key": entry.key}
            | {"verdict": finding, "text": text}
            for entry, finding, text in self.verdicts
        ]
        return {"rankings": list(map(self._as_json, self._rankings)), "verdicts": verdicts}

    def _about(self, measure: model.Measure) -> str:
        """Its prose, or else how it is worked out."""
        words = " ".join(self._program.prose(measure.prose).split())
        if measure.play:
            how = "Both sides take the suggested answers, which is sensible play, not the best."
            return f"{words or 'The share of whole fights that it wins.'} {how}"
        return words or f"`{' '.join(measure.value.span.text.split())}`."

    def _table(self, ranking: Ranking, standings: Sequence[Standing]) -> list[str]:
        names = (each.name for each in ranking.measures)
        titles = [textwrap.wrap(name, _HEADING_WIDTH, break_long_words=False) for name in names]
        heads = [[""], [ranking.kind.name], *([f"{line} " for line in each] for each in titles)]
        heads.append(["Beaten by" * any(each.beaters for each in standings)])
        height = max(map(len, heads))
        rows: list[Sequence[str]] = [
            *zip(*([""] * (height - len(head)) + head for head in heads), strict=True)
        ]
        for standing in standings:
            figures = (_figure(standing, measure) for measure in ranking.measures)
            rank = f"{'*' * standing.homebrew} {standing.rank}".strip()
            name = self._name(standing.entry) + " ?" * bool(standing.unseen)
            rows.append([rank, name, *figures, self._judges[ranking].beaters(standing)])
        return columns(rows, right={0, *range(2, len(heads) - 1)})

    def _key(self, standings: Sequence[Standing]) -> Iterator[str]:
        if any(standing.homebrew for standing in standings):
            yield "* is from this homebrew."
        if any(standing.unseen for standing in standings):
            yield "? is unmeasured: it has a modifier whose effect no measure sees."
        if any(standing.outliers for standing in standings):
            yield "+ and - are outliers: far above or far below what is usual."
        if any(standing.beaters for standing in standings):
            yield "To be beaten is to be no better on any measure, and worse on one."
        figures = [figure for standing in standings for figure in standing.figures.values()]
        if fought := [figure for figure in figures if figure.fights]:
            counts = sorted({min(f.fights for f in fought), max(f.fights for f in fought)})
            margin = f"{100 * max(figure.margin for figure in fought):.0f}"
            played = " to ".join(map(str, counts))
            yield f"A win rate is of {played} fights, and is likely to be within {margin} points."
        methods = sorted({figure.method for figure in figures} - {"exact"})
        yield f"~ is {listing(methods)}, not exact." if methods else "These figures are exact."
        for standing in standings:
            for measure, message in list(standing.errors.items())[standing.homebrew :]:
                yield f'{self._name(standing.entry)} has no "{measure.name}": {message}'

    def _as_json(self, ranking: Ranking) -> dict[str, Any]:
        entries = [
            {
                "name": each.entry.name,
                "key": each.entry.key,
                "rank": each.rank,
                "homebrew": each.homebrew,
                "figures": {
                    measure.name: _figure_as_json(each, measure)
                    for measure in ranking.measures
                    if measure in each.figures
                },
                "errors": {measure.name: message for measure, message in each.errors.items()},
                "beaten_by": [other.entry.key for other in ranking.beaten_by(each)],
                "unmeasured": each.unseen,
            }
            for each in ranking.standings
        ]
        return {
            "kind": ranking.kind.name,
            "measures": [measure.name for measure in ranking.measures],
            "entries": entries,
            "about": {measure.name: self._about(measure) for measure in ranking.measures},
            "shares": [measure.name for measure in ranking.measures if _is_share(measure)],
        }


def _near(standings: Sequence[Standing]) -> list[Standing]:
    """The homebrew's, and on each side of them the nearest of the base's."""
    base = [each for each in standings if not each.homebrew]
    wanted, passed = set[Standing](), 0
    for each in standings:
        if each.homebrew:
            wanted |= {each, *base[max(0, passed - _NEIGHBOURS) : passed + _NEIGHBOURS]}
        passed += not each.homebrew
    return [each for each in standings if each in wanted]


def _is_share(measure: model.Measure) -> bool:
    value = measure.value
    is_chance = isinstance(value, model.Odds) and value.statistic is model.Function.CHANCE
    return is_chance or measure.play is not None


def _figure(standing: Standing, measure: model.Measure) -> str:
    if (figure := standing.figures.get(measure)) is None:
        return "fails " if measure in standing.errors else ""
    if figure.fights:
        text = f"{float(figure.value):.0%}"
    else:
        text = percent(figure.value) if _is_share(measure) else decimal(figure.value)
    mark = _MARKS.get(standing.outliers.get(measure, ""), " ")
    return "~" * (figure.method != "exact") + text + mark


def _figure_as_json(standing: Standing, measure: model.Measure) -> dict[str, Any]:
    figure = standing.figures[measure]
    document = {
        "value": str(figure.value) if figure.method == "exact" else float(figure.value),
        "method": figure.method,
        "outlier": standing.outliers.get(measure),
    }
    return document | ({"margin": figure.margin, "fights": figure.fights} if figure.fights else {})
