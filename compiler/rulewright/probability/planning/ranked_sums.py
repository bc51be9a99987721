"""Recognises a sum of a list's items at some indexes, which is how the best few are kept."""

from __future__ import annotations

from dataclasses import replace

from rulewright import model
from rulewright.model import Code, Expr, Function
from rulewright.probability.rewriting.sureness import is_sure


def summed_at(code: Code | None) -> tuple[list[model.Local], Expr] | None:
    """Each use of the one list in it, and a list of the indexes."""
    match code:
        case model.Builtin(
            function=Function.SUM,
            type=model.INT,
            arguments=[
                model.Comprehension(
                    clauses=[model.Clause(value=model.Range())],
                    item=model.Index(items=model.Local() as items, index=index),
                ) as each
            ],
        ) if is_sure(index):
            return [items], replace(each, item=index)
        case model.Binary(operator="+", type=model.INT):
            terms = model.joined_by("+", code)
            reads = [each for each in terms if isinstance(each, model.Index)]
            uses = [each.items for each in reads if isinstance(each.items, model.Local)]
            indexes = model.ListOf(code.span, model.INTS, [each.index for each in reads])
            is_one_list = len(uses) == len(terms) and len({e.variable for e in uses}) == 1
            return (uses, indexes) if is_one_list and is_sure(indexes) else None
    return None
