"""Quoted texts and prose: their escapes, and the expressions in their braces."""

from __future__ import annotations

import re
from collections.abc import Callable
from itertools import groupby

from rulewright.diagnostics import Span
from rulewright.syntax import tree

HoleParser = Callable[[Span], tree.Expr]

_ESCAPE = re.compile(r'\\(["\\{}])')
# A quoted text in a hole may have holes of its own.
_HOLE = r'\{(?P<hole>[^\S\n]*+(?:"[^"\n]*+"|[^{}\n])++)\}'
_TEXT_PART = re.compile(rf'\\(?P<escaped>["\\{{}}])|{_HOLE}')
# Other backslashes in prose belong to Markdown, and so does a code span.
PROSE_PART = re.compile(rf"\\(?P<escaped>[{{}}])|(?P<code>`[^`\n]*`)|{_HOLE}")
_PROSE_LINE = re.compile(r"##[^\S\n]?([^\n]*)")


def unquote(quoted: str) -> str:
    """A quoted name, in which braces mean nothing."""
    return _ESCAPE.sub(r"\1", quoted[1:-1])


def quoted_text(span: Span, parse_hole: HoleParser) -> tree.Text:
    inside = Span(span.source, span.start + 1, span.end - 1)
    return tree.Text(span, _joined(_parts(inside, _TEXT_PART, parse_hole)))


def prose_text(span: Span, parse_hole: HoleParser) -> tree.Text:
    parts: list[str | tree.Expr] = []
    for line in _PROSE_LINE.finditer(span.source.text, span.start, span.end):
        words = Span(span.source, line.start(1), line.start(1) + len(line[1].rstrip()))
        parts += [*_parts(words, PROSE_PART, parse_hole), "\n"]
    return tree.Text(span, _joined(parts[:-1]))


def _parts(span: Span, pattern: re.Pattern[str], parse_hole: HoleParser) -> list[str | tree.Expr]:
    text = span.source.text
    parts: list[str | tree.Expr] = []
    done = span.start
    for match in pattern.finditer(text, span.start, span.end):
        parts.append(text[done : match.start()])
        if match.lastgroup == "hole":
            parts.append(parse_hole(Span(span.source, *match.span("hole"))))
        else:
            parts.append(match[match.lastgroup or 0])
        done = match.end()
    return [*parts, text[done : span.end]]


def _joined(parts: list[str | tree.Expr]) -> list[str | tree.Expr]:
    joined: list[str | tree.Expr] = []
    for is_words, group in groupby(parts, key=lambda part: isinstance(part, str)):
        run = list(group)
        joined += ["".join(map(str, run))] if is_words else run
    return [part for part in joined if part != ""]
