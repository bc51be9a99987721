"""`playtest` of three against two, against the first release's `odds` of the same battle."""

import json
import os
import resource
import subprocess
import sys
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import Any

from balance import install_release

from rulewright.probability.confidence import trials_for

MARGIN = 3  # points
VILLAIN = """
fighter Villain {
  brawn: 8, agility: 6, willpower: 4, toughness: 2
  techniques: [Heavy_Strike, Crushing_Blow, Grapple, Duck, physical_block]
}
"""
ENCOUNTER = "encounter Test { party: [Sefa, Bram, Ilse], foes: [Villain, Villain] }"
BATTLE = """
rule on_side(var fighter: Fighter, side: text) -> Fighter {
  fighter.side = side
  return fighter
}
rule party_wins() -> bool {
  let party = [on_side(each, "party") for each in [enlist(Sefa), enlist(Bram), enlist(Ilse)]]
  let foes = [on_side(Villain, "foes"), on_side(Villain, "foes")]
  return any([each.standing for each in battle(party + foes) if each.side == "party"])
}
"""


def run(folder: Path, rules: str, command: str, *words: str) -> tuple[float, Any]:
    """The processor time with its workers', once the cache is warm, and what it prints."""
    (folder / "test.rules").write_text(f'ruleset three "Three" extends islands{VILLAIN}{rules}')
    environment = os.environ | {"XDG_CACHE_HOME": str(folder / "cache")}
    for arguments in (
        ["check", "test.rules"],
        [command, "test.rules", *words, "--seed=1", "--json"],
    ):
        before = resource.getrusage(resource.RUSAGE_CHILDREN)
        whole = [sys.executable, "-m", "rulewright", *arguments]
        done = subprocess.run(whole, cwd=folder, env=environment, capture_output=True, check=True)
    after = resource.getrusage(resource.RUSAGE_CHILDREN)
    seconds = after.ru_utime + after.ru_stime - before.ru_utime - before.ru_stime
    return seconds, json.loads(done.stdout)


def main() -> None:
    with TemporaryDirectory() as one, TemporaryDirectory() as other:
        install_release(Path(other))
        ours, found = run(Path(one), ENCOUNTER, "playtest", "Test", f"--margin={MARGIN}")
        odds = Path(other), BATTLE, "odds", "party_wins()", "--method=simulated"
        # The further its chance is from even, the fewer trials give that margin.
        outcome, *_ = run(*odds, "--trials=400")[1]["outcomes"]
        trials = trials_for(outcome["probability"], MARGIN / 100)
        theirs, _ = run(*odds, f"--trials={trials}")
    print(
        f"playtest of three against two: {ours:.0f} s for {found['practice']:,} fights of practice "
        f"and {found['trials']:,} measured; the release's odds of the battle {theirs:.1f} s for "
        f"{trials:,}: {ours / theirs:.1f}x its time (target: at most 1x)"
    )


if __name__ == "__main__":
    main()
