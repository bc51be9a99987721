"""The end of a book: its index, its rulings and its errata."""

from __future__ import annotations

import re
import unicodedata
from collections import Counter
from collections.abc import Sequence

from rulewright import model
from rulewright.describe.english import capital
from rulewright.sheets import document as doc
from rulewright.sheets.content.chapters import Chapter
from rulewright.sheets.content.ruleset_reader import Reader
from rulewright.sheets.document import Block, Line

_INDEXED = model.Entry | model.Modifier | model.Rule | model.Table | model.Kind | model.Enum
_FEWEST_INDEXED = 12


def rulings_and_errata(
    reader: Reader, declarations: Sequence[model.Declaration], bases: Sequence[Reader]
) -> list[Block]:
    """Also gives the reader the marks that point here, so call it before writing the chapters."""
    rulings: list[doc.Row] = []
    errata: list[doc.Row] = []

    def add(rows: list[doc.Row], word: str, subject: object, name: doc.Link, why: Line) -> None:
        number = len(rows) + 1
        anchor = f"{word}.{number}".lower()
        rows.append(doc.Row([[f"{number}. ", doc.strong(name)]], why, anchor))
        mark = doc.Styled("tag", [doc.Link(anchor, [f"{word}\u00a0{number}"])])
        reader.marks[subject] = doc.joined([reader.marks.get(subject, []), [mark]])

    # A house rule that replaces a base's ruling is a change, and no ruling of its own.
    inherited = {
        (declaration.name, subject.name)
        for base in bases
        for declaration in base.ruleset.declarations
        for subject in _rulings_in(declaration)
    }
    for declaration in declarations:
        for subject in _rulings_in(declaration):
            is_hidden = isinstance(subject, model.Field) and reader.hides(subject)
            if (declaration.name, subject.name) not in inherited and not is_hidden:
                add(rulings, "Ruling", subject, *_ruling(reader, declaration, subject))
        if isinstance(declaration, model.Entry):
            for erratum in declaration.errata:
                add(errata, "Erratum", declaration, reader.link(declaration), [erratum.why])

    blocks: list[Block] = []
    if rulings:
        lead = "Where the source is silent or contradicts itself, these are the readings taken."
        blocks += [doc.Heading(1, "Rulings", "rulings"), doc.Paragraph([lead])]
        blocks.append(doc.Grid(["Ruling"], rulings, [False], "Reading"))
    if errata:
        lead = "These entries break a rule, and are kept for the reason given."
        blocks += [doc.Heading(1, "Errata", "errata"), doc.Paragraph([lead])]
        blocks.append(doc.Grid(["Erratum"], errata, [False], "Reason"))
    return blocks


def _rulings_in(declaration: model.Declaration) -> list[model.Declaration | model.Require]:
    members: list[model.Declaration | model.Require] = [declaration]
    if isinstance(declaration, model.Kind):
        members += [*declaration.fields.values(), *declaration.conditions]
    elif isinstance(declaration, model.Enum):
        members += declaration.values
    return [each for each in members if each.ruling and (each is declaration or not each.private)]


def _ruling(
    reader: Reader, place: model.Declaration, subject: model.Declaration | model.Require
) -> tuple[doc.Link, Line]:
    if isinstance(subject, model.Require):
        name = reader.speller.title(subject.name or "")
        why = doc.flattened(reader.prose(subject.prose)) or reader.condition(subject)
        return reader.link(place, f"{reader.title(place)}: {name}".rstrip(": ")), why
    why = doc.flattened(reader.whole_prose(subject))
    if isinstance(subject, model.Section):
        why = why or ["This whole section is supplied by the ruleset's author."]
    elif isinstance(subject, model.Const) and not why:
        why = reader.value(reader.program.python(subject))
    name = reader.title(subject)
    return reader.link(place, name if subject is place else f"{reader.title(place)}: {name}"), why


def _filed_as(reader: Reader, declaration: model.Declaration) -> str:
    """Nobody looks for a rule under "A" or "The"."""
    title = reader.title(declaration)
    is_label = isinstance(declaration, model.Entry | model.Modifier)
    return title if is_label else capital(re.sub(r"^(An?|The) (?=\w)", "", title))


def index(reader: Reader, chapters: Sequence[Chapter], anchors: set[str]) -> list[Block]:
    """Each name that is in the book. Namesakes are told apart by their chapters."""
    found = {
        (_filed_as(reader, declaration), chapter.title): declaration
        for chapter in chapters
        for declaration in chapter.declarations
        if isinstance(declaration, _INDEXED) and reader.anchor(declaration) in anchors
    }
    if len(found) < _FEWEST_INDEXED:
        return []
    uses = Counter(title for title, _ in found)
    order = sorted(found, key=lambda each: unicodedata.normalize("NFKD", each[0]).casefold())
    links = [
        reader.link(found[title, chapter], title if uses[title] == 1 else f"{title} ({chapter})")
        for title, chapter in order
    ]
    return [doc.Heading(1, "Index", "index"), doc.Listing("index", links)]
