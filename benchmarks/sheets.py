"""All four books as PDF, against the same books as Markdown. Each is a whole `rulewright build`."""

import compileall
import os
import subprocess
import sys
import tempfile
from functools import partial
from pathlib import Path

from timing import best_in_turns, seconds

import rulewright


def build(form: str) -> float:
    """The seconds that one build takes, into an empty folder."""
    with tempfile.TemporaryDirectory() as folder:
        command = [sys.executable, "-m", "rulewright", "build", "--to", form, "-o", folder]
        return seconds(partial(subprocess.run, command, check=True, stdout=subprocess.DEVNULL))


def measure(rounds: int = 3) -> tuple[float, float]:
    """The least time of the PDF build, and of the Markdown one."""
    best = best_in_turns({form: partial(build, form) for form in ("pdf", "md")}, rounds)
    return best["pdf"], best["md"]


def peak_megabytes(entries: int = 10_000) -> float:
    """The most memory that a build takes, for a PDF of that many entries with a sentence each."""
    rows = "".join(
        f"Spell {n},{n % 9},{n % 13},{1 + n % 5}d6,The wind rises and strikes all in {n} feet.\n"
        for n in range(entries)
    )
    kind = "kind Spell { level: int, mana: int, damage: dice }"
    with tempfile.TemporaryDirectory() as folder:
        Path(folder, "s.csv").write_text(f"name,level,mana,damage,about\n{rows}")
        Path(folder, "big.rules").write_text(f'ruleset big\n{kind}\ninclude "s.csv" as Spell')
        command = [sys.executable, "-m", "rulewright", "build", "big.rules", "--to", "pdf"]
        process = subprocess.Popen(command, cwd=folder, stdout=subprocess.DEVNULL)
        _, status, usage = os.wait4(process.pid, 0)
    assert status == 0
    return usage.ru_maxrss / (2**20 if sys.platform == "darwin" else 2**10)


def main() -> None:
    # An install has its bytecode; an editable one may not.
    compileall.compile_dir(Path(rulewright.__file__).parent, quiet=1)
    pdf, markdown = measure()
    print(
        f"four books as PDF: {pdf:.1f} s, as Markdown {markdown:.1f} s: "
        f"{pdf / markdown:.2f}x its time (target: at most 3x)"
    )
    print(f"a PDF of 10,000 entries: {peak_megabytes():.0f} MB at most (target: under 1,000)")


if __name__ == "__main__":
    main()
