"""The files that are open in an editor, and what the compiler makes of their rulesets."""

from __future__ import annotations

import os
import re
from collections.abc import Iterator
from dataclasses import dataclass
from functools import cached_property

from rulewright import model
from rulewright.check.scoping.scope import Target
from rulewright.diagnostics import CompileError, Report, Source, Span
from rulewright.disk import Disk, analyse_on_disk, user_cache
from rulewright.editor.completion import Completion, complete
from rulewright.editor.watching import WatchedDisk
from rulewright.pipeline import Analysis, further_checks
from rulewright.syntax import decode, parse_rules, tree

# Not the parser, since a header that is half typed still heads its ruleset.
_HEADER = re.compile(r"^[ \t]*ruleset\b(?![ \t]*[:=.(])", re.M)


class Review:
    """One ruleset, as it last stood. What is slow and seldom wrong is left to `further_steps`."""

    def __init__(self, src: str, unsaved: dict[str, str]) -> None:
        self.disk = WatchedDisk(unsaved)
        self.analysis = analyse_on_disk(src, self.disk, base_entries=False)
        self.report = Report()
        self.report.extend(self.analysis.diagnostics)
        self.further_steps = further_checks(self.analysis, self.disk, user_cache(), self.report)


@dataclass
class Document:
    """One file, within the analysis of its ruleset."""

    file: tree.File
    analysis: Analysis

    @classmethod
    def of(cls, source: Source, analysis: Analysis) -> Document:
        files = analysis.linked.units[-1].files if analysis.linked else []
        analysed = next((file for file in files if file.source.path == source.path), None)
        return cls(analysed or parse_rules(source), analysis)

    @cached_property
    def references(self) -> dict[Span, Target]:
        """In reading order. A name that is checked twice counts as it was first found."""
        checked = self.analysis.checked
        found: dict[Span, Target] = {}
        for span, target in checked.references if checked else ():
            if span.source is self.file.source:
                found.setdefault(span, target)
        return dict(sorted(found.items(), key=lambda pair: pair[0].start))

    def reference_at(self, offset: int) -> tuple[Span, Target] | None:
        near = [pair for pair in self.references.items() if pair[0].start <= offset <= pair[0].end]
        return near[-1] if near else None

    def definition_at(self, offset: int) -> Span | None:
        """From the name in an `override` it leads to the base's, and from a base to its header."""
        if not (checked := self.analysis.checked):
            return None
        if found := self.reference_at(offset):
            span, target = found
            if span == target.span and isinstance(target, model.Declaration):
                return checked.world.items[target].first.name.span
            return target.span
        unit = checked.world.linked.units[-1]
        for name, base in zip(unit.header.bases, unit.bases, strict=True):
            if name.span.source is self.file.source and name.span.start <= offset <= name.span.end:
                return base.header.name.span
        return None


class Workspace:
    def __init__(self) -> None:
        self.texts: dict[str, str] = {}  # by path, the latest edited last
        self._reviews: dict[str, Review] = {}  # by SRC

    def edit(self, path: str, text: str) -> None:
        self.texts.pop(path, None)
        self.texts[path] = text.removeprefix("\ufeff").replace("\r\n", "\n").replace("\r", "\n")

    def close(self, path: str) -> None:
        self.texts.pop(path, None)

    def source(self, path: str) -> Source:
        return Source(path, self.texts.get(path, ""))

    def ruleset_of(self, path: str) -> str:
        """The SRC that a file belongs to: its folder if that has one header, or else itself."""
        folder, disk = os.path.dirname(path), Disk(self.texts)
        try:
            names = [n for n in disk.names_in(folder) if is_rules(n) and not n.startswith(".")]
        except (OSError, ValueError):
            return path
        if len(names) == 1 or os.path.basename(path) not in names:
            return path
        headers = sum(_has_header(os.path.join(folder, name), disk) for name in names)
        return folder if headers == 1 else path

    def reviews(self) -> Iterator[Review]:
        """Of each ruleset that has a file open, the latest edited first."""
        paths = [path for path in reversed(self.texts) if is_rules(path)]
        wanted = dict.fromkeys(map(self.ruleset_of, paths))
        self._reviews = {src: kept for src, kept in self._reviews.items() if src in wanted}
        return map(self._review, wanted)

    def document(self, path: str) -> Document:
        return Document.of(self.source(path), self._review(self.ruleset_of(path)).analysis)

    def complete(self, path: str, offset: int) -> Completion:
        def analyse_with(text: str) -> Analysis:
            disk = Disk({**self.texts, path: text})
            return analyse_on_disk(self.ruleset_of(path), disk, base_entries=False)

        return complete(self.source(path), offset, analyse_with)

    def _review(self, src: str) -> Review:
        kept = self._reviews.get(src)
        if kept is None or kept.disk.differs_from(Disk(self.texts)):
            kept = self._reviews[src] = Review(src, self.texts)
        return kept


def is_rules(path: str) -> bool:
    return path.lower().endswith(".rules")


def _has_header(path: str, disk: Disk) -> bool:
    try:
        return bool(_HEADER.search(decode(path, disk.read(path)).text))
    except (OSError, CompileError):
        return False
