"""One declaration in plain text, for `show` and for an editor."""

from __future__ import annotations

from collections.abc import Callable, Iterable
from itertools import takewhile
from typing import Any

from rulewright import model
from rulewright.authoring.replacing import source_of
from rulewright.authoring.source_text import in_words, spelt
from rulewright.authoring.unspent import unspent
from rulewright.describe import terms
from rulewright.describe.declarations import for_the_book, signature, sort_of
from rulewright.describe.expressions import as_typed, written
from rulewright.describe.plain_text import columns, names, paragraphs, table, titled, wrapped
from rulewright.diagnostics import CompileError, Span, listing
from rulewright.export import own_fields, public
from rulewright.load import Program
from rulewright.load.figures import Figure, figures
from rulewright.runtime import RuleError, _Unfinished
from rulewright.syntax.tree import node

_ONLY_A_START = "A value that you write is only the start: modifiers count on top of it."


@node
class Condition(model.Declaration):
    """A kind's named `require`, as a thing that can be asked about."""

    kind: model.Kind
    require: model.Require


def explain(program: Program, declaration: model.Declaration, code: bool = True) -> str:
    """Lines for a fixed-width font: a title, the prose, and the rest. It never raises.

    With `code` it quotes a modifier's handlers, and a rule that has no steps.
    """
    lines = wrapped(_title(declaration), hang="    ") + _provenance(program, declaration)
    try:
        if about := for_the_book(program.prose(declaration.prose)):
            lines += ["", *paragraphs(about)]
        if not declaration.broken and (body := _BY_SORT.get(type(declaration))):
            lines += body(program, declaration) + (_code(declaration) if code else [])
    except (RuleError, _Unfinished, CompileError):
        lines += ["", "The rest can't be worked out until the ruleset's errors are mended."]
    return "\n".join(lines)


def _title(declaration: model.Declaration) -> str:
    match declaration:
        case model.Entry(kind=kind, id=id_):
            return f"{kind.name} {declaration.name}" + (f" (id: {id_})" if id_ else "")
        case model.Modifier(kind=kind):
            return f"{declaration.keyword} {signature(declaration)} on {kind.name}"
        case Condition(kind=kind):
            return f"condition {kind.name}.{declaration.name}"
        case model.Callable():
            return f"{sort_of(declaration)} {signature(declaration)}"
        case model.Field(kind=kind):
            sort = "derived" if declaration.derived else "field"
            return f"{sort} {kind.name}.{declaration.name}: {declaration.type}"
    return f"{sort_of(declaration)} {declaration.name}"


def _provenance(program: Program, declaration: model.Declaration) -> list[str]:
    facts = [f"From {declaration.origin}."] * (len(program.ruleset.headers) > 1)
    facts += [f"Changed by {id_}." for id_ in dict.fromkeys(declaration.changed_by)]
    facts += ["A ruling."] * declaration.ruling + ["Private."] * declaration.private
    return wrapped(" ".join(facts))


def _entry(program: Program, entry: model.Entry) -> list[str]:
    record = program.entry(entry)
    lines = [line for figure in figures(program, entry) for line in _figure(program, figure, entry)]
    brought = [each for each in record._in_force if each not in record.modifiers]
    for lead, modifiers in (("with", record.modifiers), ("and so", brought)):
        lines += wrapped(f"{lead} {as_typed(modifiers)}", "  ", "    ") if modifiers else []
    for erratum in entry.errata:
        lines += wrapped(f"erratum {erratum.condition}: {erratum.why}", "  ", "    ")
    left = [
        (str(each["left"]), f"{each['label']} ({each['spent']} of {each['allowed']} spent)")
        for each in unspent(program, entry)
    ]
    return [
        *[""] * bool(lines),
        *lines,
        *titled("Left to spend", columns(left, "  ", right={0}) if left else []),
        *names("Also written", entry.aliases),
    ]


def _figure(program: Program, figure: Figure, entry: model.Entry) -> list[str]:
    field = figure.field
    if figure.value is None and not figure.lines:
        return []
    formula = f", from {written(field.value)}" if field.derived and field.value else ""
    value = in_words(program, figure.value, field.type)
    lines = wrapped(f"{field.name}: {value}{formula}", "  ", "    ")
    given = ", as written in the entry: its modifiers count on top" * (field in entry.value.values)
    rows = [(in_words(program, figure.start, field.type), f"to start with{given}")]
    holds_values = isinstance(model.innermost(field.type), model.Kind)
    for line in figure.lines:
        words = terms.SIGNS[line.operator] + in_words(program, line.amount, field.type)
        rows.append((words if holds_values else line.signed, line.modifier))
    return lines + (columns(rows, "    ", right={0}) if figure.lines else [])


def _modifier(program: Program, modifier: model.Modifier) -> list[str]:
    kind = modifier.kind
    hidden = terms.changes(program.wording, modifier, [f for f in kind.stored if f.private])
    users = [
        entry.name
        for entry in public(kind.entries)
        if not entry.broken and any(use.modifier is modifier for use in entry.value.uses)
    ]
    return [
        *titled("Also written", _forms(modifier.forms)),
        *titled("Needs", _listed(terms.needs(program.wording, modifier))),
        *titled("Changes", _listed(terms.changes(program.wording, modifier, own_fields(kind)))),
        *titled("Changes, off the sheet", _listed(hidden)),
        *names("Brings", map(written, modifier.brings)),
        *names("Acts in play on", (handler.event.name for handler in modifier.handlers)),
        *names("Taken by", users),
    ]


def _forms(forms: list[model.Form]) -> list[str]:
    others = (", ".join(use.span.text for use in form.also) for form in forms)
    return _listed(
        f"{form}" + (also and f", which adds {also}")
        for form, also in zip(forms, others, strict=True)
    )


def modifier_table(program: Program, kind: model.Kind) -> list[str]:
    """Each modifier of a kind, what it costs or else changes, and what may take it."""
    price = terms.price_field(program.ruleset, kind)
    rows = [
        (
            each.name
            + (f"({', '.join(p.name for p in each.parameters)})" * bool(each.parameters))
            + "".join(f"\nor {form}" for form in each.forms[:1]),
            "\n".join(terms.changes(program.wording, each, [price] if price else own_fields(kind))),
            "\n".join(terms.needs(program.wording, each)),
        )
        for each in public(kind.modifiers)
    ]
    heads = ("MODIFIER", "PRICE" if price else "CHANGES", "NEEDS")
    kept = [at for at in range(3) if any(row[at] for row in rows)]
    return table([[row[at] for at in kept] for row in (heads, *rows)]) if rows else []


def _kind(program: Program, kind: model.Kind) -> list[str]:
    fields = []
    for field in own_fields(kind):
        value = f"{'derived from' if field.derived else 'by default'} " if field.value else ""
        value = value + written(field.value) if field.value else "must be given"
        about = " ".join(program.prose(field.prose).split())
        start = _ONLY_A_START * _is_added_to(field)
        about += f" Also written {listing(field.headings)}." * bool(field.headings)
        fields.append((field.name, str(field.type), f"{value}\n{about.strip()}\n{start}"))
    conditions = [
        (f"{each.name}: " if each.name else "") + written(each.test)
        for each in kind.conditions
        if not each.private
    ]
    events = [each for each in public(program.ruleset.all(model.Event)) if kind in each.owners]
    return [
        *titled("Fields", table(fields) if fields else []),
        *names("Fields off the sheet", (each.name for each in kind.stored if each.private)),
        *titled("A value may be written", _forms(kind.forms)),
        *titled("Conditions", _listed(conditions)),
        *titled("Modifiers", modifier_table(program, kind)),
        *titled("Events that its modifiers can handle", _listed(map(signature, events))),
        *names("Entries", (entry.name for entry in public(kind.entries))),
    ]


def _field(program: Program, field: model.Field) -> list[str]:
    title = "Derived from" if field.derived else "By default"
    changers = [m.name for m in field.kind.modifiers if terms.changes(program.wording, m, [field])]
    value = titled(title, _listed([written(field.value)])) if field.value else []
    start = ["", _ONLY_A_START] if _is_added_to(field) else []
    return value + start + names("Changed by", changers) + names("Also written", field.headings)


def _is_added_to(field: model.Field) -> bool:
    changes = (c for each in field.kind.modifiers for c in terms.changes_of(each))
    return any(change.field is field and change.operator != "=" for change in changes)


def _condition(program: Program, condition: Condition) -> list[str]:
    return titled("It must be that", _listed([written(condition.require.test)]))


def _section(program: Program, section: model.Section) -> list[str]:
    declarations = program.ruleset.declarations
    later = declarations[declarations.index(section) + 1 :]
    inside = takewhile(lambda each: not isinstance(each, model.Section), later)
    held = (each.name for each in public(inside) if type(each) in _BY_SORT)
    return names("Ask about any of these, to replace it", held)


def _rule(program: Program, rule: model.Rule) -> list[str]:
    steps = [
        line
        for number, step in enumerate(model.find(model.Step, *rule.body), 1)
        for line in wrapped(program.prose(step.prose), f"{number:>3}. ", "     ")
    ]
    calls = public(map(model.callee, model.find(model.Call, *rule.body)))
    return [
        *titled("Steps", steps),
        *names("Choices", (each.name for each in model.find(model.Choose, *rule.body))),
        *names("Triggers", (each.event.name for each in model.find(model.Trigger, *rule.body))),
        *names("Uses", (each.name for each in calls)),
    ]


def _event(program: Program, event: model.Event) -> list[str]:
    rules = [
        rule.name
        for rule in program.ruleset.all(model.Rule)
        if any(each.event is event for each in model.find(model.Trigger, *rule.body))
    ]
    return [
        *names("Open to modifiers on", (kind.name for kind in event.owners)),
        *names("A handler may change", (each.name for each in event.parameters if each.mutable)),
        *names("Triggered in", rules),
        *names("Handled by", (each.name for each in public(h.modifier for h in event.handlers))),
    ]


def _table(program: Program, lookup: model.Table) -> list[str]:
    rows = [["", *map(model.key_name, lookup.columns)]] if lookup.columns else []
    for row in lookup.rows:
        cells = model.children(row.value) if lookup.columns else [row.value]
        shown = (
            program.wording.operand(cell)
            if isinstance(cell, model.Expr) and model.is_pure(cell)
            else written(cell)
            for cell in cells
        )
        rows.append([", ".join(map(written, row.keys)) or "else", *shown])
    return ["", *table(rows)]


def _enum(program: Program, enum: model.Enum) -> list[str]:
    rows = [
        [
            *[str(each.number)] * enum.is_scale,
            each.name,
            " ".join(program.prose(each.prose).split()),
        ]
        for each in enum.values
    ]
    return ["", *table(rows)]


def _const(program: Program, const: model.Const) -> list[str]:
    return ["", *_listed([f"{const.name} = {spelt(program, program.python(const), const.type)}"])]


def _listed(items: Iterable[str]) -> list[str]:
    return [line for item in items for line in wrapped(item, "  ", "      ")]


def _code(declaration: model.Declaration) -> list[str]:
    match declaration:
        case model.Modifier(handlers=handlers):
            return titled("In play", [line for each in handlers for line in _quoted(each.extent)])
        case model.Rule(body=body, extent=Span() as extent) if not model.find(model.Step, *body):
            return titled("As written", _quoted(extent))
    return []


def _quoted(span: Span) -> list[str]:
    return [f"  {line}".rstrip() for line in source_of(span).split("\n")]


_BY_SORT: dict[type, Callable[[Program, Any], list[str]]] = {
    model.Entry: _entry,
    model.Modifier: _modifier,
    model.Kind: _kind,
    model.Field: _field,
    model.Rule: _rule,
    model.Event: _event,
    model.Table: _table,
    model.Enum: _enum,
    model.Const: _const,
    model.Section: _section,
    Condition: _condition,
}
