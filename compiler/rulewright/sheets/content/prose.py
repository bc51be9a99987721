"""Reads a ruleset's Markdown. Raw HTML stays text, and only links to the web or to an e-mail
address are kept."""

from __future__ import annotations

import re
from collections.abc import Callable, Sequence
from functools import cache

from markdown_it import MarkdownIt
from markdown_it.tree import SyntaxTreeNode

from rulewright import model
from rulewright.describe.declarations import ON_A_CARD
from rulewright.sheets import document as doc
from rulewright.sheets.document import Block, Line

_SAFE_LINK = re.compile(r"(https?://|mailto:)", re.IGNORECASE)
# A hole's words are set aside while the Markdown is read, so that they can't be taken for markup.
_HOLE_MARK = "\ufdd0"
_HOLE = re.compile(f"{_HOLE_MARK}([0-9]+){_HOLE_MARK}")
_ADDRESS = re.compile(
    r"(?<![\w@.+/-])(?:(?:https?://|www\.)[^\s<>]*[^\s<>?!.,:;*_~'\")\]]|[\w.+-]{1,64}@[\w-]+(?:\.[\w-]+)+)"
)

Linker = Callable[[str], Line]
Finder = Callable[[str, str], doc.Picture | None]


def with_addresses(text: str, rest: Linker = lambda words: [words]) -> Line:
    """Plain text, with a link on each web or e-mail address in it."""
    line: Line = []
    end = 0
    for found in _ADDRESS.finditer(text) if "://" in text or "www." in text or "@" in text else ():
        address = found[0]
        scheme = "" if "://" in address else "http://" if address.startswith("www.") else "mailto:"
        line += [*rest(text[end : found.start()]), doc.Link(scheme + address, [address], True)]
        end = found.end()
    return [part for part in [*line, *rest(text[end:])] if part]


def card_text(text: model.Text | None) -> tuple[model.Text | None, model.Text | None]:
    """A modifier's prose for the book, and for a card if a paragraph opens with "On a card:"."""
    for at, part in enumerate(text.parts if text else ()):
        if text and isinstance(part, str) and (found := ON_A_CARD.search(part)):
            card = [part[found.end() :], *text.parts[at + 1 :]]
            # An extension's prose comes after that paragraph, and belongs to both.
            later = card[card.index("\n\n") :] if "\n\n" in card else []
            book = [*text.parts[:at], part[: found.start()], *later]
            return model.Text(text.span, text.type, book), model.Text(text.span, text.type, card)
    return text, None


def read_prose(parts: Sequence[str | Line], linked: Linker, picture: Finder) -> list[Block]:
    """`parts` are Markdown and filled holes. `linked` finds the cross-links in some text, and
    `picture` the picture for an address and a description."""
    source = "".join(
        part.replace(_HOLE_MARK, "") if isinstance(part, str) else f"{_HOLE_MARK}{at}{_HOLE_MARK}"
        for at, part in enumerate(parts)
    )
    holes = {str(at): part for at, part in enumerate(parts) if not isinstance(part, str)}
    return _Converter(holes, linked, picture).blocks(SyntaxTreeNode(_parser().parse(source)))


@cache
def _parser() -> MarkdownIt:
    return MarkdownIt("commonmark", {"html": False}).enable("table")


class _Converter:
    def __init__(self, holes: dict[str, Line], linked: Linker, picture: Finder) -> None:
        self._holes = holes
        self._linked = linked
        self._picture = picture
        self._pictures: list[Block] = []  # each goes after the block that mentions it

    def blocks(self, parent: SyntaxTreeNode) -> list[Block]:
        blocks: list[Block] = []
        for node in parent.children:
            block = self._block(node)
            is_empty = isinstance(block, doc.Paragraph) and not doc.plain(block.content).strip()
            blocks += [block, *self._pictures] if block and not is_empty else self._pictures
            self._pictures = []
        return blocks

    def _block(self, node: SyntaxTreeNode) -> Block | None:
        match node.type:
            case "paragraph":
                line = self._line(node)
                if self._pictures and line and isinstance(line[0], str):
                    line[0] = doc.Running(line[0].lstrip())
                return doc.Paragraph(line)
            case "heading":
                return doc.Heading(3 if node.tag > "h2" else 2, doc.plain(self._line(node)))
            case "bullet_list" | "ordered_list":
                start = int(node.attrs.get("start", 1)) if node.type == "ordered_list" else None
                return doc.Items([self.blocks(item) for item in node.children], start)
            case "blockquote":
                return doc.Box("quote", [], self.blocks(node))
            case "fence" | "code_block":
                return doc.Verbatim(self._filled(node.content).rstrip("\n"))
            case "table":
                head, *body = (row.children for part in node.children for row in part.children)
                return doc.Grid(
                    [doc.plain(self._line(cell)) for cell in head],
                    [doc.Row([self._line(cell) for cell in row]) for row in body],
                    ["center" in str(cell.attrs.get("style")) for cell in head],
                )
        return None

    def _line(self, parent: SyntaxTreeNode, in_link: bool = False) -> Line:
        line: Line = []
        text = ""
        for node in parent.children:
            if node.type in ("text", "softbreak"):
                text += node.content if node.type == "text" else " "
            else:
                line += [*self._text(text, in_link), *self._inline(node, in_link)]
                text = ""
        return line + self._text(text, in_link)

    def _inline(self, node: SyntaxTreeNode, in_link: bool) -> Line:
        if node.type == "hardbreak":
            return [doc.line_break()]
        if node.type == "image":
            words = self._line(node, in_link)
            found = self._picture(self._filled(str(node.attrs["src"])), doc.plain(words))
            self._pictures += [found] if found else []
            return [] if found else words
        if node.type == "code_inline":
            return [doc.Styled("code", [self._filled(node.content)])]
        if node.type in ("em", "strong"):
            return [
                doc.Styled("emph" if node.type == "em" else "strong", self._line(node, in_link))
            ]
        address = str(node.attrs.get("href", ""))
        if _SAFE_LINK.match(address) and not in_link:
            return [doc.Link(address, self._line(node, True) or [address], external=True)]
        return self._line(node, in_link)

    def _text(self, text: str, in_link: bool) -> Line:
        if in_link:
            return [self._filled(text)] if text else []
        line: Line = []
        for at, piece in enumerate(_HOLE.split(text)):
            if piece:
                line += self._holes.get(piece, []) if at % 2 else doc.running(self._linked(piece))
        return line

    def _filled(self, text: str) -> str:
        return _HOLE.sub(lambda hole: doc.plain(self._holes.get(hole[1], [])), text)
