"""Makes each rewriting in turn, since one may bring out what the next looks for."""

from __future__ import annotations

from rulewright.model import Statement
from rulewright.model.building import in_each_block
from rulewright.probability.ir.routines import Randomness
from rulewright.probability.rewriting.counting import with_counts
from rulewright.probability.rewriting.loop_folds import with_folds
from rulewright.probability.rewriting.readings import with_readings
from rulewright.probability.rewriting.running_totals import with_running_totals
from rulewright.probability.rewriting.work_lists import with_late_throws


def rewritten(body: list[Statement], is_random: Randomness, for_heaps: bool) -> list[Statement]:
    def rewrite(block: list[Statement]) -> list[Statement]:
        block = with_folds(with_late_throws(block), is_random, as_calls=for_heaps)
        return with_readings(with_counts(with_running_totals(block, is_random)))

    return in_each_block(body, rewrite)
