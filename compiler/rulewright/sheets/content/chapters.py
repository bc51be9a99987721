"""Sorts a ruleset's public declarations into the chapters of its book."""

from __future__ import annotations

from dataclasses import dataclass, field

from rulewright import model
from rulewright.sheets.content.ruleset_reader import Reader

_NEVER_SHOWN = model.Event | model.Layout | model.Measure


@dataclass
class Chapter:
    title: str
    origin: str  # the id of the ruleset that began it
    sections: list[model.Section]  # a homebrew may take up a title of its base
    declarations: list[model.Declaration] = field(default_factory=list)


def chapters_of(reader: Reader, full: bool) -> list[Chapter]:
    """Only what the ruleset itself adds, or if `full` its bases too."""
    ruleset = reader.ruleset
    chapters: list[Chapter] = []
    for header in ruleset.headers if full else [ruleset.header]:
        inherited = list(chapters)
        title = "The rules" if not header.bases else header.title if full else "What is new"
        current = opening = Chapter(title, header.id, [])
        chapters.append(opening)
        for declaration in ruleset.declarations:
            if declaration.origin != header.id:
                continue
            if isinstance(declaration, model.Section):
                namesakes = [chapter for chapter in inherited if chapter.title == declaration.name]
                current = namesakes[0] if namesakes else Chapter(declaration.name, header.id, [])
                if not reader.hides(declaration):
                    current.sections.append(declaration)
                    chapters += [] if namesakes else [current]
            elif not reader.hides(declaration) and not isinstance(declaration, _NEVER_SHOWN):
                current.declarations.append(declaration)
        if not any(isinstance(each, model.Paragraph) for each in opening.declarations):
            opening.declarations = [
                each for each in opening.declarations if not _filed(reader, each, inherited)
            ]
    first = reader.book.named.get("first", [])

    def place(chapter: Chapter) -> int:
        """What stands before any section stays there."""
        places = [first.index(section) for section in chapter.sections if section in first]
        return -1 if chapter is chapters[0] else min(places, default=len(first))

    return sorted(chapters, key=place)


def runs_of(chapter: Chapter) -> list[list[model.Declaration]]:
    """Constants that stand together, and the entries or modifiers of a kind between paragraphs."""
    runs: list[list[model.Declaration]] = []
    gathering: dict[tuple[type, model.Kind], list[model.Declaration]] = {}
    for declaration in chapter.declarations:
        if isinstance(declaration, model.Entry | model.Modifier):
            run = gathering.setdefault((type(declaration), declaration.kind), [])
            runs += [] if run else [run]
            run.append(declaration)
        elif isinstance(declaration, model.Const) and runs and type(runs[-1][0]) is model.Const:
            runs[-1].append(declaration)
        else:
            runs.append([declaration])
            if isinstance(declaration, model.Paragraph):
                gathering.clear()
    return runs


def _filed(reader: Reader, newcomer: model.Declaration, chapters: list[Chapter]) -> bool:
    """Put a homebrew's entry or modifier in the table that has the most like it, if any has."""
    if not isinstance(newcomer, model.Entry | model.Modifier):
        return False
    labels = _labels(reader, newcomer)
    likeness: dict[int, list[tuple[int, int]]] = {}  # of each of its sort, by chapter
    ends: dict[int, int] = {}
    for number, chapter in enumerate(chapters):
        for at, other in enumerate(chapter.declarations):
            if isinstance(other, type(newcomer)) and other.kind is newcomer.kind:
                theirs = _labels(reader, other)
                likeness.setdefault(number, []).append(
                    (len(labels & theirs), -len(theirs - labels))
                )
                ends[number] = at + 1
    if likeness:
        best = max(map(max, likeness.values()))
        number = max(likeness, key=lambda number: likeness[number].count(best))
        chapters[number].declarations.insert(ends[number], newcomer)
    return bool(likeness)


def _labels(reader: Reader, declaration: model.Entry | model.Modifier) -> set[object]:
    """The labels that an entry has, or that a modifier insists on."""
    if isinstance(declaration, model.Modifier):
        allowed = reader.cases(declaration)[0].allowed
        return {(field, *options) for field, options in allowed.items() if len(options) == 1}
    value = reader.program.entry(declaration)
    return {
        (field, str(reader.read(value, field)))
        for field in declaration.kind.stored
        if isinstance(field.type, model.Enum | model.Kind)
    }
