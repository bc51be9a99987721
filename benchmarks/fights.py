"""Whole fights in the generated modules, against the same in the first release's."""

import subprocess
import sys
from collections.abc import Callable
from importlib import import_module
from pathlib import Path
from types import ModuleType

from timing import best_in_turns, cpu_seconds

RELEASE = "7f01655"
SEEDS, ROUNDS = range(100), 21

Fight = Callable[[object], object]  # of a table


def released(game: str) -> ModuleType:
    command = ["git", "show", f"{RELEASE}:generated/{game}.py"]
    source = subprocess.run(command, cwd=Path(__file__).parent, capture_output=True, check=True)
    module = sys.modules[f"released_{game}"] = ModuleType(f"released_{game}")
    exec(compile(source.stdout, module.__name__, "exec", dont_inherit=True), vars(module))
    return module


def four_samples(game: ModuleType) -> list[object]:
    names = {"Bram": "north", "Sefa": "north", "Ouro": "south", "Ilse": "south"}
    return [game.enlist(name).replace(side=side) for name, side in names.items()]


def islands_round(game: ModuleType) -> Fight:
    fighters = four_samples(game)
    return lambda table: [each.hp for each in game.fight_round(fighters, table=table)]


def islands_round_of_strangers(game: ModuleType) -> Fight:
    """No rule has met these very fighters before, so none can recall what it found of them."""
    parties = [four_samples(game) for _ in range((ROUNDS + 1) * len(SEEDS))]
    unused = iter(parties)
    return lambda table: [each.hp for each in game.fight_round(next(unused), table=table)]


def edge_duel(game: ModuleType) -> Fight:
    first, second = game.Fighter("Fair", "Spear"), game.Fighter("Fair", "Knife")
    return lambda table: str(game.duel(first, second, table=table).winner)


def flumina_duel(game: ModuleType) -> Fight:
    first, second = (game.Fighter.entries[name] for name in ("Wandering Blade", "Mountain Adept"))
    return lambda table: str(game.duel(first, second, table=table).winner)


WORK = [
    ("islands", "a round among the four samples", islands_round, 5),
    ("islands", "that round with fighters made anew", islands_round_of_strangers, None),
    ("edge", "a duel", edge_duel, 2),
    ("flumina", "a duel", flumina_duel, 2),
]


def playing(game: ModuleType, fight: Fight) -> Callable[[], list[object]]:
    """Seeding a table takes as long as a blow, so that is done beforehand.

    The tables roll on from one call to the next, so no fight is played twice.
    """
    tables = [game.Table(seed=seed) for seed in SEEDS]
    return lambda: [fight(table) for table in tables]


def main() -> None:
    for name, what, prepare, target in WORK:
        games = {"ours": import_module(f"rulewright.systems.{name}"), "release": released(name)}
        rivals = {who: playing(game, prepare(game)) for who, game in games.items()}
        timed = {who: lambda play=play: cpu_seconds(play) for who, play in rivals.items()}
        ours, theirs = (t / len(SEEDS) * 1e6 for t in best_in_turns(timed, ROUNDS).values())
        if rivals["ours"]() != rivals["release"]():
            raise SystemExit(f"{name}: {what} ends otherwise than in the release")
        ratio = f"{theirs / ours:.1f}x as fast" + f" (target: {target}x)" * bool(target)
        print(f"{name}, {what}: {ours:.0f} µs, the release {theirs:.0f} µs: {ratio}")


if __name__ == "__main__":
    main()
