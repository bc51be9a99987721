"""What the writers of declarations share."""

from __future__ import annotations

import re
from collections.abc import Callable, Sequence
from functools import cached_property

from rulewright import model
from rulewright.describe.english import Speller
from rulewright.emit.expressions import ExpressionWriter
from rulewright.emit.fragments import OR, tuple_of
from rulewright.emit.lines import block
from rulewright.emit.literals import literal
from rulewright.emit.names import Names
from rulewright.emit.places import Places
from rulewright.emit.types import annotation, shape

Prose = Callable[[model.Text | None], str]
UNFINISHED = ["raise _Unfinished"]

# A name that is no attribute, no keyword argument and no text of its own.
_GLOBAL = re.compile(r'(?<![^\s(\[-])[^\s()\[\],.:="-]++(?!=)')


class Context:
    def __init__(self, ruleset: model.Ruleset, names: Names, prose: Prose | None = None) -> None:
        """With `prose`, it writes a standalone module. Without, one for the compiler to load."""
        self.ruleset = ruleset
        self.names = names
        self.odds: list[model.Odds] = []  # in the order of the `_statistic` calls
        self.prose = prose
        self.places = Places(marking=prose is None)
        self.twin_names: dict[model.Declaration, str] = {}  # which public functions may call

    @cached_property
    def speller(self) -> Speller:
        fields = (field for kind in self.ruleset.all(model.Kind) for field in kind.fields.values())
        prose = (each.prose for each in [*self.ruleset.declarations, *fields] if each.prose)
        return Speller(part for text in prose for part in text.parts if isinstance(part, str))

    def writer(self, strict: bool = False) -> ExpressionWriter:
        return ExpressionWriter(self.names, self.odds, self.places, strict)

    def docstring(self, declaration: model.Declaration, *more: str) -> list[str]:
        if self.prose is None:
            return []
        text = "\n\n".join(filter(None, [unwrapped(self.prose(declaration.prose)), *more])).strip()
        return literal(text, docstring=True).split("\n") if text else []

    def parameter(
        self, name: str, type_: model.Type, default: model.Expr | None, optional: bool
    ) -> str:
        """One of a public signature. A default that has to be worked out shows as `_UNSET`."""
        head = f"{name}: {annotation(self.names, type_, accepted=True)}"
        if default is not None and is_plain(default):
            return f"{head} = {self.writer(strict=True).write(default)}"
        return f"{head} = _UNSET" if default or optional else head

    def signature(self, target: model.Callable) -> list[str]:
        parameters, optional = [], False
        for each in target.parameters:
            name = self.names.of(each)
            parameters.append(self.parameter(name, each.type, each.default, optional))
            optional |= each.default is not None
        return parameters

    def given(self, target: model.Callable, parameter: model.Variable) -> str:
        """A public parameter, or its default if that has to be worked out."""
        name = self.names.of(parameter)
        if not (default := self._default(parameter)):
            return name
        if self._hides(target, default):
            default = f"{self.names.default(parameter)}()"
        return f"{default} if {name} is _UNSET else {name}"

    def default_functions(self, target: model.Callable) -> list[list[str]]:
        """In `f(bonus: int = bonus)` the default is a constant, which Python can't see in `f`."""
        functions = []
        for each in target.parameters:
            if (default := self._default(each)) and self._hides(target, default):
                head = f"def {self.names.default(each)}() -> {annotation(self.names, each.type)}:"
                functions.append(block(head, [f"return {default}"]))
        return functions

    def _default(self, parameter: model.Variable) -> str | None:
        if parameter.default is None or is_plain(parameter.default):
            return None
        return self.writer(strict=True).alone(parameter.default, OR)

    def _hides(self, target: model.Callable, source: str) -> bool:
        """Whether a parameter has the name of a global that the source may read."""
        words = set(_GLOBAL.findall(source))
        return any(self.names.of(each) in words for each in target.parameters)

    def field_list(
        self, method: str, rows: Sequence[tuple[str, str, model.Type, str]]
    ) -> list[str]:
        """The runtime's table of fields or parameters. It waits until every class is defined."""
        fields = []
        for attribute, name, type_, written in rows:
            arguments = [literal(attribute), literal(name), shape(self.names, type_)]
            if written:
                arguments.append(literal(written))
            fields.append(f"_Field({', '.join(arguments)})")
        head = f"def {method}() -> tuple[_Field, ...]:"
        return ["@staticmethod", "@_once", *block(head, [f"return {tuple_of(fields)}"])]


def unwrapped(markdown: str) -> str:
    """Each paragraph on one line, so that it can be wrapped anew. Lists and tables keep theirs."""
    return re.sub(r"(?<=[^\n|])\n(?![\n|>#]|\s*(?:[-*+]|\d+\.) )", " ", markdown)


def is_plain(expr: model.Expr) -> bool:
    """Whether it can stand as a default in a signature."""
    return isinstance(expr, model.Literal | model.Label) or (
        isinstance(expr, model.ListOf) and not expr.items
    )
