"""What to do about a condition that an entry breaks."""

from __future__ import annotations

import re
from copy import copy
from dataclasses import replace

from rulewright import model
from rulewright.describe.conditions import Option
from rulewright.describe.terms import options_of, terms_of
from rulewright.diagnostics import Edit, Fix, listing
from rulewright.load.program import Program
from rulewright.load.trials import faults_of, reference
from rulewright.runtime.records import _Breach

_MOST_OPTIONS = 12  # of a field, that are each tried
_LINE = re.compile(r"`(with [^`]+|(\w+): ([^`]+))`")


def own_hint(program: Program, breach: _Breach) -> str | None:
    """The hint that the condition carries. Raises `CompileError`."""
    condition, bindings = _condition(program, breach)
    return program.prose(condition.hint, bindings) if condition and condition.hint else None


def other_labels(program: Program, entry: model.Entry, breach: _Breach) -> str | None:
    """Where a modifier is not for some label that the entry has: those with which it would do."""
    condition, _ = _condition(program, breach)
    if not (condition and breach.modifier):
        return None
    read = dict.fromkeys(map(model.own_field, model.find(model.Get, condition.test)))
    for field in (each for each in entry.kind.stored if each in read):
        options = [each for each in options_of(field.type) if not each.private]
        if len(options) <= _MOST_OPTIONS and (names := _fitting(program, entry, field, options)):
            name = breach.modifier._name
            is_written = any(use.modifier.name == name for use in entry.value.uses)
            other_way = f", or leave out {name}" * is_written
            return f"Change its {field.name.replace('_', ' ')} to {listing(names)}{other_way}."
    return None


def _fitting(
    program: Program, entry: model.Entry, field: model.Field, options: list[Option]
) -> list[str]:
    """Those with which all its modifiers are allowed, and nothing else is the worse."""
    trial, names = copy(entry), []
    _, others = faults_of(program, entry, entry.value.uses)
    for option in options:
        values = entry.value.values | {field: reference(field, option)}
        trial.value = replace(entry.value, values=values)
        if faults_of(program, trial, entry.value.uses) <= (0, others):
            names.append(option.name)
    return names


def _condition(
    program: Program, breach: _Breach
) -> tuple[model.Require | None, dict[model.Variable, object]]:
    """With the values of the variables that it sees."""
    kinds = program.ruleset.all(model.Kind)
    kind = next(each for each in kinds if program.python(each) is breach.owner._kind)
    bindings: dict[model.Variable, object] = {kind.self: breach.owner}
    conditions, prefix = kind.conditions, ""
    if breach.modifier:
        modifier = next(each for each in kind.modifiers if each.name == breach.modifier._name)
        bindings.update(zip(modifier.parameters, vars(breach.modifier).values(), strict=True))
        conditions = [s for s, _ in terms_of(modifier.body) if isinstance(s, model.Require)]
        prefix = f"{modifier.name} "
    for number, condition in enumerate(conditions, 1):
        if breach.condition == (condition.name or f"{prefix}#{number}"):
            return condition, bindings
    return None, bindings


def hinted_fix(entry: model.Entry, hint: str) -> Fix | None:
    """For the first `field: value` or `with Modifier` that a hint quotes."""
    for line, name, value in _LINE.findall(hint):
        field = entry.kind.fields.get(name)
        if field in entry.value.values:
            return Fix(f"Write `{line}`", (Edit(entry.value.values[field].span, value),))
        if field or not name:
            return with_line(entry, line)
    return None


def with_line(entry: model.Entry, line: str) -> Fix | None:
    """Adds a line to the end of an entry, if that is in a .rules file."""
    extent = entry.extent
    if extent is None or not extent.source.path.endswith(".rules"):
        return None
    has_block = extent.text.endswith("}")
    kept = extent.text.removesuffix("}").rstrip()
    end = extent._replace(start=extent.start + len(kept))
    return Fix(f"Add `{line}`", (Edit(end, f"{'' if has_block else ' {'}\n  {line}\n}}"),))
