"""A document as PDF. Typst runs one fixed template, and gets the document as JSON."""

from __future__ import annotations

import json
import math
import re
import unicodedata
from collections.abc import Sequence
from dataclasses import dataclass, replace
from typing import Any, NoReturn

from wcwidth import iter_graphemes

from rulewright.describe.plain_text import printable
from rulewright.diagnostics import Code, CompileError, Diagnostic, listing
from rulewright.diagnostics.source import NOWHERE
from rulewright.sheets import document as doc
from rulewright.sheets.render.templating import embedded, initials, template_text
from rulewright.sheets.sizes import (
    CARD_WIDTH,
    LONGEST_WORD,
    PAGE_WIDTH,
    TABLE_WIDTH,
    height,
    least_width,
    length,
    shares,
)
from rulewright.version import GENERATED_MARK

_PAPERS = {"a4": "a4", "letter": "us-letter"}
_LONG_WORD = re.compile(rf"[!-~À-ԯ]{{{LONGEST_WORD},}}")
_UNBROKEN_LINES = {"entry": 34, "steps": 44}  # a taller box may run over into the next column
# Typst skips a character that no font has, but in an archival PDF that is an error.
_PROBE = b"#set document(date: datetime(year: 2000, month: 1, day: 1))\n#sys.inputs.text"
_SVG = '<svg xmlns="http://www.w3.org/2000/svg"><image href="{}"/></svg>'
_MOST_NAMED = 8
_PAGE_LINES = 55
_MOST_TABLE_ROWS = 3000


def pdf(document: doc.Document, paper: str = "a4") -> bytes:
    """Raises `CompileError` if Typst is not installed, or if a character can't be printed."""
    try:
        import typst
    except ImportError:
        hint = 'Install it with `pip install "typst>=0.15"`, which is Rulewright\'s extra `pdf`.'
        _refuse("A PDF needs the `typst` package, which is not installed.", hint)
    plain = _Data(document)
    data = json.dumps(plain.document(document), ensure_ascii=False)
    files: Any = {"main.typ": template_text("sheet.typ").encode(), **plain.pictures}
    inputs = {"document": data, "paper": _PAPERS[paper], "mark": GENERATED_MARK}
    compiler = typst.Compiler(files, font_paths=_fonts(typst, data), sys_inputs=inputs)
    try:
        made = compiler.compile(format="pdf", pdf_tags=not plain.is_huge)
    except typst.TypstError as error:
        _refuse(f"Typst could not lay out {document.title}: {error.message}.", "Try `--to html`.")
    assert isinstance(made, bytes)
    return made


def _fonts(typst: Any, text: str) -> Any:
    """Typst's own, which are the same everywhere, and the system's only if those fall short."""

    def lacking(characters: list[str], fonts: Any) -> list[str]:
        inputs = {"text": " ".join(characters)}
        try:
            typst.Compiler(_PROBE, font_paths=fonts, sys_inputs=inputs).compile(
                pdf_standards="a-2b"
            )
        except typst.TypstError:
            if len(characters) == 1:
                return characters
            half = len(characters) // 2
            first = lacking(characters[:half], fonts)
            return first if len(first) >= _MOST_NAMED else first + lacking(characters[half:], fonts)
        return []

    # A keycap or a flag is several characters, which one font has to have together.
    clusters = {
        c for run in set(re.findall(r"[^\s]?[^\x00-~]+", text)) for c in iter_graphemes(run)
    }
    rare = sorted(
        c for c in clusters if not c.isascii() and not re.match("Z|Cf", unicodedata.category(c[0]))
    )
    fonts = typst.Fonts(include_system_fonts=False)
    if lacking(rare, fonts):
        fonts = typst.Fonts()
        if missing := lacking(rare, fonts)[:_MOST_NAMED]:
            names = [", ".join(map(_character_name, cluster)) for cluster in missing]
            shown = [f"{c} ({name})" for c, name in zip(missing, names, strict=True)]
            hint = "Install a font that has it, such as one of the Noto family, or use `--to html`."
            _refuse(f"No font on this computer can print {listing(shown)}.", hint)
    return fonts


def _character_name(character: str) -> str:
    return f"U+{ord(character):04X} {unicodedata.name(character, '')}".strip()


def _refuse(message: str, hint: str) -> NoReturn:
    raise CompileError([Diagnostic(Code.UNWRITABLE, NOWHERE, message, hint)]) from None


class _Data:
    """The document as plain data, with what the template would find slow to work out."""

    def __init__(self, document: doc.Document) -> None:
        self.pictures: dict[str, bytes] = {}
        self._anchors = document.anchors
        self._placed: set[str] = set()
        rows = sum(len(each.rows) for each in document.blocks if isinstance(each, doc.Grid))
        self.is_huge = rows > _MOST_TABLE_ROWS

    def _is_ledger(self, grid: doc.Grid) -> bool:
        """Typst's tables take 100 kB a row, so the template sets those of a huge book by hand."""
        return self.is_huge and len(grid.rows) > _PAGE_LINES and not grid.legend

    def document(self, document: doc.Document) -> Any:
        room = CARD_WIDTH if document.layout == "cards" else TABLE_WIDTH
        blocks = _with_spans(document.blocks) if document.layout == "book" else document.blocks
        return self.of(replace(document, blocks=blocks, warnings=[]), room)

    def of(self, part: object, room: float) -> Any:
        """`room` is the width in which it will stand."""
        if isinstance(part, str):
            return _breakable(_curled(part) if isinstance(part, doc.Running) else part, room)
        if isinstance(part, list | tuple):
            return [self.of(each, room) for each in part]
        if isinstance(part, doc.Picture):
            name = f"{len(self.pictures)}.svg"
            self.pictures[name] = _as_svg(part)
            scales = part.media_type.endswith("svg+xml")
            return {"sort": part.sort, "file": name, "words": part.description, "scales": scales}
        if not isinstance(part, doc.Node):
            return part
        more: dict[str, Any] = {"sort": part.sort}
        if anchor := getattr(part, "anchor", ""):
            more["anchor"] = "" if anchor in self._placed else anchor
            self._placed.add(anchor)
        match part:
            case doc.Link(target=target, external=external):
                more["target"] = target if external or target in self._anchors else ""
            case _Spanning():
                room = PAGE_WIDTH
            case doc.Panel(scale=scale):
                room = room / scale if room == CARD_WIDTH else room
            case doc.Grid():
                more["shares"] = shares(part, room)
                more["zoom"] = 1 if part.ruled else min(1, 1.04 * room / least_width(part))
                more["wrapping"] = (
                    _wrapping(part, more["shares"]) if self._is_ledger(part) else None
                )
                room = 0
            case doc.Row(cells=cells, note=note):
                more["long"] = max(len(doc.plain(line)) for line in [*cells, note]) > 400
            case doc.Box(blocks=blocks, style=style):
                more["long"] = height(blocks, TABLE_WIDTH) > _UNBROKEN_LINES.get(style, 22)
                room -= 4
            case doc.Listing(links=links):
                more["initials"] = self.of(list(initials(links).items()), room)
                more["links"] = self.of(links, room) if part.style == "contents" else []
        return {name: self.of(x, room) for name, x in vars(part).items() if name not in more} | more


@dataclass
class _Spanning(doc.Node):
    """A table across both columns. It goes to the head or the foot of a page, so it is named."""

    caption: str
    grid: doc.Grid


def _with_spans(blocks: Sequence[doc.Block]) -> list[Any]:
    placed: list[object] = []
    caption = ""
    for block in blocks:
        if isinstance(block, doc.Heading):
            caption = block.text
        elif isinstance(block, doc.Paragraph) and getattr(block.content[0], "style", "") == "lead":
            caption = doc.plain(block.content[:1]).rstrip(".")
        if not isinstance(block, doc.Grid) or least_width(block) <= 1.1 * TABLE_WIDTH:
            placed.append(block)
            continue
        # What floats can't break across pages.
        pieces = math.ceil(height([block], PAGE_WIDTH) / _PAGE_LINES)
        size = math.ceil(len(block.rows) / pieces) or 1
        for at in range(0, len(block.rows) or 1, size):
            piece = replace(
                block, rows=block.rows[at : at + size], shares=shares(block, PAGE_WIDTH)
            )
            placed.append(_Spanning(f"{caption}, continued" if at else caption, piece))
    return placed


def _as_svg(picture: doc.Picture) -> bytes:
    """Typst takes only text from memory. Inside another SVG, one can't reach for other files."""
    text = picture.data.decode(errors="replace")
    if picture.media_type.endswith("svg+xml") and not re.search(r"href\s*=\s*.(?!#|data:)", text):
        return text.encode()
    return _SVG.format(embedded(picture)).encode()


def _wrapping(grid: doc.Grid, widths: Sequence[float]) -> list[bool]:
    """For each row, whether some cell may need a second line."""
    scale = TABLE_WIDTH / sum(widths)
    return [
        any(length(doc.plain(c)) + 2 > scale * w for c, w in zip(row.cells, widths, strict=True))
        for row in grid.rows
    ]


def _curled(text: str) -> str:
    """A mark opens after a space or a bracket, or at the start before a word."""
    opening = r"(?<=[\s(\[—–])[\"']|^[\"'](?=\w)(?!s\b)"
    text = re.sub(opening, lambda mark: "“" if mark[0] == '"' else "‘", text)
    return text.replace('"', "”").replace("'", "’")


def _breakable(text: str, room: float) -> str:
    """With places to break a word that is too long for its column, and no control characters.

    The template makes each place a gap that is not copied with the text.
    """

    def marked(word: re.Match[str]) -> str:
        if 1.15 * length(word[0]) < room:
            return word[0]
        return "\u200b".join(re.findall(".{1,6}", word[0]))

    return _LONG_WORD.sub(marked, printable(text).replace("\ufffd", ""))
