"""Tries ways to read an entry, to find the one that meets its conditions."""

from __future__ import annotations

from dataclasses import replace
from math import inf

from rulewright import model
from rulewright.check import Checked
from rulewright.describe.conditions import Option
from rulewright.diagnostics import Code, Report, quoted
from rulewright.load.program import Program
from rulewright.runtime import RuleError, _Unfinished
from rulewright.runtime.records import _BREACHES, _Breach


def settle_readings(checked: Checked, program: Program, report: Report) -> bool:
    """Where modifiers share a form, gives each entry the one whose conditions it meets.

    Returns whether any entry changed, so that the program has to be loaded again.
    """
    changed = False
    for entry in program.ruleset.all(model.Entry):
        if entry.readings and not entry.broken:
            faults = [faults_of(program, entry, uses) for uses in entry.readings]
            best = [u for u, f in zip(entry.readings, faults, strict=True) if f == min(faults)]
            if len(best) > 1 and min(faults) == (0, 0):
                _refuse_both(entry, best, report)
            shared = [use for use in best[0] if any(use not in uses for uses in entry.readings)]
            checked.references[:0] = [(use.span, use.modifier) for use in shared]
            changed |= entry.value.uses is not best[0]
            entry.value.uses, entry.readings = best[0], []
    return changed


def faults_of(program: Program, entry: model.Entry, uses: list[model.Use]) -> tuple[float, int]:
    """How many conditions it breaks with those modifiers: theirs, and then its kind's."""
    breaches: list[_Breach] = []
    token = _BREACHES.set(breaches)
    try:
        program.evaluate(replace(entry.value, uses=uses))
    except (RuleError, _Unfinished, NameError):  # the last, after a constant that failed
        return inf, 0
    finally:
        _BREACHES.reset(token)
    waived = {erratum.condition for erratum in entry.errata}
    open_ = [b for b in breaches if b.condition not in {*waived, *dict(b.owner.errata)}]
    theirs = sum(breach.modifier is not None for breach in open_)
    return theirs, len(open_) - theirs


def reference(field: model.Field, option: Option) -> model.Expr:
    if isinstance(option, model.Entry):
        return model.EntryRef(field.span, field.type, option)
    return model.Label(field.span, field.type, option)


def _refuse_both(entry: model.Entry, readings: list[list[model.Use]], report: Report) -> None:
    span = next(use.span for use in readings[0] if use not in readings[1])
    names = (next(use.modifier.name for use in uses if use.span == span) for uses in readings)
    message = (
        f"`{span.text}` could mean {quoted(dict.fromkeys(names))}; {entry.name} may have either."
    )
    report.add(Code.AMBIGUOUS, span, message, "Write the name of the one you mean.")
