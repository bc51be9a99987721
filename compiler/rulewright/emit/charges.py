"""Where emitted code pays for work that its steps don't show. `runtime/work.py` keeps the count."""

from __future__ import annotations

from rulewright import model


def is_bulky(type_: model.Type) -> bool:
    return isinstance(model.required(type_), model.ListType) or model.required(type_) is model.TEXT


def is_paid(expr: model.Expr) -> bool:
    """Whether making it took as long as looking through it will."""
    return isinstance(expr, model.Literal | model.ListOf | model.Comprehension | model.Range)


def scanned(expr: model.Expr, python: str) -> str:
    """For what looks at each item of a list."""
    return python if is_paid(expr) else f"_scanned({python})"


def compared(expr: model.Expr, python: str) -> str:
    """For what looks into the items too. Values of kinds pay for themselves."""
    if not isinstance(type_ := model.required(expr.type), model.ListType):
        return python
    is_flat = expr.type is type_ and not is_bulky(type_.item)
    return scanned(expr, python) if is_flat else f"_weighed({python})"


def stored(expr: model.Expr, python: str) -> str:
    """For what becomes an item of a list, or a field."""
    if isinstance(expr, model.ListOf):
        is_small = not any(is_bulky(item.type) for item in expr.items)
    else:
        is_small = isinstance(expr, model.Literal) or not is_bulky(expr.type)
    # A text that is only read from somewhere takes no memory of its own.
    is_shared = expr.type is model.TEXT and isinstance(expr, model.Get | model.ConstRef)
    return python if is_small or is_shared else f"_stored({python})"
