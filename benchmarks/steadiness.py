"""How far a playtest's answer moves with the seed, and with the order of an encounter's lists."""

from playtest import VILLAIN

from rulewright.files import MemoryFiles
from rulewright.pipeline import compile_source
from rulewright.play import Encounter
from rulewright.play.playtest import Playtest
from rulewright.workers import Workers

SEEDS = range(3)
TECHNIQUES = ["Heavy_Strike", "Crushing_Blow", "Grapple", "Duck", "physical_block"]
FIGHTS = {
    "islands": (["Sefa", "Bram", "Ilse"], ["Villain", "Villain"]),
    "edge": (["Bulo", "Reef_Fisher"], ["Raid_Leader", "Sea_Raider", "Sea_Raider"]),
    "flumina": (["Wandering_Blade", "Road_Bandit"], ["Mountain_Adept", "Gate_Guard"]),
    "violence": (["Caravan_Guard", "Scout"], ["Pit_Fighter", "Footpad"]),
}


def chance(game: str, seed: int, direction: int) -> float:
    """The party's, with every list as it is written here or backwards."""
    party, foes, techniques = (", ".join(each[::direction]) for each in (*FIGHTS[game], TECHNIQUES))
    villain = VILLAIN.replace(", ".join(TECHNIQUES), techniques) * (game == "islands")
    text = f"""ruleset test extends {game}{villain}
    encounter Test {{ party: [{party}], foes: [{foes}] }}"""
    program = compile_source("test.rules", MemoryFiles({"test.rules": text})).program
    with Workers(program) as workers:
        return Playtest(Encounter.named(program, "Test"), seed).finish(workers.map).wins("party")


def main() -> None:
    for game in FIGHTS:
        pairs = [(chance(game, seed, 1), chance(game, seed, -1)) for seed in SEEDS]
        figures = ", ".join(f"{one:.1%} and {other:.1%}" for one, other in pairs)
        moved = 100 * max(abs(one - other) for one, other in pairs)
        print(f"{game}: {figures}; the order moves it by {moved:.1f} points (target: at most 5)")


if __name__ == "__main__":
    main()
