"""A question, and the two sets of them."""

from collections.abc import Callable
from pathlib import Path
from typing import NamedTuple

from icepool import Die

from rulewright.disk import Disk, compile_on_disk
from rulewright.pipeline import Compiled

COOKBOOK = Path(__file__).resolve().parents[2] / "examples" / "cookbook"

Answer = Callable[[], Die]


class Question(NamedTuple):
    ruleset: str  # its name, or the game that its own rules are credited to
    expression: str
    with_icepool: Answer
    rules: str | None = None  # None for a file of the cookbook
    is_slow: bool = False  # over a second, so the tests leave it out

    @property
    def title(self) -> str:
        return f"{self.ruleset}: {self.expression}"

    def compiled(self) -> Compiled:
        if self.rules is None:
            return compile_on_disk(str(COOKBOOK / f"{self.ruleset}.rules"))
        path = "further.rules"
        return compile_on_disk(path, Disk({path: f'ruleset further "Further"\n{self.rules}'}))


SETS: dict[str, list[Question]] = {"cookbook": [], "further": []}


def asks(ruleset: str, expression: str) -> Callable[[Answer], None]:
    return lambda answer: SETS["cookbook"].append(Question(ruleset, expression, answer))


def asks_of_rules(
    game: str, expression: str, rules: str, is_slow: bool = False
) -> Callable[[Answer], None]:
    return lambda answer: SETS["further"].append(Question(game, expression, answer, rules, is_slow))
