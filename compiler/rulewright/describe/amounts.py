"""What a modifier does to one field, in a few words: "+2 a level", "×2", "−1"."""

from __future__ import annotations

from fractions import Fraction

from rulewright import model
from rulewright.describe.english import signed, singular, with_article
from rulewright.describe.expressions import Arguments, PlayerWording, Unsayable
from rulewright.describe.terms import ANY_LEVEL, Case, changes_of

VARIES = "varies"
_Sum = dict[str, Fraction]  # how many for each of something, and under "" how many besides


def change_words(wording: PlayerWording, case: Case, field: model.Field) -> str:
    """Empty if the case leaves the field alone."""
    total: _Sum = {}
    settings, others, factors = [], [], []
    try:
        for change, given in case.changes:
            if change.field is not field:
                continue
            if change.operator in ("=", "*="):
                words = wording.amount(change.value, given)
                if change.operator == "=":
                    settings.append(f"becomes {words}")
                else:
                    factors.append(f"×({words})" if " " in words else f"×{words}")
                continue
            sign = 1 if change.operator == "+=" else -1
            try:
                total = _added(total, _linear(wording, case, change.value, given), sign)
            except Unsayable:
                words = wording.amount(change.value, given)
                others.append(
                    f"{'+' if sign > 0 else '−'} {f'({words})' if ' ' in words else words}"
                )
    except Unsayable:
        return VARIES
    sums = [f"{signed(count)} {unit}".strip() for unit, count in sorted(total.items()) if count]
    return " and ".join([*settings, *sums, *others, *factors])


def _linear(wording: PlayerWording, case: Case, expr: model.Expr, given: Arguments) -> _Sum:
    expr = model.bare(expr)
    if not model.free_variables(expr):
        value = wording.constant(expr)
        if not isinstance(value, int | Fraction):
            raise Unsayable
        return {"": Fraction(value)}
    match expr:
        case model.Local(variable=variable) if variable in given:
            return _linear(wording, case, given[variable], given)
        case model.Local(variable=variable) if bounds := case.bounds.get(variable):
            if bounds.low is not None and bounds.low == bounds.high:
                return {"": Fraction(bounds.low)}
            return {with_article(singular(wording.speller.words(variable.name))): Fraction(1)}
        case model.Get(field=field) if model.own_field(expr) and model.is_int(field.type):
            if field.private:
                return _through_prerequisite(wording, case, field)
            return {f"a point of {wording.speller.words(field.name)}": Fraction(1)}
        case model.Unary(operator="-", operand=operand):
            return _added({}, _linear(wording, case, operand, given), -1)
        case model.Binary(operator="+" | "-" | "*" as operator):
            left, right = (_linear(wording, case, side, given) for side in (expr.left, expr.right))
            if operator != "*":
                return _added(left, right, 1 if operator == "+" else -1)
            for factor, other in ((left, right), (right, left)):
                if list(factor) == [""]:
                    return _added({}, other, factor[""])
    raise Unsayable


def _through_prerequisite(wording: PlayerWording, case: Case, field: model.Field) -> _Sum:
    """A private field that counts the levels of a modifier which this one needs."""
    for condition in case.conditions:
        if isinstance(test := condition.test, model.Modified) and wording.usual(field) == 0:
            needed = test.use.modifier
            levels = Case(bounds=dict.fromkeys(needed.parameters, ANY_LEVEL))
            match [change for change in changes_of(needed) if change.field is field]:
                case [model.Change(operator="+=") as change] if change in needed.body:
                    amounts = _linear(wording, levels, change.value, {}).items()
                    return {unit and f"{unit} of {needed.name}": count for unit, count in amounts}
    raise Unsayable


def _added(first: _Sum, second: _Sum, times: int | Fraction) -> _Sum:
    return first | {unit: first.get(unit, 0) + times * count for unit, count in second.items()}
