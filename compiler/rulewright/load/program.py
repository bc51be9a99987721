"""A ruleset's emitted Python, loaded and ready to run."""

from __future__ import annotations

import hashlib
import sys
from collections.abc import Callable, Collection, Mapping, Sequence
from fractions import Fraction
from functools import cached_property
from traceback import walk_tb
from types import CodeType, ModuleType
from typing import TYPE_CHECKING, Any

from rulewright import model, runtime
from rulewright.caching import Cache
from rulewright.describe.expressions import Wording
from rulewright.diagnostics import Code, CompileError, Diagnostic, Note, Span
from rulewright.emit import Emitter, Names
from rulewright.emit.emitter import Routine
from rulewright.emit.twins import TwinStock
from rulewright.load.bytecode import base_code, compiled
from rulewright.load.on_demand import OnDemand
from rulewright.runtime import RuleError, Table, _Record, _show, _Unfinished
from rulewright.runtime.work import _apart

if TYPE_CHECKING:
    from rulewright.emit.twins.twins import Twins

Statistic = Callable[["Program", model.Odds, Mapping[model.Variable, object]], Fraction]


class Program:
    """Runs a ruleset for the compiler.

    Its module is the generated one, but it has no docstrings, and shares `rulewright.runtime`
    where a standalone module has a copy. Whatever runs here may raise `RuleError`.
    """

    def __init__(
        self,
        ruleset: model.Ruleset,
        statistic: Statistic,
        cache: Cache,
        later: Collection[Routine] = (),
        twins: TwinStock | None = None,
    ) -> None:
        """Those for `later` are written and loaded only if they come to be used."""
        self._twins, self._twins_loaded = twins or TwinStock(), 0
        self.makings = ruleset, statistic, cache, (), self._twins
        self.ruleset = ruleset
        self.names = Names(ruleset)
        self.emitter = Emitter(ruleset, self.names)
        self._module = ModuleType(ruleset.id)
        self.failure: tuple[model.Declaration, Exception] | None = None  # of a constant
        self.wording = Wording(lambda part: self._shown(part, {}))
        self._statistic = statistic
        self._sources: dict[str, str] = {}  # of each declaration, by its code's file name
        self._namespace = vars(self._module)
        self._namespace.update(runtime.namespace(), _statistic=self._work_out)
        self.base_code = base_code(cache, tuple(base.id for base in ruleset.headers[:-1]))
        self._on_demand = OnDemand(
            self._namespace,
            self.names,
            later,
            lambda routine: self._load(routine, self.emitter.routine(routine)),
        )
        if later:
            self._namespace["__builtins__"] = self._on_demand
        for declaration, source in self.emitter.pieces(without=set(later)):
            try:
                self._load(declaration, source)
            except (RuleError, _Unfinished) as error:
                self.failure = declaration, error
                break

    def _load(self, declaration: model.Declaration, source: str) -> None:
        code = compiled(source) if self.ruleset.owns(declaration) else self.base_code.of(source)
        self._run(code, source)

    def _run(self, code: CodeType, source: str) -> None:
        self._sources[code.co_filename] = source
        exec(code, self._namespace)

    @property
    def module(self) -> ModuleType:
        self._on_demand.finish()
        return self._module

    def python(self, declaration: model.Declaration) -> Any:
        """The class, function or value of a kind, enum, modifier, rule, table or constant."""
        name = self.names.of(declaration)
        if name not in self._namespace:
            self._on_demand.finish()
        return self._namespace[name]

    def unchecked(self, rule: model.Rule) -> Callable[..., Any]:
        """A rule as others call it: with a table, and then arguments that are known to fit."""
        name = self.names.inner(rule)
        function: Callable[..., Any] = self._namespace.get(name) or self._on_demand[name]
        return function

    def quickest(self, rule: model.Rule) -> Callable[..., Any]:
        """A rule's inner function or its twin, for a table that keeps no trace or story."""
        stock, namespace = self._twins, vars(self.module)
        if rule not in stock.named:
            stock.named[rule] = self._twin_writer.name(rule)
            stock.sources += map("\n".join, self._twin_writer.pieces())
        for source in stock.sources[self._twins_loaded :]:
            self._run(compiled(source), source)
        self._twins_loaded = len(stock.sources)
        function: Callable[..., Any] = namespace[stock.named[rule]]
        return function

    @cached_property
    def _twin_writer(self) -> Twins:
        from rulewright.emit.twins.twins import Twins

        return Twins(self.emitter, self._twins, advising=True)

    def entry(self, entry: model.Entry) -> _Record:
        value: _Record = self.python(entry.kind).entries[entry.key]
        return value

    def read(self, value: _Record, field: model.Field) -> Any:
        return getattr(value, self.names.of(field))

    def place_of(self, error: BaseException) -> Span | None:
        """The innermost line of the ruleset that was running when an error was raised."""
        for frame, number in reversed(list(walk_tb(error.__traceback__))):
            source = self._sources.get(frame.f_code.co_filename)
            if source and (span := self.emitter.places.of(source, number)):
                return span
        return None

    def notes_on(self, error: BaseException) -> tuple[Note, ...]:
        """For a diagnostic that stands at whatever called the rule."""
        return (Note(place, "It fails here."),) if (place := self.place_of(error)) else ()

    def function(self, expr: model.Expr, variables: Sequence[model.Variable]) -> Callable[..., Any]:
        """An expression as a function of a `Table` and then of the variables' values."""
        return self.define(self.emitter.expression_function(expr, variables))

    def evaluate(
        self,
        expr: model.Expr,
        bindings: Mapping[model.Variable, object] | None = None,
        table: Table | None = None,
    ) -> Any:
        if isinstance(expr, model.Literal) and not isinstance(expr.type, model.Enum):
            return expr.value
        bindings = bindings or {}
        function = self.function(expr, list(bindings))
        return function(runtime._begin(table), *bindings.values())

    def prose(
        self, text: model.Text | None, bindings: Mapping[model.Variable, object] | None = None
    ) -> str:
        """Prose as Markdown, filled in. A variable with no binding prints as its name."""
        return "".join(self.fill(part, bindings) for part in text.parts) if text else ""

    def fill(
        self, part: str | model.Expr, bindings: Mapping[model.Variable, object] | None = None
    ) -> str:
        """One part of some prose. Raises `CompileError` if it can't be worked out."""
        if isinstance(part, str):
            return part
        return Wording(lambda inner: self._shown(inner, bindings or {})).amount(part)

    def _shown(self, part: model.Expr, known: Mapping[model.Variable, object]) -> str | None:
        free = model.free_variables(part)
        if any(variable not in known for variable in free):
            return None
        try:
            value = self.evaluate(part, {variable: known[variable] for variable in free})
        except RuleError as error:
            fault = Diagnostic(Code.RULE_FAILED, part.span, str(error), notes=self.notes_on(error))
            raise CompileError([fault]) from None
        if isinstance(part, model.Odds):
            share = part.statistic is model.Function.CHANCE
            return f"{float(value):.1%}" if share else f"{float(value):.2f}".removesuffix(".00")
        return _show(value)

    def define(self, source: str) -> Callable[..., Any]:
        """The one function that `source` defines, with the module as its globals."""
        defined: dict[str, Callable[..., Any]] = {}
        exec(compiled(source), self._namespace, defined)
        (function,) = defined.values()
        return function

    def standalone_source(self) -> str:
        """The text of the generated module."""
        from rulewright.emit.module import module_source

        return module_source(self.ruleset, self.names, self.prose)

    def standalone_module(self) -> ModuleType:
        """The generated module, imported under a name of its content so that values pickle."""
        source = self.standalone_source()
        name = f"{self.ruleset.id}_{hashlib.sha256(source.encode()).hexdigest()[:12]}"
        if name not in sys.modules:
            module = sys.modules[name] = ModuleType(name)
            exec(compile(source, f"<{self.ruleset.id}>", "exec", dont_inherit=True), vars(module))
        return sys.modules[name]

    def _work_out(self, index: int, *values: object) -> Fraction:
        odds = self.emitter.odds[index]
        bindings = dict(zip(model.free_variables(odds), values, strict=True))
        return _apart(lambda: self._statistic(self, odds, bindings))
