"""After an edit, the declarations that did not change are moved to their new place, not parsed."""

from __future__ import annotations

from functools import lru_cache
from typing import Any, NamedTuple

from rulewright.diagnostics import Source, Span
from rulewright.syntax import tree
from rulewright.syntax.token_feed import Reader

_LOOKAHEAD = 3  # the tokens past a declaration that may have decided where it ends


class _Reading(NamedTuple):
    seen: Span  # all that the reader looked at
    length: int  # in tokens
    declaration: tree.Declaration
    prose: tree.Text | None  # as read: the prose above it is added later


class Declarations:
    """Reads a file's declarations, with what was read of the same path the time before."""

    def __init__(self, reader: Reader, source: Source) -> None:
        self._reader = reader
        self._source = source
        self._now = _readings(source.path)
        self._before = dict(self._now)
        self._now.clear()

    def read(self) -> tree.Declaration:
        """Raises `CompileError`."""
        reader, first = self._reader, self._reader.index
        head = self._seen(first, 0).text
        known = self._before.get(head)
        if known and (seen := self._seen(first, known.length)).text == known.seen.text:
            shift = seen.start - known.seen.start
            declaration: tree.Declaration = _moved(known.declaration, self._source, shift)
            declaration.prose = _moved(known.prose, self._source, shift)
            reader.index += known.length
        else:
            declaration = reader.read("declaration")
        length = reader.index - first
        seen = self._seen(first, length)
        self._now[head] = _Reading(seen, length, declaration, declaration.prose)
        return declaration

    def _seen(self, first: int, length: int) -> Span:
        tokens = self._reader.tokens
        return tokens[first].span.to(tokens[min(first + length + _LOOKAHEAD, len(tokens)) - 1].span)


@lru_cache(maxsize=8)
def _readings(path: str) -> dict[str, _Reading]:
    """By the first few tokens of each declaration."""
    return {}


def _moved(part: Any, source: Source, shift: int) -> Any:
    if type(part) is Span:
        return Span(source, part.start + shift, part.end + shift)
    if isinstance(part, tree.Node):
        node = object.__new__(type(part))
        node.__dict__ = _moved(vars(part), source, shift)
        return node
    if isinstance(part, dict):
        return {key: _moved(inner, source, shift) for key, inner in part.items()}
    if isinstance(part, list | tuple):
        items = [_moved(inner, source, shift) for inner in part]
        return items if isinstance(part, list) else tuple(items)
    return part
