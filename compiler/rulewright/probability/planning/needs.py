"""Passes a demand back through an expression, to the variables that it reads."""

from __future__ import annotations

from collections.abc import Iterable
from typing import assert_never

from rulewright import model
from rulewright.model import Expr, Function
from rulewright.probability.ir import field_demands
from rulewright.probability.ir.demand import (
    ALL,
    FOLDS,
    LENGTH,
    SHAPE,
    TOTAL,
    Demand,
    Fold,
    Live,
    Place,
    by_cuts,
    each_item,
    folds_of,
    in_any_order,
    join,
    join_all,
    of_items,
    of_stretch,
    only,
    part,
    to_rank,
    whole_if,
)
from rulewright.probability.ir.plans import Planning
from rulewright.probability.ir.routines import (
    HEAP,
    BeforeThrow,
    operands,
)
from rulewright.probability.planning.pool_questions import (
    KEEPS,
    asked_by,
    in_rising_order,
    is_count,
    known_early,
)
from rulewright.probability.rewriting.sureness import is_nonzero


class Needs:
    """An error is an outcome too, so whatever decides one is needed even for an unwanted value.

    `risks` counts the places seen so far that could raise one.
    """

    def __init__(self, planner: Planning) -> None:
        self.planner = planner
        self.live: Live = {}
        self.risks = 0
        self.before_throw: BeforeThrow = {}

    def need(self, expr: Expr, demand: Demand) -> None:
        expr = model.sealed(expr)
        match expr:
            case model.Local():
                self.live[expr.variable] = join(self.live.get(expr.variable), demand)
            case model.Literal() | model.Label() | model.EntryRef() | model.ConstRef():
                pass
            case model.Binary():
                self._binary(expr, demand)
            case model.Convert():
                self._convert(expr, demand)
            case model.Get(field=field) if field.derived:
                self._apply(field, [expr.owner], _without_cuts(expr.type, demand))
            case model.Get():
                self.need(expr.owner, only(expr.field, _without_cuts(expr.type, demand)))
            case model.Builtin():
                self._builtin(expr, demand)
            case model.Call():
                self._apply(expr.target, expr.arguments, _without_cuts(expr.type, demand))
            case model.Dice():
                if not is_count(expr.count):
                    self.risk(expr.count)
            case model.Unary() | model.Range() | model.Invalid():
                self.need_all(operands(expr), whole_if(demand))
            case model.Conditional():
                before = self.risks
                self.need_all((expr.then, expr.otherwise), demand)
                self.need(expr.test, self.matters(demand, before))
            case model.ListOf():
                self.need_all(expr.items, of_items(demand))
            case model.Comprehension():
                self._comprehension(expr, demand)
            case model.Index(index=model.Literal(value=int(place))) if place >= 0:
                self.risk()
                self.need(expr.items, only(Place(place), demand) or LENGTH)
            case model.Index():
                self.risk(expr.index)
                self.need(expr.items, each_item(demand))
            case model.Lookup():
                self.risk(expr.label)
            case model.Text():
                self._text(expr, demand)
            case model.Build():
                self._build(expr, demand)
            case model.Modified():
                self._modified(expr, demand)
            case model.Choose():
                self.risk(expr.options, expr.default)
                self.need_all(filter(None, [expr.by]), None)
            case model.Odds():
                self.risk()
                self.live.update(dict.fromkeys(model.free_variables(expr), ALL))
            case model.Roll():
                raise AssertionError("Lowering makes each roll a statement.")
            case _:
                assert_never(expr)

    def need_all(self, exprs: Iterable[Expr], demand: Demand) -> None:
        for expr in exprs:
            self.need(expr, demand)

    def risk(self, *deciders: Expr) -> None:
        self.risks += 1
        self.need_all(deciders, ALL)

    def matters(self, demand: Demand, risks_before: int) -> Demand:
        """The demand on a test that decides whether the code just seen is run."""
        return ALL if demand is not None or self.risks > risks_before else None

    def _text(self, expr: model.Text, demand: Demand) -> None:
        for hole in expr.parts:
            if not isinstance(hole, str):
                shown, kind = ALL, model.innermost(hole.type)
                if isinstance(kind, model.Kind):
                    shown = field_demands.within(hole.type, only(kind.fields["name"]))
                shown = TOTAL if hole.type is model.POOL else shown
                self.need(hole, None if demand is None else shown)

    def _apply(
        self, target: model.Rule | model.Table | model.Field, given: list[Expr], demand: Demand
    ) -> None:
        summary = self.planner.summary(target, demand)
        self.risks += summary.risky
        for argument, wanted in zip(given, summary.demands, strict=True):
            self.need(argument, wanted)

    def _comprehension(self, expr: model.Comprehension, demand: Demand) -> None:
        """Its order matters too if it can fail, since the first error is the one that counts."""
        before = self.risks
        self.need(expr.item, of_items(demand))
        for clause in reversed(expr.clauses):
            wanted = self.matters(demand, before)
            if clause.variable is None:
                self.need(clause.value, wanted)
                continue
            ordered = folds_of(demand) is None or self.risks > before
            items = (each_item if ordered else in_any_order)(self.live.pop(clause.variable, None))
            self.need(clause.value, items if wanted else None)

    def _binary(self, expr: model.Binary, demand: Demand) -> None:
        sides, before = (expr.left, expr.right), self.risks
        if expr.operator in ("and", "or", "otherwise"):
            self.need(expr.right, demand)
            left = self.matters(demand, before)
            if left and expr.operator == "otherwise":
                left = join(demand, SHAPE)
            self.need(expr.left, left)
        elif expr.operator == "/" and not is_nonzero(expr.right):
            self.risk(*sides)
        elif isinstance(expr.type, model.ListType):
            self.need_all(sides, of_stretch(demand))
        elif model.NONE in (expr.left.type, expr.right.type):
            self.need_all(sides, None if demand is None else SHAPE)
        elif expr.operator == "in":
            self.need(expr.left, whole_if(demand))
            self.need(expr.right, only(Fold.BAG, whole_if(demand)))
        elif demand is not None and expr.left.type is model.INT:
            self.need(expr.left, by_cuts(expr.operator, expr.right))
            self.need(expr.right, ALL)
        else:
            self.need_all(sides, whole_if(demand))

    def _convert(self, expr: model.Convert, demand: Demand) -> None:
        if isinstance(expr.value.type, model.OptionalType):
            self.need(expr.value, join(demand, SHAPE))
        elif expr.value.type is model.POOL:
            self.need(expr.value, None if demand is None else TOTAL)
        elif isinstance(expr.type, model.IntRange):
            self.risk(expr.value)
        else:
            self.need(expr.value, whole_if(demand))

    def _builtin(self, expr: model.Builtin, demand: Demand) -> None:
        function, (first, *others) = expr.function, expr.arguments
        if first.type is HEAP:
            self.need(first, demand)
        elif function in FOLDS and isinstance(first.type, model.ListType):
            may_fail = function in (Function.MIN, Function.MAX)  # on an empty list
            self.risks += may_fail
            items = to_rank(demand) if may_fail else whole_if(demand)
            self.need(first, only(FOLDS[function], items) or (LENGTH if may_fail else None))
        elif function in (Function.MIN, Function.MAX):
            self.need_all(expr.arguments, to_rank(demand))
        elif function is Function.SORTED:
            self._sorted(first, others, demand)
        else:
            for name, each in zip(function.parameters, expr.arguments, strict=False):
                if each.type is model.POOL:
                    self.risks += name in function.fails_on
                    self.need(each, known_early(asked_by(expr, demand), each, self.before_throw))
                elif name in function.fails_on and not (function in KEEPS and is_count(each)):
                    self.risk(each)
                else:
                    self.need(each, whole_if(demand))

    def _sorted(self, items: Expr, by: list[Expr], demand: Demand) -> None:
        is_faces = isinstance(items, model.Builtin) and items.function is Function.FACES
        if by and _is_negated(by[0], items):
            self.need(items, in_any_order(ALL) if folds_of(demand) is None else demand)
        elif by:
            self.risk()
            self.need(items, each_item(of_items(demand)))
            self.need(by[0], whole_if(demand) or LENGTH)
        elif is_faces and (asked := in_rising_order(demand)):
            self.need_all(operands(items), asked)
        else:
            self.need(items, in_any_order(ALL) if folds_of(demand) is None else demand)

    def _build(self, expr: model.Build, demand: Demand) -> None:
        kind = expr.kind
        checked = join(field_demands.to_verify(kind), field_demands.to_resolve(kind))
        defaults = (field.value for field in kind.stored if field not in expr.values)
        plain = all(isinstance(each, model.Literal | model.Label) for each in defaults)
        self.risks += checked is not None or bool(expr.uses) or not plain
        for use in expr.uses:
            self.risk(*use.arguments.values())
        demand = field_demands.with_inputs(kind, join(demand, checked))
        for field, value in expr.values.items():
            self.need(value, ALL if field.built_in and expr.uses else part(demand, field))

    def _modified(self, expr: model.Modified, demand: Demand) -> None:
        kind = expr.use.modifier.kind
        self.need_all(expr.use.arguments.values(), ALL)
        if expr.operator == "has":
            self.need(expr.owner, None if demand is None else field_demands.modifiers_of(kind))
            return
        self.risk()
        checked = [
            field_demands.to_verify(kind),
            field_demands.to_resolve(kind),
            only(kind.fields["name"]),
        ]
        self.need(expr.owner, join_all([demand, field_demands.modifiers_of(kind), *checked]))


def _is_negated(keys: Expr, items: Expr) -> bool:
    """Whether the keys are `[-x for x in items]`, so that no tie tells of the items' order."""
    match keys, items:
        case model.Comprehension(
            clauses=[model.Clause(value=model.Local() as source) as clause],
            item=model.Unary(operator="-", operand=model.Local() as item),
        ), model.Local():
            return source.variable is items.variable and item.variable is clause.variable
    return False


def _without_cuts(type_: model.Type, demand: Demand) -> Demand:
    """Where they would only make for more plans and summaries."""
    return whole_if(demand) if type_ is model.INT else demand
