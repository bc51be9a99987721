"""What is worked out for a question, and how the answer is read off it."""

from __future__ import annotations

from collections.abc import Callable, Mapping, Sequence
from operator import attrgetter, eq, ge, gt, le, lt, ne
from typing import Any

from rulewright import model
from rulewright.load import Program
from rulewright.probability.ir.constants import as_plain_call
from rulewright.probability.ir.demand import ALL, TOTAL, Demand, by_cuts, of_parts, only

Bindings = Mapping[model.Variable, object]
_Read = Callable[[Any], object]

_COMPARISONS: dict[str, Callable[[Any, Any], object]] = {
    "==": eq, "!=": ne, "<": lt, "<=": le, ">": gt, ">=": ge,
}  # fmt: skip
_HIGHEST_FIRST_CAP = 64


class Subject:
    """Dice are rolled, a pool gives its total, and a record gives a tuple of its simple fields.

    Constant arguments go straight to their rule, and stored fields and a bound such as `>= 4` are
    read straight off its result, so that most questions need no code of their own.
    """

    def __init__(self, program: Program, expr: model.Expr) -> None:
        if expr.type is model.DICE:
            expr = model.Roll(expr.span, model.POOL, expr)
        self.whole = source = _as_total(expr)
        self.fields = _shown(expr.type) if isinstance(expr.type, model.Kind) else []
        self.cap = _cap(expr)  # on open-ended rolls, to try first
        self.demand: Demand = ALL  # on the origin's result
        self.read: _Read | None = None  # the answer, from the origin's result
        if any(field.derived for field in self.fields):
            source = self.value
        elif self.fields:
            self._read_fields(program)
        elif isinstance(source, model.Binary) and (test := _as_bound(source)):
            self.read, self.demand, source = (
                test,
                by_cuts(source.operator, source.right),
                source.left,
            )
        while isinstance(source, model.Get) and not source.field.derived:
            self._read_first(attrgetter(program.names.of(source.field)))
            self.demand, source = only(source.field, self.demand), source.owner
        self.origin: model.Rule | model.Expr = source
        self.arguments: Bindings | None = None  # of a rule
        if call := as_plain_call(program, source):
            self.origin, self.arguments = call

    def _read_fields(self, program: Program) -> None:
        pools = [field for field in self.fields if field.type is model.POOL]
        self.demand = of_parts({field: TOTAL if field in pools else ALL for field in self.fields})
        read = attrgetter(*[program.names.of(f) + ".total" * (f in pools) for f in self.fields])
        self.read = read if self.fields[1:] else lambda record: (read(record),)

    def _read_first(self, first: _Read) -> None:
        then = self.read
        self.read = (lambda result: then(first(result))) if then else first

    @property
    def value(self) -> model.Expr:
        """The answer as one expression: for a record, `[[r.a, r.b] for r in [whole]][0]`."""
        if not self.fields:
            return self.whole
        span, kind = self.whole.span, self.whole.type
        record, row = model.Variable(span, "record", kind), model.ListType(model.UNKNOWN)
        named = model.Local(span, kind, record)
        reads = [_as_total(model.Get(span, field.type, named, field)) for field in self.fields]
        clause = model.Clause(span, record, model.ListOf(span, model.ListType(kind), [self.whole]))
        rows = model.Comprehension(
            span, model.ListType(row), [clause], model.ListOf(span, row, reads)
        )
        return model.Index(span, row, rows, model.Literal(span, model.INT, 0))


def _as_bound(test: model.Binary) -> _Read | None:
    compare, bound = _COMPARISONS.get(test.operator), test.right
    if compare and isinstance(bound, model.Literal) and bound.type is test.left.type is model.INT:
        return lambda result: compare(result, bound.value)
    return None


def _shown(kind: model.Kind) -> list[model.Field]:
    fields = [
        f for f in kind.fields.values() if not (f.private or f.built_in) and _is_simple(f.type)
    ]
    return [kind.fields["name"], *fields] if kind.entries or not fields else fields


def _is_simple(type_: model.Type) -> bool:
    inner = model.required(type_)
    plain = inner in (model.NUMBER, model.BOOL, model.TEXT) or model.is_int(inner)
    return plain or isinstance(inner, model.Enum) or type_ is model.POOL


def _as_total(expr: model.Expr) -> model.Expr:
    return model.Convert(expr.span, model.INT, expr) if expr.type is model.POOL else expr


def _cap(expr: model.Expr) -> int | None:
    """Just past the bound, if the question is plainly one such as `ace() >= 4`."""
    sides: Sequence[model.Expr] = ()
    if isinstance(expr, model.Binary) and expr.type is model.BOOL:
        sides = expr.left, expr.right
    elif isinstance(expr, model.Builtin) and expr.function is model.Function.MIN:
        sides = expr.arguments
    for side in sides:
        bound = side.value if isinstance(side, model.Literal) else None
        if isinstance(bound, int) and 1 < bound < _HIGHEST_FIRST_CAP:
            return bound + 1
    return None
