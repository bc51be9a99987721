"""Follows which optionals are known not to be none."""

from __future__ import annotations

from rulewright import model

Path = tuple[object, ...]  # a variable or a constant, and fields of it


def path_of(expr: model.Expr) -> Path | None:
    match expr:
        case model.Local(variable=root) | model.ConstRef(const=root):
            return (root,)
        case model.Convert(value=inner):
            return path_of(inner)
        case model.Get(owner=owner, field=field):
            return (path := path_of(owner)) and (*path, field)
    return None


def present_if(test: model.Expr, outcome: bool) -> set[Path]:
    """The optionals that can't be none when a test comes out that way."""
    match test:
        case model.Unary(operator="not", operand=operand):
            return present_if(operand, not outcome)
        case model.Binary(operator="and" | "or" as operator, left=left, right=right):
            if outcome == (operator == "and"):
                return present_if(left, outcome) | present_if(right, outcome)
        case model.Binary(operator="==" | "!=" as operator, left=left, right=right):
            for side, other in ((left, right), (right, left)):
                if other.type is model.NONE and outcome == (operator == "!="):
                    return {path} if (path := path_of(side)) else set()
    return set()


def as_declared(expr: model.Expr) -> model.Expr:
    """An optional that is known to be there, as an optional again."""
    if isinstance(expr, model.Convert) and isinstance(expr.value.type, model.OptionalType):
        return expr.value
    return expr
