"""Makes tree nodes as the parser reduces: one method for each rule of the grammar.

Each is given all of the rule's parts, its keywords and punctuation too.
"""

from __future__ import annotations

from fractions import Fraction
from typing import Any, TypeVar

from rulewright.diagnostics import Code, Span, refusal
from rulewright.runtime.limits import _LARGEST, _MOST_SIDES
from rulewright.syntax import tree
from rulewright.syntax.descriptions import describe, described, loose_steps
from rulewright.syntax.texts import HoleParser, prose_text, quoted_text, unquote
from rulewright.syntax.tokens import Token

_N = TypeVar("_N")
Parts = list[Any]

_CONSTANTS = {"true": True, "false": False, "none": None}
_MOST_DIGITS = 40


class Group(list[Any]):
    """Parts that belong together, and where they stand."""

    span: Span


def _group(parts: Parts) -> Group:
    group = Group(part for part in parts if not isinstance(part, Token))
    group.span = _span(parts)
    return group


def _span(parts: Parts) -> Span:
    first = next(part for part in parts if hasattr(part, "span"))
    last = next(part for part in reversed(parts) if hasattr(part, "span"))
    return Span(first.span.source, first.span.start, last.span.end)


def _only(sort: type[_N], parts: Parts) -> list[_N]:
    return [part for part in parts if isinstance(part, sort)]


def _number(digits: str, span: Span) -> int | Fraction:
    if len(digits) <= _MOST_DIGITS:
        value = Fraction(digits) if "." in digits else int(digits)
        if value.numerator <= _LARGEST and value.denominator <= _LARGEST:
            return value
    raise refusal(Code.LIMIT, span, "This number has too many digits; the limit is 2^63.")


def _limit_sides(sides: int, span: Span) -> None:
    if sides > _MOST_SIDES:
        message = f"This die has {sides:,} sides; the limit is {_MOST_SIDES:,}."
        raise refusal(Code.LIMIT, span, message)


class ExpressionBuilder:
    def __init__(self, parse_hole: HoleParser) -> None:
        self._parse_hole = parse_hole

    def _second(self, parts: Parts) -> Any:
        return parts[1]

    def _first(self, parts: Parts) -> Any:
        return parts[0]

    annotation = default = result = owner = chooser = message = scale_start = _second
    via = _second
    hint = worksheet = _second
    expression = _first

    def name(self, parts: Parts) -> tree.Name:
        return tree.Name(parts[0].span, parts[0].value)

    def quoted(self, parts: Parts) -> tree.Name:
        return tree.Name(parts[0].span, unquote(parts[0].value))

    def phrase(self, parts: Parts) -> tree.Phrase:
        return tree.Phrase(parts[0].span, parts[0].value)

    def text(self, parts: Parts) -> tree.Text:
        return quoted_text(parts[0].span, self._parse_hole)

    def prose(self, parts: Parts) -> tree.Text:
        return prose_text(parts[0].span, self._parse_hole)

    def number(self, parts: Parts) -> tree.Literal:
        return tree.Literal(parts[0].span, _number(parts[0].value, parts[0].span))

    def signed(self, parts: Parts) -> tree.Literal:
        value = _number(parts[-1].value, parts[-1].span)
        return tree.Literal(_span(parts), -value if parts[0].value == "-" else value)

    def constant(self, parts: Parts) -> tree.Literal:
        return tree.Literal(parts[0].span, _CONSTANTS[parts[0].value])

    def dice(self, parts: Parts) -> tree.Dice:
        span = parts[0].span
        count, sides = parts[0].value.replace("%", "100").split("d")
        number = None if sides == "F" else int(_number(sides, span))
        if number == 0:
            hint = f"For a percentile die, write `{count}d%`." if sides == "00" else None
            raise refusal(Code.SYNTAX, span, "A die needs at least one side.", hint)
        if number:
            _limit_sides(number, span)
        return tree.Dice(span, tree.Literal(span, _number(count or "1", span)), number)

    def counted_dice(self, parts: Parts) -> tree.Dice:
        if not parts[3].value.startswith("d"):
            raise refusal(Code.SYNTAX, parts[3].span, "These dice are counted twice.")
        return tree.Dice(_span(parts), parts[1], self.dice(parts[3:]).sides)

    def counted_odd_dice(self, parts: Parts) -> tree.Dice:
        count = self.number(parts) if parts[0].type == "INT" else parts[1]
        return tree.Dice(_span(parts), count, parts[-1].sides)

    def sized_die(self, parts: Parts) -> tree.Dice:
        return tree.Dice(_span(parts), tree.Literal(parts[0].span, 1), parts[2])

    def custom_die(self, parts: Parts) -> tree.Dice:
        faces = [face.value for face in _group(parts)]
        _limit_sides(len(faces), _span(parts))
        return tree.Dice(_span(parts), tree.Literal(parts[0].span, 1), faces)

    def group(self, parts: Parts) -> Any:
        if not isinstance(parts[1], tree.Name):
            parts[1].span = _span(parts)
        return parts[1]

    def list(self, parts: Parts) -> tree.ListOf:
        return tree.ListOf(_span(parts), _only(tree.Expr, parts))

    def comprehension(self, parts: Parts) -> tree.Comprehension:
        return tree.Comprehension(_span(parts), parts[0], parts[1:])

    def for_clause(self, parts: Parts) -> tree.Clause:
        return tree.Clause(_span(parts), parts[-3], parts[-1])

    axis = for_clause

    def if_clause(self, parts: Parts) -> tree.Clause:
        return tree.Clause(_span(parts), None, parts[1])

    def range(self, parts: Parts) -> tree.Range:
        return tree.Range(_span(parts), parts[0], parts[2])

    def optional_type(self, parts: Parts) -> tree.OptionalType:
        return tree.OptionalType(_span(parts), parts[0])

    def unary(self, parts: Parts) -> tree.Expr:
        operator, operand = parts
        if operator.value == "-" and isinstance(operand, tree.Literal):
            value = operand.value
            if isinstance(value, int | Fraction) and not isinstance(value, bool):
                return tree.Literal(_span(parts), -value)
        return tree.Unary(_span(parts), operator.value, operand)

    def binary(self, parts: Parts) -> tree.Binary:
        return tree.Binary(_span(parts), parts[1].value, parts[0], parts[2])

    def not_in(self, parts: Parts) -> tree.Unary:
        return tree.Unary(_span(parts), "not", tree.Binary(_span(parts), "in", parts[0], parts[3]))

    def conditional(self, parts: Parts) -> tree.Conditional:
        return tree.Conditional(_span(parts), *parts[1::2])

    def choose(self, parts: Parts) -> tree.Choose:
        advice: dict[str, tree.Expr] = {}
        for clause in parts[7:]:
            if advice.setdefault(clause.name.text, clause.value) is not clause.value:
                raise refusal(Code.SYNTAX, clause.span, f"`{clause.name.text}` is given twice.")
        given = (advice.get(word) for word in ("labelled", "suggest", "unasked"))
        return tree.Choose(_span(parts), parts[1], parts[2], parts[4], parts[6], *given)

    def advice(self, parts: Parts) -> tree.Argument:
        word, value = parts
        if word.value == "unasked":
            value = value.value if value else tree.Literal(word.span, True)
        return tree.Argument(_span(parts), tree.Name(word.span, word.value), value)

    def get(self, parts: Parts) -> tree.Get:
        return tree.Get(_span(parts), parts[0], parts[2])

    def index(self, parts: Parts) -> tree.Index:
        return tree.Index(_span(parts), parts[0], parts[2])

    def argument(self, parts: Parts) -> tree.Argument:
        return tree.Argument(parts[0].span, None, parts[0])

    def named_argument(self, parts: Parts) -> tree.Argument:
        return tree.Argument(_span(parts), parts[0], parts[2])

    def call(self, parts: Parts) -> tree.Call:
        arguments = _only(tree.Argument, parts)
        return tree.Call(_span(parts), parts[0], arguments, _only(tree.Use, parts))

    def call_over(self, parts: Parts) -> tree.Call:
        return tree.Call(_span(parts), parts[0], [self.argument(parts[2:])], [])

    def use(self, parts: Parts) -> tree.Use:
        levels = [self.argument([level]) for level in _only(tree.Literal, parts)]
        return tree.Use(_span(parts), parts[0], levels + _only(tree.Argument, parts))

    def with_modifier(self, parts: Parts) -> tree.Modified:
        return tree.Modified(_span(parts), parts[1].value, parts[0], parts[2])


class StatementBuilder(ExpressionBuilder):
    def block(self, parts: Parts) -> Group:
        return _group(parts)

    def step(self, parts: Parts) -> tree.Step:
        return tree.Step(parts[0].span, parts[0])

    def let(self, parts: Parts) -> tree.Let:
        return tree.Let(_span(parts), parts[0].value == "var", parts[1], parts[2], parts[4])

    def assign(self, parts: Parts) -> tree.Assign:
        return tree.Assign(_span(parts), parts[0], parts[1].value, parts[2])

    def gain(self, parts: Parts) -> tree.Gain:
        return tree.Gain(_span(parts), parts[0], parts[1].value, parts[2])

    def say(self, parts: Parts) -> tree.Say:
        return tree.Say(_span(parts), parts[1])

    def show(self, parts: Parts) -> tree.Show:
        return tree.Show(_span(parts), parts[1], parts[0].value == "pause")

    def countdown(self, parts: Parts) -> tree.Countdown:
        return tree.Countdown(_span(parts), parts[1], parts[3])

    def if_statement(self, parts: Parts) -> tree.If:
        tests, blocks = _only(tree.Expr, parts), _only(Group, parts)
        otherwise = blocks[-1] if len(blocks) > len(tests) else _group(parts[:1])
        return tree.If(_span(parts), [*zip(tests, blocks, strict=False)], otherwise)

    def for_loop(self, parts: Parts) -> tree.Loop:
        return tree.Loop(_span(parts), parts[1], parts[3], parts[4])

    def while_loop(self, parts: Parts) -> tree.Loop:
        return tree.Loop(_span(parts), None, parts[1], parts[2])

    def return_statement(self, parts: Parts) -> tree.Return:
        return tree.Return(_span(parts), parts[1])

    def trigger(self, parts: Parts) -> tree.Trigger:
        return tree.Trigger(_span(parts), parts[1], parts[3::2])

    def require(self, parts: Parts) -> tree.Require:
        name = parts[1] if isinstance(parts[2], Token) else None
        return tree.Require(_span(parts), name, parts[-3], parts[-2], hint=parts[-1])

    def override_require(self, parts: Parts) -> tree.Require:
        require: tree.Require = parts[1]
        require.span, require.overrides = _span(parts), True
        return require

    def handler(self, parts: Parts) -> tree.Handler:
        return tree.Handler(_span(parts), parts[1], parts[2])

    def bring(self, parts: Parts) -> tree.Bring:
        return tree.Bring(_span(parts), parts[1::2])

    def script_dice(self, parts: Parts) -> tree.Script:
        return tree.Script(_span(parts), None, parts[1::2])

    def script_choice(self, parts: Parts) -> tree.Script:
        return tree.Script(_span(parts), parts[1], parts[2::2])

    def expect(self, parts: Parts) -> tree.Expect:
        return tree.Expect(_span(parts), parts[1])

    def expect_error(self, parts: Parts) -> tree.ExpectError:
        return tree.ExpectError(_span(parts), parts[2].text if parts[2] else "", parts[3])

    def evaluate(self, parts: Parts) -> tree.Evaluate:
        return tree.Evaluate(parts[0].span, parts[0])


class Builder(StatementBuilder):
    bases = settings = values = entry_body = axes = parameters = rolled = StatementBuilder.block
    mapping = modifier_block = aliases = StatementBuilder.block

    def declaration(self, parts: Parts) -> Any:
        prefixes, declared = parts
        declared.prefixes = prefixes
        if prefixes:
            declared.span = next(iter(prefixes.values())).to(declared.span)
        return declared

    def prefixes(self, parts: Parts) -> dict[str, Span]:
        return {token.value: token.span for token in parts}

    def header(self, parts: Parts) -> tree.Header:
        _, name, title, bases, settings = parts
        return tree.Header(_span(parts), name, title and title.text, bases or [], settings or [])

    def path(self, parts: Parts) -> tree.Phrase:
        return tree.Phrase(parts[0].span, parts[0].value[1:-1])

    raw_text = ExpressionBuilder.quoted

    def setting(self, parts: Parts) -> tree.Argument:
        value = parts[2]
        text = value.text if isinstance(value, tree.Name) else value.span.text
        return tree.Argument(_span(parts), parts[0], tree.Cell(value.span, text))

    def section(self, parts: Parts) -> tree.Section:
        return tree.Section(_span(parts), parts[1])

    def include(self, parts: Parts) -> tree.Include:
        return tree.Include(_span(parts), parts[1], parts[4], parts[2], parts[5])

    def key_source(self, parts: Parts) -> tree.KeySource:
        return tree.KeySource(_span(parts), parts[0], _group(parts[2:-1]), parts[-1])

    def written(self, parts: Parts) -> tree.Written:
        uses = parts[-1].uses if parts[-1] else []
        return tree.Written(_span(parts), _only(tree.Text, parts), uses)

    def budget(self, parts: Parts) -> tree.Budget:
        return tree.Budget(_span(parts), parts[1], parts[2], parts[4])

    def enum(self, parts: Parts) -> tree.Enum:
        return tree.Enum(_span(parts), parts[1], None, described(parts[2], tree.Value))

    def scale(self, parts: Parts) -> tree.Enum:
        start = parts[2].value if parts[2] else 0
        return tree.Enum(_span(parts), parts[1], start, described(parts[3], tree.Value))

    def value(self, parts: Parts) -> tree.Value:
        return tree.Value(parts[0].span, parts[0])

    def const(self, parts: Parts) -> tree.Const:
        return tree.Const(_span(parts), parts[1], parts[2], parts[4])

    def table(self, parts: Parts) -> tree.Table:
        _, name, given, result, *rows = parts
        table = tree.Table(_span(parts), name, given, result, _only(tree.Row, rows))
        if given and isinstance(given[0], tree.Expr):
            table.dice = given.pop(0)
        for prose in _only(tree.Text, parts):
            describe(table, prose, first=False)
        return table

    def row(self, parts: Parts) -> tree.Row:
        return tree.Row(_span(parts), _only(tree.Expr, parts[:-1]), parts[-1])

    def kind(self, parts: Parts) -> tree.Kind:
        kind = tree.Kind(_span(parts), parts[1], described(parts, tree.Field | tree.Condition))
        kind.written, kind.budgets = _only(tree.Written, parts), _only(tree.Budget, parts)
        return kind

    def field(self, parts: Parts) -> tree.Field:
        prefixes, name, type_, value, floor, via, aliases = parts
        field = tree.Field(_span(parts), name, type_, value, False, floor, via, prefixes=prefixes)
        field.aliases = aliases or []
        return field

    def floor(self, parts: Parts) -> Any:
        return parts[2]

    def derived(self, parts: Parts) -> tree.Field:
        prefixes, _, name, type_, value, aliases = parts
        field = tree.Field(_span(parts), name, type_, value, True, prefixes=prefixes)
        field.aliases = aliases or []
        return field

    def condition(self, parts: Parts) -> tree.Condition:
        prefixes, require = parts
        name = require.name or tree.Name(require.span, "")
        return tree.Condition(require.span, name, require, prefixes=prefixes)

    def entry(self, parts: Parts) -> tree.Entry:
        return self._entry(_span(parts), parts[0], None, parts[1], parts[2] or [])

    def entry_with_id(self, parts: Parts) -> tree.Entry:
        return self._entry(_span(parts), parts[0], parts[1], parts[2], parts[3] or [])

    def _entry(
        self, span: Span, kind: tree.Name, id_: tree.Name | None, name: tree.Name, lines: Parts
    ) -> tree.Entry:
        uses = [use for line in _only(tree.Bring, lines) for use in line.uses]
        fields, errata = _only(tree.Argument, lines), _only(tree.Erratum, lines)
        entry = tree.Entry(span, name, kind, id_, fields, uses, errata)
        entry.aliases = [alias for line in _only(Group, lines) for alias in line]
        for prose in _only(tree.Text, lines):
            describe(entry, prose, first=False)
        return entry

    def erratum(self, parts: Parts) -> tree.Erratum:
        return tree.Erratum(_span(parts), parts[1], parts[2].text)

    def modifier(self, parts: Parts) -> tree.Modifier:
        keyword, name, parameters, kind, lines = parts
        body = _only(tree.Statement, lines)
        modifier = tree.Modifier(_span(parts), name, keyword.value, parameters or [], kind, body)
        modifier.written = _only(tree.Written, lines)
        for step in loose_steps(body):
            body.remove(step)
            describe(modifier, step.prose, first=False)
        return modifier

    def event(self, parts: Parts) -> tree.Event:
        return tree.Event(_span(parts), parts[1], parts[2])

    def rule(self, parts: Parts) -> tree.Rule:
        return tree.Rule(_span(parts), *parts[1:])

    def parameter(self, parts: Parts) -> tree.Parameter:
        mutable, name, type_, default = parts
        return tree.Parameter(_span(parts), name, mutable is not None, type_, default)

    def example(self, parts: Parts) -> tree.Example:
        return tree.Example(_span(parts), parts[1], parts[2])

    def play(self, parts: Parts) -> tree.Play:
        return tree.Play(_span(parts), parts[2], parts[3])

    def layout(self, parts: Parts) -> tree.Layout:
        lines = [(line[0], line[1:]) for line in _only(Group, parts)]
        return tree.Layout(_span(parts), parts[1], lines, _only(tree.LayoutPart, parts))

    layout_line = StatementBuilder.block
    plus = StatementBuilder._first

    def layout_part(self, parts: Parts) -> tree.LayoutPart:
        clauses, cells = _only(tree.Clause, parts), _only(tree.LayoutCell, parts)
        return tree.LayoutPart(_span(parts), parts[0], parts[1], clauses, cells)

    def layout_cell(self, parts: Parts) -> tree.LayoutCell:
        label = parts[0] if len(parts) > 2 else None
        return tree.LayoutCell(_span(parts), label, parts[-2] is not None, parts[-1])

    def measure(self, parts: Parts) -> tree.Measure:
        test = parts[3] and parts[3].value
        return tree.Measure(_span(parts), parts[1], parts[2], test, parts[5])

    def odds(self, parts: Parts) -> tree.OddsTable:
        return tree.OddsTable(_span(parts), parts[1], parts[2] or [], parts[4])
