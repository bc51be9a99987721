"""Where the code that is being worked out is reached. Elsewhere its values mean nothing."""

from __future__ import annotations

from collections.abc import Callable, Iterable, Iterator
from typing import Any, NoReturn

from rulewright.probability.diagrams.compounds import Entry
from rulewright.probability.diagrams.diagram import Diagram, Flat, leaves_of
from rulewright.probability.diagrams.list_reading import FAILED, without_failures
from rulewright.probability.diagrams.space import Space, Unsuited
from rulewright.runtime import RuleError

NOTHING: Any = object()  # what comes of code that no throw gets to the end of


class Ends(Exception):
    """No throw goes on from here: all have returned or left the loop, or none came this way."""


class Guards:
    def __init__(self, space: Space) -> None:
        self._space = space
        self.tests: list[Flat] = []  # that all hold
        self.exits: list[Flat] = []  # of which none does: where a rule or a loop has been left
        self.item: object = None  # that a loop has come to

    @property
    def cause(self) -> Flat:
        """Of a roll that is made here."""
        if type(self.item) is Diagram and len(self.item.levels) == 1:
            return self.item
        return self.tests[-1] if self.tests else True

    def going_through(self, entries: Iterable[Entry]) -> Iterator[Entry]:
        outer = self.item
        try:
            for entry in entries:
                self.item = entry[0] if type(entry[0]) is Diagram else outer
                yield entry
        finally:
            self.item = outer

    def under(self, test: Flat, work: Callable[..., Any], *given: object) -> Any:
        if type(test) is not Diagram:
            return work(*given) if test else NOTHING
        self.tests.append(test)
        try:
            return work(*given)
        except Ends:
            return NOTHING
        finally:
            self.tests.pop()

    def where(self, tests: Iterable[Flat], exits: Iterable[Flat] = ()) -> Flat:
        rows = [(each, True) for each in tests] + [(each, False) for each in exits]
        return self._space.folded(lambda held, test, way: held and bool(test) is way, True, rows)

    def is_reached(self, test: Flat = True) -> bool:
        """Whether any throw gets here with this test holding. Often fewer guards say no."""
        for tests, exits in ([test], []), ([test, *self.tests], self.exits):
            if not any(held for held, _ in self._space.weights(self.where(tests, exits))):
                return False
        return True

    def fail(self) -> NoReturn:
        raise Unsuited if self.is_reached() else Ends

    def sound(self, value: Flat) -> Flat:
        """With another value in place of each failure, if no throw comes to one."""
        good = [each for each in leaves_of(value) if each is not FAILED]
        if len(good) == len(leaves_of(value)):
            return value
        if self.is_reached(self._space.apply(lambda each: each is FAILED, value)):
            raise Unsuited  # a plan finds the chance of each error
        if not good:
            raise Ends
        return without_failures(self._space, value)

    def tried(self, function: Callable[..., object], *operands: Flat) -> Flat:
        def attempt(*given: object) -> object:
            try:
                return function(*given)
            except RuleError:
                return FAILED

        return self.sound(self._space.apply(attempt, *operands))
