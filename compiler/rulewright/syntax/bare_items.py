"""Finds the items of a list in an entry that are written as a book would, and are no expression."""

from __future__ import annotations

from collections.abc import Sequence

from rulewright.syntax.tokens import RESERVED, Token

_ENDS = {"\n", "}", "]", ",", ";", ""}
_MARKS = {"+", "-", "*", "/", "(", ")"}
_FIGURES = {"INT", "DECIMAL", "DICE"}


def item_end(tokens: Sequence[Token], start: int) -> int | None:
    """The index past one item, if it has only bare words, figures, marks and round brackets."""
    end, depth = start, 0
    while (token := tokens[end]).value not in _ENDS or (depth and token.value == ","):
        is_word = token.type == "WORD" and token.value not in RESERVED
        depth += (token.value == "(") - (token.value == ")")
        if depth < 0 or not (is_word or token.type in _FIGURES or token.value in _MARKS | {","}):
            return None
        end += 1
    return end if end > start and not depth else None


def is_words(item: Sequence[Token]) -> bool:
    """Whether two things stand side by side, as in `3 Thugs`, `Old Rat × 2` or `Lore (Tides) 2`."""
    depth = 0
    for left, right in zip(item, item[1:], strict=False):
        depth += (left.value == "(") - (left.value == ")")
        ends_value = left.type in ("WORD", "INT") or left.value == ")"
        is_dice = left.type != "WORD" and right.value in ("d", "die")
        if not depth and ends_value and right.type in ("WORD", "INT") and not is_dice:
            return True
    return False


def list_end(tokens: Sequence[Token], start: int) -> int | None:
    """The index past `A, B 2, C`, if several such items fill the rest of a field's line."""
    ends: list[int] = []
    while tokens[start].type == "WORD" and (end := item_end(tokens, start)):
        ends.append(end)
        if tokens[end].value != ",":
            break
        start = end + 1
    return ends[-1] if len(ends) > 1 else None
