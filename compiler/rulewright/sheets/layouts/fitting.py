"""Fits a card: it takes smaller type first, and goes on to other cards only when that won't do."""

from __future__ import annotations

import re
from collections.abc import Callable, Sequence
from dataclasses import replace

from rulewright.sheets import document as doc
from rulewright.sheets.document import Block, Line
from rulewright.sheets.sizes import CARD_WIDTH, height

_LINES = 21.5  # that a card holds at full size
_SCALES = (1.0, 0.92, 0.85, 0.78, 0.72, 0.67, 0.62)
_LONGEST_TITLE = 60
_PIECE = re.compile(r".{1,240}?[.?!;:] |.{1,240}(?: |$)|.{1,240}", re.DOTALL)


def fitted(panel: doc.Panel) -> list[doc.Panel]:
    """As few cards as will hold it, in the largest type that needs no more."""
    if len(panel.title) > _LONGEST_TITLE:
        title = f"{panel.title[: _LONGEST_TITLE - 1].rstrip()}…"
        panel = replace(panel, title=title, blocks=[doc.Paragraph([panel.title]), *panel.blocks])
    head: list[Block] = [doc.Heading(2, panel.title), doc.Paragraph([f"{panel.subtitle} 1 of 2"])]
    room = _LINES - height(head, CARD_WIDTH * 0.95)
    for scale in _SCALES:
        if height(panel.blocks, CARD_WIDTH / scale) * scale <= room:
            return [replace(panel, scale=scale)]
    deals = ((scale, _dealt(panel.blocks, scale, room / scale)) for scale in _SCALES[1:])
    scale, sides = min(deals, key=lambda deal: len(deal[1]))
    return [
        replace(panel, subtitle=f"{panel.subtitle} · {n} of {len(sides)}", blocks=side, scale=scale)
        for n, side in enumerate(sides, 1)
    ]


def _dealt(blocks: Sequence[Block], scale: float, room: float) -> list[list[Block]]:
    def size(block: Block) -> float:
        return height([block], CARD_WIDTH / scale)

    sides: list[list[Block]] = [[]]
    waiting, left = list(reversed(blocks)), room
    while waiting:
        block = waiting.pop()
        if size(block) <= left:
            sides[-1].append(block)
            left -= size(block)
            continue
        count, part = _divisible(block)
        taken = next((n for n in range(count - 1) if size(part(0, n + 1)) > left), count - 1)
        if not sides[-1]:
            taken = max(taken, 1)
        elif left < 3 or (isinstance(block, doc.Grid) and size(block) < 0.7 * room):
            taken = 0
        sides[-1] += [part(0, taken)] if taken else []
        waiting += [part(taken, count)] if taken < count else []
        if len(sides[-1]) > 1 and _is_title(sides[-1][-1]):
            waiting.append(sides[-1].pop())
        sides, left = [*sides, []], room
    return [side for side in sides if side]


def _is_title(block: Block) -> bool:
    match block:
        case doc.Heading() | doc.Paragraph(role="title") | doc.Paragraph([doc.Styled("lead")]):
            return True
    return False


def _divisible(block: Block) -> tuple[int, Callable[[int, int], Block]]:
    """How many pieces it has, and what makes a block of some of them."""
    match block:
        case doc.Paragraph(content=content):
            cut: Line = [
                x
                for p in content
                for x in (map(type(p), _PIECE.findall(p)) if isinstance(p, str) else [p])
            ]
            ends = [0, *(at for at, x in enumerate(cut[:-1], 1) if _ends_a_piece(x)), len(cut)]
            return len(ends) - 1, lambda a, b: replace(block, content=cut[ends[a] : ends[b]])
        case doc.Items(items=items, start=start):
            return len(items), lambda a, b: doc.Items(items[a:b], start and start + a)
        case doc.Grid(rows=rows) if rows:
            return len(rows), lambda a, b: replace(block, rows=rows[a:b])
        case doc.Box(blocks=inside) if inside:
            return len(inside), lambda a, b: replace(block, blocks=inside[a:b])
        case doc.Verbatim(text=text):
            lines = text.split("\n")
            return len(lines), lambda a, b: doc.Verbatim("\n".join(lines[a:b]))
    return 1, lambda a, b: block


def _ends_a_piece(part: str | doc.Styled | doc.Link) -> bool:
    return isinstance(part, str) and (part[-2:] in (". ", "? ", "! ", "; ") or len(part) > 200)
