"""A ruleset's names and values as a player reads them, with their links."""

from __future__ import annotations

import random
import re
from collections import Counter
from collections.abc import Callable, Mapping, Sequence
from contextlib import suppress
from fractions import Fraction
from functools import cached_property
from itertools import groupby
from typing import Any

from rulewright import model
from rulewright.describe.amounts import VARIES
from rulewright.describe.english import NOTHING, Speller, shown, uncapital
from rulewright.describe.expressions import PlayerWording
from rulewright.diagnostics import Code, refusal
from rulewright.load import Program
from rulewright.runtime import Dice, RuleError, Table, _begin, _Modifier, _Record, _Unfinished
from rulewright.sheets import document as doc
from rulewright.sheets.content.kind_layouts import is_figure, layout_of, merged_layout
from rulewright.sheets.content.privacy import off_page
from rulewright.sheets.content.prose import with_addresses
from rulewright.sheets.document import Block, Line

Bindings = Mapping[model.Variable, object]

_DEEPEST_LINE = 8
_NOT_DECIMAL = (3, 6, 8, 12, 16)
_NAMED_IN_CODE = model.Field | model.Const | model.Kind | model.Enum | model.Rule | model.Table


class _Rolled(Exception):
    pass


class _NoDice(random.Random):
    def getrandbits(self, k: int, /) -> int:
        raise _Rolled


class _Vulgar(Fraction):
    """One that is printed as 1/4, and not as 0.25."""


class ValueReader:
    def __init__(self, program: Program, secrets: bool = False) -> None:
        """With `secrets`, it reads the ruleset for a game master's copy."""
        self.program = program
        self.ruleset = ruleset = program.ruleset
        kinds = ruleset.all(model.Kind)
        self.layouts = {kind: layout_of(ruleset, kind) for kind in kinds}
        self.book = merged_layout(ruleset, None, "book")
        self._members = [field for kind in kinds for field in self.layouts[kind].fields] + [
            value for enum in ruleset.all(model.Enum) for value in enum.values
        ]
        prose = (each.prose for each in [*ruleset.declarations, *self._members] if each.prose)
        self.speller = Speller(p for text in prose for p in text.parts if isinstance(p, str))
        self.wording = PlayerWording(program.evaluate, self.speller)
        self._off_page = off_page(ruleset, self.book.named.get("hides", []), secrets)
        self._anchors: dict[model.Declaration, str] = {}
        self._anchor_counts: Counter[str] = Counter()
        self._functions: dict[model.Expr, Callable[..., object]] = {}
        self._in_fractions: dict[model.Field, bool] = {}
        self._being_worded: list[_Record] = []
        self._declared: dict[type, Any] = {
            program.python(each): each for each in [*kinds, *ruleset.all(model.Modifier)]
        }

    def hides(self, declaration: model.Declaration) -> bool:
        """Whether it stays off the page."""
        if isinstance(declaration, model.Field):
            return declaration not in self.layouts[declaration.kind].fields
        if isinstance(declaration, model.EnumValue):
            return declaration.private
        return declaration in self._off_page

    def declared(self, value: _Record | _Modifier) -> Any:
        """The kind of a record, or the declaration of a modifier."""
        return self._declared[type(value)]

    def kind_of(self, value: _Record) -> model.Kind:
        kind: model.Kind = self._declared[type(value)]
        return kind

    def sides(self, kind: model.Kind) -> list[model.Field]:
        """An encounter's lists of creatures."""
        return [
            field
            for field in kind.stored
            if isinstance(field.type, model.ListType) and not self.layouts[kind].is_creature
            if isinstance(item := field.type.item, model.Kind) and self.layouts[item].is_creature
        ]

    def read(self, value: _Record, field: model.Field) -> Any:
        return self._as_in(field, self.program.read(value, field))

    def _as_in(self, field: model.Field, part: Any) -> Any:
        return _Vulgar(part) if type(part) is Fraction and self._is_in_fractions(field) else part

    def _is_in_fractions(self, field: model.Field) -> bool:
        """Whether some entry has a figure there that nobody counts in decimals: 1/8, or 1/3."""
        if field not in self._in_fractions:
            parts = []
            for entry in field.kind.entries:
                with suppress(RuleError, _Unfinished):  # the workbench shows cards despite errors
                    parts.append(self.program.read(self.program.entry(entry), field))
            self._in_fractions[field] = any(
                type(part) is Fraction and part.denominator in _NOT_DECIMAL for part in parts
            )
        return self._in_fractions[field]

    def work_out(self, expr: model.Expr, bindings: Bindings) -> object:
        """A layout's expression. It "varies" if it comes to a roll, or is a base's and fails."""
        # Texts are put together here, since the runtime would print a record by its bare name.
        match expr:
            case model.Text(parts=parts):
                values = (p if isinstance(p, str) else self.work_out(p, bindings) for p in parts)
                return "".join(doc.plain(self.figure(value)) for value in values)
            case model.Binary(operator="+", left=left, right=right) if expr.type is model.TEXT:
                return f"{self.work_out(left, bindings)}{self.work_out(right, bindings)}"
            case model.Conditional(test=test, then=then, otherwise=otherwise):
                holds = self.work_out(test, bindings)
                branch = then if holds else otherwise
                return VARIES if holds is VARIES else self.work_out(branch, bindings)
            case model.Odds():
                return self.program.fill(expr, bindings)
        if expr not in self._functions:
            self._functions[expr] = self.program.function(expr, list(bindings))
        try:
            found = self._functions[expr](_begin(Table(rng=_NoDice(0))), *bindings.values())
        except _Rolled:
            return VARIES
        except RuleError as error:
            own = (each for each in self.ruleset.declarations if each.origin == self.ruleset.id)
            if all(each.span.source.path != expr.span.source.path for each in own):
                return VARIES
            owner = next(iter(bindings.values()))
            raise refusal(Code.RULE_FAILED, expr.span, f"For {owner}: {error}") from None
        read = model.bare(expr)
        return self._as_in(read.field, found) if isinstance(read, model.Get) else found

    def setting(self, value: _Record, name: str) -> Line:
        """One of its layout's texts, filled in. It may be empty."""
        kind = self.kind_of(value)
        if name not in self.layouts[kind].values:
            return []
        if value in self._being_worded or len(self._being_worded) > _DEEPEST_LINE:
            return [value.name]
        self._being_worded.append(value)
        line = self.figure(self.work_out(self.layouts[kind].values[name], {kind.self: value}))
        self._being_worded.pop()
        return line

    def anchor(self, declaration: model.Declaration) -> str:
        if declaration not in self._anchors:
            words = re.findall(r"[^\W_]+", f"{type(declaration).__name__} {declaration.name}")
            slug = "-".join(words).lower()
            self._anchor_counts[slug] += 1
            count = self._anchor_counts[slug]
            self._anchors[declaration] = slug if count == 1 else f"{slug}_{count}"
        return self._anchors[declaration]

    def title(self, declaration: model.Declaration) -> str:
        """A label as it is written, and a name from code as words or as its prose renames it."""
        if isinstance(declaration, _NAMED_IN_CODE):
            renamed = renaming(declaration)
            return renamed[1] if renamed else self.speller.title(declaration.name)
        return declaration.name

    def words(self, declaration: model.Declaration) -> str:
        """Its title, for the middle of a sentence."""
        renamed = renaming(declaration)
        return uncapital(renamed[1]) if renamed else self.speller.words(declaration.name)

    def link(self, declaration: model.Declaration, text: str = "") -> doc.Link:
        return doc.Link(self.anchor(declaration), [text or self.title(declaration)])

    def value(self, value: object) -> Line:
        """A value in words. Nothing at all is an empty line."""
        if isinstance(value, tuple) and value and isinstance(value[0], _Modifier):
            uses = self.uses(value).items()
            return doc.joined(([self.link(modifier, words)] for modifier, words in uses), ", ")
        if isinstance(value, tuple | list | range):
            return self._series(value)
        if isinstance(value, _Record):
            entry = self.entry_of(value)
            return [self.link(entry)] if entry else self._record(value)
        if isinstance(value, _Vulgar) and value.denominator > 1:
            whole, rest = divmod(abs(value), 1)
            return ["−" * (value < 0) + f"{whole}\u00a0" * bool(whole) + str(rest)]
        return [] if value is None else with_addresses(shown(value))

    def figure(self, value: object) -> Line:
        """Like `value`, but with dice set close: 2d10+3."""
        if isinstance(value, Dice):
            return [re.sub(r" ([+−]) ", r"\1", shown(value))]
        return self.value(value)

    def passages(self, value: object) -> list[Block]:
        """Like `value`, where there is room for paragraphs, line breaks and bullets."""
        if isinstance(value, _Record) and value.about and not self.entry_of(value):
            return doc.led_by(doc.ended(self.value(value)), self.passages(value.about), [])
        if isinstance(value, tuple) and any(map(self.is_wordy, value)):
            return [block for item in value for block in self.passages(item)]
        if type(value) is not str:
            return [doc.Paragraph(line)] if (line := self.value(value)) else []
        blocks: list[Block] = []
        for paragraph in re.split(r"\n\s*\n", value):
            rows = filter(None, map(str.strip, paragraph.split("\n")))
            for is_list, some in groupby(rows, key=lambda row: row.startswith(("- ", "• "))):
                if is_list:
                    blocks.append(doc.Items([[doc.Paragraph(self._row(row[2:]))] for row in some]))
                else:
                    lines = ([doc.line_break(), *self._row(row)] for row in some)
                    blocks.append(doc.Paragraph([part for line in lines for part in line][1:]))
        return blocks

    def _row(self, text: str) -> Line:
        return doc.running(self.value(text)) if is_sentence(text) else self.value(text)

    def is_wordy(self, item: object) -> bool:
        if isinstance(item, _Record):
            return not self.entry_of(item) and (
                bool(item.about) or is_sentence(doc.plain(self.value(item)))
            )
        return is_sentence(item)

    def cell(self, value: object) -> Line:
        return (value is not False and self.value(value)) or [NOTHING]

    def entry_of(self, value: _Record) -> model.Entry | None:
        namesakes = self._entries.get((self._declared[type(value)], value.name), [])
        return next((entry for entry in namesakes if self.program.entry(entry) == value), None)

    def source_of(self, value: _Record) -> model.Entry | None:
        """Its entry, or else the one that it was made from, which may be of another kind."""
        kinds = (self.kind_of(value), *self.layouts)
        namesakes = (each for kind in kinds for each in self._entries.get((kind, value.name), ()))
        alike = (each for each in namesakes if self.program.entry(each).about == value.about)
        return self.entry_of(value) or next(alike, None)

    def uses(self, modifiers: Sequence[_Modifier]) -> dict[model.Modifier, str]:
        """Each public one with its arguments: "Heavy", "Sharp 2", "Trained (Riding 3, Lore 1)"."""
        taken: dict[model.Modifier, list[list[object]]] = {}
        for each in modifiers:
            taken.setdefault(self._declared[type(each)], []).append(list(vars(each).values()))
        return {
            each: _use(each.name, given) for each, given in taken.items() if not self.hides(each)
        }

    def symbol(self, value: object) -> str:
        """The sign that stands for an entry, if its kind has them."""
        field = isinstance(value, _Record) and self.layouts[self._declared[type(value)]].symbol
        if not field or not isinstance(value, _Record):
            return ""
        return doc.plain(self.value(self.read(value, field)))

    def _series(self, items: Sequence[object]) -> Line:
        """Like records in a row are counted: "Pirate × 2"."""
        lines: list[Line] = []
        for item, run in groupby(items):
            line, count = self.value(item), len(list(run))
            is_counted = count > 1 and isinstance(item, _Record)
            lines += [[*line, f"\u00a0×\u00a0{count}"]] if is_counted else [line] * count
        texts = [re.sub(r"\(.*\)", "", doc.plain(line)) for line in lines]
        if all(is_sentence(text) and text[-1] in ".?!" for text in texts):
            return doc.joined(lines)
        return doc.joined(lines, "; " if any(", " in text for text in texts) else ", ")

    @cached_property
    def _entries(self) -> dict[tuple[model.Kind, str], list[model.Entry]]:
        entries: dict[tuple[model.Kind, str], list[model.Entry]] = {}
        for entry in self.ruleset.all(model.Entry):
            entries.setdefault((entry.kind, entry.name), []).append(entry)
        return entries

    def _record(self, value: _Record) -> Line:
        """As its layout says, or else by its name and what sets it apart."""
        kind = self.kind_of(value)
        layout = self.layouts[kind]
        if "line" in layout.values:
            return self.setting(value, "line")
        if layout.is_creature and value.name != kind.name:
            return [self.link(entry) if (entry := self.source_of(value)) else value.name]
        parts = {field: self.read(value, field) for field in layout.fields if not field.derived}
        name: Line = [value.name] if value.name != kind.name else []
        match list(parts):
            case [amount, unit] if is_figure(amount.type) and unit.name == "unit" and not name:
                return doc.joined(map(self.value, parts.values()))
            case [key, *_] if not name and key.value is None and _can_name(key.type, parts[key]):
                name = self.value(parts.pop(key))
        told = [f for f, part in parts.items() if self._is_told(f, part, bool(name))]
        details, sentences = [], []
        for field in told or (() if name else parts):
            line = self.value(parts[field])
            if is_sentence(parts[field]):
                sentences.append(line)
            elif name and isinstance(field.type, model.Enum) and field.type.is_scale:
                details.append(line)
            elif line:
                label = self.words(field)
                details.append([label] if parts[field] is True and name else [f"{label} ", *line])
        aside = doc.joined([*details, self.value(value.modifiers)], ", ")
        head = doc.joined([name, aside and ["(", *aside, ")"]]) if name else aside
        return doc.joined([head, doc.joined(sentences)], ": ") or [self.title(kind)]

    def _is_told(self, field: model.Field, part: object, named: bool) -> bool:
        """A default goes without saying, unless it is the level or the rank of what is named."""
        if field.value is None or (not field.follows and part != self.wording.usual(field)):
            return True
        is_rank = isinstance(field.type, model.Enum) and field.type.is_scale
        figures = [each for each in self.layouts[field.kind].fields if is_figure(each.type)]
        return named and (is_rank or (figures == [field] and bool(part)))


def is_sentence(value: object) -> bool:
    return (
        type(value) is str
        and " " in value
        and value[:1].isupper()
        and value[-1] in ".?!"
        or (type(value) is str and len(value) > 60)
    )


def _can_name(type_: model.Type, part: object) -> bool:
    return isinstance(type_, model.Kind | model.Enum) or (
        type_ is model.TEXT and not is_sentence(part)
    )


def _use(name: str, takings: list[list[object]]) -> str:
    match takings:
        case [[]]:
            return name
        case [[level]] if type(level) is int:
            return f"{name} {shown(level)}"
    words = [
        (" " if [type(value) is int for value in given] == [False, True] else ", ").join(
            map(shown, given)
        )
        for given in takings
    ]
    return f"{name} ({('; ' if any(',' in each for each in words) else ', ').join(words)})"


def renaming(declaration: model.Declaration) -> re.Match[str] | None:
    """Prose that opens with "**Some words.**" gives the sheet a better name than the code's."""
    first = declaration.prose.parts[0] if declaration.prose and declaration.prose.parts else None
    if isinstance(declaration, _NAMED_IN_CODE) and isinstance(first, str):
        return re.match(r"\*\*([^*\n]+)\.\*\*\s*", first)
    return None
