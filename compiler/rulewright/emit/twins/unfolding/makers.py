"""Writes the small functions by which twins make a dissolved value whole, in one go."""

from __future__ import annotations

import re
from collections.abc import Callable, Iterable, Iterator, Mapping, Sequence
from functools import reduce

from rulewright import model
from rulewright.emit.charges import is_bulky, stored
from rulewright.emit.context import Context
from rulewright.emit.declarations.kinds import written_slot
from rulewright.emit.lines import block
from rulewright.emit.literals import literal
from rulewright.emit.names import Locals
from rulewright.emit.twins.dissolved import Parts
from rulewright.emit.twins.folding import both, either, is_there, truth
from rulewright.emit.twins.residue import Raw, holes, is_atom
from rulewright.emit.twins.unfolding.facts import NO_DOUBTS, Facts, has_conditions
from rulewright.model import BOOL, Expr, Variable
from rulewright.model.building import local

_FEW_FIELDS = 8  # which a function copies by itself
_MOST_NAMED = 3  # of the fields that a function's name lists


def is_unchecked(value: Expr, facts: Facts) -> Expr:
    """A test of whether it may hold a changed copy that has yet to meet its conditions."""
    if (doubts := facts.doubts(value)) == NO_DOUBTS:
        return truth(value, False)
    if isinstance(model.required(value.type), model.Kind):
        return _is_marked(value)
    test = truth(value, True)
    if isinstance(value.type, model.ListType) and isinstance(value.type.item, model.Kind):
        test = Raw(value.span, BOOL, "_any_unchecked({0})", [value], True)
    return both(is_any_marked(doubts), test) if doubts else test


def is_any_marked(variables: Iterable[Variable]) -> Expr:
    in_order = sorted(variables, key=lambda each: (each.span.start, each.name))
    return reduce(either, (_is_marked(local(each)) for each in in_order))


def _is_marked(value: Expr) -> Expr:
    return both(is_there(value), Raw(value.span, BOOL, "{0}._unchecked", [value], True))


class Makers:
    def __init__(self, context: Context, spare: Callable[[str], str]) -> None:
        self._context = context
        self._spare = spare
        self._names = context.names
        self._constants: dict[str, str] = {}  # by the call that makes each
        self._named: dict[tuple[model.Kind, bool, tuple[model.Field, ...]], str] = {}
        self._sources: dict[str, list[str]] = {}  # by name

    def call(self, value: Parts, given: Mapping[model.Field, Expr], facts: Facts) -> Expr:
        kind, bases = value.kind, [*filter(None, [value.base])]
        fields = tuple(field for field in kind.stored if field in given)
        arguments = [*bases, *(given[field] for field in fields)]
        if _may_be_unchecked(fields):
            parts = [] if facts.doubts(value) == NO_DOUBTS else arguments
            tests = (is_unchecked(part, facts) for part in parts)
            arguments.append(reduce(either, tests, truth(value, False)))
        if (key := (kind, bool(bases), fields)) not in self._named:
            name = self._named[key] = self._spare(self._wish(*key))
            self._sources[name] = self._function(name, *key)
        if not bases and all(map(_is_constant, arguments)):
            return self._constant(value, self._named[key], arguments)
        template = f"{self._named[key]}({', '.join(holes(len(arguments)))})"
        return Raw(value.span, kind, template, arguments, True)

    def _constant(self, value: Parts, maker: str, arguments: Sequence[Expr]) -> Expr:
        """No rule can tell one value from its equal, so it is made once for all."""
        call = f"{maker}({self._context.writer().all(arguments)})"
        if call not in self._constants:
            name = self._constants[call] = self._spare(maker.replace("_new", "_fixed", 1))
            self._sources[name] = [f"{name} = {call}"]
        return Raw(value.span, value.kind, self._constants[call], [], True)

    def take(self, source: Sequence[str]) -> Iterator[list[str]]:
        """Those that some lines need and that have not been taken yet, each after its own needs."""
        for word in re.findall(r"\w+", "\n".join(source)):
            if needed := self._sources.pop(word, None):
                yield from self.take(needed)
                yield needed

    def _wish(self, kind: model.Kind, is_copy: bool, fields: tuple[model.Field, ...]) -> str:
        name = self._names.of(kind).strip("_").lower()
        listed = "_".join(map(self._names.of, fields[:_MOST_NAMED]))
        more = "_and_more" * (len(fields) > _MOST_NAMED)
        return f"_{name}_with_{listed}{more}" if is_copy else f"_new_{name}"

    def _function(
        self, name: str, kind: model.Kind, is_copy: bool, fields: tuple[model.Field, ...]
    ) -> list[str]:
        names, scope = self._names, Locals(self._names)
        old, new, unchecked = (
            scope.declare(Variable(kind.span, each, kind)) for each in ("old", "new", "unchecked")
        )
        variables = {field: Variable(field.span, field.name, field.type) for field in fields}
        given = {field: scope.declare(variable) for field, variable in variables.items()}
        parameters = [old] * is_copy + [*given.values()] + [unchecked] * _may_be_unchecked(fields)
        if is_copy:
            slots = {field: written_slot(names, field) or names.of(field) for field in fields}
            same = " and ".join(f"{given[field]} is {old}.{slots[field]}" for field in fields)
            body = block(f"if {same}:", [f"return {old}"])
            if len(kind.stored) > _FEW_FIELDS or not model.is_simple(kind):
                body.append(f"{new} = {old}._opened()")
            else:
                kept = [
                    "name",
                    "_extras",
                    "_handlers",
                    *["_unchecked"] * (unchecked not in parameters),
                ]
                kept += (names.of(field) for field in kind.stored if field not in fields)
                body.append(f"{new} = {names.of(kind)}._draft()")
                body += (f"{new}.{slot} = {old}.{slot}" for slot in kept)
        else:
            body = [
                f"{new} = {names.of(kind)}._draft()",
                f"{new}.name = {literal(kind.name)}",
                f"{new}._extras, {new}._handlers = _NO_EXTRAS, _NO_HANDLERS",
            ]
        if _may_be_unchecked(fields) or not is_copy:
            body.append(f"{new}._unchecked = {unchecked if _may_be_unchecked(fields) else False}")
        for field, value in given.items():
            targets = filter(None, [names.of(field), written_slot(names, field)])
            slots_set = " = ".join(f"{new}.{slot}" for slot in targets)
            if _is_flat(field.type):
                body += block(f"if len({value}) > _FEW:", [f"_stored({value})"])
                body.append(f"{slots_set} = {value}")
            else:
                body.append(f"{slots_set} = {stored(local(variables[field]), value)}")
        body += [f"{new}.__class__ = {names.of(kind)}", f"return {new}"]
        return block(f"def {name}({', '.join(parameters)}):", body)


def _may_be_unchecked(fields: Iterable[model.Field]) -> bool:
    return any(has_conditions(field.type) for field in fields)


def _is_constant(expr: Expr) -> bool:
    return is_atom(expr) and not isinstance(expr, model.Local)


def _is_flat(type_: model.Type) -> bool:
    """Whether its length is all its weight, so that a short one weighs no more than its owner."""
    return type_ is model.TEXT or (isinstance(type_, model.ListType) and not is_bulky(type_.item))
