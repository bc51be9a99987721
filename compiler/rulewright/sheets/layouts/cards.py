"""Poker-sized cards: for entries, for modifiers, and for a character's moves."""

from __future__ import annotations

from collections.abc import Iterator, Sequence

from rulewright import model
from rulewright.describe.english import capital, series
from rulewright.runtime import _Record
from rulewright.sheets import document as doc
from rulewright.sheets.content.effects import conditions_of
from rulewright.sheets.content.entries import columns_of, essentials, worth_telling
from rulewright.sheets.content.modifiers import full_description, offers_of
from rulewright.sheets.content.parts import Part, parts_of, subjects
from rulewright.sheets.content.ruleset_reader import Reader
from rulewright.sheets.content.stat_blocks import profile
from rulewright.sheets.document import Block, Line
from rulewright.sheets.layouts.fitting import fitted
from rulewright.sheets.layouts.selection import entries_named, kind_named, refuse
from rulewright.sheets.sizes import CARD_WIDTH

_Subject = model.Entry | model.Modifier


def cards(reader: Reader, full: bool, kinds: Sequence[str], names: Sequence[str]) -> doc.Document:
    """For the named entries and modifiers, for whole kinds, or else for every entry."""
    ruleset = reader.ruleset

    def own(among: Sequence[_Subject]) -> list[_Subject]:
        return [each for each in among if not reader.hides(each) and (full or ruleset.owns(each))]

    named = [each for name in names for each in entries_named(reader, name, modifiers=True)]
    listed: list[_Subject] = []
    for kind in (kind_named(reader, name) for name in kinds):
        listed += own(kind.entries) or own(kind.modifiers)
    if not kinds and not names:
        listed = own(ruleset.all(model.Entry)) or own(ruleset.all(model.Modifier))
    if not named and not listed:
        what = f"of the kind {series(kinds)} " if kinds else ""
        hint = "Add `--full` to take in its bases." if ruleset.header.bases and not full else None
        refuse(f"`{ruleset.id}` has no entries or modifiers {what}to put on cards.", hint)
    return deck(reader, named, listed)


def deck(reader: Reader, named: Sequence[_Subject], listed: Sequence[_Subject]) -> doc.Document:
    """A creature that is `named` brings a card for each of its moves."""
    maker = _CardMaker(reader)
    panels = [panel for each in named for panel in maker.cards(each, with_moves=True)]
    panels += [panel for each in listed for panel in maker.cards(each, with_moves=False)]
    blocks: list[Block] = [card for panel in panels for card in fitted(panel)]
    return doc.Document("cards", reader.ruleset.header.title, "Cards", blocks)


class _CardMaker:
    def __init__(self, reader: Reader) -> None:
        self._reader = reader
        self._columns: dict[model.Kind, list[model.Field]] = {}

    def cards(self, subject: _Subject, with_moves: bool) -> Iterator[doc.Panel]:
        reader = self._reader.for_subject(subject)
        if isinstance(subject, model.Modifier):
            yield _modifier_card(reader, subject)
            return
        value = reader.program.entry(subject)
        with_moves = with_moves and reader.layouts[subject.kind].is_creature
        yield self._card(reader, value, with_notes=not with_moves)
        if with_moves:
            parts = parts_of(reader, subject.kind, value)
            for move in subjects(parts):
                card = self._card(reader, move, _numbers_for(move, parts))
                card.subtitle = f"{subject.name} · {card.subtitle}"
                yield card

    def _card(
        self, reader: Reader, value: _Record, given: Sequence[Part] = (), with_notes: bool = True
    ) -> doc.Panel:
        kind, entry = reader.kind_of(value), reader.entry_of(value)
        layout = reader.layouts[kind]
        sorts = [reader.read(value, field) for field in essentials(reader, kind)]
        if kind not in self._columns:
            self._columns[kind] = columns_of(reader, kind.entries) if kind.entries else []
        # A card has no book beside it to give the defaults.
        fields = [
            field
            for field in layout.columns
            if field is not layout.symbol and field not in essentials(reader, kind)
            if field in self._columns[kind] or reader.read(value, field)
        ]
        fields = worth_telling(reader, entry, fields) if entry else fields
        blocks = profile(reader, value, fields, CARD_WIDTH, given=given, with_notes=with_notes)
        errata = entry.errata if entry else []
        blocks += [doc.Paragraph([doc.quiet(f"Erratum: {each.why}")]) for each in errata]
        words = [reader.title(kind), *(doc.plain(reader.value(sort)) for sort in sorts)]
        subtitle = doc.plain(reader.setting(value, "subtitle")) or " · ".join(filter(None, words))
        bearers = [value, *sorts, *(reader.read(value, field) for field in fields)]
        badge = next(filter(None, map(reader.symbol, bearers)), "")[:3]
        return doc.Panel(value.name, subtitle, blocks, badge)


def _numbers_for(move: _Record, parts: Sequence[Part]) -> list[Part]:
    """A character's own figures for one move, from each list that has it."""
    rows = [
        (p, row[1:]) for p in parts if p.form == "list" for row in p.rows if row[0].value == move
    ]
    found = []
    for part, facts in rows:
        title = part.title if len(rows) > 1 else ""
        facts = [fact for fact in facts if fact.value is not False]
        short = [fact for fact in facts if fact.label and len(doc.plain(fact.line)) <= 12]
        found.append(Part("figures", title, [short], []))
        found.append(Part("lines", "", [[fact for fact in facts if fact not in short]], []))
    return found


def _modifier_card(reader: Reader, modifier: model.Modifier) -> doc.Panel:
    price = reader.layouts[modifier.kind].price
    blocks = full_description(reader, modifier)
    for offer in offers_of(reader, modifier):
        terms = [(price, offer.price)] if price and offer.price else []
        terms += [(f, series([o.name for o in options])) for f, options in offer.allowed.items()]
        lines: list[Line] = [[doc.quiet(offer.qualifier)] if offer.qualifier else []]
        lines += [[doc.strong(f"{reader.title(field)}:"), f" {words}."] for field, words in terms]
        line = doc.joined([*lines, offer.needs, [offer.effects] if offer.effects else []])
        blocks += [doc.Paragraph(line)] if line else []
    subtitle = f"{capital(modifier.keyword)} · {reader.title(modifier.kind)}"
    return doc.Panel(modifier.name, subtitle, blocks + conditions_of(reader, modifier))
