"""Writes the body of a rule or a handler."""

from __future__ import annotations

from collections import Counter
from collections.abc import Sequence
from typing import assert_never

from rulewright import model
from rulewright.emit.charges import stored
from rulewright.emit.expressions import ExpressionWriter
from rulewright.emit.fragments import ATOM, tuple_of
from rulewright.emit.lines import block, branches
from rulewright.emit.literals import literal
from rulewright.emit.places import heading
from rulewright.emit.speed.bounds import may_grow
from rulewright.emit.speed.indices import safe_indices
from rulewright.emit.speed.loops import leading_comprehensions
from rulewright.emit.speed.pools import pair_of, read_by_face, totalled
from rulewright.emit.speed.telling import only_tells
from rulewright.emit.types import annotation

# Working out one of these can neither roll nor choose.
_HARMLESS = (
    model.Local,
    model.Literal,
    model.Label,
    model.EntryRef,
    model.ConstRef,
    model.Get,
    model.ListOf,
    model.Unary,
)


class BodyWriter:
    def __init__(
        self, writer: ExpressionWriter, body: Sequence[model.Statement], leave: str = "return"
    ) -> None:
        self._writer = writer
        self._names = writer.names
        self._body = body
        self._leave = leave  # what a bare `return` becomes
        self._loops = 0
        code = list(model.walk_with_advice(*body))
        self._traces = any(isinstance(each, model.Step) for each in code)
        self._reads = Counter(each.variable for each in code if isinstance(each, model.Local))
        self._reads.subtract(
            each.target.variable
            for each in code
            if isinstance(each, model.Assign) and isinstance(each.target, model.Local)
        )
        self._totalled = totalled(code)
        self._compared = read_by_face(code)
        if any(isinstance(each, model.Index) for each in code):
            writer.safe |= safe_indices(body)

    def lines(self) -> list[str]:
        self._writer.advises = True
        lines = self._block(self._body)
        return ["trace = table._trace", *lines] if self._traces else lines

    def _block(self, body: Sequence[model.Statement]) -> list[str]:
        lines = []
        for statement in body:
            lines += self._mark(statement)
            for each in leading_comprehensions(statement) if self._writer.advises else ():
                lines += self._writer.gather(each)
            lines += self._statement(statement)
        return lines

    def _mark(self, code: model.Code) -> list[str]:
        return self._writer.places.mark(heading(code))

    def _statement(self, statement: model.Statement) -> list[str]:
        statement = model.sealed(statement)
        match statement:
            case model.Step():
                return self._step(statement)
            case model.Say():
                text = self._writer.alone(statement.text)
                return block("if table._story:", [f"table._story.say({text})"])
            case model.Show():
                return self._show(statement)
            case model.Let():
                return self._let(statement)
            case model.Assign():
                return self._assign(statement)
            case model.If():
                return self._if(statement)
            case model.For():
                return self._for(statement)
            case model.While():
                return self._while(statement)
            case model.Return():
                return self._return(statement)
            case model.Break():
                return ["break"]
            case model.Trigger():
                return self._trigger(statement)
            case model.Require():
                return self._require(statement)
            case model.Evaluate():
                return self._evaluate(statement)
            case model.Change() | model.Script() | model.Expect() | model.ExpectError():
                raise AssertionError("The writers of modifiers and examples have these.")
            case _:
                assert_never(statement)

    def _step(self, step: model.Step) -> list[str]:
        return block("if trace:", [f"trace.step({self._writer.alone(step.prose)})"])

    def _show(self, show: model.Show) -> list[str]:
        value = self._writer.write(show.value)
        call = f"pause({value})" if show.pauses else f"show({value}, {show.correctable})"
        line = f"table._board.{call}"
        return block(
            "if table._board:", [self._store(show.value, line) if show.correctable else line]
        )

    def _let(self, let: model.Let) -> list[str]:
        writer, variable = self._writer, let.variable
        reads = self._reads[variable]
        is_pool = variable.type is model.POOL and not variable.mutable
        other_reads = reads - self._totalled[variable]
        if is_pool and not other_reads:
            value = writer.total(let.value)
            writer.totals.add(variable)
        elif is_pool and other_reads == self._compared[variable] and (sides := pair_of(let.value)):
            dice = (model.Variable(let.span, f"{variable.name}_{end}", model.INT) for end in "ab")
            writer.pairs[variable] = [*map(writer.locals.declare, dice)]
            return [f"{', '.join(writer.pairs[variable])} = table._pair({sides})"]
        else:
            value = writer.write(let.value)
            if is_pool and isinstance(let.value, model.Roll) and variable not in self._repeated():
                writer.paid.add(variable)
        if isinstance(let.value, model.ListOf) and not let.value.items:
            writer.start_empty.add(variable)
        if not reads:
            writer.locals.bind(variable, "_")
            return [f"_ = {value}"]
        name = writer.locals.declare(variable)
        if isinstance(variable.type, model.ListType | model.OptionalType):
            name += f": {annotation(self._names, variable.type)}"
        return [f"{name} = {value}"]

    def _repeated(self) -> set[model.Variable]:
        """The variables that a loop reads from outside it."""
        sorts = model.For | model.While | model.Comprehension
        loops = (each for each in model.walk_with_advice(*self._body) if isinstance(each, sorts))
        return {variable for loop in loops for variable in model.free_variables(loop)}

    def _assign(self, assign: model.Assign) -> list[str]:
        target, value = assign.target, assign.value
        text = self._writer.write(value)
        is_local = isinstance(target, model.Local)
        if self._loops and is_local and may_grow(value) and not text.startswith("_limited("):
            text = f"_limited({text})"
        elif is_local and isinstance(value, model.Binary) and target.type is model.INT:
            write, operator = self._writer.write, value.operator
            name = write(target)
            if text.startswith(f"{name} {operator} ") and write(value.left) == name:
                return [f"{name} {operator}= {write(value.right)}"]
        return [self._store(target, text if is_local else stored(value, text))]

    def _store(self, target: model.Expr, value: str) -> str:
        write = self._writer.write
        match target:
            case model.Get(owner=owner, field=field):
                changed = f"{write(owner, ATOM)}._set_{self._names.of(field)}({value})"
                return self._store(owner, changed)
            case model.Index(items=items, index=index):
                copy = f"_with_item({write(items)}, {write(index)}, {value})"
                is_part = not isinstance(model.bare(items), model.Local)
                return self._store(items, f"_stored({copy})" if is_part else copy)
            case model.Convert(value=inner):
                return self._store(inner, value)
        return f"{write(target)} = {value}"

    def _if(self, statement: model.If) -> list[str]:
        arms = [(self._writer.write(test), self._block(body)) for test, body in statement.branches]
        lines, later = [], (test for test, _ in statement.branches[1:])
        for line in branches(arms, self._block(statement.otherwise)):
            lines += [*self._mark(next(later)), line] if line.startswith("elif ") else [line]
        return lines

    def _loop(self, head: str, body: Sequence[model.Statement], counted: bool = False) -> list[str]:
        self._loops += 1
        lines = block(head, [*["table._tick()"] * (not counted), *self._block(body)])
        self._loops -= 1
        return lines

    def _for(self, loop: model.For) -> list[str]:
        is_whole = not (model.breaks(loop.body) or model.find(model.Return, *loop.body))
        items = (self._writer.passes if is_whole else self._writer.sequence)(loop.items)
        name = self._writer.locals.declare(loop.variable) if self._reads[loop.variable] else "_"
        return self._loop(f"for {name} in {items}:", loop.body, counted=is_whole)

    def _while(self, loop: model.While) -> list[str]:
        return self._loop(f"while {self._writer.write(loop.test)}:", loop.body)

    def _return(self, statement: model.Return) -> list[str]:
        if (value := statement.value) is None:
            return [self._leave]
        text = self._writer.write(value)
        is_checked = isinstance(value, model.Build | model.Call | model.EntryRef)
        if is_checked or not model.has_conditions(value.type):
            return [f"return {text}"]
        if isinstance(value, model.Local) and isinstance(model.required(value.type), model.Kind):
            there = f"{text} is not None and " * isinstance(value.type, model.OptionalType)
            return [f"return {text}._verify() if {there}{text}._unchecked else {text}"]
        return [f"return _verified({text})"]

    def _trigger(self, trigger: model.Trigger) -> list[str]:
        event, write = trigger.event, self._writer.write
        key = literal(self._names.handler(event))
        handled = {handler.modifier.kind for handler in event.handlers}
        owners, tests = [], {}
        for owner in trigger.owners:
            text = write(owner, ATOM)
            test = f"{key} in {text}._handlers"
            if isinstance(owner.type, model.ListType):
                text, test = f"*{text}", f"_handled({key}, {text})"
            elif isinstance(owner.type, model.OptionalType):
                text, test = f"*_if_any({text})", f"{text} is not None and {test}"
            owners.append(text)
            tests[test] = model.innermost(owner.type) in handled
        needed = [test for test, may_handle in tests.items() if may_handle] or [*tests][:1]
        acting = [each for each in trigger.arguments if self._acts(each)]
        # What may fail is worked out even if the event is idle.
        if not any(map(self._acts, trigger.owners)) and all(map(_only_reads, acting)):
            run = self._dispatch(trigger, tuple_of(owners))
            return branches([(" or ".join(needed), run)], [f"_ = {write(each)}" for each in acting])
        held = self._writer.locals.declare(model.Variable(trigger.span, "owners", model.UNKNOWN))
        call, *stores = self._dispatch(trigger, held)
        # Writing a field back stops it following its default, so that waits on a handler.
        written_back = block(f"if _handled({key}, {held}):", stores) if stores else []
        return [f"{held} = {tuple_of(owners)}", call, *written_back]

    def _acts(self, expr: model.Expr) -> bool:
        """Whether working this out could roll, choose or fail, so that it can't be skipped."""
        return not all(_is_harmless(part) or part in self._writer.safe for part in model.walk(expr))

    def _dispatch(self, trigger: model.Trigger, owners: str) -> list[str]:
        """The call, and then a line for each argument that is a part of a variable."""
        arguments = ", ".join(["table", owners, *map(self._writer.write, trigger.arguments)])
        call = f"{self._names.inner(trigger.event)}({arguments})"
        pairs = zip(trigger.event.parameters, trigger.arguments, strict=True)
        names, stores = [], []
        for parameter, target in pairs:
            if parameter.mutable and isinstance(target, model.Local):
                names.append(self._writer.write(target))
            elif parameter.mutable:
                changed = model.Variable(target.span, f"new_{parameter.name}", target.type)
                names.append(self._writer.locals.declare(changed))
                stores.append(self._store(target, names[-1]))
        return [f"{', '.join(names)} = {call}" if names else call, *stores]

    def _require(self, require: model.Require) -> list[str]:
        failure = [f"raise RuleError({self._writer.alone(require.message)})"]
        if isinstance(require.test, model.Literal) and require.test.value is False:
            return failure
        return block(f"if {self._writer.negated(require.test).text}:", failure)

    def _evaluate(self, statement: model.Evaluate) -> list[str]:
        text = self._writer.write(statement.value)
        if not isinstance(call := statement.value, model.Call):
            return [f"_ = {text}"]
        is_unheard = self._writer.advises and only_tells(call)
        return block("if table._story or table._trace:", [text]) if is_unheard else [text]


def _is_harmless(part: model.Code) -> bool:
    return (
        isinstance(part, _HARMLESS)
        or (isinstance(part, model.Binary) and part.operator != "/")
        or (isinstance(part, model.Convert) and not isinstance(part.type, model.IntRange))
    )


def _only_reads(expr: model.Expr) -> bool:
    return all(_is_harmless(part) or isinstance(part, model.Index) for part in model.walk(expr))
