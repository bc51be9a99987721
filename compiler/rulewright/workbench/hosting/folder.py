"""The folder that the local server was given. Nothing outside it is read or written."""

from __future__ import annotations

import os
import posixpath
import re
import threading
from collections.abc import Iterator, Sequence
from contextlib import suppress
from itertools import count, islice
from pathlib import Path
from urllib.parse import unquote

from rulewright.diagnostics import CompileError
from rulewright.disk import replace_file
from rulewright.syntax import MOST_BYTES, RULESET_SUFFIXES
from rulewright.workbench.beginnings import header_in, rulesets_among
from rulewright.workbench.projects import (
    TEXT_SUFFIXES,
    Content,
    Json,
    Refusal,
    bytes_of,
    content_of,
)

_SUFFIXES = (*TEXT_SUFFIXES, ".xlsx", ".png", ".jpg", ".jpeg", ".gif", ".svg", ".webp")
_DEEPEST = 3
_MOST_FILES = 2_000


class Folder:
    def __init__(self, root: Path) -> None:
        self.root = root.resolve()
        self._lock = threading.Lock()

    def rulesets(self) -> list[Json]:
        paths = [path for path in self._paths() if path.lower().endswith(".rules")]
        found = rulesets_among(self._contents(paths))
        return [
            {"id": src, "title": h.title or h.name.text, "note": src} for src, h in found.items()
        ]

    def read(self, id: str) -> Json | None:
        """The ruleset, and whatever it names, and so on: its bases, its data and its pictures."""
        paths = self._paths()
        wanted = [path for path in paths if id in (path, posixpath.dirname(path) or ".")]
        wanted = [path for path in wanted if path == id or path.lower().endswith(RULESET_SUFFIXES)]
        files: dict[str, Content] = {}
        while found := self._contents(wanted):
            files |= found
            names = {name for path, content in found.items() for name in _named_in(path, content)}
            wanted = [
                path for path in paths if path not in files and names & _names_for(path) - {""}
            ]
        return {"main": id, "files": files} if files else None

    def write(self, path: str, content: Content, expected: Content | None = None) -> Json:
        """Only over what the page last saw there. Its line ends are kept."""
        file = self._file(path)
        with self._lock:
            found = self._contents([path]).get(path)
            if found is None and file.exists():
                raise Refusal(f"{path} can't be read, so it was not written over.")
            if found not in (None, expected, content):
                return {"written": False, "found": found}
            if found is not None and isinstance(content, str) and b"\r\n" in file.read_bytes():
                content = content.replace("\n", "\r\n")
            self._put(path, content)
        return {"written": True}

    def create(self, project: Json) -> str:
        """Under a name that is free: one file by itself, and several in a folder."""
        files: dict[str, Content] = project["files"]
        main: str = project["main"]
        stem, suffix = posixpath.splitext(posixpath.basename(main).strip(".") or "homebrew")
        is_single = list(files) == [main]
        with self._lock:
            tails = (f"_{number}" if number > 1 else "" for number in count(1))
            names = (stem + tail + (suffix if is_single else "") for tail in tails)
            name = next(each for each in names if not os.path.lexists(self.root / each))
            placed = {name if is_single else f"{name}/{path}": c for path, c in files.items()}
            for path, content in placed.items():
                if path.lower().endswith(_SUFFIXES):
                    self._put(path, content)
        return name if is_single else posixpath.normpath(f"{name}/{main}")

    def _put(self, path: str, content: Content) -> None:
        file = self._file(path)
        try:
            file.parent.mkdir(parents=True, exist_ok=True)
            replace_file(file, bytes_of(content))
        except OSError as error:
            raise Refusal(f"{path} can't be written: {str(error.strerror).lower()}.") from None
        except CompileError as error:
            raise Refusal(f"{path}: {error.diagnostics[0].message}") from None

    def _file(self, path: str) -> Path:
        is_plain = "\0" not in path and not any(each.startswith(".") for each in Path(path).parts)
        file = (self.root / path).resolve() if is_plain else self.root.parent
        if not file.is_relative_to(self.root):
            raise Refusal(f"{path} is not inside the workbench's folder.")
        if not (path.lower().endswith(_SUFFIXES) and file.name.lower().endswith(_SUFFIXES)):
            raise Refusal(f"{path} is no ruleset, data file or picture.")
        return file

    def _contents(self, paths: Sequence[str]) -> dict[str, Content]:
        found = {}
        for path in paths:
            with suppress(OSError, Refusal):
                file = self._file(path)
                if file.is_file() and file.stat().st_size <= MOST_BYTES:
                    found[path] = content_of(path, file.read_bytes())
        return found

    def _paths(self) -> Sequence[str]:
        return list(islice(self._walk(), _MOST_FILES))

    def _walk(self) -> Iterator[str]:
        """The nearest first, since a folder may hold far more than rulesets."""
        folders = [self.root]
        for folder in folders:
            with suppress(OSError), os.scandir(folder) as listing:
                for each in sorted(listing, key=lambda each: each.name):
                    inside = Path(each).relative_to(self.root)
                    if each.name.startswith(".") or each.name == "node_modules":
                        continue
                    if each.is_dir(follow_symlinks=False):
                        folders += [Path(each)] if len(inside.parts) < _DEEPEST else []
                    elif each.name.lower().endswith(_SUFFIXES):
                        yield inside.as_posix()


def _named_in(path: str, content: Content) -> Iterator[str]:
    """Its bases, and whatever ends a path in quotes or in a picture's brackets."""
    if header := header_in(path, data := bytes_of(content)):
        yield from (posixpath.basename(base.text.rstrip("/")) for base in header.bases)
    if path.lower().endswith(RULESET_SUFFIXES):
        for quoted in re.findall(r'[^"()<>/\n]{1,255}(?=[")>])', data.decode(errors="replace")):
            yield from (quoted, unquote(quoted).strip())


def _names_for(path: str) -> set[str]:
    """A base goes by its id, which is its file's name or its folder's."""
    folder, name = posixpath.split(path)
    is_ruleset = name.lower().endswith(RULESET_SUFFIXES)
    return {name, posixpath.splitext(name)[0], posixpath.basename(folder)} if is_ruleset else {name}
