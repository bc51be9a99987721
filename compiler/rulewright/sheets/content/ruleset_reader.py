"""What every part of a sheet needs from a ruleset: its prose, besides its names and values."""

from __future__ import annotations

import re
from collections import Counter
from functools import cached_property
from types import MappingProxyType

from rulewright import model
from rulewright.describe.conditions import as_rule
from rulewright.describe.english import typeset
from rulewright.describe.expressions import PlayerWording, Unsayable
from rulewright.describe.terms import Case, cases_of
from rulewright.load import Program
from rulewright.runtime import _Record
from rulewright.sheets import document as doc
from rulewright.sheets.content.kind_layouts import is_figure
from rulewright.sheets.content.pictures import Pictures
from rulewright.sheets.content.prose import card_text, read_prose, with_addresses
from rulewright.sheets.content.value_reader import Bindings, ValueReader, renaming
from rulewright.sheets.document import Block, Line

_UNBOUND: Bindings = MappingProxyType({})


class Reader(ValueReader):
    def __init__(self, program: Program, pictures: Pictures, secrets: bool = False) -> None:
        super().__init__(program, secrets)
        self.pictures = pictures
        self.marks: dict[object, Line] = {}  # a book's pointers to its rulings and errata
        self._secrets = secrets
        self._hole_wording = PlayerWording(program.evaluate, self.speller, discreet=False)
        self._prose: dict[model.Declaration, list[Block]] = {}

    @cached_property
    def with_secrets(self) -> Reader:
        return self if self._secrets else Reader(self.program, self.pictures, secrets=True)

    def for_subject(self, subject: model.Declaration) -> Reader:
        """Whoever asks for a secret by name gets the secrets that it holds."""
        return self.with_secrets if self.hides(subject) else self

    def about(self, declaration: model.Declaration, bindings: Bindings = _UNBOUND) -> list[Block]:
        """A declaration's own prose. Of a ruling, just the first paragraph: the rest is why."""
        blocks = self.whole_prose(declaration, bindings)
        is_reasoned = declaration.ruling and not isinstance(declaration, model.Section)
        later = [at for at, block in enumerate(blocks) if at and isinstance(block, doc.Paragraph)]
        return blocks[: later[0] if is_reasoned and later and not declaration.changed_by else None]

    def about_value(self, value: _Record) -> list[Block]:
        entry = self.source_of(value)
        if entry is None:
            return self.passages(value.about)
        return [] if self.hides(entry) else self.about(entry)

    def whole_prose(
        self, declaration: model.Declaration, bindings: Bindings = _UNBOUND
    ) -> list[Block]:
        if not bindings and declaration in self._prose:
            return self._prose[declaration]
        text = declaration.prose
        if isinstance(declaration, model.Modifier):
            text = card_text(text)[0]
        elif text and (renamed := renaming(declaration)):
            rest = renamed.string[renamed.end() :]
            text = model.Text(text.span, text.type, [rest, *text.parts[1:]])
        blocks = self.prose(text, declaration, bindings)
        return blocks if bindings else self._prose.setdefault(declaration, blocks)

    def prose(
        self, text: model.Text | None, subject: object = None, bindings: Bindings = _UNBOUND
    ) -> list[Block]:
        if text is None:
            return []
        parts: list[str | Line] = []
        pieces = list(text.parts)
        for at, piece in enumerate(pieces):
            if isinstance(piece, str):
                parts.append(piece)
            elif all(variable in bindings for variable in model.free_variables(piece)):
                parts.append(self._known(piece, bindings))
            elif _is_aside(parts, after := pieces[at + 1 : at + 2]):
                # "(5)" helps in a trace, but "(bonus)" tells a reader nothing.
                parts[-1], pieces[at + 1] = str(parts[-1])[:-1].rstrip(), str(after[0])[1:]
            else:
                parts.append([doc.Styled("emph", [self._unknown(piece)])])
        return read_prose(
            parts,
            lambda words: with_addresses(words, lambda rest: self.linked(rest, subject)),
            lambda address, description: self.pictures.find(address, description, text.span),
        )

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

    @cached_property
    def given_in_play(self) -> set[model.Modifier]:
        """Those that some rule or handler adds to a value."""
        bodies = [rule.body for rule in self.ruleset.all(model.Rule)]
        bodies += [each.body for event in self.ruleset.all(model.Event) for each in event.handlers]
        copies = (each for body in bodies for each in model.find(model.Modified, *body))
        return {each.use.modifier for each in copies if each.operator == "with"}

    def _known(self, hole: model.Expr, bindings: Bindings) -> Line:
        if isinstance(hole, model.EntryRef):
            return [self.link(hole.entry)]
        words = self.program.fill(hole, bindings)
        is_signed = is_figure(hole.type) or getattr(hole.type, "is_scale", False)
        return [typeset(words) if is_signed else words]

    def _unknown(self, hole: model.Expr) -> str:
        try:
            return self._hole_wording.amount(hole)
        except Unsayable:
            return "the result"

    @cached_property
    def _mentionable(self) -> dict[str, model.Declaration]:
        labelled = [*self.ruleset.all(model.Entry), *self.ruleset.all(model.Modifier)]
        others = [*self._members, *self.ruleset.all(model.Kind), *self.ruleset.all(model.Enum)]
        uses = Counter(self.title(each).casefold() for each in [*labelled, *others])
        return {
            each.name: each
            for each in labelled
            if uses[each.name.casefold()] == 1 and each.name[:1].isupper() and not self.hides(each)
        }

    @cached_property
    def _mentions(self) -> re.Pattern[str]:
        names = "|".join(map(re.escape, sorted(self._mentionable, key=len, reverse=True)))
        return re.compile(rf"(?<![\w-])(?:{names or '(?!)'})(?![\w-])(?! [A-Z])")


def _is_aside(before: list[str | Line], after: list[str | model.Expr]) -> bool:
    """Whether a hole stands alone in brackets, after a space."""
    last, following = before[-1] if before else None, after[0] if after else None
    opened = isinstance(last, str) and re.search(r"\s\($", last)
    return bool(opened) and isinstance(following, str) and following.startswith(")")
