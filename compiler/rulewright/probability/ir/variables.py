"""The variables that code reads and writes, in its draws too."""

from __future__ import annotations

from collections.abc import Iterator

from rulewright import model
from rulewright.model import Code, Variable
from rulewright.probability.ir.routines import Draw, Look, Rework


def _inside(*roots: Code) -> Iterator[Code]:
    for code in model.walk(*roots):
        yield code
        if isinstance(code, Draw):
            given = code.source.arguments if isinstance(code.source, Look) else []
            yield from model.walk(*given, *(e for each in code.questions for e in each.arguments))


def mentioned(*roots: Code) -> list[Variable]:
    return [each.variable for each in _inside(*roots) if isinstance(each, model.Local)]


def defined(code: Code) -> list[Variable]:
    if isinstance(code, Draw):
        return code.variables
    is_named = isinstance(code, model.Let | model.For | model.Clause | Rework)
    return [variable] if is_named and (variable := vars(code)["variable"]) else []


def written(*roots: Code) -> set[Variable]:
    """The variables that the code declares or changes."""
    found: set[Variable | None] = set()
    for code in _inside(*roots):
        found.update(defined(code))
        if isinstance(code, model.Assign):
            found.add(model.root_of(code.target))
        elif isinstance(code, model.Trigger):
            found.update(map(model.root_of, code.arguments))
    return set(filter(None, found))
