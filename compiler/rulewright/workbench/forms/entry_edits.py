"""Makes a form's changes in the text, which stays the one source."""

from __future__ import annotations

from collections.abc import Iterator

from rulewright import model
from rulewright.authoring.source_text import (
    entry_keyword,
    is_printed_figure,
    quoted,
    some_value,
    spelt,
    unused_name,
)
from rulewright.diagnostics import Source, Span
from rulewright.editor.workspace import is_rules
from rulewright.runtime.labels import _label_key
from rulewright.syntax import parse_rules
from rulewright.syntax.tokens import tokenize
from rulewright.workbench.forms.entry_text import Splice, as_prose, noun_for, spliced
from rulewright.workbench.forms.written_entry import NAME, WrittenEntry, kind_called
from rulewright.workbench.projects import Json, Project, Refusal


def edit(project: Project, entry: Json, slot: list[str | int], value: str | None) -> Json:
    written = _editable(project, entry)
    written.fields()
    written.uses()
    if (write := written.controls.writers.get(tuple(slot))) is None:
        return {"files": {}, "entry": entry}  # a second click on what the first one removed
    files = _texts(project, write(value))
    is_rekeyed = tuple(slot) == NAME and not written.entry.id
    return {"files": files, "entry": entry | {"key": value} if is_rekeyed else entry}


def remove(project: Project, entry: Json) -> Json:
    source, start, end = _editable(project, entry).whole
    gap = len(source.text[:start]) - len(source.text[:start].rstrip("\n"))
    whole = Span(source, start - max(gap - 1, 0), end)
    return {"files": _texts(project, [Splice(whole, "")]), "entry": None}


def retitle(project: Project, title: str) -> Json:
    header = project.compiled(despite_errors=True).linked.units[-1].header
    source, _, end = header.name.span
    if not is_rules(source.path):
        raise Refusal(f"The title is in {project.path_of(source)}, so it is changed there.")
    following = tokenize(source, end, header.span.end)[0]
    old = following.span.end if following.type == "STRING" else end
    splice = Splice(Span(source, end, old), f" {quoted(title)}")
    return {"files": _texts(project, [splice]), "entry": None}


def add(project: Project, kind: str, like: str | None) -> Json:
    """A new entry at the end of the ruleset's first file: the least that will do, or a copy."""
    ruleset = project.compiled(despite_errors=True).ruleset
    path = project.path_of(ruleset.header.span.source)
    text = project.contents.get(path)
    if not is_rules(path) or not isinstance(text, str):
        raise Refusal(f"A form writes into a .rules file in UTF-8, and {path} is not one.")
    sort = kind_called(ruleset, kind)
    model_entry = None if like is None else WrittenEntry(project, kind, like)
    wish = f"My {model_entry.entry.name if model_entry else noun_for(sort).title()}"
    name = unused_name(wish, sort.entries)
    lines = _copied(model_entry) if model_entry else _least(sort)
    body = "".join(f"  {line}\n" for line in lines)
    about = as_prose(model_entry.program.prose(model_entry.entry.prose)) if model_entry else ""
    head = about.replace("{", "\\{") + f"{entry_keyword(sort)} {quoted(name)}"
    block = f"{head} {{\n{body}}}" if body else f"{head} {{}}"
    return {"files": {path: f"{text.rstrip()}\n\n{block}\n"}, "entry": {"kind": kind, "key": name}}


def _least(kind: model.Kind) -> Iterator[str]:
    for field in kind.stored:
        if field.value is None:
            yield f"{field.name}: {some_value(field.type)}"


def _copied(like: WrittenEntry) -> Iterator[str]:
    entry, program = like.entry, like.program
    if entry.broken:
        raise Refusal(f"{entry.name} has a mistake in it. Mend that before you copy it.")
    given = {_label_key(each.name.text): each.value for each in like.node.fields if each.name}
    for field, value in entry.value.values.items():
        if is_printed_figure(field):
            continue
        if is_rules(like.path) and (written := given.get(_label_key(field.name))):
            yield f"{field.name}: {written.span.text}"
        else:
            yield f"{field.name}: {spelt(program, program.evaluate(value), field.type, True)}"
    if entry.value.uses:
        yield f"with {', '.join(map(like.use_text, entry.value.uses))}"


def _editable(project: Project, entry: Json) -> WrittenEntry:
    written = WrittenEntry(project, entry["kind"], entry["key"])
    if not written.editable:
        raise Refusal(f"{written.entry.name} comes from {written.path}, so it is changed there.")
    return written


def _texts(project: Project, splices: list[Splice]) -> dict[str, str]:
    texts = {}
    for source in dict.fromkeys(each.span.source for each in splices):
        path = project.path_of(source)
        if isinstance(project.contents.get(path), str):
            text = spliced(source, (each for each in splices if each.span.source is source))
            if is_rules(path) and _slips(Source(path, text)) > _slips(source):
                raise Refusal("That would leave a mistake in the text, so nothing was changed.")
            texts[path] = text
    return texts


def _slips(source: Source) -> int:
    return len(parse_rules(source).diagnostics)
