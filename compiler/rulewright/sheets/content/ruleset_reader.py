"""What every part of a sheet needs from a ruleset: its prose, its values and their links."""

from __future__ import annotations

import re
from collections import Counter
from collections.abc import Sequence
from functools import cached_property
from typing import Any

from rulewright import model
from rulewright.describe.conditions import as_rule
from rulewright.describe.english import NOTHING, Speller, shown, typeset
from rulewright.describe.expressions import PlayerWording, Unsayable
from rulewright.describe.terms import Case, cases_of
from rulewright.load import Program
from rulewright.runtime import _Modifier, _Record
from rulewright.sheets import document as doc
from rulewright.sheets.content.kind_layouts import is_figure, layout_of, public_fields
from rulewright.sheets.content.prose import read_prose
from rulewright.sheets.document import Block, Line

_NAMED_IN_CODE = model.Field | model.Const | model.Kind | model.Enum | model.Rule | model.Table


class Reader:
    def __init__(self, program: Program) -> None:
        self.program = program
        self.ruleset = ruleset = program.ruleset
        kinds = ruleset.all(model.Kind)
        self.layouts = {kind: layout_of(ruleset, kind) for kind in kinds}
        self._members = [field for kind in kinds for field in public_fields(kind)] + [
            value for enum in ruleset.all(model.Enum) for value in enum.values
        ]
        prose = (each.prose for each in [*ruleset.declarations, *self._members] if each.prose)
        self.speller = Speller(p for text in prose for p in text.parts if isinstance(p, str))
        self.wording = PlayerWording(program.evaluate, self.speller)
        self.marks: dict[object, Line] = {}  # a book's pointers to its rulings and errata
        self._hole_wording = PlayerWording(program.evaluate, self.speller, discreet=False)
        self._anchors: dict[model.Declaration, str] = {}
        self._anchor_counts: Counter[str] = Counter()
        self._declared: dict[type, Any] = {
            program.python(each): each for each in [*kinds, *ruleset.all(model.Modifier)]
        }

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
            renamed = _renaming(declaration)
            return renamed[1] if renamed else self.speller.title(declaration.name)
        return declaration.name

    def link(self, declaration: model.Declaration, text: str = "") -> doc.Link:
        return doc.Link(self.anchor(declaration), [text or self.title(declaration)])

    def about(self, declaration: model.Declaration) -> list[Block]:
        """A declaration's own prose. Of a ruling, just the first paragraph: the rest is why."""
        blocks = self.whole_prose(declaration)
        is_reasoned = declaration.ruling and not isinstance(declaration, model.Section)
        later = [at for at, block in enumerate(blocks) if at and isinstance(block, doc.Paragraph)]
        return (
            blocks[: later[0]] if is_reasoned and later and not declaration.changed_by else blocks
        )

    def whole_prose(self, declaration: model.Declaration) -> list[Block]:
        text = declaration.prose
        if text and (renamed := _renaming(declaration)):
            rest = renamed.string[renamed.end() :]
            text = model.Text(text.span, text.type, [rest, *text.parts[1:]])
        return self.prose(text, declaration)

    def prose(self, text: model.Text | None, subject: object = None) -> list[Block]:
        if text is None:
            return []
        parts: list[str | Line] = []
        pieces = list(text.parts)
        for at, piece in enumerate(pieces):
            if isinstance(piece, str):
                parts.append(piece)
            elif not model.free_variables(piece):
                parts.append(self._known(piece))
            elif _is_aside(parts, after := pieces[at + 1 : at + 2]):
                # "(5)" helps in a trace, but "(bonus)" tells a reader nothing.
                parts[-1], pieces[at + 1] = str(parts[-1])[:-1].rstrip(), str(after[0])[1:]
            else:
                parts.append([doc.Styled("emph", [self._unknown(piece)])])
        return read_prose(parts, lambda words: self.linked(words, subject))

    def linked(self, text: str, subject: object = None) -> Line:
        """Plain text, with a link on each name that can mean only one entry or modifier."""
        line: Line = []
        end = 0
        for found in self._mentions.finditer(text):
            target = self._mentionable[found[0]]
            opens_sentence = text[: found.start()].rstrip()[-1:] in ".?!:"
            if target is not subject and (" " in found[0] or not opens_sentence):
                line += [text[end : found.start()], self.link(target)]
                end = found.end()
        return [part for part in [*line, text[end:]] if part]

    def value(self, value: object) -> Line:
        """A value in words. Nothing at all is an empty line."""
        if isinstance(value, tuple) and value and isinstance(value[0], _Modifier):
            uses = self.uses(value).items()
            return doc.joined(([self.link(modifier, words)] for modifier, words in uses), ", ")
        if isinstance(value, tuple | list | range):
            return doc.joined(map(self.value, value), ", ")
        if isinstance(value, _Record):
            entry = self.entry_of(value)
            return [self.link(entry)] if entry else self._summary(value)
        return [] if value is None or value == "" else [shown(value)]

    def cell(self, value: object) -> Line:
        return (value is not False and self.value(value)) or [NOTHING]

    def entry_of(self, value: _Record) -> model.Entry | None:
        namesakes = self._entries.get((self._declared[type(value)], value.name), [])
        return next((entry for entry in namesakes if self.program.entry(entry) == value), None)

    def uses(self, modifiers: Sequence[_Modifier]) -> dict[model.Modifier, str]:
        """Each public one with its arguments: "Heavy", "Sharp 2", "Trained (Riding 3, Lore 1)"."""
        taken: dict[model.Modifier, list[list[object]]] = {}
        for each in modifiers:
            taken.setdefault(self._declared[type(each)], []).append(list(vars(each).values()))
        return {each: _use(each.name, given) for each, given in taken.items() if not each.private}

    def symbol(self, value: object) -> str:
        """The sign that stands for an entry, if its kind has them."""
        field = isinstance(value, _Record) and self.layouts[self._declared[type(value)]].symbol
        if not field or not isinstance(value, _Record):
            return ""
        return doc.plain(self.value(self.program.read(value, field)))

    def condition(self, condition: model.Require, subject: object = None) -> Line:
        """Its prose, or else the rule that it stands for. May be empty."""
        if condition.private:
            return []
        if condition.prose:
            blocks = self.prose(condition.prose, subject)
            return doc.flattened(blocks[: 1 if condition.ruling else None])
        of_modifier = isinstance(subject, model.Modifier)
        return self.linked(
            as_rule(self.wording, self.program.fill, condition, of_modifier), subject
        )

    def cases(self, modifier: model.Modifier) -> list[Case]:
        return cases_of(self.wording, modifier, self.layouts[modifier.kind].price)

    def _summary(self, value: _Record) -> Line:
        """A value that is no entry, by what sets it apart: "Boating (Good)", "Breath 5"."""
        kind: model.Kind = self._declared[type(value)]
        fields = [field for field in kind.stored if not field.private]
        sole_figure = sum(is_figure(field.type) for field in fields) == 1
        named: list[Line] = [[value.name]] if value.name != kind.name else []
        details: list[Line] = []
        for field in fields:
            part = self.program.read(value, field)
            line, label = self.value(part), self.speller.words(field.name)
            if field.value is None and not is_figure(field.type):
                (details if named else named).append(line)
            elif isinstance(field.type, model.Enum) and field.type.is_scale:
                details.append(line)
            elif sole_figure and named and is_figure(field.type):
                named.append(line)
            elif not line or field.follows or part == self.wording.usual(field):
                continue
            elif is_figure(field.type) and label.endswith("s") and part != 1:
                details.append([*line, f" {label}"])
            else:
                details.append([label] if part is True else [f"{label} ", *line])
        aside = doc.joined([*details, self.value(value.modifiers)], ", ")
        return doc.joined([*(named or [[self.title(kind)]]), aside and ["(", *aside, ")"]])

    def _known(self, hole: model.Expr) -> Line:
        if isinstance(hole, model.EntryRef):
            return [self.link(hole.entry)]
        words = self.program.fill(hole)
        is_signed = is_figure(hole.type) or getattr(hole.type, "is_scale", False)
        return [typeset(words) if is_signed else words]

    def _unknown(self, hole: model.Expr) -> str:
        try:
            return self._hole_wording.amount(hole)
        except Unsayable:
            return "the result"

    @cached_property
    def _entries(self) -> dict[tuple[model.Kind, str], list[model.Entry]]:
        entries: dict[tuple[model.Kind, str], list[model.Entry]] = {}
        for entry in self.ruleset.all(model.Entry):
            entries.setdefault((entry.kind, entry.name), []).append(entry)
        return entries

    @cached_property
    def _mentionable(self) -> dict[str, model.Declaration]:
        labelled = [*self.ruleset.all(model.Entry), *self.ruleset.all(model.Modifier)]
        others = [*self._members, *self.ruleset.all(model.Kind), *self.ruleset.all(model.Enum)]
        uses = Counter(self.title(each).casefold() for each in [*labelled, *others])
        return {
            each.name: each
            for each in labelled
            if uses[each.name.casefold()] == 1 and each.name[:1].isupper() and not each.private
        }

    @cached_property
    def _mentions(self) -> re.Pattern[str]:
        names = "|".join(map(re.escape, sorted(self._mentionable, key=len, reverse=True)))
        return re.compile(rf"(?<![\w-])(?:{names or '(?!)'})(?![\w-])(?! [A-Z])")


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


def _renaming(declaration: model.Declaration) -> re.Match[str] | None:
    """Prose that opens with "**Some words.**" gives the sheet a better name than the code's."""
    first = declaration.prose.parts[0] if declaration.prose and declaration.prose.parts else None
    if isinstance(declaration, _NAMED_IN_CODE) and isinstance(first, str):
        return re.match(r"\*\*([^*\n]+)\.\*\*\s*", first)
    return None


def _is_aside(before: list[str | Line], after: list[str | model.Expr]) -> bool:
    """Whether a hole stands alone in brackets, after a space."""
    last, following = before[-1] if before else None, after[0] if after else None
    opened = isinstance(last, str) and re.search(r"\s\($", last)
    return bool(opened) and isinstance(following, str) and following.startswith(")")
