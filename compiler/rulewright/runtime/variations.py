"""A value with fewer modifiers, or with more."""

from __future__ import annotations

from functools import lru_cache

from rulewright.runtime.entries import _R
from rulewright.runtime.limits import RuleError
from rulewright.runtime.modifiers import _Modifier
from rulewright.runtime.records import _BREACHES, _Record


def _unmodified(value: _R) -> _R:
    return value._remodified(()) if value.modifiers else value


@lru_cache(maxsize=256)
def _additions(value: _R) -> tuple[_R, ...]:
    """Each copy with one more modifier, or one more level of one, that meets every condition."""
    copies = []
    gathering = _BREACHES.set(None)
    try:
        for sort in value._modifier_classes.values():
            others = [each for each in value.modifiers if type(each) is not sort]
            try:
                if (modifier := _next_level(value, sort)) is not None:
                    copies.append(value._remodified([*others, modifier])._verify())
            except RuleError:
                continue
    finally:
        _BREACHES.reset(gathering)
    return tuple(copies)


def _next_level(value: _Record, sort: type[_Modifier]) -> _Modifier | None:
    """None if it has no next level, or if it needs arguments that only an author can give."""
    held = [each for each in value._in_force if type(each) is sort]
    if not held:
        defaults = getattr(sort.__init__, "__defaults__", None) or ()
        return sort() if len(defaults) == len(sort._parameters()) else None
    match list(vars(held[0]).values()):
        case [level] if type(level) is int:
            return sort(*[level + 1])
    return None
