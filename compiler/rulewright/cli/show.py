"""List what a ruleset holds, or explain one thing in it.

rulewright show my_game.rules             what there is
rulewright show my_game.rules modifiers   what each costs, and what may take it
rulewright show my_game.rules Iron Tip    one thing; for an entry, how its figures add up

The answer about one thing ends with the text that a homebrew needs to replace it.
"""

import argparse

from rulewright.authoring.show import TOPICS, answer_json, answer_text
from rulewright.cli.terminal import SRC_HELP, print_diagnostics, print_json
from rulewright.describe.plain_text import printable
from rulewright.disk import compile_on_disk


def configure(parser: argparse.ArgumentParser) -> None:
    parser.add_argument("source", metavar="SRC", help=SRC_HELP)
    parser.usage = "%(prog)s [-h] [--json] SRC [NAME]"
    # With `nargs="*"`, argparse would refuse a name that comes after `--json`.
    name = parser.add_argument(
        "name",
        metavar="NAME",
        nargs="+",
        default=[],
        help=f"a name, Kind.name where names repeat, or one of: {', '.join(TOPICS)}",
    )
    name.required = False
    parser.add_argument("--json", action="store_true", help="print the answer as JSON")


def run(arguments: argparse.Namespace) -> int:
    compiled = compile_on_disk(arguments.source)
    print_diagnostics(compiled.warnings)
    question = " ".join(arguments.name).strip()
    if arguments.json:
        print_json(answer_json(compiled, question))
    else:
        print(printable(answer_text(compiled, question)))
    return 0
