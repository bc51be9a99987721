"""Works out an expression whose variables hold diagrams."""

from __future__ import annotations

import operator
from abc import ABC, abstractmethod
from collections.abc import Callable, Sequence
from functools import partial
from typing import Any, assert_never

from rulewright import model
from rulewright.model import Expr, Function
from rulewright.model import building as build
from rulewright.probability.diagrams import list_reading, throwing
from rulewright.probability.diagrams.code_cache import is_bare
from rulewright.probability.diagrams.compounds import (
    Compounds,
    Either,
    Entry,
    Fields,
    Items,
    Unsettled,
    Value,
    is_flat,
    is_known,
    plain,
)
from rulewright.probability.diagrams.diagram import Diagram, Flat, leaves_of
from rulewright.probability.diagrams.guards import NOTHING, Ends, Guards
from rulewright.probability.diagrams.list_reading import FAILED
from rulewright.probability.diagrams.loop_forms import zipped
from rulewright.probability.diagrams.space import (
    ORDER,
    Finer,
    Sites,
    Unsuited,
    require,
    require_each_die,
)
from rulewright.probability.ir.routines import Randomness
from rulewright.probability.planning.pool_questions import KEEPS
from rulewright.runtime.pools import _chances

_LARGE = 2**62  # near the language's limit on numbers, which is left to emitted code
_LONG = 1_000
_ON_INTS: dict[str, Callable[[Any, Any], object]] = {
    "+": operator.add, "-": operator.sub, "*": operator.mul, "==": operator.eq, "!=": operator.ne,
    "<": operator.lt, "<=": operator.le, ">": operator.gt, ">=": operator.ge,
}  # fmt: skip
_EXTREMES = {Function.MAX: max, Function.HIGHEST: max, Function.MIN: min, Function.LOWEST: min}


class Evaluator(ABC):
    """What takes a list, a pool or a record apart is done here, as are sums and comparisons of
    ints. Emitted code does the rest, once for each leaf.
    """

    def __init__(self, of: Compounds, is_random: Randomness) -> None:
        self.of, self.space, self.apply = of, of.space, of.apply
        self.guards, self.is_random = Guards(of.space), is_random
        self.held: dict[model.Variable, Value] = {}

    @abstractmethod
    def called(self, call: model.Call) -> Value: ...

    def value(self, expr: Expr) -> Value:
        if type(found := self.moved(expr)) is Unsettled:
            require(found.shuffled, ORDER)
        return found

    def moved(self, expr: Expr) -> Value:
        """For a value that is only put somewhere else."""
        if type(expr) is model.Local:
            return self.held[expr.variable]
        if type(expr) is model.Literal and not isinstance(expr.type, model.Enum):
            return expr.value
        self.space.budget.spend(3)
        if not self.is_random(expr):
            return self._value(expr)
        start = next(self.space.clock)
        return self._as_one_roll(self._value(expr), start)

    def flat(self, expr: Expr) -> Flat:
        return self.of.flat(self.value(expr))

    def items(self, expr: Expr) -> Items:
        return self.of.items(self.value(expr))

    def compiled(self, expr: Expr, *known: Value) -> Flat:
        """Its first operands may be `known` already."""
        function, operands = self.of.compiled.operation(expr, alone=bool(known))
        given = [*map(self.of.flat, known), *map(self.flat, operands[len(known) :])]
        return self.guards.tried(function, *given)

    def copies(self, times: Flat) -> list[Flat]:
        """Whether an entry's item is there at least once, at least twice, and so on."""
        return [self.apply(operator.gt, times, n) for n in range(max(leaves_of(times)))]

    def gone_through(
        self, variable: model.Variable, items: Expr, parts: tuple[Any, ...]
    ) -> tuple[model.Variable, Items, Sequence[Any]]:
        """The same loop, or if it needs indexes only to read some lists, one over their items."""
        if not any(map(self.is_random, (items, *parts))) and (
            found := zipped(variable, items, parts)
        ):
            first, *others = lists = [*map(self.items, found.lists)]
            if (first.shuffled or not first.is_plain) and all(map(first.goes_with, others)):
                gap = self.apply(operator.sub, self.of.size(first), self.value(found.last))
                if not self.guards.is_reached(self.apply(operator.ne, gap, 1)):
                    rows = [
                        (plain([each.entries[at][0] for each in lists]), times)
                        for at, (_, times) in enumerate(first.entries)
                    ]
                    return found.row, first.with_entries(rows) if others else first, found.parts
        return variable, self.items(items), parts

    def _value(self, expr: Expr) -> Value:
        expr = model.sealed(expr)
        match expr:
            case model.Binary():
                return self._binary(expr)
            case model.Builtin():
                return self._builtin(expr)
            case model.Convert(value=inner) if inner.type is model.POOL and expr.type is model.INT:
                return self.of.pool(self.value(inner)).total
            case model.Convert(value=inner) if isinstance(inner.type, model.OptionalType):
                return self._present(self.value(inner))
            case model.Get():
                return self._field(self.value(expr.owner), expr)
            case model.Index():
                return self.item(self.value(expr.items), self.flat(expr.index))
            case model.ListOf():
                return plain([*map(self.value, expr.items)])
            case model.Range(low=Expr() as low, high=Expr() as high) if expr.type == model.INTS:
                return self._range(self.value(low), self.value(high))
            case model.Comprehension() if self.is_one_roll_over(expr):
                return self._repeated(expr)
            case model.Comprehension():
                return self._comprehension(expr.clauses, expr.item)
            case model.Conditional():
                return self._either(self.value(expr.test), expr.then, expr.otherwise)
            case model.Unary() if expr.operator == "not" or expr.type is model.INT:
                turn = operator.not_ if expr.operator == "not" else operator.neg
                return self.apply(turn, self.value(expr.operand))
            case model.Call():
                return self.called(expr)
            case model.Roll():
                return throwing.rolled(self.of, expr, self.value(expr.dice), self.guards.cause)
            case model.Build(kind=kind) if is_bare(kind) and not expr.uses:
                if any(field.built_in for field in expr.values):
                    return self.compiled(expr)
                written = {field: field.value for field in kind.stored} | expr.values
                return Fields(kind, {field: self.moved(e) for field, e in written.items() if e})
            case model.Choose():
                return self._chosen(expr)
            case model.Odds() | model.Invalid():
                raise Unsuited
            case model.Local():
                return self.held[expr.variable]
            case (
                model.Literal() | model.Text() | model.Dice() | model.Label() | model.EntryRef()
                | model.ConstRef() | model.Lookup() | model.Range() | model.Unary()
                | model.Convert() | model.Build() | model.Modified()
            ):  # fmt: skip
                return self.compiled(expr)
            case _:
                assert_never(expr)

    def _as_one_roll(self, value: Value, start: int) -> Value:
        """What depends only on rolls that it made itself needs just one level."""
        parts = [*value.values.values()] if isinstance(value, Fields) else [value]
        diagrams = [each for each in parts if type(each) is Diagram]
        sources = [{level.source for level in each.levels} for each in diagrams]
        if not all(map(is_flat, parts)) or all(len(each.levels) == 1 for each in diagrams):
            return value
        if not set.intersection(*sources) or any(e.born < start for s in sources for e in s):
            return value
        joint = self.space.one_of(self.space.weights(self.apply(lambda *row: row, *parts)))
        parts = [self.apply(operator.getitem, joint, at) for at in range(len(parts))]
        if isinstance(value, Fields):
            return Fields(value.kind, dict(zip(value.values, parts, strict=True)), value.dealt)
        return parts[0]

    def _either(self, test: Flat, then: Expr | Value, otherwise: Expr | Value) -> Value:
        return self._each_way(
            test, lambda each: self.value(each) if isinstance(each, Expr) else each, then, otherwise
        )

    def _each_way(self, test: Flat, work: Callable[[Any], Value], *given: object) -> Value:
        tests = test, self.apply(operator.not_, test)
        first, second = map(self.guards.under, tests, (work, work), given)
        if first is NOTHING and second is NOTHING:
            raise Ends
        if first is NOTHING or second is NOTHING:
            return second if first is NOTHING else first
        return self.of.either(test, first, second)

    def _present(self, value: Value) -> Value:
        """The checker has seen to it that no throw comes here with none."""
        if not (there := [each for each in leaves_of(value) if each is not None]):
            raise Ends
        return self.apply(lambda each: there[0] if each is None else each, value)

    def _binary(self, expr: model.Binary) -> Value:
        sign, left = expr.operator, expr.left
        if sign == "and":
            return self._either(self.value(left), expr.right, False)
        if sign == "or":
            return self._either(self.value(left), True, expr.right)
        if sign == "otherwise":
            if (value := self.value(left)) is None:
                return self.value(expr.right)
            is_none = self.apply(operator.is_, value, None)
            return self._either(is_none, expr.right, self._present(value))
        if sign == "in" and isinstance(expr.right.type, model.ListType):
            sought = self.flat(left)
            return self._membership(expr.right)(sought)
        if sign == "+" and isinstance(expr.type, model.ListType):
            one, other = self.items(left), self.items(expr.right)
            self.space.budget.spend(len(entries := one.entries + other.entries) / 10)
            size = one.size + other.size if type(one.size) is type(other.size) is int else None
            return Items(entries, one.shuffled | other.shuffled, size)
        if sign in _ON_INTS and model.is_int(left.type) and model.is_int(expr.right.type):
            return _small(self.apply(_ON_INTS[sign], self.value(left), self.value(expr.right)))
        return self.compiled(expr)

    def _membership(self, among: Expr) -> Callable[[Flat], Flat]:
        if isinstance(among, model.Range) and among.type == model.INTS:
            low = self.value(among.low) if among.low else -_LARGE
            high = self.value(among.high) if among.high else _LARGE
            return lambda sought: self.apply(_between, low, sought, high)
        if isinstance(items := self.value(among), Items):
            return lambda sought: list_reading.has(self.of, items, sought)
        return lambda sought: self.apply(operator.contains, items, sought)

    def _range(self, low: Flat, high: Flat) -> Items:
        every = range(min(leaves_of(low)), max(leaves_of(high)) + 1)
        if every.stop - every.start > _LONG:
            raise Unsuited
        self.space.budget.spend(len(every))
        if type(low) is type(high) is int:
            return plain(every)
        return Items([(n, self.apply(int, self.apply(_between, low, n, high))) for n in every])

    def item(self, items: Value, index: Flat) -> Value:
        if isinstance(items, Items):
            return list_reading.item_at(self.of, items, index, self.guards.sound)
        found = self.apply(lambda xs, at: xs[at] if 0 <= at < len(xs) else FAILED, items, index)
        return self.guards.sound(found)

    def _field(self, owner: Value, expr: model.Get) -> Value:
        field = expr.field
        if not isinstance(owner, Fields):
            return self.guards.tried(self.of.compiled.reader(field), owner)
        if field.derived and field.value:
            outer, self.held = self.held, {field.kind.self: owner}
            try:
                return self.value(field.value)
            finally:
                self.held = outer
        if field in owner.values:
            return owner.values[field]
        require(owner.dealt, field)
        return self.guards.tried(self.of.compiled.reader(field), self.of.flat(owner))

    def _chosen(self, expr: model.Choose) -> Value:
        """The table notes each choice that it is asked, so it hears only of those that come up."""
        function, operands = self.of.compiled.operation(expr)
        given = [*map(self.flat, operands)]
        if any(type(each) is Diagram for each in given):
            raise Unsuited
        if not self.guards.is_reached():
            raise Ends
        return self.guards.tried(function, *given)

    def is_one_roll_over(self, expr: Expr) -> bool:
        assert isinstance(expr, model.Comprehension)
        first, *others = expr.clauses
        if others or (expr, ORDER) in self.space.needs or not model.is_int(expr.item.type):
            return False
        return self._is_alike(expr.item, first.variable) and self.is_random(expr.item)

    def _repeated(self, expr: model.Comprehension) -> Items:
        """It goes by how many show each value, like a pool."""
        count = self.of.size(self.items(expr.clauses[0].value))
        if type(count) is Diagram or count < 2:
            raise Finer((expr, ORDER))
        return throwing.alike(self.of, expr, self.value(expr.item), count)

    def _comprehension(self, clauses: list[model.Clause], item: Expr) -> Items:
        if not clauses:
            return plain([self.value(item)])
        (first, *others), both, under = clauses, self.space.both, self.guards.under
        if first.variable is None:
            inner = under(test := self.value(first.value), self._comprehension, others, item)
            if inner is NOTHING:
                return plain([])
            entries = [(each, both(times, test)) for each, times in inner.entries]
            return Items(entries, inner.shuffled) if type(test) is Diagram else inner
        rolls = any(map(self.is_random, (*others, item)))
        variable, source, (*others, item) = self.gone_through(
            first.variable, first.value, (*others, item)
        )
        if rolls and not others and (found := self._thrown_again(variable, source, item)):
            return found
        if rolls:
            require_each_die(source.shuffled)
        out: list[Entry] = []
        shuffled: Sites = source.shuffled
        for own, times in self.guards.going_through(source.entries):
            self.held[variable] = own
            # Several like items go as one, unless each rolls for itself or makes several.
            is_apart = rolls or (any(e.variable for e in others) and not source.shuffled)
            for copies in self.copies(times) if is_apart else [times]:
                if (inner := under(copies, self._comprehension, others, item)) is not NOTHING:
                    out += [(each, self._times(n, copies)) for each, n in inner.entries]
                    shuffled |= inner.shuffled
        if others:
            return Items(out, shuffled)
        is_in_step = not rolls and len(out) == len(source.entries)
        return Items(out, shuffled, source.size, source.order if is_in_step else object())

    def _thrown_again(self, variable: model.Variable, source: Items, item: Expr) -> Items | None:
        """If each item is kept or thrown again by a test of them all, so that none can go alone."""
        if not (isinstance(item, model.Conditional) and source.shuffled and item.type is model.INT):
            return None
        test, kept, fresh = item.test, item.then, item.otherwise
        if self.is_random(kept):
            test, kept, fresh = build.negation(test), fresh, kept
        if self.is_random(test) or self.is_random(kept) or not self._is_alike(fresh, variable):
            return None
        if type(source.size) is not int or all(
            is_known(self.held[each]) for each in model.free_variables(test) if each is not variable
        ):
            return None
        self.held[(name := build.temporary(item, model.INTS)).variable] = source
        left = self._comprehension(build.for_each(variable, name, kept, [test]).clauses, kept)
        any_gone = self.apply(operator.lt, self.of.size(left), source.size)
        one = self.guards.under(any_gone, self.value, fresh)
        return None if one is NOTHING else throwing.refilled(self.of, source, left, one)

    def _is_alike(self, roll: Expr, item: model.Variable | None) -> bool:
        """Whether it has the same odds for each item, however the dice have fallen."""
        read = model.free_variables(roll)
        return item not in read and all(is_known(self.held[each]) for each in read)

    def _times(self, first: Flat, second: Flat) -> Flat:
        if type(first) is int and first == 1 and type(leaves_of(second)[0]) is int:
            return second
        return self.apply(operator.mul, first, second)

    def _builtin(self, expr: model.Builtin) -> Value:
        function, (first, *others) = expr.function, expr.arguments
        if first.type is model.POOL:
            return self._of_pool(expr)
        if function in (Function.PICK, Function.DRAW):
            return self._taken(expr)
        if function in _EXTREMES and others and all(model.is_int(e.type) for e in expr.arguments):
            rows = [(self.value(each),) for each in expr.arguments]
            return self.space.folded(_EXTREMES[function], rows[0][0], rows[1:])
        if not isinstance(first.type, model.ListType):
            return self.compiled(expr)
        if type(value := self.value(first)) is Diagram:
            return self.compiled(expr, value)
        return self._of_list(expr, value)

    def _of_list(self, expr: model.Builtin, value: Value) -> Value:
        function, (first, *others), of = expr.function, expr.arguments, self.of
        if isinstance(value, Either) and not others and function is not Function.SORTED:
            read = partial(self._of_list, expr)
            return self._each_way(value.test, read, value.first, value.second)
        assert isinstance(first.type, model.ListType)
        items, of_ints = of.items(value), model.is_int(first.type.item)
        match function:
            case Function.LEN:
                return of.size(items)
            case Function.ANY | Function.ALL:
                found = list_reading.has(of, items, function is Function.ANY)
                return found if function is Function.ANY else self.apply(operator.not_, found)
            case Function.SUM if of_ints:
                return _small(list_reading.total(of, items))
            case Function.MAX | Function.MIN if of_ints and not others:
                return self.guards.sound(list_reading.extreme(of, items, _EXTREMES[function]))
            case Function.SORTED if model.is_int(model.innermost(expr.arguments[-1].type)):
                keys = self._keys(items, others[0]) if others else None
                return list_reading.Ranked(of, items, keys)
        return self.compiled(expr, value)

    def _keys(self, items: Items, by: Expr) -> list[Value]:
        keys = self.items(by)
        if not items.goes_with(keys):
            require(items.shuffled | keys.shuffled, ORDER)
            raise Unsuited
        return [self.of.flat(key) for key, _ in keys.entries]

    def _taken(self, expr: model.Builtin) -> Value:
        items, *others = given = [*map(self.flat, expr.arguments)]
        if any(type(each) is Diagram for each in given):
            raise Unsuited
        if expr.function is Function.DRAW:
            if not 0 <= others[0] <= len(items):
                self.guards.fail()
            return throwing.drawn(self.of, expr, items, others[0])
        weights = others[0] if others else None
        self.guards.tried(_chances, items, weights)
        pairs = zip(items, weights or [1] * len(items), strict=True)
        return self.space.one_of([pair for pair in pairs if pair[1]], after=self.guards.cause)

    def _of_pool(self, expr: model.Builtin) -> Value:
        function, (first, *others), of = expr.function, expr.arguments, self.of
        pool = (thrown := of.pool(self.value(first))).shown
        faces = pool.faces
        if function in KEEPS:
            count = self.value(others[0]) if others else 1
            count = self.guards.sound(self.apply(lambda n: FAILED if n < 0 else n, count))
            if function in (Function.DROP_HIGHEST, Function.DROP_LOWEST):
                count = self.apply(lambda size, n: max(0, size - n), of.size(faces), count)
            highest = function in (Function.KEEP_HIGHEST, Function.DROP_LOWEST)
            return throwing.kept(of, pool, count, highest)
        match function:
            case Function.FACES:
                return faces
            case Function.SIDES:
                pairs = zip(pool.dice, faces.entries, strict=True)
                entries = [(len(die.faces), times) for die, (_, times) in pairs]
                return faces.with_entries(entries)
            case Function.COUNT if others:
                is_on, both = self._membership(others[0]), self.space.both
                rows = [(n,) for face, times in faces.entries if (n := both(times, is_on(face)))]
                return self.space.folded(operator.add, 0, rows)
            case Function.COUNT:
                return of.size(faces)
            case Function.HIGHEST | Function.LOWEST:
                return list_reading.extreme(of, faces, _EXTREMES[function], 0)
            case Function.DOUBLES:
                counts = list_reading.Ranked(of, faces).entries
                return self.space.folded(lambda found, _, n: found or n > 1, False, counts)
            case Function.SETS | Function.SET_FACES:
                return throwing.sets(of, thrown, expr)
            case Function.JOIN:
                return throwing.joined(of, pool, of.pool(self.value(others[0])).shown)
            case Function.REROLL:
                is_on = self._membership(others[0])
                most = self.value(others[1]) if others[1:] else None
                return throwing.rerolled(of, pool, is_on, most)
        raise Unsuited


def _between(low: int, number: int, high: int) -> bool:
    return low <= number <= high


def _small(value: Flat) -> Flat:
    if max(map(abs, leaves_of(value))) >= _LARGE:
        raise Unsuited
    return value
