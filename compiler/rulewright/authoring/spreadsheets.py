"""A first spreadsheet for a kind: its headings, and a row to make one's own."""

from __future__ import annotations

import io
from typing import Any

from rulewright import model
from rulewright.authoring.source_text import as_cell, is_printed_figure, spelt_use
from rulewright.describe import terms
from rulewright.describe.english import capital
from rulewright.describe.plain_text import csv_text
from rulewright.export import public
from rulewright.load import Program

_ROWS = 500  # that are made ready for typing in
_WIDEST = 60  # characters
_ABOUT = "Say here what it is like."


def columns_of(kind: model.Kind) -> list[model.Field]:
    """The fields that an author gives: not those that only modifiers or play change."""
    given = {field for entry in kind.entries for field in entry.value.values}
    return [
        field
        for field in kind.stored
        if field.value is None
        or (field in given and not field.private and not is_printed_figure(field))
        or not (field.private or field.modified or field.assigned or kind.entries)
    ]


def starter_rows(
    program: Program, kind: model.Kind, name: str, like: model.Entry | None
) -> list[list[str]]:
    """The headings, and a copy of that entry if there is one."""
    fields = columns_of(kind)
    taken = {field.name.casefold() for field in fields}
    headings = ["Name", *(capital(field.name.replace("_", " ")) for field in fields)]
    headings += ["Modifiers"] * bool(public(kind.modifiers))
    headings.append("About" if "description" in taken else "Description")
    if like is None:
        return [headings]
    row = [name]
    for field in fields:
        value = like.value.values.get(field)
        row.append(as_cell(program, program.evaluate(value), field.type) if value else "")
    if "Modifiers" in headings:
        row.append(", ".join(spelt_use(program, use) for use in like.value.uses))
    return [headings, [*row, _ABOUT]]


def as_csv(rows: list[list[str]]) -> bytes:
    """With the mark by which a spreadsheet program knows UTF-8."""
    return csv_text(rows, "\r\n").encode("utf-8-sig")


def as_workbook(program: Program, kind: model.Kind, rows: list[list[str]]) -> bytes:
    """With a list to pick from for each label, and a second sheet that explains the choices."""
    from openpyxl import Workbook
    from openpyxl.utils import get_column_letter
    from openpyxl.worksheet.datavalidation import DataValidation

    book = Workbook()
    sheet, guide = book.worksheets[0], book.create_sheet("Guide to the columns")
    sheet.title = kind.name[:31]
    _fill(sheet, rows, _ROWS)
    fields = columns_of(kind)
    for column, field in enumerate(fields, 2):
        options = _options(field.type)
        if (
            options
            and len(listed := ",".join(options)) < 255
            and not set('",') & set("".join(options))
        ):
            choice = DataValidation(type="list", formula1=f'"{listed}"', allow_blank=True)
            letter = get_column_letter(column)
            choice.add(f"{letter}2:{letter}{_ROWS}")
            sheet.add_data_validation(choice)
    _fill(guide, _guide(program, kind, dict(zip(rows[0][1:], fields, strict=False))), 0)
    file = io.BytesIO()
    book.save(file)
    return file.getvalue()


def _options(type_: model.Type) -> list[str]:
    if (type_ := model.required(type_)) is model.BOOL:
        return ["yes", "no"]
    members = type_.values if isinstance(type_, model.Enum) else terms.options_of(type_)
    return [getattr(each, "key", each.name) for each in members if not each.private]


def _guide(program: Program, kind: model.Kind, fields: dict[str, model.Field]) -> list[list[str]]:
    rows = [["Column or modifier", "Holds, or changes", "Needs", "About"]]
    for heading, field in fields.items():
        holds = ", ".join(_options(model.innermost(field.type))) or str(field.type)
        needs = "" if field.value else "must be given"
        rows.append([heading, holds, needs, _about(program, field)])
    price = terms.price_field(program.ruleset, kind)
    for each in public(kind.modifiers):
        parameters = ", ".join(parameter.name for parameter in each.parameters)
        names = [each.name + (parameters and f"({parameters})"), *map(str, each.forms[:1])]
        changes = terms.changes(program.wording, each, [price] if price else public(kind.stored))
        needs = "; ".join(terms.needs(program.wording, each))
        rows.append([" or ".join(names), "; ".join(changes), needs, _about(program, each)])
    return rows


def _about(program: Program, declaration: model.Declaration) -> str:
    return " ".join(program.prose(declaration.prose).split("\n\n")[0].split())


def _fill(sheet: Any, rows: list[list[str]], ready: int) -> None:
    """Every cell is text, so that `+2d` is not taken for a formula, nor `1/3` for a date."""
    from openpyxl.cell.cell import ILLEGAL_CHARACTERS_RE
    from openpyxl.styles import Alignment, Font

    for column, texts in enumerate(zip(*rows, strict=True), 1):
        for row in range(1, max(ready, len(texts)) + 1):
            cell = sheet.cell(row, column)
            if row <= len(texts) and texts[row - 1]:
                cell.value, cell.data_type = ILLEGAL_CHARACTERS_RE.sub("", texts[row - 1]), "s"
            cell.number_format, cell.alignment = "@", Alignment(vertical="top", wrap_text=True)
        sheet.cell(1, column).font = Font(bold=True)
        sheet.column_dimensions[cell.column_letter].width = min(_WIDEST, max(map(len, texts)) + 4)
    sheet.freeze_panes = "B2"
