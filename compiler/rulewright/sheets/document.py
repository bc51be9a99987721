"""The document that every form is written from. A string in it is plain text, never markup."""

from __future__ import annotations

from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass, field, replace
from functools import cached_property
from typing import Literal

from rulewright.diagnostics import Diagnostic


class Running(str):
    """Running prose, as against a name or a value. Print may curl its quotation marks."""


class Node:
    @property
    def sort(self) -> str:
        """What the templates call it."""
        return type(self).__name__.lower()


@dataclass
class Styled(Node):
    style: Literal["emph", "strong", "lead", "code", "quiet", "tag", "die", "break"]
    content: Line


@dataclass
class Link(Node):
    """To a web address, or else to an anchor. If the document lacks the anchor, it is just text."""

    target: str
    content: Line
    external: bool = False


Line = list[str | Styled | Link]


@dataclass
class Heading(Node):
    level: int  # 1 for a section, 2 for a topic in it, 3 for an entry
    text: str
    anchor: str = ""
    marks: Line = field(default_factory=list)


@dataclass
class Paragraph(Node):
    content: Line
    anchor: str = ""
    role: Literal["", "title", "subtitle", "fact"] = ""  # within a stat block or an article


@dataclass
class Verbatim(Node):
    text: str


@dataclass
class Items(Node):
    items: list[list[Block]]
    start: int | None = None  # of a numbered list


@dataclass
class Row(Node):
    cells: list[Line]
    note: Line = field(default_factory=list)  # runs under the cells, where the form allows it
    anchor: str = ""
    continues: bool = False  # it is another case of the row above
    shared: Line = field(default_factory=list)  # the note, with what a later case says for all

    @property
    def whole_note(self) -> Line:
        """For a form in which no note can run under several rows."""
        return self.shared or self.note


@dataclass
class Grid(Node):
    header: list[str]
    rows: list[Row]
    centred: list[bool]  # for each column
    note_header: str = "Notes"
    legend: Line = field(default_factory=list)
    ruled: bool = False  # its rows are lines to write on
    shares: list[float] = field(default_factory=list)  # of its width, unless its text decides


@dataclass
class Picture(Node):
    description: str
    media_type: str
    data: bytes


@dataclass
class Box(Node):
    style: Literal["example", "entry", "quote", "steps"]
    title: Line
    blocks: list[Block]
    anchor: str = ""


@dataclass
class Figures(Node):
    """Short values under their labels. An empty one is a blank to fill in."""

    labels: list[str]
    values: list[Line]
    for_pencil: bool = False  # they change in play, so they need room


@dataclass
class Blanks(Node):
    """Ruled lines to write on."""

    count: int


@dataclass
class Listing(Node):
    """The contents or the index. A form with pages adds their numbers."""

    style: Literal["contents", "index"]
    links: list[Link]


@dataclass
class Panel(Node):
    """A card, or the page of a character or an encounter."""

    title: str
    subtitle: str
    blocks: list[Block]
    badge: str = ""
    scale: float = 1.0  # of its type, at which it should fit

    @property
    def sections(self) -> tuple[list[Block], list[list[Block]]]:
        """What stands before its first heading, and then each heading with what follows."""
        parts: list[list[Block]] = [[]]
        for block in self.blocks:
            parts += [[]] if isinstance(block, Heading) else []
            parts[-1].append(block)
        return parts[0], parts[1:]


Block = (
    Heading
    | Paragraph
    | Verbatim
    | Items
    | Grid
    | Picture
    | Box
    | Figures
    | Blanks
    | Listing
    | Panel
)


@dataclass
class Document(Node):
    layout: str
    title: str
    subtitle: str
    blocks: list[Block]
    front: list[Block] = field(default_factory=list)  # what goes with the title
    cover: Picture | None = None
    language: str = "en"
    warnings: list[Diagnostic] = field(default_factory=list)

    @cached_property
    def anchors(self) -> set[str]:
        return anchors_in([*self.front, *self.blocks])


def walk(parts: Iterable[object]) -> Iterator[Node]:
    """Every node in reading order."""
    for part in parts:
        if isinstance(part, Node):
            yield part
            yield from walk(vars(part).values())
        elif isinstance(part, list):
            yield from walk(part)


def anchors_in(blocks: Sequence[Block]) -> set[str]:
    return {anchor for node in walk(blocks) if (anchor := getattr(node, "anchor", ""))}


def plain(line: Line) -> str:
    return "".join(part if isinstance(part, str) else plain(part.content) for part in line)


def strong(*parts: str | Styled | Link) -> Styled:
    return Styled("strong", list(parts))


def quiet(*parts: str | Styled | Link) -> Styled:
    return Styled("quiet", list(parts))


def running(line: Line) -> Line:
    return [Running(part) if isinstance(part, str) else part for part in line]


def line_break() -> Styled:
    return Styled("break", [" "])


def ended(line: Line) -> Line:
    """With a full stop, unless it has an ending."""
    return line if plain(line)[-1:] in ".?!:" else [*line, "."]


def demoted(block: Block) -> Block:
    """A heading in an entry's prose must not rank with the entry's own."""
    return Paragraph([Styled("lead", [block.text])]) if isinstance(block, Heading) else block


def is_simple(blocks: Sequence[Block]) -> bool:
    """Whether some prose loses nothing by being `flattened`."""
    breaks = (node for node in walk(blocks) if getattr(node, "style", "") == "break")
    return len(blocks) <= 1 and all(type(b) is Paragraph for b in blocks) and not any(breaks)


def joined(lines: Iterable[Line], separator: str = " ") -> Line:
    """The lines that are not empty, as one."""
    whole: Line = []
    for line in filter(None, lines):
        whole += [separator, *line] if whole else line
    return whole


def flattened(blocks: Sequence[Block]) -> Line:
    """Prose as one line, for a table's cell."""
    lines: list[Line] = []
    for block in blocks:
        match block:
            case Paragraph(content=content):
                lines.append(content)
            case Heading(text=text):
                lines.append([strong(text)])
            case Verbatim(text=text):
                lines.append([Styled("code", [" ".join(text.split())])])
            case Items(items=items, start=start):
                for place, item in enumerate(items):
                    lines += [["•" if start is None else f"{start + place}."], flattened(item)]
            case Box(blocks=inside):
                lines.append(flattened(inside))
            case Grid(header=header, rows=rows):
                titles: list[Line] = [[title] for title in header]
                cells = [titles, *(row.cells for row in rows)]
                lines.append(joined((joined(each, ", ") for each in cells), "; "))
            case Picture(description=description):
                lines.append([description])
    return joined(lines)


def widened(grid: Grid) -> Grid:
    """A table of nothing but names has room for its notes beside them."""
    if len(grid.header) > 1 or not any(row.note for row in grid.rows):
        return grid
    rows = [
        replace(row, cells=[*row.cells, row.whole_note], note=[], shared=[]) for row in grid.rows
    ]
    return replace(grid, header=[*grid.header, grid.note_header], rows=rows, centred=[False] * 2)


def headed(heading: Heading, blocks: Sequence[Block]) -> list[Block]:
    """A heading's marks go after the paragraph below it, if there is one."""
    if blocks and isinstance(first := blocks[0], Paragraph):
        return [replace(heading, marks=[]), *led_by([], blocks, heading.marks, first.anchor)]
    return [heading, *blocks]


def led_by(lead: Line, blocks: Sequence[Block], marks: Line, anchor: str = "") -> list[Block]:
    """Prose with some words run in before it, and any marks after its first paragraph."""
    first = blocks[0] if blocks and isinstance(blocks[0], Paragraph) else None
    content = joined([lead, first.content if first else [], marks])
    return [Paragraph(content, anchor), *blocks[bool(first) :]] if content else list(blocks)
