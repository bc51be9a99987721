"""Makes each rewriting in turn, since one may bring out what the next looks for."""

from __future__ import annotations

from rulewright import model
from rulewright.model import Statement
from rulewright.model.building import in_each_block
from rulewright.probability.ir.routines import Randomness
from rulewright.probability.rewriting.counting import with_counts
from rulewright.probability.rewriting.loop_folds import with_folds
from rulewright.probability.rewriting.readings import with_readings
from rulewright.probability.rewriting.running_totals import with_running_totals
from rulewright.probability.rewriting.work_lists import with_late_throws


def rewritten(body: list[Statement], is_random: Randomness, for_heaps: bool) -> list[Statement]:
    """One walk shows which of them have anything to look for, as each would walk every block."""
    inside = [*model.walk(*body)]
    sorts = {*map(type, inside)}
    has_pools = model.POOL in [each.type for each in inside if isinstance(each, model.Expr)]

    def rewrite(block: list[Statement]) -> list[Statement]:
        block = with_folds(with_late_throws(block), is_random, as_calls=for_heaps)
        if model.While in sorts:
            block = with_running_totals(block, is_random)
        if has_pools:
            block = with_counts(block)
        return with_readings(block) if has_pools and model.Call in sorts else block

    return in_each_block(body, rewrite)
