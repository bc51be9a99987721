"""Values as a player reads them, and as plain JSON."""

from __future__ import annotations

from fractions import Fraction
from typing import Any

from rulewright.runtime.arithmetic import _short
from rulewright.runtime.dice import Dice
from rulewright.runtime.labels import _Enum, _Scale
from rulewright.runtime.pools import Pool
from rulewright.runtime.work import (
    _PART_WORK,
    _spend,
    _weighed,
)


def _show(value: object) -> str:
    if type(value) is int:
        return str(value)
    if isinstance(value, bool):
        return "yes" if value else "no"
    if isinstance(value, Pool):
        return str(value.total)
    if isinstance(value, (tuple, list, range)):
        _spend(_PART_WORK * (1 + len(value)))
        items = (f"[{_show(item)}]" if isinstance(item, tuple) else _show(item) for item in value)
        return _weighed(", ".join(items)) or "nothing"
    if isinstance(value, Fraction) and value.denominator > 1:
        is_short_decimal = 1000 % value.denominator == 0 and abs(value) < 1000
        return str(float(value)) if is_short_decimal else str(value)
    return "nothing" if value is None else str(value)


def _plain(value: Any, saving: bool = False) -> Any:
    """For JSON. A record gives the final value of each field, or if `saving` what was written."""
    if isinstance(value, _Enum | _Scale | Dice | Fraction):
        return str(value)
    if isinstance(value, Pool):
        return {"dice": str(value._dice), "faces": list(value.faces), "total": value.total}
    if isinstance(value, (tuple, list, range)):
        _spend(_PART_WORK * (1 + len(value)))
        return [_plain(item, saving) for item in value]
    return value._as_json(saving) if hasattr(value, "_as_json") else value


def _text(*parts: object) -> str:
    return _short("".join([part if type(part) is str else _show(part) for part in parts]))
