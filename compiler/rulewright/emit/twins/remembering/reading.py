"""Finds all that a rule can read of its arguments, through the rules and handlers that it calls."""

from __future__ import annotations

from collections import defaultdict
from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass, field
from enum import Enum, IntEnum, auto
from typing import NamedTuple, assert_never

from rulewright import model
from rulewright.emit.twins.dissolved import can_wait
from rulewright.emit.twins.residue import operands
from rulewright.model import Expr, Field, Function, Statement, Variable

_DEEPEST = 3  # fields within fields, beyond which a value is taken whole
_FROM_BELOW = {">": 0, "<=": 0, ">=": -1, "<": -1}  # each test as one of `>`


class Need(Enum):
    """Of a value, or of each in a list. An int stands for whether the value is above it."""

    SHAPE = auto()  # whether it is there, and how long
    WHOLE = auto()
    MODIFIERS = auto()
    CHECKED = auto()  # whether it has yet to meet its conditions
    REWORKED = auto()  # all that conditions and defaults read, as a copy runs them again


class Acting(IntEnum):
    """Whether it rolls, chooses or shows."""

    NEVER = auto()
    BY_HANDLERS = auto()  # which its arguments may well not have
    ITSELF = auto()


class Path(NamedTuple):
    """A part of an argument. The items of a list have the list's own path."""

    root: Variable
    fields: tuple[Field, ...] = ()


# What a value may hold: each path, or a changed copy of it, with the fields that lead to it there.
Flow = frozenset[tuple[tuple[Field, ...], Path]]
_NOTHING: Flow = frozenset()


@dataclass
class Reading:
    needs: set[tuple[Path, Need | int]] = field(default_factory=set)
    result: Flow = _NOTHING
    values: dict[Variable, Flow] = field(default_factory=lambda: defaultdict(frozenset))
    acting: Acting = Acting.NEVER


Readable = model.Rule | model.Event | Field


def body_of(readable: Readable) -> list[Statement]:
    if isinstance(readable, model.Event):
        return [statement for handler in readable.handlers for statement in handler.body]
    if isinstance(readable, Field):
        return [model.Return(readable.span, readable.value)]
    return readable.body


def holds_kinds(type_: model.Type) -> bool:
    return isinstance(model.innermost(type_), model.Kind)


class Readings(dict[Readable, Reading]):
    def __missing__(self, readable: Readable) -> Reading:
        self[readable] = Reading(acting=Acting.ITSELF)  # if it should come to call itself
        self[readable] = _Reader(self).read(readable)
        return self[readable]


class _Reader:
    """A variable may hold whatever is assigned to it anywhere, so order does not matter."""

    def __init__(self, readings: Readings) -> None:
        self._readings = readings
        self._found = Reading()
        self._values = self._found.values
        self._aliases: dict[Variable, Variable] = {}  # a handler's parameters are its event's
        self._has_grown = True

    def read(self, readable: Readable) -> Reading:
        found, body = self._found, body_of(readable)
        roots = [readable.kind.self] if isinstance(readable, Field) else [*readable.parameters]
        for handler in readable.handlers if isinstance(readable, model.Event) else ():
            roots.append(handler.modifier.kind.self)
            self._aliases.update(zip(handler.parameters, handler.event.parameters, strict=True))
        for root in roots:
            if holds_kinds(root.type):
                self._values[root] = frozenset([((), Path(root))])
        while self._has_grown:
            self._has_grown = False
            self._block(body)
        if isinstance(readable, model.Event):
            found.acting = min(found.acting, Acting.BY_HANDLERS)
        return found

    def _need(self, flow: Flow, need: Need | int) -> None:
        """Some needs are of all that a value holds, and the rest only of the value itself."""
        is_deep = need in (Need.WHOLE, Need.CHECKED)
        self._found.needs.update((path, need) for inside, path in flow if is_deep or not inside)

    def _acts(self, acting: Acting = Acting.ITSELF) -> None:
        self._found.acting = max(self._found.acting, acting)

    def _block(self, body: Sequence[Statement]) -> None:
        for statement in body:
            self._statement(statement)

    def _statement(self, statement: Statement) -> None:
        statement = model.sealed(statement)
        match statement:
            case model.Step() | model.Say() | model.Break():
                pass
            case model.Show():
                self._acts()
            case model.Let():
                self._values[statement.variable] |= self._value(statement.value)
            case model.Assign():
                self._store(statement.target, self._value(statement.value))
            case model.If():
                self._whole(test for test, _ in statement.branches)
                for inner in statement.blocks:
                    self._block(inner)
            case model.For():
                self._values[statement.variable] |= self._value(statement.items)
                self._block(statement.body)
            case model.While():
                self._value(statement.test)
                self._block(statement.body)
            case model.Return(value=value):
                self._found.result |= (flow := self._value(value) if value else _NOTHING)
                self._need(flow, Need.CHECKED)
            case model.Trigger():
                self._trigger(statement)
            case model.Require(test=value) | model.Evaluate(value=value):
                self._value(value)  # a failure is never remembered, so its message is no matter
            case model.Change() | model.Script() | model.Expect() | model.ExpectError():
                raise AssertionError("No rule has these.")
            case _:
                assert_never(statement)

    def _store(self, target: Expr, flow: Flow) -> None:
        match target:
            case model.Get(owner=owner, field=assigned):
                self._need(self._value(owner), Need.SHAPE if can_wait(assigned) else Need.REWORKED)
                self._store(owner, self._put(assigned, flow))
            case model.Index(items=items):
                self._value(target)
                self._store(items, flow)
            case model.Convert():
                self._store(target.value, flow)
            case _:
                assert isinstance(target, model.Local)
                variable = self._aliases.get(target.variable, target.variable)
                self._has_grown |= not flow <= self._values[variable]
                self._values[variable] |= flow

    def _put(self, holder: Field, flow: Flow) -> Flow:
        """What a value holds by way of one field."""
        room = _DEEPEST if can_wait(holder) else 0
        followed = frozenset((inside, path) for inside, path in flow if len(inside) < room)
        self._need(flow - followed, Need.WHOLE)
        return frozenset(((holder, *inside), path) for inside, path in followed)

    def _get(self, flow: Flow, read: Field) -> Flow:
        if read.built_in and isinstance(read.type, model.ListType):
            self._need(flow, Need.MODIFIERS)
            return _NOTHING
        found = set()
        for inside, path in flow:
            if inside[:1] == (read,):
                found.add((inside[1:], path))
            elif not inside and len(path.fields) == _DEEPEST:
                self._found.needs.add((path, Need.WHOLE))
            elif not inside:
                found.add(((), part := Path(path.root, (*path.fields, read))))
                self._found.needs.add((part, Need.SHAPE))
        return frozenset(found)

    def _trigger(self, trigger: model.Trigger) -> None:
        given: dict[Variable, Flow] = defaultdict(frozenset)
        for owner in trigger.owners:
            self._need(flow := self._value(owner), Need.MODIFIERS)
            if isinstance(kind := model.innermost(owner.type), model.Kind):
                given[kind.self] |= flow
        pairs = [*zip(trigger.event.parameters, trigger.arguments, strict=True)]
        given.update((parameter, self._value(argument)) for parameter, argument in pairs)
        reading = self._called(trigger.event, given)
        for parameter, argument in pairs:
            if parameter.mutable:
                self._store(argument, self._translated(reading.values[parameter], given))

    def _called(self, readable: Readable, given: Mapping[Variable, Flow]) -> Reading:
        reading = self._readings[readable]
        self._acts(reading.acting)
        for path, need in reading.needs:
            self._need(self._followed(path, given), need)
        return reading

    def _followed(self, path: Path, given: Mapping[Variable, Flow]) -> Flow:
        flow = given.get(path.root, _NOTHING)
        for each in path.fields:
            flow = flow and self._get(flow, each)
        return flow

    def _translated(self, flow: Flow, given: Mapping[Variable, Flow]) -> Flow:
        """From the terms of what is called into this rule's own."""
        found = _NOTHING
        for inside, path in flow:
            part = self._followed(path, given)
            for holder in reversed(inside):
                part = self._put(holder, part)
            found |= part
        return found

    def _whole(self, exprs: Iterable[Expr | None]) -> Flow:
        """What is whole in the key needs no more following."""
        for expr in filter(None, exprs):
            self._need(self._value(expr), Need.WHOLE)
        return _NOTHING

    def _any(self, *exprs: Expr) -> Flow:
        return _NOTHING.union(*map(self._value, exprs))

    def _value(self, expr: Expr) -> Flow:
        expr = model.sealed(expr)
        match expr:
            case model.Local(variable=variable):
                return self._values[self._aliases.get(variable, variable)]
            case model.Literal() | model.Label() | model.EntryRef() | model.ConstRef():
                return _NOTHING
            case model.Text() | model.Dice() | model.Lookup() | model.Range() | model.Unary():
                return self._whole(operands(expr))
            case model.Roll() | model.Odds() | model.Invalid():
                self._acts()
                return _NOTHING
            case model.Choose():
                self._acts()
                self._any(*filter(None, [expr.by]))
                return self._whole([expr.options, expr.default])
            case model.Get():
                return self._field(expr)
            case model.Index() | model.ListOf() | model.Conditional() | model.Convert():
                return self._any(*operands(expr))
            case model.Comprehension():
                for clause in expr.clauses:
                    flow = self._value(clause.value)
                    if clause.variable:
                        self._values[clause.variable] |= flow
                return self._value(expr.item)
            case model.Binary():
                return self._binary(expr)
            case model.Builtin():
                return self._builtin(expr)
            case model.Call(target=model.Rule() as rule):
                given = dict(zip(rule.parameters, map(self._value, expr.arguments), strict=True))
                return self._translated(self._called(rule, given).result, given)
            case model.Call():
                return self._whole(expr.arguments)
            case model.Build():
                self._whole(each for use in expr.uses for each in use.arguments.values())
                parts = (self._put(f, self._value(value)) for f, value in expr.values.items())
                self._need(flow := _NOTHING.union(*parts), Need.CHECKED)
                return flow
            case model.Modified():
                self._whole(expr.use.arguments.values())
                self._need(flow := self._value(expr.owner), Need.MODIFIERS)
                if expr.operator == "has":
                    return _NOTHING
                self._need(flow, Need.REWORKED)
                return flow
            case _:
                assert_never(expr)

    def _field(self, read: model.Get, need: Need | int = Need.WHOLE) -> Flow:
        """The need is for a field that holds no kinds."""
        owner = self._value(read.owner)
        if read.field.derived:
            given = {read.field.kind.self: owner}
            return self._translated(self._called(read.field, given).result, given)
        flow = self._get(owner, read.field)
        if holds_kinds(read.type):
            return flow
        self._need(flow, need)
        return _NOTHING

    def _binary(self, expr: model.Binary) -> Flow:
        match expr.operator, expr.left, expr.right:
            case sign, model.Get() as read, model.Literal(value=int(bound)) if sign in _FROM_BELOW:
                return self._field(read, bound + _FROM_BELOW[sign])
            case "+" | "otherwise", left, right:
                return self._any(left, right)
            case "==" | "!=", left, model.Literal(value=None):
                self._value(left)
                return _NOTHING
        return self._whole([expr.left, expr.right])

    def _builtin(self, expr: model.Builtin) -> Flow:
        if expr.function.random or expr.function is Function.BOARD:
            self._acts()
        match expr.function, expr.arguments:
            case Function.LEN, [items]:
                self._value(items)
                return _NOTHING
            case Function.SORTED, [items, keys]:
                return self._value(items) | self._whole([keys])
        return self._whole(expr.arguments)
