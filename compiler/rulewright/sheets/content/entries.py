"""Entries as tables, or as boxes of figures where they hold too much for a table."""

from __future__ import annotations

import math
from collections.abc import Sequence

from rulewright import model
from rulewright.describe.english import NOTHING, capital
from rulewright.runtime import _Record
from rulewright.sheets import document as doc
from rulewright.sheets.content.kind_layouts import fills_only, is_figure, public_fields
from rulewright.sheets.content.ruleset_reader import Reader
from rulewright.sheets.document import Block, Line
from rulewright.sheets.sizes import TABLE_WIDTH, length, width

_LONGEST_CELL = 24
_NAME_WIDTH = 13
_MOST_BOXES = 12
_FEW_FIELDS = 6


def entry_blocks(reader: Reader, entries: Sequence[model.Entry], chapter: str) -> list[Block]:
    """The entries are all of one kind. What the chapter's title says is not said again."""
    fields = [
        field
        for field in essentials(reader, entries[0].kind)
        if field not in reader.layouts[field.kind].group
        and any(
            str(_read(reader, entry, field)).casefold() not in chapter.casefold()
            for entry in entries
        )
    ]
    fields += columns_of(reader, entries)
    spilt = len(fields) - len(_fitting(reader, entries, fields))
    blocks: list[Block] = []
    for group, members in groups_of(reader, entries).items():
        if len(entries) <= _MOST_BOXES and spilt > 1 and not _rare(reader, members, fields):
            blocks += [doc.Heading(2, group)] if group else []
            blocks += [_box(reader, entry, fields) for entry in members]
        else:
            blocks.append(doc.widened(entry_table(reader, members, fields, group)))
    return blocks


def entry_table(
    reader: Reader,
    entries: Sequence[model.Entry],
    fields: Sequence[model.Field] | None = None,
    title: str = "",
    prose: bool = True,
) -> doc.Grid:
    """Without `fields` it is the only table of these entries, so it also has their groups."""
    kind = entries[0].kind
    if fields is None:
        fields = [*essentials(reader, kind), *columns_of(reader, entries)]
    rare = _rare(reader, entries, fields)
    columns = _fitting(reader, entries, [field for field in fields if field not in rare])
    return doc.Grid(
        [title or reader.title(kind), *map(reader.title, columns)],
        [_row(reader, entry, columns, fields, prose) for entry in entries],
        [False, *(_is_short(reader, entries, field) for field in columns)],
    )


def columns_of(reader: Reader, entries: Sequence[model.Entry]) -> list[model.Field]:
    """The chosen columns, or else the fields in which these entries are out of the ordinary."""
    layout = reader.layouts[entries[0].kind]
    return [field for field in layout.columns if layout.chosen or _tells(reader, entries, field)]


def _tells(reader: Reader, entries: Sequence[model.Entry], field: model.Field) -> bool:
    values = [_read(reader, entry, field) for entry in entries]
    if field.derived or field.follows:
        return any(value != values[0] for value in values)
    return any(value != reader.wording.usual(field) for value in values)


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


def particulars(
    reader: Reader, value: _Record, fields: Sequence[model.Field], across: int = 5
) -> list[Block]:
    """Numbers side by side, and then a line for each other field that has a value."""
    parts = {field: reader.program.read(value, field) for field in fields}
    lines = {field: reader.value(part) for field, part in parts.items() if part is not False}
    figures = [field for field, line in lines.items() if is_figure(field.type) and line]
    blocks = figure_rows([reader.title(f) for f in figures], [lines[f] for f in figures], across)
    return blocks + [
        doc.Paragraph([doc.strong(f"{reader.title(field)}:"), " ", *line])
        for field, line in lines.items()
        if line and field not in figures
    ]


def figure_rows(labels: list[str], values: list[Line], across: int) -> list[Block]:
    """As few rows as will do, of about one length."""
    size = math.ceil(len(labels) / math.ceil(len(labels) / across)) if labels else 1
    return [
        doc.Figures(labels[at : at + size], values[at : at + size])
        for at in range(0, len(labels), size)
    ]


def modifiers_title(reader: Reader, kind: model.Kind) -> str:
    """The title of the section that is given over to most of them, or else their keyword."""
    sections: dict[str, list[model.Declaration]] = {}
    held: list[model.Declaration] = []
    for each in reader.ruleset.declarations:
        if isinstance(each, model.Section):
            held = sections.setdefault(each.name, [])
        elif isinstance(each, model.Modifier | model.Entry | model.Kind) and not each.private:
            held.append(each)
    own = {m for m in kind.modifiers if m.origin == kind.origin and not m.private}
    for title, held in sections.items():
        if 2 * len(own.intersection(held)) > len(own) and set(held) <= set(kind.modifiers):
            return title
    return capital(f"{kind.modifiers[0].keyword}s")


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
        for field in public_fields(kind)
        if field in layout.group
        or (
            isinstance(field.type, model.Enum | model.Kind)
            and field.value is None
            and field not in layout.columns
        )
    ]


def groups_of(reader: Reader, entries: Sequence[model.Entry]) -> dict[str, list[model.Entry]]:
    """In the order that they first occur, by a title such as "Spear"."""
    groups: dict[str, list[model.Entry]] = {}
    for entry in entries:
        words = []
        for field in reader.layouts[entry.kind].group:
            value = _read(reader, entry, field)
            text = doc.plain(reader.value(value)) or NOTHING
            needs_label = isinstance(value, bool) or is_figure(field.type) or text == NOTHING
            words.append(f"{reader.title(field)}: {text}" if needs_label else text)
        groups.setdefault(" · ".join(words), []).append(entry)
    return groups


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
) -> doc.Row:
    notes = [doc.flattened(reader.about(entry))] if prose else []
    for field in worth_telling(reader, entry, fields):
        value = _read(reader, entry, field)
        if field not in columns and value is not False and (line := reader.value(value)):
            notes.append([doc.quiet(f"{reader.title(field)}:"), " ", *line, "."])
    if modifiers := modifiers_beyond(reader, reader.program.entry(entry), fields):
        notes.append([doc.Styled("emph", [*modifiers, "."])])
    cells: list[Line] = [[doc.strong(entry.name)]]
    cells += [reader.cell(_read(reader, entry, field)) for field in columns]
    return doc.Row(cells, doc.joined([*notes, reader.marks.get(entry, [])]), reader.anchor(entry))


def _box(reader: Reader, entry: model.Entry, fields: Sequence[model.Field]) -> doc.Box:
    value = reader.program.entry(entry)
    blocks = doc.led_by([], reader.about(entry), reader.marks.get(entry, []))
    blocks += particulars(reader, value, fields)
    if modifiers := modifiers_beyond(reader, value, fields):
        blocks.append(
            doc.Paragraph([doc.strong(f"{modifiers_title(reader, entry.kind)}:"), " ", *modifiers])
        )
    return doc.Box("entry", [entry.name], blocks, reader.anchor(entry))


def _read(reader: Reader, entry: model.Entry, field: model.Field) -> object:
    return reader.program.read(reader.program.entry(entry), field)
