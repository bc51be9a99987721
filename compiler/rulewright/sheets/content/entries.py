"""Entries as tables, or each in a block of its own where they hold too much for a table."""

from __future__ import annotations

import re
from collections.abc import Sequence
from enum import Enum
from fractions import Fraction

from rulewright import model
from rulewright.describe.english import NOTHING
from rulewright.runtime import _Record
from rulewright.sheets import document as doc
from rulewright.sheets.content.effects import effects
from rulewright.sheets.content.kind_layouts import fills_only, is_figure, word_of
from rulewright.sheets.content.parts import field_parts
from rulewright.sheets.content.ruleset_reader import Reader
from rulewright.sheets.content.stat_blocks import article, stat_block
from rulewright.sheets.document import Block, Line
from rulewright.sheets.sizes import TABLE_WIDTH, length, width

_LONGEST_CELL = 24
_LONGEST_NOTE = 400
_SAMPLE = 400
_NAME_WIDTH = 13
_MOST_BOXES = 12
_FEW_FIELDS = 6


def entry_blocks(reader: Reader, entries: Sequence[model.Entry], chapter: str) -> list[Block]:
    """The entries are all of one kind. What the chapter's title says is not said again."""
    layout = reader.layouts[entries[0].kind]
    fields = [
        field
        for field in essentials(reader, entries[0].kind)
        if field not in layout.group
        and any(
            str(_read(reader, entry, field)).casefold() not in chapter.casefold()
            for entry in entries
        )
    ]
    fields += columns_of(reader, entries)
    form = word_of(layout.values, "book") or _form(reader, entries, fields)
    spilt = form == "" and len(fields) - len(_fitting(reader, entries, fields))
    parts = layout.parts or field_parts(reader, reader.program.entry(entries[0]), fields)
    has_moves = any(part.form == "list" and part.title for part in parts)
    blocks: list[Block] = []
    for group, members in groups_of(reader, entries).items():
        is_few = len(entries) <= _MOST_BOXES and spilt > 1 and not _rare(reader, members, fields)
        if form != "blocks" and not is_few:
            blocks.append(doc.widened(entry_table(reader, members, fields, group, brief=True)))
            blocks += [block for entry in members for block in _overflow(reader, entry, fields)]
            continue
        anchor = f"group.{reader.anchor(members[0])}" if len(entries) > 4 * _MOST_BOXES else ""
        blocks += [doc.Heading(2, group, anchor)] if group else []
        for entry in members:
            value = reader.program.entry(entry)
            if layout.is_creature:
                blocks.append(stat_block(reader, value, entry=entry))
            elif is_few or has_moves:
                blocks.append(stat_block(reader, value, fields, entry))
            else:
                blocks += article(reader, entry, fields)
    return blocks


def _form(reader: Reader, entries: Sequence[model.Entry], fields: Sequence[model.Field]) -> str:
    """Blocks if the layout is made for them, or if most entries are too much for a row."""
    layout = reader.layouts[entries[0].kind]
    if layout.is_creature or (layout.parts and not layout.chosen):
        return "blocks"
    sample = entries[:: 1 + len(entries) // _SAMPLE]
    wordy = sum(
        bool(_overflow(reader, entry, fields))
        or len(doc.plain(_row(reader, entry, [], fields, True, True).note)) > _LONGEST_NOTE
        for entry in sample
    )
    return "blocks" if 2 * wordy > len(sample) else ""


def _overflow(reader: Reader, entry: model.Entry, fields: Sequence[model.Field]) -> list[Block]:
    """Its prose and its fields, where they have paragraphs, lists or tables, as no row can."""
    blocks = [] if doc.is_simple(about := reader.about(entry)) else about
    for field in fields:
        if passages := _passages(reader, entry, field):
            blocks += doc.led_by([doc.quiet(f"{reader.title(field)}:")], passages, [])
    return blocks and doc.led_by([doc.Styled("lead", [f"{entry.name}."])], blocks, [])


def _passages(reader: Reader, entry: model.Entry, field: model.Field) -> list[Block]:
    """A field's value, if it needs more than one paragraph."""
    if is_figure(field.type) or isinstance(field.type, model.Enum):
        return []
    passages = reader.passages(_read(reader, entry, field))
    return [] if doc.is_simple(passages) else passages


def entry_table(
    reader: Reader,
    entries: Sequence[model.Entry],
    fields: Sequence[model.Field] | None = None,
    title: str = "",
    prose: bool = True,
    brief: bool = False,
) -> doc.Grid:
    """Without `fields` it is the only table of these entries, so it also has their groups.

    If `brief`, it leaves out what `_overflow` prints.
    """
    kind = entries[0].kind
    if fields is None:
        fields = [*essentials(reader, kind), *columns_of(reader, entries)]
    rare = _rare(reader, entries, fields)
    empty = [f for f in fields if not any(reader.value(_read(reader, e, f)) for e in entries)]
    columns = _fitting(reader, entries, [field for field in fields if field not in rare + empty])
    return doc.Grid(
        [title or reader.title(kind), *map(reader.title, columns)],
        [_row(reader, entry, columns, fields, prose, brief) for entry in entries],
        [False, *(_is_short(reader, entries, field) for field in columns)],
    )


def columns_of(reader: Reader, entries: Sequence[model.Entry]) -> list[model.Field]:
    """The chosen columns, or else the fields in which these entries are out of the ordinary."""
    layout = reader.layouts[entries[0].kind]
    return [field for field in layout.columns if layout.chosen or _tells(reader, entries, field)]


def steady_columns(reader: Reader, entries: Sequence[model.Entry]) -> list[model.Field]:
    """The fields that are printed for each of these entries, even at their defaults."""
    columns = columns_of(reader, entries)
    rare = _rare(reader, entries, columns)
    return reader.layouts[entries[0].kind].group + [field for field in columns if field not in rare]


def _tells(reader: Reader, entries: Sequence[model.Entry], field: model.Field) -> bool:
    values = [_read(reader, entry, field) for entry in entries]
    if field.derived or field.follows:
        return any(value != values[0] for value in values)
    usual = reader.wording.usual(field)
    is_stated = any(values) and any(field in entry.value.values for entry in entries)
    return is_stated or any(value != usual for value in values)


def _rare(
    reader: Reader, entries: Sequence[model.Entry], fields: Sequence[model.Field]
) -> list[model.Field]:
    """In a long list with many fields, those in which most of these entries have the default."""
    if len(entries[0].kind.entries) <= _MOST_BOXES or len(fields) <= _FEW_FIELDS:
        return []
    return [
        f
        for f in fields
        if is_figure(f.type) and 2 * sum(_is_usual(reader, e, f) for e in entries) > len(entries)
    ]


def _is_usual(reader: Reader, entry: model.Entry, field: model.Field) -> bool:
    """Whether it has nothing in a field, or only what any entry would."""
    value = _read(reader, entry, field)
    return not value or (not field.derived and value == reader.wording.usual(field))


def worth_telling(
    reader: Reader, entry: model.Entry, fields: Sequence[model.Field]
) -> list[model.Field]:
    """Of many fields, all but the figures that are 0, or that it shares with nearly all."""
    usual, rare = _rare(reader, [entry], fields), _rare(reader, entry.kind.entries, fields)
    return [
        field
        for field in fields
        if field not in usual or not (field in rare or str(_read(reader, entry, field)) == "0")
    ]


def modifiers_beyond(reader: Reader, value: _Record, fields: Sequence[model.Field]) -> Line:
    """A value's modifiers, but for those that the fields speak for."""
    uses = reader.uses(value.modifiers).items()
    links: list[Line] = [[reader.link(m, words)] for m, words in uses if not fills_only(m, fields)]
    return doc.joined(links, ", ")


def essentials(reader: Reader, kind: model.Kind) -> list[model.Field]:
    """The fields that say what sort of thing an entry is, apart from any in its columns."""
    layout = reader.layouts[kind]
    return [
        field
        for field in layout.fields
        if field in layout.group
        or (
            isinstance(field.type, model.Enum | model.Kind)
            and field.value is None
            and field not in layout.columns
        )
    ]


def groups_of(reader: Reader, entries: Sequence[model.Entry]) -> dict[str, list[model.Entry]]:
    """In the order of their values, by a title such as "Spear"."""
    fields = reader.layouts[entries[0].kind].group
    groups: dict[str, list[model.Entry]] = {}
    for entry in sorted(
        entries, key=lambda e: [_rank(reader, _read(reader, e, f)) for f in fields]
    ):
        words = []
        for field in fields:
            value = _read(reader, entry, field)
            text = doc.plain(reader.value(value)) or NOTHING
            needs_label = isinstance(value, bool) or is_figure(field.type) or text == NOTHING
            words.append(f"{reader.title(field)}: {text}" if needs_label else text)
        heading = doc.plain(reader.setting(reader.program.entry(entry), "heading"))
        groups.setdefault(heading or " · ".join(words), []).append(entry)
    return groups


def _rank(reader: Reader, value: object) -> tuple[int, int | Fraction, list[str]]:
    """Numbers rise, labels keep the order of their declarations, and none comes last."""
    if isinstance(value, int | Fraction):
        return 0, value, []
    if isinstance(value, Enum):
        return 0, list(type(value)).index(value), []
    if isinstance(value, _Record) and (entry := reader.entry_of(value)):
        return 0, entry.kind.entries.index(entry), []
    pieces = re.split(r"(\d+)", doc.plain(reader.value(value)).casefold())
    return 1 + (value is None), 0, [p.zfill(20) if p.isdigit() else p for p in pieces]


def _fitting(
    reader: Reader, entries: Sequence[model.Entry], fields: Sequence[model.Field]
) -> list[model.Field]:
    """The columns that there is room for. The others go in a line under each entry."""
    room = TABLE_WIDTH - min(_NAME_WIDTH, max(length(entry.name) + 2 for entry in entries))
    columns = []
    for field in fields:
        texts = [doc.plain(reader.cell(_read(reader, entry, field))) for entry in entries]
        needed = width([reader.title(field), *texts])
        if needed <= room and max(map(len, texts)) <= _LONGEST_CELL:
            columns.append(field)
            room -= needed
    return columns


def _is_short(reader: Reader, entries: Sequence[model.Entry], field: model.Field) -> bool:
    cells = (doc.plain(reader.cell(_read(reader, entry, field))) for entry in entries)
    return is_figure(field.type) or all(len(cell) <= 3 for cell in cells)


def _row(
    reader: Reader,
    entry: model.Entry,
    columns: Sequence[model.Field],
    fields: Sequence[model.Field],
    prose: bool,
    brief: bool,
) -> doc.Row:
    about = reader.about(entry)
    notes = [doc.flattened(about)] if prose and (doc.is_simple(about) or not brief) else []
    for field in worth_telling(reader, entry, fields):
        value = _read(reader, entry, field)
        if field in columns or (brief and _passages(reader, entry, field)):
            continue
        if (value is not False or reader.wording.usual(field)) and (line := reader.value(value)):
            notes.append([doc.quiet(f"{reader.title(field)}:"), " ", *doc.ended(line)])
    if word_of(reader.layouts[entry.kind].values, "book") == "effects":
        notes += effects(reader, reader.program.entry(entry), fields).values()
    elif modifiers := modifiers_beyond(reader, reader.program.entry(entry), fields):
        notes.append([doc.Styled("emph", [*modifiers, "."])])
    notes += [[doc.quiet("See below.")]] if brief and _overflow(reader, entry, fields) else []
    cells: list[Line] = [[doc.strong(entry.name)]]
    cells += [reader.cell(_read(reader, entry, field)) for field in columns]
    return doc.Row(cells, doc.joined([*notes, reader.marks.get(entry, [])]), reader.anchor(entry))


def _read(reader: Reader, entry: model.Entry, field: model.Field) -> object:
    return reader.read(reader.program.entry(entry), field)
