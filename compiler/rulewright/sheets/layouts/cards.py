"""Poker-sized cards. One with much to say takes smaller type, and then goes on to another card."""

from __future__ import annotations

import re
import textwrap
from collections.abc import Iterator, Sequence
from dataclasses import replace

from rulewright import model
from rulewright.describe.english import capital, series
from rulewright.runtime import _Record
from rulewright.sheets import document as doc
from rulewright.sheets.content.entries import (
    columns_of,
    essentials,
    modifiers_beyond,
    modifiers_title,
    particulars,
    worth_telling,
)
from rulewright.sheets.content.kind_layouts import fills_only
from rulewright.sheets.content.modifiers import description, offers_of
from rulewright.sheets.content.ruleset_reader import Reader
from rulewright.sheets.document import Block, Line
from rulewright.sheets.layouts.selection import entries_named, kind_named, refuse
from rulewright.sheets.sizes import height

# What a card holds at full size, in the units of `sizes`.
_WIDTH = 40
_LINES = 21
_SCALES = (1.1, 1.0, 0.9, 0.8, 0.7)
_LONGEST_TITLE = 60
_LONGEST_PIECE = 260


def cards(reader: Reader, full: bool, kinds: Sequence[str], names: Sequence[str]) -> doc.Document:
    """For the named entries and modifiers, for whole kinds, or else for every entry."""
    ruleset = reader.ruleset

    def own(among: Sequence[model.Entry | model.Modifier]) -> list[model.Entry | model.Modifier]:
        return [each for each in among if not each.private and (full or ruleset.owns(each))]

    chosen = [each for name in names for each in entries_named(ruleset, name, modifiers=True)]
    for kind in (kind_named(ruleset, name) for name in kinds):
        chosen += own(kind.entries) or own(kind.modifiers)
    if not kinds and not names:
        chosen = own(ruleset.all(model.Entry)) or own(ruleset.all(model.Modifier))
    if not chosen:
        what = f"of the kind {series(kinds)} " if kinds else ""
        hint = "Add `--full` to take in its bases." if ruleset.header.bases and not full else None
        refuse(f"`{ruleset.id}` has no entries or modifiers {what}to put on cards.", hint)
    columns = {
        k: columns_of(reader, k.entries) for k in {each.kind for each in chosen} if k.entries
    }
    panels = (
        _entry_card(reader, each, columns[each.kind])
        if isinstance(each, model.Entry)
        else _modifier_card(reader, each)
        for each in chosen
    )
    blocks: list[Block] = [card for panel in panels for card in _fitted(panel)]
    return doc.Document("cards", ruleset.header.title, "Cards", blocks)


def _entry_card(reader: Reader, entry: model.Entry, columns: Sequence[model.Field]) -> doc.Panel:
    value, layout = reader.program.entry(entry), reader.layouts[entry.kind]
    sorts = [reader.program.read(value, field) for field in essentials(reader, entry.kind)]
    fields = [
        field for field in worth_telling(reader, entry, columns) if field is not layout.symbol
    ]
    blocks = particulars(reader, value, fields, across=4)
    below_figures = sum(isinstance(block, doc.Figures) for block in blocks)
    blocks[below_figures:below_figures] = reader.about(entry)
    explained = modifier_lines(reader, value, fields)
    is_summary = len(explained) > 3 or (explained and layout.sheet)  # the sheet has them in full
    if is_summary and height([*blocks, *explained], _WIDTH) > _LINES * 1.3:
        title = doc.strong(f"{modifiers_title(reader, entry.kind)}:")
        explained = [doc.Paragraph([title, " ", *modifiers_beyond(reader, value, fields)])]
    blocks += explained
    blocks += [doc.Paragraph([doc.quiet(f"Erratum: {each.why}")]) for each in entry.errata]
    words = [reader.title(entry.kind), *(doc.plain(reader.value(sort)) for sort in sorts)]
    symbols = [
        reader.symbol(each)
        for each in [value, *sorts, *(reader.program.read(value, f) for f in fields)]
    ]
    return doc.Panel(
        entry.name, " · ".join(filter(None, words)), blocks, next(filter(None, symbols), "")[:3]
    )


def modifier_lines(reader: Reader, value: _Record, fields: Sequence[model.Field]) -> list[Block]:
    """Each of a value's modifiers with what it does, unless one of the fields speaks for it."""
    lines: list[Block] = []
    for modifier, words in reader.uses(value.modifiers).items():
        if fills_only(modifier, fields):
            continue
        about = description(reader, modifier) or [offers_of(reader, modifier)[0].effects]
        lines.append(doc.Paragraph([doc.strong(f"{words}."), " ", *about]))
    return lines


def _modifier_card(reader: Reader, modifier: model.Modifier) -> doc.Panel:
    price = reader.layouts[modifier.kind].price
    about = description(reader, modifier)
    blocks: list[Block] = [doc.Paragraph(about)] if about else []
    for offer in offers_of(reader, modifier):
        terms = [(price, offer.price)] if price and offer.price else []
        terms += [(f, series([o.name for o in options])) for f, options in offer.allowed.items()]
        lines: list[Line] = [[doc.quiet(offer.qualifier)] if offer.qualifier else []]
        lines += [[doc.strong(f"{reader.title(field)}:"), f" {words}."] for field, words in terms]
        line = doc.joined([*lines, offer.needs, [offer.effects] if offer.effects else []])
        blocks += [doc.Paragraph(line)] if line else []
    subtitle = f"{capital(modifier.keyword)} · {reader.title(modifier.kind)}"
    return doc.Panel(modifier.name, subtitle, blocks)


def _fitted(panel: doc.Panel) -> list[doc.Panel]:
    if len(panel.title) > _LONGEST_TITLE:
        title = f"{panel.title[: _LONGEST_TITLE - 1].rstrip()}…"
        panel = replace(panel, title=title, blocks=[doc.Paragraph([panel.title]), *panel.blocks])

    def fits(blocks: Sequence[Block], scale: float) -> bool:
        head: list[Block] = [doc.Heading(2, panel.title), doc.Paragraph([panel.subtitle])]
        return height(head, _WIDTH * 0.8) + height(blocks, _WIDTH / scale) * scale <= _LINES

    for scale in _SCALES:
        if fits(panel.blocks, scale):
            return [replace(panel, scale=scale)]
    scale = _SCALES[-2]
    sides: list[list[Block]] = [[]]
    for piece in _pieces(panel.blocks):
        sides += [[]] if sides[-1] and not fits([*sides[-1], piece], scale) else []
        sides[-1].append(piece)
    return [
        replace(panel, subtitle=f"{panel.subtitle} · {n} of {len(sides)}", blocks=side, scale=scale)
        for n, side in enumerate(sides, 1)
    ]


def _pieces(blocks: Sequence[Block]) -> Iterator[Block]:
    """The blocks, with any long one cut into paragraphs between its sentences."""
    for block in blocks:
        if height([block], _WIDTH) <= _LINES / 2:
            yield block
            continue
        text = doc.plain(doc.flattened([block]))
        piece = ""
        for whole in re.split(r"(?<=[.?!]) ", text):
            for words in textwrap.wrap(whole, _LONGEST_PIECE, break_on_hyphens=False):
                if piece and len(piece) + len(words) > _LONGEST_PIECE:
                    yield doc.Paragraph([piece])
                    piece = ""
                piece = f"{piece} {words}".lstrip()
        yield doc.Paragraph([piece])
