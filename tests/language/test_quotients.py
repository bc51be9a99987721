"""An int is compared with a quotient without making the fraction."""

import operator
from fractions import Fraction
from itertools import product

from support import compiled

TESTS = {"<": operator.lt, "<=": operator.le, "==": operator.eq, "!=": operator.ne}


def test_either_side_may_be_the_quotient():
    forms = [f"a - 1 {sign} (b + 1) / 3, b / 2 {sign} -a, not (a {sign} b / -2)" for sign in TESTS]
    game = compiled(f"rule tests(a: int, b: int) -> [bool] {{ return [{', '.join(forms)}] }}")
    for a, b in product(range(-4, 5), range(-9, 10)):
        expected = [
            answer
            for test in TESTS.values()
            for answer in (
                test(a - 1, Fraction(b + 1, 3)),
                test(Fraction(b, 2), -a),
                not test(a, Fraction(b, -2)),
            )
        ]
        assert list(game.program.module.tests(a, b)) == expected
