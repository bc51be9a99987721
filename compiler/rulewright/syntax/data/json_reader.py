"""JSON with the place of each value, which the standard library's reader does not keep.

It forgives what hands and word processors add: comments, a last comma, and curly quotes.
"""

from __future__ import annotations

import json
import re
from collections.abc import Iterator

from rulewright.diagnostics import Source, Span
from rulewright.syntax import tree
from rulewright.syntax.data import DEEPEST, fault, too_deep

_GAP = re.compile(r"(?:[\s\u200b\ufeff]++|//[^\n]*+|/\*.*?\*/)*+", re.S)
_STRING = re.compile(
    r'"(?:\\.|[^"\\\n])*+"|[“”„](?:\\.|“[^“”"\\\n]*+”(?!\s*+[,:\]}])|[^“”"\\\n])*+[“”"]'
)
_BARE = re.compile(r"true\b|false\b|null\b|[-+−–]?[0-9][-+.\w]*")
_NO_NUMBER = re.compile(r"NaN\b|-?Infinity\b")  # which Python and pandas write


def read_json(source: Source) -> tree.Expr:
    reader = _Reader(source)
    if not reader.peek():
        return tree.Cell(Span(source, 0, 0), "")
    document = reader.value(1)
    if reader.peek():
        raise fault(reader.here(), "The JSON is already complete before this.")
    return document


class _Reader:
    def __init__(self, source: Source) -> None:
        self._source = source
        self._at = 0

    def peek(self) -> str:
        gap = _GAP.match(self._source.text, self._at)
        self._at = gap.end() if gap else self._at
        return self._source.text[self._at : self._at + 1]

    def here(self) -> Span:
        return Span(self._source, self._at, self._at + 1)

    def value(self, depth: int) -> tree.Expr:
        first, start = self.peek(), self._at
        if first in ("[", "{") and depth > DEEPEST:
            raise too_deep(self.here())
        if first == "[":
            items = [self.value(depth + 1) for _ in self._places("]")]
            return tree.ListOf(Span(self._source, start, self._at), items)
        if first == "{":
            pairs = [self._pair(depth + 1) for _ in self._places("}")]
            return tree.Record(Span(self._source, start, self._at), pairs, [])
        if bare := _BARE.match(self._source.text, start):
            span, self._at = Span(self._source, *bare.span()), bare.end()
            is_null = bare[0] == "null"
            return tree.Literal(span, None, blank=True) if is_null else tree.Cell(span, bare[0])
        if word := _NO_NUMBER.match(self._source.text, start):
            span = Span(self._source, *word.span())
            raise fault(span, f"JSON has no `{word[0]}`.", "For a blank, write `null`.")
        return self._string("a value")

    def _places(self, closer: str) -> Iterator[None]:
        """Stops at each item of the list or object that opens here."""
        opener = self.here()
        self._at += 1
        while (following := self.peek()) != closer:
            if not following:
                raise fault(opener, f"This `{opener.text}` is never closed.", f"Add `{closer}`.")
            yield
            end = Span(self._source, self._at - 1, self._at)
            if self.peek() == ",":
                self._at += 1
            elif self.peek() not in (closer, ""):
                raise fault(end, f"I expected a comma or `{closer}` after this.")
        self._at += 1

    def _pair(self, depth: int) -> tree.Argument:
        key = self._string("a key")
        if self.peek() != ":":
            raise fault(key.span, "I expected a colon after this key.")
        self._at += 1
        if not self.peek():
            raise fault(key.span, "The file ends before this key's value.")
        value = self.value(depth)
        return tree.Argument(key.span.to(value.span), key, value)

    def _string(self, what: str) -> tree.Cell:
        quoted = _STRING.match(self._source.text, self._at)
        if quoted is None and self.peek() in '"“”„':
            hint = "A line break inside a text is written `\\n`."
            raise fault(self.here(), "This quote is not closed on its line.", hint)
        if quoted is None:
            hint = 'In JSON, words go in double quotes: "like this".'
            is_word = self.peek().isalpha() or self.peek() in "'‘"
            raise fault(self.here(), f"I expected {what} here.", hint if is_word else None)
        span, self._at = Span(self._source, quoted.start() + 1, quoted.end() - 1), quoted.end()
        try:
            text: str = json.loads(f'"{span.text}"', strict=False)
            text.encode()
        except ValueError:
            hint = "For a plain backslash, write two."
            raise fault(span, "This text has an escape that means nothing.", hint) from None
        return tree.Cell(span, text, quoted=True)
