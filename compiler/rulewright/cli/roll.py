"""Evaluate an expression once, and explain the dice, each step and what each modifier changed.

rulewright roll my_game.rules "roll 2d6 + 1"
rulewright roll my_game.rules "strike(Hero(luck: 1), Hero())" --dice 4,5,3 --choose spend_luck=1
"""

from __future__ import annotations

import argparse
import random
import sys
from collections.abc import Iterator, Mapping

from rulewright import model
from rulewright.cli.choices import add_choose_option, parse_choices
from rulewright.cli.terminal import SRC_HELP, print_diagnostics, print_json
from rulewright.diagnostics import Code, refusal
from rulewright.diagnostics.render import printable
from rulewright.load import Program
from rulewright.pipeline import compile_source
from rulewright.runtime import RuleError, Table, _plain, _Record, _show
from rulewright.runtime.choices import _Choice
from rulewright.runtime.trace import _differences, _spaced

_SEEDS = 1_000_000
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
    compiled = compile_source(arguments.source)
    print_diagnostics(compiled.warnings)
    expr = compiled.expression(arguments.expression)
    if expr.type is model.DICE:
        expr = model.Roll(expr.span, model.POOL, expr)
    seed = arguments.seed
    if seed is None and arguments.dice is None:
        seed = random.randrange(_SEEDS)
    player = _Player(parse_choices(compiled, arguments.choose), arguments.ask, not arguments.json)
    table = player.table = Table(seed=seed, dice=arguments.dice, trace=True, choose=player.choose)
    try:
        given = _arguments(compiled.program, expr, table)
        value = compiled.program.evaluate(expr, table=table)
        if table._by_hand:
            raise RuleError(f"These dice were never rolled: {_show(tuple(table._by_hand))}.")
    except RuleError as error:
        player.catch_up(most=_LINES_BEFORE_AN_ERROR)
        raise refusal(Code.RULE_FAILED, expr.span, str(error)) from None
    if arguments.json:
        plain = _plain(int(value) if expr.type is model.POOL else value)
        trace = [line._asdict() for line in table.trace]
        print_json({"value": plain, "seed": seed, "trace": trace})
        return 0
    player.catch_up()
    print(printable("\n".join(_result(compiled.program, expr.type, value, given))))
    if seed is not None:
        print(f"Seed: {seed}")
    return 0


def _faces(text: str) -> list[int]:
    try:
        return [int(face) for face in text.replace("\u2212", "-").replace(",", " ").split()]
    except ValueError:
        raise argparse.ArgumentTypeError("give whole numbers, like 4,5,3") from None


def _arguments(program: Program, expr: model.Expr, table: Table) -> dict[str, object]:
    """The values that the outermost rule is given, which the trace starts by introducing."""
    while isinstance(expr, model.Get | model.Convert):
        expr = expr.owner if isinstance(expr, model.Get) else expr.value
    given: dict[str, object] = {}
    if isinstance(expr, model.Call) and table._trace:
        for parameter, argument in zip(expr.target.parameters, expr.arguments, strict=True):
            if model.is_pure(argument):
                given[parameter.name] = program.evaluate(argument)
        table._trace.introduce(*given.values())
    return given


def _result(
    program: Program, type_: model.Type, value: object, given: Mapping[str, object]
) -> Iterator[str]:
    yield f"Result: {_show(value)}"
    kind = model.required(type_)
    if not isinstance(kind, model.Kind) or not isinstance(value, _Record):
        return
    for field in kind.fields.values():
        part = program.read(value, field)
        if field.private or (field.built_in and (field.name != "modifiers" or not part)):
            continue
        shown = _show(part)
        if isinstance(part, _Record) and isinstance(before := given.get(field.name), _Record):
            changes = [c.removeprefix("'s").strip() for c in _differences("", before, part)]
            shown += f" ({'; '.join(changes) or 'unchanged'})"
        yield f"  {_spaced(field.name)}: {shown}"


class _Player:
    """Answers choices, and prints the trace so far before it asks one."""

    table: Table

    def __init__(self, answers: Mapping[str, str], asks: bool, prints: bool) -> None:
        self._answers = answers
        self._asks = asks
        self._prints = prints
        self._printed = 0

    def catch_up(self, most: int | None = None) -> None:
        if self._prints:
            lines = self.table.trace[self._printed :]
            if most is not None and len(lines) > most:
                print(f"({len(lines) - most:,} earlier lines are left out.)")
                lines = lines[-most:]
            for line in lines:
                print(printable(str(line)))
            self._printed = len(self.table.trace)

    def choose(self, choice: _Choice) -> object:
        if choice.name in self._answers:
            return self._answers[choice.name]
        if not self._asks:
            return choice.default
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
