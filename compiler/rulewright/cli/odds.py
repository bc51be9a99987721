"""Give the odds of an expression: exact if that is affordable, and otherwise said not to be.

rulewright odds my_game.rules "keep_highest(roll 4d6, 3)"
rulewright odds my_game.rules "strike(Fighter(skill: x), Fighter()).hit" --vary x=0..3
"""

from __future__ import annotations

import argparse
import io
import sys
from collections.abc import Sequence
from itertools import product
from math import prod
from typing import Any

from rulewright import model
from rulewright.cli.choices import add_choose_option, parse_choices
from rulewright.cli.progress import ProgressLine
from rulewright.cli.terminal import SRC_HELP, UsageError, print_diagnostics, print_json
from rulewright.describe.plain_text import csv_text, printable
from rulewright.diagnostics import Code, CompileError, Diagnostic, Report, Span, refusal
from rulewright.disk import compile_on_disk
from rulewright.pipeline import Compiled
from rulewright.probability import METHODS, distribution
from rulewright.probability.failures import places_of
from rulewright.probability.report import charts, json_and_csv
from rulewright.probability.report.json_and_csv import Case
from rulewright.runtime import RuleError

_MOST_PLACES = 5
_MOST_CASES = 1_000
_BLOCK = "\u2588"


def configure(parser: argparse.ArgumentParser) -> None:
    parser.add_argument("source", metavar="SRC", help=SRC_HELP)
    parser.add_argument("expression", metavar="EXPR", help="an expression; plain dice are rolled")
    add_choose_option(parser)
    parser.add_argument(
        "--vary",
        action="append",
        default=[],
        metavar="NAME=LIST",
        help="give a table over a name in EXPR, as in x=0..4; may be repeated",
    )
    parser.add_argument("--method", choices=METHODS, help="use this method or none")
    parser.add_argument("--seed", type=int, default=0, metavar="N", help="of a simulation")
    parser.add_argument("--trials", type=_positive, metavar="N", help="of a simulation")
    form = parser.add_mutually_exclusive_group()
    form.add_argument("--json", action="store_true", help="print the odds as JSON")
    form.add_argument("--csv", action="store_true", help="print the odds as CSV")


def run(arguments: argparse.Namespace) -> int:
    compiled = compile_on_disk(arguments.source)
    print_diagnostics(compiled.warnings)
    axes = _axes(compiled, arguments.vary)
    report = Report()
    expr = compiled.expression(arguments.expression, list(axes), report=report)
    print_diagnostics(report.diagnostics)
    for unused in (each for each in axes if each not in model.free_variables(expr)):
        raise UsageError(f"--vary names `{unused.name}`, which the expression does not use")
    choices, cases = parse_choices(compiled, arguments.choose), []
    rows = list(product(*axes.values()))
    rows_done = ProgressLine(sys.stderr, "Working out the table", "rows")
    try:
        for given in rows:
            odds = distribution(
                compiled.program,
                expr,
                dict(zip(axes, given, strict=True)),
                choices=choices,
                method=arguments.method,
                seed=arguments.seed,
                trials=arguments.trials,
                working=ProgressLine(sys.stderr, "Working out the odds", "steps at most"),
                progress=ProgressLine(sys.stderr, "Simulating", "trials"),
            )
            cases.append(Case(given, odds))
            if axes:
                rows_done(len(cases), len(rows))
    except RuleError as error:
        hint = "Without --method, the best one that is affordable is used."
        raise refusal(
            Code.LIMIT, expr.span, str(error), hint if arguments.method else None
        ) from None
    places: dict[str, Span] = {}
    for given, odds in [case for case in cases if case.odds.failures][:1]:
        bindings = dict(zip(axes, given, strict=True))
        likeliest = list(odds.failures)[:_MOST_PLACES]
        places = places_of(likeliest, compiled.program, expr, bindings, choices)
    if not any(odds.outcomes or odds.endless or odds.unresolved for _, odds in cases):
        message = next(iter(cases[0].odds.failures))
        raise refusal(Code.RULE_FAILED, places.get(message, expr.span), message, "It always fails.")
    _print(arguments, [variable.name for variable in axes], cases)
    for place in () if arguments.json or arguments.csv else dict.fromkeys(places.values()):
        code = place.text.partition("\n")[0]
        print(printable(f"It fails at {place.source.path}:{place.position[0]}: {code}"))
    return 0


def _positive(text: str) -> int:
    if not text.isdecimal() or not int(text):
        raise argparse.ArgumentTypeError("give a whole number above 0")
    return int(text)


def _axes(compiled: Compiled, options: Sequence[str]) -> dict[model.Variable, Sequence[Any]]:
    axes: dict[model.Variable, Sequence[Any]] = {}
    for option in options:
        name, _, text = (part.strip() for part in option.partition("="))
        if not name or not text:
            raise UsageError(f"--vary wants NAME=LIST, like x=0..4, not `{option}`")
        if any(variable.name == name for variable in axes):
            raise UsageError(f"--vary names `{name}` twice")
        # In brackets, `1, 3, 5` is a list too.
        items = compiled.expression(f"[{text}]", path="<vary>")
        if not model.is_pure(items):
            raise UsageError(f"the values of `{name}` can't be rolled or chosen")
        if isinstance(items, model.ListOf) and len(items.items) == 1:
            items = items.items[0] if isinstance(items.items[0].type, model.ListType) else items
        try:
            values = compiled.program.evaluate(items)
        except RuleError as error:
            raise CompileError([Diagnostic(Code.RULE_FAILED, items.span, str(error))]) from None
        if not values:
            raise UsageError(f"--vary gives `{name}` no values")
        assert isinstance(items.type, model.ListType)
        axes[model.Variable(items.span, name, items.type.item)] = values
    if (count := prod(map(len, axes.values()))) > _MOST_CASES:
        raise UsageError(f"--vary asks for {count:,} rows; the limit is {_MOST_CASES:,}")
    return axes


def _print(arguments: argparse.Namespace, names: Sequence[str], cases: Sequence[Case]) -> None:
    odds = cases[0].odds
    if arguments.json:
        print_json(
            json_and_csv.cases_as_json(names, cases) if names else json_and_csv.as_json(odds)
        )
    elif arguments.csv:
        if isinstance(sys.stdout, io.TextIOWrapper):
            sys.stdout.reconfigure(encoding="utf-8")  # it is bound for a file, not the console
        sys.stdout.write(csv_text(json_and_csv.as_csv(names, cases)))
        for line in charts.on_choices(case.odds for case in cases):
            print(printable(line), file=sys.stderr)  # a row for it would upset what reads the file
    else:
        block = _BLOCK if _BLOCK.encode(sys.stdout.encoding or "utf-8", "ignore") else "#"
        lines = charts.comparison(names, cases, block) if names else charts.chart(odds, block)
        print(printable("\n".join(lines)))
