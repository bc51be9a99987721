"""Takes every figure of every entry."""

from __future__ import annotations

from collections.abc import Callable, Sequence
from dataclasses import dataclass, field
from functools import partial
from typing import Any, NamedTuple

from rulewright import model
from rulewright.balance.gauges import Figure, Reading, Unseen, gauge_of, unseen_modifiers
from rulewright.balance.kept_figures import KeptFigures
from rulewright.load import Program
from rulewright.pipeline import Compiled
from rulewright.workers import Workers

Progress = Callable[[int, int], None]  # is told the entries done, and how many there are in all

# Fights for each entry. All are multiples of 12, so that a few encounters share them evenly.
_OF_THE_BASE = 120
_OF_A_HOMEBREW = 300
_OF_A_CONTENDER = 600  # a verdict turns on the best of the base, and on whatever comes near it
_FEWEST = 48
_MOST_IN_ALL = 40_000
_CONTENDERS = 4


@dataclass(eq=False)
class Measured:
    entry: model.Entry
    homebrew: bool
    readings: dict[model.Measure, Reading] = field(default_factory=dict)
    unseen: list[Unseen] | None = None

    @property
    def figures(self) -> dict[model.Measure, Figure]:
        return {m: each for m, each in self.readings.items() if isinstance(each, Figure)}

    @property
    def errors(self) -> dict[model.Measure, str]:
        return {m: each for m, each in self.readings.items() if isinstance(each, str)}

    @property
    def measures(self) -> list[model.Measure]:
        """Those that apply to it."""
        return [measure for measure, each in self.readings.items() if each is not None]


class _Task(NamedTuple):
    entry: model.Entry
    measures: list[model.Measure]
    fights: int
    before: Figure | None = None
    seen_by: list[model.Measure] | None = None  # if its unseen modifiers are wanted


class Survey:
    """Use it in a `with`, which keeps the base's figures even if the work is cut short."""

    def __init__(self, compiled: Compiled) -> None:
        ruleset = compiled.ruleset
        self._program = compiled.program
        self._workers = Workers(compiled.program)
        self._kept = KeptFigures(compiled)
        self._measures: dict[model.Kind, list[model.Measure]] = {}
        for measure in ruleset.all(model.Measure):
            self._measures.setdefault(measure.kind, []).append(measure)
        self.entries = [
            Measured(entry, len(ruleset.headers) > 1 and ruleset.owns(entry))
            for kind in self._measures
            for entry in kind.entries
            if not entry.private
        ]
        self._has_news = False

    def __enter__(self) -> Survey:
        for kind, measures in self._measures.items():
            kept = {each: self._kept.recall(f"{kind} {each.name}", [each]) for each in measures}
            unseen = self._kept.recall(kind.name, measures)
            for each in self._base_of(kind):
                key = each.entry.key
                each.readings = {m: found[key] for m, found in kept.items() if key in found}
                each.unseen = unseen.get(key)
        return self

    def __exit__(self, *error: object) -> None:
        self._workers.__exit__()
        for kind, measures in self._measures.items() if self._has_news else ():
            base = self._base_of(kind)
            for measure in measures:
                found: dict[str, Any] = {
                    each.entry.key: each.readings[measure]
                    for each in base
                    if measure in each.readings
                }
                self._kept.store(f"{kind} {measure.name}", [measure], found)
            self._kept.store(kind.name, measures, {each.entry.key: each.unseen for each in base})

    def sketched(self) -> list[Measured]:
        """Stand-ins for the entries, which show only what measures apply to each."""
        sketches = [Measured(each.entry, each.homebrew) for each in self.entries]
        for each in sketches:
            gauges = (gauge_of(self._program, m) for m in self._measures[each.entry.kind])
            each.readings = {g.measure: "" for g in gauges if g.applies_to(each.entry)}
        return sketches

    def take(self, entries: Sequence[Measured], progress: Progress | None) -> None:
        tasks = {}
        counts = [sum(each.homebrew is own for each in self.entries) for own in (False, True)]
        for each in entries:
            measures = self._measures[each.entry.kind]
            usual = _OF_A_HOMEBREW if each.homebrew else _OF_THE_BASE
            fights = max(_FEWEST, min(usual, _MOST_IN_ALL // counts[each.homebrew] // 12 * 12))
            missing = [measure for measure in measures if measure not in each.readings]
            if missing or each.unseen is None:
                seen_by = measures if each.unseen is None else None
                tasks[each] = _Task(each.entry, missing, fights, seen_by=seen_by)
        self._run(tasks, progress)

    def look_closer(self, rivals: Sequence[Measured], measure: model.Measure) -> None:
        """Play more fights of the base's best few, and of a homebrew that may be better or not."""
        figures = {each: each.figures[measure] for each in rivals if measure in each.figures}
        base = [each for each in figures if not each.homebrew]
        # They are picked by their first fights, which a kept figure no longer shows.
        leaders = [each for each in base if figures[each].fights == _OF_A_CONTENDER]
        leaders = leaders or sorted(base, key=lambda each: -figures[each].value)[:_CONTENDERS]
        self._play_on(leaders, measure)
        closer = [each.figures[measure] for each in leaders if measure in each.figures]
        if best := max(closer, default=None):
            near = [
                each
                for each, figure in figures.items()
                if each.homebrew and 0 < figure.value - best.value < figure.margin + best.margin
            ]
            self._play_on(near[: _MOST_IN_ALL // _OF_A_CONTENDER], measure)

    def _play_on(self, entries: Sequence[Measured], measure: model.Measure) -> None:
        tasks = {
            each: _Task(each.entry, [measure], _OF_A_CONTENDER, each.figures[measure])
            for each in entries
            if each.figures[measure].fights < _OF_A_CONTENDER
        }
        self._run(tasks, None)

    def _run(self, tasks: dict[Measured, _Task], progress: Progress | None) -> None:
        results = self._workers.map(partial(_measured, self._program), tasks.values())
        for done, (each, (readings, unseen)) in enumerate(zip(tasks, results, strict=True), 1):
            each.readings |= zip(tasks[each].measures, readings, strict=True)
            each.unseen = each.unseen if unseen is None else unseen
            self._has_news |= not each.homebrew
            if progress:
                progress(done, len(tasks))

    def _base_of(self, kind: model.Kind) -> list[Measured]:
        return [each for each in self.entries if each.entry.kind is kind and not each.homebrew]


def _measured(program: Program, task: _Task) -> tuple[list[Reading], list[Unseen] | None]:
    gauges = (gauge_of(program, measure) for measure in task.measures)
    readings = [gauge.read(task.entry, task.fights, task.before) for gauge in gauges]
    return readings, unseen_modifiers(program, task.entry, task.seen_by) if task.seen_by else None
