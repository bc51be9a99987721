"""Finds the errors that only running shows."""

from __future__ import annotations

from collections.abc import Callable, Iterable, Iterator
from itertools import chain
from typing import TypeVar

from rulewright import model
from rulewright.diagnostics import Code, CompileError, Diagnostic, Note, Report, Span, listing
from rulewright.load.examples import run_example
from rulewright.load.figures import misstatements
from rulewright.load.program import Program
from rulewright.load.remedies import hinted_fix, other_labels, own_hint, with_line
from rulewright.runtime import RuleError, _Record, _Unfinished
from rulewright.runtime.limits import _MOST_WORK
from rulewright.runtime.modifiers import _Modifier
from rulewright.runtime.records import _Breach
from rulewright.runtime.work import _work_done

_T = TypeVar("_T")


class _Patience:
    """Work that runs away takes seconds each time, so after an error there is room for just one."""

    def __init__(self, report: Report) -> None:
        self._report = report
        self._until = _work_done() + _MOST_WORK

    def over(self, things: Iterable[_T], failed: Callable[[], bool] = bool) -> Iterator[_T]:
        for thing in things:
            if _work_done() > self._until and (self._report.error_count or failed()):
                return
            yield thing


def judge(
    program: Program,
    report: Report,
    examples: bool,
    analyse_base: Callable[[str], list[Diagnostic]] | None,
) -> None:
    """`analyse_base` gives a base's own diagnostics. Without it, bases' entries are not judged."""
    sound, patience = not report.error_count, _Patience(report)
    breaches = _judge_entries(program, report, analyse_base, patience)
    if program.failure:
        declaration, error = program.failure
        if isinstance(error, RuleError) and str(error) not in breaches:
            report.add(
                Code.RULE_FAILED, declaration.span, str(error), notes=program.notes_on(error)
            )
        return
    _judge_prose(program, report, patience)
    if examples and sound and not breaches:
        for example in patience.over(program.ruleset.all(model.Example)):
            report.extend(run_example(program, example).faults)


def _judge_entries(
    program: Program,
    report: Report,
    analyse_base: Callable[[str], list[Diagnostic]] | None,
    patience: _Patience,
) -> set[str]:
    """The messages of the errors, which whatever uses those entries would only repeat."""
    ruleset = program.ruleset
    errors: list[Diagnostic] = []
    spoilt: list[tuple[model.Entry, str]] = []
    failures: dict[str, tuple[model.Entry, tuple[Note, ...]]] = {}
    for entry in patience.over(ruleset.all(model.Entry), lambda: bool(failures)):
        if entry.broken or not (analyse_base or ruleset.owns(entry)):
            continue
        try:
            value, breaches = program.python(entry.kind).entries._audit(entry.key)
        except _Unfinished:
            continue
        except NameError:  # a constant that comes after the one that failed
            if program.failure:
                continue
            raise
        except RuleError as error:
            failures.setdefault(str(error), (entry, program.notes_on(error)))
            continue
        open_ = [b for b in breaches if b.condition not in dict(b.owner.errata)]
        if ruleset.owns(entry):
            errors += [_breach(program, entry, value, breach) for breach in open_]
            errors += [] if open_ else misstatements(program, entry, value)
            _judge_errata(entry, {b.condition for b in breaches if b.owner is value}, report)
        elif open_:
            spoilt.append((entry, open_[0].message))
    said = {error.message for error in errors}
    report.extend(errors)
    for why, (entry, notes) in failures.items():
        if why not in said:
            report.add(Code.RULE_FAILED, entry.span, why, notes=notes)
    if spoilt and analyse_base:
        _judge_bases(ruleset, spoilt, report, analyse_base)
    return said.union(failures)


def _judge_bases(
    ruleset: model.Ruleset,
    spoilt: list[tuple[model.Entry, str]],
    report: Report,
    analyse_base: Callable[[str], list[Diagnostic]],
) -> None:
    """A base's entry that breaks a condition is an error only if it does so in the base itself."""
    for header in ruleset.headers[:-1]:
        if not header.bundled and any(entry.origin == header.id for entry, _ in spoilt):
            report.extend(d for d in analyse_base(header.location) if d.severity == "error")
    if not report.error_count:
        names = listing((entry.name for entry, _ in spoilt), "and")
        message = f"With this ruleset's changes, base entries break a condition: {names}."
        note = Note(spoilt[0][0].span, spoilt[0][1])
        hint = "They are kept, and can be used. To mend one, `override` it."
        report.add(Code.BROKEN_BASE_ENTRY, ruleset.header.span, message, hint, [note])


def _judge_errata(entry: model.Entry, broken: set[str], report: Report) -> None:
    for erratum in entry.errata:
        if erratum.condition not in broken:
            message = f"{entry.name} meets `{erratum.condition}`, so it needs no erratum."
            report.add(Code.ERRATUM, erratum.span, message, "Remove this line.")


def _breach(program: Program, entry: model.Entry, value: _Record, breach: _Breach) -> Diagnostic:
    try:
        hint = own_hint(program, breach)
    except CompileError as error:
        return error.diagnostics[0]
    if breach.owner is not value:
        return Diagnostic(Code.CONDITION, entry.span, breach.message, hint)
    if breach.modifier is None:
        span = _field_to_blame(entry, breach.condition)
    else:
        span = _use_to_blame(program, entry, breach.modifier)
    fix = hinted_fix(entry, hint) if hint else None
    change = None if hint else other_labels(program, entry, breach)
    if not hint and "#" not in breach.condition and entry.span.source.path.endswith(".rules"):
        erratum = f'erratum {breach.condition} "the reason"'
        hint, fix = f"To allow it all the same, add: {erratum}", with_line(entry, erratum)
        if breach.modifier and _has_own_label(program.ruleset, entry):
            modifier = f'extend modifier "{breach.modifier._name}"'
            hint += f"\nOr change the rule: {modifier} {{ override require {breach.condition}: … }}"
    hint = "\n".join(filter(None, [change, hint])) or None
    return Diagnostic(
        Code.CONDITION, span or entry.span, breach.message, hint, (), fix, breach.condition
    )


def _has_own_label(ruleset: model.Ruleset, entry: model.Entry) -> bool:
    """Whether an entry uses a value that a homebrew adds, which no base's condition can list."""
    values = entry.value.values.values()
    origins = [each.entry.origin for each in values if isinstance(each, model.EntryRef)]
    origins += [each.value.origin for each in values if isinstance(each, model.Label)]
    return ruleset.id != entry.kind.origin and ruleset.id in origins


def _field_to_blame(entry: model.Entry, condition: str) -> Span | None:
    """The one written value that a kind's condition reads, if there is just one."""
    numbered = enumerate(entry.kind.conditions, 1)
    tests = (each.test for number, each in numbered if condition in (each.name, f"#{number}"))
    read = {part.field for part in model.find(model.Get, *tests)}
    written = [value.span for field, value in entry.value.values.items() if field in read]
    return written[0] if len(written) == 1 else None


def _use_to_blame(program: Program, entry: model.Entry, modifier: _Modifier) -> Span | None:
    """Where the modifier is written, or else one that brings it."""
    uses = [use for use in entry.value.uses if use.modifier.name == modifier._name]
    if len(uses) > 1:
        uses.sort(key=lambda use: _value_of(program, use) != modifier)
    bringers = (use for use in entry.value.uses if modifier._name in _brought_by(use.modifier))
    return next((use.span for use in chain(uses, bringers)), None)


def _value_of(program: Program, use: model.Use) -> object:
    return program.python(use.modifier)(*map(program.evaluate, use.arguments.values()))


def _brought_by(modifier: model.Modifier) -> set[str]:
    brought = [modifier]
    for each in brought:
        brought += [use.modifier for use in each.brings if use.modifier not in brought]
    return {each.name for each in brought}


def _judge_prose(program: Program, report: Report, patience: _Patience) -> None:
    """Odds can take long, so they are left until a sheet or a docstring needs them."""
    for text in _own_prose(program.ruleset):
        for part in patience.over(text.parts):
            if isinstance(part, str | model.ConstRef | model.Local):
                continue
            if not model.find(model.Odds, part):
                try:
                    program.fill(part)
                except CompileError as error:
                    report.extend(error.diagnostics)
                except _Unfinished:
                    continue


def _own_prose(ruleset: model.Ruleset) -> Iterator[model.Text]:
    owners: list[model.Header | model.Declaration] = [ruleset.header]
    for declaration in ruleset.declarations:
        is_judged = ruleset.owns(declaration) and not declaration.broken
        if is_judged and not isinstance(declaration, model.Entry):
            owners.append(declaration)
            if isinstance(declaration, model.Kind):
                owners += declaration.fields.values()
    return (owner.prose for owner in owners if owner.prose)
