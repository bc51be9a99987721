"""What a playtest has found so far, as figures and as text."""

from __future__ import annotations

from dataclasses import dataclass
from typing import Any

from rulewright import model
from rulewright.describe.english import NOTHING, capital, counted
from rulewright.describe.plain_text import columns, titled, wrapped
from rulewright.play.encounter import Encounter
from rulewright.play.playtest.preferences import preferences
from rulewright.play.playtest.roster import Member, Roster
from rulewright.play.playtest.runs import Tally
from rulewright.probability.confidence import interval


@dataclass(frozen=True)
class Summary:
    encounter: Encounter
    roster: Roster
    tally: Tally
    faults: Tally  # of all the fights, practice too
    seed: int
    played: int
    practice: int
    has_learnt: bool
    is_practice: bool  # the figures are of practice, in which the sides also try poor moves
    is_complete: bool

    @property
    def trials(self) -> int:
        return self.tally.fights

    def wins(self, side: str | None) -> float:
        """With None, the chance that a fight ends undecided."""
        return self.tally.chance_to_win(side).chance

    def interval(self, side: str | None) -> tuple[float, float]:
        chance, worth = self.tally.chance_to_win(side)
        return interval(chance, int(worth * self.trials))

    @property
    def sides(self) -> list[str]:
        others = sorted(side for side in self.tally.wins if side)
        return list(dict.fromkeys([*self.encounter.sides, *others]))

    @property
    def tactics(self) -> list[str]:
        speller = self.encounter.program.emitter.speller
        names = (code.name for code in self.encounter.code if isinstance(code, model.Choose))
        return preferences(self.roster, self.tally, {name: speller.words(name) for name in names})

    @property
    def assumption(self) -> str:
        if self.is_practice:
            return (
                "This is a rough figure, from practice fights in which both sides still experiment."
            )
        rosters = zip(self.roster.sides, self.roster.names, strict=True)
        if empty := [side for side, names in rosters if not names]:
            return f"Nobody is listed under `{empty[0]}`, so this may be no fight at all."
        if not self.has_learnt:
            return "No side had a choice to make, so this is down to the dice."
        luck = ", allowing for luck" * self.tally.sample.tells_of_luck
        return (
            "This is good play, not perfect play: both sides started from the suggested answers, "
            f"learnt from {self.practice:,} practice fights, and were then measured on fresh dice"
            f"{luck}. The interval is for these tactics: another seed may find others, "
            "which can matter in a close fight."
        )

    def to_json(self) -> dict[str, Any]:
        sides = [
            {"name": side, "wins": self.wins(side), "interval": list(self.interval(side))}
            for side in self.sides
        ]
        failures = [
            {"file": path, "line": line, "column": column, "message": failure.message}
            | {"fights": self.faults.failed[path, line, column], "seed": failure.seed}
            | {"answers": ",".join(f"{n}={place + 1}" for n, place in failure.departures.items())}
            for (path, line, column), failure in self.faults.failures.items()
        ]
        return {
            "encounter": self.encounter.name,
            "sides": sides,
            "undecided": self.wins(None),
            "trials": self.trials,
            "tactics": self.tactics,
            "rounds": self._rounds(),
            "fighters": [self._fighter(member) for member in self.roster.members.values()],
            "failures": failures,
            "seed": self.seed,
            "practice": self.practice,
            "played": self.played,
            "complete": self.is_complete,
            "assumption": self.assumption,
        }

    def headline(self) -> str:
        chances = ", ".join(f"{side} {self.wins(side):.0%}" for side in self.sides)
        failed = self.faults.failed.total()
        return chances + f"; a rule failed in {failed:,}" * bool(failed)

    def lines(self) -> list[str]:
        outcomes: list[str | None] = [*self.sides, *[None] * bool(self.tally.wins[None])]
        rows = [["Winner", "Chance", "95% interval"]]
        for side in outcomes:
            low, high = self.interval(side)
            rows.append([side or "undecided", f"{self.wins(side):.1%}", f"{low:.1%} to {high:.1%}"])
        lines = [f"{self.encounter.name}: {self._extent()} (seed {self.seed})", ""]
        lines += columns(rows, "  ", right={1})
        if (rounds := self._rounds()) and rounds["mean"]:
            low, high = rounds["low"], rounds["high"]
            usual = f"; 8 in 10 last {low} to {high}" if low < high else ""
            lines += ["", f"A fight lasts {rounds['mean']:.1f} rounds on average{usual}."]
        lines += titled(
            "Fighters, with what they have left on average if still standing", self._fates()
        )
        tactics = [line for sentence in self.tactics for line in wrapped(sentence, "  ", "    ")]
        return [*lines, *titled("Tactics", tactics), "", *wrapped(self.assumption)]

    def _extent(self) -> str:
        words = [counted(self.trials, "fight")]
        if failed := self.tally.failed.total():
            words.append(f"leaving out {failed:,} in which a rule failed")
        return ", ".join(words + ["stopped early"] * (not self.is_complete))

    def _rounds(self) -> dict[str, float] | None:
        lengths = sorted(self.tally.rounds.elements())
        if not lengths:
            return None
        low, high = lengths[len(lengths) // 10], lengths[len(lengths) * 9 // 10]
        return {"mean": sum(lengths) / len(lengths), "low": low, "high": high}

    def _fighter(self, member: Member) -> dict[str, Any]:
        falls = self.tally.falls[member.name]
        standing = self.trials - falls
        tracks = self.roster.tracks(member.value) if standing else {}
        left = {track: self.tally.left[member.name, track] / standing for track in tracks}
        can_fall = self.encounter.kind_of(member.value).standing
        share = self.tally.chance_to_fall(member.name).chance if can_fall else None
        return {"name": member.name, "side": member.side, "falls": share, "left": left}

    def _fates(self) -> list[str]:
        speller = self.encounter.program.emitter.speller
        members = self.roster.members.values()
        tracks = list(
            dict.fromkeys(t for member in members for t in self.roster.tracks(member.value))
        )
        rows = [["Name", "Side", "Falls", *(capital(speller.words(track)) for track in tracks)]]
        for fighter in map(self._fighter, members):
            falls = NOTHING if fighter["falls"] is None else f"{fighter['falls']:.0%}"
            left = (
                f"{fighter['left'][t]:.1f}" if t in fighter["left"] else NOTHING for t in tracks
            )
            rows.append([fighter["name"], fighter["side"], falls, *left])
        return columns(rows, "  ", right=range(2, len(rows[0]))) if members else []
