"""The compiled rules, bound anew so that a call can stand as one term and need no paths."""

from __future__ import annotations

from collections.abc import Callable, Collection, Sequence
from contextlib import suppress
from functools import partial
from types import FunctionType
from typing import Any, NamedTuple

from rulewright import model
from rulewright.load import Program
from rulewright.probability.ir.open_numbers import OpenNumber
from rulewright.probability.ir.spread import Spread, TooMuchWork, Values
from rulewright.probability.playing.paths import Paths, Sitting
from rulewright.probability.playing.renewals import Renewal, Renewed, renewal_of
from rulewright.probability.playing.rolls import as_joint
from rulewright.probability.playing.stand_ins import STAND_INS
from rulewright.probability.playing.terms import Joint, Tables, Term
from rulewright.probability.playing.unknowns import Unknown, Unsettled, number_of
from rulewright.runtime import RuleError, _Record
from rulewright.runtime.work import _spend

_Function = Callable[..., Any]
_MOST_TRIED = 200  # values of an argument


class Rebound(dict[str, Any]):
    """Stands as the `__builtins__` of an empty module, and fills that from the program's own."""

    def __init__(self, program: Program) -> None:
        super().__init__()
        self._program = program
        self._module: dict[str, Any] = {"__builtins__": self, "_spend": _spend}
        self._rules: dict[str, model.Rule | model.Table] = {}

    def function(self, compiled: Any) -> _Function:
        self._compiled = compiled
        return FunctionType(compiled.__code__, self._module)

    def rule(self, rule: model.Rule, is_bounded: bool) -> _Function | None:
        """None if its loop needs a plan, or its answer would have no end."""
        function = self.function(self._program.unchecked(rule))
        if not _is_open_ended(rule.body):
            return function
        if (
            _is_one_roll(rule)
            and (renewal := renewal_of(rule))
            and (is_bounded or not renewal.total)
        ):
            return partial(_drawn, _Callee(rule, function, renewal))
        return None

    def __missing__(self, name: str) -> Any:
        module, builtins = self._compiled.__globals__, self._compiled.__builtins__
        found = module[name] if name in module else builtins[name]
        if name == "_statistic":
            found = partial(_when_settled, found)
        elif type(found) is FunctionType and found.__globals__ is module:
            found = self._called(name, found)
        elif callable(found):
            found = STAND_INS.get(found, found)
        self._module[name] = found
        return found

    def _called(self, name: str, compiled: _Function) -> _Function:
        if not self._rules:
            for each in self._program.ruleset.declarations:
                if isinstance(each, model.Rule | model.Table):
                    called = each.rule if isinstance(each, model.Table) else None
                    self._rules[self._program.names.inner(each)] = called or each
        if (rule := self._rules.get(name)) is None:
            return compiled
        function = self.function(compiled)
        if isinstance(rule, model.Table) or rule.pure:
            is_plain = _is_simple(rule.result) or _is_bare(rule.result)
            is_mapped = is_plain and all(map(_has_a_key, rule.parameters))
            return partial(_mapped, rule, function) if is_mapped else function
        if _is_open_ended(rule.body):
            return self.rule(rule, is_bounded=True) or _refuse
        return partial(_drawn, _Callee(rule, function, None)) if _is_one_roll(rule) else function


def _is_one_roll(rule: model.Rule) -> bool:
    """Whether a call can stand as one."""
    return _is_simple(rule.result) and all(map(_has_a_key, rule.parameters))


def _is_open_ended(body: Sequence[model.Statement]) -> bool:
    """Whether it has a `while` loop, which a plan solves with no need to follow each path."""
    for each in body:
        if type(each) is model.While:
            return True
        blocks = each.blocks if type(each) is model.If else ()
        if any(map(_is_open_ended, [each.body] if type(each) is model.For else blocks)):
            return True
    return False


def _is_simple(type_: model.Type) -> bool:
    inner = model.required(type_)
    return inner is not model.POOL and not isinstance(inner, model.Kind | model.ListType)


def _is_bare(type_: model.Type) -> bool:
    """Whether it is a kind of a few numbers, each as it was written."""
    return (
        isinstance(type_, model.Kind)
        and all(field.type is model.INT for field in type_.stored)
        and model.is_simple(type_)
    )


def _has_a_key(parameter: model.Variable) -> bool:
    is_record = isinstance(model.required(parameter.type), model.Kind)
    return is_record or _is_simple(model.innermost(parameter.type))


def _key(arguments: Values) -> Values:
    """Equal records may differ in what was written. Raises `Unsettled` if anything is unknown."""
    hash(arguments)
    return tuple([id(each) if isinstance(each, _Record) else each for each in arguments])


def _refuse(*given: object) -> None:
    raise TooMuchWork


def _when_settled(function: _Function, *arguments: object) -> object:
    hash(arguments)
    return function(*arguments)


class _Callee:
    def __init__(self, rule: model.Rule, function: _Function, renewal: Renewal | None) -> None:
        self.rule, self.function, self.renewal = rule, function, renewal

    def odds(self, arguments: Values, sitting: Sitting) -> tuple[Spread, set[str]]:
        """With the choices that took their defaults."""
        if not self.renewal:
            paths = Paths(sitting)
            return paths.spread(self.function, arguments), paths.defaulted
        if (key := (self, _key(arguments))) not in sitting.loops:
            sitting.loops[key] = Renewed(self.renewal, self.function, arguments, sitting), arguments
        renewed, _ = sitting.loops[key]
        return renewed.spread(sitting.tables), renewed.defaulted


class _Call(NamedTuple):
    """The odds of a rule on some arguments."""

    arguments: Values  # so that no other record takes the identity of one
    odds: Joint
    defaulted: set[str]
    leaves: dict[int, Term]  # by their bits

    def joint(self, leaves: Sequence[Term], tables: Tables, given: Any = None) -> Joint:
        return self.odds._replace(columns=[*self.odds.columns] * len(leaves))


def _drawn(callee: _Callee, path: Paths, *arguments: object) -> Any:
    """A rule that rolls is itself one roll, whose odds are found once, if its arguments are known.

    A path that has once gone into a call always does, so that its later rolls keep their places.
    """
    path.calls_made += 1
    if path.calls_made not in path.facts:
        try:
            key = callee, _key(arguments)
        except Unsettled:
            path.facts[path.calls_made] = True
    if path.calls_made in path.facts:
        return (_refuse if callee.renewal else callee.function)(path, *arguments)
    tables, rule = path.tables, callee.rule
    if (call := tables.origins.get(key)) is None:
        spread, defaulted = callee.odds(arguments, path.sitting)
        call = tables.origins[key] = _Call(arguments, as_joint(spread), defaulted, {})
    path.defaulted |= call.defaulted
    if (term := call.leaves.get(bit := path.take_bits())) is None:
        term = call.leaves[bit] = Term(
            None, call, None, bit, *_bounds(rule.result, *call.odds.columns)
        )
    return _value_of(path, rule.result, term)


def _mapped(rule: model.Rule | model.Table, function: _Function, table: Any, *given: Any) -> Any:
    """A rule with no roll is tried on each value of its one unknown argument."""
    if (sorts := [*map(type, given)]).count(Unknown) != 1:
        return function(table, *given)
    number = given[at := sorts.index(Unknown)]
    before, after, path, source = given[:at], given[at + 1 :], number.path, number.term
    try:
        key = rule, number.offset, _key(before), _key(after)
    except Unsettled:
        return function(table, *given)
    if key not in source.derived:
        results, (values,) = None, path.tables.joint((source,)).columns
        if len(values) <= _MOST_TRIED and OpenNumber not in map(type, values):
            results = path.tables.origins.get(alike := (*key, *values))  # as dice of a pool are
            with suppress(RuleError):  # perhaps on a value that this path has ruled out
                results = path.tables.origins[alike] = results or {
                    n: function(table, *before, n + number.offset, *after) for n in values
                }
        source.derived[key] = results and _as_terms(rule.result, source, results), before, after
    if (found := source.derived[key][0]) is None:
        return function(table, *given)
    if type(found) is Term:
        return _value_of(path, rule.result, found)
    record, fields = found
    draft = record._opened()
    for name, term in fields.items():
        setattr(draft, name, number_of(path, term))
    draft.__class__ = type(record)
    return draft


def _as_terms(type_: model.Type, source: Term, results: dict[int, Any]) -> object:
    """A term; or for records that differ only in their fields, one of them and a term for each."""
    if not isinstance(type_, model.Kind):
        return Term(
            results.__getitem__, source, None, source.mask, *_bounds(type_, results.values())
        )
    first, *others = results.values()
    if any((each.name, each._extras) != (first.name, first._extras) for each in others):
        return None
    return first, {
        name: _as_terms(model.INT, source, {n: getattr(each, name) for n, each in results.items()})
        for name, *_ in first._fields()
    }


def _bounds(type_: model.Type, values: Collection[Any]) -> tuple[Any, ...]:
    if not model.is_int(type_):
        return ()
    if OpenNumber not in map(type, values):
        return min(values), max(values)
    return min(getattr(n, "low", n) for n in values), max(getattr(n, "high", n) for n in values)


def _value_of(path: Paths, type_: model.Type, term: Term) -> Any:
    if model.is_int(type_):
        return number_of(path, term)
    return path.facts[term] if term in path.facts else path.decide(term)
