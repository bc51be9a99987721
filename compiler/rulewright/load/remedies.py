"""What to do about a condition that an entry breaks."""

from __future__ import annotations

import re

from rulewright import model
from rulewright.describe.terms import terms_of
from rulewright.diagnostics import Edit, Fix
from rulewright.load.program import Program
from rulewright.runtime.records import _Breach

_LINE = re.compile(r"`(with [^`]+|(\w+): ([^`]+))`")


def own_hint(program: Program, breach: _Breach) -> str | None:
    """The hint that the condition carries. Raises `CompileError`."""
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
        if condition.hint and breach.condition == (condition.name or f"{prefix}#{number}"):
            return program.prose(condition.hint, bindings)
    return None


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
