"""Say whether a homebrew's entries look too strong or too weak, by the ruleset's measures.

rulewright balance my_homebrew.rules
"""

from __future__ import annotations

import argparse
import sys

from rulewright.balance import balance
from rulewright.cli.progress import ProgressLine
from rulewright.cli.terminal import SRC_HELP, print_diagnostics, print_json
from rulewright.describe.plain_text import printable
from rulewright.disk import compile_on_disk


def configure(parser: argparse.ArgumentParser) -> None:
    add = parser.add_argument
    add("source", metavar="SRC", help=SRC_HELP)
    add("--all", action="store_true", help="show every entry, not just a homebrew's neighbours")
    add("--json", action="store_true", help="print the verdicts and the rankings as JSON")


def run(arguments: argparse.Namespace) -> int:
    compiled = compile_on_disk(arguments.source)
    print_diagnostics(compiled.warnings)
    progress = ProgressLine(sys.stderr, "Measuring", "entries")
    found = balance(compiled, progress, everything=arguments.all or arguments.json)
    if arguments.json:
        print_json(found.to_json())
    else:
        print(printable("\n".join(found.lines(arguments.all))))
    return 0
