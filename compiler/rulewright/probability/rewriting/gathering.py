"""Recognises a statement that takes one more value into a variable."""

from __future__ import annotations

from dataclasses import replace
from enum import Enum, auto
from typing import NamedTuple

from rulewright import model
from rulewright.model import INT, Expr, Function, Variable
from rulewright.model.building import local


class Way(Enum):
    ADD = auto()
    MAX = auto()
    MIN = auto()
    SET = auto()  # to a literal
    JOIN = auto()  # a list


class Gathering(NamedTuple):
    variable: Variable
    way: Way
    value: Expr
    field: model.Field | None = None  # of the variable, to which it adds

    def adding(self, more: Expr) -> model.Assign:
        """A statement that adds something else to the same place."""
        value = model.Binary(more.span, self._place().type, "+", self._place(), more)
        return model.Assign(more.span, self._place(), value)

    def _place(self) -> Expr:
        whole = local(self.variable)
        return model.Get(whole.span, INT, whole, self.field) if self.field else whole

    def commutes_with(self, other: Gathering) -> bool:
        if self.way is other.way is Way.SET:
            return bool(vars(self.value)["value"] == vars(other.value)["value"])
        return self.way is other.way is not Way.JOIN


def gathering_of(statement: model.Code) -> Gathering | None:
    match statement:
        case model.Assign(target=model.Local(variable=variable), value=value):
            return _of_assignment(variable, value)
        case model.Assign(
            target=model.Get(owner=model.Local(variable=variable), field=field),
            value=model.Binary(operator="+" | "-", left=model.Get() as read) as change,
        ) if read.field is field and model.is_local(read.owner, variable):
            if field.type is INT and field.floor is None and model.is_simple(field.kind):
                return Gathering(variable, Way.ADD, _amount(change), field)
        case model.If(
            branches=[
                (model.Binary(operator="<" | "<=" | ">" | ">=") as test, [model.Assign() as only])
            ],
            otherwise=[],
        ) if isinstance(only.target, model.Local) and only.target.type is INT:
            variable = only.target.variable  # as in `if face > best { best = face }`
            greater, less = (test.left, test.right)[:: 1 if ">" in test.operator else -1]
            for way, old, new in (Way.MAX, less, greater), (Way.MIN, greater, less):
                if (
                    model.is_local(old, variable)
                    and isinstance(new, model.Local)
                    and model.is_local(only.value, new.variable)
                ):
                    return Gathering(variable, way, new)
    return None


def _of_assignment(variable: Variable, value: Expr) -> Gathering | None:
    match value:
        case model.Literal():
            return Gathering(variable, Way.SET, value)
        case model.Binary(operator="+", type=model.ListType()) if model.is_local(
            value.left, variable
        ):
            return Gathering(variable, Way.JOIN, written_out(value.right))
        case _ if variable.type is not INT:
            return None
        case model.Binary(operator="+" | "-") if model.is_local(value.left, variable):
            return Gathering(variable, Way.ADD, _amount(value))
        case model.Builtin(function=Function.MAX | Function.MIN, arguments=[first, second]):
            way = Way.MAX if value.function is Function.MAX else Way.MIN
            for old, new in (first, second), (second, first):
                if model.is_local(old, variable):
                    return Gathering(variable, way, new)
    return None


def written_out(items: Expr) -> Expr:
    """The checker converts `[thrown]` to a list of totals by a comprehension over it."""
    match items:
        case model.Comprehension(
            clauses=[model.Clause(value=model.ListOf(items=[only])) as clause],
            item=model.Convert() as item,
        ) if clause.variable and model.is_local(item.value, clause.variable):
            return model.ListOf(items.span, items.type, [replace(item, value=only)])
    return items


def _amount(change: model.Binary) -> Expr:
    is_added = change.operator == "+"
    return change.right if is_added else model.Unary(change.span, INT, "-", change.right)
