"""A control for a value of any type, and for each the change that it makes to the text."""

from __future__ import annotations

import re
from collections.abc import Callable, Iterator, Sequence
from contextlib import suppress
from typing import NamedTuple

from rulewright import model
from rulewright.authoring.source_text import label, quoted, some_value
from rulewright.describe.english import with_article
from rulewright.diagnostics import CompileError, Report, Source
from rulewright.export import public
from rulewright.runtime import RuleError, _Unfinished
from rulewright.runtime.labels import _label_key
from rulewright.sheets import document as doc
from rulewright.sheets.content.ruleset_reader import Reader
from rulewright.syntax import parse_expression, tree
from rulewright.workbench.forms.entry_text import Splice, appended, noun_for, removed
from rulewright.workbench.projects import Json, Refusal

Slot = tuple[str | int, ...]
Write = Callable[[str | None], list[Splice]]  # puts this code in a place, or with None clears it
ADD = "+"

_WHOLE = re.compile(r"[+-]?[0-9]{1,15}")


class Place(NamedTuple):
    """Where a value stands, or could."""

    slot: Slot
    type: model.Type
    written: tree.Expr | None
    write: Write
    label: str
    help: str = ""
    usual: str = ""  # in words, what it is if nothing is written
    rare: bool = False  # sheets leave it out, so a form tucks it away
    alone: bool = False  # it is the whole value of an entry's field
    flat: bool = False  # it is written whole, so a list or a record in it is plain code
    others: Sequence[model.Kind] = ()  # further kinds whose entries will do


class Controls:
    def __init__(self, reader: Reader) -> None:
        self.reader = reader
        self.writers: dict[Slot, Write] = {}  # each takes what the page sends

    def of(self, place: Place) -> Json:
        shared: Json = {"slot": list(place.slot), "label": place.label, "help": place.help}
        shared |= {"usual": place.usual, "rare": place.rare}
        self.writers[place.slot] = lambda sent: place.write(sent and _as_code(sent, place.label))
        return shared | {"written": place.written is not None} | self._particulars(place)

    def _particulars(self, place: Place) -> Json:
        type_, written = model.required(place.type), place.written
        text = written.span.text if written else ""
        if model.is_int(type_) and (not written or _WHOLE.fullmatch(text)):
            bounds = type_ if isinstance(type_, model.IntRange) else model.IntRange(None, None)
            value = text.removeprefix("+")
            return {"type": "number", "value": value, "least": bounds.low, "most": bounds.high}
        words = _words_of(written) if isinstance(written, tree.Text | None) else None
        options = list(self._options(place))
        is_free_name = isinstance(type_, model.Kind) and written and not _chosen(written, options)
        if words is not None and (type_ is model.TEXT or is_free_name):
            self.writers[place.slot] = lambda sent: place.write(sent and quoted(sent))
            return {"type": "text", "value": words}
        if place.flat and isinstance(written, tree.ListOf | tree.Call):
            return {"type": "code", "value": text}
        if isinstance(type_, model.ListType) and isinstance(written, tree.ListOf | None):
            return self._list(place, type_.item, written)
        is_built = isinstance(written, tree.Call) and written.name.text == str(type_)
        if is_built and isinstance(type_, model.Kind) and isinstance(written, tree.Call):
            return {"type": "record", "fields": self._record(place.slot, type_, written)}
        if options:
            code = written and _chosen(written, options)
            odd = [_option(text, text)] if written and not code else []
            return {"type": "choice", "value": code or text, "options": odd + options}
        return {"type": "code", "value": text}

    def _options(self, place: Place) -> Iterator[Json]:
        type_ = model.required(place.type)
        if type_ is model.BOOL:
            yield from (_option("true", "Yes"), _option("false", "No"))
        elif isinstance(type_, model.Enum):
            for value in public(type_.values):
                yield _option(label(value.name, place.alone), value.name)
        elif isinstance(type_, model.Kind):
            taken = {_label_key(each.key) for each in type_.entries}
            for kind in (type_, *place.others):
                for entry in sorted(kind.entries, key=lambda each: not self._is_own(each)):
                    if entry.private and not self.reader.ruleset.owns(entry):
                        continue
                    is_hidden = kind is not type_ and _label_key(entry.key) in taken
                    code = label(entry.key, place.alone)
                    code = f"{kind.name}[{quoted(entry.key)}]" if is_hidden else code
                    group = self.reader.title(kind) if place.others else self._group(entry)
                    yield _option(code, entry.name, "Yours" if self._is_own(entry) else group)
            yield _option(_own(type_), f"{with_article(noun_for(type_)).capitalize()} of your own…")

    def _is_own(self, entry: model.Entry) -> bool:
        """Whether a homebrew adds it to its game."""
        ruleset = self.reader.ruleset
        return bool(ruleset.header.bases) and ruleset.owns(entry)

    def _group(self, entry: model.Entry) -> str:
        """The fields that it must have, which tell namesakes apart too."""
        labels = [
            value.entry.name if isinstance(value, model.EntryRef) else value.value.name
            for field, value in (entry.value.values.items() if not entry.broken else ())
            if field.value is None and isinstance(value, model.EntryRef | model.Label)
        ]
        return " · ".join(labels[:2])

    def _list(self, place: Place, item: model.Type, written: tree.ListOf | None) -> Json:
        items = written.items if written else []

        def add(code: str | None) -> list[Splice]:
            if written is None:
                return place.write(f"[{code}]")
            return [appended(written.span, [each.span for each in items], code or "")]

        def at(index: int, each: tree.Expr | None) -> Place:
            def write(code: str | None) -> list[Splice]:
                assert each
                return removed(each.span) if code is None else [Splice(each.span, code)]

            words = f"{place.label}, number {index + 1}"
            return Place((*place.slot, index), item, each, write, words, others=place.others)

        self.writers[(*place.slot, ADD)] = lambda sent: add(sent and _as_code(sent, place.label))
        options = list(self._options(at(0, None))) or [_option(some_value(item), "")]
        controls = [self.of(at(index, each)) for index, each in enumerate(items)]
        return {"type": "list", "items": controls, "options": options}

    def _record(self, slot: Slot, kind: model.Kind, call: tree.Call) -> list[Json]:
        by_place = [each for each in call.arguments if not each.name]
        given = dict(zip(kind.stored, by_place, strict=False))
        by_name = {each.name.text: each for each in call.arguments if each.name}

        def writer(field: model.Field, argument: tree.Argument | None) -> Write:
            def write(code: str | None) -> list[Splice]:
                if argument is None:
                    spans, line = [each.span for each in call.arguments], f"{field.name}: {code}"
                    return [appended(call.span, spans, line, bool(call.uses))] if code else []
                if code is not None:
                    return [Splice(argument.value.span, code)]
                # Those that went by their place would move up, so they get their names.
                later = ((f, a) for f, a in given.items() if a.span.start > argument.span.start)
                named = [Splice(a.span, f"{f.name}: {a.span.text}") for f, a in later]
                return removed(argument.span) + named

            return write

        fields = self.fields_of(kind)
        if _is_named(kind) or "name" in by_name:
            fields.insert(0, kind.fields["name"])
        arguments = {field: given.get(field) or by_name.get(field.name) for field in fields}
        return [
            self.of(self.place_of(field, (*slot, field.name), argument, writer(field, argument)))
            for field, argument in arguments.items()
        ]

    def fields_of(self, kind: model.Kind) -> list[model.Field]:
        """Those for a person to fill in. The price is the modifiers' to add up."""
        price = self.reader.layouts[kind].price
        return [
            field
            for field in kind.stored
            if field.value is None or not (field.private or (field is price and field.modified))
        ]

    def place_of(
        self, field: model.Field, slot: Slot, argument: tree.Argument | None, write: Write
    ) -> Place:
        about = ""
        with suppress(CompileError, _Unfinished):
            about = doc.plain(doc.flattened(self.reader.about(field)))
        written = argument.value if argument else None
        title, usual = self.reader.title(field), self.usual(field.value)
        printed = self.reader.layouts[field.kind].fields
        picks_entries = bool(getattr(model.innermost(field.type), "entries", None))
        is_wanted = written or field.built_in or field.value is None or picks_entries
        rare = not (is_wanted or field in printed)
        return Place(slot, field.type, written, write, title, about, usual, rare)

    def usual(self, default: model.Expr | None, owner: object = None) -> str:
        """A default in words. One that follows other fields needs their `owner`."""
        if default is None:
            return ""
        with suppress(RuleError, _Unfinished):
            if not (free := model.free_variables(default)) or owner is not None:
                value = self.reader.program.evaluate(default, dict.fromkeys(free, owner))
                words = doc.plain(self.reader.value(value)).replace("−", "-")
                return words or ("none" if value is None else "")
        return "as usual"


def parsed(code: str) -> tree.Expr | None:
    report = Report()
    found = parse_expression(Source("", code), report)
    return None if report.error_count else found


def _as_code(sent: str, what: str) -> str:
    is_phrase = all(word.isidentifier() for word in sent.split(" "))
    if not is_phrase and parsed(sent) is None:
        raise Refusal(f"“{sent}” can't be read as a value for {what}, so nothing was changed.")
    return sent


def _option(code: str, words: str, group: str = "") -> Json:
    return {"code": code, "label": words, "group": group}


def _own(kind: model.Kind) -> str:
    needed = [f"{f.name}: {some_value(f.type)}" for f in kind.stored if f.value is None]
    named = [f"name: {quoted(f'My {noun_for(kind).title()}')}"] if _is_named(kind) else []
    return f"{kind.name}({', '.join(named + needed)})"


def _is_named(kind: model.Kind) -> bool:
    """Whether its values go by their names, and not by what they hold."""
    holes = (hole.name for form in kind.forms for hole in form.holes)
    return bool(kind.entries) or "name" in holes


def _words_of(text: tree.Text | None) -> str | None:
    """None if it has a hole in it."""
    words = [part for part in (text.parts if text else []) if isinstance(part, str)]
    return "".join(words) if not text or len(words) == len(text.parts) else None


def _chosen(written: tree.Expr, options: Sequence[Json]) -> str | None:
    """The code of the option that some code means, however it is spelt."""
    text = written.span.text
    name = written.name.text if isinstance(written, tree.Get) else text.strip('"')
    for meant in ("code", "label"):
        for option in options:
            if text == option[meant] or _label_key(name) == _label_key(option[meant].strip('"')):
                return str(option["code"])
    return None
