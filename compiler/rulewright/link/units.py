"""Reads a ruleset's files, its included data and its bases."""

from __future__ import annotations

import keyword
import os
import re
from collections.abc import Iterator
from dataclasses import field
from functools import lru_cache, partial

from rulewright.caching import Cache
from rulewright.diagnostics import (
    Code,
    CompileError,
    Note,
    Report,
    Source,
    Span,
    did_you_mean,
    nearest,
)
from rulewright.files import Files, bundled_ids, bundled_path
from rulewright.link.discretion import is_data, is_outside, may_be_a_ruleset, unquoted
from rulewright.link.ids import PYTHON_MODULES, is_windows_device
from rulewright.syntax import RULESET_SUFFIXES, parse_file, parse_included, tree
from rulewright.syntax.formats import DATA_SUFFIXES

_MOST_BASES = 100
# How the output of `schema` and of `build --to json` starts.
_OUTPUT = re.compile(rb'"\$schema": *"https?://json-schema\.org|"generator":')


@tree.node
class Unit:
    """One ruleset, apart from its bases."""

    header: tree.Header
    location: str
    bundled: bool
    files: list[tree.File]  # included ones too
    declarations: list[tree.Declaration] = field(default_factory=list)
    includes: list[str] = field(default_factory=list)  # paths, also of those that are unreadable
    bases: list[Unit] = field(default_factory=list)
    lineage: set[str] = field(default_factory=set)  # its own id, and those of all its bases

    @property
    def id(self) -> str:
        return self.header.name.text


class Loader:
    def __init__(self, files: Files, cache: Cache, report: Report) -> None:
        self.units: list[Unit] = []  # each after its bases
        self._files = files
        self._parse_base = partial(_parse_base, cache)
        self._report = report
        self._loaded: dict[str, Unit | None] = {}
        self._loading: dict[str, str] = {}

    def load(self, src: str) -> Unit | None:
        path = bundled_path(src) or src
        if self._files.exists(path):
            unit = self._unit(path, Span.of_file(src))
            if unit and self._files.is_folder(path):
                _warn_of_strays(self._neighbours(path), self.units, self._files, self._report)
            return unit
        known = [*bundled_ids(), *self._neighbours(os.path.dirname(src))]
        guess = nearest(src, known)
        hint = f"Did you mean `{guess}`?" if guess else did_you_mean(src, bundled_ids())
        message = "There is no such file, folder or bundled ruleset."
        self._report.add(Code.UNREADABLE, Span.of_file(src), message, hint)
        return None

    def _unit(self, path: str, wanted_at: Span) -> Unit | None:
        identity = self._files.identity(path)
        if identity in self._loading:
            ids = list(self._loading.values())[list(self._loading).index(identity) :]
            message = f"A ruleset can't build on itself: {' extends '.join([*ids, ids[0]])}."
            self._report.add(Code.BASE_CYCLE, wanted_at, message)
            return None
        if len(self._loading) > _MOST_BASES:
            message = f"This chain of bases is too long; the limit is {_MOST_BASES}."
            self._report.add(Code.LIMIT, wanted_at, message)
            return None
        if identity not in self._loaded:
            unit = self._read_unit(path, wanted_at)
            if unit is not None:
                self._loading[identity] = unit.id
                unit = self._with_bases(unit, path)
                del self._loading[identity]
            self._loaded[identity] = unit
        return self._loaded[identity]

    def _read_unit(self, path: str, wanted_at: Span) -> Unit | None:
        paths = [path]
        if self._files.is_folder(path):
            paths = [found for found in self._neighbours(path) if found.lower().endswith(".rules")]
            if not paths:
                message = "This folder has no .rules files."
                self._report.add(Code.UNREADABLE, wanted_at, message)
                return None
        read = [self._ruleset_file(each, wanted_at) for each in paths]
        files = [file for file in read if file is not None]
        if len(files) < len(read) or (header := self._header(files)) is None:
            return None
        bundled = bundled_path(header.name.text) == path
        unit = Unit(header, header.name.text if bundled else path, bundled, files)
        for declaration in [found for file in files for found in file.declarations]:
            if isinstance(declaration, tree.Include):
                self._include(unit, declaration)
            elif declaration is not header:
                unit.declarations.append(declaration)
        return unit

    def _read(self, path: str, wanted_at: Span) -> bytes | None:
        try:
            return self._files.read(path)
        except (OSError, ValueError) as error:
            cause = getattr(error, "strerror", None) or error
            self._report.add(Code.UNREADABLE, wanted_at, f"I can't read `{path}`: {cause}.")
            return None

    def _ruleset_file(self, path: str, wanted_at: Span) -> tree.File | None:
        if (data := self._read(path, Span.of_file(path))) is None:
            return None
        # What the user has named is quoted whatever it is, unless it is a link in disguise.
        is_named = not self._loading and not path.lower().endswith(".rules")
        if not (is_named or may_be_a_ruleset(self._files, path, data)):
            message = f"`{path}` is not a ruleset: it has no `ruleset` line."
            hint = "A file of entries is taken in with `include`."
            self._report.add(Code.HEADER, wanted_at, message, hint)
            return None
        try:
            file = (self._parse_base if self._loading else parse_file)(path, data)
        except CompileError as error:
            self._report.extend(error.diagnostics)
            return None
        self._report.extend(file.diagnostics)
        return file

    def _include(self, unit: Unit, include: tree.Include) -> None:
        named_at, path = include.name.span, _beside(include.span.source.path, include.name.text)
        unit.includes.append(path)
        if (data := self._read(path, named_at)) is None:
            return
        if outside := is_outside(self._files, path, named_at.source.path):
            message = "This file lies outside the ruleset's folder."
            hint = "What it holds may be printed on a sheet. If it is yours, move it in."
            self._report.add(Code.OUTSIDE, named_at, message, hint)
        try:
            file = parse_included(path, data, include)
            unit.files.append(file)
            unit.declarations += file.declarations
        except CompileError as error:
            file = tree.File(Source(path, ""), [], error.diagnostics)
        may_quote = is_data(self._files, file, data, outside)
        faults = file.diagnostics
        self._report.extend(faults if may_quote else unquoted(faults, path, named_at))

    def _header(self, files: list[tree.File]) -> tree.Header | None:
        headers = [d for file in files for d in file.declarations if isinstance(d, tree.Header)]
        if not headers:
            if all(d.severity == "warning" for file in files for d in file.diagnostics):
                hint = (
                    'Begin with a line like `ruleset my_game "My Game"`. '
                    "If this file is part of a folder's ruleset, name the folder."
                )
                span = Span(files[0].source, 0, 0)
                self._report.add(Code.HEADER, span, "This ruleset has no header.", hint)
            return None
        name = headers[0].name
        if len(headers) > 1:
            hint = "A file or a folder is one ruleset. If these are two, name each file."
            note = Note(name.span, "The first is here.")
            message = "This is a second `ruleset` header."
            self._report.add(Code.HEADER, headers[1].name.span, message, hint, [note])
            return None
        if not name.text.isidentifier() or keyword.iskeyword(name.text):
            message = f"`{name.text}` can't be a ruleset's id, which names its Python module."
            hint = "Use letters, digits and underscores."
            self._report.add(Code.HEADER, name.span, message, hint)
        elif name.text in PYTHON_MODULES:
            message = f"`{name.text}` can't be a ruleset's id: a module of Python has that name."
            self._report.add(Code.HEADER, name.span, message, f"Try `{name.text}_rules`.")
        elif is_windows_device(name.text):
            message = f"Windows can have no file called `{name.text}`, so it can't be built there."
            self._report.add(Code.WINDOWS_NAME, name.span, message, f"Try `{name.text}_rules`.")
        return headers[0]

    def _with_bases(self, unit: Unit, path: str) -> Unit | None:
        bases = [self._base(name, path, unit.id) for name in unit.header.bases]
        unit.bases = [base for base in bases if base is not None]
        if len(unit.bases) < len(bases):
            return None
        for other in self.units:
            if other.id == unit.id:
                note = Note(other.header.name.span, "The other is here.")
                message = f"Two rulesets have the id `{unit.id}`."
                hint = "Give this one an id of its own."
                self._report.add(Code.HEADER, unit.header.name.span, message, hint, [note])
                return None
        unit.lineage = {unit.id}.union(*(base.lineage for base in unit.bases))
        self.units.append(unit)
        return unit

    def _base(self, name: tree.Name, path: str, own_id: str) -> Unit | None:
        if isinstance(name, tree.Phrase):
            found = _beside(name.span.source.path, name.text)
            if self._files.exists(found):
                return self._unit(found, name.span)
        if bundled := bundled_path(name.text):
            return self._unit(bundled, name.span)
        known = list(bundled_ids())
        for id_, sibling in self._siblings(path, name.text):
            if id_ == name.text:
                return self._unit(sibling, name.span)
            if id_ != own_id:
                known.append(id_)
        message = f"I can't find a ruleset `{name.text}` to build on."
        hint, fix = did_you_mean(name.text, known), nearest(name.text, known)
        if isinstance(name, tree.Phrase) and not fix:
            hint = "A path starts from the folder of this file."
        self._report.add(Code.UNKNOWN_BASE, name.span, message, hint, fix=fix)
        return None

    def _siblings(self, path: str, wanted: str) -> Iterator[tuple[str, str]]:
        """The id and path of each ruleset beside this one, the likeliest first."""
        folder = os.path.dirname(path)
        if self._files.is_folder(path):
            folder = os.path.normpath(os.path.join(path, os.pardir))
        others = self._neighbours(folder)
        others.sort(key=lambda other: os.path.basename(other).split(".")[0] != wanted)
        for other in others:
            if self._files.is_folder(other):
                if os.path.basename(other) == wanted:
                    yield wanted, other
            elif other.lower().endswith(RULESET_SUFFIXES) and (id_ := self._id_of(other)):
                yield id_, other

    def _id_of(self, path: str) -> str | None:
        try:
            declarations = parse_file(path, self._files.read(path)).declarations
        except (OSError, CompileError):
            declarations = []
        for found in declarations:
            if isinstance(found, tree.Header):
                return found.name.text
        stem, suffix = os.path.splitext(os.path.basename(path))
        return stem if suffix == ".rules" else None

    def _neighbours(self, folder: str) -> list[str]:
        try:
            names = self._files.names_in(folder)
        except (OSError, ValueError):
            return []
        return [os.path.join(folder, name) for name in names if not name.startswith(".")]


@lru_cache(maxsize=256)
def _parse_base(cache: Cache, path: str, data: bytes) -> tree.File:
    """A base's file, without the examples that only its own ruleset runs."""

    def parse() -> tree.File:
        file = parse_file(path, data)
        kept = [each for each in file.declarations if not isinstance(each, tree.Example)]
        return tree.File(file.source, kept, file.diagnostics, file.unparsed_names)

    # The slot names no more of the path than stays the same when a game is moved.
    folder, name = os.path.split(path)
    file = cache.remembered(f"tree of {os.path.basename(folder)}/{name}", data, parse)
    file.source.path = path
    return file


def _beside(path: str, relative: str) -> str:
    return os.path.normpath(os.path.join(os.path.dirname(path), relative.replace("\\", "/")))


def _warn_of_strays(paths: list[str], units: list[Unit], files: Files, report: Report) -> None:
    """Of data files among a folder's `paths` that nothing takes in."""
    named = [file.source.path for unit in units for file in unit.files]
    named += [path for unit in units for path in unit.includes if files.exists(path)]
    taken = set(map(files.identity, named))
    for path in paths:
        looks_like_data = path.lower().endswith(DATA_SUFFIXES)
        if looks_like_data and files.identity(path) not in taken and not _is_output(path, files):
            message = "Nothing includes this file, so its entries are not in the ruleset."
            name = os.path.basename(path)
            hint = f'Add `include "{name}" as SomeKind`, or move it out of the folder.'
            report.add(Code.NOT_INCLUDED, Span.of_file(path), message, hint)


def _is_output(path: str, files: Files) -> bool:
    try:
        return bool(_OUTPUT.search(files.read(path)[:200].replace(b"\0", b"")))
    except OSError:
        return False
