"""What users can rest on, as plain data.

Run with a release installed, `python surface.py FOLDER` records it for the tests beside this file.
"""

import argparse
import enum
import importlib
import inspect
import json
import random
import sys
from pathlib import Path

import rulewright
from rulewright import model
from rulewright.cli import COMMANDS

GAMES = ("edge", "flumina", "islands", "violence")
SEEDS = range(4)


def arguments(function):
    try:
        found = inspect.signature(function).parameters.values()
    except ValueError:
        return []
    marks = {inspect.Parameter.KEYWORD_ONLY: "*", inspect.Parameter.VAR_KEYWORD: "**"}
    return [
        f"{marks.get(each.kind, '')}{each.name}{'' if each.default is each.empty else '='}"
        for each in found
    ]


def python_names(module):
    """Each public name, and each public member of a class, with the arguments that it takes."""
    found = {}
    for name in module.__all__:
        value = getattr(module, name)
        is_class, is_enum = inspect.isclass(value), isinstance(value, enum.EnumType)
        takes = inspect.isfunction(value) or (is_class and not is_enum)
        found[name] = arguments(value) if takes else []
        own = [each for each in value.__mro__ if each.__module__ != "builtins"] if is_class else []
        members = value.__members__ if is_enum else {key for each in own for key in vars(each)}
        for member in sorted(key for key in members if not key.startswith("_")):
            inner = inspect.getattr_static(value, member)
            method = inspect.isfunction(inner) or isinstance(inner, classmethod)
            found[f"{name}.{member}"] = arguments(getattr(value, member)) if method else []
    return found


def commands():
    """Each command's flags and places, with the values that each is limited to."""
    found = {}
    for name in COMMANDS:
        parser = argparse.ArgumentParser()
        importlib.import_module(f"rulewright.cli.{name}").configure(parser)
        places = [action for action in parser._actions if not action.option_strings]
        for action in parser._actions:
            for flag in action.option_strings or [f"argument {places.index(action) + 1}"]:
                found[f"{name} {flag}"] = sorted(action.choices or ())
    return found


def rules_names(ruleset):
    """Each name that a homebrew could use or clash with: what bears it, and its signature."""
    for each in ruleset.declarations:
        if isinstance(each, model.Section | model.Paragraph | model.Example):
            continue
        owner = f"{each.kind.name}." if isinstance(each, model.Entry | model.Modifier) else ""
        name = each.key if isinstance(each, model.Entry) else each.name
        taken = [f"{p.name}: {p.type}" for p in getattr(each, "parameters", ())]
        gives = [f"-> {each.result}"] if isinstance(each, model.Rule | model.Table) else []
        yield f"{type(each).__name__.lower()} {owner}{name}", each, taken + gives
        if isinstance(each, model.Enum):
            for value in each.values:
                yield f"value {name}.{value.name}", value, [str(value.number)]
        if isinstance(each, model.Kind):
            for field in each.fields.values():
                if not field.built_in:
                    yield f"field {name}.{field.name}", field, [str(field.type)]


def fights(folder):
    """A fight in each game, as a function of its table. Violence's is one attack."""
    edge, flumina, violence = map(rulewright.compile, ("edge", "flumina", "violence"))
    islands = rulewright.compile(folder / "corrected.rules")
    spear, knife = (edge.Fighter("Fair", arm, fudge_points=2) for arm in ("Spear", "Knife"))
    bandit, blade = "Road Bandit", "Wandering Blade"
    sabre, rapier = (violence.Fighter(weapon=arm) for arm in ("Sabre", "Rapier"))

    def in_edge(table):
        end = edge.duel(spear, knife, table=table)
        return [
            str(end.winner),
            *([f.wound_points, f.fudge_points] for f in (end.first, end.second)),
        ]

    def in_flumina(table):
        end = flumina.duel(bandit, blade, table=table)
        return [str(end.winner), *([f.ripples, f.river, f.chi] for f in (end.first, end.second))]

    def in_islands(table):
        pair = [islands.enlist("Bram"), islands.enlist("Ilse")]
        return [[each.hp, each.fatigue] for each in islands.battle(pair, table=table)]

    def in_violence(table):
        blow = violence.attack(sabre, rapier, edges=3, table=table)
        return [blow.hit, blow.damage, str(blow.area), blow.damage_returned]

    return {
        "edge": (edge, in_edge),
        "flumina": (flumina, in_flumina),
        "islands": (islands, in_islands),
        "violence": (violence, in_violence),
    }


def seeded(module, fight, seed):
    """How a fight on defaults goes: its choices, its end, and the next draw of its dice."""
    asked, rng = [], random.Random(seed)

    def answer(choice):
        default = choice.labels[choice.options.index(choice.default)]
        asked.append(f"{choice.name}: {default} of {', '.join(choice.labels)}")
        return choice.default

    end = fight(module.Table(rng=rng, choose=answer))
    return {"asked": asked[:12], "choices": len(asked), "end": end, "next": rng.randint(1, 10**6)}


def carry_on(module, fight, saved, answer, most=None):
    """Resume, taking each default. It gives the end, or the choice after `most` answers."""
    answers = 0
    while True:
        try:
            table = module.Table.resume(saved, answer) if saved else module.Table(seed=1, ask=True)
            return fight(table)
        except module.ChoiceNeeded as choice:
            if answers == most:
                return choice
            saved, answer, answers = choice.saved, choice.default, answers + 1


def record(folder):
    from rulewright.pipeline import compile_source

    def write(name, rows):
        lines = (f"{json.dumps(key)}: {json.dumps(value)}" for key, value in rows.items())
        (folder / f"{name}.json").write_text("{\n" + ",\n".join(lines) + "\n}\n", encoding="utf-8")

    write("commands", commands())
    write("rulewright_python", python_names(rulewright))
    played = {}
    for game, (module, fight) in fights(folder).items():
        write(f"{game}_python", python_names(importlib.import_module(f"rulewright.systems.{game}")))
        names = rules_names(compile_source(game).ruleset)
        write(f"{game}_rules", {name: signature for name, _, signature in names})
        played |= {f"{game} {seed}": seeded(module, fight, seed) for seed in SEEDS}
        choice = carry_on(module, fight, None, None, min(played[f"{game} 1"]["choices"] // 2, 9))
        answer = choice.labels[-1]
        end = carry_on(module, fight, choice.saved, answer)
        played[f"{game} saved"] = {"saved": choice.saved, "answer": answer, "end": end}
    write("fights", played)


if __name__ == "__main__":
    record(Path(sys.argv[1]))
