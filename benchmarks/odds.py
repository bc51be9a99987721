"""Exact odds against icepool, on a first asking: `python benchmarks/odds.py [WORD ...]`.

Each round compiles the ruleset anew, untimed, and empties every cache on both sides. So our time
includes planning the question, and writing and compiling its code.
"""

import gc
import sys
from fractions import Fraction
from pathlib import Path
from statistics import geometric_mean

import icepool
from odds_questions import ISLANDS_ATTACK, QUESTIONS, Question
from timing import best_in_turns, cpu_seconds

from rulewright.disk import compile_on_disk
from rulewright.probability import distribution

COOKBOOK = Path(__file__).resolve().parent.parent / "examples" / "cookbook"
ROUNDS = 7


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


def measure(source: str, question: Question) -> tuple[float, float, float]:
    """Our seconds on a first asking and on a second, and icepool's.

    It stops unless ours is exact, and both give the same answer.
    """
    answers, again = {}, []

    def ours() -> float:
        compiled = compile_on_disk(source)
        expr = compiled.expression(question.expression)
        empty_caches()
        first = cpu_seconds(lambda: answers.update(ours=distribution(compiled.program, expr)))
        again.append(cpu_seconds(lambda: distribution(compiled.program, expr)))
        return first

    def theirs() -> float:
        empty_caches()
        return cpu_seconds(lambda: answers.update(theirs=chances(question.with_icepool())))

    times = best_in_turns({"ours": ours, "theirs": theirs}, ROUNDS)
    found = {plain(value): chance for value, chance in answers["ours"].outcomes.items()}
    if answers["ours"].method != "exact" or found != answers["theirs"]:
        raise SystemExit(f"{question.expression}: Rulewright is not exact, or icepool disagrees")
    return times["ours"], min(again), times["theirs"]


def chances(die: icepool.Die) -> dict[object, Fraction]:
    return {value: Fraction(ways, die.denominator()) for value, ways in die.items() if ways}


def plain(value: object) -> object:
    """An enum's value by its name; a scale's is an int already."""
    return value if isinstance(value, int | tuple) else str(value)


def main() -> None:
    ratios = []
    for question in QUESTIONS:
        title = f"{question.ruleset}: {question.expression}"
        if all(word in title for word in sys.argv[1:]):
            ours, _, theirs = measure(str(COOKBOOK / f"{question.ruleset}.rules"), question)
            ratios.append(ours / theirs)
            print(
                f"{title:<56}{ours * 1e3:8.2f} ms, icepool{theirs * 1e3:8.2f} ms{ratios[-1]:7.2f}x"
            )
    if ratios:
        print(
            f"odds, {len(ratios)} questions, all exact: {geometric_mean(ratios):.2f}x icepool's "
            f"time (geometric mean; target: 1x), from {min(ratios):.2f}x to {max(ratios):.1f}x "
            "(target: 10x)"
        )
    if all(word in f"islands: {ISLANDS_ATTACK.expression}" for word in sys.argv[1:]):
        first, again, theirs = measure("islands", ISLANDS_ATTACK)
        print(
            f"odds of an Islands attack: {first * 1e3:.1f} ms on first asking and "
            f"{again * 1e3:.1f} ms after; {first / theirs:.1f}x icepool's time for its dice alone"
        )


if __name__ == "__main__":
    main()
