"""The limits of the language at run time, and the error that rules raise."""

from __future__ import annotations

from typing import Any

_MOST_DICE = 1_000
_MOST_SIDES = 1_000
_MOST_EXPLOSIONS = 100
_MOST_ITEMS = 100_000
_MOST_STEPS = 1_000_000
_MOST_WORK = 100_000_000
_MOST_DEPTH = 100
_LARGEST = 2**63


class RuleError(ValueError):
    """A value or a move that the rules do not allow."""


class _Unfinished(Exception):
    """Raised in place of code that did not compile. The error has been reported already."""


def _unfinished() -> Any:
    raise _Unfinished


def _past_limit(what: str, limit: int | str) -> RuleError:
    shown = limit if isinstance(limit, str) else f"{limit:,}"
    return RuleError(f"{what}; the limit is {shown}.")
