"""Expressions and tests in words.

An author's wording keeps the names and signs of the code, and falls back on the code itself. A
player's has only plain words, and raises `Unsayable` where those run out.
"""

from __future__ import annotations

from collections.abc import Callable, Mapping
from types import MappingProxyType
from typing import assert_never

from rulewright import model
from rulewright.describe import dice_words
from rulewright.describe.english import Speller, series, shown, span_of, typeset
from rulewright.diagnostics import CompileError
from rulewright.model import Function
from rulewright.runtime import RuleError, _show
from rulewright.runtime.dice import _Die
from rulewright.runtime.trace import _spaced

Arguments = Mapping[model.Variable, model.Expr]  # what stands for some parameters

_NONE_GIVEN: Arguments = MappingProxyType({})
_ARITHMETIC = {"+": "+", "-": "−", "*": "×", "/": "÷", "otherwise": "or else"}
_TIGHTNESS = {"*": 2, "/": 2, "+": 1, "-": 1}
_SIGNS = {"==": "is", "!=": "is not", "<=": "≤", ">=": "≥"}
_BOUNDS = {"<": "under", "<=": "at most", ">": "over", ">=": "at least"}
OPPOSITES = {"==": "!=", "!=": "==", "<": ">=", ">=": "<", ">": "<=", "<=": ">"}


class Unsayable(Exception):
    """The expression has no plain words, or reads something private."""


def written(code: model.Code) -> str:
    """Code as its author wrote it, on one line."""
    return " ".join(line.strip() for line in code.span.text.split("\n"))


def as_typed(value: object) -> str:
    """As a player reads it, but with `true` and `false`, which an author has to write."""
    return str(value).lower() if isinstance(value, bool) else _show(value)


class Wording:
    """An author's. `known` gives the words for an expression's value, or None if it has none."""

    _for_players = False
    _discreet = False  # it names nothing that is private, nor a rule

    def __init__(self, known: Callable[[model.Expr], str | None]) -> None:
        self._known = known

    def amount(self, expr: model.Expr, given: Arguments = _NONE_GIVEN) -> str:
        """Its value if it has one, or else a reading of it."""
        if (value := self._known(expr)) is not None:
            return value

        def part(inner: model.Expr, tightness: int = 0) -> str:
            core = model.bare(inner)
            loose = isinstance(core, model.Binary) and _TIGHTNESS.get(core.operator, 0) < tightness
            words = self.amount(core if tightness else inner, given)
            varies = model.free_variables(core) or not model.is_pure(core)
            return f"({words})" if loose and varies else words

        expr = model.sealed(expr)
        match expr:
            case model.Local(variable=variable):
                if variable in given:
                    return self.amount(given[variable])
                return self._name(
                    f"this {expr.type}".lower() if model.is_self(expr) else variable.name
                )
            case model.Get(owner=owner, field=field):
                if field.private and self._discreet:
                    raise Unsayable
                if model.own_field(expr):
                    return self._name(field.name)
                return part(owner) + (
                    "" if field.name == "name" else f"'s {self._name(field.name)}"
                )
            case model.Convert(value=inner):
                return part(inner)
            case model.Binary(operator=operator, left=left, right=right):
                if operator in _ARITHMETIC or not self._for_players:
                    tightness = _TIGHTNESS.get(operator, 0)
                    sign = _ARITHMETIC.get(operator) or _SIGNS.get(operator, operator)
                    after = part(right, tightness + (operator in ("-", "/")))
                    return f"{part(left, tightness)} {sign} {after}"
            case model.Unary(operator=operator, operand=operand):
                if operator == "-" or not self._for_players:
                    return ("−" if operator == "-" else "not ") + part(operand, 3)
            case model.Dice(count=count, faces=faces):
                return f"({part(count)}){typeset(_Die(faces).written())}"
            case model.Builtin(function=function, arguments=arguments):
                if words := dice_words.of_call(expr, part):
                    return words
                if pattern := self._pattern(expr):
                    each = (dice_words.of_argument(function, x, part) or part(x) for x in arguments)
                    return pattern.format(*each)
            case model.Call(target=target, arguments=arguments):
                if not self._discreet:
                    return _spaced(target.name)
                match target:
                    case model.Rule(body=[model.Return(value=model.Expr() as result)]) if not given:
                        stand_ins = dict(zip(target.parameters, arguments, strict=True))
                        return self.amount(result, stand_ins)
            case model.Conditional(then=then, otherwise=otherwise):
                if not self._discreet:
                    return f"{part(then)} or {part(otherwise)}"
            case model.Text(parts=parts):
                return "".join(each if isinstance(each, str) else part(each) for each in parts)
            case model.Index(items=items):
                if self._for_players:
                    return f"one of {part(items)}"
            case model.Literal() | model.Label() | model.EntryRef() | model.ConstRef():
                pass  # these always have a value
            case model.ListOf() | model.Range() | model.Comprehension() | model.Lookup():
                pass
            case model.Build() | model.Modified() | model.Invalid():
                pass
            case model.Roll(dice=dice):
                if self._for_players:
                    return part(dice)
            case model.Choose() | model.Odds():
                pass
            case _:
                assert_never(expr)
        if self._for_players:
            raise Unsayable
        return _spaced(" ".join(expr.span.text.split()))

    def claim(self, test: model.Expr, holds: bool = True, must: bool = False) -> str:
        """A clause which says that a test holds or that it does not, as a fact or as a demand."""
        be = ("must not be", "must be") if must else ("is not", "is")
        players = self._for_players
        match test:
            case model.Unary(operator="not", operand=inner):
                return self.claim(inner, not holds, must)
            case model.Binary(operator="and" | "or" as operator, left=left, right=right):
                other = "or" if operator == "and" else "and"
                sides = []
                for side in (left, right):
                    mixed = isinstance(side, model.Binary) and side.operator == other
                    if mixed and players:  # without brackets, it could be read either way
                        raise Unsayable
                    sides.append(("({})" if mixed else "{}").format(self.claim(side, holds, must)))
                return f" {operator if holds else other} ".join(sides)
            case model.Binary(operator=operator, left=left, right=right) if operator in OPPOSITES:
                operator = operator if holds else OPPOSITES[operator]
                if players and isinstance(right, model.Literal) and right.value is None:
                    some = "no" if operator == "==" else "some"
                    return f"there {be[True]} {some} {self.amount(left)}"
                if operator not in _BOUNDS:
                    verb = be[operator == "=="]
                elif players:
                    verb = f"{be[True]} {_BOUNDS[operator]}"
                else:
                    verb = _SIGNS.get(operator, operator)
                return f"{self._subject(left)} {verb} {self.operand(right)}"
            case model.Binary(operator="in", left=left, right=model.ListOf(items=items)) if items:
                return f"{self._subject(left)} {be[holds]} {series([*map(self.operand, items)])}"
            case model.Binary(operator="in", left=left, right=options) if players:
                if isinstance(options, model.Range):
                    among = span_of(*(e and self.amount(e) for e in (options.low, options.high)))
                else:
                    among = f"among {self.amount(options)}"
                return f"{self._subject(left)} {be[holds]} {among}"
            case model.Modified(operator="has", owner=owner, use=use):
                have = ("must not have", "must have") if must else ("lacks", "has")
                who = "it" if model.is_self(owner) and not players else self.operand(owner)
                return f"{who} {have[holds]} {self.use(use)}"
            case model.Get() | model.Local():
                what = self.operand(test)
                return f"{what}: {shown(holds)}" if players else what if holds else f"not {what}"
        if players:
            raise Unsayable
        return written(test) if holds else f"not ({written(test)})"

    def operand(self, expr: model.Expr) -> str:
        """Like `amount`, but in characters that an author could type, and it never fails."""
        if expr.type is model.BOOL and not model.free_variables(expr):
            return as_typed(expr.value) if isinstance(expr, model.Literal) else written(expr)
        try:
            return self.amount(expr).replace("−", "-")
        except CompileError:
            return written(expr)

    def use(self, use: model.Use) -> str:
        return written(use)

    def _subject(self, expr: model.Expr) -> str:
        return self.operand(expr)

    def _name(self, name: str) -> str:
        return _spaced(name)

    def _pattern(self, call: model.Builtin) -> str | None:
        count = len(call.arguments)
        is_plain = count == 2 or call.function in (Function.FLOOR, Function.CEIL, Function.LEN)
        return call.function.words.get(count) if self._for_players or is_plain else None


class PlayerWording(Wording):
    _for_players = True

    def __init__(
        self, evaluate: Callable[[model.Expr], object], speller: Speller, discreet: bool = True
    ) -> None:
        super().__init__(self._value)
        self.speller = speller
        self._evaluate = evaluate
        self._discreet = discreet

    def usual(self, field: model.Field) -> object:
        """A field's default, or None if it has no fixed one."""
        try:
            return self.constant(field.value) if field.value else None
        except Unsayable:
            return None

    def constant(self, expr: model.Expr) -> object:
        """Its value. Raises `Unsayable` if that depends on anything."""
        if model.free_variables(expr) or not model.is_pure(expr):
            raise Unsayable
        try:
            return self._evaluate(expr)
        except RuleError:
            raise Unsayable from None

    def operand(self, expr: model.Expr) -> str:
        return self.amount(expr)

    def use(self, use: model.Use) -> str:
        if use.modifier.private:
            raise Unsayable
        arguments = [
            f"{'that ' * isinstance(model.bare(value), model.Local)}{self.amount(value)}"
            for value in use.arguments.values()
        ]
        return use.modifier.name + (f" ({', '.join(arguments)})" if arguments else "")

    def _value(self, expr: model.Expr) -> str | None:
        is_fixed = not model.free_variables(expr) and model.is_pure(expr)
        return shown(self.constant(expr)) if is_fixed else None

    def _subject(self, expr: model.Expr) -> str:
        """What is compared, by its name even if it has a value."""
        match model.bare(expr):
            case model.Get(owner=model.EntryRef(entry=entry), field=field) if not field.private:
                return f"the {self._name(field.name)} of {entry.name}"
            case model.ConstRef(const=model.Const(private=False, name=name)):
                return self._name(name)
            case model.Call(target=model.Table(private=False, name=name)):
                return self._name(name)
        if not model.free_variables(expr):
            raise Unsayable
        return self.amount(expr)

    def _name(self, name: str) -> str:
        return self.speller.words(name)
