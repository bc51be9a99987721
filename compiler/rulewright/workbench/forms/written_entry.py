"""One entry as it is written, with a control for each part of it."""

from __future__ import annotations

from contextlib import suppress
from functools import cached_property

from rulewright import model
from rulewright.authoring.source_text import label, quoted, spelt, use_text
from rulewright.describe.english import with_article
from rulewright.diagnostics import Span
from rulewright.editor.workspace import is_rules
from rulewright.runtime import RuleError, _Record, _Unfinished
from rulewright.runtime.labels import _label_key
from rulewright.runtime.records import _Breach
from rulewright.sheets import document as doc
from rulewright.sheets.content.pictures import Pictures
from rulewright.sheets.content.ruleset_reader import Reader
from rulewright.syntax import tree
from rulewright.workbench.forms import entry_text
from rulewright.workbench.forms.controls import ADD, Controls, Place, Slot, parsed
from rulewright.workbench.forms.entry_text import Splice, noun_for, with_use
from rulewright.workbench.projects import Json, Project, Refusal

NAME: Slot = ("name",)
NEW_USE: Slot = ("with", ADD)


class WrittenEntry:
    def __init__(self, project: Project, kind: str, key: str) -> None:
        self.project = project
        self.compiled = project.compiled(despite_errors=True)
        self.program = self.compiled.program
        self.kind = kind_called(self.program.ruleset, kind)
        found = (each for each in self.kind.entries if _label_key(each.key) == _label_key(key))
        if (entry := next(found, None)) is None:
            raise Refusal(f"{key} is not in the text, or has a mistake there. Write shows where.")
        node = self.compiled.checked.world.items[entry].node
        assert isinstance(node, tree.Entry)
        self.entry, self.node = entry, node
        self.path = project.path_of(node.span.source)
        self.editable = is_rules(self.path) and isinstance(project.contents.get(self.path), str)
        self.reader = Reader(self.program, Pictures(project.files))
        self.controls = Controls(self.reader)

    @cached_property
    def whole(self) -> Span:
        """With its prose and its prefixes."""
        return entry_text.prose_above(self.node).to(self.node.span)

    @cached_property
    def audit(self) -> tuple[_Record, list[_Breach]] | None:
        """Its value, even if that breaks conditions, unless it can't be built at all."""
        with suppress(RuleError, _Unfinished):
            if not self.entry.broken:
                value, breaches = self.program.python(self.kind).entries._audit(self.entry.key)
                return value, breaches
        return None

    @cached_property
    def mentions(self) -> list[Span]:
        """Wherever else it is named."""
        found = (span for span, meant in self.compiled.checked.references if meant is self.entry)
        return [span for span in dict.fromkeys(found) if span != self.node.name.span]

    def fields(self) -> list[Json]:
        """Its name, its description, each field to fill in, and any other that it has written."""
        node, controls = self.node, self.controls
        above = entry_text.prose_above(node)
        controls.writers[NAME] = self._renamed
        controls.writers["about",] = lambda sent: [Splice(above, entry_text.as_prose(sent or ""))]
        plain = {"help": "", "written": True, "usual": "", "rare": False}
        found = [
            plain | {"slot": list(NAME), "label": "Name", "type": "name", "value": node.name.text}
        ]
        given = {_label_key(each.name.text): each for each in node.fields if each.name}
        offered = controls.fields_of(self.kind)
        for field in self.kind.fields.values():
            argument = given.get(_label_key(field.name))
            if argument or field in offered:
                found.append(controls.of(self._place(field, argument)))
        about = {"slot": ["about"], "label": "Description", "value": entry_text.prose_in(above)}
        return [*found, plain | about | {"type": "prose"}]

    def _place(self, field: model.Field, argument: tree.Argument | None) -> Place:
        def write(code: str | None) -> list[Splice]:
            if argument is None:
                return [entry_text.with_field(self.node, f"{field.name}: {code}")] if code else []
            if code is None:
                return entry_text.removed(argument.span)
            return [Splice(argument.value.span, code)]

        place = self.controls.place_of(field, ("field", field.name), argument, write)
        usual = self.controls.usual(field.value, self.audit and self.audit[0])
        if self.audit and self.program.names.of(field) in self.audit[0]._extras.changers:
            final = doc.plain(self.reader.cell(self.program.read(self.audit[0], field)))
            place = place._replace(help=f"With its modifiers: {final}. {place.help}".strip())
        return place._replace(alone=True, usual=usual, others=_other_kinds(field))

    def uses(self) -> dict[model.Modifier, list[Json]]:
        """Each time that it takes a modifier, with controls for the arguments."""
        writers, found = self.controls.writers, dict[model.Modifier, list[Json]]()
        had = {None, *(each.span.text for each in self.node.uses)}  # a double click adds it once
        writers[NEW_USE] = lambda code: [] if code in had else [with_use(self.node, str(code))]
        checked = self.entry.value.uses if hasattr(self.entry, "value") else []
        for written in self.node.uses:
            group = [each for each in checked if each.span == written.span]
            for use in group:
                alike = found.setdefault(use.modifier, [])
                alike.append(
                    self._use(("with", use.modifier.name, len(alike)), use, written, group)
                )
        return found

    def _use(self, slot: Slot, use: model.Use, written: tree.Use, group: list[model.Use]) -> Json:
        """What is written may stand for a group of modifiers, of which the others are kept."""
        codes = {parameter: self._code(value) for parameter, value in use.arguments.items()}

        def replaced(code: str | None) -> list[Splice]:
            texts = [code if each is use else self.use_text(each) for each in group]
            kept = ", ".join(filter(None, texts))
            return [Splice(written.span, kept)] if kept else entry_text.removed_use(written)

        def place(parameter: model.Variable) -> Place:
            def write(code: str | None) -> list[Splice]:
                given = {**codes, parameter: code or codes[parameter]}.values()
                return replaced(use_text(use.modifier, list(given)))

            return Place(
                (*slot, parameter.name),
                parameter.type,
                parsed(codes[parameter]),
                write,
                self.reader.speller.title(parameter.name),
                flat=True,
            )

        self.controls.writers[slot] = lambda sent: replaced(None)
        controls = [self.controls.of(place(each)) for each in codes]
        label = self.use_text(use) if len(group) > 1 else written.span.text
        return {"slot": list(slot), "label": label, "controls": controls}

    def use_text(self, use: model.Use) -> str:
        return use_text(use.modifier, [self._code(value) for value in use.arguments.values()])

    def _code(self, value: model.Expr) -> str:
        with suppress(RuleError, _Unfinished):
            if not model.find(model.Invalid, value):
                return spelt(self.program, self.program.evaluate(value), value.type)
        return value.span.text

    def _renamed(self, name: str | None) -> list[Splice]:
        """Whatever names it follows."""
        entry, noun = self.entry, with_article(noun_for(self.kind))
        if not name or not _label_key(name):
            raise Refusal(f"{noun.capitalize()} needs a name, so it is still {entry.name}.")
        others = (each for each in self.kind.entries if each is not entry and not entry.id)
        if any(_label_key(each.key) == _label_key(name) for each in others):
            raise Refusal(f"There is already {noun} called {name}, so it is still {entry.name}.")
        splices = {self.node.name.span: quoted(name)}
        for span in self.mentions:
            if _label_key(span.text.strip('"')) == _label_key(entry.name):
                splices[span] = _reference(span, name)
        return [Splice(span, text) for span, text in splices.items()]


def _reference(old: Span, name: str) -> str:
    if not is_rules(old.source.path):
        return name
    if old.source.text[old.start - 1 : old.start] == ".":
        return "_".join(name.replace("-", " ").split())
    return quoted(name) if old.text.startswith('"') else label(name)


def _other_kinds(field: model.Field) -> list[model.Kind]:
    taken = field.via.parameters[0].type if field.via else None
    return [taken] if isinstance(taken, model.Kind) else []


def kind_called(ruleset: model.Ruleset, name: str) -> model.Kind:
    # A homebrew's own comes last, and wins over a namesake that its base has gained.
    for kind in reversed(ruleset.all(model.Kind)):
        if kind.name == name and not kind.broken:
            return kind
    raise Refusal(f"The kind {name} is gone, or has a mistake in it. Write shows where.")
