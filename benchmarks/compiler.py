"""The whole process: `check` against importing its libraries, and `build` as a ruleset grows."""

import compileall
import os
import subprocess
import sys
import tempfile
from functools import partial
from pathlib import Path

from timing import best_in_turns, seconds

import rulewright

STORM_SCHOOL = Path(__file__).resolve().parent.parent / "examples" / "storm_school.rules"
RULEWRIGHT = [sys.executable, "-m", "rulewright"]
SHAPES = [
    "style: Physical\n  use: Attack\n  with Damage Increase 2, Knockback 1, Slow 2",
    "style: Aura\n  use: Attack\n  with Range, Area 3, Piercing 1",
    "style: Weapon\n  use: Defense\n  with Weapon, Effortless",
    "style: Magic\n  use: Misc\n  with Healing 2, Heal Others",
]


def run(command: list[str], peaks: list[float] | None = None) -> None:
    process = subprocess.Popen(command, stdout=subprocess.DEVNULL)
    _, status, usage = os.wait4(process.pid, 0)
    process.returncode = os.waitstatus_to_exitcode(status)
    if process.returncode:
        raise SystemExit(f"{command} failed")
    if peaks is not None:
        peaks.append(usage.ru_maxrss / (1e6 if sys.platform == "darwin" else 1e3))


def check_against_imports() -> None:
    check = [*RULEWRIGHT, "check", str(STORM_SCHOOL)]

    def without_cache() -> float:
        with tempfile.TemporaryDirectory() as empty:
            return seconds(partial(run, ["env", f"XDG_CACHE_HOME={empty}", *check]))

    imports = [sys.executable, "-c", "import lark, jsonschema, jinja2"]
    best = best_in_turns(
        {
            "imports": partial(seconds, partial(run, imports)),
            "check": partial(seconds, partial(run, check)),
            "first": without_cache,
        },
        rounds=12,
    )
    print(
        f"check of storm_school: {best['check'] * 1000:.0f} ms, "
        f"imports {best['imports'] * 1000:.0f} ms: "
        f"{best['check'] / best['imports']:.2f}x their time (target: at most 2.5x); "
        f"with an empty cache {best['first'] / best['imports']:.1f}x"
    )


def build_as_it_grows() -> None:
    peaks: list[float] = []
    rivals = {}
    with tempfile.TemporaryDirectory() as folder:
        for count in (1_000, 10_000):
            entries = (f'technique "Move {n}" {{\n  {SHAPES[n % 4]}\n}}\n' for n in range(count))
            path = Path(folder, f"many{count}.rules")
            path.write_text(f'ruleset many{count} "Many" extends islands\n' + "".join(entries))
            command = [*RULEWRIGHT, "build", str(path), "-o", folder]
            rivals[str(count)] = partial(seconds, partial(run, command, peaks))
        few, many = best_in_turns(rivals, rounds=2).values()
        if "Move 9999" not in Path(folder, "many10000.md").read_text(encoding="utf-8"):
            raise SystemExit("the last technique is missing from the sheet")
    print(
        f"build of 10,000 techniques: {many:.1f} s, of 1,000: {few:.1f} s: "
        f"{many / few:.1f}x the time (target: at most 11x); {max(peaks):.0f} MB (target: under 500)"
    )


def main() -> None:
    # An install has its bytecode, as the libraries do; an editable one may not.
    compileall.compile_dir(Path(rulewright.__file__).parent, quiet=1)
    check_against_imports()
    build_as_it_grows()


if __name__ == "__main__":
    main()
