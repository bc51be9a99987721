"""Writes a twin as Python."""

from __future__ import annotations

import re
from collections import Counter
from collections.abc import Callable, Sequence
from typing import assert_never

from rulewright import model
from rulewright.emit.charges import is_paid, stored
from rulewright.emit.context import Context
from rulewright.emit.expressions import ExpressionWriter
from rulewright.emit.fragments import AND, ATOM, LOOSEST, NOT, OR, PRODUCT, SUM, Python
from rulewright.emit.lines import block, branches
from rulewright.emit.twins.folding import negation
from rulewright.emit.twins.residue import (
    SAME,
    Add,
    Count,
    Exit,
    Fail,
    Fork,
    Gathering,
    Jump,
    Line,
    Loop,
    Meter,
    Onward,
    Raw,
    Set,
    Visit,
    all_parts,
    ends,
    every_line,
    expressions,
    is_concatenation,
    is_harmless,
    reads,
)
from rulewright.model import Expr, Function

_HOLE = re.compile(r"(\*?)\{(\d+)\}(?=([,)\]]?))")
_WORTH_NAMING = 4  # lines, of a rule that is written in place


class TwinExpressions(ExpressionWriter):
    def __init__(
        self, context: Context, twin_name: Callable[[model.Rule | model.Table], str], advising: bool
    ) -> None:
        super().__init__(context.names, context.odds, context.places)
        self.advises = True
        self.is_failing = False
        self._twin_name = twin_name
        self._advising = advising

    def fragment(self, expr: Expr) -> Python:
        if isinstance(expr, model.Get) and expr.field.built_in and expr.field.name == "modifiers":
            return Python(f"{self.write(expr.owner, ATOM)}._extras.modifiers")
        if not isinstance(expr, Raw):
            return super().fragment(expr)
        if expr.template == SAME:
            return self.fragment(expr.parts[0])

        def filled(hole: re.Match[str]) -> str:
            is_tight = hole[1] or not hole[3]
            return hole[1] + self.write(expr.parts[int(hole[2])], ATOM if is_tight else LOOSEST)

        self.uses_table |= "table" in expr.template
        return Python(_HOLE.sub(filled, expr.template), expr.level)

    def scanned(self, expr: Expr, python: str) -> Python:
        if is_paid(expr) or not python.isidentifier():
            return super().scanned(expr, python)
        return Python(f"_scanned({python}) if len({python}) > _FEW else {python}", LOOSEST)

    def test(self, expr: Expr) -> Python:
        """Where only its truth is wanted, a list says for itself whether it is empty."""
        match expr:
            case model.Binary(operator="and" | "or" as word):
                level = AND if word == "and" else OR
                sides = (self.test(side).at(level) for side in (expr.left, expr.right))
                return Python(f" {word} ".join(sides), level)
            case model.Unary(operator="not", operand=inner) if found := _emptiness(inner):
                return self._is_empty(found[0], not found[1])
            case _ if found := _emptiness(expr):
                return self._is_empty(*found)
        return self.fragment(expr)

    def _is_empty(self, items: Expr, empty: bool) -> Python:
        return Python(f"not {self.write(items, NOT)}", NOT) if empty else self.fragment(items)

    def _function(self, rule: model.Rule | model.Table) -> str:
        is_rare = self.is_failing or (self._deferred and not self._advising)
        is_plain = is_rare and not isinstance(rule, Gathering)
        return super()._function(rule) if is_plain else self._twin_name(rule)

    def _proviso(self, expr: model.Choose) -> bool:
        return False  # it has been tested already

    def _lambda(self, parameters: Sequence[str], *body: Expr | None) -> str:
        """It is handed what it reads, since a closure would slow the whole function."""
        inside = model.walk_with_advice(*body)
        own = {part.variable for part in inside if isinstance(part, model.Clause)}
        names = dict.fromkeys(self.locals.of(each) for each in reads(*body) if each not in own)
        return super()._lambda([*parameters, *(f"{name}={name}" for name in names)])

    def _total(self, pool: Expr) -> Python:
        """With no trace to show it among the dice, a bonus is simply added."""
        match pool:
            case model.Roll(
                dice=model.Binary(operator="+" | "-", right=model.Convert(value=bonus)) as dice
            ) if model.is_int(bonus.type) and is_harmless(bonus):
                rolled = self._total(model.Roll(pool.span, pool.type, dice.left)).at(SUM)
                return Python(f"{rolled} {dice.operator} {self.operand(bonus, PRODUCT)}", SUM)
            case model.Roll(dice=model.Dice(count=model.Literal(value=1), faces=range() as faces)):
                return Python(f"{self.table()}._one({len(faces)})")
        return super()._total(pool)


def _emptiness(test: Expr) -> tuple[Expr, bool] | None:
    match test:
        case model.Binary(
            operator=">" | "==" | "!=",
            left=model.Builtin(function=Function.LEN, arguments=[items]),
            right=model.Literal(value=0),
        ):
            return items, test.operator == "=="
    return None


class Printer:
    """Loops count their steps in a local, which joins the table's count as the twin returns."""

    def __init__(self, writer: TwinExpressions, rule: model.Rule, lines: Sequence[Line]) -> None:
        self._writer = writer
        self._lines = lines
        self._loops: list[Loop] = []  # that are open
        loops = [line for line in every_line(lines) if isinstance(line, Loop) and line.repeats]
        counter = loops and model.Variable(rule.span, "steps", model.INT)
        self._steps = writer.locals.declare(counter) if counter else ""
        sizes = Counter(line.visit for line in every_line(lines))
        self._unnamed: set[Visit | None] = {v for v in sizes if v and sizes[v] >= _WORTH_NAMING}

    def body(self, meter: Meter, may_run_away: bool) -> list[str]:
        if not self._steps:
            counting = [f"table._steps += {meter.steps}", *_overrun("table._steps") * may_run_away]
            return counting + self.block(self._lines)
        ending = [] if ends(self._lines) else self._settled()
        return [f"{self._steps} = {meter.steps}", *self.block(self._lines), *ending]

    def _settled(self) -> list[str]:
        return [f"table._steps += {self._steps}", *_overrun("table._steps")] if self._steps else []

    def _checked(self, body: Sequence[Line]) -> list[str]:
        """The table's own count grows meanwhile only by calls."""
        if _calls(body):
            return _overrun(f"table._steps + {self._steps}")
        return _overrun(self._steps)

    def block(self, lines: Sequence[Line]) -> list[str]:
        written = []
        for line in lines:
            if line.visit and line.visit in self._unnamed:
                self._unnamed.remove(line.visit)
                written.append(f"# {self._writer.names.inner(line.visit.rule)}")
            is_safe = not isinstance(line, Loop | Fail) and all(map(is_harmless, expressions(line)))
            if line.place and not is_safe:
                written += self._writer.places.mark(line.place)
            written += self._line(line)
        return written if any(not each.startswith("#") for each in written) else []

    def _line(self, line: Line) -> list[str]:
        writer = self._writer
        match line:
            case Set():
                names = ", ".join(map(writer.locals.of, line.targets))
                return self._set(names, line.values[0]) if line.values else []
            case Add(item=item) if item.type is model.TEXT and stored(item, ""):
                items = writer.locals.of(line.items)  # a short text weighs no more than a step
                paid = block(f"if len({items}[-1]) > _FEW:", [f"_stored({items}[-1])"])
                return [f"{items}.append({writer.write(item)})", *paid]
            case Add():
                return [f"{writer.locals.of(line.items)}.append({writer.part(line.item)})"]
            case Count():
                return [
                    f"{self._steps} += {line.meter.steps}",
                    *self._checked(self._loops[-1].body),
                ]
            case Fork():
                return self._fork(line)
            case Loop():
                self._loops.append(line)
                written = self._loop(line)
                self._loops.pop()
                return written
            case Jump():
                return ["break"]
            case Exit(value=value):
                return [*self._settled(), f"return {writer.write(value)}" if value else "return"]
            case Fail():
                writer.is_failing = True
                message = writer.write(line.message)
                writer.is_failing = False
                return [f"raise RuleError({message})"]
            case _:
                assert_never(line)

    def _set(self, names: str, value: Expr) -> list[str]:
        writer = self._writer
        match value:
            case model.Index(items=items, index=index) if is_harmless(items) and is_harmless(index):
                listed, place = writer.write(items, ATOM), writer.write(index, SUM)
                if not isinstance(value, Onward):
                    place = f"_LARGEST if {place} < 0 else {place}"
                attempt = block("try:", [f"{names or '_'} = {listed}[{place}]"])
                return attempt + block("except IndexError:", [writer.write(value)])
            case model.Binary(left=left, right=right) if names and is_concatenation(value):
                joined = f"{names} = {writer.write(left, SUM)} + {writer.write(right, PRODUCT)}"
                return [joined, *block(f"if len({names}) > _FEW:", [f"_short({names})"])]
            case model.Binary(operator="+", type=model.INT, left=model.Local() as left):
                if writer.write(left) == names and is_harmless(value):
                    return [f"{names} += {writer.write(value.right)}"]
        text = writer.write(value)
        is_call = isinstance(value, Raw | model.Call)
        return [text if is_call and not names else f"{names or '_'} = {text}"]

    def _fork(self, fork: Fork) -> list[str]:
        test, then, otherwise = fork.test, self.block(fork.then), self.block(fork.otherwise)
        if not then and not otherwise:
            return [f"_ = {self._writer.write(test)}"]
        if not then:
            return branches([(self._writer.test(negation(test)).text, otherwise)])
        first = branches(
            [(self._writer.test(test).text, then)], () if ends(fork.then) else otherwise
        )
        if ends(fork.then):
            return first + otherwise
        if otherwise and otherwise[0].startswith("if ") and _is_one_statement(otherwise):
            return [*first[: -len(otherwise) - 1], f"el{otherwise[0]}", *otherwise[1:]]
        return first

    def _loop(self, loop: Loop) -> list[str]:
        writer, body = self._writer, loop.body
        if not (loop.variable and loop.items):
            match body:
                case [Fork(test=test, then=[Jump()], otherwise=[]), *rest] if loop.repeats:
                    return block(f"while {writer.test(negation(test)).text}:", self.block(rest))
            return block("while True:", self.block(body))
        items = writer.sequence(loop.items)
        head = f"for {writer.locals.of(loop.variable)} in {items}:"
        is_unchecked = _may_take_long(body) and not isinstance(body[0], Count)
        lines = block(head, (self._checked(body) if is_unchecked else []) + self.block(body))
        if not loop.meter:
            return lines
        times = f" * {loop.meter.steps}" * (loop.meter.steps > 1)
        return [f"{self._steps} += len({items}){times}", *lines]


def _overrun(count: str) -> list[str]:
    return block(f"if {count} > _MOST_STEPS:", ["table._overrun()"])


def _calls(lines: Sequence[Line]) -> bool:
    return any(isinstance(part, model.Call) for part in all_parts(lines))


def _may_take_long(lines: Sequence[Line]) -> bool:
    return _calls(lines) or any(isinstance(e, Loop) and e.meter for e in every_line(lines))


def _is_one_statement(lines: Sequence[str]) -> bool:
    return all(line.startswith((" ", "elif ", "else:")) for line in lines[1:])
