"""Warns of braces that are split over two lines of prose, which are printed and not filled in."""

from __future__ import annotations

import re
from collections.abc import Iterator

from rulewright.diagnostics import Code, Diagnostic, Source, Span
from rulewright.syntax.texts import PROSE_PART

_LINE = re.compile(r"^[^\S\n]*##(?!#)([^\n]*)", re.M)
_SPLIT = re.compile(r"\{[^{}\n]*+(?:\n[^\S\n]*+##[^{}\n]*+)++\}")
_BREAK = re.compile(r"\s*\n\s*##[^\S\n]*")


def split_braces(source: Source) -> Iterator[Diagnostic]:
    text, is_fenced = source.text, False
    for line in _LINE.finditer(text):
        is_fenced ^= line[1].lstrip().startswith(("```", "~~~"))
        if is_fenced or "{" not in line[1]:
            continue
        plain = PROSE_PART.sub(lambda part: " " * len(part[0]), line[1])
        if "{" in plain and (split := _SPLIT.match(text, line.start(1) + plain.rindex("{"))):
            yield Diagnostic(
                Code.SPLIT_BRACES,
                Span(source, *split.span()),
                "These braces close on a later line, so they are printed as they stand.",
                "To have them filled in, keep them on one line. For a plain brace, write `\\{`.",
                fix=_BREAK.sub(" ", split[0]),
            )
