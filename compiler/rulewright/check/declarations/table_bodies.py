"""Spells out what a table does as statements, so that later stages run it as they run a rule."""

from __future__ import annotations

from rulewright import model
from rulewright.check.scoping.scope import World
from rulewright.model import BOOL, Expr, Statement
from rulewright.runtime.trace import _spaced


def body_of(table: model.Table) -> list[Statement]:
    span, body = table.span, list[Statement]()
    first, *second = (model.Local(span, key.type, key) for key in table.keys)
    if dice := table.dice:
        total = model.Convert(dice.span, model.INT, model.Roll(dice.span, model.POOL, dice))
        step = model.Text(dice.span, model.TEXT, [f"Roll on {_spaced(table.name)}."])
        body.append(model.Step(dice.span, step))
        body.append(model.Let(dice.span, first.variable, total))
    for row in table.rows:
        result: list[Statement] = [model.Return(row.span, row.value)]
        if second and isinstance(row.value, model.ListOf):
            cells = zip(table.columns, row.value.items, strict=True)
            result = [
                _when(second[0], [key], [model.Return(cell.span, cell)]) for key, cell in cells
            ]
            result.append(_missing(table, "column", second[0]))
        if not row.keys:
            return body + result
        body.append(_when(first, row.keys, result))
    return [*body, _missing(table, "row", first)]


def call_tables_as_rules(world: World, ruleset: model.Ruleset) -> None:
    """Once purity is known. It leaves as tables only those that give a value for one key."""
    for table in ruleset.all(model.Table):
        if not table.pure or table.columns:
            table.rule = model.Rule(
                table.span,
                table.name,
                table.parameters,
                table.most_calls,
                result=table.result,
                body=table.body,
                pure=table.pure,
                table=table,
                origin=table.origin,
                private=table.private,
                broken=table.broken,
            )
    for call in world.table_calls:
        call.target = getattr(call.target, "rule", None) or call.target


def _when(value: Expr, keys: list[Expr], then: list[Statement]) -> Statement:
    tests = [_matches(value, key) for key in keys]
    while len(tests) > 1:  # in pairs, so that a long row of keys makes no deep expression
        pairs = zip(tests[::2], tests[1::2], strict=False)
        tests = [
            *(model.Binary(a.span, BOOL, "or", a, b) for a, b in pairs),
            *tests[len(tests) // 2 * 2 :],
        ]
    return model.If(keys[0].span, [(tests[0], then)], [])


def _matches(value: Expr, key: Expr) -> Expr:
    match key:
        case model.Literal(value=bool(holds)):
            return value if holds else model.Unary(key.span, BOOL, "not", value)
    return model.Binary(key.span, BOOL, "in" if isinstance(key, model.Range) else "==", value, key)


def _missing(table: model.Table, what: str, key: Expr) -> Statement:
    message = model.Text(table.span, model.TEXT, [f"{table.name} has no {what} for ", key, "."])
    return model.Require(table.span, None, model.Literal(table.span, BOOL, False), message)
