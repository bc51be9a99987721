"""Evaluate an expression once, and explain the dice, each step and what each modifier changed.

rulewright roll my_game.rules "roll 2d6 + 1"
rulewright roll my_game.rules "strike(Hero(luck: 1), Hero())" --dice 4,5,3 --choose spend_luck=1
"""

from __future__ import annotations

import argparse
import sys

from rulewright.cli.choices import add_choose_option, parse_choices
from rulewright.cli.terminal import SRC_HELP, print_diagnostics, print_json
from rulewright.describe.plain_text import printable
from rulewright.diagnostics import CompileError
from rulewright.disk import compile_on_disk
from rulewright.rolling import Roll
from rulewright.runtime import RuleError, Table, _show
from rulewright.runtime.choices import _Choice
from rulewright.runtime.trace import _spaced

_LINES_BEFORE_AN_ERROR = 50


def configure(parser: argparse.ArgumentParser) -> None:
    parser.add_argument("source", metavar="SRC", help=SRC_HELP)
    parser.add_argument("expression", metavar="EXPR", help="an expression; plain dice are rolled")
    dice = parser.add_mutually_exclusive_group()
    dice.add_argument("--seed", type=int, metavar="N", help="repeat the roll that had this seed")
    dice.add_argument(
        "--dice", type=_faces, metavar="4,5,3", help="use these faces, thrown by hand"
    )
    add_choose_option(parser)
    parser.add_argument("--ask", action="store_true", help="ask each other choice on the terminal")
    parser.add_argument(
        "--json", action="store_true", help="print the value, seed and trace as JSON"
    )


def run(arguments: argparse.Namespace) -> int:
    compiled = compile_on_disk(arguments.source)
    print_diagnostics(compiled.warnings)
    roll = Roll(compiled, arguments.expression, arguments.seed, arguments.dice)
    print_diagnostics(roll.warnings)
    answers = parse_choices(compiled, arguments.choose)
    player = _Player(roll.table, prints=not arguments.json)
    try:
        roll.run(answers, player.ask if arguments.ask else None)
    except CompileError:
        player.catch_up(most=_LINES_BEFORE_AN_ERROR)
        raise
    if arguments.json:
        print_json(roll.to_json())
        return 0
    player.catch_up()
    print(printable("\n".join(roll.result_lines())))
    if roll.seed is not None:
        print(f"Seed: {roll.seed}")
    return 0


def _faces(text: str) -> list[int]:
    try:
        return [int(face) for face in text.replace("\u2212", "-").replace(",", " ").split()]
    except ValueError:
        raise argparse.ArgumentTypeError("give whole numbers, like 4,5,3") from None


class _Player:
    """Prints the trace so far before it asks a choice."""

    def __init__(self, table: Table, prints: bool) -> None:
        self._table = table
        self._prints = prints
        self._printed = 0

    def catch_up(self, most: int | None = None) -> None:
        if self._prints:
            lines = self._table.trace[self._printed :]
            if most is not None and len(lines) > most:
                print(f"({len(lines) - most:,} earlier lines are left out.)")
                lines = lines[-most:]
            for line in lines:
                print(printable(str(line)))
            self._printed = len(self._table.trace)

    def ask(self, choice: _Choice) -> object:
        self.catch_up()
        sys.stdout.flush()
        who = "" if choice.by is None else f"{_show(choice.by)}, "
        default = choice.labels[choice.place_of(choice.default)]
        question = f"{who}{_spaced(choice.name)}? ({choice.offer}) [{default}] "
        while True:
            print(printable(question), end="", file=sys.stderr, flush=True)
            if not (answer := sys.stdin.readline().strip()):
                return choice.default
            try:
                return choice.options[choice.place_of(answer)]
            except RuleError as error:
                print(printable(str(error)), file=sys.stderr)
