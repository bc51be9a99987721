"""The stages in order: from a SRC to diagnostics and a running program.

It reads only the files and the cache that it is handed; by default, the bundled rulesets and none.
"""

from __future__ import annotations

from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass
from fractions import Fraction
from functools import partial

from rulewright import model
from rulewright.caching import NO_CACHE, Cache
from rulewright.check import Checked, check
from rulewright.diagnostics import Code, CompileError, Diagnostic, Report, Source, Span
from rulewright.emit.emitter import Routine
from rulewright.files import Files, MemoryFiles
from rulewright.link import Linked, Unit, link, merge
from rulewright.load import Program, judge
from rulewright.load.examples import run_example
from rulewright.load.pasted import finish_pasted
from rulewright.load.trials import settle_readings
from rulewright.syntax import load_parser, parse_expression


@dataclass
class Analysis:
    """As much as could be made of a ruleset, with or without errors."""

    diagnostics: list[Diagnostic]
    linked: Linked | None = None
    checked: Checked | None = None
    program: Program | None = None

    @property
    def failed(self) -> bool:
        return any(diagnostic.severity == "error" for diagnostic in self.diagnostics)


@dataclass
class Compiled:
    """A ruleset without errors."""

    warnings: list[Diagnostic]
    linked: Linked
    checked: Checked
    program: Program
    files: Files
    cache: Cache

    @property
    def ruleset(self) -> model.Ruleset:
        return self.checked.ruleset

    def bases(self) -> list[Program]:
        """Each direct base as it is alone, which shows what the homebrew changes."""
        programs, units = [], self.linked.units
        for base in units[-1].bases:
            report = Report()
            checked = check(merge([u for u in units if u.id in base.lineage], report), report)
            if checked.runnable and not report.error_count:
                programs.append(_loaded(checked, self.cache, report))
        return programs

    def expression(
        self,
        text: str,
        variables: Sequence[model.Variable] = (),
        expected: model.Type | None = None,
        path: str = "<expression>",
        report: Report | None = None,
    ) -> model.Expr:
        """Check an EXPR, which may use the given free variables. Raises `CompileError`.

        Any warnings go to `report`.
        """
        report = report or Report()
        parsed = parse_expression(Source(path, text), report)
        checked = self.checked.expression(parsed, report, variables, expected) if parsed else None
        if checked is None or report.error_count:
            raise CompileError(report.diagnostics)
        return checked


def analyse(
    src: str,
    files: Files | None = None,
    cache: Cache = NO_CACHE,
    examples: bool = False,
    base_entries: bool = True,
    whole: bool = False,
) -> Analysis:
    """Run every stage that can be run. It never raises for bad input.

    An editor, which is in a hurry, leaves the examples and the bases' entries to `further_checks`.
    Judging runs few of the bases' rules, so unless it is to be `whole` the program loads each
    when it is first used.
    """
    report = Report()
    try:
        return _analyse(src, files or MemoryFiles(), cache, examples, base_entries, whole, report)
    except RecursionError:
        cause = "This ruleset's declarations rest on one another too deeply"
        report.add(Code.LIMIT, Span.of_file(src), f"{cause}; the limit is about 100.")
        return Analysis(report.diagnostics)


def _analyse(
    src: str,
    files: Files,
    cache: Cache,
    examples: bool,
    base_entries: bool,
    whole: bool,
    report: Report,
) -> Analysis:
    load_parser(cache)
    linked = link(src, files, cache, report)
    if linked is None:
        return Analysis(report.diagnostics)
    checked = check(linked, report)
    program = None
    if checked.runnable:
        program = _loaded(checked, cache, report, whole)
        judge(
            program, report, examples, partial(_faults_of, files, cache) if base_entries else None
        )
        program.base_code.keep(room=2 * len(checked.ruleset.declarations))
        if program.failure:
            program = None
    found = finish_pasted(checked, program, report.diagnostics) if program else report.diagnostics
    return Analysis(found, linked, checked, program)


def _loaded(checked: Checked, cache: Cache, report: Report, whole: bool = False) -> Program:
    ruleset = checked.ruleset
    routines = (each for each in ruleset.declarations if isinstance(each, Routine))
    later = [] if whole else [each for each in routines if not ruleset.owns(each)]
    program = Program(ruleset, _statistic, cache, later)
    is_stale = settle_readings(checked, program, report)
    return Program(ruleset, _statistic, cache, later) if is_stale else program


def _faults_of(files: Files, cache: Cache, base: str) -> list[Diagnostic]:
    return analyse(base, files, cache).diagnostics


def further_checks(hurried: Analysis, files: Files, cache: Cache, report: Report) -> Iterator[None]:
    """Adds, a step at a time, what an analysis without `examples` and `base_entries` left out."""
    if (program := hurried.program) is None:
        return
    if len(program.ruleset.headers) > 1:
        judge(program, report, False, partial(_faults_of, files, cache))
        yield
    if not report.error_count:
        for example in program.ruleset.all(model.Example):
            report.extend(run_example(program, example).faults)
            yield


def compile_source(
    src: str, files: Files | None = None, cache: Cache = NO_CACHE, examples: bool = False
) -> Compiled:
    """Like `analyse`, but raises `CompileError` if there is an error."""
    files = files or MemoryFiles()
    found = analyse(src, files, cache, examples, whole=True)
    if found.failed or not (found.linked and found.checked and found.program):
        raise CompileError(found.diagnostics)
    return Compiled(found.diagnostics, found.linked, found.checked, found.program, files, cache)


def rechecked(units: list[Unit], files: Files, cache: Cache, report: Report) -> Compiled | None:
    """Rulesets that have been read already, with other declarations. None if there is an error."""
    checked = check(linked := merge(units, report), report)
    if checked.runnable and not report.error_count:
        judge(program := _loaded(checked, cache, report), report, False, None)
        if not (report.error_count or program.failure):
            return Compiled([], linked, checked, program, files, cache)
    return None


def _statistic(
    program: Program, odds: model.Odds, bindings: Mapping[model.Variable, object]
) -> Fraction:
    from rulewright.probability import statistic

    return statistic(program, odds, bindings)
