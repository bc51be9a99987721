"""The rolls of one attack through `d20`. This runs in an environment that has only that library.

For each line of standard input, `SEED COUNT`, it prints the seconds taken and the damage dealt.
"""

import random
import sys
import time

import d20


def doubles(result: d20.RollResult) -> bool:
    first, second = d20.utils.leftmost(result.expr).values
    return first.number == second.number


def attack() -> int:
    """Piercing Blow with Brawn 2, against Duck with Brawn 1. `d20` caches each text's parse."""
    throw, parry = d20.roll("2d10 + 2 - 4"), d20.roll("2d10 + 1 - 2")
    if throw.total < parry.total:
        return 0
    return d20.roll("3d10 + 2" if doubles(throw) else "2d10 + 2").total


for line in sys.stdin:
    seed, count = map(int, line.split())
    random.seed(seed)
    start = time.process_time()
    damage = sum([attack() for _ in range(count)])
    print(time.process_time() - start, damage, flush=True)
