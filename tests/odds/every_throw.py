"""The oracle: plays a generated module once for every way that its dice can fall."""

from collections import Counter
from fractions import Fraction
from math import prod


class TooManyThrows(Exception):
    pass


class _TooLong(Exception):
    pass


class _Throws:
    """Stands in for a random generator. Its path is each face so far, and that die's sides."""

    def __init__(self, path, longest):
        self.path, self.place, self.longest = path, 0, longest

    def randint(self, low, high):
        if self.place == self.longest:
            raise _TooLong
        if self.place == len(self.path):
            self.path.append([low, high])
        self.place += 1
        return self.path[self.place - 1][0]


def every_throw(module, play, most=100_000, choices=None, longest=None):
    """The chance of each result of `play(table)`, and of each error's message.

    A play that throws more dice than the `longest` is left out.
    """

    def choose(choice):
        return (choices or {}).get(choice.name, choice.default)

    outcomes, failures, path = Counter(), Counter(), []
    for _ in range(most):
        try:
            tally, result = outcomes, play(module.Table(rng=_Throws(path, longest), choose=choose))
        except module.RuleError as error:
            tally, result = failures, str(error)
        except _TooLong:
            tally, result = Counter(), None
        tally[result] += Fraction(1, prod(sides for _, sides in path))
        while path and path[-1][0] == path[-1][1]:
            path.pop()
        if not path:
            return dict(outcomes), dict(failures)
        path[-1][0] += 1
    raise TooManyThrows
