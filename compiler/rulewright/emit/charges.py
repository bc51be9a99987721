"""Where emitted code pays for work that its steps don't show. `runtime/work.py` keeps the count."""

from __future__ import annotations

from rulewright import model


def is_bulky(type_: model.Type) -> bool:
    return isinstance(model.required(type_), model.ListType) or model.required(type_) is model.TEXT


def is_paid(expr: model.Expr) -> bool:
    """Whether making it took as long as looking through it will."""
    return isinstance(expr, model.Literal | model.ListOf | model.Comprehension | model.Range)


def stored(expr: model.Expr, python: str) -> str:
    """For what becomes an item of a list, or a field."""
    # One step may make many values. Only these can pile up, rather than replace one another.
    is_unpaid = isinstance(expr, model.Build) and "._make(" in python  # a constructor pays
    if is_unpaid or _may_chain(expr):
        return f"_linked({python})"
    items = expr.items if isinstance(expr, model.ListOf) else [expr]
    return python if all(map(_is_light, items)) else f"_stored({python})"


def _is_light(expr: model.Expr) -> bool:
    """A text that is only read from somewhere takes no memory of its own."""
    is_shared = expr.type is model.TEXT and isinstance(expr, model.Get | model.ConstRef)
    return is_shared or isinstance(expr, model.Literal) or not is_bulky(expr.type)


def _may_chain(expr: model.Expr) -> bool:
    """Whether it is a variable of a kind whose values can hold one another."""
    kind = model.required(expr.type)
    if not isinstance(model.bare(expr), model.Local) or not isinstance(kind, model.Kind):
        return False
    reached = [kind]
    for each in reached:  # which grows meanwhile
        parts = {model.required(field.type) for field in each.stored}
        if kind in parts:
            return True
        reached += [part for part in parts if isinstance(part, model.Kind) and part not in reached]
    return False
