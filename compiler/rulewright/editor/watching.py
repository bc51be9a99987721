"""Tells when an analysis is out of date, by asking the disk again what the compiler asked it."""

from __future__ import annotations

from collections.abc import Callable, Mapping
from typing import TypeVar

from rulewright.disk import Disk

_T = TypeVar("_T")
_Question = Callable[[Disk, str], object]


class WatchedDisk(Disk):
    """It remembers its answers, so a missing base is watched for as well as a changed one."""

    def __init__(self, unsaved: Mapping[str, str] | None = None) -> None:
        super().__init__(unsaved)
        self._answers: dict[tuple[_Question, str], object] = {}

    def exists(self, path: str) -> bool:
        return self._ask(Disk.exists, path)

    def names_in(self, folder: str) -> list[str]:
        return self._ask(Disk.names_in, folder)

    def read(self, path: str) -> bytes:
        return self._ask(Disk.read, path)

    def files_read(self) -> dict[str, bytes]:
        return {path: data for (_, path), data in self._answers.items() if isinstance(data, bytes)}

    def differs_from(self, now: Disk) -> bool:
        return any(_answer(now, *asked) != answer for asked, answer in self._answers.items())

    def _ask(self, question: Callable[[Disk, str], _T], path: str) -> _T:
        answer = None
        try:
            answer = question(self, path)
        finally:
            self._answers.setdefault((question, path), answer)
        return answer


def _answer(disk: Disk, question: _Question, path: str) -> object:
    try:
        return question(disk, path)
    except (OSError, ValueError):
        return None
