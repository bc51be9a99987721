"""The game master's screen: as much as fits on two pages, taking first what play needs most."""

from __future__ import annotations

from collections import Counter
from collections.abc import Callable
from typing import Any, NamedTuple

from rulewright import model
from rulewright.sheets import document as doc
from rulewright.sheets.content import topics
from rulewright.sheets.content.changes import changes
from rulewright.sheets.content.chapters import chapters_of, runs_of
from rulewright.sheets.content.entries import columns_of, entry_table, groups_of
from rulewright.sheets.content.kind_layouts import is_figure
from rulewright.sheets.content.modifiers import modifier_table, offers_of
from rulewright.sheets.content.odds_tables import odds_blocks
from rulewright.sheets.content.procedures import rule_blocks, steps_of
from rulewright.sheets.content.ruleset_reader import Reader
from rulewright.sheets.document import Block
from rulewright.sheets.sizes import TABLE_WIDTH, height

_LINES = 480  # in the units of `sizes`
_HEADING_LINES = 2.5
_FEW = 8
_LOOKUPS, _IN_PLAY, _PROCEDURES, _PRICES, _LISTS, _BRIEFS, _FIGURES, _ODDS, _REMINDERS = range(9)


class _Candidate(NamedTuple):
    need: tuple[int, int]  # the lower, the sooner it is taken
    chapter: str
    make: Callable[[], list[Block]]


def screen(reader: Reader, bases: list[Reader], full: bool) -> doc.Document:
    chapters = chapters_of(reader, full)
    planner = _Planner(reader, [each for chapter in chapters for each in chapter.declarations])
    candidates = [
        _Candidate(need, chapter.title, make)
        for chapter in chapters
        for run in runs_of(chapter)
        for need, make in planner.offers(run)
    ]
    if not full and (changed := changes(reader, bases)):
        candidates.append(_Candidate((_LOOKUPS, 0), "What changes", lambda: changed[1:]))
    taken: dict[_Candidate, list[Block]] = {}
    room: float = _LINES
    for candidate in sorted(candidates, key=lambda each: each.need):
        if candidate.need[0] == _ODDS and room < _LINES / 20:
            continue  # they take long to work out
        made = candidate.make()
        opens_chapter = all(other.chapter != candidate.chapter for other in taken)
        lines = height(made, TABLE_WIDTH) + _HEADING_LINES * opens_chapter
        if made and lines <= room:
            taken[candidate] = made
            room -= lines
    blocks: list[Block] = []
    chapter = None
    for candidate in filter(taken.__contains__, candidates):
        made = taken[candidate]
        if candidate.chapter != chapter:
            chapter = candidate.chapter
            blocks.append(doc.Heading(1, chapter))
        blocks += made
    subtitle = "The game master's screen. The book has the rules in full."
    return doc.Document("screen", reader.ruleset.header.title, subtitle, blocks)


_Offer = tuple[tuple[int, int], Callable[[], list[Block]]]


class _Planner:
    def __init__(self, reader: Reader, listed: list[model.Declaration]) -> None:
        self._reader = reader
        self._listed = Counter((type(each), getattr(each, "kind", None)) for each in listed)
        ruleset = reader.ruleset
        bodies = [rule.body for rule in ruleset.all(model.Rule) if not rule.pure]
        bodies += [handler.body for event in ruleset.all(model.Event) for handler in event.handlers]
        code = [each for body in bodies for each in model.walk(*body)]
        self._calls = Counter(each.target for each in code if isinstance(each, model.Call))
        self._read_in_play = {each.const for each in code if isinstance(each, model.ConstRef)}
        self._kinds_in_play = {each.field.kind for each in code if isinstance(each, model.Get)}
        self._given_in_play = {
            each.use.modifier
            for each in code
            if isinstance(each, model.Modified) and each.operator == "with"
        }

    def offers(self, run: list[Any]) -> list[_Offer]:
        reader, first = self._reader, run[0]
        match first:
            case model.Table():
                return [((_LOOKUPS, 0), lambda: [topics.lookup_table(reader, first)])]
            case model.Enum(is_scale=True):
                return [((_LOOKUPS, 0), lambda: [topics.enum_table(reader, first)])]
            case model.Modifier(kind=kind):
                in_play = not self._given_in_play.isdisjoint(run)
                priced = any(offer.price for each in run for offer in offers_of(reader, each))
                notes = in_play or not priced or self._listed[type(first), kind] <= _FEW
                need = (
                    _IN_PLAY if in_play else _PRICES if kind in self._kinds_in_play else _REMINDERS
                )
                return [((need, 0), lambda: [modifier_table(reader, run, notes)])]
            case model.Rule() if steps := steps_of(reader, first):
                need = _PROCEDURES if len(steps) > 1 else _BRIEFS if not first.pure else _REMINDERS
                return [((need, -self._calls[first]), lambda: self._rule(first, steps))]
            case model.Rule() if first in self._calls:
                return [((_FIGURES, -self._calls[first]), lambda: rule_blocks(reader, first))]
            case model.Const():
                used = [c for c in run if c in self._read_in_play and is_figure(c.type)]
                items = [topics.const_blocks(reader, const) for const in used]
                return [((_FIGURES, 0), lambda: [doc.Items(items)])] if items else []
            case model.Entry(kind=kind) if self._listed[type(first), kind] <= 5 * _FEW:
                return [((_LISTS, len(run)), lambda: self._entries(run))]
            case model.OddsTable():
                return [((_ODDS, 0), lambda: odds_blocks(reader, first))]
        return []

    def _rule(self, rule: model.Rule, steps: list[list[Block]]) -> list[Block]:
        if len(steps) > 1:
            return [topics.heading(self._reader, rule), doc.Items(steps, start=1)]
        return rule_blocks(self._reader, rule)

    def _entries(self, entries: list[model.Entry]) -> list[Block]:
        fields = columns_of(self._reader, entries)
        grids = [
            entry_table(self._reader, members, fields, group, prose=False)
            for group, members in groups_of(self._reader, entries).items()
        ]
        rows = {doc.plain(doc.joined([*r.cells[1:], r.note])) for grid in grids for r in grid.rows}
        is_new = entries[0].origin != entries[0].kind.origin
        # Entries that differ only in their names tell a game master nothing.
        return [doc.widened(grid) for grid in grids] if len(rows) > 1 or is_new else []
