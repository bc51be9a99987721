"""What the tests give to workers, which have to be able to import it."""

import os

from rulewright.runtime import Table


def pid(_):
    return os.getpid()


def rolled(program, expr, seed):
    return program.evaluate(expr, None, Table(seed=seed)), os.getpid()


def dying_at_two(parent, number):
    if number == 2 and os.getpid() != parent:
        os._exit(1)
    return number
