"""The lists of a character sheet, with headed columns and room to write."""

from __future__ import annotations

from collections.abc import Sequence
from dataclasses import replace
from typing import Any

from rulewright import model
from rulewright.describe.conditions import Option
from rulewright.describe.english import NOTHING
from rulewright.describe.terms import options_of
from rulewright.sheets import document as doc
from rulewright.sheets.content.entries import entry_table, essentials
from rulewright.sheets.content.kind_layouts import is_figure
from rulewright.sheets.content.parts import Part
from rulewright.sheets.content.ruleset_reader import Reader
from rulewright.sheets.content.stat_blocks import row_name, row_note
from rulewright.sheets.document import Block, Line

SPARE_LINES = 2
_SHORT_CELL = 12
_MOST_PRINTED = 8  # of the things that a list can hold, for each to have its own row
_MOST_COLUMNS = 3  # besides the name


def ticks(choices: Sequence[tuple[str, bool]]) -> doc.Paragraph:
    """A row of labelled boxes, some of them ticked."""
    boxes = ([*tick_box(ticked), "\u00a0", label] for label, ticked in choices)
    return doc.Paragraph(doc.joined(boxes, "\u2003 "))


def tick_box(ticked: bool) -> Line:
    return [doc.Styled("die", ["X" if ticked else "\u2007"])]


def list_blocks(
    reader: Reader, field: model.Field, items: Sequence[Any] | None, lines: int
) -> list[Block]:
    """`items` is None on a blank sheet. A list that can grow has at least `lines` lines."""
    assert isinstance(field.type, model.ListType)
    kind, blanks = field.type.item, doc.Blanks(max(SPARE_LINES, lines))
    if isinstance(kind, model.Enum) and not items and (options := _few(reader, kind)):
        return [ticks([(option.name, False) for option in options])]
    if not isinstance(kind, model.Kind):
        return [doc.Paragraph(reader.value(items)), blanks] if items else [blanks]
    entries = [entry for item in items or () if (entry := reader.entry_of(item))]
    if items and len(entries) == len(items):
        return [entry_table(reader, entries, prose=not _few(reader, kind)), blanks]
    if items is None and _few(reader, kind):
        grid = entry_table(reader, [e for e in kind.entries if not reader.hides(e)], prose=False)
        for row in grid.rows:
            row.cells[0] = [*tick_box(False), "\u00a0", *row.cells[0]]
        return [replace(grid, rows=[replace(row, anchor="") for row in grid.rows])]
    return [_form(reader, kind, items or (), lines)]


def move_table(reader: Reader, part: Part, spare: int) -> doc.Grid:
    """A layout's `list` in columns, or with `spare` rows an empty one to fill in."""
    places = [
        at
        for at, label in enumerate(part.labels)
        if at == 0 or (label and (spare or any(row[at].blocks for row in part.rows)))
    ]
    rows = [doc.Row([[] for _ in places]) for _ in range(spare)]
    for row in part.rows:
        cells = [(row[at].value is not False and row[at].line) or [NOTHING] for at in places[1:]]
        note = doc.flattened(row_note(reader, row, brief=False))
        rows.append(doc.Row([[doc.strong(*row_name(reader, row[0]))], *cells], note))
    widest = [
        max((len(doc.plain(r.cells[at])) for r in rows), default=0) for at in range(len(places))
    ]
    centred = [False, *(each <= _SHORT_CELL for each in widest[1:])]
    header = [part.labels[at] or "Name" for at in places]
    widths = [2.2] + [1.0] * (len(places) - 1) if spare else []
    return doc.Grid(header, rows, centred, ruled=bool(spare), shares=widths)


def _form(reader: Reader, kind: model.Kind, items: Sequence[Any], lines: int) -> doc.Grid:
    read, key, layout = reader.program.read, _key(kind), reader.layouts[kind]
    fields = [*essentials(reader, kind), *layout.columns]
    fields = [f for f in dict.fromkeys(fields) if f is not key][:_MOST_COLUMNS]
    options = _few(reader, key.type) if key else []
    # What the book says of each printed row, such as the stat that goes with a skill.
    known = (
        reader.layouts[options[0].kind] if options and isinstance(options[0], model.Entry) else None
    )
    given = known.columns[:1] if known and known.chosen else []

    def row(name: Any, item: Any) -> doc.Row:
        is_made_up = given and name.name and not reader.entry_of(name)  # its fields have columns
        cells: list[Line] = [[doc.strong(*([name.name] if is_made_up else reader.value(name)))]]
        cells += [reader.cell(read(name, field)) for field in given]
        return doc.Row(cells + [_filled(reader, read(item, f) if item else None) for f in fields])

    named = [(read(item, key) if key else item.name, item) for item in items]
    printed = [_value_of(reader, key.type, option) for option in options] if key else []
    named += [(each, None) for each in printed if all(each != name for name, _ in named)]
    named.sort(key=lambda pair: printed.index(pair[0]) if pair[0] in printed else len(printed))
    header = [reader.title(each) for each in (key or kind, *given, *fields)]
    is_closed = key and options and isinstance(key.type, model.Enum)
    spare = 0 if is_closed else max(SPARE_LINES, lines - len(named))
    rows = [row(*pair) for pair in named] + [doc.Row([[] for _ in header]) for _ in range(spare)]
    centred = [False, *(is_figure(f.type) or f.type is model.BOOL for f in (*given, *fields))]
    return doc.Grid(header, rows, centred, ruled=True)


def _filled(reader: Reader, value: object) -> Line:
    """A 0 or a no is left blank, to be written over."""
    return [] if type(value) in (int, bool) and not value else reader.value(value)


def _key(kind: model.Kind) -> model.Field | None:
    """The field that names a value of a kind that has no entries, as a skill names its points."""
    first = next(iter(kind.stored), None)
    names = first and first.value is None and isinstance(first.type, model.Kind | model.Enum)
    return first if names and not kind.entries else None


def _few(reader: Reader, type_: model.Type) -> list[Option]:
    options = [option for option in options_of(type_) if not reader.hides(option)]
    return options if len(options) <= _MOST_PRINTED else []


def _value_of(reader: Reader, type_: model.Type, option: Option) -> Any:
    if isinstance(option, model.Entry):
        return reader.program.entry(option)
    assert isinstance(type_, model.Enum)
    return list(reader.program.python(type_))[type_.values.index(option)]
