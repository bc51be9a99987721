"""The full reference."""

from __future__ import annotations

from collections.abc import Sequence
from typing import Any

from rulewright import model
from rulewright.describe.english import series
from rulewright.sheets import document as doc
from rulewright.sheets.content import topics
from rulewright.sheets.content.appendices import index, rulings_and_errata
from rulewright.sheets.content.changes import changes
from rulewright.sheets.content.chapters import Chapter, chapters_of, runs_of
from rulewright.sheets.content.entries import entry_blocks
from rulewright.sheets.content.kind_layouts import word_of
from rulewright.sheets.content.modifiers import modifier_blocks
from rulewright.sheets.content.odds_tables import odds_blocks
from rulewright.sheets.content.procedures import example_blocks, rule_blocks
from rulewright.sheets.content.ruleset_reader import Reader
from rulewright.sheets.document import Block

_FEWEST_IN_CONTENTS = 3
_FEWEST_BULLETS = 3


def book(reader: Reader, bases: Sequence[Reader], full: bool) -> doc.Document:
    """A homebrew is compared with `bases`, unless it is merged with them."""
    ruleset = reader.ruleset
    chapters = chapters_of(reader, full)
    listed = [each for chapter in chapters for each in [*chapter.sections, *chapter.declarations]]
    changed = [
        each
        for each in ruleset.declarations
        if ruleset.id in each.changed_by and not reader.hides(each)
    ]
    if full:
        _mark_newcomers(reader, chapters)
    ending = rulings_and_errata(reader, list(dict.fromkeys(listed + changed)), bases)
    blocks = [block for n, each in enumerate(chapters) for block in _chapter(reader, each, n)]
    blocks += changes(reader, bases)
    blocks += index(reader, chapters, doc.anchors_in(blocks)) + ending

    front = _credits(reader, ruleset.header)
    for header in ruleset.headers[:-1] if full else ():
        front += doc.led_by([doc.strong(f"{header.title}.")], _credits(reader, header), [])
    # A long group of entries has an anchor, and is listed too.
    headings = [block for block in blocks if isinstance(block, doc.Heading)]
    sections = [
        h for h in headings if h.level == 1 or (h.level == 2 and h.anchor.startswith("group."))
    ]
    if len(sections) >= _FEWEST_IN_CONTENTS:
        links = [
            doc.Link(h.anchor, [h.text if h.level == 1 else doc.quiet(h.text)]) for h in sections
        ]
        front.append(doc.Listing("contents", links))
    direct = [header.title for header in ruleset.headers if header.id in ruleset.header.bases]
    subtitle = (
        f"{'With all of' if full else 'For use with'} {series(direct, 'and')}" if direct else ""
    )
    cover = None
    if address := word_of(reader.book.values, "cover"):
        cover = reader.pictures.find(address, "", reader.book.values["cover"].span)
    return doc.Document("book", ruleset.header.title, subtitle, blocks, front, cover)


def _mark_newcomers(reader: Reader, chapters: Sequence[Chapter]) -> None:
    """In a merged book, say who added to a base's chapter or changed something in it."""
    titles = {header.id: header.title for header in reader.ruleset.headers}
    for chapter in chapters:
        for each in chapter.declarations:
            author = each.changed_by[-1] if each.changed_by else each.origin
            if author != chapter.origin:
                reader.marks[each] = [doc.Styled("tag", [titles[author]])]


def _credits(reader: Reader, header: model.Header) -> list[Block]:
    facts = [("By", header.author), ("Version", header.version), ("Licence:", header.licence)]
    line = " · ".join(f"{label} {text}" for label, text in facts if text)
    return [*reader.prose(header.prose), *([doc.Paragraph([doc.quiet(line)])] if line else [])]


def _chapter(reader: Reader, chapter: Chapter, number: int) -> list[Block]:
    blocks = [block for section in chapter.sections for block in reader.about(section)]
    blocks += [block for run in runs_of(chapter) for block in _run(reader, run, chapter)]
    if not blocks:
        return []
    if not chapter.sections:
        return [doc.Heading(1, chapter.title, f"chapter.{number}"), *blocks]
    match blocks:
        case [doc.Heading() as first, doc.Paragraph(anchor=""), *_]:
            if chapter.title in (first.text, f"{first.text}s"):
                blocks = doc.led_by([], blocks[1:], first.marks, first.anchor)
    section = chapter.sections[0]
    marks = reader.marks.get(section, [])
    return doc.headed(doc.Heading(1, chapter.title, reader.anchor(section), marks), blocks)


def _run(reader: Reader, run: list[Any], chapter: Chapter) -> list[Block]:
    match first := run[0]:
        case model.Entry():
            return entry_blocks(reader, run, chapter.title)
        case model.Modifier():
            return modifier_blocks(reader, run)
        case model.Const():
            items = [topics.const_blocks(reader, const) for const in run]
            if len(items) >= _FEWEST_BULLETS:
                return [doc.Items(items)]
            return [block for item in items for block in item]
        case model.Enum():
            return topics.enum_blocks(reader, first)
        case model.Table():
            return topics.table_blocks(reader, first)
        case model.Kind():
            return [] if topics.is_outcome(reader, first) else topics.kind_blocks(reader, first)
        case model.Rule():
            return rule_blocks(reader, first)
        case model.OddsTable():
            return odds_blocks(reader, first)
        case model.Example():
            return example_blocks(reader, first)
    return reader.about(first)
