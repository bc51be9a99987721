"""A checked ruleset as data. `grammar/ruleset.schema.json` is the contract for its shape."""

from __future__ import annotations

from collections.abc import Iterable, Sequence
from typing import Any, TypeVar

from rulewright import model
from rulewright.describe.expressions import written
from rulewright.describe.plain_text import json_text
from rulewright.describe.terms import terms_of
from rulewright.load import Program
from rulewright.runtime import RuleError, _plain, _Record
from rulewright.runtime.modifiers import _Modifier
from rulewright.version import GENERATED_MARK

FORMAT = 1

Document = dict[str, Any]
_D = TypeVar("_D", bound=model.Declaration)


def ruleset_json(program: Program) -> str:
    """The same text for the same sources. Raises `CompileError` if some prose can't be filled."""
    ruleset, describe = program.ruleset, Describer(program)
    document = {
        "generator": GENERATED_MARK,
        "format": FORMAT,
        **describe.header(ruleset.header),
        "bases": [describe.header(header) for header in ruleset.headers[:-1]],
        "sections": describe.sections(),
        # A private type is kept, since a public field or rule may name it.
        "enums": describe.each(ruleset.all(model.Enum)),
        "kinds": describe.each(ruleset.all(model.Kind)),
        "modifiers": describe.each(public(ruleset.all(model.Modifier))),
        "entries": describe.each(public(ruleset.all(model.Entry))),
        "constants": describe.each(public(ruleset.all(model.Const))),
        "tables": describe.each(public(ruleset.all(model.Table))),
        "events": describe.each(public(ruleset.all(model.Event))),
        "rules": describe.each(public(ruleset.all(model.Rule))),
    }
    return json_text(document) + "\n"


def public(declarations: Iterable[_D]) -> list[_D]:
    return [each for each in declarations if not each.private]


def own_fields(kind: model.Kind) -> list[model.Field]:
    return public(field for field in kind.fields.values() if not field.built_in)


class Describer:
    def __init__(self, program: Program) -> None:
        self._program = program
        self._ruleset = program.ruleset
        self._kinds = {kind.name: kind for kind in self._ruleset.all(model.Kind)}
        self._sections: dict[model.Declaration, model.Section | None] = {}
        section = None
        for declaration in self._ruleset.declarations:
            if isinstance(declaration, model.Section):
                section = declaration
            elif section and section.origin != declaration.origin:
                section = None
            self._sections[declaration] = section

    def header(self, header: model.Header) -> Document:
        return {
            "id": header.id,
            "title": header.title,
            "about": self._program.prose(header.prose),
            "author": header.author,
            "version": header.version,
            "licence": header.licence,
            "extends": header.bases,
        }

    def sections(self) -> list[Document]:
        return self.each(public(self._ruleset.all(model.Section)))

    def each(self, declarations: Iterable[model.Declaration]) -> list[Document]:
        return [self.one(declaration) for declaration in declarations]

    def one(self, declaration: model.Declaration) -> Document:
        document = {
            "name": declaration.name,
            "about": self._about(declaration),
            "origin": declaration.origin,
            "changed_by": list(dict.fromkeys(declaration.changed_by)),
            "ruling": declaration.ruling,
        }
        if declaration in self._sections and not isinstance(declaration, model.Section):
            section = self._sections[declaration]
            document["section"] = section and section.name
        return document | self._particulars(declaration)

    def value(self, value: object) -> Any:
        """A value that is an entry is given by its key, so that nothing is repeated."""
        if isinstance(value, tuple | list | range):
            return [self.value(item) for item in value]
        if isinstance(value, _Modifier):
            given = {p.name: self.value(getattr(value, p.attribute)) for p in value._parameters()}
            return {"name": value._name, "arguments": given}
        if not isinstance(value, _Record):
            return _plain(value)
        kind = self._kinds[value._kind_name]
        for entry in kind.entries:
            alike = entry.name == value.name and not entry.private
            if alike and self._program.entry(entry) == value:
                return entry.key
        return {"name": value.name, **self._record(kind, value)}

    def _about(self, declaration: model.Declaration) -> str:
        texts = [declaration.prose]
        if isinstance(declaration, model.Section):
            paragraphs = public(self._ruleset.all(model.Paragraph))
            texts += [each.prose for each in paragraphs if self._sections[each] is declaration]
        return "\n\n".join(self._program.prose(text) for text in texts if text)

    def _particulars(self, declaration: model.Declaration) -> Document:
        program = self._program
        match declaration:
            case model.Enum():
                return {
                    "private": declaration.private,
                    "scale": declaration.is_scale,
                    "values": self.each(declaration.values),
                }
            case model.EnumValue():
                return {"number": declaration.number}
            case model.Kind():
                conditions = [each for each in declaration.conditions if not each.private]
                return {
                    "private": declaration.private,
                    "fields": self.each(own_fields(declaration)),
                    "conditions": [self._condition(each) for each in conditions],
                }
            case model.Field():
                return {
                    "type": str(declaration.type),
                    "derived": declaration.derived,
                    "expression": declaration.value and written(declaration.value),
                }
            case model.Entry():
                return {
                    "kind": declaration.kind.name,
                    "key": declaration.key,
                    **self._record(declaration.kind, program.entry(declaration)),
                    "errata": {each.condition: each.why for each in declaration.errata},
                }
            case model.Const():
                value = self.value(program.python(declaration))
                return {"type": str(declaration.type), "value": value}
            case model.Callable():
                parameters = [self._parameter(declaration, each) for each in declaration.parameters]
                return {"parameters": parameters, **self._behaviour(declaration)}
        return {}

    def _behaviour(self, declaration: model.Callable) -> Document:
        match declaration:
            case model.Modifier():
                return self._modifier(declaration)
            case model.Event():
                return {"kinds": [kind.name for kind in declaration.owners]}
            case model.Table():
                return self._table(declaration)
        assert isinstance(declaration, model.Rule)
        body = declaration.body
        return {
            "result": None if declaration.result is model.NOTHING else str(declaration.result),
            "steps": self._steps(body),
            "choices": _once(each.name for each in model.find(model.Choose, *body)),
            "triggers": _once(each.event.name for each in model.find(model.Trigger, *body)),
        }

    def _modifier(self, modifier: model.Modifier) -> Document:
        changes, conditions = [], []
        for statement, guards in terms_of(modifier.body):
            when = [
                written(test) if holds else f"not ({written(test)})" for test, holds, _ in guards
            ]
            if isinstance(statement, model.Require):
                conditions.append(self._condition(statement) | {"when": when})
            elif isinstance(statement, model.Change) and not statement.field.private:
                change = {"field": statement.field.name, "operator": statement.operator}
                changes.append(change | {"expression": written(statement.value), "when": when})
        return {
            "kind": modifier.kind.name,
            "changes": changes,
            "conditions": conditions,
            "brings": [written(use) for use in modifier.brings],
            "handlers": [
                {"event": handler.event.name, "steps": self._steps(handler.body)}
                for handler in modifier.handlers
            ],
        }

    def _record(self, kind: model.Kind, value: _Record) -> Document:
        values = {}
        for field in own_fields(kind):
            try:
                part = self._program.read(value, field)
            except RuleError:  # a derived value need not make sense for every entry
                continue
            # A derived value may build another of its own kind, and that one a third.
            nests = field.derived and isinstance(model.innermost(field.type), model.Kind)
            values[field.name] = self._shallow(part) if nests else self.value(part)
        return {"values": values, "with": self.value(value.modifiers)}

    def _shallow(self, value: object) -> Any:
        if isinstance(value, tuple):
            return [self._shallow(item) for item in value]
        return value.name if isinstance(value, _Record) else None

    def _condition(self, require: model.Require) -> Document:
        return {
            "name": require.name,
            "about": self._program.prose(require.prose),
            "ruling": require.ruling,
            "expression": written(require.test),
        }

    def _parameter(self, owner: model.Callable, parameter: model.Variable) -> Document:
        return {
            "name": parameter.name,
            "type": str(parameter.type),
            "default": parameter.default and written(parameter.default),
            "var": parameter.mutable and isinstance(owner, model.Event),
        }

    def _table(self, table: model.Table) -> Document:
        document: Document = {"result": str(table.result), "rows": [*map(self._row, table.rows)]}
        if table.dice:
            document["roll"] = written(table.dice)
        if table.columns:
            document["columns"] = [
                self.value(self._program.evaluate(each)) for each in table.columns
            ]
        return document

    def _row(self, row: model.Row) -> Document:
        def key(expr: model.Expr | None) -> Any:
            if isinstance(expr, model.Range):
                return {"from": key(expr.low), "to": key(expr.high)}
            return expr and self.value(self._program.evaluate(expr))

        document = {"keys": [key(each) for each in row.keys], "expression": written(row.value)}
        if model.is_pure(row.value) and not model.free_variables(row.value):
            try:
                return document | {"value": self.value(self._program.evaluate(row.value))}
            except RuleError:
                pass
        return document

    def _steps(self, body: Sequence[model.Statement]) -> list[str]:
        return [self._program.prose(step.prose) for step in model.find(model.Step, *body)]


def _once(names: Iterable[str]) -> list[str]:
    return list(dict.fromkeys(names))
