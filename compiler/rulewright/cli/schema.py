"""Print the JSON Schema of a YAML or JSON file of entries, for an editor to complete and check.

rulewright schema my_game > my_game.schema.json         for a homebrew that extends it
rulewright schema my_game Lance > lances.schema.json    for a file included as Lance
"""

import argparse

from rulewright.authoring.file_schema import file_schema
from rulewright.cli.terminal import SRC_HELP, print_diagnostics, print_json
from rulewright.disk import compile_on_disk


def configure(parser: argparse.ArgumentParser) -> None:
    parser.add_argument("source", metavar="SRC", help=SRC_HELP)
    parser.add_argument("kind", metavar="KIND", nargs="?", help="the kind of an included file")


def run(arguments: argparse.Namespace) -> int:
    compiled = compile_on_disk(arguments.source)
    print_diagnostics(compiled.warnings)
    print_json(file_schema(compiled.program, arguments.kind))
    return 0
