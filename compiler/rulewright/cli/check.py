"""Find the mistakes in rulesets, and then run their examples.

rulewright check my_homebrew.rules
"""

import argparse

from rulewright import model
from rulewright.cli.terminal import SRC_HELP, print_diagnostics, print_json
from rulewright.describe.english import counted
from rulewright.diagnostics import Report
from rulewright.disk import analyse_on_disk


def configure(parser: argparse.ArgumentParser) -> None:
    parser.add_argument("sources", metavar="SRC", nargs="+", help=SRC_HELP)
    parser.add_argument("--json", action="store_true", help="print the diagnostics as JSON")


def run(arguments: argparse.Namespace) -> int:
    report = Report()
    for src in arguments.sources:
        analysis = analyse_on_disk(src, examples=True)
        report.extend(analysis.diagnostics)
        if arguments.json:
            continue
        print_diagnostics(analysis.diagnostics)
        if analysis.checked and not analysis.failed:
            ruleset = analysis.checked.ruleset
            entries = counted(sum(map(ruleset.owns, ruleset.all(model.Entry))), "entry", "entries")
            examples = counted(len(ruleset.all(model.Example)), "example")
            print(f"{ruleset.id}: no errors; {entries} checked, {examples} passed.")
    if arguments.json:
        print_json({"diagnostics": [diagnostic.to_json() for diagnostic in report.diagnostics]})
    return 1 if report.error_count else 0
