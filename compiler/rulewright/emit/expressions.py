"""Writes an expression."""

from __future__ import annotations

from collections.abc import Iterable, Mapping, Sequence
from fractions import Fraction
from typing import TypeVar, assert_never

from rulewright import model
from rulewright.emit.builtins import write_builtin
from rulewright.emit.charges import is_paid, stored
from rulewright.emit.fragments import (
    ATOM,
    LOOSEST,
    NOT,
    OR,
    SIGN,
    SUM,
    Python,
    tuple_of,
)
from rulewright.emit.lines import block, branches
from rulewright.emit.literals import formatted, literal
from rulewright.emit.names import Locals, Names
from rulewright.emit.operators import write_binary, write_opposite
from rulewright.emit.places import Places
from rulewright.emit.speed.bounds import is_within
from rulewright.emit.speed.defaults import proviso
from rulewright.emit.speed.inlining import inlined, is_at_hand, is_named
from rulewright.emit.speed.loops import all_places_of, is_no_longer
from rulewright.emit.types import annotation
from rulewright.model import INT, NUMBER, Expr

_Slot = TypeVar("_Slot", model.Field, model.Variable)

_SHORT_TEXT = 72  # an f-string can't be wrapped
_MAKERS: dict[model.Type, str] = {INT: "int", NUMBER: "Fraction", model.DICE: "_flat"}


class ExpressionWriter:
    """Writes the expressions of one function."""

    def __init__(
        self, names: Names, odds: list[model.Odds], places: Places, strict: bool = False
    ) -> None:
        self.names = names
        self.places = places
        self.locals = Locals(names)
        self.totals: set[model.Variable] = set()  # pools that are held as their totals
        self.pairs: dict[model.Variable, list[str]] = {}  # two dice that are held as their faces
        self.paid: set[model.Variable] = set()  # pools whose roll has paid for all their reads
        self.start_empty: set[model.Variable] = set()  # lists, which may well stay so
        self.gathered: dict[Expr, str] = {}  # the lists that loops have filled for comprehensions
        self.safe: set[model.Index] = set()  # each is surely within its list
        self.uses_table = False
        self.advises = False  # it writes a whole body, which an encounter may run
        self._deferred = False  # inside a lambda, where mypy forgets what a test has shown
        self._asked = odds
        self._filled: set[Expr] = set()  # lists that are only looped over if they have items
        # Outside rules speed is no concern, so every sum and every changed copy is checked at once.
        self.strict = strict

    def write(self, expr: Expr, level: int = LOOSEST) -> str:
        return self.fragment(expr).at(level)

    def alone(self, expr: Expr, level: int = LOOSEST, negated: bool = False) -> str:
        """Where there is no table, or where the table's trace and count should stay as they are."""
        outer = self.uses_table, self._deferred
        self.uses_table, self._deferred = False, True
        python = self.negated(expr) if negated else self.fragment(expr)
        text = f"_alone(lambda table: {python.text})" if self.uses_table else python.at(level)
        self.uses_table, self._deferred = outer
        return text

    def negated(self, expr: Expr) -> Python:
        match expr := inlined(expr):
            case model.Unary(operator="not"):
                return self.fragment(expr.operand)
            case model.Binary() if opposite := write_opposite(self, expr):
                return opposite
        return Python(f"not {self.write(expr, NOT)}", NOT)

    def sequence(self, expr: Expr) -> str:
        """A list that is only looked through, so that a range need not be made one."""
        match inlined(expr):
            case model.Range(low=Expr() as low, high=Expr() as high, type=model.INTS):
                start = "" if (text := self.write(low)) == "0" else f"{text}, "
                match high:
                    case model.Literal(value=int(last)):
                        return f"range({start}{last + 1})"
                    case model.Binary(operator="-", left=count, right=model.Literal(value=1)):
                        return f"range({start}{self.operand(count, LOOSEST)})"
                return f"range({start}{self.operand(high, SUM)} + 1)"
        return self.write(expr, OR)

    def passes(self, expr: Expr) -> str:
        """What a loop runs through to its end, counted as its steps."""
        if listed := all_places_of(expr):
            places = f"{self.table()}._places_in({self.write(listed)})"
            grows = isinstance(listed, model.Local) and listed.variable in self.start_empty
            return f"({places} if {self.write(listed)} else ())" if grows else places
        items = self.sequence(expr)
        counted = f"{self.table()}._passes({items})"
        return (
            f"{items} and {counted}" if is_at_hand(expr) and expr not in self._filled else counted
        )

    def modifier(self, use: model.Use) -> str:
        return f"{self.names.of(use.modifier)}({self.all(use.arguments.values())})"

    def fragment(self, expr: Expr) -> Python:
        expr = model.sealed(inlined(expr))
        match expr:
            case model.Invalid():
                return Python("_unfinished()")
            case model.Literal():
                return self._literal(expr)
            case model.Text():
                return self._text(expr)
            case model.Dice():
                return self.dice(expr)
            case model.Label():
                return self._label(expr)
            case model.EntryRef():
                return Python(
                    f"{self.names.of(expr.entry.kind)}.entries[{literal(expr.entry.key)}]"
                )
            case model.ConstRef():
                return Python(self.names.of(expr.const))
            case model.Local():
                return self._local(expr)
            case model.Get():
                return Python(f"{self.write(expr.owner, ATOM)}.{self.names.of(expr.field)}")
            case model.Index():
                return self._index(expr)
            case model.Lookup():
                return self._lookup(expr)
            case model.ListOf():
                return Python(tuple_of(map(self.part, expr.items)))
            case model.Range():
                return self._range(expr)
            case model.Comprehension():
                maker = "tuple" if is_no_longer(expr) else "_gathered"
                return Python(f"{maker}({self._items(expr)})")
            case model.Unary():
                return self._unary(expr)
            case model.Binary():
                return write_binary(self, expr)
            case model.Conditional():
                return self._conditional(expr)
            case model.Convert():
                return self._convert(expr)
            case model.Builtin():
                return write_builtin(self, expr)
            case model.Call():
                return self._call(expr)
            case model.Build():
                return self._build(expr)
            case model.Modified():
                return self._modified(expr)
            case model.Roll():
                return Python(f"{self.table()}._roll({self.write(expr.dice)})")
            case model.Choose():
                return self._choose(expr)
            case model.Odds():
                return self._odds(expr)
            case _:
                assert_never(expr)

    def all(self, exprs: Iterable[Expr]) -> str:
        return ", ".join(map(self.write, exprs))

    def part(self, expr: Expr) -> str:
        """An item of a list, or the value of a field."""
        return stored(expr, self.write(expr))

    def scanned(self, expr: Expr, python: str) -> Python:
        """For what looks at each item of a list."""
        return Python(python if is_paid(expr) else f"_scanned({python})")

    def table(self) -> str:
        self.uses_table = True
        return "table"

    def _literal(self, expr: model.Literal) -> Python:
        value = expr.value
        if isinstance(value, str):
            return Python(literal(value))
        if isinstance(value, Fraction):
            return Python(f"Fraction({str(value).replace('/', ', ')})")
        if isinstance(expr.type, model.Enum):
            return Python(f"{self.names.of(expr.type)}({value})")
        return Python(repr(value), SIGN if isinstance(value, int) and value < 0 else ATOM)

    def _text(self, expr: model.Text) -> Python:
        words = [part for part in expr.parts if isinstance(part, str)]
        if len(words) == len(expr.parts):
            return Python(literal("".join(words)))
        named = (isinstance(p, str) or (p.type is model.TEXT and is_named(p)) for p in expr.parts)
        if not self.strict and all(named):
            holes = [p if isinstance(p, str) else Python(self.write(p)) for p in expr.parts]
            if len(text := formatted(holes)) <= _SHORT_TEXT:
                return Python(f"_short({text})")
        parts = (literal(p) if isinstance(p, str) else self._shown(p) for p in expr.parts)
        return Python(f"_text({', '.join(parts)})")

    def _shown(self, expr: Expr) -> str:
        """What a player is shown of a value: of a pool, its total."""
        return self._total(expr).text if expr.type is model.POOL else self.write(expr)

    def dice(self, expr: model.Dice, *bonus: Expr) -> Python:
        arguments = [self.write(expr.count), str(expr.shape), *map(self.write, bonus)]
        return Python(f"_dice({', '.join(arguments)})")

    def _label(self, expr: model.Label) -> Python:
        assert isinstance(expr.type, model.Enum)
        if not self.strict:
            return Python(self.names.alias(expr.value))
        return Python(f"{self.names.of(expr.type)}.{self.names.of(expr.value)}")

    def _local(self, expr: model.Local) -> Python:
        return Python(self.locals.of(expr.variable))

    def _index(self, expr: model.Index) -> Python:
        items, index = self.fragment(expr.items), self.write(expr.index)
        if expr in self.safe:
            return Python(f"{items.at(ATOM)}[{index}]")
        return Python(f"_item({items.text}, {index})")

    def _lookup(self, expr: model.Lookup) -> Python:
        assert isinstance(expr.type, model.Kind | model.Enum)
        name, label = self.names.of(expr.type), self.write(expr.label)
        if isinstance(expr.type, model.Kind):
            return Python(f"{name}.entries[{label}]")
        return Python(f"{name}({label})")

    def _range(self, expr: model.Range) -> Python:
        if not (expr.low and expr.high):  # faces, which are only looked through
            low = self.write(expr.low) if expr.low else "-_LARGEST"
            return Python(f"_through({low}, {self.write(expr.high) if expr.high else '_LARGEST'})")
        listed = f"_listed({self.all([expr.low, expr.high])})"
        item = model.innermost(expr.type)
        if isinstance(item, model.Enum):
            return Python(f"_on_scale({self.names.of(item)}, {listed})")
        return Python(listed)

    def listed(self, expr: Expr) -> str:
        """A list that is only looked through, so that Python's own list will do."""
        if isinstance(expr, model.Comprehension) and is_no_longer(expr):
            return self._items(expr)
        return self.write(expr)

    def sized(self, expr: Expr) -> str:
        """The same, where an empty list of any type will do, so that no comprehension need run."""
        if isinstance(expr, model.Comprehension) and expr not in self.gathered:
            source = expr.clauses[0].value
            if is_no_longer(expr) and is_at_hand(source):
                self._filled.add(source)
                return f"{self.write(source)} and {self._items(expr)}"
        return self.listed(expr)

    def _items(self, expr: model.Comprehension) -> str:
        if expr in self.gathered:
            return self.gathered[expr]
        text = " ".join(map(self._clause, expr.clauses))
        text = f"[{self.part(expr.item)} {text}]"
        for clause in expr.clauses:
            if clause.variable:
                self.locals.release(clause.variable)
        return text

    def gather(self, expr: model.Comprehension) -> list[str]:
        """Lines that work out a comprehension ahead of the expression that has it."""
        heads = [f"{self._clause(each)}:" for each in expr.clauses]
        name = self.locals.declare(model.Variable(expr.span, "found", expr.type))
        lines = [f"{name}.append({self.part(expr.item)})"]
        for head in reversed(heads):
            lines = (
                branches([(head[3:-1], lines)]) if head.startswith("if ") else block(head, lines)
            )
        self.gathered[expr] = name
        return [f"{name}: list[{annotation(self.names, expr.item.type)}] = []", *lines]

    def _clause(self, clause: model.Clause) -> str:
        if clause.variable is None:
            return f"if {self.write(clause.value, OR)}"
        items = self.passes(clause.value)
        return f"for {self.locals.declare(clause.variable)} in {items}"

    def _unary(self, expr: model.Unary) -> Python:
        if expr.operator == "not":
            return self.negated(expr.operand)
        return Python(f"-{self.write(expr.operand, ATOM)}", SIGN)

    def operand(self, expr: Expr, level: int) -> str:
        """In arithmetic, Python takes a scale's value or an int as it is."""
        match expr:
            case model.Convert(value=inner) if expr.type in (INT, NUMBER) and (
                isinstance(inner.type, model.Enum) or model.is_int(inner.type)
            ):
                return self.operand(inner, level)
            case model.Literal(value=Fraction() as value) if value.denominator == 1:
                return Python(str(value), SIGN).at(level)
        return self.write(expr, level)

    def _conditional(self, expr: model.Conditional) -> Python:
        then, test = self.write(expr.then, OR), self.write(expr.test, OR)
        return Python(f"{then} if {test} else {self.write(expr.otherwise)}", LOOSEST)

    def _convert(self, expr: model.Convert) -> Python:
        value, type_ = expr.value, expr.type
        if isinstance(value.type, model.OptionalType):
            if isinstance(value, model.Local) and not self._deferred:
                return self._local(value)
            return Python(f"_some({self.write(value)})")
        if value.type is model.POOL:
            return self._total(value)
        if isinstance(type_, model.IntRange) and is_within(value, type_):
            return self.fragment(value)
        if isinstance(type_, model.IntRange):
            bounds = f"{type_.low}, {type_.high}"
            text = self.write(value)
            checked = f"_within({text}, {bounds}, {literal(expr.what)})"
            if self.advises and type_.high is None and isinstance(value, model.Local):
                return Python(f"{text} if {text} >= {type_.low} else {checked}", LOOSEST)
            return Python(checked)
        if isinstance(type_, model.Enum):
            return Python(f"{self.names.steps(type_)}[{self.write(value)}]")
        maker = _MAKERS[type_]
        return Python(f"{maker}({self.write(value)})")

    def total(self, pool: Expr) -> str:
        return self._total(pool).text

    def _total(self, pool: Expr) -> Python:
        match pool:
            case model.Local(variable=variable) if variable in self.totals:
                return self._local(pool)
            case model.Local(variable=variable) if variable in self.pairs:
                return Python(" + ".join(self.pairs[variable]), SUM)
            case model.Roll(dice=model.Dice(count=count, faces=range() as faces)):
                return Python(f"{self.table()}._total({self.write(count)}, {len(faces)})")
            case model.Roll(dice=dice):
                return Python(f"{self.table()}._sum({self.write(dice)})")
        return Python(f"{self.write(pool, ATOM)}.total")

    def _call(self, expr: model.Call) -> Python:
        # A lambda would slow the whole function around it, so a lone call does without one.
        table = "_aside()" if self._deferred and not self.uses_table else self.table()
        arguments = [table, *map(self.write, expr.arguments)]
        return Python(f"{self._function(expr.target)}({', '.join(arguments)})")

    def _function(self, rule: model.Rule | model.Table) -> str:
        return self.names.inner(rule)

    def _lambda(self, parameters: Sequence[str], *body: Expr | None) -> str:
        """The head of one that works out the `body`."""
        return f"lambda {', '.join(parameters)}:" if parameters else "lambda:"

    def _build(self, expr: model.Build) -> Python:
        kind = expr.kind
        named = any(field.built_in for field in expr.values)
        if self.strict or expr.uses or named or not model.is_simple(kind):
            is_small = not any(
                isinstance(model.required(f.type), model.ListType) for f in expr.values
            )
            recall = "._recalled" * (is_small and not self.strict and not expr.uses)
            return Python(f"{self.names.of(kind)}{recall}({', '.join(self.arguments(expr))})")
        invalid = model.Invalid(expr.span, model.UNKNOWN)
        values = {field: field.value or invalid for field in kind.stored} | expr.values
        arguments = map(self.part, values.values())  # by position, as keywords are slower
        return Python(f"{self.names.of(kind)}._make({', '.join(arguments)})")

    def _keywords(self, values: Mapping[_Slot, Expr]) -> list[str]:
        return [f"{self.names.of(slot)}={self.write(value)}" for slot, value in values.items()]

    def arguments(self, build: model.Build) -> list[str]:
        """Those of the public constructor."""
        given = self._keywords(build.values)
        if build.uses:
            given.append(f"modifiers=[{', '.join(map(self.modifier, build.uses))}]")
        return given

    def _modified(self, expr: model.Modified) -> Python:
        use, owner = expr.use, self.write(expr.owner, ATOM)
        if expr.operator == "with":
            arguments = [self.modifier(use)]
        else:
            arguments = [self.names.of(use.modifier), *self._keywords(use.arguments)]
        text = f"{owner}._{'gaining' if expr.replaces else expr.operator}({', '.join(arguments)})"
        return Python(
            f"_verified({text})" if self.strict and model.has_conditions(expr.type) else text
        )

    def _choose(self, expr: model.Choose) -> Python:
        by = self._shown(expr.by) if expr.by else "None"
        prompt = self.alone(expr.prompt) if expr.prompt else '""'
        prompt = prompt if prompt.startswith('"') else f"{self._lambda([], expr.prompt)} {prompt}"
        options, default = self.sequence(expr.options), self.write(expr.default)
        advice = [self._advice(expr.advice)] if expr.advice and self.advises else []
        arguments = ", ".join([literal(expr.name), by, options, default, prompt, *advice])
        asked = f"{self.table()}._choose({arguments})"
        if not (highest := self._proviso(expr)):
            return Python(asked)
        test = f" and {self.operand(highest, SUM)} >= {default}" if highest is not True else ""
        return Python(f"{default} if table._unasked{test} else {asked}", LOOSEST)

    def _proviso(self, expr: model.Choose) -> Expr | bool:
        return self.advises and proviso(expr)

    def _advice(self, advice: model.Advice) -> str:
        """A function of the table on which an encounter works out its suggestions."""
        outer = self._deferred
        self.uses_table = self._deferred = True
        labels = self.write(advice.labels) if advice.labels else "None"
        suggestion = self.write(advice.suggestion) if advice.suggestion else "_UNSET"
        unasked = self.write(advice.unasked) if advice.unasked else "False"
        self._deferred = outer
        head = self._lambda(["table"], *vars(advice).values())
        return f"table._referee and ({head} ({labels}, {suggestion}, {unasked}))"

    def _odds(self, expr: model.Odds) -> Python:
        self._asked.append(expr)
        variables = map(self.locals.of, model.free_variables(expr))
        return Python(f"_statistic({', '.join([str(len(self._asked) - 1), *variables])})")
