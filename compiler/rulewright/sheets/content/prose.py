"""Reads a ruleset's Markdown. Raw HTML stays text, an image is its description, and only links
to the web or to an e-mail address are kept."""

from __future__ import annotations

import re
from collections.abc import Callable, Sequence
from functools import cache

from markdown_it import MarkdownIt
from markdown_it.tree import SyntaxTreeNode

from rulewright.sheets import document as doc
from rulewright.sheets.document import Block, Line

_SAFE_LINK = re.compile(r"(https?://|mailto:)", re.IGNORECASE)
# A hole's words are set aside while the Markdown is read, so that they can't be taken for markup.
_HOLE_MARK = "\ufdd0"
_HOLE = re.compile(f"{_HOLE_MARK}([0-9]+){_HOLE_MARK}")


def read_prose(parts: Sequence[str | Line], linked: Callable[[str], Line]) -> list[Block]:
    """`parts` are Markdown and filled holes. `linked` finds the cross-links in some text."""
    source = "".join(
        part.replace(_HOLE_MARK, "") if isinstance(part, str) else f"{_HOLE_MARK}{at}{_HOLE_MARK}"
        for at, part in enumerate(parts)
    )
    holes = {str(at): part for at, part in enumerate(parts) if not isinstance(part, str)}
    return _Converter(holes, linked).blocks(SyntaxTreeNode(_parser().parse(source)))


@cache
def _parser() -> MarkdownIt:
    return MarkdownIt("commonmark", {"html": False}).enable("table")


class _Converter:
    def __init__(self, holes: dict[str, Line], linked: Callable[[str], Line]) -> None:
        self._holes = holes
        self._linked = linked

    def blocks(self, parent: SyntaxTreeNode) -> list[Block]:
        return [block for node in parent.children if (block := self._block(node))]

    def _block(self, node: SyntaxTreeNode) -> Block | None:
        match node.type:
            case "paragraph":
                return doc.Paragraph(self._line(node))
            case "heading":
                return doc.Heading(2, doc.plain(self._line(node)))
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
            if node.type in ("text", "softbreak", "hardbreak"):
                text += node.content if node.type == "text" else " "
            else:
                line += [*self._text(text, in_link), *self._inline(node, in_link)]
                text = ""
        return line + self._text(text, in_link)

    def _inline(self, node: SyntaxTreeNode, in_link: bool) -> Line:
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
                line += self._holes.get(piece, []) if at % 2 else self._linked(piece)
        return line

    def _filled(self, text: str) -> str:
        return _HOLE.sub(lambda hole: doc.plain(self._holes.get(hole[1], [])), text)
