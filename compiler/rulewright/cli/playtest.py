"""Find who wins an encounter when both sides play well. Ctrl-C gives the estimate so far.

rulewright playtest my_game.rules "Closing Time"
"""

from __future__ import annotations

import argparse
import sys
from collections.abc import Callable, Iterator, Sequence
from typing import Any

from rulewright.cli.play import encounter_and_seed, read_departures
from rulewright.cli.progress import ProgressLine
from rulewright.cli.terminal import SRC_HELP, UsageError, print_diagnostics, print_json
from rulewright.describe.english import counted
from rulewright.describe.plain_text import printable, shell_word
from rulewright.pipeline import Compiled
from rulewright.play import Encounter, Fight, Mistake
from rulewright.play.playtest import Playtest
from rulewright.play.playtest.course import MARGIN
from rulewright.play.playtest.runs import Tally
from rulewright.workers import Workers

_MOST_TRIALS = 1_000_000
_LEAST_MARGIN, _MOST_MARGIN = 0.1, 20
_INTERRUPTED = 130


def configure(parser: argparse.ArgumentParser) -> None:
    parser.add_argument("source", metavar="SRC", help=SRC_HELP)
    parser.add_argument("name", metavar="NAME", nargs="?", help="the encounter")
    parser.add_argument(
        "--seed", type=int, default=0, metavar="N", help="other dice, for a second opinion"
    )
    length = parser.add_mutually_exclusive_group()
    length.add_argument(
        "--margin",
        type=_points,
        default=100 * MARGIN,
        metavar="POINTS",
        help="measure each chance to within this; by default %(default)s",
    )
    length.add_argument(
        "--trials", type=int, metavar="N", help="measure this many fights, after the practice"
    )
    parser.add_argument("--json", action="store_true", help="print the findings as JSON")


def _points(text: str) -> float:
    try:
        return float(text.removesuffix("%"))
    except ValueError:
        raise argparse.ArgumentTypeError("give a number of points, like 3") from None


def run(arguments: argparse.Namespace) -> int:
    if arguments.trials is not None and not 1 <= arguments.trials <= _MOST_TRIALS:
        raise UsageError(f"--trials runs from 1 to {_MOST_TRIALS:,}")
    if not _LEAST_MARGIN <= arguments.margin <= _MOST_MARGIN:
        raise UsageError(f"--margin is in points, from {_LEAST_MARGIN} to {_MOST_MARGIN}")
    compiled, name, seed = encounter_and_seed(arguments)
    try:
        encounter = Encounter.named(compiled.program, name)
    except Mistake as mistake:
        raise UsageError(str(mistake)) from None
    test = Playtest(encounter, seed, arguments.trials, margin=arguments.margin / 100)
    _play(test)
    summary = test.summary()
    document = summary.to_json()
    if arguments.json:
        print_json(document)
    elif summary.trials:
        print(printable("\n".join(summary.lines())))
    sys.stdout.flush()
    for failure in document["failures"]:
        _report(compiled, arguments.source, encounter, failure, test.played)
    if not test.done:
        print("Interrupted.", file=sys.stderr)
        return _INTERRUPTED
    return 1 if document["failures"] else 0


def _play(test: Playtest) -> None:
    progress = ProgressLine(sys.stderr, "Playing", "fights")

    def watched(play: Callable[[range], Tally], runs: Sequence[range]) -> Iterator[Tally]:
        for tally in workers.map(play, runs):
            yield tally
            summary = test.summary()
            so_far = "in practice" if summary.is_practice else "so far"
            progress(test.played, test.total, f"({so_far}: {summary.headline()})")

    try:
        with Workers(test.encounter.program) as workers:
            test.finish(watched)
    except KeyboardInterrupt:
        progress(test.total, test.total)


def _report(
    compiled: Compiled, source: str, encounter: Encounter, failure: dict[str, Any], played: int
) -> None:
    """Plays the fight once more, as `play` would, for the error with its place."""
    seed, departures = (
        failure["seed"],
        read_departures(failure["answers"]) if failure["answers"] else {},
    )
    fight = Fight.start(compiled, encounter.key, seed, ["all"], departures=departures)
    words = ["rulewright", "play", source, encounter.key, "--seed", str(seed), "--auto", "all"]
    words += ["--answers", failure["answers"]] * bool(departures)
    hint = f"This stopped {failure['fights']:,} of {counted(played, 'fight')}, which are left out."
    if fight.failure:
        print_diagnostics(
            [fight.failure._replace(hint=f"{hint} To see one: {' '.join(map(shell_word, words))}")]
        )
