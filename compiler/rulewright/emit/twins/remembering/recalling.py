"""Decides which rules are worth remembering, and writes the functions that look them up."""

from __future__ import annotations

from collections.abc import Callable
from functools import cache

from rulewright import model
from rulewright.emit.fragments import tuple_of
from rulewright.emit.lines import block
from rulewright.emit.literals import literal
from rulewright.emit.names import Locals, Names
from rulewright.emit.twins.remembering.effort import effort_of
from rulewright.emit.twins.remembering.keys import KeyWriter, Part, wants_of
from rulewright.emit.twins.remembering.reading import Acting, Need, Readings, body_of

_LOOKUP = 20  # parts of a rule that take as long as the call, apart from its key
_WORTH = 2  # times as long as a lookup
_SURE = 1.5  # lookups that a call of such a rule is taken to cost, since some find nothing


class Recaller:
    def __init__(self, ruleset: model.Ruleset, names: Names) -> None:
        self._names = names
        self._readings = Readings()
        self._tokens: dict[str, tuple[str, str]] = {}  # a memory and its function, by an item's key
        self.effort = cache(lambda called: effort_of(body_of(called), self._effort_of_call))
        self.pays = cache(self._pays)
        self._lookup = cache(self._lookup_effort)
        callables: list[model.Rule | model.Event] = [
            *ruleset.all(model.Rule),
            *ruleset.all(model.Event),
        ]
        for each in sorted(callables, key=lambda each: each.most_calls):  # so that none goes deep
            self._readings[each]
            if isinstance(each, model.Rule):
                self.pays(each)

    def _pays(self, rule: model.Rule) -> bool:
        if self._readings[rule].acting is Acting.ITSELF or rule.result is model.NOTHING:
            return False
        return self.effort(rule) > _WORTH * self._lookup(rule)

    def _lookup_effort(self, rule: model.Rule) -> int:
        parts = self._key(rule, lambda parameter: "", lambda values, key: "")
        return _LOOKUP + sum(part.cost for part in parts)

    def _effort_of_call(self, called: model.Rule | model.Field) -> float:
        if isinstance(called, model.Rule) and self.pays(called):
            return _SURE * self._lookup(called)
        return self.effort(called)

    def _key(
        self,
        rule: model.Rule,
        name_of: Callable[[model.Variable], str],
        token: Callable[[str, str], str],
    ) -> list[Part]:
        reading, writer = self._readings[rule], KeyWriter(self._names, token)
        needs = reading.needs | {(path, Need.WHOLE) for _, path in reading.result}
        parts = [Part("table._unasked")] * (reading.acting is Acting.BY_HANDLERS)
        for each in rule.parameters:
            parts += writer.parts(name_of(each), each.type, wants_of(each, needs))
        return parts

    def pieces(
        self, rule: model.Rule, name: str, twin: str, spare: Callable[[str], str]
    ) -> list[list[str]]:
        scope = Locals(self._names)
        key, result, steps = (
            scope.declare(model.Variable(rule.span, each, model.UNKNOWN))
            for each in ("key", "result", "steps")
        )
        given = ", ".join(["table", *map(scope.declare, rule.parameters)])
        inner, pieces = name.removeprefix("_quick"), list[list[str]]()
        memory = spare(f"_memory{inner}")
        made = [f"{memory} = _Memory({literal(name)})"]

        def token(values: str, of_each: str) -> str:
            if of_each not in self._tokens:
                self._tokens[of_each] = spare(f"_tokens{inner}"), spare(f"_key{inner}")
                made.append(f"{self._tokens[of_each][0]} = _Memory()")
                body = ["found = []", *block("for each in values:", [f"found += {of_each}"])]
                head = f"def {self._tokens[of_each][1]}(values):"
                pieces.append(block(head, [*body, "return tuple(found)"]))
            tokens, key_of = self._tokens[of_each]
            return f"{tokens}.token({values}, {key_of})"

        parts = self._key(rule, scope.of, token)
        kept = tuple_of(dict.fromkeys(value for part in parts for value in part.kept))
        afresh = f"return {memory}.learn({key}, {kept}, {twin}, {given})"
        body = [
            f"{key} = {tuple_of(part.text for part in parts)}",
            f"{result}, {steps}, _ = {memory}.known.get({key}, _UNKNOWN)",
            f"{steps} += table._steps",
            *block(f"if {steps} > _MOST_STEPS:", [afresh]),
            f"table._steps = {steps}",
            f"{memory}.hits += 1",
            f"return {result}",
        ]
        return [made, *pieces, block(f"def {name}({given}):", body)]
