"""`playtest` of three against two, against the first release's `odds` of the same battle."""

import os
import resource
import subprocess
import sys
from pathlib import Path
from tempfile import TemporaryDirectory

from balance import install_release

TRIALS = "1067"  # which give ± 3 points at even odds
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


def seconds(folder: Path, rules: str, command: str, *words: str) -> float:
    """The processor time of one run from that folder, with its workers', once the cache is warm."""
    (folder / "test.rules").write_text(f'ruleset three "Three" extends islands{VILLAIN}{rules}')
    environment = os.environ | {"XDG_CACHE_HOME": str(folder / "cache")}
    for arguments in (["check", "test.rules"], [command, "test.rules", *words]):
        before = resource.getrusage(resource.RUSAGE_CHILDREN)
        whole = [sys.executable, "-m", "rulewright", *arguments]
        subprocess.run(whole, cwd=folder, env=environment, capture_output=True, check=True)
    after = resource.getrusage(resource.RUSAGE_CHILDREN)
    return after.ru_utime + after.ru_stime - before.ru_utime - before.ru_stime


def main() -> None:
    options = "--seed", "1", "--trials", TRIALS
    with TemporaryDirectory() as one, TemporaryDirectory() as other:
        install_release(Path(other))
        ours = seconds(Path(one), ENCOUNTER, "playtest", "Test", *options)
        theirs = seconds(
            Path(other), BATTLE, "odds", "party_wins()", "--method=simulated", *options
        )
    print(
        f"playtest of three against two: {ours:.0f} s, the release's odds of the battle "
        f"{theirs:.1f} s: {ours / theirs:.1f}x its time (target: at most 1x)"
    )


if __name__ == "__main__":
    main()
