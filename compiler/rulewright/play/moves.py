"""What the people at the table do. A fight is its start and a list of these."""

from __future__ import annotations

from typing import NamedTuple


class Answer(NamedTuple):
    choice: str
    place: int
    label: str  # so that a record that no longer fits its rules is noticed


class Throw(NamedTuple):
    faces: list[int] | None  # None leaves these dice to the seed


class Always(NamedTuple):
    """A standing answer, which also answers the question at hand if it fits."""

    choice: str
    by: str
    label: str | None  # None for whatever is suggested


class Ask(NamedTuple):
    """Turns on a choice that goes unasked, and ends any standing answer to it."""

    choice: str
    by: str | None  # None for everyone


class Correction(NamedTuple):
    name: str
    words: str
    pause: int  # how many pauses come before the one at which it is made


class Handover(NamedTuple):
    """From here on, these sides play themselves and the dice are thrown this way."""

    auto: list[str]
    own_dice: bool


Move = Answer | Throw | Always | Ask | Correction | Handover
