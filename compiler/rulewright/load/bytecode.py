"""Compiles emitted Python, without doing the same work twice."""

from __future__ import annotations

import marshal
from functools import lru_cache
from itertools import islice
from types import CodeType
from zlib import crc32

from rulewright.caching import Cache


@lru_cache(maxsize=4096)
def compiled(source: str) -> CodeType:
    # This file's `from __future__ import annotations` is inherited, as the module needs.
    return compile(source, f"<rules {crc32(source.encode()):x}>", "exec")


class BaseCode:
    """The code that comes from some bases, which stays the same as a homebrew is edited."""

    def __init__(self, cache: Cache, ids: tuple[str, ...]) -> None:
        self._cache = cache
        self._slot = f"code of {ids}"
        stored = cache.recall(self._slot) if ids else None
        self._kept: dict[str, CodeType] = marshal.loads(stored) if stored else {}
        self._used: dict[str, CodeType] = {}

    def of(self, source: str) -> CodeType:
        code = self._used[source] = self._kept.get(source) or compiled(source)
        return code

    def keep(self, room: int) -> None:
        """If anything new has been used, store that many pieces, the latest first."""
        if self._used.keys() - self._kept.keys():
            unused = {
                source: code for source, code in self._kept.items() if source not in self._used
            }
            self._kept = self._used | unused
            self._cache.store(self._slot, marshal.dumps(dict(islice(self._kept.items(), room))))
            self._used = {}


base_code = lru_cache(maxsize=4)(BaseCode)
