"""A whole Islands attack in the generated module, against only its three rolls through `d20`."""

import random
import subprocess
import sys
import tempfile
import time
from pathlib import Path

from timing import best_in_turns

from rulewright.systems import islands

SEED, COUNT, ROUNDS = 1, 1_000, 100

GENERATED = (
    islands.Fighter(brawn=2),
    islands.Technique.entries["Piercing Blow"],
    islands.Fighter(brawn=1),
    islands.Technique.entries["Duck"],
)


def generated(table: islands.Table | None) -> tuple[float, int]:
    """The seconds taken and the damage dealt. Without a table, the dice are `random`'s own."""
    attack = islands.attack
    attacker, technique, defender, defense = GENERATED
    random.seed(SEED)
    start = time.process_time()
    damage = sum(
        [attack(attacker, technique, defender, defense, table=table).damage for _ in range(COUNT)]
    )
    return time.process_time() - start, damage


def main() -> None:
    _, damage = generated(None)
    with tempfile.TemporaryDirectory() as folder:
        # `d20` overwrites `lark` with an old version, so it gets an environment of its own.
        python = str(Path(folder, "bin", "python"))
        subprocess.run([sys.executable, "-m", "venv", folder], check=True)
        subprocess.run([python, "-m", "pip", "install", "-qqq", "d20"], check=True)
        command = [python, "-I", str(Path(__file__).with_name("d20_rolls.py"))]
        with subprocess.Popen(command, stdin=-1, stdout=-1, text=True) as rival:

            def through_d20() -> float:
                print(SEED, COUNT, file=rival.stdin, flush=True)
                taken, dealt = rival.stdout.readline().split()
                if int(dealt) != damage:
                    raise SystemExit(f"d20 dealt {dealt} damage, and the generated module {damage}")
                return float(taken)

            rivals = {
                "with no table": lambda: generated(None)[0],
                "with a table": lambda: generated(islands.Table(seed=SEED))[0],
                "d20": through_d20,
            }
            times = {k: t / COUNT * 1e6 for k, t in best_in_turns(rivals, ROUNDS).items()}
    d20 = times.pop("d20")
    for how, ours in times.items():
        ratio = f"{d20 / ours:.1f}x as fast (target: 10x)"
        print(f"attack {how}: {ours:.1f} µs, d20 {d20:.1f} µs: {ratio}")


if __name__ == "__main__":
    main()
