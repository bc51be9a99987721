"""A second form of a rule, for a table where nobody listens: the same meaning, in less time.

`plan` picks the calls to write in place, `unfolding` leaves a `residue` of the rule, `tidying`
shortens that, and `printing` writes it with the emitter's own expressions.
"""

from rulewright import model


class TwinStock:
    """The twins of one module, so far. Another process can load them without writing them."""

    def __init__(self) -> None:
        self.named: dict[model.Rule, str] = {}
        self.taken: set[str] = set()  # the names of their helpers too
        self.sources: list[str] = []
