"""Writes a kind as a class."""

from __future__ import annotations

from collections.abc import Iterable
from itertools import groupby

from rulewright import model
from rulewright.emit.context import Context, is_plain
from rulewright.emit.expressions import ExpressionWriter
from rulewright.emit.fragments import OR, tuple_of
from rulewright.emit.lines import block, branches, spaced
from rulewright.emit.literals import literal
from rulewright.emit.names import Names, natural_order
from rulewright.emit.types import annotation


def condition_lines(
    writer: ExpressionWriter, require: model.Require, owner: str, modifier: str, fallback_name: str
) -> list[str]:
    name, message = literal(require.name or fallback_name), writer.alone(require.message)
    test = writer.alone(require.test, negated=True)
    return block(f"if {test}:", [f"{owner}._breach({modifier}, {name}, {message})"])


def written_slot(names: Names, field: model.Field) -> str:
    """Where the written value is kept, if it is not the final one."""
    return f"_written_{names.of(field)}" if field.modified or field.follows else ""


def varying_fields(kind: model.Kind, by_modifiers: bool) -> set[model.Field]:
    """Those in which a copy may differ by assignments, and perhaps by other modifiers too."""
    varying = {field for field in kind.fields.values() if field.assigned}
    for field in kind.order:
        if field.reads & varying or (by_modifiers and goes_by_modifiers(field)):
            varying.add(field)
    return varying


class KindWriter:
    def __init__(self, context: Context, kind: model.Kind) -> None:
        self._context = context
        self._names = context.names
        self._kind = kind
        self._class = context.names.of(kind)
        self._stored = kind.stored
        self._slots = [self._names.of(field) for field in self._stored]
        self._slots += filter(None, map(self._written, self._stored))
        self._with_conditions = [
            field for field in self._stored if model.has_conditions(field.type)
        ]

    def lines(self) -> list[str]:
        fields = self._kind.fields.values()
        rows = [self._row(field) for field in self._stored]
        assigned = (field for field in fields if field.assigned and not field.derived)
        groups = [
            self._context.docstring(self._kind),
            self._attributes(),
            self._initialiser(),
            *(self._property(field) for field in fields if field.derived),
            self._context.field_list("_fields", rows) if rows else [],
            self._key(),
            self._maker() if model.is_simple(self._kind) else [],
            self._opened(),
            self._fill(),
            self._resolve(),
            self._follow(),
            self._check(),
            *map(self._setter, assigned),
        ]
        head = f"class {self._class}(_Record, name={literal(self._kind.name)}):"
        return block(head, spaced(groups))

    def _writer(self, strict: bool = False) -> ExpressionWriter:
        writer = self._context.writer(strict)
        writer.locals.bind(self._kind.self, "self")
        return writer

    def _written(self, field: model.Field) -> str:
        return written_slot(self._names, field)

    def _slot(self, field: model.Field) -> str:
        return self._written(field) or self._names.of(field)

    def _row(self, field: model.Field) -> tuple[str, str, model.Type, str]:
        return self._names.of(field), field.name, field.type, self._written(field)

    def _attributes(self) -> list[str]:
        slots = tuple_of(map(literal, sorted(self._slots, key=natural_order)))
        entries = f"ClassVar[_Entries[{self._class}]] = _Entries({literal(self._kind.name)})"
        lines = []
        for field in self._stored:
            lines.append(f"{self._names.of(field)}: {annotation(self._names, field.type)}")
            lines += self._context.docstring(field)
        lines += [f"{slot}: Any" for slot in map(self._written, self._stored) if slot]
        head = [f"__slots__ = {slots}"]
        lists = (f for f in self._stored if isinstance(model.required(f.type), model.ListType))
        if bulky := [literal(self._names.of(field)) for field in lists]:
            head.append(f"_bulky = {tuple_of(bulky)}")
        return spaced([head, [f"entries: {entries}"], self._seen(), lines])

    def _seen(self) -> list[str]:
        """What the story tells of it."""
        kind, lines = self._kind, []
        shown = dict.fromkeys([*kind.status, *kind.tracks])
        if shown:
            words = self._context.speller.words
            pairs = (f"{literal(self._names.of(f))}: {literal(words(f.name))}" for f in shown)
            lines.append(f"_shown: ClassVar[Mapping[str, str]] = {{{', '.join(pairs)}}}")
        for name, fields in (("_tracks", kind.tracks), ("_unseen", kind.unseen)):
            if fields:
                lines.append(f"{name} = {tuple_of(literal(self._names.of(f)) for f in fields)}")
        return lines

    def _initialiser(self) -> list[str]:
        parameters, optional = ["self"], False
        for field in self._stored:
            name = self._names.of(field)
            parameters.append(self._context.parameter(name, field.type, field.value, optional))
            optional |= field.value is not None
        parameters += ["*", f"name: str = {literal(self._kind.name)}", 'about: str = ""']
        parameters += ["modifiers: Iterable[_Modifier] = ()", "errata: _Errata = ()"]
        return block(f"def __init__({', '.join(parameters)}) -> None:", ["self._take(locals())"])

    def _property(self, field: model.Field) -> list[str]:
        assert field.value
        head = f"def {self._names.of(field)}(self) -> {annotation(self._names, field.type)}:"
        value = self._writer().alone(field.value)
        copies = model.find(model.Modified, field.value)
        if model.has_conditions(field.type) and any(copies):
            value = f"_verified({value})"
        body = [
            *self._context.docstring(field),
            *self._context.places.mark(field.value.span),
            *([f"_spend({field.work})"] if field.work else []),
            f"return {value}",
        ]
        return ["@property", *block(head, body)]

    def _key(self) -> list[str]:
        values = tuple_of(f"self.{self._names.of(field)}" for field in self._stored)
        return block("def _key(self) -> tuple[object, ...]:", [f"return {values}"])

    def _maker(self) -> list[str]:
        """For rules, which have checked the types and give every field."""
        typed = (f"{self._names.of(f)}: {annotation(self._names, f.type)}" for f in self._stored)
        checks = (
            ["self._check()"]
            if self._kind.conditions
            else self._checks_of_parts("", self._with_conditions)
        )
        body = [
            f"self: {self._class} = {self._class}._draft()",
            f"self.name, self._unchecked = {literal(self._kind.name)}, False",
            "self._extras, self._handlers = _NO_EXTRAS, _NO_HANDLERS",
            *(f"self.{slot} = {slot}" for slot in self._slots),
            f"self.__class__ = {self._class}",
            *checks,
            "return self",
        ]
        return ["@staticmethod", *block(f"def _make({', '.join(typed)}) -> {self._class}:", body)]

    def _opened(self) -> list[str]:
        slots = ["name", "_extras", "_handlers", "_unchecked", *self._slots]
        body = [f"copy: {self._class} = {self._class}._draft()"]
        body += (f"copy.{slot} = self.{slot}" for slot in slots)
        return block(f"def _opened(self) -> {self._class}:", [*body, "return copy"])

    def _fill(self) -> list[str]:
        lines, optional = [], False
        for field in self._stored:
            slot = f"self.{self._slot(field)}"
            if field.value is None and optional:
                message = literal(f"This {self._kind.name} needs its {field.name}.")
                lines += block(f"if {slot} is _UNSET:", [f"raise RuleError({message})"])
            elif field.value and not field.follows and not is_plain(field.value):
                default = self._writer(strict=True).alone(field.value)
                lines += block(f"if {slot} is _UNSET:", [f"{slot} = {default}"])
            optional |= field.value is not None
        return lines and block("def _fill(self) -> None:", lines)

    def _resolve(self) -> list[str]:
        lines = [self._resolved(field) for field in self._kind.order if self._written(field)]
        return lines and block("def _resolve(self) -> None:", lines)

    def _resolved(self, field: model.Field) -> str:
        name, value = self._names.of(field), f"self.{self._slot(field)}"
        if field.follows and field.value:
            default = self._writer(strict=True).alone(field.value, OR)
            value = f"{default} if {value} is _UNSET else {value}"
        if field.modified:
            value = f"self._settle({literal(name)}, {value})"
        return f"self.{name} = {value}"

    def _follow(self) -> list[str]:
        kind = self._kind
        varying, assigned = (varying_fields(kind, by_modifiers=each) for each in (True, False))
        lines = self._settled([field for field in kind.order if field in varying - assigned])
        for field in kind.order:
            inputs = [self._names.of(f) for f in kind.fields.values() if f in field.reads & varying]
            tests = [f"self.{name} is not old.{name}" for name in inputs]
            if goes_by_modifiers(field):
                tests.append("self._extras is not old._extras")
            if tests and self._written(field) and field in assigned:
                lines += block(f"if {' or '.join(tests)}:", [self._resolved(field)])
        return lines and block(f"def _follow(self, old: {self._class}) -> None:", lines)

    def _settled(self, fields: list[model.Field]) -> list[str]:
        """Those that no assignment can reach are worked out once for each set of modifiers."""
        if not fields:
            return []
        slots = tuple_of(f"self.{self._names.of(field)}" for field in fields)
        afresh = [*map(self._resolved, fields), f"self._extras.settled = {slots}"]
        known = [("self._extras.settled", [f"{slots} = self._extras.settled"])]
        return block("if self._extras is not old._extras:", branches(known, afresh))

    def _checks_of_parts(self, owner: str, fields: Iterable[model.Field]) -> list[str]:
        lines = []
        for field in fields:
            part = owner + self._names.of(field)
            if isinstance(model.required(field.type), model.Kind):
                lines += block(f"if {_is_unchecked(part, field.type)}:", [f"{part}._verify()"])
            else:
                lines.append(f"_verified({part})")
        return lines

    def _check(self) -> list[str]:
        """A constructor has checked the parts that no copy can change."""
        varying, lines = varying_fields(self._kind, by_modifiers=True), []
        is_made = model.is_simple(self._kind)
        for varies, fields in groupby(self._with_conditions, lambda f: is_made or f in varying):
            checks = self._checks_of_parts("self.", fields)
            lines += checks if varies else branches([("not self._unchecked", checks)])
        for number, require in enumerate(self._kind.conditions, 1):
            lines += condition_lines(self._writer(), require, "self", "None", f"#{number}")
        return lines and block("def _check(self) -> None:", lines)

    def _setter(self, field: model.Field) -> list[str]:
        name = self._names.of(field)
        followed = any(field in other.reads for other in self._stored)
        slots = dict.fromkeys([f"copy.{name}", f"copy.{self._slot(field)}"])
        body = block(f"if value is self.{self._slot(field)}:", ["return self"])
        if field.type is model.INT:
            body += block("if abs(value) > _LARGEST:", ["_limited(value)"])
        body += ["copy = self._opened()", f"{' = '.join(slots)} = value"]
        if field in self._kind.watched or (followed and model.has_conditions(self._kind)):
            body.append("copy._unchecked = True")
        elif field in self._with_conditions:
            test, mark = _is_unchecked("value", field.type), ["copy._unchecked = True"]
            body += block(f"if {test}:", mark) if test else mark
        if followed:
            body.append("copy._follow(self)")
        body += [f"copy.__class__ = {self._class}", "return copy"]
        type_ = annotation(self._names, field.type)
        return block(f"def _set_{name}(self, value: {type_}) -> {self._class}:", body)


def _is_unchecked(value: str, type_: model.Type) -> str | None:
    """A test of whether a value holds a changed copy, for the types that have a quick one."""
    match type_:
        case model.Kind():
            return f"{value}._unchecked"
        case model.OptionalType(model.Kind()):
            return f"{value} is not None and {value}._unchecked"
        case model.ListType(model.Kind()):
            return f"_any_unchecked({value})"
    return None


def goes_by_modifiers(field: model.Field) -> bool:
    return field.modified or (field.follows and _reads_modifiers(field))


def _reads_modifiers(field: model.Field) -> bool:
    """Whether its value may depend on which modifiers its owner has."""
    fields = [field]
    for each in fields:
        for part in model.walk(each.value):
            read = model.own_field(part) if isinstance(part, model.Get) else None
            if isinstance(part, model.Modified) or (read and read.built_in):
                return True
            if read and read.derived and read not in fields:
                fields.append(read)
    return False
