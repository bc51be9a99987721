"""A first homebrew for any base, modelled on the base's own kinds and entries."""

from __future__ import annotations

import os
import re
from collections.abc import Iterator, Sequence
from typing import Any, NamedTuple

from jinja2 import Environment, PackageLoader, StrictUndefined

from rulewright import model
from rulewright.authoring.clashes import Clash, clashes
from rulewright.authoring.file_schema import kind_called
from rulewright.authoring.source_text import (
    entry_keyword,
    is_printed_figure,
    label,
    quoted,
    some_value,
    spelt,
    spelt_use,
    unused_name,
)
from rulewright.authoring.spreadsheets import as_csv, as_workbook, starter_rows
from rulewright.caching import Cache
from rulewright.describe.plain_text import shell_word
from rulewright.describe.terms import price_field
from rulewright.diagnostics import CompileError, Span, listing
from rulewright.export import public
from rulewright.files import Files, bundled_ids
from rulewright.load import Program
from rulewright.pipeline import analyse, compile_source

_MOST_MODELS = 3  # entries to try, each of which costs a compilation


class _Entry(NamedTuple):
    name: str
    fields: list[tuple[str, str]]
    uses: list[str]


def id_for(path: str) -> str:
    """`storm_school` for `Storm School.rules`."""
    stem = os.path.splitext(os.path.basename(path))[0]
    return "_".join(re.sub(r"['’]", "", stem).lower().replace("-", " ").split())


def starter(path: str, bases: Sequence[str], files: Files, cache: Cache) -> tuple[str, list[Clash]]:
    """The text for a new file, which passes `check` unless there are clashes to settle in it.

    Raises `CompileError` for a bad base.
    """
    title = _title(path)
    frame = {
        "path": shell_word(path),
        "id": id_for(path),
        "title": quoted(title),
        "bases": [_base(src, path, files, cache) for src in bases],
    }
    template = Environment(
        loader=PackageLoader("rulewright.authoring"),
        trim_blocks=True,
        keep_trailing_newline=True,
        undefined=StrictUndefined,
    ).get_template("homebrew.rules.jinja")
    empty = dict.fromkeys(("entry", "modifier", "constant", "clashes"))
    bare = template.render(frame | empty)
    try:
        program = compile_source(path, files.with_texts({path: bare}), cache).program
    except CompileError as error:
        if found := clashes(analyse(path, files.with_texts({path: bare}), cache)):
            return template.render(frame | empty | {"clashes": found}), found
        raise _unquoted(error, path) from None
    # A base's conditions may forbid anything, so each draft is tried before it is offered.
    for draft in _drafts(program, title):
        text = template.render(frame | empty | draft | {"constant": _constant(program)})
        if not analyse(path, files.with_texts({path: text}), cache, examples=True).failed:
            return text, []
    return template.render(frame | empty | {"constant": _constant(program)}), []


def starter_sheet(
    path: str, kind_name: str | None, bases: Sequence[str], files: Files, cache: Cache
) -> tuple[bytes, str]:
    """A .csv or .xlsx file, and the text of a ruleset beside it that includes it.

    Raises `CompileError` for a bad base or kind.
    """
    beside, title = f"{os.path.splitext(path)[0]}.rules", _title(path)
    named = ", ".join(_base(src, beside, files, cache) for src in bases)
    header = f"ruleset {id_for(path)} {quoted(title)} extends {named}\n"
    trial = f"{beside}.new.rules"
    try:
        program = compile_source(
            trial, files.with_texts({trial: f"ruleset _ extends {named}"}), cache
        ).program
        ruleset = program.ruleset
        kinds = public(ruleset.all(model.Kind))
        usual = max(kinds, key=lambda each: appeal(ruleset, each), default="")
        kind = kind_called(ruleset, kind_name or str(usual))
    except CompileError as error:
        raise _unquoted(error, trial, path) from None
    usable = [each for each in public(kind.entries) if not each.errata]
    name = unused_name(f"{title} {kind.name}", kind.entries)
    rows = starter_rows(program, kind, name, min(usable, key=_oddness, default=None))
    data = as_workbook(program, kind, rows) if path.lower().endswith(".xlsx") else as_csv(rows)
    return data, f"{header}\ninclude {quoted(os.path.basename(path))} as {kind.name}\n"


def _title(path: str) -> str:
    stem = os.path.splitext(os.path.basename(path))[0]
    return " ".join(word[:1].upper() + word[1:] for word in re.split(r"[\s_-]+", stem))


def _unquoted(error: CompileError, path: str, shown: str | None = None) -> CompileError:
    """The file is never written, so a message can't quote it."""
    place = Span.of_file(shown or path)
    return CompileError(
        each._replace(span=place) if each.span.source.path == path else each
        for each in error.diagnostics
    )


def _base(src: str, path: str, files: Files, cache: Cache) -> str:
    """How a file at that path names the base: by its id if that finds it, or else by its path."""
    if src in bundled_ids():
        return src
    folder = os.path.dirname(path) or "."
    if not files.exists(src):
        if src.isidentifier() and _finds(src, path, files, cache):
            return src
        compile_source(src, files, cache)  # for its message
    return f'"{os.path.relpath(src, folder).replace(os.sep, "/")}"'


def _finds(id_: str, path: str, files: Files, cache: Cache) -> bool:
    try:
        compile_source(path, files.with_texts({path: f"ruleset {id_}_trial extends {id_}"}), cache)
    except CompileError as error:
        return all(each.span.source.path != path for each in error.diagnostics)
    return True


def _drafts(program: Program, title: str) -> Iterator[dict[str, Any]]:
    """The fullest first. Their names have the title in them, so that two starters combine."""
    kinds = public(program.ruleset.all(model.Kind))
    if not kinds:
        return
    kind = max(kinds, key=lambda each: appeal(program.ruleset, each))
    modifier = _modifier(program, kind, title)
    shared = {
        "kind": kind.name,
        "noun": kind.name.lower(),
        "keyword": entry_keyword(kind),
        "modifier": modifier,
    }
    name = unused_name(f"{title} {kind.name}", kind.entries)
    usable = [each for each in public(kind.entries) if not each.errata]
    usable.sort(key=_oddness)
    models: list[model.Entry | None] = [*usable[:_MOST_MODELS]] if usable else [None]
    for takes_it in (True, False):
        for like in models:
            fields, uses = _copied(program, kind, like)
            draft = {
                "entry": _Entry(quoted(name), fields, uses + [modifier["use"]] * takes_it),
                "choices": list(_choices(kind, [field for field, _ in fields])),
            }
            yield shared | draft
    yield shared


def appeal(ruleset: model.Ruleset, kind: model.Kind) -> tuple[int, ...]:
    """A game's homebrew is mostly of the kind that has a price, or else the most entries."""
    entries, modifiers = len(public(kind.entries)), len(public(kind.modifiers))
    has_price = price_field(ruleset, kind) is not None
    has_events = any(kind in event.owners for event in ruleset.all(model.Event))
    return bool(entries), bool(modifiers) or has_events, has_price, entries, modifiers


def _oddness(entry: model.Entry) -> tuple[int, ...]:
    """The best model has few fields, and two easy-going modifiers, one of them with a level."""
    uses = entry.value.uses
    levelled = sum(bool(use.arguments) for use in uses)
    demands = sum(len(model.find(model.Require, *use.modifier.body)) for use in uses)
    return abs(len(uses) - 2) + abs(levelled - 1), demands, abs(len(entry.value.values) - 3)


def _modifier(program: Program, kind: model.Kind, title: str) -> dict[str, Any]:
    """It adds 1 to a price or another figure, and has a handler ready to try."""
    ruleset = program.ruleset
    numbers = [f for f in public(kind.stored) if f.type in (model.INT, model.NUMBER)]
    numbers = [field for field in numbers if not field.assigned]
    numbers.sort(key=lambda field: (field is not price_field(ruleset, kind), not field.modified))
    hooks = [
        (event, parameter)
        for event in public(ruleset.all(model.Event))
        for parameter in event.parameters
        if kind in event.owners and parameter.mutable and parameter.type is model.INT
    ]
    hooks.sort(key=lambda hook: -len(hook[0].handlers))
    name = unused_name(f"{title} Twist", kind.modifiers, gap="")
    return {
        "keyword": kind.modifiers[0].keyword if kind.modifiers else "trait",
        "name": label(name),
        "use": label(name, alone=True),
        "field": numbers[0].name if numbers else None,
        "event": hooks[0][0].name if hooks else None,
        "effect": f"{hooks[0][1].name} += 1" if hooks else None,
    }


def _copied(
    program: Program, kind: model.Kind, like: model.Entry | None
) -> tuple[list[tuple[str, str]], list[str]]:
    """The fields and modifiers of an entry like that one, or with none the least that will do."""
    if like is None:
        needed = [field for field in kind.stored if field.value is None]
        return [(field.name, some_value(field.type)) for field in needed], []
    fields = [
        (field.name, spelt(program, program.evaluate(value), field.type, alone=True))
        for field, value in like.value.values.items()
        if not is_printed_figure(field)
    ]
    return fields, [spelt_use(program, use) for use in like.value.uses]


def _choices(kind: model.Kind, names: list[str]) -> Iterator[tuple[str, str]]:
    for name in names:
        type_ = model.required(kind.fields[name].type)
        options = getattr(type_, "values", None) or getattr(type_, "entries", [])
        text = listing(each.name for each in public(options))
        if options and len(text) < 80:
            yield name, text


def _constant(program: Program) -> dict[str, str] | None:
    for const in public(program.ruleset.all(model.Const)):
        if const.type is model.INT:
            return {"name": const.name, "value": str(program.python(const) + 1)}
    return None
