"""What a declaration is, as its author would say it."""

from __future__ import annotations

import re
from collections import Counter

from rulewright import model
from rulewright.describe.expressions import written

ON_A_CARD = re.compile(r"(?:^|\n\n)On a card:[ \t]*")  # opens the words for a card
_SORTS = {"Const": "constant", "EnumValue": "value", "OddsTable": "odds table"}


def for_the_book(prose: str) -> str:
    """Filled-in prose, without its paragraph for a card."""
    return re.sub(rf"{ON_A_CARD.pattern}.*?(?=\n\n|\Z)", "", prose, flags=re.S).strip()


def sort_of(declaration: model.Declaration) -> str:
    if isinstance(declaration, model.Enum) and declaration.is_scale:
        return "scale"
    name = type(declaration).__name__
    return _SORTS.get(name, name.lower())


def signature(declaration: model.Callable) -> str:
    parameters = ", ".join(
        ("var " if each.mutable and isinstance(declaration, model.Event) else "")
        + f"{each.name}: {each.type}"
        + (f" = {written(each.default)}" if each.default else "")
        for each in declaration.parameters
    )
    if isinstance(declaration, model.Table) and declaration.dice:
        parameters = ", ".join(filter(None, [f"roll {written(declaration.dice)}", parameters]))
    if isinstance(declaration, model.Modifier) and not parameters:
        return declaration.name
    result = getattr(declaration, "result", model.NOTHING)
    return f"{declaration.name}({parameters})" + (
        "" if result is model.NOTHING else f" -> {result}"
    )


def function_signature(function: model.Function) -> str:
    names = (name if name in function.required else f"[{name}]" for name in function.parameters)
    return f"{function}({', '.join(names)})" + (f" -> {function.result}" if function.result else "")


def entry_names(ruleset: model.Ruleset) -> dict[model.Entry, str]:
    """Where entries of one kind share a name, an id tells them apart."""
    entries = ruleset.all(model.Entry)
    namesakes = Counter((each.kind, each.name) for each in entries)
    return {
        each: each.name + f" ({each.id})" * bool(each.id and namesakes[each.kind, each.name] > 1)
        for each in entries
    }
