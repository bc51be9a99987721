"""As much of `rpds` as `jsonschema` uses, for Pyodide, which can't load that library's binary."""

from __future__ import annotations

from collections.abc import Iterable, Iterator, Mapping
from typing import Generic, TypeVar

_K = TypeVar("_K")
_V = TypeVar("_V")


class HashTrieMap(Mapping[_K, _V]):
    def __init__(self, pairs: Mapping[_K, _V] | Iterable[tuple[_K, _V]] = ()) -> None:
        self._pairs = dict(pairs)

    @classmethod
    def convert(cls, pairs: Mapping[_K, _V]) -> HashTrieMap[_K, _V]:
        return pairs if isinstance(pairs, cls) else cls(pairs)

    def __getitem__(self, key: _K) -> _V:
        return self._pairs[key]

    def __iter__(self) -> Iterator[_K]:
        return iter(self._pairs)

    def __len__(self) -> int:
        return len(self._pairs)

    def __hash__(self) -> int:
        return hash(frozenset(self._pairs))

    def update(self, other: Mapping[_K, _V]) -> HashTrieMap[_K, _V]:
        return HashTrieMap({**self._pairs, **other})

    def insert(self, key: _K, value: _V) -> HashTrieMap[_K, _V]:
        return self.update({key: value})

    def remove(self, key: _K) -> HashTrieMap[_K, _V]:
        rest = HashTrieMap(self._pairs)
        del rest._pairs[key]
        return rest


class HashTrieSet(frozenset[_K]):
    def update(self, items: Iterable[_K]) -> HashTrieSet[_K]:
        return HashTrieSet(self.union(items))

    def insert(self, item: _K) -> HashTrieSet[_K]:
        return self.update([item])

    def discard(self, item: _K) -> HashTrieSet[_K]:
        return HashTrieSet(self - {item})


class List(Generic[_V]):
    def __init__(self, items: Iterable[_V] = ()) -> None:
        self._items = tuple(items)

    def __iter__(self) -> Iterator[_V]:
        return iter(self._items)

    def __len__(self) -> int:
        return len(self._items)

    def push_front(self, item: _V) -> List[_V]:
        return List((item, *self._items))
