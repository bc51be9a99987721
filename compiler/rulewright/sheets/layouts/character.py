"""A character sheet: one page for an entry, or a blank one for a kind."""

from __future__ import annotations

from collections.abc import Sequence

from rulewright import model
from rulewright.describe.english import series
from rulewright.runtime import _Record
from rulewright.sheets import document as doc
from rulewright.sheets.content.entries import figure_rows, modifiers_title, particulars
from rulewright.sheets.content.kind_layouts import fills_only, is_figure, public_fields
from rulewright.sheets.content.modifiers import offers_of
from rulewright.sheets.content.ruleset_reader import Reader
from rulewright.sheets.content.write_ins import SPARE_LINES, list_blocks, ticks
from rulewright.sheets.document import Block
from rulewright.sheets.layouts.cards import modifier_lines
from rulewright.sheets.layouts.selection import entries_named, kind_named, refuse
from rulewright.sheets.sizes import height

_FIGURES_ACROSS = 8
_LABELS_ACROSS = 4
_BLANK_LINES = 52  # shared among the lists of a blank sheet
_MOST_LINES = 14
_ROOM, _LINES = 58, 88  # of the two columns together, in the units of `sizes`


def character_sheets(reader: Reader, kinds: Sequence[str], names: Sequence[str]) -> doc.Document:
    ruleset = reader.ruleset
    if not kinds and not names:
        public = [kind for kind in ruleset.all(model.Kind) if not kind.private]
        kinds = [kind.name for kind in public if reader.layouts[kind].sheet]
        kinds = kinds or [kind.name for kind in public if kind.name.casefold() == "character"]
        if not kinds:
            choices = series([kind.name for kind in public])
            hint = f"Give `--entry NAME`, or for a blank one `--kind` with {choices}."
            refuse("Say whose character sheet to print.", hint if public else None)
    pages: list[Block] = [
        _page(reader, entry.kind, entry)
        for name in names
        for entry in entries_named(ruleset, name)
        if isinstance(entry, model.Entry)
    ]
    pages += [_page(reader, kind_named(ruleset, name), None) for name in kinds]
    return doc.Document("character", ruleset.header.title, "", pages)


def _page(reader: Reader, kind: model.Kind, entry: model.Entry | None) -> doc.Panel:
    value = reader.program.entry(entry) if entry else None
    layout = reader.layouts[kind]
    fields = list(layout.sheet or dict.fromkeys([*layout.columns, *public_fields(kind)]))
    lists = [field for field in fields if isinstance(field.type, model.ListType)]
    single = [field for field in fields if field not in lists and field not in layout.tracks]

    blocks = (reader.about(entry) if entry else []) + _boxes(reader, single, layout.tracks, value)
    modifiers = [m for m in kind.modifiers if not m.private and not fills_only(m, lists)]
    # A list that has no place on the sheet still gets a line if this character uses it.
    written = [f for f in public_fields(kind) if entry and f in entry.value.values]
    others = [f for f in written if f not in fields and isinstance(f.type, model.ListType)]
    blocks += particulars(reader, value, others) if value else []
    lines = min(_MOST_LINES, _BLANK_LINES // max(1, len(lists) + bool(modifiers)))
    for field in lists:
        items = reader.program.read(value, field) if value else None
        blocks.append(doc.Heading(2, reader.title(field)))
        blocks += list_blocks(reader, field, items, 0 if value else lines)
    if modifiers:
        blocks.append(doc.Heading(2, modifiers_title(reader, kind)))
        blocks += modifier_lines(reader, value, lists) if value else [_menu(reader, modifiers)]
        blocks.append(doc.Blanks(SPARE_LINES if value else min(lines, len(modifiers) + 1)))
    scale = next(
        (s / 10 for s in range(10, 4, -1) if height(blocks, _ROOM * 10 / s) * s / 10 <= _LINES), 0.4
    )
    title = entry.name if entry else ""
    return doc.Panel(title, reader.title(kind), blocks, scale=scale)


def _boxes(
    reader: Reader,
    fields: Sequence[model.Field],
    tracks: Sequence[model.Field],
    value: _Record | None,
) -> list[Block]:
    """What is chosen, what follows from that, what changes in play, and what is ticked."""

    def read(field: model.Field) -> object:
        return reader.program.read(value, field) if value else None

    ticked = [field for field in [*fields, *tracks] if field.type is model.BOOL]
    figures = [field for field in fields if is_figure(field.type)]
    rows = [
        ([field for field in figures if not field.derived], _FIGURES_ACROSS),
        ([field for field in figures if field.derived], _FIGURES_ACROSS),
        ([field for field in fields if field not in [*figures, *ticked]], _LABELS_ACROSS),
    ]
    if len(figures) <= _FIGURES_ACROSS:
        rows[:2] = [(figures, _FIGURES_ACROSS)]
    blocks: list[Block] = []
    for some, across in rows:
        values = [reader.value(read(field)) for field in some]
        blocks += figure_rows([reader.title(field) for field in some], values, across)
    labels = [
        reader.title(field)
        + (f" (from {doc.plain(reader.value(x))})" if (x := read(field)) else "")
        for field in tracks
        if field not in ticked
    ]
    blocks += [doc.Figures(labels, [[] for _ in labels], for_pencil=True)] if labels else []
    choices = [(reader.title(field), bool(read(field))) for field in ticked]
    return [*blocks, ticks(choices)] if choices else blocks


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
