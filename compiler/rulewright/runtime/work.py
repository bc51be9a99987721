"""Counts the work that steps don't show: items, dice and values that are made, copied or compared.

A unit is about the time of reading one item of a list, and whatever stays in memory costs at least
a unit for every six bytes. So one limit bounds both the time and the size of a call.
"""

from __future__ import annotations

from collections.abc import Callable, Sequence
from sys import _getframe
from typing import Any, TypeVar

from rulewright.runtime.limits import _MOST_WORK, RuleError

_T = TypeVar("_T")
_Sized = TypeVar("_Sized", bound=Sequence[Any])

_NESTED = tuple, str, type(None)
_FEW = 32  # so many items cost no more than the step that handles them
_DIE_WORK = 4
_PART_WORK = 30  # of an item or a group of dice that takes Python code of its own
_THROW_WORK = 80  # of a die that is thrown on its own, and perhaps traced
_VALUE_WORK = 60
_BILL_SIZE = 100_000
_ACCOUNT = "<work>"

_unbilled = 0
_billed = 0  # in all calls
_last_stored: object = None


class _Overworked(RuleError):
    """Unlike a rule's other failures, it says nothing of the game."""


def _spend(work: int) -> None:
    global _unbilled
    _unbilled += work
    if _unbilled > _BILL_SIZE:
        _bill()


def _bill() -> None:
    """Charge the call from outside that is under way.

    Derived values and conditions run with no table to count on, so the account is kept in that
    call's frame. It ends with the call, each thread has its own, and opening one costs nothing.
    """
    global _billed, _unbilled
    work, _unbilled = _unbilled, 0
    _billed += work
    call = frame = _getframe()
    while frame.f_back and frame.f_code is not _apart.__code__:
        call = frame if frame.f_globals.get("_spend") is _spend else call
        frame = frame.f_back
    account = call.f_locals
    spent = account[_ACCOUNT] = account.get(_ACCOUNT, 0) + work
    if spent > _MOST_WORK:
        _unbilled = _BILL_SIZE  # a call that carries on is stopped again at once
        what = "The rule has made, copied or compared too many items and dice"
        raise _Overworked(f"{what}; the limit is {_MOST_WORK:,} units of work.")


def _work_done() -> int:
    """A running total, by which a caller can weigh its own calls."""
    return _billed + _unbilled


def _apart(work: Callable[[], _T]) -> _T:
    """Within a call, work that makes many calls, each of which has an account of its own."""
    return work()


def _scanned(items: _Sized) -> _Sized:
    """A list or a text that is about to be looked through."""
    if len(items) > _FEW:
        _spend(len(items) // _FEW if isinstance(items, str) else len(items))
    return items


def _weighed(value: _T, rate: int = 1) -> _T:
    """A value whose lists and texts are about to be looked through, to any depth."""
    if isinstance(value, tuple):
        _spend(16 + rate * len(value))
        if value and isinstance(value[0], _NESTED):
            for item in value:
                _weighed(item, rate)
    elif isinstance(value, str):
        _spend(4 + rate * len(value) // 3)
    return value


def _linked(value: _T) -> _T:
    """A value of a kind that becomes part of another, and so may stay in memory."""
    global _unbilled
    _unbilled += _PART_WORK
    if _unbilled > _BILL_SIZE:
        _bill()
    return value


def _stored(value: _T) -> _T:
    """A list or a text that becomes part of another value, and so may stay in memory.

    It counts to any depth, or a list of two of the last could double for nothing.
    """
    global _last_stored
    if value is _last_stored:
        return value
    _last_stored = value
    global _unbilled
    if isinstance(value, tuple) and not (value and isinstance(value[0], _NESTED)):
        _unbilled += 8 + 2 * len(value)  # as `_weighed` would, without the calls
        if _unbilled > _BILL_SIZE:
            _bill()
        return value
    return _weighed(value, 2)


def _too_deep() -> RuleError:
    what = "Values are nested too deeply to compare, check or save"
    return RuleError(f"{what}; the limit is about 200.")
