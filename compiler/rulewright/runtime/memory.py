"""What a rule gave lately, by a key that holds all that the rule can read of its arguments."""

from __future__ import annotations

from builtins import id as _identity
from collections.abc import Callable, Sequence
from typing import Any

from rulewright.runtime.limits import _MOST_STEPS, _MOST_WORK
from rulewright.runtime.table import Table, _Aside
from rulewright.runtime.throwing import _unfilled
from rulewright.runtime.work import _FEW, _work_done

_MOST_REMEMBERED = 16_384  # calls of one rule
# Whatever stays in memory has cost work, so this bounds the size of what is remembered.
_WORK_REMEMBERED = _MOST_WORK // 4
_TRIAL = 512  # calls that are not known, for which half as many must be
_UNKNOWN = None, _MOST_STEPS + 1, None  # so many steps that the call has to be made


class _Memory:
    """Each result has its steps with it, to be counted as if the call were made again.

    A key may hold the identities of values, which are kept so that no other takes them. If few
    calls turn out to be known, the rule itself takes the name of the function that looks them up.
    """

    __slots__ = ("_last", "_misses", "_name", "_until", "hits", "known")

    def __init__(self, name: str = "") -> None:
        self.known: dict[object, tuple[Any, ...]] = {}
        self.hits = self._misses = 0
        self._name = name
        self._until = 0
        self._last: tuple[object, object] = None, None

    def learn(
        self, key: object, kept: object, rule: Callable[..., Any], table: Table, *given: object
    ) -> Any:
        self._misses += 1
        if self._misses >= _TRIAL:
            if self.hits < _TRIAL // 2:
                rule.__globals__[self._name] = rule
                self.known.clear()
            self.hits, self._misses = self.hits - _TRIAL // 2, 0
        if key in self.known or type(table) is _Aside:
            return rule(table, *given)
        # A call that comes to its end at a bare table has not rolled, asked or shown.
        bare = _unfilled(Table)
        bare._steps, bare._unasked = table._steps, table._unasked
        bare._trace = bare._story = None
        try:
            result = rule(bare, *given)
        except AttributeError:
            self._keep(key, *_UNKNOWN)
        else:
            self._keep(key, result, bare._steps - table._steps, kept)
            table._steps = bare._steps
            return result
        return rule(table, *given)

    def token(self, values: Sequence[Any], key_of: Callable[[Any], object]) -> object:
        """Stands in a key for a list, which is often the one that was given last."""
        last, token = self._last
        if last is not values:
            key = key_of(values) if len(values) <= _FEW else _identity(values)
            token = (self.known.get(key) or self._keep(key, object(), values))[0]
            self._last = values, token
        return token

    def _keep(self, key: object, *known: object) -> tuple[object, ...]:
        if len(self.known) >= _MOST_REMEMBERED or _work_done() > self._until:
            self.known.clear()
            self._until = _work_done() + _WORK_REMEMBERED
        self.known[key] = known
        return known
