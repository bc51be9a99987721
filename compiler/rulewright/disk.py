"""The disk and the user's cache folder, which the shells hand to the pipeline."""

from __future__ import annotations

import errno
import os
import re
import stat
import time
from collections.abc import Mapping
from contextlib import suppress
from functools import cache
from pathlib import Path

from platformdirs import user_cache_path

from rulewright.caching import Cache
from rulewright.diagnostics import Code, Span, refusal
from rulewright.pipeline import Analysis, Compiled, analyse, compile_source
from rulewright.syntax import MOST_BYTES
from rulewright.version import VERSION

_SECONDS_TO_WRITE = 60


class Disk:
    """The file system, with any unsaved texts (by path) in place of their files."""

    piped: str | None = None  # a pipe that the user has named, and that may therefore be read

    def __init__(self, unsaved: Mapping[str, str] | None = None) -> None:
        self._unsaved = {self.identity(path): text for path, text in (unsaved or {}).items()}

    def with_texts(self, texts: Mapping[str, str]) -> Disk:
        return Disk({**self._unsaved, **texts})

    def identity(self, path: str) -> str:
        return os.path.realpath(path)

    def is_folder(self, path: str) -> bool:
        return os.path.isdir(path)

    def exists(self, path: str) -> bool:
        return os.path.exists(path) or ("\0" not in path and self.identity(path) in self._unsaved)

    def names_in(self, folder: str) -> list[str]:
        here = self.identity(folder or ".")
        unsaved = [name for inside, name in map(os.path.split, self._unsaved) if inside == here]
        return sorted({*os.listdir(folder or "."), *unsaved})

    def read(self, path: str) -> bytes:
        if (text := self._unsaved.get(self.identity(path))) is not None:
            return text.encode(errors="replace")
        mode = os.stat(path).st_mode
        if not (stat.S_ISREG(mode) or stat.S_ISDIR(mode) or path == self.piped):
            raise OSError(errno.EINVAL, "It is a pipe or a device, and not a regular file")
        with open(path, "rb") as file:
            return file.read(MOST_BYTES + 1)


class FolderCache(Cache):
    """A file for each slot. A folder that can't be read or written is done without."""

    def __init__(self, folder: str | os.PathLike[str]) -> None:
        self._folder = Path(folder)

    def load(self, name: str) -> bytes | None:
        with suppress(OSError):
            return (self._folder / name).read_bytes()
        return None

    def save(self, name: str, sealed: bytes) -> None:
        with suppress(OSError):
            self._folder.mkdir(mode=0o700, parents=True, exist_ok=True)
            (self._folder / name).write_bytes(sealed)


def draft_of(target: Path) -> Path:
    """Where a file is written before it is moved into place."""
    return target.with_name(f".{target.name}.{os.getpid()}.tmp")


def remove_old_drafts(target: Path) -> None:
    """Those that a killed process left, of this file or of another form of it."""
    pattern = re.compile(rf"\.{re.escape(target.stem)}(?:-\w+)?\.\w+\.(\d{{1,9}})\.tmp")
    with suppress(OSError):
        for draft in target.parent.iterdir():
            if (named := pattern.fullmatch(draft.name)) and _is_abandoned(draft, int(named[1])):
                draft.unlink()


def _is_abandoned(draft: Path, pid: int) -> bool:
    if os.name == "posix":  # on Windows, asking after a process in this way would end it
        try:
            os.kill(pid, 0)
        except OSError as error:
            return isinstance(error, ProcessLookupError)
    return time.time() - draft.stat().st_mtime > _SECONDS_TO_WRITE


def replace_file(path: Path, content: bytes) -> None:
    """Whatever happens, the file holds all of the old or all of the new. Raises `CompileError`."""
    target = Path(os.path.realpath(path))
    draft = draft_of(target)
    remove_old_drafts(target)
    try:
        with draft.open("wb") as file:
            file.write(content)
            file.flush()
            os.fsync(file.fileno())
        with suppress(FileNotFoundError):
            draft.chmod(target.stat().st_mode)
        draft.replace(target)
    except OSError as error:
        message = f"I can't write this: {str(error.strerror).lower()}."
        raise refusal(Code.UNWRITABLE, Span.of_file(str(path)), message) from None
    finally:
        with suppress(OSError):
            draft.unlink()


def cache_folder() -> Path:
    return user_cache_path("rulewright", appauthor=False, version=VERSION)


@cache
def user_cache() -> Cache:
    folder = cache_folder()
    # With no home it is relative, and the current folder may be a stranger's.
    return FolderCache(folder) if folder.is_absolute() else Cache()


def _disk_for(src: str) -> Disk:
    disk = Disk()
    disk.piped = src if src.startswith(("/dev/stdin", "/dev/fd/")) else None
    return disk


def analyse_on_disk(
    src: str, disk: Disk | None = None, examples: bool = False, base_entries: bool = True
) -> Analysis:
    return analyse(src, disk or _disk_for(src), user_cache(), examples, base_entries)


def compile_on_disk(src: str, disk: Disk | None = None, examples: bool = False) -> Compiled:
    """Raises `CompileError`."""
    return compile_source(src, disk or _disk_for(src), user_cache(), examples)
