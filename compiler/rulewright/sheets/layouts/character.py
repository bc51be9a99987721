"""A character sheet: one page for an entry, or a blank one for a kind."""

from __future__ import annotations

from collections.abc import Sequence

from rulewright import model
from rulewright.describe.english import series
from rulewright.runtime import _Record
from rulewright.sheets import document as doc
from rulewright.sheets.content import topics
from rulewright.sheets.content.effects import (
    conditions_given,
    effect_paragraphs,
    effects,
)
from rulewright.sheets.content.entries import entry_table
from rulewright.sheets.content.kind_layouts import fills_only, is_figure
from rulewright.sheets.content.lookups import lookup_table
from rulewright.sheets.content.modifiers import full_description, offers_of
from rulewright.sheets.content.odds_tables import odds_blocks
from rulewright.sheets.content.parts import Fact, Part, field_parts, parts_of, played_as, subjects
from rulewright.sheets.content.procedures import steps_of
from rulewright.sheets.content.ruleset_reader import Reader
from rulewright.sheets.content.stat_blocks import (
    figure_rows,
    modifiers_title,
    part_blocks,
    without_repeats,
)
from rulewright.sheets.content.write_ins import SPARE_LINES, list_blocks, move_table, ticks
from rulewright.sheets.document import Block, Line
from rulewright.sheets.layouts.selection import entries_named, kind_named, refuse
from rulewright.sheets.sizes import PAGE_WIDTH, height

_FIGURES_ACROSS = 8
_LABELS_ACROSS = 4
_BLANK_LINES = 52  # shared among the lists of a blank sheet
_MOST_LINES = 14
_ROOM, _LINES = 60, 104  # of the two columns together, in the units of `sizes`


def character_sheets(reader: Reader, kinds: Sequence[str], names: Sequence[str]) -> doc.Document:
    ruleset = reader.ruleset
    if not kinds and not names:
        public = [kind for kind in ruleset.all(model.Kind) if not reader.hides(kind)]
        kinds = [kind.name for kind in public if reader.layouts[kind].sheet]
        kinds = kinds or [kind.name for kind in public if kind.name.casefold() == "character"]
        if not kinds:
            choices = series([kind.name for kind in public])
            hint = f"Give `--entry NAME`, or for a blank one `--kind` with {choices}."
            refuse("Say whose character sheet to print.", hint if public else None)
    pages: list[Block] = [
        _page(reader.for_subject(entry), entry.kind, entry)
        for name in names
        for entry in entries_named(reader, name)
        if isinstance(entry, model.Entry)
    ]
    pages += [_page(reader, kind_named(reader, name), None) for name in kinds]
    return doc.Document("character", ruleset.header.title, "", pages)


def _page(reader: Reader, kind: model.Kind, entry: model.Entry | None) -> doc.Panel:
    value = reader.program.entry(entry) if entry else None
    layout, parts = reader.layouts[kind], parts_of(reader, kind, value)
    played_kind, played = played_as(reader, kind, value)
    fields = list(layout.sheet or dict.fromkeys([*layout.columns, *layout.fields]))
    lists = [field for field in fields if isinstance(field.type, model.ListType)]
    single = [field for field in fields if field not in lists and field not in layout.tracks]
    # A track that the character lacks is one that it has in play.
    owners = {field.name: (field, played) for field in reader.layouts[played_kind].tracks}
    owners = {field.name: (field, value) for field in layout.tracks} | {
        name: owned for name, owned in owners.items() if all(name != f.name for f in layout.tracks)
    }
    tracks = [field for field, _ in owners.values()]
    parts = without_repeats(parts, [reader.title(field) for field in [*fields, *tracks]])
    moves = subjects(parts)

    def is_tabled(field: model.Field) -> bool:
        """Whether a part of the layout has a row for each item of a list."""
        if value:
            items = reader.read(value, field)
            return bool(items) and all(item in moves for item in items)
        listed = [part for sort in (kind, played_kind) for part in reader.layouts[sort].parts]
        firsts = [part.cells[0].value.type for part in listed if part.form == "list" and part.cells]
        return isinstance(item := model.innermost(field.type), model.Kind) and item in firsts

    opening = [part for part in parts if _opens(part)]
    extra = [
        fact for part in opening if part.form == "figures" for row in part.rows for fact in row
    ]
    extra = [fact for fact in extra if fact.blocks or not value]
    top = [doc.demoted(block) for block in (reader.about(entry) if entry else [])] + _boxes(
        reader, single, extra, value
    )
    top += [
        block
        for part in opening
        if part.form == "lines"
        for block in _part(reader, part, value, PAGE_WIDTH)
    ]
    top += _pencil_boxes(reader, list(owners.values()))
    top += _ticks(reader, [*((field, value) for field in single), *owners.values()])
    if entry and value:
        # A list that has no place on the sheet still gets a line if this character uses it.
        written = [f for f in layout.fields if f in entry.value.values and f not in fields]
        others = [f for f in written if isinstance(f.type, model.ListType) and not is_tabled(f)]
        said = [fact.label for part in parts for row in part.rows for fact in row]
        for part in without_repeats(field_parts(reader, value, others), said):
            top += part_blocks(reader, part, PAGE_WIDTH)

    modifiers = [m for m in kind.modifiers if not reader.hides(m) and not fills_only(m, lists)]
    own_lists = [field for field in lists if not is_tabled(field)]
    growing = len(own_lists) + bool(modifiers) + sum(part.form == "list" for part in parts)
    lines = min(_MOST_LINES, (_BLANK_LINES - 6 * len(layout.reference)) // max(1, growing))
    blocks: list[Block] = []
    for part in (part for part in parts if not _opens(part)):
        body = _part(reader, part._replace(title=""), value, _ROOM, max(3, lines // 2))
        blocks += (
            [doc.Heading(2, part.title or part.labels[0] or "Features"), *body] if body else []
        )
    if value and (conditions := conditions_given(reader, [value, played, *moves])):
        blocks += [doc.Heading(2, "Conditions"), *conditions]
    for field in own_lists:
        items = reader.read(value, field) if value else None
        blocks.append(doc.Heading(2, reader.title(field)))
        blocks += list_blocks(reader, field, items, 0 if value else lines)
    if modifiers:
        blocks.append(doc.Heading(2, modifiers_title(reader, kind)))
        blocks += (
            effect_paragraphs(effects(reader, value, lists))
            if value
            else [_menu(reader, modifiers)]
        )
        blocks.append(doc.Blanks(SPARE_LINES if value else max(2, min(lines, len(modifiers) + 1))))
    blocks += [block for each in layout.reference for block in _quoted(reader, each)]

    def size(scale: float) -> float:
        return scale * (2 * height(top, 2 * _ROOM / scale) + 1.1 * height(blocks, _ROOM / scale))

    scale = next((s / 20 for s in range(20, 8, -1) if size(s / 20) <= _LINES), 0.4)
    subtitle = doc.plain(reader.setting(value, "subtitle")) if value else ""
    return doc.Panel(
        entry.name if entry else "", subtitle or reader.title(kind), top + blocks, scale=scale
    )


def _opens(part: Part) -> bool:
    """Whether it goes across the top of the page."""
    return part.form != "list" and not part.title


def _part(
    reader: Reader, part: Part, value: _Record | None, room: float, spare: int = 0
) -> list[Block]:
    if part.form == "list":
        return [move_table(reader, part, 0 if value else spare)] if part.rows or not value else []
    if value:
        return part_blocks(reader, part, room)
    labels = [fact.label for row in part.rows for fact in row if fact.label]
    if part.form == "lines" and len(labels) == 1:
        return [doc.Paragraph([doc.strong(f"{labels[0]}:")])]
    return figure_rows(
        labels,
        [[] for _ in labels],
        room,
        _LABELS_ACROSS if part.form == "lines" else _FIGURES_ACROSS,
    )


def _quoted(reader: Reader, declaration: model.Declaration) -> list[Block]:
    """Something of the book that a player needs at hand."""
    heading = doc.Heading(2, reader.title(declaration))
    match declaration:
        case model.Kind():
            entries = [each for each in declaration.entries if not reader.hides(each)]
            return [heading, doc.widened(entry_table(reader, entries))] if entries else []
        case model.Enum():
            return [heading, topics.enum_table(reader, declaration)]
        case model.Table():
            return [heading, *reader.about(declaration), lookup_table(reader, declaration)]
        case model.Modifier():
            return [heading, *full_description(reader, declaration)]
        case model.Const():
            return [heading, *topics.const_blocks(reader, declaration)]
        case model.OddsTable():
            return [heading, *odds_blocks(reader, declaration)[1:]]
    assert isinstance(declaration, model.Rule)
    steps = steps_of(reader, declaration)
    if len(steps) > 1:
        return [heading, doc.Items(steps, start=1)]
    return [heading, *reader.about(declaration), *(block for step in steps for block in step)]


def _boxes(
    reader: Reader, fields: Sequence[model.Field], extra: Sequence[Fact], value: _Record | None
) -> list[Block]:
    """What is chosen, what follows from that, and what is a word."""
    chosen: list[tuple[str, Line]] = []
    following: list[tuple[str, Line]] = []
    words: list[tuple[str, Line]] = []
    for field in (field for field in fields if field.type is not model.BOOL):
        row = words if not is_figure(field.type) else following if field.derived else chosen
        row.append((reader.title(field), reader.figure(value and reader.read(value, field))))
    following += [(fact.label, fact.line) for fact in extra]
    rows = (
        [chosen, following] if len(chosen + following) > _FIGURES_ACROSS else [chosen + following]
    )
    blocks: list[Block] = []
    for row in (*rows, words):
        across = _LABELS_ACROSS if row is words else _FIGURES_ACROSS
        blocks += figure_rows([label for label, _ in row], [x for _, x in row], PAGE_WIDTH, across)
    return blocks


def _pencil_boxes(
    reader: Reader, owned: Sequence[tuple[model.Field, _Record | None]]
) -> list[Block]:
    labels = []
    for field, value in (each for each in owned if each[0].type is not model.BOOL):
        start = value and reader.read(value, field)
        labels.append(
            reader.title(field) + (f" (from {doc.plain(reader.value(start))})" if start else "")
        )
    return [doc.Figures(labels, [[] for _ in labels], for_pencil=True)] if labels else []


def _ticks(reader: Reader, owned: Sequence[tuple[model.Field, _Record | None]]) -> list[Block]:
    choices = [
        (reader.title(field), bool(value and reader.read(value, field)))
        for field, value in owned
        if field.type is model.BOOL
    ]
    return [ticks(choices)] if choices else []


def _menu(reader: Reader, modifiers: Sequence[model.Modifier]) -> doc.Paragraph:
    """What there is to choose from, with the prices if they are not all 1."""
    prices = [{offer.price for offer in offers_of(reader, modifier)} for modifier in modifiers]
    alike = all(price.split(" ")[0] == "+1" for some in prices for price in some)
    names = [
        f"{modifier.name} ({min(some)})"
        if len(some) == 1 and min(some) and not alike
        else modifier.name
        for modifier, some in zip(modifiers, prices, strict=True)
    ]
    return doc.Paragraph([doc.quiet(f"{', '.join(names)}.")])
