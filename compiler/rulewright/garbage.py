"""Python's garbage collector, set for a process that is ours alone."""

import gc


def collect_seldom() -> None:
    """Nearly all that a compiler allocates stays in use, so collecting often is wasted work."""
    gc.set_threshold(200_000, 20, 20)
