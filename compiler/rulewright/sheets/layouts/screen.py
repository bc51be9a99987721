"""The game master's screen: as much as fits on two pages, taking first what a fight needs most."""

from __future__ import annotations

from collections import Counter
from collections.abc import Callable, Iterator, Sequence
from enum import IntEnum, auto
from typing import Any, NamedTuple

from rulewright import model
from rulewright.sheets import document as doc
from rulewright.sheets.content import topics
from rulewright.sheets.content.changes import changes
from rulewright.sheets.content.chapters import chapters_of, runs_of
from rulewright.sheets.content.effects import effect_table
from rulewright.sheets.content.entries import columns_of, entry_table, groups_of
from rulewright.sheets.content.kind_layouts import merged_layout
from rulewright.sheets.content.lookups import lookup_table
from rulewright.sheets.content.modifiers import modifier_blocks
from rulewright.sheets.content.odds_tables import odds_blocks
from rulewright.sheets.content.privacy import with_contents
from rulewright.sheets.content.procedures import rule_blocks, steps_of
from rulewright.sheets.content.ruleset_reader import Reader
from rulewright.sheets.content.stat_blocks import stat_block
from rulewright.sheets.document import Block
from rulewright.sheets.sizes import TABLE_WIDTH, height

_LINES = 480  # in the units of `sizes`
_HEADING_LINES = 2.5
_MOST_ENTRIES = 40


class _Need(IntEnum):
    HOUSE_RULES = auto()
    CHOSEN = auto()
    STEPS = auto()
    CONDITIONS = auto()
    LOOKUPS = auto()
    BRIEFS = auto()
    MODIFIERS = auto()
    FIGURES = auto()
    PRICES = auto()
    OTHER_LOOKUPS = auto()
    LISTS = auto()
    OTHER_RULES = auto()
    ODDS = auto()


class _Candidate(NamedTuple):
    need: tuple[int, int]  # the lower, the sooner it is taken
    chapter: str
    make: Callable[[], list[Block]]
    fuller: Callable[[], list[Block]] | None = None  # to take its place, if there is room


def screen(reader: Reader, bases: list[Reader], full: bool) -> doc.Document:
    ruleset = reader.ruleset
    named = merged_layout(ruleset, None, "screen").named
    chosen, hidden = (_meant(ruleset, named.get(each, [])) for each in ("first", "hides"))
    planner = _Planner(reader)
    candidates = []
    if changed := changes(reader, bases):
        candidates.append(_Candidate((_Need.HOUSE_RULES, 0), "What changes", lambda: changed[1:]))
    for chapter in chapters_of(reader, full):
        for whole in runs_of(chapter):
            if run := [each for each in whole if each not in hidden]:
                need = planner.need(run)
                places = [chosen.index(each) for each in run if each in chosen]
                is_own = ruleset.header.bases and any(each.origin == ruleset.id for each in run)
                if places:
                    need = _Need.CHOSEN, min(places)
                elif is_own and (need or isinstance(run[0], model.Paragraph | model.Const)):
                    need = min(need or (_Need.HOUSE_RULES, 1), planner.own_need(run))
                if need:
                    candidates.append(
                        _Candidate(
                            need,
                            chapter.title,
                            planner.maker(run, bool(places or is_own)),
                            planner.fuller(run),
                        )
                    )
    taken = _fitting(candidates)
    # What is chosen or is a house rule opens the screen, and the rest keeps the book's order.
    unchosen = _Need.CHOSEN, len(chosen)
    chapters: dict[str, list[Block]] = {}
    for candidate in sorted(
        taken, key=lambda each: (min(each.need, unchosen), candidates.index(each))
    ):
        chapters.setdefault(candidate.chapter, []).extend(taken[candidate])
    blocks = [block for title, some in chapters.items() for block in (doc.Heading(1, title), *some)]
    subtitle = "The game master's screen. The book has the rules in full."
    return doc.Document("screen", ruleset.header.title, subtitle, blocks)


def _meant(ruleset: model.Ruleset, named: Sequence[model.Declaration]) -> list[model.Declaration]:
    """A section stands for what is in it, and a kind that is named for its entries."""
    return [
        meant
        for each in named
        for meant in (
            each.entries if isinstance(each, model.Kind) else with_contents(ruleset, [each])
        )
    ]


def _fitting(candidates: Sequence[_Candidate]) -> dict[_Candidate, list[Block]]:
    taken: dict[_Candidate, list[Block]] = {}
    room: float = _LINES
    fuller = [each._replace(need=(_Need.PRICES, 0)) for each in candidates if each.fuller]
    for candidate in sorted([*candidates, *fuller], key=lambda each: each.need):
        if candidate.fuller and candidate.need[0] == _Need.PRICES:
            for brief in (each for each in taken if each.make is candidate.make):
                made = candidate.fuller()
                if (more := height(made, TABLE_WIDTH) - height(taken[brief], TABLE_WIDTH)) <= room:
                    taken[brief], room = made, room - more
            continue
        if candidate.need[0] == _Need.ODDS and room < _LINES / 20:
            continue  # they take long to work out
        made = candidate.make()
        opens_chapter = all(other.chapter != candidate.chapter for other in taken)
        lines = height(made, TABLE_WIDTH) + _HEADING_LINES * opens_chapter
        if made and lines <= room:
            taken[candidate] = made
            room -= lines
    return taken


class _Planner:
    """Knows what a fight uses: all that an encounter reaches, or else all that rolls."""

    def __init__(self, reader: Reader) -> None:
        self._reader = reader
        rules = reader.ruleset.all(model.Rule)
        plays = [each.body for each in reader.ruleset.all(model.Play)]
        self._depths: dict[model.Declaration, int] = {}
        code = list(self._reached(plays or [rule.body for rule in rules if not rule.pure]))
        self._depths |= {} if plays else {rule: 0 for rule in rules if not rule.pure}
        self._uses = Counter(model.callee(each) for each in code if isinstance(each, model.Call))
        self._constants = {each.const for each in code if isinstance(each, model.ConstRef)}
        self._types = {each.type for each in code if isinstance(each, model.Expr)}

    def _reached(self, bodies: list[list[model.Statement]]) -> Iterator[model.Code]:
        depth = 0
        while bodies:
            code, bodies = list(model.walk(*(each for body in bodies for each in body))), []
            yield from code
            for each in code:
                target = (
                    model.callee(each)
                    if isinstance(each, model.Call)
                    else getattr(each, "event", None)
                )
                if target and target not in self._depths:
                    self._depths[target] = depth
                    bodies += [target.body] if isinstance(target, model.Rule | model.Table) else []
                    bodies += [handler.body for handler in getattr(target, "handlers", ())]
            depth += 1

    def need(self, run: list[Any]) -> tuple[int, int] | None:
        reader, first = self._reader, run[0]
        depth = self._depths.get(first)
        match first:
            case model.Table() | model.Enum(is_scale=True):
                is_used = depth is not None or first in self._types
                return _Need.LOOKUPS if is_used else _Need.OTHER_LOOKUPS, 0
            case model.Modifier(kind=kind):
                if not reader.given_in_play.isdisjoint(run):
                    return _Need.CONDITIONS, 0
                acts = sum(bool(each.handlers) for each in run)
                is_build = "in_play" in reader.layouts[kind].values or kind not in self._types
                return None if is_build and not acts else (_Need.MODIFIERS, -acts)
            case model.Rule(pure=pure):
                steps = len(steps_of(reader, first))
                if depth is None:
                    return None if pure else (_Need.OTHER_RULES, 0)
                if steps > 1:
                    return _Need.STEPS, depth
                return _Need.BRIEFS if steps else _Need.FIGURES, -self._uses[first]
            case model.Const() if not self._constants.isdisjoint(run):
                return _Need.FIGURES, 0
            case model.Entry(kind=kind) if not reader.layouts[kind].is_creature:
                is_few = len(kind.entries) <= _MOST_ENTRIES or first.origin != kind.origin
                return (_Need.LISTS, len(run)) if is_few and not reader.sides(kind) else None
            case model.OddsTable():
                return _Need.ODDS, 0
        return None

    def own_need(self, run: list[Any]) -> tuple[int, int]:
        """A homebrew's own rules come before its base's; its entries and odds can wait."""
        can_wait = isinstance(run[0], model.Entry | model.OddsTable)
        return (_Need.ODDS, 1) if can_wait else (_Need.HOUSE_RULES, 1)

    def maker(self, run: list[Any], whole: bool) -> Callable[[], list[Block]]:
        if isinstance(run[0], model.Const) and not whole:
            run = [const for const in run if const in self._constants]
        return lambda: self._blocks(run)

    def fuller(self, run: list[Any]) -> Callable[[], list[Block]] | None:
        """Modifiers with their prices, and who may take them."""
        is_priced = isinstance(run[0], model.Modifier) and self._reader.layouts[run[0].kind].price
        return (lambda: modifier_blocks(self._reader, run)) if is_priced else None

    def _blocks(self, run: list[Any]) -> list[Block]:
        reader, first = self._reader, run[0]
        match first:
            case model.Table():
                return [lookup_table(reader, first)]
            case model.Enum():
                return [topics.enum_table(reader, first)]
            case model.Modifier():
                return effect_table(reader, run)
            case model.Rule() if len(steps := steps_of(reader, first)) > 1:
                return [doc.Box("steps", [], [topics.heading(reader, first), doc.Items(steps, 1)])]
            case model.Rule():
                return rule_blocks(reader, first)
            case model.Const():
                return [doc.Items([topics.const_blocks(reader, const) for const in run])]
            case model.Entry(kind=kind) if reader.layouts[kind].is_creature:
                return [stat_block(reader, reader.program.entry(entry)) for entry in run]
            case model.Entry():
                return self._entries(run)
            case model.OddsTable():
                return odds_blocks(reader, first)
            case model.Paragraph():
                return list(reader.about(first))
        return []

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
