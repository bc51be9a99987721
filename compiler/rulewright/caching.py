"""Keeps what the compiler can work out again: the parser, and the trees and bytecode of bases."""

import pickle
import sys
from collections.abc import Callable, Iterator
from contextlib import suppress
from functools import cache
from hashlib import blake2b
from importlib.resources import files
from importlib.resources.abc import Traversable
from typing import TypeVar

from rulewright.version import VERSION

_T = TypeVar("_T")
_DIGEST_SIZE = 16
# The code that decides what a tree holds. Bytecode is kept under its own source.
_STAMPED = ("syntax", "diagnostics", "describe", "link")


class Cache:
    """One that keeps nothing. Those that do override `load` and `save`."""

    def load(self, name: str) -> bytes | None:
        return None

    def save(self, name: str, sealed: bytes) -> None:
        pass

    def stamp(self) -> bytes:
        """Tells this compiler from any other that may have filled the cache."""
        return code_stamp(*_STAMPED)

    def recall(self, slot: str, content: bytes = b"") -> bytes | None:
        """What was stored for this content by this compiler, unless it has been damaged since."""
        sealed = self.load(_name(slot)) or b""
        seal, kept = sealed[:_DIGEST_SIZE], sealed[_DIGEST_SIZE:]
        return kept if seal and seal == self._seal(content, kept) else None

    def store(self, slot: str, kept: bytes, content: bytes = b"") -> None:
        """Each slot holds one thing, so that the cache stays small."""
        self.save(_name(slot), self._seal(content, kept) + kept)

    def remembered(self, slot: str, content: bytes, work_out: Callable[[], _T]) -> _T:
        """What `work_out` makes of some content."""
        if (pickled := self.recall(slot, content)) is not None:
            result: _T = pickle.loads(pickled)
            return result
        result = work_out()
        with suppress(RecursionError):
            self.store(slot, pickle.dumps(result, pickle.HIGHEST_PROTOCOL), content)
        return result

    def _seal(self, content: bytes, kept: bytes) -> bytes:
        return _digest(self.stamp(), _digest(content), kept)


class MemoryCache(Cache):
    """Its `slots` can be shipped to another machine, and given to a cache there."""

    def __init__(self, slots: dict[str, bytes] | None = None) -> None:
        self.slots = slots or {}

    def load(self, name: str) -> bytes | None:
        return self.slots.get(name)

    def save(self, name: str, sealed: bytes) -> None:
        self.slots[name] = sealed


NO_CACHE = Cache()


def _name(slot: str) -> str:
    return _digest(f"{sys.implementation.cache_tag} {slot!a}".encode()).hex()


def _digest(*parts: bytes) -> bytes:
    return blake2b(b"".join(parts), digest_size=_DIGEST_SIZE).digest()


@cache
def code_stamp(*stages: str) -> bytes:
    """Tells two commits apart by their code alone, so that a filled cache can be moved."""
    folders = [files("rulewright.grammar"), *(files("rulewright") / name for name in stages)]
    return _digest(VERSION.encode(), *(code for folder in folders for code in _code_in(folder)))


def _code_in(folder: Traversable) -> Iterator[bytes]:
    for each in sorted(folder.iterdir(), key=lambda each: each.name):
        if each.name.endswith((".py", ".pyc", ".lark")):
            yield each.read_bytes()
        elif each.name != "__pycache__" and each.is_dir():
            yield from _code_in(each)
