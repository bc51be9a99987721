"""`balance` of a homebrew against the first release's, and how it grows with the entries."""

import os
import resource
import subprocess
import sys
import tarfile
from functools import partial
from io import BytesIO
from pathlib import Path
from random import Random
from tempfile import TemporaryDirectory

from fights import RELEASE
from timing import best_in_turns

ROOT = Path(__file__).resolve().parent.parent
HOMEBREW = ROOT / "examples" / "storm_school.rules"
ARMS = """ruleset arms
kind Arm { force: dice, speed: int }
measure "Force" on Arm { mean(roll force) }
measure "Speed" on Arm { speed }
"""


def install_release(folder: Path) -> None:
    """So that `python -m rulewright` in that folder is the release."""
    for source, name in [
        ("compiler/rulewright", ""),
        ("grammar", "grammar"),
        ("rulesets", "rulesets"),
    ]:
        archive = subprocess.check_output(["git", "archive", f"{RELEASE}:{source}"], cwd=ROOT)
        with tarfile.open(fileobj=BytesIO(archive)) as files:
            files.extractall(folder / "rulewright" / name, filter="data")


def balance(source: Path, folder: Path) -> float:
    """The processor time of one run from that folder, with its workers'."""
    command = [sys.executable, "-m", "rulewright", "balance", source]
    environment = os.environ | {"XDG_CACHE_HOME": str(folder / "cache")}
    before = resource.getrusage(resource.RUSAGE_CHILDREN)
    subprocess.run(command, cwd=folder, env=environment, capture_output=True, check=True)
    after = resource.getrusage(resource.RUSAGE_CHILDREN)
    return after.ru_utime + after.ru_stime - before.ru_utime - before.ru_stime


def armoury(folder: Path, count: int) -> Path:
    random, path = Random(1), folder / f"arms_{count}.rules"
    arms = (
        f"arm A{n} {{ force: d{random.randint(2, 40)}, speed: {random.randrange(40)} }}\n"
        for n in range(count)
    )
    path.write_text(ARMS + "".join(arms))
    return path


def main() -> None:
    with TemporaryDirectory() as one, TemporaryDirectory() as other:
        ours, theirs = Path(one), Path(other)
        install_release(theirs)
        first = balance(HOMEBREW, ours)
        sides = {"ours": ours, "release": theirs}
        rivals = {name: partial(balance, HOMEBREW, folder) for name, folder in sides.items()}
        cached, release = best_in_turns(rivals, 2).values()
        print(
            f"balance of {HOMEBREW.name}: {cached:.1f} s with the base's figures cached, the "
            f"release {release:.1f} s: {cached / release:.2f}x its time (target: at most 1x); "
            f"{first:.0f} s the first time"
        )
        sizes = {str(count): partial(balance, armoury(ours, count), ours) for count in (500, 2000)}
        few, many = best_in_turns(sizes, 2).values()
        print(f"balance of 2,000 entries: {many:.1f} s, {many / few:.1f}x the time of 500")


if __name__ == "__main__":
    main()
