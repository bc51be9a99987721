"""A `table` in print: a column of results, a column for each field of a record, or a grid."""

from __future__ import annotations

from rulewright import model
from rulewright.describe.amounts import VARIES
from rulewright.describe.english import NOTHING, capital, shown, span_of
from rulewright.describe.expressions import Unsayable
from rulewright.runtime import _Record
from rulewright.sheets import document as doc
from rulewright.sheets.content.kind_layouts import is_figure
from rulewright.sheets.content.ruleset_reader import Reader
from rulewright.sheets.document import Line

_SHORT_CELL = 14


def lookup_table(reader: Reader, table: model.Table) -> doc.Grid:
    key, *second = table.keys
    corner: Line = _words(reader, table.dice) if table.dice else [reader.speller.title(key.name)]
    columns = _grid_columns(reader, table) if second else _record_columns(reader, table)
    if second:
        corner += [f"\u00a0↓ {reader.speller.title(second[0].name)}\u00a0→"]
    elif not columns:
        columns = [
            (reader.title(table), table.result, [_cell(reader, r.value) for r in table.rows])
        ]
    rows = [
        doc.Row([[_keys(reader, row, key.type)], *(cells[at] for _, _, cells in columns)])
        for at, row in enumerate(table.rows)
    ]
    centred = [
        (bool(second) or is_figure(type_) or type_ is model.BOOL)
        and all(len(doc.plain(cell)) <= _SHORT_CELL for cell in cells)
        for _, type_, cells in columns
    ]
    header = [doc.plain(corner), *(title for title, _, _ in columns)]
    return doc.Grid(header, rows, [is_figure(key.type), *centred])


_Column = tuple[str, model.Type, list[Line]]


def _grid_columns(reader: Reader, table: model.Table) -> list[_Column]:
    rows = [row.value.items for row in table.rows if isinstance(row.value, model.ListOf)]
    return [
        (
            shown(_key(reader, key, table.keys[1].type)),
            table.result,
            [_cell(reader, row[at]) for row in rows],
        )
        for at, key in enumerate(table.columns)
    ]


def _record_columns(reader: Reader, table: model.Table) -> list[_Column]:
    """None unless its results are records that are no entries, and have no `line`."""
    kind = model.required(table.result)
    if not isinstance(kind, model.Kind) or "line" in reader.layouts[kind].values:
        return []
    values = [_constant(reader, row.value) for row in table.rows]
    records = [value for value in values if isinstance(value, _Record)]
    if records and all(map(reader.entry_of, records)):
        return []

    def cell(row: model.Row, value: object, field: model.Field) -> Line:
        if isinstance(value, _Record):
            part = reader.read(value, field)
            return [NOTHING] if field.name == "name" and part == kind.name else reader.cell(part)
        built = model.bare(row.value)
        if not isinstance(built, model.Build):
            return _cell(reader, built) if field is fields[0] else [NOTHING]
        given = built.values.get(field, None if field.built_in else field.value)
        return _cell(reader, given) if given else [NOTHING]

    name, about, modifiers = (kind.fields[each] for each in ("name", "about", "modifiers"))
    fields = [*reader.layouts[kind].fields, modifiers, about]
    fields[:0] = [name] if any(record.name != kind.name for record in records) else []
    columns = [
        (
            reader.title(field),
            field.type,
            [cell(*each, field) for each in zip(table.rows, values, strict=True)],
        )
        for field in fields
    ]
    return [column for column in columns if any(each != [NOTHING] for each in column[2])]


def _keys(reader: Reader, row: model.Row, type_: model.Type) -> str:
    keys = [
        span_of(_key(reader, key.low, type_), _key(reader, key.high, type_))
        if isinstance(key, model.Range)
        else shown(_key(reader, key, type_))
        for key in row.keys
    ]
    return ", ".join(keys) or "Any other"


def _key(reader: Reader, expr: model.Expr | None, type_: model.Type) -> object:
    value = expr and reader.program.evaluate(expr)
    if isinstance(type_, model.Enum) and value is not None:
        return reader.program.python(type_)(value)
    return value


def _constant(reader: Reader, expr: model.Expr) -> object:
    """Its value, or the expression itself if that is not always the same."""
    try:
        return reader.wording.constant(expr)
    except Unsayable:
        return expr


def _cell(reader: Reader, expr: model.Expr) -> Line:
    if (value := _constant(reader, expr)) is not expr:
        return reader.cell(value)
    first, *rest = _words(reader, expr) or [NOTHING]
    is_dice = isinstance(first, str) and first[:1] == "d" and first[1:2].isdigit()
    return [capital(first) if isinstance(first, str) and not is_dice else first, *rest]


def _words(reader: Reader, expr: model.Expr) -> Line:
    """What rolls reads as its dice, and another table as a link to it."""
    match model.bare(expr):
        case model.Text(parts=parts):
            lines: list[Line] = [[p] if isinstance(p, str) else _words(reader, p) for p in parts]
            for part, line in zip(parts, lines, strict=True):
                if len(parts) > 1 and not isinstance(part, str) and _is_a_clause(part, line):
                    line[:] = ["[", *line, "]"]
            return doc.joined(lines, "")
        case model.ListOf(items=items):
            return doc.joined((_words(reader, item) for item in items), ", ")
        case model.Call() as call if not model.is_pure(call) and not reader.hides(
            model.callee(call)
        ):
            verb = "roll on " if isinstance(model.callee(call), model.Table) else "see "
            return [verb, reader.link(model.callee(call))]
    try:
        return [reader.wording.amount(expr)]
    except Unsayable:
        return [VARIES]


def _is_a_clause(hole: model.Expr, words: Line) -> bool:
    """Whether what is rolled there would run into the words around it."""
    is_call = isinstance(model.bare(hole), model.Call | model.Builtin)
    return is_call and not model.is_pure(hole) and " " in doc.plain(words)
