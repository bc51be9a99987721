"""The parts of a kind's layout, worked out for one value."""

from __future__ import annotations

import re
from collections.abc import Iterator, Sequence
from fractions import Fraction
from typing import Any, NamedTuple

from rulewright import model
from rulewright.describe.english import signed
from rulewright.runtime import Dice, _Record
from rulewright.sheets import document as doc
from rulewright.sheets.content.kind_layouts import is_figure
from rulewright.sheets.content.ruleset_reader import Reader
from rulewright.sheets.content.value_reader import is_sentence
from rulewright.sheets.document import Block, Line

_ADDED_FIGURE = re.compile(r"(?<=\S) ([-+−×]) (?=\d)")  # no line may break around its sign


class Fact(NamedTuple):
    """One cell. With no label it is running text, and with no blocks there is nothing to tell."""

    label: str
    value: object
    blocks: list[Block]
    field: model.Field | None = None  # if it is just that

    @property
    def line(self) -> Line:
        return doc.flattened(self.blocks)


class Part(NamedTuple):
    form: str  # figures, lines or list
    title: str
    rows: list[list[Fact]]  # only a list has more than one
    labels: list[str]


def played_as(reader: Reader, kind: model.Kind, value: _Record | None) -> tuple[model.Kind, Any]:
    """The kind and the value that it is in play: its own, unless its layout has `in_play`."""
    expr = reader.layouts[kind].values.get("in_play")
    if expr is None or not isinstance(expr.type, model.Kind):
        return kind, value
    played = value and reader.work_out(expr, {kind.self: value})
    return (expr.type, played) if value is None or isinstance(played, _Record) else (kind, value)


def parts_of(reader: Reader, kind: model.Kind, value: _Record | None) -> list[Part]:
    """Its own, and then those that it has in play. With no value, their cells are empty."""
    owners = {kind: value}
    owners.setdefault(*played_as(reader, kind, value))
    found = []
    for sort, owner in owners.items():
        for part in reader.layouts[sort].parts:
            labels = [_label(reader, cell) for cell in part.cells]
            if owner is None:
                blanks = [
                    Fact(x, None, [], model.own_field(c.value))
                    for x, c in zip(labels, part.cells, strict=True)
                ]
                rows = [] if part.form == "list" else [blanks]
            else:
                places = _places(reader, part.clauses, {sort.self: owner})
                rows = [[_fact(reader, cell, place) for cell in part.cells] for place in places]
            found.append(Part(part.form, part.title, rows, labels))
    return found


def field_parts(
    reader: Reader, value: _Record, fields: Sequence[model.Field], fewest_figures: int = 1
) -> list[Part]:
    """Numbers side by side, a line for each other field, and a titled part for a wordy list."""
    facts = [
        Fact(reader.title(field), part, reader.passages(part), field)
        for field in fields
        if (part := reader.read(value, field)) is not False or field.value is None
    ]
    figures = [fact for fact in facts if fact.field and is_figure(fact.field.type) and fact.blocks]
    figures = figures if len(figures) >= fewest_figures else []
    lines: list[Fact] = []
    titled: list[Part] = []
    for fact in (fact for fact in facts if fact not in figures):
        items = fact.value if isinstance(fact.value, tuple) else ()
        if not any(map(reader.is_wordy, items)):
            lines.append(fact)
        elif all(
            isinstance(item, _Record) and item.name != reader.kind_of(item).name for item in items
        ):
            titled.append(
                Part("list", fact.label, [_record_row(reader, item) for item in items], [])
            )
        else:
            name = Fact("", fact.label, [doc.Paragraph([fact.label])])
            titled.append(Part("list", "", [[name, fact._replace(label="")]], []))
    return [Part("figures", "", [figures], []), Part("lines", "", [lines], []), *titled]


def _record_row(reader: Reader, record: _Record) -> list[Fact]:
    """Its name, and what sets it apart."""
    layout = reader.layouts[reader.kind_of(record)]
    row = [Fact("", record, [doc.Paragraph(reader.value(record))])]
    for field in () if "line" in layout.values else layout.fields:
        part = reader.read(record, field)
        if not field.derived and (field.value is None or part != reader.wording.usual(field)):
            row.append(
                Fact("" if is_sentence(part) else reader.title(field), part, reader.passages(part))
            )
    return row


def fields_read(reader: Reader, kind: model.Kind) -> set[model.Field]:
    """Those of which the layout's parts and its subtitle speak."""
    layout = reader.layouts[kind]
    code = [
        each for part in layout.parts for each in (*part.clauses, *(c.value for c in part.cells))
    ]
    inside = model.walk(*code, layout.values.get("subtitle"))
    read = {each.field for each in inside if isinstance(each, model.Get)}
    return read.union(*(field.reads for field in read if field.derived))


def subjects(parts: Sequence[Part]) -> list[_Record]:
    """The values that name the rows of the lists."""
    firsts = (row[0].value for part in parts if part.form == "list" for row in part.rows if row)
    return list(dict.fromkeys(first for first in firsts if isinstance(first, _Record)))


def _places(
    reader: Reader, clauses: Sequence[model.Clause], place: dict[model.Variable, object]
) -> Iterator[dict[model.Variable, object]]:
    if not clauses:
        yield place
        return
    result, variable = reader.work_out(clauses[0].value, place), clauses[0].variable
    if variable is None:
        yield from _places(reader, clauses[1:], place) if result else ()
    elif isinstance(result, tuple | list | range):
        for item in result:
            yield from _places(reader, clauses[1:], {**place, variable: item})


def _label(reader: Reader, cell: model.LayoutCell) -> str:
    if cell.label is not None:
        return cell.label
    match model.bare(cell.value):
        case model.Get(field=field):
            return "" if field.built_in and field.name == "about" else reader.title(field)
        case model.Local(variable=variable):
            return reader.speller.title(variable.name)
    return ""


def _fact(reader: Reader, cell: model.LayoutCell, place: dict[model.Variable, object]) -> Fact:
    label, field = _label(reader, cell), model.own_field(cell.value)
    value = reader.work_out(cell.value, place)
    owner = field and place[field.kind.self]
    if field and field.built_in and field.name == "about" and isinstance(owner, _Record):
        return Fact(label, value, reader.about_value(owner), field)
    if cell.signed and isinstance(value, int | Fraction) and not isinstance(value, bool):
        blocks: list[Block] = [doc.Paragraph([signed(value) if value else "+0"])]
    elif isinstance(value, Dice):
        dice = doc.plain(reader.figure(value))
        blocks = [doc.Paragraph([f"+{dice}" if cell.signed and dice[0] != "−" else dice])]
    elif type(value) is str and not field:
        blocks = reader.passages(_ADDED_FIGURE.sub("\u00a0\\1\u00a0", value))
    else:
        blocks = reader.passages(value)
    return Fact(label, value, blocks, field)
