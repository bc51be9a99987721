"""Run every benchmark, or those that are named: `python benchmarks/run.py [NAME ...]`."""

import subprocess
import sys
from pathlib import Path

NAMES = (
    "attack",
    "fights",
    "playtest",
    "odds",
    "balance",
    "compiler",
    "sheets",
    "editor",
    "exported_page",
)


def main() -> int:
    wanted = sys.argv[1:] or NAMES
    if unknown := set(wanted) - set(NAMES):
        print(f"No benchmark {', '.join(sorted(unknown))}; there are {', '.join(NAMES)}.")
        return 2
    # A process each, so that none inherits another's caches or garbage.
    scripts = [Path(__file__).with_name(f"{name}.py") for name in wanted]
    return max(subprocess.call([sys.executable, script]) for script in scripts)


if __name__ == "__main__":
    sys.exit(main())
