"""Finds the modifiers that an expression could ever meet, so that other handlers are ignored."""

from __future__ import annotations

from collections.abc import Iterable, Iterator

from rulewright import model
from rulewright.load import Program
from rulewright.runtime import _Modifier, _Record

_Source = model.Declaration | model.Expr
_PASSED_OVER = model.Local, model.Literal, model.Label, model.Step, model.Say, model.Show
_COMPARING = model.Binary, model.Builtin, model.Modified
_NAMING = (
    model.Call,
    model.Build,
    model.EntryRef,
    model.ConstRef,
    model.Lookup,
    model.Modified,
    model.Use,
)


class Reach:
    def __init__(self, program: Program) -> None:
        self._program = program
        self._mentions: dict[_Source, _Mentions] = {}
        self._closures: dict[frozenset[_Source], set[_Source]] = {}
        self._by_class: dict[type, model.Declaration] = {}
        self._has_handlers = any(each.handlers for each in program.ruleset.all(model.Modifier))

    def modifiers(self, expr: model.Expr, values: Iterable[object]) -> frozenset[model.Modifier]:
        """Those with handlers that the expression could make, or find on the given values."""
        if not self._has_handlers:
            return frozenset()
        reached = self._reached(expr, values)
        return frozenset(
            each for each in reached if isinstance(each, model.Modifier) and each.handlers
        )

    def compares_wholes(self, expr: model.Expr, values: Iterable[object]) -> bool:
        """Whether it may compare lists or records, where Python takes an item to equal itself."""
        return any(self._mentions[each].compares_wholes for each in self._reached(expr, values))

    def _reached(self, expr: model.Expr, values: Iterable[object]) -> set[_Source]:
        roots = frozenset[_Source]([expr, *self._held(tuple(values))])
        if roots not in self._closures:
            seen, pending = set(roots), list(roots)
            while pending:
                source = pending.pop()
                if source not in self._mentions:
                    self._mentions[source] = _Mentions(_code_of(source))
                pending += self._mentions[source].declarations - seen
                seen |= self._mentions[source].declarations
            self._closures[roots] = seen
        return self._closures[roots]

    def _held(self, value: object) -> Iterator[model.Declaration]:
        """The kinds and modifiers anywhere in a value."""
        if isinstance(value, tuple):
            for item in value:
                yield from self._held(item)
        elif isinstance(value, _Record | _Modifier):
            if not self._by_class:
                ruleset = self._program.ruleset
                declared = [*ruleset.all(model.Kind), *ruleset.all(model.Modifier)]
                self._by_class = {self._program.python(each): each for each in declared}
            yield self._by_class[type(value)]
            if isinstance(value, _Record):
                written = map(value._written, value._fields())
                yield from self._held((*value._key(), *written, *value._in_force))
            else:
                yield from self._held(tuple(vars(value).values()))


def _code_of(source: _Source) -> list[model.Code | None]:
    match source:
        case model.Expr():
            return [source]
        case _ if source.broken:
            return []
        case model.Const() | model.Entry():
            return [source.value]
        case model.Rule():
            return [*source.body]
        case model.Table():
            return [row.value for row in source.rows]
        case model.Kind():
            return [field.value for field in source.fields.values()]
        case model.Modifier():
            handling = (statement for handler in source.handlers for statement in handler.body)
            return [*source.body, *source.brings, *handling]
    return []


def _is_never_open(expr: model.Expr, closed: set[model.Variable]) -> bool:
    """Whether it is made only of written numbers and of dice that don't explode."""
    match expr:
        case model.Local():
            return expr.variable in closed
        case model.Convert(value=inner) | model.Roll(dice=inner):
            return _is_never_open(inner, closed)
        case model.Binary(operator="+" | "-"):
            return _is_never_open(expr.left, closed) and _is_never_open(expr.right, closed)
        case model.Builtin():
            return expr.function is model.Function.D
    return isinstance(expr, model.Literal | model.Dice)


def _compares_wholes(code: model.Code, closed: set[model.Variable]) -> bool:
    match code:
        case model.Binary(operator="in", right=model.Range()):
            return False
        case model.Binary(operator="in") if _is_never_open(code.left, closed):
            return False
        case model.Binary(operator="in", right=model.ListOf(items=items)) if all(
            isinstance(each, model.Literal) for each in items
        ):
            return False
        case model.Binary(
            operator="in" | "==" | "!=" | "<" | "<=" | ">" | ">=", left=left, right=right
        ):
            item = model.innermost(right.type)
            has_ints = model.is_int(item) or isinstance(item, model.Kind)
            is_whole = isinstance(model.required(right.type), model.ListType | model.Kind)
            return has_ints and is_whole and left.type is not model.NONE
        case model.Builtin(
            function=model.Function.SORTED | model.Function.MIN | model.Function.MAX
        ):
            keys = code.arguments[-1].type
            return isinstance(keys, model.ListType) and isinstance(keys.item, model.ListType)
        case model.Modified():
            return any(
                not isinstance(each, model.Literal | model.Label)
                for each in code.use.arguments.values()
            )
    return False


class _Mentions:
    """What some code names. What it only says or shows can't affect the answer."""

    def __init__(self, roots: list[model.Code | None]) -> None:
        self.declarations: set[model.Declaration] = set()
        self._comparing: list[model.Code] = []
        self._closed: set[model.Variable] = set()  # that never hold an open number
        add, only_tested = self.declarations.add, set()
        pending = [root for root in roots if root]
        for code in pending:
            if isinstance(code, _PASSED_OVER):
                continue
            pending += model.children(code)
            if isinstance(code, _COMPARING):
                self._comparing.append(code)
            elif type(code) is model.Let and not code.variable.mutable:
                self._closed.update([code.variable] * _is_never_open(code.value, self._closed))
            if not isinstance(code, _NAMING):
                continue
            match code:
                case model.Call(target=found) | model.Build(kind=found):
                    add(found)
                case model.EntryRef(entry=named) | model.ConstRef(const=named):
                    add(named)
                case model.Lookup(type=model.Kind() as kind):
                    self.declarations.update(kind.entries)
                case model.Modified(operator="has" | "without"):
                    only_tested.add(code.use)
                case model.Use() if code not in only_tested:
                    add(code.modifier)

    @property
    def compares_wholes(self) -> bool:
        return any(_compares_wholes(each, self._closed) for each in self._comparing)
