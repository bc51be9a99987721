"""Rank a ruleset's entries by its measures, and point out those that look too strong or too weak.

rulewright balance my_homebrew.rules
"""

from __future__ import annotations

import argparse
import sys
import textwrap
from collections.abc import Iterator, Sequence
from typing import Any

from rulewright import model
from rulewright.cli.progress import ProgressLine
from rulewright.cli.terminal import SRC_HELP, print_diagnostics, print_json
from rulewright.describe.plain_text import columns, printable
from rulewright.diagnostics import listing
from rulewright.disk import compile_on_disk
from rulewright.probability.balance import Ranking, Standing, rankings
from rulewright.probability.report.numbers import decimal, percent

_MARKS = {"high": "+", "low": "-"}
_HEADING_WIDTH = 12
_LINE_WIDTH = 100


def configure(parser: argparse.ArgumentParser) -> None:
    parser.add_argument("source", metavar="SRC", help=SRC_HELP)
    parser.add_argument("--json", action="store_true", help="print the rankings as JSON")


def run(arguments: argparse.Namespace) -> int:
    compiled = compile_on_disk(arguments.source)
    print_diagnostics(compiled.warnings)
    found = rankings(compiled.program, ProgressLine(sys.stderr, "Measuring", "entries"))
    if arguments.json:
        print_json({"rankings": list(map(_as_json, found))})
    elif found:
        tables = (line for ranking in found for line in (*_table(ranking), ""))
        print(printable("\n".join([*tables, *_key(found), *_verdicts(found)])))
    elif compiled.ruleset.all(model.Measure):
        print("No entry has any of this ruleset's measures, so there is nothing to rank.")
    else:
        print(
            "This ruleset declares no measures, so there is nothing to rank. One looks like this:"
        )
        print('  measure "Mean damage" on Weapon { mean(roll damage) }')
    return 0


def _table(ranking: Ranking) -> list[str]:
    titles = [
        textwrap.wrap(each.name, _HEADING_WIDTH, break_long_words=False)
        for each in ranking.measures
    ]
    heads = [
        [""],
        [ranking.kind.name],
        *([f"{line} " for line in t] for t in titles),
        ["Beaten by"],
    ]
    height = max(map(len, heads))
    rows: list[Sequence[str]] = [*zip(*([""] * (height - len(h)) + h for h in heads), strict=True)]
    for standing in ranking.standings:
        figures = (_figure(standing, measure) for measure in ranking.measures)
        rank = f"{'*' * standing.homebrew} {standing.rank}".strip()
        rows.append([rank, _name(standing), *figures, _beaters(standing)])
    beaten = any(standing.beaten_by for standing in ranking.standings)
    return columns(
        rows if beaten else [row[:-1] for row in rows], right={0, *range(2, len(heads) - 1)}
    )


def _figure(standing: Standing, measure: model.Measure) -> str:
    if (figure := standing.figures.get(measure)) is None:
        return "fails " if measure in standing.errors else ""
    is_chance = (
        isinstance(measure.value, model.Odds) and measure.value.statistic is model.Function.CHANCE
    )
    text = percent(figure.value) if is_chance else decimal(figure.value)
    return (
        "~" * (figure.method != "exact")
        + text
        + _MARKS.get(standing.outliers.get(measure, ""), " ")
    )


def _name(standing: Standing) -> str:
    entry = standing.entry
    repeats = entry.id and sum(other.name == entry.name for other in entry.kind.entries) > 1
    return f"{entry.name} ({entry.id})" if repeats else entry.name


def _beaters(standing: Standing) -> str:
    more = f" and {len(standing.beaten_by) - 1} more" if len(standing.beaten_by) > 1 else ""
    return _name(standing.beaten_by[0]) + more if standing.beaten_by else ""


def _key(found: Sequence[Ranking]) -> Iterator[str]:
    standings = [standing for ranking in found for standing in ranking.standings]
    if any(standing.homebrew for standing in standings):
        yield "* is from this homebrew."
    if any(standing.outliers for standing in standings):
        yield "+ and - are outliers: far above or far below what is usual."
    if any(standing.beaten_by for standing in standings):
        yield "To be beaten is to be no better on any measure, and worse on one."
    methods = {f.method for standing in standings for f in standing.figures.values()} - {"exact"}
    yield f"~ is {listing(sorted(methods))}, not exact." if methods else "These figures are exact."
    for standing in standings:
        for measure, message in standing.errors.items():
            yield f'{_name(standing)} has no "{measure.name}": {message}'


def _verdicts(found: Sequence[Ranking]) -> Iterator[str]:
    verdicts = [_verdict(r, each) for r in found for each in r.standings if each.homebrew]
    yield from [""] * bool(verdicts)
    yield from (textwrap.fill(each, _LINE_WIDTH, subsequent_indent="  ") for each in verdicts)


def _verdict(ranking: Ranking, standing: Standing) -> str:
    findings = []
    for side, words in (("high", "may be too strong"), ("low", "may be too weak")):
        if names := [f'"{m.name}"' for m, found in standing.outliers.items() if found == side]:
            findings.append(f"It {words}: it is unusually {side} on {listing(names, 'and')}.")
    base = [each for each in ranking.standings if not each.homebrew]
    if base and all(standing in each.beaten_by for each in base):
        findings.append("It beats every entry of the base.")
    if standing.beaten_by:
        findings.append(f"It is beaten by {_beaters(standing)}.")
    place = f"{_name(standing)} ranks {standing.rank} of {len(ranking.standings)}."
    return " ".join([place, *(findings or ["Nothing stands out."] * (not standing.errors))])


def _as_json(ranking: Ranking) -> dict[str, Any]:
    entries = [
        {
            "name": each.entry.name,
            "key": each.entry.key,
            "rank": each.rank,
            "homebrew": each.homebrew,
            "figures": {
                measure.name: {
                    "value": str(figure.value) if figure.method == "exact" else float(figure.value),
                    "method": figure.method,
                    "outlier": each.outliers.get(measure),
                }
                for measure, figure in each.figures.items()
            },
            "errors": {measure.name: message for measure, message in each.errors.items()},
            "beaten_by": [other.entry.key for other in each.beaten_by],
        }
        for each in ranking.standings
    ]
    measures = [measure.name for measure in ranking.measures]
    return {"kind": ranking.kind.name, "measures": measures, "entries": entries}
