"""Exact odds against icepool, on a first asking: `python benchmarks/odds.py [WORD ...]`.

Each round compiles the ruleset anew, untimed, and empties every cache on both sides. So our time
includes planning the question, and writing and compiling its code. Each set of questions has
its own summary. A question is asked if every word is in its title or its set's name.

The fixed cost of a whole game's rule is held against the first release's, in new processes.
"""

import gc
import json
import os
import subprocess
import sys
from fractions import Fraction
from pathlib import Path
from statistics import geometric_mean
from tempfile import TemporaryDirectory

import icepool
from balance import install_release
from odds_questions import ISLANDS_ATTACK, SETS, Question
from timing import best_in_turns, cpu_seconds

from rulewright.probability import distribution

ROUNDS = 7
SLOW_ROUNDS = 2
SLOW_SECONDS = 0.2

ASK_TWICE = """
import gc, json, sys, time
from rulewright.probability import distribution
from rulewright.{} as compile_on_disk

compiled = compile_on_disk(sys.argv[1])
expr, times = compiled.expression(sys.argv[2]), []
for _ in range(2):
    gc.collect()
    start = time.process_time()
    found = distribution(compiled.program, expr)
    times.append(time.process_time() - start)
print(json.dumps([times, {{value: str(chance) for value, chance in found.outcomes.items()}}]))
"""


def empty_caches() -> None:
    icepool.Pool.clear_cache()
    icepool.math.comb_row_cache.clear()
    for name, module in list(sys.modules.items()):
        if name.partition(".")[0] in ("rulewright", "icepool") and "syntax" not in name:
            for value in vars(module).values():
                if isinstance(value, icepool.MultisetEvaluator):
                    vars(value).pop("_cache", None)
                elif hasattr(type(value), "cache_clear"):
                    value.cache_clear()
    gc.collect()


def measure(question: Question) -> tuple[float, float]:
    """Our seconds and icepool's. It stops unless ours is exact, and both give the same answer."""
    answers = {}

    def ours() -> float:
        compiled = question.compiled()
        expr = compiled.expression(question.expression)
        empty_caches()
        return cpu_seconds(lambda: answers.update(ours=distribution(compiled.program, expr)))

    def theirs() -> float:
        empty_caches()
        return cpu_seconds(lambda: answers.update(theirs=chances(question.with_icepool())))

    rivals = {"ours": ours, "theirs": theirs}
    first = best_in_turns(rivals, 1)
    rounds = SLOW_ROUNDS if max(first.values()) > SLOW_SECONDS else ROUNDS
    later = best_in_turns(rivals, rounds - 1)
    found = {plain(value): chance for value, chance in answers["ours"].outcomes.items()}
    if answers["ours"].method != "exact" or found != answers["theirs"]:
        raise SystemExit(f"{question.title}: Rulewright is not exact, or icepool disagrees")
    return min(first["ours"], later["ours"]), min(first["theirs"], later["theirs"])


def asked_twice(question: Question, folder: Path, compiler: str) -> list[float]:
    """The seconds of each asking, in a new process that starts in that folder."""
    script = ASK_TWICE.format(compiler)
    command = [sys.executable, "-c", script, question.ruleset, question.expression]
    environment = os.environ | {"XDG_CACHE_HOME": str(folder / "cache")}
    times, found = json.loads(subprocess.check_output(command, cwd=folder, env=environment))
    if found != {str(value): str(p) for value, p in chances(question.with_icepool()).items()}:
        raise SystemExit(f"{question.expression}: icepool disagrees with {compiler}")
    return times


def against_the_release(question: Question) -> list[list[float]]:
    """Our least time for each asking, and the release's."""
    with TemporaryDirectory() as one, TemporaryDirectory() as other:
        install_release(Path(other))
        sides = {one: "disk import compile_on_disk", other: "pipeline import compile_source"}
        rounds = [
            [asked_twice(question, Path(folder), compiler) for folder, compiler in sides.items()]
            for _ in range(ROUNDS)
        ]
    return [[*map(min, *side)] for side in zip(*rounds, strict=True)]


def chances(die: icepool.Die) -> dict[object, Fraction]:
    return {value: Fraction(ways, die.denominator()) for value, ways in die.items() if ways}


def plain(value: object) -> object:
    """An enum's value by its name; a scale's is an int already."""
    return value if isinstance(value, int | tuple) else str(value)


def is_wanted(title: str) -> bool:
    return all(word in title for word in sys.argv[1:])


def report(name: str, questions: list[Question]) -> None:
    ratios = []
    for question in questions:
        ours, theirs = measure(question)
        ratios.append(ours / theirs)
        print(
            f"{question.title:<74}{ours * 1e3:8.2f} ms, icepool{theirs * 1e3:8.2f} ms"
            f"{ratios[-1]:7.2f}x"
        )
    print(
        f"odds, {name}, {len(ratios)} questions, all exact: {geometric_mean(ratios):.2f}x "
        f"icepool's time (geometric mean; target: 1x), from {min(ratios):.2f}x to "
        f"{max(ratios):.1f}x, {sum(ratio > 10 for ratio in ratios)} over 10x (target: none)"
    )


def main() -> None:
    for name, questions in SETS.items():
        if wanted := [each for each in questions if is_wanted(f"{name} {each.title}")]:
            report(name, wanted)
    if is_wanted(ISLANDS_ATTACK.title):
        (first, again), (then_first, then_again) = against_the_release(ISLANDS_ATTACK)
        print(
            f"odds of an Islands attack: {first * 1e3:.1f} ms on first asking and "
            f"{again * 1e3:.1f} ms after; the release {then_first * 1e3:.1f} and "
            f"{then_again * 1e3:.1f} ms: {first / then_first:.2f}x and {again / then_again:.2f}x "
            "its time (target: at most 1x)"
        )


if __name__ == "__main__":
    main()
