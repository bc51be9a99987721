"""Where sources come from, and the files that are only in memory."""

from __future__ import annotations

import errno
import os
from collections.abc import Mapping
from functools import cache
from importlib.resources import files
from importlib.resources.abc import Traversable
from typing import Protocol

_BUNDLED = files("rulewright.rulesets")


class Files(Protocol):
    """`names_in` and `read` may raise `OSError`. `with_texts` lays some texts over the files."""

    def identity(self, path: str) -> str: ...
    def is_folder(self, path: str) -> bool: ...
    def exists(self, path: str) -> bool: ...
    def names_in(self, folder: str) -> list[str]: ...
    def read(self, path: str) -> bytes: ...
    def with_texts(self, texts: Mapping[str, str]) -> Files: ...


@cache
def bundled_ids() -> list[str]:
    """Of the rulesets that are installed with the compiler."""
    return sorted(e.name for e in _BUNDLED.iterdir() if e.is_dir() and e.name[0].isalpha())


def bundled_path(id_: str) -> str | None:
    return os.path.join(str(_BUNDLED), id_) if id_ in bundled_ids() else None


class MemoryFiles:
    """Some texts or bytes by path, and the bundled rulesets. Folders are implied by the paths."""

    def __init__(self, contents: Mapping[str, str | bytes] | None = None) -> None:
        self.contents = {
            self.identity(path): each.encode(errors="replace") if isinstance(each, str) else each
            for path, each in (contents or {}).items()
        }

    def with_texts(self, texts: Mapping[str, str]) -> MemoryFiles:
        return MemoryFiles({**self.contents, **texts})

    def identity(self, path: str) -> str:
        return os.path.normpath(path)

    def is_folder(self, path: str) -> bool:
        return bool(self.names_in(path))

    def exists(self, path: str) -> bool:
        installed = self._installed(path)
        is_file = self.identity(path) in self.contents or bool(installed and installed.is_file())
        return is_file or self.is_folder(path)

    def names_in(self, folder: str) -> list[str]:
        if (installed := self._installed(folder)) and installed.is_dir():
            return sorted(each.name for each in installed.iterdir())
        head = os.path.join(self.identity(folder), "").removeprefix(os.curdir + os.sep)
        inside = (path[len(head) :] for path in self.contents if path.startswith(head))
        return sorted({path.split(os.sep)[0] for path in inside} - {"", os.pardir})

    def read(self, path: str) -> bytes:
        if (content := self.contents.get(self.identity(path))) is not None:
            return content
        if installed := self._installed(path):
            return installed.read_bytes()
        code = errno.EISDIR if self.is_folder(path) else errno.ENOENT
        raise OSError(code, os.strerror(code), path)

    def _installed(self, path: str) -> Traversable | None:
        before, _, inside = self.identity(path).partition(os.path.join(str(_BUNDLED), ""))
        return _BUNDLED.joinpath(*inside.split(os.sep)) if inside and not before else None
