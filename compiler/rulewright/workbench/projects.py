"""The files that the page sends with each message, and what the compiler makes of them."""

from __future__ import annotations

import os
import re
from base64 import b64decode, b64encode
from bisect import bisect_left
from collections.abc import Callable, Iterable
from functools import cached_property, lru_cache
from typing import Any

from rulewright import model
from rulewright.caching import Cache
from rulewright.diagnostics import Code, CompileError, Diagnostic, Source, Span
from rulewright.files import MemoryFiles
from rulewright.load import Program
from rulewright.pipeline import Analysis, Compiled, analyse
from rulewright.syntax import decode
from rulewright.syntax.decoding import encoding_warnings

Json = dict[str, Any]
Progress = Callable[[Json], None]
Content = str | dict[str, str]  # a text, or {"base64": …}

TEXT_SUFFIXES = (".rules", ".json", ".yaml", ".yml", ".csv", ".tsv", ".txt")
_WIDE = re.compile("[\U00010000-\U0010ffff]")


class Refusal(Exception):
    """Something can't be done, in words for the user."""


class Project:
    def __init__(self, sent: Json, cache: Cache) -> None:
        self.sent = sent
        self.cache = cache
        self.main: str = sent["main"]
        self.contents: dict[str, Content] = sent["files"]
        self.files = MemoryFiles({path: bytes_of(each) for path, each in self.contents.items()})

    @cached_property
    def analysis(self) -> Analysis:
        return self.analysis_with({})

    def analysis_with(self, texts: dict[str, str]) -> Analysis:
        return analyse(self.main, self.files.with_texts(texts), self.cache, base_entries=False)

    def compiled(self, despite_errors: bool = False) -> Compiled:
        """With `despite_errors`, whatever has an error is left out. Raises `CompileError`."""
        found = self.analysis
        if found.linked and found.checked and found.program:
            warnings = [each for each in found.diagnostics if each.severity == "warning"]
            if despite_errors or not found.failed:
                stages = found.linked, found.checked, found.program
                return Compiled(warnings, *stages, self.files, self.cache)
        raise CompileError(found.diagnostics)

    @property
    def program(self) -> Program:
        return self.compiled().program

    def path_of(self, source: Source) -> str:
        """As the page knows it. A bundled file goes by its game, wherever that is installed."""
        parts = os.path.normpath(source.path).split(os.sep)
        return "/".join(parts[-2:] if os.path.isabs(source.path) else parts)

    def source(self, path: str) -> Source:
        """The very one that was analysed, if the ruleset reads this file."""
        units = self.analysis.linked.units if self.analysis.linked else []
        read = (file.source for unit in units for file in unit.files)
        text = self.contents.get(path)
        unread = Source(path, text if isinstance(text, str) else "")
        return next((each for each in read if self.path_of(each) == path), unread)

    def holds(self, declaration: model.Declaration) -> bool:
        return self.path_of(declaration.span.source) in self.contents

    def problems(self, diagnostics: Iterable[Diagnostic]) -> list[Json]:
        return [self._problem(each) for each in diagnostics]

    def _problem(self, diagnostic: Diagnostic) -> Json:
        span, fix = diagnostic.span, diagnostic.quick_fix
        edits = [self._place(at) | {"insert": text} for at, text in (fix.edits if fix else ())]
        can_be_made = all(isinstance(self.contents.get(each["path"]), str) for each in edits)
        return {
            **self._place(span),
            "line": span.position[0],
            "severity": diagnostic.severity,
            "message": diagnostic.message,
            "unread": diagnostic.code is Code.SYNTAX,
            "hint": diagnostic.hint,
            "fixes": [{"title": fix.title, "edits": edits}] if fix and can_be_made else [],
        }

    def _place(self, span: Span) -> Json:
        return {"path": self.path_of(span.source), **stretch(span)}


def bytes_of(content: Content) -> bytes:
    if isinstance(content, str):
        return content.encode(errors="replace")
    return b64decode(content["base64"])


def content_of(path: str, data: bytes) -> Content:
    """A text if that loses nothing. Any other file stays as it is, for the compiler to judge."""
    if path.lower().endswith(TEXT_SUFFIXES):
        try:
            source = decode(path, data)
        except CompileError:
            return as_base64(data)
        if not any(encoding_warnings(source)):
            return source.text
    return as_base64(data)


def as_base64(data: bytes) -> Content:
    return {"base64": b64encode(data).decode()}


def stretch(span: Span) -> dict[str, int]:
    """In UTF-16 units, which the page counts."""
    wide = _wide_places(span.source.text)
    return {
        "from": span.start + bisect_left(wide, span.start),
        "to": span.end + bisect_left(wide, span.end),
    }


def offset_of(units: int, text: str) -> int:
    before = sum(place + count < units for count, place in enumerate(_wide_places(text)))
    return min(units - before, len(text))


@lru_cache(maxsize=4)
def _wide_places(text: str) -> list[int]:
    return [found.start() for found in _WIDE.finditer(text)]
