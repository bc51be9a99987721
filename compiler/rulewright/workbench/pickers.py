"""A question of odds that is put together from lists, for someone who writes no expressions."""

from __future__ import annotations

from collections.abc import Iterator
from itertools import chain, islice

from rulewright import model
from rulewright.authoring.source_text import label, some_value
from rulewright.describe.declarations import entry_names
from rulewright.describe.english import shown
from rulewright.diagnostics import CompileError
from rulewright.export import public
from rulewright.load import Program
from rulewright.pipeline import Compiled
from rulewright.runtime import RuleError, Table, _Unfinished
from rulewright.workbench.projects import Json, Project, Refusal

_TYPED = (model.INT, model.NUMBER, model.DICE)
_MOST_TRIALS = 12  # of one list
_MOST_NUMBERS = 20  # that are listed; a wider range is typed


def rules_to_ask(ruleset: model.Ruleset) -> list[model.Rule]:
    """Those that roll for a result. Those behind the game's own figures lead, largest first."""
    tables: list[model.Measure | model.OddsTable] = [
        *ruleset.all(model.Measure),
        *ruleset.all(model.OddsTable),
    ]
    asking = (each.value for each in tables if not each.broken)
    favoured = [call.target for call in model.find(model.Call, *asking)]
    for rule in favoured:  # which grows meanwhile
        calls = model.find(model.Call, *rule.body) if rule.private else []
        favoured += [call.target for call in calls if call.target not in favoured]
    rules = public(ruleset.all(model.Rule))
    rolling = (r for r in rules if not (r.pure or r.broken or r.result is model.NOTHING))
    return sorted(rolling, key=lambda rule: -1 - rule.most_calls if rule in favoured else 0)


def pickers(project: Project, rule: str = "", picked: Json | None = None) -> Json:
    """The rules on offer, a picker for each parameter of one, and the expression that they make."""
    compiled = project.compiled(despite_errors=True)
    program, title = compiled.program, compiled.program.emitter.speller.title
    offered = {r.name: r for r in rules_to_ask(program.ruleset) if _can_be_picked(program, r)}
    if not offered:
        raise Refusal("No rule here can be asked from lists.")
    asked = offered.get(rule) or next(iter(offered.values()))
    options: dict[model.Variable, dict[str, str]] = {}
    usual, given = {}, {}
    for each in asked.parameters:
        if (listed := dict(_options(program, each.type))) or _is_typed(each.type):
            options[each] = {"": "As usual"} | listed if listed and each.default else listed
            usual[each] = "" if each.default else next(iter(listed), some_value(each.type))
            if (code := (picked or {}).get(each.name, "").strip()) and (
                code in listed or not listed
            ):
                given[each] = code
    # The first of each list may not do: a rule that wants a defense is not given an attack.
    open_ = (each for each in reversed(usual) if each not in given and not each.default)
    changes = ({each: code} for each in open_ for code in islice(options[each], 1, _MOST_TRIALS))
    trials = (usual | given | change for change in chain([{}], changes))
    values = next((t for t in trials if _runs(compiled, _call(asked, t))), usual | given)
    return {
        "rules": [[name, title(name)] for name in offered],
        "rule": asked.name,
        "pickers": [
            {
                "name": p.name,
                "label": title(p.name),
                "options": [*options[p].items()],
                "value": code,
            }
            for p, code in values.items()
        ],
        "expression": _call(asked, values),
    }


def _call(rule: model.Rule, values: dict[model.Variable, str]) -> str:
    arguments: list[str] = []
    for place, parameter in enumerate(rule.parameters):
        if code := values.get(parameter):
            arguments.append(code if len(arguments) == place else f"{parameter.name}: {code}")
    return f"{rule.name}({', '.join(arguments)})"


def _runs(compiled: Compiled, expression: str) -> bool:
    try:
        compiled.program.evaluate(compiled.expression(expression), table=Table(seed=0))
    except (CompileError, RuleError, _Unfinished):
        return False
    return True


def _can_be_picked(program: Program, rule: model.Rule) -> bool:
    needed = (each.type for each in rule.parameters if each.default is None)
    return not isinstance(rule, model.Play) and all(
        _is_typed(type_) or any(_options(program, type_)) for type_ in needed
    )


def _is_typed(type_: model.Type) -> bool:
    return model.required(type_) in _TYPED or model.is_int(model.required(type_))


def _options(program: Program, type_: model.Type) -> Iterator[tuple[str, str]]:
    """The code of each value, and its name."""
    match type_:
        case model.OptionalType(item) if not _is_typed(item):
            yield from [*_options(program, item), ("none", "None")]
        case model.IntRange(int(low), int(high)) if high - low < _MOST_NUMBERS:
            yield from ((str(number), shown(number)) for number in range(low, high + 1))
        case model.Enum(values=values):
            yield from ((label(each.name), each.name) for each in public(values))
        case model.Kind():
            yield from _values_of(program.ruleset, type_)
        case model.BOOL:
            yield from (("false", "No"), ("true", "Yes"))


def _values_of(ruleset: model.Ruleset, kind: model.Kind) -> Iterator[tuple[str, str]]:
    """Its entries, those that an encounter would turn into it, and one with all its defaults."""
    fields = (field for each in ruleset.all(model.Kind) for field in each.stored)
    vias = dict.fromkeys(f.via for f in fields if f.via and f.via.result is kind)
    found = [(entry, label(entry.key)) for entry in kind.entries]
    for via in public(vias):
        if isinstance(source := via.parameters[0].type, model.Kind):
            found += [(entry, f"{via.name}({label(entry.key)})") for entry in source.entries]
    names = entry_names(ruleset)
    for entry, code in sorted(found, key=lambda pair: not ruleset.owns(pair[0])):
        if not (entry.private or entry.broken):
            yield code, names[entry]
    if kind.tracks and not kind.private and all(field.value for field in kind.stored):
        yield f"{kind.name}()", f"A plain {kind.name}"
