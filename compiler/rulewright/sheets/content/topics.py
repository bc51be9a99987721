"""Constants, enums, scales, tables and kinds, as a rulebook would put them."""

from __future__ import annotations

from collections.abc import Sequence

from rulewright import model
from rulewright.describe.english import series, shown, signed
from rulewright.sheets import document as doc
from rulewright.sheets.content.entries import steady_columns
from rulewright.sheets.content.lookups import lookup_table
from rulewright.sheets.content.ruleset_reader import Reader
from rulewright.sheets.document import Block, Line

_FEWEST_TERMS = 3


def heading(reader: Reader, declaration: model.Declaration) -> doc.Heading:
    marks = reader.marks.get(declaration, [])
    return doc.Heading(2, reader.title(declaration), reader.anchor(declaration), marks)


def topic(reader: Reader, declaration: model.Declaration, blocks: Sequence[Block]) -> list[Block]:
    """A heading, the declaration's prose and then the blocks."""
    return doc.headed(heading(reader, declaration), [*reader.about(declaration), *blocks])


def run_in(reader: Reader, declaration: model.Declaration, blocks: Sequence[Block]) -> list[Block]:
    """A topic too small for a heading."""
    lead: Line = [doc.Styled("lead", [f"{reader.title(declaration)}."])]
    return doc.led_by(lead, blocks, reader.marks.get(declaration, []), reader.anchor(declaration))


def const_blocks(reader: Reader, const: model.Const) -> list[Block]:
    """Its prose, after its name and value unless the prose gives the value."""
    told = any(
        isinstance(code, model.ConstRef) and code.const is const for code in model.walk(const.prose)
    )
    value = reader.cell(reader.program.python(const))
    value = ["no"] if reader.program.python(const) is False else value
    lead: Line = [] if told else [doc.strong(f"{reader.title(const)}:"), " ", *value, "."]
    return doc.led_by(lead, reader.about(const), reader.marks.get(const, []), reader.anchor(const))


def enum_blocks(reader: Reader, enum: model.Enum) -> list[Block]:
    values = [value for value in enum.values if not value.private]
    if not enum.is_scale and not any(value.prose for value in values):
        names = doc.Styled("emph", [f"{series([value.name for value in values])}."])
        about = doc.flattened(reader.about(enum))
        return run_in(reader, enum, [doc.Paragraph(doc.joined([about, [names]]))])
    return topic(reader, enum, [enum_table(reader, enum)])


def enum_table(reader: Reader, enum: model.Enum) -> doc.Grid:
    values = [value for value in enum.values if not value.private]
    described = any(value.prose for value in values)
    number = signed if any(value.number < 0 for value in values) else shown
    rows = []
    for value in values:
        cells: list[Line] = [[doc.strong(value.name)]]
        cells += [[number(value.number)]] if enum.is_scale else []
        about = doc.joined([doc.flattened(reader.about(value)), reader.marks.get(value, [])])
        rows.append(doc.Row([*cells, about] if described else cells))
    header = [reader.title(enum), *["Value"] * enum.is_scale, *["Meaning"] * described]
    return doc.Grid(header, rows, [False, *[True] * enum.is_scale, *[False] * described])


def table_blocks(reader: Reader, table: model.Table) -> list[Block]:
    return topic(reader, table, [lookup_table(reader, table)])


def kind_blocks(reader: Reader, kind: model.Kind) -> list[Block]:
    fields = reader.layouts[kind].fields
    rows = [
        doc.Row(
            [[doc.strong(reader.title(field))], field_words(reader, field)],
            [],
            reader.anchor(field),
        )
        for field in fields
        if field.prose or field.ruling
    ]
    limits: list[list[Block]] = [
        [doc.Paragraph(doc.joined([words, reader.marks.get(condition, [])]))]
        for condition in kind.conditions
        if (words := reader.condition(condition))
    ]
    entries = [entry for entry in kind.entries if not reader.hides(entry)]
    tabled = steady_columns(reader, entries) if entries else []
    tabled = fields if "line" in reader.layouts[kind].values else tabled
    usual = doc.joined(
        (
            [f"{reader.words(field)} ", *value]
            for field in fields
            if not field.prose and field not in tabled and (value := _usual(reader, field))
        ),
        "; ",
    )
    details: list[Block] = [doc.Paragraph(["Unless stated: ", *usual, "."])] if usual else []
    if len(rows) >= _FEWEST_TERMS:
        details.append(doc.Grid(["Term", "Meaning"], rows, [False, False]))
    else:
        limits[:0] = [[doc.Paragraph(doc.joined(row.cells, ": "), row.anchor)] for row in rows]
    details += [doc.Items(limits)] if limits else []
    if len(rows) >= _FEWEST_TERMS or ((rows or limits) and (kind.entries or kind.modifiers)):
        return topic(reader, kind, details)
    about = reader.about(kind)
    if usual and about and isinstance(about[-1], doc.Paragraph):
        about[-1] = doc.Paragraph(
            [*about[-1].content, " ", doc.quiet("Unless stated: ", *usual, ".")]
        )
        details = details[1:]
    return run_in(reader, kind, [*about, *details]) if kind.prose or details else []


def field_words(reader: Reader, field: model.Field) -> Line:
    usual = _usual(reader, field)
    aside: Line = [doc.quiet("Unless stated: ", *usual, ".")] if usual else []
    return doc.joined([doc.flattened(reader.about(field)), aside, reader.marks.get(field, [])])


def is_outcome(reader: Reader, kind: model.Kind) -> bool:
    """Whether the kind only carries the results of rules, and so is no business of a player."""
    rules = reader.ruleset.all(model.Rule)
    return (
        not (kind.entries or kind.modifiers or reader.layouts[kind].chosen)
        and any(model.innermost(rule.result) is kind for rule in rules)
        and not any(
            model.innermost(parameter.type) is kind
            for rule in rules
            for parameter in rule.parameters
            if not reader.hides(rule)
        )
    )


def _usual(reader: Reader, field: model.Field) -> Line:
    """A default that is worth a mention: one that is not nothing, no or 0."""
    value = None if field.derived else reader.wording.usual(field)
    is_something = (value and str(value) != "0") or isinstance(field.type, model.Enum)
    return reader.value(value) if is_something else []
