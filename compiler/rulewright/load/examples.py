"""Runs an example."""

from __future__ import annotations

from collections import defaultdict, deque
from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from typing import Any, NamedTuple

from rulewright import model
from rulewright.diagnostics import Code, Diagnostic, Note, Span
from rulewright.load.program import Program
from rulewright.runtime import RuleError, Table, TraceLine, _Record, _show, _Unfinished
from rulewright.runtime.choices import _Choice
from rulewright.runtime.trace import _differences

_LONGEST_QUOTE = 60


class Outcome(NamedTuple):
    faults: list[Diagnostic]
    trace: list[TraceLine]  # only if it was asked for


def run_example(program: Program, example: model.Example, trace: bool = False) -> Outcome:
    source, statements = program.emitter.example_function(example)
    script = _Script(example, statements, trace)
    try:
        program.define(source)(script.table, script)
    except RuleError as error:
        script.fail(str(error), notes=program.notes_on(error))
    except _Unfinished:
        pass
    else:
        script.finish()
    return Outcome(script.faults, script.table.trace)


class _Script:
    def __init__(
        self, example: model.Example, statements: Sequence[model.Statement], trace: bool
    ) -> None:
        self.table = Table(dice=(), choose=self._answer, trace=trace)
        self.faults: list[Diagnostic] = []
        self._example = example
        self._statements = statements
        self._statement: model.Statement | None = None
        self._span = example.span
        self._answers: dict[str, deque[object]] = defaultdict(deque)
        self._queued_at: dict[str | None, Span] = {}

    def reach(self, number: int) -> None:
        self._statement = self._statements[number]
        self._span = self._statement.span

    def fail(self, cause: str, span: Span | None = None, notes: tuple[Note, ...] = ()) -> None:
        message = f'The example "{self._example.name}" fails. {cause}'
        self.faults.append(Diagnostic(Code.EXAMPLE, span or self._span, message, notes=notes))

    def queue(self, choice: str | None, values: Sequence[Any]) -> None:
        self._queued_at[choice] = self._span
        queue: Any = self.table._by_hand if choice is None else self._answers[choice]
        queue.extend(values)

    def expect(self, holds: bool, *sides: object) -> None:
        if not holds:
            assert isinstance(self._statement, model.Expect)
            self.fail(_why_not(self._statement.test, sides))

    @contextmanager
    def failing(self, words: str) -> Iterator[None]:
        span, steps = self._span, self.table._steps
        try:
            yield
        except RuleError as error:
            self.table._steps = steps
            if words not in str(error):
                self.fail(f'The error does not say "{words}". It is: {error}', span)
        else:
            self.fail("There was no error.", span)

    def finish(self) -> None:
        for choice, left in [(None, self.table._by_hand), *self._answers.items()]:
            if left:
                what = "dice were never rolled"
                if choice:
                    what = f"answers to `{choice}` were never asked for"
                self.fail(f"These {what}: {_show(tuple(left))}.", self._queued_at[choice])

    def _answer(self, choice: _Choice) -> object:
        answers = self._answers[choice.name]
        return answers.popleft() if answers else choice.default


def _why_not(test: model.Expr, sides: Sequence[object]) -> str:
    if not sides or not isinstance(test, model.Binary):
        return "This is not so."
    shown = [f'"{side}"' if type(side) is str else _show(side) for side in sides]
    if shown[0] == shown[1] and isinstance(sides[0], _Record) and test.operator == "==":
        differences = "; ".join(_differences(shown[0], *sides))
        return f"The two sides differ: {differences}." if differences else "The two sides differ."
    if test.operator == "==" and not isinstance(test.left, model.Literal):
        text = test.left.span.text
        is_short = len(text) <= _LONGEST_QUOTE and "\n" not in text
        subject = f"`{text}`" if is_short else "The left side"
        return f"{subject} is {shown[0]}, not {shown[1]}."
    return f"The left side is {shown[0]}, and the right is {shown[1]}."
