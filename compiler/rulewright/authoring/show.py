"""The answers of `rulewright show`, as text and as JSON."""

from __future__ import annotations

from collections.abc import Iterator
from typing import NamedTuple

from rulewright import model
from rulewright.authoring.declaration_text import Condition, explain, modifier_table
from rulewright.authoring.replacing import recipes
from rulewright.authoring.source_text import in_words, spelt
from rulewright.authoring.unspent import unspent
from rulewright.check.scoping.form_reading import reads_as
from rulewright.describe.declarations import signature, sort_of
from rulewright.describe.expressions import written
from rulewright.describe.plain_text import names, paragraphs, table, titled, wrapped
from rulewright.diagnostics import Code, CompileError, Diagnostic, Span, listing, nearest
from rulewright.export import Describer, Document, public
from rulewright.load import Program
from rulewright.load.figures import figures
from rulewright.pipeline import Compiled
from rulewright.runtime.labels import _label_key

_TOPICS: dict[str, type[model.Declaration]] = {
    "kinds": model.Kind,
    "entries": model.Entry,
    "modifiers": model.Modifier,
    "events": model.Event,
    "rules": model.Rule,
    "tables": model.Table,
    "constants": model.Const,
    "enums": model.Enum,
}
_SYNONYMS = {"traits": "modifiers", "scales": "enums"}
TOPICS = (*_TOPICS, "rulings")


class _Ruling(NamedTuple):
    sort: str
    name: str
    about: str


def answer_text(compiled: Compiled, question: str) -> str:
    """The question is a name, a topic or nothing. Raises `CompileError` for an unknown name."""
    program = compiled.program
    if not question:
        lines = _overview(program)
    elif (topic := _topic(program, question)) is None:
        return "\n\n\n".join(_explained(compiled, each) for each in _find(compiled, question))
    elif topic == "rulings":
        lines = []
        for sort, name, about in _rulings(program):
            lines += ["", f"{name} ({sort})", *paragraphs(about, "  ")]
        lines += ["", "Ask about one by its name to get the text that replaces it."] * bool(lines)
    else:
        lines = _listing(program, topic)
    return "\n".join(lines).strip("\n") or f"{program.ruleset.id} has no {question}."


def _explained(compiled: Compiled, thing: model.Declaration) -> str:
    ways = recipes(compiled.linked, compiled.ruleset, thing)
    lines = [explain(compiled.program, thing, code=not any(way.text for way in ways))]
    for lead, text in ways:
        lines += ["", *wrapped(lead), *(["", text] if text else [])]
    return "\n".join(lines)


def answer_json(compiled: Compiled, question: str) -> Document:
    program = compiled.program
    ruleset, describe = program.ruleset, Describer(program)
    if not question:
        held = {
            topic: [_full_name(each) for each in public(ruleset.all(sort))]
            for topic, sort in _TOPICS.items()
        }
        return describe.header(ruleset.header) | held
    topic = _topic(program, question)
    if topic == "rulings":
        return {"found": [ruling._asdict() for ruling in _rulings(program)]}
    found = []
    for each in public(ruleset.all(_TOPICS[topic])) if topic else _find(compiled, question):
        if isinstance(each, Condition | model.Section):
            facts: Document = {"name": each.name, "about": program.prose(each.prose)}
        else:
            facts = describe.one(each)
        found.append({"sort": sort_of(each), **facts})
        if isinstance(each, model.Field | Condition):
            found[-1]["kind"] = each.kind.name
        elif isinstance(each, model.Entry):
            found[-1]["sums"] = {
                field.name: {
                    "start": describe.value(start),
                    "lines": [x._asdict() | {"amount": describe.value(x.amount)} for x in lines],
                }
                for field, start, lines, _ in figures(program, each)
                if lines
            }
            if each.kind.budgets:
                found[-1]["unspent"] = unspent(program, each)
    return {"found": found}


def _topic(program: Program, question: str) -> str | None:
    """A thing that is spelt just like a topic comes first. `Rules` then asks for the topic."""
    word = _label_key(question)
    word = _SYNONYMS.get(word, word)
    taken = any(each.name == question for each in _findable(program.ruleset))
    return word if word in TOPICS and not taken else None


def _findable(ruleset: model.Ruleset) -> list[model.Declaration]:
    return [each for each in ruleset.declarations if isinstance(each, tuple(_TOPICS.values()))]


def _full_name(declaration: model.Declaration) -> str:
    name = declaration.key if isinstance(declaration, model.Entry) else declaration.name
    kind = getattr(declaration, "kind", None)
    return f"{kind.name}.{name}" if kind else name


def _conditions(compiled: Compiled) -> Iterator[Condition]:
    members = [member for item in compiled.linked.items for member in item.members]
    by_place = {member.node.span: member for member in members}
    for kind in compiled.ruleset.all(model.Kind):
        for require in kind.conditions:
            if require.name and (item := by_place.get(require.span)):
                yield Condition(
                    item.node.name.span,
                    require.name,
                    kind,
                    require,
                    origin=item.origin.id,
                    changed_by=item.changed_by,
                    prose=require.prose,
                    ruling=require.ruling,
                    private=require.private,
                )


def _find(compiled: Compiled, name: str) -> list[model.Declaration]:
    """All that is so called. Failing that: a part of a kind or an enum, a plural, a section."""
    ruleset, key = compiled.ruleset, _label_key(name)
    kinds, things = ruleset.all(model.Kind), _findable(ruleset)
    parts = [
        *(field for kind in kinds for field in kind.fields.values() if not field.built_in),
        *_conditions(compiled),
    ]

    def called(each: model.Declaration) -> bool:
        full = _full_name(each)
        owner = full.partition(".")[0]
        spellings = (each.name, full, f"{owner}.{each.name}", getattr(each, "key", ""))
        return key in map(_label_key, filter(None, spellings))

    found: list[model.Declaration] = (
        [each for each in things if called(each)]
        or [part for part in parts if called(part)]
        or [enum for enum in ruleset.all(model.Enum) if any(map(called, enum.values))]
        or [each for each in (*things, *parts) if _is_written(each, name)]
        or [kind for kind in kinds if key == _label_key(f"{kind.name}s")]
    )
    # A section that is a ruling is listed among the rulings, so it answers to its name there.
    found[:0] = [s for s in ruleset.all(model.Section) if called(s) and (s.ruling or not found)]
    if found:
        return public(found) or found
    guess = nearest(name, [*(each.name for each in (*things, *parts)), *TOPICS])
    hint = f"Did you mean `{guess}`?" if guess else f"You could ask for {listing(TOPICS)}."
    place = Span.of_file(ruleset.header.location)
    message = f"Nothing here is called `{name}`."
    raise CompileError([Diagnostic(Code.UNKNOWN_NAME, place, message, hint)])


def _is_written(thing: model.Declaration, text: str) -> bool:
    """Whether that is another way to write it. A form's level may be left out."""
    others = [*getattr(thing, "aliases", ()), *getattr(thing, "headings", ())]
    forms = thing.forms if isinstance(thing, model.Modifier) else []
    others += ["".join(part for part in form.parts if isinstance(part, str)) for form in forms]
    return _label_key(text) in map(_label_key, others) or any(reads_as(f, text) for f in forms)


def _overview(program: Program) -> list[str]:
    ruleset, header = program.ruleset, program.ruleset.header
    bases = f", built on {listing(header.bases, 'and')}" if header.bases else ""
    lines = [f"{header.title} ({header.id}{bases})"]
    if about := program.prose(header.prose):
        lines += ["", *paragraphs(about)]
    own = [each for each in public(_findable(ruleset)) if ruleset.owns(each)]
    kinds = [kind for kind in public(ruleset.all(model.Kind)) if kind.entries or kind.modifiers]
    rows = [
        (kind.name, str(len(public(kind.entries))), str(len(public(kind.modifiers))))
        for kind in kinds
    ]
    lines += ["", *table([("KIND", "ENTRIES", "MODIFIERS"), *rows])] if rows else []
    for topic, sort in _TOPICS.items():
        # A whole game's entries and modifiers are too many for a first look.
        if header.bases or sort not in (model.Entry, model.Modifier):
            title = f"Its own {topic}" if header.bases else topic.capitalize()
            lines += names(title, (each.name for each in own if isinstance(each, sort)))
    return [*lines, "", *wrapped(f"For more, add a name, or one of: {', '.join(TOPICS)}.")]


def _listing(program: Program, topic: str) -> list[str]:
    ruleset, lines = program.ruleset, []
    if topic in ("entries", "modifiers"):
        for kind in ruleset.all(model.Kind):
            table = modifier_table if topic == "modifiers" else _entry_table
            lines += titled(kind.name, table(program, kind))
        return lines
    for each in public(ruleset.all(_TOPICS[topic])):
        title = signature(each) if isinstance(each, model.Callable) else each.name
        if isinstance(each, model.Const):
            title += f" = {spelt(program, program.python(each), each.type)}"
        elif isinstance(each, model.Enum):
            title += f": {', '.join(value.name for value in each.values)}"
        elif isinstance(each, model.Event) and each.owners:
            title += f", for {listing(kind.name for kind in each.owners)}"
        about = program.prose(each.prose).split("\n\n")[0]
        lines += [*wrapped(title, hang="        "), *wrapped(about, "    ")]
    return lines


def _entry_table(program: Program, kind: model.Kind) -> list[str]:
    layouts = [each for each in program.ruleset.all(model.Layout) if each.kind is kind]
    fields = [field for each in layouts for field in each.settings.get("columns", ())][:3]
    rows = []
    for entry in public(kind.entries):
        values = {
            f.field: in_words(program, f.value, f.field.type) for f in figures(program, entry)
        }
        modifiers = ", ".join(map(str, program.entry(entry).modifiers))
        rows.append([entry.name, *(values.get(field, "") for field in fields), modifiers])
    if not any(cell for row in rows for cell in row[1:]):
        return wrapped(", ".join(row[0] for row in rows), "  ")
    with_ = "WITH" if any(row[-1] for row in rows) else ""
    return table([["NAME", *(field.name.upper() for field in fields), with_], *rows])


def _rulings(program: Program) -> Iterator[_Ruling]:
    for each in public(program.ruleset.declarations):
        inner: list[model.Declaration] = [each]
        inner += public(each.fields.values()) if isinstance(each, model.Kind) else []
        for one in inner:
            if one.ruling:
                name = _full_name(one) if isinstance(one, model.Field) else one.name
                yield _Ruling(sort_of(one), name, program.prose(one.prose))
        for require in each.conditions if isinstance(each, model.Kind) else ():
            if require.ruling and not require.private:
                name = f"{each.name}.{require.name}" if require.name else written(require.test)
                yield _Ruling("condition", name, program.prose(require.prose))
        for erratum in each.errata if isinstance(each, model.Entry) else ():
            yield _Ruling("erratum", each.name, erratum.why)
