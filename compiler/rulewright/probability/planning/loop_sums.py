"""Turns a loop that only adds things up into sums, which need not go through the items in order."""

from __future__ import annotations

from collections.abc import Sequence
from dataclasses import replace

from rulewright import model
from rulewright.model import INT, Expr, Function, Statement
from rulewright.probability.planning.pool_questions import is_sure
from rulewright.probability.planning.pool_uses import is_collection


def with_sums(body: Sequence[Statement]) -> list[Statement]:
    out: list[Statement] = []
    for statement in body:
        if isinstance(statement, model.For) and (sums := _as_sums(statement)):
            out += sums
        elif isinstance(statement, model.If):
            branches = [(test, with_sums(block)) for test, block in statement.branches]
            out.append(model.If(statement.span, branches, with_sums(statement.otherwise)))
        elif isinstance(statement, (model.For, model.While)):
            out.append(replace(statement, body=with_sums(statement.body)))
        else:
            out.append(statement)
    return out


def _as_sums(loop: model.For) -> list[Statement] | None:
    span, items = loop.span, loop.items
    if isinstance(items, model.Range) or not (shares := _shares(loop.body)):
        return None
    read = model.free_variables(*shares.values())
    if any(v in shares or (v is not loop.variable and is_collection(v.type)) for v in read):
        return None
    listed = model.Variable(span, "items", items.type)
    out: list[Statement] = [model.Let(span, listed, items)] if len(shares) > 1 else []
    for variable, share in shares.items():
        each = model.Local(span, listed.type, listed) if len(shares) > 1 else items
        amounts = model.Comprehension(
            span, model.INTS, [model.Clause(span, loop.variable, each)], share
        )
        total, added = (
            model.Local(span, INT, variable),
            model.Builtin(span, INT, Function.SUM, [amounts]),
        )
        out.append(model.Assign(span, total, model.Binary(span, INT, "+", total, added)))
    return out


def _shares(body: Sequence[Statement]) -> dict[model.Variable, Expr] | None:
    """What the statements add to each variable, unless they do anything else."""
    shares: dict[model.Variable, Expr] = {}
    for statement in body:
        if (more := _share(statement)) is None:
            return None
        for variable, share in more.items():
            before = shares.get(variable)
            shares[variable] = (
                model.Binary(share.span, INT, "+", before, share) if before else share
            )
    return shares


def _share(statement: Statement) -> dict[model.Variable, Expr] | None:
    span = statement.span
    match statement:
        case model.Step() | model.Say():
            return {}
        case model.Assign(
            target=model.Local(variable=total),
            value=model.Binary(
                operator="+" | "-" as sign, left=model.Local() as left, right=amount
            ),
        ) if left.variable is total and total.type is INT and is_sure(amount):
            return {total: amount if sign == "+" else model.Unary(span, INT, "-", amount)}
        case model.If() if all(is_sure(test) for test, _ in statement.branches):
            blocks = [
                shares for block in statement.blocks if (shares := _shares(block)) is not None
            ]
            if len(blocks) < len(statement.blocks):
                return None
            zero, chosen = model.Literal(span, INT, 0), {}
            for variable in {variable: None for block in blocks for variable in block}:
                share = blocks[-1].get(variable, zero)
                for (test, _), block in reversed([*zip(statement.branches, blocks, strict=False)]):
                    share = model.Conditional(span, INT, test, block.get(variable, zero), share)
                chosen[variable] = share
            return chosen
    return None
