"""A question, and the list of them all."""

from collections.abc import Callable
from typing import NamedTuple

from icepool import Die


class Question(NamedTuple):
    ruleset: str
    expression: str
    with_icepool: Callable[[], Die]


QUESTIONS: list[Question] = []


def asks(ruleset: str, expression: str) -> Callable[[Callable[[], Die]], None]:
    return lambda answer: QUESTIONS.append(Question(ruleset, expression, answer))
