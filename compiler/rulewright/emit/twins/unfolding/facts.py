"""What is known of values at one point of a twin, without running it."""

from __future__ import annotations

from collections.abc import Hashable, Sequence
from dataclasses import dataclass, field
from functools import lru_cache
from typing import Any

from rulewright import model
from rulewright.emit.speed.loops import indexed_by
from rulewright.emit.twins.dissolved import Loose, Parts
from rulewright.emit.twins.residue import ITEM, SAME, SORTED, Gathering, Raw
from rulewright.model import Expr, Function, Variable
from rulewright.model.building import local

# A value has met its conditions unless one of these is `_unchecked`. None if there is no telling.
Doubts = frozenset[Variable] | None
NO_DOUBTS: frozenset[Variable] = frozenset()

has_conditions = lru_cache(maxsize=256)(model.has_conditions)

_OPPOSITES = {"!=": "==", ">=": "<", "<=": ">"}


class Numbering:
    """Gives two expressions one number only if they have one value."""

    def __init__(self) -> None:
        self._numbers: dict[Hashable, int] = {}

    def equate(self, variable: Variable, value: Expr) -> None:
        self._numbers[variable] = self.of(value)

    def of(self, expr: Expr) -> int:
        return self._numbers.setdefault(self._shape(expr), len(self._numbers))

    def _shape(self, expr: Expr) -> Hashable:
        match expr:
            case model.Local(variable=variable) | Loose(items=model.Local(variable=variable)):
                return variable
            case model.Literal():
                return expr.value, expr.type
            case model.Label():
                return expr.value
            case model.ConstRef():
                return expr.const
            case model.Get():
                return expr.field, self.of(expr.owner)
            case model.Binary():
                return expr.operator, expr.type, self.of(expr.left), self.of(expr.right)
            case model.Builtin(function=Function.LEN):
                return expr.function, self.of(expr.arguments[0])
            case Raw(harmless=True):
                return expr.template, *map(self.of, expr.parts)
        return expr


@dataclass
class Facts:
    """No variable changes within one pass of a loop, so no fact is ever taken back."""

    numbering: Numbering
    _known: dict[tuple[str, int], Any] = field(default_factory=dict)

    def copy(self) -> Facts:
        return Facts(self.numbering, dict(self._known))

    @staticmethod
    def common(several: Sequence[Facts]) -> Facts:
        first, *others = several
        shared = first._known.items()
        kept = {key: fact for key, fact in shared if all(o._known.get(key) == fact for o in others)}
        return Facts(first.numbering, kept)

    def _recall(self, sort: str, expr: Expr) -> Any:
        return self._known.get((sort, self.numbering.of(expr)))

    def _note(self, sort: str, expr: Expr, fact: object) -> None:
        if fact is not None:
            self._known[sort, self.numbering.of(expr)] = fact

    def name(self, variable: Variable, value: Expr) -> None:
        """A variable is given its only value."""
        self.numbering.equate(variable, value)
        self.describe(local(variable), self.doubts(value), self.places(value), self.length(value))

    def describe(
        self, expr: Expr, doubts: Doubts, places: frozenset[int], length: int | None = None
    ) -> None:
        self._note("doubts", expr, doubts)
        self._note("places", expr, places or None)
        self._note("length", expr, length if length != self.numbering.of(expr) else None)

    def stand_in(self, expr: Expr) -> model.Local | None:
        """A variable that holds it already."""
        variable: Variable | None = self._recall("held", expr)
        return model.Local(expr.span, expr.type, variable) if variable else None

    def hold(self, expr: Expr, holder: Expr) -> None:
        if isinstance(holder, model.Local):
            self._note("held", expr, holder.variable)

    def assume(self, test: Expr, holds: bool) -> None:
        test, holds = _positive(test, holds)
        self._note("holds", test, holds)
        if isinstance(test, model.Binary) and test.operator == ("and" if holds else "or"):
            self.assume(test.left, holds)
            self.assume(test.right, holds)

    def verdict(self, test: Expr) -> bool | None:
        """What a test gives, if it has been made already on the way here."""
        test, holds = _positive(test, True)
        found = test.value if isinstance(test, model.Literal) else self._recall("holds", test)
        return None if found is None else found == holds

    def length(self, items: Expr) -> int:
        """The number of a list that is as long, and the same for all that are known to be."""
        if isinstance(items, Raw) and items.template in (SORTED, SAME):
            return self.length(items.parts[0])
        found: int | None = self._recall("length", items)
        return self.numbering.of(items) if found is None else found

    def places(self, expr: Expr) -> frozenset[int]:
        """The lengths of the lists of which it is a place, or holds only places."""
        found: frozenset[int] = self._recall("places", expr) or frozenset()
        match expr:
            case model.Range() if listed := indexed_by(expr):
                return found | {self.length(listed)}
            case Raw(template=template, parts=[items, *_]) if template in (ITEM, SORTED, SAME):
                return found | self.places(items)
            case model.Index(items=items) | model.ListOf(items=[items]):
                return found | self.places(items)
            case model.Convert(type=model.INT) if model.is_int(expr.value.type):
                return found | self.places(expr.value)
            case model.Binary(operator="+", type=model.ListType()):
                return found | (self.places(expr.left) & self.places(expr.right))
        return found

    def is_place(self, index: Expr, items: Expr) -> bool:
        if isinstance(index, model.Literal) and index.value == 0:
            count = model.Builtin(items.span, model.INT, Function.LEN, [items])
            if self.verdict(model.Binary(items.span, model.BOOL, ">", count, index)):
                return True
        return self.length(items) in self.places(index)

    def confirm_place(self, index: Expr, items: Expr) -> None:
        self._note("places", index, self.places(index) | {self.length(items)})

    def doubts(self, expr: Expr) -> Doubts:
        if not has_conditions(expr.type):
            return NO_DOUBTS
        doubts: Doubts = self._recall("doubts", expr)
        if doubts is None:
            doubts = self._inherited(expr)
        if doubts:
            doubts = frozenset(v for v in doubts if self._recall("doubts", local(v)) != NO_DOUBTS)
        return doubts

    def clear(self, expr: Expr) -> None:
        """It has just met its conditions."""
        self._note("doubts", expr, NO_DOUBTS)

    def _inherited(self, expr: Expr) -> Doubts:
        """What a checked value holds is checked too, and rules check what they give."""
        match expr:
            case model.Call(target=Gathering()):
                return None
            case model.Call() | model.Build() | model.EntryRef() | model.ConstRef():
                return NO_DOUBTS
            case model.Local() if isinstance(model.required(expr.type), model.Kind):
                return frozenset([expr.variable])
            case model.Get(owner=whole) if not expr.field.derived:
                return self.doubts(whole)
            case model.Index(items=whole) | model.Convert(value=whole):
                return self.doubts(whole)
            case Raw(template=template, parts=[whole, *_]) if template in (ITEM, SORTED, SAME):
                return self.doubts(whole)
            case model.ListOf():
                return self.doubts_of_all(expr.items)
            case model.Binary(operator="+"):
                return self.doubts_of_all([expr.left, expr.right])
            case model.Conditional():
                return self.doubts_of_all([expr.then, expr.otherwise])
            case Parts():
                return self.doubts_of_all([*filter(None, [expr.base]), *expr.fields.values()])
        return None

    def doubts_of_all(self, exprs: Sequence[Expr]) -> Doubts:
        return together([*map(self.doubts, exprs)])


def together(several: Sequence[Doubts]) -> Doubts:
    known = [each for each in several if each is not None]
    return NO_DOUBTS.union(*known) if len(known) == len(several) else None


def _positive(test: Expr, holds: bool) -> tuple[Expr, bool]:
    match test:
        case model.Unary(operator="not"):
            return _positive(test.operand, not holds)
        case model.Binary(operator=operator) if operator in _OPPOSITES:
            opposite = model.Binary(
                test.span, test.type, _OPPOSITES[operator], test.left, test.right
            )
            return opposite, not holds
    return test, holds
